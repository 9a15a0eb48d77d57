// Grid searches beside the baseline. Arguments name the maps to run; by default, all.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.perf;
import cairn.perf.baseline_worlds;

using namespace cairn;
using perf::must;

namespace {

void check_cost(double found, const ScenarioRow& row) {
  if (std::abs(found - row.cost.value_or(0)) > 1e-4 * found)
    throw std::runtime_error("a wrong cost on line " + std::to_string(row.line));
}

void time_map(const Registry& registry, const std::filesystem::path& file) {
  const Document map = must(read_document(registry, file));
  const std::vector<ScenarioRow> all =
      std::get<Scenario>(must(read_document(registry, file.string() + ".scen"))).rows;
  const std::vector<ScenarioRow> few = perf::sample_of(all, 150);
  const std::vector<const char*> names{"astar", "jps", "jps-plus", "jps-plus-bounds"};
  std::vector<Owned<Navigator>> navigators;
  std::vector<double> preparations;
  for (const char* name : names) {
    navigators.push_back(must(build_world(registry, map, {.plugins = {.search = name, .cache = "none"}})));
    preparations.push_back(perf::seconds_for([&] { navigators.back()->prepare(); }));
  }

  perf::GridBaseline baseline(*navigators[0]->world().as<Grid>());

  // The jump searches run every row, so that the processor cannot learn their branches by heart.
  const auto rows_for = [&](std::size_t index) -> const std::vector<ScenarioRow>& {
    return index == 0 ? few : all;
  };
  Path path;
  std::vector<std::function<void()>> pieces{[&] {
    for (const ScenarioRow& row : few) check_cost(baseline.find(row), row);
  }};
  std::vector<double> expanded(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    pieces.emplace_back([&, index] {
      expanded[index] = 0;
      for (const ScenarioRow& row : rows_for(index)) {
        navigators[index]->find({row.start, row.goal}, path);
        check_cost(path.cost, row);
        expanded[index] += static_cast<double>(path.expanded);
      }
    });
  }
  const std::vector<double> seconds = perf::best_seconds(pieces);
  const double stock = seconds[0] / static_cast<double>(few.size());
  std::cout << '\n' << file.stem().string() << ": the baseline takes " << std::round(stock * 1e6) << " us\n";
  perf::row("search", "us a query", "times faster", "expanded", "prepare/query", "tables MB");
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto count = static_cast<double>(rows_for(index).size());
    const SearchState state = navigators[index]->search_state();
    if (state.active == names[index])
      perf::row(names[index], seconds[index + 1] / count * 1e6, stock / (seconds[index + 1] / count),
                expanded[index] / count, preparations[index] / stock,
                static_cast<double>(state.table_bytes) / 1e6);
    else
      std::cout << names[index] << " fell back: " << state.reason << '\n';
  }
}

/// 4,096 cells a side, with blocks over about a fifth, and one sealed cell.
void time_huge_grid(const Registry& registry) {
  constexpr int side = 4096;
  const auto navigator = must(GridNavigator::create(registry, side, side, {"jps", "none"}));
  Grid& grid = navigator->grid();
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
  constexpr int blocks = 3500;
  const double editing = perf::seconds_for([&] {
    for (int block = 0; block < blocks; ++block)
      must(grid.set_blocked({below(side - 64), below(side - 64), 1 + below(64), 1 + below(64)}, true));
  });
  must(grid.set_blocked({2000, 2000, 3, 3}, true));
  must(grid.set_blocked({2001, 2001}, false));

  std::vector<Vec3> places(200);
  for (Vec3& place : places) place = centre_of({below(side), below(side)});
  Path path;
  const auto run = [&](bool sealed) {
    for (std::size_t at = 1; at < places.size(); ++at)
      navigator->find({End::near(places[at - 1]), End::near(sealed ? Vec3{2001, 2001} : places[at])}, path);
  };
  const std::vector<double> seconds = perf::best_seconds({[&] { run(false); }, [&] { run(true); }});
  std::cout << "\n4,096 x 4,096 under jps\n";
  perf::row("us a query", "us, sealed goal", "us an edit");
  perf::row(seconds[0] / 199 * 1e6, seconds[1] / 199 * 1e6, editing / blocks * 1e6);
}

} // namespace

int main(int count, char** words) {
  const Registry registry = with_builtin_formats(builtin_registry());
  std::vector<std::string> maps(words + 1, words + count);
  if (maps.empty()) maps = {"room-100-10", "brc202d", "AcrosstheCape", "maze512-4-0", "random512-25-0"};
  for (const std::string& map : maps)
    if (const auto file = perf::public_file("grids/" + map + ".map")) time_map(registry, *file);
  if (count == 1) time_huge_grid(registry);
}
