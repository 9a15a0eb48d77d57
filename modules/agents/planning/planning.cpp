// How a crowd shares its budget. Agents take turns; a search that outlasts its first share moves to a second
// queue, so that it neither holds up the short ones nor starves.
module cairn.agents;

import cairn.core;
import cairn.navigation;
import cairn.std;

namespace cairn::crowding {

void TurnQueue::push(AgentId id) {
  if (slot_of(id) >= by_slot_.size()) by_slot_.resize(slot_of(id) + 1);
  by_slot_[slot_of(id)] = id;
  order_.push(id);
}

/// 0 if it was withdrawn, or its slot has gone to another.
AgentId TurnQueue::pop() {
  const AgentId id = order_.pop();
  return holds(id) ? std::exchange(by_slot_[slot_of(id)], 0) : 0;
}

void TurnQueue::compact() {
  Vector<AgentId> kept(by_slot_.get_allocator());
  while (size() > 0)
    if (const AgentId id = pop(); id != 0) kept.push_back(id);
  for (const AgentId id : kept) push(id);
}

Planner::Planner(Roster& roster)
    : squads(roster), roster_(roster), waiting_(roster.world().memory()),
      waiting_long_(roster.world().memory()), waiting_to_improve_(roster.world().memory()),
      quick_(roster.world().memory()), long_(roster.world().memory()) {}

void Planner::enqueue(Agent& agent) {
  if (!is_queued(agent)) waiting_.push(agent.id);
}

/// Null if the next in the queue no longer needs its turn.
Agent* Planner::dequeue(TurnQueue& queue) {
  const AgentId id = queue.pop();
  return roster_.find(id) != nullptr && !is_resting(roster_.at(id).phase) ? &roster_.at(id) : nullptr;
}

void Planner::cancel_search(const Agent& agent) {
  waiting_to_improve_.withdraw(agent.id);
  for (Lane* lane : {&quick_, &long_})
    if (lane->agent == agent.id) lane->agent = 0;
}

void Planner::start_over(Agent& agent) {
  cancel_search(agent);
  if (is_resting(agent.phase)) return;
  agent.phase = halted(agent.phase);
  enqueue(agent);
}

/// No lane keeps a finder for it, unless another agent is using that.
void Planner::release_world(const Agent& agent) {
  if (&roster_.navigator_of(agent) == &roster_.navigator) return;
  for (Lane* lane : {&quick_, &long_})
    if (lane->agent == 0 || lane->agent == agent.id) lane->finder.reset();
}

Budget Planner::open_account(bool unlimited) {
  Budget budget = unlimited ? Budget() : allowance;
  const std::uint64_t paid = std::min(debt_, budget.left());
  budget.spend(paid);
  debt_ -= paid;
  return budget;
}

void Planner::charge(Budget& budget, std::uint64_t work) {
  work += std::exchange(roster_.unpaid, 0);
  debt_ += work - std::min(work, budget.left());
  budget.spend(work);
}

void Planner::notice(Agent& agent) {
  if (agent.phase == Phase::idle || is_searching(agent)) return;
  const bool moving_goal = agent.has_moving_goal();
  const World& world = roster_.world();
  if (agent.phase == Phase::arrived) {
    const std::optional<Vec3> target =
        agent.goal.keep && moving_goal ? roster_.target_of(agent) : std::nullopt;
    // Bodies are pushed about, so they let a goal be until it has gone their width.
    const double slack = 2 * agent.options.radius;
    if (!target || *target == agent.target || world.ground_distance(*target, agent.target) < slack ||
        roster_.is_in_goal_area(agent, *target, agent.position) ||
        world.ground_distance(agent.position, *target) <= roster_.stop_distance(agent) + slack)
      return;
    agent.set_out();
  } else if (moving_goal) {
    const std::optional<Vec3> target = roster_.target_of(agent);
    const bool walking = is_walking(agent.phase);
    const double tolerated =
        walking ? tolerated_share * (agent.course.left() - roster_.stop_distance(agent)) : 0;
    if (target ? world.ground_distance(*target, agent.target) > std::max(tolerated, 0.0) : walking)
      agent.phase = outdated(agent.phase);
  }
  if (!needs_path(agent.phase) && agent.version == roster_.world_of(agent).version()) return;
  // It may have to stop for a change, and would not find that out while it waited for a better path.
  if (waiting_to_improve_.holds(agent.id) && agent.reviewed != roster_.world_of(agent).version())
    waiting_to_improve_.withdraw(agent.id);
  enqueue(agent);
}

/// However late it is, one agent and one long search get a turn.
void Planner::think(Budget& budget, const Deadline& deadline) {
  constexpr std::uint64_t first_shares_per_update = 8;
  budget.lend(budget.left() / 2, [&](Budget& half) { return run_long_searches(half, deadline.halfway()); });
  const std::uint64_t first_share = std::max<std::uint64_t>(allowance.left() / first_shares_per_update, 1);
  // Those that waited for a new trunk need not wait for the next update.
  for (std::optional<std::uint64_t> trunks;
       std::exchange(trunks, squads.serial) != squads.serial && !budget.spent();) {
    const std::size_t turns = waiting_.size();
    for (std::size_t turn = 0; turn < turns && !budget.spent() && (turn == 0 || !deadline.passed()); ++turn)
      if (Agent* agent = dequeue(waiting_)) take_turn(*agent, budget, first_share);
    if (deadline.passed()) break;
  }
  if (!deadline.passed()) run_long_searches(budget, deadline);
}

void Planner::take_turn(Agent& agent, Budget& budget, std::uint64_t share) {
  if (!Roster::has_ground(agent)) return enqueue(agent);
  if (!review(agent, budget, share) || must_wait(agent)) return;
  if (plans_without_search(agent)) return charge(budget, 1);
  if (begin(quick_, agent, budget) && !continue_in(quick_, budget, share)) prolong(agent);
}

/// Returns whether its turn is over.
bool Planner::plans_without_search(Agent& agent) {
  const bool detour = std::exchange(agent.motion.wants_detour, false) && agent.phase == Phase::replanning &&
                      take_detour(roster_, agent);
  const Squads::Turn turn = detour                        ? Squads::Turn::joined
                            : squads.of(agent) != nullptr ? squads.route(agent)
                                                          : Squads::Turn::search_alone;
  if (turn == Squads::Turn::joined) set_off(agent);
  if (turn == Squads::Turn::wait) enqueue(agent);
  return turn == Squads::Turn::joined || turn == Squads::Turn::wait;
}

bool Planner::can_walk_meanwhile(const Agent& agent) const {
  return roster_.steers(agent) && agent.phase == Phase::replanning &&
         agent.course.left() > agent.options.radius &&
         agent.motion.stalled * agent.options.speed < 4 * agent.options.radius;
}

/// Moves the quick lane's search to the long one, or to a queue for that. One who cannot get on comes first.
void Planner::prolong(Agent& agent) {
  const bool improves = can_walk_meanwhile(agent);
  if (!improves && long_.agent != 0 && can_walk_meanwhile(roster_.at(long_.agent)))
    waiting_to_improve_.push(std::exchange(long_.agent, 0));
  if (long_.agent == 0 && waiting_long_.size() == 0 && (!improves || waiting_to_improve_.size() == 0))
    std::swap(quick_, long_);
  else
    (improves ? waiting_to_improve_ : waiting_long_).push(agent.id);
  quick_.agent = 0;
}

/// Returns whether none is left.
bool Planner::run_long_searches(Budget& budget, const Deadline& deadline) {
  const std::size_t turns = waiting_long_.size() + waiting_to_improve_.size();
  for (std::size_t left = turns; !budget.spent(); --left) {
    while (!continue_in(long_, budget, deadline.stride()))
      if (budget.spent() || !deadline.is_set() || deadline.passed()) return false;
    if (left > 0 && deadline.passed() && left < turns) return false;
    if (left == 0) return true;
    Agent* agent = dequeue(waiting_long_.size() > 0 ? waiting_long_ : waiting_to_improve_);
    if (agent != nullptr && !must_wait(*agent) && !plans_without_search(*agent)) begin(long_, *agent, budget);
  }
  return false;
}

void Planner::settle() {
  preprocesses = false;
  Budget unlimited;
  if (long_.agent != 0 && !long_.owed) {
    while (!work_on(long_, unlimited)) {
    }
    long_.owed = Budget().left() - unlimited.left();
  }
  if (long_.agent != 0 && long_.version != roster_.world_of(roster_.at(long_.agent)).version())
    enqueue(roster_.at(std::exchange(long_.agent, 0)));
  for (Lane* lane : {&quick_, &long_}) lane->finder.reset(); // With their caches.
  const std::uint64_t unpaid = roster_.unpaid;
  for (Squad& squad : squads.all) squads.drop_outdated_trunks(squad);
  for (Agent& agent : roster_.agents) {
    agent.review.reset();
    if (agent.phase == Phase::walking) review(agent, unlimited, Budget().left());
  }
  roster_.unpaid = unpaid;
  for (TurnQueue* queue : {&waiting_, &waiting_long_, &waiting_to_improve_}) queue->compact();
}

} // namespace cairn::crowding
