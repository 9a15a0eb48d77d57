/// A mesh's ground without its removable obstacles. No path on the mesh is shorter than one there.
export module cairn.mesh.world:ground;

import cairn.core;
import cairn.std;
import :surface;

export namespace cairn {

/// What a surface was built from, its removable obstacles apart.
struct GroundMark {
  /// Only compared. Null if nothing is known.
  Shared<const void> outlines = nullptr;
  double radius = 0;
  /// They are only ever added.
  std::size_t permanent_obstacles = 0;
  /// Otherwise the ground is wherever there are chunks.
  bool bounded = false;

  /// Whether the bare ground with this mark holds all that is walkable on another surface.
  [[nodiscard]] inline bool covers(const Surface& bare, const GroundMark& other,
                                   const Surface& surface) const {
    if (!outlines || outlines != other.outlines || permanent_obstacles > other.permanent_obstacles)
      return false;
    if (!bounded) return radius == other.radius && &bare.layout() == &surface.layout();
    // Polygons that were imported are rounded when they are first cut into chunks.
    return radius == other.radius ? bare.chunk_size() == surface.chunk_size() : radius < other.radius;
  }
};

} // namespace cairn

export extern "C++" {
  namespace cairn {

  /// Builds it in slices, from the mesh as it was when this began.
  class BareGround {
  public:
    virtual ~BareGround() = default;
    /// Null until it has ended.
    virtual const Surface* advance(Budget& budget) = 0;
  };

  } // namespace cairn
}
