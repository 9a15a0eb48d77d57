// Building, updating and reading flow fields.
module cairn.navigation;

import cairn.core;
import cairn.flood;
import cairn.graph;
import cairn.registry;
import cairn.std;

namespace cairn {

Status FloodFinder::find_flow(const Request& request, std::span<const End> goals, double max_cost,
                              FlowField& field) {
  if (navigator_.passes_on(request))
    return pass_on(request,
                   [&](FloodFinder& other) { return other.find_flow(request, goals, max_cost, field); });
  take(request);
  Budget unlimited;
  if (const Status status = on_mesh() ? locate_places(goals, nullptr) : locate_seeds(goals, unlimited);
      status != Status::success)
    return status;
  if (!(max_cost >= 0)) return Status::invalid_argument;
  field.request_ = {
      .start = {}, .goal = {}, .filter = request_.filter, .within = request.within, .radius = request.radius};
  field.goals_.assign(goals.begin(), goals.end());
  field.max_cost_ = max_cost;
  on_mesh() ? start_mesh_flow(field) : start_flood(field);
  Flood& flood = on_mesh() ? *field.next_flood_->flood : *field.work_->flood;
  std::uint64_t expanded = 0;
  Status status =
      limits_.keep_time(unlimited, [&](Budget& slice) { return step_flood(flood, slice, expanded); });
  if (status != Status::success) return status;
  if (on_mesh()) return take_mesh_flow(field), status;
  field.work_->flooded = true;
  // A small field on a large world is mostly filling, which a budget for its few nodes would not cover.
  status = limits_.keep_time(unlimited, [&](Budget& slice) {
    return take_flood(field, slice) ? Status::success : Status::in_progress;
  });
  if (status == Status::success) release_work(field);
  return status;
}

bool FloodFinder::update_flow(FlowField& field, Budget budget) { return advance_flow(field, budget); }

bool FloodFinder::update_flow_until(FlowField& field, const Deadline& deadline) {
  bool current = false;
  deadline.spend([&](Budget& budget) { current = advance_flow(field, budget); });
  return current;
}

bool FloodFinder::advance_flow(FlowField& field, Budget& budget) {
  const World& world = navigator_.world();
  if (field.state_ == FlowField::State::empty) return false;
  if (on_mesh()) return advance_mesh_flow(field, budget);
  while (!field.is_current(world)) {
    if (budget.spent()) return false;
    FlowWork& work = work_for(field);
    if (work.stage == FlowWork::Stage::flooding && work.version != world.version() &&
        !work.flood->outlasts_edits())
      work.stage = FlowWork::Stage::idle;
    if (work.stage == FlowWork::Stage::idle) start_repair(field, budget);
    if (work.stage == FlowWork::Stage::flooding) {
      work.flooded = work.flooded || work.flood->step(budget) != Status::in_progress;
      if (work.flooded) take_flood(field, budget);
    } else if (work.repair.step({field.next, field.costs, field.cut_off_, field.seeds_,
                                 world.applying(field.filter), field.max_cost_},
                                budget)) {
      field.version = work.version;
      field.state_ = FlowField::State::whole;
      work.stage = FlowWork::Stage::idle;
    }
  }
  release_work(field);
  return true;
}

FlowWork& FloodFinder::work_for(FlowField& field) {
  const World& world = navigator_.world();
  const Memory memory = navigator_.host().memory;
  Owned<FlowWork>& work = field.work_;
  if (!work || work->world != &world)
    work = spare_work_ ? std::move(spare_work_)
                       : make<FlowWork>(memory, world, choice_.create<Flood>({world, memory}), memory);
  return *work;
}

/// Work that holds the field's former arrays must not outlive the memory that those came from.
void FloodFinder::release_work(FlowField& field) {
  Owned<FlowWork>& work = field.work_;
  if (work && work->world == &navigator_.world() &&
      work->next.get_allocator().memory() == navigator_.host().memory)
    spare_work_ = std::move(work);
  work.reset();
}

/// Leaves them in `gates_`, in the order that a repair needs.
Status FloodFinder::locate_seeds(std::span<const End> goals, Budget& budget) {
  const Status status = locate_goals(goals, nullptr);
  std::erase_if(gates_, [](Gate gate) { return gate.cost == infinity; });
  std::sort(gates_.begin(), gates_.end(),
            [](Gate a, Gate b) { return a.node != b.node ? a.node < b.node : a.cost < b.cost; });
  budget.spend(4 * goals.size() + gates_.size() / 4);
  return status;
}

void FloodFinder::start_flood(FlowField& field) {
  const World& world = navigator_.world();
  FlowWork& work = work_for(field);
  field.state_ = FlowField::State::to_build;
  work.stage = FlowWork::Stage::flooding;
  work.version = world.version();
  work.filter = field.request_.filter;
  work.seeds.assign(gates_.begin(), gates_.end());
  work.flooded = false;
  work.stages = {};
  work.flood->start({.seeds = work.seeds,
                     .backward = true,
                     .max_cost = field.max_cost_,
                     .filter = world.applying(work.filter),
                     .expected_nodes = field.max_cost_ == infinity ? world.node_limit() : 0});
}

/// Returns whether the field has taken its place.
bool FloodFinder::take_flood(FlowField& field, Budget& budget) {
  FlowWork& work = *field.work_;
  const std::span<const Reached> reached = work.flood->reached();
  work.stages.resume(budget).once([&] {
    work.node_limit = navigator_.world().node_limit();
    if (work.next.get_allocator() != field.next.get_allocator()) {
      work.next = Vector<NodeId>(field.next.get_allocator());
      work.costs = Vector<double>(field.next.get_allocator());
    }
    work.next.clear();
    work.costs.clear();
  });
  work.stages.fill(work.next, work.node_limit, no_node)
      .fill(work.costs, work.node_limit, infinity)
      .sweep(reached.size(), 8, [&](std::size_t index) {
        work.next[reached[index].node] = reached[index].via;
        work.costs[reached[index].node] = reached[index].cost;
      });
  if (!work.stages.done()) return false;
  field.next.swap(work.next);
  field.costs.swap(work.costs);
  field.cut_off_.assign(work.node_limit, false);
  field.seeds_.assign(work.seeds.begin(), work.seeds.end());
  field.filter = work.filter;
  field.version = work.version;
  field.state_ = FlowField::State::whole;
  work.stage = FlowWork::Stage::idle;
  return true;
}

/// Or floods afresh, if it cannot be repaired. A field whose goals are all gone leads nowhere.
void FloodFinder::start_repair(FlowField& field, Budget& budget) {
  const World& world = navigator_.world();
  FlowWork& work = *field.work_;
  request_ = field.request_;
  limits_ = {};
  (void)locate_seeds(field.goals_, budget);
  if (field.state_ != FlowField::State::whole || !work.flood->outlasts_edits() ||
      !work.repair.start(field.version, field.seeds_, gates_, world.applying(field.filter)))
    return start_flood(field);
  field.seeds_.assign(gates_.begin(), gates_.end());
  field.next.resize(world.node_limit(), no_node);
  field.costs.resize(world.node_limit(), infinity);
  field.cut_off_.resize(world.node_limit());
  field.state_ = FlowField::State::under_repair;
  work.stage = FlowWork::Stage::repairing;
  work.version = world.version();
}

Status FloodFinder::read_flow(const FlowField& field, const End& place, FlowStep& step) {
  if (navigator_.passes_on(field.request_))
    return pass_on(field.request_, [&](FloodFinder& other) { return other.read_flow(field, place, step); });
  request_ = {.start = place, .goal = place, .filter = field.filter};
  limits_ = {};
  step = {};
  if (on_mesh()) return read_mesh_flow(field, place, step);
  Anchor anchor;
  const Status located = locate(place, End::Role::start, anchor);
  if (located == Status::start_outside) return lead_out(field, place, step);
  if (!has_path(located)) return located;
  for (const Gate& gate : ends_between(anchor, anchor).entries)
    if (gate.node < field.costs.size() && gate.cost + field.costs[gate.node] < step.cost)
      step = {gate.node, {}, gate.cost + field.costs[gate.node]};
  if (step.node == no_node) return Status::no_path;
  if (!anchor.on_edge() && field.next[step.node] != no_node) step.node = field.next[step.node];
  Anchor next;
  if (!has_path(locate(End::node(step.node), End::Role::goal, next))) return Status::world_changed;
  step.point = next.point;
  if (!anchor.on_edge())
    step.link =
        navigator_.world().link_between(anchor.node, step.node, navigator_.world().applying(field.filter));
  return located;
}

/// To the best of the free neighbours or, from deep in a building, to the nearest free cell.
Status FloodFinder::lead_out(const FlowField& field, const End& place, FlowStep& step) {
  Anchor here;
  request_.from_blocked = true;
  if (!has_path(locate(place, End::Role::start, here)) || here.node >= field.cut_off_.size() ||
      (field.costs[here.node] == infinity && !field.cut_off_[here.node]))
    return Status::start_outside;
  const auto consider = [&](NodeId node, double cost) {
    if (cost + field.costs[node] < step.cost) step = {node, position_of(node), cost + field.costs[node]};
  };
  for (const Arc& arc : flood_->arcs_at(here.node, false, navigator_.world().applying(field.filter)))
    consider(arc.target, arc.cost);
  if (Anchor free; step.node == no_node && has_path(locate(End::near(here.point), End::Role::goal, free)))
    consider(free.node, distance(here.point, free.point));
  return step.node != no_node ? Status::success : Status::no_path;
}

} // namespace cairn
