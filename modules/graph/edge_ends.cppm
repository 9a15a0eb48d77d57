/// How a path gets between a point on an edge and the graph's nodes, without altering the graph.
export module cairn.graph:edge_ends;

import cairn.core;
import cairn.std;
import :storage;

export namespace cairn {

/// A node next to an end, and the cost of the stretch between them. Infinite where one-way arcs forbid it.
struct Gate {
  NodeId node = no_node;
  double cost = infinity;

  constexpr bool operator==(const Gate&) const = default;
};

/// The place `fraction` of the way from one node to another, named as a spatial index would name it.
inline Anchor anchor_between(const Graph& graph, NodeId from, NodeId to, double fraction) {
  const NodePair pair = NodePair::between(from, to);
  if (from != pair.first) fraction = 1 - fraction;
  if (fraction == 0 || from == to) return {graph.position(pair.first), pair.first};
  if (fraction == 1) return {graph.position(pair.second), pair.second};
  return {mix(graph.position(pair.first), graph.position(pair.second), fraction), pair.first, pair.second,
          fraction};
}

/// How much of a line is passed before it is in an area whose box is a point; nothing if that is all of it.
/// A path then ends at the next node, if that is in the area, and lists it as any other.
inline std::optional<double> share_until(const GoalArea& area, Vec3 from, Vec3 to) {
  if (area.contains(from)) return 0;
  const Vec3 centre = area.box.low;
  const double squared_length = squared_distance(from, to);
  if (squared_length == 0) return std::nullopt;
  const double nearest = dot(centre - from, to - from) / squared_length;
  // Rounding must not make a goal on the line itself a miss.
  const double slack = 1e-24 * (squared_length + dot(centre, centre));
  const double spare = area.within * area.within - squared_distance(mix(from, to, nearest), centre);
  const double share = nearest - std::sqrt(std::max(spare, 0.0) / squared_length);
  if (spare >= -slack && nearest > 0 && share < 1 - 1e-12) return std::max(share, 0.0);
  return std::nullopt;
}

/// Where a search starts and where it may finish. Part of an edge costs its share of the cheapest arc.
struct EdgeEnds {
  std::array<Gate, 2> entries;
  std::array<Gate, 2> exits;
  /// The cost of staying on one edge from start to goal; infinite if that is not possible.
  double direct = infinity;

  EdgeEnds() = default;

  EdgeEnds(const Graph& graph, const Anchor& start, const Anchor& goal, Vector<Arc>& scratch,
           const Filter* filter = nullptr)
      : filter_(filter) {
    join(start, goal,
         [&](NodeId from, NodeId to) { return cheapest_cost(graph.arcs_from(from, scratch), to, filter); });
  }

  /// In a world of any kind that has nodes.
  EdgeEnds(const World& world, const Anchor& start, const Anchor& goal, Vector<Arc>& scratch,
           const Filter* filter)
      : filter_(filter) {
    join(start, goal, [&](NodeId from, NodeId to) { return world.edge_cost(from, to, filter, scratch); });
  }

  bool operator==(const EdgeEnds&) const = default;

  [[nodiscard]] constexpr double cost_to(NodeId first) const { return cost_at(entries, first); }
  [[nodiscard]] constexpr double cost_from(NodeId last) const { return cost_at(exits, last); }

  /// What it costs at present to go by these nodes; infinite if an arc is missing.
  [[nodiscard]] double cost_via(const Graph& graph, std::span<const NodeId> nodes,
                                Vector<Arc>& scratch) const {
    if (nodes.empty()) return direct;
    double cost = cost_to(nodes.front());
    for (std::size_t index = 1; index < nodes.size() && cost < infinity; ++index)
      cost += cheapest_cost(graph.arcs_from(nodes[index - 1], scratch), nodes[index], filter_);
    return cost + cost_from(nodes.back());
  }

private:
  template <class EdgeCost>
  void join(const Anchor& start, const Anchor& goal, EdgeCost edge_cost) {
    const auto share = [&](NodeId from, NodeId to, double part) {
      const double whole = edge_cost(from, to);
      return whole == infinity ? infinity : whole * part;
    };
    entries[0] = {start.node, start.on_edge() ? share(start.other, start.node, start.fraction) : 0};
    if (start.on_edge()) entries[1] = {start.other, share(start.node, start.other, 1 - start.fraction)};
    exits[0] = {goal.node, goal.on_edge() ? share(goal.node, goal.other, goal.fraction) : 0};
    if (goal.on_edge()) exits[1] = {goal.other, share(goal.other, goal.node, 1 - goal.fraction)};

    if (!start.on_edge() || start.node != goal.node || start.other != goal.other) return;
    const double ahead = goal.fraction - start.fraction;
    if (ahead == 0)
      direct = 0;
    else
      direct = ahead > 0 ? share(start.node, start.other, ahead) : share(start.other, start.node, -ahead);
  }

  static constexpr double cost_at(const std::array<Gate, 2>& gates, NodeId node) {
    if (node == gates[0].node) return gates[0].cost;
    return node == gates[1].node ? gates[1].cost : infinity;
  }

  const Filter* filter_ = nullptr;
};

} // namespace cairn
