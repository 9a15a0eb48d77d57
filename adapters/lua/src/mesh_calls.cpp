// Meshes as objects. An edit returns whether it was made, or the new id, and logs why if it was not.
#include <cmath>
#include <initializer_list>

#include "callbacks.h"
#include "grids.h"
#include "objects.h"
#include "shapes.h"

namespace cairn_lua {
namespace {

int push_id(const Call& call, cairn_status status, const cairn_shape_id& id) {
  call.succeeded(status) ? push_whole(call.lua, id) : lua_pushnil(call.lua);
  return 1;
}

int push_coordinates(const Call& call, bool found, const cairn_vec3& point) {
  if (!found) return lua_pushnil(call.lua), 1;
  lua_pushnumber(call.lua, point.x);
  lua_pushnumber(call.lua, point.y);
  return 2;
}

int push_position(const Call& call, bool found, const cairn_vec3& point) {
  const int results = push_coordinates(call, found, point);
  if (!found || !call.world.file.three_dimensional) return results;
  lua_pushnumber(call.lua, point.z);
  return results + 1;
}

/// On a mesh with storeys a height is the sixth result, whichever of the five before it there are.
int with_height_last(const Call& call, int results, double height) {
  const int most_results = 5;
  if (!call.world.file.three_dimensional) return results;
  for (; results < most_results; ++results) lua_pushnil(call.lua);
  lua_pushnumber(call.lua, height);
  return most_results + 1;
}

int add_outline(Call& call) {
  const cairn_shape shape = read_shape(call, 1);
  return call.push_outcome(cairn_mesh_add_outline(call.world.handle, shape));
}

int add_triangles(Call& call) {
  std::size_t count = 0;
  const cairn_vec3* corners = call.session.host.read_positions(call.lua, call.index(1), count);
  return call.push_outcome(cairn_mesh_add_triangles(call.world.handle, corners, count));
}

int add_cells(Call& call) {
  const double cell_size = call.given(2) ? call.number(2) : 1;
  const Cells cells = read_rows(call, call.table(1));
  return call.push_outcome(cairn_mesh_add_cells(call.world.handle, static_cast<std::size_t>(cells.area.width),
                                                cells.blocked, cells.count, cell_size));
}

int clear_outlines(Call& call) { return call.push_outcome(cairn_mesh_clear_outlines(call.world.handle)); }
int add_region(Call& call) {
  return call.push_outcome(cairn_mesh_add_region(call.world.handle, call.point(1), call.point(3)));
}

int add_chunk(Call& call) {
  const auto line = [&](int argument) {
    return std::abs(call.number(argument)) < 2e9 ? static_cast<int32_t>(std::floor(call.number(argument)))
                                                 : INT32_MAX;
  };
  return call.push_outcome(cairn_mesh_add_chunk(call.world.handle, cairn_chunk_key{line(1), line(2)}));
}

int add_obstacle(Call& call) {
  const cairn_shape shape = read_shape(call, 1);
  cairn_shape_id id = 0;
  return push_id(call, cairn_mesh_add_obstacle(call.world.handle, shape, &id), id);
}

int add_permanent_obstacle(Call& call) {
  const cairn_shape shape = read_shape(call, 1);
  return call.push_outcome(cairn_mesh_add_permanent_obstacle(call.world.handle, shape));
}

int add_area(Call& call) {
  static const char* const names[] = {"tags", nullptr};
  const double cost = call.number(2);
  const int options = call.added_options(3, names);
  const cairn_tags tags = options != 0 ? tags_field(call, options, "tags") : 0;
  const cairn_shape shape = read_shape(call, 1);
  cairn_shape_id id = 0;
  return push_id(call, cairn_mesh_add_tagged_area(call.world.handle, shape, cost, tags, &id), id);
}

int add_link(Call& call) {
  PlaceArguments places(call);
  const cairn_vec3 from = places.take();
  const cairn_vec3 to = places.take();
  const bool has_cost = call.given(places.next(1));
  const double cost = has_cost ? call.number(places.next(1)) : 0;
  const cairn_link_options options = link_options(call, places.next(2));
  cairn_shape_id id = 0;
  return push_id(call,
                 cairn_mesh_add_link_with_options(call.world.handle, from, to, call.flag(places.next(), true),
                                                  has_cost ? &cost : nullptr, options, &id),
                 id);
}

int move_shape(Call& call) {
  const uint64_t id = call.id(1);
  const cairn_vec3 centre = PlaceArguments(call, 2).take();
  return call.push_outcome(cairn_mesh_move(call.world.handle, id, centre));
}
int remove_shape(Call& call) { return call.push_outcome(cairn_mesh_remove(call.world.handle, call.id(1))); }

int reshape(Call& call) {
  const cairn_shape shape = read_shape(call, 2);
  return call.push_outcome(cairn_mesh_reshape(call.world.handle, call.id(1), shape));
}

int rebuild(Call& call) {
  const uint64_t budget = call.given(1) ? call.count(1) : CAIRN_UNLIMITED;
  static const char* const names[] = {"threads", nullptr};
  const int options = call.world.file.three_dimensional ? call.options(2, names) : 0;
  cairn_workers workers = cairn_workers_defaults();
  workers.count = call.has_field(options, "threads") ? call.count_field(options, "threads") : 1;
  const cairn_status status = with_callbacks(
      call, [&] { return cairn_mesh_rebuild_with_workers(call.world.handle, budget, &workers); });
  call.require(status);
  lua_pushboolean(call.lua, status == CAIRN_SUCCESS ? 1 : 0);
  push_changed_chunks(call, call.world);
  return 2;
}

int chunks_to_rebuild(Call& call) {
  std::size_t count = 0;
  cairn_mesh_chunks_to_rebuild(call.living_world(), &count) ? push_whole(call.lua, count)
                                                            : lua_pushnil(call.lua);
  return 1;
}

int is_walkable(Call& call) {
  const cairn_vec3 point = PlaceArguments(call).take();
  lua_pushboolean(call.lua, cairn_mesh_is_walkable(call.living_world(), point) ? 1 : 0);
  return 1;
}

int is_reachable(Call& call) {
  PlaceArguments places(call);
  const cairn_vec3 from = places.take();
  const cairn_vec3 to = places.take();
  cairn_label_components(call.world.handle, nullptr);
  lua_pushboolean(call.lua, cairn_mesh_is_reachable(call.living_world(), from, to) ? 1 : 0);
  return 1;
}

int polygon_at(Call& call) {
  const cairn_vec3 point = PlaceArguments(call).take();
  cairn_mesh_polygon polygon = cairn_mesh_polygon();
  if (!cairn_mesh_polygon_at(call.living_world(), point, &polygon)) return lua_pushnil(call.lua), 1;
  push_whole(call.lua, polygon.number);
  for (const double value : {polygon.centre.x, polygon.centre.y, polygon.cost})
    lua_pushnumber(call.lua, value);
  if (polygon.tags != 0) push_tags(call, polygon.tags);
  return with_height_last(call, polygon.tags != 0 ? 5 : 4, polygon.centre.z);
}

int nearest_point(Call& call) {
  PlaceArguments places(call);
  cairn_vec3 point = places.take();
  const double reach = call.given(places.next()) ? call.number(places.next()) : HUGE_VAL;
  return push_position(call, cairn_mesh_nearest_point(call.living_world(), point, reach, &point), point);
}

int random_point(Call& call) {
  const cairn_vec3 from = call.given(2) ? PlaceArguments(call, 2).take() : cairn_vec3();
  const double seed = std::fmod(std::abs(call.number(1)), 9007199254740992.0);
  if (std::isnan(seed)) call.raise("the seed must be a finite number");
  if (call.given(2)) cairn_label_components(call.world.handle, nullptr);
  cairn_vec3 point = cairn_vec3();
  return push_position(call,
                       cairn_mesh_random_point(call.living_world(), static_cast<uint64_t>(seed),
                                               call.given(2) ? &from : nullptr, &point),
                       point);
}

int raycast(Call& call) {
  PlaceArguments places(call);
  const cairn_vec3 from = places.take();
  const cairn_vec3 to = places.take();
  cairn_ray_hit hit = cairn_ray_hit();
  if (!cairn_mesh_raycast(call.living_world(), from, to, &hit)) return lua_pushnil(call.lua), 1;
  push_coordinates(call, true, hit.point);
  lua_pushboolean(call.lua, hit.blocked ? 1 : 0);
  return with_height_last(call, hit.blocked ? 3 + push_coordinates(call, true, hit.normal) : 3, hit.point.z);
}

int get_info(Call& call) {
  cairn_mesh_info info = cairn_mesh_info();
  call.require(cairn_mesh_get_info(call.world.handle, &info));
  push_world_info(call);
  call.set_number("radius", info.radius);
  call.set_number("chunk_size", info.chunk_size);
  call.set_count("chunks", info.chunks);
  call.set_count("polygons", info.polygons);
  call.set_count("obstacles", info.obstacles);
  call.set_number("area", info.area);
  call.set_flag("needs_rebuild", info.needs_rebuild);
  cairn_level_options level = cairn_level_options();
  if (!cairn_level_get_options(call.world.handle, &level)) return 1;
  call.set_number("headroom", level.headroom);
  call.set_number("max_step", level.max_step);
  call.set_number("max_slope", level.max_slope);
  call.set_number("cell_size", level.cell_size);
  return 1;
}

int get_edges(Call& call) {
  const std::size_t room = cairn_mesh_get_edges(call.living_world(), nullptr, 0);
  auto* edges = call.push_array<cairn_mesh_edge>(room);
  const std::size_t count = cairn_mesh_get_edges(call.living_world(), edges, room);
  lua_createtable(call.lua, static_cast<int>(room), 0);
  for (std::size_t at = 0; at < count && at < room; ++at) {
    lua_createtable(call.lua, 0, 3);
    call.set_vector("start_position", edges[at].from);
    call.set_vector("end_position", edges[at].to);
    call.set_flag("wall", edges[at].wall);
    lua_rawseti(call.lua, -2, static_cast<int>(at + 1));
  }
  return 1;
}

int keep_radii(Call& call) {
  return call.push_outcome(cairn_mesh_keep_radii(call.world.handle, call.count(1)));
}

int copy_mesh(Call& call) {
  World& copy = push_empty_world(call);
  return finish_world(call, cairn_mesh_copy(call.living_world(), &copy.handle));
}

} // namespace

void push_changed_chunks(const Call& call, const World& world) {
  lua_newtable(call.lua);
  const cairn_chunk_key* keys = nullptr;
  std::size_t count = 0;
  for (std::size_t at = 0; cairn_mesh_get_changed_chunks(world.handle, &keys, &count) >= 0 && at < count;
       ++at) {
    call.push_point(cairn_vec3{static_cast<double>(keys[at].x), static_cast<double>(keys[at].y), 0});
    lua_rawseti(call.lua, -2, static_cast<int>(at + 1));
  }
}

cairn_mesh_options read_mesh_options(const Call& call, int table) {
  cairn_mesh_options options = cairn_mesh_defaults();
  options.radius = call.number_field(table, "radius", options.radius);
  options.chunk_size = call.number_field(table, "chunk_size", options.chunk_size);
  options.y_scale = call.number_field(table, "y_scale", options.y_scale);
  options.resolution = call.number_field(table, "resolution", options.resolution);
  options.search = call.text_field(table, "search");
  options.cache = call.text_field(table, "cache");
  if (call.has_field(table, "kept_radii")) options.kept_radii = call.count_field(table, "kept_radii");
  if (options.kept_radii == 0) call.raise("kept_radii must be at least 1");
  return options;
}

int new_mesh(Call& call) {
  static const char* const names[] = {"radius", "chunk_size", "y_scale",    "resolution",
                                      "search", "cache",      "kept_radii", nullptr};
  const cairn_mesh_options options = read_mesh_options(call, call.options(1, names));
  World& world = push_empty_world(call);
  return finish_world(call, cairn_mesh_create(call.session.context, &options, &world.handle));
}

const Function* mesh_methods() {
  static const Function methods[] = {{"add_outline", add_outline},
                                     {"add_triangles", add_triangles},
                                     {"add_cells", add_cells},
                                     {"clear_outlines", clear_outlines},
                                     {"add_region", add_region},
                                     {"add_chunk", add_chunk},
                                     {"add_obstacle", add_obstacle},
                                     {"add_permanent_obstacle", add_permanent_obstacle},
                                     {"add_area", add_area},
                                     {"add_link", add_link},
                                     {"move", move_shape},
                                     {"reshape", reshape},
                                     {"remove", remove_shape},
                                     {"rebuild", rebuild},
                                     {"chunks_to_rebuild", chunks_to_rebuild},
                                     {"is_walkable", is_walkable},
                                     {"is_reachable", is_reachable},
                                     {"polygon_at", polygon_at},
                                     {"nearest_point", nearest_point},
                                     {"random_point", random_point},
                                     {"raycast", raycast},
                                     {"get_info", get_info},
                                     {"get_edges", get_edges},
                                     {"keep_radii", keep_radii},
                                     {"copy", copy_mesh},
                                     {nullptr, nullptr}};
  return methods;
}

} // namespace cairn_lua
