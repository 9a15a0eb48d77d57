// Nodes that follow game objects.
#include <cmath>

#include "call.h"

namespace cairn_lua {
namespace {

void track(const Call& call, cairn_node node, GameObject object, bool in_world) {
  if (!call.session.tracker.track(call.lua, node, object, in_world))
    call.log("the node will not follow its object: raise max_gameobject_nodes in pathfinder.init");
}

/// `index` is the object's place on the stack.
cairn_node add_tracked_node(const Call& call, int index, bool in_world) {
  Host& host = call.session.host;
  const GameObject object = host.acquire_object(call.lua, index);
  cairn_vec3 position = {0, 0, 0};
  host.locate_object(call.lua, object, in_world, position);
  cairn_node node = CAIRN_NO_NODE;
  if (call.succeeded(cairn_graph_add_node(call.world.handle, cairn_vec3{position.x, position.y, 0}, &node)))
    track(call, node, object, in_world);
  else
    host.release_object(call.lua, object);
  return node;
}

int add_gameobject_node(Call& call) {
  push_whole(call.lua, add_tracked_node(call, call.index(1), call.flag(2, false)));
  return 1;
}

/// Calls `visit(object_index, in_world)` for each `{object, in_world}` in the list, until it returns false.
template <class Visit>
void for_each_object(const Call& call, Visit visit) {
  lua_State* const lua = call.lua;
  const int list = call.table(1);
  const int top = lua_gettop(lua);
  bool going = true;
  for (int at = 1; going && static_cast<std::size_t>(at) <= lua_objlen(lua, list);
       ++at, lua_settop(lua, top)) {
    lua_rawgeti(lua, list, at);
    if (!lua_istable(lua, -1)) call.raise("each element must be a table: {object, use_world_position}");
    lua_rawgeti(lua, top + 1, 1);
    lua_rawgeti(lua, top + 1, 2);
    if (!lua_isnil(lua, -1) && !lua_isboolean(lua, -1)) call.raise("use_world_position must be a boolean");
    going = visit(top + 2, lua_toboolean(lua, -1) != 0);
  }
}

int add_gameobject_nodes(Call& call) {
  Host& host = call.session.host;
  // A first pass finds any fault while nothing has been added yet.
  for_each_object(call, [&](int object, bool /*in_world*/) {
    host.release_object(call.lua, host.acquire_object(call.lua, object));
    return true;
  });
  lua_newtable(call.lua);
  const int ids = lua_gettop(call.lua);
  int added = 0;
  for_each_object(call, [&](int object, bool in_world) {
    const cairn_node node = add_tracked_node(call, object, in_world);
    if (node == CAIRN_NO_NODE) return false;
    push_whole(call.lua, node);
    lua_rawseti(call.lua, ids, ++added);
    return true;
  });
  return 1;
}

int convert_gameobject_node(Call& call) {
  const cairn_node node = call.node(1);
  const bool in_world = call.flag(3, false);
  const GameObject object = call.session.host.acquire_object(call.lua, call.index(2));
  cairn_vec3 position = {0, 0, 0};
  if (call.succeeded(cairn_graph_get_node_position(call.world.handle, node, &position)))
    track(call, node, object, in_world);
  else
    call.session.host.release_object(call.lua, object);
  return 0;
}

int remove_gameobject_node(Call& call) {
  const cairn_node node = call.node(1);
  call.session.tracker.forget(call.lua, node);
  if (call.world.handle == nullptr || cairn_graph_contains(call.world.handle, node))
    call.succeeded(cairn_graph_remove_node(call.world.handle, node));
  return 0;
}

template <bool paused>
int set_paused(Call& call) {
  if (!call.session.tracker.set_paused(call.node(1), paused))
    call.log(lua_pushfstring(call.lua, "node %s follows no game object", Spelling(call.number(1)).text));
  return 0;
}

int gameobject_update(Call& call) {
  luaL_checktype(call.lua, call.index(1), LUA_TBOOLEAN);
  call.session.tracker.set_enabled(call.flag(1, true));
  return 0;
}

int set_update_frequency(Call& call) {
  const double hertz = call.number(1);
  if (!std::isfinite(hertz) || hertz < 0)
    call.raise("the frequency must be a finite number that is not negative");
  call.session.tracker.set_frequency(hertz);
  return 0;
}

} // namespace

const Function* game_object_functions() {
  static const Function functions[] = {{"add_gameobject_node", add_gameobject_node},
                                       {"add_gameobject_nodes", add_gameobject_nodes},
                                       {"convert_gameobject_node", convert_gameobject_node},
                                       {"remove_gameobject_node", remove_gameobject_node},
                                       {"pause_gameobject_node", set_paused<true>},
                                       {"resume_gameobject_node", set_paused<false>},
                                       {"gameobject_update", gameobject_update},
                                       {"set_update_frequency", set_update_frequency},
                                       {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
