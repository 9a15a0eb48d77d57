export module cairn.kernel:network;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.std;

export namespace cairn {

/// The nodes and arcs of a graph or a grid, with no filter, for preprocessing that treats them alike.
class Network {
public:
  explicit Network(const World& world) : graph_(world.as<GraphWorld>()), grid_(world.as<Grid>()) {}

  [[nodiscard]] inline std::size_t node_count() const {
    return grid_ != nullptr ? grid_->free_count() : graph_->node_count();
  }
  /// On a grid, at most.
  [[nodiscard]] inline std::size_t arc_count() const {
    return grid_ != nullptr ? directions.size() * grid_->free_count() + 2 * grid_->links().size()
                            : graph_->arc_count();
  }
  [[nodiscard]] inline NodeId id_limit() const {
    return grid_ != nullptr ? grid_->node_limit() : graph_->graph().id_limit();
  }
  [[nodiscard]] inline bool contains(NodeId node) const {
    return grid_ != nullptr ? node < grid_->node_limit() && grid_->is_free(grid_->cell_of(node))
                            : graph_->contains(node);
  }

  /// A hint for prefetching.
  inline void expect(NodeId node) const {
    if (graph_ != nullptr && graph_->contains(node)) graph_->graph().expect(node);
  }
  /// None if there is no such node. A grid's diagonals have their summable cost.
  inline std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& scratch) const {
    if (!contains(node)) return {};
    if (graph_ != nullptr) return graph_->graph().arcs_from(node, scratch);
    grid_->write_arcs(node, false, nullptr, grid_->rules().summable_diagonal_cost(), scratch);
    return scratch;
  }

  [[nodiscard]] inline bool any_cheaper_since(std::uint64_t version) const {
    return grid_ != nullptr ? grid_->cheapened_version() > version
                            : graph_->changes().any_cheaper_since(version);
  }

private:
  const GraphWorld* graph_;
  const Grid* grid_;
};

} // namespace cairn
