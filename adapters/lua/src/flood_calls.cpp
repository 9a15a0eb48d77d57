// Queries about many places at once.
#include <cmath>

#include "objects.h"
#include "queries.h"

namespace cairn_lua {
namespace {

int find_nearest(Call& call) {
  static const char* const own[] = {"filter", "smooth_id", "flat", "into", nullptr};
  QueryArguments arguments(call);
  const cairn_end start = arguments.take_end();
  std::size_t count = 0;
  cairn_end* goals = arguments.take_goals(count);
  const cairn_request request = arguments.take_request(start, start, CAIRN_CALL_NEAREST, own);
  for (std::size_t at = 0; at < count; ++at) goals[at] = arguments.adjusted(goals[at]);
  std::size_t chosen = 0;
  const cairn_status status =
      cairn_find_nearest(call.world.handle, &request, goals, count, &call.world.path, &chosen);
  if (push_answer(call, status, arguments.options(), lists_ids(call.world.handle, request)) == 4) return 4;
  lua_pop(call.lua, 1);
  push_whole(call.lua, chosen + 1);
  return 6;
}

int find_range(Call& call) {
  static const char* const own[] = {"filter", nullptr};
  QueryArguments arguments(call);
  const cairn_end start = arguments.take_end();
  const double max_cost = arguments.take_number();
  const cairn_request request = arguments.take_request(start, start, CAIRN_CALL_RANGE, own);
  const cairn_reached* reached = nullptr;
  std::size_t count = 0;
  const cairn_status status = cairn_find_range(call.world.handle, &request, max_cost, &reached, &count);
  reached = call.copy_of(reached, count);
  lua_createtable(call.lua, static_cast<int>(count), 0);
  for (std::size_t at = 0; at < count; ++at) {
    lua_createtable(call.lua, 0, 5);
    call.set_number("x", reached[at].point.x);
    call.set_number("y", reached[at].point.y);
    if (call.world.file.three_dimensional) call.set_number("z", reached[at].point.z);
    call.set_count("id", reached[at].node);
    call.set_number("cost", reached[at].cost);
    if (reached[at].via != CAIRN_NO_NODE) call.set_count("via", reached[at].via);
    lua_rawseti(call.lua, -2, static_cast<int>(at + 1));
  }
  push_status(call, status);
  return 3;
}

int find_nearest_edge(Call& call) {
  static const char* const names[] = {"reach", "filter", nullptr};
  const cairn_vec3 point = call.point(1);
  const int options = call.options(3, names);
  const double reach = call.number_field(options, "reach", HUGE_VAL);
  const cairn_filter filter = filter_field(call, options);
  cairn_nearest_edge edge = cairn_nearest_edge();
  const cairn_status status = cairn_graph_find_nearest_edge(call.world.handle, point, reach, &filter, &edge);
  if (status == CAIRN_ERROR_NO_PROJECTION || !call.succeeded(status)) return lua_pushnil(call.lua), 1;
  call.push_point(edge.point);
  call.set_count("from_node_id", edge.from);
  call.set_count("to_node_id", edge.to);
  call.set_number("fraction", edge.fraction);
  call.set_number("distance", edge.distance);
  return 1;
}

const Function* flow_field_methods();
const ObjectType flow_field_type = {"pathfinder.FlowField", flow_field_methods,
                                    destroy_as<cairn_flow_field, cairn_flow_field_destroy>};

cairn_flow_field* flow_field_at(const Call& call, int index) {
  return static_cast<cairn_flow_field*>(handle_at(call, index, flow_field_type));
}

int set_goals(Call& call) {
  static const char* const own[] = {"filter", "max_cost", nullptr};
  QueryArguments arguments(call, places_of(call, flow_field_type));
  std::size_t count = 0;
  cairn_end* goals = arguments.take_goals(count);
  const cairn_request request =
      arguments.take_request(cairn_end_node(0), cairn_end_node(0), CAIRN_CALL_FLOW, own);
  for (std::size_t at = 0; at < count; ++at) goals[at] = arguments.adjusted(goals[at]);
  const double max_cost = call.number_field(arguments.options(), "max_cost", HUGE_VAL);
  push_status(call, cairn_flow_field_find(flow_field_at(call, 1), &request, goals, count, max_cost));
  return 2;
}

int read_flow(Call& call) {
  const PlaceForm places = places_of(call, flow_field_type);
  const cairn_end place = QueryArguments(call, places).take_end();
  cairn_flow_step step = cairn_flow_step();
  const cairn_status status = cairn_flow_field_read(flow_field_at(call, 1), place, &step);
  if (status == CAIRN_ERROR_INVALID_ARGUMENT) call.log(call.last_error());
  if (!cairn_has_path(status)) return lua_pushnil(call.lua), 1;
  lua_pushnumber(call.lua, step.point.x);
  lua_pushnumber(call.lua, step.point.y);
  lua_pushnumber(call.lua, step.cost);
  step.node != CAIRN_NO_NODE ? push_whole(call.lua, step.node) : lua_pushnil(call.lua);
  if (step.link == 0 && !places.with_z) return 4;
  step.link != 0 ? push_whole(call.lua, step.link) : lua_pushnil(call.lua);
  if (!places.with_z) return 5;
  lua_pushnumber(call.lua, step.point.z);
  return 6;
}

int update_field(Call& call) {
  const FrameBudget budget = call.budget(1, CAIRN_UNLIMITED);
  cairn_flow_field* const field = flow_field_at(call, 1);
  const cairn_status status = budget.is_timed() ? cairn_flow_field_update_for(field, budget.milliseconds)
                                                : cairn_flow_field_update(field, budget.work);
  if (status != CAIRN_IN_PROGRESS) call.require_of_context(status);
  lua_pushboolean(call.lua, status == CAIRN_SUCCESS ? 1 : 0);
  return 1;
}

int is_current(Call& call) {
  lua_pushboolean(call.lua, cairn_flow_field_is_current(flow_field_at(call, 1)) ? 1 : 0);
  return 1;
}

const Function* flow_field_methods() {
  static const Function methods[] = {{"set_goals", set_goals},
                                     {"update", update_field},
                                     {"read", read_flow},
                                     {"is_current", is_current},
                                     {nullptr, nullptr}};
  return methods;
}

int new_flow_field(Call& call) {
  return new_dependent_object(call, flow_field_type, cairn_flow_field_create);
}

} // namespace

const Function* flood_functions() {
  static const Function functions[] = {{"find_nearest", find_nearest},
                                       {"find_range", find_range},
                                       {"find_nearest_edge", find_nearest_edge},
                                       {"new_flow_field", new_flow_field},
                                       {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
