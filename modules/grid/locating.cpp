// Where things are on a grid, and what can be reached from there.
module cairn.grid;

import cairn.core;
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

Status Grid::locate_end(const Request& request, End::Role role, Anchor& anchor,
                        Vector<Arc>& /*scratch*/) const {
  const End& end = request.end(role);
  const EndStatuses statuses = EndStatuses::of(role);
  const Filter* filter = applying(request.filter);
  if (end.kind == End::Kind::on_edge || (end.kind == End::Kind::node && end.id >= cell_count()))
    return statuses.invalid;
  std::optional<Cell> cell =
      end.kind == End::Kind::node ? cell_of(end.id) : cell_under(*this, end.point, filter);
  Status status = Status::success;
  if (!cell || !(is_free(*cell, filter) || (role == End::Role::start && request.from_blocked))) {
    const bool may_move = end.kind == End::Kind::near || end.kind == End::Kind::near_node;
    cell = may_move ? nearest_cell(
                          *this, labels_, end.point, end.reach, [](const RunLabels::Run&) { return true; },
                          [&](Cell free) { return is_free(free, filter); })
                    : std::nullopt;
    status = statuses.moved;
  }
  if (!cell) return statuses.outside;
  anchor = {centre_of(*cell), node_of(*cell)};
  return status;
}

std::optional<Vec3> Grid::position_of(NodeId node) const {
  return node < cell_count() ? std::optional(centre_of(cell_of(node))) : std::nullopt;
}

bool Grid::may_reach(const Anchor& start, const Anchor& goal) const {
  return start.node == goal.node ||
         leads_into(*this, labels_, cell_of(start.node), labels_.label_of(cell_of(goal.node)));
}

Anchor Grid::nearest_reachable(const Anchor& start, Vec3 target, const Filter* filter) const {
  const Vector<std::uint8_t> allowed = filter != nullptr
                                           ? reachable_cells(*this, start.node, filter, memory())
                                           : Vector<std::uint8_t>(memory());
  // A reader may not repair the grid's own labels, so it repairs a copy.
  std::optional<RunLabels> repaired;
  if (!labels_.exact()) repaired.emplace(labels_).relabel();
  const RunLabels& labels = repaired ? *repaired : labels_;
  const std::optional<Cell> cell = nearest_cell(
      *this, labels, target, infinity,
      [&](const RunLabels::Run& run) {
        return leads_into(*this, labels, cell_of(start.node), labels.root(run));
      },
      [&](Cell free) { return allowed.empty() || allowed[node_of(free)] != 0; });
  return cell ? Anchor{centre_of(*cell), node_of(*cell)} : start;
}

/// Relabelling takes a few times less for a run than a search does for a node.
Budget Grid::label_repair_work() const { return labels_.exact() ? Budget() : Budget(labels_.run_count()); }

void Grid::repair_labels(const Anchor& /*start*/) {
  if (!labels_.exact()) label_components();
}

} // namespace cairn
