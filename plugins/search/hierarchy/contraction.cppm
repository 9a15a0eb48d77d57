export module cairn.hierarchy:contraction;

import cairn.core;
import cairn.graph;
import cairn.kernel;
import cairn.kernel.scrap_heap;
import cairn.kernel.snapshot;
import cairn.std;
import :ranked_graph;

export namespace cairn::hierarchy {

/// Takes nodes out of a graph, the least important first, and bridges each with the shortcuts that keep
/// all distances.
class Contraction {
public:
  /// The result's longest lists grow on the scrap heap, and move to its own memory at the end.
  Contraction(const World& world, RankedGraph& result, ScrapHeap& scrap)
      : result_(result), scrap_(scrap), graph_(make<GraphSnapshot>(memory_, world, memory_)),
        neighbours_(memory_), nodes_(memory_), order_(memory_), open_(memory_), bridges_(memory_),
        shared_(memory_) {
    result.steps = Vector<Step>(memory_);
    result.runs = Runs(memory_);
  }

  /// Returns whether it has ended, for the graph as it was at some time since this was made.
  bool advance(Budget& budget) {
    const std::uint64_t before = budget.left();
    stages_.resume(budget)
        .until([&](Budget& slice) { return graph_->advance(slice); })
        .once([&] { make_room(); })
        .fill(nodes_, size_, Node())
        .fill(result_.ranks, id_limit_, no_node)
        .repeat([&] { return size_; },
                [&](std::size_t node) { return copy_neighbours(static_cast<NodeId>(node)); })
        .once([&] { scrap_.discard(graph_); })
        .until([&](Budget& slice) { return scrap_.clear(slice); })
        .until([&](Budget& slice) { return judge_all(slice); })
        .until([&](Budget& slice) { return contract_down_to_core(slice); });
    if (!too_dense_)
      stages_.once([&] { result_.first_core = static_cast<Rank>(result_.ids.size()); })
          .until([&](Budget& slice) { return list_core(slice); })
          .sweep(result_.steps.size(), 8,
                 [&](std::size_t at) { result_.steps[at].target = nodes_[result_.steps[at].target].rank; })
          .until([&](Budget& slice) { return trim(result_.steps, trimmed_steps_, slice); })
          .until([&](Budget& slice) { return trim(result_.runs.words, trimmed_words_, slice); })
          .repeat([&] { return result_.core_size(); },
                  [&](std::size_t /*row*/) { return result_.add_core_row(open_); });
    work_done_ += before - budget.left();
    return stages_.done();
  }

  /// It gave up, since shortcuts multiplied without end.
  [[nodiscard]] bool too_dense() const { return too_dense_; }
  [[nodiscard]] std::uint64_t work_done() const { return work_done_; }

private:
  /// A node with more neighbours is left to the core.
  static constexpr std::size_t most_neighbours = 72;
  /// For each arc and node of the graph.
  static constexpr std::uint64_t most_work = 750;
  /// A node's turn begins in memory that is not at hand.
  static constexpr std::uint64_t work_per_turn = 3;
  static constexpr std::size_t most_settled = 200;
  /// The core's table then takes about 22 bytes for each node of the graph.
  static constexpr double core_per_root = 1.5;
  /// In a node's importance, of the shortcuts that it needs, beside its level and their lengths.
  static constexpr double weight_of_count = 4;

  /// Both directions between two nodes that remain. One that is absent costs infinity.
  struct Neighbour {
    NodeId other = no_node;
    /// How many arcs it stands for, roughly.
    std::uint32_t hops = 1;
    /// The node that a shortcut bridges.
    NodeId out_middle = no_node;
    NodeId in_middle = no_node;
    double out = infinity;
    double in = infinity;
  };

  struct Node {
    /// In the current search for witnesses: its cost, and that by way of the node to be bridged.
    double cost = 0;
    double bridged = 0;
    std::uint32_t stamp = 0;
    std::uint32_t level = 0;
    NodeId id = no_node;
    Rank rank = no_node;
  };

  struct Bridge {
    NodeId from;
    NodeId to;
    std::uint32_t hops;
    double cost;
  };

  void make_room() {
    size_ = graph_->size();
    id_limit_ = graph_->id_limit();
    work_left_ = Budget(most_work * (size_ + graph_->arc_count()));
    neighbours_.reserve(size_, 4 * graph_->arc_count() + 4 * size_);
    neighbours_.reserve_spares(2 * size_);
    order_.reserve(size_);
    result_.ids.reserve(size_);
    result_.bounds.reserve(size_ + 1);
    result_.steps.reserve(2 * graph_->arc_count());
    result_.runs.words.reserve(8 * graph_->arc_count());
  }

  /// Returns its work.
  std::uint64_t copy_neighbours(NodeId node) {
    neighbours_.add_list();
    nodes_[node].id = graph_->id_of(node);
    ++stamp_;
    const auto neighbour_for = [&](const Arc& arc) -> Neighbour& {
      Node& other = nodes_[arc.target];
      if (std::exchange(other.stamp, stamp_) != stamp_) {
        other.cost = static_cast<double>(neighbours_[node].size()); // Where its neighbour lies.
        neighbours_.push(node, {arc.target});
      }
      result_.has_free_arc = result_.has_free_arc || arc.cost == 0;
      return neighbours_[node][static_cast<std::size_t>(other.cost)];
    };
    for (const Arc& arc : graph_->out_of(node))
      if (Neighbour& neighbour = neighbour_for(arc); arc.cost < neighbour.out) neighbour.out = arc.cost;
    for (const Arc& arc : graph_->into(node))
      if (Neighbour& neighbour = neighbour_for(arc); arc.cost < neighbour.in) neighbour.in = arc.cost;
    for (const Neighbour& neighbour : neighbours_[node]) two_way_ = two_way_ && neighbour.in == neighbour.out;
    return 1 + neighbours_[node].size();
  }

  void charge(Budget& budget, std::uint64_t more_work) {
    constexpr std::uint64_t neighbours_per_work = 5;
    const std::uint64_t work = more_work + looked_at_ / neighbours_per_work;
    looked_at_ %= neighbours_per_work;
    work_left_.spend(work);
    budget.spend(work);
  }

  /// Lists the shortcuts from one neighbour for which there is no other way as short. A search that stops
  /// early only adds some that were not needed.
  void find_bridges(NodeId node, const Neighbour& entry, std::span<const Neighbour> exits) {
    const auto leads_on = [&](const Neighbour& exit) {
      return exit.out < infinity && exit.other != entry.other;
    };
    ++stamp_;
    std::size_t unproven = 0;
    double furthest = 0;
    for (const Neighbour& exit : exits) {
      if (!leads_on(exit)) continue;
      Node& target = nodes_[exit.other];
      target = {infinity, entry.in + exit.out, stamp_, target.level, target.id};
      furthest = std::max(furthest, target.bridged);
      ++unproven;
    }
    for (const NodeId barred : {node, entry.other}) {
      nodes_[barred].stamp = stamp_;
      nodes_[barred].cost = 0;
    }
    open_.clear();
    open_.push({0, entry.other, 0});
    for (std::size_t settled = 0; unproven > 0 && settled < most_settled && !open_.empty(); ++settled) {
      const OpenNode next = open_.top();
      open_.pop();
      if (next.priority > nodes_[next.node].cost) continue;
      looked_at_ += neighbours_[next.node].size() + 4;
      for (const Neighbour& neighbour : neighbours_[next.node]) {
        const double cost = next.priority + neighbour.out;
        if (cost > furthest) continue;
        Node& target = nodes_[neighbour.other];
        if (target.stamp != stamp_) {
          target.stamp = stamp_;
          target.bridged = -1;
        } else if (cost >= target.cost) {
          continue;
        }
        target.cost = cost;
        if (cost <= target.bridged) {
          target.bridged = -1;
          --unproven;
        }
        open_.push({cost, neighbour.other, neighbour.other});
      }
    }
    for (const Neighbour& exit : exits)
      if (leads_on(exit) && nodes_[exit.other].bridged >= 0)
        bridges_.push_back({entry.other, exit.other, entry.hops + exit.hops, entry.in + exit.out});
  }

  /// Leaves in `bridges_` what taking the node out would add. On a two-way graph, each stands for both ways.
  /// Nothing, if it has paused.
  std::optional<OpenNode> judge(NodeId node, Budget& budget) {
    const std::span<const Neighbour> neighbours = neighbours_[node];
    if (budget.spent()) return std::nullopt;
    if (entries_judged_ == 0) bridges_.clear();
    const std::uint32_t tie = node * 0x9e3779b9U; // Equal nodes in a row would otherwise form one long chain.
    if (neighbours.size() > most_neighbours) return OpenNode{infinity, node, tie};
    for (std::size_t& at = entries_judged_; at < neighbours.size(); ++at, charge(budget, 0)) {
      if (budget.spent()) return std::nullopt;
      if (neighbours[at].in < infinity)
        find_bridges(node, neighbours[at], two_way_ ? neighbours.subspan(at + 1) : neighbours);
    }
    entries_judged_ = 0;
    double removed = 0;
    double removed_hops = 0;
    for (const Neighbour& neighbour : neighbours) {
      const int ways = two_way_ || neighbour.in == infinity || neighbour.out == infinity ? 1 : 2;
      removed += ways;
      removed_hops += ways * static_cast<double>(neighbour.hops);
    }
    double added_hops = 0;
    for (const Bridge& bridge : bridges_) added_hops += bridge.hops;
    return OpenNode{nodes_[node].level +
                        weight_of_count * static_cast<double>(bridges_.size()) / (removed + 1) +
                        added_hops / (removed_hops + 1),
                    node, tie};
  }

  bool judge_all(Budget& budget) {
    for (; order_.size() < size_; charge(budget, work_per_turn)) {
      const std::optional<OpenNode> judged = judge(static_cast<NodeId>(order_.size()), budget);
      if (!judged) return false;
      order_.push(*judged);
    }
    return true;
  }

  Neighbour& neighbour_between(NodeId from, NodeId to) {
    looked_at_ += neighbours_[from].size();
    for (Neighbour& neighbour : neighbours_[from])
      if (neighbour.other == to) return neighbour;
    neighbours_.push(from, {to});
    return neighbours_[from].back();
  }

  void add_shortcut(NodeId from, NodeId to, NodeId middle, const Bridge& bridge) {
    Neighbour& forth = neighbour_between(from, to);
    if (bridge.cost >= forth.out) return;
    forth = {to, bridge.hops, middle, forth.in_middle, bridge.cost, forth.in};
    Neighbour& back = neighbour_between(to, from);
    back = {from, bridge.hops, back.out_middle, middle, back.out, bridge.cost};
  }

  /// A node's importance is looked at again only when its turn comes.
  bool contract_down_to_core(Budget& budget) {
    const auto core =
        std::min(static_cast<std::size_t>(core_per_root * std::sqrt(static_cast<double>(size_))),
                 RankedGraph::max_core);
    for (; order_.size() > core; charge(budget, work_per_turn)) {
      const NodeId node = order_.top().node;
      const std::optional<OpenNode> judged = judge(node, budget);
      if (!judged) return false;
      order_.pop();
      const bool overtaken = !order_.empty() && order_.top() < *judged;
      if (overtaken || judged->priority == infinity || work_left_.spent()) {
        order_.push(*judged);
        if (overtaken && !work_left_.spent()) continue;
        too_dense_ = order_.size() > std::min(2 * core, RankedGraph::max_core);
        return true;
      }
      store_steps(node, true);
      for (const Bridge& bridge : bridges_) {
        add_shortcut(bridge.from, bridge.to, node, bridge);
        if (two_way_) add_shortcut(bridge.to, bridge.from, node, bridge);
      }
      for (const Neighbour& neighbour : neighbours_[node]) {
        const Neighbour& back = neighbour_between(neighbour.other, node);
        neighbours_.erase_at(neighbour.other,
                             static_cast<std::size_t>(&back - neighbours_[neighbour.other].data()));
        nodes_[neighbour.other].level = std::max(nodes_[neighbour.other].level, nodes_[node].level + 1);
      }
    }
    return true;
  }

  bool list_core(Budget& budget) {
    for (; !order_.empty(); order_.pop()) {
      if (budget.spent()) return false;
      store_steps(order_.top().node, false);
      budget.spend(1 + neighbours_[order_.top().node].size());
    }
    return true;
  }

  /// The runs from a shortcut's middle to its two ends. Until all is ranked, steps name nodes as here.
  [[nodiscard]] std::pair<Runs::Run, Runs::Run> halves_of(NodeId node, const Neighbour& neighbour,
                                                          bool down) const {
    const NodeId middle = down ? neighbour.in_middle : neighbour.out_middle;
    if (middle == no_node) return {};
    return {result_.run_to(nodes_[middle].rank, !down, node),
            result_.run_to(nodes_[middle].rank, down, neighbour.other)};
  }

  /// Gives the node the next rank.
  void store_steps(NodeId node, bool with_down) {
    const auto step_for = [&](const Neighbour& neighbour, bool down) {
      const NodeId middle = down ? neighbour.in_middle : neighbour.out_middle;
      const auto [near_half, far_half] = halves_of(node, neighbour, down);
      return Step{neighbour.other,
                  middle == no_node ? Runs::none : result_.runs.join(near_half, nodes_[middle].id, far_half),
                  down ? neighbour.in : neighbour.out};
    };
    shared_.clear();
    for (const Neighbour& neighbour : neighbours_[node])
      shared_.push_back(with_down && neighbour.in == neighbour.out &&
                        neighbour.in_middle == neighbour.out_middle &&
                        halves_of(node, neighbour, false) == halves_of(node, neighbour, true));
    const auto store = [&](bool two_way, bool down) {
      for (std::size_t at = 0; at < shared_.size(); ++at)
        if (const Neighbour& neighbour = neighbours_[node][at];
            (shared_[at] != 0) == two_way && (down ? neighbour.in : neighbour.out) < infinity)
          result_.steps.push_back(step_for(neighbour, down));
      return static_cast<std::uint32_t>(result_.steps.size());
    };
    if (result_.bounds.empty()) result_.bounds.push_back({});
    result_.bounds.back().first_two_way = store(false, false);
    result_.bounds.back().first_down = store(true, false);
    const std::uint32_t end = with_down ? store(false, true) : result_.bounds.back().first_down;
    result_.bounds.push_back({end, end, end});
    result_.ranks[nodes_[node].id] = nodes_[node].rank = static_cast<Rank>(result_.ids.size());
    result_.ids.push_back(nodes_[node].id);
  }

  /// Gives back a vector's spare room.
  template <class Item>
  static bool trim(Vector<Item>& items, Vector<Item>& copy, Budget& budget) {
    constexpr std::size_t per_work = 64 / sizeof(Item);
    copy.reserve(items.size());
    for (; copy.size() < items.size(); budget.spend(1)) {
      if (budget.spent()) return false;
      const Item* const first = items.data() + copy.size();
      copy.insert(copy.end(), first, first + std::min(per_work, items.size() - copy.size()));
    }
    items = std::move(copy);
    return true;
  }

  RankedGraph& result_;
  ScrapHeap& scrap_;
  Memory memory_{scrap_};
  Owned<GraphSnapshot> graph_;
  Stages stages_;
  std::size_t size_ = 0;
  std::size_t id_limit_ = 0;
  bool two_way_ = true;
  bool too_dense_ = false;
  PooledLists<Neighbour> neighbours_;
  Vector<Node> nodes_;
  std::uint32_t stamp_ = 0;
  MinHeap<OpenNode> order_;
  MinHeap<OpenNode> open_;
  Vector<Bridge> bridges_;
  /// For each neighbour of the node being stored: whether one step serves both ways.
  Vector<std::uint8_t> shared_;
  Vector<Step> trimmed_steps_{result_.ids.get_allocator()};
  Vector<std::uint32_t> trimmed_words_{result_.ids.get_allocator()};
  /// Of the neighbours of the node being judged.
  std::size_t entries_judged_ = 0;
  std::uint64_t looked_at_ = 0;
  Budget work_left_;
  std::uint64_t work_done_ = 0;
};

} // namespace cairn::hierarchy
