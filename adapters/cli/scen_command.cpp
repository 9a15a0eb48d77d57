// `cairn scen`.
#include <algorithm>
#include <cstddef>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

import cairn;
import cairn.formats;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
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

} // namespace

ExitStatus run_scenario(const Registry& registry, const Arguments& arguments) {
  const Workload workload(registry, arguments);
  const OpenedWorld world(registry, workload.world, workload.arguments);
  std::optional<Picture> picture;
  if (!arguments.svg.empty()) picture.emplace(world);
  const Run run = run_rows(world, workload.scenario, infinity, nullptr, [&](const Path& path) {
    if (picture) picture->draw_path(path.points, 1);
  });
  if (picture) picture->save(arguments.svg);

  const std::size_t wrong = count_wrong_rows(workload, run);
  const Navigator& navigator = world.navigator();
  if (arguments.json) {
    Json results = Json::array();
    for (const RowResult& result : run.results)
      results.push_back({{"status", describe(result.status).name},
                         {"cost", has_path(result.status) ? Json(result.cost) : Json()}});
    std::cout << Json{{"search", navigator.plugin_in_use(Search::interface_name)},
                      {"active_search", navigator.active_search()},
                      {"prepare_seconds", run.prepare_seconds},
                      {"query_seconds", run.query_seconds},
                      {"edit_seconds", run.edit_seconds},
                      {"wrong", wrong},
                      {"results", results}}
              << '\n';
  } else {
    std::cout << std::format("{} queries, {} wrong; {} took {:.3f} s to prepare and {:.1f} µs a query\n",
                             run.results.size(), wrong, navigator.active_search(), run.prepare_seconds,
                             1e6 * run.query_seconds /
                                 static_cast<double>(std::max<std::size_t>(run.results.size(), 1)));
  }
  return wrong == 0 ? exit_success : exit_no_path;
}

} // namespace cairn::tool
