export module cairn.landmarks:grid_builder;

import cairn.core;
import cairn.grid;
import cairn.std;
import :grid_table;

export namespace cairn::landmarks {

/// Fills a grid's table in slices. A first flood measures each part of the grid, and each but the smallest
/// then gets landmarks of its own. The next landmark is the cell farthest from all those before.
class GridBuilder {
public:
  GridBuilder(const Grid& grid, GridTable& table, Memory memory)
      : grid_(grid), table_(table), base_cost_(grid.typical_cost() > 1e-100 ? grid.typical_cost() : 1),
        parts_(memory) {
    table.units = probe_units / base_cost_;
  }

  /// Returns whether the table is complete, but for what edits since this was made have cheapened.
  bool advance(Budget& budget) {
    const std::uint64_t before = budget.left();
    stages_.resume(budget)
        .until([&](Budget& slice) { return probe(slice); })
        .sweep(grid_.cell_count(), 16,
               [&](std::size_t node) { table_.erase(grid_.cell_of(static_cast<NodeId>(node))); })
        .once([&] { choose_units(); })
        .until([&](Budget& slice) { return flood(slice); });
    work_done_ += before - budget.left();
    return stages_.done();
  }

  [[nodiscard]] std::uint64_t work_done() const { return work_done_; }
  static std::uint64_t work_for(const Grid& grid) {
    return (cell_lanes + 1) * GridTable::work_per_cell * grid.free_count() + grid.cell_count() / 8;
  }

private:
  static constexpr double probe_units = 4;
  /// A search of a smaller part needs no guide.
  static constexpr std::size_t least_cells = 32;

  struct Part {
    /// Where it was probed from, and its next landmark.
    Cell origin;
    Cell farthest;
    /// From its origin, in the probe's units.
    std::uint16_t reach = 0;
    std::size_t cells = 0;
  };

  bool probe(Budget& budget) {
    const auto measure = [&](Cell cell, const CellRow& row) {
      probed_ = {probed_.cells == 0 ? cell : probed_.origin, cell, row[0], probed_.cells + 1};
    };
    while (table_.lower(budget, measure)) {
      if (probed_.cells >= least_cells) parts_.push_back(probed_);
      probed_ = {};
      if (next_node_ == grid_.cell_count()) return true;
      if (budget.spent()) return false;
      const Cell cell = grid_.cell_of(next_node_++);
      if (grid_.is_free(cell) && table_[cell][0] == out_of_range) table_.seed(cell, 0, 0);
      budget.spend(next_node_ % 16 == 0 ? 1 : 0);
    }
    return false;
  }

  /// Of the scales at which the widest part fits, the one at which rounding takes least from the usual steps.
  void choose_units() {
    constexpr double most = 512;
    constexpr double width_per_reach = 1.5;
    double reach = 1;
    for (const Part& part : parts_) reach = std::max<double>(reach, part.reach);
    const int finest =
        static_cast<int>(std::clamp(out_of_range * probe_units / (width_per_reach * reach), 2.0, most));
    double least_loss = infinity;
    for (int scale = finest; scale > 0; --scale) {
      double loss = 0;
      for (const double cost : {1.0, grid_.least_cost() / base_cost_})
        for (const double length : {1.0, grid_.rules().summable_diagonal_cost()})
          if (const double weight = cost * length * scale; weight > 0)
            loss += 1 - std::floor(weight) / weight;
      if (loss >= least_loss) continue;
      least_loss = loss;
      table_.units = scale / base_cost_;
    }
  }

  /// A small part's distances begin high, so that when it is joined to a large one, it is the one to give
  /// way.
  [[nodiscard]] std::uint16_t first_distance(const Part& part) const {
    const double width = 2.5 * (part.reach + probe_units) / probe_units * base_cost_ * table_.units;
    return static_cast<std::uint16_t>(std::max(out_of_range - width, 0.0));
  }

  bool flood(Budget& budget) {
    const auto elect = [&](Cell cell, const CellRow& row) {
      std::uint16_t nearest = out_of_range;
      for (const std::uint16_t distance : row) nearest = std::min(nearest, distance);
      if (nearest <= merit_) return;
      merit_ = nearest;
      parts_[(floods_ - 1) / cell_lanes].farthest = cell;
    };
    for (; table_.lower(budget, elect); ++floods_) {
      if (floods_ == parts_.size() * cell_lanes) return true;
      const Part& part = parts_[floods_ / cell_lanes];
      table_.seed(grid_.is_free(part.farthest) ? part.farthest : part.origin, floods_ % cell_lanes,
                  first_distance(part));
      merit_ = 0;
    }
    return false;
  }

  const Grid& grid_;
  GridTable& table_;
  double base_cost_;
  Stages stages_;
  NodeId next_node_ = 0;
  Part probed_;
  Vector<Part> parts_;
  /// Those that have begun.
  std::size_t floods_ = 0;
  std::uint16_t merit_ = 0;
  std::uint64_t work_done_ = 0;
};

} // namespace cairn::landmarks
