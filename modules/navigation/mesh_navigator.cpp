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
  Mesh& mesh = (*copied)->mesh();
  if (const Result<> assigned = mesh.assign(world()); !assigned) return assigned.error();
  if (radius != world().settings().radius) mesh.rebuild();
  return copied;
}

Result<MeshNavigator*> MeshNavigator::for_radius(double radius) {
  if (radius == world().settings().radius) return this;
  if (std::exchange(other_radii_revision_, world().revision()) != world().revision()) other_radii_.clear();
  const auto kept =
      std::find_if(other_radii_.begin(), other_radii_.end(), [&](const Owned<MeshNavigator>& other) {
        return other->world().settings().radius == radius;
      });
  if (kept != other_radii_.end()) {
    std::rotate(kept, kept + 1, other_radii_.end());
  } else {
    Result<Owned<MeshNavigator>> copied = copy(radius);
    if (!copied) return copied.error();
    if (other_radii_.size() == kept_radii) other_radii_.erase(other_radii_.begin());
    other_radii_.push_back(std::move(*copied));
  }
  return other_radii_.back().get();
}

} // namespace cairn
