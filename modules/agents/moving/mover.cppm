export module cairn.agents:mover;

import cairn.avoidance;
import cairn.core;
import cairn.std;
import :agent;
import :planner;
import :record;
import :roster;

namespace cairn::crowding {

/// Nothing moves it at present.
inline bool stands_fast(const Agent& agent) {
  const bool driven = agent.motion.drive.value_or(Vec2{}) != Vec2{};
  return agent.link != 0 ||
         (!driven && (agent.options.speed == 0 || (agent.options.hold && !is_walking(agent.phase))));
}

// In following.cpp: a body's progress along a course that it has been pushed off.

/// Where a body heads in one step.
struct Aim {
  Vec3 point;
  /// How far along its course it may be counted afterwards.
  double furthest = 0;
  bool in_sight = true;
};

/// The bend that it walks to: never one beyond a link.
std::size_t bend_ahead(const Course& course);
double way_left(const Roster& roster, const Agent& agent);
Aim take_aim(const Roster& roster, Agent& agent, double stride);
/// Counts it as being at the nearest place of its course, up to a distance or the bend ahead.
void catch_up(const Roster& roster, Agent& agent, double furthest);

/// Moves the agents: those without a radius along their courses, and the rest as the avoidance plugin says.
class Mover final : private Walls {
public:
  /// Of a longer update, the rest of the time is lost to agents with a radius.
  static constexpr double most_steps = 2048;

  Mover(Roster& roster, Planner& planner);

  void update(double seconds);
  /// Puts an agent that has entered a link at its far end.
  void leave_link(Agent& agent);

  /// Null only while there are no bodies.
  Owned<Avoidance> avoidance;

private:
  /// Where an agent is to stop.
  struct Finish {
    /// Of its course's end.
    double short_of_end;
    /// Whether it has then arrived.
    bool counts;
  };

  /// What a step keeps of each body.
  struct Step {
    Agent* agent;
    Aim aim = {};
    /// The latest velocity that was tried against the walls, and how far that gets it.
    Vec2 tried = {};
    Cast cast = {};
  };

  // In walking.cpp.
  [[nodiscard]] Finish finish_of(const Agent& agent) const;
  [[nodiscard]] bool may_walk(const Agent& agent) const;
  void walk(Agent& agent, double stride);
  void advance(Agent& agent, double until);
  [[nodiscard]] double open_distance(Agent& agent, double until);
  [[nodiscard]] std::optional<std::size_t> next_jump(const Agent& agent, double until, double finish) const;
  void arrive(Agent& agent);

  // In steering.cpp.
  bool step(bool is_first);
  void want(Body& body, Step& step);
  [[nodiscard]] Vec2 follow(Body& body, Step& step);
  [[nodiscard]] Vec2 towards(const Agent& agent, Vec3 point, double speed) const;
  void head_home(std::size_t body);
  [[nodiscard]] Cast cast_step(const Agent& agent, Vec2 velocity) const;
  std::optional<HalfPlane> in_the_way(std::size_t body, Vec2 velocity) override;
  void move(std::size_t body);

  // In footing.cpp.
  void check_footing(Agent& agent);
  void pass_links(Agent& agent, bool is_jostled);
  [[nodiscard]] std::optional<Vec3> landing(Agent& agent, Vec3 exit);

  // In arriving.cpp.
  void judge_progress(std::size_t body);
  [[nodiscard]] bool is_at_finish(const Agent& agent, double left, bool hindered) const;
  [[nodiscard]] bool is_crowded_out(std::size_t body);
  [[nodiscard]] bool shares_goal(const Agent& agent, const Agent& other) const;
  void watch_for_jam(std::size_t body, double left);

  Roster& roster_;
  Planner& planner_;
  /// Of the step in hand.
  double seconds_ = 0;
  Vector<Body> bodies_;
  Vector<Step> steps_;
  Neighbours neighbours_;
  Course way_out_;
};

} // namespace cairn::crowding
