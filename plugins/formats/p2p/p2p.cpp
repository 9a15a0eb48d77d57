import cairn.core;
import cairn.formats;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array p2p_endings{".p2p"};

Scenario read_pairs(const SourceFile& file) {
  Scenario scenario;
  std::optional<std::size_t> announced;
  LineReader lines(file);
  const auto node = [&](const char* what) {
    return End::node(static_cast<NodeId>(lines.count(what, 0, max_file_node_id)));
  };
  while (lines.next_line()) {
    if (lines.accept("c")) continue;
    if (lines.accept("p")) {
      for (const char* keyword : {"aux", "sp", "p2p"}) lines.expect(keyword);
      announced = lines.count("the number of queries", 0, no_node);
    } else {
      lines.expect("q");
      scenario.rows.push_back(
          {.start = node("the start"), .goal = node("the goal"), .line = lines.line_number()});
    }
    lines.expect_end();
  }
  if (announced && *announced != scenario.rows.size())
    lines.fail(
        formatted("the 'p' line announces {} queries, but there are {}", *announced, scenario.rows.size()));
  if (!announced && scenario.rows.empty()) lines.fail("there are no 'q START GOAL' lines");
  return scenario;
}

} // namespace

Plugin formats_p2p_plugin() {
  return format_plugin<read_pairs, p2p_endings>("p2p", "DIMACS queries between node ids (.p2p)");
}

} // namespace cairn
