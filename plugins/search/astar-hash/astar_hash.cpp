import cairn.kernel;
import cairn.registry;

namespace cairn {

Plugin search_astar_hash_plugin() {
  return astar_plugin<make_plain_context<OpenAndClosed<NodeHash>, UnorderedQueue>>(
      "astar-hash", "A* with a hashed closed set, for comparison");
}

} // namespace cairn
