// Request queues.
#include <algorithm>

#include "objects.h"
#include "queries.h"

namespace cairn_lua {
namespace {

const Function* queue_methods();
const ObjectType queue_type = {"pathfinder.Queue", queue_methods,
                               destroy_as<cairn_queue, cairn_queue_destroy>};

cairn_queue* queue_of(const Call& call) { return static_cast<cairn_queue*>(handle_at(call, 1, queue_type)); }

int submit(Call& call) {
  static const char* const own[] = {"filter", "smooth_id", "priority", nullptr};
  QueryArguments arguments(call, places_of(call, queue_type));
  const cairn_end start = arguments.take_end();
  const cairn_end goal = arguments.take_goal();
  const cairn_request request = arguments.take_request(start, goal, CAIRN_CALL_QUEUED, own);
  const int options = arguments.options();
  const double priority = std::max(-1e9, std::min(1e9, call.number_field(options, "priority", 0)));
  cairn_ticket ticket = 0;
  const cairn_status status =
      cairn_queue_submit(queue_of(call), &request, static_cast<int32_t>(priority), &ticket);
  call.succeeded(status) ? push_whole(call.lua, ticket) : lua_pushnil(call.lua);
  return 1;
}

int cancel(Call& call) {
  lua_pushboolean(call.lua, cairn_queue_cancel(queue_of(call), call.id(1)) ? 1 : 0);
  return 1;
}

int update_queue(Call& call) {
  const FrameBudget budget = call.budget(1, FrameBudget::usual_work);
  call.require(budget.is_timed() ? cairn_queue_update_for(queue_of(call), budget.milliseconds)
                                 : cairn_queue_update(queue_of(call), budget.work));
  return 0;
}

int get_queue_size(Call& call) {
  push_whole(call.lua, cairn_queue_size(queue_of(call)));
  return 1;
}

/// In a generic `for`, the argument is the last ticket.
int poll_answer(Call& call) {
  static const char* const names[] = {"flat", "into", nullptr};
  const int options = lua_istable(call.lua, call.index(1)) ? call.options(1, names) : 0;
  cairn_answer answer;
  if (!cairn_queue_poll(queue_of(call), &answer)) return lua_pushnil(call.lua), 1;
  call.world.path = answer.path;
  push_whole(call.lua, answer.ticket);
  lua_pushinteger(call.lua, answer.status);
  push_path(call, Listing{0, answer.path.point_count, answer.points_are_nodes}, options);
  cairn_has_path(answer.status) ? lua_pushnumber(call.lua, answer.path.cost) : lua_pushnil(call.lua);
  lua_pushboolean(call.lua, answer.stale ? 1 : 0);
  return 5;
}

const Function* queue_methods() {
  static const Function methods[] = {{"submit", submit},           {"cancel", cancel},
                                     {"update", update_queue},     {"poll", poll_answer},
                                     {"get_size", get_queue_size}, {nullptr, nullptr}};
  return methods;
}

int new_queue(Call& call) { return new_dependent_object(call, queue_type, cairn_queue_create); }

} // namespace

const Function* queue_functions() {
  static const Function functions[] = {{"new_queue", new_queue}, {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
