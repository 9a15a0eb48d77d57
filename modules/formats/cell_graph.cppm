/// Graphs with a node for each free cell, whatever the cells' shape.
export module cairn.formats:cell_graph;

import cairn.core;
import cairn.graph;
import cairn.std.hosted;
import :documents;

export namespace cairn {

/// Cells are known by their indexes. Add all the free ones, and then the moves.
class CellGraph {
public:
  /// `costs` is as in `GridData`, and must outlive this.
  explicit CellGraph(std::size_t cells, std::span<const double> costs = {})
      : nodes_(cells, no_node), costs_(costs) {}

  inline void add_node(std::size_t cell, Vec3 position) {
    nodes_[cell] = static_cast<NodeId>(graph_.nodes.size());
    graph_.nodes.emplace_back(position);
  }

  [[nodiscard]] inline bool has_node(std::size_t cell) const { return nodes_[cell] != no_node; }

  /// It costs its length, by default the distance, times the cost of the cell that it enters. The move back
  /// must be added too; if that costs the same, the two become one edge.
  inline void add_move(std::size_t from_cell, std::size_t to_cell, std::optional<double> length) {
    const NodeId from = nodes_[from_cell];
    const NodeId to = nodes_[to_cell];
    const bool two_way = cost_of(from_cell) == cost_of(to_cell);
    if (two_way && to < from) return;
    const double span = distance(*graph_.nodes[from], *graph_.nodes[to]);
    const double cost = length.value_or(span) * cost_of(to_cell);
    graph_.edges.push_back({from, to, two_way, cost != span ? std::optional(cost) : std::nullopt});
  }

  [[nodiscard]] GraphData take() { return std::move(graph_); }

private:
  [[nodiscard]] inline double cost_of(std::size_t cell) const { return costs_.empty() ? 1 : costs_[cell]; }

  std::vector<NodeId> nodes_;
  std::span<const double> costs_;
  GraphData graph_;
};

} // namespace cairn
