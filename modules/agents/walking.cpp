// A crowd's update, but for the planning: looking, noticing changes, and walking.
module cairn.agents;

import cairn.core;
import cairn.navigation;
import cairn.std;

namespace cairn {

Result<> Crowd::update(double seconds) {
  if (Result<> verdict = check_seconds(seconds); !verdict) return verdict;
  if (std::exchange(updating_, true)) return invalid_argument("a crowd cannot be updated during its update");
  ++updates_;
  const Deadline deadline = time_ ? Deadline({time_->count - time_to_walk_.count}) : Deadline();
  Budget budget = time_ ? Budget() : budget_;
  const std::uint64_t paid = std::min(debt_, budget.left());
  budget.spend(paid);
  debt_ -= paid;
  const std::uint64_t owed = debt_;
  const std::uint64_t allowed = budget.left();

  if (believers_ > 0) perceive(seconds, budget);
  for (Agent& agent : agents_) notice(agent);
  think(budget, deadline);
  const Milliseconds before_walking = time_ ? deadline.left() : Milliseconds();
  for (Agent& agent : agents_) walk(agent, seconds);
  if (time_) time_to_walk_ = {before_walking.count - deadline.left().count};

  work_ = allowed - budget.left() + debt_ - owed;
  updating_ = false;
  return {};
}

Navigator& Crowd::navigator_of(const Agent& agent) const {
  return agent.options.belief != nullptr ? agent.options.belief->navigator() : navigator_;
}

Walker Crowd::walker(Agent& agent) {
  return {
      world_of(agent).applying(agent.options.filter), agent.position, agent.course, arcs_, points_, unpaid_};
}

std::optional<Vec3> Crowd::target_of(const Agent& agent) const {
  if (agent.goal.kind == Goal::Kind::point) return agent.goal.point;
  if (agent.goal.kind == Goal::Kind::node)
    return navigator_.world().position_of(static_cast<NodeId>(agent.goal.id));
  const Agent* other = find(agent.goal.id);
  return other != nullptr ? std::optional(other->position) : std::nullopt;
}

bool Crowd::is_in_goal_area(const Agent& agent, Vec3 target, Vec3 place) const {
  const Goal& goal = agent.goal;
  if (!goal.is_area()) return false;
  const std::optional<GoalArea> area =
      navigator_.world().goal_area({.start = {},
                                    .goal = End::rectangle(target, goal.width, goal.height),
                                    .size = agent.options.size,
                                    .within = goal.within});
  return area && area->contains(place);
}

/// Rebuilding gets half of the budget, and goes on next time with the belief at which that ran out.
void Crowd::perceive(double seconds, Budget& budget) {
  const std::pair<const void*, std::uint64_t> now{this, updates_};
  for (const Agent& agent : agents_) {
    Belief* belief = agent.options.belief;
    if (belief == nullptr) continue;
    if (agent.options.scanner != nullptr)
      (void)belief->look(*agent.options.scanner, {agent.position, agent.heading});
    if (std::exchange(belief->ticked_, now) != now) belief->holder().pass(seconds);
  }
  budget.lend(std::min(budget.left(), budget_.left()) / 2 + 1, [&](Budget& share) {
    for (std::size_t left = agents_.size(); left > 0 && !share.spent(); --left) {
      next_to_rebuild_ %= agents_.size();
      Belief* belief = agents_[next_to_rebuild_++].options.belief;
      if (belief != nullptr && belief->holder().is_due() && std::exchange(belief->ticked_, {}) == now)
        belief->rebuild(share);
    }
    return true;
  });
}

void Crowd::notice(Agent& agent) {
  agent.strode_from.reset();
  if (agent.phase == Phase::idle || is_searching(agent)) return;
  const bool moving_goal = agent.has_moving_goal();
  if (agent.phase == Phase::arrived) {
    const std::optional<Vec3> target = agent.goal.keep && moving_goal ? target_of(agent) : std::nullopt;
    if (!target || *target == agent.target || is_in_goal_area(agent, *target, agent.position) ||
        navigator_.world().ground_distance(agent.position, *target) <= agent.options.stop_distance)
      return;
    agent.set_out();
  } else if (moving_goal) {
    const std::optional<Vec3> target = target_of(agent);
    const bool walking = is_walking(agent.phase);
    const double tolerated =
        walking ? tolerated_share * (agent.course.left() - agent.options.stop_distance) : 0;
    if (target ? navigator_.world().ground_distance(*target, agent.target) > std::max(tolerated, 0.0)
               : walking)
      agent.phase = outdated(agent.phase);
  }
  if (needs_path(agent.phase) || agent.version != world_of(agent).version()) enqueue(agent);
}

/// How far along its course, up to `until`, an agent may go.
double Crowd::open_distance(Agent& agent, double until) {
  const Course& course = agent.course;
  const double committed =
      course.is_committed() ? std::min(course.line[course.next].along, until) : course.walked;
  if (!is_walking(agent.phase)) return committed;
  if (const Belief* belief = agent.options.belief; belief != nullptr && belief->has_unbuilt_obstacles()) {
    course.write_stretch(until, points_);
    if (belief->expects_to_block(points_)) return committed;
  }
  if (agent.version == world_of(agent).version()) return until;
  // Nobody has checked this path since the world changed, and there is no telling whether a link is gone.
  if (course.is_escaping()) return course.walked;
  for (std::size_t bend = course.next; bend < course.line.size() && course.line[bend - 1].along < until;
       ++bend)
    if (course.line[bend].leg.kind != Leg::Kind::walk && (bend > course.next || !course.is_committed()))
      until = course.line[bend - 1].along;
  return world_of(agent).is_open(walker(agent), until) ? until : committed;
}

void Crowd::advance(Agent& agent, double until) {
  Course& course = agent.course;
  const double reached = until > course.walked ? open_distance(agent, until) : course.walked;
  if (reached <= course.walked) return;
  agent.strode_from = agent.strode_from.value_or(course.next);
  agent.travelled += reached - course.walked;
  course.walked = reached;
  course.next = course.bend_after(reached);
  agent.position = course.here().point;
  std::size_t leg = std::min(course.next, course.line.size() - 1);
  while (leg > 1 && course.line[leg - 1].along >= reached) --leg;
  if (const Vec3 step = course.line[leg].point - course.line[leg - 1].point; step.x != 0 || step.y != 0)
    agent.heading = unit(step);
}

/// The bend that ends the first link which is not walked, if the agent may enter that by `until`.
std::optional<std::size_t> Crowd::next_jump(const Agent& agent, double until, double finish) const {
  const Course& course = agent.course;
  const World& world = world_of(agent);
  // Otherwise `open_distance` stops it before any link.
  if (!is_walking(agent.phase) || agent.version != world.version()) return std::nullopt;
  for (std::size_t bend = course.next; bend < course.line.size(); ++bend) {
    const double entry = course.line[bend - 1].along;
    const Course::Bend& exit = course.line[bend];
    if (entry > until || entry >= finish) break;
    if (exit.leg.kind == Leg::Kind::link && entry >= course.walked && exit.along > entry &&
        world.crossing_of(exit.leg.link) != Crossing::walk)
      return bend;
  }
  return std::nullopt;
}

void Crowd::leave_link(Agent& agent) {
  Course& course = agent.course;
  agent.position = course.line[course.next].point;
  course.walked = course.line[course.next].along;
  course.next = course.bend_after(course.walked);
  report(agent, AgentEvent::Kind::link_left, std::exchange(agent.link, 0));
}

void Crowd::walk(Agent& agent, double seconds) {
  Course& course = agent.course;
  const bool walking = is_walking(agent.phase);
  const bool finishing_link = !walking && is_queued(agent) && course.is_committed();
  if (!(walking || finishing_link) || agent.link != 0 || is_searching(agent)) return;

  double beyond_path = agent.gap;
  if (agent.has_moving_goal()) {
    const std::optional<Vec3> target = target_of(agent);
    if (!target || !is_in_goal_area(agent, *target, course.line.back().point))
      beyond_path += target ? navigator_.world().ground_distance(*target, agent.target) : infinity;
  }
  const double spare = walking ? agent.options.stop_distance - beyond_path : 0;
  const double finish = course.line.back().along - std::max(spare, 0.0);
  for (double stride = agent.options.speed * seconds;;) {
    const double before = course.walked;
    const double until = std::min(before + stride, finish);
    const std::optional<std::size_t> jump = next_jump(agent, until, finish);
    advance(agent, jump ? course.line[*jump - 1].along : until);
    if (!jump || course.next != *jump) break;
    stride = std::max(stride - (course.walked - before), 0.0);
    agent.link = course.line[*jump].leg.link;
    report(agent, AgentEvent::Kind::link_entered, agent.link);
    if (world_of(agent).crossing_of(agent.link) == Crossing::manual) return;
    agent.strode_from = agent.strode_from.value_or(course.next);
    leave_link(agent);
  }

  if (!walking || course.walked < finish) return;
  // A path that falls short may be about to get longer, so it must be current for its end to count.
  const bool settles =
      agent.accepts_gap() && beyond_path == agent.gap && !(agent.falls_short() && is_queued(agent));
  if (spare < 0 && !settles) return;
  agent.phase = Phase::arrived;
  agent.target = target_of(agent).value_or(agent.target);
  report(agent, AgentEvent::Kind::arrived);
}

} // namespace cairn
