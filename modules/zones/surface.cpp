// Finds a zone's lattice and its walls, and prices the edges.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.navigation;
import cairn.std;

namespace cairn {
namespace {

/// How far a node may stand from its place in the lattice, as a part of the spacing.
constexpr double lattice_slack = 0.02;

void keep_each_once(Vector<NodeId>& nodes) {
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  if (!nodes.empty() && nodes.back() == no_node) nodes.pop_back();
}

} // namespace

ZoneSurface::ZoneSurface(Memory memory) : memory_(memory), sites_(memory) {}

double ZoneSurface::cost_between(const Site& a, const Site& b) {
  return distance(a.position, b.position) * ((a.rate + b.rate) / 2);
}

/// Whether the cost is the distance, or what the last pricing made of it.
bool ZoneSurface::is_by_distance(NodeId from, const Arc& arc) const {
  return arc.follows_distance || (std::max(from, arc.target) < sites_.size() &&
                                  arc.cost == cost_between(sites_[from], sites_[arc.target]) &&
                                  sites_[from].rate + sites_[arc.target].rate > 2);
}

/// The median of the edges that run along x or y.
double ZoneSurface::measure_spacing(const WaypointGraph& graph) const {
  Vector<double> runs(memory_);
  for_each_node(graph.graph(), [&](NodeId node) {
    for (const Arc& arc : graph.arcs_from(node)) {
      const Vec3 way = graph.position(arc.target) - graph.position(node);
      const double run = std::max(way.x, way.y);
      if (run > 0 && std::abs(std::min(way.x, way.y)) <= run * lattice_slack) runs.push_back(run);
    }
  });
  if (runs.empty()) return 0;
  const auto middle = runs.begin() + static_cast<std::ptrdiff_t>((runs.size() - 1) / 2);
  std::nth_element(runs.begin(), middle, runs.end());
  return *middle;
}

void ZoneSurface::find_ways(const WaypointGraph& graph, NodeId node) {
  const auto steps_in = [&](double run) {
    const int steps = std::abs(run) > spacing_ / 2 ? (run > 0 ? 1 : -1) : 0;
    return std::abs(run - steps * spacing_) < spacing_ * lattice_slack ? std::optional(steps) : std::nullopt;
  };
  Ways& reached = sites_[node].reached = no_ways();
  if (!graph.contains(node)) return;
  for (const Arc& arc : graph.arcs_from(node)) {
    const Vec3 way = graph.position(arc.target) - graph.position(node);
    const std::optional<int> x = steps_in(way.x);
    const std::optional<int> y = steps_in(way.y);
    if (!x || !y || !is_by_distance(node, arc)) continue;
    NodeId& neighbour = reached[way_to(*x, *y)];
    neighbour = std::min(neighbour, arc.target);
  }
  reached[way_to(0, 0)] = node;
}

void ZoneSurface::join_ways(NodeId node) {
  Site& site = sites_[node];
  for (std::size_t way = 0; way < site.reached.size(); ++way) {
    const NodeId other = site.reached[way];
    site.neighbours[way] = other != no_node && sites_[other].reached[8 - way] == node ? other : no_node;
  }
}

/// Those that are nearer than the limit to a seed, going from neighbour to neighbour.
Vector<NodeId> ZoneSurface::within(const WaypointGraph& graph, std::span<const NodeId> seeds,
                                   double limit) const {
  PagedArray<double> distances(memory_, limit);
  distances.grow(sites_.size());
  Vector<NodeId> found(memory_);
  Vector<std::pair<double, NodeId>> open(memory_);
  const auto reach = [&](NodeId node, double away) {
    if (away >= distances[node]) return;
    if (std::exchange(distances.edit(node), away) == limit) found.push_back(node);
    open.emplace_back(away, node);
    std::push_heap(open.begin(), open.end(), std::greater<>());
  };
  for (const NodeId seed : seeds) reach(seed, 0);
  while (!open.empty()) {
    std::pop_heap(open.begin(), open.end(), std::greater<>());
    const std::pair<double, NodeId> next = open.back();
    open.pop_back();
    if (next.first > distances[next.second]) continue;
    for (const NodeId other : sites_[next.second].neighbours)
      if (other != no_node)
        reach(other, next.first + distance(graph.position(next.second), graph.position(other)));
  }
  return found;
}

/// The surroundings hold every wall that is near the area.
void ZoneSurface::price_area(WaypointGraph& graph, std::span<const NodeId> area,
                             std::span<const NodeId> surroundings) {
  Vector<NodeId> walls(memory_);
  for (const NodeId node : surroundings)
    if (graph.contains(node) && is_at_wall(node)) walls.push_back(node);
  PagedArray<double> rates(memory_, 0);
  rates.grow(sites_.size());
  for (const NodeId node : area) rates.edit(node) = 1;
  // A node at just that distance is not near, even if single precision has made it a little less.
  for (const NodeId node : within(graph, walls, walls_.distance * (1 - 1e-3)))
    if (rates[node] > 0) rates.edit(node) = walls_.penalty;
  const auto priced = [&](NodeId node) {
    return Site{graph.position(node), rates[node] > 0 ? rates[node] : sites_[node].rate};
  };

  Vector<Edge> changes(memory_);
  const auto price_arcs_from = [&](NodeId node) {
    const std::span<const Arc> arcs = graph.arcs_from(node);
    for (const Arc& arc : arcs) {
      const bool plain = priced(node).rate + priced(arc.target).rate == 2;
      const double cost = std::min(cost_between(priced(node), priced(arc.target)), max_magnitude);
      if (plain ? arc.follows_distance : arc.cost == cost) continue;
      // Parallel arcs can only be priced together.
      const auto has_own_cost = [&](const Arc& twin) {
        return twin.target == arc.target && !is_by_distance(node, twin);
      };
      if (std::none_of(arcs.begin(), arcs.end(), has_own_cost))
        changes.push_back({node, arc.target, false, plain ? std::nullopt : std::optional(cost)});
    }
  };
  for (const NodeId node : area) {
    price_arcs_from(node);
    for (const NodeId source : graph.sources_of(node))
      if (rates[source] == 0) price_arcs_from(source);
  }
  for (const Edge& change : changes) (void)graph.set_edge_cost(change);
  for (const NodeId node : area) {
    sites_[node].position = graph.position(node);
    sites_[node].rate = rates[node];
  }
  version_ = graph.version();
}

Result<> check_walls(const WallAvoidance& walls) {
  constexpr double greatest_penalty = 1e6;
  if (!(walls.penalty >= 1 && walls.penalty <= greatest_penalty))
    return invalid_argument("the wall penalty must be from 1 to " + number_text(greatest_penalty) + ", not " +
                            number_text(walls.penalty));
  if (!(walls.distance >= 0) || !in_range(walls.distance))
    return invalid_argument("the wall distance must be finite and not negative, not " +
                            number_text(walls.distance));
  return {};
}

Result<> ZoneSurface::price_walls(WaypointGraph& graph, const WallAvoidance& walls) {
  if (Result<> verdict = check_walls(walls); !verdict) return verdict;
  walls_ = walls;
  spacing_ = measure_spacing(graph);
  edited_nodes_ = 0;
  sites_.resize(graph.graph().id_limit());
  Vector<NodeId> all(memory_);
  for (NodeId node = 0; node < sites_.size(); ++node) all.push_back(node);
  for (const NodeId node : all) find_ways(graph, node);
  for (const NodeId node : all) join_ways(node);
  price_area(graph, all, all);
  return {};
}

void ZoneSurface::follow_edits(WaypointGraph& graph) {
  constexpr std::size_t nodes_per_edit = 16;
  if (describes(graph)) return;
  Vector<NodeId> nodes(memory_);
  const bool known = version_ && graph.changes().all_since(*version_, [&](const Change& change) {
    nodes.insert(nodes.end(), {change.from, change.to});
    if (change.kind == Change::Kind::node)
      for (const NodeId source : graph.sources_of(change.from)) nodes.push_back(source);
    return true;
  });
  keep_each_once(nodes);
  // After many edits, the spacing may be another.
  edited_nodes_ += nodes.size();
  if (!known || edited_nodes_ > graph.node_count() / nodes_per_edit) return (void)price_walls(graph, walls_);

  sites_.resize(graph.graph().id_limit());
  for (std::size_t at = 0, edited = nodes.size(); at < edited; ++at) {
    const Site& site = sites_[nodes[at]];
    find_ways(graph, nodes[at]);
    nodes.insert(nodes.end(), site.neighbours.begin(), site.neighbours.end());
    nodes.insert(nodes.end(), site.reached.begin(), site.reached.end());
  }
  keep_each_once(nodes);
  for (const NodeId node : nodes) join_ways(node);
  const double reach = walls_.distance + std::numeric_limits<double>::min();
  price_area(graph, within(graph, nodes, reach), within(graph, nodes, 2 * reach));
}

Request ZoneSurface::request(Vec3 from, Vec3 to, std::optional<double> reach) const {
  const double allowed = reach.value_or(usual_reach());
  Request request{End::near_node(from, allowed), End::near_node(to, allowed)};
  request.budget = Budget(default_budget);
  request.time_limit = default_seconds;
  return request;
}

} // namespace cairn
