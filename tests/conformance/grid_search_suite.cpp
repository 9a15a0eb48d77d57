// What every search plugin must do on a grid, even when the grid stops suiting it.
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

template <class Test>
void for_each_grid_search(std::uint64_t seeds, int side, Test test, std::string_view cache = "none",
                          Host host = {}) {
  const GridPair sample(0, 2, 2);
  for (const Plugin& plugin : plugins_of(Search::interface_name, &sample.grid)) {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      BOOST_TEST_CONTEXT(plugin.name << ", seed " << seed) {
        GridPair pair(seed, side + static_cast<int>(seed % 3), side - static_cast<int>(seed % 4),
                      {plugin.name, cache, host});
        pair.clutter(0.1 + 0.06 * static_cast<double>(seed % 5));
        pair.navigator->prepare();
        test(pair);
      }
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(grid_search)

BOOST_AUTO_TEST_CASE(all_pairs_are_the_shortest) {
  for_each_grid_search(4, 8, [](GridPair& pair) { BOOST_TEST(pair.fault_in_all_pairs() == ""); });
}

BOOST_AUTO_TEST_CASE(every_rule_and_cell_costs_are_honoured) {
  for_each_grid_search(24, 10, [](GridPair& pair) {
    const std::vector<double> diagonal_costs{square_root_of_two, 1.5, 1, 0.6, 2, 3.3};
    pair.set_rules({static_cast<Diagonal>(pair.below(4)), diagonal_costs[pair.random.below(6)]});
    for (int patches = pair.below(2) * 8; patches > 0; --patches)
      pair.set_cost(pair.area(3), pair.random.chance(0.1) ? 0 : pair.random.between(0.2, 6));
    pair.navigator->prepare();
    for (int query = 0; query < 12; ++query) {
      const Cell start = pair.cell();
      const Cell goal = pair.cell();
      BOOST_TEST_REQUIRE(pair.fault_in_query(start, goal, pair.costs_from(start)[pair.grid.node_of(goal)],
                                             query % 2 == 0) == "");
    }
  });
}

BOOST_AUTO_TEST_CASE(no_answer_comes_from_stale_tables_or_a_stale_cache) {
  for_each_grid_search(
      6, 12,
      [](GridPair& pair) {
        const std::vector<Cell> places{pair.cell(), pair.cell(), pair.cell(), pair.cell()};
        for (int round = 0; round < 40; ++round) {
          if (round % 8 == 7 && round > 20)
            pair.set_cost(pair.area(4), pair.random.between(0.5, 3));
          else
            pair.set_blocked(pair.area(3), pair.random.chance(0.35));
          pair.navigator->prepare(pair.random.chance(0.3) ? Budget() : Budget(pair.random.below(600)));
          for (std::size_t at = 1; at < places.size(); ++at)
            BOOST_TEST_REQUIRE(pair.fault_in_query(places[at - 1], places[at]) == "");
        }
      },
      "lru");
}

BOOST_AUTO_TEST_CASE(slices_threads_and_baking_give_the_same_tables) {
  for_each_grid_search(2, 14, [](GridPair& pair) {
    const std::string name(pair.navigator->plugin_in_use("search"));
    const std::string active(pair.navigator->search_state().active);
    Vector<std::uint8_t> at_once, in_slices, again;
    pair.navigator->bake(at_once);

    must(pair.navigator->use("search", name));
    Threads workers(3);
    while (!pair.navigator->prepare(Budget(400), workers))
      BOOST_TEST_REQUIRE(pair.fault_in_query(pair.cell(), pair.cell()) == "");
    pair.navigator->bake(in_slices);
    BOOST_TEST((in_slices == at_once));

    const BakedWorld baked = must(BakedWorld::open(at_once));
    must(baked.load(registry_under_test()))->bake(again);
    BOOST_TEST((again == at_once && baked.holds_world_of(*pair.navigator)));
    must(pair.navigator->use("search", name));
    baked.restore_tables(*pair.navigator);
    BOOST_TEST(pair.navigator->search_state().active == active);
    for (int query = 0; query < 40; ++query)
      BOOST_TEST_REQUIRE(pair.fault_in_query(pair.cell(), pair.cell()) == "");
  });
}

BOOST_AUTO_TEST_CASE(a_search_in_slices_gives_the_same_path_and_allocates_nothing_once_warm) {
  CountingHeap heap;
  for_each_grid_search(
      2, 16,
      [&](GridPair& pair) {
        const Owned<Finder> finder = pair.navigator->make_finder();
        Path whole{Memory(heap)};
        Path sliced{Memory(heap)};
        for (int query = 0; query < 20; ++query) {
          const Request request{End::near(centre_of(pair.cell())), End::near(centre_of(pair.cell()))};
          const auto in_slices = [&] {
            finder->start(request);
            Status status = Status::in_progress;
            for (Budget slice(1); status == Status::in_progress; slice = Budget(1))
              status = finder->step(slice, sliced);
            return status;
          };
          in_slices();
          const Status expected = finder->find(request, whole);
          const std::size_t before = heap.allocations;
          const Status status = in_slices();
          BOOST_TEST((status == expected && sliced.nodes == whole.nodes && heap.allocations == before));
        }
      },
      "none", {Memory(heap)});
  BOOST_TEST(heap.in_use == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
