module cairn.agents;

import cairn.core;
import cairn.mesh;
import cairn.navigation;
import cairn.std;

namespace cairn {

Rect steps_of(const Box& box, const Lattice& lattice) {
  if (!(box.low.x <= box.high.x && box.low.y <= box.high.y)) return {};
  const Rect range = Rect{{}, {}}.grown(2 * max_steps);
  return {range.nearest(lattice.to_steps(box.low)), range.nearest(lattice.to_steps(box.high))};
}

Scene::Scene(MeshNavigator& truth)
    : truth_(truth), holder_(truth.mesh()), near_(truth.host().memory), contours_(truth.host().memory) {}

Box Scene::around(Vec3 point, double radius) const {
  const Vec3 reach{radius, radius * mesh().settings().y_scale};
  return {point - reach, point + reach};
}

std::span<const Contour> Scene::obstacles_within(Vec3 point, double radius) {
  return obstacles_of(mesh(), point, radius);
}

std::span<const Contour> Scene::obstacles_of(const Mesh& holder, Vec3 point, double radius) {
  contours_.clear();
  if (!in_range(point) || !(radius >= 0)) return contours_;
  holder.find_obstacles(steps_of(around(point, radius), mesh().lattice()), nullptr, near_);
  for (const meshing::Feature* obstacle : near_)
    if (const Contour contour(*obstacle, mesh().lattice()); contour.distance_to(point) <= radius)
      contours_.push_back(contour);
  return contours_;
}

bool Scene::ground_allows_sight(Vec3 from, Vec3 to) {
  const Mesh& walls = ground(mesh().settings().radius > 0 ? Ground::unpadded : Ground::open);
  const std::optional<RayHit> hit = walls.raycast(from, to);
  if (!hit || !hit->blocked) return true;
  // Without outlines the chunks just end somewhere, and that is no wall.
  const Vec2 beyond = walls.lattice().to_steps(hit->point - hit->normal * (4 * walls.lattice().resolution));
  return !walls.has_outlines() &&
         walls.surface().layout().find(walls.surface().key_at(beyond)) == meshing::no_index;
}

const Mesh& Scene::ground(Ground kind) {
  Copy& copy = grounds_[static_cast<std::size_t>(kind)];
  if (copy.mesh && copy.ground_version == mesh().ground_version()) return *copy.mesh;
  MeshSettings settings = mesh().settings();
  if (kind == Ground::unpadded) settings.radius = 0;
  if (!copy.mesh) copy.mesh = make<Mesh>(mesh().memory(), settings, mesh().memory());
  (void)copy.mesh->assign(kind == Ground::open ? mesh() : ground(Ground::open));
  copy.mesh->remove_obstacles();
  if (kind == Ground::hidden) copy.mesh->hide_all();
  copy.mesh->rebuild();
  copy.ground_version = mesh().ground_version();
  return *copy.mesh;
}

void Scene::bring_up_to_date() {
  Budget unlimited;
  if (mesh().needs_rebuild()) holder_.rebuild(unlimited);
}

} // namespace cairn
