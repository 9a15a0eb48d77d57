// Walking along a course, and never off it.
module cairn.agents;

import cairn.core;
import cairn.navigation;
import cairn.std;

namespace cairn::crowding {

/// How far along its course, up to `until`, an agent may go.
double Mover::open_distance(Agent& agent, double until) {
  const Course& course = agent.course;
  const double committed =
      course.is_committed() ? std::min(course.line[course.next].along, until) : course.walked;
  if (!is_walking(agent.phase)) return committed;
  if (const Belief* belief = agent.options.belief; belief != nullptr && belief->has_unbuilt_obstacles()) {
    course.write_stretch(until, roster_.points);
    if (belief->expects_to_block(roster_.points)) return committed;
  }
  if (agent.version == roster_.world_of(agent).version()) return until;
  // Nobody has checked this path since the world changed, and there is no telling whether a link is gone.
  if (course.is_escaping()) return course.walked;
  for (std::size_t bend = course.next; bend < course.line.size() && course.line[bend - 1].along < until;
       ++bend)
    if (course.line[bend].leg.kind != Leg::Kind::walk && (bend > course.next || !course.is_committed()))
      until = course.line[bend - 1].along;
  return roster_.world_of(agent).is_open(roster_.walker(agent), until) ? until : committed;
}

void Mover::advance(Agent& agent, double until) {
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
std::optional<std::size_t> Mover::next_jump(const Agent& agent, double until, double finish) const {
  const Course& course = agent.course;
  const World& world = roster_.world_of(agent);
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

void Mover::leave_link(Agent& agent) {
  Course& course = agent.course;
  const Vec3 exit = course.line[course.next].point;
  if (agent.has_body()) {
    agent.trail.push_back(agent.position);
    agent.motion.footing = Motion::Footing::unchecked;
  }
  agent.position = agent.has_body() ? landing(agent, exit).value_or(exit) : exit;
  course.walked = course.line[course.next].along;
  course.next = course.bend_after(course.walked);
  roster_.note_moves();
  roster_.report(agent, AgentEvent::Kind::link_left, std::exchange(agent.link, 0));
}

Mover::Finish Mover::finish_of(const Agent& agent) const {
  if (!is_walking(agent.phase)) return {0, false};
  double beyond_path = agent.gap;
  if (agent.has_moving_goal()) {
    const std::optional<Vec3> target = roster_.target_of(agent);
    if (!target || !roster_.is_in_goal_area(agent, *target, agent.course.line.back().point))
      beyond_path += target ? roster_.world().ground_distance(*target, agent.target) : infinity;
  }
  const double spare =
      (agent.goal.kind == Goal::Kind::agent ? roster_.stop_distance(agent) : agent.options.stop_distance) -
      beyond_path;
  if (spare >= 0) return {spare, true};
  // A path that falls short may be about to get longer, so it must be current for its end to count.
  return {0, agent.accepts_gap() && beyond_path == agent.gap &&
                 !(agent.falls_short() && planner_.is_queued(agent))};
}

bool Mover::may_walk(const Agent& agent) const {
  return (is_walking(agent.phase) || (planner_.is_queued(agent) && agent.course.is_committed())) &&
         agent.link == 0 && !planner_.is_searching(agent);
}

void Mover::walk(Agent& agent, double stride) {
  Course& course = agent.course;
  const Finish rule = finish_of(agent);
  const double finish = course.line.back().along - rule.short_of_end;
  while (true) {
    const double before = course.walked;
    const double until = std::min(before + stride, finish);
    const std::optional<std::size_t> jump = next_jump(agent, until, finish);
    advance(agent, jump ? course.line[*jump - 1].along : until);
    if (!jump || course.next != *jump) break;
    stride = std::max(stride - (course.walked - before), 0.0);
    agent.link = course.line[*jump].leg.link;
    roster_.report(agent, AgentEvent::Kind::link_entered, agent.link);
    if (roster_.world_of(agent).crossing_of(agent.link) == Crossing::manual) return;
    agent.strode_from = agent.strode_from.value_or(course.next);
    leave_link(agent);
  }
  if (rule.counts && course.walked >= finish) arrive(agent);
}

void Mover::arrive(Agent& agent) {
  planner_.cancel_search(agent);
  agent.phase = Phase::arrived;
  agent.target = roster_.target_of(agent).value_or(agent.target);
  agent.velocity = {};
  agent.motion.stalled = agent.motion.jammed = 0;
  roster_.report(agent, AgentEvent::Kind::arrived);
}

} // namespace cairn::crowding
