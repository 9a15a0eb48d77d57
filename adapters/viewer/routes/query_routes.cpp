// A world's sample queries, and the comparison of plugins on them.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

constexpr std::size_t max_sample_queries = 200;
constexpr std::size_t made_up_queries = 24;
constexpr double seconds_per_plugin = 1;

std::optional<Vec3> place_of(const LoadedWorld& world, const End& end) {
  if (end.kind != End::Kind::node) return end.point;
  if (world.graph() == nullptr || !world.graph()->contains(end.id)) return std::nullopt;
  return world.graph()->position(end.id);
}

std::vector<ScenarioRow> rows_from_file(const WorldStore& store, const std::string& world) {
  for (const char* ending : {".scen", ".map.scen", ".mesh.scen", ".p2p"}) {
    const std::optional<std::filesystem::path> file = store.find_file(world + ending);
    if (!file) continue;
    const Result<Document> document = read_document(store.registry(), *file);
    if (!document) server::report(document.error().message);
    const Scenario* scenario = document ? std::get_if<Scenario>(&*document) : nullptr;
    if (scenario != nullptr && !scenario->brings_world && !scenario->rows.empty())
      return spread_rows(scenario->rows);
  }
  return {};
}

/// From the query file that was dropped with the world, or lies beside it. The shortest come first.
std::vector<ScenarioRow> given_rows(const WorldStore& store, const DroppedWorlds& dropped,
                                    const Snapshot& snapshot) {
  std::vector<ScenarioRow> rows = dropped.queries_of(snapshot.name());
  if (rows.empty()) rows = rows_from_file(store, snapshot.name());
  std::erase_if(rows, [&](const ScenarioRow& row) {
    return !place_of(snapshot.world(), row.start) || !place_of(snapshot.world(), row.goal);
  });
  const auto span_of = [&](const ScenarioRow& row) {
    return distance(*place_of(snapshot.world(), row.start), *place_of(snapshot.world(), row.goal));
  };
  std::ranges::stable_sort(rows, {}, span_of);
  return rows;
}

/// It may be blocked, or an id that is not in use.
std::optional<Vec3> random_place(const LoadedWorld& world, std::uint64_t draw) {
  if (world.mesh() != nullptr) return world.mesh()->random_point(draw);
  if (const Grid* grid = world.grid())
    return world.frame().to_file(centre_of(grid->cell_of(static_cast<NodeId>(draw % grid->cell_count()))));
  const std::size_t ids = world.graph()->graph().id_limit();
  return ids > 0 ? place_of(world, End::node(static_cast<NodeId>(draw % ids))) : std::nullopt;
}

/// Random pairs that have a path, the cheapest first. The same world always gives the same.
std::vector<ScenarioRow> make_up_rows(const Snapshot& snapshot) {
  constexpr std::size_t most_tries = 40 * made_up_queries;
  constexpr std::uint64_t most_work = 2'000'000;
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  std::multimap<double, ScenarioRow> by_cost;
  Budget work(most_work);
  Path path;
  for (std::size_t tries = 0; tries < most_tries && by_cost.size() < made_up_queries && !work.spent();
       ++tries) {
    const std::optional<Vec3> from = random_place(snapshot.world(), random());
    const std::optional<Vec3> to = random_place(snapshot.world(), random());
    if (!from || !to || *from == *to) continue;
    Question question = snapshot.world().question(End::at(*from), End::at(*to));
    question.request.budget = work;
    if (snapshot.find(question, path) == Status::success)
      by_cost.emplace(path.cost, ScenarioRow{End::at(*from), End::at(*to)});
    work.spend(path.expanded);
  }
  std::vector<ScenarioRow> rows;
  rows.reserve(by_cost.size());
  for (const auto& entry : by_cost) rows.push_back(entry.second);
  return rows;
}

std::vector<ScenarioRow> sample_rows(const WorldStore& store, const DroppedWorlds& dropped,
                                     const Snapshot& snapshot) {
  std::vector<ScenarioRow> rows = given_rows(store, dropped, snapshot);
  return rows.empty() && snapshot.world().positioned() ? make_up_rows(snapshot) : rows;
}

Response list_queries(WorldStore& store, const DroppedWorlds& dropped, const Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  const LoadedWorld& world = snapshot->world();
  JsonWriter json;
  json.open('{').open("queries", '[');
  for (const ScenarioRow& row : sample_rows(store, dropped, *snapshot)) {
    json.open('{').key("from").point(*place_of(world, row.start), world.three_dimensional());
    json.key("to").point(*place_of(world, row.goal), world.three_dimensional()).close('}');
  }
  return json_response(json.close(']').close('}'));
}

Response compare_on_world(WorldStore& store, const DroppedWorlds& dropped, const Call& call,
                          const Comparer& compare) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  const JsonDocument body = call.json();
  const JsonValue request = body.root();
  request.check_keys("a request to compare", {"vary", "from", "to", "from_node", "to_node"});
  const auto end_for = [&](const std::string& key) {
    const End end = server::read_end(request, key);
    if (!place_of(snapshot->world(), end)) request.fail(formatted("there is no node {}", end.id));
    return end;
  };
  Scenario scenario;
  if (request.find({"from", "to", "from_node", "to_node"})) {
    scenario.rows.push_back({end_for("from"), end_for("to")});
  } else {
    scenario.rows = sample_rows(store, dropped, *snapshot);
  }
  if (scenario.rows.empty()) throw Refusal{400, "bad_request", "this world has no path to compare on"};
  const std::optional<JsonValue> vary = request.find({"vary"});
  return {.body = compare(snapshot->document(), scenario, vary ? vary->text("vary") : "search",
                          seconds_per_plugin)};
}

} // namespace

std::vector<ScenarioRow> spread_rows(const std::vector<ScenarioRow>& rows) {
  std::vector<ScenarioRow> spread;
  const std::size_t count = std::min(rows.size(), max_sample_queries);
  for (std::size_t index = 0; index < count; ++index) {
    const ScenarioRow& row = rows[index * rows.size() / count];
    spread.push_back({row.start, row.goal});
  }
  return spread;
}

void add_query_routes(Router& router, WorldStore& store, const std::shared_ptr<DroppedWorlds>& dropped,
                      Comparer compare) {
  router.add({"GET", "/v1/worlds/{name}/queries", Access::read,
              [&store, dropped](Call& call) { return list_queries(store, *dropped, call); }});
  // Comparisons at once would spoil each other's times, and could occupy every worker.
  router.add(
      {"POST", "/v1/worlds/{name}/compare", Access::read,
       [&store, dropped, compare = std::move(compare), running = std::make_shared<std::mutex>()](Call& call) {
         const std::unique_lock turn(*running, std::try_to_lock);
         if (!turn) throw Refusal{429, "too_many", "another comparison is running; try again shortly"};
         return compare_on_world(store, *dropped, call, compare);
       }});
}

} // namespace cairn::viewer
