import cairn.formats;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array text_grid_endings{".txt"};

/// Cells may be set apart, as a spreadsheet does. The last line is y = 0.
Document read_text_grid(const SourceFile& file) {
  constexpr std::string_view separators = " \t,;";
  GridData grid{.frame = {.y_up = true}};
  LineReader lines(file);
  lines.expect_line("the first row of 0 and 1");
  do {
    const std::size_t before = grid.blocked.size();
    for (const char& cell : lines.take_rest()) {
      if (cell == '0' || cell == '1')
        grid.blocked.push_back(cell == '1' ? 1 : 0);
      else if (separators.find(cell) == std::string_view::npos)
        lines.fail(
            formatted("{} is not a kind of cell; use 0 for free and 1 for a wall", in_quotes({&cell, 1})));
    }
    const std::size_t width = grid.blocked.size() - before;
    if (grid.height++ == 0) grid.width = width;
    if (width == 0 || width != grid.width)
      lines.fail(formatted("the row has {} cells, but the first has {}", width, grid.width));
    if (std::max(grid.width, grid.height) > max_file_grid_side)
      lines.fail(formatted("a side is longer than {} cells", max_file_grid_side));
    // Turning each row, and then the whole, puts the rows in the other order.
    std::reverse(grid.blocked.end() - static_cast<std::ptrdiff_t>(width), grid.blocked.end());
  } while (lines.next_line());
  std::ranges::reverse(grid.blocked);
  return grid;
}

} // namespace

Plugin formats_text_grid_plugin() {
  return format_plugin<read_text_grid, text_grid_endings>("text-grid", "Grids of 0 and 1 (.txt)");
}

} // namespace cairn
