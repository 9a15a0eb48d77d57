#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_flow_field {
  cairn_context& context;
  Hold<cairn_world> world;
  FlowField field{context.host.memory};
};

namespace {

/// Leaves the goals in the world's list, and runs `query(finder, request)`.
template <class Run>
cairn_status run_flood(cairn_world& world, const cairn_request& request, std::span<const cairn_end> goals,
                       Run query) {
  if (const Result<> alive = check_alive(world); !alive) return world.context.report(alive);
  const Result<Request> converted = to_world(world, request);
  if (!converted) return world.context.report(converted);
  world.bulk.goals.clear();
  for (const cairn_end& goal : goals) {
    const Result<End> end = to_world(world, goal);
    if (!end) return world.context.report(end);
    world.bulk.goals.push_back(*end);
  }
  if (!world.bulk.flood_finder) {
    Result<Owned<FloodFinder>> created = FloodFinder::create(world.navigator());
    if (!created) return world.context.report(created);
    world.bulk.flood_finder = std::move(*created);
  }
  const Status status = query(*world.bulk.flood_finder, *converted);
  return status == Status::invalid_argument
             ? world.context.refuse("the most that it may cost must not be negative")
             : report_query(world.context, status);
}

cairn_request request_from_start(cairn_end start) { return cairn_request_defaults(start, start); }

template <class Update>
cairn_status update_field(cairn_flow_field* field, Update update) {
  if (field == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  return run_flood(*field->world, request_from_start(cairn_end_node(0)), {},
                   [&](FloodFinder& finder, const Request& /*request*/) {
                     return update(finder) ? Status::success : Status::in_progress;
                   });
}

} // namespace

cairn_status cairn_find_nearest(cairn_world* world, const cairn_request* request, const cairn_end* goals,
                                size_t goal_count, cairn_path* path, size_t* chosen) {
  if (path != nullptr) *path = {};
  if (world == nullptr || request == nullptr || path == nullptr || (goals == nullptr && goal_count > 0))
    return refuse_null(world);
  return run_flood(*world, *request, {goals, goal_count}, [&](FloodFinder& finder, const Request& converted) {
    std::size_t index = 0;
    const Status status = finder.find_nearest(converted, world->bulk.goals, world->results.path, index);
    *path = to_file(*world, world->results.path);
    if (chosen != nullptr) *chosen = index;
    return status;
  });
}

cairn_status cairn_find_range(cairn_world* world, const cairn_request* request, double max_cost,
                              const cairn_reached** reached, size_t* count) {
  if (count != nullptr) *count = 0;
  if (world == nullptr || request == nullptr || reached == nullptr || count == nullptr)
    return refuse_null(world);
  if (within_from_c(request->within))
    return world->context.refuse("a range has no goal, and so takes no within");
  return run_flood(*world, *request, {}, [&](FloodFinder& finder, const Request& converted) {
    std::span<const Reached> found;
    const Status status = finder.find_range(converted, max_cost, found);
    world->results.reached.clear();
    for (const Reached& node : found)
      world->results.reached.push_back(
          {node.node, node.via, node.cost, to_file(*world, finder.position_of(node.node))});
    *reached = world->results.reached.data();
    *count = world->results.reached.size();
    return status;
  });
}

cairn_status cairn_flow_field_create(cairn_world* world, cairn_flow_field** field) {
  if (world == nullptr || field == nullptr) return refuse_null(world);
  *field = new_handle<cairn_flow_field>(world->context, world);
  return CAIRN_SUCCESS;
}

void cairn_flow_field_destroy(cairn_flow_field* field) { delete_handle(field); }

cairn_status cairn_flow_field_find(cairn_flow_field* field, const cairn_request* request,
                                   const cairn_end* goals, size_t goal_count, double max_cost) {
  if (field == nullptr || (goals == nullptr && goal_count > 0)) return refuse_null(field);
  return run_flood(*field->world, request != nullptr ? *request : request_from_start(cairn_end_node(0)),
                   {goals, goal_count}, [&](FloodFinder& finder, const Request& converted) {
                     return finder.find_flow(converted, field->world->bulk.goals, max_cost, field->field);
                   });
}

cairn_status cairn_flow_field_update(cairn_flow_field* field, uint64_t budget) {
  return update_field(field,
                      [&](FloodFinder& finder) { return finder.update_flow(field->field, Budget(budget)); });
}

cairn_status cairn_flow_field_update_for(cairn_flow_field* field, double milliseconds) {
  const Result<Deadline> deadline = deadline_in(milliseconds);
  if (field != nullptr && !deadline) return field->context.report(deadline);
  return update_field(field,
                      [&](FloodFinder& finder) { return finder.update_flow_until(field->field, *deadline); });
}

bool cairn_flow_field_is_current(const cairn_flow_field* field) {
  return field != nullptr && check_alive(*field->world) &&
         field->field.is_current(field->world->navigator().world());
}

cairn_status cairn_flow_field_read(cairn_flow_field* field, cairn_end place, cairn_flow_step* step) {
  if (field == nullptr || step == nullptr) return refuse_null(field);
  *step = {no_node, {}, infinity, 0};
  return run_flood(*field->world, request_from_start(place), {},
                   [&](FloodFinder& finder, const Request& converted) {
                     FlowStep found;
                     const Status status = finder.read_flow(field->field, converted.start, found);
                     if (has_path(status))
                       *step = {found.node, to_file(*field->world, found.point), found.cost, found.link};
                     return status;
                   });
}

size_t cairn_flow_field_arrays(const cairn_flow_field* field, const cairn_node** next, const double** costs) {
  if (field == nullptr) return 0;
  if (next != nullptr) *next = field->field.next.data();
  if (costs != nullptr) *costs = field->field.costs.data();
  return field->field.costs.size();
}

cairn_status cairn_graph_find_nearest_edge(cairn_world* world, cairn_vec3 point, double reach,
                                           const cairn_filter* filter, cairn_nearest_edge* edge) {
  if (edge == nullptr) return refuse_null(world);
  return on_part(world, &OpenedWorld::graph_navigator, "a graph", [&](GraphNavigator& navigator) -> Result<> {
    const Result<End> place = from_c(cairn_end{cairn_end_near(point).kind, no_node, point, reach});
    const Result<Filter> converted = from_c(filter != nullptr ? *filter : cairn_filter_defaults());
    if (!place || !converted) return place ? converted.error() : place.error();
    const Nearest nearest = navigator.nearest(Subject::edges, to_world(*world, point), reach, *converted);
    if (!nearest.found()) return Error{Status::no_projection, describe(Status::no_projection).text};
    const Anchor anchor = nearest.anchor();
    *edge = {nearest.pair().first, nearest.pair().second, to_file(*world, anchor.point),
             anchor.node == nearest.pair().second ? 1 : anchor.fraction,
             std::sqrt(nearest.squared_distance())};
    return {};
  });
}
