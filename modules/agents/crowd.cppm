export module cairn.agents:crowd;

import cairn.avoidance;
import cairn.core;
import cairn.navigation;
import cairn.registry;
import cairn.smoothing;
import cairn.std;
import cairn.zones;
import :agent;
import :belief;
import :mover;
import :planner;
import :record;
import :roster;
import :scanner;
import :scene;

export namespace cairn {

struct CrowdStats {
  std::size_t agents = 0;
  /// For a path, or for a look at the one that they have.
  std::size_t waiting = 0;
  /// Spent in the latest update.
  std::uint64_t work = 0;
};

struct LoadedCrowd;

/// Agents in one world. Its calls are the writer's.
class Crowd {
public:
  static constexpr std::uint64_t default_budget = crowding::Planner::default_budget;
  static constexpr std::uint32_t format_version = 1;
  /// Of more events that nobody polls, the older half is dropped.
  static constexpr std::size_t max_events = crowding::most_events;

  /// The navigator outlives the crowd. Crowds with different serial numbers refuse each other's ids.
  explicit Crowd(Navigator& navigator, std::uint32_t serial = 0);
  Crowd(Crowd&& other) noexcept;
  ~Crowd();

  /// The work of one update, in expanded nodes: for searching, checking paths and rebuilding beliefs.
  Result<> set_budget(Budget budget);
  /// Instead, the time of a whole update. Runs then no longer repeat exactly.
  Result<> set_time_budget(Milliseconds time);
  /// Swaps the avoidance plugin. An empty name means the default.
  Result<> use_avoidance(std::string_view name, Options options = {});
  /// Empty until one is chosen, or an agent has needed one.
  [[nodiscard]] std::string_view avoidance_in_use() const;
  /// For a graph that is a zone: paths take the short cuts over that surface while it describes the graph. It
  /// is borrowed, and may be null.
  Result<> set_zone(const ZoneSurface* zone);

  Result<AgentId> add(Vec3 position, const AgentOptions& options = {});
  Result<> remove(AgentId id);
  Result<> configure(AgentId id, const AgentOptions& options);
  /// Puts it somewhere else at once. It keeps its goal.
  Result<> place(AgentId id, Vec3 position);
  /// Turns it, and so its scanner, until it next walks.
  Result<> face(AgentId id, Vec3 heading);
  /// It is planned for in the next update that has the budget. The goal that it is already bound for changes
  /// nothing, and a point near that one is followed as a goal that moves.
  Result<> set_goal(AgentId id, const Goal& goal);
  /// One order for all of them. They share their searches, and each gets a place of its own round a goal that
  /// is a point. The order that they are already under way by changes nothing.
  Result<> set_group_goal(std::span<const AgentId> ids, Goal goal);
  /// For an agent with a radius, on a grid or a mesh. It drops its goal, and goes so until `stop` or the next
  /// goal, as far as walls and others let it.
  Result<> set_velocity(AgentId id, Vec3 velocity);
  Result<> stop(AgentId id);
  /// Puts one that waits at a manual link at the far end. Until then only `place` takes it off the link.
  Result<> finish_link(AgentId id);

  /// Every agent looks, plans if it must, and walks. Scanners and listeners may not change the crowd.
  Result<> update(double seconds);
  /// The oldest event that has not been polled.
  std::optional<AgentEvent> poll();

  [[nodiscard]] bool contains(AgentId id) const { return parts_->roster.find(id) != nullptr; }
  [[nodiscard]] Result<AgentInfo> info(AgentId id) const;
  [[nodiscard]] Result<AgentOptions> options(AgentId id) const;
  /// Replaces `points` with its way from where it stands; none unless it is walking.
  Result<> path_of(AgentId id, Vector<Vec3>& points) const;
  /// Replaces `links` with those on that way.
  Result<> path_links_of(AgentId id, Vector<PathLink>& links) const;
  /// Replaces `points` with each corner that it passed in the latest update, and where it came to stand.
  Result<> stride_of(AgentId id, Vector<Vec3>& points) const;
  /// On a grid, the cell of its position. On a graph, the nearer end of its edge or, before it has had a
  /// path, the nearest node. Otherwise `no_node`.
  Result<NodeId> node_of(AgentId id);
  /// Replaces `positions` with those of all agents, by their slots.
  void write_positions(Vector<AgentPosition>& positions) const;
  /// Replaces `ids` with the agents whose positions are so near, the nearest first.
  Result<> find_near(Vec3 point, double reach, Vector<AgentId>& ids);
  [[nodiscard]] CrowdStats stats() const;

  /// Appends all of its state, with its agents' beliefs, smoothers and scanners. It first finishes any work
  /// that is pending. Refuses a smoother or a scanner that no registry made.
  Result<> save(Vector<std::uint8_t>& bytes);
  /// The world must be as it was then. Only a crowd with beliefs needs the scene.
  static Result<LoadedCrowd> load(Navigator& navigator, Bytes bytes, Scene* scene = nullptr);

private:
  /// They refer to each other, so they stay in place when the crowd is moved.
  struct Parts {
    Parts(Navigator& navigator, std::uint32_t serial) : roster(navigator, serial) {}

    crowding::Roster roster;
    crowding::Planner planner{roster};
    crowding::Mover mover{roster, planner};
  };

  template <class Change>
  Result<> change(AgentId id, Change apply);
  [[nodiscard]] Result<> check_idle() const;
  Result<> check(const AgentOptions& options);
  [[nodiscard]] Result<> check_body(const AgentOptions& options) const;
  [[nodiscard]] Result<> check(AgentId id, const Goal& goal) const;
  void equip(crowding::Agent& agent, const AgentOptions& options);
  void order(crowding::Agent& agent, const Goal& goal);
  bool carry_on(crowding::Agent& agent, const Goal& goal);

  // In updating.cpp.
  void fit_meshes(Budget& budget);
  void perceive(double seconds, Budget& budget);

  // In saving.cpp.
  void settle_worlds();
  Result<> restore(ByteReader& reader, Scene* scene, LoadedCrowd& loaded);

  Owned<Parts> parts_;
  std::optional<Milliseconds> time_;
  /// In the latest update, if that had a time.
  Milliseconds time_to_walk_;
  std::uint64_t work_ = 0;
  std::size_t next_to_rebuild_ = 0;
  bool updating_ = false;
};

/// A crowd, with what its agents' options point to.
struct LoadedCrowd {
  Vector<Owned<Belief>> beliefs;
  Vector<Owned<Smoother>> smoothers;
  Vector<Owned<Scanner>> scanners;
  Crowd crowd;
};

} // namespace cairn
