module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// Whether a path from the cell can enter this component. A blocked cell leads into its neighbours'.
bool leads_into(const Grid& grid, const GridLayer& layer, Cell start, ComponentLabels::Label label) {
  const auto is_in = [&](Cell cell) {
    return layer.rows.test(cell.x, cell.y) && layer.labels.label_of(cell) == label;
  };
  if (layer.rows.test(start.x, start.y)) return is_in(start);
  for (std::size_t direction = 0; direction < directions.size(); ++direction)
    if ((grid.moves_on(layer, start) >> direction & 1U) != 0 && is_in(start + directions[direction]))
      return true;
  return grid.links().any_at(start);
}

/// The filter's own if that is built, and otherwise one on which more is free.
const GridLayer& best_layer(const Grid& grid, const Filter* filter) {
  const GridLayer* layer = grid.layer_for(filter);
  return layer != nullptr ? *layer : *grid.layer_for(nullptr);
}

} // namespace

bool NearestCell::scan(const Filter* filter, std::optional<Cell> start, Budget& budget) {
  const int first = first_row();
  for (; !budget.spent(); ++rows_away_) {
    const bool below = scan_row(first - rows_away_, filter, start, budget);
    if (!scan_row(first + 1 + rows_away_, filter, start, budget) && !below) return true;
  }
  return false;
}

int NearestCell::first_row() const {
  return static_cast<int>(std::clamp<double>(std::floor(point_.y), 0, grid_.height() - 1));
}

bool NearestCell::outlasts_edits(std::uint64_t since, const Filter* filter) const {
  return grid_.changes().all_since(since, [&](const Change& edit) {
    const Change change = edit.felt_under(filter);
    return change.kind != Change::Kind::region || change.region.high.y <= first_row() - rows_away_ ||
           change.region.low.y > first_row() + rows_away_ ||
           squared_distance(change.region.nearest(point_), point_) > least_;
  });
}

/// Returns whether the row is near enough to matter.
bool NearestCell::scan_row(int y, const Filter* filter, std::optional<Cell> start, Budget& budget) {
  constexpr std::uint64_t looks_per_work = 8;
  const auto column_within = [&](int begin, int end) {
    return static_cast<int>(std::clamp<double>(std::ceil(point_.x - 0.5), begin, end - 1));
  };
  const int column = column_within(0, grid_.width());
  if (y < 0 || y >= grid_.height() || squared_distance(centre_of({column, y}), point_) > least_) return false;
  const GridLayer& layer = best_layer(grid_, filter);
  std::uint64_t looks = 0;
  const auto look_in = [&](const RunLabels::Run& run) {
    const int x = column_within(run.begin, run.end);
    if (squared_distance(centre_of({x, y}), point_) > least_) return false;
    looks += 2;
    if (start && !leads_into(grid_, layer, *start, layer.labels.root(run))) return true;
    for (const int step : {-1, 1})
      for (Cell cell{step < 0 ? x : x + 1, y}; cell.x >= run.begin && cell.x < run.end && would_win(cell);
           cell.x += step, ++looks)
        if (grid_.is_free(cell, filter)) consider(cell);
    return true;
  };
  const std::span<const RunLabels::Run> runs = layer.labels.row(y);
  const auto middle = std::partition_point(runs.begin(), runs.end(),
                                           [&](const RunLabels::Run& run) { return run.end <= column; });
  for (auto run = middle; run != runs.end() && look_in(*run);) ++run;
  for (auto run = middle; run != runs.begin() && look_in(run[-1]);) --run;
  budget.spend(1 + looks / looks_per_work);
  return true;
}

Status Grid::locate_end(const Request& request, End::Role role, Anchor& anchor,
                        Vector<Arc>& /*scratch*/) const {
  std::optional<NearestCell> snap;
  Budget unlimited;
  return locate_on_grid(*this, request, role, anchor, snap, unlimited);
}

Status locate_on_grid(const Grid& grid, const Request& request, End::Role role, Anchor& anchor,
                      std::optional<NearestCell>& snap, Budget& budget) {
  const End& end = request.end(role);
  const EndStatuses statuses = EndStatuses::of(role);
  const Filter* filter = grid.applying(request.filter);
  if (end.kind == End::Kind::on_edge || (end.kind == End::Kind::node && end.id >= grid.cell_count()))
    return statuses.invalid;
  std::optional<Cell> cell =
      end.kind == End::Kind::node ? grid.cell_of(end.id) : cell_under(grid, end.point, filter);
  Status status = Status::success;
  if (!cell || !(grid.is_free(*cell, filter) || (role == End::Role::start && request.from_blocked))) {
    if (end.kind != End::Kind::near && end.kind != End::Kind::near_node) return statuses.outside;
    if (!snap) snap.emplace(grid, end.point, end.reach);
    if (!snap->scan(filter, std::nullopt, budget)) return Status::in_progress;
    cell = snap->cell();
    snap.reset();
    status = statuses.moved;
  }
  if (!cell) return statuses.outside;
  anchor = {centre_of(*cell), grid.node_of(*cell)};
  return status;
}

std::optional<Vec3> Grid::position_of(NodeId node) const {
  return node < cell_count() ? std::optional(centre_of(cell_of(node))) : std::nullopt;
}

/// A unit covers a cell of the goal from further off on the low sides.
std::optional<GoalArea> Grid::goal_area(const Request& request) const {
  std::optional<GoalArea> area = World::goal_area(request);
  if (!area) return area;
  const Vec3 lowest{std::floor(area->box.low.x + 0.5), std::floor(area->box.low.y + 0.5)};
  const double beyond = request.unit_filter().size() - 1;
  const Box cells{lowest - Vec3{beyond, beyond},
                  lowest + Vec3{request.goal.width - 1.0, request.goal.height - 1.0}};
  // Searches count cells in integers. A goal that is brought nearer for them must still be out of reach.
  constexpr double furthest = 4 * max_side;
  constexpr Box countable{{-furthest, -furthest}, {furthest, furthest}};
  if (countable.gap_to(cells) != Vec3{} && area->within > furthest / 2) return std::nullopt;
  area->box = {countable.nearest(cells.low), countable.nearest(cells.high)};
  return area;
}

bool Grid::list_places(const GoalArea& area, const Filter* filter, std::size_t& next, Vector<Anchor>& places,
                       Budget& budget) const {
  const CellRect cells = cells_in(area.bounds());
  for (; next < static_cast<std::size_t>(cells.height) && !budget.spent(); ++next) {
    for (Cell cell{cells.x, cells.y + static_cast<int>(next)}; cell.x < cells.x + cells.width; ++cell.x)
      if (area.contains(centre_of(cell)) && is_free(cell, filter))
        places.push_back({centre_of(cell), node_of(cell)});
    budget.spend(1 + static_cast<unsigned>(cells.width) / 2);
  }
  return next == static_cast<std::size_t>(cells.height);
}

bool Grid::may_reach(const Anchor& start, const Anchor& goal) const {
  return start.node == goal.node ||
         leads_into(*this, ground_, cell_of(start.node), labels().label_of(cell_of(goal.node)));
}

bool Grid::may_join(const PathEnds& ends) const {
  constexpr int most_rows = 64;
  const GridLayer& layer = best_layer(*this, ends.filter);
  const Cell start = cell_of(ends.start.node);
  if (!ends.area)
    return ends.start.node == ends.goal.node ||
           leads_into(*this, layer, start, layer.labels.label_of(cell_of(ends.goal.node)));
  const CellRect cells = cells_in(ends.area->bounds());
  if (cells.height > most_rows) return true;
  for (int y = cells.y; y < cells.y + cells.height; ++y) {
    for (const RunLabels::Run& run : layer.labels.touching(y, cells.x + 1, cells.x + cells.width - 1)) {
      const double nearest = std::clamp<double>(ends.area->box.low.x, run.begin, run.end - 1);
      if (ends.area->contains({nearest, static_cast<double>(y)}) &&
          leads_into(*this, layer, start, layer.labels.root(run)))
        return true;
    }
  }
  return false;
}

std::optional<Anchor> GridApproach::find(const Anchor& start, Vec3 target, const Filter* filter,
                                         Budget& budget) {
  if (!nearest_) {
    nearest_.emplace(grid_, target, infinity);
    const GridLayer* layer = grid_.layer_for(filter);
    method_ = layer != nullptr && layer->labels.exact() && grid_.links().empty() ? Method::scanning
                                                                                 : Method::flooding;
    if (method_ == Method::flooding) {
      seen_.clear();
      seen_.grow(grid_.cell_count());
      changed_.clear();
      waiting_.clear();
      waiting_.push(start.node);
      seen_.edit(start.node) = 1;
    }
  }
  if (method_ == Method::scanning && nearest_->scan(filter, grid_.cell_of(start.node), budget))
    method_ = Method::scanned;
  if (method_ == Method::scanning || (method_ == Method::flooding && !flood(filter, budget)))
    return std::nullopt;
  const std::optional<Cell> cell = nearest_->cell();
  return cell ? Anchor{centre_of(*cell), grid_.node_of(*cell)} : start;
}

bool GridApproach::flood(const Filter* filter, Budget& budget) {
  constexpr std::uint64_t cells_per_work = 2;
  const bool caught_up = changed_.drain(budget, [&](NodeId node) {
    if (seen_[node] != 0) waiting_.push(node);
    return std::uint64_t{0};
  });
  for (std::uint64_t cells = 1; !waiting_.empty() && !budget.spent(); ++cells) {
    const Cell cell = grid_.cell_of(waiting_.pop());
    if (grid_.is_free(cell, filter)) nearest_->consider(cell);
    const auto reach = [&](Cell next) {
      if (std::exchange(seen_.edit(grid_.node_of(next)), 1) == 0) waiting_.push(grid_.node_of(next));
    };
    for (unsigned moves = grid_.moves_from(cell, filter); moves != 0; moves &= moves - 1)
      reach(cell + directions[static_cast<unsigned>(std::countr_zero(moves))]);
    grid_.links().for_each_at(cell, false, [&](LinkId /*id*/, const GridLink& link, Cell far_end) {
      if (price(filter, 0, link.tags) < infinity && grid_.is_free(far_end, filter)) reach(far_end);
    });
    if (filter != nullptr || cells % cells_per_work == 0) budget.spend(1);
  }
  return caught_up && waiting_.empty();
}

bool GridApproach::outlasts_edits(std::uint64_t since, const Filter* filter) {
  if (!nearest_) return true;
  if (nearest_->cell() && !grid_.is_free(*nearest_->cell(), filter)) return false;
  if (method_ == Method::flooding) return changed_.add_openings(grid_, since, filter);
  if (!grid_.changes().any_cheaper_since(since)) return true;
  reset();
  return method_ == Method::scanned;
}

} // namespace cairn
