import cairn.kernel;
import cairn.registry;

namespace cairn {

Plugin search_astar_heap_plugin() {
  return astar_plugin<make_plain_context<OpenAndClosed<NodeHash>, HeapQueue>>(
      "astar-heap", "A* with a hashed closed set and a heap, for comparison");
}

} // namespace cairn
