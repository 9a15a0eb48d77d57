export module cairn.agents:roster;

import cairn.avoidance;
import cairn.core;
import cairn.navigation;
import cairn.std;
import :agent;
import :fitted_meshes;
import :record;

namespace cairn::crowding {

/// Of more events that nobody polls, the older half is dropped.
inline constexpr std::size_t most_events = std::size_t{1} << 20U;
inline constexpr std::uint32_t last_generation = (1U << 20U) - 1;

/// A crowd's agents and their events: what its planning and its moving share.
class Roster {
public:
  Roster(Navigator& of, std::uint32_t serial);

  [[nodiscard]] inline const Agent* find(AgentId id) const {
    return id != 0 && slot_of(id) < agents.size() && agents[slot_of(id)].id == id ? &agents[slot_of(id)]
                                                                                  : nullptr;
  }
  /// There is such an agent.
  [[nodiscard]] inline Agent& at(AgentId id) { return agents[slot_of(id)]; }
  Agent& enrol();
  void dismiss(Agent& agent);
  /// Gives it checked options, and the ground that fits those. Its centre stays where it is.
  void equip(Agent& agent, const AgentOptions& options, double clearance);
  void report(const Agent& agent, AgentEvent::Kind kind, LinkId link = 0);

  [[nodiscard]] inline const World& world() const { return navigator.world(); }
  /// What it plans on.
  [[nodiscard]] inline Navigator& navigator_of(const Agent& agent) const {
    if (agent.fitted) return *agent.fitted->copy->navigator;
    return agent.options.belief != nullptr ? agent.options.belief->navigator() : navigator;
  }
  [[nodiscard]] inline const World& world_of(const Agent& agent) const { return navigator_of(agent).world(); }
  /// What stops its body, whatever it believes.
  [[nodiscard]] inline const World& walls_of(const Agent& agent) const {
    return agent.fitted_scene ? agent.fitted_scene->copy->navigator->world() : world();
  }
  [[nodiscard]] static inline bool has_ground(const Agent& agent) {
    return (!agent.fitted || agent.fitted->ready) && (!agent.fitted_scene || agent.fitted_scene->ready);
  }
  /// Whether bodies may leave their paths.
  [[nodiscard]] inline bool is_open_ground() const {
    return includes(WorldKind::grid | WorldKind::mesh, world().kind());
  }
  [[nodiscard]] inline bool steers(const Agent& agent) const { return agent.has_body() && is_open_ground(); }

  [[nodiscard]] inline const Filter* filter_of(const Agent& agent) const {
    return world().applying(agent.options.filter);
  }
  [[nodiscard]] inline Walker walker(Agent& agent) { return walker(agent, agent.position, agent.course); }
  [[nodiscard]] inline Walker walker(const Agent& agent, Vec3 position, Course& course) {
    return {world_of(agent).applying(agent.options.filter), position, course, arcs, points, unpaid,
            steers(agent) ? agent.options.radius : 0};
  }
  [[nodiscard]] inline Stance stance(const Agent& agent, Vec3 point) const {
    return {point, filter_of(agent), agent.options.radius, agent.motion.polygon};
  }

  // Between the world's coordinates and the ground's, which differ in an isometric view.
  [[nodiscard]] inline Vec2 on_ground(Vec3 way) const { return {way.x, way.y * ground_per_y_}; }
  [[nodiscard]] inline Vec3 in_world(Vec2 way) const { return {way.x, way.y / ground_per_y_}; }
  [[nodiscard]] inline double apart(Vec3 a, Vec3 b) const { return length(on_ground(a - b)); }

  [[nodiscard]] inline bool on_one_storey(Vec3 a, Vec3 b) const {
    return std::abs(a.z - b.z) < world().headroom();
  }

  /// Nothing if the node or the agent is gone.
  [[nodiscard]] std::optional<Vec3> target_of(const Agent& agent, const Goal& goal) const;
  [[nodiscard]] inline std::optional<Vec3> target_of(const Agent& agent) const {
    return target_of(agent, agent.goal);
  }
  [[nodiscard]] bool is_in_goal_area(const Agent& agent, Vec3 target, Vec3 place) const;
  /// A body that chases another has arrived when they all but touch.
  [[nodiscard]] double stop_distance(const Agent& agent) const;

  /// Calls `visit(agent)` for those whose centres, or else whose rims, are within reach on the ground.
  template <class Visit>
  void for_each_near(Vec3 point, double reach, bool by_rims, Visit visit) {
    if (!std::exchange(indexed_, true)) index();
    const Vec2 middle = on_ground(point);
    index_.for_each_within(middle, reach + (by_rims ? largest_radius_ : 0),
                           [&](const PointIndex::Entry& entry) {
                             if (!by_rims || distance(entry.point, middle) <= reach + entry.radius)
                               visit(agents[entry.item]);
                           });
  }
  /// Whoever moves an agent says so.
  inline void note_moves() { indexed_ = false; }

  Navigator& navigator;
  Vector<Agent> agents;
  Vector<std::uint32_t> free_slots;
  std::uint32_t first_generation;
  Fifo<AgentEvent> events;
  FittedMeshes meshes;
  std::size_t believers = 0;
  std::size_t bodies = 0;
  std::uint64_t updates = 0;
  /// Work that has been done, and not yet charged to a budget.
  std::uint64_t unpaid = 0;
  // Scratch memory.
  Vector<Vec3> points;
  Vector<Arc> arcs;

private:
  void index();

  double ground_per_y_;
  PointIndex index_;
  bool indexed_ = false;
  double largest_radius_ = 0;
};

} // namespace cairn::crowding
