// How graphs and grids are laid out in the baked format. See docs/formats.md.
module cairn.navigation;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.registry;
import cairn.std;

namespace cairn {

void GraphNavigator::write_world(ByteWriter& writer) const {
  const Graph& graph = world_.graph();
  writer.put<NodeId>(graph.id_limit());
  for (NodeId node = 0; node < graph.id_limit(); ++node) {
    writer.put<std::uint8_t>(world_.contains(node) ? 1 : 0);
    if (!world_.contains(node)) continue;
    const Vec3 position = graph.position(node);
    for (const double coordinate : {position.x, position.y, position.z}) writer.put<double>(coordinate);
  }
  Vector<Arc> scratch(host().memory);
  for (NodeId node = 0; node < graph.id_limit(); ++node) {
    if (!world_.contains(node)) continue;
    const std::span<const Arc> arcs = graph.arcs_from(node, scratch);
    writer.put<std::uint32_t>(static_cast<std::uint32_t>(arcs.size()));
    for (const Arc& arc : arcs) {
      const bool follows =
          arc.follows_distance && arc.cost == distance(graph.position(node), graph.position(arc.target));
      writer.put<NodeId>(arc.target);
      writer.put<double>(follows ? -1 : arc.cost);
    }
  }
  if (world_.tags_in_use() != 0)
    for_each_arc(graph, scratch, [&](NodeId /*from*/, const Arc& arc) { writer.put<Tags>(arc.tags); });
}

Result<Owned<Navigator>> WaypointNavigator::read(const Registry& registry, ByteReader& reader,
                                                 const GraphOptions& options) {
  Result<Owned<WaypointNavigator>> navigator = create(registry, options);
  if (!navigator) return navigator.error();
  WaypointGraph& graph = (*navigator)->graph();
  const auto limit = reader.take<NodeId>();
  if (!reader.holds(limit, 1)) return damaged_bake("it has fewer nodes than it says");
  Vector<NodeId> unused(options.host.memory);
  for (NodeId node = 0; node < limit; ++node) {
    const bool present = reader.take<std::uint8_t>() != 0;
    if (!present) unused.push_back(node);
    const Result<NodeId> added = graph.add_node(
        present ? Vec3{reader.take<double>(), reader.take<double>(), reader.take<double>()} : Vec3{});
    if (!added)
      return added.error().status == Status::nodes_full ? added.error() : damaged_bake(added.error().message);
  }
  for (const NodeId node : unused) (void)graph.remove_node(node);
  Vector<Edge> arcs(options.host.memory);
  for (NodeId node = 0; node < limit; ++node) {
    for (auto left = graph.contains(node) ? reader.take<std::uint32_t>() : 0; left > 0 && reader.intact();
         --left) {
      const auto target = reader.take<NodeId>();
      const auto cost = reader.take<double>();
      arcs.push_back({node, target, false, cost == -1 ? std::nullopt : std::optional<double>(cost)});
    }
  }
  const bool tagged = !reader.rest().empty();
  for (Edge& arc : arcs) {
    if (tagged) arc.tags = reader.take<Tags>();
    if (const Result<> added = graph.add_edge(arc); !added)
      return added.error().status == Status::edges_full ? added.error() : damaged_bake(added.error().message);
  }
  return Owned<Navigator>(std::move(*navigator));
}

void GridNavigator::write_world(ByteWriter& writer) const {
  writer.put<std::int32_t>(grid_.width());
  writer.put<std::int32_t>(grid_.height());
  writer.put<Diagonal>(grid_.rules().diagonal);
  writer.put<double>(grid_.rules().diagonal_cost);
  for (int y = 0; y < grid_.height(); ++y)
    for (int x = 0; x < grid_.width(); x += 8)
      writer.put<std::uint8_t>(static_cast<std::uint8_t>(grid_.rows().word(x, y)));
  writer.put<std::uint8_t>(grid_.has_costs() ? 1 : 0);
  for (NodeId node = 0; grid_.has_costs() && node < grid_.cell_count(); ++node)
    writer.put<double>(grid_.cost_of(node));
  for (NodeId node = 0; grid_.tags_in_use() != 0 && node < grid_.cell_count(); ++node)
    writer.put<Tags>(grid_.tags_of(node));
}

Result<Owned<Navigator>> GridNavigator::read(const Registry& registry, ByteReader& reader,
                                             const NavigatorOptions& options) {
  const auto width = reader.take<std::int32_t>();
  const auto height = reader.take<std::int32_t>();
  const GridRules rules{reader.take<Diagonal>(), reader.take<double>()};
  if (!Grid::check_size(width, height) ||
      !reader.holds(static_cast<unsigned>(height), static_cast<unsigned>(width + 7) / 8))
    return damaged_bake("it has fewer cells than it says");
  Result<Owned<GridNavigator>> navigator = create(registry, width, height, options);
  if (!navigator) return navigator.error();
  Grid& grid = (*navigator)->grid();

  Vector<std::uint8_t> blocked(grid.cell_count(), 0, options.host.memory);
  unsigned bits = 0;
  for (NodeId node = 0; node < blocked.size(); ++node) {
    bits = grid.cell_of(node).x % 8 == 0 ? reader.take<std::uint8_t>() : bits >> 1U;
    blocked[node] = (bits & 1U) == 0 ? 1 : 0;
  }
  Result<> verdict = grid.set_rules(rules);
  if (verdict) verdict = grid.set_cells({0, 0, width, height}, blocked);
  const bool has_costs = reader.take<std::uint8_t>() != 0 && reader.holds(grid.cell_count(), sizeof(double));
  for (NodeId node = 0; has_costs && verdict && node < grid.cell_count(); ++node)
    verdict = grid.set_cost({grid.cell_of(node).x, grid.cell_of(node).y}, reader.take<double>());
  const bool tagged = !reader.rest().empty() && reader.holds(grid.cell_count(), sizeof(Tags));
  for (NodeId node = 0; tagged && verdict && node < grid.cell_count(); ++node)
    verdict = grid.set_tags({grid.cell_of(node).x, grid.cell_of(node).y}, reader.take<Tags>());
  if (!verdict) return damaged_bake(verdict.error().message);
  return Owned<Navigator>(std::move(*navigator));
}

} // namespace cairn
