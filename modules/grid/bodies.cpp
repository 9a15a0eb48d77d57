// A body on a grid is a square. Among the cells at which its size fits, what is left of it is a cell wide at
// most.
module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// How deep rounding may leave a body in a wall. So a gap of just its width is open.
constexpr double wall_give = 1e-9;

/// A body's way along one axis, past cells that it overlaps while it is less than `reach` from their centres.
struct AxisRun {
  double from;
  double step;
  double reach;

  [[nodiscard]] int heading() const { return step < 0 ? -1 : 1; }
  /// The share of the way at which it is so far beyond a cell's centre.
  [[nodiscard]] double share_at(int cell, double beyond) const {
    return step != 0 ? (cell + heading() * beyond - from) / step : beyond * infinity;
  }
  [[nodiscard]] double enters(int cell) const { return share_at(cell, wall_give - reach); }
  [[nodiscard]] double leaves(int cell) const { return share_at(cell, reach - wall_give); }
  /// The hindmost cell, or with a `side` of 1 the foremost, that it overlaps after a share of the way.
  [[nodiscard]] int cell_at(double share, int side) const {
    const int outward = side * heading();
    const double edge = std::min(outward * (from + share * step) + reach - wall_give, 2.0 * Grid::max_side);
    const auto whole = static_cast<int>(edge);
    return outward * (whole - (whole >= edge ? 1 : 0));
  }
};

/// From `first` to `last`, either way.
std::optional<int> first_blocked(const Grid& grid, const Filter* filter, int y, int first, int last) {
  if (!grid.contains({first, y})) return first;
  const int heading = last < first ? -1 : 1;
  const GridLayer* layer = grid.layer_for(filter);
  for (int x = first, looked = 1; (last - x) * heading >= 0; x += heading * looked) {
    int free = 0;
    if (layer == nullptr) {
      free = grid.is_free({x, y}, filter) ? 1 : 0;
    } else {
      looked = BitPlane::word_bits;
      free = heading > 0 ? std::countr_zero(~layer->rows.word(x, y))
                         : std::countl_one(layer->rows.word(x + 1 - looked, y) << (64 - BitPlane::word_bits));
    }
    if (free < looked && free <= (last - x) * heading) return x + heading * free;
  }
  return std::nullopt;
}

} // namespace

Cast Grid::cast(const Stance& from, Vec3 to) const {
  const Vec3 start = from.point;
  if (!(start.x > -1 && start.y > -1 && start.x < width_ && start.y < height_)) return {from, true, 0};
  const double beyond_cells = from.radius > 0 ? from.radius - (size_under(from.filter) - 1) / 2.0 : 0.5;
  const double reach = 0.5 + std::max(beyond_cells, 4 * wall_give);
  const AxisRun x{start.x, to.x - start.x, reach};
  const AxisRun y{start.y, to.y - start.y, reach};
  Cast cast{from};
  double entered = 1;
  const int last_row = y.cell_at(1, 1);
  for (int row = y.cell_at(0, -1); (last_row - row) * y.heading() >= 0; row += y.heading()) {
    const double at_row = y.enters(row);
    if (at_row >= entered) break;
    const std::optional<int> column =
        first_blocked(*this, from.filter, row, x.cell_at(std::max(at_row, 0.0), -1),
                      x.cell_at(std::clamp(y.leaves(row), 0.0, 1.0), 1));
    if (!column || std::max(at_row, x.enters(*column)) >= entered) continue;
    entered = std::max(at_row, x.enters(*column));
    if (entered < 0) return {from, true, 0};
    cast.blocked = true;
    cast.share = std::max(entered == at_row ? y.share_at(row, -reach) : x.share_at(*column, -reach), 0.0);
    cast.normal = entered == at_row ? Vec2{0, -1.0 * y.heading()} : Vec2{-1.0 * x.heading(), 0};
  }
  cast.end.point = cast.blocked ? mix(start, to, cast.share) : to;
  return cast;
}

bool Grid::is_open(const Walker& walker, double until) const {
  if (walker.radius == 0) return World::is_open(walker, until);
  const Course& course = walker.course;
  course.write_stretch(until, walker.points);
  for (std::size_t at = 1; at < walker.points.size(); ++at)
    if (course.line[course.next + at - 1].leg.kind == Leg::Kind::walk &&
        !has_room(walker.points[at - 1], walker.points[at], walker.filter, walker.radius))
      return false;
  return true;
}

/// Where the rules let a diagonal move cut a corner, a body goes round that. Between two corners it squeezes
/// through, as by a link that has no id.
void Grid::fit_course(const Walker& walker) const {
  if (rules_.diagonal == Diagonal::both_free || rules_.diagonal == Diagonal::never) return;
  const auto fits_along = [&](Vec3 from, Vec3 to) {
    return has_room(from, to, walker.filter, walker.radius);
  };
  Vector<Course::Bend>& line = walker.course.line;
  const auto insert = [&](std::size_t at, Vec3 point, double share) {
    line.insert(line.begin() + static_cast<std::ptrdiff_t>(at),
                {point, line[at - 1].mark + (line[at].mark - line[at - 1].mark) * share});
  };
  for (std::size_t at = 1; at < line.size(); ++at) {
    const Vec3 from = line[at - 1].point;
    const Vec3 way = line[at].point - from;
    const double cells = std::abs(way.x);
    if (line[at].leg.kind != Leg::Kind::walk || cells < 1 || cells != std::abs(way.y) ||
        from.x != std::floor(from.x) || !fits_along(from, from) || fits_along(from, line[at].point))
      continue;
    const Vec3 next = from + way / cells;
    if (cells > 1) insert(at, next, 1 / cells);
    if (fits_along(from, next)) continue;
    const Vec3 corner = fits_along(from, {next.x, from.y}) ? Vec3{next.x, from.y} : Vec3{from.x, next.y};
    if (fits_along(from, corner))
      insert(at++, corner, 0.5);
    else
      line[at].leg = {Leg::Kind::link};
  }
}

} // namespace cairn
