// `cairn compare`.

import cairn;
import cairn.formats;
import cairn.formats.opening;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
import cairn.tool.runner;

namespace cairn::tool {
namespace {

class ListSizes final : public SearchTrace {
public:
  void opened(NodeId /*node*/, NodeId /*parent*/, double /*cost*/) override {
    peak_open = std::max(peak_open, ++open_);
  }
  void improved(NodeId /*node*/, NodeId /*parent*/, double /*cost*/) override {}

  void closed(NodeId /*node*/, double /*cost*/) override {
    --open_;
    peak_closed = std::max(peak_closed, ++closed_);
  }

  void next_query() { open_ = closed_ = 0; }

  std::int64_t peak_open = 0;
  std::int64_t peak_closed = 0;

private:
  std::int64_t open_ = 0;
  std::int64_t closed_ = 0;
};

struct Trial {
  const Plugin* plugin;
  Run run = {};
  std::size_t memory = 0;
  std::string active = {};
  ListSizes sizes = {};
  bool cut_short = false;
  /// Over the slowest that finished; infinite if it is not known.
  double speed_up = infinity;
  std::size_t wrong = 0;
};

Trial try_plugin(const Registry& registry, const Workload& workload, const Plugin& plugin) {
  Arguments arguments = workload.arguments;
  const auto vary = [&](std::string_view interface_name, std::string& choice) {
    if (interface_name == plugin.interface_name() && PluginArgument(choice).name != plugin.name)
      choice = plugin.name;
  };
  vary(Search::interface_name, arguments.opening.search);
  vary(GraphStorage::interface_name, arguments.opening.graph);
  vary(SpatialIndex::interface_name, arguments.opening.spatial);
  vary(Cache::interface_name, arguments.opening.cache);

  MeasuringHeap heap;
  const ToolWorld world(registry, workload.world, arguments, Memory(heap));
  Trial trial{&plugin};
  trial.run = run_rows(world, workload.scenario, arguments.time_limit, nullptr, [](const Path& /*path*/) {});
  trial.memory = heap.in_use();
  trial.active = world.navigator().search_state().active;
  trial.cut_short = trial.run.results.size() < workload.scenario.rows.size();
  // Tracing slows a search, so the lists are measured in a second pass.
  if (trial.run.results.empty()) return trial;
  if (workload.scenario.brings_world)
    require(world.grid()->set_blocked({0, 0, world.grid()->width(), world.grid()->height()}, false));
  run_rows(world, workload.scenario, arguments.time_limit, &trial.sizes,
           [&](const Path& /*path*/) { trial.sizes.next_query(); });
  return trial;
}

/// Where the file states no cost, the exact plugin that got furthest is the judge.
void judge_trials(std::vector<Trial>& trials, const Scenario& scenario) {
  const Trial& judge = *std::ranges::max_element(trials, {}, [](const Trial& trial) {
    return trial.plugin->approximate ? 0 : trial.run.results.size();
  });
  double slowest = 0;
  for (const Trial& trial : trials)
    if (!trial.cut_short) slowest = std::max(slowest, trial.run.microseconds_per_query());
  for (Trial& trial : trials) {
    if (!trial.cut_short && slowest > 0) trial.speed_up = slowest / trial.run.microseconds_per_query();
    for (std::size_t index = 0; index < trial.run.results.size(); ++index) {
      const double cost = trial.run.results[index].cost;
      const double judged = index < judge.run.results.size() ? judge.run.results[index].cost : cost;
      if (!same_cost(cost, scenario.rows[index].cost.value_or(judged), scenario.rounding)) ++trial.wrong;
    }
  }
}

std::string trials_as_json(const std::vector<Trial>& trials, std::string_view varied) {
  JsonWriter json;
  json.open('{').member("vary", varied).open("rows", '[');
  for (const Trial& trial : trials) {
    const Run& run = trial.run;
    json.open('{').member("name", trial.plugin->name).member("active_search", trial.active);
    json.member("queries", run.results.size()).member("cut_short", trial.cut_short);
    json.member("query_seconds", run.query_seconds)
        .member("microseconds_per_query", run.microseconds_per_query());
    json.member("speed_up", trial.speed_up).member("expanded", run.expanded);
    json.member("peak_open", trial.sizes.peak_open).member("peak_closed", trial.sizes.peak_closed);
    json.member("memory_bytes", trial.memory).member("prepare_seconds", run.prepare_seconds);
    json.member("approximate", trial.plugin->approximate).member("wrong", trial.wrong).close('}');
  }
  return json.close(']').close('}').take();
}

void print_table(const std::vector<Trial>& trials, std::string_view varied) {
  std::cout << formatted("{:<18}{:>11}{:>10}{:>12}{:>11}{:>13}{:>11}{:>11}{:>7}\n", varied, "us/query",
                         "speed-up", "expanded", "peak open", "peak closed", "memory kB", "prepare s",
                         "wrong");
  for (const Trial& trial : trials) {
    const Run& run = trial.run;
    std::cout << formatted("{:<18}{:>11.2f}{:>10}{:>12}{:>11}{:>13}{:>11.0f}{:>11.3f}{:>7}",
                           printable(trial.plugin->name), run.microseconds_per_query(),
                           trial.speed_up == infinity ? "-" : formatted("{:.1f}", trial.speed_up),
                           run.expanded, trial.sizes.peak_open, trial.sizes.peak_closed,
                           static_cast<double>(trial.memory) / 1000, run.prepare_seconds, trial.wrong)
              << (varied == "search" && trial.active != trial.plugin->name ? "  as " + printable(trial.active)
                                                                           : "")
              << (trial.plugin->approximate ? "  approximate" : "")
              << (trial.cut_short ? formatted("  cut short after {} queries", run.results.size()) : "")
              << '\n';
  }
}

std::vector<Trial> run_trials(const Registry& registry, const Workload& workload) {
  const Arguments& arguments = workload.arguments;
  const ToolWorld world(registry, workload.world, workload.arguments);
  if (!arguments.svg.empty()) Picture(world).save(arguments.svg);
  std::vector<Trial> trials;
  for (const Plugin& plugin : registry.plugins())
    if (plugin.interface_name() == arguments.vary && world.navigator().choose(arguments.vary, plugin.name))
      trials.push_back(try_plugin(registry, workload, plugin));
  if (trials.empty()) world.fail(formatted("it has no {} plugins to compare", arguments.vary));
  judge_trials(trials, workload.scenario);
  return trials;
}

} // namespace

std::string comparison_as_json(const Registry& registry, const Workload& workload) {
  return trials_as_json(run_trials(registry, workload), workload.arguments.vary);
}

ExitStatus compare_plugins(const Registry& registry, const Arguments& arguments) {
  const std::vector<Trial> trials = run_trials(registry, Workload(registry, arguments));
  if (arguments.json)
    std::cout << trials_as_json(trials, arguments.vary) << '\n';
  else
    print_table(trials, arguments.vary);
  const auto errs = [](const Trial& trial) { return trial.wrong > 0 && !trial.plugin->approximate; };
  return std::ranges::any_of(trials, errs) ? exit_no_path : exit_success;
}

} // namespace cairn::tool
