/// Scenes whose shortest paths a plain visibility graph gives, with nothing of the mesh code in it.
module;
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

export module cairn.testing.meshes;

import cairn;
import cairn.testing;

export namespace cairn::testing {

using Sight = std::function<bool(Vec3, Vec3)>;

double orientation(Vec3 a, Vec3 b, Vec3 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

bool segments_cross(Vec3 a, Vec3 b, Vec3 from, Vec3 to) {
  return orientation(a, b, from) * orientation(a, b, to) < 0 &&
         orientation(from, to, a) * orientation(from, to, b) < 0;
}

/// False for a wall, which has two points.
bool is_in_triangle(const std::vector<Vec3>& shape, Vec3 point) {
  return shape.size() == 3 &&
         orientation(shape[0], shape[1], point) * orientation(shape[1], shape[2], point) > 0 &&
         orientation(shape[1], shape[2], point) * orientation(shape[2], shape[0], point) > 0;
}

Shape wall_or_polygon(const std::vector<Vec3>& points) {
  return points.size() == 2 ? Shape::wall(points[0], points[1]) : Shape::polygon(points);
}

double shortest_by_sight(std::vector<Vec3> corners, const Sight& sees, Vec3 start, Vec3 goal) {
  corners.push_back(start);
  corners.push_back(goal);
  std::vector<double> costs(corners.size(), infinity);
  std::vector<bool> done(corners.size());
  costs[corners.size() - 2] = 0;
  while (true) {
    std::size_t next = corners.size() - 1;
    for (std::size_t i = 0; i < corners.size(); ++i)
      if (!done[i] && costs[i] + distance(corners[i], goal) < costs[next] + distance(corners[next], goal))
        next = i;
    if (next == corners.size() - 1) return costs.back();
    done[next] = true;
    for (std::size_t i = 0; i < corners.size(); ++i)
      if (const double cost = costs[next] + distance(corners[next], corners[i]);
          cost < costs[i] && sees(corners[next], corners[i]))
        costs[i] = cost;
  }
}

/// Boxes on whole coordinates in a square room, where nearly everything touches or lines up. The model
/// works on the tiles; a mesh is given them rotated and moved, so that rounding has its chance.
class TileScene {
public:
  static constexpr int side = 10;

  TileScene(Random& random, bool rotated, bool with_radius)
      : scale_(with_radius ? 4 : 1), reach_(with_radius ? 1 : 0) {
    if (rotated) {
      const double angle = random.chance(0.2) ? random.between(0, 0.002) : random.between(0, 2 * pi);
      axis_ = {std::cos(angle), std::sin(angle)};
      origin_ = {random.between(-50, 50), random.between(-9000, 9000)};
    }
    for (unsigned left = 6 + random.below(22); left > 0; --left) boxes.push_back(random_box(random));
  }

  std::vector<Box> boxes;

  static Box random_box(Random& random) {
    const Vec3 low{1.0 * random.below(side), 1.0 * random.below(side)};
    const auto extent = [&] { return random.chance(0.7) ? 1.0 : 1.0 + random.below(3); };
    return {low, low + Vec3{extent(), extent()}};
  }

  [[nodiscard]] double radius() const { return 1.0 * reach_ / scale_; }
  [[nodiscard]] Vec3 placed(Vec3 point) const {
    return origin_ + axis_ * point.x + Vec3{-axis_.y, axis_.x} * point.y;
  }
  [[nodiscard]] Vec3 unplaced(Vec3 point) const {
    return {dot(point - origin_, axis_), dot(point - origin_, {-axis_.y, axis_.x})};
  }
  [[nodiscard]] std::array<Vec3, 4> ring(const Box& box) const {
    return {placed(box.low), placed({box.high.x, box.low.y}), placed(box.high),
            placed({box.low.x, box.high.y})};
  }
  [[nodiscard]] std::array<Vec3, 4> room() const { return ring({{0, 0}, {side, side}}); }

  /// After any change to the boxes.
  void update() {
    const int cells = side * scale_;
    free_.assign(cell_index(0, cells), false);
    for (int y = reach_; y < cells - reach_; ++y)
      for (int x = reach_; x < cells - reach_; ++x)
        free_[cell_index(x, y)] = std::none_of(boxes.begin(), boxes.end(), [&](const Box& box) {
          const Vec3 margin{radius(), radius()};
          return Box{box.low - margin, box.high + margin}.contains(Vec3{x + 0.5, y + 0.5} / scale_);
        });
    corners_.clear();
    for (int y = 0; y <= cells; ++y)
      for (int x = 0; x <= cells; ++x)
        if (free_around(x, y) == 3) corners_.push_back({1.0 * x, 1.0 * y});
  }

  [[nodiscard]] double area() const {
    return static_cast<double>(std::count(free_.begin(), free_.end(), true)) / (scale_ * scale_);
  }

  [[nodiscard]] std::size_t components() const {
    const int cells = side * scale_;
    std::vector<bool> left = free_;
    const std::function<bool(int, int)> flood = [&](int x, int y) {
      if (!cell_is_free(x, y) || !left[cell_index(x, y)]) return false;
      left[cell_index(x, y)] = false;
      for (const int step : {-1, 1}) flood(x + step, y), flood(x, y + step);
      return true;
    };
    std::size_t count = 0;
    for (int cell = 0; cell < cells * cells; ++cell) count += flood(cell % cells, cell / cells) ? 1U : 0U;
    return count;
  }

  /// Often on a boundary or a corner.
  [[nodiscard]] Vec3 random_free_point(Random& random) const {
    const std::size_t places = std::size_t{2} * side * static_cast<std::size_t>(scale_);
    while (true) {
      const Vec3 point = Vec3{1.0 * random.below(places), 1.0 * random.below(places)} / 2;
      if (is_free(point)) return point / scale_;
    }
  }

  [[nodiscard]] bool sees(Vec3 from, Vec3 to) const { return sees_in_cells(from * scale_, to * scale_); }
  [[nodiscard]] double cost(Vec3 start, Vec3 goal) const {
    return shortest_by_sight(
               corners_, [&](Vec3 a, Vec3 b) { return sees_in_cells(a, b); }, start * scale_, goal * scale_) /
           scale_;
  }
  /// Whether it is within `slack` of free ground.
  [[nodiscard]] bool is_near_free(Vec3 point, double slack) const {
    return touches_free(point * scale_, slack * scale_);
  }

private:
  [[nodiscard]] std::size_t cell_index(int x, int y) const {
    const int index = y * side * scale_ + x;
    return static_cast<std::size_t>(index);
  }

  [[nodiscard]] bool cell_is_free(int x, int y) const {
    const int cells = side * scale_;
    return x >= 0 && y >= 0 && x < cells && y < cells && free_[cell_index(x, y)];
  }

  [[nodiscard]] int free_around(int x, int y) const {
    return int{cell_is_free(x, y)} + int{cell_is_free(x - 1, y)} + int{cell_is_free(x, y - 1)} +
           int{cell_is_free(x - 1, y - 1)};
  }

  [[nodiscard]] bool touches_free(Vec3 point, double slack) const {
    for (const double x : {point.x - slack, point.x + slack})
      for (const double y : {point.y - slack, point.y + slack})
        if (cell_is_free(static_cast<int>(std::floor(x)), static_cast<int>(std::floor(y)))) return true;
    return false;
  }

  /// Two tiles that touch at a point seal it.
  [[nodiscard]] bool is_free(Vec3 point) const {
    const auto x = static_cast<int>(std::lround(point.x));
    const auto y = static_cast<int>(std::lround(point.y));
    const bool sealed = distance(point, {1.0 * x, 1.0 * y}) < 1e-9 && free_around(x, y) == 2 &&
                        cell_is_free(x, y) == cell_is_free(x - 1, y - 1);
    return !sealed && touches_free(point, 1e-9);
  }

  [[nodiscard]] bool sees_in_cells(Vec3 from, Vec3 to) const {
    std::vector<double> stops{0, 1};
    for (const auto axis : {&Vec3::x, &Vec3::y})
      for (auto line = static_cast<int>(std::floor(std::min(from.*axis, to.*axis))) + 1;
           line < std::max(from.*axis, to.*axis); ++line)
        stops.push_back((line - from.*axis) / (to.*axis - from.*axis));
    std::sort(stops.begin(), stops.end());
    for (std::size_t i = 1; i < stops.size(); ++i)
      if (!is_free(mix(from, to, (stops[i - 1] + stops[i]) / 2)) || !is_free(mix(from, to, stops[i])))
        return false;
    return true;
  }

  int scale_;
  int reach_;
  Vec3 axis_{1, 0};
  Vec3 origin_;
  std::vector<bool> free_;
  std::vector<Vec3> corners_;
};

/// Overlapping triangles and walls of no thickness, in general position in the room [0, 100] x [0, 100].
class LitterScene {
public:
  /// `piled` more of them lie on top of each other.
  explicit LitterScene(Random& random, unsigned piled = 0) {
    for (unsigned left = 5 + random.below(25) + piled; left > 0; --left) {
      Vec3 centre{random.between(0, 100), random.between(0, 100)};
      if (left <= piled) centre = Vec3{45, 45} + centre / 10;
      std::vector<Vec3>& shape = shapes.emplace_back(random.chance(0.3) ? 2 : 3);
      for (Vec3& point : shape) point = centre + Vec3{random.between(-18, 18), random.between(-18, 18)};
    }
  }

  std::vector<std::vector<Vec3>> shapes;

  [[nodiscard]] bool is_free(Vec3 point) const {
    return Box{{0, 0}, {100, 100}}.contains(point) &&
           std::none_of(shapes.begin(), shapes.end(),
                        [&](const std::vector<Vec3>& shape) { return is_in_triangle(shape, point); });
  }

  [[nodiscard]] double cost(Vec3 start, Vec3 goal) const {
    std::vector<Vec3> corners;
    for (const std::vector<Vec3>& shape : shapes)
      for (const Vec3 point : shape)
        if (is_free(point)) corners.push_back(point);
    const auto sees = [&](Vec3 from, Vec3 to) {
      for (const std::vector<Vec3>& shape : shapes)
        for (std::size_t i = 0; i < shape.size(); ++i)
          if (segments_cross(shape[i], shape[(i + 1) % shape.size()], from, to)) return false;
      return true;
    };
    return shortest_by_sight(corners, sees, start, goal);
  }
};

double some_chunk_size(Random& random) {
  return random.chance(0.5) ? 1.0 + random.below(5) : random.between(0.7, 30);
}

Owned<MeshNavigator> new_mesh(const MeshSettings& settings = {}, const NavigatorOptions& options = {}) {
  return must(MeshNavigator::create(registry_under_test(), settings, options));
}

} // namespace cairn::testing
