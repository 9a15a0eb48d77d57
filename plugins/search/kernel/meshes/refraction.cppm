/// Snell's law on a mesh, with no trigonometry. A price is the cost of a unit of distance.
export module cairn.meshes.refraction;

import cairn.core;
import cairn.mesh.world;
import cairn.std;

export namespace cairn::meshes {

/// Of the angle to a border's normal, beyond which a ray counts as running along the border.
inline constexpr double grazing_sine = 1 - 5e-7;
/// In radians: beams overlap by this, so that rounding leaves no point between two.
inline constexpr double beam_overlap = 1e-6;

inline Vec2 unit(Vec2 v) { return v * (1 / length(v)); }
constexpr Vec2 left_of(Vec2 v) { return {-v.y, v.x}; }
/// Anticlockwise, by a small angle.
constexpr Vec2 nudged(Vec2 v, double angle) { return v + left_of(v) * angle; }

/// It grows with the anticlockwise angle from `axis`: from -1 at a quarter turn back, by 1 for each quarter.
inline double pseudo_angle(Vec2 axis, Vec2 direction) {
  const double along = dot(axis, direction);
  const double beside = cross(axis, direction);
  const double share = beside / (std::abs(along) + std::abs(beside));
  return along >= 0 ? share : 2 - share;
}

/// An edge as a wave from its left meets it. Places on it are distances from its start.
struct Wavefall {
  Vec2 start;
  /// Of length 1.
  Vec2 along;
  double length;
  /// Of the wave's apex: the place that it stands over, and how far off it stands.
  double foot;
  double height;
  /// The wave's, at the apex and for each step from there.
  double cost;
  double price;

  Wavefall(Vec2 from, Vec2 to, Vec2 apex, double apex_cost, double rate)
      : start(from), length(distance(from, to)), cost(apex_cost), price(rate) {
    along = (to - from) * (1 / length);
    foot = dot(apex - from, along);
    height = std::max(cross(along, apex - from), 0.0);
  }

  [[nodiscard]] inline Vec2 point_at(double place) const { return start + along * place; }
  [[nodiscard]] inline double distance_to(double place) const {
    return std::sqrt((place - foot) * (place - foot) + height * height);
  }
  [[nodiscard]] inline double cost_at(double place) const { return cost + price * distance_to(place); }
  /// Where a ray from the apex meets it, or else the end that is nearer to doing so.
  [[nodiscard]] inline double place_of(Vec2 ray) const {
    const double outward = cross(ray, along);
    if (outward <= 0) return dot(ray, along) > 0 ? length : 0;
    return std::clamp(foot + height * dot(ray, along) / outward, 0.0, length);
  }
  /// How far from the foot a ray still enters ground of that price.
  [[nodiscard]] inline double critical_offset(double next_price) const {
    const double sine = next_price * grazing_sine / price;
    return sine < 1 ? height * sine / std::sqrt(1 - sine * sine) : infinity;
  }
};

/// The rays that have crossed a stretch of a border, as if they came from one apex behind it.
struct Beam {
  Vec2 apex;
  Vec2 right;
  Vec2 left;
  /// At the apex, such that the beam's costs on the border are within `error` of the wave's.
  double cost;
  double error;
};

/// For a stretch within the critical offset. The error is infinite if no one apex will do.
inline Beam refract(const Wavefall& fall, double low, double high, double next_price) {
  const double middle = (low + high) / 2;
  // With x along the border and y across it.
  const auto ray_at = [&](double place, double overlap) {
    const double slope = fall.height > 0      ? (place - fall.foot) / fall.distance_to(place)
                         : middle > fall.foot ? 1
                                              : -1;
    const double sine = std::clamp(slope * fall.price / next_price, -grazing_sine, grazing_sine);
    return nudged({sine, std::sqrt(1 - sine * sine)}, overlap);
  };
  const Vec2 right = ray_at(low, beam_overlap);
  const Vec2 left = ray_at(high, -beam_overlap);
  if (dot(right, left) < 0.5) return {{}, {}, {}, 0, infinity};
  const Vec2 apex = Vec2{low, 0} - right * ((high - low) * left.y / cross(left, right));
  double least = infinity;
  double most = -infinity;
  for (const double place : {low, middle, high}) {
    const double cost = fall.cost_at(place) - next_price * distance(apex, {place, 0});
    least = std::min(least, cost);
    most = std::max(most, cost);
  }
  const auto on_ground = [&](Vec2 v) { return fall.along * v.x - left_of(fall.along) * v.y; };
  // The three samples may miss the widest gap, by less than half.
  return {fall.start + on_ground(apex), on_ground(right), on_ground(left), (least + most) / 2,
          (most - least) * 0.75};
}

/// A polygon at a vertex, between two of its edges anticlockwise.
struct Sector {
  MeshRef leaving;
  /// Of length 1.
  Vec2 first;
  Vec2 last;
  double price;
  /// Whether a path may go on along `first`, where that is a border.
  bool glides = false;
};

/// A direction in a sector.
struct Bearing {
  std::ptrdiff_t sector;
  Vec2 direction;
};

/// Follows a ray that just misses a vertex, round it one way: `turn` is 1 for anticlockwise, or -1. Paths
/// that pass on that side are cheaper for every direction before the result. Nothing if the ray meets a wall.
/// If the sectors go all round, the result's number may lie one lap outside them.
inline std::optional<Bearing> pass_vertex(std::span<Sector> sectors, bool all_round, Bearing ray, int turn) {
  constexpr double alike = 1 - 2e-6;
  const auto count = static_cast<std::ptrdiff_t>(sectors.size());
  const auto sector = [&](std::ptrdiff_t at) -> Sector& {
    return sectors[static_cast<std::size_t>((at + 2 * count) % count)];
  };
  for (std::ptrdiff_t steps = 0; steps <= count; ++steps, ray.sector += turn) {
    const Sector& here = sector(ray.sector);
    const Vec2 edge = turn > 0 ? here.last : here.first;
    const bool is_wall = !all_round && (ray.sector + turn < 0 || ray.sector + turn == count);
    const double next_price = is_wall ? here.price : sector(ray.sector + turn).price;
    const double pace = here.price * dot(ray.direction, edge);
    if (next_price != here.price && pace >= std::min(next_price, here.price) * alike)
      sector(ray.sector + std::max(turn, 0)).glides = true;
    const double ahead = turn * cross(ray.direction, edge);
    // A ray that is opposite to the edge has either only just entered a sector of half a turn, or is far
    // past.
    const bool is_opposite = dot(ray.direction, edge) < -0.5;
    if (is_opposite ? steps > 0 && dot(ray.direction, turn > 0 ? here.first : here.last) > 0 : ahead > -1e-12)
      return ray;
    if (is_wall) return std::nullopt;
    if (next_price == here.price) continue;
    const double cosine = std::max(pace / next_price, -1.0);
    if (cosine >= grazing_sine) return Bearing{ray.sector + turn, edge};
    ray.direction = edge * cosine + left_of(edge) * (turn * std::sqrt(1 - cosine * cosine));
  }
  return std::nullopt;
}

} // namespace cairn::meshes
