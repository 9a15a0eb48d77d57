import cairn.core;
import cairn.formats;
import cairn.graph;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array dimacs_endings{".gr"};

struct ProblemLine {
  std::size_t nodes;
  std::size_t arcs;
};

/// With a `p` line there are that many nodes, numbered from 1 unless an arc uses 0. Without one, the arcs
/// say.
GraphData read_arcs(const SourceFile& file) {
  GraphData graph;
  graph.positioned = false;
  std::optional<ProblemLine> problem;
  std::size_t lowest = 1;
  std::size_t highest = 0;
  LineReader lines(file);
  const auto node = [&](const char* what) {
    const std::size_t id = lines.count(what, 0, problem ? problem->nodes : file.highest_node_id());
    lowest = std::min(lowest, id);
    highest = std::max(highest, id);
    if (problem && highest - lowest >= problem->nodes && highest >= lowest)
      lines.fail(formatted("ids 0 and {0} are both used, but the 'p' line announces {0} nodes", highest));
    return static_cast<NodeId>(id);
  };
  while (lines.next_line()) {
    if (lines.accept("c")) continue;
    if (!problem && graph.edges.empty() && lines.accept("p")) {
      lines.expect("sp");
      problem = {lines.count("the number of nodes", 0, file.highest_node_id()),
                 lines.count("the number of arcs", 0, no_node)};
    } else {
      lines.expect("a");
      graph.edges.push_back(
          {node("the arc's start"), node("the arc's end"), false, lines.number("the cost", 0)});
    }
    lines.expect_end();
  }
  if (problem && problem->arcs != graph.edges.size())
    lines.fail(
        formatted("the 'p' line announces {} arcs, but there are {}", problem->arcs, graph.edges.size()));
  if (!problem && graph.edges.empty()) lines.fail("there is neither a 'p sp NODES ARCS' line nor an arc");
  graph.nodes.resize(lowest);
  graph.nodes.resize(problem ? lowest + problem->nodes : highest + 1, Vec3{});
  return graph;
}

void read_coordinates(const SourceFile& file, GraphData& graph) {
  std::vector<bool> placed(graph.nodes.size());
  LineReader lines(file);
  while (lines.next_line()) {
    if (lines.accept("c") || lines.accept("p")) continue;
    lines.expect("v");
    const std::size_t id = lines.count("the node", 0, file.max_node_id());
    if (id >= graph.nodes.size() || !graph.nodes[id]) lines.fail(formatted("the graph has no node {}", id));
    if (placed[id]) lines.fail(formatted("node {} is placed twice", id));
    placed[id] = true;
    Vec3 position{lines.number("x"), lines.number("y")};
    if (!lines.rest().empty()) {
      position.z = lines.number("z");
      graph.three_dimensional = true;
    }
    lines.expect_end();
    graph.nodes[id] = position;
  }
  for (std::size_t id = 0; id < placed.size(); ++id)
    if (graph.nodes[id] && !placed[id]) lines.fail(formatted("node {} has no coordinates", id));
  graph.positioned = true;
}

Document read_dimacs(const SourceFile& file) {
  GraphData graph = read_arcs(file);
  const std::string name = file.path().stem().string() + ".co";
  if (file.has_beside(name)) read_coordinates(file.open_beside(name), graph);
  return graph;
}

} // namespace

Plugin formats_dimacs_plugin() {
  return format_plugin<read_dimacs, dimacs_endings>(
      "dimacs", "DIMACS graphs (.gr), with coordinates from a .co beside them");
}

} // namespace cairn
