/// Walls of no thickness on whole coordinates, and what must hold of any mesh that is built.
module;
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

export module cairn.testing.walls;

import cairn;
import cairn.testing;
import cairn.testing.meshes;

export namespace cairn::testing {

/// Empty if every polygon is convex and counted, and each edge that is no wall has a twin that leads back.
std::string fault_in_polygons(const Mesh& mesh) {
  const Surface& surface = mesh.surface();
  std::size_t polygons = 0;
  for (std::uint32_t slot = 0; slot < surface.slot_count(); ++slot) {
    if (surface.built(slot)) polygons += surface.chunk(slot).polygons().size();
    for (std::uint32_t at = 0; surface.built(slot) && at < surface.chunk(slot).edges().size(); ++at) {
      const Chunk& chunk = surface.chunk(slot);
      const Chunk::Edge& edge = chunk.edges()[at];
      const Vec2 along = chunk.head(at) - edge.from;
      const Vec2 onward = chunk.head(chunk.next(at)) - chunk.head(at);
      if (turn(along, onward) == 0 && dot(along, onward) <= 0) return "a polygon turns back on itself";
      const Chunk::Polygon& polygon = chunk.polygons()[edge.polygon];
      for (std::uint32_t other = polygon.first_edge; other < polygon.edges_end; ++other)
        if (turn(along, chunk.edges()[other].from - edge.from) < 0) return "a polygon is not convex";
      if (edge.beyond == Chunk::Beyond::wall) continue;
      const MeshRef twin = surface.across(slot, edge);
      if (surface.edge(twin).beyond == Chunk::Beyond::wall ||
          surface.across(twin.slot, surface.edge(twin)) != MeshRef{slot, at} ||
          surface.edge(twin).from != chunk.head(at) || surface.chunk(twin.slot).head(twin.index) != edge.from)
        return "neighbours are not mutual";
    }
  }
  return polygons == mesh.polygon_count() ? "" : "the polygons are miscounted";
}

/// They touch, cross, overlap, and end on each other, on triangles, on the outline and on the seams of
/// chunks.
class WallScene {
public:
  using Side = std::array<Vec3, 2>;

  WallScene(unsigned room_side, std::vector<std::vector<Vec3>> walls_and_triangles)
      : side(room_side), shapes(std::move(walls_and_triangles)) {}

  explicit WallScene(Random& random) : side(4 + 4 * random.below(6)) {
    const auto near = [&](double value, unsigned reach) {
      return std::clamp<double>(value + random.below(2 * reach + 1) - reach, 0, side);
    };
    for (unsigned left = 1 + random.below(random.chance(0.5) ? 3 : 14); left > 0; --left) {
      std::vector<Vec3> shape{{1.0 * random.below(side + 1), 1.0 * random.below(side + 1)}};
      if (!shapes.empty() && random.chance(0.4)) {
        const std::vector<Vec3>& other = shapes[random.below(shapes.size())];
        const Vec3 on_it = mix(other[0], other[1], random.below(3) / 2.0);
        shape[0] = {std::floor(on_it.x), std::floor(on_it.y)};
      }
      const unsigned reach = random.chance(0.5) ? 2 : side / 2;
      for (unsigned more = random.chance(0.15) ? 2 : 1; more > 0; --more)
        shape.push_back({near(shape[0].x, reach), random.chance(0.2) ? shape[0].y : near(shape[0].y, reach)});
      if (shape.size() == 2 ? shape[0] != shape[1] : orientation(shape[0], shape[1], shape[2]) != 0)
        shapes.push_back(shape);
    }
  }

  unsigned side;
  std::vector<std::vector<Vec3>> shapes;

  [[nodiscard]] Box room() const { return {{}, {1.0 * side, 1.0 * side}}; }

  /// Often in line with the walls' ends, but never on a wall, where it would belong to both sides.
  [[nodiscard]] Vec3 random_free_point(Random& random) const {
    const std::vector<Side> all = sides();
    while (true) {
      const Vec3 point = random.chance(0.5)
                             ? Vec3{1.0 + random.below(2 * side - 1), 1.0 + random.below(2 * side - 1)} / 2
                             : Vec3{random.between(0, side), random.between(0, side)};
      const auto holds = [&](const std::vector<Vec3>& shape) { return is_in_triangle(shape, point); };
      if (std::ranges::none_of(all, [&](const Side& wall) { return gap_to(wall, point) < 0.01; }) &&
          std::ranges::none_of(shapes, holds))
        return point;
    }
  }

  /// Each wall is made a hair longer, so that those which touch cross, and is passed by two points beyond
  /// each end.
  [[nodiscard]] double cost(Vec3 start, Vec3 goal) const {
    std::vector<Side> walls;
    std::vector<Vec3> corners;
    for (const auto& [from, to] : sides()) {
      const Vec3 along = unit(to - from);
      walls.push_back({from - along * 1e-7, to + along * 1e-7});
      for (const Vec3 end : {from - along * 1e-4, to + along * 1e-4})
        for (const double aside : {-8.137e-5, 8.137e-5})
          if (const Vec3 corner = end + Vec3{-along.y, along.x} * aside; room().contains(corner))
            corners.push_back(corner);
    }
    const auto sees = [&](Vec3 from, Vec3 to) {
      return std::ranges::none_of(
          walls, [&](const Side& wall) { return segments_cross(wall[0], wall[1], from, to); });
    };
    return shortest_by_sight(corners, sees, start, goal);
  }

  /// Whether the mesh has a wall, or no ground, all along each of the scene's.
  [[nodiscard]] bool keeps_its_walls(const Mesh& mesh) const {
    std::vector<Side> built;
    mesh.for_each_edge([&](Vec3 from, Vec3 to, bool is_wall) {
      if (is_wall) built.push_back({from, to});
    });
    return std::ranges::all_of(sides(), [&](const Side& wall) {
      return std::ranges::all_of(std::array{0.03, 0.29, 0.51, 0.77, 0.98}, [&](double share) {
        const Vec3 point = mix(wall[0], wall[1], share);
        return !mesh.is_walkable(point) ||
               std::ranges::any_of(built, [&](const Side& edge) { return gap_to(edge, point) < 2e-3; });
      });
    });
  }

private:
  [[nodiscard]] std::vector<Side> sides() const {
    std::vector<Side> all;
    for (const std::vector<Vec3>& shape : shapes)
      for (std::size_t at = shape.size() == 2 ? 1 : 0; at < shape.size(); ++at)
        all.push_back({shape[at], shape[(at + 1) % shape.size()]});
    return all;
  }

  static double gap_to(const Side& wall, Vec3 point) {
    return distance(point, mix(wall[0], wall[1], nearest_fraction(wall[0], wall[1], point)));
  }
};

} // namespace cairn::testing
