/// Node records as textbooks keep them, in an open set and a closed set, for comparison with `NodeArray`.
export module cairn.kernel:node_sets;

import cairn.core;
import cairn.std;
import :node_array;

export namespace cairn {

class NodeList {
public:
  explicit NodeList(Memory memory) : entries_(memory) {}

  inline void clear() { entries_.clear(); }
  inline void add(NodeId node, const NodeRecord& record) { entries_.emplace_back(node, record); }

  [[nodiscard]] inline const NodeRecord* find(NodeId node) const {
    const std::size_t at = index_of(node);
    return at < entries_.size() ? &entries_[at].second : nullptr;
  }

  /// Gives a default record if the node is not there.
  inline NodeRecord take(NodeId node) {
    const std::size_t at = index_of(node);
    if (at == entries_.size()) return {};
    const NodeRecord record = std::exchange(entries_[at], entries_.back()).second;
    entries_.pop_back();
    return record;
  }

private:
  [[nodiscard]] inline std::size_t index_of(NodeId node) const {
    std::size_t at = 0;
    while (at < entries_.size() && entries_[at].first != node) ++at;
    return at;
  }

  Vector<std::pair<NodeId, NodeRecord>> entries_;
};

/// Open addressing. Stamps empty it, so a short search after a long one costs little.
class NodeHash {
public:
  explicit NodeHash(Memory memory) : slots_(64, memory) {}

  inline void clear() {
    if (++stamp_ == 0) *this = NodeHash(slots_.get_allocator().memory());
    size_ = 0;
  }

  inline void add(NodeId node, const NodeRecord& record) {
    if (2 * ++size_ > slots_.size()) grow();
    slots_[slot_of(node)] = {{record.cost, record.parent, stamp_}, node};
  }

  [[nodiscard]] inline const NodeRecord* find(NodeId node) const {
    const NodeRecord& record = slots_[slot_of(node)].record;
    return record.stamp == stamp_ ? &record : nullptr;
  }

private:
  struct Slot {
    NodeRecord record;
    NodeId node = no_node;
  };

  [[nodiscard]] inline std::size_t slot_of(NodeId node) const {
    auto at = static_cast<std::size_t>(node * std::uint64_t{0x9e3779b97f4a7c15} >> 32U);
    for (;; ++at)
      if (const Slot& slot = slots_[at &= slots_.size() - 1];
          slot.record.stamp != stamp_ || slot.node == node)
        return at;
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, Vector<Slot>(2 * slots_.size(), slots_.get_allocator())))
      if (slot.record.stamp == stamp_) slots_[slot_of(slot.node)] = slot;
  }

  Vector<Slot> slots_;
  std::size_t size_ = 0;
  std::uint32_t stamp_ = 1;
};

template <class ClosedSet>
class OpenAndClosed {
public:
  explicit OpenAndClosed(Memory memory) : open_(memory), closed_(memory) {}

  void clear(std::size_t /*id_limit*/) {
    open_.clear();
    closed_.clear();
  }

  [[nodiscard]] NodeState state(NodeId node) const {
    if (open_.find(node) != nullptr) return NodeState::open;
    return closed_.find(node) != nullptr ? NodeState::closed : NodeState::unseen;
  }

  [[nodiscard]] bool improved_by(NodeId node, double cost) const {
    if (closed_.find(node) != nullptr) return false;
    const NodeRecord* record = open_.find(node);
    return record == nullptr || cost < record->cost;
  }

  const NodeRecord& operator[](NodeId node) const {
    const NodeRecord* record = open_.find(node);
    return record != nullptr ? *record : *closed_.find(node);
  }

  void open(NodeId node, NodeId parent, double cost) {
    open_.take(node);
    open_.add(node, {cost, parent});
  }

  void close(NodeId node) { closed_.add(node, open_.take(node)); }

private:
  NodeList open_;
  ClosedSet closed_;
};

} // namespace cairn
