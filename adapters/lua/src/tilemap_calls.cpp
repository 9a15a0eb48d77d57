// A grid that is made from a Defold tilemap component, follows it, and knows where its cells lie.
#include <algorithm>
#include <cmath>

#include "grids.h"
#include "objects.h"
#include "shapes.h"
#include "tilemap_layers.h"

namespace cairn_lua {
namespace {

struct TileFrame {
  /// In tile coordinates. Its corner is cell (0, 0).
  cairn_cell_rect bounds;
  /// 0 unless it was given.
  cairn_vec3 cell_size;
  cairn_vec3 origin;
};

/// Of the grid at a stack index.
TileFrame frame_of(const Call& call, int grid) {
  push_kept(call, grid, "frame");
  const auto* frame = static_cast<const TileFrame*>(lua_touserdata(call.lua, -1));
  if (frame == nullptr) call.raise("this world was not made from a tilemap");
  lua_pop(call.lua, 1);
  return *frame;
}

/// A relative address would come to mean another component in another script.
void push_absolute_url(const Call& call, int given) {
  lua_State* const lua = call.lua;
  lua_getglobal(lua, "msg");
  if (lua_istable(lua, -1)) lua_getfield(lua, -1, "url");
  const bool resolves = lua_type(lua, given) == LUA_TSTRING && lua_isfunction(lua, -1);
  lua_pushvalue(lua, given);
  if (resolves) lua_call(lua, 1, 1);
}

cairn_cell_rect read_bounds(const Call& call, int url) {
  push_tilemap_function(call, "get_bounds");
  lua_pushvalue(call.lua, url);
  lua_call(call.lua, 1, 4);
  const auto result = [&](int index) {
    if (lua_type(call.lua, index) != LUA_TNUMBER) call.raise("tilemap.get_bounds must return four numbers");
    // Defold gives extreme bounds to a tilemap without tiles.
    if (!(std::abs(lua_tonumber(call.lua, index)) < 1e9)) call.raise("the tilemap has no tiles");
    return to_cell(lua_tonumber(call.lua, index));
  };
  const cairn_cell_rect bounds = {result(-4), result(-3), result(-2), result(-1)};
  if (bounds.width < 1 || bounds.height < 1) call.raise("the tilemap has no tiles");
  lua_pop(call.lua, 4);
  return bounds;
}

/// A table or a vector. It is 0 if it is absent.
cairn_vec3 point_field(const Call& call, int options, const char* key) {
  if (!call.has_field(options, key)) return cairn_vec3();
  lua_getfield(call.lua, options, key);
  const bool is_point = lua_istable(call.lua, -1) || lua_isuserdata(call.lua, -1) != 0;
  const cairn_vec3 point =
      is_point ? cairn_vec3{call.number_field(-1, "x"), call.number_field(-1, "y"), 0} : cairn_vec3();
  if (!is_point || !cairn_in_range(point))
    call.raise(lua_pushfstring(call.lua, "the field '%s' must have a finite x and y", key));
  lua_pop(call.lua, 1);
  return point;
}

cairn_vec3 read_cell_size(const Call& call, int options) {
  if (!call.has_field(options, "cell_size")) return cairn_vec3();
  lua_getfield(call.lua, options, "cell_size");
  const double side = lua_tonumber(call.lua, -1);
  const cairn_vec3 size = lua_type(call.lua, -1) == LUA_TNUMBER ? cairn_vec3{side, side, 0}
                                                                : point_field(call, options, "cell_size");
  if (!cairn_in_range(size) || size.x <= 0 || size.y <= 0)
    call.raise("the field 'cell_size' must be finite and above 0");
  lua_pop(call.lua, 1);
  return size;
}

/// Makes the call's grid, which is at a stack index, agree with some of its tiles. Only what differs is
/// edited, so that cached paths and preprocessing outlive a change of looks. Returns how many cells did.
std::size_t follow_tiles(const Call& call, int grid, cairn_cell_rect tiles) {
  lua_State* const lua = call.lua;
  const cairn_cell_rect bounds = frame_of(call, grid).bounds;
  const int32_t left = std::max(tiles.x, bounds.x);
  const int32_t length = std::min(tiles.x + tiles.width, bounds.x + bounds.width) - left;
  const int32_t top = std::min(tiles.y + tiles.height, bounds.y + bounds.height);
  if (length <= 0) return 0;
  luaL_checkstack(lua, LUA_MINSTACK, "reading tiles");
  const int url = lua_gettop(lua) + 1;
  push_kept(call, grid, "url");
  push_kept(call, grid, "rules");
  auto* ground = call.push_array<CellGround>(static_cast<std::size_t>(length));
  auto* blocked = call.push_array<uint8_t>(static_cast<std::size_t>(length));

  std::size_t changed = 0;
  for (int32_t y = std::max(tiles.y, bounds.y); y < top; ++y) {
    const bool has_costs = read_ground(call, TileRow{url, url + 1, left, y, length}, ground);
    const cairn_cell_rect row = {left - bounds.x, y - bounds.y, length, 1};
    bool walls_differ = false;
    for (int32_t column = 0; column < length; ++column) {
      const cairn_cell_rect cell = {row.x + column, row.y, 1, 1};
      CellGround was = CellGround();
      call.require(cairn_grid_get_cell(call.world.handle, cell.x, cell.y, &was.blocked, &was.cost));
      const bool wall_differs = was.blocked != ground[column].blocked;
      const bool cost_differs = has_costs && was.cost != ground[column].cost;
      if (cost_differs) call.require(cairn_grid_set_cost(call.world.handle, cell, ground[column].cost));
      blocked[column] = ground[column].blocked ? 1 : 0;
      walls_differ = walls_differ || wall_differs;
      changed += wall_differs || cost_differs ? 1 : 0;
    }
    if (walls_differ)
      call.require(cairn_grid_set_cells(call.world.handle, row, blocked, static_cast<std::size_t>(length)));
  }
  lua_settop(lua, url - 1);
  return changed;
}

int grid_from_tilemap(Call& call) {
  static const char* const names[] = {"walls",    "walkable",      "costs",  "cell_size", "origin",
                                      "diagonal", "diagonal_cost", "search", "cache",     nullptr};
  lua_State* const lua = call.lua;
  if (lua_type(lua, 1) != LUA_TSTRING && lua_type(lua, 1) != LUA_TUSERDATA)
    luaL_argerror(lua, 1, "must be the address of a tilemap component");
  const int options = call.check_keys(call.table(2), names);
  push_layer_rules(call, options);
  const int rules = lua_gettop(lua);
  push_absolute_url(call, 1);
  const int url = lua_gettop(lua);
  TileFrame& frame = *call.push_array<TileFrame>(1);
  frame =
      TileFrame{read_bounds(call, url), read_cell_size(call, options), point_field(call, options, "origin")};

  const cairn_grid_options settings =
      read_grid_options(call, options, frame.bounds.width, frame.bounds.height);
  World& world = push_empty_world(call);
  const int grid = lua_gettop(lua);
  finish_world(call, cairn_grid_create(call.session.context, &settings, &world.handle), "tilemap");
  const auto keep = [&](int value, const char* key) {
    lua_pushvalue(lua, value);
    keep_in(call, grid, key);
  };
  keep(rules, "rules");
  keep(url, "url");
  keep(url + 1, "frame");
  follow_tiles(Call(lua, call.session, world, "grid_from_tilemap", 1), grid, frame.bounds);
  cairn_label_components(world.handle, nullptr);
  return 1;
}

/// Further arguments, which turn the tile, are passed on.
int set_tile(Call& call) {
  lua_State* const lua = call.lua;
  const cairn_cell_rect bounds = frame_of(call, 1).bounds;
  const cairn_cell_rect tile = {to_cell(call.number(2)), to_cell(call.number(3)), 1, 1};
  if (tile.x != call.number(2) || tile.y != call.number(3) || tile.x < bounds.x || tile.y < bounds.y ||
      tile.x >= bounds.x + bounds.width || tile.y >= bounds.y + bounds.height)
    call.raise(lua_pushfstring(lua, "the tilemap has no tile (%s, %s)", Spelling(call.number(2)).text,
                               Spelling(call.number(3)).text));
  call.living_world();
  const int arguments = lua_gettop(lua);
  push_tilemap_function(call, "set_tile");
  lua_insert(lua, 2);
  push_kept(call, 1, "url");
  lua_insert(lua, 3);
  lua_call(lua, arguments, 0);
  lua_pushboolean(lua, follow_tiles(call, 1, tile) > 0 ? 1 : 0);
  return 1;
}

int refresh_tiles(Call& call) {
  const auto side = [&](int argument) { return call.given(argument) ? to_cell(call.number(argument)) : 1; };
  const cairn_cell_rect tiles =
      call.given(1) ? cairn_cell_rect{to_cell(call.number(1)), to_cell(call.number(2)), side(3), side(4)}
                    : frame_of(call, 1).bounds;
  if (tiles.width < 0 || tiles.height < 0) call.raise("a width or a height must be from 0 to 1e9");
  push_whole(call.lua, follow_tiles(call, 1, tiles));
  return 1;
}

cairn_vec3 finite_position(const Call& call, cairn_vec3 position) {
  if (!cairn_in_range(position)) call.raise("a position must be finite");
  return position;
}

int push_pair(const Call& call, double x, double y) {
  finite_position(call, cairn_vec3{x, y, 0});
  push_whole(call.lua, x);
  push_whole(call.lua, y);
  return 2;
}

int tile_to_cell(Call& call) {
  const cairn_cell_rect bounds = frame_of(call, 1).bounds;
  return push_pair(call, call.number(1) - bounds.x, call.number(2) - bounds.y);
}

int cell_to_tile(Call& call) {
  const cairn_cell_rect bounds = frame_of(call, 1).bounds;
  return push_pair(call, std::floor(call.number(1) + 0.5) + bounds.x,
                   std::floor(call.number(2) + 0.5) + bounds.y);
}

/// Between cells and world positions. Tile (1, 1) has its low corner at the origin.
class WorldScale {
public:
  explicit WorldScale(const Call& call) : frame_(frame_of(call, 1)) {
    if (frame_.cell_size.x == 0) call.raise("world positions need the option cell_size of grid_from_tilemap");
  }

  cairn_vec3 to_world(cairn_vec3 cell) const {
    return cairn_vec3{frame_.origin.x + (cell.x + frame_.bounds.x - 0.5) * frame_.cell_size.x,
                      frame_.origin.y + (cell.y + frame_.bounds.y - 0.5) * frame_.cell_size.y, 0};
  }

  cairn_vec3 to_cells(cairn_vec3 world) const {
    return cairn_vec3{(world.x - frame_.origin.x) / frame_.cell_size.x - frame_.bounds.x + 0.5,
                      (world.y - frame_.origin.y) / frame_.cell_size.y - frame_.bounds.y + 0.5, 0};
  }

private:
  TileFrame frame_;
};

int cell_to_world(Call& call) {
  const cairn_vec3 world = WorldScale(call).to_world(call.point(1));
  return push_pair(call, world.x, world.y);
}

int world_to_cell(Call& call) {
  const cairn_vec3 cell = WorldScale(call).to_cells(call.point(1));
  return push_pair(call, cell.x, cell.y);
}

int path_to_world(Call& call) {
  const WorldScale scale(call);
  std::size_t count = 0;
  cairn_vec3* points = read_points(call, call.table(1), count);
  for (std::size_t at = 0; at < count; ++at) points[at] = finite_position(call, scale.to_world(points[at]));
  call.push_points(points, count);
  return 1;
}

} // namespace

const Function* tilemap_methods() {
  static const Function methods[] = {{"set_tile", set_tile},           {"refresh", refresh_tiles},
                                     {"tile_to_cell", tile_to_cell},   {"cell_to_tile", cell_to_tile},
                                     {"cell_to_world", cell_to_world}, {"world_to_cell", world_to_cell},
                                     {"path_to_world", path_to_world}, {nullptr, nullptr}};
  return methods;
}

const Function* tilemap_functions() {
  static const Function functions[] = {{"grid_from_tilemap", grid_from_tilemap}, {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
