#include <cstdint>

#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

cairn_end end_to_c(const End& end) {
  return {static_cast<std::int32_t>(end.kind), end.id, to_c(end.point), end.reach};
}

cairn_cache_stats table_to_c(const CacheStats::Table& table) {
  return {table.entries, table.hits, table.misses};
}

} // namespace

Result<End> cairn::c::from_c(const cairn_end& end) {
  if (!in_range(from_c(end.point))) return check_position(from_c(end.point)).error();
  if (end.kind < 0 || end.kind > static_cast<std::int32_t>(End::Kind::near_node) || !(end.reach >= 0))
    return invalid_argument("an end has a negative reach, or is of an unknown kind");
  return End{static_cast<End::Kind>(end.kind), end.node, from_c(end.point), end.reach};
}

Result<Filter> cairn::c::from_c(const cairn_filter& filter) {
  Filter converted;
  converted.exclude(filter.exclude);
  for (std::size_t tag = 0; tag < tag_count; ++tag) {
    if (filter.weigh[tag] == 1) continue;
    if (const Result<> weighed = converted.weigh(static_cast<Tags>(1U << tag), filter.weigh[tag]); !weighed)
      return weighed.error();
  }
  return converted;
}

Result<Request> cairn::c::from_c(const cairn_request& request) {
  const Result<End> start = from_c(request.start);
  const Result<End> goal = from_c(request.goal);
  const Result<Filter> filter = from_c(request.filter);
  if (!start || !goal) return start ? goal.error() : start.error();
  if (!filter) return filter.error();
  if (!(request.time_limit >= 0)) return invalid_argument("a time limit must not be negative");
  return Request{.start = *start,
                 .goal = *goal,
                 .smoother = request.smoother != nullptr ? request.smoother->smoother.get() : nullptr,
                 .approach = request.approach,
                 .max_path_length = request.max_path_length,
                 .budget = Budget(request.budget),
                 .time_limit = request.time_limit,
                 .partial = request.partial,
                 .any_angle = request.any_angle,
                 .from_blocked = request.from_blocked,
                 .filter = *filter,
                 .cost_only = request.cost_only,
                 .cached = request.cached,
                 .restart = request.restart};
}

cairn_path cairn::c::to_c(const Path& path) {
  return {to_c(path.points),     path.points.size(), path.nodes.data(), path.nodes.size(),
          path.first_node_point, to_c(path.entry),   to_c(path.exit),   path.cost,
          path.expanded,         path.cached,        path.approximate};
}

void cairn_world_destroy(cairn_world* world) {
  if (world == nullptr) return;
  world->destroyed = true;
  world->listener.options = {};
  delete_handle(world);
}

const char* cairn_world_kind(const cairn_world* world) {
  return world != nullptr ? to_c(kind_name(world->navigator->world().kind())) : nullptr;
}

cairn_status cairn_can_use(cairn_world* world, const char* interface_name, const char* name,
                           const cairn_option* options, size_t option_count) {
  if (world == nullptr || interface_name == nullptr || (options == nullptr && option_count > 0))
    return refuse_null(world);
  const Vector<Option> given = from_c(options, option_count, world->context.host.memory);
  return world->context.report(
      world->navigator->choose(interface_name, from_c(name), {given.data(), given.size()}));
}

cairn_status cairn_use(cairn_world* world, const char* interface_name, const char* name,
                       const cairn_option* options, size_t option_count) {
  if (const cairn_status status = cairn_can_use(world, interface_name, name, options, option_count);
      status < 0)
    return status;
  const Vector<Option> given = from_c(options, option_count, world->context.host.memory);
  return world->context.report(
      world->navigator->use(interface_name, from_c(name), {given.data(), given.size()}));
}

const char* cairn_plugin_in_use(const cairn_world* world, const char* interface_name) {
  return world != nullptr ? to_c(world->navigator->plugin_in_use(from_c(interface_name))) : nullptr;
}

bool cairn_prepare(cairn_world* world, uint64_t budget) {
  return world != nullptr && world->navigator->prepare(Budget(budget));
}

bool cairn_prepare_on_threads(cairn_world* world, uint64_t budget, size_t threads) {
  Threads workers(threads);
  return world != nullptr && world->navigator->prepare(Budget(budget), workers);
}

uint64_t cairn_update(cairn_world* world, uint64_t budget) {
  Budget spare(budget);
  // Tables for each of many beliefs would outweigh all that they share.
  if (world != nullptr && !world->belief) world->navigator->update(spare);
  return spare.left();
}

cairn_status cairn_get_search_state(cairn_world* world, cairn_search_state* state) {
  if (world == nullptr || state == nullptr) return refuse_null(world);
  const SearchState found = world->navigator->search_state();
  *state = {to_c(found.active), to_c(found.reason), found.work_done, found.work_in_all, found.table_bytes};
  return CAIRN_SUCCESS;
}

cairn_status cairn_label_components(cairn_world* world, size_t* count) {
  if (world == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  const std::size_t components = world->navigator->label_components();
  if (count != nullptr) *count = components;
  return CAIRN_SUCCESS;
}

bool cairn_line_of_sight(const cairn_world* world, cairn_vec3 from, cairn_vec3 to,
                         const cairn_filter* filter) {
  if (world == nullptr || !cairn_in_range(from) || !cairn_in_range(to)) return false;
  const Filter closed = Filter().exclude(filter != nullptr ? filter->exclude : Tags{0});
  return world->navigator->line_of_sight(from_c(from), from_c(to),
                                         world->navigator->world().applying(closed));
}

cairn_end cairn_end_node(cairn_node node) { return end_to_c(End::node(node)); }
cairn_end cairn_end_at(cairn_vec3 point) { return end_to_c(End::at(from_c(point))); }
cairn_end cairn_end_near(cairn_vec3 point) { return end_to_c(End::near(from_c(point))); }
cairn_end cairn_end_near_node(cairn_vec3 point) { return end_to_c(End::near_node(from_c(point))); }

cairn_filter cairn_filter_defaults() {
  cairn_filter filter{};
  for (double& factor : filter.weigh) factor = 1;
  return filter;
}

cairn_request cairn_request_defaults(cairn_end start, cairn_end goal) {
  cairn_request request{};
  request.start = start;
  request.goal = goal;
  request.max_path_length = SIZE_MAX;
  request.budget = CAIRN_UNLIMITED;
  request.cached = request.restart = true;
  request.time_limit = infinity;
  request.filter = cairn_filter_defaults();
  return request;
}

cairn_status cairn_find(cairn_world* world, const cairn_request* request, cairn_path* path) {
  if (path != nullptr) *path = {};
  if (world == nullptr || request == nullptr || path == nullptr) return refuse_null(world);
  const Result<Request> converted = from_c(*request);
  if (!converted) return world->context.report(converted);
  const Status status = world->navigator->find(*converted, world->path);
  *path = to_c(world->path);
  return report_query(world->context, status);
}

cairn_status cairn_finder_create(cairn_world* world, cairn_finder** finder) {
  if (world == nullptr || finder == nullptr) return refuse_null(world);
  *finder = new_handle<cairn_finder>(world->context, world->navigator->make_finder());
  return CAIRN_SUCCESS;
}

void cairn_finder_destroy(cairn_finder* finder) { delete_handle(finder); }

cairn_status cairn_finder_start(cairn_finder* finder, const cairn_request* request) {
  if (finder == nullptr || request == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  const Result<Request> converted = from_c(*request);
  if (converted) finder->finder->start(*converted);
  return static_cast<cairn_status>(converted.error().status);
}

cairn_status cairn_finder_step(cairn_finder* finder, uint64_t budget, cairn_path* path) {
  if (finder == nullptr || path == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  Budget slice(budget);
  const Status status = finder->finder->step(slice, finder->path);
  *path = to_c(finder->path);
  return static_cast<cairn_status>(status);
}

cairn_status cairn_get_stats(cairn_world* world, cairn_stats* stats) {
  if (world == nullptr || stats == nullptr) return refuse_null(world);
  const CacheStats cache = world->navigator->cache_stats();
  *stats = {table_to_c(cache.paths), table_to_c(cache.distances), cache.path_capacity};
  return CAIRN_SUCCESS;
}
