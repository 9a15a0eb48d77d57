// The graph accelerators beside the baseline, and batches. Arguments name the graphs to run; by default, all.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iostream>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "baseline.hpp"
#include "random_points.hpp"

import cairn;
import cairn.formats;
import cairn.perf;
import cairn.perf.baseline_worlds;

using namespace cairn;
using perf::must;

namespace {

GraphData random_points(std::size_t count) {
  const perf::RandomPoints made(count);
  GraphData graph;
  for (const auto [x, y] : made.points) graph.nodes.emplace_back(Vec3{x, y});
  for (const auto [from, to] : made.edges) graph.edges.push_back({from, to});
  return graph;
}

/// Random pairs that have a path.
std::vector<Request> random_requests(Navigator& navigator, std::size_t nodes, std::size_t count) {
  std::mt19937_64 random(7);
  std::vector<Request> requests;
  Path path;
  while (requests.size() < count) {
    const Request request{End::node(static_cast<NodeId>(random() % nodes)),
                          End::node(static_cast<NodeId>(random() % nodes))};
    if (navigator.find(request, path) == Status::success) requests.push_back(request);
  }
  return requests;
}

void time_batch(Navigator& navigator, const std::vector<Request>& requests) {
  Batch batch(navigator);
  std::vector<double> best(2, infinity);
  for (int round = 0; round < 5; ++round) {
    for (const std::size_t count : {1U, 2U}) {
      Threads workers(count);
      const auto started = std::chrono::steady_clock::now();
      batch.find_all(requests, workers);
      best[count - 1] = std::min(
          best[count - 1], std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    }
  }
  std::cout << "A batch under landmarks is " << number_text(std::round(100 * best[0] / best[1]) / 100)
            << " times as fast on two threads, by the wall clock\n";
}

void time_graph(const Registry& registry, std::string_view name, const Document& document) {
  const auto& graph = std::get<GraphData>(document);
  const std::vector<const char*> names{"astar", "landmarks", "hierarchy"};
  std::vector<Owned<Navigator>> navigators;
  std::vector<double> preparations;
  std::vector<double> slowest_slices;
  for (const char* search : names) {
    navigators.push_back(
        must(build_world(registry, document, {.plugins = {.search = search, .cache = "none"}})));
    double slowest = 0;
    preparations.push_back(perf::seconds_for([&] {
      for (bool done = false; !done;)
        slowest =
            std::max(slowest, perf::seconds_for([&] { done = navigators.back()->prepare(Budget(10'000)); }));
    }));
    slowest_slices.push_back(slowest);
  }
  perf::Baseline baseline(perf::Baseline::Estimate::euclidean);
  perf::fill(baseline, graph);

  // The accelerators run ten times as many pairs, so that no cache of the processor's holds their answers.
  const std::size_t few = graph.nodes.size() > 500'000 ? 60 : 300;
  const std::vector<Request> requests = random_requests(*navigators.back(), graph.nodes.size(), 10 * few);
  const auto count_for = [&](std::size_t index) { return index == 0 ? few : requests.size(); };
  std::vector<double> costs(few);
  std::vector<double> expanded(names.size());
  Path path;
  std::vector<std::function<void()>> pieces{[&] {
    for (std::size_t at = 0; at < few; ++at)
      costs[at] = baseline.find(requests[at].start.id, requests[at].goal.id);
  }};
  for (std::size_t index = 0; index < names.size(); ++index)
    pieces.emplace_back([&, index] {
      expanded[index] = 0;
      for (std::size_t at = 0; at < count_for(index); ++at) {
        navigators[index]->find(requests[at], path);
        expanded[index] += static_cast<double>(path.expanded) / static_cast<double>(count_for(index));
        if (at < few && std::abs(path.cost - costs[at]) > 1e-4 * costs[at])
          throw std::runtime_error("a wrong cost");
      }
    });
  const std::vector<double> seconds = perf::best_seconds(pieces);
  const double query = seconds[0] / static_cast<double>(few);

  std::cout << '\n'
            << name << ": " << graph.nodes.size() << " nodes; the baseline takes " << std::round(query * 1e6)
            << " us\n";
  perf::row("search", "us a query", "times faster", "expanded", "prep, queries", "worst slice, ms",
            "bytes a node");
  for (std::size_t index = 0; index < names.size(); ++index) {
    const double own = seconds[index + 1] / static_cast<double>(count_for(index));
    perf::row(names[index], own * 1e6, query / own, expanded[index], preparations[index] / query,
              slowest_slices[index] * 1e3,
              static_cast<double>(navigators[index]->search_state().table_bytes) /
                  static_cast<double>(graph.nodes.size()));
  }
  time_batch(*navigators[1], requests);
}

} // namespace

int main(int count, char** words) {
  const Registry registry = with_builtin_formats(builtin_registry());
  const auto wanted = [&](std::string_view name) {
    return count == 1 || std::find(words + 1, words + count, name) != words + count;
  };
  if (wanted("points")) time_graph(registry, "points", random_points(100'000));
  if (const auto file = wanted("bremen") ? perf::public_file("roads/bremen_dist.gr") : std::nullopt)
    time_graph(registry, "bremen", must(read_document(registry, *file)));
  if (const auto file = wanted("brc202d") ? perf::public_file("grids/brc202d.map") : std::nullopt) {
    const Owned<Navigator> grid = must(build_world(registry, must(read_document(registry, *file))));
    time_graph(registry, "brc202d", graph_of_cells(*grid->world().as<Grid>()));
  }
  if (wanted("million")) time_graph(registry, "million", random_points(1'000'000));
}
