// How a graph is laid out in the baked format. See docs/formats.md.
module cairn.graph;

import cairn.core;
import cairn.std;

namespace cairn {

void GraphWorld::write(ByteWriter& writer) const {
  const Graph& graph = *graph_;
  writer.put<NodeId>(graph.id_limit());
  for (NodeId node = 0; node < graph.id_limit(); ++node) {
    writer.put<std::uint8_t>(contains(node) ? 1 : 0);
    if (!contains(node)) continue;
    const Vec3 position = graph.position(node);
    for (const double coordinate : {position.x, position.y, position.z}) writer.put<double>(coordinate);
  }
  Vector<Arc> scratch(memory());
  for (NodeId node = 0; node < graph.id_limit(); ++node) {
    if (!contains(node)) continue;
    const std::span<const Arc> arcs = graph.arcs_from(node, scratch);
    writer.put<std::uint32_t>(static_cast<std::uint32_t>(arcs.size()));
    for (const Arc& arc : arcs) {
      const bool follows =
          arc.follows_distance && arc.cost == distance(graph.position(node), graph.position(arc.target));
      writer.put<NodeId>(arc.target);
      writer.put<double>(follows ? -1 : arc.cost);
    }
  }
  if (tags_in_use() != 0)
    for_each_arc(graph, scratch, [&](NodeId /*from*/, const Arc& arc) { writer.put<Tags>(arc.tags); });
}

Result<> WaypointGraph::read(ByteReader& reader) {
  const auto limit = reader.take<NodeId>();
  if (!reader.holds(limit, 1)) return invalid_argument("it has fewer nodes than it says");
  Vector<NodeId> unused(memory());
  for (NodeId node = 0; node < limit; ++node) {
    const bool present = reader.take<std::uint8_t>() != 0;
    if (!present) unused.push_back(node);
    const Result<NodeId> added = add_node(
        present ? Vec3{reader.take<double>(), reader.take<double>(), reader.take<double>()} : Vec3{});
    if (!added) return added.error();
  }
  for (const NodeId node : unused) (void)remove_node(node);
  Vector<Edge> arcs(memory());
  for (NodeId node = 0; node < limit; ++node) {
    for (auto left = contains(node) ? reader.take<std::uint32_t>() : 0; left > 0 && reader.intact(); --left) {
      const auto target = reader.take<NodeId>();
      const auto cost = reader.take<double>();
      arcs.push_back({node, target, false, cost == -1 ? std::nullopt : std::optional<double>(cost)});
    }
  }
  const bool tagged = !reader.rest().empty();
  for (Edge& arc : arcs) {
    if (tagged) arc.tags = reader.take<Tags>();
    if (const Result<> added = add_edge(arc); !added) return added.error();
  }
  return {};
}

} // namespace cairn
