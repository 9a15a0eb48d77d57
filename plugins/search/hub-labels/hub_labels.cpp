import cairn.core;
import cairn.meshes.search;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {

Plugin search_hub_labels_plugin() {
  return Plugin::of<Search>(
      {.name = "hub-labels",
       .description = "The shortest path on a mesh, read from labels at its corners once prepared",
       .options = meshes::wavefront_options,
       .worlds = WorldKind::mesh,
       .preprocesses = true},
      [](const Search::Setup& setup, const Settings& settings) {
        return meshes::make_mesh_search(setup, settings, meshes::FirstStage::labels);
      });
}

} // namespace cairn
