#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.levels;

using namespace cairn;
using namespace cairn::testing;

namespace {

struct LedgedLevel {
  Owned<MeshNavigator> navigator =
      must(MeshNavigator::create(registry_under_test(), {.radius = 0.5, .level = LevelSettings{}}));
  Mesh& mesh = navigator->mesh();
  Path path;

  explicit LedgedLevel(const LevelModel& level) {
    must(mesh.add_geometry(level.corners));
    mesh.rebuild();
  }

  Vector<ShapeId> link(const LedgeSettings& settings) {
    Vector<ShapeId> ids = must(mesh.add_ledge_links(settings));
    mesh.rebuild();
    return ids;
  }

  double cost(Vec3 from, Vec3 to, Tags closed = 0) {
    const Request request{.start = End::at(from), .goal = End::at(to), .filter = Filter().exclude(closed)};
    return has_path(navigator->find(request, path)) ? path.cost : infinity;
  }
};

LevelModel terrace(double height) {
  LevelModel level;
  level.add_floor(0, 0, 0, 20, 8);
  level.add_block({0, 0, -1}, {8, 8, height + 1});
  return level;
}

/// Two platforms over nothing, with a gap of 2 at x = 8.
LevelModel chasm() {
  LevelModel level;
  level.add_floor(0, 0, 0, 8, 8);
  level.add_floor(10, 0, 0, 8, 8);
  return level;
}

} // namespace

BOOST_AUTO_TEST_SUITE(ledge_links)

BOOST_AUTO_TEST_CASE(a_drop_leads_one_way_and_no_deeper_than_allowed) {
  LedgedLevel level(terrace(3));
  BOOST_TEST(level.link({.max_drop = 2.9, .max_jump = 3}).empty());
  const Vector<ShapeId> ids =
      level.link({.max_drop = 3.1, .spacing = 2, .tags = 4, .crossing = Crossing::manual});
  BOOST_TEST_REQUIRE((ids.size() == 3 || ids.size() == 4), ids.size());
  BOOST_TEST((level.mesh.crossing_of(ids.front()) == Crossing::manual));
  BOOST_TEST(level.cost({2, 4, 3}, {15, 4, 0}) < 16);
  BOOST_TEST(level.cost({2, 4, 3}, {15, 4, 0}, 4) == infinity);
  BOOST_TEST(level.cost({15, 4, 0}, {2, 4, 3}) == infinity);
  for (const ShapeId id : ids) must(level.mesh.remove(id));
  level.mesh.rebuild();
  BOOST_TEST(level.cost({2, 4, 3}, {15, 4, 0}) == infinity);
}

BOOST_AUTO_TEST_CASE(a_jump_leads_both_ways_and_no_further_than_allowed) {
  LedgedLevel level(chasm());
  BOOST_TEST(level.link({.max_drop = 9, .max_jump = 1.5}).empty());
  BOOST_TEST(level.link({.max_jump = 2, .spacing = 4}).size() == 2U);
  BOOST_TEST(level.cost({2, 4, 0}, {15, 4, 0}) < 14);
  BOOST_TEST(level.cost({15, 4, 0}, {2, 4, 0}) < 14);
}

BOOST_AUTO_TEST_CASE(walls_railings_and_obstacles_are_not_passed) {
  LevelModel railed = terrace(3);
  railed.add_quad({7.9, 0, 3}, {0, 8, 0}, {0, 0, 1});
  BOOST_TEST(LedgedLevel(railed).link({.max_drop = 4, .max_jump = 3}).empty());

  LevelModel curtained = chasm();
  curtained.add_quad({9, 0, 1.5}, {0, 8, 0}, {0, 0, 1});
  BOOST_TEST(LedgedLevel(curtained).link({.max_jump = 3}).empty());

  LedgedLevel fenced(chasm());
  must(fenced.mesh.add_obstacle(Shape::box({7.5, -1, 0}, {7.9, 9, 0})));
  fenced.mesh.rebuild();
  BOOST_TEST(fenced.link({.max_jump = 4}).empty());
}

BOOST_AUTO_TEST_CASE(there_is_none_where_walking_is_about_as_short) {
  LevelModel bridged;
  bridged.add_floor(0, 0, 0, 8, 12);
  bridged.add_floor(10, 0, 0, 8, 12);
  bridged.add_floor(8, 0, 0, 2, 2);
  LedgedLevel level(bridged);
  BOOST_TEST(!level.link({.max_jump = 2, .spacing = 0.5}).empty());
  level.cost({7.4, 2.1, 0}, {10.6, 2.1, 0});
  BOOST_TEST(level.path.links.empty());
  BOOST_TEST(level.cost({7, 10, 0}, {11, 10, 0}) < 4.5);
}

BOOST_AUTO_TEST_CASE(among_seeded_blocks_no_body_passes_through_a_triangle) {
  Random random(23);
  std::size_t crossings = 0;
  for (int scene = 0; scene < 8; ++scene) {
    LevelModel model;
    model.add_floor(0, 0, 0, 24, 24);
    for (int block = 0; block < 12; ++block)
      model.add_block({random.between(2, 18), random.between(2, 18), block % 4 == 0 ? 2.5 : -1},
                      {random.between(0.3, 6), random.between(2, 6), 2.0 + block % 3}, random.between(0, 3));
    LedgedLevel level(model);
    level.link({.max_drop = 4, .max_jump = 3});
    for (std::uint64_t round = 0; round < 200; ++round) {
      level.cost(level.mesh.random_point(2 * round).value_or(Vec3{}),
                 level.mesh.random_point(2 * round + 1).value_or(Vec3{}));
      for (const PathLink& link : level.path.links) {
        const Vec3 waist{0, 0, 1};
        const Vec3 from = level.path.points[link.index] + waist;
        const Vec3 to = level.path.points[link.index + 1] + waist;
        const Vec3 above{to.x, to.y, std::max(from.z, to.z)};
        BOOST_TEST((!model.first_hit(from, above).hit && !model.first_hit(above, to).hit));
        BOOST_TEST((to.z - from.z <= 0.501 && from.z - to.z <= 4.001));
        ++crossings;
      }
    }
  }
  BOOST_TEST(crossings > 100U);
}

BOOST_AUTO_TEST_CASE(what_makes_no_sense_is_refused) {
  LedgedLevel level(chasm());
  for (const double bad : {-1.0, infinity, std::numeric_limits<double>::quiet_NaN()}) {
    BOOST_TEST(!level.mesh.add_ledge_links({.max_drop = bad}));
    BOOST_TEST(!level.mesh.add_ledge_links({.max_jump = bad}));
    BOOST_TEST(!level.mesh.add_ledge_links({.max_jump = 2, .spacing = bad}));
  }
  must(level.mesh.add_obstacle(Shape::circle({4, 4}, 1)));
  BOOST_TEST(!level.mesh.add_ledge_links({.max_jump = 2}));
  BOOST_TEST(!Mesh({}, {}).add_ledge_links({.max_jump = 2}));
}

BOOST_AUTO_TEST_SUITE_END()
