export module cairn.formats:mesh_data;

import cairn.core;
import cairn.detour;
import cairn.mesh;
import cairn.opened;
import cairn.std.hosted;

export namespace cairn {

/// A polygon of a scene, or a line of walls.
struct SceneShape {
  std::vector<Vec3> points = {};
  /// Empty for a line.
  std::vector<std::uint32_t> ring_sizes = {};
  /// In the file; 0 if that is not known.
  std::size_t line = 0;
  /// What edits call an obstacle or an area.
  std::size_t id = 0;
  /// As a `Shape`'s.
  double height = 0;

  /// One polygon, or a wall for each stretch of the line. They view this object.
  [[nodiscard]] std::vector<Shape> shapes() const {
    if (!ring_sizes.empty()) return {Shape::polygon(points, ring_sizes).extruded(height)};
    std::vector<Shape> walls;
    for (std::size_t i = 1; i < points.size(); ++i)
      if (points[i - 1] != points[i]) walls.push_back(Shape::wall(points[i - 1], points[i]).extruded(height));
    return walls;
  }
};

/// Ground on which each unit of distance has a cost of its own.
struct SceneArea {
  SceneShape shape;
  double cost = 1;
  Tags tags = 0;
};

enum class SceneRole : std::uint8_t { outline, obstacle, area };

/// The OBJ file that a zone was scanned from, or a mesh built from.
struct LevelSource {
  std::string file;
  bool z_up = false;
};

/// The ground of a mesh with storeys.
struct LevelGround {
  /// Three for each triangle, with Z up.
  std::vector<Vec3> corners;
  LevelSettings settings;
  LevelSource source;
};

/// Finished polygons, as in a `PolygonList`, or a scene to build them from, or both.
struct MeshData {
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> sizes;
  std::vector<std::uint8_t> walls;

  std::vector<SceneShape> outlines;
  std::vector<SceneShape> obstacles;
  std::vector<SceneArea> areas;
  FileFrame frame;
  /// By the ids that the file and its edits know them by.
  std::map<LinkId, MeshLink> links = {};
  /// In place of polygons and outlines, for a mesh with storeys. Its links are among those above.
  std::shared_ptr<const DetourFloors> floors = nullptr;

  /// In place of polygons and outlines.
  std::shared_ptr<const LevelGround> level = nullptr;
  /// In place of all other ground: what `Mesh::write` gives of a mesh with storeys. It keeps its own
  /// settings.
  std::shared_ptr<const std::vector<std::uint8_t>> baked_ground = nullptr;

  [[nodiscard]] bool has_storeys() const { return level || floors || baked_ground; }

  /// Calls `visit(shape, role)`.
  template <class Visit>
  void for_each_shape(Visit visit) const {
    for (const SceneShape& shape : outlines) visit(shape, SceneRole::outline);
    for (const SceneShape& shape : obstacles) visit(shape, SceneRole::obstacle);
    for (const SceneArea& area : areas) visit(area.shape, SceneRole::area);
  }
};

} // namespace cairn
