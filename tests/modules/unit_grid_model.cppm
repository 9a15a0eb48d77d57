/// A grid with costs, tags and links as plain arrays, and what a unit of some size can do on it.
module;
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <vector>

export module cairn.testing.unit_grids;

import cairn;
import cairn.testing;

export namespace cairn::testing {

struct ModelArc {
  std::size_t from;
  std::size_t to;
  double cost;
};

/// Dijkstra's algorithm, from the nodes whose costs are finite.
std::vector<double> spread(std::vector<double> costs, const std::vector<ModelArc>& arcs, bool backward) {
  std::vector<std::vector<ModelArc>> leaving(costs.size());
  for (const ModelArc& arc : arcs) leaving[backward ? arc.to : arc.from].push_back(arc);
  std::multimap<double, std::size_t> open;
  for (std::size_t node = 0; node < costs.size(); ++node) open.emplace(costs[node], node);
  for (; !open.empty(); open.erase(open.begin())) {
    const auto [cost, node] = *open.begin();
    for (const ModelArc& arc : leaving[node])
      if (const std::size_t next = backward ? arc.from : arc.to; cost + arc.cost < costs[next])
        open.emplace(costs[next] = cost + arc.cost, next);
  }
  return costs;
}

/// The navigator's grid receives the same edits. Tag 1 may be closed to the unit, and tag 2 dearer.
class UnitGrid {
public:
  /// With `by_length`, every way costs its length.
  explicit UnitGrid(std::uint64_t seed, bool by_length = false)
      : random(seed), width_(6 + below(14)), height_(6 + below(10)), by_length_(by_length),
        navigator(must(GridNavigator::create(registry_under_test(), width_, height_))),
        grid(navigator->grid()), ground_(grid.cell_count()) {
    must(grid.set_rules({diagonal_ = static_cast<Diagonal>(below(4))}));
    unit.size = 1 + below(3);
    if (random.chance(0.4)) unit.filter.exclude(closed_ = 1);
    if (random.chance(0.4) && !by_length) must(unit.filter.weigh(2, weight_ = 3));
    for (int edits = below(25); edits > 0; --edits) edit();
  }

  int below(int limit) { return static_cast<int>(random.below(static_cast<std::size_t>(limit))); }
  Cell cell() { return {below(width_), below(height_)}; }

  /// One where the unit fits, if a few tries find any.
  Cell standing_place() {
    Cell place = cell();
    for (int tries = 0; tries < 30 && !fits(place); ++tries) place = cell();
    return place;
  }

  End goal() {
    return End::rectangle(centre_of(cell()), random.chance(0.3) ? 1 + below(3) : 1,
                          random.chance(0.3) ? 2 : 1);
  }
  std::optional<double> within() { return random.chance(0.6) ? std::optional(below(7) / 2.0) : std::nullopt; }

  void edit() {
    const int kind = below(8);
    if (kind == 0 && !links_.empty()) {
      const auto gone = std::next(links_.begin(), below(static_cast<int>(links_.size())));
      must(grid.remove_link(gone->first));
      links_.erase(gone);
    } else if (kind <= 2) {
      GridLink link{cell(), cell(), random.chance(0.5), std::nullopt, static_cast<Tags>(below(3))};
      if (random.chance(0.7) && !by_length_) link.cost = below(4);
      if (link.from != link.to) links_[must(grid.add_link(link))] = link;
    } else {
      paint(kind);
    }
  }

  [[nodiscard]] bool fits(Cell place) const {
    for (int y = place.y; y < place.y + unit.size; ++y)
      for (int x = place.x; x < place.x + unit.size; ++x)
        if (x < 0 || y < 0 || x >= width_ || y >= height_ || at({x, y}).blocked ||
            (at({x, y}).tags & closed_) != 0)
          return false;
    return true;
  }

  /// Whether a unit that stands there has met the goal.
  [[nodiscard]] bool meets(Cell place, const End& goal) const {
    if (!unit.within && !goal.is_rectangle()) return centre_of(place) == goal.point;
    const auto gap = [&](int own, double low, int cells) {
      return std::max({low - (own + unit.size - 1), own - (low + cells - 1), 0.0});
    };
    return std::hypot(gap(place.x, goal.point.x, goal.width), gap(place.y, goal.point.y, goal.height)) <=
           unit.within.value_or(0);
  }

  /// By node id, as is the next.
  [[nodiscard]] std::vector<double> costs_from(Cell start) const {
    std::vector<double> costs(ground_.size(), infinity);
    if (fits(start)) costs[index_of(start)] = 0;
    return spread(costs, arcs(), false);
  }

  [[nodiscard]] std::vector<double> costs_to(std::span<const End> goals) const {
    std::vector<double> costs(ground_.size(), infinity);
    for (std::size_t node = 0; node < costs.size(); ++node)
      for (const End& goal : goals)
        if (fits(cell_of(node)) && meets(cell_of(node), goal)) costs[node] = 0;
    return spread(costs, arcs(), true);
  }

  /// By a move if `link` is 0.
  [[nodiscard]] double step_cost(Cell from, Cell to, LinkId link) const {
    if (!fits(from) || !fits(to)) return infinity;
    return link != 0 ? link_cost(links_.at(link), from, to) : move_cost(from, to);
  }

  Random random;

private:
  struct Ground {
    bool blocked = false;
    double cost = 1;
    Tags tags = 0;
  };

  void paint(int kind) {
    const Cell corner = cell();
    const CellRect area{corner.x, corner.y, 1 + below(std::min(3, width_ - corner.x)),
                        1 + below(std::min(3, height_ - corner.y))};
    Ground painted = at(corner);
    if (kind == 3) painted.tags = static_cast<Tags>(below(4));
    if (kind == 4 && !by_length_) painted.cost = below(8) / 2.0;
    if (kind > 4) painted.blocked = kind > 5;
    must(grid.set_blocked(area, painted.blocked));
    must(grid.set_cost(area, painted.cost));
    must(grid.set_tags(area, painted.tags));
    for (std::size_t node = 0; node < ground_.size(); ++node)
      if (area.contains(cell_of(node))) ground_[node] = painted;
  }

  [[nodiscard]] std::size_t index_of(Cell place) const {
    return static_cast<unsigned>(place.y * width_ + place.x);
  }
  [[nodiscard]] Cell cell_of(std::size_t node) const {
    return {static_cast<int>(node) % width_, static_cast<int>(node) / width_};
  }
  [[nodiscard]] const Ground& at(Cell place) const { return ground_[index_of(place)]; }
  [[nodiscard]] double factor(Tags tags) const { return (tags & 2) != 0 ? weight_ : 1; }

  [[nodiscard]] double link_cost(const GridLink& link, Cell from, Cell to) const {
    const bool joins =
        (link.from == from && link.to == to) || (link.two_way && link.from == to && link.to == from);
    if (!joins || (link.tags & closed_) != 0) return infinity;
    return link.cost.value_or(std::hypot(to.x - from.x, to.y - from.y)) * factor(link.tags);
  }

  [[nodiscard]] double move_cost(Cell from, Cell to) const {
    if (std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)) != 1) return infinity;
    const double cost = at(to).cost * factor(at(to).tags);
    if (from.x == to.x || from.y == to.y) return cost;
    const int sides = (fits({from.x, to.y}) ? 1 : 0) + (fits({to.x, from.y}) ? 1 : 0);
    const int needed = diagonal_ == Diagonal::always ? 0 : diagonal_ == Diagonal::one_free ? 1 : 2;
    return diagonal_ != Diagonal::never && sides >= needed ? std::hypot(1, 1) * cost : infinity;
  }

  [[nodiscard]] std::vector<ModelArc> arcs() const {
    std::vector<ModelArc> all;
    const auto add = [&](Cell from, Cell to, LinkId link) {
      if (const double cost = step_cost(from, to, link); cost < infinity)
        all.push_back({index_of(from), index_of(to), cost});
    };
    for (std::size_t node = 0; node < ground_.size(); ++node)
      for (int around = 0; around < 9; ++around)
        add(cell_of(node), cell_of(node) + Cell{around % 3 - 1, around / 3 - 1}, 0);
    for (const auto& [id, link] : links_) {
      add(link.from, link.to, id);
      add(link.to, link.from, id);
    }
    return all;
  }

  int width_;
  int height_;
  bool by_length_;

public:
  Owned<GridNavigator> navigator;
  Grid& grid;
  /// Its size, its filter and its `within`.
  Request unit{};

private:
  std::vector<Ground> ground_;
  std::map<LinkId, GridLink> links_;
  Diagonal diagonal_ = {};
  Tags closed_ = 0;
  double weight_ = 1;
};

} // namespace cairn::testing
