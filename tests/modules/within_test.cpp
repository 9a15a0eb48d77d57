// Paths that end near their goal, on graphs and meshes.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;
import cairn.testing.unit_grids;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// What rounding may add up to along a path on a mesh.
constexpr double slack = 0.015;

/// How much of a line lies before a disc, by bisection; infinite if it misses.
double share_before(Vec3 from, Vec3 to, Vec3 centre, double radius) {
  double outside = 0;
  double inside = nearest_fraction(from, to, centre);
  if (distance(mix(from, to, inside), centre) > radius) return infinity;
  for (int step = 0; step < 60; ++step) {
    const double middle = (outside + inside) / 2;
    (distance(mix(from, to, middle), centre) <= radius ? inside : outside) = middle;
  }
  return inside;
}

struct RandomGraph {
  explicit RandomGraph(Random& random) : places(5 + random.below(25)) {
    for (Vec3& place : places)
      must(navigator->graph().add_node(place = {random.between(0, 100), random.between(0, 100)}));
    for (NodeId from = 0; from < places.size(); ++from)
      for (NodeId to = 0; to < from; ++to)
        if (random.chance(4.0 / static_cast<double>(places.size())))
          random.chance(0.5) ? join(from, to, random) : join(to, from, random);
  }

  void join(NodeId from, NodeId to, Random& random) {
    const double cost =
        distance(places[from], places[to]) * (random.chance(0.3) ? random.between(0.2, 3) : 1);
    const bool two_way = random.chance(0.7);
    must(navigator->graph().add_edge({from, to, two_way, cost}));
    arcs.push_back({from, to, cost});
    if (two_way) arcs.push_back({to, from, cost});
  }

  [[nodiscard]] std::vector<double> costs_to(Vec3 goal, double within) const {
    std::vector<double> costs(places.size());
    for (std::size_t node = 0; node < places.size(); ++node)
      costs[node] = distance(places[node], goal) <= within ? 0 : infinity;
    for (const ModelArc& arc : arcs)
      costs[arc.from] =
          std::min(costs[arc.from], arc.cost * share_before(places[arc.from], places[arc.to], goal, within));
    return spread(costs, arcs, true);
  }

  Owned<WaypointNavigator> navigator = must(WaypointNavigator::create(registry_under_test()));
  std::vector<Vec3> places;
  std::vector<ModelArc> arcs;
};

Owned<MeshNavigator> mesh_of(const LitterScene& scene, double chunk_size) {
  Owned<MeshNavigator> navigator = new_mesh({.chunk_size = chunk_size});
  must(navigator->mesh().add_outline(Shape::box({0, 0}, {100, 100})));
  for (const std::vector<Vec3>& points : scene.shapes)
    must(navigator->mesh().add_obstacle(wall_or_polygon(points)));
  navigator->mesh().rebuild();
  return navigator;
}

/// The cheapest of ordinary queries to points all round the circle, by which any path must enter the disc.
double sampled_cost(Navigator& navigator, Vec3 start, Vec3 goal, double within) {
  constexpr int samples = 240;
  double least = distance(start, goal) <= within ? 0 : infinity;
  for (int sample = 0; sample < samples; ++sample) {
    const double angle = 2 * std::numbers::pi * sample / samples;
    least = std::min(least, cost_of(navigator, End::at(start),
                                    End::at(goal + Vec3{std::cos(angle), std::sin(angle)} * within)));
  }
  return least;
}

/// Its cost is then that of a true way into the disc, and so cannot be too low.
void check_way_into(const Mesh& mesh, const Request& request, const Path& path) {
  BOOST_REQUIRE(path.points.front() == request.start.point && path.points.back() == path.exit);
  BOOST_REQUIRE(distance(path.exit, request.goal.point) <= *request.within + slack);
  BOOST_REQUIRE(mesh.is_clear(path.points) && close(length_along(path.points), path.cost, 2e-3));
}

/// 20 by 10, with a crate from 14,4 to 16,6.
Owned<MeshNavigator> new_hall(const MeshSettings& settings = {}) {
  Owned<MeshNavigator> navigator = new_mesh(settings);
  must(navigator->mesh().add_outline(Shape::box({0, 0}, {20, 10})));
  must(navigator->mesh().add_obstacle(Shape::box({14, 4}, {16, 6})));
  navigator->mesh().rebuild();
  return navigator;
}

double cost_within(Navigator& navigator, Vec3 start, Vec3 goal, double within) {
  Path path;
  return has_path(navigator.find({.start = End::at(start), .goal = End::at(goal), .within = within}, path))
             ? path.cost
             : infinity;
}

} // namespace

BOOST_AUTO_TEST_SUITE(within)

BOOST_AUTO_TEST_CASE(on_a_graph_a_path_ends_where_an_edge_enters_the_disc) {
  std::size_t found = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const RandomGraph graph(random);
    const auto floods = must(FloodFinder::create(*graph.navigator));
    Request request{.start = {},
                    .goal = End::at({random.between(0, 100), random.between(0, 100)}),
                    .within = random.between(0, 25)};
    const std::vector<double> costs = graph.costs_to(request.goal.point, *request.within);
    FlowField field;
    const bool flows = floods->find_flow(request, {&request.goal, 1}, infinity, field) == Status::success;
    for (NodeId start = 0; start < costs.size(); ++start) {
      request.start = End::node(start);
      Path path;
      std::size_t chosen = 0;
      BOOST_REQUIRE(close(flows ? field.costs[start] : infinity, costs[start]));
      BOOST_REQUIRE(close(
          has_path(floods->find_nearest(request, {&request.goal, 1}, path, chosen)) ? path.cost : infinity,
          costs[start]));
      BOOST_REQUIRE(
          close(has_path(graph.navigator->find(request, path)) ? path.cost : infinity, costs[start]));
      if (costs[start] == infinity) continue;
      BOOST_REQUIRE(costs[start] == 0 ||
                    close(distance(path.points.back(), request.goal.point), *request.within));
      Crowd crowd(*graph.navigator);
      const AgentId agent = must(crowd.add(graph.places[start], {.speed = 1000}));
      must(crowd.set_goal(agent, {.point = request.goal.point, .within = request.within}));
      for (int frame = 0; frame < 3; ++frame) must(crowd.update(1));
      const AgentInfo info = must(crowd.info(agent));
      BOOST_REQUIRE(info.state == AgentState::arrived && distance(info.position, path.points.back()) < 1e-6);
      ++found;
    }
  }
  BOOST_TEST(found > 1000U);
}

BOOST_AUTO_TEST_CASE(on_a_graph_a_node_on_the_circle_is_part_of_the_path) {
  const auto navigator = must(WaypointNavigator::create(registry_under_test()));
  for (const double x : {0, 1, 2}) must(navigator->graph().add_node({x, 0}));
  for (const NodeId node : {0U, 1U}) must(navigator->graph().add_edge({node, node + 1}));
  Path path;
  BOOST_REQUIRE(navigator->find({.start = End::node(0), .goal = End::at({4, 0}), .within = 2}, path) ==
                Status::success);
  BOOST_TEST((path.cost == 2 && path.nodes.size() == 3 && path.points.back() == Vec3{2, 0}));
}

BOOST_AUTO_TEST_CASE(on_a_mesh_no_point_of_the_circle_is_cheaper) {
  std::size_t found = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const Owned<MeshNavigator> navigator = mesh_of(LitterScene(random), random.between(5, 120));
    if (seed % 2 == 0) navigator->prepare();
    for (unsigned round = 0; round < 6; ++round) {
      const Request request{.start =
                                End::at(*navigator->mesh().random_point(std::uint64_t{seed} * 10 + round)),
                            .goal = End::at({random.between(-5, 105), random.between(-5, 105)}),
                            .within = random.between(0, round < 3 ? 4 : 25)};
      const double sampled =
          sampled_cost(*navigator, request.start.point, request.goal.point, *request.within);
      Path path;
      const Status status = navigator->find(request, path);
      BOOST_TEST_INFO_SCOPE("round " << round << " costs " << path.cost << " for " << sampled);
      BOOST_REQUIRE(status == Status::success || (status == Status::no_path && sampled == infinity));
      if (status != Status::success) continue;
      check_way_into(navigator->mesh(), request, path);
      BOOST_REQUIRE(path.cost <= sampled + slack && !path.approximate);
      ++found;
    }
  }
  BOOST_TEST(found > 200U);
}

BOOST_AUTO_TEST_CASE(the_funnel_finds_a_way_into_every_disc_that_has_one) {
  double exact_sum = 0;
  double rough_sum = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const Owned<MeshNavigator> navigator = mesh_of(LitterScene(random), random.between(5, 120));
    const Request request{.start = End::at(*navigator->mesh().random_point(seed)),
                          .goal = End::at({random.between(0, 100), random.between(0, 100)}),
                          .within = random.between(0, 15)};
    const double exact = cost_within(*navigator, request.start.point, request.goal.point, *request.within);
    must(navigator->use("search", "funnel"));
    Path path;
    BOOST_REQUIRE(has_path(navigator->find(request, path)) == (exact < infinity));
    if (exact == infinity) continue;
    check_way_into(navigator->mesh(), request, path);
    BOOST_REQUIRE(path.cost > exact - slack);
    exact_sum += exact;
    rough_sum += path.cost;
  }
  BOOST_TEST(rough_sum < 1.05 * exact_sum);
}

BOOST_AUTO_TEST_CASE(a_distance_of_nothing_is_the_goal_itself_even_on_a_wall) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const LitterScene scene(random);
    const Owned<MeshNavigator> navigator = mesh_of(scene, random.between(5, 120));
    const Vec3 start = *navigator->mesh().random_point(seed);
    for (const std::vector<Vec3>& shape : scene.shapes) {
      if (shape.size() == 2) continue; // An ordinary query has only one side of a wall of no thickness.
      const Vec3 goal = mix(shape[0], shape[1], 0.4);
      BOOST_REQUIRE(close(cost_within(*navigator, start, goal, 0),
                          cost_of(*navigator, End::at(start), End::at(goal)), 1e-3));
    }
  }
}

BOOST_AUTO_TEST_CASE(on_a_mesh_the_distance_is_along_the_ground) {
  const Owned<MeshNavigator> navigator = new_hall({.y_scale = 0.5});
  BOOST_TEST(close(cost_within(*navigator, {2, 1}, {2, 4}, 4), 2, 1e-3));
}

BOOST_AUTO_TEST_CASE(a_link_may_lead_into_the_disc_and_a_goal_out_of_reach_gives_a_partial_path) {
  const Owned<MeshNavigator> navigator = new_hall();
  Path path;
  BOOST_CHECK(
      navigator->find({.start = End::at({1, 5}), .goal = End::at({30, 5}), .partial = true, .within = 2},
                      path) == Status::partial);
  BOOST_TEST(distance(path.exit, {20, 5}) < slack);
  BOOST_TEST(close(cost_within(*navigator, {1, 5}, {15, 5}, 1), 13, 1e-3));
  const LinkId door = must(navigator->mesh().add_link({{2, 5}, {17, 5}, true, 1}));
  navigator->mesh().rebuild();
  BOOST_REQUIRE(navigator->find({.start = End::at({1, 5}), .goal = End::at({15, 5}), .within = 3}, path) ==
                Status::success);
  BOOST_TEST((close(path.cost, 2, 1e-3) && path.links.size() == 1 && path.links[0].id == door));
}

BOOST_AUTO_TEST_CASE(an_agent_on_a_mesh_walks_up_to_an_obstacle_while_walls_come_and_go) {
  const Owned<MeshNavigator> navigator = new_hall();
  Mesh& mesh = navigator->mesh();
  Crowd crowd(*navigator);
  must(crowd.set_budget(Budget(4)));
  const AgentId agent = must(crowd.add({1, 5}));
  must(crowd.set_goal(agent, {.point = {15, 5}, .within = 1.5}));
  for (int frame = 0; frame < 400; ++frame) {
    if (frame == 2) must(mesh.add_obstacle(Shape::box({6, 2}, {7, 8})));
    if (frame == 30) must(mesh.add_obstacle(Shape::box({12, 1}, {14.5, 9})));
    mesh.rebuild();
    must(crowd.update(0.1));
    BOOST_REQUIRE(mesh.is_walkable(must(crowd.info(agent)).position));
  }
  const AgentInfo info = must(crowd.info(agent));
  BOOST_TEST((info.state == AgentState::arrived && close(distance(info.position, {15, 5}), 1.5, slack)));
}

BOOST_AUTO_TEST_SUITE_END()
