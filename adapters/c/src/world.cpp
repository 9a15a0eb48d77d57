#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_finder {
  cairn_context& context;
  const cairn_world& world;
  Owned<Finder> finder;
  Path path{context.host.memory};
};

namespace {

static_assert(sizeof(cairn_path_link) == sizeof(PathLink) && std::is_standard_layout_v<PathLink>);

cairn_cache_stats table_to_c(const CacheStats::Table& table) {
  return {table.entries, table.hits, table.misses};
}

} // namespace

cairn_path cairn::c::view_of(const cairn_world& world, const Path& path) {
  return {to_c(path.points),
          path.points.size(),
          path.nodes.data(),
          path.nodes.size(),
          path.first_node_point,
          to_c(path.entry),
          to_c(path.exit),
          path.cost,
          path.expanded,
          path.cached,
          path.approximate,
          world.opened.three_dimensional(),
          reinterpret_cast<const cairn_path_link*>(path.links.data()),
          path.links.size()};
}

cairn_path cairn::c::to_file(const cairn_world& world, Path& path) {
  world.opened.to_file(path);
  return view_of(world, path);
}

cairn_status cairn::c::find_in(cairn_world& world, const cairn_request& request,
                               const std::optional<WaypointStyle>& waypoints, cairn_path& path) {
  const Result<Request> converted = from_c(request);
  if (!converted) return world.context.report(converted);
  const Result<Status> status = world.opened.find({*converted, waypoints}, world.results.path);
  if (!status) return world.context.report(status);
  path = view_of(world, world.results.path);
  return report_query(world.context, *status);
}

void cairn_world_destroy(cairn_world* world) {
  if (world == nullptr) return;
  world->destroyed = true;
  world->knowledge.listener.options = {};
  delete_handle(world);
}

const char* cairn_world_kind(const cairn_world* world) {
  return world != nullptr ? to_c(kind_name(world->navigator().world().kind())) : nullptr;
}

cairn_status cairn_get_file_info(cairn_world* world, cairn_file_info* info) {
  if (world == nullptr || info == nullptr) return refuse_null(world);
  const FileTraits& traits = world->opened.traits();
  *info = {traits.frame.origin.x, traits.frame.origin.y, traits.positioned, traits.three_dimensional,
           traits.zone};
  return CAIRN_SUCCESS;
}

cairn_status cairn_can_use(cairn_world* world, const char* interface_name, const char* name,
                           const cairn_option* options, size_t option_count) {
  if (world == nullptr || interface_name == nullptr || (options == nullptr && option_count > 0))
    return refuse_null(world);
  const Vector<Option> given = from_c(options, option_count, world->context.host.memory);
  return world->context.report(
      world->navigator().choose(interface_name, from_c(name), {given.data(), given.size()}));
}

cairn_status cairn_use(cairn_world* world, const char* interface_name, const char* name,
                       const cairn_option* options, size_t option_count) {
  if (const cairn_status status = cairn_can_use(world, interface_name, name, options, option_count);
      status < 0)
    return status;
  const Vector<Option> given = from_c(options, option_count, world->context.host.memory);
  return world->context.report(
      world->navigator().use(interface_name, from_c(name), {given.data(), given.size()}));
}

const char* cairn_plugin_in_use(const cairn_world* world, const char* interface_name) {
  return world != nullptr ? to_c(world->navigator().plugin_in_use(from_c(interface_name))) : nullptr;
}

bool cairn_prepare(cairn_world* world, uint64_t budget) {
  return world != nullptr && world->navigator().prepare(Budget(budget));
}

bool cairn_prepare_on_threads(cairn_world* world, uint64_t budget, size_t threads) {
  Threads workers(threads);
  return world != nullptr && world->navigator().prepare(Budget(budget), workers);
}

uint64_t cairn_update(cairn_world* world, uint64_t budget) {
  Budget spare(budget);
  // Tables for each of many beliefs would outweigh all that they share.
  if (world != nullptr && world->belief() == nullptr) world->navigator().update(spare);
  return spare.left();
}

double cairn_update_for(cairn_world* world, double milliseconds) {
  if (!(milliseconds > 0)) return 0;
  const Deadline deadline({std::min(milliseconds, max_magnitude)});
  if (world != nullptr && world->belief() == nullptr) world->navigator().update_until(deadline);
  return std::max(deadline.left().count, 0.0);
}

cairn_status cairn_warm_up(cairn_world* world, size_t more_nodes) {
  constexpr std::size_t most_nodes = std::size_t{1} << 24U;
  if (world == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  if (more_nodes > most_nodes)
    return world->context.refuse("it makes room for " + std::to_string(most_nodes) + " more nodes at most");
  world->navigator().warm_up(more_nodes);
  return CAIRN_SUCCESS;
}

cairn_status cairn_get_search_state(cairn_world* world, cairn_search_state* state) {
  const cairn_request plain = cairn_request_defaults(cairn_end_node(0), cairn_end_node(0));
  return cairn_get_search_state_for(world, &plain, state);
}

cairn_status cairn_get_search_state_for(cairn_world* world, const cairn_request* request,
                                        cairn_search_state* state) {
  if (world == nullptr || request == nullptr || state == nullptr) return refuse_null(world);
  const Result<Request> converted = to_world(*world, *request);
  if (!converted) return world->context.report(converted);
  const SearchState found = world->navigator().search_state(*converted);
  *state = {to_c(found.active), to_c(found.reason), found.work_done, found.work_in_all, found.table_bytes};
  return CAIRN_SUCCESS;
}

cairn_status cairn_label_components(cairn_world* world, size_t* count) {
  if (world == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  const std::size_t components = world->navigator().label_components();
  if (count != nullptr) *count = components;
  return CAIRN_SUCCESS;
}

bool cairn_line_of_sight(const cairn_world* world, cairn_vec3 from, cairn_vec3 to,
                         const cairn_filter* filter) {
  if (world == nullptr || !cairn_in_range(from) || !cairn_in_range(to)) return false;
  const Filter closed = Filter().exclude(filter != nullptr ? filter->exclude : Tags{0});
  return world->navigator().line_of_sight(to_world(*world, from), to_world(*world, to),
                                          world->navigator().world().applying(closed));
}

cairn_status cairn_line_of_sight_with_radius(cairn_world* world, cairn_vec3 from, cairn_vec3 to,
                                             const cairn_filter* filter, double radius, bool* clear) {
  if (world == nullptr || clear == nullptr) return refuse_null(world);
  const Filter closed = Filter().exclude(filter != nullptr ? filter->exclude : Tags{0});
  const Result<bool> sight = world->opened.line_of_sight(to_world(*world, from), to_world(*world, to),
                                                         world->navigator().world().applying(closed), radius);
  *clear = sight && *sight;
  return world->context.report(sight);
}

const char* cairn_crossing_name(int32_t crossing) {
  return crossing >= 0 && crossing <= CAIRN_CROSSING_MANUAL ? to_c(name_of(crossing_from_c(crossing)))
                                                            : nullptr;
}

cairn_status cairn_find(cairn_world* world, const cairn_request* request, cairn_path* path) {
  if (path != nullptr) *path = {};
  if (world == nullptr || request == nullptr || path == nullptr) return refuse_null(world);
  return find_in(*world, *request,
                 world->opened.traits().zone ? std::optional(WaypointStyle{}) : std::nullopt, *path);
}

cairn_status cairn_finder_create(cairn_world* world, cairn_finder** finder) {
  if (world == nullptr || finder == nullptr) return refuse_null(world);
  *finder = new_handle<cairn_finder>(world->context, *world, world->navigator().make_finder());
  return CAIRN_SUCCESS;
}

void cairn_finder_destroy(cairn_finder* finder) { delete_handle(finder); }

cairn_status cairn_finder_start(cairn_finder* finder, const cairn_request* request) {
  if (finder == nullptr || request == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  const Result<Request> converted = to_world(finder->world, *request);
  if (converted) finder->finder->start(*converted);
  return static_cast<cairn_status>(converted.error().status);
}

cairn_status cairn_finder_step(cairn_finder* finder, uint64_t budget, cairn_path* path) {
  if (finder == nullptr || path == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  Budget slice(budget);
  const Status status = finder->finder->step(slice, finder->path);
  *path = to_file(finder->world, finder->path);
  return static_cast<cairn_status>(status);
}

cairn_status cairn_get_stats(cairn_world* world, cairn_stats* stats) {
  if (world == nullptr || stats == nullptr) return refuse_null(world);
  const CacheStats cache = world->navigator().cache_stats();
  *stats = {table_to_c(cache.paths), table_to_c(cache.distances), cache.path_capacity};
  return CAIRN_SUCCESS;
}
