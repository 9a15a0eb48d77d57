// `cairn scen`.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
import cairn.tool.progress;
import cairn.tool.runner;

namespace cairn::tool {
namespace {

using Json = nlohmann::ordered_json;

std::string cost_text(double cost) { return cost == infinity ? "no path" : number_text(cost); }

/// Names the first few on standard error. A row that states no cost is wrong only if it has no path.
std::size_t count_wrong_rows(const Workload& workload, const Run& run) {
  constexpr std::size_t most_named = 10;
  std::size_t wrong = 0;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    const ScenarioRow& row = workload.scenario.rows[index];
    const RowResult& result = run.results[index];
    if (row.cost ? same_cost(result.cost, *row.cost, workload.scenario.rounding) : has_path(result.status))
      continue;
    if (++wrong > most_named) continue;
    std::cerr << printable(std::format("{}:{}: {}{}", workload.arguments.queries.string(), row.line,
                                       has_path(result.status) ? "the cost is " + cost_text(result.cost)
                                                               : describe(result.status).text,
                                       row.cost ? "; the file says " + cost_text(*row.cost) : ""))
              << '\n';
  }
  return wrong;
}

/// Takes the tables from the folder if they are for this very world and search, and otherwise bakes them into
/// it. Returns whether it had to bake.
bool use_baked_folder(const OpenedWorld& world, const Arguments& arguments) {
  std::error_code problem;
  std::filesystem::create_directories(arguments.baked_folder, problem);
  const std::filesystem::path file =
      arguments.baked_folder / (arguments.world.filename().string() + ".cairn");
  Navigator& navigator = world.navigator();
  if (const Result<Document> stored = read_document(navigator.registry(), file)) {
    const BakedWorld baked = value_of(BakedWorld::open(std::get<BakedData>(*stored).bytes));
    if (baked.holds_world_of(navigator)) {
      baked.restore_tables(navigator);
      const std::string_view restored = navigator.search_state().active;
      prepare_world(world);
      if (navigator.search_state().active == restored) return false;
    }
  }
  prepare_world(world);
  Vector<std::uint8_t> bytes;
  navigator.bake(bytes);
  require(save_atomically(file, bytes));
  return true;
}

Json run_file(const Registry& registry, const Arguments& arguments) {
  const Workload workload(registry, arguments);
  const OpenedWorld world(registry, workload.world, workload.arguments);
  const Stopwatch watch;
  const bool baked = !arguments.baked_folder.empty() && use_baked_folder(world, workload.arguments);
  const double baking_seconds = watch.seconds();
  std::optional<Picture> picture;
  if (!arguments.svg.empty()) picture.emplace(world);
  const Run run = run_rows(world, workload.scenario, infinity, nullptr, [&](const Path& path) {
    if (picture) picture->draw_path(path.points, 1);
  });
  if (picture) picture->save(arguments.svg);

  Json results = Json::array();
  for (const RowResult& result : run.results)
    results.push_back({{"status", describe(result.status).name},
                       {"cost", has_path(result.status) ? Json(result.cost) : Json()}});
  return {{"queries", printable(workload.arguments.queries.filename().string())},
          {"search", printable(world.navigator().plugin_in_use(Search::interface_name))},
          {"active_search", printable(world.navigator().search_state().active)},
          {"baked", baked},
          {"prepare_seconds", baking_seconds + run.prepare_seconds},
          {"query_seconds", run.query_seconds},
          {"edit_seconds", run.edit_seconds},
          {"wrong", count_wrong_rows(workload, run)},
          {"results", std::move(results)}};
}

void print_summary(const Json& run) {
  const std::size_t rows = run["results"].size();
  std::cout << std::format("{}: {} queries, {} wrong; {} took {:.3f} s to prepare and {:.1f} µs a query\n",
                           run["queries"].get<std::string>(), rows, run["wrong"].get<std::size_t>(),
                           run["active_search"].get<std::string>(), run["prepare_seconds"].get<double>(),
                           1e6 * run["query_seconds"].get<double>() /
                               static_cast<double>(std::max<std::size_t>(rows, 1)))
            << std::flush;
}

/// Each scenario in the folder on its own map, with their totals.
Json run_folder(const Registry& registry, Arguments arguments) {
  if (!arguments.queries.empty() || !arguments.svg.empty())
    throw BadInput{"a folder takes neither a query file nor --svg"};
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(arguments.world))
    if (lower_case(entry.path().extension().string()) == ".scen" &&
        !entry.path().filename().string().starts_with('.'))
      files.push_back(entry.path());
  if (files.empty()) throw BadInput{arguments.world.string() + ": there is no .scen file in the folder"};
  std::ranges::sort(files);

  Json all{{"search", ""}, {"prepare_seconds", 0.0},   {"query_seconds", 0.0},      {"edit_seconds", 0.0},
           {"wrong", 0},   {"results", Json::array()}, {"scenarios", Json::array()}};
  for (const std::filesystem::path& file : files) {
    arguments.world = file;
    Json run = run_file(registry, arguments);
    if (!arguments.json) print_summary(run);
    all["search"] = run["search"];
    for (const char* key : {"prepare_seconds", "query_seconds", "edit_seconds"})
      all[key] = all[key].get<double>() + run[key].get<double>();
    all["wrong"] = all["wrong"].get<std::size_t>() + run["wrong"].get<std::size_t>();
    all["results"].insert(all["results"].end(), run["results"].begin(), run["results"].end());
    all["scenarios"].push_back(std::move(run));
  }
  return all;
}

} // namespace

ExitStatus run_scenario(const Registry& registry, const Arguments& arguments) {
  std::error_code problem;
  const bool whole_folder = std::filesystem::is_directory(arguments.world, problem);
  const Json run = whole_folder ? run_folder(registry, arguments) : run_file(registry, arguments);
  if (arguments.json)
    std::cout << run << '\n';
  else if (!whole_folder)
    print_summary(run);
  return run["wrong"] == 0 ? exit_success : exit_no_path;
}

} // namespace cairn::tool
