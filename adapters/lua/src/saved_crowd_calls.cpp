// Saving a crowd as a string, and loading one with its beliefs.
#include "callbacks.h"
#include "crowds.h"

namespace cairn_lua {
namespace {

/// Pushes the one object that stands for a loaded belief. `known` is the stack index of a table of them.
void push_loaded_belief(const Call& call, int known, cairn_world* handle) {
  lua_State* const lua = call.lua;
  lua_pushlightuserdata(lua, handle);
  lua_rawget(lua, known);
  if (!lua_isnil(lua, -1)) return;
  lua_pop(lua, 1);
  World& belief = push_empty_world(call);
  lua_pushvalue(lua, 1);
  keep_in(call, lua_gettop(lua) - 1, "scene");
  const cairn_status adopted = cairn_belief_adopt(handle);
  if (adopted >= 0) belief.handle = handle;
  finish_world(call, adopted);
  lua_pushlightuserdata(lua, handle);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, known);
}

/// The crowd is on top of the stack. No script has it yet, so no finaliser can spoil its view.
void keep_loaded_beliefs(const Call& call, cairn_crowd* crowd) {
  const int owner = lua_gettop(call.lua);
  lua_newtable(call.lua);
  const cairn_agent_position* agents = nullptr;
  std::size_t count = 0;
  call.require(cairn_crowd_get_positions(crowd, &agents, &count));
  for (std::size_t at = 0; at < count; ++at) {
    cairn_agent_options options = cairn_agent_defaults();
    call.require(cairn_crowd_get_options(crowd, agents[at].agent, &options));
    if (options.belief == nullptr) continue;
    push_loaded_belief(call, owner + 1, options.belief);
    keep_companion(call, owner, agents[at].agent, "belief");
  }
  lua_settop(call.lua, owner);
}

} // namespace

int save_crowd(Call& call) {
  cairn_crowd* crowd = crowd_of(call);
  const uint8_t* bytes = nullptr;
  std::size_t size = 0;
  call.require(with_callbacks(call, [&] { return cairn_crowd_save(crowd, &bytes, &size); }));
  crowd_of(call); // A callback may have destroyed it, and the bytes with it.
  lua_pushlstring(call.lua, reinterpret_cast<const char*>(call.copy_of(bytes, size)), size);
  return 1;
}

int load_crowd(Call& call) {
  luaL_checktype(call.lua, call.index(1), LUA_TSTRING);
  std::size_t size = 0;
  const auto* bytes = reinterpret_cast<const uint8_t*>(lua_tolstring(call.lua, call.index(1), &size));
  Object& object = push_dependent_object(call, crowd_type());
  cairn_crowd* crowd = nullptr;
  call.require(with_callbacks(call, [&] {
    const cairn_status status = cairn_crowd_load(call.world.handle, bytes, size, &crowd);
    object.handle = crowd;
    return status;
  }));
  keep_loaded_beliefs(call, crowd);
  call.encourage_collection();
  return 1;
}

} // namespace cairn_lua
