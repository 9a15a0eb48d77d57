// The navmesh_* functions of the original extension, which name their meshes by number.
#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "objects.h"
#include "queries.h"

namespace cairn_lua {
namespace {

const char* const navmeshes_key = "cairn.navmeshes";

/// A navmesh is a table of two worlds: the union of its triangles, and the triangles themselves for their
/// ids.
enum Part { ground = 1, cells = 2 };

void push_navmeshes(lua_State* lua) {
  lua_getfield(lua, LUA_REGISTRYINDEX, navmeshes_key);
  if (!lua_isnil(lua, -1)) return;
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, LUA_REGISTRYINDEX, navmeshes_key);
}

/// Of the navmesh whose id is the first argument. The world stays on the stack, and so alive.
World& part_of(const Call& call, Part part) {
  lua_State* const lua = call.lua;
  const double id = call.number(1);
  push_navmeshes(lua);
  lua_pushnumber(lua, id);
  lua_rawget(lua, -2);
  if (!lua_istable(lua, -1))
    call.raise(lua_pushfstring(lua, "there is no navmesh %f; navmesh_init returns the id", id));
  lua_rawgeti(lua, -1, part);
  return *static_cast<World*>(lua_touserdata(lua, -1));
}

/// Closes the navmesh on top of the stack, if it is one.
void close_navmesh(lua_State* lua) {
  for (int part = ground; part <= cells && lua_istable(lua, -1); ++part) {
    lua_rawgeti(lua, -1, part);
    static_cast<World*>(lua_touserdata(lua, -1))->close();
    lua_pop(lua, 1);
  }
}

int navmesh_init(Call& call) {
  lua_State* const lua = call.lua;
  // Cells and the open list grow as needed, and the index sizes itself.
  call.count(1);
  call.count(2);
  const cairn_option cache[] = {
      {"capacity", std::min(static_cast<double>(call.count(3)), 1e9), nullptr},
      {"max_path_length", std::min(static_cast<double>(call.count(4)), 4e9), nullptr}};
  const cairn_mesh_options options = cairn_mesh_defaults();
  push_navmeshes(lua);
  lua_createtable(lua, 2, 0);
  for (const Part part : {ground, cells}) {
    World& world = push_empty_world(call);
    call.require_of_context(cairn_mesh_create(call.session.context, &options, &world.handle));
    const bool cached = part == ground && cache[0].number > 0;
    call.require_of_context(cairn_use(world.handle, "cache", cached ? "lru" : "none", cache, cached ? 2 : 0));
    lua_rawseti(lua, -2, part);
  }
  // A removed navmesh leaves `false` behind, so that its id is not given out again.
  const int id = static_cast<int>(lua_objlen(lua, -2)) + 1;
  lua_rawseti(lua, -2, id);
  lua_pushinteger(lua, id);
  return 1;
}

int navmesh_remove(Call& call) {
  const int id = static_cast<int>(std::min<std::size_t>(call.count(1), INT32_MAX));
  push_navmeshes(call.lua);
  lua_rawgeti(call.lua, -1, id);
  if (!lua_istable(call.lua, -1)) return 0;
  close_navmesh(call.lua);
  lua_pushboolean(call.lua, 0);
  lua_rawseti(call.lua, -3, id);
  return 0;
}

int navmesh_shutdown(Call& call) {
  push_navmeshes(call.lua);
  for (int id = static_cast<int>(lua_objlen(call.lua, -1)); id > 0; --id, lua_pop(call.lua, 1)) {
    lua_rawgeti(call.lua, -1, id);
    close_navmesh(call.lua);
  }
  lua_pushnil(call.lua);
  lua_setfield(call.lua, LUA_REGISTRYINDEX, navmeshes_key);
  return 0;
}

int navmesh_set_buffer(Call& call) {
  luaL_checkany(call.lua, call.index(2));
  std::size_t count = 0;
  const cairn_vec3* points = call.session.host.read_positions(call.lua, call.index(2), count);
  if (count == 0 || count % 3 != 0) call.raise("the buffer must hold whole triangles, of 3 positions each");
  auto* corners = call.push_array<uint32_t>(count + count / 3);
  for (std::size_t at = 0; at < count + count / 3; ++at)
    corners[at] = at < count ? static_cast<uint32_t>(at) : 3;
  const cairn_polygon_list triangles = {points, count, corners, count, corners + count, count / 3, nullptr};
  World& walkable = part_of(call, ground);
  World& numbered = part_of(call, cells);
  // Importing checks every point, so nothing after it can fail and leave the navmesh half changed.
  call.require_of_context(cairn_mesh_import_polygons(numbered.handle, &triangles));
  cairn_mesh_clear_outlines(walkable.handle);
  cairn_mesh_add_triangles(walkable.handle, points, count);
  for (const World* world : {&walkable, &numbered}) cairn_mesh_rebuild(world->handle, CAIRN_UNLIMITED);
  return 0;
}

int navmesh_find_path(Call& call) {
  const cairn_vec3 start = call.point(2);
  const cairn_vec3 goal = call.point(4);
  const std::size_t max_points = call.count(6);
  const double radius = call.given(7) ? call.number(7) : 0;
  const bool fallback = call.flag(8, false);
  World& world = part_of(call, ground);
  // An end that is on the mesh but too near a wall for this agent moves aside, with or without the fallback.
  const auto end_at = [&](cairn_vec3 point) {
    cairn_end end = cairn_end_near(point);
    if (!fallback) end.reach = radius > 0 && cairn_mesh_is_walkable(world.handle, point) ? 4 * radius : 0;
    return end;
  };
  cairn_request request = cairn_request_defaults(end_at(start), end_at(goal));
  request.max_path_length = max_points;
  const cairn_status status = cairn_mesh_find_with_radius(world.handle, radius, &request, &world.path);
  const Call answering(call.lua, call.session, world, "navmesh_find_path", 1);
  if (push_answer(answering, status, 0, false) > 4) lua_pop(call.lua, 2);
  return 4;
}

int navmesh_cell_at_position(Call& call) {
  const cairn_vec3 point = call.point(2);
  cairn_mesh_polygon cell = cairn_mesh_polygon();
  const bool found = cairn_mesh_polygon_at(part_of(call, cells).handle, point, &cell);
  for (const double value :
       {found ? static_cast<double>(cell.number) : CAIRN_NO_NODE, cell.centre.x, cell.centre.y})
    lua_pushnumber(call.lua, value);
  return 3;
}

/// Paths are exact, so there are no tolerances to set.
int navmesh_set_funnel(Call& call) {
  for (int argument = 2; argument <= 4; ++argument) call.number(argument);
  part_of(call, ground);
  return 0;
}

/// The lines are the seams between chunks.
int navmesh_get_spatial_index(Call& call) {
  cairn_mesh_info info = cairn_mesh_info();
  cairn_mesh_get_info(part_of(call, ground).handle, &info);
  cairn_spatial_stats grid = cairn_spatial_stats();
  if (info.polygons > 0) {
    const double size = grid.cell_size = info.chunk_size;
    grid.origin = cairn_vec3{std::floor(info.low.x / size) * size, std::floor(info.low.y / size) * size, 0};
    grid.columns = static_cast<std::size_t>(std::ceil((info.high.x - grid.origin.x) / size));
    grid.rows = static_cast<std::size_t>(std::ceil((info.high.y - grid.origin.y) / size));
  }
  return push_grid_lines(call, grid);
}

int navmesh_get_stats(Call& call) {
  Call asking(call.lua, call.session, part_of(call, ground), "navmesh_get_stats", 1);
  return statistics_functions()->run(asking);
}

} // namespace

const Function* navmesh_functions() {
  static const Function functions[] = {{"navmesh_init", navmesh_init},
                                       {"navmesh_remove", navmesh_remove},
                                       {"navmesh_shutdown", navmesh_shutdown},
                                       {"navmesh_set_buffer", navmesh_set_buffer},
                                       {"navmesh_set_funnel", navmesh_set_funnel},
                                       {"navmesh_find_path", navmesh_find_path},
                                       {"navmesh_cell_at_position", navmesh_cell_at_position},
                                       {"navmesh_get_spatial_index", navmesh_get_spatial_index},
                                       {"navmesh_get_stats", navmesh_get_stats},
                                       {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
