module cairn.kernel;

import cairn.core;
import cairn.search;

namespace cairn {

Owned<SearchContext> make_astar_context(const World& world, Memory memory, SearchStyle style) {
  return make_plain_context<NodeArray, BucketQueue>(world, memory, style);
}

} // namespace cairn
