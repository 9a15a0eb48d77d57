#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_scan {
  cairn_context& context;
  Owned<ZoneScan> scan;
  Owned<Raycaster> raycaster;
};

struct cairn_zone {
  cairn_context& context;
  Hold<cairn_world> world;
  WallAvoidance walls = {};
  /// What destroying it leaves: a file's own walls, or none.
  WallAvoidance former_walls = world->opened.traits().zone ? world->opened.walls() : WallAvoidance{1, 0};
};

namespace {

static_assert(sizeof(cairn_scan_ray) == sizeof(ScanRay) && sizeof(cairn_scan_hit) == sizeof(ScanHit));

class CallbackRaycaster final : public Raycaster {
public:
  CallbackRaycaster(cairn_raycast raycast, void* user) : raycast_(raycast), user_(user) {}

  void cast(std::span<const ScanRay> rays, std::span<ScanHit> hits) override {
    raycast_(user_, reinterpret_cast<const cairn_scan_ray*>(rays.data()),
             reinterpret_cast<cairn_scan_hit*>(hits.data()), rays.size());
  }

private:
  cairn_raycast raycast_;
  void* user_;
};

ScanSettings scan_settings_from_c(const cairn_scan_options& given) {
  return {from_c(given.origin), given.width,    given.length,   given.height,  given.spacing,
          given.max_slope,      given.max_step, given.headroom, given.max_gap, given.two_sided};
}

cairn_scan_options scan_settings_to_c(const ScanSettings& given) {
  return {to_c(given.origin), given.width,    given.length,   given.height,  given.spacing,
          given.max_slope,    given.max_step, given.headroom, given.max_gap, given.two_sided};
}

std::span<const Vec3> level_from_c(const cairn_vec3* corners, std::size_t count) {
  return {reinterpret_cast<const Vec3*>(corners), corners != nullptr ? count : 0};
}

cairn_status hand_over_scan(cairn_context& context, const ScanSettings& settings, Owned<Raycaster> raycaster,
                            cairn_scan** scan) {
  Result<Owned<ZoneScan>> created = ZoneScan::create(settings, context.host.memory);
  if (created) *scan = new_handle<cairn_scan>(context, std::move(*created), std::move(raycaster));
  return context.report(created);
}

template <class Value>
cairn_status report_scan(cairn_scan& scan, const Result<Value>& result) {
  return result && !scan.scan->finished() ? CAIRN_IN_PROGRESS : scan.context.report(result);
}

} // namespace

cairn_scan_options cairn_scan_defaults() { return scan_settings_to_c({}); }

cairn_scan_options cairn_scan_fit_level(cairn_scan_options options, const cairn_vec3* corners, size_t count) {
  return scan_settings_to_c(settings_for_level(level_from_c(corners, count), scan_settings_from_c(options)));
}

cairn_status cairn_scan_create(cairn_context* context, const cairn_scan_options* options,
                               cairn_raycast raycast, void* user, cairn_scan** scan) {
  if (context == nullptr || scan == nullptr) return refuse_null(context);
  Owned<Raycaster> raycaster;
  if (raycast != nullptr) raycaster = make<CallbackRaycaster>(context->host.memory, raycast, user);
  return hand_over_scan(*context, options != nullptr ? scan_settings_from_c(*options) : ScanSettings{},
                        std::move(raycaster), scan);
}

cairn_status cairn_scan_create_for_level(cairn_context* context, const cairn_scan_options* options,
                                         const cairn_vec3* corners, size_t count, cairn_scan** scan) {
  if (context == nullptr || scan == nullptr || (corners == nullptr && count > 0)) return refuse_null(context);
  Result<Owned<Raycaster>> raycaster =
      make_level_raycaster(level_from_c(corners, count), context->host.memory);
  if (!raycaster) return context->report(raycaster);
  ScanSettings settings =
      options != nullptr ? scan_settings_from_c(*options) : settings_for_level(level_from_c(corners, count));
  settings.two_sided = true;
  return hand_over_scan(*context, settings, std::move(*raycaster), scan);
}

void cairn_scan_destroy(cairn_scan* scan) { delete_handle(scan); }

cairn_status cairn_scan_step(cairn_scan* scan, uint64_t budget) {
  if (scan == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  if (!scan->raycaster) return scan->context.refuse("this scan has nothing to cast its rays with");
  return report_scan(*scan, scan->scan->step(*scan->raycaster, Budget(budget)));
}

cairn_status cairn_scan_rays(cairn_scan* scan, const cairn_scan_ray** rays, size_t* count) {
  if (scan == nullptr || rays == nullptr || count == nullptr) return refuse_null(scan);
  *rays = reinterpret_cast<const cairn_scan_ray*>(scan->scan->rays().data());
  *count = scan->scan->rays().size();
  return CAIRN_SUCCESS;
}

cairn_status cairn_scan_answer(cairn_scan* scan, const cairn_scan_hit* hits, size_t count) {
  if (scan == nullptr || (hits == nullptr && count > 0)) return refuse_null(scan);
  return report_scan(*scan, scan->scan->answer({reinterpret_cast<const ScanHit*>(hits), count}));
}

double cairn_scan_progress(const cairn_scan* scan) { return scan != nullptr ? scan->scan->progress() : 0; }

uint64_t cairn_scan_rays_cast(const cairn_scan* scan) {
  return scan != nullptr ? scan->scan->rays_cast() : 0;
}

cairn_status cairn_scan_add_to(cairn_scan* scan, cairn_world* world, size_t* node_count) {
  if (scan == nullptr) return refuse_null(world);
  if (node_count != nullptr) *node_count = scan->scan->nodes().size();
  return on_part(world, &OpenedWorld::graph, "a graph made by cairn_graph_create",
                 [&](WaypointGraph& graph) -> Result<> {
                   if (world->opened.frame().origin != Cell{})
                     return invalid_argument("a scan cannot be added to a map with an origin");
                   return scan->scan->add_to(graph);
                 });
}

cairn_wall_options cairn_wall_defaults() { return {WallAvoidance{}.penalty, WallAvoidance{}.distance}; }

cairn_status cairn_zone_create(cairn_world* world, const cairn_wall_options* walls, cairn_zone** zone) {
  if (world == nullptr || zone == nullptr) return refuse_null(world);
  if (world->opened.graph() == nullptr)
    return world->context.refuse("a zone needs a graph made by cairn_graph_create");
  auto* created = new_handle<cairn_zone>(world->context, world);
  const WallAvoidance usual = world->opened.traits().zone ? created->former_walls : WallAvoidance{};
  const cairn_status status = cairn_zone_set_walls(
      created, walls != nullptr ? *walls : cairn_wall_options{usual.penalty, usual.distance});
  if (status != CAIRN_SUCCESS) return delete_handle(created), status;
  ++world->zones;
  *zone = created;
  return status;
}

void cairn_zone_destroy(cairn_zone* zone) {
  if (zone == nullptr) return;
  --zone->world->zones;
  if (!zone->world->destroyed) (void)zone->world->opened.price_walls(zone->former_walls);
  delete_handle(zone);
}

cairn_status cairn_zone_set_walls(cairn_zone* zone, cairn_wall_options walls) {
  if (zone == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  Result<> verdict = check_alive(*zone->world);
  if (verdict) verdict = zone->world->opened.price_walls({walls.penalty, walls.distance});
  if (verdict) zone->walls = {walls.penalty, walls.distance};
  return zone->context.report(verdict);
}

cairn_waypoint_options cairn_waypoint_defaults() {
  return {WaypointStyle{}.spacing, WaypointStyle{}.simplify};
}

cairn_request cairn_zone_request(const cairn_zone* zone, cairn_vec3 from, cairn_vec3 to) {
  cairn_request request = cairn_request_defaults(cairn_end_near_node(from), cairn_end_near_node(to));
  if (zone == nullptr) return request;
  const Request limits = zone->world->opened.zone()->request(from_c(from), from_c(to));
  request.start.reach = request.goal.reach = limits.start.reach;
  request.budget = limits.budget.left();
  request.time_limit = limits.time_limit;
  return request;
}

cairn_status cairn_zone_find(cairn_zone* zone, const cairn_request* request,
                             const cairn_waypoint_options* waypoints, cairn_path* path, double* length) {
  if (path != nullptr) *path = {};
  if (length != nullptr) *length = 0;
  if (zone == nullptr || request == nullptr || path == nullptr) return refuse_null(zone);
  cairn_world& world = *zone->world;
  const cairn_waypoint_options style = waypoints != nullptr ? *waypoints : cairn_waypoint_defaults();
  // Another handle to this graph may have been made or destroyed since.
  if (world.destroyed || world.opened.walls() != zone->walls)
    if (const cairn_status status = cairn_zone_set_walls(zone, {zone->walls.penalty, zone->walls.distance});
        status < 0)
      return status;
  const cairn_status status = find_in(world, *request, WaypointStyle{style.spacing, style.simplify}, *path);
  if (length != nullptr && cairn_has_path(status)) *length = length_along(world.results.path.points);
  return status;
}
