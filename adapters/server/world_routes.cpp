// Listing, download, edits and saves.

import cairn;
import cairn.formats;
import cairn.formats.opening;
import cairn.server;
import cairn.std.hosted;

namespace cairn::server {
namespace {

void write_listing(JsonWriter& json, const Listing& listing) {
  json.member("name", listing.name).key("file");
  listing.file.empty() ? json.spelt("null") : json.value(listing.file);
  json.member("loaded", listing.snapshot != nullptr).member("unsaved", listing.unsaved).open("saves", '[');
  for (const std::string& save : listing.saves) json.value(save);
  json.close(']');
}

void write_kind(JsonWriter& json, const Snapshot& snapshot) {
  json.member("kind", kind_name(snapshot.world().navigator().world().kind()));
  json.member("zone", snapshot.world().zone() != nullptr);
}

/// What a zone says it was scanned from, or else the level with its name. For a mesh, only its own.
std::optional<LevelSource> level_of(const WorldStore& store, const Snapshot& snapshot) {
  if (snapshot.has_storeys()) {
    std::optional<LevelSource> level = snapshot.level();
    // A save is baked, and so no longer names the level that it has taken the place of.
    if (!level && !store.listing_of(snapshot.name()).saves.empty())
      level = {snapshot.name() + ".obj", store.level_options().z_up.value_or(false)};
    return level && store.find_file(level->file) ? level : std::nullopt;
  }
  if (snapshot.world().zone() == nullptr) return std::nullopt;
  for (const LevelSource& level :
       {snapshot.level().value_or(LevelSource{}), LevelSource{snapshot.name() + ".obj"}})
    if (lower_case(level.file).ends_with(".obj") && store.find_file(level.file)) return level;
  return std::nullopt;
}

Response list_worlds(WorldStore& store, Call& /*call*/) {
  JsonWriter json;
  json.open('{').open("worlds", '[');
  for (const Listing& listing : store.list()) {
    write_listing(json.open('{'), listing);
    if (listing.snapshot) write_kind(json, *listing.snapshot);
    json.close('}');
  }
  return json_response(json.close(']').close('}'));
}

Response show_world(WorldStore& store, Call& call) {
  return summary_of(store, *store.get(call.parameter("name")));
}

Response download_world(WorldStore& store, Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  return {.shared_body = snapshot->content(),
          .headers = {{"Cairn-Revision", std::to_string(snapshot->revision())}}};
}

/// For drawing only, so it has a format's name that no reader takes.
Response floors_of(const Mesh& mesh) {
  JsonWriter json;
  json.open('{').member("format", "cairn-floors").member("version", 1).open("polygons", '[');
  mesh.for_each_polygon([&](std::span<const Vec3> corners) {
    json.open('[');
    for (const Vec3 corner : corners) json.point(corner, true);
    json.close(']');
  });
  json.close(']').open("walls", '[');
  mesh.for_each_edge([&](Vec3 from, Vec3 to, bool is_wall) {
    if (is_wall) json.open('[').point(from, true).point(to, true).close(']');
  });
  return json_response(json.close(']').close('}'));
}

Response download_polygons(WorldStore& store, Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  if (snapshot->world().mesh() == nullptr) throw Refusal{400, "bad_request", "only a mesh has polygons"};
  if (snapshot->has_storeys()) return floors_of(*snapshot->world().mesh());
  return {.body = write_json_world(document_of(snapshot->world()))};
}

Response download_level(WorldStore& store, Call& call) {
  const std::optional<LevelSource> level = level_of(store, *store.get(call.parameter("name")));
  const std::optional<std::filesystem::path> file = level ? store.find_file(level->file) : std::nullopt;
  if (!file) throw Refusal{404, "no_level", "the folder holds no level for this world"};
  return {.body = SourceFile(*file).text(), .content_type = "text/plain; charset=utf-8"};
}

/// A tile map or a level takes the options of the command line from the query.
WorldOptions options_in_query(const Call& call, bool of_level, Log& log) {
  constexpr std::array<std::string_view, 7> for_levels{"up",        "headroom", "max_step", "max_slope",
                                                       "cell_size", "max_drop", "max_jump"};
  constexpr std::array<std::string_view, 7> taken{"as",    "units",     "walls", "walkable",
                                                  "costs", "waypoints", "levels"};
  OpenOptions options;
  for (const auto& [key, value] : call.query)
    if (std::ranges::find(taken, key) != taken.end() ||
        (of_level && std::ranges::find(for_levels, key) != for_levels.end()))
      options.set(key, value);
    else if (key != "format" && !key.empty())
      log.write(printable(
          "the option " + in_quotes(key) +
          " is left out; there are format, as, units, walls, walkable, costs, waypoints and levels"));
  options.world.plugins.host.log = &log;
  return options.world;
}

Response put_world(WorldStore& store, Call& call) {
  const std::string& name = call.parameter("name");
  WorldStore::check_name(name);
  const std::string format = lower_case(call.query_value("format").value_or("json"));
  const bool is_level = format == "obj" && call.query_value("as") == "mesh";
  if (const std::vector<std::string> endings = world_endings(store.registry());
      !is_level && std::ranges::find(endings, '.' + format) == endings.end()) {
    std::string known;
    for (const std::string& ending : endings) add_to_list(known, ending.substr(1));
    throw Refusal{400, "bad_request", "the format must be one of " + known + ", not " + in_quotes(format)};
  }
  const SourceFile file = SourceFile::received(name + '.' + format, std::move(call.body), max_sent_node_id);
  NoticeList notices;
  WorldOptions options = options_in_query(call, is_level, notices);
  options.max_world_memory = store.max_world_memory();
  if (is_level) options.mesh = store.options_for(MeshData{}).mesh; // Its radius bears on its memory.
  if ((options.kind && !is_level) || options.tiles != TileOptions{})
    options.refusal_without_layers = "only a tile map takes options beside its format";
  Document document = accepted(read_document(store.registry(), file, options));
  if (const Result<> linked = store.link_ledges(document, options.level); !linked)
    throw Refusal{400, "bad_request", linked.error().message};
  return summary_of(store, *store.replace(name, std::move(document), false, notices.lines()));
}

Response edit_world(WorldStore& store, Call& call) {
  const JsonDocument body = call.json();
  body.root().check_keys("a request to edit", {"edits", "revision"});
  const auto [edited, ids] =
      store.edit(call, body.root(), [](EditableWorld& world, const JsonValue& request) {
        return world.apply(request.at({"edits"}));
      });
  JsonWriter json;
  json.open('{').open("ids", '[');
  for (const std::size_t id : ids) json.value(id);
  write_summary(json.close(']'), store, *edited);
  return json_response(json.close('}'));
}

Response save_world(WorldStore& store, Call& call) {
  return summary_of(store, *store.save(call.parameter("name")));
}

Response reload_world(WorldStore& store, Call& call) {
  return summary_of(store, *store.reload(call.parameter("name")));
}

Response unload_world(WorldStore& store, Call& call) {
  store.unload(call.parameter("name"));
  return {.body = "{}\n"};
}

} // namespace

void write_summary(JsonWriter& json, const WorldStore& store, const Snapshot& snapshot) {
  write_listing(json, store.listing_of(snapshot.name()));
  write_kind(json, snapshot);
  const LoadedWorld& world = snapshot.world();
  json.member("revision", snapshot.revision()).member("dimensions", world.three_dimensional() ? 3 : 2);
  json.member("positioned", world.positioned())
      .member("active_search", world.navigator().search_state().active);
  for (const auto& [name, value] : snapshot.facts()) json.member(name, value);
  json.open("notices", '[');
  for (const std::string& notice : snapshot.notices()) json.value(notice);
  json.close(']');
  if (const std::optional<LevelSource> level = level_of(store, snapshot))
    json.open("level", '{').member("file", level->file).member("up", level->z_up ? "z" : "y").close('}');
}

Response summary_of(const WorldStore& store, const Snapshot& snapshot) {
  JsonWriter json;
  write_summary(json.open('{'), store, snapshot);
  return json_response(json.close('}'));
}

void add_world_routes(Router& router, WorldStore& store) {
  const auto with_store = [&](Response (*handle)(WorldStore&, Call&)) {
    return [&store, handle](Call& call) { return handle(store, call); };
  };
  router.add({"GET", "/v1/worlds", Access::read, with_store(list_worlds)});
  router.add({"GET", "/v1/worlds/{name}", Access::read, with_store(show_world)});
  router.add({"GET", "/v1/worlds/{name}/content", Access::read, with_store(download_world)});
  router.add({"PUT", "/v1/worlds/{name}/content", Access::write, with_store(put_world), max_file_body_bytes});
  router.add({"GET", "/v1/worlds/{name}/polygons", Access::read, with_store(download_polygons)});
  router.add({"GET", "/v1/worlds/{name}/level", Access::read, with_store(download_level)});
  router.add({"POST", "/v1/worlds/{name}/edits", Access::write, with_store(edit_world)});
  router.add({"POST", "/v1/worlds/{name}/save", Access::write, with_store(save_world)});
  router.add({"POST", "/v1/worlds/{name}/load", Access::write, with_store(reload_world)});
  router.add({"POST", "/v1/worlds/{name}/unload", Access::write, with_store(unload_world)});
}

} // namespace cairn::server
