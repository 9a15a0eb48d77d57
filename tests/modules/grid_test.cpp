#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <set>
#include <span>
#include <string>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

double cost_between(GridPair& pair, Cell start, Cell goal) {
  return cost_of(*pair.navigator, End::at(centre_of(start)), End::at(centre_of(goal)));
}

/// By clipping against each blocked cell, and each pair of them, shrunk a little.
bool enters_a_wall(const GridPair& pair, Vec3 from, Vec3 to) {
  constexpr double half = 0.5 - 1e-7;
  for (int y = -1; y <= pair.height; ++y)
    for (int x = -1; x <= pair.width; ++x)
      for (const Cell other : {Cell{x, y}, Cell{x + 1, y}, Cell{x, y + 1}})
        if (!pair.is_free({x, y}) && !pair.is_free(other) &&
            Box{{x - half, y - half}, {other.x + half, other.y + half}}.touches(from, to))
          return true;
  return false;
}

} // namespace

BOOST_AUTO_TEST_SUITE(grid)

BOOST_AUTO_TEST_CASE(each_diagonal_rule_is_the_one_it_says) {
  const std::vector rules{Diagonal::always, Diagonal::one_free, Diagonal::both_free, Diagonal::never};
  const std::vector<double> one_wall{square_root_of_two, square_root_of_two, 2, 2};
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    GridPair pair(0, 2, 2);
    pair.set_rules({rules[rule]});
    pair.set_blocked({1, 0}, true);
    BOOST_TEST(cost_between(pair, {0, 0}, {1, 1}) == one_wall[rule]);
    pair.set_blocked({0, 1}, true);
    BOOST_TEST(cost_between(pair, {0, 0}, {1, 1}) == (rule == 0 ? square_root_of_two : infinity));

    GridPair row(0, 7, 1);
    row.set_rules({rules[rule]});
    row.set_blocked({2, 0}, true);
    BOOST_TEST(cost_between(row, {0, 0}, {6, 0}) == infinity);
  }
}

BOOST_AUTO_TEST_CASE(four_way_grids_go_round_walls_and_dear_cells) {
  GridPair pair(0, 5, 5);
  pair.set_rules({Diagonal::never});
  pair.set_cost({2, 1}, 10);
  BOOST_TEST(cost_between(pair, {0, 1}, {4, 1}) == 6);
  pair.set_blocked({2, 0, 1, 4}, true);
  BOOST_TEST(cost_between(pair, {0, 0}, {4, 0}) == 12);
}

BOOST_AUTO_TEST_CASE(search_state_does_not_outlive_its_query) {
  GridPair pair(0, 4, 4, {"astar", "none"});
  pair.set_rules({Diagonal::never});
  Path path;
  for (int query = 0; query < 70'000; ++query)
    if (has_path(pair.navigator->find({.start = End::node(0), .goal = End::node(15), .budget = Budget(2)},
                                      path)) ||
        cost_between(pair, {0, 0}, {3, 3}) != 6)
      BOOST_FAIL("query " << query);
  BOOST_TEST(path.expanded == 2U);
}

BOOST_AUTO_TEST_CASE(a_blocked_end_has_a_status_or_is_moved_on_request) {
  GridPair pair(0, 4, 1);
  pair.set_blocked({0, 0}, true);
  Path path;
  const auto status = [&](const Request& request) { return pair.navigator->find(request, path); };
  BOOST_TEST((status({End::at({0, 0}), End::at({3, 0})}) == Status::start_outside));
  BOOST_TEST((status({End::at({3, 0}), End::at({9e99, 0})}) == Status::goal_outside));
  BOOST_TEST(
      (status({.start = End::at({0, 0}), .goal = End::at({3, 0}), .from_blocked = true}) == Status::success &&
       path.cost == 3));
  BOOST_TEST((status({End::near({0, 0}), End::at({3, 0})}) == Status::success_start_moved && path.cost == 2));
  BOOST_TEST((status({End::at({0.5, 0.5}), End::near({7, -4})}) == Status::success_goal_moved &&
              path.exit == Vec3{3, 0}));
  BOOST_TEST((status({End::near({0, 0}, 0.9), End::at({3, 0})}) == Status::start_outside));
  BOOST_TEST((status({End::node(1), End::node(4)}) == Status::goal_invalid));
}

BOOST_AUTO_TEST_CASE(an_unreachable_goal_does_not_flood) {
  for (const char* search : {"auto", "astar"}) {
    GridPair pair(0, 1024, 1024, {.search = search, .cache = "none"});
    Path path;
    const auto fails_within = [&](std::uint64_t expansions) {
      return pair.navigator->find({End::at({0, 0}), End::at({900, 900})}, path) == Status::no_path &&
             path.expanded <= expansions;
    };
    pair.set_blocked({899, 899, 3, 3}, true);
    pair.set_blocked({900, 900}, false);
    BOOST_TEST((fails_within(1100) && fails_within(0)));
    pair.set_blocked({899, 900}, false);
    BOOST_TEST(cost_between(pair, {0, 0}, {900, 900}) < infinity);
    pair.set_blocked({512, 0, 1, 1024}, true);
    BOOST_TEST((fails_within(2100) && fails_within(0)));
  }
}

BOOST_AUTO_TEST_CASE(labels_count_the_components_and_partial_paths_end_nearest) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    GridPair pair(seed, 12, 9);
    pair.set_rules({static_cast<Diagonal>(seed % 4)});
    pair.clutter(0.7);
    const Cell goal = pair.cell();
    pair.set_blocked({goal.x, goal.y}, false);
    std::set<NodeId> first_cells;
    for (NodeId start = 0; start < pair.grid.cell_count(); ++start) {
      if (!pair.is_free(pair.grid.cell_of(start))) continue;
      const std::vector<double> costs = pair.costs_from(pair.grid.cell_of(start));
      const auto miss = [&](NodeId node) {
        return costs[node] < infinity ? distance(centre_of(pair.grid.cell_of(node)), centre_of(goal))
                                      : infinity;
      };
      NodeId nearest = 0;
      for (NodeId node = 0; node < costs.size(); ++node)
        nearest = miss(node) < miss(nearest) ? node : nearest;
      first_cells.insert(static_cast<NodeId>(
          std::ranges::find_if(costs, [](double cost) { return cost < infinity; }) - costs.begin()));

      Path path;
      const Status status = pair.navigator->find(
          {.start = End::node(start), .goal = End::at(centre_of(goal)), .partial = true}, path);
      BOOST_TEST_REQUIRE((status == (miss(nearest) == 0 ? Status::success : Status::partial)));
      BOOST_TEST_REQUIRE((path.nodes.back() == nearest && close(path.cost, costs[nearest])));
    }
    BOOST_TEST(pair.grid.label_components() == first_cells.size());
  }
}

BOOST_AUTO_TEST_CASE(runs_and_labels_follow_any_edit) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    GridPair pair(seed, 70, 6);
    pair.set_rules({static_cast<Diagonal>(seed % 4)});
    pair.clutter(1);
    for (int edit = 0; edit < 60; ++edit) {
      // While cells are only opened, the labels stay exact.
      if (edit % 10 == 0) pair.grid.label_components();
      pair.set_blocked(pair.area(edit % 3 == 0 ? 9 : 2), edit % 10 >= 6);
      const Cell start = pair.cell();
      const std::vector<double> costs = pair.costs_from(start);
      const RunLabels& labels = pair.grid.labels();
      std::size_t runs = 0;
      for (NodeId node = 0; node < costs.size(); ++node) {
        const Cell cell = pair.grid.cell_of(node);
        if (!pair.is_free(cell)) continue;
        runs += pair.is_free(cell - Cell{1, 0}) ? 0U : 1U;
        if (!pair.is_free(start)) continue;
        const bool joined = labels.label_of(cell) == labels.label_of(start);
        BOOST_REQUIRE(costs[node] < infinity ? joined : !(joined && labels.exact()));
      }
      BOOST_REQUIRE(runs == labels.run_count());
    }
  }
}

BOOST_AUTO_TEST_CASE(of_equal_paths_the_shortest_is_taken) {
  const auto diagonals_in = [](const Grid& grid, std::span<const NodeId> nodes) {
    int count = 0;
    for (std::size_t at = 1; at < nodes.size(); ++at) {
      const Cell move = grid.cell_of(nodes[at]) - grid.cell_of(nodes[at - 1]);
      count += move.x * move.y != 0 ? 1 : 0;
    }
    return count;
  };
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    const double cost = std::array{1.0, 2.0, 1.5, 0.5, 1.25}[seed % 5];
    const auto rule = static_cast<Diagonal>(seed % 3);
    GridPair pair(seed, 13, 11);
    pair.clutter(0.15);
    if (seed % 4 == 0) pair.set_cost({0, 0, 13, 11}, 2);
    const Cell start = pair.cell();
    const Cell goal = pair.cell();
    // The oracle's diagonals cost a little more like their length, which only tells equal paths apart.
    const double nudge = cost < square_root_of_two ? 1e-5 : -1e-5;
    pair.set_rules({rule, cost + nudge});
    const double best = pair.costs_from(start)[pair.grid.node_of(goal)];
    if (!pair.is_free(start) || best == infinity) continue;
    pair.set_rules({rule, cost});
    const auto is_best = [&](std::span<const NodeId> nodes) {
      return close(pair.grid.cost_via(nodes) + nudge * pair.grid.cost_of(0) * diagonals_in(pair.grid, nodes),
                   best);
    };
    const Request request{End::at(centre_of(start)), End::at(centre_of(goal))};
    Path path;
    for (const Plugin& plugin : plugins_of(Search::interface_name, &pair.grid)) {
      must(pair.navigator->use(Search::interface_name, plugin.name));
      pair.navigator->prepare();
      pair.navigator->find(request, path);
      BOOST_TEST((plugin.approximate || is_best(path.nodes)), plugin.name << ", seed " << seed);
    }
    const auto floods = must(FloodFinder::create(*pair.navigator));
    std::size_t chosen = 0;
    floods->find_nearest(request, {&request.goal, 1}, path, chosen);
    BOOST_TEST((is_best(path.nodes) && path.cost == pair.grid.cost_via(path.nodes)),
               "nearest, seed " << seed);
    FlowField field;
    floods->find_flow(request, {&request.goal, 1}, infinity, field);
    std::vector<NodeId> led{pair.grid.node_of(start)};
    while (field.next[led.back()] != no_node) led.push_back(field.next[led.back()]);
    BOOST_TEST((is_best(led) && field.costs[led.front()] == path.cost), "flow, seed " << seed);
  }
}

BOOST_AUTO_TEST_CASE(a_path_along_a_row_keeps_to_it_under_every_diagonal_cost) {
  for (const double cost : {0.3, 0.9, 1.0, 1.2, 2.0, 3.0}) {
    for (const double length : {8, 21}) {
      BOOST_TEST_INFO_SCOPE("cost " << cost << ", length " << length);
      GridPair pair(0, 22, 23);
      pair.set_rules({Diagonal::both_free, cost});
      const Request request{End::at({0, 11}), End::at({length, 11})};
      const auto strays = [&](NodeId node) {
        return std::abs(pair.grid.cell_of(node).y - 11) > (cost < 1 ? 1 : 0);
      };
      Path path;
      BOOST_TEST((has_path(pair.navigator->find(request, path)) && std::ranges::none_of(path.nodes, strays)));
      FlowField field;
      must(FloodFinder::create(*pair.navigator))->find_flow(request, {&request.goal, 1}, infinity, field);
      for (NodeId node = path.nodes.front(); node != no_node; node = field.next[node])
        BOOST_TEST(!strays(node));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_refused_edit_changes_nothing) {
  GridPair pair(0, 4, 3);
  const auto version = pair.grid.version();
  constexpr int most = std::numeric_limits<int>::max();
  for (const CellRect area : {CellRect{-1, 0}, {0, 3}, {2, 0, 3, 1}, {0, 0, 0, 1}, {1, 1, most, most}})
    BOOST_TEST(!pair.grid.set_blocked(area, true));
  BOOST_TEST((!pair.grid.set_cost({0, 0}, -1) && !pair.grid.set_cost({0, 0}, std::nan("")) &&
              !pair.grid.set_rules({Diagonal::always, 0})));
  BOOST_TEST((!pair.grid.set_cells({0, 0, 2, 2}, {{1, 1, 1}}) && pair.grid.version() == version));
  BOOST_TEST((!GridNavigator::create(builtin_registry(), 0, 5) &&
              !GridNavigator::create(builtin_registry(), 5, Grid::max_side + 1)));
}

BOOST_AUTO_TEST_CASE(ids_turn_into_cells_at_the_largest_sizes) {
  for (const int width : {1, 3, 1023, Grid::max_side - 1}) {
    const int height = width < 2000 ? Grid::max_side : 100;
    const Grid grid(width, height, {});
    for (const Cell cell : {Cell{0, height - 1}, {width - 1, height - 1}, {width - 1, height - 2}})
      BOOST_TEST((grid.cell_of(grid.node_of(cell)) == cell));
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(grid_sight)

BOOST_AUTO_TEST_CASE(a_shortcut_through_a_corner_is_refused_and_the_taut_path_touches_it) {
  GridPair pair(0, 5, 2);
  pair.set_blocked({2, 1}, true);
  BOOST_TEST(!pair.navigator->line_of_sight({0, 0}, {4, 1}));
  Path path;
  pair.navigator->find({.start = End::at({0, 0}), .goal = End::at({4, 1}), .any_angle = true}, path);
  BOOST_TEST((path.points == Vector<Vec3>{{0, 0}, {2.5, 0.5}, {4, 1}}));
  BOOST_TEST(close(length_along(path.points), 4.13065, 1e-5));
}

BOOST_AUTO_TEST_CASE(a_taut_path_keeps_to_its_road_and_out_of_swamps) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    GridPair pair(seed, 40, 40);
    pair.clutter(0.05);
    for (int swamps = 0; swamps < 5; ++swamps) pair.set_cost(pair.area(15), 4);
    pair.set_cost({0, pair.below(38), 40, 2}, 0.25);
    Path path;
    if (!has_path(pair.navigator->find({.start = End::near(centre_of(pair.cell())),
                                        .goal = End::near(centre_of(pair.cell())),
                                        .any_angle = true},
                                       path)))
      continue;
    // Each piece of the line pays for the cheapest cell that it touches.
    double paid = 0;
    for (std::size_t leg = 1; leg < path.points.size(); ++leg)
      for (int piece = 0; piece < 400; ++piece) {
        const Vec3 at = mix(path.points[leg - 1], path.points[leg], (piece + 0.5) / 400);
        const CellRect cells = pair.grid.cells_in({at - Vec3{0.501, 0.501}, at + Vec3{0.501, 0.501}});
        double rate = infinity;
        for (int cell = 0; cell < cells.width * cells.height; ++cell)
          rate = std::min(rate, pair.grid.cost_of(pair.grid.node_of(
                                    {cells.x + cell % cells.width, cells.y + cell / cells.width})));
        paid += rate * distance(path.points[leg - 1], path.points[leg]) / 400;
      }
    // A move pays nothing for the half of its way that lies in the cell which it leaves.
    double leaving = 0;
    for (std::size_t at = 1; at < path.nodes.size(); ++at)
      leaving +=
          0.71 * std::max(pair.grid.cost_of(path.nodes[at - 1]) - pair.grid.cost_of(path.nodes[at]), 0.0);
    BOOST_TEST(paid <= path.cost + leaving + 0.1,
               "seed " << seed << " pays " << paid << " for " << path.cost);
  }
}

BOOST_AUTO_TEST_CASE(walls_that_touch_at_a_corner_seal_the_way) {
  GridPair pair(0, 2, 2);
  pair.set_blocked({1, 0}, true);
  BOOST_TEST(pair.navigator->line_of_sight({0, 0}, {1, 1}));
  pair.set_blocked({0, 1}, true);
  BOOST_TEST(!pair.navigator->line_of_sight({0, 0}, {1, 1}));
  pair.set_rules({Diagonal::always});
  BOOST_TEST(pair.navigator->line_of_sight({0, 0}, {1, 1}));
}

BOOST_AUTO_TEST_CASE(line_of_sight_agrees_with_clipping) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    GridPair pair(seed, 9, 8);
    pair.set_rules({Diagonal::always});
    pair.clutter(0.15);
    // Centres and corners, where all the ties are.
    const auto point = [&] { return Vec3{pair.below(19) / 2.0 - 0.5, pair.below(17) / 2.0 - 0.5}; };
    for (int trial = 0; trial < 150; ++trial) {
      const Vec3 from = point();
      const Vec3 to = point();
      if (from != to)
        BOOST_TEST_REQUIRE(pair.navigator->line_of_sight(from, to) == !enters_a_wall(pair, from, to));
    }
  }
}

BOOST_AUTO_TEST_CASE(taut_and_smoothed_paths_stay_out_of_walls) {
  std::size_t curved = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    GridPair pair(seed, seed % 5 == 0 ? 60 : 14, seed % 5 == 0 ? 50 : 12);
    pair.set_rules({static_cast<Diagonal>(seed % 4)});
    pair.clutter(seed % 10 == 0 ? 0.05 : 0.25);
    Request request{End::near(centre_of(pair.cell())), End::near(centre_of(pair.cell()))};
    Path cells, taut, curve;
    if (!has_path(pair.navigator->find(request, cells))) continue;
    request.any_angle = true;
    pair.navigator->find(request, taut);
    BOOST_TEST(length_along(taut.points) <= length_along(cells.points) + 1e-9);
    for (std::size_t at = 1; at + 1 < taut.points.size(); ++at) {
      // Every bend is needed: cutting it by a hair enters a wall.
      const Vec3 bend = taut.points[at];
      BOOST_TEST_REQUIRE(
          enters_a_wall(pair, mix(bend, taut.points[at - 1], 0.01), mix(bend, taut.points[at + 1], 0.01)),
          "seed " << seed);
    }
    request.any_angle = seed % 3 == 0;
    for (const Plugin& style : plugins_of(Smoother::interface_name)) {
      const Owned<Smoother> smoother = must(pair.navigator->make_smoother(style.name));
      request.smoother = smoother.get();
      pair.navigator->find(request, curve);
      BOOST_TEST_REQUIRE(
          (curve.points.front() == cells.points.front() && curve.points.back() == cells.points.back()));
      for (std::size_t at = 1; at < curve.points.size(); ++at) {
        BOOST_TEST_REQUIRE(!enters_a_wall(pair, curve.points[at - 1], curve.points[at]),
                           style.name << ", seed " << seed);
        BOOST_TEST_REQUIRE(pair.navigator->line_of_sight(curve.points[at - 1], curve.points[at]),
                           style.name << ", seed " << seed);
      }
      if (!request.any_angle && !close(length_along(curve.points), length_along(cells.points))) ++curved;
    }
  }
  BOOST_TEST(curved > 200U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(baking)

BOOST_AUTO_TEST_CASE(graphs_and_costly_grids_come_back_whole) {
  GraphPair graphs(3, {});
  for (int round = 0; round < 60; ++round) graphs.edit();
  GridPair grids(3, 11, 7);
  grids.clutter(0.2);
  grids.set_rules({Diagonal::one_free, 1.3});
  grids.set_cost({2, 2, 4, 3}, 2.5);
  for (Navigator* original : std::vector<Navigator*>{graphs.navigator.get(), grids.navigator.get()}) {
    Vector<std::uint8_t> bytes;
    original->bake(bytes);
    const BakedWorld baked = must(BakedWorld::open(bytes));
    const Owned<Navigator> copy = must(baked.load(builtin_registry()));
    BOOST_TEST(baked.holds_world_of(*copy));
    for (NodeId goal = 0; goal < 40; ++goal)
      BOOST_TEST(cost_of(*copy, End::near({}), End::node(goal)) ==
                 cost_of(*original, End::near({}), End::node(goal)));
  }
}

BOOST_AUTO_TEST_CASE(every_cut_and_every_changed_byte_is_refused) {
  GridPair pair(1, 9, 9);
  pair.clutter(0.1);
  pair.navigator->prepare();
  Vector<std::uint8_t> bytes;
  pair.navigator->bake(bytes);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    BOOST_TEST_REQUIRE(BakedWorld::open({bytes.data(), at}).error().message ==
                       "the baked world is cut short");
    Vector<std::uint8_t> changed = bytes;
    changed[at] ^= 0x10U;
    BOOST_TEST_REQUIRE((BakedWorld::open(changed).error().status == Status::bad_file));
  }
  bytes[8] = BakedWorld::format_version + 1;
  BOOST_TEST(BakedWorld::open(bytes).error().message.find("newer") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(nonsense_under_a_right_checksum_does_no_harm) {
  GridPair grids(1, 9, 9);
  grids.clutter(0.1);
  GraphPair graphs(1, {.search = "goal-bounds"}, 6);
  std::size_t refused = 0;
  for (Navigator* original : std::vector<Navigator*>{graphs.navigator.get(), grids.navigator.get()}) {
    original->prepare();
    for (int trial = 0; trial < 400; ++trial) {
      constexpr std::size_t checksum_at = 12, content_at = 24;
      Vector<std::uint8_t> bytes;
      original->bake(bytes);
      bytes[content_at + grids.random.below(trial % 2 == 0 ? 60 : bytes.size() - content_at)] =
          static_cast<std::uint8_t>(grids.below(256));
      boost::crc_32_type crc;
      crc.process_bytes(&bytes[content_at], bytes.size() - content_at);
      for (std::size_t byte = 0; byte < 4; ++byte)
        bytes[checksum_at + byte] = static_cast<std::uint8_t>(crc.checksum() >> 8 * byte);
      const Result<BakedWorld> baked = BakedWorld::open(bytes);
      const Result<Owned<Navigator>> loaded = baked ? baked->load(builtin_registry()) : baked.error();
      if (loaded) BOOST_TEST(cost_of(**loaded, End::near({}), End::near({8, 8})) >= 0);
      if (!loaded) ++refused;
    }
  }
  BOOST_TEST((refused > 100U && refused < 700U), refused << " of 800 were refused");
}

BOOST_AUTO_TEST_SUITE_END()
