/// Where things are on a grid, and what can be reached from there.
export module cairn.grid:locating;

import cairn.core;
import cairn.std;
import :components;
import :moves;
import :world;

namespace cairn {

/// Of the cells that it considers, that with the nearest centre; of equally near ones, the lowest id.
class NearestCell {
public:
  NearestCell(const Grid& grid, Vec3 point, double reach)
      : grid_(grid), point_{point.x, point.y}, least_(reach * reach) {}

  [[nodiscard]] inline std::optional<Cell> cell() const { return nearest_; }

  inline void consider(Cell cell) {
    if (!would_win(cell)) return;
    nearest_ = cell;
    least_ = squared_distance(centre_of(cell), point_);
  }

  /// Looks through the rows outward from the point, for a cell that the filter allows and, given a `start`,
  /// that the labels let it reach. Returns whether it has ended.
  bool scan(const Filter* filter, std::optional<Cell> start, Budget& budget);
  /// Whether a paused scan can go on: no edit lies in the rows that it has passed, and near enough to matter.
  [[nodiscard]] bool outlasts_edits(std::uint64_t since, const Filter* filter) const;

private:
  [[nodiscard]] inline bool would_win(Cell cell) const {
    const double squared = squared_distance(centre_of(cell), point_);
    return squared < least_ ||
           (squared == least_ && (!nearest_ || grid_.node_of(cell) < grid_.node_of(*nearest_)));
  }
  [[nodiscard]] int first_row() const;
  bool scan_row(int y, const Filter* filter, std::optional<Cell> start, Budget& budget);

  const Grid& grid_;
  Vec3 point_;
  double least_;
  std::optional<Cell> nearest_;
  int rows_away_ = 0;
};

/// `snap` is set while it is paused.
Status locate_on_grid(const Grid& grid, const Request& request, End::Role role, Anchor& anchor,
                      std::optional<NearestCell>& snap, Budget& budget);

/// The nearest cell that a start can reach. Exact labels tell; otherwise it floods the cells.
class GridApproach {
public:
  explicit GridApproach(const Grid& grid)
      : grid_(grid), seen_(grid.memory()), waiting_(grid.memory()), changed_(grid.memory()) {}

  void reset() { nearest_.reset(); }
  std::optional<Anchor> find(const Anchor& start, Vec3 target, const Filter* filter, Budget& budget);
  bool outlasts_edits(std::uint64_t since, const Filter* filter);

private:
  enum class Method : std::uint8_t { scanning, scanned, flooding };

  bool flood(const Filter* filter, Budget& budget);

  const Grid& grid_;
  std::optional<NearestCell> nearest_;
  Method method_ = Method::scanning;
  PagedArray<std::uint8_t> seen_;
  Fifo<NodeId> waiting_;
  ChangedNodes changed_;
};

} // namespace cairn
