// `pathfinder.open`. The engine knows the options, so they are passed on whatever their names.
#include <cstring>

#include "objects.h"

namespace cairn_lua {
namespace {

/// Items that view Lua's strings, each of which is kept from being collected until the call ends.
template <class Item>
class Gathered {
public:
  explicit Gathered(const Call& call) : call_(call) {
    lua_newtable(call.lua);
    keeper_ = lua_gettop(call.lua);
  }

  /// The string at a stack index. Only `size` lets it hold a zero.
  const char* text(int index, const char* what, std::size_t* size = nullptr) {
    lua_State* const lua = call_.lua;
    if (lua_type(lua, index) != LUA_TSTRING)
      call_.raise(lua_pushfstring(lua, "%s must be a string, not %s", what, luaL_typename(lua, index)));
    std::size_t length = 0;
    const char* const found = lua_tolstring(lua, index, &length);
    if (size != nullptr) *size = length;
    if (size == nullptr && std::strlen(found) != length)
      call_.raise(lua_pushfstring(lua, "%s must not hold a zero byte", what));
    lua_pushvalue(lua, index);
    keep();
    return found;
  }

  void add(const Item& item) {
    if (count == capacity_) {
      capacity_ = 2 * capacity_ + 8;
      Item* const larger = call_.push_array<Item>(capacity_);
      keep();
      for (std::size_t at = 0; at < count; ++at) larger[at] = items[at];
      items = larger;
    }
    items[count++] = item;
  }

  Item* items = nullptr;
  std::size_t count = 0;

private:
  void keep() { lua_rawseti(call_.lua, keeper_, ++kept_); }

  const Call& call_;
  int keeper_ = 0;
  int kept_ = 0;
  std::size_t capacity_ = 0;
};

/// The value is on top of the stack.
void gather_value(const Call& call, const char* name, Gathered<cairn_option>& options) {
  if (lua_type(call.lua, -1) == LUA_TNUMBER)
    options.add(cairn_option{name, lua_tonumber(call.lua, -1), nullptr});
  else
    options.add(cairn_option{name, 0, options.text(-1, name)});
}

void gather_options(const Call& call, int table, Gathered<cairn_option>& options) {
  lua_State* const lua = call.lua;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    const char* const name = options.text(-2, "an option's name");
    if (std::strcmp(name, "bytes") == 0 || std::strcmp(name, "files") == 0) continue;
    if (!lua_istable(lua, -1)) {
      gather_value(call, name, options);
      continue;
    }
    const int list = lua_gettop(lua);
    const int length = static_cast<int>(lua_objlen(lua, list));
    int entries = 0;
    for (lua_pushnil(lua); lua_next(lua, list) != 0; lua_pop(lua, 1)) ++entries;
    if (length == 0 || entries != length)
      call.raise(lua_pushfstring(lua, "%s must be a value, or a list of one or more", name));
    for (int at = 1; at <= length; ++at, lua_pop(lua, 1)) {
      lua_rawgeti(lua, list, at);
      gather_value(call, name, options);
    }
  }
}

/// Pops the file's bytes.
void gather_file(const Call& call, const char* name, Gathered<cairn_file>& files) {
  std::size_t size = 0;
  const char* const bytes = files.text(-1, "a file's bytes", &size);
  files.add(cairn_file{name, bytes, size});
  lua_pop(call.lua, 1);
}

void gather_files(const Call& call, int table, const char* path, Gathered<cairn_file>& files) {
  lua_State* const lua = call.lua;
  lua_getfield(lua, table, "bytes");
  gather_file(call, path, files);
  lua_getfield(lua, table, "files");
  if (lua_isnil(lua, -1)) return;
  if (!lua_istable(lua, -1)) call.raise("the field 'files' must be a table of bytes by name");
  for (lua_pushnil(lua); lua_next(lua, -2) != 0;) gather_file(call, files.text(-2, "a file's name"), files);
}

} // namespace

int open_file(Call& call) {
  const int table = call.given(2) ? call.table(2) : 0;
  lua_settop(call.lua, call.index(2));
  Gathered<cairn_option> options(call);
  Gathered<cairn_file> files(call);
  const char* const path = files.text(call.index(1), "the path");
  if (table != 0) gather_options(call, table, options);
  if (call.has_field(table, "bytes") || call.has_field(table, "files"))
    gather_files(call, table, path, files);

  World& world = push_empty_world(call);
  cairn_context* const context = call.session.context;
  const cairn_status status =
      files.count > 0
          ? cairn_open_bytes(context, files.items, files.count, options.items, options.count, &world.handle)
          : cairn_open(context, path, options.items, options.count, &world.handle);
  if (status >= 0) {
    cairn_get_file_info(world.handle, &world.file);
    return finish_world(call, status);
  }
  // The notices may explain it, and the log may run a script that fails in another way.
  const char* const cause = lua_pushfstring(call.lua, "%s", cairn_last_error(context));
  log_notice(call.lua, call.session);
  call.raise(cause);
}

} // namespace cairn_lua
