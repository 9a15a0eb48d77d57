#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// Edits go on while it is built and repaired in slices. Each time that it is current, `check` looks at it.
void keep_up(Navigator& navigator, Random& random, const Request& request, const std::vector<End>& goals,
             double max_cost, const std::function<void()>& edit,
             const std::function<void(const FlowField&)>& check) {
  const auto floods = must(FloodFinder::create(navigator));
  FlowField field;
  const Status status = floods->find_flow(request, goals, max_cost, field);
  if (status != Status::success && status != Status::budget_spent) return;
  for (int round = 0; round < 25; ++round) {
    edit();
    while (!floods->update_flow(field, Budget(1 + random.below(200)))) {
      if (random.chance(0.1)) edit();
      if (random.chance(0.01)) field = FlowField(field);
    }
    BOOST_TEST_REQUIRE(field.is_current(navigator.world()));
    check(field);
  }
}

/// `step(from, to)` is what the oracle charges. Every way must end, and add up to its cost.
void check_ways(const FlowField& field, const std::function<double(NodeId, NodeId)>& step) {
  for (NodeId node = 0; node < field.next.size(); ++node) {
    const NodeId next = field.next[node];
    BOOST_TEST_REQUIRE((next == no_node || close(field.costs[node], step(node, next) + field.costs[next])));
    std::size_t steps = 0;
    for (NodeId at = node; at != no_node; at = field.next[at])
      BOOST_TEST_REQUIRE(++steps <= field.next.size());
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(flow_repair)

BOOST_AUTO_TEST_CASE(a_repaired_field_on_a_grid_has_the_true_costs) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    GridPair pair(seed, 12, 10);
    pair.set_rules({static_cast<Diagonal>(seed % 4), seed % 3 == 0 ? 1.0 : square_root_of_two});
    pair.clutter(0.15);
    const Taste taste = tastes[seed / 4 % tastes.size()];
    const std::vector<Cell> cells{pair.cell(), pair.cell()};
    const double max_cost = seed % 5 == 0 ? 7.3 : infinity;
    const auto edit = [&] {
      if (pair.random.chance(0.3)) return pair.set_cost(pair.area(3), pair.below(4) * 0.75);
      pair.random.chance(0.5) ? edit_a_tagged_grid(pair)
                              : pair.set_blocked(pair.area(2), pair.random.chance(0.4));
    };
    const Request request{.start = {}, .goal = {}, .filter = taste.filter()};
    Request limited = request;
    if (seed % 2 == 0) limited.budget = Budget(10);
    keep_up(*pair.navigator, pair.random, limited,
            {End::at(centre_of(cells[0])), End::at(centre_of(cells[1]))}, max_cost, edit,
            [&](const FlowField& field) {
              const GridPair model = model_under(pair, taste);
              for (NodeId node = pair.random.below(3); node < field.costs.size(); node += 3) {
                double due = infinity;
                if (model.is_free(pair.grid.cell_of(node))) {
                  const std::vector<double> costs = model.costs_from(pair.grid.cell_of(node));
                  for (const Cell goal : cells) due = std::min(due, costs[pair.grid.node_of(goal)]);
                }
                BOOST_TEST_REQUIRE((due <= max_cost && due < infinity ? close(field.costs[node], due)
                                                                      : field.costs[node] == infinity),
                                   "seed " << seed << ": " << field.costs[node] << " for " << due);
              }
              check_ways(field, [&](NodeId from, NodeId to) {
                return model.step_cost(pair.grid.cell_of(from), pair.grid.cell_of(to));
              });
            });
  }
}

BOOST_AUTO_TEST_CASE(a_repaired_field_on_a_graph_has_the_true_costs) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    GraphPair pair(seed, {}, 25);
    const NodeId goal = pair.node();
    const Request request{.start = {}, .goal = {}, .budget = seed % 2 == 0 ? Budget(3) : Budget()};
    keep_up(
        *pair.navigator, pair.random, request, {End::node(goal)}, infinity, [&] { pair.edit(); },
        [&](const FlowField& field) {
          for (const auto& [node, position] : pair.model.nodes) {
            const double due = pair.graph.contains(goal)
                                   ? pair.model.shortest({position, node}, {pair.graph.position(goal), goal})
                                   : infinity;
            BOOST_TEST_REQUIRE(
                (due < infinity ? close(field.costs[node], due) : field.costs[node] == infinity),
                "seed " << seed << ": " << field.costs[node] << " for " << due);
          }
          check_ways(field,
                     [&](NodeId from, NodeId to) { return cheapest_cost(pair.graph.arcs_from(from), to); });
        });
  }
}

BOOST_AUTO_TEST_CASE(a_field_that_is_built_in_slices_equals_a_whole_one_and_leads_as_before_meanwhile) {
  for (const double diagonal_cost : {square_root_of_two, 1.0}) {
    GridPair pair(1, 40, 40);
    pair.set_rules({Diagonal::both_free, diagonal_cost});
    pair.clutter(0.1);
    const auto floods = must(FloodFinder::create(*pair.navigator));
    const std::vector<End> goals{End::near({30, 30})};
    FlowField whole;
    FlowField sliced;
    BOOST_TEST((floods->find_flow({}, goals, infinity, whole) == Status::success));
    BOOST_TEST((floods->find_flow({}, std::vector{End::near({})}, infinity, sliced) == Status::success));
    const FlowField former = sliced;
    BOOST_TEST((floods->find_flow({.start = {}, .goal = {}, .budget = Budget(50)}, goals, infinity, sliced) ==
                Status::budget_spent));
    int slices = 0;
    for (; !floods->update_flow(sliced, Budget(50)); ++slices)
      BOOST_TEST_REQUIRE((sliced.next == former.next));
    BOOST_TEST((slices > 20 && sliced.next == whole.next && sliced.costs == whole.costs));
  }
}

BOOST_AUTO_TEST_CASE(a_repair_costs_what_changes_and_a_field_leads_out_of_a_new_building) {
  GridPair pair(1, 200, 200);
  pair.set_blocked({5, 5}, true);
  const auto floods = must(FloodFinder::create(*pair.navigator));
  FlowField field;
  BOOST_TEST((floods->find_flow({}, std::vector{End::at({0, 190})}, infinity, field) == Status::success));
  pair.set_blocked({180, 20, 5, 5}, true);
  for (const bool updated : {false, true}) {
    FlowStep step;
    BOOST_TEST(
        (floods->read_flow(field, End::at({180, 22}), step) == Status::success && step.point.x == 179));
    BOOST_TEST((floods->read_flow(field, End::at({183, 22}), step) == Status::success &&
                step.point == Vec3{185, 22}));
    BOOST_TEST((floods->read_flow(field, End::at({5, 5}), step) == Status::start_outside));
    BOOST_TEST(floods->update_flow(field, Budget(updated ? 0 : 4000)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
