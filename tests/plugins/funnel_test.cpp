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
import cairn.testing.priced;

using namespace cairn;
using namespace cairn::testing;

namespace {

PricedRoom random_room(Random& random) {
  PricedRoom room;
  for (unsigned left = 1 + random.below(3); left > 0; --left) {
    const Vec3 low{2.0 * random.below(20), 2.0 * random.below(20)};
    const Box box{low, low + Vec3{4 + 2.0 * random.below(9), 4 + 2.0 * random.below(9)}};
    room.areas.push_back(PricedRoom::Area::of(box, random.chance(0.3) ? 0.5 : 2.0 + random.below(4)));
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
    const Owned<MeshNavigator> navigator = room.build(seed % 2 == 0 ? 8 : 64, "funnel");
    for (int query = 0; query < 5; ++query) {
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", query " << query);
      const Vec3 start{random.between(0, 20), random.between(0, PricedRoom::side)};
      const Vec3 goal{random.between(40, PricedRoom::side), random.between(0, PricedRoom::side)};
      Path path;
      BOOST_REQUIRE(navigator->find({End::at(start), End::at(goal)}, path) == Status::success);
      double walked = 0;
      for (std::size_t i = 1; i < path.points.size(); ++i)
        walked += room.price(path.points[i - 1], path.points[i]);
      const double best = room.best(start, {goal}, 1).front();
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
