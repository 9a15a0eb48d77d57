#include "objects.h"

namespace cairn_lua {
namespace {

int destroy_object(lua_State* lua) {
  static_cast<Object*>(luaL_checkudata(lua, 1, lua_tostring(lua, lua_upvalueindex(1))))->close();
  return 0;
}

int call_object_method(lua_State* lua) { return run_closure(lua, session_of_closure(lua).no_world, 2); }

} // namespace

Object& push_empty_object(const Call& call, const ObjectType& type) {
  lua_State* const lua = call.lua;
  Object& object = push_ring_member(call, type.name, call.session.objects, [&] {
    lua_newtable(lua);
    add_functions(lua, call.session, type.methods(), call_object_method);
    lua_pushstring(lua, type.name);
    lua_pushcclosure(lua, destroy_object, 1);
    lua_setfield(lua, -2, "destroy");
  });
  object.destroy = type.destroy;
  return object;
}

Object& push_dependent_object(const Call& call, const ObjectType& type) {
  Object& object = push_empty_object(call, type);
  if (&call.world != &call.session.graph) {
    lua_pushvalue(call.lua, 1);
    keep_in(call, lua_gettop(call.lua) - 1, "world");
  }
  object.places = call.world.places();
  return object;
}

int finish_object(const Call& call, cairn_status created) {
  call.require_of_context(created);
  call.encourage_collection();
  return 1;
}

void* handle_at(const Call& call, int index, const ObjectType& type) {
  void* handle = static_cast<Object*>(luaL_checkudata(call.lua, index, type.name))->handle;
  if (handle == nullptr) call.raise(lua_pushfstring(call.lua, "this %s has been destroyed", type.name));
  return handle;
}

void keep_in(const Call& call, int owner, const char* key) {
  lua_getfenv(call.lua, owner);
  lua_pushstring(call.lua, key);
  lua_pushvalue(call.lua, -3);
  lua_rawset(call.lua, -3);
  lua_pop(call.lua, 2);
}

void push_kept(const Call& call, int owner, const char* key) {
  lua_getfenv(call.lua, owner);
  lua_pushstring(call.lua, key);
  lua_rawget(call.lua, -2);
  lua_remove(call.lua, -2);
}

} // namespace cairn_lua
