export module cairn.core:changed_nodes;

import cairn.std;
import :budget;
import :changes;
import :memory;
import :path;
import :world;

export namespace cairn {

/// The nodes whose outgoing arcs edits may have altered, for work in slices to go over again.
class ChangedNodes {
public:
  explicit ChangedNodes(Memory memory) : blocks_(memory) {}

  [[nodiscard]] inline bool empty() const { return blocks_.empty(); }
  inline void clear() { blocks_.clear(); }
  inline void add(NodeId node) { blocks_.push_back({node}); }

  /// Both return false if the world cannot tell.
  bool add_all(const World& world, std::uint64_t since, const Filter* filter) {
    return world.changes().all_since(
        since, [&](const Change& change) { return world.list_nodes(change.felt_under(filter), blocks_); });
  }
  /// Only where something became cheaper or was moved.
  bool add_openings(const World& world, std::uint64_t since, const Filter* filter) {
    return world.changes().all_since(since, [&](const Change& change) {
      return !(change.effect.cheaper || change.kind == Change::Kind::node) ||
             world.list_nodes(change.felt_under(filter), blocks_);
    });
  }

  /// Takes nodes off the list for `visit(node)`, which returns its work. Returns whether none is left.
  template <class Visit>
  bool drain(Budget& budget, Visit visit) {
    constexpr std::uint64_t idle_visits_per_work = 16;
    for (std::uint64_t visits = 1; !blocks_.empty() && !budget.spent(); ++visits) {
      NodeBlock& block = blocks_.back();
      const std::uint32_t last = --block.count;
      const NodeId node = block.first + last / block.width * block.stride + last % block.width;
      if (last == 0) blocks_.pop_back();
      budget.spend(visit(node) + (visits % idle_visits_per_work == 0 ? 1 : 0));
    }
    return blocks_.empty();
  }

private:
  Vector<NodeBlock> blocks_;
};

} // namespace cairn
