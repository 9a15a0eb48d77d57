export module cairn.navigation:flood_finder;

import cairn.core;
import cairn.flood;
import cairn.graph;
import cairn.search;
import cairn.std;
import :finder;
import :navigator;

export namespace cairn {

/// From each node, the way to the nearest of some goals, as the world was when it was found.
struct FlowField {
  explicit FlowField(Memory memory = {}) : next(memory), costs(memory) {}

  /// By node id. `no_node` at a goal, at the last node before one on an edge, and where there is no way.
  Vector<NodeId> next;
  /// By node id. Infinite where there is no way.
  Vector<double> costs;
  Filter filter;
  std::uint64_t version = 0;
};

/// What a flow field says of one place.
struct FlowStep {
  /// The node to go to next. Where the field ends, that is the node itself.
  NodeId node = no_node;
  Vec3 point;
  /// From the place to the goal.
  double cost = infinity;
};

/// Queries about many nodes at once, on a graph or a grid. Its calls are the writer's. Of a request it
/// heeds the filter and the limits, and whatever else a call names.
class FloodFinder {
  struct Key {};

public:
  /// With a flood plugin; by default, the first. The navigator outlives it.
  static Result<Owned<FloodFinder>> create(Navigator& navigator, std::string_view flood = {});
  FloodFinder(Key key, Navigator& navigator, Owned<Flood> flood);

  /// The path from the request's start to whichever goal is cheapest to reach, as the request would have it
  /// but never partial. `chosen` is that goal's index. Goals that cannot be located are passed over.
  Status find_nearest(const Request& request, std::span<const End> goals, Path& path, std::size_t& chosen);
  /// Every node within a cost of the request's start, the cheapest first. Valid until the next call.
  Status find_range(const Request& request, double max_cost, std::span<const Reached>& reached);
  /// A field that leads to the nearest goal from everywhere within `max_cost`. On failure it is unchanged.
  Status find_flow(const Request& request, std::span<const End> goals, double max_cost, FlowField& field);
  Status read_flow(const FlowField& field, const End& place, FlowStep& step);

  /// The node exists.
  [[nodiscard]] Vec3 position_of(NodeId node) const { return *navigator_.world().position_of(node); }

private:
  struct Candidate {
    std::size_t index;
    Anchor anchor;
    Status status;
    EdgeEnds ends;
  };

  Status locate(const End& end, End::Role role, Anchor& anchor);
  Status locate_goals(std::span<const End> goals, const Anchor* start);
  [[nodiscard]] EdgeEnds ends_between(const Anchor& start, const Anchor& goal);
  Status run(const FloodQuery& query, std::uint64_t& expanded);

  Navigator& navigator_;
  Owned<Flood> flood_;
  Finisher finisher_;
  Request request_;
  Vector<Candidate> candidates_;
  Vector<Gate> gates_;
  Vector<Vec3> points_;
  Vector<Arc> scratch_;
};

/// Its former name.
using Surveyor = FloodFinder;

} // namespace cairn
