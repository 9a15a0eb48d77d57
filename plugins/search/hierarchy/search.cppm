export module cairn.hierarchy:search;

import cairn.core;
import cairn.graph;
import cairn.kernel;
import cairn.search;
import cairn.std;
import :ranked_graph;

export namespace cairn::hierarchy {

/// Climbs from both ends until the two meet or reach the core, whose table joins them.
class Climb {
public:
  explicit Climb(Memory memory) : sides_{Side(memory), Side(memory)}, hops_(memory), jobs_(memory) {}

  void start(const RankedGraph& graph, const EdgeEnds& ends, SearchTrace* trace) {
    graph_ = &graph;
    trace_ = trace;
    best_ = ends.direct;
    meeting_ = {no_node, no_node};
    expanded_ = 0;
    for (std::size_t down = 0; down < 2; ++down) {
      Side& side = sides_[down];
      side.records.clear(graph.ids.size());
      side.open.clear();
      side.in_core.clear();
      for (const Gate& gate : down != 0 ? ends.exits : ends.entries)
        if (gate.cost < infinity) reach(side, graph.ranks[gate.node], no_node, gate.cost);
    }
  }

  /// Returns whether the search is over.
  bool run(Budget& budget) {
    for (;; ++expanded_) {
      auto down = static_cast<std::size_t>(expanded_ % 2);
      if (!has_next(sides_[down])) down ^= 1U;
      if (!has_next(sides_[down])) break;
      if (budget.spent()) return false;
      budget.spend(1);
      expand(down);
    }
    cross_core();
    return true;
  }

  /// Infinite if there is no path.
  [[nodiscard]] inline double cost() const { return best_; }
  [[nodiscard]] inline std::uint64_t expanded() const { return expanded_; }

  /// Into an empty list.
  void write_nodes(Vector<NodeId>& nodes) {
    if (meeting_[0] == no_node) return;
    const RankedGraph& graph = *graph_;
    hops_.clear();
    // From the goal's side of the meeting back to the start, each with the run by which it is entered.
    Rank node = meeting_[1];
    while (node != meeting_[0]) {
      const Rank parent = graph.first_core + graph.core_parents[graph.core_place(meeting_[0], node)];
      hops_.push_back({node, graph.run_to(parent, false, node), false});
      node = parent;
    }
    for (Rank parent = 0; (parent = sides_[0].records[node].parent) != no_node; node = parent)
      hops_.push_back({node, graph.run_to(parent, false, node), false});
    hops_.push_back({node, Runs::none, false});
    std::reverse(hops_.begin(), hops_.end());
    node = meeting_[1];
    for (Rank parent = 0; (parent = sides_[1].records[node].parent) != no_node; node = parent)
      hops_.push_back({parent, graph.run_to(parent, true, node), true});

    std::size_t count = 0;
    for (const Hop& hop : hops_) count += graph.runs.length(hop.run) + 1;
    nodes.resize(count);
    jobs_.clear();
    std::uint32_t written = 0;
    for (const Hop& hop : hops_) {
      jobs_.push_back({hop.run, written, hop.reversed});
      written += graph.runs.length(hop.run);
      nodes[written++] = graph.ids[hop.node];
    }
    graph.runs.unpack(jobs_, nodes.data());
    if (graph.has_free_arc) cut_loops(nodes);
  }

private:
  struct Side {
    explicit Side(Memory memory) : records(memory), open(memory), in_core(memory) {}

    NodeArray records;
    MinHeap<OpenNode> open;
    Vector<Rank> in_core;
  };

  struct Hop {
    Rank node;
    Runs::Run run;
    bool reversed;
  };

  [[gnu::always_inline]] inline void reach(Side& side, Rank node, Rank parent, double cost) {
    if (!side.records.improved_by(node, cost)) return;
    const bool unseen = side.records.state(node) == NodeState::unseen;
    side.records.open(node, parent, cost);
    if (node < graph_->first_core) {
      side.open.push({cost, node, node});
      prefetch(graph_->steps.data() + graph_->bounds[node].first);
    } else if (unseen) {
      side.in_core.push_back(node);
    }
    if (trace_ != nullptr) [[unlikely]]
      report(node, parent, cost, unseen);
  }

  void report(Rank node, Rank parent, double cost, bool unseen) {
    const NodeId from = parent != no_node ? graph_->ids[parent] : no_node;
    unseen ? trace_->opened(graph_->ids[node], from, cost) : trace_->improved(graph_->ids[node], from, cost);
  }

  inline bool has_next(Side& side) const {
    while (!side.open.empty() && side.records.state(side.open.top().node) == NodeState::closed)
      side.open.pop();
    return !side.open.empty() && side.open.top().priority < best_;
  }

  inline void expand(std::size_t down) {
    Side& side = sides_[down];
    const Rank node = side.open.top().node;
    const double cost = side.open.top().priority;
    side.open.pop();
    side.records.close(node);
    if (trace_ != nullptr) trace_->closed(graph_->ids[node], cost);
    if (const NodeArray& other = sides_[down ^ 1U].records;
        other.state(node) != NodeState::unseen && cost + other[node].cost < best_) {
      best_ = cost + other[node].cost;
      meeting_ = {node, node};
    }
    // If a higher node leads here more cheaply, no shortest path climbs through this one.
    int stalled = 0;
    for (const Step& step : graph_->steps_at(node, down == 0))
      stalled |= static_cast<int>(side.records.state(step.target) != NodeState::unseen) &
                 static_cast<int>(side.records[step.target].cost + step.cost < cost);
    if (stalled != 0) return;
    for (const Step& step : graph_->steps_at(node, down != 0))
      reach(side, step.target, node, cost + step.cost);
  }

  void cross_core() {
    for (const Rank from : sides_[0].in_core) {
      const double there = sides_[0].records[from].cost;
      if (there >= best_) continue;
      const double* const row = graph_->core_costs.data() + graph_->core_place(from, graph_->first_core);
      for (const Rank to : sides_[1].in_core) {
        const double cost = there + row[to - graph_->first_core] + sides_[1].records[to].cost;
        if (cost >= best_) continue;
        best_ = cost;
        meeting_ = {from, to};
      }
    }
  }

  /// Two shortcuts may pass the same node if the way round is free.
  void cut_loops(Vector<NodeId>& nodes) {
    NodeArray& last_visits = sides_[0].records;
    last_visits.clear(graph_->ids.size());
    for (std::size_t at = 0; at < nodes.size(); ++at)
      last_visits.open(graph_->ranks[nodes[at]], static_cast<NodeId>(at), 0);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < nodes.size();
         at = last_visits[graph_->ranks[nodes[at]]].parent + std::size_t{1})
      nodes[kept++] = nodes[at];
    nodes.resize(kept);
  }

  const RankedGraph* graph_ = nullptr;
  SearchTrace* trace_ = nullptr;
  /// Up from the start, and up from the goal against the arcs.
  std::array<Side, 2> sides_;
  double best_ = infinity;
  /// Where each side's climb ends. They differ only in the core.
  std::array<Rank, 2> meeting_{};
  std::uint64_t expanded_ = 0;
  Vector<Hop> hops_;
  Vector<Runs::Job> jobs_;
};

} // namespace cairn::hierarchy
