export module cairn.core:request;

import cairn.std;
import :budget;
import :filter;
import :geometry;
import :path;
import :status;

export extern "C++" {
  namespace cairn {

  class SearchTrace;
  class Smoother;

  } // namespace cairn
}

export namespace cairn {

/// Where a path starts or ends, as the caller knows it.
struct End {
  enum class Kind : std::uint8_t { node, at, near, near_node, on_edge };
  enum class Role : std::uint8_t { start, goal };

  Kind kind = Kind::node;
  NodeId id = no_node;
  Vec3 point = {};
  /// How far the end may be moved.
  double reach = infinity;
  NodeId other = no_node;
  double fraction = 0;
  /// For a goal on a grid: it is the rectangle of so many cells whose lowest x and y these are.
  int width = 1;
  int height = 1;

  static constexpr End node(NodeId id) { return {Kind::node, id, {}}; }
  /// On a graph, the node that stands exactly there, or else as `near`. Elsewhere the point must be free.
  static constexpr End at(Vec3 point) { return {Kind::at, no_node, point}; }
  /// The nearest place to stand: on a graph, the nearest point of any edge.
  /// Elsewhere the status says if the end had to be moved.
  static constexpr End near(Vec3 point, double reach = infinity) {
    return {Kind::near, no_node, point, reach};
  }
  static constexpr End near_node(Vec3 point, double reach = infinity) {
    return {Kind::near_node, no_node, point, reach};
  }
  /// On a graph: `fraction` of the way along the edge between two nodes, whatever else lies there.
  static constexpr End on_edge(NodeId from, NodeId to, double fraction) {
    return {Kind::on_edge, from, {}, 0, to, fraction};
  }

  /// On a grid: any of these cells, or with `Request::within` any place near them.
  static constexpr End rectangle(Vec3 lowest, int width, int height) {
    return {.kind = Kind::at, .point = lowest, .width = width, .height = height};
  }

  [[nodiscard]] constexpr bool is_rectangle() const { return width != 1 || height != 1; }
  [[nodiscard]] constexpr bool is_position() const { return kind != Kind::node && kind != Kind::on_edge; }
  [[nodiscard]] constexpr bool is_valid() const {
    return in_range(point) && reach >= 0 && fraction >= 0 && fraction <= 1;
  }
};

struct Request {
  End start;
  End goal;
  /// Borrowed until the query ends, as is `trace`.
  const Smoother* smoother = nullptr;
  /// Whether the points also lead from the given start to the entry, and from the exit to the given goal.
  bool approach = false;
  /// A shortest path with more nodes, or on a mesh more points, gives `path_too_long`.
  std::size_t max_path_length = std::numeric_limits<std::size_t>::max();
  /// The most nodes to expand. The other stages may together take as much work again, and 1,024 more.
  /// Running out gives `budget_spent`.
  Budget budget = {};
  /// Seconds for all stages, by the wall clock, so results may vary. Running out gives `time_spent`.
  double time_limit = infinity;
  /// Whether an unreachable goal gives the path to the closest reachable point, with the status `partial`.
  bool partial = false;
  /// On a grid: the points are pulled taut around corners, instead of listing every cell.
  bool any_angle = false;
  /// On a grid: the start's own cell may be blocked.
  bool from_blocked = false;
  /// Tagged ground that is closed or dearer for this query.
  Filter filter = {};
  /// The path gets its cost, entry and exit, but no nodes or points, and `max_path_length` does not apply.
  bool cost_only = false;
  /// Whether the cache is read and written.
  bool cached = true;
  /// Whether a query in slices goes on after an edit, afresh if need be. If not, it gives `world_changed`.
  bool restart = true;
  /// A traced query does not read the cache.
  SearchTrace* trace = nullptr;
  /// Where it can, a query that would give `world_changed_too_often` gives its last route instead, cut
  /// to what was open when the search ended: `partial`, and approximate.
  bool provisional = false;
  /// On a grid: the unit covers so many cells each way, up to 16. The path's cell has the lowest x and y.
  int size = 1;
  /// The path ends at the cheapest place that is no further than this from the goal, which may be blocked. On
  /// a grid that is from the nearest cell that the unit covers.
  std::optional<double> within = std::nullopt;
  /// On a mesh or a zone: the clearance for this query alone.
  std::optional<double> radius = std::nullopt;
  /// With `any_angle`: the line keeps half a cell from the corners, so that all of the unit passes them.
  bool keep_clear = false;

  /// The filter, with the size.
  [[nodiscard]] inline Filter unit_filter() const { return filter.with_size(std::max(size, filter.size())); }
  [[nodiscard]] constexpr bool has_goal_area() const { return within || goal.is_rectangle(); }

  [[nodiscard]] constexpr const End& end(End::Role role) const {
    return role == End::Role::start ? start : goal;
  }
};

/// The statuses by which locating an end is reported.
struct EndStatuses {
  Status invalid;
  Status outside;
  Status moved;

  static constexpr EndStatuses of(End::Role role) {
    return role == End::Role::start
               ? EndStatuses{Status::start_invalid, Status::start_outside, Status::success_start_moved}
               : EndStatuses{Status::goal_invalid, Status::goal_outside, Status::success_goal_moved};
  }
};

} // namespace cairn
