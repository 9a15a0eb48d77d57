module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.mesh;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {

Result<Owned<MeshNavigator>> MeshNavigator::create(const Registry& registry, const MeshSettings& settings,
                                                   const NavigatorOptions& options) {
  if (const Result<> verdict = Mesh::check(settings); !verdict) return verdict.error();
  Owned<MeshNavigator> navigator =
      make<MeshNavigator>(options.host.memory, Key{}, registry, settings, options.host);
  if (const Result<> used = navigator->use_plugins(options); !used) return used.error();
  return {std::move(navigator)};
}

Result<Owned<Navigator>> MeshNavigator::read(const Registry& registry, ByteReader& reader,
                                             const NavigatorOptions& options) {
  const MeshSettings settings = Mesh::read_settings(reader);
  if (const Result<> verdict = Mesh::check(settings); !verdict) return damaged_bake(verdict.error().message);
  Result<Owned<MeshNavigator>> navigator = create(registry, settings, options);
  if (!navigator) return navigator.error();
  if (const Result<> read = (*navigator)->mesh_.read(reader); !read)
    return damaged_bake(read.error().message);
  (*navigator)->mesh_.rebuild();
  return Owned<Navigator>(std::move(*navigator));
}

MeshNavigator::MeshNavigator(Key /*key*/, const Registry& registry, const MeshSettings& settings, Host host)
    : Navigator(registry, host), mesh_(settings, host.memory), other_radii_(host.memory) {}

Result<Owned<MeshNavigator>> MeshNavigator::copy(double radius) const {
  MeshSettings settings = mesh_.settings();
  settings.radius = radius;
  Result<Owned<MeshNavigator>> copied =
      create(registry(), settings,
             {plugin_in_use(Search::interface_name), plugin_in_use(Cache::interface_name), host()});
  if (!copied) return copied;
  (*copied)->use_plugins_of(*this);
  Mesh& mesh = (*copied)->mesh_;
  if (const Result<> assigned = mesh.assign(mesh_); !assigned) return assigned.error();
  if (radius != mesh_.settings().radius) mesh.rebuild();
  return copied;
}

Result<MeshNavigator*> MeshNavigator::for_radius(double radius) {
  if (radius == mesh_.settings().radius) return this;
  if (std::exchange(other_radii_revision_, mesh_.revision()) != mesh_.revision()) other_radii_.clear();
  const auto kept =
      std::find_if(other_radii_.begin(), other_radii_.end(), [&](const Owned<MeshNavigator>& other) {
        return other->mesh_.settings().radius == radius;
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

Status MeshNavigator::locate(const Request& request, Role role, Anchor& anchor,
                             Vector<Arc>& /*scratch*/) const {
  const bool is_start = role == Role::start;
  const End& end = is_start ? request.start : request.goal;
  if (!end.is_position()) return is_start ? Status::start_invalid : Status::goal_invalid;
  anchor = {{end.point.x, end.point.y}};
  if (mesh_.is_walkable(end.point)) return Status::success;
  const std::optional<Spot> nearest =
      end.kind == End::Kind::at ? std::nullopt : mesh_.nearest_spot(end.point, end.reach);
  if (!nearest) return is_start ? Status::start_outside : Status::goal_outside;
  anchor = {mesh_.point_of(*nearest)};
  return is_start ? Status::success_start_moved : Status::success_goal_moved;
}

bool MeshNavigator::may_connect(const Query& query) const {
  return mesh_.may_connect(mesh_.spot_of(query.start).polygon, mesh_.spot_of(query.goal).polygon);
}

bool MeshNavigator::opened_since(std::uint64_t version) const {
  const std::optional<std::span<const MeshChange>> changes = mesh_.changes_since(version);
  return !changes || std::any_of(changes->begin(), changes->end(),
                                 [](const MeshChange& change) { return change.opened; });
}

bool MeshNavigator::still_shortest(Route& route, const Filter* /*filter*/, Vector<Arc>& /*scratch*/) const {
  const std::optional<std::span<const MeshChange>> changes = mesh_.changes_since(route.version);
  if (!changes || route.approximate) return false;
  const Lattice& lattice = mesh_.lattice();
  const Vec2 start = lattice.to_steps(route.key.start.point);
  const Vec2 goal = lattice.to_steps(route.key.goal.point);
  bool touched = false;
  for (const MeshChange& change : *changes) {
    const Rect reach = change.box.grown(tolerance_steps);
    const double through = distance(start, reach.nearest(start)) + distance(goal, reach.nearest(goal));
    if (through * lattice.resolution > route.cost) continue;
    if (change.opened) return false;
    const Box box{lattice.to_world(reach.low), lattice.to_world(reach.high)};
    for (std::size_t i = 1; i < route.points.size() && !touched; ++i)
      touched = box.touches(route.points[i - 1], route.points[i]);
  }
  return !touched || mesh_.is_clear(route.points);
}

Anchor MeshNavigator::closest_reachable(const Query& query, Vec3 target) const {
  return {mesh_.point_of(mesh_.closest_reachable(mesh_.spot_of(query.start), target))};
}

Budget MeshNavigator::patience() const {
  constexpr std::uint64_t expansions_per_chunk = 16;
  return mesh_.is_labelled() ? Budget() : Budget(expansions_per_chunk * mesh_.surface().slot_count());
}

} // namespace cairn
