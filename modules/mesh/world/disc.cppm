/// A goal area on a mesh, and where a straight way first enters it.
export module cairn.mesh.world:disc;

import cairn.core;
import cairn.std;
import :chunk;
import :floor;
import :plane;

export namespace cairn {

struct Disc {
  Vec2 centre;
  double radius = 0;
  /// On a mesh with storeys: the floors that count.
  double lowest = -infinity;
  double highest = infinity;

  [[nodiscard]] inline bool reaches_floor(const Chunk& chunk, std::uint32_t polygon, Vec2 point) const {
    const Floor* floor = chunk.floor_of(polygon);
    return floor == nullptr || (floor->height_at(point) >= lowest && floor->height_at(point) <= highest);
  }

  /// The nearest point to `origin` that is in both the disc and the polygon, of those that lie anticlockwise
  /// from the direction `right` to `left`. Zero means all directions.
  ///
  /// It tries the circle's point nearest to the origin, and its crossings with the polygon's edges. A
  /// shortest path into the disc ends at such a point: from any other, its end could slide along the circle
  /// and gain.
  [[nodiscard]] std::optional<Vec2> nearest_in(const Chunk& chunk, std::uint32_t polygon, Vec2 origin,
                                               Vec2 right = {}, Vec2 left = {}) const {
    const double away = distance(origin, centre);
    const Vec2 head_on = away <= radius ? origin : centre + (origin - centre) * (radius / away);
    bool holds_head_on = true;
    std::optional<Vec2> best;
    const auto consider = [&](Vec2 point) {
      if (is_right_of(right, point - origin, rounding) || is_right_of(left * -1, point - origin, rounding))
        return;
      if ((!best || squared_distance(origin, point) < squared_distance(origin, *best)) &&
          reaches_floor(chunk, polygon, point))
        best = point;
    };
    for (std::uint32_t at = chunk.polygons()[polygon].first_edge; at < chunk.polygons()[polygon].edges_end;
         ++at) {
      const Vec2 from = chunk.edges()[at].from;
      const Vec2 to = chunk.head(at);
      if (is_right_of(to - from, centre - from, radius + tolerance_steps)) return std::nullopt;
      holds_head_on = holds_head_on && !is_right_of(to - from, head_on - from, rounding);
      // A disc that only touches a wall may miss it by as much as that was rounded.
      const double leeway = chunk.edges()[at].beyond == Chunk::Beyond::wall ? tolerance_steps : rounding;
      if (!near_segment(from, to, centre, radius + leeway)) continue;
      for (const double sign : {-1.0, 1.0}) consider(crossing(from, to, sign));
    }
    if (holds_head_on) consider(head_on);
    return best;
  }

  /// Where a segment that reaches the disc enters or leaves it, or else ends.
  [[nodiscard]] Vec2 crossing(Vec2 from, Vec2 to, double sign) const {
    const double whole = squared_distance(from, to);
    const double foot = dot(centre - from, to - from) / whole;
    const double spare = radius * radius - squared_distance(from + (to - from) * foot, centre);
    return from + (to - from) * std::clamp(foot + sign * std::sqrt(std::max(spare, 0.0) / whole), 0.0, 1.0);
  }

private:
  /// In steps: far more than a computed point can be off by, and far less than anyone can tell.
  static constexpr double rounding = 1e-4;

  static bool is_right_of(Vec2 direction, Vec2 offset, double margin) {
    const double beside = cross(direction, offset);
    return beside < 0 && beside * beside > margin * margin * dot(direction, direction);
  }
};

} // namespace cairn
