#include "call.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cairn_lua {
namespace {

/// Its address is where the registry holds a copy that has just been made.
char newest_copy_key;

struct PlainCopy {
  void* data;
  std::size_t bytes;
};

/// A protected call has no results, so the value goes by way of the registry.
int register_copy(lua_State* lua) {
  const PlainCopy& plain = *static_cast<const PlainCopy*>(lua_touserdata(lua, 1));
  lua_pushlightuserdata(lua, &newest_copy_key);
  std::memcpy(lua_newuserdata(lua, plain.bytes), plain.data, plain.bytes);
  lua_rawset(lua, LUA_REGISTRYINDEX);
  return 0;
}

} // namespace

int Call::run(const Function& function) {
  const int results = function.run(*this);
  log_notice(lua, session);
  return results;
}

std::size_t Call::count(int argument) const {
  const double value = number(argument);
  if (!(value >= 0)) luaL_argerror(lua, index(argument), "must be a number that is not negative");
  return static_cast<std::size_t>(std::min(value, static_cast<double>(CAIRN_NO_NODE)));
}

FrameBudget Call::budget(int argument) const {
  static const char* const names[] = {"ms", nullptr};
  if (!lua_istable(lua, index(argument))) return FrameBudget{count(argument), -1};
  const double milliseconds = number_field(options(argument, names), "ms");
  if (!std::isfinite(milliseconds) || milliseconds < 0)
    raise("ms must be a finite number that is not negative");
  return FrameBudget{0, milliseconds};
}

bool Call::flag(int argument, bool preset) const {
  if (!given(argument)) return preset;
  luaL_checktype(lua, index(argument), LUA_TBOOLEAN);
  return lua_toboolean(lua, index(argument)) != 0;
}

int Call::table(int argument) const {
  luaL_checktype(lua, index(argument), LUA_TTABLE);
  return index(argument);
}

uint64_t Call::to_id(double id) { return id >= 1 && id < 1e16 ? static_cast<uint64_t>(id) : 0; }

int Call::options(int argument, const char* const* names) const {
  return given(argument) ? check_keys(table(argument), names) : 0;
}

int Call::added_options(int argument, const char* const* names) const {
  if (lua_istable(lua, index(argument))) return options(argument, names);
  if (given(argument)) log("ignored options that are not a table");
  return 0;
}

int Call::check_keys(int table, const char* const* names) const {
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    const char* key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : luaL_typename(lua, -2);
    const char* const* name = names;
    while (*name != nullptr && std::strcmp(*name, key) != 0) ++name;
    if (*name == nullptr) raise(lua_pushfstring(lua, "there is no option '%s'", key));
  }
  return table;
}

bool Call::has_field(int table, const char* key) const {
  if (table == 0) return false;
  lua_getfield(lua, table, key);
  const bool present = !lua_isnil(lua, -1);
  lua_pop(lua, 1);
  return present;
}

double Call::number_field(int table, const char* key) const {
  lua_getfield(lua, table, key);
  if (lua_isnumber(lua, -1) == 0)
    raise(lua_pushfstring(lua, "the field '%s' must be a number, not %s", key, luaL_typename(lua, -1)));
  const double value = lua_tonumber(lua, -1);
  lua_pop(lua, 1);
  return value;
}

double Call::number_field(int table, const char* key, double preset) const {
  return has_field(table, key) ? number_field(table, key) : preset;
}

std::size_t Call::count_field(int table, const char* key) const {
  const double value = number_field(table, key);
  if (!(value >= 0)) raise(lua_pushfstring(lua, "the field '%s' must not be negative", key));
  return static_cast<std::size_t>(std::min(value, static_cast<double>(CAIRN_NO_NODE)));
}

const char* Call::text_field(int table, const char* key) const {
  if (table == 0) return nullptr;
  lua_pushstring(lua, key);
  lua_rawget(lua, table);
  if (!lua_isnil(lua, -1) && lua_type(lua, -1) != LUA_TSTRING)
    raise(lua_pushfstring(lua, "the field '%s' must be a string, not %s", key, luaL_typename(lua, -1)));
  const char* text = lua_tostring(lua, -1);
  lua_pop(lua, 1);
  return text;
}

bool Call::flag_field(int table, const char* key, bool preset) const {
  if (table == 0) return preset;
  lua_getfield(lua, table, key);
  if (!lua_isnil(lua, -1) && !lua_isboolean(lua, -1))
    raise(lua_pushfstring(lua, "the field '%s' must be a boolean, not %s", key, luaL_typename(lua, -1)));
  const bool value = lua_isnil(lua, -1) ? preset : lua_toboolean(lua, -1) != 0;
  lua_pop(lua, 1);
  return value;
}

cairn_vec3* Call::point_list(int argument, std::size_t& size) const {
  return list<cairn_vec3>(argument, size, [this](int point) {
    return cairn_vec3{number_field(point, "x"), number_field(point, "y"), 0};
  });
}

void Call::set_number(const char* key, double value) const {
  lua_pushnumber(lua, value);
  lua_setfield(lua, -2, key);
}

void Call::set_flag(const char* key, bool value) const {
  lua_pushboolean(lua, value ? 1 : 0);
  lua_setfield(lua, -2, key);
}

void Call::set_text(const char* key, const char* value) const {
  lua_pushstring(lua, value);
  lua_setfield(lua, -2, key);
}

void Call::set_vector(const char* key, cairn_vec3 value) const {
  session.host.push_vector3(lua, value);
  lua_setfield(lua, -2, key);
}

void Call::push_point(cairn_vec3 point) const {
  lua_createtable(lua, 0, 2);
  set_number("x", point.x);
  set_number("y", point.y);
}

const void* Call::keep(const void* items, std::size_t bytes) const {
  // Lua's allocation may run a finaliser that spoils the view, so a plain copy comes first.
  PlainCopy plain = {std::malloc(bytes + 1), bytes};
  if (plain.data == nullptr) raise("there is not enough memory");
  if (bytes > 0) std::memcpy(plain.data, items, bytes);
  const bool failed = lua_cpcall(lua, register_copy, &plain) != 0;
  std::free(plain.data);
  if (failed) lua_error(lua);
  lua_pushlightuserdata(lua, &newest_copy_key);
  lua_rawget(lua, LUA_REGISTRYINDEX);
  lua_pushlightuserdata(lua, &newest_copy_key);
  lua_pushnil(lua);
  lua_rawset(lua, LUA_REGISTRYINDEX);
  return lua_touserdata(lua, -1);
}

void Call::push_points(const cairn_vec3* points, std::size_t count, bool with_z) const {
  lua_createtable(lua, static_cast<int>(count), 0);
  for (std::size_t at = 0; at < count; ++at) {
    push_point(points[at]);
    if (with_z) set_number("z", points[at].z);
    lua_rawseti(lua, -2, static_cast<int>(at + 1));
  }
}

void Call::push_ids(const uint64_t* ids, std::size_t count) const {
  ids = copy_of(ids, count);
  lua_createtable(lua, static_cast<int>(count), 0);
  for (std::size_t at = 0; at < count; ++at) {
    push_whole(lua, ids[at]);
    lua_rawseti(lua, -2, static_cast<int>(at + 1));
  }
}

void Call::cut_off_after(int list, int length) const {
  for (int stale = static_cast<int>(lua_objlen(lua, list)); stale > length; --stale) {
    lua_pushnil(lua);
    lua_rawseti(lua, list, stale);
  }
}

void Call::encourage_collection() const {
  const int nominal_kilobytes = 256;
  step_collector(lua, nominal_kilobytes, session.unswept_kilobytes);
}

void Call::log(const char* cause) const {
  session.host.log(lua, lua_pushfstring(lua, "pathfinder.%s: %s", name_, cause));
  lua_pop(lua, 1);
}

void Call::raise(const char* cause) const {
  luaL_error(lua, "pathfinder.%s: %s", name_, cause);
  std::abort(); // luaL_error does not return.
}

const char* Call::last_error() const {
  if (world.handle != nullptr || &world == &session.no_world) return cairn_last_error(session.context);
  return &world == &session.graph ? "there is no graph; call pathfinder.init first"
                                  : "this world has been destroyed";
}

bool Call::succeeded(cairn_status status) const {
  if (status < 0) log(last_error());
  return status >= 0;
}

int Call::push_outcome(cairn_status status) const {
  lua_pushboolean(lua, succeeded(status) ? 1 : 0);
  return 1;
}

void Call::require(cairn_status status) const {
  if (status < 0) raise(last_error());
}

void Call::require_of_context(cairn_status status) const {
  if (status < 0) raise(cairn_last_error(session.context));
}

cairn_world* Call::living_world() const {
  if (world.handle == nullptr) raise(last_error());
  return world.handle;
}

} // namespace cairn_lua
