export module cairn.agents:planner;

import cairn.core;
import cairn.navigation;
import cairn.std;
import cairn.zones;
import :agent;
import :course_layer;
import :record;
import :roster;
import :squads;

namespace cairn::crowding {

/// Agents that wait for their turn, each once at most.
class TurnQueue {
public:
  explicit TurnQueue(Memory memory) : order_(memory), by_slot_(memory) {}

  [[nodiscard]] inline std::size_t size() const { return order_.size(); }
  [[nodiscard]] inline std::span<const AgentId> items() const { return order_.items(); }
  [[nodiscard]] inline bool holds(AgentId id) const {
    return slot_of(id) < by_slot_.size() && by_slot_[slot_of(id)] == id;
  }
  void push(AgentId id);
  AgentId pop();
  /// Drops the entries that would be passed over.
  void compact();
  /// Its entry stays, and is passed over.
  inline void withdraw(AgentId id) {
    if (holds(id)) by_slot_[slot_of(id)] = 0;
  }

private:
  Fifo<AgentId> order_;
  Vector<AgentId> by_slot_;
};

/// Memory for one search at a time.
struct Lane {
  explicit Lane(Memory memory) : path(memory), layer(memory), course(memory) {}

  Owned<Finder> finder;
  AgentId agent = 0;
  Request request;
  /// Where the agent stood. One with a radius walks on meanwhile.
  Vec3 origin;
  Vec3 target;
  /// How far from there the path may end.
  double reach = 0;
  /// Its path is to be a trunk.
  bool leads = false;
  /// Of the world, when the start was chosen; then when the search ended.
  std::uint64_t version = 0;
  /// The update in which it began.
  std::uint64_t began = 0;
  /// How often the agent's start has moved since.
  int departures = 0;
  /// The search's. Once it has a path, the course is being laid.
  Status status = Status::in_progress;
  /// Its route may have been cut by edits.
  bool may_be_cut = false;
  Path path;
  CourseLayer layer;
  Course course;
  /// If saving has finished it early: the work that it would still have taken, which it then waits for.
  std::optional<std::uint64_t> owed;
};

class SavedState;

/// Finds and checks the agents' paths within a budget.
class Planner {
public:
  static constexpr std::uint64_t default_budget = 10'000;

  explicit Planner(Roster& roster);

  [[nodiscard]] inline bool is_queued(const Agent& agent) const {
    return waiting_.holds(agent.id) || waiting_long_.holds(agent.id) || waiting_to_improve_.holds(agent.id);
  }
  [[nodiscard]] inline bool is_searching(const Agent& agent) const {
    return quick_.agent == agent.id || long_.agent == agent.id;
  }

  void cancel_search(const Agent& agent);
  /// Its path has become useless.
  void start_over(Agent& agent);
  /// Its belief or its mesh may be destroyed next.
  void release_world(const Agent& agent);

  // The steps of an update, in order.
  /// What is left of this update's budget after old debts.
  Budget open_account(bool unlimited);
  void charge(Budget& budget, std::uint64_t work);
  void notice(Agent& agent);
  void think(Budget& budget, const Deadline& deadline);
  /// Work beyond the budget, which later updates pay for.
  [[nodiscard]] inline std::uint64_t debt() const { return debt_; }

  /// Finishes what a saved crowd could not hold: searches, and whatever reads the world's changes.
  void settle();

  Budget allowance{default_budget};
  Squads squads;
  /// If the world is a zone.
  const ZoneSurface* zone = nullptr;
  /// Whether its searches advance the world's preprocessing, which a saved crowd could not repeat.
  bool preprocesses = true;

private:
  friend class SavedState;

  void enqueue(Agent& agent);
  Agent* dequeue(TurnQueue& queue);
  [[nodiscard]] bool can_walk_meanwhile(const Agent& agent) const;
  void take_turn(Agent& agent, Budget& budget, std::uint64_t share);
  bool plans_without_search(Agent& agent);
  void prolong(Agent& agent);
  bool run_long_searches(Budget& budget, const Deadline& deadline);

  // In searching.cpp.
  bool must_wait(Agent& agent);
  bool begin(Lane& lane, Agent& agent, Budget& budget);
  void set_goal(Lane& lane, const Agent& agent, const Goal& goal);
  bool continue_in(Lane& lane, Budget& budget, std::uint64_t most);
  bool work_on(Lane& lane, Budget& budget);
  Status search(Lane& lane, Agent& agent, Budget& budget);
  bool departs_elsewhere(Lane& lane, Agent& agent);
  void conclude(Lane& lane, Agent& agent);
  void set_off(Agent& agent);
  void give_up(Agent& agent, std::uint64_t version);

  // In reviewing.cpp.
  bool review(Agent& agent, Budget& budget, std::uint64_t most);
  void begin_review(Agent& agent, Budget& budget);
  bool continue_review(Agent& agent, Budget& budget);

  Roster& roster_;
  TurnQueue waiting_;
  /// Those whose search did not end within its first share: who cannot get on without it, and who can.
  TurnQueue waiting_long_;
  TurnQueue waiting_to_improve_;
  Lane quick_;
  Lane long_;
  std::uint64_t debt_ = 0;
};

/// Leads an agent's course round the agents near it that hold. Returns whether there is such a way.
bool take_detour(Roster& roster, Agent& agent);

} // namespace cairn::crowding
