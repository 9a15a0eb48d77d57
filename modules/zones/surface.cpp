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

Vector<ZoneSurface::Site> ZoneSurface::find_neighbours(const WaypointGraph& graph) const {
  Site vacant;
  vacant.neighbours.fill(no_node);
  Vector<Site> sites(graph.graph().id_limit(), vacant, memory_);
  const auto steps_in = [&](double run) {
    const int steps = std::abs(run) > spacing_ / 2 ? (run > 0 ? 1 : -1) : 0;
    return std::abs(run - steps * spacing_) < spacing_ * lattice_slack ? std::optional(steps) : std::nullopt;
  };
  for_each_node(graph.graph(), [&](NodeId node) {
    Site& site = sites[node];
    site.position = graph.position(node);
    for (const Arc& arc : graph.arcs_from(node)) {
      const Vec3 way = graph.position(arc.target) - site.position;
      const std::optional<int> x = steps_in(way.x);
      const std::optional<int> y = steps_in(way.y);
      if (!x || !y || !is_by_distance(node, arc)) continue;
      NodeId& neighbour = site.neighbours[way_to(*x, *y)];
      neighbour = std::min(neighbour, arc.target);
    }
    site.neighbours[way_to(0, 0)] = node;
  });
  for (NodeId node = 0; node < sites.size(); ++node)
    for (std::size_t way = 0; way < 9; ++way)
      if (NodeId& other = sites[node].neighbours[way];
          other != no_node && sites[other].neighbours[8 - way] != node)
        other = no_node;
  return sites;
}

void ZoneSurface::mark_walls(const WaypointGraph& graph, const WallAvoidance& walls,
                             Vector<Site>& sites) const {
  // A node at just that distance is not near, even if single precision has made it a little less.
  Vector<double> distances(sites.size(), walls.distance * (1 - 1e-3), memory_);
  Vector<std::pair<double, NodeId>> open(memory_);
  const auto reach = [&](NodeId node, double away) {
    if (away >= distances[node]) return;
    distances[node] = away;
    sites[node].rate = walls.penalty;
    open.emplace_back(away, node);
    std::push_heap(open.begin(), open.end(), std::greater<>());
  };
  for_each_node(graph.graph(), [&](NodeId node) {
    if (std::count(sites[node].neighbours.begin(), sites[node].neighbours.end(), no_node) > 0) reach(node, 0);
  });
  while (!open.empty()) {
    std::pop_heap(open.begin(), open.end(), std::greater<>());
    const std::pair<double, NodeId> next = open.back();
    open.pop_back();
    if (next.first > distances[next.second]) continue;
    for (const NodeId other : sites[next.second].neighbours)
      if (other != no_node)
        reach(other, next.first + distance(sites[next.second].position, sites[other].position));
  }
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
  spacing_ = measure_spacing(graph);
  Vector<Site> sites = find_neighbours(graph);
  mark_walls(graph, walls, sites);

  Vector<Edge> changes(memory_);
  for_each_node(graph.graph(), [&](NodeId node) {
    const std::span<const Arc> arcs = graph.arcs_from(node);
    changes.clear();
    for (const Arc& arc : arcs) {
      const bool plain = sites[node].rate + sites[arc.target].rate == 2;
      const double cost = std::min(cost_between(sites[node], sites[arc.target]), max_magnitude);
      if (plain ? arc.follows_distance : arc.cost == cost) continue;
      // Parallel arcs can only be priced together.
      const auto has_own_cost = [&](const Arc& twin) {
        return twin.target == arc.target && !is_by_distance(node, twin);
      };
      if (std::none_of(arcs.begin(), arcs.end(), has_own_cost))
        changes.push_back({node, arc.target, false, plain ? std::nullopt : std::optional(cost)});
    }
    for (const Edge& change : changes) (void)graph.set_edge_cost(change);
  });
  sites_ = std::move(sites);
  version_ = graph.version();
  return {};
}

Request ZoneSurface::request(Vec3 from, Vec3 to, std::optional<double> reach) const {
  const double allowed = reach.value_or(usual_reach());
  Request request{End::near_node(from, allowed), End::near_node(to, allowed)};
  request.budget = Budget(default_budget);
  request.time_limit = default_seconds;
  return request;
}

} // namespace cairn
