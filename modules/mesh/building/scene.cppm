/// What a mesh is built from.
export module cairn.mesh:scene;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :figure;
import :level;
import :shape;

export namespace cairn::meshing {

/// The ground before any obstacle.
struct GroundPlan {
  explicit GroundPlan(Memory memory) : outlines(memory), regions(memory) {}

  /// With none, every chunk that exists is walkable.
  Vector<Piece> outlines;
  /// Where chunks have been asked for.
  Vector<Rect> regions;
  /// The only outline, as the polygons that it was imported from.
  Shared<const Chunk> imported;
};

/// An obstacle, an area, a link or a part of a level. A link's figure is its two ends, and a part's its
/// bounds.
struct Feature {
  enum class Kind : std::uint8_t { obstacle, permanent, area, link, one_way_link, geometry };

  Figure figure;
  Kind kind;
  /// A link's is negative if it costs its length.
  double cost = 1;
  /// Its `ShapeId` in the mesh that it was added to. Meshes that share it may know it by another.
  std::uint64_t id = 0;
  Tags tags = 0;
  Crossing crossing = Crossing::walk;
  Shared<const Geometry> geometry = nullptr;

  [[nodiscard]] constexpr bool blocks() const { return kind == Kind::obstacle || kind == Kind::permanent; }
  [[nodiscard]] constexpr bool is_link() const { return kind == Kind::link || kind == Kind::one_way_link; }
};

/// The pieces that lie in one chunk.
struct ChunkContents {
  explicit ChunkContents(Memory memory) : entries(memory), triangles(memory) {}

  struct Entry {
    Piece piece;
    /// Null if the piece is permanent. Every mesh that holds these contents holds the feature too.
    const Feature* owner;
  };

  /// All that is permanent, merged. Null means the whole square.
  Shared<const Piece> ground;
  Vector<Entry> entries;
  /// Of a level: its triangles, and the ground that they leave, which is null until that is found.
  Vector<ChunkTriangles> triangles;
  Shared<const Vector<Patch>> patches;
  /// Nothing in it is walkable until it is revealed.
  bool hidden = false;
  bool dirty = false;
  /// Since it was last built, something may have become cheaper.
  bool opened = false;
};

/// The polygons as an outline, and as a chunk too if they are all convex.
Result<GroundPlan> plan_of_polygons(const PolygonList& list, const Lattice& lattice, Memory memory);
/// The boundary of the free cells.
Piece outline_of_cells(std::size_t width, std::span<const std::uint8_t> blocked, Vec2 cell_size,
                       Memory memory);

} // namespace cairn::meshing
