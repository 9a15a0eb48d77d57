/// From a level's triangles to the scene of a mesh with storeys.
export module cairn.formats:level_meshes;

import cairn.core;
import cairn.mesh;
import cairn.std.hosted;
import :documents;
import :mesh_data;
import :world_options;

export namespace cairn {

/// `file` is the level's name, without its folder.
MeshData scene_of_level(LevelData level, const WorldOptions& options, std::string file = {});
/// The scene that a mesh with storeys could be built from. Its obstacles and areas are numbered from 0, and
/// its links keep the mesh's ids.
MeshData scene_of_storeys(const Mesh& mesh);

} // namespace cairn

namespace cairn {

inline constexpr const char* no_json_for_storeys =
    "a mesh with storeys cannot be written as a JSON scene, which has no heights; bake it instead";

/// Adds a level's own to those that were asked for.
MeshSettings with_storeys_of(const Document& document, MeshSettings settings, const LevelOptions& options);
/// The outline of an obstacle or an area.
SceneShape scene_shape_of(const meshing::Figure& figure, const Lattice& lattice);
/// Peak bytes for building from triangles. 0 if the settings are refused, which building will tell.
double memory_for_level(std::span<const Vec3> corners, const MeshSettings& settings);

} // namespace cairn
