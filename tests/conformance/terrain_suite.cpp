// What every search plugin must do on a grid with costs, tags, links and edits, for units of any size.
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// A lost path needs a tie at a border, so it shows only now and then. CAIRN_MAPS asks for a longer hunt. The
/// searches that prune nothing get a few of the seeds.
template <class Test>
void for_each_terrain(std::uint64_t seeds, int side, Test test) {
  if (const char* asked = std::getenv("CAIRN_MAPS")) seeds = std::stoull(asked);
  const GridPair sample(0, 2, 2);
  for (const Plugin& plugin : plugins_of(Search::interface_name, &sample.grid)) {
    const bool prunes = plugin.preprocesses || plugin.name.starts_with("jps");
    if (side > 20 && (!prunes || plugin.name == "goal-bounds")) continue;
    std::size_t answers = 0;
    for (std::uint64_t seed = 0; seed < (prunes ? seeds : 2); ++seed) {
      BOOST_TEST_CONTEXT(plugin.name << ", seed " << seed) {
        TerrainPair pair(seed, side + static_cast<int>(seed % 3), side - static_cast<int>(seed % 4),
                         {plugin.name, seed % 5 == 4 ? "lru" : "none"});
        if (seed % 3 != 0) pair.choose_rules();
        pair.clutter(0.02 + 0.05 * static_cast<double>(seed % 7));
        test(pair);
        answers += pair.answers;
      }
    }
    BOOST_TEST(answers > 0U, plugin.name << " was asked nothing");
  }
}

void prepare_perhaps(TerrainPair& pair) {
  pair.navigator->prepare(pair.random.chance(0.5) ? Budget()
                                                  : Budget(pair.random.below(20 * pair.grid.cell_count())));
}

} // namespace

BOOST_AUTO_TEST_SUITE(terrain)

BOOST_AUTO_TEST_CASE(all_pairs_are_the_shortest_whatever_lies_on_the_grid) {
  for_each_terrain(12, 9, [](TerrainPair& pair) {
    for (int round = 0; round < 3; ++round) {
      if (round == 0 && pair.random.chance(0.3)) pair.relink();
      prepare_perhaps(pair);
      const Unit unit = round == 0 ? Unit() : pair.any_unit();
      for (NodeId start = 0; start < pair.grid.cell_count(); ++start)
        BOOST_TEST_REQUIRE(pair.fault_from(pair.grid.cell_of(start), unit, pair.grid.cell_count()) == "");
      for (int edits = 1 + pair.below(4); edits > 0; --edits) pair.edit(4);
    }
  });
}

BOOST_AUTO_TEST_CASE(long_jumps_and_repaired_tables_lose_no_path) {
  for_each_terrain(3, 62, [](TerrainPair& pair) {
    for (int round = 0; round < 12; ++round) {
      if (round % 6 == 0) prepare_perhaps(pair);
      Budget frame(pair.random.below(3000));
      pair.navigator->update(frame);
      BOOST_TEST_REQUIRE(pair.fault_from(pair.cell(), pair.any_unit(), 25) == "");
      pair.edit(round % 2 == 0 ? 30 : 3);
    }
  });
}

BOOST_AUTO_TEST_CASE(a_search_in_slices_is_the_shortest_for_the_grid_as_it_ends) {
  for_each_terrain(8, 18, [](TerrainPair& pair) {
    const Owned<Finder> finder = pair.navigator->make_finder();
    Path path;
    for (int query = 0; query < 30; ++query) {
      if (query % 5 == 0) pair.navigator->prepare();
      const Unit unit = pair.any_unit();
      const Cell start = pair.cell();
      Request request = TerrainPair::request_for(start, pair.cell(), unit);
      if (pair.random.chance(0.2)) pair.widen_goal(request);
      finder->start(request);
      Status status = Status::in_progress;
      for (int slices = 0; status == Status::in_progress; ++slices) {
        if (slices > 0 && slices < 8 && pair.random.chance(0.3)) pair.edit(3);
        Budget frame(pair.random.below(2) == 0 ? 0 : 60);
        pair.navigator->update(frame);
        Budget slice(1 + pair.random.below(20));
        status = pair.navigator->step(*finder, slice, path);
      }
      if (status == Status::world_changed_too_often || status == Status::unsuitable_plugin ||
          !pair.fits(start, unit))
        continue;
      BOOST_TEST_REQUIRE(pair.fault_in(request, unit, pair.unit_costs_from(start, unit), status, path) == "");
      ++pair.answers;
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
