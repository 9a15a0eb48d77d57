module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// Wider than the rounding of any point that Cairn computes on a grid.
constexpr double boundary_width = 1e-9;

/// No coordinate here lies below -2, and truncating is much faster than `floor`.
int nearest_whole(double coordinate) { return static_cast<int>(coordinate + 2.5) - 2; }

bool is_pinch(const Grid& grid, Vec3 point, const Filter* filter) {
  const Cell low{nearest_whole(point.x - boundary_width), nearest_whole(point.y - boundary_width)};
  const Cell high{nearest_whole(point.x + boundary_width), nearest_whole(point.y + boundary_width)};
  if (low.x == high.x || low.y == high.y) return false;
  return (!grid.is_free(low, filter) && !grid.is_free(high, filter)) ||
         (!grid.is_free({low.x, high.y}, filter) && !grid.is_free({high.x, low.y}, filter));
}

/// Twice the signed area. Centres and corners are multiples of a half, so it is exact for them.
double turn_of(Vec3 a, Vec3 b, Vec3 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// The space that a path sweeps when its bend at `bend` is straightened.
class SweptTriangle {
public:
  SweptTriangle(Vec3 from, Vec3 bend, Vec3 to)
      : from_(from), bend_(bend), to_(to), side_(turn_of(from, bend, to) > 0 ? 1 : -1) {}

  /// Of the obstacles' corners in it, the next at which a string from `anchor` to `to` catches. Of corners
  /// in line, the furthest; `to` if there is none. The anchor is `from`, or the corner caught before.
  template <class IsObstacle>
  [[nodiscard]] Vec3 next_catch(Vec3 anchor, IsObstacle is_obstacle) const {
    Vec3 caught = to_;
    Box box = box_around(from_, to_);
    box.include(bend_);
    for (int y = nearest_whole(box.low.y); y - 0.5 < box.high.y; ++y) {
      const Box row = extent_between(y - 0.5, y + 0.5);
      for (int x = nearest_whole(row.low.x); x - 0.5 < row.high.x; ++x)
        if (is_obstacle(Cell{x, y}) && overlaps(centre_of({x, y})))
          catch_on(centre_of({x, y}), anchor, caught);
    }
    return caught;
  }

private:
  /// Positive inside, for the edge from `a` to `b`.
  [[nodiscard]] double depth(Vec3 a, Vec3 b, Vec3 point) const { return side_ * turn_of(a, b, point); }

  template <class Test>
  [[nodiscard]] bool all_edges(Test test) const {
    return test(from_, bend_) && test(bend_, to_) && test(to_, from_);
  }

  [[nodiscard]] Box extent_between(double low, double high) const {
    Box extent;
    (void)all_edges([&](Vec3 a, Vec3 b) {
      if (std::max(a.y, b.y) < low || std::min(a.y, b.y) > high) return true;
      for (const Vec3 end : {a, b})
        extent.include(a.y == b.y ? end : mix(a, b, (std::clamp(end.y, low, high) - a.y) / (b.y - a.y)));
      return true;
    });
    return extent;
  }

  /// Whether the insides of the cell and of the triangle meet.
  [[nodiscard]] bool overlaps(Vec3 centre) const {
    return centre.x + 0.5 > std::min({from_.x, bend_.x, to_.x}) &&
           centre.x - 0.5 < std::max({from_.x, bend_.x, to_.x}) && all_edges([&](Vec3 a, Vec3 b) {
             return depth(a, b, centre) + (std::abs(b.x - a.x) + std::abs(b.y - a.y)) / 2 > 0;
           });
  }

  void catch_on(Vec3 centre, Vec3 anchor, Vec3& caught) const {
    for (const Cell diagonal : std::span(directions).subspan(4)) {
      const Vec3 corner = centre + centre_of(diagonal) / 2;
      if (!all_edges([&](Vec3 a, Vec3 b) { return depth(a, b, corner) >= 0; })) continue;
      if (depth(anchor, to_, corner) >= 0) continue;
      const double outward = -depth(anchor, caught, corner);
      if (outward > 0 ||
          (outward == 0 && squared_distance(anchor, corner) > squared_distance(anchor, caught)))
        caught = corner;
    }
  }

  Vec3 from_;
  Vec3 bend_;
  Vec3 to_;
  double side_;
};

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

void pull_taut(const Grid& grid, std::span<const NodeId> nodes, Vector<Vec3>& taut, const Filter* filter) {
  double dearest = 0;
  for (const NodeId node : nodes) dearest = std::max(dearest, grid.cost_of(node, filter));
  const auto is_obstacle = [&](Cell cell) {
    return !grid.is_free(cell, filter) || grid.cost_of(grid.node_of(cell), filter) > dearest;
  };

  taut.clear();
  for (const NodeId node : nodes) {
    taut.push_back(centre_of(grid.cell_of(node)));
    // Each change shortens the path. The bend before a changed one may slacken, so it is looked at again.
    for (std::size_t bend = std::max<std::size_t>(taut.size(), 3) - 2; bend + 1 < taut.size();) {
      auto at = taut.begin() + static_cast<std::ptrdiff_t>(bend);
      const Vec3 to = at[1];
      const SweptTriangle swept(at[-1], *at, to);
      Vec3 caught = turn_of(at[-1], *at, to) == 0 ? to : swept.next_catch(at[-1], is_obstacle);
      if (caught == *at) {
        ++bend;
        continue;
      }
      for (at = taut.erase(at); !(caught == to); caught = swept.next_catch(caught, is_obstacle))
        at = taut.insert(at, caught) + 1;
      bend = std::max<std::size_t>(bend - 1, 1);
    }
  }
}

} // namespace cairn
