export module cairn.navigation:flow_repair;

import cairn.core;
import cairn.flood;
import cairn.graph;
import cairn.std;

namespace cairn {

/// Brings a flow field up to date, after Ramalingam and Reps: it clears the nodes whose ways have grown
/// dearer, and then spreads costs into those and into whatever has become cheaper. Edits made meanwhile do no
/// harm, since the next repair looks at those places again.
class FlowRepair {
public:
  struct Field {
    std::span<NodeId> next;
    std::span<double> costs;
    Vector<bool>& cut_off;
    /// In the order of their nodes, and then of their costs.
    std::span<const Gate> seeds;
    const Filter* filter;
    double max_cost;
  };

  FlowRepair(const World& world, Flood& flood, Memory memory)
      : world_(world), flood_(flood), changed_(memory), queue_(memory), to_refill_(memory) {}

  /// False if the world cannot tell what has changed.
  bool start(std::uint64_t since, std::span<const Gate> old_seeds, std::span<const Gate> new_seeds,
             const Filter* filter);
  /// Returns whether it has ended.
  bool step(const Field& field, Budget& budget);

private:
  struct Entry {
    double cost;
    NodeId node;
    /// For a way that is only offered, and taken when its turn comes.
    NodeId next = no_node;

    /// Whether it comes later.
    constexpr bool operator<(const Entry& other) const {
      return cost != other.cost ? cost > other.cost : node > other.node;
    }
  };

  void push(const Entry& entry);
  [[nodiscard]] std::span<const Arc> arcs_at(const Field& field, NodeId node, bool backward);
  void suspect(const Field& field, NodeId node);
  void clear_if_dearer(const Field& field, const Entry& entry);
  void refill(const Field& field, NodeId node);
  void spread(const Field& field, const Entry& entry);

  const World& world_;
  Flood& flood_;
  Stages stages_;
  ChangedNodes changed_;
  Vector<Entry> queue_;
  Vector<NodeId> to_refill_;
};

} // namespace cairn
