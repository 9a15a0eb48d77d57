// Scans of 3D levels, and paths on the zones that they make.
#include <initializer_list>

#include "call_options.h"
#include "crowds.h"

namespace cairn_lua {
namespace {

const Function* level_scan_methods();
const Function* zone_methods();

const ObjectType level_scan_type = {"pathfinder.Scan", level_scan_methods,
                                    destroy_as<cairn_scan, cairn_scan_destroy>};
const ObjectType zone_type = {"pathfinder.Zone", zone_methods, destroy_as<cairn_zone, cairn_zone_destroy>};

cairn_scan* own_scan(const Call& call) {
  return static_cast<cairn_scan*>(handle_at(call, 1, level_scan_type));
}
cairn_zone* own_zone(const Call& call) { return static_cast<cairn_zone*>(handle_at(call, 1, zone_type)); }

cairn_vec3 point_in_space(const Call& call, int first_argument) {
  return cairn_vec3{call.number(first_argument), call.number(first_argument + 1),
                    call.number(first_argument + 2)};
}

void push_coordinates(lua_State* lua, cairn_vec3 point) {
  for (const double coordinate : {point.x, point.y, point.z}) lua_pushnumber(lua, coordinate);
}

/// From a flat list of numbers, into a value that is left on the stack.
cairn_vec3* read_triangles(const Call& call, int options, std::size_t& count) {
  lua_State* const lua = call.lua;
  lua_getfield(lua, options, "triangles");
  const int list = lua_gettop(lua);
  if (!lua_istable(lua, list) || lua_objlen(lua, list) % 9 != 0)
    call.raise("the field 'triangles' must be a list with nine numbers for each");
  count = lua_objlen(lua, list) / 3;
  auto* corners = call.push_array<cairn_vec3>(count);
  int place = 0;
  for (std::size_t corner = 0; corner < count; ++corner) {
    for (double* coordinate : {&corners[corner].x, &corners[corner].y, &corners[corner].z}) {
      lua_rawgeti(lua, list, ++place);
      if (lua_type(lua, -1) != LUA_TNUMBER) call.raise("the field 'triangles' must hold only numbers");
      *coordinate = lua_tonumber(lua, -1);
      lua_pop(lua, 1);
    }
  }
  return corners;
}

int new_scan(Call& call) {
  static const char* const names[] = {"raycast",  "triangles", "x",       "y",         "z",
                                      "width",    "length",    "height",  "spacing",   "max_slope",
                                      "max_step", "headroom",  "max_gap", "two_sided", nullptr};
  const int table = call.check_keys(call.table(1), names);
  const bool has_level = call.has_field(table, "triangles");
  if (has_level == call.has_field(table, "raycast")) call.raise("a scan needs either raycast or triangles");
  cairn_scan_options options = cairn_scan_defaults();
  const auto read = [&](const char* key, double& value) { value = call.number_field(table, key, value); };
  read("spacing", options.spacing);
  read("max_slope", options.max_slope);
  read("max_step", options.max_step);
  read("headroom", options.headroom);
  read("max_gap", options.max_gap);
  options.two_sided = call.flag_field(table, "two_sided", false);
  std::size_t count = 0;
  const cairn_vec3* corners = has_level ? read_triangles(call, table, count) : nullptr;
  if (has_level) options = cairn_scan_fit_level(options, corners, count);
  read("x", options.origin.x);
  read("y", options.origin.y);
  read("z", options.origin.z);
  read("width", options.width);
  read("length", options.length);
  read("height", options.height);

  Object& object = push_empty_object(call, level_scan_type);
  lua_getfield(call.lua, table, "raycast");
  if (!has_level && !lua_isfunction(call.lua, -1)) call.raise("the field 'raycast' must be a function");
  keep_in(call, lua_gettop(call.lua) - 1, "raycast");
  cairn_context* const context = call.session.context;
  cairn_scan* scan = nullptr;
  const cairn_status status = has_level
                                  ? cairn_scan_create_for_level(context, &options, corners, count, &scan)
                                  : cairn_scan_create(context, &options, nullptr, nullptr, &scan);
  object.handle = scan;
  return finish_object(call, status);
}

/// The function is on top of the stack. It is called between the engine's calls, so it may raise an error.
cairn_status cast_next_ray(const Call& call) {
  lua_State* const lua = call.lua;
  const cairn_scan_ray* rays = nullptr;
  std::size_t count = 0;
  call.require(cairn_scan_rays(own_scan(call), &rays, &count));
  if (count == 0) return cairn_scan_answer(own_scan(call), nullptr, 0);
  const uint64_t cast_before = cairn_scan_rays_cast(own_scan(call));
  lua_pushvalue(lua, -1);
  push_coordinates(lua, rays[0].from);
  push_coordinates(lua, rays[0].to);
  lua_call(lua, 6, 6);
  const bool met = lua_toboolean(lua, -6) != 0;
  for (int result = -6; met && result < 0; ++result)
    if (lua_type(lua, result) != LUA_TNUMBER)
      call.raise("raycast must return nothing, or the x, y and z of the point and of the normal");
  const cairn_scan_hit hit = {met,
                              {lua_tonumber(lua, -6), lua_tonumber(lua, -5), lua_tonumber(lua, -4)},
                              {lua_tonumber(lua, -3), lua_tonumber(lua, -2), lua_tonumber(lua, -1)}};
  lua_pop(lua, 6);
  if (cairn_scan_rays_cast(own_scan(call)) != cast_before) call.raise("raycast must not step its own scan");
  return cairn_scan_answer(own_scan(call), &hit, 1);
}

int step_scan(Call& call) {
  uint64_t budget = call.given(1) ? call.count(1) : CAIRN_UNLIMITED;
  cairn_status status = cairn_scan_answer(own_scan(call), nullptr, 0);
  push_kept(call, 1, "raycast");
  if (lua_isnil(call.lua, -1))
    status = cairn_scan_step(own_scan(call), budget);
  else
    for (; budget > 0 && status == CAIRN_IN_PROGRESS; --budget) status = cast_next_ray(call);
  call.require(status);
  lua_pushboolean(call.lua, status == CAIRN_SUCCESS ? 1 : 0);
  lua_pushnumber(call.lua, cairn_scan_progress(own_scan(call)));
  return 2;
}

int add_scan_to(Call& call) {
  std::size_t nodes = 0;
  call.require(cairn_scan_add_to(own_scan(call), world_at(call, call.index(1)), &nodes));
  push_whole(call.lua, nodes);
  return 1;
}

cairn_wall_options walls_in(const Call& call, int argument) {
  static const char* const names[] = {"wall_penalty", "wall_distance", nullptr};
  const int table = call.options(argument, names);
  return cairn_wall_options{call.number_field(table, "wall_penalty", cairn_wall_defaults().penalty),
                            call.number_field(table, "wall_distance", cairn_wall_defaults().distance)};
}

int new_zone(Call& call) {
  world_at(call, call.index(1));
  const bool has_walls = call.given(2);
  const cairn_wall_options walls = walls_in(call, 2);
  Object& object = push_empty_object(call, zone_type);
  lua_pushvalue(call.lua, call.index(1));
  keep_in(call, lua_gettop(call.lua) - 1, "world");
  cairn_zone* zone = nullptr;
  const cairn_status status =
      cairn_zone_create(world_at(call, call.index(1)), has_walls ? &walls : nullptr, &zone);
  object.handle = zone;
  return finish_object(call, status);
}

int set_zone_walls(Call& call) {
  const cairn_wall_options walls = walls_in(call, 1);
  call.require(cairn_zone_set_walls(own_zone(call), walls));
  return 0;
}

cairn_world* graph_of_zone(const Call& call) {
  own_zone(call);
  push_kept(call, 1, "world");
  return world_at(call, lua_gettop(call.lua));
}

int add_zone_node(Call& call) {
  const cairn_vec3 position = point_in_space(call, 1);
  cairn_node node = CAIRN_NO_NODE;
  call.require(cairn_graph_add_node(graph_of_zone(call), position, &node));
  push_whole(call.lua, node);
  return 1;
}

int get_zone_node_position(Call& call) {
  const cairn_node node = call.node(1);
  cairn_vec3 position = {};
  if (cairn_graph_get_node_position(graph_of_zone(call), node, &position) < 0) return 0;
  push_coordinates(call.lua, position);
  return 3;
}

int find_zone_path(Call& call) {
  static const char* const own[] = {"smooth_id", nullptr};
  const cairn_vec3 from = point_in_space(call, 1);
  const cairn_vec3 to = point_in_space(call, 4);
  const int table = request_options(call, 7, CAIRN_CALL_ZONE_PATH, own);
  cairn_request request = cairn_zone_request(own_zone(call), from, to);
  cairn_waypoint_options style = cairn_waypoint_defaults();
  read_options(call, table, CAIRN_CALL_ZONE_PATH, request, &style);
  request.smoother = smoother_with_id(call, call.number_field(table, "smooth_id", 0));

  // The world's own view of its latest path must follow, since this query overwrites that.
  graph_of_zone(call);
  World& world = *static_cast<World*>(lua_touserdata(call.lua, -1));
  double length = 0;
  const cairn_status status = cairn_zone_find(own_zone(call), &request, &style, &world.path, &length);
  const cairn_path path = world.path;
  const cairn_vec3* points = call.copy_of(path.points, path.point_count);
  push_whole(call.lua, path.point_count);
  lua_pushinteger(call.lua, status);
  lua_pushstring(call.lua,
                 status == CAIRN_ERROR_INVALID_ARGUMENT ? call.last_error() : cairn_status_text(status));
  call.push_points(points, path.point_count, true);
  if (!cairn_has_path(status)) return 4;
  lua_pushnumber(call.lua, path.cost);
  lua_pushnumber(call.lua, length);
  return 6;
}

int zone_line_of_sight(Call& call) {
  static const char* const names[] = {"radius", nullptr};
  const cairn_vec3 from = point_in_space(call, 1);
  const cairn_vec3 to = point_in_space(call, 4);
  const double radius = call.number_field(call.options(7, names), "radius", 0);
  bool clear = false;
  call.require(cairn_line_of_sight_with_radius(graph_of_zone(call), from, to, nullptr, radius, &clear));
  lua_pushboolean(call.lua, clear ? 1 : 0);
  return 1;
}

/// The crowd keeps the zone, which keeps the graph.
template <int (*make_crowd)(Call&)>
int crowd_on_zone(Call& call) {
  graph_of_zone(call);
  Call on_graph = call.on(*static_cast<World*>(lua_touserdata(call.lua, -1)));
  lua_pop(call.lua, 1);
  return make_crowd(on_graph);
}

const Function* level_scan_methods() {
  static const Function methods[] = {{"step", step_scan}, {"add_to", add_scan_to}, {nullptr, nullptr}};
  return methods;
}

const Function* zone_methods() {
  static const Function methods[] = {{"find_path", find_zone_path},
                                     {"line_of_sight", zone_line_of_sight},
                                     {"set_walls", set_zone_walls},
                                     {"add_node", add_zone_node},
                                     {"get_node_position", get_zone_node_position},
                                     {"new_crowd", crowd_on_zone<new_crowd>},
                                     {"load_crowd", crowd_on_zone<load_crowd>},
                                     {nullptr, nullptr}};
  return methods;
}

} // namespace

const Function* zone_functions() {
  static const Function functions[] = {{"new_scan", new_scan}, {"new_zone", new_zone}, {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
