/// The exact searches of a mesh, which differ in the stages that a query goes through.
export module cairn.meshes.search;

export import cairn.meshes.options;
import cairn.core;
import cairn.mesh.world;
import cairn.meshes.stops;
import cairn.registry;
import cairn.search;
import cairn.std;

export namespace cairn::meshes {

/// Each hands on to the next whatever it cannot answer.
enum class FirstStage : std::uint8_t { labels, sweep, wavefront };

/// The settings are those of `wavefront_options`.
Owned<Search> make_mesh_search(const Search::Setup& setup, const Settings& settings, FirstStage first);

/// Adds the points and the links of a route, and returns the length that is walked.
double write_waypoints(const MeshWorld& mesh, std::span<const Passage> passages, Vec3 start,
                       std::span<const Waypoint> route, Vec3 end, Vector<Vec2>& scratch, Path& path);

} // namespace cairn::meshes
