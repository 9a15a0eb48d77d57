export module cairn.core:geometry;

import cairn.std;

export namespace cairn {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The largest coordinate or cost that is accepted, so that squares and sums cannot overflow.
inline constexpr double max_magnitude = 1e100;

/// A point or a direction. Flat worlds leave z at 0.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

constexpr bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 v, double factor) { return {v.x * factor, v.y * factor, v.z * factor}; }
constexpr Vec3 operator/(Vec3 v, double divisor) { return {v.x / divisor, v.y / divisor, v.z / divisor}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross_product(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr double squared_distance(Vec3 a, Vec3 b) { return dot(a - b, a - b); }
constexpr Vec3 mix(Vec3 from, Vec3 to, double fraction) { return from + (to - from) * fraction; }
inline double length(Vec3 v) { return std::sqrt(dot(v, v)); }
inline double distance(Vec3 a, Vec3 b) { return length(a - b); }

/// Scaled to length 1; the zero vector stays zero.
inline Vec3 unit(Vec3 v) {
  const double size = length(v);
  return size > 0 ? v / size : Vec3{};
}

/// A point or a direction on the ground. A mesh measures it in steps of its resolution.
struct Vec2 {
  double x = 0;
  double y = 0;
};

constexpr bool operator==(Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }
constexpr bool operator<(Vec2 a, Vec2 b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }
constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(Vec2 v, double factor) { return {v.x * factor, v.y * factor}; }
constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
constexpr double squared_distance(Vec2 a, Vec2 b) { return dot(a - b, a - b); }
inline double length(Vec2 v) { return std::sqrt(dot(v, v)); }
inline double distance(Vec2 a, Vec2 b) { return length(a - b); }

/// False for NaN, the infinities and anything beyond `max_magnitude`.
constexpr bool in_range(double value) { return value >= -max_magnitude && value <= max_magnitude; }
constexpr bool in_range(Vec3 v) { return in_range(v.x) && in_range(v.y) && in_range(v.z); }

/// How far along the segment, from 0 to 1, its nearest point to `point` lies.
constexpr double nearest_fraction(Vec3 from, Vec3 to, Vec3 point) {
  const double along = dot(point - from, to - from);
  const double whole = squared_distance(from, to);
  if (along <= 0) return 0;
  return along >= whole ? 1 : along / whole;
}

/// An axis-aligned box that includes its boundary. It starts empty.
struct Box {
  Vec3 low{infinity, infinity, infinity};
  Vec3 high{-infinity, -infinity, -infinity};

  [[nodiscard]] constexpr bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }

  constexpr void include(Vec3 point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }

  [[nodiscard]] constexpr Vec3 nearest(Vec3 point) const {
    return {std::max(low.x, std::min(point.x, high.x)), std::max(low.y, std::min(point.y, high.y)),
            std::max(low.z, std::min(point.z, high.z))};
  }

  [[nodiscard]] constexpr bool contains(Vec3 point) const { return !empty() && nearest(point) == point; }

  /// The least offset, in size, from a point of this one to a point of the other.
  [[nodiscard]] constexpr Vec3 gap_to(const Box& other) const {
    const Vec3 here = nearest(other.low);
    return other.nearest(here) - here;
  }

  /// Whether any point of the segment lies in the box.
  [[nodiscard]] constexpr bool touches(Vec3 from, Vec3 to) const {
    double enter = 0;
    double leave = 1;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      const double step = to.*axis - from.*axis;
      if (step == 0) {
        if (from.*axis < low.*axis || from.*axis > high.*axis) return false;
        continue;
      }
      const double at_low = (low.*axis - from.*axis) / step;
      const double at_high = (high.*axis - from.*axis) / step;
      enter = std::max(enter, std::min(at_low, at_high));
      leave = std::min(leave, std::max(at_low, at_high));
    }
    return !empty() && enter <= leave;
  }
};

constexpr Box box_around(Vec3 a, Vec3 b) {
  Box box;
  box.include(a);
  box.include(b);
  return box;
}

} // namespace cairn
