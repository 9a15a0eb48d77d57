#include "callbacks.h"

#include <cstdio>

#include "objects.h"

namespace cairn_lua {
namespace {

const char* const owners_key = "cairn.callback_owners";

struct PendingCallback {
  Session& session;
  void* owner;
  const char* key;
  CallbackBody body;
  void* state;
};

int run_callback(lua_State* lua) {
  const PendingCallback& pending = *static_cast<const PendingCallback*>(lua_touserdata(lua, 1));
  lua_getfield(lua, LUA_REGISTRYINDEX, owners_key);
  lua_pushlightuserdata(lua, pending.owner);
  lua_rawget(lua, -2);
  if (lua_isnil(lua, -1)) return 0;
  Call call(lua, pending.session, pending.session.no_world, pending.key, 1);
  push_kept(call, lua_gettop(lua), pending.key);
  if (!lua_isnil(lua, -1)) pending.body(call, pending.state);
  return 0;
}

} // namespace

void expect_callbacks(const Call& call, int owner) {
  lua_State* const lua = call.lua;
  if (luaL_newmetatable(lua, owners_key) != 0) {
    call.set_text("__mode", "v");
    lua_pushvalue(lua, -1);
    lua_setmetatable(lua, -2);
  }
  lua_pushlightuserdata(lua, lua_touserdata(lua, owner));
  lua_pushvalue(lua, owner);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

void call_back(Session& session, void* owner, const char* key, CallbackBody body, void* state) {
  lua_State* const lua = session.caller;
  PendingCallback pending = {session, owner, key, body, state};
  if (lua == nullptr || session.callback_error[0] != '\0' || lua_cpcall(lua, run_callback, &pending) == 0)
    return;
  const char* message =
      lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an error without a message";
  std::snprintf(session.callback_error, sizeof session.callback_error, "in %s: %s", key, message);
  lua_pop(lua, 1);
}

void raise_callback_error(const Call& call) {
  if (call.session.callback_error[0] == '\0') return;
  lua_pushstring(call.lua, call.session.callback_error);
  call.session.callback_error[0] = '\0';
  call.raise(lua_tostring(call.lua, -1));
}

} // namespace cairn_lua
