/// What a caller says of an agent, and hears from it.
export module cairn.agents:agent;

import cairn.avoidance;
import cairn.core;
import cairn.smoothing;
import cairn.std;
import :belief;
import :scanner;

export namespace cairn {

/// It is never 0, is not soon reused, and fits a double exactly. Its low half counts up from 0 without gaps,
/// so it can index the caller's own arrays.
using AgentId = std::uint64_t;

/// The pointers are borrowed for as long as the agent has these options.
struct AgentOptions {
  /// Distance on the ground for each second.
  double speed = 1;
  /// It arrives when the way that is left is no longer than this.
  double stop_distance = 0;
  const Smoother* smoother = nullptr;
  /// On a grid: the path is pulled taut around corners.
  bool any_angle = false;
  Filter filter = {};
  /// On a mesh: it walks by this belief, which teammates may share, instead of by the truth.
  Belief* belief = nullptr;
  /// What it adds to its belief in every update.
  const Scanner* scanner = nullptr;
  /// On a grid: as `Request::size`. Its position is in the cell with the lowest x and y.
  int size = 1;
  /// Above 0, it keeps clear of the walls and of others that have one. On a grid its size is then twice this,
  /// rounded up, and its position is the middle of that square. The options below need one.
  double radius = 0;
  /// The most by which it changes its own velocity in a second. Avoiding a collision may take more.
  double acceleration = infinity;
  /// Of two that walk, the one with the lower gives way.
  double priority = 0;
  /// Unless it is walking, it gives way to nobody.
  bool hold = false;
  /// Two avoid each other if each is in a group that the other avoids.
  AvoidanceGroups groups = 1;
  AvoidanceGroups avoids = 0xffff;
};

struct Goal {
  enum class Kind : std::uint8_t { point, node, agent };

  Kind kind = Kind::point;
  Vec3 point = {};
  /// Of the node or the agent, which is followed when it moves.
  std::uint64_t id = 0;
  /// Whether a goal that is blocked or cut off is met at the nearest place that can be reached.
  bool snap = false;
  /// Whether it sets out again after arriving, whenever the goal moves off.
  bool keep = false;
  /// As in a `Request` and its goal.
  std::optional<double> within = std::nullopt;
  int width = 1;
  int height = 1;

  constexpr bool operator==(const Goal&) const = default;
  [[nodiscard]] constexpr bool is_area() const { return within || width != 1 || height != 1; }

  static constexpr Goal at(Vec3 point) { return {Kind::point, point}; }
  static constexpr Goal node(NodeId node) { return {Kind::node, {}, node}; }
  static constexpr Goal agent(AgentId agent) { return {Kind::agent, {}, agent}; }
};

enum class AgentState : std::uint8_t { idle, planning, walking, arrived, unreachable };
inline constexpr std::array<std::string_view, 5> agent_state_names{"idle", "planning", "walking", "arrived",
                                                                   "unreachable"};

struct AgentEvent {
  enum class Kind : std::uint8_t {
    arrived,
    /// It has a new path to the same goal.
    replanned,
    /// A change has cut its path. `replanned` or `unreachable` follows.
    blocked,
    /// Not repeated until it has had a path again, or another goal.
    unreachable,
    /// Not for a link that is walked. At a manual one it now waits for `finish_link`.
    link_entered,
    /// It stands at the far end, unless it was placed elsewhere.
    link_left,
    /// Others or walls have kept it from getting on. `replanned` or `unreachable` follows.
    stuck,
  };

  AgentId agent = 0;
  Kind kind = Kind::arrived;
  /// That it entered or left.
  LinkId link = 0;

  constexpr bool operator==(const AgentEvent&) const = default;
};

inline constexpr std::array<std::string_view, 7> agent_event_names{
    "arrived", "replanned", "blocked", "unreachable", "link_entered", "link_left", "stuck"};

struct AgentInfo {
  AgentState state = AgentState::idle;
  Vec3 position;
  /// Of length 1: the way that it last walked, or was turned.
  Vec3 heading{1, 0};
  /// To the end of its path.
  double distance_left = 0;
  /// Without the links that it did not walk.
  double travelled = 0;
  /// The manual link at which it waits, or 0, and where that leads.
  LinkId link = 0;
  Vec3 link_exit = {};
  /// In the latest update, or with a radius in the last step of that.
  Vec3 velocity = {};
};

struct AgentPosition {
  AgentId agent = 0;
  Vec3 position;
  Vec3 heading;
};

} // namespace cairn
