module;
#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

export module cairn.kernel:graph_search;

import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.search;
import :best_first;
import :bucket_queue;
import :node_array;

export namespace cairn {

/// Makes the kernel Dijkstra's algorithm.
struct NoEstimate {
  inline void aim(const GraphWorld& /*world*/, const Query& /*query*/, const EdgeEnds& /*ends*/) {}
  inline void glimpse(NodeId /*node*/) const {}
  inline double operator()(NodeId /*node*/) const { return 0; }
};

/// The straight distance to the goal, scaled by the cheapest rate in the graph so that it never
/// overestimates.
class DistanceEstimate {
public:
  inline void aim(const GraphWorld& world, const Query& query, const EdgeEnds& /*ends*/) {
    graph_ = &world.graph();
    positions_ = graph_->positions();
    goal_ = query.goal.point;
    rate_ = world.costs().cost_per_distance();
  }

  inline void glimpse(NodeId node) const {
    if (positions_ != nullptr) prefetch(positions_ + node);
  }

  [[gnu::always_inline]] inline double operator()(NodeId node) const {
    if (positions_ != nullptr) return rate_ * distance(positions_[node], goal_);
    return rate_ * distance(graph_->position(node), goal_);
  }

private:
  const Graph* graph_ = nullptr;
  const Vec3* positions_ = nullptr;
  Vec3 goal_;
  double rate_ = 0;
};

/// A graph as the kernel sees it: arcs straight from the storage, and ends that may lie on edges.
template <class Estimate>
class GraphSpace {
public:
  GraphSpace(const GraphWorld& world, Memory memory, Estimate estimate = {})
      : world_(world), estimate_(estimate), scratch_(memory) {}

  void aim(const Query& query) {
    graph_ = &world_.graph();
    ends_ = EdgeEnds(*graph_, query.start, query.goal, scratch_);
    estimate_.aim(world_, query, ends_);
  }

  [[nodiscard]] const GraphWorld& world() const { return world_; }
  [[nodiscard]] const EdgeEnds& ends() const { return ends_; }

  inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& /*record*/) {
    return graph_->arcs_from(node, scratch_);
  }
  [[nodiscard, gnu::always_inline]] inline double estimate(NodeId node) const { return estimate_(node); }
  inline void glimpse(NodeId node) const { estimate_.glimpse(node); }
  inline void expect(NodeId node) const { graph_->expect(node); }
  [[nodiscard]] inline double finish_cost(NodeId node) const { return ends_.cost_from(node); }
  [[nodiscard]] inline std::uint32_t tie(NodeId node) const { return node; }

private:
  const GraphWorld& world_;
  const Graph* graph_ = nullptr;
  Estimate estimate_;
  EdgeEnds ends_;
  Vector<Arc> scratch_;
};

template <class Space, class Records = NodeArray, class Open = BucketQueue>
class GraphContext final : public SearchContext {
public:
  template <class... Arguments>
  GraphContext(const GraphWorld& world, Memory memory, const Arguments&... arguments)
      : space_(world, memory, arguments...), search_(memory) {}

  void start(const Query& query) override {
    space_.aim(query);
    // The slack keeps a path of exactly the promised cost, however its estimates round.
    const double promised = query.cost_bound * (1 + 1e-9) + std::numeric_limits<double>::min();
    const GraphWorld& world = space_.world();
    search_.reset(world.graph().id_limit(), world.costs().typical_cost(),
                  std::min(space_.ends().direct, promised), query.trace);
    for (const Gate& entry : space_.ends().entries) search_.seed(space_, entry.node, entry.cost);
  }

  Status step(Budget& budget) override {
    if (!search_.run(space_, budget)) return Status::in_progress;
    return search_.found() || space_.ends().direct < infinity ? Status::success : Status::no_path;
  }

  void write_route(Path& path) override {
    path.cost = search_.cost();
    search_.write_nodes(search_.last(), path.nodes);
  }

  [[nodiscard]] std::uint64_t expanded() const override { return search_.expanded(); }

private:
  Space space_;
  BestFirst<Records, Open> search_;
};

/// A search that precomputes nothing.
template <class Estimate>
class PlainSearch final : public Search {
public:
  PlainSearch(const Setup& setup, const Settings& /*settings*/)
      : world_(setup.world), memory_(setup.memory) {}

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<GraphContext<GraphSpace<Estimate>>>(memory_, static_cast<const GraphWorld&>(world_), memory_);
  }

private:
  const World& world_;
  Memory memory_;
};

} // namespace cairn
