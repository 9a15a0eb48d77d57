// The navmesh_* functions of the original extension, in both its forms: that which names its meshes by
// number, and that which has a single one.
#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "objects.h"
#include "queries.h"

namespace cairn_lua {
namespace {

const char* const navmeshes_key = "cairn.navmeshes";

/// A navmesh is a table of these. Its worlds are the union of its triangles, and the triangles themselves for
/// their ids.
enum Part { ground = 1, cells, form, single_cache_size, single_cache_length };

/// The arguments of `navmesh_init` can fit both forms, so the first call that uses the navmesh decides.
enum Form { absent, undecided, with_id, single };

/// No function takes more, so whatever is pushed lies above them.
const int most_arguments = 9;

/// Returns their stack index. A removed navmesh leaves `false` behind, so that its id is not given out again.
int push_navmeshes(lua_State* lua) {
  if (lua_gettop(lua) < most_arguments) lua_settop(lua, most_arguments);
  lua_getfield(lua, LUA_REGISTRYINDEX, navmeshes_key);
  if (lua_isnil(lua, -1)) {
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, navmeshes_key);
  }
  return lua_gettop(lua);
}

void use_cache(const Call& call, const World& world, double capacity, double max_path_length) {
  const cairn_option cache[] = {{"capacity", std::min(capacity, 1e9), nullptr},
                                {"max_path_length", std::min(max_path_length, 4e9), nullptr}};
  const bool cached = capacity >= 1;
  call.require_of_context(cairn_use(world.handle, "cache", cached ? "lru" : "none", cache, cached ? 2 : 0));
}

/// The session's navmeshes, which stay on the stack.
class Navmeshes {
public:
  explicit Navmeshes(const Call& call) : call_(call), lua_(call.lua), list_(push_navmeshes(call.lua)) {}

  int count() const { return static_cast<int>(lua_objlen(lua_, list_)); }
  /// 0 for a number that was never given out.
  int id_in(int argument) const {
    const double id = call_.number(argument);
    return id >= 1 && id <= count() && id == std::floor(id) ? static_cast<int>(id) : 0;
  }
  Form form_of(int id) const { return static_cast<Form>(static_cast<int>(number_in(id, form))); }

  /// 0 if there is none.
  int latest(Form wanted) const {
    int id = count();
    while (id > 0 && form_of(id) != wanted) --id;
    return id;
  }

  /// The id of the navmesh that the call is about.
  int choose(bool has_id) const {
    const int id = has_id ? id_in(1) : std::max(latest(undecided), latest(single));
    if (form_of(id) == undecided) has_id ? set_form(id, with_id) : make_single(id);
    if (form_of(id) != absent) return id;
    if (has_id)
      call_.raise(lua_pushfstring(lua_, "there is no navmesh %s; navmesh_init returns the id",
                                  Spelling(call_.number(1)).text));
    if (latest(with_id) == 0) call_.raise("there is no navmesh; call navmesh_init first");
    return latest(with_id);
  }

  /// The world stays on the stack, and so alive.
  World& world_of(int id, Part part) const {
    lua_rawgeti(lua_, list_, id);
    if (!lua_istable(lua_, -1)) call_.raise("the navmesh has been removed");
    lua_rawgeti(lua_, -1, part);
    return *static_cast<World*>(lua_touserdata(lua_, -1));
  }

  /// Pops its table, and returns its id.
  int add() const {
    const int id = count() + 1;
    lua_rawseti(lua_, list_, id);
    set_form(id, undecided);
    return id;
  }

  void remove(int id) const {
    if (form_of(id) == absent) return;
    for (const Part part : {ground, cells}) world_of(id, part).close();
    lua_pop(lua_, 4);
    lua_pushboolean(lua_, 0);
    lua_rawseti(lua_, list_, id);
  }

private:
  /// 0 if the navmesh or its part is absent.
  double number_in(int id, Part part) const {
    lua_rawgeti(lua_, list_, id);
    lua_istable(lua_, -1) ? (void)lua_rawgeti(lua_, -1, part) : lua_pushnil(lua_);
    const double value = lua_tonumber(lua_, -1);
    lua_pop(lua_, 2);
    return value;
  }

  void set_form(int id, Form value) const {
    lua_rawgeti(lua_, list_, id);
    lua_pushinteger(lua_, value);
    lua_rawseti(lua_, -2, form);
    lua_pop(lua_, 1);
  }

  /// It takes the place of the single navmesh before it, which no script can name any more.
  void make_single(int id) const {
    remove(latest(single));
    set_form(id, single);
    use_cache(call_, world_of(id, ground), number_in(id, single_cache_size),
              number_in(id, single_cache_length));
  }

  const Call& call_;
  lua_State* lua_;
  int list_;
};

World& part_of(const Call& call, bool has_id, Part part) {
  const Navmeshes navmeshes(call);
  return navmeshes.world_of(navmeshes.choose(has_id), part);
}

int navmesh_init(Call& call) {
  lua_State* const lua = call.lua;
  const auto size_in = [&](int argument) { return static_cast<double>(call.count(argument)); };
  // Cells and the open list grow as needed, and the index sizes itself.
  call.count(1);
  call.count(2);
  const double cache_size = size_in(3);
  const double cache_length = size_in(4);
  // The single form has one more argument before these two.
  const bool may_be_single = lua_tonumber(lua, call.index(5)) >= 0 && lua_isnumber(lua, call.index(5)) != 0;
  const double single_cache[] = {may_be_single ? cache_length : cache_size,
                                 may_be_single ? size_in(5) : cache_length};

  const Navmeshes navmeshes(call);
  const cairn_mesh_options options = cairn_mesh_defaults();
  lua_createtable(lua, single_cache_length, 0);
  for (const Part part : {ground, cells}) {
    World& world = push_empty_world(call);
    call.require_of_context(cairn_mesh_create(call.session.context, &options, &world.handle));
    use_cache(call, world, part == ground ? cache_size : 0, cache_length);
    lua_rawseti(lua, -2, part);
  }
  for (const Part part : {single_cache_size, single_cache_length}) {
    lua_pushnumber(lua, single_cache[part - single_cache_size]);
    lua_rawseti(lua, -2, part);
  }
  lua_pushinteger(lua, navmeshes.add());
  return 1;
}

int navmesh_remove(Call& call) {
  call.count(1);
  const Navmeshes navmeshes(call);
  navmeshes.remove(navmeshes.id_in(1));
  return 0;
}

int navmesh_shutdown(Call& call) {
  const Navmeshes navmeshes(call);
  for (int id = navmeshes.count(); id > 0; --id) navmeshes.remove(id);
  lua_pushnil(call.lua);
  lua_setfield(call.lua, LUA_REGISTRYINDEX, navmeshes_key);
  return 0;
}

int navmesh_set_buffer(Call& call) {
  const bool has_id = lua_isnumber(call.lua, call.index(1)) != 0;
  const int buffer = call.index(has_id ? 2 : 1);
  luaL_checkany(call.lua, buffer);
  std::size_t count = 0;
  const cairn_vec3* points = call.session.host.read_positions(call.lua, buffer, count);
  if (count == 0 || count % 3 != 0) call.raise("the buffer must hold whole triangles, of 3 positions each");
  auto* corners = call.push_array<uint32_t>(count + count / 3);
  for (std::size_t at = 0; at < count + count / 3; ++at)
    corners[at] = at < count ? static_cast<uint32_t>(at) : 3;
  const cairn_polygon_list triangles = {points, count, corners, count, corners + count, count / 3, nullptr};
  World& walkable = part_of(call, has_id, ground);
  World& numbered = part_of(call, has_id, cells);
  // Importing checks every point, so nothing after it can fail and leave the navmesh half changed.
  call.require_of_context(cairn_mesh_import_polygons(numbered.handle, &triangles));
  cairn_mesh_clear_outlines(walkable.handle);
  cairn_mesh_add_triangles(walkable.handle, points, count);
  for (const World* world : {&walkable, &numbered}) cairn_mesh_rebuild(world->handle, CAIRN_UNLIMITED);
  return 0;
}

bool path_call_has_id(const Call& call) {
  if (!call.given(6) || lua_isboolean(call.lua, call.index(7))) return false;
  if (call.given(7) || call.given(8)) return true;
  // Six numbers begin with an id or end with a radius, and only the script's other calls tell which.
  const Navmeshes navmeshes(call);
  const Form named = navmeshes.form_of(navmeshes.id_in(1));
  if (named == with_id || named == undecided) return true;
  return navmeshes.latest(single) == 0 && (navmeshes.id_in(1) != 0 || navmeshes.latest(undecided) == 0);
}

int navmesh_find_path(Call& call) {
  const bool has_id = path_call_has_id(call);
  const int first = has_id ? 2 : 1;
  const cairn_vec3 start = call.point(first);
  const cairn_vec3 goal = call.point(first + 2);
  const std::size_t max_points = call.count(first + 4);
  const double radius = call.given(first + 5) ? call.number(first + 5) : 0;
  const bool fallback = call.flag(first + 6, false);
  World& world = part_of(call, has_id, ground);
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
  const bool has_id = call.given(3);
  const cairn_vec3 point = call.point(has_id ? 2 : 1);
  cairn_mesh_polygon cell = cairn_mesh_polygon();
  const bool found = cairn_mesh_polygon_at(part_of(call, has_id, cells).handle, point, &cell);
  push_whole(call.lua, found ? cell.number : CAIRN_NO_NODE);
  lua_pushnumber(call.lua, cell.centre.x);
  lua_pushnumber(call.lua, cell.centre.y);
  return 3;
}

/// Paths are exact, so there are no tolerances to set.
int navmesh_set_funnel(Call& call) {
  for (int argument = 1; argument <= 3; ++argument) call.number(argument);
  const bool has_id = call.given(4);
  if (has_id) call.number(4);
  part_of(call, has_id, ground);
  return 0;
}

/// The lines are the seams between chunks.
int navmesh_get_spatial_index(Call& call) {
  cairn_mesh_info info = cairn_mesh_info();
  cairn_mesh_get_info(part_of(call, call.given(1), ground).handle, &info);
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
  Call asking(call.lua, call.session, part_of(call, call.given(1), ground), "navmesh_get_stats", 1);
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
