#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.levels;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// A hilly lattice with holes, and its costs worked out by relaxing until nothing changes.
struct Hills {
  static constexpr int side = 22;

  struct Way {
    NodeId from;
    NodeId to;
    double length;
  };

  double spacing;
  TestZone zone;
  std::map<std::pair<int, int>, NodeId> nodes;
  std::vector<Way> ways;

  Hills(Random& random, double roughness) : spacing(random.between(0.4, 1.5)) {
    for (int x = 0; x < side; ++x)
      for (int y = 0; y < side; ++y)
        if (!random.chance(0.02) && !(x == side / 2 && y > 5))
          nodes[{x, y}] = must(zone.graph.add_node(
              {x * spacing, y * spacing, roughness * std::sin(x * 0.7) * std::cos(y * 0.4)}));
    for (const auto& [cell, node] : nodes) {
      for (const auto& [x, y] : {std::pair(1, 0), {0, 1}, {1, 1}, {1, -1}}) {
        const auto other = nodes.find({cell.first + x, cell.second + y});
        if (other == nodes.end() || random.chance(0.004)) continue;
        must(zone.graph.add_edge({node, other->second}));
        const double length = distance(zone.graph.position(node), zone.graph.position(other->second));
        ways.insert(ways.end(), {{node, other->second, length}, {other->second, node, length}});
      }
    }
  }

  template <class Cost>
  void relax(std::vector<double>& totals, Cost cost) const {
    for (bool changed = true; std::exchange(changed, false);)
      for (const Way& way : ways)
        if (const double total = totals[way.from] + cost(way); total < totals[way.to]) {
          totals[way.to] = total;
          changed = true;
        }
  }

  [[nodiscard]] std::vector<double> costs_from(NodeId start, const WallAvoidance& walls) const {
    std::vector<int> degrees(nodes.size());
    for (const Way& way : ways) ++degrees[way.from];
    std::vector<double> to_wall(nodes.size(), infinity);
    for (std::size_t node = 0; node < degrees.size(); ++node)
      if (degrees[node] < 8) to_wall[node] = 0;
    relax(to_wall, [](const Way& way) { return way.length; });
    const auto rate = [&](NodeId node) { return to_wall[node] < walls.distance * 0.999 ? walls.penalty : 1; };
    std::vector<double> costs(nodes.size(), infinity);
    costs[start] = 0;
    relax(costs, [&](const Way& way) { return way.length * (rate(way.from) + rate(way.to)) / 2; });
    return costs;
  }

  [[nodiscard]] bool are_linked(NodeId a, NodeId b) const {
    return cheapest_cost(zone.graph.arcs_from(a), b) < infinity;
  }

  /// On a link, or over a square that has all six, at about its height.
  [[nodiscard]] bool is_on_surface(Vec3 point) const {
    for (const Way& way : ways) {
      const Vec3 from = zone.graph.position(way.from);
      const Vec3 to = zone.graph.position(way.to);
      if (distance(point, mix(from, to, nearest_fraction(from, to, point))) < 0.03 * spacing) return true;
    }
    std::vector<NodeId> corners;
    Box box;
    for (const auto& [x, y] : {std::pair(0, 0), {0, 1}, {1, 0}, {1, 1}}) {
      const auto corner =
          nodes.find({static_cast<int>(point.x / spacing) + x, static_cast<int>(point.y / spacing) + y});
      if (corner == nodes.end()) return false;
      for (const NodeId other : corners)
        if (!are_linked(other, corner->second)) return false;
      corners.push_back(corner->second);
      box.include(zone.graph.position(corner->second));
    }
    return distance(point, box.nearest(point)) < 0.1 * spacing;
  }

  Vec3 any_place(Random& random) const { return zone.graph.position(random.below(nodes.size())); }
};

TestZone hall(double width, double length) {
  LevelModel level;
  level.add_floor(0, 0, 0, width, length);
  return TestZone(*scan_of(level, settings_for_level(level.corners)));
}

} // namespace

BOOST_AUTO_TEST_SUITE(zone_paths)

BOOST_AUTO_TEST_CASE(every_graph_plugin_finds_the_optimum_of_the_wall_costs) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    Hills hills(random, 0.5);
    for (const std::string_view interface_name : {"search", "graph", "spatial", "cache"}) {
      for (const Plugin& plugin : plugins_of(interface_name, &hills.zone.navigator->world())) {
        // Each pricing starts from the prices of the one before.
        const WallAvoidance walls =
            random.chance(0.3) ? WallAvoidance{} : WallAvoidance{random.between(1, 6), random.between(0, 3)};
        must(hills.zone.navigator->use(interface_name, plugin.name));
        must(hills.zone.surface.price_walls(hills.zone.graph, walls));
        hills.zone.navigator->prepare();
        const NodeId start = random.below(hills.nodes.size());
        const std::vector<double> costs = hills.costs_from(start, walls);
        for (int query = 0; query < 10; ++query) {
          const NodeId goal = random.below(hills.nodes.size());
          const Status status =
              hills.zone.find(hills.zone.graph.position(start), hills.zone.graph.position(goal));
          BOOST_TEST((has_path(status) ? has_due_cost(*hills.zone.navigator, hills.zone.path, costs[goal])
                                       : costs[goal] == infinity),
                     plugin.name << ", seed " << seed);
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(following_edits_prices_the_edges_as_pricing_afresh_does) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Random same(seed);
    Hills followed(random, 0.3);
    Hills afresh(same, 0.3);
    const WallAvoidance walls{3, 0.7 * static_cast<double>(seed % 5)};
    for (Hills* hills : {&followed, &afresh}) must(hills->zone.surface.price_walls(hills->zone.graph, walls));
    for (int round = 0; round < 12; ++round) {
      const Hills::Way way = followed.ways[random.below(followed.ways.size())];
      const std::uint32_t kind = random.below(5);
      for (WaypointGraph* graph : {&followed.zone.graph, &afresh.zone.graph}) {
        if (!graph->contains(way.from) || !graph->contains(way.to)) continue;
        if (kind == 0) must(graph->remove_node(way.from));
        if (kind == 1) must(graph->remove_edge(way.from, way.to));
        if (kind == 2) must(graph->move_node(way.from, graph->position(way.from) + Vec3{0.3, 0, 0.2}));
        if (kind == 3)
          must(graph->add_edge({way.to, must(graph->add_node(graph->position(way.to) + Vec3{0, 0, 1}))}));
        if (kind == 4) must(graph->set_edge_cost({way.from, way.to, true, 9}));
      }
      followed.zone.surface.follow_edits(followed.zone.graph);
      must(afresh.zone.surface.price_walls(afresh.zone.graph, walls));
      for_each_node(afresh.zone.graph.graph(), [&](NodeId node) {
        BOOST_TEST_REQUIRE(
            std::ranges::equal(followed.zone.graph.arcs_from(node), afresh.zone.graph.arcs_from(node)));
      });
    }
  }
}

BOOST_AUTO_TEST_CASE(waypoints_stay_on_the_surface_and_keep_their_spacing) {
  double simplified = 0;
  double plain = 0;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    Hills hills(random, seed % 2 == 0 ? 0 : 0.6);
    must(hills.zone.surface.price_walls(hills.zone.graph, {seed < 4 ? 1.0 : 2.0}));
    for (int query = 0; query < 25; ++query) {
      const Vec3 from = hills.any_place(random);
      const Vec3 to = hills.any_place(random);
      const double spacing = random.between(0.1, 0.6);
      if (hills.zone.find(from, to, {0, false}) != Status::success) continue;
      const Vector<Vec3>& points = hills.zone.path.points;
      BOOST_TEST(points.size() == hills.zone.path.nodes.size());
      plain += length_along(points);
      BOOST_REQUIRE(hills.zone.find(from, to, {spacing}) == Status::success);
      simplified += length_along(points);
      BOOST_TEST((points.front() == from && points.back() == to));
      BOOST_TEST(length_along(points) <= hills.zone.path.cost + 1e-9);
      for (std::size_t at = 1; at < points.size(); ++at) {
        BOOST_TEST(distance(points[at - 1], points[at]) <= spacing + 1e-9);
        BOOST_TEST(hills.is_on_surface(mix(points[at - 1], points[at], 0.5)),
                   "seed " << seed << ", query " << query);
      }
    }
  }
  BOOST_TEST(simplified < 0.985 * plain);
}

BOOST_AUTO_TEST_CASE(a_path_keeps_away_from_walls_and_is_straight_in_the_open) {
  TestZone zone = hall(40, 20);
  BOOST_TEST((zone.find({5.5, 5.5}, {34.5, 12.5}, {0}) == Status::success));
  BOOST_TEST(zone.path.points.size() == 2U);
  BOOST_REQUIRE(zone.find({0.5, 0.5}, {39.5, 0.5}) == Status::success && zone.path.points.size() > 20);
  for (const Vec3 point : zone.path.points) BOOST_TEST((point.y >= 2.5 || std::abs(point.x - 20) > 15));
  must(zone.surface.price_walls(zone.graph, {.penalty = 1}));
  zone.find({0.5, 0.5}, {39.5, 0.5});
  BOOST_TEST(zone.path.cost == 39);
  BOOST_TEST(zone.path.points.size() == 79U);
}

BOOST_AUTO_TEST_CASE(a_link_with_its_own_cost_keeps_it) {
  TestZone zone = hall(4, 4);
  must(zone.graph.set_edge_cost({0, 1, true, 0.25}));
  BOOST_TEST(!zone.surface.describes(zone.graph));
  must(zone.surface.price_walls(zone.graph, {3, 5}));
  BOOST_TEST(zone.surface.describes(zone.graph));
  BOOST_TEST(cheapest_cost(zone.graph.arcs_from(0), 1) == 0.25);
  BOOST_TEST(cheapest_cost(zone.graph.arcs_from(1), 2) == 3);
}

BOOST_AUTO_TEST_CASE(ends_snap_to_the_right_storey_and_a_smoothed_path_still_takes_the_ladder) {
  TestZone zone;
  for (const double z : {0, 3})
    for (int x = 0; x <= 10; ++x)
      if (const NodeId node = must(zone.graph.add_node({1.0 * x, 0, z})); x > 0)
        must(zone.graph.add_edge({node - 1, node}));
  must(zone.graph.add_edge({10, 21}));
  must(zone.surface.price_walls(zone.graph, {.penalty = 1}));
  BOOST_TEST((zone.find({0, 0, 3.1}, {0, 0, 0.1}) == Status::success));
  BOOST_TEST(zone.path.cost == 23);
  BOOST_TEST(close(length_along(zone.path.points), 23));
  for (const Plugin& plugin : plugins_of("smoothing")) {
    const Owned<Smoother> smoother = must(zone.navigator->make_smoother(plugin.name));
    BOOST_REQUIRE(zone.find({0, 0, 3.1}, {0, 0, 0.1}, {.smoother = smoother.get()}) == Status::success);
    for (const Vec3 point : zone.path.points)
      BOOST_TEST((point.x > 9.4 || std::abs(point.z - 1.5) > 1.4), plugin.name);
  }
}

BOOST_AUTO_TEST_CASE(each_limit_has_its_own_status) {
  TestZone zone = hall(60, 60);
  const Vec3 from{0.5, 0.5};
  const Vec3 to{59.5, 40.5};
  Request request = zone.surface.request(from, to);
  BOOST_TEST((request.budget.left() == 100'000 && request.time_limit == 5));
  request.budget = Budget(10);
  BOOST_TEST((zone.navigator->find(request, zone.path) == Status::budget_spent));
  BOOST_TEST((zone.find({0.5, 0.5, 5.1}, to) == Status::no_projection));
  BOOST_TEST(
      (zone.navigator->find(zone.surface.request({0.5, 0.5, 5.1}, to, 6), zone.path) == Status::success));
  BOOST_TEST((zone.find(from, to, {1e-5}) == Status::path_too_long));
  BOOST_TEST(zone.path.points.empty());
  Vector<Vec3> scratch;
  const Owned<Smoother> smoother = must(zone.navigator->make_smoother("catmull-rom"));
  for (const WaypointStyle& style :
       {WaypointStyle{}, WaypointStyle{.simplify = false, .smoother = smoother.get()}}) {
    const auto write = [&](Budget budget, const Deadline& deadline) {
      zone.find(from, to);
      return zone.surface.write_waypoints(zone.path, style, scratch, budget, deadline);
    };
    BOOST_TEST((write(Budget(5), {}) == Status::budget_spent && write(Budget(5000), {}) == Status::success));
    BOOST_TEST((write({}, Deadline({0})) == Status::time_spent && zone.path.points.empty()));
  }
  BOOST_TEST((zone.find(from, to, {-1}) == Status::invalid_argument));
  BOOST_TEST((zone.find(from, from) == Status::success && zone.path.points.size() == 1));
  BOOST_TEST(!zone.surface.price_walls(zone.graph, {0.5, 1}));
  BOOST_TEST(!zone.surface.price_walls(zone.graph, {2, std::nan("")}));
}

BOOST_AUTO_TEST_SUITE_END()
