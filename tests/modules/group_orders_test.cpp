// One order for many: shared searches, and a place for each.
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

/// Until all have a path.
std::uint64_t work_to_set_out(Arena& arena) {
  std::uint64_t work = 0;
  for (; arena.crowd->stats().waiting > 0; work += arena.crowd->stats().work) arena.step(0);
  return work;
}

void check_at_rest(Arena& arena) {
  arena.run(10);
  const std::vector<Vec3> settled = arena.positions();
  arena.run(1);
  BOOST_TEST((arena.positions() == settled));
  BOOST_TEST(arena.deepest_overlap == 0);
}

} // namespace

BOOST_AUTO_TEST_SUITE(group_orders)

BOOST_AUTO_TEST_CASE(a_group_keeps_its_order_and_stands_compactly) {
  for (const WorldKind kind : open_grounds) {
    Arena arena(kind, 60, 30);
    const std::vector<AgentId> block =
        arena.add_block({3, 9}, 8, 8, {.speed = 2, .any_angle = true, .radius = 0.5});
    const std::vector<Vec3> starts = arena.positions();
    const Vec3 goal{45, 15};
    for (int frame = 0; frame < 100; ++frame, arena.step())
      must(arena.crowd->set_group_goal(block, Goal::at(goal)));
    BOOST_TEST(arena.run_until_rest(19));
    check_at_rest(arena);
    BOOST_TEST(arena.events[Event::arrived] == block.size());
    BOOST_TEST(arena.events[Event::replanned] + arena.events[Event::stuck] == 0U);
    const std::vector<Vec3> ends = arena.positions();
    for (std::size_t a = 0; a < ends.size(); ++a) {
      BOOST_TEST(distance(ends[a], goal) < 5.5);
      for (std::size_t b = 0; b < a; ++b)
        if (distance(starts[a], starts[b]) > 2.2)
          BOOST_TEST_REQUIRE(dot(starts[a] - starts[b], ends[a] - ends[b]) > 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(mixed_groups_cross_seeded_rooms_under_edits) {
  for (std::uint64_t seed = 1; seed <= scenes(4); ++seed)
    for (const WorldKind kind : open_grounds) BOOST_TEST_CONTEXT(kind_name(kind) << ", seed " << seed) {
        Arena arena(kind, 60, 40);
        Random random(seed);
        arena.scatter(random, 30, 3);
        for (int count = 0; count < 30; ++count)
          arena.add(arena.free_place(random, 1, arena.positions()),
                    {.speed = random.between(2, 4),
                     .any_angle = true,
                     .radius = std::array{0.3, 0.5, 1.0}[random.below(3)]});
        std::size_t arrivals = 0;
        for (int order = 0; order < 2; ++order) {
          const Vec3 goal = arena.free_place(random, 1);
          must(arena.crowd->set_group_goal(arena.agents, Goal::at(goal)));
          arena.run(1);
          const Vec3 site = arena.free_place(random, 1.5, arena.positions());
          arena.build({static_cast<int>(site.x), static_cast<int>(site.y)});
          arena.run(1);
          arena.demolish_last();
          BOOST_TEST(arena.run_until_rest(90));
          BOOST_TEST(arena.events[Event::arrived] == (arrivals += 30));
          for (const Vec3 place : arena.positions()) BOOST_TEST(distance(place, goal) < 14);
          check_at_rest(arena);
        }
      }
}

BOOST_AUTO_TEST_CASE(it_takes_a_small_part_of_the_work_of_single_orders) {
  for (const WorldKind kind : open_grounds) {
    std::array<std::uint64_t, 2> work{};
    std::array<double, 2> way{};
    for (const bool as_group : {false, true}) {
      Arena arena(kind, 120, 60);
      arena.build({75, 0, 1, 50});
      for (int post = 0; post < 200; ++post)
        arena.build({25 + post / 12 * 3, 2 + post % 12 * 4 + post / 12 % 3});
      if (!arena.is_mesh()) must(arena.navigator->use("search", "astar"));
      const std::vector<AgentId> block =
          arena.add_block({3, 20}, 7, 7, {.speed = 2, .any_angle = true, .radius = 0.5});
      arena.run(1);
      for (const AgentId agent : block)
        if (!as_group) must(arena.crowd->set_goal(agent, Goal::at({110, 30})));
      if (as_group) must(arena.crowd->set_group_goal(block, Goal::at({110, 30})));
      work[as_group ? 1 : 0] = work_to_set_out(arena);
      for (const AgentId agent : block) way[as_group ? 1 : 0] += must(arena.crowd->info(agent)).distance_left;
    }
    BOOST_TEST(work[1] < work[0] / 10);
    BOOST_TEST((way[1] > 0.99 * way[0] && way[1] < 1.1 * way[0]), way[1] / way[0]);
  }
}

BOOST_AUTO_TEST_CASE(a_group_rounds_a_corner_abreast) {
  for (const WorldKind kind : open_grounds) {
    Arena arena(kind, 90, 90);
    arena.build({0, 30, 60, 60});
    const std::vector<AgentId> block =
        arena.add_block({5, 8}, 12, 12, {.speed = 2, .any_angle = true, .radius = 0.5});
    must(arena.crowd->set_group_goal(block, Goal::at({72, 75})));
    BOOST_TEST(arena.run_until_rest(100));
    BOOST_TEST(arena.elapsed < 66, arena.elapsed << " s; in single file it takes 90");
  }
}

BOOST_AUTO_TEST_CASE(places_line_a_corridor_and_stay_on_the_near_side_of_a_wall) {
  for (const WorldKind kind : open_grounds) {
    Arena arena(kind, 40, 21);
    arena.build({15, 0, 25, 9});
    arena.build({15, 11, 25, 1});
    must(arena.crowd->set_group_goal(arena.add_block({2, 7}, 4, 4), Goal::at({34, 10})));
    BOOST_TEST(arena.run_until_rest(60));
    check_at_rest(arena);
    for (const Vec3 place : arena.positions()) BOOST_TEST((place.x > 24 && place.y < 10.01));
  }
}

BOOST_AUTO_TEST_CASE(a_door_that_opens_or_shuts_turns_the_whole_group) {
  for (const WorldKind kind : open_grounds) {
    Arena arena(kind, 100, 60);
    arena.build({50, 0, 1, 5});
    arena.build({50, 9, 1, 47});
    arena.build({50, 5, 1, 4});
    const std::vector<AgentId> block = arena.add_block({3, 4}, 3, 3);
    const auto longest_way = [&] {
      arena.run(1);
      double longest = 0;
      for (const AgentId agent : block)
        longest = std::max(longest, must(arena.crowd->info(agent)).distance_left);
      return longest;
    };
    must(arena.crowd->set_group_goal(block, Goal::at({95, 7})));
    BOOST_TEST(longest_way() > 130);
    arena.demolish_last();
    BOOST_TEST(longest_way() < 95);
    arena.build({50, 5, 1, 4});
    arena.build({50, 56, 1, 4});
    BOOST_TEST(longest_way() == 0);
    BOOST_TEST((arena.events[Event::blocked] == 9 && arena.events[Event::unreachable] == 9));
    arena.demolish_last();
    BOOST_TEST(longest_way() > 120);
    BOOST_TEST(arena.run_until_rest(90));
    BOOST_TEST(arena.events[Event::arrived] == 9U);
  }
}

BOOST_AUTO_TEST_CASE(a_group_chases_an_agent_or_surrounds_an_area) {
  for (const WorldKind kind : open_grounds) {
    Arena arena(kind, 80, 40);
    arena.divide(30, 18, 3);
    arena.build({60, 5, 3, 3});
    const std::vector<AgentId> pack = arena.add_block({3, 4}, 4, 4, {.speed = 3, .radius = 0.5});
    const AgentId prey = arena.send({40, 5}, {70, 33}, {.speed = 1.5, .radius = 0.5});
    must(arena.crowd->set_group_goal(pack, {.kind = Goal::Kind::agent, .id = prey, .keep = true}));
    arena.run(50);
    BOOST_TEST(arena.run_until_rest(20));
    for (const AgentId agent : pack) BOOST_TEST(distance(arena.position(agent), arena.position(prey)) < 5.5);
    must(arena.crowd->set_group_goal(pack, {.point = {61, 6}, .within = 5}));
    BOOST_TEST(arena.run_until_rest(40));
    for (const AgentId agent : pack)
      BOOST_TEST((arena.state(agent) == AgentState::arrived && distance(arena.position(agent), {61, 6}) < 8));
    check_at_rest(arena);
  }
}

BOOST_AUTO_TEST_CASE(agents_without_a_radius_and_on_graphs_get_places_too) {
  const auto check_places = [](Crowd& crowd, const std::vector<AgentId>& agents, Vec3 goal, double within) {
    must(crowd.set_group_goal(agents, Goal::at(goal)));
    for (int step = 0; step < 100; ++step) must(crowd.update(0.5));
    for (const AgentId agent : agents) {
      const AgentInfo info = must(crowd.info(agent));
      Vector<AgentId> near;
      must(crowd.find_near(info.position, 1, near));
      BOOST_TEST(
          (info.state == AgentState::arrived && near.size() == 1 && distance(info.position, goal) < within));
    }
  };
  for (const WorldKind kind : open_grounds) {
    Arena arena(kind, 40, 20);
    arena.divide(15, 3, 2);
    for (int count = 0; count < 12; ++count) arena.add({3, 10}, {.speed = 2});
    check_places(*arena.crowd, arena.agents, {30, 10}, 2.5);
  }
  const auto star = must(WaypointNavigator::create(builtin_registry()));
  must(star->graph().add_node({}));
  for (const Vec3 tip : {Vec3{20, 0}, Vec3{0, 20}, Vec3{-20, 0}})
    must(star->graph().add_edge({0, must(star->graph().add_node(tip))}));
  Crowd crowd(*star);
  std::vector<AgentId> agents;
  agents.reserve(9);
  for (int count = 0; count < 9; ++count) agents.push_back(must(crowd.add({10.0 + count, 0}, {.speed = 2})));
  check_places(crowd, agents, {}, 4);
}

BOOST_AUTO_TEST_CASE(a_bad_order_changes_nothing_and_members_may_leave) {
  Arena arena(WorldKind::grid, 40, 20);
  std::vector<AgentId> block = arena.add_block({3, 4}, 3, 3);
  BOOST_TEST(!arena.crowd->set_group_goal(std::vector<AgentId>{block[0], 12345}, Goal::at({30, 10})));
  BOOST_TEST(!arena.crowd->set_group_goal(block, Goal::agent(block[4])));
  BOOST_TEST((arena.state(block[0]) == AgentState::idle));
  block.push_back(block[0]);
  must(arena.crowd->set_group_goal(block, Goal::at({30, 10})));
  arena.run(1);
  must(arena.crowd->stop(block[0]));
  must(arena.crowd->set_goal(block[1], Goal::at({3, 17})));
  must(arena.crowd->configure(block[2], {.speed = 2, .radius = 0.4}));
  must(arena.crowd->remove(block[8]));
  arena.agents.pop_back();
  arena.build({20, 0, 1, 15});
  BOOST_TEST(arena.run_until_rest(30));
  BOOST_TEST(arena.events[Event::arrived] == 7U);
  BOOST_TEST(distance(arena.position(block[2]), {30, 10}) < 3);
}

BOOST_AUTO_TEST_SUITE_END()
