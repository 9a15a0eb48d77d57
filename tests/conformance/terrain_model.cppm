/// A grid with all that a game puts on it, and beside it plain arrays that follow the definitions word for
/// word.
module;
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <queue>
#include <string>
#include <utility>
#include <vector>

export module cairn.testing:terrain_model;

import cairn;
import :grid_model;
import :harness;
import :tagged_pairs;

export namespace cairn::testing {

struct Unit {
  Taste taste = tastes[0];
  int size = 1;
};

class TerrainPair : public GridPair {
public:
  using GridPair::GridPair;

  void choose_rules() {
    constexpr std::array diagonal_costs{square_root_of_two, square_root_of_two, 1.5, 1.0, 1.9, 2.0, 0.6};
    set_rules({static_cast<Diagonal>(below(4)), diagonal_costs[random.below(diagonal_costs.size())]});
  }

  void paint(int largest) {
    constexpr std::array costs{0.0, 1e-13, 0.3, 0.5, 0.5, 1.0, 1.0, 1.7, 3.0, 3.0, 1e6};
    set_cost(area(largest), costs[random.below(costs.size())]);
  }

  void tag(int largest) {
    const CellRect rect = area(largest);
    const Tags tags = random_tags(random);
    must(grid.set_tags(rect, tags));
    for (int at = 0; at < rect.width * rect.height; ++at)
      tags_[grid.node_of({rect.x + at % rect.width, rect.y + at / rect.width})] = tags;
  }

  /// Adds one, or removes one.
  void relink() {
    if (!links_.empty() && random.chance(0.35)) {
      must(grid.remove_link(links_.begin()->first));
      links_.erase(links_.begin());
      return;
    }
    GridLink link{cell(), cell(), random.chance(0.5), {}, random_tags(random)};
    if (random.chance(0.7)) link.cost = random.chance(0.2) ? 0 : random.between(0, 6);
    if (link.from != link.to) links_[must(grid.add_link(link))] = link;
  }

  void edit(int largest) {
    const int kind = below(8);
    kind < 4   ? set_blocked(area(largest), kind < 2)
    : kind < 6 ? paint(largest)
    : kind < 7 ? tag(largest)
               : relink();
  }

  Unit any_unit() {
    return {tastes[random.chance(0.4) ? 0 : random.below(4)], random.chance(0.6) ? 1 : 2 + below(2)};
  }

  [[nodiscard]] bool fits(Cell at, const Unit& unit) const {
    for (int covered = 0; covered < unit.size * unit.size; ++covered)
      if (const Cell cell = at + Cell{covered % unit.size, covered / unit.size};
          !is_free(cell) || factor_at(cell, unit) == infinity)
        return false;
    return true;
  }

  /// By node id.
  [[nodiscard]] std::vector<double> unit_costs_from(Cell start, const Unit& unit) const {
    std::vector<double> best(grid.cell_count(), infinity);
    std::priority_queue<std::pair<double, NodeId>, std::vector<std::pair<double, NodeId>>, std::greater<>>
        open;
    for (open.emplace(0, grid.node_of(start)); !open.empty();) {
      const auto [cost, node] = open.top();
      open.pop();
      if (best[node] <= cost) continue;
      best[node] = cost;
      for (const auto& [next, price] : steps_from(grid.cell_of(node), unit))
        open.emplace(cost + price, grid.node_of(next));
    }
    return best;
  }

  [[nodiscard]] static Request request_for(Cell start, Cell goal, const Unit& unit) {
    return {.start = End::at(centre_of(start)),
            .goal = End::at(centre_of(goal)),
            .filter = unit.taste.filter(),
            .size = unit.size};
  }

  /// Empty if the answer is a real path of the least cost. `costs` are from the start, at which the unit
  /// fits.
  [[nodiscard]] std::string fault_in(const Request& request, const Unit& unit,
                                     const std::vector<double>& costs, Status status,
                                     const Path& path) const {
    double least = infinity;
    if (!request.has_goal_area()) least = costs[grid.node_of(cell_at(request.goal.point))];
    for (NodeId node = 0; request.has_goal_area() && node < costs.size(); ++node)
      if (is_goal(grid.cell_of(node), request)) least = std::min(least, costs[node]);
    const auto fault = [&](const std::string& what) {
      return what + " for " + number_text(least) + " from " + text_of(request.start.point) + " to " +
             text_of(request.goal.point);
    };
    const bool goal_fits = request.has_goal_area() || fits(cell_at(request.goal.point), unit);
    if (status != (!goal_fits ? Status::goal_outside : least < infinity ? Status::success : Status::no_path))
      return fault(describe(status).name);
    if (!has_path(status)) return "";
    if (!has_due_cost(*navigator, path, least)) return fault("cost " + number_text(path.cost));
    double walked = 0;
    for (std::size_t at = 1; at < path.nodes.size(); ++at) {
      double cheapest = infinity;
      for (const auto& [next, price] : steps_from(grid.cell_of(path.nodes[at - 1]), unit))
        if (grid.node_of(next) == path.nodes[at]) cheapest = std::min(cheapest, price);
      walked += cheapest;
    }
    const bool joins_ends =
        path.points.front() == request.start.point && is_goal(grid.cell_of(path.nodes.back()), request);
    return joins_ends && close(walked, path.cost) ? "" : fault("cells that cost " + number_text(walked));
  }

  /// From one cell to so many others, or to all, some of them as rectangles or with `within`. A search need
  /// not take them all, but must then say so.
  std::string fault_from(Cell start, const Unit& unit, std::size_t goals) {
    if (!fits(start, unit)) return "";
    const std::vector<double> costs = unit_costs_from(start, unit);
    for (NodeId goal = 0; goal < goals; ++goal) {
      Request request = request_for(start, goals == grid.cell_count() ? grid.cell_of(goal) : cell(), unit);
      if (random.chance(0.1)) widen_goal(request);
      const Status status = navigator->find(request, answer_);
      if (status == Status::unsuitable_plugin && !takes_everything()) continue;
      if (std::string fault = fault_in(request, unit, costs, status, answer_); !fault.empty()) return fault;
      ++answers;
    }
    return "";
  }

  void widen_goal(Request& request) {
    if (random.chance(0.5)) request.goal = End::rectangle(request.goal.point, 1 + below(4), 1 + below(3));
    if (random.chance(0.7)) request.within = 0.5 * below(8);
  }

  std::size_t answers = 0;

private:
  static Cell cell_at(Vec3 point) { return {static_cast<int>(point.x), static_cast<int>(point.y)}; }
  static std::string text_of(Vec3 point) { return number_text(point.x) + "," + number_text(point.y); }

  [[nodiscard]] bool takes_everything() const {
    const Search& search = navigator->search();
    return search.takes_filters() && search.takes_areas() && search.takes_links();
  }

  [[nodiscard]] double factor_at(Cell at, const Unit& unit) const {
    return unit.taste.factor(tags_[grid.node_of(at)]);
  }

  [[nodiscard]] static bool is_goal(Cell at, const Request& request) {
    const Cell goal = cell_at(request.goal.point);
    if (!request.has_goal_area()) return at == goal;
    const auto gap = [&](int own, int other, int extent) {
      return std::max({other - (own + request.size - 1), own - (other + extent - 1), 0});
    };
    return std::hypot(gap(at.x, goal.x, request.goal.width), gap(at.y, goal.y, request.goal.height)) <=
           request.within.value_or(0);
  }

  [[nodiscard]] std::vector<std::pair<Cell, double>> steps_from(Cell at, const Unit& unit) const {
    std::vector<std::pair<Cell, double>> steps;
    for (int place = 0; place < 9; ++place) {
      const Cell to = at + Cell{place % 3 - 1, place / 3 - 1};
      const double cost = step_cost(at, to, [&](Cell cell) { return fits(cell, unit); });
      if (cost < infinity) steps.emplace_back(to, cost * factor_at(to, unit));
    }
    for (const auto& [id, link] : links_) {
      const double factor = unit.taste.factor(link.tags);
      const double cost = link.cost.value_or(std::hypot(link.to.x - link.from.x, link.to.y - link.from.y));
      if (factor < infinity && link.from == at && fits(link.to, unit))
        steps.emplace_back(link.to, cost * factor);
      if (factor < infinity && link.two_way && link.to == at && fits(link.from, unit))
        steps.emplace_back(link.from, cost * factor);
    }
    return steps;
  }

  std::vector<Tags> tags_ = std::vector<Tags>(grid.cell_count());
  std::map<LinkId, GridLink> links_;
  Path answer_;
};

} // namespace cairn::testing
