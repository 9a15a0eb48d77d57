// What every world object can do, and the ways to get a graph or a baked world as one.
#include <cstring>

#include "objects.h"
#include "shapes.h"

namespace cairn_lua {
namespace {

int line_of_sight(Call& call) {
  static const char* const names[] = {"filter", "radius", nullptr};
  PlaceArguments places(call);
  const cairn_vec3 from = places.take();
  const cairn_vec3 to = places.take();
  const int options = call.options(places.next(), names);
  const cairn_filter filter = filter_field(call, options);
  if (call.has_field(options, "filter") && !call.world.told_of_sight_filter &&
      std::strcmp(cairn_world_kind(call.living_world()), "graph") == 0) {
    call.world.told_of_sight_filter = true;
    call.log("a filter has no effect on sight on a graph");
  }
  bool clear = false;
  if (call.has_field(options, "radius")) {
    const double radius = call.number_field(options, "radius");
    call.require(cairn_line_of_sight_with_radius(call.living_world(), from, to, &filter, radius, &clear));
  } else {
    clear = cairn_line_of_sight(call.living_world(), from, to, &filter);
  }
  lua_pushboolean(call.lua, clear ? 1 : 0);
  return 1;
}

int bake(Call& call) {
  const uint8_t* bytes = nullptr;
  std::size_t size = 0;
  call.require(cairn_bake(call.world.handle, &bytes, &size));
  lua_pushlstring(call.lua, reinterpret_cast<const char*>(call.copy_of(bytes, size)), size);
  return 1;
}

int get_kind(Call& call) {
  lua_pushstring(call.lua, cairn_world_kind(call.world.handle));
  return 1;
}

int destroy(Call& call) {
  call.world.close();
  return 0;
}

int new_graph(Call& call) {
  static const char* const names[] = {"graph", "search", "spatial", "cache", nullptr};
  const int table = call.options(1, names);
  cairn_graph_options options = cairn_graph_defaults();
  options.graph = call.text_field(table, "graph");
  options.search = call.text_field(table, "search");
  options.spatial = call.text_field(table, "spatial");
  options.cache = call.text_field(table, "cache");
  return finish_world(call,
                      cairn_graph_create(call.session.context, &options, &push_empty_world(call).handle));
}

int load(Call& call) {
  std::size_t size = 0;
  const char* bytes = luaL_checklstring(call.lua, call.index(1), &size);
  const char* search = luaL_optstring(call.lua, call.index(2), nullptr);
  return finish_world(call, cairn_load(call.session.context, reinterpret_cast<const uint8_t*>(bytes), size,
                                       search, &push_empty_world(call).handle));
}

} // namespace

void push_world_info(const Call& call) {
  std::size_t components = 0;
  call.require(cairn_label_components(call.world.handle, &components));
  const char* kind = cairn_world_kind(call.world.handle);
  lua_newtable(call.lua);
  call.set_text("kind", kind);
  call.set_count("components", components);
  if (call.world.file.origin_x == 0 && call.world.file.origin_y == 0) return;
  call.set_number("origin_x", call.world.file.origin_x);
  call.set_number("origin_y", call.world.file.origin_y);
}

const Function* world_methods() {
  static const Function methods[] = {{"line_of_sight", line_of_sight},
                                     {"bake", bake},
                                     {"get_kind", get_kind},
                                     {"destroy", destroy},
                                     {nullptr, nullptr}};
  return methods;
}

const Function* world_functions() {
  static const Function functions[] = {
      {"new_graph", new_graph}, {"new_grid", new_grid}, {"new_mesh", new_mesh}, {"new_level", new_level},
      {"load", load},           {"open", open_file},    {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
