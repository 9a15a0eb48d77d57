/// What a user chooses when a file becomes a world.
export module cairn.formats:world_options;

import cairn.core;
import cairn.grid;
import cairn.mesh;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;
import cairn.zones;
import :text;

export namespace cairn {

/// Which parts of a tile map mean what. Each entry is a layer, a property, `PROPERTY=VALUE` or `tile=N[-M]`.
/// See docs/tile-maps.md.
struct TileOptions {
  /// With neither these nor `walkable`, the obvious ones are taken. An empty entry means no walls.
  std::vector<std::string> walls = {};
  /// If any is given, everything else is blocked.
  std::vector<std::string> walkable = {};
  /// An entry ends in `:COST`, or else names a property that holds the cost, or a layer whose `cost` does.
  std::vector<std::string> costs = {};
  /// Objects that become a waypoint graph.
  std::vector<std::string> waypoints = {};
  /// A mesh or a graph is measured in pixels, as the editor draws it, instead of in cells.
  bool pixels = false;
  /// Of an LDtk project. Each entry is a level, a world or `depth=N`.
  std::vector<std::string> levels = {};

  bool operator==(const TileOptions&) const = default;
};

/// A layer of a tile map, under the name that `TileOptions` know it by.
struct TileLayerFacts {
  std::string name;
  std::size_t tiles = 0;
  std::size_t objects = 0;
};

/// For a mesh with storeys. What is left out is as its file says, or as in `LevelSettings`.
struct LevelOptions {
  std::optional<double> headroom = std::nullopt;
  std::optional<double> max_step = std::nullopt;
  std::optional<double> max_slope = std::nullopt;
  std::optional<double> cell_size = std::nullopt;
  /// Of an OBJ file, which has Y up by default.
  std::optional<bool> z_up = std::nullopt;
  /// With either, its ledges get links, as in `LedgeSettings`.
  std::optional<double> max_drop = std::nullopt;
  std::optional<double> max_jump = std::nullopt;

  [[nodiscard]] LevelSettings over(const LevelSettings& own) const {
    return {headroom.value_or(own.headroom), max_step.value_or(own.max_step),
            max_slope.value_or(own.max_slope), cell_size.value_or(own.cell_size)};
  }
  bool operator==(const LevelOptions&) const = default;
};

struct WorldOptions {
  /// By default, the kind that the file holds.
  std::optional<WorldKind> kind = std::nullopt;
  /// A plugin that the world has no use for is ignored. The host's log hears what a reader had to assume.
  GraphOptions plugins = {};
  Options search_options = {};
  /// For a map, as a grid or as a graph. A baked grid keeps its own unless these are given.
  std::optional<Diagonal> diagonal = std::nullopt;
  std::optional<double> diagonal_cost = std::nullopt;
  /// A baked mesh keeps its own.
  MeshSettings mesh = {};
  /// For a zone that `LoadedWorld` opens.
  WallAvoidance wall_avoidance = {};
  /// For `read_document`. Files that are not tile maps ignore them.
  TileOptions tiles = {};
  /// For `read_document`: the bytes that a world may take, beyond what the size of its file accounts for.
  std::size_t max_world_memory = default_max_world_memory;
  /// `read_document` adds a tile map's layers to it, even if it then refuses the map.
  std::vector<TileLayerFacts>* layers_found = nullptr;
  /// `build_mesh` adds the id of each of the obstacles' `shapes` to it, in order.
  std::vector<ShapeId>* obstacle_ids = nullptr;
  /// Unless it is empty, `read_document` refuses a file that is no tile map, with this cause.
  std::string_view refusal_without_layers = {};
  /// As `obstacle_ids`, for a scene's areas and links.
  std::vector<ShapeId>* area_ids = nullptr;
  std::vector<ShapeId>* link_ids = nullptr;
  /// For a level that is read or opened with the kind `mesh`.
  LevelOptions level = {};

  [[nodiscard]] GridRules rules_over(const GridRules& own) const {
    return {diagonal.value_or(own.diagonal), diagonal_cost.value_or(own.diagonal_cost)};
  }
};

} // namespace cairn
