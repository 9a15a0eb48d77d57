// What the tool and the server do with a document that a reader has accepted.
module;
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "../target.hpp"

module cairn.fuzz.files;

import cairn;
import cairn.formats;

namespace cairn::fuzz {
namespace {

constexpr std::size_t most_nodes = 5000;
constexpr std::size_t most_chunks = 200;
constexpr std::uint64_t preparing_budget = 20'000;

using Costs = std::array<double, 3>;

/// Spread over the world. Some are walls, or ids that are not in use.
PathEnd end_in(const LoadedWorld& world, std::size_t number) {
  if (const Mesh* mesh = world.mesh()) {
    const std::optional<Vec3> point = mesh->random_point(number);
    require(!point || mesh->is_walkable(*point), "a mesh accepts the points that it gives");
    return {point.value_or(Vec3{})};
  }
  const std::size_t limit = world.grid() ? world.grid()->cell_count() : world.graph()->graph().id_limit();
  const auto node = static_cast<NodeId>(number * 7919 % std::max<std::size_t>(limit, 1));
  if (number % 3 != 0 || !world.positioned()) return {{}, node};
  if (world.grid() != nullptr) return {world.frame().to_file(centre_of(world.grid()->cell_of(node)))};
  return {world.graph()->contains(node) ? world.graph()->position(node) + Vec3{0.25, 0.5} : Vec3{}};
}

/// Infinite where there is no path.
Costs find_some_paths(const LoadedWorld& world) {
  Costs costs{};
  Path path;
  for (std::size_t index = 0; index < costs.size(); ++index) {
    const Result<Status> status = world.find({.from = end_in(world, 2 * index),
                                              .to = end_in(world, 2 * index + 1),
                                              .snap = true,
                                              .any_angle = index == 1},
                                             path);
    costs[index] = status && has_path(*status) ? path.cost : infinity;
    require(costs[index] >= 0, "a cost is a number, and not negative");
    if (!status || !has_path(*status)) continue;
    for (const Vec3 point : path.points)
      require(std::isfinite(point.x + point.y + point.z), "a path's points are finite");
  }
  return costs;
}

void require_same(const Costs& a, const Costs& b, std::string_view claim) {
  require(std::ranges::equal(a, b, same_cost), claim);
}

/// Under a search that has found its own tables.
Costs costs_under(const LoadedWorld& world, std::string_view search) {
  Navigator& navigator = world.navigator();
  require(navigator.use(Cache::interface_name, "none") && navigator.use(Search::interface_name, search),
          "a search that suits the world can be used");
  navigator.prepare(Budget(preparing_budget));
  return find_some_paths(world);
}

void check_searches(const LoadedWorld& world, std::size_t variant, bool tables_from_file) {
  // Only the checksum guards what most tables say, so they must be safe to use but may mislead.
  const SearchState state = world.navigator().search_state();
  const bool trusted = !tables_from_file || state.table_bytes == 0 || state.active == "landmarks";
  const Costs first = find_some_paths(world);
  const std::vector<Plugin> searches = searches_for(world.navigator().world());
  const Plugin& search = searches[variant % searches.size()];
  const Costs other = costs_under(world, search.name);
  if (world.mesh() != nullptr) return;
  const Costs least = costs_under(world, "dijkstra");
  if (trusted) require_same(first, least, "the world's own search agrees with dijkstra");
  if (!search.approximate) require_same(other, least, std::string(search.name) + " agrees with dijkstra");
}

void check_saving(const LoadedWorld& world, const Document& document) {
  Vector<std::uint8_t> bytes;
  world.bake(bytes);
  const Result<LoadedWorld> loaded =
      LoadedWorld::open(file_registry(), BakedData{{bytes.begin(), bytes.end()}});
  require(static_cast<bool>(loaded), "a baked world loads: " + loaded.error().message);
  if (std::holds_alternative<BakedData>(document) || (world.mesh() != nullptr && world.mesh()->has_storeys()))
    return;
  const Result<Document> saved =
      read_document(file_registry(), SourceFile("saved.json", write_json_world(document)));
  require(static_cast<bool>(saved), "a saved world is read: " + saved.error().message);
}

std::size_t nodes_in(const Document& document) {
  if (const auto* graph = std::get_if<GraphData>(&document)) return graph->nodes.size();
  const auto* grid = std::get_if<GridData>(&document);
  return grid != nullptr ? grid->width * grid->height : 0;
}

bool use_world(const Document& document, std::size_t variant) {
  if (nodes_in(document) > most_nodes) return false;
  const WorldOptions options = options_for(variant);
  Result<LoadedWorld> world = LoadedWorld::open(file_registry(), document, options);
  if (!world && options.kind) world = LoadedWorld::open(file_registry(), document);
  if (!world) {
    require(!world.error().message.empty(), "a refusal gives its reason");
    return true;
  }
  if (world->mesh() != nullptr && world->mesh()->chunk_count() > most_chunks) return false;
  for (const auto& [name, value] : world->measure()) require(std::isfinite(value), name);
  check_searches(*world, variant / 2, std::holds_alternative<BakedData>(document));
  if (variant % 3 == 0) check_saving(*world, document);
  return true;
}

bool scan_level(LevelData level, std::size_t variant) {
  constexpr double columns_across = 6;
  if (variant % 4 != 0) level.turn_z_up();
  const Result<Owned<Raycaster>> raycaster = make_level_raycaster(level.corners);
  if (!raycaster) return true;
  ScanSettings settings = settings_for_level(level.corners);
  settings.spacing = std::max(settings.width, settings.length) / columns_across;
  settings.max_gap = settings.spacing / 2;
  const Result<Owned<ZoneScan>> scan = ZoneScan::create(settings);
  if (!scan) return true;
  const Result<bool> ended = (*scan)->step(**raycaster, Budget(20'000));
  require(static_cast<bool>(ended),
          "a scan accepts the hits of Cairn's own raycaster: " + ended.error().message);
  return *ended && use_world(zone_of_scan(**scan), variant);
}

/// The tool applies a scenario's edits without another look.
void check_scenario(const Scenario& scenario) {
  for (const ScenarioRow& row : scenario.rows) {
    require(row.start.is_valid() && row.goal.is_valid() && row.cost.value_or(0) >= 0, "a query is valid");
    for (const GridPatch& edit : row.edits) {
      require(edit.patch < scenario.patches.size(), "an edit names a patch");
      const GridData& cells = scenario.patches[edit.patch];
      require(cells.blocked.size() == cells.width * cells.height && edit.x + cells.width <= scenario.width &&
                  edit.y + cells.height <= scenario.height,
              "a patch is whole, and lies inside the grid");
    }
  }
}

} // namespace

const Registry& file_registry() {
  static const Registry registry = with_builtin_formats(builtin_registry());
  return registry;
}

std::vector<Plugin> searches_for(const World& world) {
  std::vector<Plugin> searches;
  for (const Plugin& plugin : file_registry().plugins())
    if (plugin.interface_name() == Search::interface_name && plugin.suits(world)) searches.push_back(plugin);
  return searches;
}

WorldOptions options_for(std::size_t variant) {
  WorldOptions options;
  if (variant % 4 == 1) options.kind = WorldKind::mesh;
  if (variant % 8 == 2) options.kind = WorldKind::graph;
  if (variant % 8 == 5) options.mesh.radius = 0.4;
  // The names are those of the samples.
  const std::array<TileOptions, 7> roles{{{},
                                          {.walls = {""}},
                                          {.walls = {"walls", "crates"}},
                                          {.walls = {"tile=2-5"}, .costs = {"tile=1:3"}},
                                          {.walkable = {"crates"}, .costs = {"cost"}},
                                          {.walls = {"routes"}, .walkable = {"tile=1"}},
                                          {.waypoints = {"routes"}}}};
  options.tiles = roles.at(variant % roles.size());
  options.tiles.pixels = options.kind && variant % 3 == 1;
  return options;
}

bool use_document(const Document& document, std::size_t variant) {
  if (const auto* level = std::get_if<LevelData>(&document)) return scan_level(*level, variant);
  const auto* scenario = std::get_if<Scenario>(&document);
  if (scenario == nullptr) return use_world(document, variant);
  check_scenario(*scenario);
  return true;
}

} // namespace cairn::fuzz
