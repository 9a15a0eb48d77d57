module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.search;
import cairn.spatial;
import cairn.std;

namespace cairn {
namespace {

bool anchor_stands(const GraphWorld& world, const Anchor& anchor) {
  if (!world.contains(anchor.node) || (anchor.on_edge() && !world.contains(anchor.other))) return false;
  const Vec3 first = world.graph().position(anchor.node);
  return anchor.point ==
         (anchor.on_edge() ? mix(first, world.graph().position(anchor.other), anchor.fraction) : first);
}

/// A path uses only part of the edge that an end lies on, so the bound for whole arcs does not cover it.
bool cheapens_edge_under(const Anchor& anchor, const Shortcut& shortcut) {
  const auto is_end = [&](NodeId node) { return node == anchor.node || node == anchor.other; };
  return anchor.on_edge() && is_end(shortcut.from) && is_end(shortcut.to);
}

} // namespace

GraphNavigator::GraphNavigator(const Registry& registry, Host host, GraphWorld& world)
    : Navigator(registry, host), world_(world), locator_(world, host.memory), scratch_(host.memory) {}

Result<> GraphNavigator::use_plugins(const GraphOptions& options) {
  world_.observe(&locator_);
  if (Result<> used = use(SpatialIndex::interface_name, options.spatial); !used) return used;
  return Navigator::use_plugins({options.search, options.cache});
}

bool GraphNavigator::uses(std::string_view interface_name) const {
  return interface_name == SpatialIndex::interface_name || Navigator::uses(interface_name);
}

void GraphNavigator::adopt(const Choice& choice) {
  if (choice.plugin().interface_name() != SpatialIndex::interface_name) return Navigator::adopt(choice);
  locator_.use(choice);
}

std::string_view GraphNavigator::plugin_in_use(std::string_view interface_name) const {
  return interface_name == SpatialIndex::interface_name ? locator_.plugin_name()
                                                        : Navigator::plugin_in_use(interface_name);
}

Nearest GraphNavigator::nearest(Subject subject, Vec3 point, double reach, const Filter& filter) {
  if (!in_range(point) || !(reach >= 0)) return {world_.graph(), {}, 0};
  if (world_.node_count() > 0) locator_.build(subject);
  return locator_.nearest(subject, point, reach, world_.applying(filter), scratch_);
}

void GraphNavigator::find_in_box(Subject subject, const Box& box, Vector<Link>& links) {
  links.clear();
  if (world_.node_count() == 0 || !box.contains(box.low)) return;
  locator_.build(subject);
  locator_.index(subject)->find_candidates(box, links);
  const Graph& graph = world_.graph();
  const auto misses = [&](Link link) {
    return !box.touches(graph.position(link.first), graph.position(link.second));
  };
  links.erase(std::remove_if(links.begin(), links.end(), misses), links.end());
  sort_and_deduplicate(links);
}

Status GraphNavigator::locate(const Request& request, Role role, Anchor& anchor, Vector<Arc>& scratch) const {
  const End& end = role == Role::start ? request.start : request.goal;
  if (!end.is_position()) {
    if (!world_.contains(end.id) || (end.kind == End::Kind::on_edge && !world_.contains(end.other)))
      return role == Role::start ? Status::start_invalid : Status::goal_invalid;
    anchor = end.kind == End::Kind::node ? Anchor{world_.graph().position(end.id), end.id}
                                         : anchor_between(world_.graph(), end.id, end.other, end.fraction);
    return Status::success;
  }
  const auto found = [&](Subject subject, double reach) {
    const Nearest nearest =
        locator_.nearest(subject, end.point, reach, world_.applying(request.filter), scratch);
    anchor = nearest.anchor();
    return nearest.found();
  };
  if (end.kind == End::Kind::at && found(Subject::nodes, 0)) return Status::success;
  return found(end.kind == End::Kind::near_node ? Subject::nodes : Subject::edges, end.reach)
             ? Status::success
             : Status::no_projection;
}

bool GraphNavigator::may_connect(const Query& query) const {
  return world_.may_connect(query.start.node, query.goal.node);
}

/// A route that has not grown dearer can only be beaten by way of a shortcut made since.
bool GraphNavigator::still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const {
  const Anchor& start = route.key.start;
  const Anchor& goal = route.key.goal;
  const auto exists = [&](NodeId node) { return world_.contains(node); };
  if (!anchor_stands(world_, start) || !anchor_stands(world_, goal) ||
      !std::all_of(route.nodes.begin(), route.nodes.end(), exists))
    return false;
  const Graph& graph = world_.graph();
  const double cost = EdgeEnds(graph, start, goal, scratch, filter).cost_via(graph, route.nodes, scratch);
  if (cost > route.cost) return false;
  route.cost = cost;

  const double rate = world_.costs().cost_per_distance();
  return world_.shortcuts().all_since(route.version, [&](const Shortcut& shortcut) {
    if (!exists(shortcut.from) || !exists(shortcut.to)) return true;
    if (cheapens_edge_under(start, shortcut) || cheapens_edge_under(goal, shortcut)) return false;
    const double detour = distance(start.point, graph.position(shortcut.from)) +
                          distance(graph.position(shortcut.to), goal.point);
    return rate * detour + shortcut.cost >= cost;
  });
}

void GraphNavigator::write_points(const Request& /*request*/, const Query& query, Path& path) const {
  const Graph& graph = world_.graph();
  const Vec3* positions = graph.positions();
  if (query.start.on_edge()) path.points.push_back(query.start.point);
  path.first_node_point = path.points.size();
  for (const NodeId node : path.nodes)
    path.points.push_back(positions != nullptr ? positions[node] : graph.position(node));
  if (query.goal.on_edge()) path.points.push_back(query.goal.point);
}

Anchor GraphNavigator::closest_reachable(const Query& query, Vec3 target) const {
  const Anchor& start = query.start;
  const Graph& graph = world_.graph();
  Vector<Arc> scratch(host().memory);
  Vector<NodeId> waiting(host().memory);
  Vector<std::uint8_t> seen(graph.id_limit(), 0, host().memory);
  const auto reach = [&](NodeId node) {
    if (std::exchange(seen[node], 1) == 0) waiting.push_back(node);
  };
  for (const Gate& entry : EdgeEnds(graph, start, start, scratch, query.filter).entries)
    if (entry.cost < infinity) reach(entry.node);
  Nearest nearest(graph, target, infinity);
  while (!waiting.empty()) {
    const NodeId node = waiting.back();
    waiting.pop_back();
    nearest.consider({node, node});
    for (const Arc& arc : graph.arcs_from(node, scratch)) {
      if (query.filter != nullptr && query.filter->excludes(arc.tags)) continue;
      nearest.consider(Link::between(node, arc.target));
      reach(arc.target);
    }
  }
  if (!start.on_edge()) return nearest.anchor();
  // Of a one-way edge under the start, only the part ahead can be reached.
  Nearest beside(graph, target, infinity);
  beside.consider({start.node, start.other});
  const bool ahead = EdgeEnds(graph, start, beside.anchor(), scratch, query.filter).direct < infinity;
  const Anchor own = ahead ? beside.anchor() : start;
  return squared_distance(own.point, target) < nearest.squared_distance() ? own : nearest.anchor();
}

void GraphNavigator::prepare_for(End::Kind kind) {
  if (world_.node_count() == 0 || !End{kind}.is_position()) return;
  if (kind != End::Kind::near) locator_.build(Subject::nodes);
  if (kind != End::Kind::near_node) locator_.build(Subject::edges);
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
    : GraphNavigator(registry, options.host, graph_), storage_name_(storage.plugin().name),
      graph_(storage.create<GraphStorage>({options.host.memory}), options.limits, options.host.memory) {}

bool WaypointNavigator::uses(std::string_view interface_name) const {
  return interface_name == GraphStorage::interface_name || GraphNavigator::uses(interface_name);
}

void WaypointNavigator::adopt(const Choice& choice) {
  if (choice.plugin().interface_name() != GraphStorage::interface_name) return GraphNavigator::adopt(choice);
  graph_.move_to(choice.create<GraphStorage>({host().memory}));
  storage_name_ = choice.plugin().name;
}

std::string_view WaypointNavigator::plugin_in_use(std::string_view interface_name) const {
  return interface_name == GraphStorage::interface_name ? storage_name_
                                                        : GraphNavigator::plugin_in_use(interface_name);
}

void WaypointNavigator::sharpen_labels(const Anchor& start) { graph_.repair_component(start.node); }

Result<Owned<BorrowedNavigator>> BorrowedNavigator::create(const Registry& registry, const Graph& graph,
                                                           const GraphOptions& options) {
  Owned<BorrowedNavigator> navigator =
      make<BorrowedNavigator>(options.host.memory, Key{}, registry, graph, options.host);
  if (const Result<> surveyed = navigator->graph_.changed(); !surveyed) return surveyed.error();
  if (const Result<> used = navigator->use_plugins(options); !used) return used.error();
  return {std::move(navigator)};
}

BorrowedNavigator::BorrowedNavigator(Key /*key*/, const Registry& registry, const Graph& graph, Host host)
    : GraphNavigator(registry, host, graph_), graph_(graph, host.memory) {}

} // namespace cairn
