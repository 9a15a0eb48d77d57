module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// Wider than the rounding of any point that Cairn computes on a grid.
constexpr double boundary_width = 1e-9;

bool is_pinch(const Grid& grid, Vec3 point, const Filter* filter) {
  const Cell low{nearest_whole(point.x - boundary_width), nearest_whole(point.y - boundary_width)};
  const Cell high{nearest_whole(point.x + boundary_width), nearest_whole(point.y + boundary_width)};
  if (low.x == high.x || low.y == high.y) return false;
  return (!grid.is_free(low, filter) && !grid.is_free(high, filter)) ||
         (!grid.is_free({low.x, high.y}, filter) && !grid.is_free({high.x, low.y}, filter));
}

} // namespace

std::optional<Cell> cell_under(const Grid& grid, Vec3 point, const Filter* filter) {
  if (!(point.x > -1 && point.y > -1 && point.x < grid.width() && point.y < grid.height()))
    return std::nullopt;
  std::optional<Cell> blocked;
  for (const double dy : {boundary_width, -boundary_width}) {
    for (const double dx : {boundary_width, -boundary_width}) {
      const Cell cell{nearest_whole(point.x + dx), nearest_whole(point.y + dy)};
      if (grid.is_free(cell, filter)) return cell;
      if (!blocked && grid.contains(cell)) blocked = cell;
    }
  }
  return blocked;
}

bool line_of_sight(const Grid& grid, Vec3 from, Vec3 to, const Filter* filter) {
  const auto stands_free = [&](Vec3 point) {
    const std::optional<Cell> cell = cell_under(grid, point, filter);
    return cell && grid.is_free(*cell, filter);
  };
  if (!stands_free(from) || !stands_free(to)) return false;
  // Between two crossings of grid lines, the segment lies in one cell or along one boundary.
  const auto crossing = [&](double Vec3::* axis, int count) {
    const double step = to.*axis - from.*axis;
    if (step == 0) return infinity;
    return (nearest_whole(from.*axis) + (step > 0 ? count + 0.5 : -count - 0.5) - from.*axis) / step;
  };
  int columns = 0;
  int rows = 0;
  for (double done = 0; done < 1;) {
    const double at_column = crossing(&Vec3::x, columns);
    const double at_row = crossing(&Vec3::y, rows);
    const double next = std::min({at_column, at_row, 1.0});
    ++(at_column < at_row ? columns : rows);
    if (!stands_free(mix(from, to, (done + next) / 2))) return false;
    if (next > 0 && next < 1 && grid.rules().diagonal != Diagonal::always &&
        is_pinch(grid, mix(from, to, next), filter))
      return false;
    done = next;
  }
  return true;
}

} // namespace cairn
