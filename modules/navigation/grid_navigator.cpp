module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

/// Of the wanted cells in the wanted runs, that with the nearest centre; of equally near ones, the lowest id.
template <class WantedRun, class WantedCell>
std::optional<Cell> nearest_cell(const Grid& grid, const RunLabels& labels, Vec3 point, double reach,
                                 WantedRun wanted_run, WantedCell wanted_cell) {
  std::optional<Cell> nearest;
  double least = reach * reach;
  const auto look_along = [&](const RunLabels::Run& run, Cell cell, int step) {
    for (; cell.x >= run.begin && cell.x < run.end; cell.x += step) {
      const double squared = squared_distance(centre_of(cell), {point.x, point.y});
      if (squared > least || (squared == least && nearest && grid.node_of(*nearest) < grid.node_of(cell)) ||
          !wanted_run(run))
        return;
      if (!wanted_cell(cell)) continue;
      nearest = cell;
      least = squared;
    }
  };
  const auto look_in_row = [&](int y) {
    if (y < 0 || y >= grid.height() || (y - point.y) * (y - point.y) > least) return false;
    for (const RunLabels::Run& run : labels.row(y)) {
      const auto x = static_cast<int>(std::clamp<double>(std::ceil(point.x - 0.5), run.begin, run.end - 1));
      look_along(run, {x, y}, -1);
      look_along(run, {x + 1, y}, 1);
    }
    return true;
  };
  const auto first = static_cast<int>(std::clamp<double>(std::floor(point.y), 0, grid.height() - 1));
  for (int away = 0;; ++away) {
    const bool below = look_in_row(first - away);
    if (!look_in_row(first + 1 + away) && !below) return nearest;
  }
}

/// By node id. The labels know nothing of filters, so this walks the cells.
Vector<std::uint8_t> reachable_cells(const Grid& grid, NodeId start, const Filter* filter, Memory memory) {
  Vector<std::uint8_t> seen(grid.cell_count(), 0, memory);
  Vector<NodeId> waiting(1, start, memory);
  seen[start] = 1;
  while (!waiting.empty()) {
    const Cell cell = grid.cell_of(waiting.back());
    waiting.pop_back();
    const unsigned moves = grid.moves_from(cell, filter);
    for (std::size_t direction = 0; direction < directions.size(); ++direction)
      if (const NodeId next = grid.node_of(cell + directions[direction]);
          (moves >> direction & 1U) != 0 && std::exchange(seen[next], 1) == 0)
        waiting.push_back(next);
  }
  return seen;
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

bool GridNavigator::is_clear(Vec3 from, Vec3 to, const Filter* filter) const {
  return cairn::line_of_sight(grid_, from, to, filter);
}

Status GridNavigator::locate(const Request& request, Role role, Anchor& anchor,
                             Vector<Arc>& /*scratch*/) const {
  const bool is_start = role == Role::start;
  const End& end = is_start ? request.start : request.goal;
  const Filter* filter = grid_.applying(request.filter);
  if (end.kind == End::Kind::on_edge || (end.kind == End::Kind::node && end.id >= grid_.cell_count()))
    return is_start ? Status::start_invalid : Status::goal_invalid;
  std::optional<Cell> cell =
      end.kind == End::Kind::node ? grid_.cell_of(end.id) : cell_under(grid_, end.point, filter);
  Status status = Status::success;
  if (!cell || !(grid_.is_free(*cell, filter) || (is_start && request.from_blocked))) {
    const bool may_move = end.kind == End::Kind::near || end.kind == End::Kind::near_node;
    cell = may_move
               ? nearest_cell(
                     grid_, grid_.labels(), end.point, end.reach, [](const RunLabels::Run&) { return true; },
                     [&](Cell free) { return grid_.is_free(free, filter); })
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
bool GridNavigator::still_shortest(Route& route, const Filter* filter, Vector<Arc>& /*scratch*/) const {
  const double cost = grid_.cost_via(route.nodes, filter);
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

void GridNavigator::write_points(const Request& request, const Query& query, Path& path) const {
  narrow_zigzags(grid_, path.nodes, query.filter);
  if (request.any_angle) return pull_taut(grid_, path.nodes, path.points, query.filter);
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

Anchor GridNavigator::closest_reachable(const Query& query, Vec3 target) const {
  const Anchor& start = query.start;
  const Vector<std::uint8_t> allowed = query.filter != nullptr
                                           ? reachable_cells(grid_, start.node, query.filter, host().memory)
                                           : Vector<std::uint8_t>(host().memory);
  // A reader may not repair the grid's own labels, so it repairs a copy.
  std::optional<RunLabels> repaired;
  if (!grid_.labels().exact()) repaired.emplace(grid_.labels()).relabel();
  const RunLabels& labels = repaired ? *repaired : grid_.labels();
  const std::optional<Cell> cell = nearest_cell(
      grid_, labels, target, infinity,
      [&](const RunLabels::Run& run) {
        return leads_into(grid_, labels, grid_.cell_of(start.node), labels.root(run));
      },
      [&](Cell free) { return allowed.empty() || allowed[grid_.node_of(free)] != 0; });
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
