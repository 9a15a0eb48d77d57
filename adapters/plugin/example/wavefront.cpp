// A search plugin with no priority queue. It spreads in waves, and visits a node again when a cheaper way to
// it turns up.
#include <algorithm>
#include <cstdint>

import cairn;

using namespace cairn;

namespace {

/// One thread's search. Its vectors keep their room, so a warm query allocates nothing.
class WavefrontContext final : public SearchContext {
public:
  WavefrontContext(const GraphWorld& world, Memory memory)
      : world_(world), records_(memory), wave_(memory), next_wave_(memory), scratch_(memory) {}

  void start(const Query& query) override {
    // The ends may lie on edges. EdgeEnds gives the nodes next to them, and the cost of getting there.
    ends_ = EdgeEnds(world_.graph(), query.start, query.goal, scratch_);
    trace_ = query.trace;
    records_.assign(world_.graph().id_limit(), Record());
    wave_.clear();
    next_wave_.clear();
    wave_.reserve(records_.size());
    next_wave_.reserve(records_.size());
    best_ = ends_.direct;
    last_ = no_node;
    expanded_ = 0;
    for (const Gate& entry : ends_.entries) reach(entry.node, no_node, entry.cost);
  }

  Status step(Budget& budget) override {
    while (!wave_.empty() || !next_wave_.empty()) {
      if (budget.spent()) return Status::in_progress;
      budget.spend(1);
      if (wave_.empty()) wave_.swap(next_wave_);
      expand(wave_.back());
      wave_.pop_back();
    }
    return best_ < infinity ? Status::success : Status::no_path;
  }

  void write_route(Path& path) override {
    path.cost = best_;
    for (NodeId node = last_; node != no_node; node = records_[node].parent) path.nodes.push_back(node);
    std::reverse(path.nodes.begin(), path.nodes.end());
  }

  [[nodiscard]] std::uint64_t expanded() const override { return expanded_; }

private:
  struct Record {
    double cost = infinity;
    NodeId parent = no_node;
    bool waiting = false;
  };

  void expand(NodeId node) {
    ++expanded_;
    records_[node].waiting = false;
    const double cost = records_[node].cost;
    if (trace_ != nullptr) trace_->closed(node, cost);
    if (const double total = cost + ends_.cost_from(node); total < best_) {
      best_ = total;
      last_ = node;
    }
    for (const Arc& arc : world_.graph().arcs_from(node, scratch_)) reach(arc.target, node, cost + arc.cost);
  }

  void reach(NodeId node, NodeId parent, double cost) {
    if (cost >= best_ || cost >= records_[node].cost) return;
    const bool waiting = records_[node].waiting;
    records_[node] = {cost, parent, true};
    if (!waiting) next_wave_.push_back(node);
    if (trace_ != nullptr)
      waiting ? trace_->improved(node, parent, cost) : trace_->opened(node, parent, cost);
  }

  const GraphWorld& world_;
  EdgeEnds ends_;
  SearchTrace* trace_ = nullptr;
  Vector<Record> records_;
  Vector<NodeId> wave_;
  Vector<NodeId> next_wave_;
  Vector<Arc> scratch_;
  double best_ = infinity;
  NodeId last_ = no_node;
  std::uint64_t expanded_ = 0;
};

/// What all threads share. A search that precomputes would keep its tables here.
class Wavefront final : public Search {
public:
  // The registry has checked that the world is of a kind that the plugin declares.
  Wavefront(const Setup& setup, const Settings& /*settings*/)
      : world_(*setup.world.as<GraphWorld>()), memory_(setup.memory) {}

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<WavefrontContext>(memory_, world_, memory_);
  }

private:
  const GraphWorld& world_;
  Memory memory_;
};

} // namespace

Result<> register_wavefront(Registry& registry) {
  return registry.add(
      Plugin::of<Search, Wavefront>({.name = "wavefront",
                                     .description = "Spreads in waves, with no priority queue",
                                     .worlds = WorldKind::graph}));
}
