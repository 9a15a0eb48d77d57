// Bodies move in steps that are short beside their radii. In each, all say what they want, the avoidance
// plugin chooses, and they move.
module cairn.agents;

import cairn.avoidance;
import cairn.core;
import cairn.std;

namespace cairn::crowding {
namespace {

double top_speed(const Agent& agent) {
  return agent.motion.drive ? std::max(agent.options.speed, length(*agent.motion.drive))
                            : agent.options.speed;
}

} // namespace

Mover::Mover(Roster& roster, Planner& planner)
    : roster_(roster), planner_(planner), bodies_(roster.world().memory()), steps_(roster.world().memory()),
      neighbours_(roster.world().memory()), way_out_(roster.world().memory()) {}

void Mover::update(double seconds) {
  constexpr double shortest_step = 1e-12;
  // Strides a second, of the quickest body and of the slowest that moves at all.
  double quickest = 0;
  double slowest = infinity;
  steps_.clear();
  for (Agent& agent : roster_.agents) {
    agent.strode_from.reset();
    if (agent.has_body()) {
      agent.trail.clear();
      steps_.push_back({&agent});
      const double pace = top_speed(agent) / (Body::longest_stride * agent.options.radius);
      quickest = std::max(quickest, pace);
      if (pace > 0) slowest = std::min(slowest, pace);
      continue;
    }
    const double before = agent.travelled;
    if (may_walk(agent)) walk(agent, agent.options.speed * seconds);
    agent.velocity = is_walking(agent.phase) && seconds > 0
                         ? roster_.on_ground(agent.heading) * ((agent.travelled - before) / seconds)
                         : Vec2{};
  }
  roster_.note_moves();
  if (steps_.empty() || seconds < shortest_step) return;
  const double count = std::clamp(std::ceil(seconds * quickest), 1.0, most_steps);
  seconds_ = std::clamp(slowest < infinity ? 1 / slowest : 1, shortest_step,
                        std::max(seconds / count, shortest_step));
  for (int taken = 0; taken < count && step(taken == 0); ++taken) {
  }
}

/// Returns whether another could change anything.
bool Mover::step(bool is_first) {
  bodies_.resize(steps_.size());
  for (std::size_t at = 0; at < steps_.size(); ++at) {
    Agent& agent = *steps_[at].agent;
    if (!is_first && agent.strode_from && roster_.steers(agent) &&
        (agent.trail.empty() || agent.trail.back() != agent.position))
      agent.trail.push_back(agent.position);
    want(bodies_[at], steps_[at]);
  }
  avoidance->keeps_apart() ? neighbours_.find(bodies_) : neighbours_.clear(bodies_.size());
  for (std::size_t at = 0; at < bodies_.size(); ++at)
    if (bodies_[at].is_resting() && bodies_[at].freedom == Body::Freedom::free) head_home(at);
  avoidance->steer(bodies_, neighbours_, *this, seconds_);
  bool stirs = false;
  for (std::size_t at = 0; at < bodies_.size(); ++at) {
    move(at);
    stirs = stirs || bodies_[at].velocity != Vec2{} || bodies_[at].wanted != Vec2{};
  }
  roster_.note_moves();
  for (std::size_t at = 0; at < bodies_.size(); ++at) judge_progress(at);
  return stirs;
}

void Mover::want(Body& body, Step& step) {
  constexpr double headroom_in_radii = 4;
  Agent& agent = *step.agent;
  const AgentOptions& options = agent.options;
  Motion& motion = agent.motion;
  step.tried = {};
  body = {.position = roster_.on_ground(agent.centre()),
          .radius = options.radius,
          .speed = std::min(top_speed(agent), Body::longest_stride * options.radius / seconds_),
          .wanted = {},
          .velocity = agent.velocity,
          .priority = options.priority,
          .memory = motion.memory,
          .height = agent.position.z,
          .headroom = roster_.world().headroom() < infinity ? roster_.world().headroom()
                                                            : headroom_in_radii * options.radius,
          .groups = options.groups,
          .avoids = options.avoids};
  if (!roster_.is_open_ground()) {
    body.freedom = Body::Freedom::on_rails;
    if (!may_walk(agent) || agent.course.left() == 0) return;
    const Vec3 way = unit(agent.course.line[agent.course.next].point - agent.position);
    body.speed = std::min(body.speed, length(agent.velocity) + options.acceleration * seconds_);
    body.wanted = roster_.on_ground(way) * body.speed;
    body.distance_left = agent.course.left();
    return;
  }
  check_footing(agent);
  if (motion.footing == Motion::Footing::shut_in || motion.footing == Motion::Footing::unchecked)
    body.speed = 0;
  if (motion.glides()) {
    body.wanted = towards(agent, motion.exit, body.speed);
    body.distance_left = motion.footing == Motion::Footing::on_link ? way_left(roster_, agent) : 0;
  } else if (motion.drive.value_or(Vec2{}) != Vec2{} && agent.link == 0) {
    body.wanted = *motion.drive * std::min(body.speed / length(*motion.drive), 1.0);
    body.distance_left = 0;
  } else if (stands_fast(agent)) {
    body.freedom = Body::Freedom::holding;
  } else if (is_walking(agent.phase)) {
    body.wanted = follow(body, step);
  }
  if (options.acceleration == infinity || agent.link != 0 || (body.is_resting() && motion.home)) return;
  const Vec2 change = body.wanted - agent.velocity;
  if (const double most = options.acceleration * seconds_; length(change) > most)
    body.wanted = agent.velocity + change * (most / length(change));
}

Vec2 Mover::towards(const Agent& agent, Vec3 point, double speed) const {
  const Vec2 way = roster_.on_ground(point - agent.position);
  return way * (length(way) > speed * seconds_ ? speed / length(way) : 1 / seconds_);
}

Vec2 Mover::follow(Body& body, Step& step) {
  Agent& agent = *step.agent;
  step.aim = take_aim(roster_, agent, body.speed * seconds_);
  body.distance_left = way_left(roster_, agent);
  if (agent.motion.backing_off > 0) {
    agent.motion.backing_off -= seconds_;
    return agent.motion.back * body.speed;
  }
  const double left = std::max(body.distance_left - finish_of(agent).short_of_end, 0.0);
  double speed = std::min(body.speed, left / seconds_);
  if (const double braking = agent.options.acceleration; braking < infinity) {
    const double in_a_step = braking * seconds_;
    speed = std::min(speed, std::max(std::sqrt(2 * braking * left) - in_a_step / 2, in_a_step));
  }
  return towards(agent, step.aim.point, speed);
}

/// One that has given way goes back once nobody walks near it, unless another has taken its place.
void Mover::head_home(std::size_t body) {
  constexpr double furthest_in_radii = 12;
  constexpr double share_of_speed = 0.5;
  Body& own = bodies_[body];
  Agent& agent = *steps_[body].agent;
  Motion& motion = agent.motion;
  if (!is_resting(agent.phase) || motion.drive || own.wanted != Vec2{}) return;
  const std::span<const Neighbour> near = neighbours_.of(body);
  const auto is_parting = [&](std::size_t at) {
    return !neighbours_.of(at).empty() && neighbours_.of(at).front().gap < -1e-6 * own.radius;
  };
  const double away = motion.home ? roster_.apart(agent.position, *motion.home) : infinity;
  if (away > furthest_in_radii * own.radius || away < 1e-9 * own.radius ||
      motion.stalled * own.speed > 4 * own.radius || is_parting(body) ||
      std::any_of(near.begin(), near.end(), [&](const Neighbour& other) { return is_parting(other.body); })) {
    motion.home = agent.position;
    motion.stalled = 0;
    return;
  }
  const Vec2 home = roster_.on_ground(agent.to_centre(*motion.home));
  for (const Neighbour& neighbour : near)
    if (const Body& other = bodies_[neighbour.body];
        !other.is_resting() || distance(other.position, home) < own.radius + other.radius)
      return;
  own.wanted = towards(agent, *motion.home, share_of_speed * own.speed);
  if (2 * dot(agent.velocity, own.wanted) < dot(own.wanted, own.wanted)) motion.stalled += seconds_;
}

Cast Mover::cast_step(const Agent& agent, Vec2 velocity) const {
  return roster_.walls_of(agent).cast(roster_.stance(agent, agent.position),
                                      agent.position + roster_.in_world(velocity * seconds_));
}

std::optional<HalfPlane> Mover::in_the_way(std::size_t body, Vec2 velocity) {
  Step& step = steps_[body];
  const Agent& agent = *step.agent;
  if (velocity == Vec2{} || agent.motion.glides() || !roster_.is_open_ground()) return std::nullopt;
  if (std::exchange(step.tried, velocity) != velocity) step.cast = cast_step(agent, velocity);
  if (!step.cast.blocked) return std::nullopt;
  const Vec2 inward = step.cast.normal != Vec2{} ? step.cast.normal * -1 : velocity * (1 / length(velocity));
  const HalfPlane wall{inward, std::max(step.cast.share * dot(velocity, inward), 0.0)};
  // At a corner, the wall's line may rule out a wanted way that in fact passes it. That way then bounds it.
  const Vec2 wanted = bodies_[body].wanted;
  if (dot(wanted, inward) <= wall.limit + 1e-6 * bodies_[body].speed || dot(wanted, velocity) <= 0 ||
      cross(wanted, velocity) == 0 || cast_step(agent, wanted).blocked)
    return wall;
  return HalfPlane{Vec2{-wanted.y, wanted.x} * ((cross(wanted, velocity) > 0 ? 1 : -1) / length(wanted)), 0};
}

void Mover::move(std::size_t body) {
  Body& own = bodies_[body];
  const Step& step = steps_[body];
  Agent& agent = *step.agent;
  agent.motion.memory = own.memory;
  if (own.freedom == Body::Freedom::on_rails) {
    const double speed =
        own.speed * (own.wanted != Vec2{} ? std::min(length(own.velocity) / length(own.wanted), 1.0) : 1);
    const double before = agent.travelled;
    if (may_walk(agent)) is_crowded_out(body) ? arrive(agent) : walk(agent, speed * seconds_);
    own.velocity = agent.velocity =
        is_walking(agent.phase) ? roster_.on_ground(agent.heading) * ((agent.travelled - before) / seconds_)
                                : Vec2{};
    return;
  }
  double speed = length(own.velocity);
  if (const double most = length(agent.velocity) + agent.options.acceleration * seconds_; speed > most)
    own.velocity = own.velocity * (most / std::exchange(speed, most));
  const bool meets_wall = in_the_way(body, own.velocity).has_value();
  if (meets_wall) {
    own.velocity = own.velocity * step.cast.share;
    speed *= step.cast.share;
    if (step.cast.normal == Vec2{}) agent.motion.footing = Motion::Footing::unchecked;
  }
  agent.velocity = own.velocity;
  if (speed == 0) return;
  const Vec3 before =
      std::exchange(agent.position, agent.position + roster_.in_world(own.velocity * seconds_));
  if (const Vec3 exit = agent.motion.exit; agent.motion.glides()) {
    agent.position.z +=
        (exit.z - before.z) * speed * seconds_ / std::max(roster_.apart(before, exit), speed * seconds_);
  } else {
    agent.motion.polygon = step.cast.end.polygon;
    agent.position.z = step.cast.end.point.z;
  }
  agent.travelled += speed * seconds_;
  agent.strode_from = 0;
  // In a jam it faces where it wants to go, and does not turn with every nudge.
  const bool nudged = 3 * speed < own.speed || dot(own.velocity, own.wanted) < 0;
  if (!nudged || own.wanted != Vec2{})
    agent.heading = unit(roster_.in_world(nudged ? own.wanted : own.velocity));
}

} // namespace cairn::crowding
