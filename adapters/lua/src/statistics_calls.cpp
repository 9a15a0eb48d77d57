// The spatial index, and statistics.
#include <algorithm>
#include <cstring>
#include <initializer_list>

#include "call_options.h"

namespace cairn_lua {
namespace {

cairn_spatial_stats spatial_stats(const Call& call) {
  cairn_spatial_stats stats = cairn_spatial_stats();
  cairn_graph_get_spatial_stats(call.world.handle, &stats);
  return stats;
}

/// A whole percentage, rounded down.
uint64_t hit_rate(const cairn_cache_stats& cache) {
  return cache.hits == 0 ? 0 : 100 * cache.hits / (cache.hits + cache.misses);
}

void set_look_ups(const Call& call, const cairn_cache_stats& cache) {
  call.set_count("hit_count", cache.hits);
  call.set_count("miss_count", cache.misses);
  call.set_count("hit_rate", hit_rate(cache));
}

int set_spatial_index(Call& call) {
  const auto cells = [&](int argument) {
    return std::min(static_cast<double>(call.count(argument)), 8192.0);
  };
  const cairn_option options[] = {{"max_grid_size", cells(1), nullptr},
                                  {"min_cell_size", call.number(2), nullptr},
                                  {"max_cell_size", std::min(call.number(3), 1e100), nullptr},
                                  {"search_radius", cells(4), nullptr}};
  call.succeeded(cairn_use(call.world.handle, "spatial", "grid", options, 4));
  return 0;
}

int spatial_index_initialized(Call& call) {
  const bool built = cairn_graph_has_index(call.world.handle) &&
                     std::strcmp(cairn_plugin_in_use(call.world.handle, "spatial"), "scan") != 0;
  lua_pushboolean(call.lua, built ? 1 : 0);
  return 1;
}

int get_spatial_index(Call& call) { return push_grid_lines(call, spatial_stats(call)); }

/// The stack index of the call's options, or 0. A table with other keys is none: `pathfinder:get_stats()`
/// passes the module.
int stats_options(const Call& call) {
  lua_State* const lua = call.lua;
  const int table = call.index(1);
  if (!lua_istable(lua, table)) return 0;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    const char* const key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
    if (std::strcmp(key, "filter") == 0 || std::strcmp(key, "size") == 0) continue;
    lua_pop(lua, 2);
    if (!call.world.told_of_stats_table) {
      call.world.told_of_stats_table = true;
      call.log("a table with other keys than filter and size is ignored");
    }
    return 0;
  }
  return table;
}

/// For queries with the `filter` and `size` of the call's options.
cairn_search_state search_state(const Call& call) {
  const int options = stats_options(call);
  cairn_request request = cairn_request_defaults(cairn_end_node(0), cairn_end_node(0));
  read_options(call, options, CAIRN_CALL_PATH, request, nullptr);
  request.filter = filter_field(call, options);
  cairn_search_state state = cairn_search_state();
  const cairn_status status = cairn_get_search_state_for(call.world.handle, &request, &state);
  if (call.world.handle != nullptr) call.require(status);
  return state;
}

int get_stats(Call& call) {
  const cairn_search_state search = search_state(call);
  lua_State* const lua = call.lua;
  cairn_stats stats = cairn_stats();
  cairn_get_stats(call.world.handle, &stats);
  const cairn_spatial_stats grid = spatial_stats(call);
  lua_newtable(lua);

  lua_newtable(lua);
  for (const char* key : {"cache_entries", "current_entries"}) call.set_count(key, stats.paths.entries);
  for (const char* key : {"cache_capacity", "max_capacity"}) call.set_count(key, stats.path_capacity);
  call.set_count("cache_hit_rate", hit_rate(stats.paths));
  set_look_ups(call, stats.paths);
  lua_setfield(lua, -2, "path_cache");

  lua_newtable(lua);
  call.set_count("current_size", stats.distances.entries);
  set_look_ups(call, stats.distances);
  lua_setfield(lua, -2, "distance_cache");

  lua_newtable(lua);
  const std::size_t cells = grid.columns * grid.rows;
  call.set_count("cell_count", cells);
  call.set_count("edge_count", grid.edges);
  call.set_number("avg_edges_per_cell",
                  cells > 0 ? static_cast<double>(grid.cell_entries) / static_cast<double>(cells) : 0);
  call.set_count("max_edges_per_cell", grid.fullest_cell);
  lua_setfield(lua, -2, "spatial_index");

  lua_newtable(lua);
  for (const char* name : {"graph", "search", "spatial", "cache"})
    call.set_text(name, cairn_plugin_in_use(call.world.handle, name));
  lua_setfield(lua, -2, "plugins");

  lua_newtable(lua);
  call.set_text("active", search.active);
  call.set_text("reason", search.reason);
  call.set_count("table_bytes", search.table_bytes);
  lua_setfield(lua, -2, "search");
  return 1;
}

} // namespace

int push_grid_lines(const Call& call, const cairn_spatial_stats& grid) {
  const auto corner = [&](std::size_t column, std::size_t row) {
    return cairn_vec3{grid.origin.x + static_cast<double>(column) * grid.cell_size,
                      grid.origin.y + static_cast<double>(row) * grid.cell_size, 0};
  };
  lua_createtable(call.lua, 0, 2);
  for (const bool vertical : {true, false}) {
    lua_newtable(call.lua);
    for (std::size_t line = 0; grid.columns > 0 && line <= (vertical ? grid.columns : grid.rows); ++line) {
      lua_createtable(call.lua, 0, 2);
      call.set_vector("start_position", vertical ? corner(line, 0) : corner(0, line));
      call.set_vector("end_position", vertical ? corner(line, grid.rows) : corner(grid.columns, line));
      lua_rawseti(call.lua, -2, static_cast<int>(line + 1));
    }
    lua_setfield(call.lua, -2, vertical ? "vertical" : "horizontal");
  }
  return 1;
}

const Function* statistics_functions() {
  static const Function functions[] = {{"get_stats", get_stats}, {nullptr, nullptr}};
  return functions;
}

const Function* index_functions() {
  static const Function functions[] = {{"set_spatial_index", set_spatial_index},
                                       {"spatial_index_initialized", spatial_index_initialized},
                                       {"get_spatial_index", get_spatial_index},
                                       {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
