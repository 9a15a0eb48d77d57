// What every avoidance plugin must do, and what those must that promise to keep agents apart.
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

/// Calls `check(arena, keeps_apart)` for each plugin on each kind of ground.
template <class Check>
void in_each_arena(int width, int height, Check check) {
  for (const Plugin& plugin : plugins_of(Avoidance::interface_name))
    for (const WorldKind kind : open_grounds) BOOST_TEST_CONTEXT(plugin.name << " on a " << kind_name(kind)) {
        Arena arena(kind, width, height);
        must(arena.crowd->use_avoidance(plugin.name));
        check(arena, must(registry_under_test().create<Avoidance>(plugin.name, {}))->keeps_apart());
      }
}

void check_promises(Arena& arena, bool keeps_apart) {
  BOOST_TEST(arena.kept_off_walls(), "one was " << arena.deepest_in_wall << " deep in a wall");
  BOOST_TEST(arena.most_haste <= 1 + 1e-9);
  if (keeps_apart) BOOST_TEST(arena.deepest_overlap <= 1e-12);
}

void check_arrival(Arena& arena, bool keeps_apart, std::size_t walkers, double most_seconds,
                   double step = 0.05) {
  BOOST_TEST(arena.run_until_rest(most_seconds, step));
  BOOST_TEST(arena.events[AgentEvent::Kind::arrived] == walkers);
  check_promises(arena, keeps_apart);
}

} // namespace

BOOST_AUTO_TEST_SUITE(avoiding)

BOOST_AUTO_TEST_CASE(mixed_sizes_and_speeds_cross_seeded_rooms_at_any_step) {
  for (std::uint64_t seed = 1; seed <= scenes(4); ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      in_each_arena(40, 32, [&](Arena& arena, bool keeps_apart) {
        Random random(seed);
        arena.scatter(random, 25, 2);
        std::vector<Vec3> goals;
        for (int count = 0; count < 30; ++count) {
          const AgentOptions options{.speed = random.between(1, 4),
                                     .any_angle = random.chance(0.7),
                                     .radius = 0.25 * (1 + random.below(4)),
                                     .acceleration = random.chance(0.3) ? 6 : infinity};
          goals.push_back(arena.free_place(random, 1, goals));
          arena.send(arena.free_place(random, 1, arena.positions()), goals.back(), options);
        }
        check_arrival(arena, keeps_apart, goals.size(), 200, std::array{0.05, 1.0 / 60, 0.4, 3.0}[seed % 4]);
      });
    }
}

BOOST_AUTO_TEST_CASE(two_groups_pass_each_other_in_a_door) {
  for (std::uint64_t seed = 1; seed <= scenes(3); ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      in_each_arena(41, 14, [&](Arena& arena, bool keeps_apart) {
        Random random(seed);
        // One of these is just as wide as the agents.
        arena.divide(20, 1 + static_cast<int>(random.below(9)), 1 + static_cast<int>(seed % 3));
        for (int at = 0; at < 24; ++at) {
          const Vec3 start = Vec3{10 + random.between(0, 0.3), 3} + centre_of({at / 2 % 3, at / 6}) * 2;
          const Vec3 opposite{40 - start.x, start.y};
          const AgentOptions options{.speed = 2, .any_angle = seed % 2 == 0, .radius = 0.5};
          at % 2 == 0 ? arena.send(start, opposite + Vec3{7, 0}, options)
                      : arena.send(opposite, start - Vec3{7, 0}, options);
        }
        check_arrival(arena, keeps_apart, 24, 150);
      });
    }
}

BOOST_AUTO_TEST_CASE(exactly_head_on_and_in_a_corridor_for_one) {
  in_each_arena(30, 9, [](Arena& arena, bool keeps_apart) {
    arena.send({2, 4}, {27, 4});
    arena.send({27, 4}, {2, 4});
    check_arrival(arena, keeps_apart, 2, 15);
    for (const int y : {0, 5}) arena.build({10, y, 10, 4});
    must(arena.crowd->set_goal(arena.agents[0], Goal::at({2, 4})));
    must(arena.crowd->set_goal(arena.agents[1], Goal::at({27, 4})));
    check_arrival(arena, keeps_apart, 4, 40);
  });
}

BOOST_AUTO_TEST_CASE(those_at_rest_give_way_go_back_and_then_stand_still) {
  in_each_arena(30, 6, [](Arena& arena, bool keeps_apart) {
    arena.add_block({10, 0.25}, 5, 4);
    const std::vector<Vec3> homes = arena.positions();
    arena.send({2, 2.5}, {27, 2.5}, {.speed = 2, .radius = 1});
    check_arrival(arena, keeps_apart, 1, 40);
    arena.run(8);
    const std::vector<Vec3> settled = arena.positions();
    std::size_t back = 0;
    for (std::size_t at = 0; at < homes.size(); ++at) back += distance(settled[at], homes[at]) < 1e-6 ? 1 : 0;
    BOOST_TEST(back >= homes.size() * 3 / 4);
    arena.run(2);
    BOOST_TEST((arena.positions() == settled));
  });
}

BOOST_AUTO_TEST_CASE(a_pile_parts_smoothly_even_in_a_corner) {
  for (const Vec3 spot : {Vec3{15, 15}, Vec3{0, 0}})
    in_each_arena(30, 30, [&](Arena& arena, bool keeps_apart) {
      for (int count = 0; count < 40; ++count) arena.add(spot);
      arena.run(20);
      const std::vector<Vec3> parted = arena.positions();
      arena.deepest_overlap = 0;
      arena.run(1);
      check_promises(arena, keeps_apart);
      BOOST_TEST((arena.positions() == parted));
    });
}

BOOST_AUTO_TEST_CASE(any_time_is_fine) {
  in_each_arena(30, 12, [](Arena& arena, bool keeps_apart) {
    arena.divide(15, 5, 2);
    for (const AgentId agent : arena.add_block({2, 2}, 3, 3))
      must(arena.crowd->set_goal(agent, Goal::at(arena.position(agent) + Vec3{20, 0})));
    for (const double seconds : {0.0, 1e-300, 1e-3, 1.0, 1e300}) arena.step(seconds);
    check_arrival(arena, keeps_apart, 9, 1e303, 1e300);
  });
}

BOOST_AUTO_TEST_CASE(a_saved_crowd_goes_on_as_it_would_have) {
  in_each_arena(30, 12, [](Arena& arena, bool /*keeps_apart*/) {
    arena.divide(15, 5, 2);
    must(arena.crowd->set_group_goal(arena.add_block({2, 2}, 4, 5), Goal::at({24, 6})));
    arena.run(6);
    Vector<std::uint8_t> bytes;
    must(arena.crowd->save(bytes));
    arena.run(6);
    const std::vector<Vec3> expected = arena.positions();
    arena.crowd.emplace(must(Crowd::load(*arena.navigator, bytes)).crowd);
    BOOST_TEST((arena.positions() != expected));
    arena.run(6);
    BOOST_TEST((arena.positions() == expected));
  });
}

BOOST_AUTO_TEST_SUITE_END()
