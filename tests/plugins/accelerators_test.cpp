// What is particular to landmarks, the hierarchy, and auto's choice between them.
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// A jittered lattice with gaps, twice: under a search, and under Dijkstra's algorithm as the judge.
struct Town {
  Town(std::string_view search, NodeId columns, double one_way_share = 0, std::uint64_t seed = 1)
      : random(seed), side(columns),
        navigator(must(WaypointNavigator::create(builtin_registry(), {.search = search, .cache = "none"}))),
        judge(must(WaypointNavigator::create(builtin_registry(), {.search = "dijkstra", .cache = "none"}))) {
    for (NodeId node = 0; node < side * side; ++node) {
      const NodeId row = node / side;
      const Vec3 place{node % side + random.between(0, 0.6), row + random.between(0, 0.6)};
      edit([&](WaypointGraph& graph) { return graph.add_node(place); });
      for (const NodeId back : {NodeId{1}, side}) {
        if (node < back || (back == 1 && node % side == 0) || random.chance(0.15)) continue;
        Edge edge{node, node - back, !random.chance(one_way_share)};
        if (random.chance(0.5)) std::swap(edge.from, edge.to);
        edges.push_back(edge);
        edit([&](WaypointGraph& graph) { return graph.add_edge(edge); });
      }
    }
  }

  template <class Edit>
  void edit(Edit apply) {
    for (WaypointNavigator* own : {navigator.get(), judge.get()}) must(apply(own->graph()));
  }

  NodeId node() { return random.below(navigator->graph().graph().id_limit()); }
  Edge edge() { return edges[random.below(edges.size())]; }
  [[nodiscard]] std::string active() const { return std::string(navigator->search_state().active); }

  /// Returns the nodes expanded, on average.
  std::uint64_t ask(std::size_t queries, bool judged = true) {
    std::uint64_t expanded = 0;
    for (std::size_t query = 0; query < queries; ++query) {
      const Request request{End::node(node()),
                            End::near(Vec3{random.between(0, side), random.between(0, side)})};
      const double cost = has_path(navigator->find(request, path)) ? path.cost : infinity;
      expanded += path.expanded;
      if (judged) BOOST_TEST_REQUIRE(close(cost, cost_of(*judge, request.start, request.goal)));
    }
    return expanded / queries;
  }

  Random random;
  NodeId side;
  Owned<WaypointNavigator> navigator;
  Owned<WaypointNavigator> judge;
  std::vector<Edge> edges;
  Path path;
};

} // namespace

BOOST_AUTO_TEST_SUITE(accelerators)

BOOST_AUTO_TEST_CASE(each_is_exact_and_expands_far_less_than_astar) {
  for (const double one_way_share : {0.0, 0.02, 0.4}) {
    const std::uint64_t plain = Town("astar", 50, one_way_share).ask(100, false);
    for (const char* search : {"landmarks", "hierarchy"}) BOOST_TEST_CONTEXT(search << ' ' << one_way_share) {
        Town town(search, 50, one_way_share);
        BOOST_TEST((town.navigator->prepare() && town.active() == search));
        BOOST_TEST(3 * town.ask(100) < plain);
      }
  }
}

BOOST_AUTO_TEST_CASE(edits_in_the_middle_of_preprocessing_are_not_lost) {
  for (const char* search : {"landmarks", "hierarchy", "auto"}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) BOOST_TEST_CONTEXT(search << ", seed " << seed) {
        Town town(search, 24, seed % 2 == 0 ? 0 : 0.3, seed);
        for (int round = 0; round < 120; ++round) {
          town.navigator->prepare(Budget(round % 40 < 20 ? 30 : 9000));
          const Edge edge = town.edge();
          const Edge bridge{town.node(), town.node(), false, town.random.between(0, 9)};
          const std::uint32_t kind = town.random.below(seed < 2 ? 2 : 12);
          town.edit([&](WaypointGraph& graph) -> Result<> {
            if (kind == 0) (void)graph.remove_edge(edge.from, edge.to);
            if (kind == 1) (void)graph.set_edge_cost({edge.from, edge.to, false, 50});
            if (kind == 2) (void)graph.add_edge(bridge);
            if (kind == 3) (void)graph.move_node(edge.from, {5, 5});
            if (kind == 4 && graph.remove_node(bridge.to))
              (void)graph.add_edge({*graph.add_node({1, 1}), edge.to});
            return {};
          });
          town.ask(2);
        }
        BOOST_TEST((town.navigator->prepare() && town.active() != "astar"));
        town.ask(40);
      }
  }
}

BOOST_AUTO_TEST_CASE(dearer_edges_and_reopened_doors_need_no_preprocessing) {
  for (const char* search : {"landmarks", "hierarchy"}) BOOST_TEST_CONTEXT(search) {
      Town town(search, 30);
      town.navigator->prepare();
      for (int round = 0; round < 20; ++round) {
        const Edge door = town.edge();
        town.edit([&](WaypointGraph& graph) { return graph.set_edge_cost({door.from, door.to, true, 1e6}); });
        BOOST_TEST_REQUIRE(town.active() == search);
        town.ask(30);
        if (round % 2 == 0) town.edit([&](WaypointGraph& graph) { return graph.set_edge_cost(door); });
        town.ask(1);
        BOOST_TEST_REQUIRE(town.active() == search);
      }
    }
}

BOOST_AUTO_TEST_CASE(a_shortcut_is_repaired_for_less_than_a_rebuild) {
  Town town("landmarks", 50);
  std::uint64_t slices_to_build = 1;
  while (!town.navigator->prepare(Budget(100))) ++slices_to_build;
  town.edit([](WaypointGraph& graph) { return graph.add_edge({1020, 1025, true, 0.1}); });
  BOOST_TEST(town.active() == "astar");
  std::uint64_t slices_to_repair = 1;
  while (!town.navigator->prepare(Budget(100))) ++slices_to_repair;
  BOOST_TEST((town.active() == "landmarks" && 3 * slices_to_repair < slices_to_build));
  town.ask(100);
}

BOOST_AUTO_TEST_CASE(a_one_way_dead_end_is_not_flooded_for) {
  for (const char* search : {"landmarks", "hierarchy"}) {
    Town town(search, 40, 0.3);
    const NodeId source = must(town.navigator->graph().add_node({}));
    must(town.navigator->graph().add_edge({source, 820, false}));
    town.navigator->prepare();
    BOOST_TEST((town.navigator->find({End::node(700), End::node(source)}, town.path) == Status::no_path));
    BOOST_TEST(town.path.expanded < 60U);
  }
}

BOOST_AUTO_TEST_CASE(free_edges_huge_costs_and_hubs_give_simple_shortest_paths) {
  for (const char* search : {"landmarks", "hierarchy"}) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) BOOST_TEST_CONTEXT(search << ", seed " << seed) {
        Town town(search, 20, 0.2, seed);
        for (Edge edge : town.edges) {
          edge.cost = town.random.chance(0.5) ? 0 : town.random.chance(0.9) ? 1e-7 : 1e30;
          town.edit([&](WaypointGraph& graph) { return graph.set_edge_cost(edge); });
        }
        for (NodeId node = 1; node < 400 && seed % 2 == 0; ++node)
          town.edit([&](WaypointGraph& graph) { return graph.add_edge({0, node, true, 3e-7}); });
        BOOST_TEST((town.navigator->prepare() && town.active() == search));
        for (int query = 0; query < 100; ++query) {
          const Request request{End::node(town.node()), End::node(town.node())};
          const double expected = cost_of(*town.judge, request.start, request.goal);
          const double cost = has_path(town.navigator->find(request, town.path)) ? town.path.cost : infinity;
          BOOST_TEST_REQUIRE(close(cost * 1e9, expected * 1e9));
          BOOST_TEST_REQUIRE(std::set(town.path.nodes.begin(), town.path.nodes.end()).size() ==
                             town.path.nodes.size());
        }
      }
  }
}

BOOST_AUTO_TEST_CASE(auto_climbs_to_the_hierarchy_on_queries_alone_and_says_why) {
  Town town("auto", 30);
  std::vector<std::string> stages;
  for (int round = 0; round < 3000 && town.active() != "hierarchy"; ++round) {
    BOOST_TEST_REQUIRE(!town.navigator->search_state().reason.empty());
    if (stages.empty() || stages.back() != town.active()) stages.push_back(town.active());
    town.ask(10, round % 20 == 0);
  }
  BOOST_TEST((stages == std::vector<std::string>{"astar", "landmarks"} && town.active() == "hierarchy"));
  town.edit([](WaypointGraph& graph) { return graph.add_edge({0, 899, true, 1}); });
  town.ask(100);
  BOOST_TEST(town.active() == "landmarks");
}

BOOST_AUTO_TEST_CASE(auto_uses_idle_frames_but_not_on_a_small_or_a_restless_graph) {
  const auto spent_in_frames = [](Town& town, bool restless) {
    std::uint64_t spent = 0;
    for (int frame = 0; frame < 100; ++frame) {
      if (restless)
        town.edit([&](WaypointGraph& graph) { return graph.move_node(40, {10.0 + frame % 2 * 5, 1}); });
      Budget spare(2000);
      town.navigator->update(spare);
      spent += 2000 - spare.left();
    }
    return spent;
  };
  Town small("auto", 15);
  BOOST_TEST((spent_in_frames(small, false) == 0 && small.navigator->prepare() && small.active() == "astar"));
  Town town("auto", 30);
  BOOST_TEST((spent_in_frames(town, true) == 0 && town.active() == "astar"));
  BOOST_TEST((spent_in_frames(town, false) > 0 && town.active() == "landmarks"));
}

BOOST_AUTO_TEST_CASE(either_is_baked_and_no_damaged_table_does_harm) {
  for (const char* search : {"landmarks", "hierarchy", "auto"}) BOOST_TEST_CONTEXT(search) {
      Town town(search, 24, 0.1);
      town.edit([](WaypointGraph& graph) { return graph.remove_node(77); });
      town.navigator->prepare();
      const std::string before = town.active();
      Vector<std::uint8_t> bytes;
      town.navigator->bake(bytes);
      const Owned<Navigator> loaded = must(must(BakedWorld::open(bytes)).load(builtin_registry()));
      BOOST_TEST(loaded->search_state().active == before);
      for (int query = 0; query < 50; ++query) {
        const Request request{End::node(town.node()), End::node(town.node())};
        BOOST_TEST_REQUIRE(close(cost_of(*loaded, request.start, request.goal),
                                 cost_of(*town.judge, request.start, request.goal)));
      }

      Vector<std::uint8_t> tables;
      ByteWriter writer(tables);
      town.navigator->search().save(writer);
      const Registry registry = builtin_registry();
      std::size_t refused = 0;
      for (int round = 0; round < 100; ++round) {
        Vector<std::uint8_t> damaged = tables;
        damaged[town.random.below(damaged.size())] ^= static_cast<std::uint8_t>(1U << town.random.below(8));
        const Owned<Search> restored =
            must(registry.create<Search>(search, {town.navigator->world(), registry, {}}));
        ByteReader reader(damaged);
        restored->restore(reader);
        refused += restored->state().active == "astar";
        const Owned<SearchContext> context = restored->make_context();
        context->start({{{}, 0}, {{}, 575}});
        Budget unlimited;
        town.path.clear();
        if (context->step(unlimited) == Status::success) context->write_route(town.path);
      }
      BOOST_TEST(refused > 20U);
    }
}

BOOST_AUTO_TEST_SUITE_END()
