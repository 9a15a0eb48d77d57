export module cairn.core:path;

import cairn.std;
import :filter;
import :geometry;
import :memory;

export namespace cairn {

using NodeId = std::uint32_t;
inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

/// One direction of an edge.
struct Arc {
  constexpr Arc() = default;
  constexpr Arc(NodeId to, bool follows, double price, Tags kinds = 0)
      : target(to), follows_distance(follows), tags(kinds), cost(price) {}

  NodeId target = no_node;
  /// The cost is the distance between the nodes, and follows them when they move.
  bool follows_distance = false;
  Tags tags = 0;
  double cost = 0;

  constexpr bool operator==(const Arc&) const = default;
};

/// A mesh's polygon or edge, by its chunk's slot and its number there. It lasts until the next rebuild.
struct MeshRef {
  std::uint32_t slot = 0;
  std::uint32_t index = 0;

  constexpr bool operator==(const MeshRef&) const = default;
  constexpr bool operator<(const MeshRef& other) const {
    return slot == other.slot ? index < other.index : slot < other.slot;
  }
};

/// An end of a path, located in its world: on `node`, `fraction` of the way from there to `other`, or in
/// `polygon`.
struct Anchor {
  Vec3 point;
  NodeId node = no_node;
  NodeId other = no_node;
  double fraction = 0;
  std::optional<MeshRef> polygon = std::nullopt;

  [[nodiscard]] constexpr bool on_edge() const { return other != no_node; }
  /// The polygon does not count, so that a cached route outlives the numbering of the polygons.
  constexpr bool operator==(const Anchor& anchor) const {
    return point == anchor.point && node == anchor.node && other == anchor.other &&
           fraction == anchor.fraction;
  }
};

/// What `add_link` returned. It is never 0.
using LinkId = std::uint64_t;

/// How an agent takes a link: at its speed, in no time, or when the game says so.
enum class Crossing : std::uint8_t { walk, instant, manual };

/// How one gets from a point of a line to the next.
struct Leg {
  enum class Kind : std::uint8_t {
    walk,
    /// By a door, a ladder or a teleport, which need not follow the ground.
    link,
    /// From off the ground, where an agent may find itself. A path has none.
    escape,
  };

  Kind kind = Kind::walk;
  LinkId link = 0;
};

/// The leg from `points[index]` to the next point is this link.
struct PathLink {
  std::size_t index = 0;
  LinkId id = 0;

  constexpr bool operator==(const PathLink&) const = default;
};

struct Path {
  explicit Path(Memory memory = {}) : points(memory), nodes(memory), links(memory) {}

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

  /// The legs that are not walked, in order. Smoothing keeps both ends of each.
  Vector<PathLink> links;

  /// From `points[index]` to the next.
  [[nodiscard]] inline Leg leg(std::size_t index) const {
    const auto link = std::partition_point(links.begin(), links.end(),
                                           [&](const PathLink& earlier) { return earlier.index < index; });
    return link != links.end() && link->index == index ? Leg{Leg::Kind::link, link->id} : Leg{};
  }

  /// Leaves the cost, the ends and the counts.
  inline void clear_line() {
    points.clear();
    nodes.clear();
    links.clear();
  }

  inline void clear() {
    clear_line();
    first_node_point = 0;
    entry = exit = {};
    cost = 0;
    expanded = 0;
    cached = approximate = false;
  }
};

/// The places that are no further than `within` from a box.
struct GoalArea {
  Box box;
  double within = 0;
  /// As a mesh has it: a length on the ground is this many times as long in y.
  double y_scale = 1;
  /// On a mesh with storeys: `within` is as seen from above, and a place may lie so far above or below.
  double rise = 0;

  [[nodiscard]] constexpr bool contains(Vec3 point) const {
    Vec3 gap = point - box.nearest(point);
    if (gap.z <= rise && -gap.z <= rise) gap.z = 0;
    if (y_scale != 1) gap.y /= y_scale;
    return dot(gap, gap) <= within * within * (1 + 1e-12);
  }
  [[nodiscard]] constexpr Box bounds() const {
    const Vec3 margin{within, within * y_scale, std::max(within, rise)};
    return {box.low - margin, box.high + margin};
  }
};

/// What bounds on the cost of a path need to know of it.
struct PathEnds {
  Anchor start;
  Anchor goal;
  /// If there is one, any place in it would do instead of `goal`.
  std::optional<GoalArea> area = std::nullopt;
  const Filter* filter = nullptr;

  [[nodiscard]] constexpr Box goal_bounds() const {
    return area ? area->bounds() : Box{goal.point, goal.point};
  }
};

/// The located ends of a query.
struct RouteKey {
  Anchor start;
  Anchor goal;
  /// Stands for the query's filter; 0 for none.
  std::uint32_t filter = 0;

  constexpr bool operator==(const RouteKey&) const = default;

  /// Equal keys have equal hashes, on every platform.
  [[nodiscard]] inline std::uint64_t hash() const {
    std::uint64_t state = filter;
    const auto stir = [&](std::uint64_t bits) {
      state = (state ^ bits) * 0x9e3779b97f4a7c15U;
      state ^= state >> 32U;
    };
    for (const Anchor* anchor : {&start, &goal}) {
      stir(std::uint64_t{anchor->node} << 32U | anchor->other);
      for (double coordinate : {anchor->point.x, anchor->point.y}) {
        coordinate += 0.0; // Turns -0 into 0.
        std::uint64_t bits = 0;
        std::memcpy(&bits, &coordinate, sizeof bits);
        stir(bits);
      }
    }
    return state;
  }
};

/// What a search found.
struct Route {
  explicit Route(Memory memory) : nodes(memory), points(memory), links(memory) {}

  RouteKey key;
  Vector<NodeId> nodes;
  /// Empty unless the search wrote them.
  Vector<Vec3> points;
  double cost = 0;
  bool approximate = false;
  /// The version of the world at which it was last known to be the shortest.
  std::uint64_t version = 0;
  Vector<PathLink> links;
};

} // namespace cairn
