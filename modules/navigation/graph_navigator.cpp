module cairn.navigation;

import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.spatial;
import cairn.spatial.locator;
import cairn.std;

namespace cairn {

GraphNavigator::GraphNavigator(const Registry& registry, Owned<GraphWorld> world, Host host)
    : Navigator(Key{}, registry, std::move(world), host), scratch_(host.memory) {}

Result<> GraphNavigator::use_plugins(const GraphOptions& options) {
  if (Result<> used = use_first(SpatialIndex::interface_name, options.spatial); !used) return used;
  return Navigator::use_plugins({options.search, options.cache});
}

void GraphNavigator::adopt(const Choice& choice) {
  if (choice.plugin().interface_name() != SpatialIndex::interface_name) return Navigator::adopt(choice);
  edit<GraphWorld>().locator().use(choice);
}

std::string_view GraphNavigator::plugin_in_use(std::string_view interface_name) const {
  return interface_name == SpatialIndex::interface_name ? world().locator().plugin_name()
                                                        : Navigator::plugin_in_use(interface_name);
}

Nearest GraphNavigator::nearest(Subject subject, Vec3 point, double reach, const Filter& filter) {
  if (!in_range(point) || !(reach >= 0)) return {world().graph(), {}, 0};
  if (world().node_count() > 0) edit<GraphWorld>().locator().build(subject);
  return world().locator().nearest(subject, point, reach, world().applying(filter), scratch_);
}

void GraphNavigator::find_in_box(Subject subject, const Box& box, Vector<NodePair>& pairs) {
  pairs.clear();
  if (world().node_count() == 0 || !box.contains(box.low)) return;
  edit<GraphWorld>().locator().build(subject);
  world().locator().index(subject)->find_candidates(box, pairs);
  const Graph& graph = world().graph();
  const auto misses = [&](NodePair pair) {
    return !box.touches(graph.position(pair.first), graph.position(pair.second));
  };
  pairs.erase(std::remove_if(pairs.begin(), pairs.end(), misses), pairs.end());
  sort_and_deduplicate(pairs);
}

Result<Owned<WaypointNavigator>> WaypointNavigator::create(const Registry& registry,
                                                           const GraphOptions& options) {
  const Result<Choice> storage = registry.choose(GraphStorage::interface_name, options.graph);
  if (!storage) return storage.error();
  Owned<WaypointNavigator> navigator =
      make<WaypointNavigator>(options.host.memory, Key{}, registry, *storage, options);
  if (const Result<> used = navigator->use_plugins(options); !used) return used.error();
  return {std::move(navigator)};
}

WaypointNavigator::WaypointNavigator(Key /*key*/, const Registry& registry, const Choice& storage,
                                     const GraphOptions& options)
    : GraphNavigator(registry,
                     make<WaypointGraph>(options.host.memory,
                                         storage.create<GraphStorage>({options.host.memory}), options.limits,
                                         options.host.memory),
                     options.host),
      storage_name_(storage.plugin().name) {}

void WaypointNavigator::adopt(const Choice& choice) {
  if (choice.plugin().interface_name() != GraphStorage::interface_name) return GraphNavigator::adopt(choice);
  graph().move_to(choice.create<GraphStorage>({host().memory}));
  storage_name_ = choice.plugin().name;
}

std::string_view WaypointNavigator::plugin_in_use(std::string_view interface_name) const {
  return interface_name == GraphStorage::interface_name ? storage_name_
                                                        : GraphNavigator::plugin_in_use(interface_name);
}

Result<Owned<BorrowedNavigator>> BorrowedNavigator::create(const Registry& registry, const Graph& graph,
                                                           const GraphOptions& options) {
  Owned<BorrowedNavigator> navigator =
      make<BorrowedNavigator>(options.host.memory, Key{}, registry, graph, options.host);
  if (const Result<> checked = navigator->graph().changed(); !checked) return checked.error();
  if (const Result<> used = navigator->use_plugins(options); !used) return used.error();
  return {std::move(navigator)};
}

BorrowedNavigator::BorrowedNavigator(Key /*key*/, const Registry& registry, const Graph& graph, Host host)
    : GraphNavigator(registry, make<BorrowedGraph>(host.memory, graph, host.memory), host) {}

} // namespace cairn
