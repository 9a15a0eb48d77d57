// From the block of a baked world to a navigator, for each built-in kind.
module cairn.navigation;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.mesh;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

template <class Kind>
Result<Owned<Navigator>> read_without_graph_options(const Registry& registry, ByteReader& reader,
                                                    const GraphOptions& options) {
  return Kind::read(registry, reader, {options.search, options.cache, options.host});
}

constexpr std::array<WorldReader, 3> builtin_readers{{
    {WorldKind::graph, WaypointNavigator::read},
    {WorldKind::grid, read_without_graph_options<GridNavigator>},
    {WorldKind::mesh, read_without_graph_options<MeshNavigator>},
}};

} // namespace

std::span<const WorldReader> builtin_world_readers() { return builtin_readers; }

Result<Owned<Navigator>> WaypointNavigator::read(const Registry& registry, ByteReader& reader,
                                                 const GraphOptions& options) {
  Result<Owned<WaypointNavigator>> navigator = create(registry, options);
  if (!navigator) return navigator.error();
  const Result<> filled = (*navigator)->graph().read(reader);
  if (filled) return Owned<Navigator>(std::move(*navigator));
  // Any other status is of the caller's limits.
  return filled.error().status == Status::invalid_argument ? damaged_bake(filled.error().message)
                                                           : filled.error();
}

Result<Owned<Navigator>> GridNavigator::read(const Registry& registry, ByteReader& reader,
                                             const NavigatorOptions& options) {
  Result<Owned<Grid>> grid = Grid::read(reader, options.host.memory);
  if (!grid) return damaged_bake(grid.error().message);
  Result<Owned<GridNavigator>> navigator = of<GridNavigator>(registry, std::move(*grid), options);
  if (!navigator) return navigator.error();
  return Owned<Navigator>(std::move(*navigator));
}

Result<Owned<Navigator>> MeshNavigator::read(const Registry& registry, ByteReader& reader,
                                             const NavigatorOptions& options) {
  const MeshSettings settings = Mesh::read_settings(reader);
  if (const Result<> verdict = Mesh::check(settings); !verdict) return damaged_bake(verdict.error().message);
  Result<Owned<MeshNavigator>> navigator = create(registry, settings, options);
  if (!navigator) return navigator.error();
  Mesh& mesh = (*navigator)->mesh();
  if (const Result<> filled = mesh.read(reader); !filled) return damaged_bake(filled.error().message);
  mesh.rebuild();
  return Owned<Navigator>(std::move(*navigator));
}

} // namespace cairn
