/// What a mesh with storeys is built from, and the stages between its triangles and its polygons.
export module cairn.mesh:level;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :figure;
import :shape;

export namespace cairn {

/// Who is to walk a 3D level. Z is up.
struct LevelSettings {
  double headroom = 1.8;
  double max_step = 0.5;
  /// In degrees.
  double max_slope = 45;
  /// Walls are found to within a cell. It is rounded down to a power of two, and 0 chooses one by the radius.
  double cell_size = 0;

  constexpr bool operator==(const LevelSettings&) const = default;
};

} // namespace cairn

export namespace cairn::meshing {

/// A part of a level.
struct Geometry {
  explicit Geometry(Memory memory) : corners(memory), polygons(memory), outlines(memory), walls(memory) {}

  /// Of imported floors.
  struct Polygon {
    std::uint32_t outlines_end;
    std::uint32_t corners_end;
    double cost;
    Tags tags;
  };

  /// Three for each triangle, which faces the side from which they run anticlockwise.
  Vector<Vec3> corners;
  /// If there are any, the triangles are their detail, and all walkable.
  Vector<Polygon> polygons;
  Vector<Vec3> outlines;
  Vector<std::uint8_t> walls;

  [[nodiscard]] Box bounds() const;
  void shift(Vec3 by);
};

Result<Geometry> geometry_of_triangles(std::span<const Vec3> vertices, std::span<const std::uint32_t> indices,
                                       Memory memory);
Result<Geometry> geometry_of_floors(const FloorList& floors, Memory memory);
/// Imported floors as they are, in one draft.
Draft draft_of_floors(const Geometry& floors, const Lattice& lattice, double max_step, Memory memory);
/// Calls for the ground that is not plain.
Vector<Piece> areas_of_floors(const Geometry& floors, const Lattice& lattice, Memory memory);

/// With a cell size.
struct LevelRules {
  LevelSettings settings;
  double resolution;
  /// In steps.
  double margin;

  [[nodiscard]] constexpr double cell_steps() const { return settings.cell_size / resolution; }
  /// The cells beyond a chunk that bear on it.
  [[nodiscard]] inline int border() const { return static_cast<int>(std::ceil(margin / cell_steps())) + 3; }
};

/// Those triangles of a geometry that bear on one chunk.
struct ChunkTriangles {
  Shared<const Geometry> geometry;
  Vector<std::uint32_t> triangles;
};

/// Connected ground within a rectangle, of which none lies over another.
struct Patch {
  Rect frame;
  Piece ground;
  Shared<const Floor> floor;
};

/// The ground that triangles leave in a chunk, at the margin's distance from walls and ledges. Any number of
/// threads may call it. It adds its work.
Vector<Patch> find_patches(std::span<const ChunkTriangles> parts, const Rect& frame, const LevelRules& rules,
                           Memory memory, std::uint64_t& work);
/// The patches, less the obstacles and with the areas that stand on each.
Draft draft_of_patches(std::span<const Patch> patches, Pieces pieces, const Rect& frame,
                       const LevelRules& rules, Memory memory, Budget& budget);
/// Joins the open edges of a draft that do not lie on the frame, splitting them as need be.
void stitch(Draft& draft, const Rect& frame);

} // namespace cairn::meshing
