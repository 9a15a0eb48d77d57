// Smoothing of taut paths on meshes.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// In degrees.
double sharpest_turn(std::span<const Vec3> line) {
  double sharpest = 0;
  Vec3 heading;
  for (std::size_t at = 1; at < line.size(); ++at) {
    if (distance(line[at - 1], line[at]) < 1e-9) continue;
    const Vec3 next = unit(line[at] - line[at - 1]);
    if (heading != Vec3{})
      sharpest = std::max(sharpest, std::acos(std::min(dot(heading, next), 1.0)) * 180 / std::acos(-1.0));
    heading = next;
  }
  return sharpest;
}

/// Deeper than rounding explains.
bool enters(std::span<const Vec3> line, const Box& box) {
  const Vec3 rounding{2e-3, 2e-3};
  const Box inside{box.low + rounding, box.high - rounding};
  for (std::size_t at = 1; at < line.size(); ++at)
    if (inside.touches(line[at - 1], line[at])) return true;
  return false;
}

Owned<MeshNavigator> square_hall(double side) {
  Owned<MeshNavigator> navigator = must(MeshNavigator::create(builtin_registry()));
  must(navigator->mesh().add_outline(Shape::box({}, {side, side})));
  return navigator;
}

} // namespace

BOOST_AUTO_TEST_SUITE(rounding)

BOOST_AUTO_TEST_CASE(corner_cutters_swing_wide_of_walls_and_of_closed_ground) {
  for (const std::string_view name : {"bezier-quadratic", "circular-arc"}) {
    int bent = 0;
    int rounded = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
      Random random(seed);
      const Owned<MeshNavigator> navigator = square_hall(100);
      std::vector<Box> boxes;
      for (int count = 0; count < 14; ++count) {
        const Vec3 low{random.between(10, 80), random.between(0, 85)};
        const Box& box = boxes.emplace_back(low, low + Vec3{random.between(2, 10), random.between(4, 30)});
        const Shape shape = Shape::box(box.low, box.high);
        must(count % 4 == 0 ? navigator->mesh().add_area(shape, 1, 1)
                            : navigator->mesh().add_obstacle(shape));
      }
      navigator->mesh().rebuild();
      Request request{End::at({2, random.between(1, 99)}), End::at({98, random.between(1, 99)})};
      request.filter.exclude(1);
      Path taut;
      if (!has_path(navigator->find(request, taut)) || sharpest_turn(taut.points) < 30) continue;
      const Owned<Smoother> smoother = must(navigator->make_smoother(name));
      request.smoother = smoother.get();
      Path curve;
      BOOST_TEST_INFO_SCOPE(name << ", seed " << seed);
      BOOST_TEST_REQUIRE(has_path(navigator->find(request, curve)));
      BOOST_TEST((curve.points.front() == taut.points.front() && curve.points.back() == taut.points.back()));
      for (const Box& box : boxes) BOOST_TEST(!enters(curve.points, box));
      for (const Vec3 point : curve.points) BOOST_TEST((Box{{}, {100, 100}}.contains(point)));
      BOOST_TEST(length_along(curve.points) < 1.15 * length_along(taut.points));
      ++bent;
      rounded += sharpest_turn(curve.points) < std::max(sharpest_turn(taut.points) / 2, 20.0) ? 1 : 0;
    }
    BOOST_TEST_MESSAGE(name << " rounds " << rounded << " of " << bent);
    BOOST_TEST((bent > 80 && rounded * 10 >= bent * 9));
  }
}

BOOST_AUTO_TEST_CASE(without_room_a_corner_stays_sharp) {
  const Owned<MeshNavigator> navigator = square_hall(100);
  const Box block{{0, 0.01}, {99.99, 100}};
  must(navigator->mesh().add_obstacle(Shape::box(block.low, block.high)));
  navigator->mesh().rebuild();
  const Owned<Smoother> smoother = must(navigator->make_smoother("circular-arc"));
  Path path;
  BOOST_TEST_REQUIRE(has_path(navigator->find({End::at({0, 0}), End::at({100, 100}), smoother.get()}, path)));
  BOOST_TEST((!enters(path.points, block) && sharpest_turn(path.points) > 89));
}

BOOST_AUTO_TEST_CASE(every_smoother_keeps_both_ends_of_a_link_over_a_swamp) {
  const Owned<MeshNavigator> navigator = square_hall(100);
  const Box swamp{{20, 0}, {80, 100}};
  must(navigator->mesh().add_area(Shape::box(swamp.low, swamp.high), 50));
  const ShapeId link = must(navigator->mesh().add_link({{15, 50}, {85, 50}}));
  navigator->mesh().rebuild();
  for (const Plugin& plugin : plugins_of(Smoother::interface_name)) {
    const Owned<Smoother> smoother = must(navigator->make_smoother(plugin.name));
    Path path;
    BOOST_TEST_REQUIRE(
        has_path(navigator->find({End::at({5, 10}), End::at({95, 10}), smoother.get()}, path)));
    BOOST_TEST_REQUIRE((path.links.size() == 1 && path.links[0].id == link));
    const std::span<const Vec3> before = std::span(path.points).first(path.links[0].index + 1);
    const std::span<const Vec3> after = std::span(path.points).subspan(before.size());
    BOOST_TEST((before.back() == Vec3{15, 50} && after.front() == Vec3{85, 50}));
    BOOST_TEST((!enters(before, swamp) && !enters(after, swamp)));
    BOOST_TEST(close(path.cost, 70 + 2 * std::sqrt(1700.0), 1e-6));
  }
}

BOOST_AUTO_TEST_SUITE_END()
