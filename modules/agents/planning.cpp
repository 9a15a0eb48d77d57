// How a crowd shares its budget. Agents take turns; a search that outlasts its first share moves to a second
// queue, so that it neither holds up the short ones nor starves.
module cairn.agents;

import cairn.core;
import cairn.navigation;
import cairn.std;

namespace cairn {
namespace {

constexpr std::uint64_t first_shares_per_update = 8;
/// Locating the ends and laying out the course, in expanded nodes.
constexpr std::uint64_t work_to_plan = 24;

std::uint64_t work_to_read(const Course& course) {
  return 2 + course.nodes.size() / 3 + 2 * course.line.size();
}

} // namespace

void Crowd::enqueue(Agent& agent) {
  if (!std::exchange(agent.queued, true)) waiting_.push(agent.id);
}

/// Null if the next in the queue no longer needs its turn.
Crowd::Agent* Crowd::dequeue(Fifo<AgentId>& queue) {
  const AgentId id = queue.pop();
  if (!contains(id)) return nullptr;
  Agent& agent = agents_[static_cast<std::uint32_t>(id)];
  agent.queued = false;
  return agent.state == AgentState::idle || agent.state == AgentState::arrived ? nullptr : &agent;
}

void Crowd::charge(Budget& budget, std::uint64_t work) {
  debt_ += work - std::min(work, budget.left());
  budget.spend(work);
}

void Crowd::think(Budget& budget) {
  budget.lend(budget.left() / 2, [&](Budget& half) { return run_long_searches(half); });
  const std::uint64_t first_share = std::max<std::uint64_t>(budget_.left() / first_shares_per_update, 1);
  for (std::size_t left = waiting_.size(); left > 0 && !budget.spent(); --left) {
    Agent* agent = dequeue(waiting_);
    if (agent == nullptr || !review(*agent, budget) || !begin(quick_, *agent, budget) ||
        continue_in(quick_, budget, first_share))
      continue;
    if (const Agent* ahead = find(long_.agent);
        waiting_long_.empty() && (ahead == nullptr || ahead == agent || !ahead->searching)) {
      std::swap(quick_, long_);
    } else {
      agent->searching = false;
      agent->queued = true;
      waiting_long_.push(agent->id);
    }
    quick_.agent = 0;
  }
  run_long_searches(budget);
}

/// Returns whether none is left.
bool Crowd::run_long_searches(Budget& budget) {
  for (std::size_t left = waiting_long_.size(); !budget.spent(); --left) {
    if (!continue_in(long_, budget, budget.left())) return false;
    if (left == 0) return true;
    if (Agent* agent = dequeue(waiting_long_)) begin(long_, *agent, budget);
  }
  return false;
}

/// Returns whether the agent needs a search.
bool Crowd::review(Agent& agent, Budget& budget) {
  const Navigator& navigator = navigator_of(agent);
  const std::uint64_t version = navigator.world().version();
  if (agent.state != AgentState::walking) return agent.outdated = true;
  if (agent.version == version) return agent.outdated;
  charge(budget, work_to_read(agent.course));
  if (!agent.outdated && !agent.course.is_escaping() &&
      !(agent.falls_short && navigator.opened_since(agent.version)) &&
      footing_->still_shortest(walker(agent), agent.version)) {
    agent.version = version;
    return false;
  }
  if (!agent.told_blocked && !footing_->is_open(walker(agent), agent.course.line.back().along)) {
    agent.told_blocked = true;
    report(agent, AgentEvent::Kind::blocked);
  }
  return agent.outdated = true;
}

/// Returns whether a search has begun.
bool Crowd::begin(Lane& lane, Agent& agent, Budget& budget) {
  if (!agent.course.line.empty() && agent.course.is_committed()) {
    enqueue(agent);
    return false;
  }
  const std::optional<Vec3> target = target_of(agent);
  if (!target) {
    give_up(agent);
    return false;
  }
  Navigator& navigator = navigator_of(agent);
  const AgentOptions& options = agent.options;
  Request& request = lane.request = {};
  footing_->depart(walker(agent), request);
  request.partial = agent.goal.snap || options.stop_distance > 0;
  request.goal = End::at(agent.target = *target);
  if (agent.goal.kind == Goal::Kind::node) request.goal = End::node(static_cast<NodeId>(agent.goal.id));
  if (request.partial && navigator.world().kind() != WorldKind::graph)
    request.goal = End::near(*target, agent.goal.snap ? infinity : options.stop_distance);
  request.any_angle = options.any_angle && navigator.world().kind() == WorldKind::grid;
  request.filter = options.filter;
  request.cached = options.belief == nullptr;
  if (!lane.finder || &lane.finder->navigator() != &navigator)
    lane.finder = make<Finder>(navigator.host().memory, navigator);
  lane.finder->start(request);
  lane.agent = agent.id;
  agent.searching = true;
  charge(budget, work_to_plan);
  return true;
}

/// Returns whether the lane is free.
bool Crowd::continue_in(Lane& lane, Budget& budget, std::uint64_t most) {
  if (!contains(lane.agent) || !find(lane.agent)->searching) {
    lane.agent = 0;
    return true;
  }
  Agent& agent = agents_[static_cast<std::uint32_t>(lane.agent)];
  Navigator& navigator = navigator_of(agent);
  Status status =
      budget.lend(most, [&](Budget& part) { return navigator.step(*lane.finder, part, lane.path); });
  // In slices the search would never end, or the world has changed under the agent's feet meanwhile. So it is
  // run at once, on credit.
  if (status != Status::in_progress && lane.finder->restarts() > 0 &&
      (departs_elsewhere(lane, agent) || status == Status::world_changed_too_often)) {
    Budget unlimited;
    lane.finder->start(lane.request);
    status = navigator.step(*lane.finder, unlimited, lane.path);
    charge(budget, lane.path.expanded);
  }
  if (status == Status::in_progress) return false;
  lane.agent = 0;
  conclude(lane, agent, status, budget);
  return true;
}

/// Brings the request's start up to date, and returns whether that moved it.
bool Crowd::departs_elsewhere(Lane& lane, Agent& agent) {
  const End before = lane.request.start;
  footing_->depart(walker(agent), lane.request);
  return before.point != lane.request.start.point;
}

void Crowd::conclude(Lane& lane, Agent& agent, Status status, Budget& budget) {
  agent.searching = false;
  agent.expanded = lane.path.expanded;
  if (!has_path(status)) return give_up(agent);
  const World& world = navigator_of(agent).world();
  footing_->adopt(walker(agent), lane.request, *lane.finder, lane.path, agent.target, agent.options.smoother);
  charge(budget, work_to_read(agent.course));
  const bool projected = world.kind() == WorldKind::graph && status != Status::partial;
  const Vec3 end = agent.course.line.back().point;
  agent.gap = footing_->ground_distance(
      world, end,
      {agent.target.x, agent.target.y, world.kind() == WorldKind::graph ? agent.target.z : end.z});
  agent.falls_short = !projected && agent.gap > 0;
  agent.content = projected || agent.goal.snap;
  if (!agent.content && agent.gap > agent.options.stop_distance) return give_up(agent);

  if (std::exchange(agent.answered, true) || agent.told_blocked) report(agent, AgentEvent::Kind::replanned);
  agent.state = AgentState::walking;
  agent.version = world.version();
  agent.outdated = agent.told_blocked = false;
}

void Crowd::give_up(Agent& agent) {
  // Its goal was set anew during the search, and that place may be within reach.
  if (agent.goal.kind == Goal::Kind::point && agent.goal.point != agent.target) return start_over(agent);
  agent.version = navigator_of(agent).world().version();
  agent.outdated = false;
  agent.answered = true;
  if (std::exchange(agent.state, AgentState::unreachable) != AgentState::unreachable)
    report(agent, AgentEvent::Kind::unreachable);
}

} // namespace cairn
