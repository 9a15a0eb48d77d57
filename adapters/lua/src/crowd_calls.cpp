// Crowds. A call about an agent returns nil or false for a stale id, and logs why.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <initializer_list>

#include "call_options.h"
#include "callbacks.h"
#include "objects.h"

namespace cairn_lua {
namespace {

const Function* crowd_methods();
const ObjectType crowd_type = {"pathfinder.Crowd", crowd_methods,
                               destroy_as<cairn_crowd, cairn_crowd_destroy>};

cairn_crowd* crowd_of(const Call& call) { return static_cast<cairn_crowd*>(handle_at(call, 1, crowd_type)); }

int agent_options_table(const Call& call, int argument) {
  static const char* const own[] = {"smooth_id", "filter", "belief", "scanner", nullptr};
  return agent_options(call, argument, own);
}

/// Pushes the table's belief and scanner, and changes the options that it names. False clears a handle.
void read_agent_options(const Call& call, int table, cairn_agent_options& options) {
  lua_State* const lua = call.lua;
  read_options(call, table, options);
  if (call.has_field(table, "filter")) options.filter = filter_field(call, table);
  for (const char* key : {"belief", "scanner"})
    table != 0 ? (void)lua_getfield(lua, table, key) : lua_pushnil(lua);
  const int belief = lua_gettop(lua) - 1;
  if (call.has_field(table, "smooth_id"))
    options.smoother = smoother_with_id(call, call.number_field(table, "smooth_id"));
  if (!lua_isnil(lua, belief))
    options.belief = lua_toboolean(lua, belief) != 0 ? world_at(call, belief) : nullptr;
  if (!lua_isnil(lua, belief + 1))
    options.scanner = lua_toboolean(lua, belief + 1) != 0 ? scanner_at(call, belief + 1) : nullptr;
}

/// Pops a belief and a scanner, and keeps those that are not nil for the agent, so that their callbacks last.
void keep_companions(const Call& call, cairn_agent agent) {
  for (const char* role : {"scanner", "belief"}) {
    char key[32];
    std::snprintf(key, sizeof key, "%s %lu", role, static_cast<unsigned long>(static_cast<uint32_t>(agent)));
    lua_isnil(call.lua, -1) ? lua_pop(call.lua, 1) : keep_in(call, 1, key);
  }
}

int add_agent(Call& call) {
  const cairn_vec3 position = call.point(1);
  cairn_agent_options options = cairn_agent_defaults();
  read_agent_options(call, agent_options_table(call, 3), options);
  cairn_agent agent = 0;
  if (!call.succeeded(cairn_crowd_add(crowd_of(call), position, &options, &agent)))
    return lua_pushnil(call.lua), 1;
  keep_companions(call, agent);
  push_whole(call.lua, agent);
  return 1;
}

int configure_agent(Call& call) {
  const cairn_agent agent = call.id(1);
  call.table(2);
  const int table = agent_options_table(call, 2);
  cairn_agent_options options = cairn_agent_defaults();
  cairn_status status = cairn_crowd_get_options(crowd_of(call), agent, &options);
  if (status < 0) return call.push_outcome(status);
  read_agent_options(call, table, options);
  status = cairn_crowd_configure(crowd_of(call), agent, &options);
  if (status >= 0) keep_companions(call, agent);
  return call.push_outcome(status);
}

int remove_agent(Call& call) {
  const cairn_agent agent = call.id(1);
  const cairn_status status = cairn_crowd_remove(crowd_of(call), agent);
  if (status < 0) return call.push_outcome(status);
  lua_pushboolean(call.lua, 0);
  lua_pushboolean(call.lua, 0);
  keep_companions(call, agent);
  return call.push_outcome(status);
}

int place_agent(Call& call) {
  cairn_vec3 position = call.point(2);
  cairn_agent_info info;
  if (cairn_crowd_get_info(crowd_of(call), call.id(1), &info) >= 0) position.z = info.position.z;
  return call.push_outcome(cairn_crowd_place(crowd_of(call), call.id(1), position));
}

int face_agent(Call& call) {
  return call.push_outcome(cairn_crowd_face(crowd_of(call), call.id(1), call.point(2)));
}
int stop_agent(Call& call) { return call.push_outcome(cairn_crowd_stop(crowd_of(call), call.id(1))); }
int finish_link(Call& call) { return call.push_outcome(cairn_crowd_finish_link(crowd_of(call), call.id(1))); }
int set_budget(Call& call) {
  const FrameBudget budget = call.budget(1);
  return call.push_outcome(budget.is_timed()
                               ? cairn_crowd_set_time_budget(crowd_of(call), budget.milliseconds)
                               : cairn_crowd_set_budget(crowd_of(call), budget.work));
}

int32_t goal_side(const Call& call, int table, const char* key) {
  const double cells = call.number_field(table, key, 1);
  if (cells != std::floor(cells))
    call.raise(lua_pushfstring(call.lua, "a goal's %s must be a whole number of cells", key));
  return static_cast<int32_t>(std::max(-1e9, std::min(cells, 1e9)));
}

cairn_goal read_goal(const Call& call) {
  static const char* const names[] = {"x",    "y",      "node",  "agent",  "snap",
                                      "keep", "within", "width", "height", nullptr};
  if (!lua_istable(call.lua, call.index(2))) return cairn_goal_at(call.point(2));
  const int table = call.options(2, names);
  int kinds = 0;
  for (const char* key : {"x", "node", "agent"}) kinds += call.has_field(table, key) ? 1 : 0;
  if (kinds != 1) call.raise("a goal needs exactly one of x and y, node, and agent");
  cairn_goal goal = cairn_goal_agent(Call::to_id(call.number_field(table, "agent", 0)));
  if (call.has_field(table, "node")) goal = cairn_goal_node(Call::to_node(call.number_field(table, "node")));
  if (call.has_field(table, "x"))
    goal = cairn_goal_at(cairn_vec3{call.number_field(table, "x"), call.number_field(table, "y"), 0});
  goal.snap = call.flag_field(table, "snap", false);
  goal.keep = call.flag_field(table, "keep", false);
  goal.within = call.number_field(table, "within", goal.within);
  goal.width = goal_side(call, table, "width");
  goal.height = goal_side(call, table, "height");
  return goal;
}

int set_goal(Call& call) {
  const cairn_goal goal = read_goal(call);
  return call.push_outcome(cairn_crowd_set_goal(crowd_of(call), call.id(1), goal));
}

int update_crowd(Call& call) {
  const double seconds = call.number(1);
  cairn_crowd* crowd = crowd_of(call);
  call.require(with_callbacks(call, [&] { return cairn_crowd_update(crowd, seconds); }));
  return 0;
}

int poll_event(Call& call) {
  cairn_agent_event event;
  if (!cairn_crowd_poll(crowd_of(call), &event)) return lua_pushnil(call.lua), 1;
  push_whole(call.lua, event.agent);
  lua_pushstring(call.lua, event.name);
  if (event.link == 0) return 2;
  push_whole(call.lua, event.link);
  return 3;
}

int get_agent_position(Call& call) {
  cairn_agent_info info;
  if (!call.succeeded(cairn_crowd_get_info(crowd_of(call), call.id(1), &info)))
    return lua_pushnil(call.lua), 1;
  for (const double value : {info.position.x, info.position.y, info.heading.x, info.heading.y})
    lua_pushnumber(call.lua, value);
  return 4;
}

int get_agent_state(Call& call) {
  cairn_agent_info info;
  if (!call.succeeded(cairn_crowd_get_info(crowd_of(call), call.id(1), &info)))
    return lua_pushnil(call.lua), 1;
  lua_pushstring(call.lua, info.state_name);
  lua_pushnumber(call.lua, info.distance_left);
  lua_pushnumber(call.lua, info.travelled);
  return 3;
}

int get_agent_link(Call& call) {
  cairn_agent_info info;
  if (!call.succeeded(cairn_crowd_get_info(crowd_of(call), call.id(1), &info)) || info.link == 0)
    return lua_pushnil(call.lua), 1;
  push_whole(call.lua, info.link);
  for (const double value : {info.link_exit.x, info.link_exit.y}) lua_pushnumber(call.lua, value);
  return 3;
}

template <cairn_status (*get)(cairn_crowd*, cairn_agent, const cairn_vec3**, std::size_t*)>
int get_line(Call& call) {
  const cairn_vec3* points = nullptr;
  std::size_t count = 0;
  if (!call.succeeded(get(crowd_of(call), call.id(1), &points, &count))) return lua_pushnil(call.lua), 1;
  call.push_points(call.copy_of(points, count), count);
  return 1;
}

int get_crowd_stats(Call& call) {
  cairn_crowd_stats stats = cairn_crowd_stats();
  call.require(cairn_crowd_get_stats(crowd_of(call), &stats));
  lua_createtable(call.lua, 0, 3);
  call.set_count("agents", stats.agents);
  call.set_count("waiting", stats.waiting);
  call.set_count("work", stats.work);
  return 1;
}

const Function* crowd_methods() {
  static const Function methods[] = {{"add", add_agent},
                                     {"configure", configure_agent},
                                     {"remove", remove_agent},
                                     {"place", place_agent},
                                     {"face", face_agent},
                                     {"set_goal", set_goal},
                                     {"stop", stop_agent},
                                     {"finish_link", finish_link},
                                     {"get_link", get_agent_link},
                                     {"set_budget", set_budget},
                                     {"update", update_crowd},
                                     {"poll", poll_event},
                                     {"get_position", get_agent_position},
                                     {"get_state", get_agent_state},
                                     {"get_path", get_line<cairn_crowd_get_path>},
                                     {"get_stride", get_line<cairn_crowd_get_stride>},
                                     {"get_stats", get_crowd_stats},
                                     {nullptr, nullptr}};
  return methods;
}

int new_crowd(Call& call) { return new_dependent_object(call, crowd_type, cairn_crowd_create); }

} // namespace

const Function* follower_functions() {
  static const Function functions[] = {{"new_crowd", new_crowd}, {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
