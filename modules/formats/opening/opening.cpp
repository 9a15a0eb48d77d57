module cairn.formats.opening;

import cairn.cache;
import cairn.core;
import cairn.formats;
import cairn.graph;
import cairn.mesh;
import cairn.navigation;
import cairn.registry;
import cairn.search;
import cairn.spatial;
import cairn.std.hosted;
import cairn.zones;

namespace cairn {
namespace {

/// The general options go to those searches that have them.
PluginArgument search_for(const Registry& registry, const OpenOptions& options) {
  PluginArgument search(options.search);
  const Result<Choice> choice = registry.choose(Search::interface_name, search.name);
  if (!choice) throw ReadError{choice.error().message};
  for (const OptionSpec& spec : choice->plugin().options) {
    if (spec.name == "heuristic" && !options.heuristic.empty())
      search.settings.emplace_back(spec.name, options.heuristic);
    if (spec.name == "ties" && !options.ties.empty()) search.settings.emplace_back(spec.name, options.ties);
  }
  return search;
}

/// Empty if they all apply.
std::string_view why_unsuited(const WorldOptions& options, const LoadedWorld& world,
                              const Document& document) {
  if (world.mesh() == nullptr && options.mesh != MeshSettings{})
    return "--radius, --chunk-size, --y-scale and --resolution apply only to meshes; a map becomes one with "
           "--as mesh";
  const bool has_storeys = world.mesh() != nullptr && world.mesh()->has_storeys();
  if (!has_storeys && options.level != LevelOptions{})
    return "--headroom, --max-step, --max-slope, --max-drop, --max-jump, --cell-size and --up apply only to "
           "the mesh of a 3D level";
  const auto* scene = std::get_if<MeshData>(&document);
  if (options.level.z_up && scene != nullptr && !scene->level) return "--up applies only to an OBJ level";
  if (world.grid() == nullptr && std::holds_alternative<BakedData>(document) &&
      (options.diagonal || options.diagonal_cost))
    return "--diagonal and --diagonal-cost cannot change a baked graph or mesh";
  if (world.zone() == nullptr && options.wall_avoidance != WallAvoidance{})
    return "--wall-penalty and --wall-distance apply only to zones";
  return {};
}

void use_plugin_argument(Navigator& navigator, std::string_view interface_name, std::string_view text) {
  if (text.empty()) return;
  const PluginArgument plugin(text);
  if (const Result<> used = navigator.use(interface_name, plugin.name, plugin.options()); !used)
    throw ReadError{used.error().message};
}

} // namespace

void FileLog::write(std::string_view line) {
  if (log_ != nullptr) log_->write(printable(formatted("{}: {}", name_, line)));
}

WorldOptions options_for_reading(const OpenOptions& options, Log& log) {
  WorldOptions reading = options.world;
  reading.plugins.host.log = &log;
  if (reading.tiles != TileOptions{})
    reading.refusal_without_layers =
        "--walls, --walkable, --costs, --waypoints, --levels and --units apply only to tile maps";
  return reading;
}

LoadedWorld open_world(const Registry& registry, const std::string& name, const Document& document,
                       const OpenOptions& options, const Host& host) {
  const PluginArgument search = search_for(registry, options);
  const PluginArgument storage(options.graph);
  WorldOptions building = options.world;
  building.plugins = {.graph = storage.name, .search = search.name, .host = host};
  building.search_options = search.options();
  Result<LoadedWorld> world = LoadedWorld::open(registry, document, building);
  const std::string_view cause = world ? why_unsuited(building, *world, document) : world.error().message;
  if (cause.starts_with("line ")) throw ReadError{formatted("{}:{}", name, cause.substr(5))};
  if (!world || !cause.empty()) throw ReadError{formatted("{}: {}", name, cause)};

  if (world->mesh() != nullptr && world->mesh()->has_storeys() && world->mesh()->polygon_count() == 0)
    host.notice(
        "it has no ground to walk on; check --up, --radius and --headroom, and that its floors face up");
  if (!storage.settings.empty() || world->graph() == nullptr)
    use_plugin_argument(world->navigator(), GraphStorage::interface_name, options.graph);
  use_plugin_argument(world->navigator(), SpatialIndex::interface_name, options.spatial);
  use_plugin_argument(world->navigator(), Cache::interface_name, options.cache);
  return std::move(*world);
}

} // namespace cairn
