// Three rules, of which the first always holds.
//  1. A body covers at most half of its gap to a neighbour.
//  2. Where bodies are jammed, each makes room for those that rank before it, and passes the push on.
//  3. Elsewhere they look ahead and share the dodging, by the half planes of ORCA.
import cairn.avoidance;
import cairn.core;
import cairn.give_way.velocity_program;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

// Lengths are in radii, and times in how long a body takes to walk one.
constexpr double dodging_horizon = 4;
constexpr double dodging_space = 0.1;
constexpr double yielding_horizon = 0.8;
constexpr double personal_space = 0.2;
/// A body remembers the mean share of its speed that it has lost over such a time.
constexpr double jam_memory = 2;
constexpr double held_up_above = 0.1;
constexpr double jammed_above = 0.4;
/// The tangent of the angle by which it keeps right, and what a standstill adds to that.
constexpr double veer = 0.4;
constexpr double veer_in_jam = 0.7;
/// How much of a pusher's speed it turns into stepping aside. A line of bodies then buckles.
constexpr double side_step_at_rest = 0.5;
constexpr double side_step_walking = 0.3;
/// The share of its speed by which a neighbour is trusted to leave faster than it has.
constexpr double trust = 0.1;
/// What is left of a gap that has closed, so that rounding cannot make it an overlap.
constexpr double skin = 1e-6;

double time_for_radius(const Body& body) { return body.radius / body.speed; }
Vec2 right_of(Vec2 way) { return {way.y, -way.x}; }

class GiveWay final : public Avoidance {
public:
  GiveWay(const Setup& setup, const Settings& /*settings*/)
      : program_(setup.memory), intents_(setup.memory), pushers_(setup.memory), pushed_(setup.memory) {}

  void steer(std::span<Body> bodies, const Neighbours& neighbours, Walls& walls, double seconds) override {
    bodies_ = bodies;
    neighbours_ = &neighbours;
    walls_ = &walls;
    seconds_ = seconds;
    list_wishes();
    for (const std::uint32_t pusher : pushers_) push_from(pusher);
    for (std::uint32_t at = 0; at < bodies.size(); ++at)
      intents_[at].velocity = bodies[at].freedom == Body::Freedom::on_rails ? queue(at) : choose(at);
    for (std::uint32_t at = 0; at < bodies.size(); ++at) take(bodies[at], intents_[at].velocity);
  }

private:
  enum class Role : std::uint8_t { dodging, jammed, pushing, pushed };

  struct Intent {
    Vec2 wish;
    Vec2 velocity = {};
    Role role = Role::dodging;
    bool veers = false;
  };

  [[nodiscard]] bool ranks_before(std::uint32_t one, std::uint32_t other) const {
    const Body& a = bodies_[one];
    const Body& b = bodies_[other];
    if (a.priority != b.priority && a.is_resting() == b.is_resting()) return a.priority > b.priority;
    return a.distance_left != b.distance_left ? a.distance_left < b.distance_left : one < other;
  }
  [[nodiscard]] bool has_decided(std::uint32_t body) const { return intents_[body].role >= Role::pushing; }

  void list_wishes() {
    intents_.clear();
    pushers_.clear();
    pushers_.reserve(intents_.capacity());
    pushed_.reserve(intents_.capacity());
    for (const Body& body : bodies_) intents_.push_back({body.wanted});
    keep_right();
    for (std::uint32_t at = 0; at < bodies_.size(); ++at) {
      const Body& body = bodies_[at];
      Intent& intent = intents_[at];
      if (body.speed == 0 || body.freedom == Body::Freedom::on_rails) continue;
      const Vec2 parting = way_out_of_overlaps(at);
      const bool jammed =
          parting != Vec2{} || (!body.is_resting() && (body.memory > jammed_above || outranks_one(at)));
      intent.wish = intent.wish + parting;
      if (!jammed) continue;
      intent.role = Role::jammed;
      pushers_.push_back(at);
    }
    std::sort(pushers_.begin(), pushers_.end(),
              [&](std::uint32_t a, std::uint32_t b) { return ranks_before(a, b); });
  }

  [[nodiscard]] bool outranks_one(std::uint32_t at) const {
    const std::span<const Neighbour> near = neighbours_->of(at);
    return std::all_of(near.begin(), near.end(),
                       [&](const Neighbour& other) {
                         return bodies_[other.body].priority < bodies_[at].priority &&
                                bodies_[other.body].freedom == Body::Freedom::free;
                       }) &&
           !near.empty();
  }

  [[nodiscard]] Vec2 way_out_of_overlaps(std::uint32_t at) const {
    const Body& body = bodies_[at];
    Vec2 away;
    for (const Neighbour& other : neighbours_->of(at)) {
      if (other.gap >= -skin * body.radius) break;
      if (body.freedom == Body::Freedom::free || bodies_[other.body].freedom != Body::Freedom::free)
        away = away + other.direction * (other.gap / body.radius - personal_space);
    }
    return away * body.speed;
  }

  [[nodiscard]] bool faces_oncoming(std::uint32_t at) const {
    const Body& body = bodies_[at];
    if (body.is_resting() || body.freedom != Body::Freedom::free) return false;
    for (const Neighbour& near : neighbours_->of(at)) {
      const Body& other = bodies_[near.body];
      if (dot(body.wanted, near.direction) <= 0 || dot(body.wanted, other.wanted) > 0 ||
          near.gap >= body.distance_left)
        continue;
      const double touching = body.radius + other.radius;
      const double to_left = cross(body.wanted, near.direction) / length(body.wanted) * (near.gap + touching);
      if (to_left < touching && to_left > (other.is_resting() ? -0.1 : -1) * touching) return true;
    }
    return false;
  }

  /// Those that meet head on keep right, and so do all that are held up behind them. Two streams then form
  /// lanes, and many a roundabout.
  void keep_right() {
    pushed_.clear();
    for (std::uint32_t at = 0; at < bodies_.size(); ++at) {
      intents_[at].veers = faces_oncoming(at);
      if (intents_[at].veers) pushed_.push_back(at);
    }
    for (std::size_t next = 0; next < pushed_.size(); ++next) {
      const Body& body = bodies_[pushed_[next]];
      const double tangent = veer + veer_in_jam * body.memory;
      const Vec2 veering =
          (body.wanted + right_of(body.wanted) * tangent) * (1 / std::sqrt(1 + tangent * tangent));
      if (!walls_->in_the_way(pushed_[next], veering)) intents_[pushed_[next]].wish = veering;
      if (body.memory < held_up_above) continue;
      for (const Neighbour& near : neighbours_->of(pushed_[next])) {
        const Body& other = bodies_[near.body];
        if (intents_[near.body].veers || other.is_resting() ||
            dot(other.wanted, near.direction) > -other.speed / 2)
          continue;
        intents_[near.body].veers = true;
        pushed_.push_back(near.body);
      }
    }
  }

  /// What a body must do to keep its distance from a neighbour that does as it wishes.
  [[nodiscard]] HalfPlane room_for(const Body& body, const Neighbour& near) const {
    const Body& other = bodies_[near.body];
    const Vec2 wish = intents_[near.body].wish;
    const double horizon = yielding_horizon * std::min(time_for_radius(body), time_for_radius(other));
    const double spare = near.gap - personal_space * std::min(body.radius, other.radius);
    // It makes room for the wish, but follows only as far as that has come true. Or a jam would pack solid.
    const double leaving = std::min(dot(wish, near.direction),
                                    std::max(dot(other.velocity, near.direction), 0.0) + trust * other.speed);
    const double limit = leaving + spare / std::max(horizon, seconds_);
    return {near.direction, body.is_resting() && leaving >= 0 ? std::max(limit, 0.0) : limit};
  }

  /// Whoever is pushed takes on the pusher's rank, and so pushes others in turn.
  void push_from(std::uint32_t pusher) {
    if (has_decided(pusher)) return;
    decide(pusher, pusher);
    pushed_.assign(1, pusher);
    for (std::size_t next = 0; next < pushed_.size(); ++next) {
      const std::uint32_t at = pushed_[next];
      for (const Neighbour& near : neighbours_->of(at)) {
        const Body& other = bodies_[near.body];
        if (has_decided(near.body) || other.freedom != Body::Freedom::free || other.speed == 0 ||
            (!other.is_resting() && ranks_before(near.body, pusher)) ||
            dot(intents_[at].wish, near.direction) <= 0)
          continue;
        const HalfPlane room = room_for(other, {near.direction * -1, near.gap, at});
        if (dot(intents_[near.body].wish, room.normal) <= room.limit) continue;
        const Vec2 aside = right_of(intents_[at].wish);
        const double stepping = other.is_resting() ? side_step_at_rest : side_step_walking;
        intents_[near.body].wish =
            intents_[near.body].wish + aside * (dot(aside, near.direction) < 0 ? -stepping : stepping);
        decide(near.body, pusher);
        pushed_.push_back(near.body);
      }
    }
  }

  void decide(std::uint32_t at, std::uint32_t pusher) {
    const Body& body = bodies_[at];
    intents_[at].wish = within_walls(at, [&] {
      for (const Neighbour& near : neighbours_->of(at)) {
        const Body& other = bodies_[near.body];
        if (other.freedom != Body::Freedom::free || other.speed == 0) {
          program_.obey(half_of_gap(body, near));
        } else if (has_decided(near.body) || (!other.is_resting() && ranks_before(near.body, pusher))) {
          program_.obey_most_of(room_for(body, near));
        }
      }
    });
    intents_[at].role = at == pusher ? Role::pushing : Role::pushed;
  }

  /// Those that lie deep in each other may part in any direction, since a wall may bar the shortest.
  [[nodiscard]] HalfPlane half_of_gap(const Body& body, const Neighbour& near) const {
    if (2 * near.gap < -(body.radius + bodies_[near.body].radius)) return {near.direction, infinity};
    return {near.direction, std::max(near.gap - skin * body.radius, 0.0) / (2 * seconds_)};
  }

  /// The half plane of ORCA: van den Berg and others, "Reciprocal n-body collision avoidance".
  [[nodiscard]] HalfPlane dodge(const Body& body, const Neighbour& near) const {
    const Body& other = bodies_[near.body];
    const double touching = body.radius + other.radius;
    const double apart = near.gap + touching;
    const double kept =
        touching + std::min(dodging_space * std::min(body.radius, other.radius), near.gap / 2);
    const double horizon =
        std::max(std::min(dodging_horizon * body.radius, body.distance_left) / body.speed, seconds_);
    const Vec2 closing = body.velocity - other.velocity;
    // The closing velocities that collide are a cone, rounded off by a circle.
    const Vec2 from_circle = closing - near.direction * (apart / horizon);
    const double along = dot(from_circle, near.direction) * apart;
    Vec2 inward;
    double depth = 0;
    if (along < 0 && along * along > kept * kept * dot(from_circle, from_circle)) {
      const double size = length(from_circle);
      inward = from_circle * (-1 / size);
      depth = kept / horizon - size;
    } else {
      const double side = cross(near.direction, from_circle) > 0 ? 1 : -1;
      inward = (near.direction * kept +
                right_of(near.direction) * (side * std::sqrt(apart * apart - kept * kept))) *
               (1 / apart);
      depth = dot(closing, inward);
    }
    const bool shares = !other.is_resting() && intents_[near.body].role == Role::dodging;
    return {inward, dot(body.velocity, inward) - depth * (shares ? 0.5 : 1)};
  }

  Vec2 choose(std::uint32_t at) {
    const Body& body = bodies_[at];
    if (body.speed == 0 || intents_[at].wish == Vec2{}) return {};
    return within_walls(at, [&] {
      const std::span<const Neighbour> near = neighbours_->of(at);
      for (const Neighbour& other : near)
        if (!program_.obey(half_of_gap(body, other))) return program_.start({}, 0);
      if (intents_[at].role != Role::dodging || body.is_resting()) return;
      for (const Neighbour& other : near)
        if (other.gap > 0) program_.obey(dodge(body, other));
    });
  }

  /// The velocity nearest to its wish that obeys what `add_limits` adds. Walls are added as they are met.
  template <class AddLimits>
  Vec2 within_walls(std::uint32_t at, AddLimits add_limits) {
    std::array<HalfPlane, 3> met;
    for (std::size_t count = 0;; ++count) {
      program_.start(intents_[at].wish, bodies_[at].speed);
      for (std::size_t wall = 0; wall < count; ++wall) program_.obey(met[wall]);
      add_limits();
      const std::optional<HalfPlane> wall =
          count < met.size() ? walls_->in_the_way(at, program_.best()) : std::nullopt;
      if (!wall) return program_.best();
      met[count] = *wall;
    }
  }

  /// On rails it keeps behind those that go its way, and passes through the rest.
  [[nodiscard]] Vec2 queue(std::uint32_t at) const {
    // Waiting in a ring ends, since one of those in it ranks before the one that it waits for.
    constexpr double waited_long = 0.99;
    const Body& body = bodies_[at];
    const double speed = length(body.wanted);
    double share = 1;
    for (const Neighbour& near : neighbours_->of(at)) {
      const Body& other = bodies_[near.body];
      if (dot(body.wanted, other.wanted) <= 0 || (body.memory > waited_long && ranks_before(at, near.body)))
        continue;
      const Vec2 heading = body.wanted * (1 / speed);
      const double touching = body.radius + other.radius;
      if (dot(near.direction, heading + other.wanted * (1 / length(other.wanted))) > 0 &&
          std::abs(cross(heading, near.direction)) * (near.gap + touching) < touching)
        share = std::min(share, std::max(near.gap - personal_space * body.radius, 0.0) / seconds_ / speed);
    }
    return body.wanted * share;
  }

  void take(Body& body, Vec2 velocity) const {
    const double wanted = dot(body.wanted, body.wanted);
    const double lost = wanted > 0 ? std::clamp(1 - dot(velocity, body.wanted) / wanted, 0.0, 1.0) : 0;
    // A short step that succeeds, as onto a corner, does not show that a jam is over.
    const double weight = lost < body.memory && wanted > 0 ? std::sqrt(wanted) : body.speed;
    body.memory += (lost - body.memory) * std::min(seconds_ * weight / (jam_memory * body.radius), 1.0);
    body.velocity = velocity;
  }

  VelocityProgram program_;
  Vector<Intent> intents_;
  Vector<std::uint32_t> pushers_;
  Vector<std::uint32_t> pushed_;
  // Of the step in hand.
  std::span<Body> bodies_;
  const Neighbours* neighbours_ = nullptr;
  Walls* walls_ = nullptr;
  double seconds_ = 0;
};

} // namespace

Plugin avoidance_give_way_plugin() {
  return Plugin::of<Avoidance, GiveWay>(
      {.name = "give-way",
       .description = "Agents never overlap: they dodge where there is room, and give way by rank in a jam"});
}

} // namespace cairn
