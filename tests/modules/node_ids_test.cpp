#include <boost/test/unit_test.hpp>
#include <set>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

BOOST_AUTO_TEST_SUITE(node_ids)

BOOST_AUTO_TEST_CASE(a_node_gets_the_id_that_it_asks_for_or_else_the_lowest_that_is_free) {
  for (const Plugin& storage : plugins_of(GraphStorage::interface_name)) {
    const auto navigator = must(WaypointNavigator::create(registry_under_test(), {.graph = storage.name}));
    WaypointGraph& graph = navigator->graph();
    Random random(1);
    std::set<NodeId> taken;
    for (int round = 0; round < 5000; ++round) {
      const auto id = static_cast<NodeId>(random.between(0, 30));
      if (random.chance(0.02)) {
        NodeId lowest = 0;
        while (taken.contains(lowest)) ++lowest;
        BOOST_TEST_REQUIRE(must(graph.add_node({})) == lowest);
        taken.insert(lowest);
      } else if (random.chance(0.5)) {
        BOOST_TEST_REQUIRE(static_cast<bool>(graph.add_node_with_id(id, {})) == taken.insert(id).second);
      } else {
        BOOST_TEST_REQUIRE(static_cast<bool>(graph.remove_node(id)) == (taken.erase(id) == 1));
      }
      BOOST_TEST_REQUIRE(graph.label_components() == taken.size());
    }
    BOOST_TEST(!graph.add_node_with_id(no_node, {}));
  }
}

BOOST_AUTO_TEST_SUITE_END()
