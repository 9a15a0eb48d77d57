/// Taking the slack out of a path of cells.
export module cairn.grid:straightening;

import cairn.core;
import cairn.std;
import :moves;
import :world;

export namespace cairn {

/// Replaces `taut` with the path through these cells, pulled tight around the corners that it passes.
/// It keeps out of cells that cost more than any that the path enters.
void pull_taut(const Grid& grid, std::span<const NodeId> nodes, Vector<Vec3>& taut,
               const Filter* filter = nullptr);

/// Where a diagonal move costs less than a straight one, the cheapest path zigzags. This reorders its moves,
/// at no cost, so that it keeps near the straight line instead of swinging wide.
void narrow_zigzags(const Grid& grid, std::span<NodeId> nodes, const Filter* filter = nullptr);

} // namespace cairn

namespace cairn {

/// `narrow_zigzags`, in slices.
class Zigzags {
public:
  /// Returns whether it has ended.
  bool narrow(const Grid& grid, std::span<NodeId> nodes, const Filter* filter, Budget& budget);

private:
  /// The stretch in hand, and the node in it that is looked at next.
  std::size_t first_ = 0;
  std::size_t last_ = 0;
  std::size_t at_ = 0;
};

/// `pull_taut`, in slices. The runs of open cells that the path passes make a corridor, one rectangle for
/// each, and the funnel algorithm finds the shortest line through that.
class TautString {
public:
  explicit TautString(const Grid& grid)
      : grid_(grid), corridor_(grid.memory()),
        chains_{Vector<Cell>(grid.memory()), Vector<Cell>(grid.memory())} {}

  inline void reset() { stages_ = {}; }
  /// Returns whether it has ended. `keep_clear` is as in a `Request`.
  bool pull(std::span<const NodeId> nodes, Vector<Vec3>& taut, const Filter* filter, Budget& budget,
            bool keep_clear = false);

private:
  struct Run {
    int y;
    int left;
    int right;
  };

  struct Range {
    int low = std::numeric_limits<int>::max();
    int high = std::numeric_limits<int>::min();
  };

  /// Of a path on which more than walls are in the way.
  struct Extent {
    double dearest = 0;
    /// Of x, x + y and x - y. The taut line stays within them, so no run need be followed further.
    std::array<Range, 3> ranges;
  };

  void measure(NodeId node, bool is_entered, const Filter* filter);
  [[nodiscard]] Run run_at(Cell cell, Cell start, const Filter* filter) const;
  std::uint64_t extend_corridor(std::span<const NodeId> nodes, Cell start, const Filter* filter);
  void pass_portal(std::size_t index, Vector<Vec3>& taut);
  void cross_run(std::size_t index, Cell start, Cell end, Vector<Vec3>& taut);
  void add(std::size_t side, Cell corner, Vector<Vec3>& taut);
  void pin(Cell point, Vector<Vec3>& taut);

  const Grid& grid_;
  Stages stages_;
  std::optional<Extent> extent_;
  Vector<Run> corridor_;
  // The funnel, in half cells: its left and its right chain, each from its first corner on.
  Cell apex_;
  std::array<Vector<Cell>, 2> chains_;
  std::array<std::size_t, 2> firsts_{};
};

} // namespace cairn
