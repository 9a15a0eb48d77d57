export module cairn.graph:borrowed_graph;

import cairn.core;
import cairn.std;
import :storage;
import :world;

export namespace cairn {

/// A host's graph, searched where it lies. The host reports each change before the next query.
class BorrowedGraph final : public GraphWorld {
public:
  /// Call `changed` before the first query. `graph` must outlive this.
  BorrowedGraph(const Graph& graph, Memory memory) : GraphWorld(memory), lent_(graph), scratch_(memory) {
    graph_ = &nothing_;
  }

  /// Checks and labels the whole graph. After a refusal no node can be searched until a call succeeds.
  Result<> changed() {
    forget();
    Result<> verdict;
    for_each_node(lent_, [&](NodeId node) {
      if (verdict) verdict = check_node(node);
    });
    if (!verdict) return verdict;
    graph_ = &lent_;
    for_each_node(*graph_, [&](NodeId /*node*/) { ++node_count_; });
    for_each_arc(*graph_, scratch_,
                 [&](NodeId from, const Arc& arc) { costs_.add(priced(arc), span_of(from, arc)); });
    label_components();
    return {};
  }

  /// Only the costs or tags of this node's outgoing arcs changed. It takes time in proportion to their
  /// number.
  Result<> costs_changed(NodeId node) {
    if (!contains(node)) return unknown_node(node);
    if (Result<> verdict = check_node(node); !verdict) {
      forget();
      return verdict;
    }
    advance_version();
    for (const Arc& arc : graph_->arcs_from(node, scratch_)) costs_.allow(priced(arc), span_of(node, arc));
    record(Change::of_node(node, {.cheaper = true, .dearer = true}));
    return {};
  }

private:
  /// Stands in for a graph that was refused, so that preprocessing and baking never follow its arcs.
  class Nothing final : public Graph {
  public:
    [[nodiscard]] NodeId id_limit() const override { return 0; }
    [[nodiscard]] Vec3 position(NodeId /*node*/) const override { return {}; }
    [[nodiscard]] std::span<const Arc> arcs_from(NodeId /*node*/, Vector<Arc>& /*scratch*/) const override {
      return {};
    }
  };

  /// A host's costs are taken as they are, whatever they claim to follow.
  static Arc priced(const Arc& arc) { return {arc.target, false, arc.cost}; }

  [[nodiscard]] double span_of(NodeId from, const Arc& arc) const {
    return distance(graph_->position(from), graph_->position(arc.target));
  }

  void forget() {
    graph_ = &nothing_;
    advance_version();
    forget_changes();
    costs_.clear();
    labels_.clear();
    node_count_ = 0;
    announce(&GraphObserver::reset);
  }

  Result<> check_node(NodeId node) {
    Result<> verdict = check_position(lent_.position(node));
    for (const Arc& arc : lent_.arcs_from(node, scratch_)) {
      if (!verdict) break;
      const bool lands = arc.target < lent_.id_limit() && lent_.contains(arc.target);
      note_tags(arc.tags);
      verdict = lands ? check_cost(arc.cost) : unknown_node(arc.target);
    }
    if (verdict) return {};
    return invalid_argument("at node " + std::to_string(node) + ": " + verdict.error().message);
  }

  const Graph& lent_;
  Nothing nothing_;
  Vector<Arc> scratch_;
};

} // namespace cairn
