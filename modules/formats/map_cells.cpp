module cairn.formats;

import cairn.std.hosted;

namespace cairn {

GridData read_map_cells(LineReader& lines) {
  GridData grid;
  while (grid.width == 0 || grid.height == 0) {
    lines.expect_line("the map's height and width");
    if (lines.accept("width")) {
      grid.width = lines.count("the width", 1, max_file_grid_side);
    } else {
      lines.expect(grid.height == 0 ? "height" : "width");
      grid.height = lines.count("the height", 1, max_file_grid_side);
    }
    lines.expect_end();
  }
  lines.expect_line("the word 'map'");
  lines.expect("map");
  lines.expect_end();

  constexpr std::string_view free_cells = ".GSgs";
  constexpr std::string_view blocked_cells = "@OTWotw";
  for (std::size_t y = 0; y < grid.height; ++y) {
    if (!lines.next_line()) lines.fail(formatted("the map ends after {} of its {} rows", y, grid.height));
    const std::string_view row = lines.take_rest();
    for (const char& cell : row) {
      const bool is_free = free_cells.find(cell) != std::string_view::npos;
      if (!is_free && blocked_cells.find(cell) == std::string_view::npos)
        lines.fail(formatted("{} is not a kind of cell; use one of .GS@OTW", in_quotes({&cell, 1})));
      grid.blocked.push_back(is_free ? 0 : 1);
    }
    if (row.size() != grid.width)
      lines.fail(formatted("the row has {} cells, but the width is {}", row.size(), grid.width));
  }
  return grid;
}

} // namespace cairn
