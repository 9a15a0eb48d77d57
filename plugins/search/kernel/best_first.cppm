module;
#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

export module cairn.kernel:best_first;

import cairn.core;
import cairn.graph;
import cairn.search;
import :heap;
import :node_array;

export namespace cairn {

/// What a search walks, for one query.
template <class Space>
concept SearchSpace = requires(Space space, NodeId node, NodeRecord record) {
  /// The steps out of a node, given how it was reached. Valid until the next call.
  std::span<const Arc>(space.arcs_from(node, record));
  /// The cost still to go, at least. It falls by no more than an arc's cost along any arc, unless the
  /// space has a member `reopens`.
  { space.estimate(node) } -> std::same_as<double>;
  /// The cost of finishing from this node without another arc; infinite if that is not possible.
  { space.finish_cost(node) } -> std::same_as<double>;
  /// Decides between open nodes of equal priority: the lowest comes first.
  { space.tie(node) } -> std::same_as<std::uint32_t>;
  /// Hints for prefetching: the node is a neighbour; it has been opened.
  space.prefetch_node(node);
  space.expect(node);
};

/// Best-first search as a visitor of Boost.Graph's `breadth_first_visit`. Its queue reports empty at the goal
/// or when the budget is spent, so stopping takes no exception and another call resumes.
template <class Records, class Open>
class BestFirst {
public:
  explicit BestFirst(Memory memory) : records_(memory), open_(memory), useful_(memory) {}

  /// Only ways that cost less than `cost_limit` are found.
  void reset(std::size_t id_limit, double typical_step, double cost_limit, SearchTrace* trace) {
    records_.clear(id_limit);
    open_.clear(typical_step);
    best_cost_ = cost_limit;
    last_ = no_node;
    expanded_ = 0;
    mend_below_ = 0;
    reestimating_ = false;
    trace_ = trace;
  }

  /// Adds a node at which the search begins.
  template <SearchSpace Space>
  void seed(Space& space, NodeId node, double cost) {
    if (cost == infinity || (records_.state(node) != NodeState::unseen && records_[node].cost <= cost))
      return;
    records_.open(node, no_node, cost);
    open_.push({cost + space.estimate(node), node, space.tie(node)});
    if (trace_ != nullptr) trace_->opened(node, no_node, cost);
  }

  /// Returns whether the search is over. Besides its nodes, the budget pays for the `take_overhead` of the
  /// records and of the space.
  template <SearchSpace Space>
  bool run(Space& space, Budget& budget) {
    constexpr std::uint64_t nodes_between_charges = 16;
    while (true) {
      const bool over =
          budget.lend(budget.unlimited() ? budget.left() : nodes_between_charges, [&](Budget& part) {
            return trace_ != nullptr ? visit<Space, true>(space, part) : visit<Space, false>(space, part);
          });
      if constexpr (requires { records_.take_overhead(); }) budget.spend(records_.take_overhead());
      if constexpr (requires { space.take_overhead(); }) budget.spend(space.take_overhead());
      if (over || budget.spent()) return over;
    }
  }

  /// For a space that was edited between two slices: `mend` must come before the next `run`.
  void allow_for_edits(std::size_t id_limit) {
    records_.grow(id_limit);
    if (const OpenNode* next = open_.top()) mend_below_ = std::max(mend_below_, next->priority);
  }

  /// After that, if the space's estimates have changed: the open nodes are queued anew, and from then on
  /// any closed one may be improved.
  void allow_for_new_estimates() {
    reestimating_ = true;
    mend_below_ = infinity;
  }

  /// Expands the changed nodes again, and all that this improves, until it has caught up with where the
  /// search was. No cost that it knows is then above the true one. Returns whether it has ended.
  template <SearchSpace Space>
  bool mend(Space& space, ChangedNodes& changed, Budget& budget) {
    const auto queue = [&](NodeId node, NodeId parent, double cost) {
      records_.open(node, parent, cost);
      open_.push({cost + space.estimate(node), node, space.tie(node)});
      return std::uint64_t{1};
    };
    const auto reopen = [&](NodeId node) {
      return records_.state(node) != NodeState::unseen
                 ? queue(node, records_[node].parent, records_[node].cost)
                 : 0;
    };
    for (; reestimating_ && open_.top() != nullptr; open_.pop(), budget.spend(1)) {
      if (budget.spent()) return false;
      if (records_.state(open_.top()->node) == NodeState::open) changed.add(open_.top()->node);
    }
    if (std::exchange(reestimating_, false)) open_.clear(space.typical_step());
    if (!changed.drain(budget, reopen)) return false;
    for (const OpenNode* next = open_.top();
         next != nullptr && next->priority < std::min(mend_below_, best_cost_); next = open_.top()) {
      if (budget.spent()) return false;
      const NodeId node = next->node;
      open_.pop();
      if (records_.state(node) == NodeState::closed) continue;
      const NodeRecord record = records_[node];
      close(space, node, record.cost);
      for (const Arc& arc : space.arcs_from(node, record))
        if (records_.state(arc.target) == NodeState::unseen ||
            record.cost + arc.cost < records_[arc.target].cost)
          queue(arc.target, node, record.cost + arc.cost);
      ++expanded_;
      budget.spend(1);
    }
    return true;
  }

  [[nodiscard]] bool found() const { return last_ != no_node; }
  [[nodiscard]] double cost() const { return best_cost_; }
  /// The node from which the best way finishes.
  [[nodiscard]] NodeId last() const { return last_; }
  [[nodiscard]] std::uint64_t expanded() const { return expanded_; }
  [[nodiscard]] const Records& records() const { return records_; }
  Records& records() { return records_; }

  /// Appends the way from a seed to a node that was reached.
  void write_nodes(NodeId last, Vector<NodeId>& nodes) const {
    const auto before = static_cast<std::ptrdiff_t>(nodes.size());
    for (NodeId node = last; node != no_node; node = records_[node].parent) nodes.push_back(node);
    std::reverse(nodes.begin() + before, nodes.end());
  }

private:
  template <class Space, bool traced>
  class Slice;

  template <class Space>
  [[gnu::always_inline]] inline void close(Space& space, NodeId node, double cost) {
    records_.close(node);
    if (const double total = cost + space.finish_cost(node); total < best_cost_) {
      best_cost_ = total;
      last_ = node;
    }
  }

  template <class Space, bool traced>
  bool visit(Space& space, Budget& budget) {
    using Run = Slice<Space, traced>;
    Run slice(*this, space, budget.left());
    const NodeId* no_sources = nullptr;
    boost::breadth_first_visit(typename Run::Walk{&slice}, no_sources, no_sources, slice,
                               typename Run::Visitor{{}, &slice}, typename Run::Colours{&records_});
    expanded_ += budget.left() - slice.work_left;
    budget.spend(budget.left() - slice.work_left);
    return slice.over;
  }

  Records records_;
  Open open_;
  Vector<Arc> useful_;
  double best_cost_ = infinity;
  NodeId last_ = no_node;
  std::uint64_t expanded_ = 0;
  /// The priority that the search had come to at the latest edit.
  double mend_below_ = 0;
  bool reestimating_ = false;
  SearchTrace* trace_ = nullptr;
};

/// One call of `breadth_first_visit`. It is the queue, and it lends the graph, the visitor and the colours.
template <class Records, class Open>
template <class Space, bool traced>
class BestFirst<Records, Open>::Slice {
public:
  inline Slice(BestFirst& search, Space& space, std::uint64_t work)
      : work_left(work), search_(search), space_(space) {}

  static constexpr bool reopens = requires { Space::reopens; };

  std::uint64_t work_left;
  bool over = false;

  [[gnu::always_inline]] inline bool empty() {
    // An improved node is queued again, so its earlier entries turn up after it is closed.
    const OpenNode* next = search_.open_.top();
    for (; next != nullptr && search_.records_.state(next->node) == NodeState::closed;
         next = search_.open_.top())
      search_.open_.pop();
    over = next == nullptr || next->priority >= search_.best_cost_;
    if (over || work_left == 0) return true;
    node_ = next->node;
    return false;
  }

  [[nodiscard]] inline NodeId top() const { return node_; }
  inline void push(NodeId /*node*/) {} // `reach` has queued it, with its priority.

  [[gnu::always_inline]] inline void pop() {
    search_.open_.pop();
    --work_left;
    record_.cost = search_.records_[node_].cost;
    record_.parent = search_.records_[node_].parent;
    search_.close(space_, node_, record_.cost);
    if constexpr (traced) search_.trace_->closed(node_, record_.cost);
  }

  struct Walk {
    using vertex_descriptor = NodeId;
    using edge_descriptor = Arc;
    using out_edge_iterator = const Arc*;
    using degree_size_type = std::size_t;
    using directed_category = boost::directed_tag;
    using edge_parallel_category = boost::allow_parallel_edge_tag;
    using traversal_category = boost::incidence_graph_tag;

    Slice* slice;

    [[gnu::always_inline]] inline friend std::pair<const Arc*, const Arc*> out_edges(NodeId /*node*/,
                                                                                     const Walk& walk) {
      const std::span<const Arc> arcs = walk.slice->arcs();
      return {arcs.data(), arcs.data() + arcs.size()};
    }
    inline friend std::size_t out_degree(NodeId /*node*/, const Walk& walk) {
      return walk.slice->arcs().size();
    }
    inline friend NodeId source(const Arc& /*arc*/, const Walk& walk) { return walk.slice->top(); }
    inline friend NodeId target(const Arc& arc, const Walk& /*walk*/) { return arc.target; }
  };

  struct Visitor : boost::default_bfs_visitor {
    Slice* slice;

    [[gnu::always_inline]] inline void tree_edge(const Arc& arc, const Walk& /*walk*/) const {
      slice->reach(arc);
    }
    [[gnu::always_inline]] inline void gray_target(const Arc& arc, const Walk& /*walk*/) const {
      slice->improve(arc);
    }
    [[gnu::always_inline]] inline void black_target(const Arc& arc, const Walk& /*walk*/) const {
      if constexpr (reopens) slice->improve(arc);
    }
  };

  struct Colours {
    using key_type = NodeId;
    using value_type = boost::default_color_type;
    using reference = value_type;
    using category = boost::read_write_property_map_tag;

    const Records* records;

    inline friend value_type get(Colours colours, NodeId node) {
      const NodeState state = colours.records->state(node);
      if (state == NodeState::unseen) return boost::white_color;
      return state == NodeState::open ? boost::gray_color : boost::black_color;
    }
    inline friend void put(Colours /*colours*/, NodeId /*node*/, value_type /*colour*/) {
    } // The records know.
  };

  /// Only the arcs that improve on a record. Sifting them without branches lets their loads overlap.
  [[gnu::always_inline]] inline std::span<const Arc> arcs() {
    const std::span<const Arc> all = space_.arcs_from(node_, record_);
    if (search_.useful_.size() < all.size()) search_.useful_.resize(2 * all.size());
    Arc* const useful = search_.useful_.data();
    std::size_t count = 0;
    for (const Arc& arc : all) {
      // Field by field: a wide load of what a space has just stored in pieces would stall.
      useful[count].target = arc.target;
      useful[count].cost = arc.cost;
      if constexpr (reopens)
        count += static_cast<std::size_t>(search_.records_.beaten_by(arc.target, record_.cost + arc.cost));
      else
        count += static_cast<std::size_t>(search_.records_.improved_by(arc.target, record_.cost + arc.cost));
      space_.prefetch_node(arc.target);
    }
    return {useful, count};
  }

  [[gnu::always_inline]] inline void reach(const Arc& arc) {
    space_.expect(arc.target);
    queue(arc);
    if constexpr (traced) search_.trace_->opened(arc.target, node_, record_.cost + arc.cost);
  }

  [[gnu::always_inline]] inline void improve(const Arc& arc) {
    if (record_.cost + arc.cost >= search_.records_[arc.target].cost) return; // A parallel arc came first.
    queue(arc);
    if constexpr (traced) search_.trace_->improved(arc.target, node_, record_.cost + arc.cost);
  }

private:
  [[gnu::always_inline]] inline void queue(const Arc& arc) {
    const double cost = record_.cost + arc.cost;
    search_.records_.open(arc.target, node_, cost);
    search_.open_.push({cost + space_.estimate(arc.target), arc.target, space_.tie(arc.target)});
  }

  BestFirst& search_;
  Space& space_;
  NodeId node_ = no_node;
  NodeRecord record_;
};

} // namespace cairn
