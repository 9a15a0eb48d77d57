export module cairn.zones:surface;

import cairn.core;
import cairn.graph;
import cairn.navigation;
import cairn.smoothing;
import cairn.std;

export namespace cairn {

/// A node that lacks an edge to one of its eight neighbours stands at a wall.
struct WallAvoidance {
  /// What a unit of distance costs near a wall, at least 1. An edge has the mean rate of its nodes.
  double penalty = 2;
  /// A node is near a wall if one that stands at it is less than this far away, along edges.
  double distance = 2;

  constexpr bool operator==(const WallAvoidance&) const = default;
};

Result<> check_walls(const WallAvoidance& walls);

struct WaypointStyle {
  /// The longest stretch between two waypoints; 0 leaves only the corners.
  double spacing = 0.5;
  /// Whether the line takes short cuts over the surface, where they cost no more.
  bool simplify = true;
  /// It is given the spaced waypoints, so a curve strays by a part of the spacing at most.
  const Smoother* smoother = nullptr;
  /// The room that short cuts keep, as in `ZoneClearance`.
  double radius = 0;
};

class ZoneClearance;

double length_along(std::span<const Vec3> points);

/// The walkable surface that a graph's edges describe. It needs only their positions, so it suits a zone
/// however that was made or edited.
class ZoneSurface {
public:
  static constexpr double default_reach = 5;
  static constexpr std::uint64_t default_budget = 100'000;
  static constexpr double default_seconds = 5;
  static constexpr std::size_t max_waypoints = 1'000'000;

  explicit ZoneSurface(Memory memory = {});

  /// The writer's call, to be made again after edits. It finds the walls and prices the edges near them;
  /// an edge that was given a cost of its own keeps it.
  Result<> price_walls(WaypointGraph& graph, const WallAvoidance& walls = {});
  /// The same for the graph and the walls that it has priced, in time that follows the edits since.
  void follow_edits(WaypointGraph& graph);
  /// The earlier name of `price_walls`.
  Result<> survey(WaypointGraph& graph, const WallAvoidance& walls = {}) { return price_walls(graph, walls); }
  /// False until the walls are priced, and after an edit.
  [[nodiscard]] bool describes(const GraphWorld& graph) const { return version_ == graph.version(); }

  /// Between neighbours, seen from above; 0 if no edge runs along an axis.
  [[nodiscard]] double node_spacing() const { return spacing_; }

  /// How far an end may be from its node, unless a request says.
  [[nodiscard]] double usual_reach() const { return std::max(default_reach, spacing_); }

  /// Between the nearest nodes, with the default limits.
  [[nodiscard]] Request request(Vec3 from, Vec3 to, std::optional<double> reach = std::nullopt) const;

  /// Replaces the points of a path, found on the graph as it was priced, with waypoints. Its nodes and its
  /// cost stay. Gives `success`, `invalid_argument`, or `path_too_long` above `max_waypoints`.
  Status write_waypoints(Path& path, const WaypointStyle& style, Vector<Vec3>& scratch) const;
  /// The same, or `budget_spent` or `time_spent`.
  Status write_waypoints(Path& path, const WaypointStyle& style, Vector<Vec3>& scratch, Budget budget,
                         const Deadline& deadline) const;

private:
  friend class ZoneClearance;

  using Ways = std::array<NodeId, 9>;

  static constexpr Ways no_ways() {
    Ways ways{};
    for (NodeId& way : ways) way = no_node;
    return ways;
  }

  struct Site {
    Vec3 position;
    /// The cost of a unit of distance here.
    double rate = 1;
    /// By `way_to`: where its own arcs lead, and of those the ones that lead back.
    Ways reached = no_ways();
    Ways neighbours = no_ways();
  };

  static constexpr std::size_t way_to(int x, int y) { return static_cast<unsigned>(y * 3 + x + 4); }
  static double cost_between(const Site& a, const Site& b);

  [[nodiscard]] bool is_by_distance(NodeId from, const Arc& arc) const;
  [[nodiscard]] double measure_spacing(const WaypointGraph& graph) const;
  void find_ways(const WaypointGraph& graph, NodeId node);
  void join_ways(NodeId node);
  [[nodiscard]] Vector<NodeId> within(const WaypointGraph& graph, std::span<const NodeId> seeds,
                                      double limit) const;
  void price_area(WaypointGraph& graph, std::span<const NodeId> area, std::span<const NodeId> surroundings);

  [[nodiscard]] inline NodeId beside(NodeId node, std::size_t way) const {
    return node != no_node ? sites_[node].neighbours[way] : no_node;
  }
  [[nodiscard]] inline bool is_at_wall(NodeId node) const {
    return std::count(sites_[node].neighbours.begin(), sites_[node].neighbours.end(), no_node) > 0;
  }
  template <class Visit>
  bool cross(NodeId from, NodeId to, const ZoneClearance& room, Visit visit) const;
  [[nodiscard]] bool in_sight(NodeId from, NodeId to, const ZoneClearance& room) const;
  [[nodiscard]] bool can_cut(std::span<const NodeId> nodes, const ZoneClearance& room) const;
  std::size_t cut_short(std::span<const NodeId> nodes, const ZoneClearance& room, Vector<Vec3>& line,
                        Budget& budget) const;

  Memory memory_;
  Vector<Site> sites_;
  WallAvoidance walls_;
  double spacing_ = 0;
  /// Since the spacing was measured.
  std::size_t edited_nodes_ = 0;
  std::optional<std::uint64_t> version_;
};

} // namespace cairn
