#pragma once

#include <cstdio>

/// Runs the script named by the first argument as a Lua interpreter would, and returns an exit status.
/// Include Lua's headers first.
inline int run_script(lua_State* lua, int count, char** words) {
  lua_newtable(lua);
  for (int index = 0; index < count; ++index) {
    lua_pushstring(lua, words[index]);
    lua_rawseti(lua, -2, index - 1);
  }
  lua_setglobal(lua, "arg");
  if (count > 1 && luaL_loadfile(lua, words[1]) == 0 && lua_pcall(lua, 0, 0, 0) == 0) return 0;
  std::fprintf(stderr, "%s\n", count > 1 ? lua_tostring(lua, -1) : "name a script");
  return 1;
}
