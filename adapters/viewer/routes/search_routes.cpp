// The plugins that suit a world, their preprocessing, and a search step by step.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

using SteadyClock = std::chrono::steady_clock;

double seconds_since(SteadyClock::time_point start) {
  return std::chrono::duration<double>(SteadyClock::now() - start).count();
}

class StepRecorder final : public SearchTrace {
public:
  static constexpr std::size_t max_steps = 4'000'000;
  /// A larger tree is too dense to draw.
  static constexpr std::size_t max_parents = 20'000;

  void opened(NodeId node, NodeId parent, double cost) override {
    note(node);
    improved(node, parent, cost);
  }

  void improved(NodeId node, NodeId parent, double /*cost*/) override {
    if (parent != no_node && parents_.size() <= max_parents) parents_[node] = parent;
  }

  void closed(NodeId node, double /*cost*/) override { note(-1 - std::int64_t{node}); }

  void write(JsonWriter& json) const {
    json.member("truncated", steps_.size() == max_steps).open("steps", '[');
    for (const std::int64_t step : steps_) json.spelt(std::to_string(step));
    json.close(']').open("parents", '[');
    if (parents_.size() <= max_parents)
      for (const auto& [node, parent] : parents_) json.open('[').value(node).value(parent).close(']');
    json.close(']');
  }

  /// A mesh's nodes are its polygons, whose numbers any rebuild changes, so their corners come with the
  /// steps.
  void write_polygons(JsonWriter& json, const Mesh& mesh) const {
    std::vector<bool> is_seen(mesh.polygon_count());
    for (const std::int64_t step : steps_)
      if (step >= 0 && std::cmp_less(step, is_seen.size())) is_seen[static_cast<std::size_t>(step)] = true;
    std::size_t node = 0;
    mesh.for_each_polygon([&](std::span<const Vec3> corners) {
      if (is_seen[node]) {
        write_points(json.open('[').value(node), corners, mesh.has_storeys());
        json.close(']');
      }
      ++node;
    });
  }

private:
  void note(std::int64_t step) {
    if (steps_.size() < max_steps) steps_.push_back(step);
  }

  std::vector<std::int64_t> steps_;
  std::unordered_map<NodeId, NodeId> parents_;
};

void write_option_spec(JsonWriter& json, const OptionSpec& option) {
  json.open('{').member("name", option.name).member("description", option.description);
  if (option.words.empty()) {
    json.member("default", option.preset).member("least", option.least).member("most", option.most);
    json.member("whole", option.whole);
  } else {
    json.member("default", option.words[static_cast<std::size_t>(option.preset)]).open("words", '[');
    for (const std::string_view word : option.words) json.value(word);
    json.close(']');
  }
  json.close('}');
}

Response list_fitting_plugins(WorldStore& store, const Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  const Navigator& navigator = snapshot->world().navigator();
  const auto is_used = [&](std::string_view interface_name) {
    if (interface_name == Scanner::interface_name) return snapshot->world().mesh() != nullptr;
    return interface_name == Smoother::interface_name || !navigator.plugin_in_use(interface_name).empty();
  };
  JsonWriter json;
  json.open('{').open("plugins", '[');
  for (const Plugin& plugin : store.registry().plugins()) {
    if (!is_used(plugin.interface_name()) || !includes(plugin.worlds, navigator.world().kind())) continue;
    json.open('{').member("interface", plugin.interface_name()).member("name", plugin.name);
    json.member("description", plugin.description).member("approximate", plugin.approximate);
    if (const Result<> suits = plugin.suits(navigator.world()); !suits)
      json.member("objection", suits.error().message);
    json.open("options", '[');
    for (const OptionSpec& option : plugin.options) write_option_spec(json, option);
    json.close(']').close('}');
  }
  return json_response(json.close(']').close('}'));
}

void prepare_for_a_while(Bench& bench, double seconds) {
  constexpr std::uint64_t slice = 50'000;
  const SteadyClock::time_point start = SteadyClock::now();
  while (!bench.prepared) {
    bench.prepared = bench.world->navigator().prepare(Budget(slice));
    if (seconds_since(start) > seconds) break;
  }
}

void write_search_state(JsonWriter& json, const Bench& bench, const Request& request = {}) {
  const SearchState state = bench.world->navigator().search_state(request);
  const double done = static_cast<double>(state.work_done) / static_cast<double>(state.work_in_all + 1);
  json.member("active", state.active).member("reason", state.reason).member("prepared", bench.prepared);
  json.member("progress", bench.prepared ? 1 : std::min(done, 1.0)).member("table_bytes", state.table_bytes);
}

Response advance_preparation(Bench& bench) {
  constexpr double seconds_per_request = 0.2;
  prepare_for_a_while(bench, seconds_per_request);
  JsonWriter json;
  write_search_state(json.open('{'), bench);
  return json_response(json.close('}'));
}

/// The best of a few runs without the trace, which would slow them.
double time_search(const LoadedWorld& world, const Question& question) {
  constexpr int most_runs = 5;
  constexpr double enough_seconds = 0.01;
  const SteadyClock::time_point began = SteadyClock::now();
  Path path;
  double best = infinity;
  for (int run = 0; run == 0 || (run < most_runs && seconds_since(began) < enough_seconds); ++run) {
    const SteadyClock::time_point start = SteadyClock::now();
    accepted(world.answer(question, path));
    best = std::min(best, seconds_since(start));
  }
  return best;
}

Response trace_search(Bench& bench, Question question) {
  // Small worlds are ready within this, and so never show the search that stands in meanwhile.
  constexpr double head_start_seconds = 0.02;
  prepare_for_a_while(bench, head_start_seconds);
  StepRecorder recorder;
  Path path;
  question.request.trace = &recorder;
  const Status status = accepted(bench.world->answer(question, path));
  question.request.trace = nullptr;

  JsonWriter json;
  bench.world->write_path(json.open('{').key("path"), status, path);
  json.member("seconds", status == Status::time_spent ? infinity : time_search(*bench.world, question));
  write_search_state(json, bench, question.request);
  recorder.write(json);
  json.open("polygons", '[');
  if (MeshNavigator* navigator = bench.world->mesh_navigator();
      navigator != nullptr && status != Status::time_spent) {
    const double radius = question.request.radius.value_or(navigator->world().settings().radius);
    recorder.write_polygons(json, accepted(navigator->for_radius(radius))->world());
  }
  return json_response(json.close(']').close('}'));
}

} // namespace

void add_search_routes(Router& router, WorldStore& store, const std::shared_ptr<Benches>& benches) {
  router.add({"GET", "/v1/worlds/{name}/plugins", Access::read,
              [&store](Call& call) { return list_fitting_plugins(store, call); }});
  router.add({"POST", "/v1/worlds/{name}/prepare", Access::read, [benches](Call& call) {
                const JsonDocument body = call.json();
                body.root().check_keys("a request to prepare", {"plugins"});
                return benches->use(call, body.root(), advance_preparation);
              }});
  router.add({"POST", "/v1/worlds/{name}/trace", Access::read, [benches](Call& call) {
                const JsonDocument body = call.json();
                return benches->use(call, body.root(), [&](Bench& bench) {
                  return trace_search(
                      bench, server::read_question(body.root(), *bench.world, Calls::trace, {"plugins"}));
                });
              }});
}

} // namespace cairn::viewer
