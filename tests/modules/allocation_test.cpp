// Counts every use of operator new, which also catches what bypasses the host's allocator.
#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <new>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {
thread_local std::size_t news = 0;
}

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
    CountingHeap heap;
    const Memory memory(heap);
    const std::size_t before = news;
    {
      const auto navigator =
          must(WaypointNavigator::create(builtin_registry(memory), {.graph = "flat", .host = {memory}}));
      const std::size_t refusal = news;
      if (!navigator->use(plugin.interface_name(), plugin.name))
        news = refusal; // Messages are ordinary strings.
      for (NodeId node = 0; node < 50; ++node)
        must(navigator->graph().add_edge({must(navigator->graph().add_node({1.0 * node, 0})), 0}));
      navigator->prepare();
      Path path(memory);
      navigator->find({End::at({3.5, 1}), End::node(40)}, path);
      must(navigator->graph().move_node(0, {0, 5}));
    }
    const std::size_t strays = news - before;
    // Boost takes a few small blocks for itself, with no way to pass it an allocator.
    const std::size_t allowed = plugin.name == "adjacency" || plugin.name == "rtree" ? 3 : 0;
    BOOST_TEST((strays <= allowed && heap.allocations > 0 && heap.in_use == 0),
               plugin.name << ": " << strays);
  }
}

BOOST_AUTO_TEST_SUITE_END()
