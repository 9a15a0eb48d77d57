// The change log, against the differences between two looks at a world.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

std::vector<Change> changes_after(const World& world, std::uint64_t version) {
  std::vector<Change> all;
  BOOST_TEST_REQUIRE(world.changes().all_since(version, [&](const Change& change) {
    all.push_back(change);
    return change.version > version && change.version <= world.version() &&
           change.version >= all[all.size() > 1 ? all.size() - 2 : 0].version;
  }));
  return all;
}

/// Edits a world, and checks that each of `price(step)` that moves has a change that `covers` it and says so.
/// Readers that look after every edit and after every seventh follow it side by side.
template <class Edit, class Price, class Covers>
void follow_edits(const World& world, std::size_t steps, Edit edit, Price price, Covers covers) {
  struct Reader {
    int period;
    std::uint64_t version = 0;
    std::vector<double> prices = {};
  };
  std::vector<Reader> readers{{1}, {7}};
  int differences = 0;
  for (int round = 0; round < 150; ++round, edit()) {
    std::vector<double> now;
    now.reserve(steps);
    for (std::size_t step = 0; step < steps; ++step) now.push_back(price(step));
    for (Reader& reader : readers) {
      if (round % reader.period != 0) continue;
      const std::vector<Change> changes =
          round > 0 ? changes_after(world, reader.version) : std::vector<Change>();
      for (std::size_t step = 0; step < reader.prices.size(); ++step) {
        if (now[step] == reader.prices[step]) continue;
        ++differences;
        BOOST_TEST_REQUIRE(std::any_of(changes.begin(), changes.end(), [&](const Change& change) {
          return covers(change, step) &&
                 (now[step] < reader.prices[step] ? change.effect.cheaper : change.effect.dearer);
        }));
      }
      reader = {reader.period, world.version(), now};
    }
  }
  BOOST_TEST(differences > 40);
}

} // namespace

BOOST_AUTO_TEST_SUITE(changes)

BOOST_AUTO_TEST_CASE(a_graph_records_every_arc_that_becomes_cheaper_or_dearer) {
  constexpr NodeId nodes = 6;
  Random random(1);
  const Owned<WaypointNavigator> navigator = must(WaypointNavigator::create(builtin_registry()));
  WaypointGraph& graph = navigator->graph();
  const Filter filter = Filter().exclude(1);
  Vector<Arc> scratch;
  const auto edit = [&] {
    const Vec3 point{random.between(0, 9), random.between(0, 9)};
    Edge edge{random.below(nodes), random.below(nodes), random.chance(0.5), {}, Tags{random.chance(0.3)}};
    if (random.chance(0.5)) edge.cost = random.between(0, 9);
    if (graph.node_count() < nodes) must(graph.add_node(point));
    switch (random.below(9)) {
    case 0: return (void)graph.remove_node(edge.from);
    case 1: return (void)graph.move_node(edge.from, point);
    case 2: return (void)graph.remove_edge(edge.from, edge.to, edge.two_way);
    case 3: return (void)graph.set_edge_cost(edge);
    case 4: return (void)graph.set_edge_tags(edge);
    default: return (void)graph.add_edge(edge);
    }
  };
  const auto ends = [](std::size_t step) {
    return Edge{static_cast<NodeId>(step / nodes), static_cast<NodeId>(step % nodes)};
  };
  follow_edits(
      graph, std::size_t{nodes} * nodes, edit,
      [&](std::size_t step) {
        const Edge arc = ends(step);
        return arc.from == arc.to ? 0 : graph.edge_cost(arc.from, arc.to, &filter, scratch);
      },
      [&](const Change& change, std::size_t step) {
        const Edge arc = ends(step);
        return change.kind == Change::Kind::arc ? change.from == arc.from && change.to == arc.to
                                                : change.from == arc.from || change.from == arc.to;
      });
}

BOOST_AUTO_TEST_CASE(a_grid_records_every_move_that_becomes_cheaper_or_dearer) {
  constexpr int side = 9;
  Random random(2);
  Grid grid(side, side, {});
  const Filter filter = Filter().exclude(1);
  const auto edit = [&] {
    const CellRect area{static_cast<int>(random.below(side - 1)), static_cast<int>(random.below(side)), 2, 1};
    const std::uint32_t kind = random.below(3);
    must(kind == 0   ? grid.set_blocked(area, random.chance(0.3))
         : kind == 1 ? grid.set_cost(area, 1 + random.below(3))
                     : grid.set_tags(area, Tags{random.chance(0.2)}));
  };
  const auto from = [&](std::size_t step) { return grid.cell_of(static_cast<NodeId>(step / 8)); };
  follow_edits(
      grid, grid.cell_count() * 8, edit,
      [&](std::size_t step) {
        const Cell to = from(step) + directions[step % 8];
        if (!grid.is_free(to) || !grid.is_free(from(step), &filter)) return infinity;
        return grid.cost_via(std::vector{grid.node_of(from(step)), grid.node_of(to)}, &filter);
      },
      [&](const Change& change, std::size_t step) { return change.region.contains(centre_of(from(step))); });
}

BOOST_AUTO_TEST_CASE(a_mesh_records_every_place_that_opens_or_closes) {
  constexpr std::size_t side = 20;
  Random random(3);
  Mesh mesh({.radius = 0.2, .chunk_size = 4, .y_scale = 0.5}, {});
  must(mesh.add_outline(Shape::box({}, {side, side})));
  std::vector<ShapeId> crates;
  for (const double x : {3, 9, 15}) crates.push_back(must(mesh.add_obstacle(Shape::circle({x, 5}, 1.5))));
  mesh.rebuild();
  const auto point = [](std::size_t step) {
    const std::size_t row = step / side;
    return Vec3{static_cast<double>(step % side) + 0.5, static_cast<double>(row) + 0.5};
  };
  follow_edits(
      mesh, side * side,
      [&] {
        must(mesh.move(crates[random.below(crates.size())], point(random.below(side * side))));
        mesh.rebuild(Budget(1 + random.below(9)));
      },
      [&](std::size_t step) { return mesh.is_walkable(point(step)) ? 1 : infinity; },
      [&](const Change& change, std::size_t step) { return change.region.contains(point(step)); });
}

BOOST_AUTO_TEST_CASE(a_reader_that_falls_behind_is_told_unless_it_missed_nothing_of_its_concern) {
  Grid grid(4, 4, {});
  const std::uint64_t first = grid.version();
  const auto any = [](const Change& /*change*/) { return true; };
  for (std::size_t edit = 0; edit <= ChangeLog::capacity; ++edit)
    must(grid.set_cost({0, 0}, 2 + static_cast<double>(edit)));
  must(grid.set_cost({0, 0}, 1));
  BOOST_TEST(!grid.changes().all_since(first, any));
  BOOST_TEST(grid.changes().all_cheaper_since(first, any));
  BOOST_TEST(changes_after(grid, first + 2).size() == ChangeLog::capacity);

  for (std::size_t edit = 0; edit < ChangeLog::capacity; ++edit)
    must(grid.set_cost({0, 0}, 2 + static_cast<double>(edit)));
  BOOST_TEST(!grid.changes().all_cheaper_since(first, any));
}

BOOST_AUTO_TEST_CASE(the_spatial_index_follows_edits_beside_the_hosts_observer) {
  struct Counter final : GraphObserver {
    void withdraw(NodePair /*pair*/) override { --placed; }
    void place(NodePair /*pair*/) override { ++placed; }
    void settle() override {}
    void reset() override {}
    int placed = 0;
  } counter;
  const Owned<WaypointNavigator> navigator = must(WaypointNavigator::create(builtin_registry()));
  must(navigator->graph().add_node({0, 0}));
  navigator->prepare_for(End::Kind::near_node);
  navigator->graph().observe(&counter);
  const NodeId added = must(navigator->graph().add_node({50, 0}));
  BOOST_TEST(navigator->nearest(Subject::nodes, {49, 0}).pair().first == added);
  BOOST_TEST(counter.placed == 1);
}

BOOST_AUTO_TEST_SUITE_END()
