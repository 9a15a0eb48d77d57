export module cairn.kernel:pruned_grid_space;

import cairn.core;
import cairn.grid;
import cairn.search;
import cairn.std;
import :grid_space;
import :node_array;
import :style;
import :turns;

export namespace cairn {

/// Its costs are more than a few patches, so that most paths meet them.
inline bool has_terrain(const Grid& grid) { return grid.cost_borders().size() > 256 + grid.free_count() / 256; }

/// A grid cell by cell, but with the turns that jump point search prunes left out wherever the ground is even.
/// Most cells are then reached once instead of eight times.
class PrunedGridSpace : public GridSpace {
public:
  static constexpr bool prunes_turns = true;

  using GridSpace::GridSpace;

  void aim(const Query& query) {
    aim_with(query, grid_.rules().summable_diagonal_cost());
    skips_ = false;
    prunes_ = can_prune(grid_, filter_);
    weighs_ = weighs(grid_, filter_);
    turns_.follow(grid_.rules().diagonal);
  }

  static bool can_prune(const Grid& grid, const Filter* filter) {
    return Turns::can_prune(grid.rules()) && grid.layer_for(filter) != nullptr;
  }
  /// Whether the borders of tags are borders of cost.
  static bool weighs(const Grid& grid, const Filter* filter) {
    return filter != nullptr && (filter->weighed() & grid.tags_in_use()) != 0;
  }

  /// There are so many borders that jumping between them gains nothing.
  static bool is_uneven(const Grid& grid, const Filter* filter) {
    constexpr std::size_t cells_per_border = 32;
    const std::size_t borders = grid.cost_borders().size() + (weighs(grid, filter) ? grid.tag_borders().size() : 0);
    return borders * cells_per_border > grid.cell_count();
  }

  /// A cost that it knows may now be too low, and would prune the true way.
  Estimates follow_edits(const Query& query) {
    prunes_ = false;
    return GridSpace::follow_edits(query);
  }

  [[gnu::always_inline]] inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    const Cell cell = grid_.cell_of(node);
    const double cost = even_cost(node, cell, record);
    if (cost == 0 || record.parent == no_node) return GridSpace::arcs_from(node, record);
    return steps_after(direction_of(cell - grid_.cell_of(record.parent)), node, cell, cost);
  }

  /// What a cell costs if all those around it cost the same, and turns may be pruned there; otherwise 0.
  [[nodiscard, gnu::always_inline]] inline double even_cost(NodeId node, Cell cell, const NodeRecord& record) const {
    if (!prunes_ || is_border(cell)) return 0;
    const double cost = grid_.cost_of(node, weighs_ ? filter_ : nullptr);
    return cost >= record.cost * 0x1p-30 ? cost : 0; // Rounding would hide the price of a detour.
  }
  [[nodiscard, gnu::always_inline]] inline bool is_border(Cell cell) const {
    return grid_.cost_borders().contains(cell) || (weighs_ && grid_.tag_borders().contains(cell));
  }
  /// As `CellMarks::word`.
  template <bool along_row>
  [[nodiscard, gnu::always_inline]] inline std::uint64_t borders(int position, int line) const {
    return grid_.cost_borders().word<along_row>(position, line) |
           (weighs_ ? grid_.tag_borders().word<along_row>(position, line) : 0);
  }

  [[nodiscard, gnu::always_inline]] inline unsigned turns_after(unsigned arrival, Cell cell) const {
    return turns_.after(arrival, layer_->rows.around(cell.x, cell.y));
  }
  /// From a cell with that `even_cost`.
  [[gnu::always_inline]] inline std::span<const Arc> steps_after(unsigned arrival, NodeId node, Cell cell, double cost) {
    Arc* arc = arcs_.data();
    for (unsigned moves = turns_after(arrival, cell); moves != 0; moves &= moves - 1, ++arc) {
      const Arc& step = steps_[static_cast<unsigned>(std::countr_zero(moves))];
      arc->target = node + step.target;
      arc->cost = step.cost * cost;
    }
    return {arcs_.data(), arc};
  }

private:
  Turns turns_;
  bool prunes_ = false;
  bool weighs_ = false;
};

} // namespace cairn
