// Taking the slack out of a path of cells.
module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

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
    const bool chord_on_left = side_ * (to_.y - from_.y) > 0;
    for (int y = nearest_whole(box.low.y); y - 0.5 < box.high.y; ++y) {
      // In each row the string meets the obstacle that is nearest to the path, which hides those behind it.
      const auto hides_rest = [&](int x) {
        const Vec3 centre = centre_of({x, y});
        if (!is_obstacle(Cell{x, y}) || !overlaps(centre)) return false;
        catch_on(centre, anchor, caught);
        return centre != from_;
      };
      const Box row = extent_between(y - 0.5, y + 0.5);
      const bool ends_at_chord = y - 0.5 > std::min(from_.y, to_.y) && y + 0.5 < std::max(from_.y, to_.y);
      int left = nearest_whole(row.low.x);
      int right = nearest_whole(row.high.x);
      if (!ends_at_chord || !chord_on_left)
        while (left <= right && !hides_rest(left)) ++left;
      if (!ends_at_chord || chord_on_left)
        while (left <= right && !hides_rest(right)) --right;
    }
    return caught;
  }

  /// Whether the bend is the corner of an obstacle that it wraps round.
  template <class IsObstacle>
  [[nodiscard]] bool is_held(IsObstacle is_obstacle) const {
    if (bend_.x == nearest_whole(bend_.x)) return false;
    return std::any_of(directions.begin() + 4, directions.end(), [&](Cell diagonal) {
      const Vec3 centre = bend_ + centre_of(diagonal) / 2;
      return is_obstacle(Cell{nearest_whole(centre.x), nearest_whole(centre.y)}) && overlaps(centre);
    });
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

template <class IsObstacle>
class TautString {
public:
  TautString(const Grid& grid, IsObstacle is_obstacle, Vector<Vec3>& points)
      : grid_(grid), is_obstacle_(is_obstacle), points_(points) {}

  /// Appends the way through these cells, from the first, at which the points end. Each half is pulled by
  /// itself, since adding one cell at a time would sweep a long corridor once for each of its cells.
  void append(std::span<const NodeId> nodes) {
    if (nodes.size() == 2) points_.push_back(centre_of(grid_.cell_of(nodes[1])));
    if (nodes.size() <= 2) return;
    const std::size_t first = points_.size() - 1;
    append(nodes.first(nodes.size() / 2 + 1));
    const std::size_t joint = points_.size() - 1;
    append(nodes.subspan(nodes.size() / 2));
    pull(first, joint);
  }

private:
  /// Each change shortens the path. The bend before a changed one may slacken, so it is looked at again.
  void pull(std::size_t first, std::size_t bend) {
    while (bend + 1 < points_.size()) {
      auto at = points_.begin() + static_cast<std::ptrdiff_t>(bend);
      const Vec3 to = at[1];
      const SweptTriangle swept(at[-1], *at, to);
      const bool straight = turn_of(at[-1], *at, to) == 0;
      Vec3 caught = straight                      ? to
                    : swept.is_held(is_obstacle_) ? *at
                                                  : swept.next_catch(at[-1], is_obstacle_);
      if (!straight && caught == *at) {
        ++bend;
        continue;
      }
      for (at = points_.erase(at); !(caught == to); caught = swept.next_catch(caught, is_obstacle_))
        at = points_.insert(at, caught) + 1;
      bend = std::max(bend - 1, first + 1);
    }
  }

  const Grid& grid_;
  IsObstacle is_obstacle_;
  Vector<Vec3>& points_;
};

/// Swaps neighbouring moves for as long as that brings a cell nearer to the line between the stretch's ends.
void narrow_stretch(const Grid& grid, std::span<NodeId> nodes, const Filter* filter) {
  const auto centre = [&](NodeId node) { return centre_of(grid.cell_of(node)); };
  const auto offset = [&](Vec3 point) {
    return std::abs(turn_of(centre(nodes.front()), centre(nodes.back()), point));
  };
  for (std::size_t at = 1; at + 1 < nodes.size(); ++at) {
    const Cell other = grid.cell_of(nodes[at - 1]) + grid.cell_of(nodes[at + 1]) - grid.cell_of(nodes[at]);
    if (offset(centre_of(other)) >= offset(centre(nodes[at])) || !grid.is_free(other, filter)) continue;
    const std::array<NodeId, 3> swapped{nodes[at - 1], grid.node_of(other), nodes[at + 1]};
    if (grid.cost_via(swapped, filter) > grid.cost_via(nodes.subspan(at - 1, 3), filter)) continue;
    nodes[at] = swapped[1];
    at -= std::min<std::size_t>(at, 2);
  }
}

} // namespace

void pull_taut(const Grid& grid, std::span<const NodeId> nodes, Vector<Vec3>& taut, const Filter* filter) {
  taut.clear();
  if (nodes.empty()) return;
  double dearest = 0;
  for (const NodeId node : nodes) dearest = std::max(dearest, grid.cost_of(node, filter));
  const auto is_obstacle = [&](Cell cell) {
    return !grid.is_free(cell, filter) || grid.cost_of(grid.node_of(cell), filter) > dearest;
  };
  taut.push_back(centre_of(grid.cell_of(nodes.front())));
  TautString<decltype(is_obstacle)>(grid, is_obstacle, taut).append(nodes);
}

void narrow_zigzags(const Grid& grid, std::span<NodeId> nodes, const Filter* filter) {
  if (grid.rules().diagonal_cost >= 1 || grid.rules().diagonal == Diagonal::never) return;
  // A stretch is as many moves as keep going the same way along one axis.
  const auto moves_along = [&](std::size_t first, int Cell::* axis) {
    const auto step = [&](std::size_t at) {
      return (grid.cell_of(nodes[at + 1]) - grid.cell_of(nodes[at])).*axis;
    };
    std::size_t end = first + 1;
    while (end + 1 < nodes.size() && step(first) != 0 && step(end) == step(first)) ++end;
    return end - first;
  };
  for (std::size_t first = 0; first + 1 < nodes.size();) {
    const std::size_t moves = std::max(moves_along(first, &Cell::x), moves_along(first, &Cell::y));
    narrow_stretch(grid, nodes.subspan(first, moves + 1), filter);
    first += moves;
  }
}

} // namespace cairn
