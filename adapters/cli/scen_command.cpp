// `cairn scen`.

import cairn;
import cairn.formats;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
import cairn.tool.progress;
import cairn.tool.runner;

namespace cairn::tool {
namespace {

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
    std::cerr << printable(formatted("{}:{}: {}{}", workload.arguments.queries.string(), row.line,
                                     has_path(result.status) ? "the cost is " + cost_text(result.cost)
                                                             : describe(result.status).text,
                                     row.cost ? "; the file says " + cost_text(*row.cost) : ""))
              << '\n';
  }
  return wrong;
}

/// Takes the tables from the folder if they are for this very world and search, and otherwise bakes them into
/// it. Returns whether it had to bake.
bool use_baked_folder(const ToolWorld& world, const Arguments& arguments) {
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
  world.bake(bytes);
  require(save_atomically(file, bytes));
  return true;
}

/// Of one file, or the totals of a folder.
struct Outcome {
  Run run = {};
  std::size_t wrong = 0;
  std::string search = {};
  std::string active_search = {};
  std::string queries = {};
  bool baked = false;
};

Outcome run_file(const Registry& registry, const Arguments& arguments) {
  const Workload workload(registry, arguments);
  const ToolWorld world(registry, workload.world, workload.arguments);
  const Stopwatch watch;
  const bool baked = !arguments.baked_folder.empty() && use_baked_folder(world, workload.arguments);
  const double baking_seconds = watch.seconds();
  std::optional<Picture> picture;
  if (!arguments.svg.empty()) picture.emplace(world);
  Run run = run_rows(world, workload.scenario, infinity, nullptr, [&](const Path& path) {
    if (picture) picture->draw_path(path.points, path.links, 1);
  });
  if (picture) picture->save(arguments.svg);

  run.prepare_seconds += baking_seconds;
  return {run,
          count_wrong_rows(workload, run),
          std::string(world.navigator().plugin_in_use(Search::interface_name)),
          std::string(world.navigator().search_state().active),
          workload.arguments.queries.filename().string(),
          baked};
}

/// Members that a file and a folder share.
void write_totals(JsonWriter& json, const Outcome& outcome) {
  const Run& run = outcome.run;
  json.member("search", outcome.search).member("prepare_seconds", run.prepare_seconds);
  json.member("query_seconds", run.query_seconds).member("edit_seconds", run.edit_seconds);
  json.member("wrong", outcome.wrong).open("results", '[');
  for (const RowResult& result : run.results)
    json.open('{').member("status", describe(result.status).name).member("cost", result.cost).close('}');
  json.close(']');
}

/// As one object, or without `--json` as a line.
Outcome report_file(const Registry& registry, const Arguments& arguments, JsonWriter& json) {
  Outcome outcome = run_file(registry, arguments);
  json.open('{').member("queries", outcome.queries).member("active_search", outcome.active_search);
  write_totals(json.member("baked", outcome.baked), outcome);
  json.close('}');
  if (!arguments.json)
    std::cout << printable(formatted(
                     "{}: {} queries, {} wrong; {} took {:.3f} s to prepare and {:.1f} µs a query",
                     outcome.queries, outcome.run.results.size(), outcome.wrong, outcome.active_search,
                     outcome.run.prepare_seconds, outcome.run.microseconds_per_query()))
              << '\n'
              << std::flush;
  return outcome;
}

/// Each scenario in the folder on its own map, with their totals.
Outcome run_folder(const Registry& registry, Arguments arguments, JsonWriter& json) {
  if (!arguments.queries.empty() || !arguments.svg.empty())
    throw BadInput{"a folder takes neither a query file nor --svg"};
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(arguments.world))
    if (lower_case(entry.path().extension().string()) == ".scen" &&
        !entry.path().filename().string().starts_with('.'))
      files.push_back(entry.path());
  if (files.empty()) throw BadInput{arguments.world.string() + ": there is no .scen file in the folder"};
  std::ranges::sort(files);

  Outcome all;
  json.open('{').open("scenarios", '[');
  for (const std::filesystem::path& file : files) {
    arguments.world = file;
    const Outcome one = report_file(registry, arguments, json);
    all.search = one.search;
    all.wrong += one.wrong;
    for (const auto seconds : {&Run::prepare_seconds, &Run::query_seconds, &Run::edit_seconds})
      all.run.*seconds += one.run.*seconds;
    all.run.results.insert(all.run.results.end(), one.run.results.begin(), one.run.results.end());
  }
  write_totals(json.close(']'), all);
  json.close('}');
  return all;
}

} // namespace

ExitStatus run_scenario(const Registry& registry, const Arguments& arguments) {
  std::error_code problem;
  JsonWriter json;
  const Outcome outcome = std::filesystem::is_directory(arguments.world, problem)
                              ? run_folder(registry, arguments, json)
                              : report_file(registry, arguments, json);
  if (arguments.json) std::cout << json.take() << '\n';
  return outcome.wrong == 0 ? exit_success : exit_no_path;
}

} // namespace cairn::tool
