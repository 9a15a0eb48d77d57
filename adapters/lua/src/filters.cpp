// Tags, and the options that hold them. A script numbers its tags from 1.
#include <cstring>

#include "call.h"

namespace cairn_lua {
namespace {

unsigned tag_at(const Call& call, int index) {
  const double tag = lua_type(call.lua, index) == LUA_TNUMBER ? lua_tonumber(call.lua, index) : 0;
  if (!(tag >= 1 && tag <= CAIRN_TAG_COUNT) || tag != static_cast<int>(tag))
    call.raise("a tag must be a whole number from 1 to 16");
  return static_cast<unsigned>(tag) - 1;
}

} // namespace

cairn_tags read_tags(const Call& call, int value) {
  if (lua_isnoneornil(call.lua, value)) return 0;
  if (!lua_istable(call.lua, value)) return static_cast<cairn_tags>(1U << tag_at(call, value));
  unsigned tags = 0;
  for (lua_pushnil(call.lua); lua_next(call.lua, value) != 0; lua_pop(call.lua, 1))
    tags |= 1U << tag_at(call, -1);
  return static_cast<cairn_tags>(tags);
}

cairn_tags tags_field(const Call& call, int table, const char* key) {
  lua_getfield(call.lua, table, key);
  const cairn_tags tags = read_tags(call, lua_gettop(call.lua));
  lua_pop(call.lua, 1);
  return tags;
}

void push_tags(const Call& call, cairn_tags tags) {
  lua_newtable(call.lua);
  int listed = 0;
  for (int tag = 0; tag < CAIRN_TAG_COUNT; ++tag) {
    if ((tags >> tag & 1) == 0) continue;
    lua_pushinteger(call.lua, tag + 1);
    lua_rawseti(call.lua, -2, ++listed);
  }
}

cairn_link_options link_options(const Call& call, int argument) {
  static const char* const names[] = {"tags", "crossing", nullptr};
  return link_fields(call, call.added_options(argument, names));
}

cairn_link_options link_fields(const Call& call, int table) {
  cairn_link_options options = cairn_link_options();
  if (table != 0) options.tags = tags_field(call, table, "tags");
  const char* const name = call.text_field(table, "crossing");
  while (name != nullptr && std::strcmp(name, cairn_crossing_name(options.crossing)) != 0)
    if (cairn_crossing_name(++options.crossing) == nullptr)
      call.raise(lua_pushfstring(call.lua, "crossing must be walk, instant or manual, not '%s'", name));
  return options;
}

cairn_filter filter_field(const Call& call, int options) {
  static const char* const names[] = {"exclude", "weigh", nullptr};
  lua_State* const lua = call.lua;
  cairn_filter filter = cairn_filter_defaults();
  if (!call.has_field(options, "filter")) return filter;
  lua_getfield(lua, options, "filter");
  if (!lua_istable(lua, -1))
    call.raise("the filter must be a table, such as {exclude = {1}, weigh = {[2] = 3}}");
  const int table = call.check_keys(lua_gettop(lua), names);
  filter.exclude = tags_field(call, table, "exclude");
  lua_getfield(lua, table, "weigh");
  if (!lua_isnil(lua, -1)) {
    if (!lua_istable(lua, -1)) call.raise("the filter's 'weigh' must be a table of factors by tag");
    for (lua_pushnil(lua); lua_next(lua, table + 1) != 0; lua_pop(lua, 1))
      filter.weigh[tag_at(call, -2)] = lua_tonumber(lua, -1);
  }
  lua_pop(lua, 2);
  return filter;
}

} // namespace cairn_lua
