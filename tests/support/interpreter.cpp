// A Lua interpreter that is built with the same sanitizers as the module.
extern "C" {
#include <lauxlib.h>
#include <lualib.h>
}

#include "run_script.h"

int main(int count, char** words) {
  lua_State* lua = luaL_newstate();
  luaL_openlibs(lua);
  const int status = run_script(lua, count, words);
  lua_close(lua);
  return status;
}
