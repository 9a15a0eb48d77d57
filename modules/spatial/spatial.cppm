/// The spatial interface: the nearest node, the nearest edge, and what lies in a box.
export module cairn.spatial;

import cairn.core;
import cairn.graph;
import cairn.std;

export namespace cairn {

/// What an index holds. A node is indexed as a pair with itself; a self loop is not an edge to stand on.
enum class Subject : std::uint8_t { nodes, edges };

/// The nearest pair among those considered. Of equally near ones, that with the lowest ids wins.
class Nearest {
public:
  inline Nearest(const Graph& graph, Vec3 point, double reach)
      : graph_(graph), positions_(graph.positions()), point_(point), squared_(reach * reach) {}

  /// Passes over edges that the filter closes in both directions. No index may be using `scratch`.
  inline void restrict_to(const Filter* filter, Vector<Arc>& scratch) {
    filter_ = filter;
    scratch_ = &scratch;
  }

  /// After so many looks, each at a pair or its like, it gives up, and then rules out all that is left.
  inline void limit_looks(std::uint64_t looks) { looks_ = Budget(looks); }
  /// For an index's own work.
  inline void count_looks(std::uint64_t looks) { looks_.spend(looks); }
  [[nodiscard]] inline std::uint64_t looks_left() const { return looks_.left(); }

  inline void consider(NodePair pair) {
    count_looks(1);
    const Vec3 from = position(pair.first);
    const Vec3 to = position(pair.second);
    const double fraction = nearest_fraction(from, to, point_);
    const Vec3 foot = fraction == 1 ? to : mix(from, to, fraction);
    const double squared = cairn::squared_distance(point_, foot);
    if (squared > squared_ || (squared == squared_ && !(pair < pair_))) return;
    if (filter_ != nullptr && is_closed(pair)) return;
    squared_ = squared;
    pair_ = pair;
    fraction_ = fraction;
    foot_ = foot;
  }

  /// Whether something that lies at least this far away, squared, can be skipped. It allows for rounding.
  [[nodiscard]] inline bool rules_out(double squared) const {
    return squared > squared_ * (1 + 1e-9) || looks_.spent();
  }

  [[nodiscard]] inline Vec3 point() const { return point_; }
  [[nodiscard]] inline bool found() const { return pair_.first != no_node; }
  [[nodiscard]] inline NodePair pair() const { return pair_; }
  /// Its former name.
  [[nodiscard]] inline NodePair link() const { return pair_; }
  /// To the pair found; until then, the reach.
  [[nodiscard]] inline double squared_distance() const { return squared_; }

  /// The nearest point of the pair. At either end of an edge, that is the node.
  [[nodiscard]] inline Anchor anchor() const {
    if (fraction_ == 0) return {foot_, pair_.first};
    if (fraction_ == 1) return {foot_, pair_.second};
    return {foot_, pair_.first, pair_.second, fraction_};
  }

private:
  [[nodiscard]] inline Vec3 position(NodeId node) const {
    return positions_ != nullptr ? positions_[node] : graph_.position(node);
  }

  [[nodiscard]] bool is_closed(NodePair pair) const {
    const auto closed = [&](NodeId from, NodeId to) {
      return cheapest_cost(graph_.arcs_from(from, *scratch_), to, filter_) == infinity;
    };
    return pair.first != pair.second && closed(pair.first, pair.second) && closed(pair.second, pair.first);
  }

  const Graph& graph_;
  const Filter* filter_ = nullptr;
  Vector<Arc>* scratch_ = nullptr;
  const Vec3* positions_;
  Vec3 point_;
  double squared_;
  NodePair pair_;
  double fraction_ = 0;
  Vec3 foot_;
  Budget looks_;
};

/// Visits every pair of the graph; an edge once for each of its arcs.
template <class Visit>
void for_each_pair(const Graph& graph, Subject subject, Vector<Arc>& scratch, Visit visit) {
  if (subject == Subject::nodes)
    return for_each_node(graph, [&](NodeId node) { visit(NodePair{node, node}); });
  for_each_arc(graph, scratch, [&](NodeId from, const Arc& arc) {
    if (from != arc.target) visit(NodePair::between(from, arc.target));
  });
}

inline void sort_and_deduplicate(Vector<NodePair>& pairs) {
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
}

/// Every pair of the graph, once, in order.
inline Vector<NodePair> all_pairs(const Graph& graph, Subject subject, Memory memory) {
  Vector<NodePair> pairs(memory);
  Vector<Arc> scratch(memory);
  for_each_pair(graph, subject, scratch, [&](NodePair pair) { pairs.push_back(pair); });
  sort_and_deduplicate(pairs);
  return pairs;
}

/// The same node by node, for building an index in slices. The graph `knows_sources`.
class PairsByNode {
public:
  PairsByNode(const GraphWorld& world, Subject subject, Memory memory)
      : world_(world), subject_(subject), pairs_(memory), scratch_(memory) {}

  /// Those of which it is the first node, in order. They last until the next call.
  std::span<const NodePair> list(NodeId node) {
    pairs_.clear();
    if (!world_.contains(node)) return {};
    if (subject_ == Subject::nodes) return {&pairs_.emplace_back(NodePair{node, node}), 1};
    for (const Arc& arc : world_.graph().arcs_from(node, scratch_))
      if (arc.target > node) pairs_.push_back({node, arc.target});
    for (const NodeId source : world_.sources_of(node))
      if (source > node) pairs_.push_back({node, source});
    sort_and_deduplicate(pairs_);
    return pairs_;
  }

private:
  const GraphWorld& world_;
  Subject subject_;
  Vector<NodePair> pairs_;
  Vector<Arc> scratch_;
};

// Their former names.
template <class Visit>
void for_each_link(const Graph& graph, Subject subject, Vector<Arc>& scratch, Visit visit) {
  for_each_pair(graph, subject, scratch, visit);
}
inline Vector<NodePair> all_links(const Graph& graph, Subject subject, Memory memory) {
  return all_pairs(graph, subject, memory);
}

/// The shape and load of an index. One without cells leaves their figures at 0.
struct SpatialStats {
  /// How many pairs it holds.
  std::size_t links = 0;
  Vec3 origin;
  double cell_size = 0;
  std::size_t columns = 0;
  std::size_t rows = 0;
  /// A pair counts once for each cell that it crosses.
  std::size_t cell_entries = 0;
  std::size_t fullest_cell = 0;
};

} // namespace cairn

export extern "C++" {
  namespace cairn {

  /// An index of a graph's nodes or of its edges. It is built by its constructor and then follows edits.
  class SpatialIndex {
  public:
    static constexpr std::string_view interface_name = "spatial";
    struct Setup {
      const GraphWorld& world;
      Subject subject;
      Memory memory;
      /// The constructor may leave its work to `build`. The graph `knows_sources`.
      bool in_slices = false;
    };

    virtual ~SpatialIndex() = default;

    /// Returns whether it is complete. Until then it hears of edits, but is asked nothing.
    virtual bool build(Budget& /*budget*/) { return true; }

    virtual void insert(NodePair pair) = 0;
    /// Called while the nodes are where they were at `insert`.
    virtual void erase(NodePair pair) = 0;
    /// Takes the memory that so many more nodes and their edges will.
    virtual void make_room(std::size_t /*nodes*/) {}
    /// The edit is over. No query comes between an `erase` and this.
    virtual void settle() {}
    /// Whether the graph has changed so much that building afresh would pay.
    [[nodiscard]] virtual bool outgrown() const { return false; }

    /// Has `nearest` consider every pair that could win.
    virtual void find_nearest(Nearest& nearest, Vector<Arc>& scratch) const = 0;
    /// Appends at least every pair that touches the box. Others and repeats are allowed.
    virtual void find_candidates(const Box& box, Vector<NodePair>& pairs) const = 0;
    [[nodiscard]] virtual SpatialStats stats() const { return {}; }
  };

  } // namespace cairn
}
