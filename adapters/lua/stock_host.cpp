// The module for a plain LuaJIT, Lua 5.1 or Lua 5.4. It uses the globals `vmath`, `go` and `io` where they
// exist.
#include <cstdio>

#include "src/host.h"

namespace cairn_lua {
namespace {

/// Pushes `table.field` and returns true, or pushes nothing. It runs no metamethod of the globals.
bool push_member(lua_State* lua, const char* table, const char* field) {
  lua_pushglobaltable(lua);
  lua_pushstring(lua, table);
  lua_rawget(lua, -2);
  lua_remove(lua, -2);
  if (lua_istable(lua, -1)) {
    lua_getfield(lua, -1, field);
    lua_remove(lua, -2);
    if (!lua_isnil(lua, -1)) return true;
  }
  lua_pop(lua, 1);
  return false;
}

/// Takes a line.
int write_to_stderr(lua_State* lua) {
  if (!push_member(lua, "io", "stderr")) return luaL_error(lua, "there is no io.stderr");
  lua_getfield(lua, -1, "write");
  lua_insert(lua, -2);
  lua_pushfstring(lua, "%s\n", lua_tostring(lua, 1));
  lua_call(lua, 2, 0);
  return 0;
}

/// Takes an object and whether its world position is wanted. Returns x and y.
int ask_position(lua_State* lua) {
  lua_settop(lua, 2);
  const char* function = lua_toboolean(lua, 2) != 0 ? "get_world_position" : "get_position";
  if (!push_member(lua, "go", function))
    return luaL_error(lua, "game objects need a global function go.%s", function);
  lua_pushvalue(lua, 1);
  lua_call(lua, 1, 1);
  if (lua_isnil(lua, 3)) return luaL_error(lua, "there is no such game object");
  lua_getfield(lua, 3, "x");
  lua_getfield(lua, 3, "y");
  if (lua_isnumber(lua, -2) == 0 || lua_isnumber(lua, -1) == 0)
    return luaL_error(lua, "go.%s gave no vector", function);
  return 2;
}

class StockHost final : public Host {
public:
  void log(lua_State* lua, const char* line) override {
    lua_pushcfunction(lua, write_to_stderr);
    lua_pushstring(lua, line);
    if (lua_pcall(lua, 1, 0, 0) == 0) return;
    lua_pop(lua, 1);
    std::fprintf(stderr, "%s\n", line);
  }

  void push_vector3(lua_State* lua, cairn_vec3 vector) override {
    const bool native = push_member(lua, "vmath", "vector3");
    if (!native) lua_createtable(lua, 0, 3);
    const auto add = [&](const char* axis, double value) {
      lua_pushnumber(lua, value);
      if (!native) lua_setfield(lua, -2, axis);
    };
    add("x", vector.x);
    add("y", vector.y);
    add("z", vector.z);
    if (native) lua_call(lua, 3, 1);
  }

  GameObject acquire_object(lua_State* lua, int index) override {
    if (lua_isnoneornil(lua, index)) luaL_error(lua, "a game object is needed, not nil");
    lua_pushcfunction(lua, ask_position);
    lua_pushvalue(lua, index);
    lua_call(lua, 1, 0);
    lua_pushvalue(lua, index);
    return GameObject{nullptr, static_cast<uint64_t>(luaL_ref(lua, LUA_REGISTRYINDEX)), 0};
  }

  void release_object(lua_State* lua, GameObject object) override {
    luaL_unref(lua, LUA_REGISTRYINDEX, static_cast<int>(object.id));
  }

  bool locate_object(lua_State* lua, GameObject object, bool in_world, cairn_vec3& position) override {
    const int top = lua_gettop(lua);
    lua_pushcfunction(lua, ask_position);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, static_cast<int>(object.id));
    lua_pushboolean(lua, in_world ? 1 : 0);
    const bool exists = lua_pcall(lua, 2, 2, 0) == 0;
    if (exists) position = cairn_vec3{lua_tonumber(lua, -2), lua_tonumber(lua, -1), 0};
    lua_settop(lua, top);
    return exists;
  }

  double update_frequency() override { return 0; }
};

} // namespace
} // namespace cairn_lua

extern "C" __attribute__((visibility("default"))) int luaopen_pathfinder(lua_State* lua) {
  static cairn_lua::StockHost host;
  cairn_lua::open(lua, host);
  return 1;
}
