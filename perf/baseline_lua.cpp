// The baseline as a Lua module, so that a script can time it beside `pathfinder`.
#include <cstddef>
#include <optional>

extern "C" {
#include <lauxlib.h>
}

#include "baseline.hpp"

namespace {

std::optional<perf::Baseline> baseline;

std::size_t node_at(lua_State* lua, int index) {
  return static_cast<std::size_t>(luaL_checkinteger(lua, index));
}

int reset(lua_State* /*lua*/) {
  baseline.emplace(perf::Baseline::Estimate::euclidean);
  return 0;
}

int add_node(lua_State* lua) {
  baseline->add_node(luaL_checknumber(lua, 1), luaL_checknumber(lua, 2));
  return 0;
}

int add_arc(lua_State* lua) {
  baseline->add_arc(node_at(lua, 1), node_at(lua, 2), luaL_checknumber(lua, 3));
  return 0;
}

int find(lua_State* lua) {
  lua_pushnumber(lua, baseline->find(node_at(lua, 1), node_at(lua, 2)));
  return 1;
}

} // namespace

extern "C" int luaopen_baseline(lua_State* lua) {
  const luaL_Reg functions[] = {
      {"reset", reset}, {"add_node", add_node}, {"add_arc", add_arc}, {"find", find}, {nullptr, nullptr}};
  lua_newtable(lua);
  luaL_register(lua, nullptr, functions);
  return 1;
}
