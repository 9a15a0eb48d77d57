module;
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.registry;
import cairn.search;

namespace cairn {
namespace {

/// Of the cells in the runs that are wanted, that with the nearest centre; of equally near ones, the lowest
/// id.
template <class Wanted>
std::optional<Cell> nearest_cell(const Grid& grid, const RunLabels& labels, Vec3 point, double reach,
                                 Wanted wanted) {
  std::optional<Cell> nearest;
  double least = reach * reach;
  const auto look_in_row = [&](int y) {
    if (y < 0 || y >= grid.height() || (y - point.y) * (y - point.y) > least) return false;
    for (const RunLabels::Run& run : labels.row(y)) {
      const Cell cell{static_cast<int>(std::clamp<double>(std::ceil(point.x - 0.5), run.begin, run.end - 1)),
                      y};
      const double squared = squared_distance(centre_of(cell), {point.x, point.y});
      if (squared > least || (squared == least && nearest && grid.node_of(*nearest) < grid.node_of(cell)) ||
          !wanted(run))
        continue;
      nearest = cell;
      least = squared;
    }
    return true;
  };
  const auto first = static_cast<int>(std::clamp<double>(std::floor(point.y), 0, grid.height() - 1));
  for (int away = 0;; ++away) {
    const bool below = look_in_row(first - away);
    if (!look_in_row(first + 1 + away) && !below) return nearest;
  }
}

/// Whether a path from the cell can enter this component. A blocked cell leads into its neighbours'.
bool leads_into(const Grid& grid, const RunLabels& labels, Cell start, ComponentLabels::Label label) {
  if (grid.is_free(start)) return labels.label_of(start) == label;
  for (std::size_t direction = 0; direction < directions.size(); ++direction)
    if ((grid.moves_from(start) >> direction & 1U) != 0 &&
        labels.label_of(start + directions[direction]) == label)
      return true;
  return false;
}

} // namespace

Result<Owned<GridNavigator>> GridNavigator::create(const Registry& registry, int width, int height,
                                                   const NavigatorOptions& options) {
  if (const Result<> verdict = Grid::check_size(width, height); !verdict) return verdict.error();
  Owned<GridNavigator> navigator =
      make<GridNavigator>(options.host.memory, Key{}, registry, width, height, options.host);
  if (const Result<> used = navigator->use_plugins(options); !used) return used.error();
  return {std::move(navigator)};
}

GridNavigator::GridNavigator(Key /*key*/, const Registry& registry, int width, int height, Host host)
    : Navigator(registry, host), grid_(width, height, host.memory) {}

bool GridNavigator::line_of_sight(Vec3 from, Vec3 to) const { return cairn::line_of_sight(grid_, from, to); }

Status GridNavigator::locate(const Request& request, Role role, Anchor& anchor,
                             Vector<Arc>& /*scratch*/) const {
  const bool is_start = role == Role::start;
  const End& end = is_start ? request.start : request.goal;
  if (end.kind == End::Kind::node && end.id >= grid_.cell_count())
    return is_start ? Status::start_invalid : Status::goal_invalid;
  std::optional<Cell> cell =
      end.kind == End::Kind::node ? grid_.cell_of(end.id) : cell_under(grid_, end.point);
  Status status = Status::success;
  if (!cell || !(grid_.is_free(*cell) || (is_start && request.from_blocked))) {
    const bool may_move = end.kind == End::Kind::near || end.kind == End::Kind::near_node;
    cell = may_move ? nearest_cell(grid_, grid_.labels(), end.point, end.reach,
                                   [](const RunLabels::Run&) { return true; })
                    : std::nullopt;
    status = is_start ? Status::success_start_moved : Status::success_goal_moved;
  }
  if (!cell) return is_start ? Status::start_outside : Status::goal_outside;
  anchor = {centre_of(*cell), grid_.node_of(*cell)};
  return status;
}

bool GridNavigator::may_connect(const Query& query) const {
  return query.start.node == query.goal.node ||
         leads_into(grid_, grid_.labels(), grid_.cell_of(query.start.node),
                    grid_.labels().label_of(grid_.cell_of(query.goal.node)));
}

/// A route that has not grown dearer can only be beaten by way of an area opened or cheapened since.
bool GridNavigator::still_shortest(Route& route, Vector<Arc>& /*scratch*/) const {
  const double cost = grid_.cost_via(route.nodes);
  if (cost > route.cost) return false;
  route.cost = cost;
  const OpenDistance open(grid_.rules().diagonal, grid_.rules().diagonal_cost, grid_.least_cost());
  return grid_.shortcuts().all_since(route.version, [&](const Shortcut& area) {
    const Cell low = grid_.cell_of(area.from);
    const Cell high = grid_.cell_of(area.to);
    const auto to_area = [&](const Anchor& anchor) {
      const Cell cell = grid_.cell_of(anchor.node);
      return open(cell - Cell{std::clamp(cell.x, low.x, high.x), std::clamp(cell.y, low.y, high.y)});
    };
    return to_area(route.key.start) + to_area(route.key.goal) >= cost;
  });
}

void GridNavigator::write_points(const Request& request, const Query& /*query*/, Path& path) const {
  if (request.any_angle) return pull_taut(grid_, path.nodes, path.points);
  // Writing the path is much of a fast query. In blocks and without integer division, it compiles to vector
  // code.
  constexpr std::size_t block = 4;
  const std::size_t count = path.nodes.size();
  const double width = grid_.width();
  const double per_width = 1 / width;
  path.points.resize(count);
  const NodeId* const nodes = path.nodes.data();
  Vec3* const points = path.points.data();
  std::size_t done = 0;
  for (; done + block <= count; done += block) {
    std::array<double, block> ids{};
    std::array<double, block> rows{};
    for (std::size_t at = 0; at < block; ++at) ids[at] = static_cast<int>(nodes[done + at]);
    for (std::size_t at = 0; at < block; ++at) rows[at] = static_cast<int>((ids[at] + 0.5) * per_width);
    for (std::size_t at = 0; at < block; ++at) {
      points[done + at].x = ids[at] - rows[at] * width;
      points[done + at].y = rows[at];
    }
  }
  for (; done < count; ++done) points[done] = centre_of(grid_.cell_of(nodes[done]));
}

Anchor GridNavigator::closest_reachable(const Anchor& start, Vec3 target) const {
  // A reader may not repair the grid's own labels, so it repairs a copy.
  std::optional<RunLabels> repaired;
  if (!grid_.labels().exact()) repaired.emplace(grid_.labels()).relabel();
  const RunLabels& labels = repaired ? *repaired : grid_.labels();
  const std::optional<Cell> cell =
      nearest_cell(grid_, labels, target, infinity, [&](const RunLabels::Run& run) {
        return leads_into(grid_, labels, grid_.cell_of(start.node), labels.root(run));
      });
  return cell ? Anchor{centre_of(*cell), grid_.node_of(*cell)} : start;
}

/// Relabelling takes a few times less for a run than a search does for a node.
Budget GridNavigator::patience() const {
  return grid_.labels().exact() ? Budget() : Budget(grid_.labels().run_count());
}

void GridNavigator::sharpen_labels(const Anchor& /*start*/) {
  if (!grid_.labels().exact()) grid_.label_components();
}

} // namespace cairn
