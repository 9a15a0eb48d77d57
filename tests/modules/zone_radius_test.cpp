#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.levels;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// A floor of 16 by 12 with blocks on it.
struct BlockedYard {
  std::vector<Box> blocks;
  double spacing;
  TestZone zone{*scan()};
  OpenedWorld world{*zone.navigator, FileTraits{.frame = {}, .zone = true}};

  BlockedYard(std::vector<Box> given, double node_spacing) : blocks(std::move(given)), spacing(node_spacing) {
    // The world must find the edges unpriced.
    must(zone.surface.price_walls(zone.graph, {1, 0}));
    must(world.price_walls({}));
  }

  [[nodiscard]] Owned<ZoneScan> scan() const {
    LevelModel level;
    level.add_floor(0, 0, 0, 16, 12);
    const ScanSettings settings{
        .origin = {8, 6, 0}, .width = 16, .length = 12, .height = 5, .spacing = spacing, .two_sided = true};
    for (const Box& block : blocks) level.add_block(block.low, block.high - block.low + Vec3{0, 0, 4});
    return scan_of(level, settings);
  }

  Status find(End from, End to, double radius, Finder* finder = nullptr) {
    Question question = world.question(from, to);
    question.request.radius = radius;
    question.waypoints->spacing = 0.05;
    return must(world.find(question, zone.path, finder));
  }

  [[nodiscard]] double clearance_of_path() const {
    double least = infinity;
    for (const Vec3 point : zone.path.points) {
      least = std::min({least, point.x, 16 - point.x, point.y, 12 - point.y});
      for (const Box& block : blocks) least = std::min(least, distance(point, block.nearest(point)));
    }
    return least;
  }

  /// Measures from each place to every wall, and relaxes until nothing changes.
  [[nodiscard]] std::vector<double> costs_from(NodeId start, double radius) const {
    const WaypointGraph& graph = zone.graph;
    std::vector<Vec3> walls;
    for (NodeId node = 0; node < graph.node_count(); ++node)
      if (graph.arcs_from(node).size() < 8) walls.push_back(graph.position(node));
    const auto fits = [&](Vec3 place) {
      return std::ranges::none_of(walls, [&](Vec3 wall) { return distance(wall, place) < radius * 0.999; });
    };
    std::vector<std::pair<NodeId, Arc>> open;
    for (NodeId node = 0; node < graph.node_count(); ++node)
      for (const Arc& arc : graph.arcs_from(node))
        if (const Vec3 a = graph.position(node), b = graph.position(arc.target);
            fits(a) && fits(b) && fits({a.x, b.y}) && fits({b.x, a.y}))
          open.emplace_back(node, arc);
    std::vector<double> costs(graph.node_count(), infinity);
    costs[start] = 0;
    for (bool changed = true; std::exchange(changed, false);)
      for (const auto& [from, arc] : open)
        if (costs[from] + arc.cost < costs[arc.target]) {
          costs[arc.target] = costs[from] + arc.cost;
          changed = true;
        }
    return costs;
  }
};

/// A wall across the yard, with a slit of 0.2 round a row of nodes, and a door of 3 if asked.
BlockedYard yard_with_slit(double spacing, bool door) {
  const double slit = 2 + spacing / 2;
  return {{{{7.6, -1}, {8.4, slit - 0.1}}, {{7.6, slit + 0.1}, {8.4, door ? 9.0 : 13.0}}}, spacing};
}

} // namespace

BOOST_AUTO_TEST_SUITE(zone_radii)

BOOST_AUTO_TEST_CASE(a_slit_is_closed_at_any_spacing) {
  for (const double spacing : {0.25, 0.5, 1.0, 2.0}) {
    BlockedYard yard = yard_with_slit(spacing, false);
    const Vec3 from{3, 2 + spacing / 2};
    const Vec3 to{13, from.y};
    BOOST_TEST((yard.find(End::at(from), End::at(to), 0) == Status::success));
    BOOST_TEST((yard.find(End::at(from), End::at(to), 0.5) == Status::no_path));
    BOOST_TEST(must(yard.world.line_of_sight(from, to, nullptr, 0)));
    BOOST_TEST(!must(yard.world.line_of_sight(from, to, nullptr, 0.5)));
    BOOST_TEST(must(yard.world.line_of_sight(from, {5, 8}, nullptr, 0.5)));
    BOOST_TEST(!must(yard.world.line_of_sight(from, {-2, 8}, nullptr, 0)));
  }
}

BOOST_AUTO_TEST_CASE(a_door_serves_until_an_edit_narrows_it) {
  BlockedYard yard = yard_with_slit(0.5, true);
  const End from = End::at({0, 2});
  const End to = End::at({13, 2});
  const Owned<Finder> reader = yard.zone.navigator->make_finder();
  for (Finder* finder : {reader.get(), static_cast<Finder*>(nullptr)}) {
    BOOST_TEST((yard.find(from, to, 1, finder) == Status::success));
    BOOST_TEST(length_along(yard.zone.path.points) > 18);
    BOOST_TEST(yard.clearance_of_path() >= 1);
    BOOST_TEST(distance(yard.zone.path.entry, from.point) < 1.3);
  }
  Question near_goal = yard.world.question(from, to);
  near_goal.request.radius = 1;
  near_goal.request.within = 7;
  BOOST_TEST((must(yard.world.find(near_goal, yard.zone.path)) == Status::success));
  BOOST_TEST(std::abs(distance(yard.zone.path.exit, to.point) - 7) < 1e-6);

  must(yard.zone.graph.remove_node(yard.zone.navigator->nearest(Subject::nodes, {8, 10.5}).anchor().node));
  BOOST_TEST((yard.find(from, to, 1) == Status::no_path));
  BOOST_TEST((yard.find(from, to, 100) == Status::no_projection));
}

BOOST_AUTO_TEST_CASE(paths_are_the_cheapest_that_fit_and_keep_their_clearance) {
  Random random(23);
  int found = 0;
  for (int scene = 0; scene < 12; ++scene) {
    std::vector<Box> blocks;
    for (int block = 0; block < 5; ++block) {
      const Vec3 low{random.between(1, 14), random.between(0, 10)};
      blocks.push_back({low, low + Vec3{random.between(0.6, 2), random.between(0.6, 3)}});
    }
    BlockedYard yard(blocks, scene % 2 == 0 ? 0.5 : 0.4);
    const double radius = random.between(0.1, 1.3);
    const auto any_node = [&] { return static_cast<NodeId>(random.below(yard.zone.graph.node_count())); };
    for (int start_round = 0; start_round < 3; ++start_round) {
      const NodeId start = any_node();
      const std::vector<double> costs = yard.costs_from(start, radius);
      for (int round = 0; round < 20; ++round) {
        const NodeId goal = any_node();
        if (goal == start) continue;
        const Status status = yard.find(End::node(start), End::node(goal), radius);
        BOOST_TEST_REQUIRE((status == (costs[goal] < infinity ? Status::success : Status::no_path)));
        if (status != Status::success) continue;
        ++found;
        BOOST_TEST(std::abs(yard.zone.path.cost - costs[goal]) < 1e-9);
        BOOST_TEST(yard.clearance_of_path() >= radius - yard.spacing / 2);
      }
    }
  }
  BOOST_TEST(found > 100);
}

BOOST_AUTO_TEST_CASE(the_walls_of_another_storey_take_no_room) {
  LevelModel level;
  level.add_floor(0, 0, 0, 12, 12);
  level.add_floor(5, 0, 3, 1, 12);
  const TestZone zone(*scan_of(level, settings_for_level(level.corners, {.spacing = 0.5})));
  const ZoneClearance room(zone.surface, 2);
  BOOST_TEST(room.line_of_sight(zone.graph, {3, 6, 0}, {9, 6, 0}));
  BOOST_TEST(!room.line_of_sight(zone.graph, {5.5, 4, 3}, {5.5, 8, 3}));
}

BOOST_AUTO_TEST_CASE(a_radius_must_be_a_size) {
  BlockedYard yard({}, 1);
  Question question = yard.world.question(End::at({3, 3}), End::at({9, 9}));
  for (const double radius : {-1.0, infinity, std::numeric_limits<double>::quiet_NaN()}) {
    question.request.radius = radius;
    BOOST_TEST(!yard.world.find(question, yard.zone.path));
    BOOST_TEST(!yard.world.line_of_sight({3, 3}, {9, 9}, nullptr, radius));
  }
}

BOOST_AUTO_TEST_SUITE_END()
