export module cairn.graph:storage;

import cairn.core;
import cairn.std;

export namespace cairn {

/// Two nodes that are joined in at least one direction, the lower id first. A lone node is paired with
/// itself.
struct NodePair {
  NodeId first = no_node;
  NodeId second = no_node;

  static constexpr NodePair between(NodeId a, NodeId b) { return {std::min(a, b), std::max(a, b)}; }
  constexpr bool operator==(const NodePair&) const = default;
  constexpr bool operator<(const NodePair& other) const {
    return first != other.first ? first < other.first : second < other.second;
  }
};

/// Its former name.
using Link = NodePair;

} // namespace cairn

export extern "C++" {
  namespace cairn {

  /// What a search reads. Implement it to search your own graph in place.
  class Graph {
  public:
    virtual ~Graph() = default;

    /// Every id is below this. Search memory grows with it, so keep ids dense.
    [[nodiscard]] virtual NodeId id_limit() const = 0;
    /// `node` is below `id_limit()`.
    [[nodiscard]] virtual bool contains(NodeId /*node*/) const { return true; }
    [[nodiscard]] virtual Vec3 position(NodeId node) const = 0;
    /// Either the graph's own arcs, or `scratch` after refilling it.
    [[nodiscard]] virtual std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& scratch) const = 0;
    /// All positions by id, if they lie in one array. That saves a call for each node.
    [[nodiscard]] virtual const Vec3* positions() const { return nullptr; }
    /// A hint that the node's arcs will soon be read. On a large graph a search mostly waits for memory.
    virtual void expect(NodeId /*node*/) const {}
  };

  /// The plugin interface for storing a graph. It keeps the nodes; a plugin decides how the arcs lie in
  /// memory. Arguments are checked before they get here.
  class GraphStorage : public Graph {
  public:
    static constexpr std::string_view interface_name = "graph";
    struct Setup {
      Memory memory;
    };

    explicit GraphStorage(Memory memory) : positions_(memory), present_(memory) {}

    [[nodiscard]] NodeId id_limit() const final { return static_cast<NodeId>(positions_.size()); }
    [[nodiscard]] bool contains(NodeId node) const final { return present_[node] != 0; }
    [[nodiscard]] Vec3 position(NodeId node) const final { return positions_[node]; }
    [[nodiscard]] const Vec3* positions() const final { return positions_.data(); }

    void reserve(std::size_t nodes) {
      positions_.reserve(nodes);
      present_.reserve(nodes);
      reserve_arc_lists(nodes);
    }

    /// Adds or moves a node. `node` is at most `id_limit()`.
    void place(NodeId node, Vec3 position) {
      if (node == id_limit()) {
        positions_.emplace_back();
        present_.emplace_back();
        add_arc_list();
      }
      positions_[node] = position;
      present_[node] = 1;
    }

    /// Leaves a tombstone, so that other ids stay as they are. The node has no arcs.
    void vacate(NodeId node) { present_[node] = 0; }

    /// The same arcs as `arcs_from`, to be read or repriced. Valid until the next edit.
    virtual std::span<Arc> arcs(NodeId node) = 0;
    /// Appends, in amortised constant time.
    virtual void add_arc(NodeId from, const Arc& arc) = 0;
    /// The node's last arc takes the place of the removed one.
    virtual void remove_arc(NodeId from, std::size_t index) = 0;

  protected:
    virtual void reserve_arc_lists(std::size_t nodes) = 0;
    virtual void add_arc_list() = 0;

  private:
    Vector<Vec3> positions_;
    Vector<std::uint8_t> present_;
  };

  } // namespace cairn
}

export namespace cairn {

/// The cost of the cheapest of these arcs that leads to `target`; infinite if none does.
inline double cheapest_cost(std::span<const Arc> arcs, NodeId target, const Filter* filter = nullptr) {
  double cost = infinity;
  for (const Arc& arc : arcs)
    if (arc.target == target) cost = std::min(cost, price(filter, arc.cost, arc.tags));
  return cost;
}

/// The arcs that the filter allows, at its prices, in `kept`.
inline std::span<const Arc> filtered(std::span<const Arc> arcs, const Filter& filter, Vector<Arc>& kept) {
  kept.clear();
  for (const Arc& arc : arcs)
    if (!filter.excludes(arc.tags)) kept.emplace_back(arc.target, false, filter.price(arc.cost, arc.tags));
  return kept;
}

template <class Visit>
void for_each_node(const Graph& graph, Visit visit) {
  const NodeId limit = graph.id_limit();
  for (NodeId node = 0; node < limit; ++node)
    if (graph.contains(node)) visit(node);
}

/// Calls `visit(from, arc)`.
template <class Visit>
void for_each_arc(const Graph& graph, Vector<Arc>& scratch, Visit visit) {
  for_each_node(graph, [&](NodeId from) {
    for (const Arc& arc : graph.arcs_from(from, scratch)) visit(from, arc);
  });
}

} // namespace cairn
