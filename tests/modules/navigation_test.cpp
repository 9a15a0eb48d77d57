#include <boost/test/unit_test.hpp>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Sketch {
  Sketch(std::initializer_list<Vec3> nodes, std::initializer_list<Edge> edges,
         const GraphOptions& options = {})
      : navigator(must(WaypointNavigator::create(builtin_registry(), options))), graph(navigator->graph()) {
    for (const Vec3 position : nodes) must(graph.add_node(position));
    for (const Edge& edge : edges) must(graph.add_edge(edge));
  }

  /// Nodes a unit apart on the x axis.
  static Sketch chain(NodeId edges, const GraphOptions& options = {}) {
    Sketch scene({{}}, {}, options);
    for (NodeId node = 1; node <= edges; ++node)
      must(scene.graph.add_edge({node - 1, must(scene.graph.add_node({1.0 * node, 0}))}));
    return scene;
  }

  Status find(NodeId start, NodeId goal) {
    return navigator->find({End::node(start), End::node(goal)}, path);
  }
  double cost(NodeId start, NodeId goal) { return has_path(find(start, goal)) ? path.cost : infinity; }
  bool cached(NodeId start, NodeId goal) { return has_path(find(start, goal)) && path.cached; }

  Owned<WaypointNavigator> navigator;
  WaypointGraph& graph;
  Path path;
};

bool mentions(const Error& error, const char* text) { return error.message.find(text) != std::string::npos; }

/// A ring that a host owns, whose arcs exist only while they are asked for.
struct Ring final : Graph {
  std::vector<double> tolls = std::vector<double>(6, 1.0);

  [[nodiscard]] NodeId id_limit() const override { return 6; }
  [[nodiscard]] Vec3 position(NodeId node) const override { return direction_at(node * pi / 3); }
  [[nodiscard]] std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& scratch) const override {
    return scratch = {{(node + 1) % 6, false, tolls[node]}, {(node + 5) % 6, false, tolls[node]}};
  }
};

} // namespace

BOOST_AUTO_TEST_SUITE(navigation)

BOOST_AUTO_TEST_CASE(a_long_path_is_whole_and_a_cap_has_its_own_status) {
  Sketch scene = Sketch::chain(6000, {.cache = "none"});
  BOOST_TEST(scene.cost(0, 6000) == 6000);
  BOOST_TEST((scene.navigator->find({.start = End::node(0), .goal = End::node(6000), .budget = Budget(100)},
                                    scene.path) == Status::budget_spent));
  BOOST_TEST((scene.navigator->find({.start = End::node(0), .goal = End::node(6000), .max_path_length = 6000},
                                    scene.path) == Status::path_too_long));
  BOOST_TEST((scene.path.points.empty() && scene.path.nodes.empty()));
}

BOOST_AUTO_TEST_CASE(costs_below_the_distance_are_found) {
  BOOST_TEST(
      Sketch({{0, 0}, {10, 0}, {0, 10}}, {{0, 1, true, 10}, {0, 2, true, 1}, {2, 1, true, 1}}).cost(0, 1) ==
      2);
}

BOOST_AUTO_TEST_CASE(the_estimate_recovers_when_a_cheap_edge_goes) {
  Sketch scene({{0, 0}, {10, 0}}, {{0, 1}});
  must(scene.graph.add_edge({1, 1, false, 0}));
  must(scene.graph.set_edge_cost({0, 1, false, 2.5}));
  BOOST_TEST(scene.graph.costs().cost_per_distance() == 0.25);
  must(scene.graph.remove_edge(0, 1, false));
  BOOST_TEST(scene.graph.costs().cost_per_distance() == 1);
}

BOOST_AUTO_TEST_CASE(costs_of_wildly_different_sizes_keep_their_order) {
  Sketch scene({{}, {}, {}, {}}, {{0, 1, true, 1e-200},
                                  {1, 2, true, 1e90},
                                  {0, 2, true, 3e90},
                                  {2, 3, true, 1e90},
                                  {0, 3, true, 1e100}});
  BOOST_TEST(scene.cost(0, 3) == 2e90);
}

BOOST_AUTO_TEST_CASE(search_state_does_not_outlive_its_query) {
  Sketch scene = Sketch::chain(6, {.cache = "none"});
  must(scene.graph.add_edge({must(scene.graph.add_node({0, 1})), 0, false}));
  for (int query = 0; query < 70'000; ++query)
    if (scene.cost(0, 6) != 6 || scene.find(0, 7) != Status::no_path) BOOST_FAIL("query " << query);
  BOOST_TEST(scene.cost(7, 6) == 7);
}

BOOST_AUTO_TEST_CASE(a_goal_in_another_component_floods_at_most_once) {
  Sketch scene = Sketch::chain(1000, {.cache = "none"});
  must(scene.graph.remove_edge(500, 501));
  BOOST_TEST((scene.find(0, 1000) == Status::no_path));
  BOOST_TEST((scene.find(900, 3) == Status::no_path && scene.path.expanded == 0));
  must(scene.graph.add_edge({500, 501}));
  BOOST_TEST(scene.cost(900, 3) == 897);
}

BOOST_AUTO_TEST_CASE(a_point_snaps_to_its_own_floor) {
  Sketch scene = Sketch::chain(10);
  for (NodeId x = 0; x <= 10; ++x) must(scene.graph.add_node({1.0 * x, 0, 3}));
  for (NodeId node = 11; node < 21; ++node) must(scene.graph.add_edge({node, node + 1}));
  must(scene.graph.add_edge({10, 21}));
  BOOST_TEST(cost_of(*scene.navigator, End::near_node({0, 0, 3.1}), End::near_node({0, 0, 0.1})) == 23);
  BOOST_TEST((scene.navigator->find({End::near_node({0, 0, 3.1}, 0.05), End::node(0)}, scene.path) ==
              Status::no_projection));
}

BOOST_AUTO_TEST_CASE(projected_ends_leave_the_graph_alone) {
  Sketch scene = Sketch::chain(3);
  const auto version = scene.graph.version();
  BOOST_TEST(has_path(scene.navigator->find(
      {.start = End::near({0.5, 1}), .goal = End::near({2.25, -1}), .approach = true}, scene.path)));
  BOOST_TEST((scene.path.points == Vector<Vec3>{{0.5, 1}, {0.5, 0}, {1, 0}, {2, 0}, {2.25, 0}, {2.25, -1}}));
  BOOST_TEST((scene.path.cost == 1.75 && scene.graph.version() == version));
}

BOOST_AUTO_TEST_CASE(a_refused_edit_changes_nothing) {
  Sketch scene({{0, 0}, {1, 0}, {2, 0}}, {{0, 1}}, {.limits = {3, 1}});
  const auto version = scene.graph.version();
  BOOST_TEST((scene.graph.add_node({}).error().status == Status::nodes_full));
  BOOST_TEST((scene.graph.add_edge({2, 1}).error().status == Status::edges_full));
  BOOST_TEST(mentions(scene.graph.move_node(0, {not_a_number, 0}).error(), "finite"));
  BOOST_TEST(mentions(scene.graph.remove_node(7).error(), "no node 7"));
  for (const double cost : {-1.0, infinity, not_a_number})
    BOOST_TEST(mentions(scene.graph.set_edge_cost({0, 1, true, cost}).error(), "a cost"));
  BOOST_TEST((scene.navigator->find({End::near({infinity, 0}), End::node(0)}, scene.path) ==
              Status::invalid_argument));
  BOOST_TEST((scene.graph.version() == version && scene.graph.arc_count() == 2));
}

BOOST_AUTO_TEST_CASE(a_sliced_search_restarts_three_times_and_then_gives_up) {
  for (const int edits : {3, 4}) {
    Sketch scene = Sketch::chain(50);
    const Owned<Finder> finder = scene.navigator->make_finder();
    finder->start({End::node(0), End::node(50)});
    Status status = Status::in_progress;
    for (int made = 0; status == Status::in_progress;) {
      Budget slice(5);
      status = finder->step(slice, scene.path);
      // One edit for each attempt makes the part that it has searched dearer.
      if (finder->restarts() == made && made < edits && finder->expanded() > 2)
        must(scene.graph.set_edge_cost({0, 1, true, 2.0 + made++}));
    }
    BOOST_TEST((status == (edits == 3 ? Status::success : Status::world_changed_too_often)));
    BOOST_TEST(scene.path.cost == (edits == 3 ? 53 : 0));
  }
}

BOOST_AUTO_TEST_CASE(plugins_can_be_swapped_under_a_sliced_search) {
  for (const auto& [interface_name, name] :
       {std::pair{"graph", "flat"}, {"search", "dijkstra"}, {"cache", "none"}}) {
    Sketch scene = Sketch::chain(50);
    const Owned<Finder> finder = scene.navigator->make_finder();
    finder->start({End::node(0), End::node(50)});
    Budget slice(5);
    BOOST_TEST((finder->step(slice, scene.path) == Status::in_progress));
    must(scene.navigator->use(interface_name, name));
    Budget rest;
    BOOST_TEST((finder->step(rest, scene.path) == Status::success && scene.path.cost == 50));
    BOOST_TEST(scene.navigator->plugin_in_use(interface_name) == name);
  }
}

BOOST_AUTO_TEST_CASE(a_hosts_graph_is_searched_in_place) {
  Ring ring;
  const auto navigator = must(BorrowedNavigator::create(builtin_registry(), ring));
  BOOST_TEST(cost_of(*navigator, End::node(0), End::node(2)) == 2);
  ring.tolls[1] = 9;
  must(navigator->graph().costs_changed(1));
  BOOST_TEST(cost_of(*navigator, End::node(0), End::near_node({-0.5, 0.9})) == 4);
  ring.tolls[1] = 0;
  must(navigator->graph().costs_changed(1));
  BOOST_TEST(cost_of(*navigator, End::node(0), End::node(2)) == 1);
  ring.tolls[4] = -1;
  BOOST_TEST(mentions(navigator->graph().changed().error(), "at node 4"));
  BOOST_TEST(cost_of(*navigator, End::node(0), End::near({})) == infinity);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(path_cache)

BOOST_AUTO_TEST_CASE(a_better_route_that_appears_later_is_found) {
  Sketch scene({{0, 0}, {10, 0}, {5, 5}, {5, 20}}, {{0, 2}, {2, 1}, {0, 3}, {3, 1}});
  BOOST_TEST(close(scene.cost(0, 1), std::sqrt(200.0)));
  must(scene.graph.move_node(3, {5, 0}));
  BOOST_TEST(scene.cost(0, 1) == 10);
}

BOOST_AUTO_TEST_CASE(an_edit_drops_only_the_paths_that_it_could_change) {
  Sketch scene = Sketch::chain(100);
  BOOST_TEST((!scene.cached(0, 10) && !scene.cached(60, 70)));
  must(scene.graph.set_edge_cost({65, 66, true, 5}));
  must(scene.graph.move_node(90, {90.5, 0}));
  must(scene.graph.add_edge({80, 85}));
  must(scene.graph.remove_node(40));
  BOOST_TEST(scene.navigator->cache_stats().paths.entries == 1U);
  BOOST_TEST((scene.cached(0, 10) && !scene.cached(60, 70) && scene.path.cost == 14));
}

BOOST_AUTO_TEST_CASE(a_shortcut_is_not_lost_when_the_change_log_overflows) {
  Sketch scene({{0, 0}, {10, 0}, {5, 5}, {900, 0}, {901, 0}}, {{0, 2}, {2, 1}, {3, 4}});
  scene.find(0, 1);
  must(scene.graph.add_edge({0, 1}));
  for (std::size_t move = 0; move < 3 * ChangeLog::capacity; ++move)
    must(scene.graph.move_node(4, {move % 2 == 0 ? 902.0 : 901.0, 0}));
  BOOST_TEST(scene.cost(0, 1) == 10);
}

BOOST_AUTO_TEST_CASE(the_least_recently_used_path_goes_first) {
  Sketch scene = Sketch::chain(100);
  must(scene.navigator->use("cache", "lru", {{"capacity", 2}, {"max_path_length", 70}}));
  for (const NodeId goal : {40U, 65U, 40U, 3U, 90U}) scene.find(0, goal);
  BOOST_TEST((scene.cached(0, 40) && scene.path.nodes.size() == 41 && scene.path.nodes[35] == 35));
  BOOST_TEST((scene.cached(0, 3) && !scene.cached(0, 90) && !scene.cached(0, 65)));
  const CacheStats stats = scene.navigator->cache_stats();
  BOOST_TEST((stats.paths.hits == 3 && stats.paths.misses == 6 && stats.distances.hits == 2 &&
              stats.distances.misses == 4));
}

BOOST_AUTO_TEST_CASE(a_one_way_dead_end_is_remembered) {
  Sketch scene = Sketch::chain(100);
  must(scene.graph.remove_edge(99, 100, false));
  BOOST_TEST((scene.find(0, 100) == Status::no_path && scene.path.expanded == 100));
  BOOST_TEST((scene.find(0, 100) == Status::no_path && scene.path.expanded == 0));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(registry)

BOOST_AUTO_TEST_CASE(a_refusal_names_its_cause) {
  Registry registry = builtin_registry();
  BOOST_TEST(mentions(registry.choose("search", "a-star").error(), "choose from auto, astar"));
  BOOST_TEST(mentions(registry.choose("cache", "lru", {{"size", 1}}).error(), "no option 'size'"));
  BOOST_TEST(mentions(registry.choose("cache", "lru", {{"capacity", 1.5}}).error(), "whole number"));
  BOOST_TEST(mentions(registry.add(registry.plugins().front()).error(), "already"));

  Plugin grids_only = must(registry.choose("search", "astar")).plugin();
  grids_only.name = "cells";
  grids_only.worlds = WorldKind::grid;
  must(registry.add(grids_only));
  BOOST_TEST(mentions(WaypointNavigator::create(registry, {.search = "cells"}).error(), "it needs a grid"));
  BOOST_TEST(!builtin_registry().choose("search", "cells"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(core)

BOOST_AUTO_TEST_CASE(portable_trigonometry_agrees_with_the_platforms) {
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const double angle = random.between(-20, 20);
    const Vec3 expected{std::cos(angle), std::sin(angle)};
    BOOST_TEST(distance(direction_at(angle), expected) < 1e-13);
    BOOST_TEST(close(angle_between({1, 0}, expected), std::abs(std::atan2(expected.y, expected.x)), 1e-13));
  }
}

BOOST_AUTO_TEST_CASE(a_box_touches_only_segments_that_reach_it) {
  const Box box = box_around({0, 0}, {2, 2});
  BOOST_TEST((box.touches({-1, 1}, {3, 1}) && box.touches({-1, 1}, {1, 3}) && box.touches({2, 2}, {2, 2})));
  BOOST_TEST((!box.touches({-1, 1.1}, {1, 3.1}) && !box.touches({3, 0}, {3, 2}) &&
              !box.touches({1, 1, 1}, {1, 1, 2})));
}

BOOST_AUTO_TEST_SUITE_END()
