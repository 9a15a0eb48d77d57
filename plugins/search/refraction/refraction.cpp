import cairn.core;
import cairn.meshes.search;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {

Plugin search_refraction_plugin() {
  return Plugin::of<Search>({.name = "refraction",
                             .description = "A wave that area costs refract; elsewhere on a mesh it is exact",
                             .options = meshes::wavefront_options,
                             .worlds = WorldKind::mesh,
                             .preprocesses = true},
                            [](const Search::Setup& setup, const Settings& settings) {
                              return meshes::make_mesh_search(setup, settings, meshes::FirstStage::wavefront);
                            });
}

} // namespace cairn
