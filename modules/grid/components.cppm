export module cairn.grid:components;

import cairn.core;
import cairn.std;
import :bit_plane;
import :links;
import :moves;

export namespace cairn {

/// Component labels, one for each run of free cells in a row. An edit redoes only the runs that it touches:
/// opening cells merges labels at once, while blocking them leaves labels that may cover several parts until
/// a repair. That makes a second set of labels row by row, and the first answers meanwhile.
class RunLabels {
public:
  struct Run {
    std::uint16_t begin;
    std::uint16_t end;
    /// In each of the two sets.
    std::array<ComponentLabels::Label, 2> labels;
  };

  /// Links join whatever their direction and their tags.
  RunLabels(int height, Memory memory, const GridLinks* links = nullptr)
      : links_(links), rows_(static_cast<std::size_t>(height), Vector<Run>(memory), memory), fresh_(memory),
        sets_{ComponentLabels(memory), ComponentLabels(memory)} {}

  [[nodiscard]] inline std::span<const Run> row(int y) const { return rows_[static_cast<std::size_t>(y)]; }
  [[nodiscard]] inline std::size_t run_count() const { return run_count_; }
  /// Whether equal labels prove that there is a path, but for links.
  [[nodiscard]] inline bool exact() const { return exact_; }
  [[nodiscard]] inline ComponentLabels::Label root(const Run& run) const {
    return sets_[current_].root(run.labels[current_]);
  }

  /// The cell is free.
  [[nodiscard]] inline ComponentLabels::Label label_of(Cell cell) const {
    const std::span<const Run> runs = row(cell.y);
    std::size_t at = 0;
    for (std::size_t left = runs.size(); left > 1; left -= left / 2)
      at += runs[at + left / 2].begin <= cell.x ? left / 2 : 0;
    return root(runs[at]);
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

  /// Reads an area again. `corners_join` says whether touching at a corner connects.
  void update(const BitPlane& free, CellRect area, bool corners_join, bool opened_any, bool blocked_any) {
    corners_join_ = corners_join;
    exact_ = exact_ && !blocked_any;
    if (repair_ && blocked_any && area.y < repair_->rows) repair_->exact = false;
    const int right = area.x + area.width;
    for (int y = area.y; y < area.y + area.height; ++y) read_row(free, y, area.x, right);
    for (int y = std::max(area.y, 1); opened_any && y <= std::min(area.y + area.height, height() - 1); ++y)
      for_each_set_of(
          y, [&](std::size_t set) { join(set, touching(y, area.x, right), touching(y - 1, area.x, right)); });
    if (links_ != nullptr && opened_any)
      links_->for_each_in(area, [&](LinkId /*id*/, const GridLink& link) { join(link); });
    constexpr std::size_t spare_labels = 1024;
    if (sets_[current_].size() > 2 * run_count_ + rows_.size() + spare_labels) relabel();
  }

  void join(const GridLink& link) { join_ends(current_, link); }
  /// A link has been removed.
  void note_cut() { exact_ = false; }

  /// Makes the labels exact, in time proportional to the runs. Returns the number of parts.
  std::size_t relabel() {
    repair_.reset();
    begin_repair();
    Budget unlimited;
    repair(unlimited);
    for (Vector<Run>& runs : rows_)
      for (Run& run : runs) run.labels[current_] = root(run);
    return parts_;
  }

  /// Unless one is under way.
  void begin_repair() {
    if (repair_) return;
    repair_ = Repair{};
    parts_ = 0;
    sets_[current_ ^ 1U].clear();
    sets_[current_ ^ 1U].reserve(run_count_);
  }

  /// Returns whether none is under way any more.
  bool repair(Budget& budget) {
    constexpr std::size_t runs_per_work = 3;
    if (!repair_) return true;
    const std::size_t next = current_ ^ 1U;
    for (; repair_->rows < height(); ++repair_->rows) {
      if (budget.spent()) return false;
      const int y = repair_->rows;
      for (Run& run : rows_[static_cast<std::size_t>(y)]) run.labels[next] = sets_[next].make();
      parts_ += row(y).size() - (y > 0 ? join(next, row(y), row(y - 1)) : 0);
      budget.spend(1 + row(y).size() / runs_per_work);
    }
    if (links_ != nullptr) {
      links_->for_each([&](LinkId /*id*/, const GridLink& link) { parts_ -= join_ends(next, link) ? 1 : 0; });
      budget.spend(links_->size());
    }
    current_ = next;
    exact_ = repair_->exact;
    repair_.reset();
    return true;
  }

private:
  struct Repair {
    /// Those that have their second labels.
    int rows = 0;
    bool exact = true;
  };

  [[nodiscard]] inline int height() const { return static_cast<int>(rows_.size()); }

  template <class Visit>
  void for_each_set_of(int y, Visit visit) {
    visit(current_);
    if (repair_ && y < repair_->rows) visit(current_ ^ 1U);
  }

  /// Calls `visit(a, b)` for runs that overlap, or come within `reach` of it.
  template <class Runs, class Visit>
  static void for_each_overlap(Runs& these, std::span<const Run> those, int reach, Visit visit) {
    for (std::size_t a = 0, b = 0; a < these.size() && b < those.size();
         these[a].end < those[b].end ? ++a : ++b)
      if (these[a].begin < those[b].end + reach && those[b].begin < these[a].end + reach)
        visit(these[a], those[b]);
  }

  void read_row(const BitPlane& free, int y, int left, int right) {
    constexpr ComponentLabels::Label unlabelled = no_node;
    const std::span<const Run> stale = touching(y, left, right);
    const auto append = [&](int begin, int end) {
      if (begin >= end) return;
      if (fresh_.empty() || fresh_.back().end < begin)
        fresh_.push_back({static_cast<std::uint16_t>(begin), 0, {unlabelled, unlabelled}});
      fresh_.back().end = static_cast<std::uint16_t>(end);
    };
    fresh_.clear();
    if (!stale.empty()) append(stale.front().begin, left);
    for (int begin = free.find(true, left, right, y); begin < right;
         begin = free.find(true, fresh_.back().end, right, y))
      append(begin, free.find(false, begin, right, y));
    if (!stale.empty()) append(right, stale.back().end);
    for_each_set_of(y, [&](std::size_t set) {
      for_each_overlap(fresh_, stale, 0, [&](Run& run, const Run& earlier) {
        ComponentLabels::Label& label = run.labels[set];
        label = label == unlabelled ? earlier.labels[set] : sets_[set].merge(label, earlier.labels[set]);
      });
      for (Run& run : fresh_)
        if (run.labels[set] == unlabelled) run.labels[set] = sets_[set].make();
    });

    Vector<Run>& runs = rows_[static_cast<std::size_t>(y)];
    const auto first = runs.begin() + (stale.data() - runs.data());
    runs.insert(runs.erase(first, first + static_cast<std::ptrdiff_t>(stale.size())), fresh_.begin(),
                fresh_.end());
    run_count_ += fresh_.size() - stale.size();
  }

  /// For the runs of two neighbouring rows. Returns how many merges that took.
  std::size_t join(std::size_t set, std::span<const Run> these, std::span<const Run> those) {
    std::size_t merges = 0;
    for_each_overlap(these, those, corners_join_ ? 1 : 0, [&](const Run& a, const Run& b) {
      if (sets_[set].root(a.labels[set]) == sets_[set].root(b.labels[set])) return;
      sets_[set].merge(a.labels[set], b.labels[set]);
      ++merges;
    });
    return merges;
  }

  /// Returns whether that took a merge.
  bool join_ends(std::size_t set, const GridLink& link) {
    const auto run_at = [&](Cell cell) {
      const std::span<const Run> runs = touching(cell.y, cell.x + 1, cell.x);
      return runs.empty() ? nullptr : runs.data();
    };
    const Run* const from = run_at(link.from);
    const Run* const to = run_at(link.to);
    if (from == nullptr || to == nullptr ||
        sets_[set].root(from->labels[set]) == sets_[set].root(to->labels[set]))
      return false;
    sets_[set].merge(from->labels[set], to->labels[set]);
    return true;
  }

  const GridLinks* links_;
  Vector<Vector<Run>> rows_;
  Vector<Run> fresh_;
  std::array<ComponentLabels, 2> sets_;
  std::size_t current_ = 0;
  std::optional<Repair> repair_;
  /// As the latest repair counted them.
  std::size_t parts_ = 0;
  std::size_t run_count_ = 0;
  bool corners_join_ = false;
  bool exact_ = true;
};

} // namespace cairn
