import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.spatial;
import cairn.std;

namespace cairn {
namespace {

class ScanIndex final : public SpatialIndex {
public:
  ScanIndex(const Setup& setup, const Settings& /*settings*/)
      : world_(setup.world), subject_(setup.subject), memory_(setup.memory) {}

  void insert(NodePair /*pair*/) override {}
  void erase(NodePair /*pair*/) override {}

  void find_nearest(Nearest& nearest, Vector<Arc>& scratch) const override {
    const std::size_t pairs = subject_ == Subject::nodes ? world_.node_count() : world_.arc_count();
    if (pairs >= nearest.looks_left()) return nearest.count_looks(pairs);
    for_each_pair(world_.graph(), subject_, scratch, [&](NodePair pair) { nearest.consider(pair); });
  }

  void find_candidates(const Box& /*box*/, Vector<NodePair>& pairs) const override {
    Vector<Arc> scratch(memory_);
    for_each_pair(world_.graph(), subject_, scratch, [&](NodePair pair) { pairs.push_back(pair); });
  }

private:
  const GraphWorld& world_;
  Subject subject_;
  Memory memory_;
};

} // namespace

Plugin spatial_scan_plugin() {
  return Plugin::of<SpatialIndex, ScanIndex>(
      {.name = "scan", .description = "No index: looks at every node or edge", .worlds = WorldKind::graph});
}

} // namespace cairn
