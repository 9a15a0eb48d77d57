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

Result<> fill_mesh(Mesh& mesh, const MeshData& data, const WorldOptions& options) {
  const auto note = [](std::vector<ShapeId>* ids, ShapeId id) {
    if (ids != nullptr) ids->push_back(id);
  };
  if (data.baked_ground) {
    ByteReader reader(*data.baked_ground);
    (void)Mesh::read_settings(reader); // The mesh was made with them.
    if (Result<> read = mesh.read(reader); !read) return read;
  }
  if (!data.sizes.empty())
    if (Result<> imported = mesh.import_polygons({data.vertices, data.corners, data.sizes, data.walls});
        !imported)
      return imported;
  if (data.floors)
    if (const Result<ShapeId> added = mesh.add_floors(data.floors->floors()); !added) return added.error();
  for (const SceneShape& outline : data.outlines)
    for (const Shape& shape : outline.shapes())
      if (const Result<> added = mesh.add_outline(shape); !added) return at_line(outline, added.error());
  if (data.level)
    if (const Result<ShapeId> added = mesh.add_geometry(data.level->corners); !added) return added.error();
  for (const SceneShape& obstacle : data.obstacles)
    for (const Shape& shape : obstacle.shapes()) {
      const Result<ShapeId> added = mesh.add_obstacle(shape);
      if (!added) return at_line(obstacle, added.error());
      note(options.obstacle_ids, *added);
    }
  for (const SceneArea& area : data.areas)
    for (const Shape& shape : area.shape.shapes()) {
      const Result<ShapeId> added = mesh.add_area(shape, area.cost, area.tags);
      if (!added) return at_line(area.shape, added.error());
      note(options.area_ids, *added);
    }
  for (const auto& [id, link] : data.links) {
    const Result<ShapeId> added = mesh.add_link(link);
    if (!added) return Error{Status::bad_file, formatted("link {}: {}", id, added.error().message)};
    note(options.link_ids, *added);
  }
  return {};
}

} // namespace

Result<Owned<MeshNavigator>> build_mesh(const Registry& registry, const Document& document,
                                        const WorldOptions& options) {
  Result<Owned<MeshNavigator>> navigator =
      MeshNavigator::create(registry, with_storeys_of(document, options.mesh, options.level),
                            {{}, options.plugins.cache, options.plugins.host});
  if (!navigator) return navigator;
  Mesh& mesh = (*navigator)->mesh();
  Result<> filled = invalid_argument("it cannot be used as a mesh");
  if (const auto* data = std::get_if<MeshData>(&document)) filled = fill_mesh(mesh, *data, options);
  if (const auto* grid = std::get_if<GridData>(&document))
    filled = mesh.add_cells(grid->width, grid->blocked);
  if (!filled) return filled.error();
  mesh.rebuild();
  if (const LevelOptions& level = options.level; mesh.has_storeys() && (level.max_drop || level.max_jump)) {
    const Result<Vector<ShapeId>> linked = mesh.add_ledge_links(
        {.max_drop = level.max_drop.value_or(0), .max_jump = level.max_jump.value_or(0)});
    if (!linked) return linked.error();
    mesh.rebuild();
  }
  if (const Result<> used = (*navigator)->use("search", options.plugins.search, options.search_options);
      !used)
    return used.error();
  return navigator;
}

} // namespace cairn
