// Listing, choosing and preparing plugins.
#include <initializer_list>

#include "call.h"

namespace cairn_lua {
namespace {

int plugins(Call& call) {
  lua_State* const lua = call.lua;
  lua_newtable(lua);
  cairn_plugin_info plugin;
  for (std::size_t index = 0; cairn_plugin_at(call.session.context, index, &plugin); ++index) {
    if (!call.has_field(-1, plugin.interface_name)) {
      lua_newtable(lua);
      lua_setfield(lua, -2, plugin.interface_name);
    }
    lua_getfield(lua, -1, plugin.interface_name);
    lua_pushstring(lua, plugin.name);
    lua_rawseti(lua, -2, static_cast<int>(lua_objlen(lua, -2) + 1));
    lua_pop(lua, 1);
  }
  return 1;
}

/// Every choice is checked before any is made, so a refusal changes nothing.
int use(Call& call) {
  lua_State* const lua = call.lua;
  const int table = call.table(1);
  call.living_world();
  for (const auto apply : {cairn_can_use, cairn_use}) {
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
      if (lua_type(lua, -2) != LUA_TSTRING)
        call.raise("the keys must be interface names, as in {search = \"astar\"}");
      const PluginChoice choice = read_choice(call, lua_gettop(lua));
      call.require(
          apply(call.world.handle, lua_tostring(lua, -2), choice.name, choice.options, choice.option_count));
    }
  }
  return 0;
}

int prepare(Call& call) {
  const uint64_t budget = call.given(1) ? call.count(1) : CAIRN_UNLIMITED;
  const std::size_t threads = call.given(2) ? call.count(2) : 1;
  if (call.world.handle == nullptr) call.log(call.last_error());
  const bool complete = cairn_prepare_on_threads(call.world.handle, budget, threads);
  cairn_search_state state = cairn_search_state();
  cairn_get_search_state(call.world.handle, &state);
  lua_pushboolean(call.lua, complete ? 1 : 0);
  lua_pushnumber(call.lua, complete ? 1
                                    : static_cast<double>(state.work_done) /
                                          static_cast<double>(state.work_in_all + 1));
  return 2;
}

int warm_up(Call& call) {
  return call.push_outcome(cairn_warm_up(call.world.handle, call.given(1) ? call.count(1) : 0));
}

} // namespace

PluginChoice read_choice(const Call& call, int value) {
  lua_State* const lua = call.lua;
  PluginChoice choice = PluginChoice();
  if (lua_type(lua, value) == LUA_TSTRING) choice.name = lua_tostring(lua, value);
  if (lua_istable(lua, value)) {
    for (lua_pushnil(lua); lua_next(lua, value) != 0; lua_pop(lua, 1)) {
      const char* word = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : nullptr;
      if (lua_type(lua, -2) != LUA_TSTRING) {
        choice.name = word;
        continue;
      }
      if (choice.option_count == PluginChoice::max_options ||
          (word == nullptr && lua_type(lua, -1) != LUA_TNUMBER))
        call.raise(
            lua_pushfstring(lua, "the option '%s' is not a known number or word", lua_tostring(lua, -2)));
      choice.options[choice.option_count++] =
          cairn_option{lua_tostring(lua, -2), word != nullptr ? 0 : lua_tonumber(lua, -1), word};
    }
  }
  if (choice.name == nullptr)
    call.raise("each plugin must be a name, or a table such as {\"lru\", capacity = 100}");
  return choice;
}

const Function* plugin_functions() {
  static const Function functions[] = {{"plugins", plugins}, {nullptr, nullptr}};
  return functions;
}

const Function* tuning_functions() {
  static const Function functions[] = {
      {"use", use}, {"prepare", prepare}, {"warm_up", warm_up}, {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
