// Crowds. A call about an agent returns nil or false for a stale id, and logs why.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <initializer_list>

#include "call_options.h"
#include "callbacks.h"
#include "crowds.h"

namespace cairn_lua {
namespace {

bool has_heights(const Call& call) { return cairn_crowd_has_heights(crowd_of(call)); }

/// A world without heights ignores a z.
double height_field(const Call& call, int table) {
  return call.has_field(table, "z") && has_heights(call) ? call.number_field(table, "z") : 0;
}

double height_argument(const Call& call, int argument, double preset) {
  return call.given(argument) && has_heights(call) ? call.number(argument) : preset;
}

struct CompanionKey {
  CompanionKey(cairn_agent agent, const char* role) {
    std::snprintf(text, sizeof text, "%s %lu", role,
                  static_cast<unsigned long>(static_cast<uint32_t>(agent)));
  }
  char text[32];
};

/// Only `add` takes the first.
const char* const own_agent_options[] = {"z", "smooth_id", "filter", "belief", "scanner", nullptr};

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
  for (const char* role : {"scanner", "belief"})
    lua_isnil(call.lua, -1) ? lua_pop(call.lua, 1) : keep_companion(call, 1, agent, role);
}

int add_agent(Call& call) {
  cairn_vec3 position = call.point(1);
  const int table = agent_options(call, 3, own_agent_options);
  position.z = height_field(call, table);
  cairn_agent_options options = cairn_agent_defaults();
  read_agent_options(call, table, options);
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
  const int table = agent_options(call, 2, own_agent_options + 1);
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
  position.z = height_argument(call, 4, position.z);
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
  static const char* const names[] = {"x",    "y",      "z",     "node",   "agent", "snap",
                                      "keep", "within", "width", "height", nullptr};
  if (!lua_istable(call.lua, call.index(2))) return cairn_goal_at(call.point(2));
  const int table = call.options(2, names);
  int kinds = 0;
  for (const char* key : {"x", "node", "agent"}) kinds += call.has_field(table, key) ? 1 : 0;
  if (kinds != 1) call.raise("a goal needs exactly one of x and y, node, and agent");
  cairn_goal goal = cairn_goal_agent(Call::to_id(call.number_field(table, "agent", 0)));
  if (call.has_field(table, "node")) goal = cairn_goal_node(Call::to_node(call.number_field(table, "node")));
  if (call.has_field(table, "x"))
    goal = cairn_goal_at(
        cairn_vec3{call.number_field(table, "x"), call.number_field(table, "y"), height_field(call, table)});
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

int set_group_goal(Call& call) {
  const int list = call.table(1);
  const cairn_goal goal = read_goal(call);
  const std::size_t count = lua_objlen(call.lua, list);
  auto* agents = call.push_array<cairn_agent>(count);
  for (std::size_t at = 0; at < count; ++at, lua_pop(call.lua, 1)) {
    lua_rawgeti(call.lua, list, static_cast<int>(at + 1));
    if (lua_type(call.lua, -1) != LUA_TNUMBER) call.raise("the agents must be a list of ids");
    agents[at] = Call::to_id(lua_tonumber(call.lua, -1));
  }
  return call.push_outcome(cairn_crowd_set_group_goal(crowd_of(call), agents, count, goal));
}

int set_agent_velocity(Call& call) {
  return call.push_outcome(cairn_crowd_set_velocity(crowd_of(call), call.id(1), call.point(2)));
}

int use_avoidance(Call& call) {
  const PluginChoice choice = read_choice(call, call.index(1));
  call.require(cairn_crowd_use_avoidance(crowd_of(call), choice.name, choice.options, choice.option_count));
  return 0;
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
  if (!has_heights(call)) return 4;
  lua_pushnumber(call.lua, info.position.z);
  return 5;
}

int get_agent_velocity(Call& call) {
  cairn_agent_info info;
  if (!call.succeeded(cairn_crowd_get_info(crowd_of(call), call.id(1), &info)))
    return lua_pushnil(call.lua), 1;
  for (const double value : {info.velocity.x, info.velocity.y}) lua_pushnumber(call.lua, value);
  return 2;
}

int get_agent_node(Call& call) {
  cairn_node node = CAIRN_NO_NODE;
  call.succeeded(cairn_crowd_get_node(crowd_of(call), call.id(1), &node));
  node != CAIRN_NO_NODE ? push_whole(call.lua, node) : lua_pushnil(call.lua);
  return 1;
}

int get_agent_belief(Call& call) {
  cairn_agent_options options = cairn_agent_defaults();
  call.succeeded(cairn_crowd_get_options(crowd_of(call), call.id(1), &options));
  options.belief != nullptr ? push_kept(call, 1, CompanionKey(call.id(1), "belief").text)
                            : lua_pushnil(call.lua);
  return 1;
}

/// Fills the table on top of the stack with each agent's id and so many of its coordinates, and returns the
/// number of agents. Storing numbers runs no finaliser, so the engine's view needs no copy.
std::size_t list_agents(const Call& call, int coordinates) {
  lua_State* const lua = call.lua;
  const int list = lua_gettop(lua);
  const cairn_agent_position* agents = nullptr;
  std::size_t count = 0;
  call.require(cairn_crowd_get_positions(crowd_of(call), &agents, &count));
  int length = 0;
  for (std::size_t at = 0; at < count; ++at) {
    push_whole(lua, agents[at].agent);
    lua_rawseti(lua, list, ++length);
    const double place[] = {agents[at].position.x, agents[at].position.y, agents[at].position.z};
    for (int axis = 0; axis < coordinates; ++axis) {
      lua_pushnumber(lua, place[axis]);
      lua_rawseti(lua, list, ++length);
    }
  }
  call.cut_off_after(list, length);
  return count;
}

int get_agents(Call& call) {
  lua_newtable(call.lua);
  list_agents(call, 0);
  return 1;
}

int get_agent_positions(Call& call) {
  call.given(1) ? lua_pushvalue(call.lua, call.table(1)) : lua_newtable(call.lua);
  const int coordinates = has_heights(call) ? 3 : 2;
  push_whole(call.lua, list_agents(call, coordinates));
  push_whole(call.lua, 1 + coordinates);
  return 3;
}

int find_agents_near(Call& call) {
  cairn_vec3 point = call.point(1);
  point.z = height_argument(call, 4, 0);
  const cairn_agent* agents = nullptr;
  std::size_t count = 0;
  call.require(cairn_crowd_find_near(crowd_of(call), point, call.number(3), &agents, &count));
  call.push_ids(agents, count);
  return 1;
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
  if (!has_heights(call)) return 3;
  lua_pushnumber(call.lua, info.link_exit.z);
  return 4;
}

template <cairn_status (*get)(cairn_crowd*, cairn_agent, const cairn_vec3**, std::size_t*)>
int get_line(Call& call) {
  const cairn_vec3* points = nullptr;
  std::size_t count = 0;
  if (!call.succeeded(get(crowd_of(call), call.id(1), &points, &count))) return lua_pushnil(call.lua), 1;
  const bool with_z = has_heights(call);
  call.push_points(call.copy_of(points, count), count, with_z);
  return 1;
}

int get_agent_path(Call& call) {
  const cairn_path_link* links = nullptr;
  std::size_t count = 0;
  if (!call.succeeded(cairn_crowd_get_path_links(crowd_of(call), call.id(1), &links, &count)))
    return lua_pushnil(call.lua), 1;
  links = call.copy_of(links, count);
  get_line<cairn_crowd_get_path>(call);
  // A finaliser may have changed the crowd meanwhile.
  for (std::size_t at = 0; at < count && lua_istable(call.lua, -1); ++at) {
    lua_rawgeti(call.lua, -1, static_cast<int>(links[at].index + 1));
    if (lua_istable(call.lua, -1)) call.set_count("link", links[at].id);
    lua_pop(call.lua, 1);
  }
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
                                     {"set_group_goal", set_group_goal},
                                     {"set_velocity", set_agent_velocity},
                                     {"use_avoidance", use_avoidance},
                                     {"stop", stop_agent},
                                     {"finish_link", finish_link},
                                     {"get_link", get_agent_link},
                                     {"set_budget", set_budget},
                                     {"update", update_crowd},
                                     {"poll", poll_event},
                                     {"get_position", get_agent_position},
                                     {"get_positions", get_agent_positions},
                                     {"get_velocity", get_agent_velocity},
                                     {"get_node", get_agent_node},
                                     {"get_belief", get_agent_belief},
                                     {"get_agents", get_agents},
                                     {"find_near", find_agents_near},
                                     {"save", save_crowd},
                                     {"get_state", get_agent_state},
                                     {"get_path", get_agent_path},
                                     {"get_stride", get_line<cairn_crowd_get_stride>},
                                     {"get_stats", get_crowd_stats},
                                     {nullptr, nullptr}};
  return methods;
}

} // namespace

const ObjectType& crowd_type() {
  static const ObjectType type = {"pathfinder.Crowd", crowd_methods,
                                  destroy_as<cairn_crowd, cairn_crowd_destroy>};
  return type;
}

cairn_crowd* crowd_of(const Call& call) {
  return static_cast<cairn_crowd*>(handle_at(call, 1, crowd_type()));
}

void keep_companion(const Call& call, int crowd, cairn_agent agent, const char* role) {
  keep_in(call, crowd, CompanionKey(agent, role).text);
}

int new_crowd(Call& call) { return new_dependent_object(call, crowd_type(), cairn_crowd_create); }

const Function* follower_functions() {
  static const Function functions[] = {
      {"new_crowd", new_crowd}, {"load_crowd", load_crowd}, {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
