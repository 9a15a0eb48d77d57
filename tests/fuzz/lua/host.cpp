// Runs calls.lua on each input, in a Lua state of its own.
#include <cstdlib>

extern "C" {
#include <lauxlib.h>
#include <lualib.h>
}

#include "../target.hpp"

namespace cairn::fuzz {
namespace {

/// LuaJIT's own allocator would hide the module's userdata from the sanitizer.
void* reallocate(void* /*user*/, void* block, std::size_t /*old_size*/, std::size_t size) {
  if (size > 0) return std::realloc(block, size);
  std::free(block);
  return nullptr;
}

void run_chunk(lua_State* lua, int arguments) {
  if (lua_pcall(lua, arguments, 0, 0) != 0) require(false, lua_tostring(lua, -1));
}

lua_State* open_state() {
  lua_State* lua = lua_newstate(reallocate, nullptr);
  // Some builds of LuaJIT take no allocator.
  if (lua == nullptr) lua = luaL_newstate();
  luaL_openlibs(lua);
  luaL_loadstring(lua,
                  "local source, module = ...\n"
                  "package.path = source .. '/tests/fuzz/lua/?.lua;' .. source .. '/tests/support/?.lua'\n"
                  "package.cpath = module\n"
                  "require 'stock_engine'");
  lua_pushstring(lua, source_folder().c_str());
  lua_pushstring(lua, CAIRN_LUA_MODULE);
  run_chunk(lua, 2);
  return lua;
}

std::string annotations() {
  std::string text;
  for (const std::filesystem::path& file : files_under(source_folder() / "adapters/lua/types"))
    text += contents_of(file);
  return text;
}

} // namespace

std::vector<Target> list_targets() {
  // It keeps the module, and with it libFuzzer's counters, from being unloaded.
  [[maybe_unused]] static lua_State* volatile const keeper = open_state();
  const auto run = [types = annotations()](std::string_view input) {
    lua_State* const lua = open_state();
    luaL_loadstring(lua, "require 'calls'(...)");
    lua_pushlstring(lua, input.data(), input.size());
    lua_pushstring(lua, types.c_str());
    run_chunk(lua, 2);
    lua_close(lua);
    return true;
  };
  return {{"lua", run, random_inputs}};
}

} // namespace cairn::fuzz
