import cairn.core;
import cairn.kernel;
import cairn.registry;
import cairn.search;

namespace cairn {

Plugin search_dijkstra_plugin() {
  return Plugin::of<Search, PlainSearch<NoEstimate>>({.name = "dijkstra",
                                                      .description = "Uniform-cost search, with no estimate",
                                                      .worlds = WorldKind::graph});
}

} // namespace cairn
