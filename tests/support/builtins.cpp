// The plugins that the suites test here: the built-in ones, and an approximate search of graphs and grids.
// None of the built-in ones is that, and what the suites ask of such a search would otherwise never run.
#include <cstddef>
#include <cstdint>
#include <utility>

import cairn;
import cairn.testing;

namespace cairn {
namespace {

/// The shortest path, with its last step walked forth, back and forth again where that is possible.
class RoundaboutContext final : public SearchContext {
public:
  RoundaboutContext(const World& world, Owned<SearchContext> exact, Memory memory)
      : world_(world), exact_(std::move(exact)), scratch_(memory) {}

  void start(const Query& query) override {
    query_ = query;
    query_.cost_only = false;
    exact_->start(query_);
  }

  Status step(Budget& budget) override { return exact_->step(budget); }
  [[nodiscard]] std::uint64_t expanded() const override { return exact_->expanded(); }

  void write_route(Path& path) override {
    exact_->write_route(path);
    path.approximate = true;
    const std::size_t count = path.nodes.size();
    if (count < 3) return;
    path.nodes.insert(path.nodes.end(), {path.nodes[count - 2], path.nodes[count - 1]});
    if (const double cost = cost_via(path.nodes); cost < infinity)
      path.cost = cost;
    else
      path.nodes.resize(count);
  }

private:
  double cost_via(const Vector<NodeId>& nodes) {
    if (world_.kind() == WorldKind::grid) return world_.as<Grid>()->cost_via(nodes, query_.filter);
    const Graph& graph = world_.as<GraphWorld>()->graph();
    return EdgeEnds(graph, query_.start, query_.goal, scratch_, query_.filter)
        .cost_via(graph, nodes, scratch_);
  }

  const World& world_;
  Owned<SearchContext> exact_;
  Query query_;
  Vector<Arc> scratch_;
};

class RoundaboutSearch final : public Search {
public:
  RoundaboutSearch(const Setup& setup, const Settings& /*settings*/)
      : world_(setup.world), memory_(setup.memory),
        exact_(testing::must(setup.registry.create<Search>("astar", setup))) {}

  [[nodiscard]] bool takes_filters() const override { return true; }
  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<RoundaboutContext>(memory_, world_, exact_->make_context(), memory_);
  }

private:
  const World& world_;
  Memory memory_;
  Owned<Search> exact_;
};

} // namespace

Registry testing::registry_under_test() {
  Registry registry = builtin_registry();
  must(registry.add(
      Plugin::of<Search, RoundaboutSearch>({.name = "roundabout",
                                            .description = "Longer than the shortest, on purpose",
                                            .worlds = WorldKind::graph | WorldKind::grid,
                                            .approximate = true})));
  return registry;
}

} // namespace cairn
