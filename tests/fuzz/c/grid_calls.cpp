// Calls on grids.
#include "session.hpp"

namespace cairn::fuzz {
namespace {

cairn_world* grid(Session& s) { return s.world(Role::grid); }

cairn_cell_rect area(Session& s) {
  return {s.whole<std::int32_t>(), s.whole<std::int32_t>(), s.whole<std::int32_t>(5),
          s.whole<std::int32_t>(5)};
}

cairn_grid_rules rules(Session& s) {
  cairn_grid_rules made = cairn_grid_defaults(1, 1).rules;
  made.diagonal = s.whole<std::int32_t>(4);
  if (s.one_in(4)) made.diagonal_cost = s.number() / 4;
  return made;
}

void create_grid(Session& s) {
  // Some rows span more than one word of bits.
  const auto side = [&] { return s.one_in(4) ? s.whole<std::int32_t>(70) : std::int32_t{Choices::span}; };
  const std::int32_t width = side();
  cairn_grid_options options = cairn_grid_defaults(width, side());
  if (s.flag()) options.rules = rules(s);
  if (s.flag()) options.search = s.plugin("search");
  s.ok(cairn_grid_create(s.context, s.or_null(&options), s.slot(Role::grid).renewed()));
  for (std::size_t left = s.below(12); left > 0; --left) s.ok(cairn_grid_set_blocked(grid(s), area(s), true));
}

void overwrite_cells(Session& s) {
  const cairn_cell_rect rect = area(s);
  const std::vector<std::uint8_t> cells =
      s.cells(static_cast<std::size_t>(rect.width) * static_cast<std::size_t>(rect.height) % 32);
  s.ok(cairn_grid_set_cells(grid(s), rect, s.or_null(cells.data()), cells.size()));
}

void block_and_look(Session& s) {
  cairn_world* const world = grid(s);
  const cairn_cell_rect rect = area(s);
  const bool blocking = !s.one_in(3);
  const bool changed =
      s.ok(cairn_grid_set_blocked(world, rect, blocking)) && rect.width > 0 && rect.height > 0;
  bool blocked = false;
  double cost = 0;
  cairn_tags tags = 0;
  s.ok(cairn_grid_get_cell(world, rect.x, rect.y, &blocked, s.or_null(&cost)));
  s.ok(cairn_grid_get_tags(world, rect.x, rect.y, s.or_null(&tags)));
  require(!changed || blocked == blocking, "a cell is as it was set");
}

void add_link(Session& s) {
  const cairn_cell_rect from = area(s);
  const cairn_cell_rect to = area(s);
  cairn_grid_link link = cairn_grid_link_defaults(from.x, from.y, to.x, to.y);
  link.two_way = s.flag();
  link.has_cost = s.flag();
  link.cost = s.number();
  link.tags = s.tags();
  link.crossing = s.whole<std::int32_t>(3);
  cairn_link_id id = 0;
  if (s.ok(cairn_grid_add_link(grid(s), s.or_null(&link), s.or_null(&id)))) s.links.push_back(id);
}

void describe_search(Session& s) {
  const cairn_request request = s.request();
  if (cairn_search_state state;
      s.ok(cairn_get_search_state_for(grid(s), s.or_null(&request), s.or_null(&state))))
    require(state.active != nullptr, "some search answers");
}

void describe_grid(Session& s) {
  cairn_grid_info info;
  if (!s.ok(cairn_grid_get_info(grid(s), s.or_null(&info)))) return;
  require(info.free_cells <= static_cast<std::size_t>(info.width) * static_cast<std::size_t>(info.height) &&
              cairn_diagonal_name(info.rules.diagonal) != nullptr,
          "a grid's figures agree");
}

constexpr Call on_grids[] = {
    create_grid,
    overwrite_cells,
    block_and_look,
    block_and_look,
    describe_grid,
    describe_search,
    add_link,
    add_link,
    [](Session& s) { s.ok(cairn_grid_remove_link(grid(s), s.id_from(s.links))); },
    [](Session& s) { s.ok(cairn_grid_set_cost(grid(s), area(s), s.flag() ? 1 : s.number())); },
    [](Session& s) { s.ok(cairn_grid_set_tags(grid(s), area(s), s.tags())); },
    [](Session& s) { s.ok(cairn_grid_set_rules(grid(s), rules(s))); },
};

} // namespace

std::span<const Call> grid_calls() { return on_grids; }

} // namespace cairn::fuzz
