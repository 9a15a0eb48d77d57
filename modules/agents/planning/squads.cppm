export module cairn.agents:squads;

import cairn.avoidance;
import cairn.core;
import cairn.std;
import :agent;
import :record;
import :roster;

namespace cairn::crowding {

/// A shortest path that one member has found to a group's goal, and that the others join.
struct Trunk {
  explicit Trunk(Memory memory) : course(memory) {}

  Course course;
  std::uint64_t serial = 0;
  /// These are as an agent's.
  std::uint64_t version = 0;
  Vec3 target;
  double gap = 0;
};

/// Those in one group order that can take the same paths. Without members, it is a free slot.
struct Squad {
  explicit Squad(Memory memory) : members(memory), trunks(memory) {}

  /// Each member gets a point of its own, unless the goal moves or is an area.
  [[nodiscard]] inline bool takes_places() const { return goal.kind == Goal::Kind::point && !goal.is_area(); }

  std::uint64_t order = 0;
  Goal goal;
  /// The radius of a disc in which the whole group could stand.
  double spread = 0;
  Vector<AgentId> members;
  Vector<Trunk> trunks;
  /// What the places lie round, once there are any.
  std::optional<Vec3> centre;
  /// The member that searches for the next trunk, or 0.
  AgentId leader = 0;
};

/// The room that an agent takes in a formation, as a radius.
double bulk_of(const Roster& roster, const Agent& agent);

/// Finds places round a centre that can be walked to from there, and deals them out.
class Formation {
public:
  explicit Formation(Roster& roster);

  /// Makes each member's place its goal. `others` have places already.
  void arrange(const Squad& squad, Vec3 centre, std::span<const AgentId> others);

private:
  struct Candidate {
    /// From the centre.
    double distance;
    std::uint32_t number;
    Vec3 point;
    /// On open ground, where it is reached from; on a graph, the node that its edge leads to.
    Stance from;
    NodeId toward;
    bool beside_wall;
  };
  struct Tried {
    double distance;
    Vec3 point;
  };
  struct Seated {
    Vec2 point;
    std::uint32_t index;
  };

  void list_taken(const Squad& squad, std::span<const AgentId> others);
  void offer(Candidate candidate);
  [[nodiscard]] bool is_new(Vec3 point) const;
  void accept(const Agent& agent, Vec3 point);
  void grow_on_ground(const Agent& agent, const Candidate& candidate);
  void grow_along_edges(const Agent& agent, const Candidate& candidate);
  void deal_out(const Squad& squad, const Agent& largest);
  static void match(std::span<Seated> agents, std::span<Seated> places);

  Roster& roster_;
  Vec3 centre_;
  double bulk_ = 0;
  std::uint32_t offered_ = 0;
  Vector<Candidate> candidates_;
  /// By their distance from the centre.
  Vector<Tried> tried_;
  Vector<NodeId> passed_nodes_;
  PointIndex taken_;
  double largest_taken_ = 0;
  Vector<Vec3> places_;
  Vector<Seated> seated_agents_;
  Vector<Seated> seated_places_;
};

/// The group orders that are in force.
class Squads {
public:
  static constexpr std::size_t most_trunks = 8;

  /// What a member that needs a path is to do.
  enum class Turn : std::uint8_t { joined, lead, wait, search_alone };

  explicit Squads(Roster& roster);

  /// The agents exist, and are in no squad.
  void form(std::span<const AgentId> agents, const Goal& goal);
  /// Whether just these are already under way by one such order.
  [[nodiscard]] bool are_bound_for(std::span<const AgentId> agents, const Goal& goal) const;
  /// Whether the two have one order, and the first has come among its places.
  [[nodiscard]] bool are_in_formation(const Agent& agent, const Agent& other);
  void leave(Agent& agent);
  /// Null if it is in none.
  [[nodiscard]] inline Squad* of(const Agent& agent) {
    return agent.membership.squad != 0 ? &all[agent.membership.squad - 1] : nullptr;
  }

  /// If it has `joined`, it has a new course, with its target and its gap.
  Turn route(Agent& agent);
  /// Takes the course, the target and the gap that its leader has just got, and leads that to its own place.
  void add_trunk(Agent& leader);
  /// Whether the trunk that it follows is still the shortest path.
  bool has_current_trunk(const Agent& agent);
  void drop_outdated_trunks(Squad& squad);
  /// Lets members that are nearly there trade places, so that the first to come go furthest in.
  void trade_places();

  Vector<Squad> all;
  /// The last that an order or a trunk was given.
  std::uint64_t serial = 0;

private:
  /// A place on a trunk, and the first bend beyond it.
  struct Junction {
    Course::Bend place;
    std::size_t next;
  };

  [[nodiscard]] bool plan_alike(const Agent& a, const Agent& b) const;
  void lay_places(Squad& squad, Vec3 centre);
  [[nodiscard]] Vec2 approach_of(const Squad& squad, const Agent& agent) const;
  void trade(const Squad& squad, Agent& one, Agent& other);

  // In trunks.cpp.
  [[nodiscard]] bool is_current(Trunk& trunk, const Agent& member);
  [[nodiscard]] bool needs_places(const Squad& squad) const;
  [[nodiscard]] bool is_on_last_stretch(const Squad& squad, const Agent& agent) const;
  [[nodiscard]] bool is_nearly_there(const Squad& squad, const Agent& agent);
  [[nodiscard]] bool may_lead(const Squad& squad, const Agent& agent) const;
  [[nodiscard]] AgentId hindmost(const Squad& squad, const Agent& asking) const;
  Turn join(const Squad& squad, const Trunk& trunk, Agent& agent);
  [[nodiscard]] std::optional<Junction> way_on(const Squad& squad, const Course& trunk, const Agent& agent);
  void choose_lanes(const Squad& squad, const Course& trunk);
  void keep_lane(const Squad& squad, const Agent& agent);
  void lead_off(const Agent& agent, Vec3 place);
  [[nodiscard]] bool has_room(const Agent& agent, Vec3 from, Vec3 to);

  Roster& roster_;
  Formation formation_;
  Vector<AgentId> others_;
  Vector<Course::Bend> line_;
};

} // namespace cairn::crowding
