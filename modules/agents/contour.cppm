export module cairn.agents:contour;

import cairn.core;
import cairn.mesh;
import cairn.std;

export namespace cairn {

/// An obstacle's outline as it is, or as it was once seen, before any radius. It views the obstacle.
class Contour {
public:
  Contour(const meshing::Feature& obstacle, const Lattice& lattice)
      : obstacle_(&obstacle), lattice_(lattice) {}

  /// The obstacle's id in its scene.
  [[nodiscard]] inline ShapeId id() const { return obstacle_->id; }

  /// Replaces `points` with the outer ring. A wall of no thickness has two points.
  void write_outline(Vector<Vec3>& points) const {
    points.clear();
    for (const Vec2 corner : obstacle_->figure.ring(0)) points.push_back(lattice_.to_world(corner));
  }

  /// On the ground, and 0 inside.
  [[nodiscard]] double distance_to(Vec3 point) const { return gap_to(point, point); }

  /// The same, from the nearest point of a segment.
  [[nodiscard]] double gap_to(Vec3 from, Vec3 to) const {
    const Vec2 a = lattice_.to_steps(from);
    const Vec2 b = lattice_.to_steps(to);
    double gap = infinity;
    bool inside = false;
    for_each_edge([&](Vec2 p, Vec2 q) {
      if (meshing::ray_crosses(a, p, q)) inside = !inside;
      const auto between = [](Vec2 first, Vec2 second, Vec2 point) {
        return distance(nearest_on_segment(first, second, point), point);
      };
      gap = crosses(p, q, a, b)
                ? 0
                : std::min({gap, between(p, q, a), between(p, q, b), between(a, b, p), between(a, b, q)});
    });
    return inside ? 0 : gap * lattice_.resolution;
  }

  /// Calls `visit(from, to)` in the mesh's steps, holes included.
  template <class Visit>
  void for_each_edge(Visit visit) const {
    for (std::size_t index = 0; index < obstacle_->figure.ring_ends.size(); ++index) {
      const std::span<const Vec2> ring = obstacle_->figure.ring(index);
      for (std::size_t at = 0; at < ring.size(); ++at) visit(ring[at], ring[(at + 1) % ring.size()]);
    }
  }

  /// Whether two segments pass through each other, rather than touch.
  static constexpr bool crosses(Vec2 p, Vec2 q, Vec2 a, Vec2 b) {
    return side(p, q, a) * side(p, q, b) < 0 && side(a, b, p) * side(a, b, q) < 0;
  }

private:
  const meshing::Feature* obstacle_;
  Lattice lattice_;
};

} // namespace cairn
