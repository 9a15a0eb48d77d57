module cairn.formats.tiles;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.std.hosted;

namespace cairn {

Document world_of_tiles(const TileMap& map, const SourceFile& file, const WorldOptions& options,
                        const std::function<void(const std::vector<bool>& has_role)>& lay_out) {
  if (!options.tiles.levels.empty()) file.fail(0, "only an LDtk project has levels to choose");
  if (options.layers_found != nullptr)
    for (const TileLayer& layer : map.layers)
      options.layers_found->push_back({full_name(layer), layer.tiles.size(), layer.objects.size()});
  const bool square = map.layout.kind == TileLayout::Kind::square;
  const bool graph_only = !square || !options.tiles.waypoints.empty();
  const WorldKind kind = options.kind.value_or(graph_only ? WorldKind::graph : WorldKind::grid);
  if (graph_only && kind != WorldKind::graph) {
    const std::string_view cells =
        map.layout.kind == TileLayout::Kind::staggered ? "staggered cells" : "hexagons";
    file.fail(0, formatted("{} make a graph, not a {}", square ? "waypoints" : cells, kind_name(kind)));
  }
  if (kind == WorldKind::grid && options.tiles.pixels)
    file.fail(0, "a grid is measured in cells; a mesh or a graph can be in pixels");

  const TileRoles roles(map, file, options);
  if (lay_out) {
    std::vector<bool> has_role(map.layers.size());
    const auto note = [&](const TileLayer& layer, const auto&...) {
      has_role[static_cast<std::size_t>(&layer - map.layers.data())] = true;
    };
    roles.for_each(note, note);
    lay_out(has_role);
  }
  const TileSource source{map, roles, file, options.tiles.pixels};
  report_omissions(source, kind);
  if (kind == WorldKind::grid) return cells_of_tiles(source);
  if (kind == WorldKind::mesh) return mesh_of_tiles(source);
  if (roles.has_waypoints()) return graph_of_waypoints(source);
  // A grid knows which rules are sound.
  const GridRules rules = options.rules_over({});
  if (const Result<> verdict = Grid(1, 1, {}).set_rules(rules); !verdict)
    file.fail(0, verdict.error().message);
  return graph_of_tiles(source, rules);
}

Box extent_of_tiles(const TileMap& map) {
  Box extent;
  for (const TileLayer& layer : map.layers)
    for (const PlacedTile& placed : layer.tiles) extent.include(centre_of(placed.cell) + Vec3{0.5, 0.5});
  return extent;
}

CellRect bounds_around(const Box& extent, int block, const SourceFile& file) {
  if (extent.empty()) file.fail(0, "it has no tiles, and so no size");
  const Vec3 low = Vec3{std::floor(extent.low.x / block), std::floor(extent.low.y / block)} * block;
  const Vec3 high = Vec3{std::ceil(extent.high.x / block), std::ceil(extent.high.y / block)} * block;
  const double width = std::max<double>(high.x - low.x, block);
  const double height = std::max<double>(high.y - low.y, block);
  if (std::max(width, height) > max_file_grid_side ||
      width * height > static_cast<double>(file.max_node_id()))
    file.fail(0, formatted("it spans {} by {} cells; the limit is {} on a side and {} in all",
                           number_text(width), number_text(height), max_file_grid_side, file.max_node_id()));
  if (std::max(std::abs(low.x), std::abs(low.y)) > max_cell_coordinate)
    file.fail(0, formatted("it lies more than {} cells from the origin", max_cell_coordinate));
  return {static_cast<int>(low.x), static_cast<int>(low.y), static_cast<int>(width),
          static_cast<int>(height)};
}

} // namespace cairn
