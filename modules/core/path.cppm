export module cairn.core:path;

import cairn.std;
import :geometry;
import :memory;

export namespace cairn {

using NodeId = std::uint32_t;
inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

/// An end of a path, located in its world: on `node`, or `fraction` of the way from there to `other`.
struct Anchor {
  Vec3 point;
  NodeId node = no_node;
  NodeId other = no_node;
  double fraction = 0;

  [[nodiscard]] constexpr bool on_edge() const { return other != no_node; }
  constexpr bool operator==(const Anchor&) const = default;
};

struct Path {
  explicit Path(Memory memory = {}) : points(memory), nodes(memory) {}

  /// The line to follow, smoothed if that was asked for.
  Vector<Vec3> points;
  /// The nodes that it passes, in order.
  Vector<NodeId> nodes;
  /// Unless smoothed, `points[first_node_point + i]` is the position of `nodes[i]`.
  std::size_t first_node_point = 0;
  /// Where the path joins and leaves the world. Set whenever both ends were located.
  Vec3 entry;
  Vec3 exit;
  /// From entry to exit, before smoothing.
  double cost = 0;
  /// Nodes that the search expanded; 0 if none was needed.
  std::uint64_t expanded = 0;
  bool cached = false;
  /// The search does not promise that it is the shortest.
  bool approximate = false;

  inline void clear() {
    points.clear();
    nodes.clear();
    first_node_point = 0;
    entry = exit = {};
    cost = 0;
    expanded = 0;
    cached = approximate = false;
  }
};

} // namespace cairn
