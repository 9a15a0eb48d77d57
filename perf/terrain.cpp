// Grids as games have them, beside the baseline. Arguments are a seed and the scenes to run; by default, all.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.perf;
import cairn.perf.baseline_worlds;
import cairn.perf.terrain_scene;

using namespace cairn;
using perf::must;
using perf::TerrainScene;

namespace {

/// A public map with its queries, for one kind of unit.
class Trial {
public:
  Trial(const Registry& registry, const std::string& map, const char* search, unsigned seed)
      : navigator_(must(build_world(registry, must(read_document(registry, *perf::public_file(map))),
                                    {.plugins = {.search = search, .cache = "none"}}))),
        rows_(std::get<Scenario>(must(read_document(registry, *perf::public_file(map + ".scen")))).rows),
        grid(navigator_->edit<Grid>()), scene(grid, seed) {}

private:
  Owned<Navigator> navigator_;
  std::vector<ScenarioRow> rows_;

public:
  Grid& grid;
  TerrainScene scene;
  Request unit;

  void prepare() {
    preparation_ = perf::seconds_for([&] { navigator_->prepare(); });
  }

  /// Seconds a query, on ground that stays as it is.
  double time(std::size_t count) {
    const std::vector<ScenarioRow> rows = usable_rows(count);
    return perf::best_seconds({[&] { run(rows, false); }})[0] / static_cast<double>(rows.size());
  }

  void report(std::string_view name, std::size_t count, bool under_edits = false) {
    const double stock = time_baseline();
    std::vector<ScenarioRow> rows = usable_rows(count);
    std::shuffle(rows.begin(), rows.end(), std::mt19937(1)); // NOLINT(bugprone-random-generator-seed)
    const double seconds =
        under_edits ? perf::seconds_for([&] { run(rows, true); }) / static_cast<double>(rows.size())
                    : time(count);
    const double bytes =
        static_cast<double>(navigator_->search_state().table_bytes) / static_cast<double>(grid.free_count());
    perf::row(name, navigator_->search_state(unit).active, stock * 1e6, seconds * 1e6, worst_ * 1e6,
              stock / seconds, expanded_, preparation_ / stock, bytes);
    if (under_edits) time_baseline();
  }

private:
  Status find(const ScenarioRow& row) {
    Request request = unit;
    request.start = row.start;
    request.goal = row.goal;
    return navigator_->find(request, path_);
  }

  /// A query that fails at once would flatter the mean.
  std::vector<ScenarioRow> usable_rows(std::size_t count) {
    std::vector<ScenarioRow> rows = perf::sample_of(rows_, count);
    std::erase_if(rows, [&](const ScenarioRow& row) { return find(row) != Status::success; });
    return rows;
  }

  void run(const std::vector<ScenarioRow>& rows, bool under_edits) {
    expanded_ = worst_ = 0;
    for (std::size_t done = 0; done < rows.size();) {
      if (under_edits)
        worst_ = std::max(worst_, perf::seconds_for([&] { find(rows[done]); }));
      else
        find(rows[done]);
      expanded_ += static_cast<double>(path_.expanded) / static_cast<double>(rows.size());
      if (++done, under_edits) scene.edit_after(done);
    }
  }

  /// On the cells at which the unit fits, at the prices that it pays. It also checks the costs.
  double time_baseline() {
    const Filter filter = unit.unit_filter();
    Grid seen(grid.width(), grid.height(), {});
    must(seen.set_rules(grid.rules()));
    for (NodeId node = 0; node < grid.cell_count(); ++node) {
      const Cell cell = grid.cell_of(node);
      must(grid.is_free(cell, &filter) ? seen.set_cost({cell.x, cell.y}, grid.cost_of(node, &filter))
                                       : seen.set_blocked({cell.x, cell.y}, true));
    }
    perf::GridBaseline baseline(seen);
    const std::vector<ScenarioRow> rows = usable_rows(100);
    double seconds = 0;
    for (const ScenarioRow& row : rows) {
      double cost = 0;
      seconds += perf::seconds_for([&] { cost = baseline.find(row); });
      find(row);
      if (std::abs(path_.cost - cost) > 1e-4 * cost)
        throw std::runtime_error("a wrong cost on line " + std::to_string(row.line));
    }
    return seconds / static_cast<double>(rows.size());
  }

  Path path_;
  double preparation_ = 0;
  double expanded_ = 0;
  double worst_ = 0;
};

const std::string cape = "grids/AcrosstheCape.map";

void time_unprepared(const Registry& registry, unsigned seed) {
  Trial trial(registry, cape, "jps-weighted", seed);
  trial.scene.lay_terrain();
  trial.report("terrain", 100);
}

void time_under_edits(const Registry& registry, unsigned seed) {
  const std::vector<std::pair<const char*, std::function<void(Request&)>>> units{
      {"under edits", [](Request& /*unit*/) {}},
      {"a lake closed", [](Request& unit) { unit.filter.exclude(TerrainScene::lake_tag); }},
      {"swamps closed", [](Request& unit) { unit.filter.exclude(TerrainScene::swamp_tag); }},
      {"size 3", [](Request& unit) { unit.size = 3; }}};
  for (const auto& [name, shape] : units) {
    Trial trial(registry, cape, "auto", seed);
    trial.scene.lay_terrain();
    shape(trial.unit);
    trial.prepare();
    trial.report(name, 1400, true);
  }
}

void time_prepared(const Registry& registry, unsigned seed) {
  Trial terrain(registry, "grids/brc202d.map", "auto", seed);
  terrain.scene.lay_terrain();
  terrain.prepare();
  terrain.report("brc202d", 2000);
  Trial clutter(registry, "grids/random512-25-0.map", "auto", seed);
  clutter.prepare();
  clutter.report("random512-25-0", 2000);
}

void time_rules(const Registry& registry, unsigned seed) {
  for (const Diagonal rule : {Diagonal::never, Diagonal::one_free, Diagonal::always}) {
    Trial trial(registry, cape, "auto", seed);
    must(trial.grid.set_rules({rule}));
    trial.report(diagonal_names[static_cast<std::size_t>(rule)], 1000);
  }
}

void time_single_features(const Registry& registry, unsigned seed) {
  const std::vector<std::pair<const char*, std::function<void(Trial&, CellRect)>>> features{
      {"one swamp cell", [](Trial& trial, CellRect cell) { must(trial.grid.set_cost(cell, 3)); }},
      {"one road cell", [](Trial& trial, CellRect cell) { must(trial.grid.set_cost(cell, 0.5)); }},
      {"one closed cell",
       [](Trial& trial, CellRect cell) { must(trial.grid.set_tags(cell, 1)), trial.unit.filter.exclude(1); }},
      {"one link", [](Trial& trial, CellRect cell) {
         const CellRect other = trial.scene.place_on_ground(1, 1);
         must(trial.grid.add_link({{cell.x, cell.y}, {other.x, other.y}, true, 1}));
       }}};
  std::cout << "\nOne feature on the plain AcrosstheCape: times as long as without\n";
  perf::row("", "unprepared", "prepared");
  for (const auto& [name, add] : features) {
    std::vector<double> ratios;
    for (const bool prepared : {false, true}) {
      Trial trial(registry, cape, "auto", seed);
      if (prepared) trial.prepare();
      const double plain = trial.time(1000);
      add(trial, trial.scene.place_on_ground(1, 1));
      ratios.push_back(trial.time(1000) / plain);
    }
    perf::row(name, ratios[0], ratios[1]);
  }
}

} // namespace

int main(int count, char** words) {
  if (!perf::public_file(cape)) return 0;
  const Registry registry = with_builtin_formats(builtin_registry());
  const unsigned seed = count > 1 ? static_cast<unsigned>(std::stoul(words[1])) : 1;
  std::cout << "\nGrids with terrain, edits and other rules\n";
  perf::row("scene", "search", "baseline us", "us a query", "worst us", "times faster", "expanded",
            "prepare/query", "bytes a cell");
  for (const auto& [name, time] : {std::pair{"unprepared", &time_unprepared},
                                   {"edits", &time_under_edits},
                                   {"prepared", &time_prepared},
                                   {"rules", &time_rules},
                                   {"features", &time_single_features}})
    if (count <= 2 || std::find(words + 2, words + count, std::string(name)) != words + count)
      time(registry, seed);
}
