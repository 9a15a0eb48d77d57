/// The flood interface: one search from many nodes, or to the nearest of many.
export module cairn.flood;

import cairn.core;
import cairn.graph;
import cairn.std;

export namespace cairn {

struct Reached {
  NodeId node = no_node;
  /// Its neighbour on the way to the seeds; `no_node` where the flood began.
  NodeId via = no_node;
  double cost = infinity;
};

/// What a flow field says of one place.
struct FlowStep {
  /// The node to go to next. Where the field ends, that is the node itself. A mesh has none.
  NodeId node = no_node;
  Vec3 point;
  /// From the place to the goal.
  double cost = infinity;
  /// The link that leads to the node; 0 if none does.
  LinkId link = 0;
};

/// The lists last until the flood ends.
struct FloodQuery {
  std::span<const Gate> seeds;
  /// Against the arcs, so that costs are those of going to the seeds.
  bool backward = false;
  double max_cost = infinity;
  const Filter* filter = nullptr;
  /// If there are any, it ends at the one that is cheapest to finish from.
  std::span<const Gate> exits = {};
  /// Where those lead, for steering.
  std::span<const Vec3> goals = {};
  /// Room to take at once, since a list that grows by doubling would stall a slice.
  std::size_t expected_nodes = 0;
  /// On a mesh these stand for `seeds` and `exits`. It is the goals that `within` widens: the exits or,
  /// going backward, the seeds.
  std::span<const Anchor> seed_places = {};
  std::span<const Anchor> exit_places = {};
  std::optional<double> within = std::nullopt;
};

} // namespace cairn

export extern "C++" {
  namespace cairn {

  /// It belongs to one thread. The world does not change between `start` and the reading of the results,
  /// unless it `outlasts_edits`.
  class Flood {
  public:
    static constexpr std::string_view interface_name = "flood";
    struct Setup {
      const World& world;
      Memory memory;
    };

    virtual ~Flood() = default;

    virtual void start(const FloodQuery& query) = 0;
    /// Spends from the budget. Returns `in_progress`, `success`, or `no_path` if no exit is in reach.
    virtual Status step(Budget& budget) = 0;
    /// Nodes expanded since `start`, if its steps spend on other work too.
    [[nodiscard]] virtual std::optional<std::uint64_t> expanded() const { return std::nullopt; }
    /// Without exits: every node within the cost, the cheapest first.
    [[nodiscard]] virtual std::span<const Reached> reached() const = 0;
    /// With exits: sets the cost and the nodes of an empty path.
    virtual void write_route(Path& path) const = 0;

    /// Whether it has the calls below, and may step on after edits, taking each arc as it is when it gets
    /// there. If not, a flow field is made afresh after each edit instead of being repaired.
    [[nodiscard]] virtual bool outlasts_edits() const { return false; }
    /// Whether a way may pass the node.
    [[nodiscard]] virtual bool is_open(NodeId /*node*/, const Filter* /*filter*/) const { return true; }
    /// Those out of a node or, each with its source as its target, into it. Valid until the next call.
    virtual std::span<const Arc> arcs_at(NodeId /*node*/, bool /*backward*/, const Filter* /*filter*/) {
      return {};
    }

    // On a mesh, a flood holds on to the ground as it was at `start`, and its nodes are the polygons.

    /// With exits: the index of the place at which it has ended.
    [[nodiscard]] virtual std::size_t exit_taken() const { return 0; }
    /// Where a node that it has reached is cheapest to enter.
    [[nodiscard]] virtual Vec3 entry_of(NodeId /*node*/) const { return {}; }
    /// After going backward: the next turn on the way from a point to the seeds.
    [[nodiscard]] virtual std::optional<FlowStep> step_from(Vec3 /*point*/) const { return std::nullopt; }
  };

  } // namespace cairn
}
