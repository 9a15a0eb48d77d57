#include "shapes.h"

#include <initializer_list>

namespace cairn_lua {
namespace {

std::size_t count_points(const Call& call, int list) {
  lua_State* const lua = call.lua;
  if (!lua_istable(lua, list)) call.raise("expected a list of points, or of x and y in turn");
  lua_rawgeti(lua, list, 1);
  const bool flat = lua_type(lua, -1) == LUA_TNUMBER;
  lua_pop(lua, 1);
  if (flat && lua_objlen(lua, list) % 2 != 0) call.raise("a list of coordinates needs a y for every x");
  return lua_objlen(lua, list) / (flat ? 2 : 1);
}

double number_at(const Call& call, int list, int position) {
  lua_rawgeti(call.lua, list, position);
  if (lua_type(call.lua, -1) != LUA_TNUMBER)
    call.raise(lua_pushfstring(call.lua, "element %d must be a number", position));
  const double value = lua_tonumber(call.lua, -1);
  lua_pop(call.lua, 1);
  return value;
}

void push_point_at(const Call& call, int list, int position) {
  lua_rawgeti(call.lua, list, position);
  if (!lua_istable(call.lua, -1) && lua_isuserdata(call.lua, -1) == 0)
    call.raise(lua_pushfstring(call.lua, "element %d must be a point", position));
}

void copy_points(const Call& call, int list, cairn_vec3* points, std::size_t count, double z = 0) {
  lua_State* const lua = call.lua;
  // Allocating room for them may have run a finaliser that changed the list.
  if (count_points(call, list) != count) call.raise("the points changed while they were being read");
  const bool flat = lua_objlen(lua, list) != count;
  for (int at = 1; at <= static_cast<int>(count); ++at) {
    if (flat) {
      *points++ = cairn_vec3{number_at(call, list, 2 * at - 1), number_at(call, list, 2 * at), z};
      continue;
    }
    push_point_at(call, list, at);
    *points++ = cairn_vec3{call.number_field(-1, "x"), call.number_field(-1, "y"), z};
    lua_pop(lua, 1);
  }
}

/// The outer ring is on top of the stack. The shape lives in values that are left there.
cairn_shape read_polygon(const Call& call, int table, double z) {
  lua_State* const lua = call.lua;
  const int outer = lua_gettop(lua);
  const int holes = outer + 1;
  lua_getfield(lua, table, "holes");
  if (!lua_isnil(lua, holes) && !lua_istable(lua, holes)) call.raise("the holes must be a list of rings");
  const std::size_t rings = 1 + (lua_isnil(lua, holes) ? 0 : lua_objlen(lua, holes));
  const auto push_ring = [&](std::size_t ring) {
    ring == 0 ? lua_pushvalue(lua, outer) : (void)lua_rawgeti(lua, holes, static_cast<int>(ring));
    return lua_gettop(lua);
  };
  auto* sizes = call.push_array<uint32_t>(rings);
  std::size_t total = 0;
  for (std::size_t ring = 0; ring < rings; ++ring, lua_pop(lua, 1))
    total += sizes[ring] = static_cast<uint32_t>(count_points(call, push_ring(ring)));
  auto* points = call.push_array<cairn_vec3>(total);
  cairn_shape shape = cairn_shape_polygon(points, total);
  shape.ring_sizes = sizes;
  shape.ring_count = rings;
  for (std::size_t ring = 0; ring < rings; points += sizes[ring++], lua_pop(lua, 1))
    copy_points(call, push_ring(ring), points, sizes[ring], z);
  return shape;
}

cairn_shape read_base(const Call& call, int table, double z) {
  const char* kind = nullptr;
  int kinds = 0;
  for (const char* name : {"polygon", "box", "circle", "wall"})
    if (call.has_field(table, name) && ++kinds == 1) kind = name;
  if (kinds != 1) call.raise("a shape needs exactly one of polygon, box, circle and wall");
  if ((call.has_field(table, "holes") && kind[0] != 'p') ||
      (call.has_field(table, "thickness") && kind[0] != 'w'))
    call.raise("only a polygon has holes, and only a wall a thickness");
  lua_getfield(call.lua, table, kind);
  if (kind[0] == 'p') return read_polygon(call, table, z);
  const int list = lua_gettop(call.lua);
  if (!lua_istable(call.lua, list))
    call.raise(lua_pushfstring(call.lua, "the %s must be a list of numbers", kind));
  const cairn_vec3 first = {number_at(call, list, 1), number_at(call, list, 2), z};
  if (kind[0] == 'c') return cairn_shape_circle(first, number_at(call, list, 3));
  const cairn_vec3 second = {number_at(call, list, 3), number_at(call, list, 4), z};
  return kind[0] == 'b' ? cairn_shape_box(first, second)
                        : cairn_shape_wall(first, second, call.number_field(table, "thickness", 0));
}

} // namespace

cairn_vec3 PlaceArguments::take() {
  const int index = call_.index(next_);
  if (!lua_istable(call_.lua, index) && lua_isuserdata(call_.lua, index) == 0) {
    next_ += 2;
    return call_.point(next_ - 2);
  }
  ++next_;
  return cairn_vec3{call_.number_field(index, "x"), call_.number_field(index, "y"),
                    call_.world.file.three_dimensional ? call_.number_field(index, "z", 0) : 0};
}

cairn_shape read_shape(const Call& call, int argument) {
  static const char* const names[] = {"z",      "height", "polygon",   "holes", "box",
                                      "circle", "wall",   "thickness", nullptr};
  call.table(argument);
  // Only a mesh with storeys takes the first two.
  const bool with_heights = call.world.file.three_dimensional;
  const int table = call.options(argument, with_heights ? names : names + 2);
  if (!with_heights) return read_base(call, table, 0);
  const double height = call.number_field(table, "height", 0);
  return cairn_shape_extruded(read_base(call, table, call.number_field(table, "z", 0)), height);
}

cairn_vec3* read_vertices(const Call& call, int list, std::size_t& count) {
  lua_State* const lua = call.lua;
  if (lua_isuserdata(lua, list) != 0) return call.session.host.read_vertex_buffer(lua, list, count);
  luaL_checktype(lua, list, LUA_TTABLE);
  lua_rawgeti(lua, list, 1);
  const bool flat = lua_type(lua, -1) == LUA_TNUMBER;
  if (flat && lua_objlen(lua, list) % 3 != 0)
    call.raise("a list of coordinates needs a y and a z for every x");
  count = lua_objlen(lua, list) / (flat ? 3 : 1);
  auto* points = call.push_array<cairn_vec3>(count);
  for (int at = 1; at <= static_cast<int>(count); ++at) {
    if (flat) {
      points[at - 1] = cairn_vec3{number_at(call, list, 3 * at - 2), number_at(call, list, 3 * at - 1),
                                  number_at(call, list, 3 * at)};
      continue;
    }
    push_point_at(call, list, at);
    points[at - 1] =
        cairn_vec3{call.number_field(-1, "x"), call.number_field(-1, "y"), call.number_field(-1, "z")};
    lua_pop(lua, 1);
  }
  return points;
}

cairn_vec3* read_points(const Call& call, int list, std::size_t& count) {
  count = count_points(call, list);
  auto* points = call.push_array<cairn_vec3>(count);
  copy_points(call, list, points, count);
  return points;
}

} // namespace cairn_lua
