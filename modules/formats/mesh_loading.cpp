module cairn.formats;

import cairn.core;
import cairn.mesh;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

Error at_line(const SceneShape& shape, const Error& error) {
  if (shape.line == 0) return {Status::bad_file, formatted("shape {}: {}", shape.id, error.message)};
  return {Status::bad_file, formatted("line {}: {}", shape.line, error.message)};
}

Result<> fill_mesh(Mesh& mesh, const MeshData& data, std::vector<ShapeId>* obstacle_ids) {
  if (!data.sizes.empty())
    if (Result<> imported = mesh.import_polygons({data.vertices, data.corners, data.sizes, data.walls});
        !imported)
      return imported;
  for (const SceneShape& outline : data.outlines)
    for (const Shape& shape : outline.shapes())
      if (const Result<> added = mesh.add_outline(shape); !added) return at_line(outline, added.error());
  for (const SceneShape& obstacle : data.obstacles)
    for (const Shape& shape : obstacle.shapes()) {
      const Result<ShapeId> added = mesh.add_obstacle(shape);
      if (!added) return at_line(obstacle, added.error());
      if (obstacle_ids != nullptr) obstacle_ids->push_back(*added);
    }
  for (const auto& [area, cost] : data.areas)
    for (const Shape& shape : area.shapes())
      if (const Result<ShapeId> added = mesh.add_area(shape, cost); !added)
        return at_line(area, added.error());
  return {};
}

} // namespace

Result<Owned<MeshNavigator>> build_mesh(const Registry& registry, const Document& document,
                                        const WorldOptions& options) {
  Result<Owned<MeshNavigator>> navigator =
      MeshNavigator::create(registry, options.mesh, {{}, options.plugins.cache, options.plugins.host});
  if (!navigator) return navigator;
  Mesh& mesh = (*navigator)->mesh();
  Result<> filled = invalid_argument("it cannot be used as a mesh");
  if (const auto* data = std::get_if<MeshData>(&document))
    filled = fill_mesh(mesh, *data, options.obstacle_ids);
  if (const auto* grid = std::get_if<GridData>(&document))
    filled = mesh.add_cells(grid->width, grid->blocked);
  if (!filled) return filled.error();
  mesh.rebuild();
  if (const Result<> used = (*navigator)->use("search", options.plugins.search, options.search_options);
      !used)
    return used.error();
  return navigator;
}

} // namespace cairn
