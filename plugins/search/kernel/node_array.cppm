export module cairn.kernel:node_array;

import cairn.core;
import cairn.std;

export namespace cairn {

enum class NodeState : std::uint8_t { unseen, open, closed };

/// The best way to a node that a search knows.
struct NodeRecord {
  double cost = 0;
  NodeId parent = no_node;
  std::uint32_t stamp = 0;
};

/// A record for every node, by id. A new stamp empties it and only touched pages take memory, so a short
/// search costs little on a large world.
class NodeArray {
public:
  explicit NodeArray(Memory memory) : memory_(memory), records_(memory) {}

  inline void clear(std::size_t id_limit) {
    if (open_stamp_ >= std::numeric_limits<std::uint32_t>::max() - 2) {
      *this = NodeArray(memory_);
    }
    // On a large world, searches here and there would in time take memory for all of it.
    if (id_limit > most_records_kept) records_.release_pages();
    pages_charged_ = records_.page_count();
    grow(id_limit);
    open_stamp_ += 2;
  }

  /// For a search that numbers its nodes as it goes.
  inline void grow(std::size_t id_limit) { records_.grow(id_limit); }

  /// What taking new memory has cost since this was last asked.
  inline std::uint64_t take_overhead() {
    constexpr std::uint64_t work_per_page = 48;
    const std::size_t before = std::exchange(pages_charged_, records_.page_count());
    return work_per_page * (pages_charged_ - before);
  }

  [[nodiscard]] inline NodeState state(NodeId node) const {
    const std::uint32_t stamp = records_[node].stamp;
    if (stamp < open_stamp_) return NodeState::unseen;
    return stamp == open_stamp_ ? NodeState::open : NodeState::closed;
  }

  /// Whether the node is unseen, or open at a higher cost.
  [[nodiscard]] inline bool improved_by(NodeId node, double cost) const {
    const NodeRecord& record = records_[node];
    return record.stamp < open_stamp_ + static_cast<std::uint32_t>(cost < record.cost);
  }

  /// The same, whether it is open or closed. Sums that differ only by their rounding would open whole regions
  /// again, and count as equal.
  [[nodiscard]] inline bool beaten_by(NodeId node, double cost) const {
    const NodeRecord& record = records_[node];
    return static_cast<bool>(static_cast<int>(record.stamp < open_stamp_) |
                             static_cast<int>(cost * rounding < record.cost));
  }
  /// The other way round: it knows a way that is really cheaper.
  [[nodiscard]] inline bool beats(NodeId node, double cost) const {
    const NodeRecord& record = records_[node];
    return record.stamp >= open_stamp_ && record.cost * rounding < cost;
  }

  /// The node is not unseen.
  inline const NodeRecord& operator[](NodeId node) const { return records_[node]; }
  inline void open(NodeId node, NodeId parent, double cost) {
    records_.edit(node) = {cost, parent, open_stamp_};
  }
  /// For a search that expands a node on its way, without queueing it. Returns false, and changes nothing, if
  /// it knows a way that is as cheap.
  inline bool pass(NodeId node, NodeId parent, double cost) {
    if (!beaten_by(node, cost)) return false;
    records_.edit(node) = {cost, parent, open_stamp_ + 1};
    return true;
  }
  inline void close(NodeId node) { records_.edit(node).stamp = open_stamp_ + 1; }

private:
  static constexpr double rounding = 1 + 0x1p-46;
  static constexpr std::size_t most_records_kept = std::size_t{1} << 21U;

  Memory memory_;
  PagedArray<NodeRecord> records_;
  std::size_t pages_charged_ = 0;
  std::uint32_t open_stamp_ = 0;
};

} // namespace cairn
