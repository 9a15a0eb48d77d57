#include "host.h"

namespace cairn_lua {

const cairn_vec3* Host::read_positions(lua_State* lua, int index, size_t& count) {
  luaL_checktype(lua, index, LUA_TTABLE);
  lua_getfield(lua, index, "components");
  const double given = lua_isnil(lua, -1) ? 2 : lua_tonumber(lua, -1);
  const size_t components = given == 3 ? 3 : 2;
  luaL_argcheck(lua, (given == 2 || given == 3) && lua_objlen(lua, index) % components == 0, index,
                "must hold whole positions of 2 or 3 components");
  count = lua_objlen(lua, index) / components;
  auto* points = static_cast<cairn_vec3*>(lua_newuserdata(lua, count * sizeof(cairn_vec3)));
  const auto number = [&](size_t position) {
    lua_rawgeti(lua, index, static_cast<int>(position));
    luaL_argcheck(lua, lua_type(lua, -1) == LUA_TNUMBER, index, "must hold only numbers");
    const double value = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return value;
  };
  for (size_t at = 0; at < count; ++at)
    points[at] = cairn_vec3{number(at * components + 1), number((at + 1) * components), 0};
  return points;
}

cairn_vec3* Host::read_vertex_buffer(lua_State* lua, int index, size_t& /*count*/) {
  luaL_argerror(lua, index, "must be a list of points, or of x, y and z in turn");
  return nullptr;
}

} // namespace cairn_lua
