module cairn.navigation;

import cairn.core;
import cairn.flood;
import cairn.graph;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

/// For a stage other than the flood.
template <class Step>
Status run_to_end(Limits& limits, Step step) {
  Budget unlimited;
  return limits.keep_time(unlimited, [&](Budget& slice) { return limits.run_aside(slice, step); });
}

} // namespace

Result<Owned<FloodFinder>> FloodFinder::create(Navigator& navigator, std::string_view flood) {
  const Memory memory = navigator.host().memory;
  for (const Plugin& plugin : navigator.registry().plugins())
    if (flood.empty() && plugin.interface_name() == Flood::interface_name && plugin.suits(navigator.world()))
      flood = plugin.name;
  const Result<Choice> choice =
      navigator.registry().choose(Flood::interface_name, flood, {}, &navigator.world());
  if (!choice) return choice.error();
  return make<FloodFinder>(memory, Key{}, navigator, *choice);
}

FloodFinder::FloodFinder(Key /*key*/, Navigator& navigator, const Choice& flood)
    : navigator_(navigator), choice_(flood),
      flood_(flood.create<Flood>({navigator.world(), navigator.host().memory})),
      world_context_(navigator.world().make_context()),
      finisher_(navigator.world(), *world_context_, navigator.host().memory),
      candidates_(navigator.host().memory), gates_(navigator.host().memory), points_(navigator.host().memory),
      places_(navigator.host().memory), located_(navigator.host().memory), scratch_(navigator.host().memory) {
}

void FloodFinder::take(const Request& request) {
  request_ = request;
  request_.filter = request.unit_filter();
  limits_ = Limits(request);
}

Status FloodFinder::locate(const End& end, End::Role role, Anchor& anchor) {
  if (!end.is_valid() || !(request_.time_limit >= 0)) return Status::invalid_argument;
  request_.start = request_.goal = end;
  if (!navigator_.world().check_extents(request_)) return Status::invalid_argument;
  navigator_.admit(request_);
  world_context_->reset();
  return run_to_end(limits_,
                    [&](Budget& part) { return world_context_->locate_end(request_, role, anchor, part); });
}

EdgeEnds FloodFinder::ends_between(const Anchor& start, const Anchor& goal) {
  const World& world = navigator_.world();
  return {world, start, goal, scratch_, world.applying(request_.filter)};
}

/// Leaves in `places_` where a path to one goal may end.
Status FloodFinder::list_places(const End& goal, const Anchor* start) {
  const World& world = navigator_.world();
  places_.clear();
  request_.start = {};
  request_.goal = goal;
  if (!request_.has_goal_area()) {
    Anchor anchor;
    const Status status = locate(goal, End::Role::goal, anchor);
    if (has_path(status)) places_.push_back(anchor);
    return status;
  }
  if (!goal.is_valid() || !world.check_extents(request_)) return Status::invalid_argument;
  const std::optional<GoalArea> area = world.goal_area(request_);
  if (!area) return Status::goal_invalid;
  if (start != nullptr && area->contains(start->point)) {
    places_.push_back(*start);
    return Status::success;
  }
  navigator_.admit(request_);
  std::size_t next = 0;
  return run_to_end(limits_, [&](Budget& part) {
    return world.list_places(*area, world.applying(request_.filter), next, places_, part)
               ? Status::success
               : Status::in_progress;
  });
}

/// Lists those that stand in the world and, given a start, could be reached from there.
Status FloodFinder::locate_goals(std::span<const End> goals, const Anchor* start) {
  const World& world = navigator_.world();
  candidates_.clear();
  gates_.clear();
  points_.clear();
  Status failure = Status::no_path;
  bool located_any = false;
  for (std::size_t index = 0; index < goals.size(); ++index) {
    const Status status = list_places(goals[index], start);
    if (status == Status::invalid_argument || status == Status::budget_spent || status == Status::time_spent)
      return status;
    if (index == 0 && !has_path(status)) failure = status;
    located_any = located_any || has_path(status);
    for (const Anchor& anchor : places_) {
      if (start != nullptr &&
          !world.may_join({*start, anchor, std::nullopt, world.applying(request_.filter)}))
        continue;
      const EdgeEnds ends = ends_between(start != nullptr ? *start : anchor, anchor);
      gates_.insert(gates_.end(), ends.exits.begin(), ends.exits.end());
      if (start == nullptr) continue;
      candidates_.push_back({index, anchor, status, ends});
      points_.push_back(anchor.point);
    }
  }
  if (!gates_.empty()) return Status::success;
  return located_any ? Status::no_path : failure;
}

Status FloodFinder::run(const FloodQuery& query, std::uint64_t& expanded) {
  if (!(query.max_cost >= 0)) return Status::invalid_argument;
  flood_->start(query);
  Budget unlimited;
  return limits_.keep_time(unlimited, [&](Budget& slice) { return step_flood(*flood_, slice, expanded); });
}

Status FloodFinder::step_flood(Flood& flood, Budget& slice, std::uint64_t& expanded) {
  const auto step = [&](Budget& part) {
    const std::uint64_t before = part.left();
    const Status status = flood.step(part);
    expanded = flood.expanded().value_or(expanded + before - part.left());
    return status;
  };
  return limits_.search(slice, step, [&] { return expanded; });
}

Status FloodFinder::flood_to_nearest_node(std::span<const End> goals, Query& query, Path& path,
                                          std::size_t& chosen) {
  Status status = locate_goals(goals, &query.start);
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
    if (status != Status::no_path) return status;
    Budget for_labels(limits_.spare_work());
    navigator_.edit<World>().begin_label_repair(query.start);
    navigator_.edit<World>().repair_labels(for_labels);
    return status;
  }
  chosen = best->index;
  query.goal = best->anchor;
  return best->status;
}

Status FloodFinder::find_nearest(const Request& request, std::span<const End> goals, Path& path,
                                 std::size_t& chosen) {
  take(request);
  path.clear();
  chosen = goals.size();
  if (navigator_.passes_on(request))
    return pass_on(request,
                   [&](FloodFinder& other) { return other.find_nearest(request, goals, path, chosen); });
  Query query;
  query.filter = navigator_.world().applying(request_.filter);
  const Status start = locate(request.start, End::Role::start, query.start);
  if (!has_path(start)) return start;
  Status status = on_mesh() ? flood_to_nearest_place(goals, query, path, chosen)
                            : flood_to_nearest_node(goals, query, path, chosen);
  if (!has_path(status)) return status;
  request_.start = request.start;
  request_.goal = goals[chosen];
  path.entry = query.start.point;
  path.exit = query.goal.point;
  const Status outcome = start == Status::success ? status : start;
  finisher_.start();
  status =
      run_to_end(limits_, [&](Budget& part) { return finisher_.step(request_, query, outcome, path, part); });
  if (!has_path(status)) path.clear_line();
  return status;
}

Status FloodFinder::find_range(const Request& request, double max_cost, std::span<const Reached>& reached) {
  take(request);
  reached = {};
  range_is_delegated_ = navigator_.passes_on(request);
  if (range_is_delegated_)
    return pass_on(request, [&](FloodFinder& other) { return other.find_range(request, max_cost, reached); });
  Anchor start;
  const Status located = locate(request.start, End::Role::start, start);
  if (!has_path(located)) return located;
  const EdgeEnds ends = ends_between(start, start);
  std::uint64_t expanded = 0;
  const Status status = run({.seeds = ends.entries,
                             .max_cost = max_cost,
                             .filter = navigator_.world().applying(request_.filter),
                             .seed_places = {&start, 1}},
                            expanded);
  if (status != Status::success) return status;
  reached = flood_->reached();
  return located;
}

} // namespace cairn
