module cairn.navigation;

import cairn.core;
import cairn.flood;
import cairn.graph;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {

Result<Owned<FloodFinder>> FloodFinder::create(Navigator& navigator, std::string_view flood) {
  const Memory memory = navigator.host().memory;
  Result<Owned<Flood>> created =
      navigator.registry().create<Flood>(flood, {navigator.world(), memory}, {}, &navigator.world());
  if (!created) return created.error();
  return make<FloodFinder>(memory, Key{}, navigator, std::move(*created));
}

FloodFinder::FloodFinder(Key /*key*/, Navigator& navigator, Owned<Flood> flood)
    : navigator_(navigator), flood_(std::move(flood)), finisher_(navigator, navigator.host().memory),
      candidates_(navigator.host().memory), gates_(navigator.host().memory), points_(navigator.host().memory),
      scratch_(navigator.host().memory) {}

Status FloodFinder::locate(const End& end, End::Role role, Anchor& anchor) {
  if (!end.is_valid() || !(request_.time_limit >= 0)) return Status::invalid_argument;
  request_.start = request_.goal = end;
  navigator_.admit(request_);
  return navigator_.world().locate_end(request_, role, anchor, scratch_);
}

EdgeEnds FloodFinder::ends_between(const Anchor& start, const Anchor& goal) {
  const World& world = navigator_.world();
  return {world, start, goal, scratch_, world.applying(request_.filter)};
}

/// Lists those that stand in the world and, given a start, could be reached from there.
Status FloodFinder::locate_goals(std::span<const End> goals, const Anchor* start) {
  candidates_.clear();
  gates_.clear();
  points_.clear();
  Status failure = Status::no_path;
  bool located_any = false;
  for (std::size_t index = 0; index < goals.size(); ++index) {
    Anchor anchor;
    const Status status = locate(goals[index], End::Role::goal, anchor);
    if (status == Status::invalid_argument) return status;
    if (index == 0 && !has_path(status)) failure = status;
    located_any = located_any || has_path(status);
    if (!has_path(status) || (start != nullptr && !navigator_.world().may_reach(*start, anchor))) continue;
    const EdgeEnds ends = ends_between(start != nullptr ? *start : anchor, anchor);
    candidates_.push_back({index, anchor, status, ends});
    gates_.insert(gates_.end(), ends.exits.begin(), ends.exits.end());
    points_.push_back(anchor.point);
  }
  if (!candidates_.empty()) return Status::success;
  return located_any ? Status::no_path : failure;
}

Status FloodFinder::run(const FloodQuery& query, std::uint64_t& expanded) {
  if (!(query.max_cost >= 0)) return Status::invalid_argument;
  flood_->start(query);
  Budget unlimited;
  const Status status =
      step_within_limits(request_, unlimited, [&](Budget& part) { return flood_->step(part); });
  expanded = Budget().left() - unlimited.left();
  return status;
}

Status FloodFinder::find_nearest(const Request& request, std::span<const End> goals, Path& path,
                                 std::size_t& chosen) {
  request_ = request;
  path.clear();
  chosen = goals.size();
  Query query;
  query.filter = navigator_.world().applying(request_.filter);
  const Status start = locate(request.start, End::Role::start, query.start);
  Status status = has_path(start) ? locate_goals(goals, &query.start) : start;
  if (!has_path(status)) return status;

  const auto cheapest_by = [&](auto cost) {
    return &*std::min_element(
        candidates_.begin(), candidates_.end(),
        [&](const Candidate& a, const Candidate& b) { return cost(a.ends) < cost(b.ends); });
  };
  const Candidate* best = cheapest_by([](const EdgeEnds& ends) { return ends.direct; });
  status = run({best->ends.entries, false, best->ends.direct, query.filter, gates_, points_}, path.expanded);
  if (status == Status::success) {
    flood_->write_route(path);
    best = cheapest_by([&](const EdgeEnds& ends) { return ends.cost_from(path.nodes.back()); });
  } else if (status == Status::no_path && best->ends.direct < infinity) {
    path.cost = best->ends.direct;
  } else {
    if (status == Status::no_path) navigator_.repair_labels(query.start);
    return status;
  }

  chosen = best->index;
  request_.start = request.start;
  request_.goal = goals[chosen];
  query.goal = best->anchor;
  path.entry = query.start.point;
  path.exit = query.goal.point;
  status = finisher_.finish(request_, query, start == Status::success ? best->status : start, path);
  if (!has_path(status)) path.nodes.clear();
  return status;
}

Status FloodFinder::find_range(const Request& request, double max_cost, std::span<const Reached>& reached) {
  request_ = request;
  reached = {};
  Anchor start;
  const Status located = locate(request.start, End::Role::start, start);
  if (!has_path(located)) return located;
  const EdgeEnds ends = ends_between(start, start);
  std::uint64_t expanded = 0;
  const Status status =
      run({ends.entries, false, max_cost, navigator_.world().applying(request_.filter)}, expanded);
  if (status != Status::success) return status;
  reached = flood_->reached();
  return located;
}

Status FloodFinder::find_flow(const Request& request, std::span<const End> goals, double max_cost,
                              FlowField& field) {
  request_ = request;
  const World& world = navigator_.world();
  std::uint64_t expanded = 0;
  Status status = locate_goals(goals, nullptr);
  if (status == Status::success)
    status = run({gates_, true, max_cost, world.applying(request_.filter)}, expanded);
  if (status != Status::success) return status;

  field.next.assign(world.node_limit(), no_node);
  field.costs.assign(world.node_limit(), infinity);
  for (const Reached& reached : flood_->reached()) {
    field.next[reached.node] = reached.via;
    field.costs[reached.node] = reached.cost;
  }
  field.filter = request.filter;
  field.version = world.version();
  return status;
}

Status FloodFinder::read_flow(const FlowField& field, const End& place, FlowStep& step) {
  request_ = {.start = place, .goal = place, .filter = field.filter};
  step = {};
  Anchor anchor;
  const Status located = locate(place, End::Role::start, anchor);
  if (!has_path(located)) return located;
  for (const Gate& gate : ends_between(anchor, anchor).entries)
    if (gate.node < field.costs.size() && gate.cost + field.costs[gate.node] < step.cost)
      step = {gate.node, {}, gate.cost + field.costs[gate.node]};
  if (step.node == no_node) return Status::no_path;
  if (!anchor.on_edge() && field.next[step.node] != no_node) step.node = field.next[step.node];
  Anchor next;
  if (!has_path(locate(End::node(step.node), End::Role::goal, next))) return Status::world_changed;
  step.point = next.point;
  return located;
}

} // namespace cairn
