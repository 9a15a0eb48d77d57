module;
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

export module cairn.testing:harness;

import cairn;

export namespace cairn::testing {

/// Each test program defines this. The conformance suites test every plugin in it.
extern "C++" Registry registry_under_test();

/// Those of an interface; given a world, only those that suit it.
std::vector<Plugin> plugins_of(std::string_view interface_name, const World* world = nullptr) {
  const Registry registry = registry_under_test();
  std::vector<Plugin> plugins;
  for (const Plugin& plugin : registry.plugins())
    if (plugin.interface_name() == interface_name && (world == nullptr || plugin.suits(*world)))
      plugins.push_back(plugin);
  if (plugins.empty()) throw std::runtime_error("there is no plugin to test");
  return plugins;
}

template <class Value>
Value must(Result<Value> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

void must(const Result<>& result) {
  if (!result) throw std::runtime_error(result.error().message);
}

bool close(double a, double b, double tolerance = 1e-9) {
  return a == b || (std::isfinite(a) && std::isfinite(b) &&
                    std::abs(a - b) <= tolerance * std::max({1.0, std::abs(a), std::abs(b)}));
}

/// Whether a path costs what the shortest does. It may cost more if it is flagged as approximate, by a search
/// that declares itself so.
bool has_due_cost(const Navigator& navigator, const Path& path, double shortest) {
  if (close(path.cost, shortest)) return true;
  return path.approximate && path.cost > shortest && path.cost < infinity &&
         must(registry_under_test().choose(Search::interface_name,
                                           navigator.plugin_in_use(Search::interface_name)))
             .plugin()
             .approximate;
}

/// Infinite if there is no path.
double cost_of(Navigator& navigator, const End& start, const End& goal) {
  Path path;
  return has_path(navigator.find({start, goal}, path)) ? path.cost : infinity;
}

/// Set CAIRN_TEST_ROUNDS for a longer run.
unsigned scenes(unsigned usual) {
  const char* rounds = std::getenv("CAIRN_TEST_ROUNDS");
  return usual * (rounds != nullptr ? static_cast<unsigned>(std::stoul(rounds)) : 1);
}

/// The same numbers for a seed on every platform.
class Random {
public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(engine_() % limit); }
  double between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 11U), -53);
  }
  bool chance(double share) { return between(0, 1) < share; }

private:
  std::mt19937_64 engine_;
};

class CountingHeap final : public Heap {
public:
  void* allocate(std::size_t bytes) override {
    ++allocations;
    in_use += bytes;
    return std::malloc(bytes);
  }

  void release(void* block, std::size_t bytes) override {
    in_use -= bytes;
    std::free(block);
  }

  std::atomic<std::size_t> allocations = 0;
  std::atomic<std::size_t> in_use = 0;
};

} // namespace cairn::testing
