export module cairn.graph:world;

import cairn.core;
import cairn.std;
import :cost_profile;
import :shortcuts;
import :storage;

export extern "C++" {
  namespace cairn {

  class Locator;

  /// Hears of changes to a graph's shape while they are made, as an index must: whatever moves is withdrawn
  /// first and placed again afterwards. Most readers are better served by `World::changes`.
  class GraphObserver {
  public:
    virtual ~GraphObserver() = default;
    /// Called while the nodes are still where they were.
    virtual void withdraw(NodePair pair) = 0;
    virtual void place(NodePair pair) = 0;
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
  ~GraphWorld() override;

  [[nodiscard]] inline const Graph& graph() const { return *graph_; }
  [[nodiscard]] inline const CostProfile& costs() const { return costs_; }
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

  /// Its spatial indexes.
  [[nodiscard]] inline Locator& locator() { return *locator_; }
  [[nodiscard]] inline const Locator& locator() const { return *locator_; }
  /// There is one such observer at most; null ends the observation.
  void observe(GraphObserver* observer) { observers_[1] = observer; }
  [[nodiscard]] inline const ShortcutJournal& shortcuts() const { return shortcuts_; }

  /// Tables by node should have room for so many.
  [[nodiscard]] inline std::size_t expected_nodes() const {
    return std::max<std::size_t>(expected_nodes_, graph_->id_limit());
  }

  [[nodiscard]] Owned<WorldContext> make_context() const final;
  void make_room(std::size_t nodes) override;
  bool list_nodes(const Change& change, Vector<NodeBlock>& nodes) const final;
  Status locate_end(const Request& request, End::Role role, Anchor& anchor, Vector<Arc>& scratch) const final;
  [[nodiscard]] bool still_located(const Request& request, End::Role role, const Anchor& anchor, bool moved,
                                   std::uint64_t since, Vector<Arc>& scratch) const final;
  bool list_places(const GoalArea& area, const Filter* filter, std::size_t& next, Vector<Anchor>& places,
                   Budget& budget) const final;
  bool prepare_to_locate(End::Kind kind, Budget& budget) final;
  [[nodiscard]] NodeId node_limit() const final { return graph_->id_limit(); }
  [[nodiscard]] std::optional<Vec3> position_of(NodeId node) const final;
  [[nodiscard]] double edge_cost(NodeId from, NodeId to, const Filter* filter,
                                 Vector<Arc>& scratch) const final;
  [[nodiscard]] bool may_reach(const Anchor& start, const Anchor& goal) const final {
    return may_connect(start.node, goal.node);
  }
  std::size_t label_components() override;
  bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const final;
  [[nodiscard]] double least_cost_rate() const final { return costs_.cost_per_distance(); }
  [[nodiscard]] double least_cost_by_way_of(const Change& change, const PathEnds& ends) const final;
  void depart(const Walker& walker, Request& request) const final;
  void lay_course(const Walker& walker, const Request& request, const RouteKey& ends, const Path& path,
                  Vec3 target) const final;
  [[nodiscard]] bool is_open(const Walker& walker, double until) const final;
  [[nodiscard]] bool is_as_planned(const Walker& walker, double until) const final;
  [[nodiscard]] WayAhead way_ahead(const Course& course) const final;
  void write(ByteWriter& writer) const final;

protected:
  explicit GraphWorld(Memory memory);

  template <class... Pair>
  inline void announce(void (GraphObserver::*event)(Pair...), Pair... pair) {
    for (GraphObserver* observer : observers_)
      if (observer != nullptr) (observer->*event)(pair...);
  }

  const Graph* graph_ = nullptr;
  std::size_t node_count_ = 0;
  CostProfile costs_;
  ComponentLabels components_;
  Vector<ComponentLabels::Label> labels_;
  PooledLists<NodeId> sources_;

private:
  /// Its nodes exist, and its point is where they put it.
  [[nodiscard]] bool stands(const Anchor& anchor) const;

  std::size_t expected_nodes_ = 0;
  Owned<Locator> locator_;
  /// The locator, and the host's.
  std::array<GraphObserver*, 2> observers_;
  ShortcutJournal shortcuts_{changes(), 0};
};

Result<> check_position(Vec3 position);
Result<> check_cost(double cost);
Error unknown_node(NodeId node);

} // namespace cairn

template <>
inline constexpr cairn::WorldKind cairn::kind_of<cairn::GraphWorld> = cairn::WorldKind::graph;
