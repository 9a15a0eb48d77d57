export module cairn.grid:components;

import cairn.core;
import cairn.std;
import :bit_plane;
import :moves;

export namespace cairn {

/// Component labels, one for each run of free cells in a row. An edit redoes only its rows: opening cells
/// merges labels at once, while blocking them leaves labels that may cover several parts until `relabel`.
class RunLabels {
public:
  struct Run {
    std::uint16_t begin;
    std::uint16_t end;
    ComponentLabels::Label label;
  };

  RunLabels(int height, Memory memory)
      : rows_(static_cast<std::size_t>(height), Vector<Run>(memory), memory), before_(memory),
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

  /// Reads the rows from `first` to `last` again. `corners_join` says whether touching at a corner connects.
  void update(const BitPlane& free, int width, int first, int last, bool corners_join, bool blocked_any) {
    corners_join_ = corners_join;
    exact_ = exact_ && !blocked_any;
    for (auto y = static_cast<std::size_t>(first); y <= static_cast<std::size_t>(last); ++y)
      read_row(free, width, y);
    for (int y = std::max(first, 1); y <= std::min(last + 1, static_cast<int>(rows_.size()) - 1); ++y)
      join_to_previous(y);
    constexpr std::size_t spare_labels = 1024;
    if (labels_.size() > 2 * run_count_ + rows_.size() + spare_labels) relabel();
  }

  /// Makes the labels exact, in time proportional to the runs. Returns the number of parts.
  std::size_t relabel() {
    labels_.clear();
    std::size_t parts = run_count_;
    for (std::size_t y = 0; y < rows_.size(); ++y) {
      for (Run& run : rows_[y]) run.label = labels_.make();
      if (y > 0) parts -= join_to_previous(static_cast<int>(y));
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

  void read_row(const BitPlane& free, int width, std::size_t y) {
    constexpr ComponentLabels::Label unlabelled = no_node;
    Vector<Run>& runs = rows_[y];
    before_.assign(runs.begin(), runs.end());
    runs.clear();
    const auto line = static_cast<int>(y);
    for (int begin = free.find(true, 0, width, line); begin < width;
         begin = free.find(true, runs.back().end, width, line))
      runs.push_back({static_cast<std::uint16_t>(begin),
                      static_cast<std::uint16_t>(free.find(false, begin, width, line)), unlabelled});
    run_count_ += runs.size() - before_.size();
    for_each_overlap(runs, before_, 0, [&](Run& run, const Run& earlier) {
      run.label = run.label == unlabelled ? earlier.label : labels_.merge(run.label, earlier.label);
    });
    for (Run& run : runs)
      if (run.label == unlabelled) run.label = labels_.make();
  }

  /// Returns how many merges that took.
  std::size_t join_to_previous(int y) {
    std::size_t merges = 0;
    const std::span<const Run> runs = row(y);
    for_each_overlap(runs, row(y - 1), corners_join_ ? 1 : 0, [&](const Run& a, const Run& b) {
      if (root(a) == root(b)) return;
      labels_.merge(a.label, b.label);
      ++merges;
    });
    return merges;
  }

  Vector<Vector<Run>> rows_;
  Vector<Run> before_;
  ComponentLabels labels_;
  std::size_t run_count_ = 0;
  bool corners_join_ = false;
  bool exact_ = true;
};

} // namespace cairn
