import cairn.core;
import cairn.kernel;
import cairn.registry;
import cairn.search;

namespace cairn {

Plugin search_dijkstra_plugin() {
  return Plugin::of<Search>(
      {"dijkstra",
       "Uniform-cost search, with no estimate",
       {&ties_option, 1},
       WorldKind::graph | WorldKind::grid},
      [](const Search::Setup& setup, const Settings& settings) {
        const SearchStyle style{Heuristic::none, static_cast<Ties>(settings.whole(ties_option.name))};
        return Owned<Search>(make<PlainSearch>(setup.memory, setup, make_astar_context, style));
      });
}

} // namespace cairn
