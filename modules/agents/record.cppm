/// All that a crowd knows of one agent. Whatever is added here must be saved too.
export module cairn.agents:record;

import cairn.core;
import cairn.std;
import :agent;
import :fitted_meshes;
import :phase;

namespace cairn::crowding {

/// The further off a goal, the less its moves matter: it may go this share of the way that is left.
inline constexpr double tolerated_share = 0.25;

constexpr std::uint32_t slot_of(AgentId id) { return static_cast<std::uint32_t>(id); }

/// A check of a course that is under way.
struct Review {
  /// Of the world, when it began.
  std::uint64_t version;
  /// How far it has come, as in `Course`.
  double along;
  std::size_t next;
  /// For all that it has found so far.
  bool shortest;
};

/// How an agent with a radius moves.
struct Motion {
  enum class Footing : std::uint8_t { unchecked, on_ground, escaping, shut_in, on_link };

  /// Walls do not stop it.
  [[nodiscard]] constexpr bool glides() const {
    return footing == Footing::escaping || footing == Footing::on_link;
  }

  Footing footing = Footing::unchecked;
  /// Of the walls, when that was found.
  std::uint64_t version = 0;
  MeshRef polygon = {};
  /// As in `Body`.
  double memory = 0;
  /// The least way that it has had left, in steps of its radius, and the seconds since then.
  double least_left = infinity;
  double stalled = 0;
  /// Seconds since it, or any in the queue before it, got on.
  double jammed = 0;
  /// Seconds for which its course has been out of sight.
  double lost = 0;
  /// After it was stuck: for how many seconds it steps back, and which way.
  double backing_off = 0;
  Vec2 back = {};
  /// The velocity that the game has set.
  std::optional<Vec2> drive = std::nullopt;
  /// Where it rests, and goes back to after giving way.
  std::optional<Vec3> home = std::nullopt;
  /// Where it glides to.
  Vec3 exit = {};
  /// It is stuck at agents that hold, so its next plan leads round those.
  bool wants_detour = false;
};

/// An agent's part in a group order.
struct Membership {
  /// From 1, or 0 for none; and its index among the members.
  std::uint32_t squad = 0;
  std::uint32_t seat = 0;
  /// How far to the left it walks in its squad, from 0 to 1; nothing before the first trunk.
  std::optional<double> lane;
  /// The serial number of the newest trunk when it last found none to join.
  std::optional<std::uint64_t> tried;
};

/// Its places are in the coordinates of paths, which on a grid are those of its lowest cell.
struct Agent {
  explicit Agent(Memory memory) : course(memory), trail(memory) {}

  [[nodiscard]] inline bool has_body() const { return options.radius > 0; }
  /// Where callers see it.
  [[nodiscard]] inline Vec3 centre() const { return to_centre(position); }
  [[nodiscard]] inline Vec3 to_centre(Vec3 point) const {
    return offset > 0 ? point + Vec3{offset, offset} : point;
  }
  /// An area is measured from all of its cells already.
  [[nodiscard]] inline Vec3 to_target(const Goal& of, Vec3 point) const {
    return of.is_area() ? point : point - Vec3{offset, offset};
  }
  [[nodiscard]] inline bool has_moving_goal() const {
    return goal.kind != Goal::Kind::point || to_target(goal, goal.point) != target;
  }

  inline void set_out() {
    phase = Phase::planning;
    answers = 0;
  }

  /// Its path ends short of the target, where an opening could bring it nearer.
  [[nodiscard]] inline bool falls_short() const { return !course.projected && gap > 0; }
  /// Reaching its path's end counts as arriving, however far the target is from there.
  [[nodiscard]] inline bool accepts_gap() const { return course.projected || goal.snap; }
  /// It finishes that before it takes another path.
  [[nodiscard]] inline bool is_on_link() const { return link != 0 || course.is_committed(); }

  /// 0 for a free slot.
  AgentId id = 0;
  Phase phase = Phase::idle;
  /// Paths and refusals for this goal so far. A path that follows one is reported as `replanned`.
  std::uint32_t answers = 0;
  Vec3 position;
  /// From there to its centre, in x and in y.
  double offset = 0;
  Vec3 heading{1, 0};
  /// On the ground.
  Vec2 velocity;
  double travelled = 0;
  /// Of its world, when its path was last known to be the shortest, or its goal to be out of reach.
  std::uint64_t version = 0;
  /// Where the goal was when it last planned or arrived, and how far that is from the path's end.
  Vec3 target;
  double gap = 0;
  /// The first bend that the latest update could have passed; absent if it did not walk.
  std::optional<std::size_t> strode_from;
  /// The manual link at which it waits, which is the next leg of its course; or 0.
  LinkId link = 0;
  /// On a mesh of another radius: what it plans on, and what it cannot walk through.
  Shared<FittedMesh> fitted;
  Shared<FittedMesh> fitted_scene;
  Course course;
  Motion motion;
  Goal goal;
  AgentOptions options;
  /// The radius of those meshes.
  double clearance = 0;
  /// With a radius: where the steps of the latest update ended, but for the last.
  Vector<Vec3> trail;
  /// By its latest search.
  std::uint64_t expanded = 0;
  /// Until this update, it makes do with a provisional path.
  std::uint64_t replan_at = 0;
  std::optional<Review> review;
  /// The version of its world at which its course was last checked, while it waits for another.
  std::optional<std::uint64_t> reviewed;
  /// The serial number of the trunk that its course follows, or 0. Such a course has no nodes.
  std::uint64_t trunk = 0;
  Membership membership;
  std::uint32_t generation = 0;
};

} // namespace cairn::crowding
