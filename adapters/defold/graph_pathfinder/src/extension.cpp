// The extension's life cycle.
#include "defold_host.h"

namespace {

const char* const module_name = "pathfinder";
const char* const clock_key = "cairn.last_frame";

cairn_lua::DefoldHost host;

/// Seconds since this Lua state's last call. Defold gives an extension no frame time.
double lap(lua_State* lua) {
  const auto now = static_cast<double>(dmTime::GetTime());
  lua_getfield(lua, LUA_REGISTRYINDEX, clock_key);
  const double microseconds = now - lua_tonumber(lua, -1);
  lua_pop(lua, 1);
  lua_pushnumber(lua, now);
  lua_setfield(lua, LUA_REGISTRYINDEX, clock_key);
  // The clock may have been set back.
  return microseconds > 0 ? microseconds / 1e6 : 0;
}

dmExtension::Result start_app(dmExtension::AppParams* app) {
  host.start(app);
  return dmExtension::RESULT_OK;
}

dmExtension::Result end_app(dmExtension::AppParams* /*app*/) { return dmExtension::RESULT_OK; }

dmExtension::Result open_module(dmExtension::Params* params) {
  lua_State* const lua = params->m_L;
  DM_LUA_STACK_CHECK(lua, 0);
  lua_getfield(lua, LUA_REGISTRYINDEX, "_LOADED");
  cairn_lua::open(lua, host);
  lua_pushvalue(lua, -1);
  lua_setglobal(lua, module_name);
  lua_setfield(lua, -2, module_name);
  lua_pop(lua, 1);
  lap(lua);
  return dmExtension::RESULT_OK;
}

dmExtension::Result step_frame(dmExtension::Params* params) {
  DM_LUA_STACK_CHECK(params->m_L, 0);
  host.step_frame(params->m_L, lap(params->m_L));
  return dmExtension::RESULT_OK;
}

dmExtension::Result close_module(dmExtension::Params* params) {
  DM_LUA_STACK_CHECK(params->m_L, 0);
  cairn_lua::shutdown(params->m_L);
  return dmExtension::RESULT_OK;
}

} // namespace

DM_DECLARE_EXTENSION(GraphPathfinder, "GraphPathfinder", start_app, end_app, open_module, step_frame, nullptr,
                     close_module)
