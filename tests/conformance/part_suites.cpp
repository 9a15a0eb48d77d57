// What every storage, spatial, cache and smoothing plugin must do.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

template <class Test>
void for_each_plugin(std::string_view interface_name, std::uint64_t seeds, Test test) {
  for (const Plugin& plugin : plugins_of(interface_name))
    for (std::uint64_t seed = 0; seed < seeds; ++seed)
      BOOST_TEST_CONTEXT(plugin.name << ", seed " << seed) test(plugin.name, seed);
}

void check_storage_matches_model(GraphPair& pair) {
  BOOST_TEST_REQUIRE(pair.graph.node_count() == pair.model.nodes.size());
  for (const auto& [node, ways] : pair.model.ways) {
    BOOST_TEST_REQUIRE((pair.graph.contains(node) && pair.graph.position(node) == pair.model.nodes[node]));
    std::vector<std::pair<NodeId, double>> stored, expected;
    for (const Arc& arc : pair.graph.arcs_from(node)) stored.emplace_back(arc.target, arc.cost);
    for (const GraphModel::Way& way : ways) expected.emplace_back(way.to, pair.model.cost(node, way));
    std::ranges::sort(stored);
    std::ranges::sort(expected);
    BOOST_TEST_REQUIRE(std::ranges::equal(
        stored, expected, [](auto a, auto b) { return a.first == b.first && close(a.second, b.second); }));
  }
}

/// In radians.
double sharpest_turn(const Vector<Vec3>& line) {
  double sharpest = 0;
  Vec3 heading;
  for (std::size_t at = 1; at < line.size(); ++at) {
    const Vec3 step = line[at] - line[at - 1];
    if (length(step) < 1e-9) continue;
    if (heading != Vec3{}) sharpest = std::max(sharpest, angle_between(heading, unit(step)));
    heading = unit(step);
  }
  return sharpest;
}

} // namespace

BOOST_AUTO_TEST_SUITE(storage)

BOOST_AUTO_TEST_CASE(it_holds_what_was_put_in) {
  for_each_plugin(GraphStorage::interface_name, 10, [](std::string_view name, std::uint64_t seed) {
    CountingHeap heap;
    {
      GraphPair pair(seed, {.graph = name, .host = {Memory(heap)}}, 12);
      for (int round = 0; round < 200; ++round) {
        pair.edit();
        check_storage_matches_model(pair);
        BOOST_TEST_REQUIRE(pair.fault_in_query({pair.end(), pair.end()}) == "");
      }
    }
    BOOST_TEST(heap.in_use == 0U);
  });
}

BOOST_AUTO_TEST_CASE(a_graph_can_move_into_it) {
  for_each_plugin(GraphStorage::interface_name, 5, [](std::string_view name, std::uint64_t seed) {
    GraphPair pair(seed, {});
    for (int round = 0; round < 100; ++round) {
      pair.edit();
      if (round % 20 == 0) must(pair.navigator->use(GraphStorage::interface_name, name));
    }
    check_storage_matches_model(pair);
  });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(spatial)

BOOST_AUTO_TEST_CASE(it_finds_the_true_nearest_through_edits) {
  for_each_plugin(SpatialIndex::interface_name, 12, [](std::string_view name, std::uint64_t seed) {
    GraphPair pair(seed, {.spatial = name}, seed < 6 ? 60 : 4);
    Vector<Arc> scratch;
    for (int round = 0; round < 200; ++round) {
      pair.edit();
      const Vec3 point = pair.point(round % 5 == 0 ? 1e4 : 12);
      const double reach = round % 3 == 0 ? pair.random.between(0, 3) : infinity;
      for (const Subject subject : {Subject::nodes, Subject::edges}) {
        const Nearest found = pair.navigator->nearest(subject, point, reach);
        const double expected = pair.model.distance_to_nearest(subject, point);
        BOOST_TEST_REQUIRE(found.found() == (expected <= reach && expected < infinity));
        if (found.found()) BOOST_TEST_REQUIRE(close(distance(found.anchor().point, point), expected));
        Nearest among_all(pair.graph.graph(), point, reach);
        for_each_pair(pair.graph.graph(), subject, scratch, [&](NodePair link) { among_all.consider(link); });
        BOOST_TEST_REQUIRE((found.pair() == among_all.link()), "a tie did not go to the lowest ids");
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(it_follows_a_hub_of_many_links) {
  for_each_plugin(SpatialIndex::interface_name, 2, [](std::string_view name, std::uint64_t seed) {
    Random random(seed);
    const auto navigator = must(WaypointNavigator::create(registry_under_test(), {.spatial = name}));
    WaypointGraph& graph = navigator->graph();
    const auto anywhere = [&] { return Vec3{random.between(-50, 50), random.between(-50, 50)}; };
    const NodeId hub = must(graph.add_node({}));
    for (int spoke = 0; spoke < (seed == 0 ? 60 : 400); ++spoke)
      must(graph.add_edge({hub, must(graph.add_node(anywhere()))}));
    Vector<NodePair> found;
    for (int round = 0; round < 10; ++round) {
      const Box box = box_around(anywhere(), anywhere());
      Vector<NodePair> expected = all_pairs(graph.graph(), Subject::edges, {});
      std::erase_if(expected, [&](NodePair link) {
        return !box.touches(graph.position(link.first), graph.position(link.second));
      });
      navigator->find_in_box(Subject::edges, box, found);
      BOOST_TEST_REQUIRE((found == expected));
      must(graph.move_node(hub, anywhere()));
    }
    must(graph.remove_node(hub));
    navigator->find_in_box(Subject::edges, {{-50, -50}, {50, 50}}, found);
    BOOST_TEST(found.empty());
  });
}

BOOST_AUTO_TEST_CASE(it_finds_all_that_touches_a_box) {
  for_each_plugin(SpatialIndex::interface_name, 6, [](std::string_view name, std::uint64_t seed) {
    GraphPair pair(seed, {.spatial = name});
    Vector<NodePair> found;
    for (int round = 0; round < 100; ++round) {
      pair.edit();
      const Box box = box_around(pair.point(), pair.point());
      for (const Subject subject : {Subject::nodes, Subject::edges}) {
        Vector<NodePair> expected = all_pairs(pair.graph.graph(), subject, {});
        std::erase_if(expected, [&](NodePair link) {
          return !box.touches(pair.model.nodes[link.first], pair.model.nodes[link.second]);
        });
        pair.navigator->find_in_box(subject, box, found);
        BOOST_TEST_REQUIRE((found == expected));
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(of_two_nodes_in_one_place_the_lower_id_wins) {
  for_each_plugin(SpatialIndex::interface_name, 1, [](std::string_view name, std::uint64_t /*seed*/) {
    const auto navigator = must(WaypointNavigator::create(registry_under_test(), {.spatial = name}));
    for (const double x : {9, 3, 3}) must(navigator->graph().add_node({x, 3}));
    BOOST_TEST(navigator->nearest(Subject::nodes, {3, 4}).pair().first == 1U);
    must(navigator->graph().move_node(0, {3, 3}));
    BOOST_TEST(navigator->nearest(Subject::nodes, {3, 4}).pair().first == 0U);
  });
}

BOOST_AUTO_TEST_CASE(a_warm_look_up_allocates_nothing) {
  for_each_plugin(SpatialIndex::interface_name, 1, [](std::string_view name, std::uint64_t seed) {
    CountingHeap heap;
    GraphPair pair(seed, {.spatial = name, .host = {Memory(heap)}}, 200);
    pair.navigator->prepare_for(End::Kind::near);
    const std::size_t before = heap.allocations;
    for (int query = 0; query < 100; ++query)
      BOOST_TEST(pair.navigator->nearest(Subject::edges, pair.point(30)).found());
    BOOST_TEST(heap.allocations == before);
  });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(cache)

BOOST_AUTO_TEST_CASE(a_hit_costs_what_a_fresh_search_does) {
  for_each_plugin(Cache::interface_name, 30, [](std::string_view name, std::uint64_t seed) {
    GraphPair pair(seed, {.cache = name}, 20);
    std::vector<Request> favourites(6);
    for (Request& request : favourites) request = {pair.end(), pair.end()};
    for (int round = 0; round < 60; ++round) {
      pair.edit();
      if (round % 16 == 0)
        BOOST_TEST(pair.navigator->cache_stats().paths.entries <=
                   pair.navigator->cache_stats().path_capacity);
      for (const Request& request : favourites)
        if (pair.random.chance(0.6)) BOOST_TEST_REQUIRE(pair.fault_in_query(request) == "");
    }
    const CacheStats stats = pair.navigator->cache_stats();
    BOOST_TEST((stats.paths.hits > 0) == (stats.path_capacity > 0));
  });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(smoothing)

BOOST_AUTO_TEST_CASE(a_curve_is_finite_and_keeps_its_ends) {
  for_each_plugin(Smoother::interface_name, 200, [](std::string_view name, std::uint64_t seed) {
    const Owned<Smoother> smoother = must(registry_under_test().create<Smoother>(name, {}));
    Random random(seed);
    // A small lattice makes repeated points, straight runs and full reversals common.
    const double scale = std::pow(10.0, static_cast<double>(seed % 7) - 3);
    std::vector<Vec3> waypoints(random.below(8));
    for (Vec3& point : waypoints)
      point =
          Vec3{1.0 * random.below(3), 1.0 * random.below(3), seed % 2 == 0 ? 0.0 : random.below(2)} * scale;
    Vector<Vec3> curve(3);
    smoother->smooth(waypoints, curve);
    BOOST_TEST_REQUIRE(curve.empty() == waypoints.empty());
    if (!curve.empty()) BOOST_TEST((curve.front() == waypoints.front() && curve.back() == waypoints.back()));
    for (const Vec3 point : curve) BOOST_TEST(length(point) < 10 * scale);
  });
}

// A smoother may have its own idea of what is worth rounding, so it is offered turns of many sizes and
// angles.
BOOST_AUTO_TEST_CASE(the_default_changes_nothing_and_every_other_softens_a_turn) {
  const std::string_view default_name = plugins_of(Smoother::interface_name).front().name;
  for_each_plugin(Smoother::interface_name, 1, [&](std::string_view name, std::uint64_t /*seed*/) {
    const Owned<Smoother> smoother = must(registry_under_test().create<Smoother>(name, {}));
    int softened = 0;
    for (const double size : {0.01, 1.0, 100.0})
      for (const double turn : {0.1, 0.8, pi / 2, 2.4}) {
        const Vec3 ahead{size, 0};
        const Vec3 aside = direction_at(turn) * size;
        const Vector<Vec3> waypoints{{}, ahead, ahead + aside, ahead * 2 + aside};
        Vector<Vec3> curve;
        smoother->smooth(waypoints, curve);
        if (name == default_name) BOOST_TEST((curve == waypoints));
        softened += sharpest_turn(curve) < 0.9 * turn;
      }
    BOOST_TEST((softened > 0) == (name != default_name));
  });
}

BOOST_AUTO_TEST_CASE(a_straight_path_stays_straight) {
  for_each_plugin(Smoother::interface_name, 1, [](std::string_view name, std::uint64_t /*seed*/) {
    Vector<Vec3> curve;
    must(registry_under_test().create<Smoother>(name, {}))
        ->smooth({{{0, 0, 0}, {10, 10, 5}, {20, 20, 10}, {30, 30, 15}}}, curve);
    BOOST_TEST_REQUIRE(curve.size() >= 2U);
    for (const Vec3 point : curve) BOOST_TEST((close(point.x, point.y) && close(point.x, 2 * point.z)));
    BOOST_TEST(std::ranges::is_sorted(curve, {}, &Vec3::x));
  });
}

BOOST_AUTO_TEST_SUITE_END()
