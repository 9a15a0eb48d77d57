// Grids. An edit returns whether it was made, and logs why if it was not.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "grids.h"
#include "objects.h"

namespace cairn_lua {
namespace {

/// As `to_cell`, but -1 may be a cell of a map with an origin.
int32_t cell_argument(const Call& call, int argument) {
  const double coordinate = call.number(argument);
  return std::abs(coordinate) < 1e9 ? to_cell(coordinate) : -1000000000;
}

cairn_cell_rect area_arguments(const Call& call) {
  return cairn_cell_rect{cell_argument(call, 1), cell_argument(call, 2),
                         call.given(4) ? to_cell(call.number(4)) : 1,
                         call.given(5) ? to_cell(call.number(5)) : 1};
}

[[noreturn]] void refuse_diagonal(const Call& call) {
  lua_pushfstring(call.lua, "diagonal must be one of %s", cairn_diagonal_name(0));
  for (int32_t rule = 1; cairn_diagonal_name(rule) != nullptr; ++rule)
    lua_pushfstring(call.lua, "%s, %s", lua_tostring(call.lua, -1), cairn_diagonal_name(rule));
  call.raise(lua_tostring(call.lua, -1));
}

void read_rules(const Call& call, int table, cairn_grid_rules& rules) {
  if (const char* name = call.text_field(table, "diagonal")) {
    for (rules.diagonal = 0; std::strcmp(name, cairn_diagonal_name(rules.diagonal)) != 0; ++rules.diagonal)
      if (rules.diagonal == CAIRN_DIAGONAL_NEVER) refuse_diagonal(call);
  }
  rules.diagonal_cost = call.number_field(table, "diagonal_cost", rules.diagonal_cost);
}

int set_blocked(Call& call) {
  return call.push_outcome(
      cairn_grid_set_blocked(call.world.handle, area_arguments(call), call.flag(3, true)));
}

int set_cost(Call& call) {
  return call.push_outcome(cairn_grid_set_cost(call.world.handle, area_arguments(call), call.number(3)));
}

int set_tags(Call& call) {
  const cairn_tags tags = read_tags(call, call.index(3));
  return call.push_outcome(cairn_grid_set_tags(call.world.handle, area_arguments(call), tags));
}

int get_tags(Call& call) {
  cairn_tags tags = 0;
  call.require(cairn_grid_get_tags(call.world.handle, cell_argument(call, 1), cell_argument(call, 2), &tags));
  push_tags(call, tags);
  return 1;
}

int set_rows(Call& call) {
  const Cells cells = read_rows(call, call.table(3));
  const cairn_cell_rect area = {cell_argument(call, 1), cell_argument(call, 2), cells.area.width,
                                cells.area.height};
  return call.push_outcome(cairn_grid_set_cells(call.world.handle, area, cells.blocked, cells.count));
}

int set_rules(Call& call) {
  static const char* const names[] = {"diagonal", "diagonal_cost", nullptr};
  cairn_grid_info info = cairn_grid_info();
  cairn_grid_get_info(call.world.handle, &info);
  read_rules(call, call.options(1, names), info.rules);
  return call.push_outcome(cairn_grid_set_rules(call.world.handle, info.rules));
}

int add_grid_link(Call& call) {
  cairn_grid_link link = cairn_grid_link_defaults(cell_argument(call, 1), cell_argument(call, 2),
                                                  cell_argument(call, 3), cell_argument(call, 4));
  link.two_way = call.flag(5, true);
  link.has_cost = call.given(6);
  if (link.has_cost) link.cost = call.number(6);
  const cairn_link_options options = link_options(call, 7);
  link.tags = options.tags;
  link.crossing = options.crossing;
  cairn_link_id id = 0;
  call.succeeded(cairn_grid_add_link(call.world.handle, &link, &id)) ? push_whole(call.lua, id)
                                                                     : lua_pushnil(call.lua);
  return 1;
}

int remove_grid_link(Call& call) {
  return call.push_outcome(cairn_grid_remove_link(call.world.handle, call.id(1)));
}

int get_cell(Call& call) {
  bool blocked = false;
  double cost = 0;
  call.require(cairn_grid_get_cell(call.world.handle, cell_argument(call, 1), cell_argument(call, 2),
                                   &blocked, &cost));
  lua_pushboolean(call.lua, blocked ? 1 : 0);
  lua_pushnumber(call.lua, cost);
  return 2;
}

int get_size(Call& call) {
  cairn_grid_info info = cairn_grid_info();
  call.require(cairn_grid_get_info(call.world.handle, &info));
  lua_pushinteger(call.lua, info.width);
  lua_pushinteger(call.lua, info.height);
  return 2;
}

int get_grid_info(Call& call) {
  cairn_grid_info info = cairn_grid_info();
  call.require(cairn_grid_get_info(call.world.handle, &info));
  push_world_info(call);
  call.set_count("width", info.width);
  call.set_count("height", info.height);
  call.set_count("free_cells", info.free_cells);
  if (info.links > 0) call.set_count("links", info.links);
  call.set_text("diagonal", cairn_diagonal_name(info.rules.diagonal));
  call.set_number("diagonal_cost", info.rules.diagonal_cost);
  return 1;
}

} // namespace

int32_t to_cell(double coordinate) {
  return std::abs(coordinate) < 1e9 ? static_cast<int32_t>(std::floor(coordinate + 0.5)) : -1;
}

cairn_grid_options read_grid_options(const Call& call, int table, int32_t width, int32_t height) {
  cairn_grid_options options = cairn_grid_defaults(width, height);
  read_rules(call, table, options.rules);
  options.search = call.text_field(table, "search");
  options.cache = call.text_field(table, "cache");
  return options;
}

Cells read_rows(const Call& call, int list) {
  lua_State* const lua = call.lua;
  const int height = lua_istable(lua, list) ? static_cast<int>(lua_objlen(lua, list)) : 0;
  const auto row = [&](int y, std::size_t& length) {
    lua_rawgeti(lua, list, y + 1);
    const char* text = lua_type(lua, -1) == LUA_TSTRING ? lua_tolstring(lua, -1, &length) : nullptr;
    lua_pop(lua, 1);
    return text;
  };
  std::size_t width = 0;
  if (height == 0 || row(0, width) == nullptr ||
      std::max(width, static_cast<std::size_t>(height)) > CAIRN_GRID_MAX_SIDE)
    call.raise(lua_pushfstring(lua, "the rows must be a list of strings, at most %d by %d",
                               CAIRN_GRID_MAX_SIDE, CAIRN_GRID_MAX_SIDE));
  auto* blocked = call.push_array<uint8_t>(width * static_cast<std::size_t>(height));
  std::size_t count = 0;
  for (int y = 0; y < height; ++y) {
    std::size_t length = 0;
    const char* text = row(y, length);
    if (text == nullptr || length != width)
      call.raise(lua_pushfstring(lua, "row %d is not a string as long as the first", y + 1));
    if (std::strspn(text, ".0#1") != width)
      call.raise(lua_pushfstring(lua, "row %d may hold only . or 0 for free, and # or 1 for blocked", y + 1));
    for (std::size_t x = 0; x < width; ++x) blocked[count++] = text[x] == '#' || text[x] == '1' ? 1 : 0;
  }
  return Cells{{0, 0, static_cast<int32_t>(width), height}, blocked, count};
}

int new_grid(Call& call) {
  static const char* const names[] = {"width",         "height", "rows",  "diagonal",
                                      "diagonal_cost", "search", "cache", nullptr};
  call.table(1);
  const int table = call.options(1, names);
  const bool has_rows = call.has_field(table, "rows");
  lua_getfield(call.lua, table, "rows");
  const Cells cells = has_rows ? read_rows(call, lua_gettop(call.lua)) : Cells();
  const auto side = [&](const char* key, int32_t of_rows) {
    return has_rows && !call.has_field(table, key) ? of_rows : to_cell(call.number_field(table, key));
  };
  const cairn_grid_options options =
      read_grid_options(call, table, side("width", cells.area.width), side("height", cells.area.height));

  World& world = push_empty_world(call);
  cairn_status status = cairn_grid_create(call.session.context, &options, &world.handle);
  if (status >= 0 && has_rows)
    status = cairn_grid_set_cells(world.handle, cells.area, cells.blocked, cells.count);
  return finish_world(call, status);
}

const Function* grid_methods() {
  static const Function methods[] = {{"set_blocked", set_blocked},
                                     {"set_rows", set_rows},
                                     {"set_cost", set_cost},
                                     {"set_rules", set_rules},
                                     {"get_cell", get_cell},
                                     {"get_size", get_size},
                                     {"set_tags", set_tags},
                                     {"get_tags", get_tags},
                                     {"get_info", get_grid_info},
                                     {"add_link", add_grid_link},
                                     {"remove_link", remove_grid_link},
                                     {nullptr, nullptr}};
  return methods;
}

} // namespace cairn_lua
