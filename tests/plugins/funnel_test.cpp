// How far the funnel's paths may be from the best, by oracles that know nothing of meshes.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// An open room with boxes of other costs, on even coordinates, and perhaps a link.
struct PricedRoom {
  static constexpr double side = 60;

  struct Area {
    Box box;
    double cost;
  };

  std::vector<Area> areas;
  std::vector<MeshLink> links;

  [[nodiscard]] double rate_at(Vec3 point) const {
    if (!Box{{}, {side, side}}.contains(point)) return infinity;
    double dearest = 0;
    for (const Area& area : areas)
      if (area.box.contains(point)) dearest = std::max(dearest, area.cost);
    return dearest > 0 ? dearest : 1;
  }

  /// Of a straight walk, or of a link between the two points. A border costs what its cheaper side does.
  [[nodiscard]] double price(Vec3 from, Vec3 to) const {
    std::vector<double> stops{0, 1};
    for (const Area& area : areas)
      for (const auto axis : {&Vec3::x, &Vec3::y})
        for (const double line : {area.box.low.*axis, area.box.high.*axis})
          if ((line - from.*axis) * (line - to.*axis) < 0)
            stops.push_back((line - from.*axis) / (to.*axis - from.*axis));
    std::ranges::sort(stops);
    const Vec3 aside = unit({from.y - to.y, to.x - from.x}) * 1e-6;
    double sum = 0;
    for (std::size_t i = 1; i < stops.size(); ++i)
      if (const double stretch = (stops[i] - stops[i - 1]) * distance(from, to); stretch > 1e-5) {
        const Vec3 middle = mix(from, to, (stops[i - 1] + stops[i]) / 2);
        sum += stretch * std::min(rate_at(middle + aside), rate_at(middle - aside));
      }
    for (const MeshLink& link : links)
      if (distance(from, link.from) + distance(to, link.to) < 0.01) sum = std::min(sum, *link.cost);
    return sum;
  }

  /// The best path that bends only at links and at whole coordinates on the areas' borders.
  [[nodiscard]] double best(Vec3 start, Vec3 goal) const {
    std::vector<Vec3> points{start, goal};
    for (const MeshLink& link : links) points.insert(points.end(), {link.from, link.to});
    for (const auto& [box, cost] : areas) {
      for (int x = 0; x <= box.high.x - box.low.x; ++x)
        points.insert(points.end(), {{box.low.x + x, box.low.y}, {box.low.x + x, box.high.y}});
      for (int y = 1; y < box.high.y - box.low.y; ++y)
        points.insert(points.end(), {{box.low.x, box.low.y + y}, {box.high.x, box.low.y + y}});
    }
    std::vector<double> costs(points.size(), infinity);
    std::vector<bool> done(points.size());
    costs[0] = 0;
    for (std::size_t next = 0; next != 1;) {
      done[next] = true;
      const std::size_t from = next;
      next = 1;
      for (std::size_t i = 1; i < points.size(); ++i) {
        if (done[i]) continue;
        costs[i] = std::min(costs[i], costs[from] + price(points[from], points[i]));
        if (costs[i] < costs[next]) next = i;
      }
    }
    return costs[1];
  }

  [[nodiscard]] Owned<MeshNavigator> build(double chunk_size) const {
    Owned<MeshNavigator> navigator = new_mesh({.chunk_size = chunk_size}, {.search = "funnel"});
    Mesh& mesh = navigator->mesh();
    must(mesh.add_outline(Shape::box({}, {side, side})));
    for (const auto& [box, cost] : areas) must(mesh.add_area(Shape::box(box.low, box.high), cost));
    for (const MeshLink& link : links) must(mesh.add_link(link));
    mesh.rebuild();
    return navigator;
  }
};

PricedRoom random_room(Random& random) {
  PricedRoom room;
  for (unsigned left = 1 + random.below(3); left > 0; --left) {
    const Vec3 low{2.0 * random.below(20), 2.0 * random.below(20)};
    room.areas.push_back({{low, low + Vec3{4 + 2.0 * random.below(9), 4 + 2.0 * random.below(9)}},
                          random.chance(0.3) ? 0.5 : 2.0 + random.below(4)});
  }
  if (random.chance(0.3))
    room.links.push_back({{1 + 2.0 * random.below(15), 15}, {31 + 2.0 * random.below(15), 45}, false, 5});
  return room;
}

/// Costs as multiples of the best.
struct Excess {
  void add(double cost, double best) {
    worst = std::max(worst, cost / best);
    sum += cost / best;
    ++count;
  }
  [[nodiscard]] double mean() const { return sum / count; }

  double worst = 0;
  double sum = 0;
  int count = 0;
};

} // namespace

BOOST_AUTO_TEST_SUITE(funnel_paths)

// The funnel has no proven bound. Each limit is a little above what it reaches on these seeds.

BOOST_AUTO_TEST_CASE(among_obstacles_they_are_nearly_the_shortest) {
  Excess excess;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    TileScene scene(random, seed % 2 == 0, false);
    scene.update();
    const auto navigator = new_mesh({.chunk_size = random.between(1, 12)}, {.search = "funnel"});
    must(navigator->mesh().add_outline(Shape::polygon(scene.room())));
    for (const Box& box : scene.boxes) must(navigator->mesh().add_obstacle(Shape::polygon(scene.ring(box))));
    navigator->mesh().rebuild();
    for (int query = 0; query < 10; ++query) {
      const Vec3 start = scene.random_free_point(random);
      const Vec3 goal = scene.random_free_point(random);
      if (const double best = scene.cost(start, goal); best > 0 && best < infinity)
        excess.add(cost_of(*navigator, End::at(scene.placed(start)), End::at(scene.placed(goal))), best);
    }
  }
  BOOST_TEST(excess.count > 400);
  BOOST_TEST(excess.worst < 1.2);
  BOOST_TEST(excess.mean() < 1.005);
}

BOOST_AUTO_TEST_CASE(over_areas_and_links_they_cost_what_they_say_and_are_near_the_best) {
  Excess excess;
  Excess heedless;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const PricedRoom room = random_room(random);
    const Owned<MeshNavigator> navigator = room.build(seed % 2 == 0 ? 8 : 64);
    for (int query = 0; query < 5; ++query) {
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", query " << query);
      const Vec3 start{random.between(0, 20), random.between(0, PricedRoom::side)};
      const Vec3 goal{random.between(40, PricedRoom::side), random.between(0, PricedRoom::side)};
      Path path;
      BOOST_REQUIRE(navigator->find({End::at(start), End::at(goal)}, path) == Status::success);
      double walked = 0;
      for (std::size_t i = 1; i < path.points.size(); ++i)
        walked += room.price(path.points[i - 1], path.points[i]);
      const double best = room.best(start, goal);
      BOOST_TEST(path.cost > 0.999 * walked);
      BOOST_TEST(path.cost < 1.001 * walked);
      BOOST_TEST(walked > 0.99 * best);
      excess.add(path.cost, best);
      heedless.add(room.price(start, goal), best);
    }
  }
  BOOST_TEST(excess.worst < 1.7);
  BOOST_TEST(excess.mean() < 1.03);
  // The straight line, which heeds no cost, must be far outside those limits, or they would prove nothing.
  BOOST_TEST((heedless.worst > 3 && heedless.mean() > 1.2));
}

BOOST_AUTO_TEST_SUITE_END()
