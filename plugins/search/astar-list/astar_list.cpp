import cairn.kernel;
import cairn.registry;

namespace cairn {

Plugin search_astar_list_plugin() {
  return astar_plugin<make_plain_context<OpenAndClosed<NodeList>, UnorderedQueue>>(
      "astar-list", "A* with unordered open and closed lists, for comparison");
}

} // namespace cairn
