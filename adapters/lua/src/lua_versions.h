// All that differs between Lua 5.1, whose names the binding uses, and Lua 5.4.
#pragma once

#include <cmath>
#include <cstdint>

#ifdef CAIRN_DEFOLD
#include <dmsdk/sdk.h>
#else
extern "C" {
#include <lauxlib.h>
#include <lua.h>
}
#endif

namespace cairn_lua {

/// For an id, a count or a cell: an integer if it is whole and Lua has those. In 5.1, `lua_pushinteger` may
/// have only 32 bits.
template <class Number>
void push_whole(lua_State* lua, Number number) {
  const auto value = static_cast<lua_Number>(number);
#if LUA_VERSION_NUM >= 504
  lua_Integer whole = 0;
  if (std::floor(value) == value && lua_numbertointeger(value, &whole)) return lua_pushinteger(lua, whole);
#endif
  lua_pushnumber(lua, value);
}

/// Advances the collector as if that much had been allocated. `unswept` counts that since a cycle last ended.
inline void step_collector(lua_State* lua, int kilobytes, uint64_t& unswept) {
  unswept = lua_gc(lua, LUA_GCSTEP, kilobytes) != 0 ? 0 : unswept + static_cast<uint64_t>(kilobytes);
#if LUA_VERSION_NUM >= 504
  // In generational mode no step ends a cycle, or frees a handle that has grown old.
  if (unswept > 4 * static_cast<uint64_t>(lua_gc(lua, LUA_GCCOUNT) + kilobytes)) {
    unswept = 0;
    lua_gc(lua, LUA_GCCOLLECT);
  }
#endif
}

#if LUA_VERSION_NUM >= 504

#undef lua_objlen
inline size_t lua_objlen(lua_State* lua, int index) { return static_cast<size_t>(lua_rawlen(lua, index)); }

/// Only for a userdata, whose user value stands for its environment.
inline void lua_getfenv(lua_State* lua, int index) { lua_getiuservalue(lua, index, 1); }
inline void lua_setfenv(lua_State* lua, int index) { lua_setiuservalue(lua, index, 1); }

/// Neither push allocates, so no error escapes.
inline int lua_cpcall(lua_State* lua, lua_CFunction function, void* argument) {
  lua_pushcfunction(lua, function);
  lua_pushlightuserdata(lua, argument);
  return lua_pcall(lua, 1, 0, 0);
}

#else

#undef lua_pushglobaltable
inline void lua_pushglobaltable(lua_State* lua) { lua_pushvalue(lua, LUA_GLOBALSINDEX); }

#endif

} // namespace cairn_lua
