// From files that were dropped together, and the user's choices, to a world.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.formats.opening;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

using server::max_sent_node_id;

constexpr std::chrono::seconds longest_scan{20};

[[noreturn]] void refuse_drop(std::string cause) { throw Refusal{400, "bad_request", std::move(cause)}; }

std::shared_ptr<const SentFiles> split_files(const JsonValue& list, std::string_view bytes) {
  const auto files = std::make_shared<SentFiles>();
  for (const JsonValue& file : list.items("files")) {
    file.check_keys("a file", {"name", "size"});
    const std::string& name = file.at({"name"}).text("a file's name");
    const std::size_t size = file.at({"size"}).count("a file's size", 0, bytes.size());
    if (!files->emplace(lower_case(name), bytes.substr(0, size)).second)
      file.fail("two files are called " + in_quotes(name));
    bytes.remove_prefix(size);
  }
  if (!bytes.empty()) list.fail("the files are longer than their sizes say");
  return files;
}

SourceFile file_named(const JsonValue& given, const std::shared_ptr<const SentFiles>& files) {
  const std::string& name = given.text("a file's name");
  const auto found = files->find(lower_case(name));
  if (found == files->end()) given.fail(in_quotes(name) + " is not among the files");
  return SourceFile::received(name, found->second, max_sent_node_id, files);
}

WorldOptions options_of_drop(const JsonValue& request) {
  OpenOptions options;
  for (const std::string_view key : {"walls", "walkable", "costs", "waypoints"})
    if (const std::optional<JsonValue> list = request.find({key}))
      for (const JsonValue& entry : list->items(key)) options.set(key, entry.text(key));
  if (const std::optional<JsonValue> kind = request.find({"as"})) options.set("as", kind->text("as"));
  if (const std::optional<JsonValue> radius = request.find({"radius"}))
    options.world.mesh.radius = radius->number("radius", 0);
  return options.world;
}

GraphData scan_dropped_level(LevelData level, const std::string& file, const JsonValue& request) {
  const std::optional<JsonValue> up = request.find({"up"});
  if (up && up->text("up") != "y" && up->text("up") != "z") up->fail("up must be y or z");
  const bool z_up = up && up->text("up") == "z";
  if (!z_up) level.turn_z_up();
  ScanSettings settings{.max_nodes = max_sent_node_id + 1};
  for (const auto& [key, value] :
       {std::pair("spacing", &settings.spacing), std::pair("max_slope", &settings.max_slope),
        std::pair("max_step", &settings.max_step), std::pair("headroom", &settings.headroom)})
    *value = request.find_number(key).value_or(*value);

  const Owned<Raycaster> raycaster = accepted(make_level_raycaster(level.corners));
  const Owned<ZoneScan> scan = accepted(ZoneScan::create(settings_for_level(level.corners, settings)));
  if (scan->column_count() > settings.max_nodes)
    refuse_drop(formatted("the scan would have {} columns, and may have {}; widen the spacing",
                          scan->column_count(), settings.max_nodes));
  const auto deadline = std::chrono::steady_clock::now() + longest_scan;
  while (!accepted(scan->step(*raycaster, Budget(50'000))))
    if (std::chrono::steady_clock::now() > deadline)
      refuse_drop("the scan takes too long; widen the spacing");
  if (scan->nodes().empty())
    refuse_drop("the scan found no ground to walk on; check the upward axis and the spacing");
  GraphData zone = zone_of_scan(*scan);
  zone.level = {file, z_up};
  return zone;
}

/// The store opens every world with the same options, so a kind or a radius must be part of the document.
Document with_options_built_in(const Registry& registry, Document document, const WorldOptions& options) {
  const LoadedWorld world = accepted(LoadedWorld::open(registry, document, options));
  if (!world.positioned()) refuse_drop("it has no coordinates to draw; drop its .co file together with it");
  const bool has_radius = options.mesh.radius > 0;
  if (has_radius && world.mesh() == nullptr) refuse_drop("only a mesh takes a radius");
  if (!has_radius && (world.grid() != nullptr || !std::holds_alternative<GridData>(document)))
    return document;
  if (world.mesh() != nullptr && world.mesh()->polygon_count() == 0)
    refuse_drop("no ground is left to walk on");
  Document built = document_of(world);
  if (const auto* scene = std::get_if<MeshData>(&document)) {
    std::get<MeshData>(built).areas = scene->areas;
    std::get<MeshData>(built).links = scene->links;
  }
  if (has_radius)
    options.plugins.host.notice(
        formatted("a radius of {} is taken off the ground; obstacles that are drawn later do not grow by it",
                  number_text(options.mesh.radius)));
  return built;
}

} // namespace

void Drop::read(const WorldStore& store, std::string_view body) {
  const Registry& registry = store.registry();
  const std::size_t line_end = std::min(body.find('\n'), body.size());
  const JsonDocument head(SourceFile("request", std::string(body.substr(0, line_end))));
  const JsonValue request = head.root();
  request.check_keys("a drop", {"files", "open", "queries", "as", "radius", "walls", "walkable", "costs",
                                "waypoints", "up", "spacing", "max_slope", "max_step", "headroom"});
  const auto files = split_files(request.at({"files"}), body.substr(std::min(line_end + 1, body.size())));
  const SourceFile file = file_named(request.at({"open"}), files);

  WorldOptions options = options_of_drop(request);
  options.plugins.host.log = &notices;
  options.max_world_memory = store.max_world_memory();
  options.layers_found = &layers;
  if (options.tiles != TileOptions{}) options.refusal_without_layers = "only a tile map has layers to choose";
  Document document = accepted(read_document(registry, file, options));
  if (auto* level = std::get_if<LevelData>(&document))
    document = scan_dropped_level(std::move(*level), file.path().string(), request);
  else if (request.find({"up", "spacing", "max_slope", "max_step", "headroom"}))
    refuse_drop("only a level is scanned");
  world = with_options_built_in(registry, std::move(document), options);

  if (const std::optional<JsonValue> name = request.find({"queries"})) {
    Result<Document> given = read_document(registry, file_named(*name, files));
    if (auto* scenario = given ? std::get_if<Scenario>(&*given) : nullptr;
        scenario && !scenario->brings_world)
      queries = spread_rows(scenario->rows);
    else
      notices.write("the queries are left out: " +
                    (given ? name->text("queries") + " holds none for this world" : given.error().message));
  }
}

} // namespace cairn::viewer
