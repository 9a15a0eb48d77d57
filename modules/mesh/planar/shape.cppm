export module cairn.mesh:shape;

import cairn.core;
import cairn.std;

export namespace cairn {

/// An obstacle, an area or a walkable outline, as the caller describes it. It only views its arguments.
struct Shape {
  enum class Kind : std::uint8_t { polygon, box, circle, wall };

  Kind kind = Kind::polygon;
  std::span<const Vec3> points = {};
  std::span<const std::uint32_t> ring_sizes = {};
  Vec3 first = {};
  Vec3 second = {};
  /// A circle's radius or a wall's thickness, on the ground.
  double size = 0;
  /// On a mesh with storeys it reaches from its lowest point to so far above its highest.
  double height = 0;

  /// A circle then is a cylinder, and a polygon a prism.
  [[nodiscard]] constexpr Shape extruded(double by) const {
    Shape taller = *this;
    taller.height = by;
    return taller;
  }

  /// Convex or not, in either winding. With `ring_sizes`, the points are an outer ring and then its holes.
  static constexpr Shape polygon(std::span<const Vec3> points,
                                 std::span<const std::uint32_t> ring_sizes = {}) {
    return {Kind::polygon, points, ring_sizes};
  }
  static constexpr Shape box(Vec3 corner, Vec3 opposite) { return {Kind::box, {}, {}, corner, opposite}; }
  /// It becomes a polygon of `circle_sides` that encloses it.
  static constexpr Shape circle(Vec3 centre, double radius) {
    return {Kind::circle, {}, {}, centre, {}, radius};
  }
  /// It blocks even with no thickness.
  static constexpr Shape wall(Vec3 from, Vec3 to, double thickness = 0) {
    return {Kind::wall, {}, {}, from, to, thickness};
  }
};

inline constexpr int circle_sides = 16;
/// A mitre reaches at most this many radii from its corner, and is cut square beyond.
inline constexpr double mitre_limit = 2;

/// Convex polygons that share corners, in either winding.
struct PolygonList {
  std::span<const Vec3> vertices;
  /// The vertices of each polygon in turn.
  std::span<const std::uint32_t> corners;
  std::span<const std::uint32_t> sizes;
  /// For each corner, whether the edge to the next is a wall even if another polygon shares it. Optional.
  std::span<const std::uint8_t> walls = {};
};

/// Convex polygons in 3D, with Z up. Edges with equal ends are joined. Others that run along x or y, and are
/// not walls, are joined wherever they overlap within a step.
struct FloorList {
  PolygonList polygons;
  /// For each polygon; optional.
  std::span<const double> costs = {};
  std::span<const Tags> tags = {};
  /// Optional: triangles that give the heights more exactly, three points each, and how many each polygon
  /// has.
  std::span<const Vec3> detail = {};
  std::span<const std::uint32_t> detail_sizes = {};
};

} // namespace cairn
