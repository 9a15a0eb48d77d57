export module cairn.kernel:plain_search;

import cairn.core;
import cairn.registry;
import cairn.search;
import cairn.std;
import :bucket_queue;
import :contexts;
import :graph_space;
import :grid_space;
import :node_array;
import :style;

export namespace cairn {

/// A* on a graph or a grid, for the searches that fall back on it.
Owned<SearchContext> make_astar_context(const World& world, Memory memory, SearchStyle style = {});

using ContextFactory = Owned<SearchContext> (*)(const World&, Memory, SearchStyle);

template <class Records, class Open>
Owned<SearchContext> make_plain_context(const World& world, Memory memory, SearchStyle style) {
  if (world.kind() == WorldKind::grid)
    return make<KernelContext<GridSpace, Records, Open>>(memory, world, memory, style);
  return make<KernelContext<GraphSpace, Records, Open>>(memory, world, memory, style);
}

/// A search that precomputes nothing.
class PlainSearch final : public CompleteSearch {
public:
  PlainSearch(const Setup& setup, ContextFactory factory, SearchStyle style)
      : world_(setup.world), memory_(setup.memory), factory_(factory), style_(style) {}

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return factory_(world_, memory_, style_);
  }

private:
  const World& world_;
  Memory memory_;
  ContextFactory factory_;
  SearchStyle style_;
};

/// A* with a choice of data structures.
template <ContextFactory factory>
Plugin astar_plugin(std::string_view name, std::string_view description) {
  return Plugin::of<Search>(
      {name, description, style_options, WorldKind::graph | WorldKind::grid},
      [](const Search::Setup& setup, const Settings& settings) {
        return Owned<Search>(make<PlainSearch>(setup.memory, setup, factory, SearchStyle::from(settings)));
      });
}

} // namespace cairn
