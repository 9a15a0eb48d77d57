/// Timing and tables for the C++ benchmarks.
module;
#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <format>
#include <functional>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

export module cairn.perf;

import cairn;

export namespace perf {

void must(const cairn::Result<>& result) {
  if (!result) throw std::runtime_error(result.error().message);
}

template <class Value>
Value must(cairn::Result<Value> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

/// CPU time of all threads.
double seconds_for(const std::function<void()>& work) {
  const std::clock_t started = std::clock();
  work();
  return static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
}

/// Seconds for each piece of work: the best of three rounds in which they take turns.
std::vector<double> best_seconds(const std::vector<std::function<void()>>& pieces) {
  std::vector<double> best(pieces.size(), cairn::infinity);
  for (int round = 0; round < 3; ++round) {
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      double total = 0;
      int passes = 0;
      for (; total < 0.15; ++passes) total += seconds_for(pieces[index]);
      best[index] = std::min(best[index], total / passes);
    }
  }
  return best;
}

/// A file of the public data; nothing, with a line that says so, if it is not there.
std::optional<std::filesystem::path> public_file(std::string_view name) {
  const char* folder = std::getenv("CAIRN_DATA");
  if (folder != nullptr && std::filesystem::exists(std::filesystem::path(folder) / name))
    return std::filesystem::path(folder) / name;
  std::cout << "skipped: " << name << " is not in CAIRN_DATA\n";
  return std::nullopt;
}

template <class... Cells>
void row(const Cells&... cells) {
  const auto show = [](const auto& cell) {
    if constexpr (std::is_floating_point_v<std::decay_t<decltype(cell)>>)
      return std::format("{:16.{}f}", cell, cell >= 100 ? 0 : 2);
    else
      return std::format("{:>16}", cell);
  };
  (std::cout << ... << show(cells)) << '\n' << std::flush;
}

} // namespace perf
