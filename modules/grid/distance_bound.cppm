export module cairn.grid:distance_bound;

import cairn.core;
import cairn.std;
import :links;
import :moves;

export namespace cairn {

/// A lower bound on the cost from any cell to a goal, as if nothing were blocked. It allows for links, and
/// falls by no more than its cost along any move or link.
class DistanceBound {
public:
  /// With more links that are shorter than the open way, it knows only the best of them.
  static constexpr std::size_t max_shortcuts = 64;

  /// No move may cost less than `open` says.
  void aim(const GridLinks& links, const OpenDistance& open, const GoalArea& goal) {
    open_ = open;
    low_ = {static_cast<int>(goal.box.low.x), static_cast<int>(goal.box.low.y)};
    high_ = {static_cast<int>(goal.box.high.x), static_cast<int>(goal.box.high.y)};
    margin_ = goal.within * open.steepest() * (1 + 1e-9);
    most_ = infinity;
    count_ = 0;
    if (!links.empty()) allow_for(links);
    is_plain_ = low_ == high_ && margin_ == 0 && count_ == 0 && most_ == infinity;
  }

  [[gnu::always_inline]] inline double operator()(Cell cell) const {
    return is_plain_ ? open_(cell - low_) : by_any_way(cell);
  }

private:
  struct Shortcut {
    Cell entry;
    Cell exit;
    double cost;
    /// From its entry to the goal.
    double rest;
  };

  [[nodiscard]] inline double directly(Cell cell) const {
    const Cell nearest{std::clamp(cell.x, low_.x, high_.x), std::clamp(cell.y, low_.y, high_.y)};
    return std::max(open_(cell - nearest) - margin_, 0.0);
  }

  [[nodiscard]] inline double by_any_way(Cell cell) const {
    double least = std::min(directly(cell), most_);
    for (std::size_t at = 0; at < count_ && shortcuts_[at].rest < least; ++at)
      least = std::min(least, open_(shortcuts_[at].entry - cell) + shortcuts_[at].rest);
    return least;
  }

  /// Dijkstra's algorithm over the shortcuts, backwards from the goal. It keeps those that are of use.
  void allow_for(const GridLinks& links) {
    std::size_t all = 0;
    double best = infinity;
    const auto note = [&](Cell entry, Cell exit, double cost) {
      best = std::min(best, cost + directly(exit));
      if (all < max_shortcuts) shortcuts_[all] = {entry, exit, cost, cost + directly(exit)};
      ++all;
    };
    links.for_each([&](LinkId /*id*/, const GridLink& link) {
      const double cost = link.plain_cost();
      if (cost >= open_(link.to - link.from)) return;
      note(link.from, link.to, cost);
      if (link.two_way) note(link.to, link.from, cost);
    });
    if (all > max_shortcuts) most_ = best;
    for (std::size_t done = 0; done < all && all <= max_shortcuts; ++done) {
      const std::span<Shortcut> left = std::span(shortcuts_).subspan(done, all - done);
      std::swap(left.front(),
                *std::min_element(left.begin(), left.end(),
                                  [](const Shortcut& a, const Shortcut& b) { return a.rest < b.rest; }));
      const Shortcut next = left.front();
      if (next.rest >= by_any_way(next.entry)) continue;
      shortcuts_[count_++] = next;
      for (Shortcut& other : left.subspan(1))
        other.rest = std::min(other.rest, other.cost + open_(next.entry - other.exit) + next.rest);
    }
  }

  OpenDistance open_;
  Cell low_;
  Cell high_;
  double margin_ = 0;
  double most_ = infinity;
  bool is_plain_ = true;
  std::size_t count_ = 0;
  /// In the order of their rests.
  std::array<Shortcut, max_shortcuts> shortcuts_{};
};

} // namespace cairn
