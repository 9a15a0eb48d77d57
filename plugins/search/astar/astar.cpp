import cairn.core;
import cairn.kernel;
import cairn.registry;
import cairn.search;

namespace cairn {

Plugin search_astar_plugin() {
  return Plugin::of<Search, PlainSearch<DistanceEstimate>>(
      {.name = "astar",
       .description = "A* on a node array, with no preprocessing",
       .worlds = WorldKind::graph});
}

} // namespace cairn
