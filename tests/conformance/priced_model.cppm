/// A room with areas, obstacles and links, and its cheapest paths by a search that knows nothing of meshes.
module;
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

export module cairn.testing.priced;

import cairn;
import cairn.testing;
import cairn.testing.meshes;

export namespace cairn::testing {

struct PricedRoom {
  static constexpr double side = 60;

  /// An obstacle costs infinity.
  struct Area {
    /// Convex and anticlockwise.
    std::array<Vec3, 4> ring;
    double cost;

    static Area of(const Box& box, double cost, double angle = 0) {
      const Vec3 centre = mix(box.low, box.high, 0.5);
      const Vec3 across = Vec3{std::cos(angle), std::sin(angle)} * (box.high.x - centre.x);
      const Vec3 up = Vec3{-std::sin(angle), std::cos(angle)} * (box.high.y - centre.y);
      return {{centre - across - up, centre + across - up, centre + across + up, centre - across + up}, cost};
    }

    [[nodiscard]] bool contains(Vec3 point) const {
      for (std::size_t at = 0; at < 4; ++at)
        if (orientation(ring[at], ring[(at + 1) % 4], point) < 0) return false;
      return true;
    }
  };

  std::vector<Area> areas;
  std::vector<MeshLink> links;

  [[nodiscard]] double rate_at(Vec3 point) const {
    if (!Box{{}, {side, side}}.contains(point)) return infinity;
    double dearest = 0;
    for (const Area& area : areas)
      if (area.contains(point)) dearest = std::max(dearest, area.cost);
    return dearest > 0 ? dearest : 1;
  }

  /// Of a straight walk, or of a link between the two points. Within `leeway` of a border, the cheaper side
  /// counts.
  [[nodiscard]] double price(Vec3 from, Vec3 to, double leeway = 1e-6) const {
    std::vector<double> stops{0, 1};
    for (const Area& area : areas)
      for (std::size_t at = 0; at < 4; ++at) {
        const Vec3 first = area.ring[at];
        const Vec3 second = area.ring[(at + 1) % 4];
        const double before = orientation(first, second, from);
        const double after = orientation(first, second, to);
        if (before * after < 0 && orientation(from, to, first) * orientation(from, to, second) <= 1e-6)
          stops.push_back(before / (before - after));
      }
    std::ranges::sort(stops);
    const Vec3 aside = unit({from.y - to.y, to.x - from.x}) * leeway;
    double sum = 0;
    for (std::size_t i = 1; i < stops.size(); ++i)
      if (const double stretch = (stops[i] - stops[i - 1]) * distance(from, to); stretch > 2 * leeway) {
        const Vec3 middle = mix(from, to, (stops[i - 1] + stops[i]) / 2);
        sum += stretch * std::min(rate_at(middle + aside), rate_at(middle - aside));
      }
    for (const MeshLink& link : links)
      if (distance(from, link.from) + distance(to, link.to) < 0.01) sum = std::min(sum, *link.cost);
    return sum;
  }

  /// A mesh rounds borders to its resolution.
  [[nodiscard]] double price(const Path& path) const {
    double sum = 0;
    for (std::size_t at = 1; at < path.points.size(); ++at)
      sum += price(path.points[at - 1], path.points[at], 1e-3);
    return sum;
  }

  /// To each goal, the best path that bends only at links, at corners, and at points `spacing` apart on the
  /// areas' borders.
  [[nodiscard]] std::vector<double> best(Vec3 start, std::vector<Vec3> points, double spacing) const {
    const std::size_t goals = points.size();
    points.push_back(start);
    for (const MeshLink& link : links) points.insert(points.end(), {link.from, link.to});
    for (const auto& [ring, cost] : areas)
      for (std::size_t at = 0; at < 4; ++at) {
        const auto parts = cost < infinity
                               ? static_cast<int>(std::ceil(distance(ring[at], ring[(at + 1) % 4]) / spacing))
                               : 1;
        for (int part = 0; part < parts; ++part)
          points.push_back(mix(ring[at], ring[(at + 1) % 4], 1.0 * part / parts));
      }
    double least_rate = links.empty() ? 1 : 0;
    for (const Area& area : areas) least_rate = std::min(least_rate, area.cost);
    std::vector<double> costs(points.size(), infinity);
    std::vector<bool> done(points.size());
    costs[goals] = 0;
    for (std::size_t next = goals; next < points.size();) {
      done[next] = true;
      const std::size_t from = std::exchange(next, points.size());
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (done[i]) continue;
        if (costs[from] + least_rate * distance(points[from], points[i]) < costs[i])
          costs[i] = std::min(costs[i], costs[from] + price(points[from], points[i]));
        if (costs[i] < (next < points.size() ? costs[next] : infinity)) next = i;
      }
    }
    costs.resize(goals);
    return costs;
  }

  [[nodiscard]] Owned<MeshNavigator> build(double chunk_size, std::string_view search = {}) const {
    Owned<MeshNavigator> navigator =
        new_mesh({.chunk_size = chunk_size}, {.search = search, .cache = "none"});
    Mesh& mesh = navigator->mesh();
    must(mesh.add_outline(Shape::box({}, {side, side})));
    for (const auto& [ring, cost] : areas)
      must(cost < infinity ? mesh.add_area(Shape::polygon(ring), cost)
                           : mesh.add_obstacle(Shape::polygon(ring)));
    for (const MeshLink& link : links) must(mesh.add_link(link));
    mesh.rebuild();
    return navigator;
  }

  /// Roads, swamps and obstacles. Unless they are rotated, they lie on even coordinates and often line up.
  static PricedRoom scatter(Random& random, bool rotated, unsigned count) {
    PricedRoom room;
    for (; count > 0; --count) {
      const auto even = [&](std::size_t below) { return 2.0 * random.below(below); };
      const Vec3 low{even(25), even(25)};
      const double kind = random.between(0, 1);
      Vec3 size = kind < 0.35 ? Vec3{20 + even(15), 2} : Vec3{4 + even(8), 4 + even(8)};
      if (random.chance(0.5)) std::swap(size.x, size.y);
      const double cost = kind < 0.35   ? 0.25 * (1 + random.below(3))
                          : kind < 0.75 ? 1.5 + random.below(5)
                                        : infinity;
      room.areas.push_back(Area::of({low, low + size}, cost, rotated ? random.between(0, pi) : 0));
    }
    return room;
  }

  /// With `whole` coordinates it often lies on a border.
  [[nodiscard]] Vec3 free_point(Random& random, bool whole) const {
    while (true) {
      const Vec3 point = whole ? Vec3{1.0 * random.below(61), 1.0 * random.below(61)}
                               : Vec3{random.between(0, side), random.between(0, side)};
      if (rate_at(point) < infinity) return point;
    }
  }
};

} // namespace cairn::testing
