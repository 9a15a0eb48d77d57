// What a step has come to for a body: whether it has arrived, lost its way, or is stuck.
module cairn.agents;

import cairn.avoidance;
import cairn.core;
import cairn.std;

namespace cairn::crowding {
namespace {

// In the time that a body takes to walk its radius.
constexpr double time_to_be_lost = 2;
constexpr double time_to_settle = 10;
constexpr double time_to_be_stuck = 12;
/// Behind others that are getting on, it waits so many times as long.
constexpr double queueing_factor = 20;
constexpr double least_seconds_to_be_stuck = 1;
/// The share of the ground round a goal that must be taken before the next to come stops outside.
constexpr double full_at = 0.55;
/// In radii.
constexpr double touching_gap = 0.6;

/// Bodies can wedge each other so that no rule of giving way frees them. Like people, each then steps back a
/// little, in a way of its own, and they try again.
void back_off(Agent& agent, const Body& body, std::uint64_t update) {
  constexpr double longest_time = 6;
  std::uint64_t seed = update << 32U | slot_of(agent.id);
  const Vec3 turn = direction_at(pi * (0.5 + next_fraction(seed)));
  const Vec2 ahead = body.wanted != Vec2{} ? body.wanted * (1 / length(body.wanted)) : Vec2{1, 0};
  agent.motion.back = ahead * turn.x + Vec2{-ahead.y, ahead.x} * turn.y;
  agent.motion.backing_off = longest_time * next_fraction(seed) * body.radius / body.speed;
}

} // namespace

void Mover::judge_progress(std::size_t body) {
  const Body& own = bodies_[body];
  Agent& agent = *steps_[body].agent;
  Motion& motion = agent.motion;
  const bool on_link = motion.footing == Motion::Footing::on_link;
  if (agent.link != 0) motion.stalled = motion.jammed = 0;
  if ((!is_walking(agent.phase) && !on_link) || agent.link != 0 || own.speed == 0) return;
  motion.home.reset();
  if (own.freedom == Body::Freedom::on_rails) return;
  if (!on_link) catch_up(roster_, agent, steps_[body].aim.furthest);
  const double left = way_left(roster_, agent);
  const bool hindered = 10 * dot(own.velocity, own.wanted) <= dot(own.wanted, own.wanted);
  if (!motion.glides() && (is_at_finish(agent, left, hindered) || is_crowded_out(body))) return arrive(agent);
  watch_for_jam(body, left);
  motion.lost = steps_[body].aim.in_sight || motion.glides() ? 0 : motion.lost + seconds_;
  if (motion.lost * own.speed > time_to_be_lost * own.radius) {
    agent.phase = outdated(agent.phase);
    motion.lost = 0;
  }
  pass_links(agent, 4 * dot(own.velocity, own.wanted) < 3 * dot(own.wanted, own.wanted));
}

bool Mover::is_at_finish(const Agent& agent, double left, bool hindered) const {
  const double radius = agent.options.radius;
  if (agent.goal.kind == Goal::Kind::agent || agent.goal.is_area()) {
    const std::optional<Vec3> target = roster_.target_of(agent);
    const double reach = roster_.stop_distance(agent);
    if (target && agent.goal.is_area() && roster_.is_in_goal_area(agent, *target, agent.position))
      return true;
    // Not through a wall.
    if (target && roster_.apart(agent.position, *target) <= reach && left <= 2 * reach) return true;
  } else if (left > agent.options.stop_distance + radius) {
    return false;
  }
  const Finish finish = finish_of(agent);
  return finish.counts && left - finish.short_of_end <= (hindered ? 0.1 : 1e-9) * radius;
}

bool Mover::shares_goal(const Agent& agent, const Agent& other) const {
  const Goal& goal = agent.goal;
  if (other.phase != Phase::arrived || other.goal.kind != goal.kind) return false;
  if (goal.kind != Goal::Kind::point) return other.goal.id == goal.id;
  return roster_.apart(goal.point, other.goal.point) < agent.options.radius + other.options.radius;
}

/// Whether it is as near as it will get to a goal that others have taken.
bool Mover::is_crowded_out(std::size_t body) {
  const Body& own = bodies_[body];
  const Agent& agent = *steps_[body].agent;
  const Vec3 end = agent.to_centre(agent.course.line.back().point);
  const bool waited = agent.motion.jammed * own.speed > time_to_settle * own.radius;
  bool behind_others = false;
  for (const Neighbour& near : neighbours_.of(body)) {
    if (near.gap > touching_gap * own.radius) break;
    const Body& disc = bodies_[near.body];
    if (!disc.is_resting() || dot(near.direction, own.wanted) <= 0) continue;
    const Agent& other = *steps_[near.body].agent;
    const bool covers_goal = (disc.freedom == Body::Freedom::holding || waited) && other.link == 0 &&
                             roster_.apart(other.centre(), end) < own.radius + disc.radius &&
                             own.distance_left < 3 * (own.radius + disc.radius);
    if (covers_goal && finish_of(agent).counts) return true;
    if (waited && other.phase == Phase::arrived && planner_.squads.are_in_formation(agent, other))
      return true;
    behind_others = behind_others || shares_goal(agent, other);
  }
  if (!behind_others || (agent.goal.kind == Goal::Kind::point && !finish_of(agent).counts)) return false;
  if (own.freedom == Body::Freedom::on_rails || waited) return true;
  if (agent.goal.is_area()) return false;
  const double inside = std::max(own.distance_left - own.radius, 0.0);
  double taken = 0;
  roster_.for_each_near(end, inside, false, [&](const Agent& other) {
    if (shares_goal(agent, other) || (agent.goal.kind == Goal::Kind::agent && other.id == agent.goal.id))
      taken += other.options.radius * other.options.radius;
  });
  // Chasers stand looser, or they would push their target along before them.
  return taken > full_at * inside * inside * (agent.goal.kind == Goal::Kind::agent ? 0.5 : 1);
}

void Mover::watch_for_jam(std::size_t body, double left) {
  const Body& own = bodies_[body];
  Agent& agent = *steps_[body].agent;
  Motion& motion = agent.motion;
  if (left < motion.least_left - own.radius) {
    motion.least_left = left;
    motion.stalled = motion.jammed = 0;
    return;
  }
  motion.stalled += seconds_;
  const double limit = std::max(time_to_be_stuck * own.radius / own.speed, least_seconds_to_be_stuck) +
                       own.speed / agent.options.acceleration;
  bool meets_holder = false;
  for (const Neighbour& near :
       4 * motion.jammed > limit ? neighbours_.of(body) : std::span<const Neighbour>()) {
    const Agent& other = *steps_[near.body].agent;
    meets_holder = meets_holder || (bodies_[near.body].freedom == Body::Freedom::holding && other.link == 0);
    if (near.gap < 2 * own.radius &&
        (bodies_[near.body].distance_left < own.distance_left || other.link != 0))
      motion.jammed = std::min(motion.jammed, other.motion.jammed);
  }
  motion.jammed += seconds_;
  if ((motion.jammed < limit && motion.stalled < queueing_factor * limit) || agent.phase != Phase::walking)
    return;
  if (motion.jammed >= limit && !meets_holder) back_off(agent, own, roster_.updates);
  motion.stalled = motion.jammed = 0;
  motion.wants_detour = meets_holder;
  agent.phase = Phase::replanning;
  agent.answers = std::max(agent.answers, 1U);
  roster_.report(agent, AgentEvent::Kind::stuck);
}

} // namespace cairn::crowding
