// Agents with a radius: their walls, their options, and what they do at links, at holders and on graphs.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

using Event = AgentEvent::Kind;

template <class Check>
void on_each_ground(int width, int height, Check check) {
  for (const WorldKind kind : open_grounds) BOOST_TEST_CONTEXT(kind_name(kind)) {
      Arena arena(kind, width, height);
      check(arena);
    }
}

/// How deep a square lies in the cells that are blocked or closed, by looking at all of them.
double depth_in_walls(const Grid& grid, Vec3 middle, double half, Tags closed) {
  double deepest = -infinity;
  for (int y = -1; y <= grid.height(); ++y)
    for (int x = -1; x <= grid.width(); ++x)
      if (!grid.is_free({x, y}) || (grid.tags_of(grid.node_of({x, y})) & closed) != 0)
        deepest = std::max(deepest, half + 0.5 - std::max(std::abs(middle.x - x), std::abs(middle.y - y)));
  return deepest;
}

Owned<GridNavigator> cluttered_grid(Random& random, int width, double share) {
  auto navigator = must(GridNavigator::create(builtin_registry(), width, 14));
  for (int at = 0; at < width * 14; ++at) {
    if (random.chance(share)) must(navigator->grid().set_blocked({at % width, at / width}, true));
    if (random.chance(share / 4)) must(navigator->grid().set_tags({at % width, at / width}, 1));
  }
  return navigator;
}

Owned<WaypointNavigator> lattice(NodeId side, bool diagonals, double rise = 0) {
  auto navigator = must(WaypointNavigator::create(builtin_registry()));
  for (NodeId node = 0; node < side * side; ++node) {
    const NodeId x = node % side;
    const NodeId y = node / side;
    must(navigator->graph().add_node({1.0 * x, 1.0 * y, rise * x}));
    if (x > 0) must(navigator->graph().add_edge({node - 1, node}));
    if (y > 0) must(navigator->graph().add_edge({node - side, node}));
    if (diagonals && y > 0 && x > 0) must(navigator->graph().add_edge({node - side - 1, node}));
    if (diagonals && y > 0 && x + 1 < side) must(navigator->graph().add_edge({node - side + 1, node}));
  }
  return navigator;
}

} // namespace

BOOST_AUTO_TEST_SUITE(bodies)

BOOST_AUTO_TEST_CASE(a_cast_on_a_grid_stops_at_the_first_wall) {
  std::size_t hits = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Random random(seed);
    const auto navigator = cluttered_grid(random, 70, 0.015);
    const double radius = std::array{0.2, 0.5, 0.8, 1.0}[seed % 4];
    const Filter filter =
        Filter().exclude(seed % 3 == 0 ? 1 : 0).with_size(static_cast<int>(std::ceil(2 * radius)));
    Budget unlimited;
    if (seed % 5 != 0) navigator->grid().prepare_for_filter(filter, unlimited);
    const Grid& grid = navigator->grid();
    const auto depth = [&](Vec3 point) {
      return depth_in_walls(grid, point + Vec3{1, 1} * ((filter.size() - 1) / 2.0), radius,
                            filter.excluded());
    };
    for (int round = 0; round < 25; ++round) {
      const Vec3 from{random.between(0, 69), random.between(0, 13)};
      const Vec3 to{random.chance(0.2) ? from.x : random.between(-5, 75),
                    random.chance(0.3) ? from.y : random.between(-2, 16)};
      BOOST_TEST_REQUIRE(grid.cast({from, &filter, radius}, from).blocked == (depth(from) > 0));
      if (depth(from) > 0) continue;
      const Cast cast = grid.cast({from, &filter, radius}, to);
      for (int part = 0; part <= 20; ++part)
        BOOST_TEST_REQUIRE(depth(mix(from, cast.end.point, part / 20.0)) < 1e-8);
      if (!cast.blocked) continue;
      ++hits;
      BOOST_TEST(depth(cast.end.point + unit(to - from) * 1e-6) > 0);
      BOOST_TEST(dot(cast.normal, Vec2{to.x - from.x, to.y - from.y}) < 0);
    }
  }
  BOOST_TEST(hits > 100U);
}

BOOST_AUTO_TEST_CASE(a_line_that_keeps_clear_has_room_and_no_slack) {
  std::size_t corners = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const auto navigator = cluttered_grid(random, 24, 0.2);
    const Grid& grid = navigator->grid();
    Path path;
    if (!has_path(navigator->find({.start = End::node(random.below(336)),
                                   .goal = End::node(random.below(336)),
                                   .any_angle = true,
                                   .keep_clear = true},
                                  path)))
      continue;
    BOOST_TEST(length_along(path.points) <= path.cost + 1e-9);
    BOOST_TEST((path.points.front() == path.entry && path.points.back() == path.exit));
    for (std::size_t at = 1; at < path.points.size(); ++at) {
      BOOST_TEST_REQUIRE(grid.has_room(path.points[at - 1], path.points[at], nullptr, 0.5));
      if (at + 1 == path.points.size()) continue;
      const auto towards = [&](std::size_t other) {
        return path.points[at] + unit(path.points[other] - path.points[at]) * 0.1;
      };
      BOOST_TEST(depth_in_walls(grid, mix(towards(at - 1), towards(at + 1), 0.5), 0.5, 0) > 0);
      ++corners;
    }
  }
  BOOST_TEST(corners > 500U);
}

BOOST_AUTO_TEST_CASE(one_alone_arrives_under_every_rule_with_terrain_and_curves) {
  const Owned<Smoother> smoother = must(builtin_registry().create<Smoother>("bezier-quadratic", {}));
  std::size_t journeys = 0;
  for (std::uint64_t seed = 0; seed < 160; ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      Random random(seed);
      const auto navigator = cluttered_grid(random, 24, 0.22);
      Grid& grid = navigator->grid();
      const auto rule = static_cast<Diagonal>(seed % 4);
      must(grid.set_rules({rule}));
      for (int swamps = seed % 3 == 0 ? 30 : 0; swamps > 0; --swamps)
        must(grid.set_cost({static_cast<int>(random.below(24)), static_cast<int>(random.below(14))}, 4));
      Path path;
      if (!has_path(navigator->find({End::node(random.below(336)), End::node(random.below(336))}, path)))
        continue;
      Crowd crowd(*navigator);
      const AgentId agent = must(crowd.add(path.entry, {.speed = 2,
                                                        .smoother = seed % 5 == 0 ? smoother.get() : nullptr,
                                                        .any_angle = random.chance(0.5),
                                                        .radius = 0.5}));
      must(crowd.set_goal(agent, Goal::at(path.exit)));
      for (double time = 0; time < 0.8 * length_along(path.points) + 0.2; time += 0.05) {
        must(crowd.update(0.05));
        if (rule != Diagonal::always)
          BOOST_TEST_REQUIRE(depth_in_walls(grid, must(crowd.info(agent)).position, 0.5, 0) < 1e-8);
      }
      BOOST_TEST((crowd.poll() == AgentEvent{agent, Event::arrived}));
      BOOST_TEST(distance(must(crowd.info(agent)).position, path.exit) < 1e-8);
      ++journeys;
    }
  BOOST_TEST(journeys > 60U);
}

BOOST_AUTO_TEST_CASE(each_size_takes_the_gap_that_fits_it_and_any_can_chase_any) {
  on_each_ground(30, 20, [](Arena& arena) {
    for (const CellRect wall : {CellRect{15, 0, 1, 3}, {15, 4, 1, 11}, {15, 18, 1, 2}}) arena.build(wall);
    const AgentId small = arena.send({10, 3}, {29, 0});
    const AgentId large = arena.add({5, 3}, {.speed = 3, .radius = 1.5});
    const AgentId huge = arena.send({5, 12}, {24, 12}, {.speed = 2, .radius = 2});
    must(arena.crowd->set_goal(large, Goal::agent(small)));
    BOOST_TEST(arena.run_until_rest(40));
    BOOST_TEST(must(arena.crowd->info(small)).travelled < 21);
    BOOST_TEST(must(arena.crowd->info(large)).travelled > 30);
    BOOST_TEST((arena.state(large) == AgentState::arrived && arena.state(huge) == AgentState::unreachable));
    BOOST_TEST(distance(arena.position(large), arena.position(small)) < 2.5);
    BOOST_TEST((arena.kept_off_walls() && arena.deepest_overlap == 0));
  });
}

BOOST_AUTO_TEST_CASE(a_building_is_walked_round_and_out_of) {
  on_each_ground(30, 20, [](Arena& arena) {
    const std::vector<AgentId> block = arena.add_block({3, 7}, 4, 4);
    const AgentId bystander = arena.add({6, 3.5});
    for (const AgentId agent : block)
      must(arena.crowd->set_goal(agent, Goal::at(arena.position(agent) + Vec3{20, 0})));
    arena.run(1);
    arena.build({16, 4, 2, 12});
    arena.build({5, 2, 4, 8});
    arena.run(4);
    arena.deepest_in_wall = 0;
    BOOST_TEST(arena.run_until_rest(40));
    BOOST_TEST(arena.events[Event::arrived] == block.size());
    BOOST_TEST(arena.events[Event::blocked] > 0U);
    BOOST_TEST(distance(arena.position(bystander), {6, 3.5}) < 3);
    BOOST_TEST((arena.kept_off_walls() && arena.deepest_overlap == 0 && arena.most_haste <= 1 + 1e-9));
  });
}

BOOST_AUTO_TEST_CASE(holders_stay_and_a_jam_at_them_gives_a_way_round) {
  on_each_ground(30, 20, [](Arena& arena) {
    for (const CellRect wall : {CellRect{15, 0, 1, 9}, {15, 11, 1, 4}, {15, 18, 1, 2}}) arena.build(wall);
    for (const double y : {9, 10}) arena.add({15, y}, {.radius = 0.5, .hold = true});
    const std::vector<Vec3> posts = arena.positions();
    const AgentId walker = arena.send({5, 9.5}, {25, 9.5});
    BOOST_TEST(arena.run_until_rest(30));
    BOOST_TEST(distance(arena.position(walker), {25, 9.5}) < 1e-6);
    BOOST_TEST(arena.events[Event::stuck] == 1U);
    BOOST_TEST(arena.events[Event::replanned] == 1U);
    BOOST_TEST((arena.position(arena.agents[0]) == posts[0] && arena.position(arena.agents[1]) == posts[1]));

    arena.build({15, 15, 1, 3});
    must(arena.crowd->set_goal(walker, Goal::at({5, 9.5})));
    BOOST_TEST(!arena.run_until_rest(15));
    BOOST_TEST(arena.events[Event::stuck] >= 3U);
    for (const AgentId holder : {arena.agents[0], arena.agents[1]})
      must(arena.crowd->configure(holder, {.radius = 0.5}));
    BOOST_TEST(arena.run_until_rest(20));
    BOOST_TEST((arena.kept_off_walls() && arena.deepest_overlap == 0));
  });
}

BOOST_AUTO_TEST_CASE(many_that_are_sent_to_one_point_come_to_rest_round_it) {
  on_each_ground(40, 30, [](Arena& arena) {
    for (const AgentId agent : arena.add_block({2, 10}, 7, 7))
      must(arena.crowd->set_goal(agent, Goal::at({28, 15})));
    BOOST_TEST(arena.run_until_rest(50));
    arena.run(10);
    const std::vector<Vec3> settled = arena.positions();
    arena.run(2);
    BOOST_TEST((arena.positions() == settled));
    for (const Vec3 place : settled) BOOST_TEST(distance(place, {28, 15}) < 7);
    BOOST_TEST((arena.events[Event::arrived] == 49 && arena.deepest_overlap == 0));
  });
}

BOOST_AUTO_TEST_CASE(a_queue_takes_each_kind_of_link) {
  for (const Crossing crossing : {Crossing::walk, Crossing::instant, Crossing::manual})
    on_each_ground(30, 12, [&](Arena& arena) {
      arena.build({14, 0, 2, 12});
      const LinkId link = arena.link({11, 6}, {18, 6}, crossing);
      arena.add({18, 6});
      const std::vector<AgentId> block = arena.add_block({2, 3}, 3, 3);
      for (const AgentId agent : block)
        must(arena.crowd->set_goal(agent, Goal::at(arena.position(agent) + Vec3{21, 0})));
      for (int round = 0; round < 60 && !arena.run_until_rest(1); ++round)
        for (const AgentId agent : block)
          if (must(arena.crowd->info(agent)).link == link) must(arena.crowd->finish_link(agent));
      BOOST_TEST(arena.events[Event::arrived] == 9U, name_of(crossing));
      BOOST_TEST(arena.events[Event::link_left] == (crossing == Crossing::walk ? 0U : 9U));
      BOOST_TEST(arena.deepest_overlap == 0);
      BOOST_TEST((arena.kept_off_walls() || crossing == Crossing::walk));
    });
}

BOOST_AUTO_TEST_CASE(a_ring_round_a_teleport_pours_through_it) {
  on_each_ground(40, 20, [](Arena& arena) {
    arena.build({19, 0, 2, 20});
    arena.link({9, 10}, {28, 10}, Crossing::instant);
    const AgentOptions rider{.speed = 6, .radius = 0.5, .acceleration = 20};
    must(arena.crowd->set_group_goal(arena.add_block({4.5, 5.5}, 7, 7, rider), Goal::at({34, 10})));
    arena.run(13);
    BOOST_TEST(arena.events[Event::link_left] == 49U);
    BOOST_TEST((arena.run_until_rest(20) && arena.deepest_overlap == 0 && arena.kept_off_walls()));
  });
}

BOOST_AUTO_TEST_CASE(acceleration_priority_and_groups_each_show) {
  on_each_ground(40, 20, [](Arena& arena) {
    const AgentId slow = arena.send({2, 2}, {30, 2}, {.speed = 4, .radius = 0.5, .acceleration = 2});
    double speed = 0;
    while (arena.state(slow) != AgentState::arrived && arena.elapsed < 20) {
      arena.step();
      const double now = length(must(arena.crowd->info(slow)).velocity);
      BOOST_TEST_REQUIRE(std::abs(now - std::exchange(speed, now)) <= (now > 0 ? 0.1 + 1e-9 : 0.3));
    }
    BOOST_TEST(close(arena.elapsed, 28.0 / 4 + 4.0 / 2, 0.03));

    const AgentId king = arena.send({2, 8}, {30, 8}, {.speed = 2, .radius = 0.5, .priority = 1});
    const AgentId pawn = arena.send({30, 8}, {2, 8});
    BOOST_TEST(arena.run_until_rest(20));
    BOOST_TEST(must(arena.crowd->info(king)).travelled - 28 <
               (must(arena.crowd->info(pawn)).travelled - 28) / 2);
    BOOST_TEST(arena.deepest_overlap == 0);

    arena.send({2, 14}, {30, 14}, {.speed = 2, .radius = 0.5, .groups = 2});
    const AgentId ghost = arena.send({30, 14}, {2, 14}, {.speed = 2, .radius = 0.5, .avoids = 1});
    BOOST_TEST(arena.run_until_rest(20));
    BOOST_TEST((arena.deepest_overlap > 0.8 && close(must(arena.crowd->info(ghost)).travelled, 28)));
  });
}

BOOST_AUTO_TEST_CASE(a_driven_agent_pushes_through_and_slides_along_walls) {
  on_each_ground(20, 12, [](Arena& arena) {
    arena.add_block({6, 2}, 3, 3);
    const AgentId player = arena.add({2, 2}, {.speed = 3, .radius = 0.5});
    must(arena.crowd->set_velocity(player, {2, 1}));
    arena.run(0.25);
    BOOST_TEST(distance(must(arena.crowd->info(player)).velocity, {2, 1}) < 1e-9);
    arena.run(20);
    BOOST_TEST(distance(arena.position(player), {19, 11}) < 2e-3);
    must(arena.crowd->set_goal(player, Goal::at({15, 2})));
    BOOST_TEST(arena.run_until_rest(10));
    arena.run(1);
    BOOST_TEST(distance(arena.position(player), {15, 2}) < 1e-6);
    BOOST_TEST((arena.kept_off_walls() && arena.deepest_overlap == 0));
  });
}

BOOST_AUTO_TEST_CASE(in_an_isometric_view_bodies_are_round_on_the_ground) {
  const auto navigator = must(MeshNavigator::create(builtin_registry(), {.radius = 0.5, .y_scale = 0.5}));
  must(navigator->mesh().add_outline(Shape::box({}, {20, 10})));
  navigator->mesh().rebuild();
  Crowd crowd(*navigator);
  const std::array agents{must(crowd.add({10, 5}, {.radius = 0.5})),
                          must(crowd.add({10, 5.3}, {.radius = 0.5}))};
  must(crowd.update(5));
  const double apart = must(crowd.info(agents[1])).position.y - must(crowd.info(agents[0])).position.y;
  BOOST_TEST((apart >= 0.5 && apart < 0.7), apart);
}

BOOST_AUTO_TEST_CASE(agents_that_all_differ_share_few_meshes) {
  CountingHeap heap;
  Arena arena(WorldKind::mesh, 200, 200, Memory(heap));
  Random random(1);
  arena.scatter(random, 150, 3);
  const auto memory_after_adding = [&](int count) {
    for (; count > 0; --count)
      arena.add(arena.free_place(random, 1, arena.positions()), {.radius = random.between(0.5, 1)});
    must(arena.crowd->set_budget({}));
    arena.step();
    return heap.in_use.load();
  };
  const std::size_t with_eight = memory_after_adding(8);
  BOOST_TEST(memory_after_adding(100) < 3 * with_eight);
}

BOOST_AUTO_TEST_CASE(on_a_graph_they_queue_behind_their_own_and_pass_the_rest) {
  const auto navigator = must(WaypointNavigator::create(builtin_registry()));
  must(navigator->graph().add_edge(
      {must(navigator->graph().add_node({0, 0})), must(navigator->graph().add_node({30, 0}))}));
  Crowd crowd(*navigator);
  const std::array agents{must(crowd.add({0, 0}, {.speed = 5, .radius = 0.5})),
                          must(crowd.add({4, 0}, {.speed = 2, .radius = 0.5})),
                          must(crowd.add({30, 0}, {.speed = 2, .radius = 0.5}))};
  for (const AgentId agent : agents) must(crowd.set_goal(agent, Goal::node(agent == agents[2] ? 0 : 1)));
  for (int step = 0; step < 320; ++step) {
    must(crowd.update(0.05));
    const Vec3 gap = must(crowd.info(agents[1])).position - must(crowd.info(agents[0])).position;
    BOOST_TEST_REQUIRE((gap.x >= 1 && gap.y == 0));
  }
  for (const AgentId agent : agents) BOOST_TEST((must(crowd.info(agent)).state == AgentState::arrived));
  BOOST_TEST(must(crowd.info(agents[0])).position.x > 28.5);
  BOOST_TEST((must(crowd.node_of(agents[0])) == 1 && must(crowd.node_of(agents[2])) == 0));
}

BOOST_AUTO_TEST_CASE(on_a_graph_a_throng_never_locks) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const auto navigator = lattice(7, seed % 2 == 0);
    Crowd crowd(*navigator);
    Random random(seed);
    std::vector<AgentId> agents;
    for (int count = 0; count < 60; ++count) {
      agents.push_back(
          must(crowd.add(*navigator->world().position_of(random.below(49)), {.speed = 2, .radius = 0.4})));
      must(crowd.set_goal(agents.back(), Goal::node(random.below(49))));
    }
    for (int step = 0; step < 600; ++step) must(crowd.update(0.05));
    for (const AgentId agent : agents) BOOST_TEST((must(crowd.info(agent)).state == AgentState::arrived));
  }
}

BOOST_AUTO_TEST_CASE(on_a_zone_they_follow_the_straightened_line) {
  const auto navigator = lattice(20, true, 0.25);
  ZoneSurface zone;
  must(zone.price_walls(navigator->graph(), {.penalty = 1}));
  const Vec3 start{2, 2, 0.5};
  const Vec3 goal{16, 8, 4};
  for (const double radius : {0.0, 0.5}) {
    Crowd crowd(*navigator);
    must(crowd.set_zone(&zone));
    const AgentId agent = must(crowd.add(start, {.speed = 2, .radius = radius}));
    must(crowd.set_goal(agent, Goal::at(goal)));
    for (int step = 0; step < 200; ++step) {
      must(crowd.update(0.05));
      const Vec3 place = must(crowd.info(agent)).position;
      BOOST_TEST_REQUIRE(distance(place, mix(start, goal, nearest_fraction(start, goal, place))) < 1e-6);
    }
    BOOST_TEST(close(must(crowd.info(agent)).travelled, distance(start, goal)));
  }
}

BOOST_AUTO_TEST_CASE(those_near_a_point_are_those_that_a_scan_finds) {
  on_each_ground(60, 60, [](Arena& arena) {
    Random random(5);
    for (int count = 0; count < 150; ++count)
      arena.send(arena.free_place(random, 1), arena.free_place(random, 1),
                 {.speed = 3, .radius = 0.5 * random.below(3)});
    for (int round = 0; round < 30; ++round) {
      arena.step();
      const Vec3 point{random.between(-10, 70), random.between(-10, 70)};
      const double reach = round == 0 ? infinity : random.between(0, 30);
      std::vector<AgentId> expected = arena.agents;
      std::erase_if(expected, [&](AgentId agent) { return distance(arena.position(agent), point) > reach; });
      std::ranges::sort(expected, {}, [&](AgentId agent) { return distance(arena.position(agent), point); });
      Vector<AgentId> found;
      must(arena.crowd->find_near(point, reach, found));
      BOOST_TEST(found == expected, boost::test_tools::per_element());
    }
  });
}

BOOST_AUTO_TEST_CASE(options_that_cannot_apply_are_refused) {
  Arena arena(WorldKind::grid, 20, 20);
  const auto refusal = [&](const AgentOptions& options) {
    return arena.crowd->add({5, 5}, options).error().message;
  };
  BOOST_TEST(refusal({.radius = -1}) == "a radius must be 0, or a finite number from 0.000001, not -1");
  BOOST_TEST(refusal({.radius = 9}) == "on a grid a radius is at most 8, not 9");
  BOOST_TEST(refusal({.size = 3, .radius = 1}) == "a radius of 1 means a size of 2, not 3");
  BOOST_TEST(refusal({.hold = true}) == "acceleration, priority, hold, groups and avoids need a radius");
  BOOST_TEST(refusal({.radius = 1, .acceleration = 0}) == "an acceleration must be above 0, not 0");
  BOOST_TEST(!arena.crowd->set_velocity(arena.add({5, 5}, {}), {1, 0}));
  BOOST_TEST(arena.crowd->use_avoidance("orca").error().message ==
             "there is no avoidance plugin 'orca'; choose from give-way, none");
  BOOST_TEST(arena.crowd->stats().agents == 1U);
}

BOOST_AUTO_TEST_SUITE_END()
