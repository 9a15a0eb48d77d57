export module cairn.agents:crowd;

import cairn.core;
import cairn.navigation;
import cairn.std;
import :agent;
import :course_layer;
import :phase;

export namespace cairn {

struct CrowdStats {
  std::size_t agents = 0;
  /// For a path, or for a look at the one that they have.
  std::size_t waiting = 0;
  /// Spent in the latest update.
  std::uint64_t work = 0;
};

/// Agents in one world. They pass through each other. Its calls are the writer's.
class Crowd {
public:
  static constexpr std::uint64_t default_budget = 10'000;
  /// Of more events that nobody polls, the older half is dropped.
  static constexpr std::size_t max_events = std::size_t{1} << 20U;

  /// The navigator outlives the crowd. Crowds with different serial numbers refuse each other's ids.
  explicit Crowd(Navigator& navigator, std::uint32_t serial = 0);

  /// The work of one update, in expanded nodes: for searching, checking paths and rebuilding beliefs.
  Result<> set_budget(Budget budget);
  /// Instead, the time of a whole update. Runs then no longer repeat exactly.
  Result<> set_time_budget(Milliseconds time);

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
  Result<> stop(AgentId id);
  /// Puts one that waits at a manual link at the far end. Until then only `place` takes it off the link.
  Result<> finish_link(AgentId id);

  /// Every agent looks, plans if it must, and walks. Scanners and listeners may not change the crowd.
  Result<> update(double seconds);
  /// The oldest event that has not been polled.
  std::optional<AgentEvent> poll();

  [[nodiscard]] bool contains(AgentId id) const { return find(id) != nullptr; }
  [[nodiscard]] Result<AgentInfo> info(AgentId id) const;
  [[nodiscard]] Result<AgentOptions> options(AgentId id) const;
  /// Replaces `points` with its way from where it stands; none unless it is walking.
  Result<> path_of(AgentId id, Vector<Vec3>& points) const;
  /// Replaces `points` with each corner that it passed in the latest update, and where it came to stand.
  Result<> stride_of(AgentId id, Vector<Vec3>& points) const;
  [[nodiscard]] CrowdStats stats() const;

private:
  /// The further off a goal, the less its moves matter: it may go this share of the way that is left.
  static constexpr double tolerated_share = 0.25;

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

  struct Agent {
    explicit Agent(Memory memory) : course(memory) {}

    [[nodiscard]] inline bool has_moving_goal() const {
      return goal.kind != Goal::Kind::point || goal.point != target;
    }

    inline void set_out() {
      phase = Phase::planning;
      answers = 0;
    }

    /// Its path ends short of the target, where an opening could bring it nearer.
    [[nodiscard]] inline bool falls_short() const { return !course.projected && gap > 0; }
    /// Reaching its path's end counts as arriving, however far the target is from there.
    [[nodiscard]] inline bool accepts_gap() const { return course.projected || goal.snap; }

    /// 0 for a free slot.
    AgentId id = 0;
    Phase phase = Phase::idle;
    /// Paths and refusals for this goal so far. A path that follows one is reported as `replanned`.
    std::uint32_t answers = 0;
    Vec3 position;
    Vec3 heading{1, 0};
    double travelled = 0;
    /// Of its world, when its path was last known to be the shortest, or its goal to be out of reach.
    std::uint64_t version = 0;
    /// Where the goal was when it last planned or arrived, and how far that is from the path's end.
    Vec3 target;
    double gap = 0;
    /// By its latest search.
    std::uint64_t expanded = 0;
    /// Until this update, it makes do with a provisional path.
    std::uint64_t replan_at = 0;
    /// The first bend that the latest update could have passed; absent if it did not walk.
    std::optional<std::size_t> strode_from;
    Course course;
    /// The manual link at which it waits, which is the next leg of its course; or 0.
    LinkId link = 0;
    std::optional<Review> review;
    Goal goal;
    AgentOptions options;
    std::uint32_t generation = 0;
  };

  /// Agents that wait for their turn, each once at most.
  class Queue {
  public:
    explicit Queue(Memory memory) : order_(memory), by_slot_(memory) {}

    [[nodiscard]] inline std::size_t size() const { return order_.size(); }
    [[nodiscard]] inline bool holds(AgentId id) const {
      return slot_of(id) < by_slot_.size() && by_slot_[slot_of(id)] == id;
    }
    void push(AgentId id);
    AgentId pop();

  private:
    Fifo<AgentId> order_;
    Vector<AgentId> by_slot_;
  };

  /// Memory for one search at a time. Its agent, if it has one, stands still.
  struct Lane {
    explicit Lane(Memory memory) : path(memory), layer(memory) {}

    Owned<Finder> finder;
    AgentId agent = 0;
    Request request;
    /// Of the world, when the start was chosen; then when the search ended.
    std::uint64_t version = 0;
    /// The update in which it began.
    std::uint64_t began = 0;
    /// How often the agent's start has moved since.
    int departures = 0;
    /// The search's. Once it has a path, the course is being laid.
    Status status = Status::in_progress;
    Path path;
    CourseLayer layer;
  };

  static constexpr std::uint32_t slot_of(AgentId id) { return static_cast<std::uint32_t>(id); }
  [[nodiscard]] const Agent* find(AgentId id) const;
  [[nodiscard]] inline bool is_queued(const Agent& agent) const {
    return waiting_.holds(agent.id) || waiting_long_.holds(agent.id);
  }
  [[nodiscard]] inline bool is_searching(const Agent& agent) const {
    return quick_.agent == agent.id || long_.agent == agent.id;
  }
  template <class Change>
  Result<> change(AgentId id, Change apply);
  Result<> check(const AgentOptions& options);
  [[nodiscard]] Navigator& navigator_of(const Agent& agent) const;
  [[nodiscard]] const World& world_of(const Agent& agent) const { return navigator_of(agent).world(); }
  [[nodiscard]] Walker walker(Agent& agent);
  [[nodiscard]] std::optional<Vec3> target_of(const Agent& agent) const;
  [[nodiscard]] bool is_in_goal_area(const Agent& agent, Vec3 target, Vec3 place) const;
  void report(const Agent& agent, AgentEvent::Kind kind, LinkId link = 0);
  void release_belief(const Agent& agent);
  void cancel_search(const Agent& agent);
  void start_over(Agent& agent);
  bool carry_on(Agent& agent, const Goal& goal);

  // The steps of an update, in order.
  void perceive(double seconds, Budget& budget);
  void notice(Agent& agent);
  void think(Budget& budget, const Deadline& deadline);
  void walk(Agent& agent, double seconds);

  void advance(Agent& agent, double until);
  [[nodiscard]] std::optional<std::size_t> next_jump(const Agent& agent, double until, double finish) const;
  void leave_link(Agent& agent);

  void enqueue(Agent& agent);
  Agent* dequeue(Queue& queue);
  bool review(Agent& agent, Budget& budget, std::uint64_t most);
  void begin_review(Agent& agent, Budget& budget);
  bool continue_review(Agent& agent, Budget& budget);
  bool begin(Lane& lane, Agent& agent, Budget& budget);
  bool continue_in(Lane& lane, Budget& budget, std::uint64_t most);
  Status search(Lane& lane, Agent& agent, Budget& budget);
  bool departs_elsewhere(Lane& lane, Agent& agent);
  void conclude(const Lane& lane, Agent& agent);
  void give_up(Agent& agent, std::uint64_t version);
  bool run_long_searches(Budget& budget, const Deadline& deadline);
  void charge(Budget& budget, std::uint64_t work);
  [[nodiscard]] double open_distance(Agent& agent, double until);

  Navigator& navigator_;
  Budget budget_{default_budget};
  std::optional<Milliseconds> time_;
  /// In the latest update, if that had a time.
  Milliseconds time_to_walk_;
  Vector<Agent> agents_;
  Vector<std::uint32_t> free_slots_;
  Fifo<AgentEvent> events_;
  Queue waiting_;
  /// Those whose search did not end within its first share.
  Queue waiting_long_;
  Lane quick_;
  Lane long_;
  // Scratch memory.
  Vector<Vec3> points_;
  Vector<Arc> arcs_;
  /// Work beyond the budget, which later updates pay for.
  std::uint64_t debt_ = 0;
  /// What the world has reported, until the next `charge`.
  std::uint64_t unpaid_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t updates_ = 0;
  std::size_t next_to_rebuild_ = 0;
  std::size_t believers_ = 0;
  std::uint32_t first_generation_;
  bool updating_ = false;
};

} // namespace cairn
