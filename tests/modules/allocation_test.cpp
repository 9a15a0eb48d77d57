// Counts every use of operator new, which also catches what bypasses the host's allocator.
#include <array>
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <string_view>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

thread_local std::size_t news = 0;

Owned<Navigator> star_graph(Memory memory) {
  auto navigator =
      must(WaypointNavigator::create(builtin_registry(memory), {.graph = "flat", .host = {memory}}));
  for (NodeId node = 0; node < 50; ++node)
    must(navigator->graph().add_edge({must(navigator->graph().add_node({1.0 * node, 0})), 0}));
  return navigator;
}

Owned<Navigator> walled_grid(Memory memory) {
  auto navigator = must(GridNavigator::create(builtin_registry(memory), 20, 10, {.host = {memory}}));
  must(navigator->grid().set_blocked({6, 0, 1, 7}, true));
  return navigator;
}

Owned<Navigator> walled_mesh(Memory memory) {
  auto navigator = must(MeshNavigator::create(builtin_registry(memory), {}, {.host = {memory}}));
  must(navigator->mesh().add_outline(Shape::box({0, 0}, {20, 10})));
  must(navigator->mesh().add_obstacle(Shape::box({6, 0}, {7, 7})));
  navigator->mesh().rebuild();
  return navigator;
}

bool serves(const Plugin& plugin, const Navigator& navigator) {
  const std::string_view role = plugin.interface_name();
  const bool on_mesh = navigator.world().kind() == WorldKind::mesh;
  if (role == Smoother::interface_name || role == Avoidance::interface_name) return true;
  if (role == Scanner::interface_name) return on_mesh;
  if (role == Flood::interface_name) return static_cast<bool>(plugin.suits(navigator.world()));
  return !navigator.plugin_in_use(role).empty() && plugin.suits(navigator.world());
}

/// Returns whether the plugin gave an answer. Boost.Test allocates, so nothing is asserted here.
bool put_to_work(const Plugin& plugin, Navigator& navigator, Memory memory) {
  const std::string_view role = plugin.interface_name();
  Request request{End::near({3.5, 1}), End::near({15, 1})};
  Path path(memory);
  if (role == Scanner::interface_name) {
    Scene scene(static_cast<MeshNavigator&>(navigator));
    const Owned<Belief> belief = must(Belief::create(scene));
    must(belief->look(*must(builtin_registry(memory).create<Scanner>(plugin.name, {memory})),
                      {{5, 1}, {1, 0}}));
    return belief->knows(scene.obstacles_within({}, infinity).front().id());
  }
  if (role == Avoidance::interface_name) {
    Crowd crowd(navigator);
    must(crowd.use_avoidance(plugin.name));
    const std::array agents{must(crowd.add({3, 1}, {.speed = 4, .radius = 0.5})),
                            must(crowd.add({3, 1}, {.speed = 4, .radius = 0.5}))};
    must(crowd.set_group_goal(agents, Goal::at({15, 1})));
    for (int frame = 0; frame < 20; ++frame) must(crowd.update(1));
    Vector<std::uint8_t> bytes(memory);
    must(crowd.save(bytes));
    return must(must(Crowd::load(navigator, bytes)).crowd.info(agents[0])).state == AgentState::arrived;
  }
  if (role == Flood::interface_name) {
    std::size_t chosen = 0;
    return has_path(must(FloodFinder::create(navigator, plugin.name))
                        ->find_nearest(request, {&request.goal, 1}, path, chosen));
  }
  if (role == Smoother::interface_name) {
    const Owned<Smoother> smoother = must(navigator.make_smoother(plugin.name));
    request.smoother = smoother.get();
    return has_path(navigator.find(request, path));
  }
  must(navigator.use(role, plugin.name));
  navigator.prepare();
  const bool found = has_path(navigator.find(request, path));
  if (navigator.world().kind() == WorldKind::graph)
    must(static_cast<WaypointNavigator&>(navigator).graph().move_node(0, {0, 5}));
  return found && has_path(navigator.find(request, path));
}

} // namespace

void* operator new(std::size_t bytes) {
  ++news;
  if (void* block = std::malloc(bytes > 0 ? bytes : 1)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

BOOST_AUTO_TEST_SUITE(allocation)

BOOST_AUTO_TEST_CASE(warm_queries_allocate_nothing_while_the_cache_turns_over) {
  for (const Plugin& spatial : plugins_of(SpatialIndex::interface_name)) {
    GraphPair pair(1, {.spatial = spatial.name}, 300);
    must(pair.navigator->use("cache", "lru", {{"capacity", 16}}));
    const Owned<Smoother> smoother = must(pair.navigator->make_smoother("circular-arc"));
    std::vector<Request> requests(100);
    for (Request& request : requests) request = {pair.end(), pair.end(), smoother.get()};
    pair.navigator->prepare();
    Path path;
    const auto count_pass = [&] {
      const std::size_t before = news;
      for (const Request& request : requests) pair.navigator->find(request, path);
      return news - before;
    };
    BOOST_TEST(count_pass() > 0U);
    count_pass();
    BOOST_TEST(count_pass() == 0U, spatial.name);
  }
}

BOOST_AUTO_TEST_CASE(a_hosts_allocator_gets_every_request) {
  const Registry registry = builtin_registry();
  for (const Plugin& plugin : registry.plugins()) {
    int worlds = 0;
    for (const auto build : {star_graph, walled_grid, walled_mesh}) {
      if (!serves(plugin, *build({}))) continue;
      ++worlds;
      CountingHeap heap;
      const Memory memory(heap);
      const std::size_t before = news;
      const bool worked = put_to_work(plugin, *build(memory), memory);
      const std::size_t strays = news - before;
      // Boost takes a few small blocks for itself, with no way to pass it an allocator.
      const std::size_t allowed = plugin.name == "adjacency" || plugin.name == "rtree" ? 3 : 0;
      BOOST_TEST_INFO_SCOPE(plugin.interface_name() << '/' << plugin.name << ", world " << worlds);
      BOOST_TEST(worked);
      BOOST_TEST(strays <= allowed);
      BOOST_TEST((heap.allocations > 0 && heap.in_use == 0));
    }
    BOOST_TEST(worlds > 0, "no world here suits " << plugin.interface_name() << '/' << plugin.name);
  }
}

BOOST_AUTO_TEST_CASE(a_warm_crowd_that_avoids_allocates_nothing) {
  for (const WorldKind kind : open_grounds) {
    Arena arena(kind, 40, 20);
    arena.divide(20, 8, 2);
    const std::vector<AgentId> block = arena.add_block({3, 4}, 6, 6);
    const std::vector<Vec3> starts = arena.positions();
    const auto count_round_trip = [&] {
      const std::size_t before = news;
      for (std::size_t at = 0; at < block.size(); ++at) must(arena.crowd->place(block[at], starts[at]));
      for (const double x : {32, 8}) {
        for (const AgentId agent : block) must(arena.crowd->set_goal(agent, Goal::at({x, 10})));
        for (int frame = 0; frame < 600; ++frame)
          for (must(arena.crowd->update(0.05)); arena.crowd->poll();) {
          }
      }
      return news - before;
    };
    BOOST_TEST(count_round_trip() > 0U);
    count_round_trip();
    BOOST_TEST(count_round_trip() == 0U, kind_name(kind));
  }
}

BOOST_AUTO_TEST_CASE(the_first_search_for_bodies_nearby_allocates_nothing) {
  Arena arena(open_grounds.front(), 40, 20);
  const std::vector<AgentId> block = arena.add_block({3, 4}, 6, 6);
  Vector<AgentId> near;
  near.reserve(block.size());
  const std::size_t before = news;
  must(arena.crowd->find_near({6, 7}, 20, near));
  BOOST_TEST((news == before && near.size() == block.size()));
}

BOOST_AUTO_TEST_SUITE_END()
