import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

class FlatStorage final : public GraphStorage {
public:
  FlatStorage(const Setup& setup, const Settings& /*settings*/)
      : GraphStorage(setup.memory), arcs_(setup.memory) {}

  std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& /*scratch*/) const override { return arcs_[node]; }
  void expect(NodeId node) const override {
    prefetch(arcs_[node].data());
    prefetch(arcs_[node].data() + arcs_[node].size());
  }

  std::span<Arc> arcs(NodeId node) override { return arcs_[node]; }
  void add_arc(NodeId from, const Arc& arc) override { arcs_.push(from, arc); }
  void remove_arc(NodeId from, std::size_t index) override { arcs_.erase_at(from, index); }

private:
  void reserve_arc_lists(std::size_t nodes) override {
    constexpr std::size_t usual_room_for_arcs = 8;
    if (nodes > arcs_.size())
      arcs_.reserve_more(nodes - arcs_.size(), usual_room_for_arcs * (nodes - arcs_.size()));
  }
  void add_arc_list() override { arcs_.add_list(); }

  PooledLists<Arc> arcs_;
};

} // namespace

Plugin graph_flat_plugin() {
  return Plugin::of<GraphStorage, FlatStorage>(
      {.name = "flat",
       .description = "All arcs in one array, with spare room after each node's",
       .worlds = WorldKind::graph});
}

} // namespace cairn
