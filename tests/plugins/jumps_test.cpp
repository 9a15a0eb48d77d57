#include <array>
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

struct Notices final : Log {
  void write(std::string_view line) override { lines.emplace_back(line); }
  std::vector<std::string> lines;
};

constexpr std::array jump_searches{"jps", "jps-plus", "jps-plus-bounds"};

} // namespace

BOOST_AUTO_TEST_SUITE(jumps)

// A lost path needs a tie at a corner, so it shows only now and then. CAIRN_MAPS asks for a longer hunt.
BOOST_AUTO_TEST_CASE(all_pairs_on_many_small_maps_are_the_shortest) {
  const char* asked = std::getenv("CAIRN_MAPS");
  const std::uint64_t maps = asked != nullptr ? std::stoull(asked) : 45;
  for (std::uint64_t seed = 0; seed < maps; ++seed) {
    GridPair pair(seed, 14, 13, {.cache = "none"});
    if (seed % 4 == 3) pair.set_rules({Diagonal::both_free, 1.5});
    pair.clutter(0.05 + 0.05 * static_cast<double>(seed % 7));
    for (const char* search : jump_searches) {
      if (seed % 3 != 0 && search != jump_searches.back()) continue;
      must(pair.navigator->use("search", search));
      BOOST_TEST_REQUIRE((pair.navigator->prepare() && pair.navigator->search_state().active == search));
      BOOST_TEST_REQUIRE(pair.fault_in_all_pairs() == "",
                         search << ", seed " << seed << ": " << pair.fault_in_all_pairs());
    }
  }
}

BOOST_AUTO_TEST_CASE(jumps_longer_than_a_word_land_right) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    GridPair pair(seed, seed % 2 == 0 ? 200 : 57, seed % 2 == 0 ? 56 : 190, {.cache = "none"});
    pair.clutter(0.002 + 0.004 * static_cast<double>(seed));
    const Cell start = pair.cell();
    const std::vector<double> costs = pair.costs_from(start);
    for (const char* search : jump_searches) {
      must(pair.navigator->use("search", search));
      pair.navigator->prepare();
      for (int query = 0; query < 300; ++query) {
        const Cell goal = pair.cell();
        BOOST_TEST_REQUIRE(pair.fault_in_query(start, goal, costs[pair.grid.node_of(goal)]) == "");
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_long_serpentine_overflows_nothing) {
  GridPair pair(0, 256, 256);
  for (int y = 1; y < 256; y += 2) pair.set_blocked({y % 4 == 1 ? 0 : 1, y, 255, 1}, true);
  pair.navigator->prepare();
  BOOST_TEST(pair.fault_in_query({0, 0}, {0, 254}, 128 * 255 + 254) == "");
}

BOOST_AUTO_TEST_CASE(auto_moves_up_as_it_prepares_and_drops_back_on_an_edit) {
  GridPair pair(1, 30, 30);
  pair.clutter(0.2);
  const auto active = [&] { return std::string(pair.navigator->search_state().active); };
  std::vector<std::string> seen{active()};
  for (bool done = false; !done;) {
    done = pair.navigator->prepare(Budget(200));
    BOOST_TEST(pair.navigator->search_state().reason.empty() == done);
    if (active() != seen.back()) seen.push_back(active());
  }
  pair.set_blocked({0, 0, 5, 5}, true);
  seen.push_back(active());
  pair.set_cost({9, 9}, 3);
  seen.push_back(active());
  pair.set_cost({9, 9}, 1);
  seen.push_back(active());
  BOOST_TEST(
      seen == (std::vector<std::string>{"jps", "jps-plus", "jps-plus-bounds", "jps", "jps-weighted", "jps"}),
      boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_restless_grid_is_not_prepared_until_it_rests) {
  GridPair pair(1, 30, 30);
  pair.clutter(0.2);
  pair.navigator->prepare();
  for (int frame = 0; frame < 4; ++frame) {
    pair.set_blocked({0, 0}, pair.is_free({0, 0}));
    BOOST_TEST(!pair.navigator->prepare(Budget(1'000'000)));
  }
  BOOST_TEST(pair.navigator->prepare(Budget(1'000'000)));
}

BOOST_AUTO_TEST_CASE(preprocessing_that_would_cost_too_much_falls_back_with_a_notice) {
  Notices notices;
  GridPair pair(1, 30, 30, {.host = {{}, &notices}});
  pair.clutter(0.2);
  const auto falls_back = [&](const char* search, const char* limit, const char* fallback) {
    must(pair.navigator->use("search", search, {{limit, 10}}));
    BOOST_TEST((pair.navigator->prepare() && pair.navigator->prepare() &&
                pair.navigator->search_state().active == fallback));
    BOOST_TEST_REQUIRE(notices.lines.size() == 1U);
    BOOST_TEST(notices.lines[0].find(limit) != std::string::npos);
    BOOST_TEST(pair.fault_in_query(pair.cell(), pair.cell()) == "");
    notices.lines.clear();
  };
  falls_back("jps-plus-bounds", "max_work", "jps-plus");
  falls_back("jps-plus-bounds", "max_corners", "jps");
  falls_back("goal-bounds", "max_work", "astar");
}

BOOST_AUTO_TEST_CASE(jumping_is_refused_where_it_would_be_wrong) {
  GridPair pair(0, 5, 3);
  pair.set_cost({2, 1}, 10);
  BOOST_TEST(pair.navigator->use("search", "jps-plus").error().message.find("cost the same") !=
             std::string::npos);
  pair.set_cost({2, 1}, 1);
  pair.set_rules({Diagonal::one_free});
  BOOST_TEST((pair.navigator->use("search", "jps").error().status == Status::unsuitable_plugin));
}

BOOST_AUTO_TEST_SUITE_END()
