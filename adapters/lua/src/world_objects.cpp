// Worlds as Lua objects: their life, and the dispatch of their methods.
#include <cstring>
#include <initializer_list>

#include "objects.h"

namespace cairn_lua {
namespace {

const char* const world_type = "pathfinder.World";

/// The methods of one kind of world, besides those that all have.
struct WorldKind {
  const char* name;
  const Function* (*methods[5])();
};

const WorldKind world_kinds[] = {
    {"graph", {graph_methods, graph_functions, path_functions, index_functions, flood_functions}},
    {"grid", {grid_methods, flood_functions}},
    {"tilemap", {grid_methods, flood_functions, tilemap_methods}},
    {"mesh", {mesh_methods, level_methods, scene_methods, flood_functions}},
};

int call_method(lua_State* lua) {
  return run_closure(lua, *static_cast<World*>(luaL_checkudata(lua, 1, world_type)), 2);
}

/// A world's methods are the metatable of its environment, so that all kinds can share one of their own.
int look_up_method(lua_State* lua) {
  lua_getfenv(lua, 1);
  if (lua_getmetatable(lua, -1) == 0) return 0;
  lua_pushvalue(lua, 2);
  lua_rawget(lua, -2);
  return 1;
}

void push_methods(const Call& call, const char* kind_name) {
  lua_State* const lua = call.lua;
  luaL_getmetatable(lua, world_type);
  if (!call.has_field(-1, kind_name)) {
    lua_newtable(lua);
    for (const Function* shared : {world_methods(), tuning_functions(), statistics_functions(),
                                   follower_functions(), query_functions(), queue_functions()})
      add_functions(lua, call.session, shared, call_method);
    for (const WorldKind& kind : world_kinds)
      for (const auto methods : kind.methods)
        if (methods != nullptr && std::strcmp(kind.name, kind_name) == 0)
          add_functions(lua, call.session, methods(), call_method);
    lua_setfield(lua, -2, kind_name);
  }
  lua_getfield(lua, -1, kind_name);
  lua_remove(lua, -2);
}

} // namespace

World& push_empty_world(const Call& call) {
  return push_ring_member(call, world_type, call.session.graph,
                          [&] { lua_pushcfunction(call.lua, look_up_method); });
}

int finish_world(const Call& call, cairn_status created, const char* kind) {
  call.require_of_context(created);
  World& world = *static_cast<World*>(lua_touserdata(call.lua, -1));
  if (cairn_level_get_options(world.handle, nullptr)) world.file.three_dimensional = true;
  if (kind == nullptr) kind = cairn_world_kind(world.handle);
  lua_getfenv(call.lua, -1);
  push_methods(call, kind);
  lua_setmetatable(call.lua, -2);
  lua_pop(call.lua, 1);
  call.encourage_collection();
  return 1;
}

cairn_world* world_at(const Call& call, int index) {
  cairn_world* handle = static_cast<World*>(luaL_checkudata(call.lua, index, world_type))->handle;
  if (handle == nullptr) call.raise("that world has been destroyed");
  return handle;
}

} // namespace cairn_lua
