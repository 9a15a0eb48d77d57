/// What the graph accelerators share: a compact copy of the graph, to preprocess in slices.
export module cairn.kernel.snapshot;

import cairn.core;
import cairn.kernel;
import cairn.std;

export namespace cairn {

/// A graph's arcs in both directions, without self loops. Nodes are numbered afresh so that neighbours lie
/// close together. The graph may change between slices: each arc is then as it was at some time since.
class GraphSnapshot {
public:
  GraphSnapshot(const World& world, Memory memory)
      : world_(world), id_limit_(world_.id_limit()), numbers_(memory), ids_(memory), trees_(memory),
        parts_(memory), first_out_(1, 0, memory), first_in_(memory), out_(memory), in_(memory),
        scratch_(memory) {
    ids_.reserve(world_.node_count());
    trees_.reserve(world_.node_count());
    first_out_.reserve(world_.node_count() + 1);
    out_.reserve(world_.arc_count());
  }

  /// Returns whether it is complete.
  bool advance(Budget& budget) {
    stages_.resume(budget)
        .fill(numbers_, id_limit_, no_node)
        .fill(first_in_, id_limit_ + std::size_t{2}, std::uint32_t{0})
        .repeat([&] { return ids_.size() + id_limit_; }, [&](std::size_t /*step*/) { return visit_next(); });
    stages_.sweep(size(), 32, [&](std::size_t node) { first_in_[node + 2] += first_in_[node + 1]; })
        .fill(in_, out_.size(), Arc())
        .sweep(size(), 4, [&](std::size_t node) {
          for (const Arc& arc : out_of(static_cast<NodeId>(node)))
            in_[first_in_[arc.target + 1]++] = {static_cast<NodeId>(node), false, arc.cost};
        });
    return stages_.done();
  }

  [[nodiscard]] inline std::size_t size() const { return ids_.size(); }
  [[nodiscard]] inline std::size_t arc_count() const { return out_.size(); }
  [[nodiscard]] inline NodeId id_limit() const { return id_limit_; }
  [[nodiscard]] inline NodeId id_of(NodeId node) const { return ids_[node]; }
  [[nodiscard]] inline std::span<const Arc> out_of(NodeId node) const {
    return {out_.data() + first_out_[node], out_.data() + first_out_[node + 1]};
  }
  /// Each has its source as its target.
  [[nodiscard]] inline std::span<const Arc> into(NodeId node) const {
    return {in_.data() + first_in_[node], in_.data() + first_in_[node + 1]};
  }
  /// Called for each index below `arc_count()`, it replaces every cost.
  template <class Price>
  void reprice(std::size_t index, Price price) {
    for (Arc* arc : {&out_[index], &in_[index]}) arc->cost = price(arc->cost);
  }
  /// The same for nodes that are joined, whatever the direction, and below `part_limit()`.
  [[nodiscard]] inline std::uint32_t part_of(NodeId node) const { return parts_.root(trees_[node]); }
  [[nodiscard]] inline std::size_t part_limit() const { return parts_.size(); }

private:
  void number(NodeId id, ComponentLabels::Label tree) {
    numbers_[id] = static_cast<NodeId>(ids_.size());
    ids_.push_back(id);
    trees_.push_back(tree);
  }

  /// Breadth first. Each step copies one node's arcs or, with none waiting, tries the next id as a root.
  std::uint64_t visit_next() {
    const std::size_t node = first_out_.size() - 1;
    if (node == ids_.size()) {
      const NodeId root = next_root_++;
      if (numbers_[root] == no_node && world_.contains(root)) number(root, parts_.make());
      return root % 32 == 0 ? 1 : 0;
    }
    constexpr std::size_t lookahead = 8;
    if (node + lookahead < ids_.size()) world_.expect(ids_[node + lookahead]);
    for (const Arc& arc : world_.arcs_from(ids_[node], scratch_)) {
      if (arc.target >= id_limit_ || arc.target == ids_[node]) continue;
      if (numbers_[arc.target] == no_node) number(arc.target, trees_[node]);
      const NodeId target = numbers_[arc.target];
      if (trees_[target] != trees_[node]) parts_.merge(trees_[target], trees_[node]);
      out_.emplace_back(target, false, arc.cost);
      ++first_in_[target + 2];
    }
    first_out_.push_back(static_cast<std::uint32_t>(out_.size()));
    return 1 + (first_out_[node + 1] - first_out_[node]) / 8;
  }

  Network world_;
  NodeId id_limit_;
  Stages stages_;
  NodeId next_root_ = 0;
  Vector<NodeId> numbers_;
  Vector<NodeId> ids_;
  Vector<ComponentLabels::Label> trees_;
  ComponentLabels parts_;
  Vector<std::uint32_t> first_out_;
  Vector<std::uint32_t> first_in_;
  Vector<Arc> out_;
  Vector<Arc> in_;
  Vector<Arc> scratch_;
};

} // namespace cairn
