module;
#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

module cairn.formats;

import cairn.core;
import cairn.graph;
import cairn.navigation;
import cairn.registry;

namespace cairn {
namespace {

Result<Owned<Navigator>> build_graph(const Registry& registry, const GraphData& data,
                                     const WorldOptions& options) {
  Result<Owned<WaypointNavigator>> navigator = WaypointNavigator::create(registry, options.plugins);
  if (!navigator) return navigator.error();
  WaypointGraph& graph = (*navigator)->graph();
  graph.reserve(data.nodes.size());
  for (const std::optional<Vec3>& position : data.nodes)
    if (const Result<NodeId> added = graph.add_node(position.value_or(Vec3{})); !added) return added.error();
  for (NodeId node = 0; node < data.nodes.size(); ++node)
    if (!data.nodes[node]) (void)graph.remove_node(node);
  for (const Edge& edge : data.edges)
    if (const Result<> added = graph.add_edge(edge); !added) return added.error();
  return Owned<Navigator>(std::move(*navigator));
}

} // namespace

Result<Document> read_document(const Registry& registry, const std::filesystem::path& path) try {
  return read_document(registry, SourceFile(path));
} catch (const ReadError& error) {
  return Error{Status::bad_file, error.message};
}

Result<Document> read_document(const Registry& registry, const SourceFile& file) try {
  const std::string ending = lower_case(file.path().extension().string());
  std::string known;
  for (const Plugin& plugin : registry.plugins()) {
    if (plugin.interface_name() != Format::interface_name) continue;
    const Result<Owned<Format>> format = registry.create<Format>(plugin.name, {});
    if (!format) return format.error();
    for (const std::string_view candidate : (*format)->endings()) {
      if (candidate == ending) return (*format)->read(file);
      add_to_list(known, candidate);
    }
  }
  file.fail(0, std::format("no format has the ending {}; these do: {}", in_quotes(ending), known));
} catch (const ReadError& error) {
  return Error{Status::bad_file, error.message};
}

Result<Owned<Navigator>> build_world(const Registry& registry, const Document& document,
                                     const WorldOptions& options) {
  if (std::holds_alternative<Scenario>(document)) return invalid_argument("it holds queries, not a world");
  if (options.kind.value_or(WorldKind::graph) != WorldKind::graph)
    return invalid_argument(
        std::format("it cannot be used as a {}", kind_name(options.kind.value_or(WorldKind::graph))));
  if (const auto* grid = std::get_if<GridData>(&document))
    return build_graph(registry, graph_of_cells(*grid), options);
  return build_graph(registry, std::get<GraphData>(document), options);
}

GraphData graph_of_cells(const GridData& grid) {
  GraphData graph;
  std::vector<NodeId> ids(grid.blocked.size(), no_node);
  // A coordinate of -1 wraps around, and so lies outside too.
  const auto id_at = [&](std::size_t x, std::size_t y) {
    return x < grid.width && y < grid.height ? ids[y * grid.width + x] : no_node;
  };
  for (std::size_t cell = 0; cell < ids.size(); ++cell) {
    if (grid.blocked[cell] != 0) continue;
    const std::size_t x = cell % grid.width;
    const std::size_t y = cell / grid.width;
    ids[cell] = static_cast<NodeId>(graph.nodes.size());
    graph.nodes.emplace_back(Vec3{static_cast<double>(x), static_cast<double>(y)});
    const auto join = [&](NodeId other) {
      if (other != no_node) graph.edges.push_back({other, ids[cell]});
    };
    join(id_at(x - 1, y));
    join(id_at(x, y - 1));
    for (const std::size_t side : {x - 1, x + 1})
      if (id_at(x, y - 1) != no_node && side < grid.width && grid.blocked[y * grid.width + side] == 0)
        join(id_at(side, y - 1));
  }
  return graph;
}

} // namespace cairn
