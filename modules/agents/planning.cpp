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

std::uint64_t work_to_lay(const Course& course) {
  return 2 + course.nodes.size() / 3 + 2 * course.line.size();
}

} // namespace

void Crowd::Queue::push(AgentId id) {
  if (slot_of(id) >= by_slot_.size()) by_slot_.resize(slot_of(id) + 1);
  by_slot_[slot_of(id)] = id;
  order_.push(id);
}

AgentId Crowd::Queue::pop() {
  const AgentId id = order_.pop();
  if (holds(id)) by_slot_[slot_of(id)] = 0; // Otherwise its slot has gone to another.
  return id;
}

void Crowd::enqueue(Agent& agent) {
  if (!is_queued(agent)) waiting_.push(agent.id);
}

/// Null if the next in the queue no longer needs its turn.
Crowd::Agent* Crowd::dequeue(Queue& queue) {
  const AgentId id = queue.pop();
  return contains(id) && !is_resting(agents_[slot_of(id)].phase) ? &agents_[slot_of(id)] : nullptr;
}

void Crowd::charge(Budget& budget, std::uint64_t work) {
  work += std::exchange(unpaid_, 0);
  debt_ += work - std::min(work, budget.left());
  budget.spend(work);
}

/// However late it is, one agent and one long search get a turn.
void Crowd::think(Budget& budget, const Deadline& deadline) {
  budget.lend(budget.left() / 2, [&](Budget& half) { return run_long_searches(half, deadline.halfway()); });
  const std::uint64_t first_share = std::max<std::uint64_t>(budget_.left() / first_shares_per_update, 1);
  const std::size_t turns = waiting_.size();
  for (std::size_t turn = 0; turn < turns && !budget.spent() && (turn == 0 || !deadline.passed()); ++turn) {
    Agent* agent = dequeue(waiting_);
    if (agent == nullptr || !review(*agent, budget, first_share) || !begin(quick_, *agent, budget) ||
        continue_in(quick_, budget, first_share))
      continue;
    if (waiting_long_.size() == 0 && long_.agent == 0)
      std::swap(quick_, long_);
    else
      waiting_long_.push(agent->id);
    quick_.agent = 0;
  }
  if (!deadline.passed()) run_long_searches(budget, deadline);
}

/// Returns whether none is left.
bool Crowd::run_long_searches(Budget& budget, const Deadline& deadline) {
  const std::size_t turns = waiting_long_.size();
  for (std::size_t left = turns; !budget.spent(); --left) {
    while (!continue_in(long_, budget, deadline.stride()))
      if (budget.spent() || !deadline.is_set() || deadline.passed()) return false;
    if (left > 0 && deadline.passed() && left < turns) return false;
    if (left == 0) return true;
    if (Agent* agent = dequeue(waiting_long_)) begin(long_, *agent, budget);
  }
  return false;
}

/// Returns whether a search has begun.
bool Crowd::begin(Lane& lane, Agent& agent, Budget& budget) {
  const bool makes_do =
      agent.phase == Phase::replanning && updates_ < agent.replan_at && agent.course.left() > 0;
  if (makes_do || agent.link != 0 || agent.course.is_committed()) {
    enqueue(agent);
    return false;
  }
  const std::optional<Vec3> target = target_of(agent);
  if (!target) {
    give_up(agent, world_of(agent).version());
    return false;
  }
  Navigator& navigator = navigator_of(agent);
  const AgentOptions& options = agent.options;
  Request& request = lane.request = {};
  world_of(agent).depart(walker(agent), request);
  request.partial = agent.goal.snap || options.stop_distance > 0;
  request.goal = End::at(agent.target = *target);
  if (agent.goal.kind == Goal::Kind::node) request.goal = End::node(static_cast<NodeId>(agent.goal.id));
  if (request.partial && navigator.world().traits().has_walls)
    request.goal = End::near(*target, agent.goal.snap ? infinity : options.stop_distance);
  request.goal.width = agent.goal.width;
  request.goal.height = agent.goal.height;
  request.within = agent.goal.within;
  request.any_angle = options.any_angle && navigator.world().traits().has_cells;
  request.filter = options.filter;
  request.cached = options.belief == nullptr;
  request.provisional = true;
  if (!lane.finder || &lane.finder->navigator() != &navigator)
    lane.finder = make<Finder>(navigator.host().memory, navigator);
  lane.finder->start(request);
  lane.agent = agent.id;
  lane.version = navigator.world().version();
  lane.began = updates_;
  lane.departures = 0;
  lane.status = Status::in_progress;
  charge(budget, work_to_plan);
  return true;
}

/// Returns whether the lane is free.
bool Crowd::continue_in(Lane& lane, Budget& budget, std::uint64_t most) {
  if (lane.agent == 0) return true;
  Agent& agent = agents_[slot_of(lane.agent)];
  const bool ended = budget.lend(most, [&](Budget& part) {
    if (lane.status == Status::in_progress) lane.status = search(lane, agent, part);
    return has_path(lane.status) ? lane.layer.step(walker(agent), *lane.finder, part)
                                 : lane.status != Status::in_progress;
  });
  if (!ended) return false;
  lane.agent = 0;
  if (has_path(lane.status)) charge(budget, work_to_lay(agent.course));
  conclude(lane, agent);
  return true;
}

/// With a path, it begins to lay the course.
Status Crowd::search(Lane& lane, Agent& agent, Budget& budget) {
  Navigator& navigator = navigator_of(agent);
  Status status = navigator.step(*lane.finder, budget, lane.path);
  // The world may have changed under the agent's feet meanwhile.
  const bool moved =
      status != Status::in_progress &&
      std::exchange(lane.version, navigator.world().version()) != navigator.world().version() &&
      departs_elsewhere(lane, agent);
  if (lane.finder->needs_still_world()) {
    // In slices it would never have anything to walk. So it is run at once, on credit.
    Budget unlimited;
    lane.finder->start(lane.request);
    status = navigator.step(*lane.finder, unlimited, lane.path);
    charge(budget, lane.path.expanded);
  } else if (moved || status == Status::world_changed_too_often) {
    // Where the ground keeps changing under it, it first gets onto whatever there is.
    if (moved && ++lane.departures > Finder::max_restarts) {
      lane.request.goal = lane.request.start;
      lane.request.within.reset();
    }
    lane.finder->start(lane.request);
    status = navigator.step(*lane.finder, budget, lane.path);
  }
  if (has_path(status))
    lane.layer.start(walker(agent), *lane.finder, lane.path, agent.target, agent.options.smoother);
  return status;
}

/// Brings the request's start up to date, and returns whether that moved it.
bool Crowd::departs_elsewhere(Lane& lane, Agent& agent) {
  const End before = lane.request.start;
  world_of(agent).depart(walker(agent), lane.request);
  return before.point != lane.request.start.point;
}

void Crowd::conclude(const Lane& lane, Agent& agent) {
  agent.expanded = lane.path.expanded;
  if (!has_path(lane.status)) return give_up(agent, lane.version);
  const World& world = world_of(agent);
  const bool provisional = lane.finder->is_provisional() || lane.departures > Finder::max_restarts;
  agent.course.projected = !world.traits().has_walls && lane.status != Status::partial && !provisional;
  const Vec3 end = agent.course.line.back().point;
  agent.gap = world.ground_distance(
      end, {agent.target.x, agent.target.y, world.traits().has_heights ? agent.target.z : end.z});
  if (agent.goal.is_area() && lane.status != Status::partial && !provisional) agent.gap = 0;
  if (!provisional && !agent.accepts_gap() && agent.gap > agent.options.stop_distance)
    return give_up(agent, lane.version);

  if (agent.answers++ > 0 || is_blocked(agent.phase)) report(agent, AgentEvent::Kind::replanned);
  agent.phase = provisional ? Phase::replanning : Phase::walking;
  agent.version = lane.version - (lane.finder->is_provisional() ? 1 : 0); // That may be cut.
  agent.review.reset();
  // It stands still while it searches, so it first walks for as long as it has waited.
  agent.replan_at = provisional ? 2 * updates_ - lane.began : 0;
  if (provisional) enqueue(agent);
}

/// Its goal was out of reach at that version of its world.
void Crowd::give_up(Agent& agent, std::uint64_t version) {
  // Its goal was set anew during the search, and that place may be within reach.
  if (agent.goal.kind == Goal::Kind::point && agent.goal.point != agent.target) return start_over(agent);
  agent.version = version;
  ++agent.answers;
  if (state_of(std::exchange(agent.phase, Phase::unreachable)) != AgentState::unreachable)
    report(agent, AgentEvent::Kind::unreachable);
}

} // namespace cairn
