module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.mesh;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

const Mesh& mesh_under(const Navigator& navigator) { return static_cast<const Mesh&>(navigator.world()); }

MeshSettings settings_with_radius(const Navigator& navigator, double radius) {
  MeshSettings settings = mesh_under(navigator).settings();
  settings.radius = radius;
  return settings;
}

} // namespace

Result<> OtherRadii::set_limit(std::size_t count) {
  if (count < 1 || count > max_limit)
    return invalid_argument("kept_radii must be from 1 to " + std::to_string(max_limit) + ", not " +
                            std::to_string(count));
  limit_ = count;
  while (kept_.size() > limit_) kept_.erase(kept_.begin());
  return {};
}

Result<> OtherRadii::check(double radius) const {
  return Mesh::check(settings_with_radius(original_, radius));
}

bool OtherRadii::is_other(double radius) const { return radius != mesh_under(original_).settings().radius; }

Shared<RadiusCopy> OtherRadii::make_copy(double radius) const {
  Result<Owned<MeshNavigator>> made =
      MeshNavigator::create(original_.registry(), settings_with_radius(original_, radius),
                            {original_.plugin_in_use(Search::interface_name),
                             original_.plugin_in_use(Cache::interface_name), original_.host()});
  return made ? share<RadiusCopy>(original_.host().memory, RadiusCopy{radius, std::move(*made)}) : nullptr;
}

Shared<RadiusCopy> OtherRadii::keep(double radius) {
  Shared<RadiusCopy> copy = find(radius);
  if (!copy) copy = make_copy(radius);
  if (!copy) return nullptr;
  std::erase(kept_, copy);
  if (kept_.size() == limit_) kept_.erase(kept_.begin());
  kept_.push_back(copy);
  return copy;
}

Shared<RadiusCopy> OtherRadii::find(double radius) const {
  for (const Shared<RadiusCopy>& copy : kept_)
    if (copy->radius == radius) return copy;
  return nullptr;
}

bool OtherRadii::has_seen_all(const RadiusCopy& copy) const {
  return copy.revision == mesh_under(original_).revision();
}

bool OtherRadii::is_current(const RadiusCopy& copy) const {
  return has_seen_all(copy) && copy.plugins == plugins() && !mesh_under(*copy.navigator).needs_rebuild();
}

bool OtherRadii::update(RadiusCopy& copy, Budget& budget, std::span<const Mesh* const> models) const {
  if (std::exchange(copy.plugins, plugins()) != plugins()) copy.navigator->use_plugins_of(original_);
  Mesh& mesh = copy.navigator->edit<Mesh>();
  if (!has_seen_all(copy)) mesh.follow(mesh_under(original_));
  copy.revision = mesh_under(original_).revision();
  while (mesh.needs_rebuild()) {
    if (budget.spent()) return false;
    const Budget chunks =
        budget.unlimited() ? budget : Budget(1 + budget.left() / meshing::work_per_chunk / 2);
    budget.spend(meshing::work_per_chunk * std::max<std::size_t>(mesh.rebuild_like(models, chunks), 1));
  }
  copy.navigator->share_tables_of(original_);
  return true;
}

} // namespace cairn
