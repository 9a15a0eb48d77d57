module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.mesh;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {

Result<Owned<MeshNavigator>> MeshNavigator::create(const Registry& registry, const MeshSettings& settings,
                                                   const NavigatorOptions& options) {
  if (const Result<> verdict = Mesh::check(settings); !verdict) return verdict.error();
  return of<MeshNavigator>(registry, make<Mesh>(options.host.memory, settings, options.host.memory), options);
}

Result<Owned<MeshNavigator>> MeshNavigator::copy(double radius) const {
  MeshSettings settings = world().settings();
  settings.radius = radius;
  Result<Owned<MeshNavigator>> copied =
      create(registry(), settings,
             {plugin_in_use(Search::interface_name), plugin_in_use(Cache::interface_name), host()});
  if (!copied) return copied;
  (*copied)->use_plugins_of(*this);
  (void)(*copied)->keep_radii(other_radii_.limit());
  Mesh& mesh = (*copied)->mesh();
  if (const Result<> assigned = mesh.assign(world()); !assigned) return assigned.error();
  if (radius != world().settings().radius) mesh.rebuild();
  (*copied)->share_tables_of(*this);
  return copied;
}

Result<MeshNavigator*> MeshNavigator::for_radius(double radius) {
  const Result<Navigator*> fitting = answering({.start = {}, .goal = {}, .radius = radius});
  if (!fitting) return fitting.error();
  return static_cast<MeshNavigator*>(*fitting);
}

} // namespace cairn
