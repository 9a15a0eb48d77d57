// Meshes with storeys: making one, and giving it ground. Their other methods are those of every mesh.
#include <cmath>
#include <cstring>

#include "objects.h"
#include "shapes.h"

namespace cairn_lua {
namespace {

/// Scripts count from 1. The indices live in a value that is left on the stack.
const uint32_t* read_indices(const Call& call, int list, std::size_t vertices, std::size_t& count) {
  count = lua_objlen(call.lua, list);
  if (count == 0) call.raise("the list of indices is empty");
  auto* indices = call.push_array<uint32_t>(count);
  for (int at = 1; at <= static_cast<int>(count); ++at, lua_pop(call.lua, 1)) {
    lua_rawgeti(call.lua, list, at);
    const double index = lua_type(call.lua, -1) == LUA_TNUMBER ? lua_tonumber(call.lua, -1) : 0;
    if (!(index >= 1 && index <= static_cast<double>(vertices) && index == std::floor(index)))
      call.raise(lua_pushfstring(call.lua, "index %d must be a whole number from 1 to %d", at,
                                 static_cast<int>(vertices)));
    indices[at - 1] = static_cast<uint32_t>(index) - 1;
  }
  return indices;
}

bool has_y_up(const Call& call, int options) {
  const char* const up = call.text_field(options, "up");
  if (up == nullptr || std::strcmp(up, "z") == 0) return false;
  if (std::strcmp(up, "y") != 0) call.raise("up must be y or z");
  return true;
}

int add_geometry(Call& call) {
  static const char* const names[] = {"up", nullptr};
  const bool y_up = has_y_up(call, call.options(3, names));
  const int list = call.given(2) ? call.table(2) : 0;
  std::size_t count = 0;
  cairn_vec3* vertices = read_vertices(call, call.index(1), count);
  for (std::size_t at = 0; y_up && at < count; ++at)
    vertices[at] = cairn_vec3{vertices[at].x, -vertices[at].z, vertices[at].y};
  std::size_t index_count = 0;
  const uint32_t* indices = list != 0 ? read_indices(call, list, count, index_count) : nullptr;
  cairn_shape_id id = 0;
  const cairn_status status =
      cairn_level_add_geometry(call.world.handle, vertices, count, indices, index_count, &id);
  call.succeeded(status) ? push_whole(call.lua, id) : lua_pushnil(call.lua);
  return 1;
}

int add_ledge_links(Call& call) {
  static const char* const names[] = {"max_drop", "max_jump", "spacing", "tags", "crossing", nullptr};
  const int table = call.options(1, names);
  const cairn_ledge_options options = {call.number_field(table, "max_drop", 0),
                                       call.number_field(table, "max_jump", 0),
                                       call.number_field(table, "spacing", 0), link_fields(call, table)};
  const cairn_shape_id* added = nullptr;
  std::size_t count = 0;
  if (!call.succeeded(cairn_level_add_ledge_links(call.world.handle, options, &added, &count))) {
    lua_pushnil(call.lua);
    return 1;
  }
  const cairn_shape_id* const ids = call.copy_of(added, count);
  lua_createtable(call.lua, static_cast<int>(count), 0);
  for (std::size_t at = 0; at < count; ++at) {
    push_whole(call.lua, ids[at]);
    lua_rawseti(call.lua, -2, static_cast<int>(at) + 1);
  }
  return 1;
}

} // namespace

int new_level(Call& call) {
  static const char* const names[] = {"radius",    "headroom",   "max_step",   "max_slope",
                                      "cell_size", "chunk_size", "resolution", "search",
                                      "cache",     "kept_radii", nullptr};
  const int table = call.options(1, names);
  const cairn_mesh_options mesh = read_mesh_options(call, table);
  cairn_level_options level = cairn_level_defaults();
  level.headroom = call.number_field(table, "headroom", level.headroom);
  level.max_step = call.number_field(table, "max_step", level.max_step);
  level.max_slope = call.number_field(table, "max_slope", level.max_slope);
  level.cell_size = call.number_field(table, "cell_size", level.cell_size);
  World& world = push_empty_world(call);
  return finish_world(call, cairn_level_create(call.session.context, &mesh, &level, &world.handle));
}

const Function* level_methods() {
  static const Function methods[] = {
      {"add_geometry", add_geometry}, {"add_ledge_links", add_ledge_links}, {nullptr, nullptr}};
  return methods;
}

} // namespace cairn_lua
