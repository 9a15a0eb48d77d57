// A call that takes a budget or a time limit is bounded by it as a whole.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// A lattice, and one node apart from it, which counts every look that any stage takes at it.
class CountedLattice final : public Graph {
public:
  explicit CountedLattice(NodeId nodes_a_side) : side(nodes_a_side), island(side * side) {}

  [[nodiscard]] NodeId id_limit() const override { return island + 1; }
  [[nodiscard]] Vec3 position(NodeId node) const override {
    ++looks;
    return centre_of({static_cast<int>(node % side), static_cast<int>(node / side)});
  }
  [[nodiscard]] std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& scratch) const override {
    ++looks;
    scratch.clear();
    for (const NodeId next : {node - 1, node + 1, node - side, node + side})
      if (node < island && next < island && (next / side == node / side || next % side == node % side))
        scratch.emplace_back(next, false, 1, static_cast<Tags>(node / side > 200 ? 0 : 1));
    return scratch;
  }

  NodeId side;
  NodeId island;
  mutable std::uint64_t looks = 0;
};

/// Rows of wall, each with a gap at the other end than the last.
Owned<GridNavigator> serpentine(int side) {
  auto navigator = must(GridNavigator::create(builtin_registry(), side, side, {.cache = "none"}));
  for (int y = 1; y < side; y += 2) must(navigator->grid().set_blocked({y / 2 % 2, y, side - 1, 1}, true));
  return navigator;
}

} // namespace

BOOST_AUTO_TEST_SUITE(budgets)

BOOST_AUTO_TEST_CASE(no_stage_does_more_than_a_constant_times_the_budget) {
  constexpr std::uint64_t work = 2000;
  constexpr std::uint64_t looks_per_work = 32;
  Random random(1);
  for (const std::string_view spatial : {"scan", "grid"}) {
    const CountedLattice lattice(250);
    const auto navigator = must(BorrowedNavigator::create(builtin_registry(), lattice, {.spatial = spatial}));
    navigator->warm_up();
    const Owned<Smoother> smoother = must(navigator->make_smoother("catmull-rom"));
    std::uint64_t most_in_a_query = 0;
    for (int query = 0; query < 12; ++query) {
      const auto end = [&] {
        return random.chance(0.3) ? End::node(lattice.island)
                                  : End::near({random.between(-900, 900), random.between(-900, 900)});
      };
      Request request{.start = End::near({random.between(0, 250), 220}),
                      .goal = end(),
                      .smoother = smoother.get(),
                      .partial = true,
                      .filter = Filter().exclude(query % 3 == 0 ? 1 : 0)};
      Finder finder(*navigator);
      finder.start(request);
      Path path;
      const std::uint64_t before = lattice.looks;
      for (Status status = Status::in_progress; status == Status::in_progress;) {
        const std::uint64_t before_slice = lattice.looks;
        Budget slice(work);
        status = navigator->step(finder, slice, path);
        BOOST_TEST_REQUIRE(lattice.looks - before_slice < looks_per_work * work);
      }
      most_in_a_query = std::max(most_in_a_query, lattice.looks - before);

      lattice.looks = 0;
      request.budget = Budget(work);
      navigator->find(request, path);
      BOOST_TEST_REQUIRE(lattice.looks < 3 * looks_per_work * work);
    }
    BOOST_TEST(most_in_a_query > 5 * looks_per_work * work);
  }
}

BOOST_AUTO_TEST_CASE(no_slice_of_preprocessing_does_more_than_a_constant_times_the_budget) {
  constexpr std::uint64_t work = 10;
  constexpr std::uint64_t looks_per_work = 32;
  for (const std::string_view search : {"goal-bounds", "landmarks", "hierarchy"}) {
    const CountedLattice lattice(24);
    const auto navigator = must(BorrowedNavigator::create(builtin_registry(), lattice, {.search = search}));
    navigator->warm_up();
    for (bool ended = false; !ended;) {
      lattice.looks = 0;
      ended = navigator->prepare(Budget(work));
      BOOST_TEST_REQUIRE(lattice.looks < looks_per_work * work, search);
    }
    BOOST_TEST(navigator->search_state().reason == "");
  }
}

BOOST_AUTO_TEST_CASE(preprocessing_gives_back_what_it_worked_with_also_when_an_edit_cuts_it_short) {
  for (const std::string_view search : {"landmarks", "hierarchy"}) {
    CountingHeap heap;
    for (const Memory memory : {Memory(heap), Memory()}) {
      constexpr NodeId nodes = 40'000;
      const auto chain =
          must(WaypointNavigator::create(builtin_registry(), {.search = search, .host = {memory}}));
      for (NodeId node = 0; node < nodes; ++node) {
        must(chain->graph().add_node({1.0 * node, 0}));
        if (node > 0) must(chain->graph().add_edge({node - 1, node}));
      }
      const std::size_t before = heap.in_use;
      std::size_t peak = 0;
      for (int slice = 0; !chain->prepare(Budget(5000)); ++slice) {
        if (slice == 30) must(chain->graph().add_edge({.from = 0, .to = 1000, .cost = 1}));
        peak = std::max<std::size_t>(peak, heap.in_use);
      }
      const std::size_t kept = heap.in_use - before;
      const std::size_t tables = chain->search_state().table_bytes;
      if (memory != Memory()) BOOST_TEST((kept < tables + 1'000'000 && peak > heap.in_use + 2'000'000), kept);
      Path path;
      chain->find({End::node(0), End::node(nodes - 1)}, path);
      BOOST_TEST((chain->search_state().reason.empty() && path.cost == nodes - 1000));
    }
  }
}

BOOST_AUTO_TEST_CASE(an_agents_curve_is_drawn_over_several_updates_and_checked_against_edits_made_meanwhile) {
  const auto maze = serpentine(41);
  maze->prepare();
  const Owned<Smoother> smoother = must(maze->make_smoother("catmull-rom"));
  const auto plan = [&](Budget budget, const Smoother* curves, Vector<Vec3>& line, int blocked_at = -1) {
    Crowd crowd(*maze);
    must(crowd.set_budget(budget));
    const AgentId agent = must(crowd.add({}, {.smoother = curves}));
    must(crowd.set_goal(agent, Goal::at({0, 40})));
    int updates = 0;
    for (; must(crowd.info(agent)).state == AgentState::planning; ++updates) {
      if (updates == blocked_at) must(maze->grid().set_blocked({20, 0}, true));
      must(crowd.update(0));
    }
    must(crowd.path_of(agent, line));
    for (int frame = 0; frame < 200; ++frame) must(crowd.update(1));
    BOOST_TEST((distance(must(crowd.info(agent)).position, {}) < 20 || blocked_at < 0));
    return updates;
  };
  Vector<Vec3> whole;
  Vector<Vec3> sliced;
  const int plain = plan(Budget(100), nullptr, sliced);
  BOOST_TEST(plan({}, smoother.get(), whole) == 1);
  const int curved = plan(Budget(100), smoother.get(), sliced);
  BOOST_TEST((sliced == whole && curved > plain + 10));
  BOOST_TEST(plan(Budget(100), smoother.get(), sliced, curved - 2) >= curved - 1);
}

BOOST_AUTO_TEST_CASE(a_finisher_smooths_a_line_at_once_as_a_query_does) {
  const auto maze = serpentine(9);
  const Owned<Smoother> smoother = must(maze->make_smoother("catmull-rom"));
  Path plain;
  Path curved;
  maze->find({End::at({}), End::at({0, 8})}, plain);
  maze->find({.start = End::at({}), .goal = End::at({0, 8}), .smoother = smoother.get()}, curved);
  BOOST_TEST(curved.points.size() > plain.points.size());
  Finder(*maze).finisher().smooth(*smoother, nullptr, plain.points);
  BOOST_TEST((plain.points == curved.points));
}

BOOST_AUTO_TEST_CASE(a_limit_covers_the_stages_around_the_search) {
  const auto maze = serpentine(301);
  maze->prepare();
  const Owned<Smoother> smoother = must(maze->make_smoother("catmull-rom"));
  const Request plain{.start = End::at({}), .goal = End::at({0, 300}), .budget = Budget(1000)};
  Path path;
  BOOST_TEST_REQUIRE((maze->find(plain, path) == Status::success));
  Request taut = plain;
  taut.any_angle = true;
  Request smoothed = plain;
  smoothed.smoother = smoother.get();
  for (Request request : {taut, smoothed}) {
    BOOST_TEST((maze->find(request, path) == Status::budget_spent && path.points.empty()));
    request.budget = {};
    BOOST_TEST((maze->find(request, path) == Status::success));
    request.time_limit = 1e10;
    BOOST_TEST((maze->find(request, path) == Status::success));
    request.time_limit = 0;
    request.goal = End::at({0, 100});
    BOOST_TEST((maze->find(request, path) == Status::time_spent));
  }

  must(maze->grid().set_tags({0, 2, 301, 299}, 1));
  Request snapped{.start = End::at({}), .goal = End::near({0, 300}), .filter = Filter().exclude(1)};
  snapped.budget = Budget(1000);
  BOOST_TEST((maze->find(snapped, path) == Status::budget_spent && path.expanded == 0));
  snapped.budget = {};
  BOOST_TEST((maze->find(snapped, path) == Status::success_goal_moved));
}

BOOST_AUTO_TEST_CASE(memory_follows_what_is_touched) {
  CountingHeap heap;
  const auto navigator =
      must(GridNavigator::create(builtin_registry(), 2048, 2048, {.host = {Memory(heap)}}));
  const std::size_t before = heap.in_use;
  must(navigator->grid().set_cost({5, 5}, 2));
  must(navigator->grid().set_tags({6, 6}, 1));
  Path path;
  for (double place = 0; place < 2000; place += 10)
    BOOST_TEST_REQUIRE(
        (navigator->find(
             {.start = End::at({place, place}), .goal = End::at({place + 3, place + 2}), .cached = false},
             path) == Status::success));
  BOOST_TEST(heap.in_use - before < navigator->grid().cell_count() / 8);
}

BOOST_AUTO_TEST_CASE(an_agent_whose_route_keeps_being_cut_sets_out_within_the_budget) {
  constexpr std::uint64_t work = 300;
  GridPair pair(1, 100, 40, {"dijkstra"});
  pair.set_blocked({60, 0, 1, 40}, true);
  Crowd crowd(*pair.navigator);
  must(crowd.set_budget(Budget(work)));
  const AgentId agent = must(crowd.add({0, 20}, {.speed = 0.5}));
  must(crowd.set_goal(agent, Goal::at({99, 20})));
  bool arrived = false;
  // In each frame the only door is in another place.
  for (int frame = 0; frame < 2000 && !arrived; ++frame) {
    const bool passed = must(crowd.info(agent)).position.x > 58;
    if (!passed) pair.set_blocked({60, 0, 1, 40}, true);
    if (!passed) pair.set_blocked({60, frame * 7 % 40}, false);
    must(crowd.update(1));
    BOOST_TEST_REQUIRE(crowd.stats().work < 2 * work);
    BOOST_TEST_REQUIRE(
        pair.navigator->line_of_sight(must(crowd.info(agent)).position, must(crowd.info(agent)).position));
    while (const std::optional<AgentEvent> event = crowd.poll()) {
      BOOST_TEST((event->kind != AgentEvent::Kind::unreachable));
      arrived = arrived || event->kind == AgentEvent::Kind::arrived;
    }
  }
  BOOST_TEST((arrived && must(crowd.info(agent)).position == Vec3{99, 20}));
}

BOOST_AUTO_TEST_CASE(an_agent_on_a_graph_whose_nodes_all_keep_moving_gets_there_within_the_budget) {
  constexpr std::uint64_t work = 100;
  constexpr NodeId side = 30;
  const auto navigator = must(WaypointNavigator::create(builtin_registry(), {.search = "dijkstra"}));
  WaypointGraph& lattice = navigator->graph();
  const auto place = [](NodeId node, int frame) {
    return centre_of({static_cast<int>(node % side), static_cast<int>(node / side)}) +
           Vec3{frame % 2 * 0.01, 0};
  };
  for (NodeId node = 0; node < side * side; ++node) {
    must(lattice.add_node(place(node, 0)));
    if (node % side > 0) must(lattice.add_edge({node - 1, node}));
    if (node >= side) must(lattice.add_edge({node - side, node}));
  }
  navigator->warm_up();
  Crowd crowd(*navigator);
  must(crowd.set_budget(Budget(work)));
  const AgentId agent = must(crowd.add({}, {.speed = 0.3}));
  must(crowd.set_goal(agent, Goal::node(side * side - 1)));
  for (int frame = 1; frame < 2000 && must(crowd.info(agent)).state != AgentState::arrived; ++frame) {
    for (NodeId node = 0; node < side * side; ++node) must(lattice.move_node(node, place(node, frame)));
    must(crowd.update(1));
    BOOST_TEST_REQUIRE(must(crowd.info(agent)).position.x >= 0);
    // Going through the changes is the rest.
    BOOST_TEST_REQUIRE(crowd.stats().work < 3 * work + ChangeLog::capacity / 8);
  }
  BOOST_TEST(distance(must(crowd.info(agent)).position, place(side * side - 1, 0)) < 0.1);
}

BOOST_AUTO_TEST_CASE(a_long_path_is_checked_over_several_updates) {
  constexpr std::uint64_t work = 500;
  const auto maze = serpentine(201);
  Crowd crowd(*maze);
  const AgentId agent = must(crowd.add({}));
  must(crowd.set_goal(agent, Goal::at({100, 198})));
  while (crowd.stats().waiting > 0 || crowd.stats().work > 0) must(crowd.update(0));
  must(crowd.set_budget(Budget(work)));
  const auto updates_to_check = [&](Cell blocked) {
    must(maze->grid().set_blocked({blocked.x, blocked.y}, true));
    int updates = 0;
    do {
      must(crowd.update(0.1));
      BOOST_TEST_REQUIRE(crowd.stats().work < 2 * work);
    } while (++updates < 1000 && crowd.stats().waiting > 0 && !crowd.poll());
    return updates;
  };
  const int harmless = updates_to_check({100, 200});
  BOOST_TEST(
      (harmless > 10 && must(crowd.info(agent)).state == AgentState::walking && crowd.stats().waiting == 0));
  const int cut = updates_to_check({100, 100});
  BOOST_TEST((cut > harmless / 3 && cut < harmless));
}

/// With no time at all they still get on, a little in each call; with plenty they finish in one.
BOOST_AUTO_TEST_CASE(queues_crowds_and_the_frame_step_take_milliseconds) {
  for (const double milliseconds : {1e-9, 1e6}) {
    const auto calls_until = [&](const auto& call) {
      int calls = 1;
      while (!call() && calls < 10'000) ++calls;
      BOOST_TEST((milliseconds > 1 ? calls == 1 : calls > 5 && calls < 10'000), calls);
    };
    const auto field = must(GridNavigator::create(builtin_registry(), 100, 100, {"dijkstra", "none"}));
    RequestQueue queue(*field);
    must(queue.submit({End::at({}), End::at({99, 99})}));
    Path path;
    calls_until([&] { return queue.update_until(Deadline({milliseconds})), queue.poll(path).has_value(); });

    Crowd crowd(*field);
    must(crowd.set_time_budget({milliseconds}));
    for (const double x : {97, 98, 99}) must(crowd.set_goal(must(crowd.add({})), Goal::at({x, 99})));
    calls_until([&] { return must(crowd.update(0)), crowd.stats().waiting == 0; });

    const auto maze = serpentine(101);
    calls_until(
        [&] { return maze->update_until(Deadline({milliseconds})), maze->search_state().reason.empty(); });
  }
  BOOST_TEST(!Crowd(*serpentine(3)).set_time_budget({0}));
}

BOOST_AUTO_TEST_CASE(after_warming_up_a_graph_grows_in_place) {
  GraphPair pair(1, {}, 2000);
  pair.navigator->warm_up(5000);
  const Vec3* positions = pair.graph.graph().positions();
  for (int node = 0; node < 5000; ++node) must(pair.graph.add_node({}));
  BOOST_TEST((pair.graph.graph().positions() == positions &&
              pair.navigator->spatial_index(Subject::edges) != nullptr));
}

BOOST_AUTO_TEST_SUITE_END()
