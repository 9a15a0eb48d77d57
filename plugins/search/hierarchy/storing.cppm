/// How a hierarchy is laid out in the baked format. The core's table is quick to find again, and is left out.
export module cairn.hierarchy:storing;

import cairn.core;
import cairn.kernel;
import cairn.std;
import :ranked_graph;

export namespace cairn::hierarchy {

inline constexpr std::string_view format_tag = "hierarchy 1";

void write(const RankedGraph& graph, ByteWriter& writer) {
  writer.put_text(format_tag);
  writer.put<Rank>(graph.first_core);
  writer.put<std::uint32_t>(static_cast<std::uint32_t>(graph.runs.words.size()));
  for (const std::uint32_t word : graph.runs.words) writer.put<std::uint32_t>(word);
  for (std::size_t node = 0; node < graph.ids.size(); ++node) {
    const RankedGraph::Bounds& bounds = graph.bounds[node];
    for (const std::uint32_t word :
         {graph.ids[node], bounds.first_two_way, bounds.first_down, graph.bounds[node + 1].first})
      writer.put<std::uint32_t>(word);
  }
  for (const Step& step : graph.steps) {
    writer.put<Rank>(step.target);
    writer.put<Runs::Run>(step.run);
    writer.put<double>(step.cost);
  }
}

/// Into an empty hierarchy. Returns whether it can be searched safely.
bool read(RankedGraph& graph, const Network& world, ByteReader& reader, Memory memory) {
  if (reader.take_text() != format_tag) return false;
  const std::size_t size = world.node_count();
  graph.first_core = reader.take<Rank>();
  const auto words = reader.take<std::uint32_t>();
  if (graph.first_core > size || size - graph.first_core > RankedGraph::max_core || !reader.holds(words, 4))
    return false;
  graph.runs.words.resize(words);
  for (std::uint32_t& word : graph.runs.words) word = reader.take<std::uint32_t>();
  const Vector<std::uint8_t> is_run =
      graph.runs.check(4 * size, [&](NodeId node) { return world.contains(node); });

  graph.ranks.assign(world.id_limit(), no_node);
  graph.ids.reserve(size);
  graph.bounds.resize(size + 1);
  for (Rank node = 0; node < size; ++node) {
    const NodeId id = graph.ids.emplace_back(reader.take<NodeId>());
    RankedGraph::Bounds& bounds = graph.bounds[node];
    bounds = {bounds.first, reader.take<std::uint32_t>(), reader.take<std::uint32_t>()};
    const auto end = graph.bounds[node + 1].first = reader.take<std::uint32_t>();
    if (!world.contains(id) || graph.ranks[id] != no_node || bounds.first > bounds.first_two_way ||
        bounds.first_two_way > bounds.first_down || bounds.first_down > end)
      return false;
    graph.ranks[id] = node;
  }
  if (is_run.empty() || !reader.holds(graph.bounds.back().first, sizeof(Step))) return false;
  graph.steps.reserve(graph.bounds.back().first);
  for (Rank node = 0; node < size; ++node) {
    while (graph.steps.size() < graph.bounds[node + 1].first) {
      const Step step{reader.take<Rank>(), reader.take<Runs::Run>(), reader.take<double>()};
      if (step.target >= size || step.target < std::min(node + 1, graph.first_core) || step.run >= words ||
          is_run[step.run] == 0 || !(step.cost >= 0 && step.cost < infinity))
        return false;
      graph.has_free_arc = graph.has_free_arc || step.cost == 0;
      graph.steps.push_back(step);
    }
  }
  MinHeap<OpenNode> open(memory);
  for (std::size_t row = 0; row < graph.core_size(); ++row) graph.add_core_row(open);
  return true;
}

} // namespace cairn::hierarchy
