module;
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <string>
#include <utility>
#include <vector>

export module cairn.testing:grid_model;

import cairn;
import :harness;

export namespace cairn::testing {

/// A navigator, and beside it plain arrays that receive the same edits and have a Dijkstra of their own.
class GridPair {
public:
  GridPair(std::uint64_t seed, int columns, int rows, const NavigatorOptions& options = {})
      : random(seed), width(columns), height(rows),
        navigator(must(GridNavigator::create(registry_under_test(), width, height, options))),
        grid(navigator->grid()), blocked_(grid.cell_count()), costs_(grid.cell_count(), 1) {}

  Random random;
  int width;
  int height;
  Owned<GridNavigator> navigator;
  Grid& grid;

  int below(int limit) { return static_cast<int>(random.below(static_cast<std::size_t>(limit))); }
  Cell cell() { return {below(width), below(height)}; }

  CellRect area(int largest) {
    const Cell corner = cell();
    return {corner.x, corner.y, 1 + below(std::min(largest, width - corner.x)),
            1 + below(std::min(largest, height - corner.y))};
  }

  void set_blocked(CellRect rect, bool blocked) {
    must(grid.set_blocked(rect, blocked));
    for_each_in(rect, [&](std::size_t index) { blocked_[index] = blocked; });
  }

  void set_cost(CellRect rect, double cost) {
    must(grid.set_cost(rect, cost));
    for_each_in(rect, [&](std::size_t index) { costs_[index] = cost; });
  }

  void set_rules(GridRules rules) { must(grid.set_rules(rules_ = rules)); }

  /// Specks, blocks or thin walls, by chance, over about this share of the grid.
  void clutter(double share) {
    const int style = below(3);
    for (double left = share * width * height; left > 0;) {
      CellRect rect = area(style == 0 ? 1 : style == 1 ? 3 : 7);
      if (style == 2) (random.chance(0.5) ? rect.width : rect.height) = 1;
      set_blocked(rect, true);
      left -= rect.width * rect.height;
    }
  }

  [[nodiscard]] bool is_free(Cell at) const {
    return at.x >= 0 && at.y >= 0 && at.x < width && at.y < height && !blocked_[index_of(at)];
  }

  [[nodiscard]] double step_cost(Cell from, Cell to) const {
    return step_cost(from, to, [&](Cell at) { return is_free(at); });
  }

  template <class IsFree>
  [[nodiscard]] double step_cost(Cell from, Cell to, IsFree is_free) const {
    if (!is_free(to) || std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)) != 1) return infinity;
    if (from.x == to.x || from.y == to.y) return costs_[index_of(to)];
    const bool one = is_free(Cell{from.x, to.y});
    const bool other = is_free(Cell{to.x, from.y});
    const bool allowed = rules_.diagonal == Diagonal::always ||
                         (rules_.diagonal == Diagonal::one_free && (one || other)) ||
                         (rules_.diagonal == Diagonal::both_free && one && other);
    return allowed ? rules_.diagonal_cost * costs_[index_of(to)] : infinity;
  }

  /// By node id.
  [[nodiscard]] std::vector<double> costs_from(Cell start) const {
    std::vector<double> best(blocked_.size(), infinity);
    std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> open;
    for (open.emplace(0, index_of(start)); !open.empty();) {
      const auto [cost, index] = open.top();
      open.pop();
      const Cell at{index % width, index / width};
      if (best[index_of(at)] <= cost) continue;
      best[index_of(at)] = cost;
      for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
          if (const double step = step_cost(at, {at.x + dx, at.y + dy}); step < infinity)
            open.emplace(cost + step, index + dy * width + dx);
    }
    return best;
  }

  /// Empty if the answer is a real path of the cost that is due; otherwise what is wrong with it.
  std::string fault_in_query(Cell start, Cell goal, double expected, bool from_blocked = false) {
    const Status status = navigator->find(
        {.start = End::at(centre_of(start)), .goal = End::at(centre_of(goal)), .from_blocked = from_blocked},
        path_);
    const auto fault = [&](const std::string& what) {
      return what + " from " + std::to_string(start.x) + "," + std::to_string(start.y) + " to " +
             std::to_string(goal.x) + "," + std::to_string(goal.y);
    };
    Status due = expected < infinity ? Status::success : Status::no_path;
    if (!is_free(goal)) due = Status::goal_outside;
    if (!is_free(start) && !from_blocked) due = Status::start_outside;
    if (!is_free(start) && !is_free(goal) && !has_path(status)) return "";
    if (status != due) return fault(describe(status).name);
    if (!has_path(status)) return "";
    if (!has_due_cost(*navigator, path_, expected))
      return fault("cost " + number_text(path_.cost) + " for " + number_text(expected));
    double walked = 0;
    Cell before = start;
    for (std::size_t at = 0; at < path_.nodes.size(); ++at) {
      const Cell here{static_cast<int>(path_.nodes[at]) % width, static_cast<int>(path_.nodes[at]) / width};
      if (path_.points.at(at) != centre_of(here) || (at == 0 && here != start))
        return fault("a misplaced point");
      if (at > 0) walked += step_cost(before, here);
      before = here;
    }
    return before == goal && close(walked, path_.cost) ? "" : fault("cells that cost " + number_text(walked));
  }

  std::string fault_in_query(Cell start, Cell goal) {
    return fault_in_query(start, goal, costs_from(start)[index_of(goal)]);
  }

  std::string fault_in_all_pairs() {
    for (NodeId from = 0; from < blocked_.size(); ++from) {
      const std::vector<double> costs =
          blocked_[from] ? std::vector<double>() : costs_from(grid.cell_of(from));
      for (NodeId to = 0; to < costs.size(); ++to)
        if (std::string fault = fault_in_query(grid.cell_of(from), grid.cell_of(to), costs[to]);
            !fault.empty())
          return fault;
    }
    return "";
  }

private:
  [[nodiscard]] std::size_t index_of(Cell at) const {
    const int index = at.y * width + at.x;
    return static_cast<std::size_t>(index);
  }

  template <class Visit>
  void for_each_in(CellRect rect, Visit visit) {
    for (int y = 0; y < rect.height; ++y)
      for (int x = 0; x < rect.width; ++x) visit(index_of({rect.x + x, rect.y + y}));
  }

  GridRules rules_;
  std::vector<bool> blocked_;
  std::vector<double> costs_;
  Path path_;
};

} // namespace cairn::testing
