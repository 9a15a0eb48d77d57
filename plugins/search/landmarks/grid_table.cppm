/// Each cell's distances from the landmarks. See docs/grids.md for why the bounds stay exact.
export module cairn.landmarks:grid_table;

import cairn.core;
import cairn.grid;
import cairn.kernel;
import cairn.std;

export namespace cairn::landmarks {

/// Distances are whole numbers of a unit, and stop growing here.
inline constexpr std::uint16_t out_of_range = 0xFFFF;
inline constexpr std::size_t cell_lanes = 16;

/// A lane for each landmark. Loops over the lanes become vector code only if they are not unrolled first.
using CellRow = std::array<std::uint16_t, cell_lanes>;

constexpr CellRow cell_row_of(std::uint16_t value) {
  CellRow row{};
  for (std::uint16_t& lane : row) lane = value;
  return row;
}

/// The range of each lane over the cells of a goal.
struct CellAim {
  CellRow least = cell_row_of(out_of_range);
  CellRow most{};

  bool operator==(const CellAim&) const = default;

  void include(const CellRow& row) {
    for (std::size_t lane = 0; lane < cell_lanes; ++lane) {
      least[lane] = std::min(least[lane], row[lane]);
      most[lane] = std::max(most[lane], row[lane]);
    }
  }

  /// In units.
  [[nodiscard, gnu::always_inline]] inline unsigned bound(const CellRow& row) const {
    const auto excess = [](std::uint16_t a, std::uint16_t b) {
      return static_cast<std::uint16_t>(a > b ? a - b : 0);
    };
    std::uint16_t best = 0;
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < cell_lanes; ++lane)
      best = std::max(
          best, static_cast<std::uint16_t>(excess(least[lane], row[lane]) | excess(row[lane], most[lane])));
    return best;
  }
};

/// No lane differs between two neighbours by more than the weight of the step between them, in either
/// direction.
class GridTable {
public:
  static constexpr std::string_view format_tag = "grid landmarks 1";

  /// It follows the grid's changes from now on.
  GridTable(const Grid& grid, Memory memory)
      : grid_(grid), diagonal_(grid.rules().summable_diagonal_cost()),
        tiles_across_(static_cast<unsigned>(grid.width() + tile - 1) / tile), heard_(grid.version()),
        rows_(memory, cell_row_of(out_of_range)), suspects_(memory), lowered_(memory) {
    rows_.grow(index_of({0, grid.height() + tile - 1}) / rows_.page_size * rows_.page_size);
  }

  /// In a cost of 1.
  double units = 1;

  [[nodiscard, gnu::always_inline]] inline const CellRow& operator[](Cell cell) const {
    return rows_[index_of(cell)];
  }
  [[nodiscard]] std::size_t bytes() const {
    return rows_.page_count() * rows_.page_size * sizeof(CellRow) +
           grid_.cell_count() / rows_.page_size * sizeof(void*);
  }
  /// Grows whenever a row is lowered.
  [[nodiscard]] inline std::uint64_t revision() const { return revision_; }

  /// Whether no step is cheaper than the rows allow. It sees for itself that a small edit did no harm, as
  /// when a door opens again.
  [[nodiscard]] bool holds() const {
    constexpr int most_cells = 512;
    int cells = 0;
    return !broken_ && !lowering_ && suspects_.empty() &&
           (grid_.cheapened_version() <= heard_ ||
            grid_.changes().all_cheaper_since(heard_, [&](const Change& change) {
              if (change.kind != Change::Kind::region) return false;
              const CellRect area = grid_.cells_in(change.region);
              return (cells += area.width * area.height) <= most_cells && holds_in(area);
            }));
  }
  /// It cannot be repaired, or building afresh would be quicker.
  [[nodiscard]] inline bool is_broken() const { return broken_; }
  /// Dearer ground leaves the bounds valid, but ever weaker.
  [[nodiscard]] inline bool is_worn() const { return dearer_cells_ > grid_.free_count() / 8 + 256; }
  /// What the repair that is under way has taken.
  [[nodiscard]] inline std::uint64_t repair_work() const { return repair_work_; }

  /// Notes the cells at which edits may have made something cheaper.
  void listen() {
    if (heard_ == grid_.version()) return;
    const std::uint64_t since = std::exchange(heard_, grid_.version());
    const bool known = grid_.changes().all_since(since, [&](const Change& change) {
      const CellRect area = grid_.cells_in(change.region);
      if (change.effect.dearer) dearer_cells_ += static_cast<unsigned>(area.width * area.height);
      return true;
    });
    broken_ = broken_ || !known ||
              (grid_.cheapened_version() > since && !suspects_.add_openings(grid_, since, nullptr));
  }

  /// Lowers distances, all lanes at once, until they hold again.
  void repair(Budget& budget) {
    if (broken_) return;
    const std::uint64_t before = budget.left();
    const bool ended = suspects_.drain(budget, [&](NodeId node) {
      return spread_from(grid_.cell_of(node));
    }) && lower(budget, [](Cell /*cell*/, const CellRow& /*row*/) {});
    repair_work_ = ended ? 0 : repair_work_ + before - budget.left();
    broken_ = repair_work_ > cell_lanes * work_per_cell * grid_.cell_count();
  }

  /// Begins a flood, which `lower` carries out.
  void seed(Cell cell, std::size_t lane, std::uint16_t distance) {
    std::uint16_t& known = rows_.edit(index_of(cell))[lane];
    known = std::min(known, distance);
    queue(cell, known);
  }

  /// Dijkstra's algorithm in every lane. It calls `settled(cell, row)`, and returns whether it has ended.
  template <class Settled>
  bool lower(Budget& budget, Settled settled) {
    while (lowering_ && !budget.spent()) {
      const OpenNode* next = lowered_.top();
      lowering_ = next != nullptr;
      if (!lowering_) break;
      const Cell cell = grid_.cell_of(next->node);
      const auto distance = static_cast<std::uint16_t>(next->priority);
      lowered_.pop();
      const CellRow& row = (*this)[cell];
      if (std::count(row.begin(), row.end(), distance) == 0) continue; // It was lowered and queued again.
      settled(cell, row);
      budget.spend(spread_from(cell));
    }
    return !lowering_;
  }

  void erase(Cell cell) {
    if ((*this)[cell] != cell_row_of(out_of_range)) rows_.edit(index_of(cell)) = cell_row_of(out_of_range);
  }

  /// Those of the free cells that are nearer to a landmark than all their neighbours.
  void list_landmarks(Vector<NodeId>& nodes) const {
    for_each_free_cell([&](Cell cell) {
      CellAim around;
      for_each_step(cell, [&](Cell next, std::uint16_t /*weight*/) { around.include((*this)[next]); });
      if (!std::equal(around.least.begin(), around.least.end(), (*this)[cell].begin(), std::less_equal<>()))
        nodes.push_back(grid_.node_of(cell));
    });
  }

  void write(ByteWriter& writer) const {
    writer.put<double>(units);
    for_each_free_cell([&](Cell cell) {
      for (const std::uint16_t distance : (*this)[cell]) writer.put<std::uint16_t>(distance);
    });
  }

  /// Rows that hold for every step give exact answers, wherever they came from.
  bool read(ByteReader& reader) {
    units = reader.take<double>();
    if (!(units > 1e-300 && units < 1e300) || reader.rest().size() != grid_.free_count() * sizeof(CellRow))
      return false;
    for_each_free_cell([&](Cell cell) {
      for (std::uint16_t& distance : rows_.edit(index_of(cell))) distance = reader.take<std::uint16_t>();
    });
    return holds_in({0, 0, grid_.width(), grid_.height()});
  }

  static constexpr std::uint64_t work_per_cell = 1;

private:
  /// A square of cells shares a page, so that walls take little memory.
  static constexpr int tile = 8;

  [[nodiscard, gnu::always_inline]] inline std::size_t index_of(Cell cell) const {
    const auto x = static_cast<unsigned>(cell.x);
    const auto y = static_cast<unsigned>(cell.y);
    return (std::size_t{y / tile * tiles_across_ + x / tile} * tile + y % tile) * tile + x % tile;
  }

  template <class Visit>
  void for_each_free_cell(Visit visit) const {
    for (NodeId node = 0; node < grid_.cell_count(); ++node)
      if (grid_.is_free(grid_.cell_of(node))) visit(grid_.cell_of(node));
  }

  /// Rounded down, so that no step is ever cheaper than its weight.
  [[nodiscard]] inline std::uint16_t weight_of(double cost) const {
    return static_cast<std::uint16_t>(std::min<double>(cost * units, out_of_range));
  }

  /// Calls `visit(next, weight)` for the moves and links to and from a cell, each at its cheaper direction.
  template <class Visit>
  [[gnu::always_inline]] inline void for_each_step(Cell cell, Visit visit) const {
    if (!grid_.is_free(cell)) return;
    const double cost = grid_.cost_of(grid_.node_of(cell));
    const bool is_border = grid_.cost_borders().contains(cell);
    const std::array even{weight_of(cost), weight_of(cost * diagonal_)};
    for (unsigned moves = grid_.moves_from(cell); moves != 0; moves &= moves - 1) {
      const auto direction = static_cast<unsigned>(std::countr_zero(moves));
      const Cell next = cell + directions[direction];
      visit(next, is_border ? weight_of(std::min(cost, grid_.cost_of(grid_.node_of(next))) *
                                        (direction < 4 ? 1 : diagonal_))
                            : even[direction / 4]);
    }
    if (!is_border) return;
    grid_.links().for_each_in({cell.x, cell.y}, [&](LinkId /*id*/, const GridLink& link) {
      if (const Cell next = link.from == cell ? link.to : link.from; grid_.is_free(next))
        visit(next, weight_of(link.plain_cost()));
    });
  }

  [[gnu::always_inline]] static inline CellRow lowered_by(const CellRow& from, std::uint16_t weight,
                                                          const CellRow& row) {
    CellRow lowered;
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < cell_lanes; ++lane)
      lowered[lane] = std::min(row[lane], saturated_sum(from[lane], weight));
    return lowered;
  }
  [[gnu::always_inline]] static inline std::uint16_t least_changed(const CellRow& row,
                                                                   const CellRow& before) {
    std::uint16_t least = out_of_range;
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < cell_lanes; ++lane)
      least = std::min(
          least, static_cast<std::uint16_t>(row[lane] | (row[lane] == before[lane] ? out_of_range : 0)));
    return least;
  }
  static constexpr std::uint16_t saturated_sum(std::uint16_t a, std::uint16_t b) {
    const auto sum = static_cast<std::uint16_t>(a + b);
    return sum < a ? out_of_range : sum;
  }

  [[nodiscard]] bool holds_in(CellRect area) const {
    bool sound = true;
    for (Cell cell{0, area.y}; cell.y < area.y + area.height && sound; ++cell.y)
      for (cell.x = area.x; cell.x < area.x + area.width; ++cell.x)
        for_each_step(cell, [&](Cell next, std::uint16_t weight) {
          const CellRow& here = (*this)[cell];
          const CellRow& there = (*this)[next];
          sound =
              sound && lowered_by(here, weight, there) == there && lowered_by(there, weight, here) == here;
        });
    return sound;
  }

  /// Returns its work.
  [[gnu::flatten]] inline std::uint64_t spread_from(Cell cell) {
    const CellRow from = (*this)[cell];
    for_each_step(cell, [&](Cell next, std::uint16_t weight) {
      const CellRow& before = (*this)[next];
      const CellRow row = lowered_by(from, weight, before);
      if (row == before) return;
      queue(next, least_changed(row, before));
      rows_.edit(index_of(next)) = row;
    });
    return work_per_cell;
  }

  inline void queue(Cell cell, std::uint16_t distance) {
    constexpr double one_bucket_for_each_distance = 128;
    if (!std::exchange(lowering_, true)) lowered_.clear(one_bucket_for_each_distance);
    lowered_.push(
        {static_cast<double>(distance), grid_.node_of(cell), ~static_cast<std::uint32_t>(++revision_)});
  }

  const Grid& grid_;
  double diagonal_;
  unsigned tiles_across_;
  std::uint64_t heard_;
  PagedArray<CellRow, std::size_t{tile} * tile> rows_;
  ChangedNodes suspects_;
  /// By the least distance that was lowered in each.
  BucketQueue lowered_;
  bool lowering_ = false;
  bool broken_ = false;
  std::uint64_t revision_ = 0;
  std::uint64_t repair_work_ = 0;
  std::size_t dearer_cells_ = 0;
};

} // namespace cairn::landmarks
