import cairn.kernel;
import cairn.registry;

namespace cairn {

Plugin search_astar_plugin() {
  return astar_plugin<make_astar_context>("astar", "A* on a node array, with no preprocessing");
}

} // namespace cairn
