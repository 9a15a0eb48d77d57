#include "queries.h"

#include <cmath>
#include <cstring>

#include "call_options.h"

namespace cairn_lua {
namespace {

int fill_flat(const Call& call, Listing listing, int list) {
  int length = 0;
  for (std::size_t at = listing.first; at < listing.first + listing.count && at < call.world.path.point_count;
       ++at) {
    const cairn_vec3 point = call.world.path.points[at];
    lua_pushnumber(call.lua, point.x);
    lua_rawseti(call.lua, list, ++length);
    lua_pushnumber(call.lua, point.y);
    lua_rawseti(call.lua, list, ++length);
    if (!call.world.path.three_dimensional) continue;
    lua_pushnumber(call.lua, point.z);
    lua_rawseti(call.lua, list, ++length);
  }
  return length;
}

/// Sets the `link` of the table on top of the stack, or clears one that an earlier path has left there.
void mark_link(const Call& call, std::size_t point, std::size_t& next_link, bool reused) {
  const cairn_path& path = call.world.path;
  const bool leaves_by_link = next_link < path.link_count && path.links[next_link].index == point;
  if (!leaves_by_link && !reused) return;
  const cairn_link_id id = leaves_by_link ? path.links[next_link++].id : 0;
  lua_pushliteral(call.lua, "link");
  leaves_by_link ? push_whole(call.lua, id) : lua_pushnil(call.lua);
  lua_rawset(call.lua, -3);
}

/// Building these tables is most of a short query's cost, so the keys are pushed once and copied.
int fill_with_tables(const Call& call, Listing listing, int list, bool reusing) {
  lua_State* const lua = call.lua;
  const cairn_path& path = call.world.path;
  lua_pushliteral(lua, "x");
  lua_pushliteral(lua, "y");
  lua_pushliteral(lua, "id");
  const bool with_z = path.three_dimensional;
  if (with_z) lua_pushliteral(lua, "z");
  const auto set = [&](int key, double value) {
    lua_pushvalue(lua, list + key);
    lua_pushnumber(lua, value);
    lua_rawset(lua, -3);
  };
  std::size_t next_link = 0;
  int length = 0;
  for (std::size_t at = listing.first; at < listing.first + listing.count; ++at) {
    if (reusing) lua_rawgeti(lua, list, length + 1);
    const bool reused = reusing && lua_istable(lua, -1);
    if (reusing && !reused) lua_pop(lua, 1);
    if (!reused) lua_createtable(lua, 0, listing.with_ids ? 3 : 2);
    if (at >= path.point_count) break;
    set(1, path.points[at].x);
    set(2, path.points[at].y);
    if (with_z) set(4, path.points[at].z);
    if (listing.with_ids && at - path.first_node_point < path.node_count) {
      lua_pushvalue(lua, list + 3);
      push_whole(lua, path.nodes[at - path.first_node_point]);
      lua_rawset(lua, -3);
    } else if (reused) {
      lua_pushvalue(lua, list + 3);
      lua_pushnil(lua);
      lua_rawset(lua, -3);
    }
    mark_link(call, at, next_link, reused);
    lua_rawseti(lua, list, ++length);
  }
  lua_settop(lua, list);
  return length;
}

/// 1 if it is absent, and 0 if it can be no side of a rectangle of cells.
int32_t rectangle_side(const Call& call, int table, const char* key) {
  const double longest = 65535;
  lua_getfield(call.lua, table, key);
  const double cells = lua_isnil(call.lua, -1) ? 1 : lua_tonumber(call.lua, -1);
  lua_pop(call.lua, 1);
  return cells >= 1 && cells <= longest && cells == std::floor(cells) ? static_cast<int32_t>(cells) : 0;
}

} // namespace

cairn_end QueryArguments::end_at(int index) const {
  const Call& call = call_;
  if (!lua_istable(call.lua, index) && lua_isuserdata(call.lua, index) == 0)
    call.raise(lua_pushfstring(call.lua, "an end must be {x =, y =} or {node =}, not %s",
                               luaL_typename(call.lua, index)));
  if (lua_istable(call.lua, index) && call.has_field(index, "node"))
    return cairn_end_node(Call::to_node(call.number_field(index, "node")));
  return cairn_end_at(cairn_vec3{call.number_field(index, "x"), call.number_field(index, "y"),
                                 places_.with_z ? call.number_field(index, "z", 0) : 0});
}

cairn_end QueryArguments::goal_at(int index) const {
  const cairn_end end = end_at(index);
  if (!lua_istable(call_.lua, index) || !places_.with_sides) return end;
  const int32_t width = rectangle_side(call_, index, "width");
  const int32_t height = rectangle_side(call_, index, "height");
  if (width == 1 && height == 1) return end;
  if (width != 0 && height != 0 && !call_.has_field(index, "node"))
    return cairn_end_rectangle(end.point, width, height);
  // It may be a game's own object, whose sides mean something else.
  if (!call_.world.told_of_goal_sides) {
    call_.world.told_of_goal_sides = true;
    call_.log("a goal's width and height are ignored unless they are whole numbers of cells, beside x and y");
  }
  return end;
}

cairn_end QueryArguments::adjusted(cairn_end end) const {
  if (end.kind == cairn_end_at(end.point).kind) end.kind = model_.kind;
  end.reach = model_.reach;
  return end;
}

cairn_end QueryArguments::take_end() {
  const int index = call_.index(next_);
  if (lua_istable(call_.lua, index) || lua_isuserdata(call_.lua, index) != 0) return ++next_, end_at(index);
  next_ += 2;
  return cairn_end_at(call_.point(next_ - 2));
}

cairn_end QueryArguments::take_goal() {
  return lua_istable(call_.lua, call_.index(next_)) ? goal_at(call_.index(next_++)) : take_end();
}

cairn_end* QueryArguments::take_goals(std::size_t& count) {
  lua_State* const lua = call_.lua;
  const int list = take_table();
  // Whatever is pushed must lie above the options, or it would be taken for them.
  if (lua_gettop(lua) < call_.index(next_)) lua_settop(lua, call_.index(next_));
  count = lua_objlen(lua, list);
  auto* ends = call_.push_array<cairn_end>(count);
  for (std::size_t at = 0; at < count; ++at, lua_pop(lua, 1)) {
    lua_rawgeti(lua, list, static_cast<int>(at + 1));
    ends[at] = goal_at(lua_gettop(lua));
  }
  return ends;
}

cairn_request QueryArguments::take_request(cairn_end start, cairn_end goal, unsigned kind,
                                           const char* const* own) {
  const Call& call = call_;
  const int options = options_ = request_options(call, next_, kind, own);
  if (options == 0) return cairn_request_defaults(start, goal);
  cairn_request request = cairn_request_defaults(model_, model_);
  read_options(call, options, kind, request, nullptr);
  model_ = request.start;
  request.start = adjusted(start);
  request.goal = adjusted(goal);
  request.filter = filter_field(call, options);
  request.smoother = smoother_with_id(call, call.number_field(options, "smooth_id", 0));
  return request;
}

void push_path(const Call& call, Listing listing, int options) {
  const bool flat = call.flag_field(options, "flat", false);
  const bool reusing = call.has_field(options, "into");
  if (reusing)
    lua_getfield(call.lua, options, "into");
  else
    lua_createtable(call.lua, static_cast<int>(listing.count * (flat ? 2 : 1)), 0);
  if (!lua_istable(call.lua, -1)) call.raise("the field 'into' must be a table");
  const int list = lua_gettop(call.lua);
  const int length = flat ? fill_flat(call, listing, list) : fill_with_tables(call, listing, list, reusing);
  if (reusing) call.cut_off_after(list, length);
}

void push_status(const Call& call, cairn_status status) {
  const bool has_cause = status == CAIRN_ERROR_INVALID_ARGUMENT ||
                         (call.world.handle == nullptr && &call.world != &call.session.no_world);
  lua_pushinteger(call.lua, status);
  lua_pushstring(call.lua, has_cause ? call.last_error() : cairn_status_text(status));
}

int push_answer(const Call& call, cairn_status status, int options, bool with_ids) {
  const cairn_path path = call.world.path;
  push_whole(call.lua, path.point_count);
  push_status(call, status);
  push_path(call, Listing{0, path.point_count, with_ids}, options);
  if (!cairn_has_path(status)) return 4;
  lua_pushnumber(call.lua, path.cost);
  lua_pushboolean(call.lua, path.approximate ? 1 : 0);
  return 6;
}

bool lists_ids(const cairn_world* world, const cairn_request& request) {
  return request.smoother == nullptr && is_of_kind(world, "graph");
}

} // namespace cairn_lua
