// Worlds and the other handles as Lua objects.
#pragma once

#include <new>

#include "call.h"

namespace cairn_lua {

template <class Item>
int finalise_ring_member(lua_State* lua) {
  static_cast<Item*>(lua_touserdata(lua, 1))->retire();
  return 0;
}

/// Pushes a World or an Object without a handle, which is retired when it is collected. The first of a type
/// calls `push_index` for its `__index`.
template <class Item, class PushIndex>
Item& push_ring_member(const Call& call, const char* type_name, Item& ring, PushIndex push_index) {
  lua_State* const lua = call.lua;
  Item& item = *new (call.push_array<Item>(1)) Item();
  if (luaL_newmetatable(lua, type_name) != 0) {
    lua_pushcfunction(lua, finalise_ring_member<Item>);
    lua_setfield(lua, -2, "__gc");
    call.set_text("__metatable", type_name);
    push_index();
    lua_setfield(lua, -2, "__index");
  }
  lua_setmetatable(lua, -2);
  item.join(call.session, ring);
  lua_newtable(lua);
  lua_setfenv(lua, -2);
  return item;
}

/// A function that makes a world pushes an object, creates the handle in it, and returns `finish_world`.
World& push_empty_world(const Call& call);
/// `kind` chooses its methods; by default it is the world's own.
int finish_world(const Call& call, cairn_status created, const char* kind = nullptr);
/// Raises an error unless the value at a stack index is a world that has not been destroyed.
cairn_world* world_at(const Call& call, int index);

struct ObjectType {
  const char* name;
  /// Every type has `destroy` besides. Their arguments count from 1 after `self`, which is at stack index 1.
  const Function* (*methods)();
  void (*destroy)(void* handle);
};

template <class Handle, void (*destroy)(Handle*)>
void destroy_as(void* handle) {
  destroy(static_cast<Handle*>(handle));
}

/// A function that makes an object pushes an empty one, sets its handle, and returns `finish_object`.
Object& push_empty_object(const Call& call, const ObjectType& type);
int finish_object(const Call& call, cairn_status created);
/// Raises an error unless the value at a stack index is such an object, and has not been destroyed.
void* handle_at(const Call& call, int index, const ObjectType& type);

/// Pops a value, and keeps it alive for as long as the object or world at a stack index is. Nil lets go.
void keep_in(const Call& call, int owner, const char* key);
/// Pushes what `keep_in` was given, or nil.
void push_kept(const Call& call, int owner, const char* key);

/// For the world of the object whose method this is.
inline PlaceForm places_of(const Call& call, const ObjectType& type) {
  return static_cast<Object*>(luaL_checkudata(call.lua, 1, type.name))->places;
}

/// Pushes an empty object for the call's world, which it keeps from being collected.
Object& push_dependent_object(const Call& call, const ObjectType& type);

template <class Handle>
int new_dependent_object(const Call& call, const ObjectType& type,
                         cairn_status (*create)(cairn_world*, Handle**)) {
  Object& object = push_dependent_object(call, type);
  Handle* handle = nullptr;
  const cairn_status status = create(call.world.handle, &handle);
  object.handle = handle;
  // Only the call can say that its world is missing.
  call.require(status);
  return finish_object(call, status);
}

} // namespace cairn_lua
