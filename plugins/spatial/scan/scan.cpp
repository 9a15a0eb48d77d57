import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.spatial;

namespace cairn {
namespace {

class ScanIndex final : public SpatialIndex {
public:
  ScanIndex(const Setup& setup, const Settings& /*settings*/)
      : world_(setup.world), subject_(setup.subject), memory_(setup.memory) {}

  void insert(Link /*link*/) override {}
  void erase(Link /*link*/) override {}

  void find_nearest(Nearest& nearest, Vector<Arc>& scratch) const override {
    for_each_link(world_.graph(), subject_, scratch, [&](Link link) { nearest.consider(link); });
  }

  void find_candidates(const Box& /*box*/, Vector<Link>& links) const override {
    Vector<Arc> scratch(memory_);
    for_each_link(world_.graph(), subject_, scratch, [&](Link link) { links.push_back(link); });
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
