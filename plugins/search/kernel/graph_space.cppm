export module cairn.kernel:graph_space;

import cairn.core;
import cairn.graph;
import cairn.search;
import cairn.std;
import :node_array;
import :style;

export namespace cairn {

/// A graph as the kernel sees it: arcs straight from the storage, and ends that may lie on edges. The
/// estimate is the straight distance, scaled by the cheapest rate in the graph so that it never
/// overestimates.
class GraphSpace {
public:
  GraphSpace(const World& world, Memory memory, SearchStyle style = {})
      : world_(*world.as<GraphWorld>()), graph_(&world_.graph()),
        estimates_(style.heuristic != Heuristic::none), ties_(style.ties == Ties::recent), scratch_(memory),
        kept_(memory) {}

  /// It may move between slices without an edit, as when room is made.
  inline void find_storage() {
    graph_ = &world_.graph();
    positions_ = graph_->positions();
  }

  void aim(const Query& query) {
    find_storage();
    goal_ = query.goal.point;
    rate_ = estimates_ ? world_.costs().cost_per_distance() : 0;
    filter_ = query.filter;
    area_ = query.area;
    within_ = area_ ? area_->within : 0;
    ends_ = ends_of(query);
    ties_.restart();
  }

  [[nodiscard]] inline const GraphWorld& world() const { return world_; }
  [[nodiscard]] inline const EdgeEnds& ends() const { return ends_; }
  [[nodiscard]] inline std::size_t id_limit() const { return world_.graph().id_limit(); }
  [[nodiscard]] inline std::size_t node_count() const { return world_.node_count(); }
  [[nodiscard]] inline bool contains(NodeId node) const { return world_.contains(node); }
  [[nodiscard]] inline Vec3 position(NodeId node) const { return world_.graph().position(node); }
  [[nodiscard]] double typical_step() const { return world_.costs().typical_cost(); }
  [[nodiscard]] inline double direct_cost() const { return ends_.direct; }
  [[nodiscard]] inline std::span<const Gate> seeds() const { return ends_.entries; }
  /// The path holds the search's nodes and cost, which on a graph are final.
  void finish_route(Path& /*path*/) const {}
  Anchor exit_of(const Path& path) {
    return path.nodes.empty() ? direct_exit_ : way_into_area(path.nodes.back()).exit;
  }

  Estimates follow_edits(const Query& /*query*/) {
    find_storage();
    if (world_.least_cost_rate() >= rate_) return Estimates::kept;
    rate_ = world_.least_cost_rate();
    return Estimates::changed;
  }
  bool ends_stand(const Query& query) {
    const auto exists = [&](const Anchor& end) {
      return contains(end.node) && (!end.on_edge() || contains(end.other));
    };
    return exists(query.start) && (area_ || exists(query.goal)) && ends_ == ends_of(query);
  }

  /// A mended search's cost is a lower bound, so a route that has not grown dearer is the shortest.
  bool still_holds(std::span<const NodeId> nodes, double cost) {
    const double now = area_ && !nodes.empty() ? cost_to_last(nodes) + finish_cost(nodes.back())
                                               : ends_.cost_via(*graph_, nodes, scratch_);
    return now <= cost * (1 + 1e-12);
  }
  bool leads(NodeId from, NodeId to) { return world_.edge_cost(from, to, filter_, scratch_) < infinity; }
  double cost_to_last(std::span<const NodeId> nodes) {
    EdgeEnds ends = ends_;
    ends.exits[0] = {nodes.back(), 0};
    return ends.cost_via(*graph_, nodes, scratch_);
  }

  inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& /*record*/) {
    const std::span<const Arc> arcs = graph_->arcs_from(node, scratch_);
    return filter_ == nullptr ? arcs : filtered(arcs, *filter_, kept_);
  }

  [[nodiscard, gnu::always_inline]] inline double estimate(NodeId node) const {
    if (rate_ == 0) return 0;
    const double away =
        positions_ != nullptr ? distance(positions_[node], goal_) : distance(graph_->position(node), goal_);
    return rate_ * std::max(away - within_, 0.0);
  }

  inline void prefetch_node(NodeId node) const {
    if (rate_ != 0 && positions_ != nullptr) prefetch(positions_ + node);
  }

  inline void expect(NodeId node) const { graph_->expect(node); }
  [[nodiscard]] inline double finish_cost(NodeId node) {
    if (area_) [[unlikely]]
      return way_into_area(node).cost;
    return ends_.cost_from(node);
  }
  inline std::uint32_t tie(NodeId node) { return ties_(node); }

private:
  struct WayIn {
    Anchor exit = {};
    double cost = infinity;
  };

  /// Along one arc at most.
  WayIn way_into_area(NodeId node) {
    if (!contains(node)) return {};
    const Vec3 here = graph_->position(node);
    if (area_->contains(here)) return {{here, node}, 0};
    WayIn best;
    for (const Arc& arc : arcs_from(node, {}))
      if (const std::optional<double> share = share_until(*area_, here, graph_->position(arc.target));
          share && *share * arc.cost < best.cost)
        best = {anchor_between(*graph_, node, arc.target, *share), *share * arc.cost};
    return best;
  }

  /// An area has no gates, but may begin on the start's own edge.
  EdgeEnds ends_of(const Query& query) {
    const Anchor& start = query.start;
    EdgeEnds ends(*graph_, start, area_ ? start : query.goal, scratch_, filter_);
    if (!area_) return ends;
    ends.exits = {};
    ends.direct = infinity;
    for (const Gate& gate : ends.entries) {
      if (gate.cost == infinity || !start.on_edge()) continue;
      const std::optional<double> share = share_until(*area_, start.point, graph_->position(gate.node));
      if (!share || *share == 1 || *share * gate.cost >= ends.direct) continue;
      ends.direct = *share * gate.cost;
      const double end = gate.node == start.node ? 0 : 1;
      direct_exit_ =
          anchor_between(*graph_, start.node, start.other, start.fraction + (end - start.fraction) * *share);
    }
    return ends;
  }

  const GraphWorld& world_;
  const Graph* graph_;
  const Vec3* positions_ = nullptr;
  bool estimates_;
  Vec3 goal_;
  std::optional<GoalArea> area_;
  double within_ = 0;
  Anchor direct_exit_;
  double rate_ = 0;
  EdgeEnds ends_;
  TieBreaker ties_;
  const Filter* filter_ = nullptr;
  Vector<Arc> scratch_;
  Vector<Arc> kept_;
};

} // namespace cairn
