// A crowd's update: looking, planning, and moving.
module cairn.agents;

import cairn.core;
import cairn.navigation;
import cairn.std;

namespace cairn {

Result<> Crowd::update(double seconds) {
  if (Result<> verdict = check_seconds(seconds); !verdict) return verdict;
  if (std::exchange(updating_, true)) return invalid_argument("a crowd cannot be updated during its update");
  auto& [roster, planner, mover] = *parts_;
  ++roster.updates;
  const Deadline deadline = time_ ? Deadline({time_->count - time_to_walk_.count}) : Deadline();
  Budget budget = planner.open_account(time_.has_value());
  const std::uint64_t owed = planner.debt();
  const std::uint64_t allowed = budget.left();

  if (roster.believers > 0) perceive(seconds, budget);
  if (roster.bodies > 0) fit_meshes(budget);
  planner.squads.trade_places();
  for (crowding::Agent& agent : roster.agents) planner.notice(agent);
  planner.think(budget, deadline);
  const Milliseconds before_walking = time_ ? deadline.left() : Milliseconds();
  mover.update(seconds);
  if (time_) time_to_walk_ = {before_walking.count - deadline.left().count};

  work_ = allowed - budget.left() + planner.debt() - owed;
  updating_ = false;
  return {};
}

void Crowd::fit_meshes(Budget& budget) {
  const std::uint64_t most = std::min(budget.left(), parts_->planner.allowance.left());
  parts_->planner.charge(
      budget, budget.lend(most, [&](Budget& share) { return parts_->roster.meshes.update(share); }));
}

/// Rebuilding gets half of the budget, and goes on next time with the belief at which that ran out.
void Crowd::perceive(double seconds, Budget& budget) {
  Vector<crowding::Agent>& agents = parts_->roster.agents;
  const std::pair<const void*, std::uint64_t> now{parts_.get(), parts_->roster.updates};
  for (const crowding::Agent& agent : agents) {
    Belief* belief = agent.options.belief;
    if (belief == nullptr) continue;
    if (agent.options.scanner != nullptr)
      (void)belief->look(*agent.options.scanner, {agent.position, agent.heading});
    if (std::exchange(belief->ticked_, now) != now) belief->holder().pass(seconds);
  }
  budget.lend(std::min(budget.left(), parts_->planner.allowance.left()) / 2 + 1, [&](Budget& share) {
    for (std::size_t left = agents.size(); left > 0 && !share.spent(); --left) {
      next_to_rebuild_ %= agents.size();
      Belief* belief = agents[next_to_rebuild_++].options.belief;
      if (belief != nullptr && belief->holder().is_due() && std::exchange(belief->ticked_, {}) == now)
        belief->rebuild(share);
    }
    return true;
  });
}

} // namespace cairn
