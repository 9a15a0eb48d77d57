#include <cstdint>

#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

template <class Call>
cairn_status on_grid(cairn_world* world, Call call) {
  return on_part(world, &OpenedWorld::grid, "a grid", call);
}

/// One that lies too far off to be counted from the origin stays outside every grid.
Cell cell_in(const cairn_world& world, std::int32_t x, std::int32_t y) {
  const Cell origin = world.opened.frame().origin;
  constexpr int distant = 2 * max_cell_coordinate;
  return origin == Cell{} ? Cell{x, y}
                          : Cell{std::clamp(x, -distant, distant), std::clamp(y, -distant, distant)} - origin;
}

/// The grid's own refusal would count from its corner.
Error off_the_grid(const std::string& what, const Grid& grid, Cell origin) {
  return invalid_argument(what + " must lie inside the grid, which has " + std::to_string(grid.width()) +
                          " by " + std::to_string(grid.height()) + " cells from (" +
                          std::to_string(origin.x) + ", " + std::to_string(origin.y) + ")");
}

/// Runs `edit(grid, area)`.
template <class Edit>
cairn_status edit_area(cairn_world* world, cairn_cell_rect area, Edit edit) {
  return on_grid(world, [&](Grid& grid) -> Result<> {
    const Cell low = cell_in(*world, area.x, area.y);
    const Cell origin = world->opened.frame().origin;
    if (origin != Cell{} &&
        !(grid.contains(low) && area.width <= grid.width() - low.x && area.height <= grid.height() - low.y))
      return off_the_grid("the area", grid, origin);
    return edit(grid, CellRect{low.x, low.y, area.width, area.height});
  });
}

GridRules rules_from_c(cairn_grid_rules rules) {
  return {
      static_cast<Diagonal>(std::min<std::uint32_t>(static_cast<std::uint32_t>(rules.diagonal), UINT8_MAX)),
      rules.diagonal_cost};
}

cairn_grid_rules rules_to_c(GridRules rules) {
  return {static_cast<std::int32_t>(rules.diagonal), rules.diagonal_cost};
}

} // namespace

static_assert(CAIRN_GRID_MAX_SIDE == Grid::max_side);

const char* cairn_diagonal_name(int32_t diagonal) {
  const auto index = static_cast<std::size_t>(diagonal);
  return index < diagonal_names.size() ? to_c(diagonal_names[index]) : nullptr;
}

cairn_grid_options cairn_grid_defaults(int32_t width, int32_t height) {
  return {width, height, rules_to_c({}), nullptr, nullptr};
}

cairn_status cairn_grid_create(cairn_context* context, const cairn_grid_options* options,
                               cairn_world** world) {
  if (context == nullptr || options == nullptr || world == nullptr) return refuse_null(context);
  *world = nullptr;
  Result<Owned<GridNavigator>> created = GridNavigator::create(
      context->registry, options->width, options->height, {{}, from_c(options->cache), context->host});
  if (!created) return context->report(created);
  Result<> verdict = (*created)->grid().set_rules(rules_from_c(options->rules));
  if (verdict) verdict = (*created)->use(Search::interface_name, from_c(options->search));
  return verdict ? hand_over(*context, std::move(created), world) : context->report(verdict);
}

cairn_status cairn_grid_set_blocked(cairn_world* world, cairn_cell_rect area, bool blocked) {
  return edit_area(world, area, [&](Grid& grid, CellRect cells) { return grid.set_blocked(cells, blocked); });
}

cairn_status cairn_grid_set_cells(cairn_world* world, cairn_cell_rect area, const uint8_t* blocked,
                                  size_t count) {
  if (blocked == nullptr) return refuse_null(world);
  return edit_area(world, area,
                   [&](Grid& grid, CellRect cells) { return grid.set_cells(cells, {blocked, count}); });
}

cairn_status cairn_grid_set_cost(cairn_world* world, cairn_cell_rect area, double cost) {
  return edit_area(world, area, [&](Grid& grid, CellRect cells) { return grid.set_cost(cells, cost); });
}

cairn_status cairn_grid_set_tags(cairn_world* world, cairn_cell_rect area, cairn_tags tags) {
  return edit_area(world, area, [&](Grid& grid, CellRect cells) { return grid.set_tags(cells, tags); });
}

cairn_status cairn_grid_set_rules(cairn_world* world, cairn_grid_rules rules) {
  return on_grid(world, [&](Grid& grid) { return grid.set_rules(rules_from_c(rules)); });
}

cairn_grid_link cairn_grid_link_defaults(int32_t from_x, int32_t from_y, int32_t to_x, int32_t to_y) {
  return {from_x, from_y, to_x, to_y, true, false, 0, 0, CAIRN_CROSSING_WALK};
}

cairn_status cairn_grid_add_link(cairn_world* world, const cairn_grid_link* link, cairn_link_id* id) {
  if (id != nullptr) *id = 0;
  if (link == nullptr) return refuse_null(world);
  return on_grid(world, [&](Grid& grid) -> Result<> {
    const GridLink placed{cell_in(*world, link->from_x, link->from_y),
                          cell_in(*world, link->to_x, link->to_y),
                          link->two_way,
                          link->has_cost ? std::optional(link->cost) : std::nullopt,
                          link->tags,
                          crossing_from_c(link->crossing)};
    const Cell origin = world->opened.frame().origin;
    if (origin != Cell{} && !(grid.contains(placed.from) && grid.contains(placed.to)))
      return off_the_grid("a link's ends", grid, origin);
    const Result<LinkId> added = grid.add_link(placed);
    if (!added) return added.error();
    if (id != nullptr) *id = *added;
    return {};
  });
}

cairn_status cairn_grid_remove_link(cairn_world* world, cairn_link_id id) {
  return on_grid(world, [&](Grid& grid) { return grid.remove_link(id); });
}

cairn_status cairn_grid_get_info(cairn_world* world, cairn_grid_info* info) {
  if (info == nullptr) return refuse_null(world);
  return on_grid(world, [&](const Grid& grid) {
    *info = {grid.width(), grid.height(), grid.free_count(), rules_to_c(grid.rules()), grid.links().size()};
    return Result<>();
  });
}

cairn_status cairn_grid_get_cell(cairn_world* world, int32_t x, int32_t y, bool* blocked, double* cost) {
  return on_grid(world, [&](const Grid& grid) {
    const Cell cell = cell_in(*world, x, y);
    if (blocked != nullptr) *blocked = !grid.is_free(cell);
    if (cost != nullptr) *cost = grid.contains(cell) ? grid.cost_of(grid.node_of(cell)) : 1;
    return Result<>();
  });
}

cairn_status cairn_grid_get_tags(cairn_world* world, int32_t x, int32_t y, cairn_tags* tags) {
  if (tags == nullptr) return refuse_null(world);
  return on_grid(world, [&](const Grid& grid) {
    const Cell cell = cell_in(*world, x, y);
    *tags = grid.contains(cell) ? grid.tags_of(grid.node_of(cell)) : Tags{0};
    return Result<>();
  });
}
