// What is particular to weighted jumps, to landmarks and hierarchies on grids, and to auto's choice between
// them.
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// Walls, swamps and a net of roads.
struct Country : TerrainPair {
  Country(std::string_view search, int side, std::uint64_t seed = 1)
      : TerrainPair(seed, side, side, {search, "none"}) {
    clutter(0.08);
    for (int swamps = side / 8; swamps > 0; --swamps) set_cost(area(12), random.chance(0.5) ? 3 : 1.3);
    for (int line = 9; line + 2 < side; line += 23) {
      set_cost({line, 0, 2, side}, 0.5);
      set_cost({0, line, side, 2}, 0.7);
    }
  }

  [[nodiscard]] std::string active(const Unit& unit = {}) const {
    return std::string(navigator->search_state(request_for({}, {}, unit)).active);
  }

  /// Of the same queries each time.
  std::uint64_t expanded() {
    Random own(5);
    Path path;
    std::uint64_t sum = 0;
    for (int query = 0; query < 40; ++query) {
      const auto end = [&] { return End::near(centre_of(grid.cell_of(own.below(grid.cell_count())))); };
      navigator->find({end(), end()}, path);
      sum += path.expanded;
    }
    return sum;
  }

  void check(const Unit& unit = {}) {
    for (int starts = 0; starts < 3; ++starts) BOOST_TEST_REQUIRE(fault_from(cell(), unit, 20) == "");
  }

  void run_frames(int count) {
    for (; count > 0; --count) {
      Budget frame(2000);
      navigator->update(frame);
    }
  }
};

} // namespace

BOOST_AUTO_TEST_SUITE(terrain_searches)

BOOST_AUTO_TEST_CASE(sweeps_that_heed_each_other_lose_no_path) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Country country(seed % 2 == 0 ? "jps-weighted" : "landmarks", 44, seed);
    country.set_rules({static_cast<Diagonal>(seed / 2 % 4), seed % 3 == 0 ? 1.2 : square_root_of_two});
    country.navigator->prepare();
    for (int starts = 0; starts < 2; ++starts)
      BOOST_TEST_REQUIRE(country.fault_from(country.cell(), {}, country.grid.cell_count() / 4) == "",
                         "seed " << seed);
  }
}

BOOST_AUTO_TEST_CASE(each_accelerator_expands_far_less_than_the_one_before) {
  Country country("astar", 120);
  std::uint64_t before = country.expanded();
  for (const char* search : {"jps-weighted", "landmarks", "hierarchy"}) {
    must(country.navigator->use("search", search));
    BOOST_TEST_REQUIRE((country.navigator->prepare() && country.active() == search));
    const std::uint64_t now = country.expanded();
    BOOST_TEST(3 * now < 2 * before, search << " expands " << now << " after " << before);
    before = now;
  }
}

BOOST_AUTO_TEST_CASE(one_feature_leaves_a_plain_grid_about_as_fast) {
  for (int feature = 0; feature < 4; ++feature) {
    Country country("auto", 150);
    country.set_cost({0, 0, 150, 150}, 1);
    const std::uint64_t plain = country.expanded();
    if (feature < 2) country.set_cost({70, 70}, feature == 0 ? 3 : 0.5);
    if (feature == 2) must(country.grid.add_link({{3, 140}, {90, 100}, true, 1}));
    if (feature == 3) country.set_rules({Diagonal::one_free});
    BOOST_TEST(country.expanded() < 2 * plain, "feature " << feature);
  }
}

BOOST_AUTO_TEST_CASE(a_sweep_over_a_vast_plain_comes_in_parts) {
  const auto navigator = must(GridNavigator::create(builtin_registry(), 4096, 4096, {"jps-weighted"}));
  const Owned<Finder> finder = navigator->make_finder();
  finder->start({End::at({}), End::at({60, 50})});
  Path path;
  Budget slice(Crowd::default_budget);
  BOOST_TEST((finder->step(slice, path) == Status::success && !slice.spent()));
  BOOST_TEST(close(path.cost, 10 + 50 * square_root_of_two));
}

BOOST_AUTO_TEST_CASE(a_link_that_appears_under_a_jump_is_not_taken_for_it) {
  GridPair pair(0, 40, 40, {"jps-weighted"});
  const Owned<Finder> finder = pair.navigator->make_finder();
  finder->start({End::at({}), End::at({30, 0})});
  Path path;
  Budget slice(1);
  BOOST_TEST_REQUIRE((finder->step(slice, path) == Status::in_progress));
  must(pair.grid.add_link({{10, 0}, {39, 39}, true, 500}));
  slice = {};
  BOOST_TEST((finder->step(slice, path) == Status::success && path.cost == 30 && path.nodes.size() == 31U));
}

BOOST_AUTO_TEST_CASE(jump_tables_outlast_costs_tags_and_links) {
  TerrainPair pair(3, 40, 40, {.cache = "none"});
  pair.clutter(0.15);
  pair.navigator->prepare();
  for (int round = 0; round < 12; ++round) {
    round % 3 == 0 ? pair.paint(2) : round % 3 == 1 ? pair.tag(3) : pair.relink();
    BOOST_TEST(pair.navigator->search_state().active == "jps-plus-bounds");
    BOOST_TEST_REQUIRE(pair.fault_from(pair.cell(), {tastes[3]}, 60) == "");
  }
  BOOST_TEST(!pair.navigator->search_state().reason.empty());
  BOOST_TEST(pair.navigator->search_state(TerrainPair::request_for({}, {}, {.size = 2})).active ==
             "jps-weighted");
}

BOOST_AUTO_TEST_CASE(the_state_names_the_search_that_a_unit_gets_and_why) {
  for (const char* search : {"jps", "jps-plus", "goal-bounds", "hierarchy"}) {
    GridPair pair(0, 8, 8, {search});
    pair.navigator->prepare();
    BOOST_TEST(pair.navigator->search_state().active == search);
    const SearchState state = pair.navigator->search_state(TerrainPair::request_for({}, {}, {.size = 2}));
    BOOST_TEST((state.active != search && !state.reason.empty()), search);
  }
}

BOOST_AUTO_TEST_CASE(landmarks_outlast_buildings_and_are_repaired_after_roads) {
  Country country("landmarks", 100);
  const CellRect site{40, 40, 4, 4};
  country.set_blocked(site, false);
  country.navigator->prepare();
  BOOST_TEST(country.navigator->search_state().table_bytes < 64 * country.grid.free_count());
  for (const bool built : {true, false}) {
    country.set_blocked(site, built);
    BOOST_TEST(country.active() == "landmarks");
    country.check();
  }

  const std::uint64_t fresh = country.expanded();
  country.set_cost({12, 20, 20, 1}, 0.5);
  BOOST_TEST(country.active() == "jps-weighted");
  // Building afresh floods the grid 17 times.
  BOOST_TEST(country.navigator->prepare(Budget(4 * country.grid.free_count())));
  BOOST_TEST(country.active() == "landmarks");
  BOOST_TEST(country.expanded() < fresh + fresh / 4);
  country.check();
}

BOOST_AUTO_TEST_CASE(opening_a_sealed_room_does_not_spoil_the_landmarks) {
  Country country("landmarks", 100);
  country.set_blocked({44, 44, 10, 10}, true);
  country.set_blocked({45, 45, 8, 8}, false);
  country.navigator->prepare();
  const std::uint64_t sealed = country.expanded();
  country.set_blocked({42, 48, 3, 1}, false);
  BOOST_TEST(country.navigator->prepare(Budget(country.grid.free_count())));
  BOOST_TEST(country.expanded() < sealed + sealed / 4);
}

BOOST_AUTO_TEST_CASE(landmarks_that_are_built_under_edits_hold) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Country country("landmarks", 40, seed);
    for (int edits = 0; !country.navigator->prepare(Budget(700)); ++edits)
      if (edits < 40) country.edit(3);
    BOOST_TEST(country.active() == "landmarks");
    country.check(country.any_unit());
  }
}

BOOST_AUTO_TEST_CASE(auto_builds_what_a_game_can_use_in_its_frames) {
  Country country("auto", 64);
  BOOST_TEST(country.active() == "jps-weighted");
  country.run_frames(100);
  BOOST_TEST(country.active() == "landmarks");
  BOOST_TEST(country.navigator->search_state().table_bytes < 128 * country.grid.free_count());
  for (int rounds = 0; rounds < 200 && country.active() == "landmarks"; ++rounds) {
    country.expanded();
    country.run_frames(100);
  }
  BOOST_TEST(country.active() == "hierarchy");
  BOOST_TEST(country.active({.size = 2}) == "landmarks");
  country.check();
  country.check({.size = 2});

  country.set_cost({12, 20, 20, 1}, 0.5);
  country.run_frames(10);
  BOOST_TEST(country.active() == "landmarks");
  country.check();
}

BOOST_AUTO_TEST_CASE(without_frames_the_queries_pay_for_landmarks) {
  Country country("auto", 64);
  for (int rounds = 0; rounds < 10; ++rounds) country.expanded();
  BOOST_TEST(country.active() == "landmarks");
}

BOOST_AUTO_TEST_CASE(a_hierarchy_outlasts_a_door_and_closed_ground) {
  Country country("hierarchy", 48);
  const CellRect door{20, 20, 2, 1};
  country.set_blocked(door, false);
  country.navigator->prepare();
  for (const bool shut : {true, false}) {
    country.set_blocked(door, shut);
    country.tag(9);
    country.check({tastes[1]});
    BOOST_TEST(country.active() == "hierarchy");
  }
}

BOOST_AUTO_TEST_SUITE_END()
