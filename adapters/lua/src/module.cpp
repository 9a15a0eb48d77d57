// Builds the module's table, and ties a session to the life of its Lua state.
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <new>

#include "call.h"

namespace cairn_lua {
namespace {

const char* const session_key = "cairn.session";

Session* find_session(lua_State* lua) {
  lua_getfield(lua, LUA_REGISTRYINDEX, session_key);
  auto* session = static_cast<Session*>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
  return session;
}

/// The session stays in a valid, empty state, since other finalisers may still call the module.
int finalise_session(lua_State* lua) {
  Session& session = *static_cast<Session*>(lua_touserdata(lua, 1));
  close_graph(lua, session);
  while (session.objects.next != &session.objects) session.objects.next->retire();
  while (session.graph.next != &session.graph) session.graph.next->retire();
  while (session.smoother_count > 0) cairn_smoother_destroy(session.smoothers[--session.smoother_count]);
  cairn_context_destroy(session.context);
  session.context = nullptr;
  return 0;
}

Session& open_session(lua_State* lua, Host& host) {
  if (Session* existing = find_session(lua)) return *existing;
  auto* session = new (lua_newuserdata(lua, sizeof(Session))) Session(host);
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, finalise_session);
  lua_setfield(lua, -2, "__gc");
  lua_setmetatable(lua, -2);
  lua_setfield(lua, LUA_REGISTRYINDEX, session_key);
  cairn_context_options options = cairn_context_defaults();
  options.user = session->notice;
  options.log = [](void* user, const char* line) {
    char* const notice = static_cast<char*>(user);
    const std::size_t used = std::strlen(notice);
    std::snprintf(notice + used, sizeof(Session::notice) - used, "%s%s", used > 0 ? "; " : "", line);
  };
  session->context = cairn_context_create(&options);
  return *session;
}

int call_function(lua_State* lua) { return run_closure(lua, session_of_closure(lua).graph, 1); }

void push_statuses(lua_State* lua) {
  lua_newtable(lua);
  for (const cairn_status direction : {1, -1}) {
    for (cairn_status status = 0; cairn_status_name(status) != nullptr; status += direction) {
      lua_pushinteger(lua, status);
      lua_setfield(lua, -2, cairn_status_name(status));
    }
  }
}

} // namespace

void add_functions(lua_State* lua, Session& session, const Function* functions, lua_CFunction dispatch) {
  for (; functions->name != nullptr; ++functions) {
    lua_pushlightuserdata(lua, &session);
    lua_pushlightuserdata(lua, const_cast<Function*>(functions));
    lua_pushcclosure(lua, dispatch, 2);
    lua_setfield(lua, -2, functions->name);
  }
}

Session& session_of_closure(lua_State* lua) {
  return *static_cast<Session*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

int run_closure(lua_State* lua, World& world, int first_argument) {
  const Function& function = *static_cast<const Function*>(lua_touserdata(lua, lua_upvalueindex(2)));
  return Call(lua, session_of_closure(lua), world, function.name, first_argument).run(function);
}

void open(lua_State* lua, Host& host) {
  Session& session = open_session(lua, host);
  lua_newtable(lua);
  for (const Function* functions :
       {lifecycle_functions(), graph_functions(), path_functions(), smoothing_functions(),
        game_object_functions(), plugin_functions(), tuning_functions(), index_functions(),
        statistics_functions(), world_functions(), navmesh_functions(), follower_functions(),
        scanner_functions(), query_functions(), flood_functions(), queue_functions(), zone_functions(),
        tilemap_functions()})
    add_functions(lua, session, functions, call_function);
  push_statuses(lua);
  lua_setfield(lua, -2, "PathStatus");
  push_smoothing_styles(lua);
  lua_setfield(lua, -2, "PathSmoothStyle");
  push_whole(lua, CAIRN_NO_NODE);
  lua_setfield(lua, -2, "INVALID_ID");
}

void update(lua_State* lua, double seconds) {
  if (Session* session = find_session(lua)) step_frame(lua, *session, seconds);
}

void shutdown(lua_State* lua) {
  if (Session* session = find_session(lua)) close_graph(lua, *session);
}

} // namespace cairn_lua
