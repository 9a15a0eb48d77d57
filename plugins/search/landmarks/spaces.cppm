/// Graphs and grids as the kernel sees them, with the landmarks' estimate.
export module cairn.landmarks:spaces;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.kernel;
import cairn.kernel.weighted_jumps;
import cairn.search;
import cairn.std;
import :grid_table;
import :table;

export namespace cairn::landmarks {

class LandmarkSpace : public GraphSpace {
public:
  using Current = Shared<Table>;
  using Context = KernelContext<LandmarkSpace>;

  LandmarkSpace(const World& world, Memory memory, const Current& current)
      : GraphSpace(world, memory, {.ties = Ties::recent}), current_(current) {}

  static bool suits(const World& /*world*/, const Query& query) { return !query.area; }

  /// It holds on to the table, since a fresh one may replace that between two slices.
  void aim(const Query& query) {
    GraphSpace::aim(query);
    if (table_ != current_) table_ = current_;
    version_ = world().version();
    rows_ = &(*table_)[0];
    unit_ = table_->unit;
    aim_ = table_->aim_at(ends().exits);
  }

  /// Once something is cheaper, the table is repaired in place, and the search goes on without it.
  Estimates follow_edits(const Query& query) {
    const Estimates plain = GraphSpace::follow_edits(query);
    if (rows_ == nullptr) return plain;
    if (!world().changes().any_cheaper_since(version_)) return Estimates::kept;
    rows_ = nullptr;
    return Estimates::changed;
  }

  [[nodiscard, gnu::always_inline]] inline double estimate(NodeId node) const {
    return rows_ != nullptr ? unit_ * aim_.bound(rows_[node]) : GraphSpace::estimate(node);
  }

  inline void prefetch_node(NodeId node) const {
    if (rows_ == nullptr) return;
    prefetch(rows_[node].data());
    prefetch(rows_[node].data() + lanes / 2);
  }

private:
  const Current& current_;
  Current table_;
  const Row* rows_ = nullptr;
  std::uint64_t version_ = 0;
  double unit_ = 0;
  Aim aim_;
};

class LandmarkGridSpace : public GridSpace {
public:
  using Current = Shared<GridTable>;
  using Context = JumpingContext<LandmarkGridSpace>;

  LandmarkGridSpace(const World& world, Memory memory, const Current& current)
      : GridSpace(world, memory), current_(current) {}

  /// A blocked cell has no distances, and aiming reads those of every cell of the goal.
  static bool suits(const Grid& grid, const Query& query) {
    constexpr int most_goal_cells = 4096;
    const CellRect goal = query.area ? grid.cells_in(query.area->bounds()) : CellRect();
    return grid.is_free(grid.cell_of(query.start.node)) && goal.width * goal.height <= most_goal_cells;
  }

  void aim(const Query& query, bool jumps = false) {
    GridSpace::aim(query, jumps);
    if (table_ != current_) table_ = current_;
    unit_ = 1 / table_->units;
    revision_ = table_->revision();
    aim_ = aim_from(query.start);
  }

  Estimates follow_edits(const Query& query) {
    const Estimates plain = GridSpace::follow_edits(query);
    return follow_guide(query) == Estimates::changed ? Estimates::changed : plain;
  }

  /// It goes on without a table that is being repaired.
  Estimates follow_guide(const Query& query) {
    const CellAim before = std::exchange(aim_, table_->holds() ? aim_from(query.start) : no_aim);
    const bool lowered = std::exchange(revision_, table_->revision()) != revision_ && aim_ != no_aim;
    return lowered || aim_ != before ? Estimates::changed : Estimates::kept;
  }

  [[nodiscard, gnu::always_inline]] inline double estimate(NodeId node) const {
    return std::max(unit_ * aim_.bound((*table_)[grid().cell_of(node)]), GridSpace::estimate(node));
  }

private:
  static constexpr CellAim no_aim{{}, cell_row_of(out_of_range)};

  [[nodiscard]] CellAim aim_from(const Anchor& start) const {
    const CellRect area = goal_cells();
    CellAim aim;
    for (Cell cell{0, area.y}; cell.y < area.y + area.height; ++cell.y)
      for (cell.x = area.x; cell.x < area.x + area.width; ++cell.x)
        if (const Anchor place{centre_of(cell), grid().node_of(cell)};
            grid().is_free(cell) && goal().contains(place.point) && grid().may_reach(start, place))
          aim.include((*table_)[cell]);
    return aim;
  }

  const Current& current_;
  Current table_;
  double unit_ = 0;
  std::uint64_t revision_ = 0;
  CellAim aim_;
};

} // namespace cairn::landmarks
