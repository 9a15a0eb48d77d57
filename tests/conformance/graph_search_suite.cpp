// What every search plugin must do on a graph.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.traces;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// Runs a test on a seeded graph for every search that suits graphs.
template <class Test>
void for_each_search(std::uint64_t seeds, Test test, std::string_view cache = "none", Host host = {}) {
  const GraphPair sample(0, {});
  for (const Plugin& plugin : plugins_of(Search::interface_name, &sample.graph)) {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      BOOST_TEST_CONTEXT(plugin.name << ", seed " << seed) {
        GraphPair pair(seed, {.search = plugin.name, .cache = cache, .host = host});
        pair.navigator->prepare();
        test(pair);
      }
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(graph_search)

BOOST_AUTO_TEST_CASE(paths_are_the_shortest) {
  for_each_search(30, [](GraphPair& pair) {
    for (int query = 0; query < 25; ++query)
      BOOST_TEST_REQUIRE(pair.fault_in_query({pair.end(), pair.end()}) == "");
  });
}

BOOST_AUTO_TEST_CASE(paths_stay_the_shortest_under_edits_with_the_cache_on) {
  for_each_search(
      15,
      [](GraphPair& pair) {
        std::vector<Request> favourites(4);
        for (Request& request : favourites) request = {pair.end(), pair.end()};
        for (int round = 0; round < 50; ++round) {
          pair.edit();
          if (pair.random.chance(0.5))
            pair.navigator->prepare(pair.random.chance(0.5) ? Budget() : Budget(pair.random.below(200)));
          for (const Request& request : favourites) BOOST_TEST_REQUIRE(pair.fault_in_query(request) == "");
        }
      },
      "lru");
}

BOOST_AUTO_TEST_CASE(a_search_in_slices_gives_the_same_path) {
  for_each_search(10, [](GraphPair& pair) {
    const Owned<Finder> finder = pair.navigator->make_finder();
    for (int query = 0; query < 10; ++query) {
      const Request request{pair.end(), pair.end()};
      Path whole;
      Path sliced;
      const Status expected = finder->find(request, whole);
      finder->start(request);
      Status status = Status::in_progress;
      for (std::uint64_t steps = 1; status == Status::in_progress; ++steps) {
        Budget slice(1);
        status = finder->step(slice, sliced);
        BOOST_TEST_REQUIRE(sliced.expanded <= steps);
      }
      BOOST_TEST((status == expected && sliced.nodes == whole.nodes && sliced.cost == whole.cost));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_spent_budget_has_its_own_status) {
  int cut_short = 0;
  for_each_search(5, [&](GraphPair& pair) {
    for (int query = 0; query < 10; ++query) {
      Request request{pair.end(), pair.end()};
      Path path;
      const Status status = pair.navigator->find(request, path);
      BOOST_TEST(pair.fault_in(request, status, path) == "");
      if (!has_path(status) || path.expanded == 0) continue;
      ++cut_short;
      request.budget = Budget(path.expanded);
      BOOST_TEST(has_path(pair.navigator->find(request, path)));
      request.budget = Budget(path.expanded - 1);
      BOOST_TEST((pair.navigator->find(request, path) == Status::budget_spent && path.points.empty()));
    }
  });
  BOOST_TEST(cut_short > 0);
}

BOOST_AUTO_TEST_CASE(a_trace_sees_every_expansion_and_changes_nothing) {
  for_each_search(5, [](GraphPair& pair) {
    for (int query = 0; query < 10; ++query) {
      TraceRecorder recorder;
      const Request request{.start = pair.end(), .goal = pair.end(), .trace = &recorder};
      Path path;
      const Status status = pair.navigator->find(request, path);
      BOOST_TEST(pair.fault_in(request, status, path) == "");
      BOOST_TEST((recorder.in_order && recorder.closings == path.expanded));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_warm_query_allocates_nothing) {
  CountingHeap heap;
  for_each_search(3,
                  [&](GraphPair& pair) {
                    std::vector<Request> requests(30);
                    for (Request& request : requests) request = {pair.end(), pair.end()};
                    Path path{Memory(heap)};
                    for (const Request& request : requests) pair.navigator->find(request, path);
                    const std::size_t before = heap.allocations;
                    for (const Request& request : requests) pair.navigator->find(request, path);
                    BOOST_TEST(heap.allocations == before);
                  },
                  "none", {Memory(heap)});
  BOOST_TEST(heap.allocations > 0U);
  BOOST_TEST(heap.in_use == 0U);
}

BOOST_AUTO_TEST_CASE(readers_on_several_threads_agree) {
  for_each_search(
      2,
      [](GraphPair& pair) {
        std::vector<Request> requests(200);
        for (Request& request : requests) request = {pair.end(), pair.end()};
        const auto answer = [&](Finder* finder, std::vector<double>* costs) {
          Path path;
          for (const Request& request : requests)
            costs->push_back(has_path(finder->find(request, path)) ? path.cost : -1);
        };
        std::vector<double> alone, first, second;
        answer(pair.navigator->make_finder().get(), &alone);
        const Owned<Finder> one = pair.navigator->make_finder();
        const Owned<Finder> other = pair.navigator->make_finder();
        std::thread thread(answer, one.get(), &first);
        answer(other.get(), &second);
        thread.join();
        BOOST_TEST((first == alone && second == alone));
        BOOST_TEST(std::ranges::max(alone) > 0);
      },
      "lru");
}

BOOST_AUTO_TEST_SUITE_END()
