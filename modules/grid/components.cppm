export module cairn.grid:components;

import cairn.core;
import cairn.std;
import :bit_plane;
import :moves;

export namespace cairn {

/// Component labels, one for each run of free cells in a row. An edit redoes only the runs that it touches:
/// opening cells merges labels at once, while blocking them leaves labels that may cover several parts until
/// `relabel`.
class RunLabels {
public:
  struct Run {
    std::uint16_t begin;
    std::uint16_t end;
    ComponentLabels::Label label;
  };

  RunLabels(int height, Memory memory)
      : rows_(static_cast<std::size_t>(height), Vector<Run>(memory), memory), fresh_(memory),
        labels_(memory) {}

  [[nodiscard]] inline std::span<const Run> row(int y) const { return rows_[static_cast<std::size_t>(y)]; }
  [[nodiscard]] inline std::size_t run_count() const { return run_count_; }
  /// Whether equal labels prove that there is a path.
  [[nodiscard]] inline bool exact() const { return exact_; }
  [[nodiscard]] inline ComponentLabels::Label root(const Run& run) const { return labels_.root(run.label); }

  /// The cell is free.
  [[nodiscard]] inline ComponentLabels::Label label_of(Cell cell) const {
    const std::span<const Run> runs = row(cell.y);
    std::size_t at = 0;
    for (std::size_t left = runs.size(); left > 1; left -= left / 2)
      at += runs[at + left / 2].begin <= cell.x ? left / 2 : 0;
    return root(runs[at]);
  }

  /// Reads an area again. `corners_join` says whether touching at a corner connects.
  void update(const BitPlane& free, CellRect area, bool corners_join, bool opened_any, bool blocked_any) {
    corners_join_ = corners_join;
    exact_ = exact_ && !blocked_any;
    const int right = area.x + area.width;
    for (int y = area.y; y < area.y + area.height; ++y) read_row(free, y, area.x, right);
    for (int y = std::max(area.y, 1);
         opened_any && y <= std::min(area.y + area.height, static_cast<int>(rows_.size()) - 1); ++y)
      join(touching(y, area.x, right), touching(y - 1, area.x, right));
    constexpr std::size_t spare_labels = 1024;
    if (labels_.size() > 2 * run_count_ + rows_.size() + spare_labels) relabel();
  }

  /// Makes the labels exact, in time proportional to the runs. Returns the number of parts.
  std::size_t relabel() {
    labels_.clear();
    std::size_t parts = run_count_;
    for (std::size_t y = 0; y < rows_.size(); ++y) {
      for (Run& run : rows_[y]) run.label = labels_.make();
      if (y > 0) parts -= join(rows_[y], rows_[y - 1]);
    }
    for (Vector<Run>& runs : rows_)
      for (Run& run : runs) run.label = root(run);
    exact_ = true;
    return parts;
  }

private:
  /// Calls `visit(a, b)` for runs that overlap, or come within `reach` of it.
  template <class Runs, class Visit>
  static void for_each_overlap(Runs& these, std::span<const Run> those, int reach, Visit visit) {
    for (std::size_t a = 0, b = 0; a < these.size() && b < those.size();
         these[a].end < those[b].end ? ++a : ++b)
      if (these[a].begin < those[b].end + reach && those[b].begin < these[a].end + reach)
        visit(these[a], those[b]);
  }

  /// The runs of a row that overlap the cells from `left` up to `right`, or lie next to them.
  [[nodiscard]] std::span<const Run> touching(int y, int left, int right) const {
    std::span<const Run> runs = row(y);
    // A map that is drawn from left to right is only ever edited in its last runs.
    if (runs.size() > 1 && runs[runs.size() - 2].end < left) runs = runs.last(1);
    const auto first =
        std::partition_point(runs.begin(), runs.end(), [&](Run run) { return run.end < left; });
    const auto end = std::partition_point(first, runs.end(), [&](Run run) { return run.begin <= right; });
    return runs.subspan(static_cast<std::size_t>(first - runs.begin()),
                        static_cast<std::size_t>(end - first));
  }

  void read_row(const BitPlane& free, int y, int left, int right) {
    constexpr ComponentLabels::Label unlabelled = no_node;
    const std::span<const Run> stale = touching(y, left, right);
    const auto append = [&](int begin, int end) {
      if (begin >= end) return;
      if (fresh_.empty() || fresh_.back().end < begin)
        fresh_.push_back({static_cast<std::uint16_t>(begin), 0, unlabelled});
      fresh_.back().end = static_cast<std::uint16_t>(end);
    };
    fresh_.clear();
    if (!stale.empty()) append(stale.front().begin, left);
    for (int begin = free.find(true, left, right, y); begin < right;
         begin = free.find(true, fresh_.back().end, right, y))
      append(begin, free.find(false, begin, right, y));
    if (!stale.empty()) append(right, stale.back().end);
    for_each_overlap(fresh_, stale, 0, [&](Run& run, const Run& earlier) {
      run.label = run.label == unlabelled ? earlier.label : labels_.merge(run.label, earlier.label);
    });
    for (Run& run : fresh_)
      if (run.label == unlabelled) run.label = labels_.make();

    Vector<Run>& runs = rows_[static_cast<std::size_t>(y)];
    const auto first = runs.begin() + (stale.data() - runs.data());
    runs.insert(runs.erase(first, first + static_cast<std::ptrdiff_t>(stale.size())), fresh_.begin(),
                fresh_.end());
    run_count_ += fresh_.size() - stale.size();
  }

  /// For the runs of two neighbouring rows. Returns how many merges that took.
  std::size_t join(std::span<const Run> these, std::span<const Run> those) {
    std::size_t merges = 0;
    for_each_overlap(these, those, corners_join_ ? 1 : 0, [&](const Run& a, const Run& b) {
      if (root(a) == root(b)) return;
      labels_.merge(a.label, b.label);
      ++merges;
    });
    return merges;
  }

  Vector<Vector<Run>> rows_;
  Vector<Run> fresh_;
  ComponentLabels labels_;
  std::size_t run_count_ = 0;
  bool corners_join_ = false;
  bool exact_ = true;
};

} // namespace cairn
