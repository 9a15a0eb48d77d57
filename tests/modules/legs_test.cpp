// Paths that say which of their legs are links.
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <map>
#include <optional>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

BOOST_AUTO_TEST_SUITE(legs)

BOOST_AUTO_TEST_CASE(each_leg_is_a_clear_walk_or_the_link_that_it_names_cached_and_smoothed_too) {
  int links_taken = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const auto anywhere = [&] { return Vec3{0.5 + random.below(30), 0.5 + random.below(10)}; };
    const Owned<MeshNavigator> navigator = must(MeshNavigator::create(builtin_registry()));
    Mesh& mesh = navigator->mesh();
    must(mesh.add_outline(Shape::box({}, {30, 10})));
    for (const double x : {10, 20}) must(mesh.add_obstacle(Shape::wall({x, 2 - x / 5}, {x, 11}, 0.5)));
    std::map<LinkId, MeshLink> links;
    for (int count = 0; count < 6; ++count) {
      const MeshLink link{anywhere(), anywhere(), random.chance(0.5), random.between(0, 4)};
      links[must(mesh.add_link(link))] = link;
    }
    mesh.rebuild();
    const Owned<Smoother> smoother = must(navigator->make_smoother("catmull-rom"));
    Request request{End::at(anywhere()), End::at(anywhere())};
    Path path;
    std::optional<std::size_t> first_count;
    for (int variant = 0; variant < 4; ++variant) {
      request.smoother = variant % 2 == 1 ? smoother.get() : nullptr;
      request.approach = variant >= 2;
      if (!has_path(navigator->find(request, path))) break;
      BOOST_TEST(path.cached == (variant > 0));
      BOOST_TEST(path.links.size() == first_count.value_or(path.links.size()));
      first_count = path.links.size();
      for (std::size_t at = 0; at + 1 < path.points.size(); ++at) {
        const Vec3 from = path.points[at];
        const Vec3 to = path.points[at + 1];
        if (path.leg(at).kind == Leg::Kind::walk) {
          BOOST_TEST(mesh.line_of_sight(from, to));
          continue;
        }
        const MeshLink& link = links.at(path.leg(at).link);
        BOOST_TEST(
            ((from == link.from && to == link.to) || (link.two_way && from == link.to && to == link.from)));
        ++links_taken;
      }
    }
  }
  BOOST_TEST(links_taken > 40);
}

BOOST_AUTO_TEST_CASE(a_link_over_open_ground_is_not_cut_by_what_is_put_under_it) {
  const Owned<MeshNavigator> navigator = must(MeshNavigator::create(builtin_registry()));
  Mesh& mesh = navigator->mesh();
  must(mesh.add_outline(Shape::box({}, {30, 10})));
  must(mesh.add_link({{5, 5}, {25, 5}, false, 1}));
  mesh.rebuild();
  const Owned<Smoother> smoother = must(navigator->make_smoother("catmull-rom"));
  Crowd crowd(*navigator);
  const AgentId agent = must(crowd.add({5, 3}, {.smoother = smoother.get()}));
  must(crowd.set_goal(agent, Goal::at({25, 7})));
  must(crowd.update(4));
  must(mesh.add_obstacle(Shape::box({10, 0}, {12, 10})));
  mesh.rebuild();
  for (int frame = 0; frame < 30; ++frame) must(crowd.update(1));
  BOOST_TEST((must(crowd.info(agent)).state == AgentState::arrived));
  BOOST_TEST(close(must(crowd.info(agent)).travelled, 24, 1e-3));
}

BOOST_AUTO_TEST_CASE(an_anchor_holds_its_polygon_and_outlives_it) {
  const Owned<MeshNavigator> navigator = must(MeshNavigator::create(builtin_registry(), {.chunk_size = 4}));
  Mesh& mesh = navigator->mesh();
  must(mesh.add_outline(Shape::box({}, {30, 10})));
  mesh.rebuild();
  const Owned<Finder> finder = navigator->make_finder();
  Path path;
  BOOST_TEST_REQUIRE(has_path(finder->find({End::at({1, 1}), End::near({35, 9})}, path)));
  const Anchor goal = finder->ends().goal;
  BOOST_TEST((goal.polygon == mesh.locate(goal.point).value().polygon));

  mesh.clear_outlines();
  must(mesh.add_outline(Shape::box({28, 8}, {31, 10})));
  mesh.rebuild();
  BOOST_TEST((mesh.spot_of(goal).polygon == mesh.locate(goal.point).value().polygon));
}

BOOST_AUTO_TEST_SUITE_END()
