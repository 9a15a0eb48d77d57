// What every search that takes filters must do with them, and what every flood must do.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

bool stays_in_free_cells(const GridPair& model, const Vector<Vec3>& points) {
  for (std::size_t at = 1; at < points.size(); ++at)
    if (!model.navigator->line_of_sight(points[at - 1], points[at])) return false;
  return true;
}

/// `costs_from` is the oracle. `ends` are a start and some goals, all nodes that exist and are free.
template <class Costs>
void check_floods(FloodFinder& floods, const Filter& filter, const std::vector<NodeId>& ends,
                  Costs costs_from, std::size_t id_limit) {
  const Request request{.start = End::node(ends[0]), .goal = {}, .filter = filter};
  const std::vector<double> costs = costs_from(ends[0]);
  std::vector<End> goals;
  for (const NodeId node : std::span(ends).subspan(1)) goals.push_back(End::node(node));
  const auto to_nearest = [&](const std::vector<double>& from) {
    double least = infinity;
    for (const End& goal : goals) least = std::min(least, from[goal.id]);
    return least;
  };

  Path path;
  std::size_t chosen = 0;
  const Status status = floods.find_nearest(request, goals, path, chosen);
  BOOST_TEST_REQUIRE(close(has_path(status) ? path.cost : infinity, to_nearest(costs)));
  if (has_path(status))
    BOOST_TEST_REQUIRE((path.nodes.front() == ends[0] && path.nodes.back() == goals.at(chosen).id &&
                        close(costs[path.nodes.back()], path.cost)));

  const double budget = costs[ends[1]] < infinity ? costs[ends[1]] : 5;
  std::span<const Reached> reached;
  BOOST_TEST_REQUIRE(has_path(floods.find_range(request, budget, reached)));
  BOOST_TEST_REQUIRE(std::ranges::count_if(costs, [&](double cost) {
                       return cost <= budget * (1 + 1e-12);
                     }) == std::ssize(reached));
  BOOST_TEST_REQUIRE(std::ranges::is_sorted(reached, {}, &Reached::cost));
  for (const Reached& node : reached) BOOST_TEST_REQUIRE(close(node.cost, costs[node.node]));

  FlowField field;
  BOOST_TEST_REQUIRE(has_path(floods.find_flow(request, goals, infinity, field)));
  BOOST_TEST_REQUIRE((field.costs.size() == id_limit && close(field.costs[ends[0]], to_nearest(costs))));
  NodeId node = ends[0];
  for (std::size_t steps = 0; field.next[node] != no_node; node = field.next[node]) {
    BOOST_TEST_REQUIRE((++steps < id_limit && close(costs[node] + field.costs[node], field.costs[ends[0]])));
    FlowStep step;
    BOOST_TEST_REQUIRE(
        (has_path(floods.read_flow(field, End::node(node), step)) && step.node == field.next[node]));
  }
  BOOST_TEST_REQUIRE((field.costs[node] == infinity || std::ranges::count(goals, node, &End::id) > 0));
}

} // namespace

BOOST_AUTO_TEST_SUITE(filters)

BOOST_AUTO_TEST_CASE(on_a_graph_each_unit_gets_its_own_shortest_path_with_the_cache_on) {
  const GraphPair sample(0, {});
  for (const Plugin& plugin : plugins_of(Search::interface_name, &sample.graph)) {
    for (std::uint64_t seed = 0; seed < 5; ++seed) BOOST_TEST_CONTEXT(plugin.name << ", seed " << seed) {
        GraphPair pair(seed, {.search = plugin.name});
        for (int edge = 0; edge < 25; ++edge) retag_an_edge(pair);
        const std::array<std::array<Vec3, 2>, 2> trips{
            {{pair.point(), pair.point()}, {pair.point(), pair.point()}}};
        for (int round = 0; round < 16; ++round) {
          if (round % 4 == 0) pair.navigator->prepare();
          for (const Taste& taste : tastes) {
            const GraphModel model = model_under(pair.graph, taste);
            for (const auto& [from, to] : trips) {
              Path path;
              const Status status = pair.navigator->find(
                  {.start = End::near(from), .goal = End::near(to), .filter = taste.filter()}, path);
              if (status == Status::unsuitable_plugin && !pair.navigator->search().takes_filters()) continue;
              const Nearest start = pair.navigator->nearest(Subject::edges, from, infinity, taste.filter());
              const Nearest goal = pair.navigator->nearest(Subject::edges, to, infinity, taste.filter());
              BOOST_TEST_REQUIRE(
                  close(distance(from, path.entry), model.distance_to_nearest(Subject::edges, from)));
              const double shortest = model.shortest(start.anchor(), goal.anchor());
              BOOST_TEST_REQUIRE(has_path(status) == (shortest < infinity));
              if (!has_path(status)) continue;
              BOOST_TEST_REQUIRE(has_due_cost(*pair.navigator, path, shortest));
              BOOST_TEST_REQUIRE(close(path.cost, model.cost_via(start.anchor(), path.nodes, goal.anchor())));
            }
          }
          round % 3 == 0 ? pair.edit() : retag_an_edge(pair);
        }
      }
  }
}

BOOST_AUTO_TEST_CASE(on_a_grid_a_filter_is_as_if_its_cells_were_blocked_or_dearer) {
  const GridPair sample(0, 4, 4);
  for (const Plugin& plugin : plugins_of(Search::interface_name, &sample.grid)) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) BOOST_TEST_CONTEXT(plugin.name << ", seed " << seed) {
        GridPair pair(seed, 11, 9, {.search = plugin.name});
        for (int edit = 0; edit < 14; ++edit) edit_a_tagged_grid(pair);
        const Request trip{End::near(centre_of(pair.cell())), End::near(centre_of(pair.cell()))};
        for (int round = 0; round < 8; ++round) {
          if (round % 2 == 0) pair.navigator->prepare();
          for (const Taste& taste : tastes) {
            const GridPair model = model_under(pair, taste);
            Request request = trip;
            request.partial = round % 2 == 0;
            request.any_angle = round % 3 == 0;
            Path expected, path;
            const Status due = model.navigator->find(request, expected);
            request.filter = taste.filter();
            const Status status = pair.navigator->find(request, path);
            if (status == Status::unsuitable_plugin && !pair.navigator->search().takes_filters()) continue;
            BOOST_TEST_REQUIRE((status == due && path.entry == expected.entry && path.exit == expected.exit));
            if (!has_path(status)) continue;
            BOOST_TEST_REQUIRE(
                has_due_cost(*pair.navigator, path,
                             model.costs_from(pair.grid.cell_of(path.nodes.front()))[path.nodes.back()]));
            BOOST_TEST_REQUIRE(stays_in_free_cells(model, path.points));
          }
          edit_a_tagged_grid(pair);
        }
      }
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(floods)

BOOST_AUTO_TEST_CASE(on_a_graph_they_agree_with_the_oracle) {
  for (const Plugin& plugin : plugins_of(Flood::interface_name)) {
    if (!includes(plugin.worlds, WorldKind::graph)) continue;
    for (std::uint64_t seed = 0; seed < 40; ++seed) BOOST_TEST_CONTEXT(plugin.name << ", seed " << seed) {
        GraphPair pair(seed, {});
        for (int edit = 0; edit < 30; ++edit) edit % 3 == 0 ? pair.edit() : retag_an_edge(pair);
        const auto borrowed = must(BorrowedNavigator::create(registry_under_test(), pair.graph.graph()));
        const auto floods = must(FloodFinder::create(
            seed % 2 == 0 ? static_cast<Navigator&>(*borrowed) : *pair.navigator, plugin.name));
        const std::size_t limit = pair.graph.graph().id_limit();
        for (const Taste& taste : tastes) {
          const GraphModel model = model_under(pair.graph, taste);
          std::vector<NodeId> ends(2 + pair.random.below(seed % 4 == 0 ? 25 : 3));
          for (NodeId& node : ends) node = pair.node();
          check_floods(
              *floods, taste.filter(), ends,
              [&](NodeId start) {
                std::vector<double> costs(limit, infinity);
                for (const auto& [node, cost] : model.costs_from(start)) costs[node] = cost;
                return costs;
              },
              limit);

          const Request request{.start = End::near(pair.point()), .goal = {}, .filter = taste.filter()};
          const std::array goals{End::near(pair.point()), End::near(request.start.point + pair.point(2))};
          double least = infinity;
          Path path;
          for (const End& goal : goals)
            if (has_path(pair.navigator->find(
                    {.start = request.start, .goal = goal, .filter = request.filter}, path)))
              least = std::min(least, path.cost);
          std::size_t chosen = 0;
          BOOST_TEST_REQUIRE(close(
              has_path(floods->find_nearest(request, goals, path, chosen)) ? path.cost : infinity, least));
        }
      }
  }
}

BOOST_AUTO_TEST_CASE(on_a_grid_they_agree_with_the_oracle) {
  for (const Plugin& plugin : plugins_of(Flood::interface_name)) {
    if (!includes(plugin.worlds, WorldKind::grid)) continue;
    for (std::uint64_t seed = 0; seed < 24; ++seed) BOOST_TEST_CONTEXT(plugin.name << ", seed " << seed) {
        GridPair pair(seed, 13, 10);
        pair.set_rules({static_cast<Diagonal>(seed % 4), seed % 3 == 0 ? 0.8 : square_root_of_two});
        for (int edit = 0; edit < 14; ++edit) edit_a_tagged_grid(pair);
        pair.set_cost(pair.area(5), pair.random.between(0.5, 3));
        const auto floods = must(FloodFinder::create(*pair.navigator, plugin.name));
        for (const Taste& taste : tastes) {
          const GridPair model = model_under(pair, taste);
          std::vector<NodeId> ends;
          while (ends.size() < (seed % 5 == 0 ? 20U : 3U))
            if (const Cell cell = pair.cell(); model.is_free(cell)) ends.push_back(pair.grid.node_of(cell));
          check_floods(
              *floods, taste.filter(), ends,
              [&](NodeId start) { return model.costs_from(pair.grid.cell_of(start)); },
              pair.grid.cell_count());
        }
      }
  }
}

BOOST_AUTO_TEST_SUITE_END()
