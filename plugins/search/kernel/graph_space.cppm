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

  void aim(const Query& query) {
    graph_ = &world_.graph();
    positions_ = graph_->positions();
    goal_ = query.goal.point;
    rate_ = estimates_ ? world_.costs().cost_per_distance() : 0;
    ends_ = EdgeEnds(*graph_, query.start, query.goal, scratch_, query.filter);
    filter_ = query.filter;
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

  Estimates follow_edits(const Query& /*query*/) {
    graph_ = &world_.graph();
    positions_ = graph_->positions();
    if (world_.least_cost_rate() >= rate_) return Estimates::kept;
    rate_ = world_.least_cost_rate();
    return Estimates::changed;
  }
  bool ends_stand(const Query& query) {
    const auto exists = [&](const Anchor& end) {
      return contains(end.node) && (!end.on_edge() || contains(end.other));
    };
    return exists(query.start) && exists(query.goal) &&
           ends_ == EdgeEnds(*graph_, query.start, query.goal, scratch_, filter_);
  }

  /// A mended search's cost is a lower bound, so a route that has not grown dearer is the shortest.
  bool still_holds(std::span<const NodeId> nodes, double cost) {
    return ends_.cost_via(*graph_, nodes, scratch_) <= cost * (1 + 1e-12);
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
    if (positions_ != nullptr) return rate_ * distance(positions_[node], goal_);
    return rate_ * distance(graph_->position(node), goal_);
  }

  inline void prefetch_node(NodeId node) const {
    if (rate_ != 0 && positions_ != nullptr) prefetch(positions_ + node);
  }

  inline void expect(NodeId node) const { graph_->expect(node); }
  [[nodiscard]] inline double finish_cost(NodeId node) const { return ends_.cost_from(node); }
  inline std::uint32_t tie(NodeId node) { return ties_(node); }

private:
  const GraphWorld& world_;
  const Graph* graph_;
  const Vec3* positions_ = nullptr;
  bool estimates_;
  Vec3 goal_;
  double rate_ = 0;
  EdgeEnds ends_;
  TieBreaker ties_;
  const Filter* filter_ = nullptr;
  Vector<Arc> scratch_;
  Vector<Arc> kept_;
};

} // namespace cairn
