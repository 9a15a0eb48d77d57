export module cairn.graph:world;

import cairn.core;
import cairn.std;
import :cost_profile;
import :journal;
import :storage;

export extern "C++" {
  namespace cairn {

  /// Hears of changes to a graph's shape. Whatever moves is withdrawn first and placed again afterwards.
  class GraphObserver {
  public:
    virtual ~GraphObserver() = default;
    /// Called while the nodes are still where they were.
    virtual void withdraw(Link link) = 0;
    virtual void place(Link link) = 0;
    /// The edit is over, and the graph is whole again.
    virtual void settle() = 0;
    /// Anything may have changed.
    virtual void reset() = 0;
  };

  } // namespace cairn
}

export namespace cairn {

/// A graph, with the facts about it that searches and caches rely on.
class GraphWorld : public World {
public:
  [[nodiscard]] inline const Graph& graph() const { return *graph_; }
  [[nodiscard]] inline const CostProfile& costs() const { return costs_; }
  [[nodiscard]] inline const ShortcutJournal& shortcuts() const { return shortcuts_; }
  [[nodiscard]] inline std::size_t node_count() const { return node_count_; }
  [[nodiscard]] inline std::size_t arc_count() const { return costs_.arc_count(); }
  [[nodiscard]] inline bool contains(NodeId node) const {
    return node < labels_.size() && graph_->contains(node);
  }

  /// Cairn's own graph does; a borrowed one does not.
  [[nodiscard]] inline bool knows_sources() const { return sources_.size() > 0; }
  /// The source of each arc that arrives, in no order. Valid until the next edit.
  [[nodiscard]] inline std::span<const NodeId> sources_of(NodeId node) const {
    return knows_sources() ? sources_[node] : std::span<const NodeId>();
  }

  /// False only if no path joins the nodes, in either direction.
  [[nodiscard]] inline bool may_connect(NodeId a, NodeId b) const {
    return components_.root(labels_[a]) == components_.root(labels_[b]);
  }

  /// Labels every node afresh, and returns the number of connected parts, ignoring direction.
  std::size_t label_components();

  /// There is one observer at most; null ends the observation.
  void observe(GraphObserver* observer) { observer_ = observer; }

protected:
  explicit GraphWorld(Memory memory)
      : World(WorldKind::graph), memory_(memory), costs_(memory), shortcuts_(memory), components_(memory),
        labels_(memory), sources_(memory) {}
  ~GraphWorld() = default;

  Memory memory_;
  const Graph* graph_ = nullptr;
  GraphObserver* observer_ = nullptr;
  std::size_t node_count_ = 0;
  CostProfile costs_;
  ShortcutJournal shortcuts_;
  ComponentLabels components_;
  Vector<ComponentLabels::Label> labels_;
  PooledLists<NodeId> sources_;
};

Result<> check_position(Vec3 position);
Result<> check_cost(double cost);
Error unknown_node(NodeId node);

} // namespace cairn
