// Paths and costs, in a world of any kind.
#include "queries.h"

namespace cairn_lua {
namespace {

cairn_request take_query(QueryArguments& arguments, unsigned kind, const char* const* own) {
  const cairn_end start = arguments.take_end();
  const cairn_end goal = arguments.take_goal();
  return arguments.take_request(start, goal, kind, own);
}

int find_path(Call& call) {
  static const char* const own[] = {"filter", "smooth_id", "flat", "into", nullptr};
  QueryArguments arguments(call);
  const cairn_request request = take_query(arguments, CAIRN_CALL_PATH, own);
  const cairn_status status = cairn_find(call.world.handle, &request, &call.world.path);
  // A zone's points are waypoints.
  return push_answer(call, status, arguments.options(),
                     !call.world.file.zone && lists_ids(call.world.handle, request));
}

int find_cost(Call& call) {
  static const char* const own[] = {"filter", nullptr};
  QueryArguments arguments(call);
  cairn_request request = take_query(arguments, CAIRN_CALL_COST, own);
  request.cost_only = true;
  const cairn_status status = cairn_find(call.world.handle, &request, &call.world.path);
  cairn_has_path(status) ? lua_pushnumber(call.lua, call.world.path.cost) : lua_pushnil(call.lua);
  push_status(call, status);
  return 3;
}

int find_paths(Call& call) {
  static const char* const own[] = {"filter", "smooth_id", "flat", "threads", nullptr};
  lua_State* const lua = call.lua;
  QueryArguments arguments(call);
  const int pairs = arguments.take_table();
  lua_settop(lua, call.index(2));
  const std::size_t count = lua_objlen(lua, pairs);
  auto* requests = call.push_array<cairn_request>(count);
  for (std::size_t at = 0; at < count; ++at, lua_pop(lua, 3)) {
    lua_rawgeti(lua, pairs, static_cast<int>(at + 1));
    const int pair = lua_gettop(lua);
    if (!lua_istable(lua, pair)) call.raise("each element must be a start and a goal");
    lua_rawgeti(lua, pair, 1);
    lua_rawgeti(lua, pair, 2);
    requests[at] = cairn_request_defaults(arguments.end_at(pair + 1), arguments.goal_at(pair + 2));
  }
  const cairn_request shared =
      arguments.take_request(cairn_end_node(0), cairn_end_node(0), CAIRN_CALL_PATH, own);
  const int options = arguments.options();
  for (std::size_t at = 0; at < count; ++at) {
    const cairn_end start = requests[at].start;
    const cairn_end goal = requests[at].goal;
    requests[at] = shared;
    requests[at].start = arguments.adjusted(start);
    requests[at].goal = arguments.adjusted(goal);
  }
  cairn_workers workers = cairn_workers_defaults();
  if (call.has_field(options, "threads")) workers.count = call.count_field(options, "threads");
  call.world.path = cairn_path();
  call.require(cairn_find_batch(call.world.handle, requests, count, &workers));

  const bool with_ids = lists_ids(call.world.handle, shared);
  lua_createtable(lua, static_cast<int>(count), 0);
  for (std::size_t at = 0; at < count; ++at) {
    lua_createtable(lua, 0, 3);
    const cairn_status status = cairn_batch_answer(call.world.handle, at, &call.world.path);
    const cairn_path path = call.world.path;
    push_path(call, Listing{0, path.point_count, with_ids}, options);
    lua_setfield(lua, -2, "path");
    call.set_count("status", status);
    if (cairn_has_path(status)) call.set_number("cost", path.cost);
    lua_rawseti(lua, -2, static_cast<int>(at + 1));
  }
  return 1;
}

} // namespace

const Function* query_functions() {
  static const Function functions[] = {
      {"find_path", find_path}, {"find_cost", find_cost}, {"find_paths", find_paths}, {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
