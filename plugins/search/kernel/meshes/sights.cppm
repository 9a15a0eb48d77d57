/// What a point sees, without a sweep: each polygon lists the corners whose tangents pass over it.
export module cairn.meshes.sights;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

class Sights {
public:
  explicit Sights(Memory memory) : first_polygon_(memory), first_window_(memory), windows_(memory) {}

  /// Returns whether it has ended. It stays empty if it would take too much memory.
  bool advance(const Corners& corners, Budget& budget);

  /// Replaces `seen` with the corners that a path from the spot could turn at. Returns false, and leaves it
  /// to a sweep, if it is empty or the spot lies all but on a line that decides.
  bool look(const Corners& corners, const Spot& from, Vector<CornerId>& seen, Budget& budget) const;

  [[nodiscard]] inline std::size_t bytes() const {
    return first_window_.size() * sizeof(std::uint32_t) + windows_.size() * sizeof(Window);
  }

private:
  class Builder;

  /// The polygon sees the corner between these directions from it.
  struct Window {
    static constexpr double length = 32767;

    std::array<std::int16_t, 2> right;
    std::array<std::int16_t, 2> left;
    CornerId corner;
  };

  /// By slot.
  Vector<std::uint32_t> first_polygon_;
  Vector<std::uint32_t> first_window_;
  Vector<Window> windows_;
  Shared<Builder> builder_;
};

/// Whether a spot inside its polygon sees another. Nothing if the line meets a vertex, or ends on an edge.
std::optional<bool> sees_plainly(const Surface& surface, const Spot& from, const Spot& to, Budget& budget);

} // namespace cairn::meshes
