import cairn.formats;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array map_endings{".map"};

Document read_map(const SourceFile& file) {
  LineReader lines(file);
  lines.expect_line("the line 'type octile'");
  lines.expect("type");
  lines.expect("octile");
  lines.expect_end();
  GridData grid = read_map_cells(lines);
  if (lines.next_line()) lines.fail(formatted("the map has more rows than its height of {}", grid.height));
  return grid;
}

} // namespace

Plugin formats_movingai_plugin() {
  return format_plugin<read_map, map_endings>("movingai", "Moving AI grid maps (.map)");
}

} // namespace cairn
