export module cairn.navigation:flood_finder;

import cairn.core;
import cairn.flood;
import cairn.graph;
import cairn.registry;
import cairn.search;
import cairn.std;
import :finder;
import :finisher;
import :flow_field;
import :limits;
import :navigator;
import :other_radii;

export namespace cairn {

/// Queries about many places at once. Its calls are the writer's. Of a request it
/// heeds the filter, the size, the radius, `within` and the limits, and whatever else a call names.
class FloodFinder {
  struct Key {};

public:
  /// With a flood plugin; by default, the first that suits the world. The navigator outlives it.
  static Result<Owned<FloodFinder>> create(Navigator& navigator, std::string_view flood = {});
  FloodFinder(Key key, Navigator& navigator, const Choice& flood);

  /// The path from the request's start to whichever goal is cheapest to reach, as the request would have it
  /// but never partial. `chosen` is that goal's index. Goals that cannot be located are passed over.
  Status find_nearest(const Request& request, std::span<const End> goals, Path& path, std::size_t& chosen);
  /// Every node within a cost of the request's start, the cheapest first. On a mesh those are the polygons
  /// that can be entered within it. Valid until the next call.
  Status find_range(const Request& request, double max_cost, std::span<const Reached>& reached);
  /// A field that leads to the nearest goal from everywhere within `max_cost`. On failure it is unchanged;
  /// if a limit ran out, `update_flow` goes on from there.
  Status find_flow(const Request& request, std::span<const End> goals, double max_cost, FlowField& field);
  /// Builds or repairs it, and returns whether it is current. During a repair, some nodes may have no way
  /// yet.
  bool update_flow(FlowField& field, Budget budget = {});
  bool update_flow_until(FlowField& field, const Deadline& deadline);
  /// From a cell that has been blocked since the field led through it, the step leads out.
  Status read_flow(const FlowField& field, const End& place, FlowStep& step);

  /// The node exists. On a mesh it is of the latest range, and this is where it is cheapest to enter.
  [[nodiscard]] Vec3 position_of(NodeId node) const {
    if (range_is_delegated_) return delegate_->position_of(node);
    return on_mesh() ? flood_->entry_of(node) : *navigator_.world().position_of(node);
  }

private:
  struct Candidate {
    std::size_t index;
    Anchor anchor;
    Status status;
    EdgeEnds ends;
  };

  [[nodiscard]] bool on_mesh() const { return navigator_.world().kind() == WorldKind::mesh; }
  void take(const Request& request);
  Status list_places(const End& goal, const Anchor* start);
  Status locate(const End& end, End::Role role, Anchor& anchor);
  Status locate_goals(std::span<const End> goals, const Anchor* start);
  [[nodiscard]] EdgeEnds ends_between(const Anchor& start, const Anchor& goal);
  Status run(const FloodQuery& query, std::uint64_t& expanded);

  Status step_flood(Flood& flood, Budget& slice, std::uint64_t& expanded);

  /// Returns the status of locating the goal that it has chosen, or a failure.
  Status flood_to_nearest_node(std::span<const End> goals, Query& query, Path& path, std::size_t& chosen);

  // In mesh_floods.cpp.
  Status delegate_for(const Request& request, Budget& budget);
  template <class Call>
  Status pass_on(const Request& request, Call call) {
    Budget unlimited;
    const Status status = delegate_for(request, unlimited);
    return status == Status::success ? call(*delegate_) : status;
  }
  Status locate_places(std::span<const End> goals, const Anchor* start);
  Status flood_to_nearest_place(std::span<const End> goals, Query& query, Path& path, std::size_t& chosen);
  void start_mesh_flow(FlowField& field);
  static void take_mesh_flow(FlowField& field);
  bool advance_mesh_flow(FlowField& field, Budget& budget);
  Status read_mesh_flow(const FlowField& field, const End& place, FlowStep& step);

  // In flow_field.cpp.
  FlowWork& work_for(FlowField& field);
  void release_work(FlowField& field);
  Status locate_seeds(std::span<const End> goals, Budget& budget);
  void start_flood(FlowField& field);
  bool take_flood(FlowField& field, Budget& budget);
  void start_repair(FlowField& field, Budget& budget);
  bool advance_flow(FlowField& field, Budget& budget);
  Status lead_out(const FlowField& field, const End& place, FlowStep& step);

  Navigator& navigator_;
  Choice choice_;
  /// The world that fields go by: for a delegate, the original of its copy.
  const World* original_ = &navigator_.world();
  /// For a delegate, that copy.
  Shared<RadiusCopy> own_copy_;
  /// For the latest other radius that was asked for.
  Shared<RadiusCopy> copy_;
  Owned<FloodFinder> delegate_;
  bool range_is_delegated_ = false;
  Owned<Flood> flood_;
  /// For the next field that needs any.
  Owned<FlowWork> spare_work_;
  Owned<WorldContext> world_context_;
  Finisher finisher_;
  Request request_;
  Limits limits_;
  Vector<Candidate> candidates_;
  Vector<Gate> gates_;
  Vector<Vec3> points_;
  Vector<Anchor> places_;
  /// On a mesh: which goal each of those is, and how it was located.
  Vector<std::pair<std::size_t, Status>> located_;
  Vector<Arc> scratch_;
};

/// Its former name.
using Surveyor = FloodFinder;

} // namespace cairn
