#include "tilemap_layers.h"

#include <algorithm>
#include <cmath>

namespace cairn_lua {
namespace {

/// The rules hold a list for each role, in this order. A list holds a layer and then its tiles, in turn.
enum LayerRole { role_walkable = 1, role_walls, role_costs };

double tile_number_at(const Call& call, int index, const char* option) {
  const double tile = lua_type(call.lua, index) == LUA_TNUMBER ? lua_tonumber(call.lua, index) : -1;
  if (!(tile >= 0) || tile != std::floor(tile))
    call.raise(lua_pushfstring(call.lua, "in '%s', a tile must be a whole number from 0", option));
  return tile;
}

/// Pushes a table of numbers by tile, or true for every tile that is not empty.
void push_tile_values(const Call& call, int given, LayerRole role, const char* option) {
  lua_State* const lua = call.lua;
  if (role != role_costs && lua_isboolean(lua, given) && lua_toboolean(lua, given) != 0)
    return lua_pushboolean(lua, 1);
  if (!lua_istable(lua, given))
    call.raise(role == role_costs
                   ? "'costs' must give each layer its costs by tile, as in {ground = {[5] = 3}}"
                   : lua_pushfstring(lua, "in '%s', a layer takes true or a list of tiles", option));
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, given) != 0; lua_pop(lua, 1)) {
    const double tile = tile_number_at(call, role == role_costs ? -2 : -1, option);
    const double value = role == role_costs ? lua_tonumber(lua, -1) : 1;
    if (lua_type(lua, -1) != LUA_TNUMBER || value < 0 || !cairn_in_range(cairn_vec3{value, 0, 0}))
      call.raise(
          lua_pushfstring(lua, "the cost of tile %s must be a number from 0 to 1e100", Spelling(tile).text));
    lua_pushnumber(lua, tile);
    lua_pushnumber(lua, value);
    lua_rawset(lua, -5);
  }
}

/// `list`, `layer` and `tiles` are stack indexes.
void append_layer(const Call& call, int list, int layer, int tiles, LayerRole role, const char* option) {
  lua_State* const lua = call.lua;
  push_tile_values(call, tiles, role, option);
  if (lua_type(lua, layer) != LUA_TSTRING && lua_type(lua, layer) != LUA_TUSERDATA)
    call.raise(lua_pushfstring(lua, "in '%s', a layer must be a name or a hash, not %s", option,
                               luaL_typename(lua, layer)));
  const int length = static_cast<int>(lua_objlen(lua, list));
  lua_pushvalue(lua, layer);
  lua_rawseti(lua, list, length + 1);
  lua_rawseti(lua, list, length + 2);
}

/// Returns how many layers the option names.
std::size_t add_role(const Call& call, int options, LayerRole role, const char* option) {
  lua_State* const lua = call.lua;
  const int rules = lua_gettop(lua);
  const int list = rules + 1;
  const int given = rules + 2;
  const int every_tile = rules + 3;
  const int key = rules + 4;
  const int value = rules + 5;
  lua_newtable(lua);
  lua_getfield(lua, options, option);
  lua_pushboolean(lua, 1);
  if (lua_istable(lua, given)) {
    for (lua_pushnil(lua); lua_next(lua, given) != 0; lua_pop(lua, 1)) {
      const bool listed = lua_type(lua, key) == LUA_TNUMBER;
      append_layer(call, list, listed ? value : key, listed ? every_tile : value, role, option);
    }
  } else if (!lua_isnil(lua, given)) {
    append_layer(call, list, given, every_tile, role, option);
  }
  lua_settop(lua, list);
  const std::size_t layers = lua_objlen(lua, list) / 2;
  lua_rawseti(lua, rules, role);
  return layers;
}

[[noreturn]] void refuse_layer(const Call& call, int layer) {
  if (lua_type(call.lua, layer) != LUA_TSTRING) call.raise("the tilemap has no layer with that hash");
  call.raise(lua_pushfstring(call.lua, "the tilemap has no layer '%s'", lua_tostring(call.lua, layer)));
}

/// Calls `visit(column, value)` for each tile of a row that a role's layers give a value. Returns whether
/// the role has any layer.
template <class Visit>
bool for_each_tile(const Call& call, const TileRow& row, LayerRole role, Visit visit) {
  lua_State* const lua = call.lua;
  const int list = lua_gettop(lua) + 1;
  const int get_tile = list + 1;
  const int layer = list + 2;
  const int values = list + 3;
  lua_rawgeti(lua, row.rules, role);
  push_tilemap_function(call, "get_tile");
  const int length = static_cast<int>(lua_objlen(lua, list));
  for (int at = 1; at < length; at += 2, lua_settop(lua, get_tile)) {
    lua_rawgeti(lua, list, at);
    lua_rawgeti(lua, list, at + 1);
    for (int32_t column = 0; column < row.length; ++column, lua_settop(lua, values)) {
      lua_pushvalue(lua, get_tile);
      lua_pushvalue(lua, row.url);
      lua_pushvalue(lua, layer);
      lua_pushinteger(lua, row.x + column);
      lua_pushinteger(lua, row.y);
      lua_call(lua, 4, 1);
      // That is how Defold answers for an unknown layer.
      if (lua_type(lua, -1) != LUA_TNUMBER) refuse_layer(call, layer);
      if (lua_istable(lua, values)) {
        lua_rawget(lua, values);
        if (!lua_isnil(lua, -1)) visit(column, lua_tonumber(lua, -1));
      } else if (lua_tonumber(lua, -1) != 0) {
        visit(column, 1);
      }
    }
  }
  lua_settop(lua, list - 1);
  return length > 0;
}

} // namespace

void push_tilemap_function(const Call& call, const char* name) {
  lua_getglobal(call.lua, "tilemap");
  if (lua_istable(call.lua, -1)) lua_getfield(call.lua, -1, name);
  if (!lua_isfunction(call.lua, -1))
    call.raise(lua_pushfstring(call.lua, "it needs Defold's function tilemap.%s", name));
  lua_remove(call.lua, -2);
}

void push_layer_rules(const Call& call, int options) {
  lua_newtable(call.lua);
  std::size_t layers = add_role(call, options, role_walkable, "walkable");
  layers += add_role(call, options, role_walls, "walls");
  layers += add_role(call, options, role_costs, "costs");
  if (layers == 0) call.raise("name a layer in 'walls', 'walkable' or 'costs', as in {walls = \"walls\"}");
}

bool read_ground(const Call& call, const TileRow& row, CellGround* ground) {
  const double unpriced = -1;
  std::fill_n(ground, row.length, CellGround{true, unpriced});
  const bool needs_walkable = for_each_tile(
      call, row, role_walkable, [&](int32_t column, double /*value*/) { ground[column].blocked = false; });
  if (!needs_walkable) std::fill_n(ground, row.length, CellGround{false, unpriced});
  for_each_tile(call, row, role_walls,
                [&](int32_t column, double /*value*/) { ground[column].blocked = true; });
  const bool has_costs = for_each_tile(call, row, role_costs, [&](int32_t column, double cost) {
    ground[column].cost = std::max(ground[column].cost, cost);
  });
  for (int32_t column = 0; column < row.length; ++column)
    if (ground[column].cost == unpriced) ground[column].cost = 1;
  return has_costs;
}

} // namespace cairn_lua
