module;
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

export module cairn.testing:graph_model;

import cairn;
import :harness;

export namespace cairn::testing {

/// A graph kept in the plainest way, and searched by a Dijkstra of its own.
struct GraphModel {
  struct Way {
    NodeId to;
    std::optional<double> cost;
  };

  std::map<NodeId, Vec3> nodes;
  std::map<NodeId, std::vector<Way>> ways;

  static double gap(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }
  [[nodiscard]] double cost(NodeId from, const Way& way) const {
    return way.cost.value_or(gap(nodes.at(from), nodes.at(way.to)));
  }

  [[nodiscard]] double step_cost(NodeId from, NodeId to) const {
    double best = infinity;
    for (const Way& way : ways.at(from))
      if (way.to == to) best = std::min(best, cost(from, way));
    return best;
  }

  [[nodiscard]] std::map<NodeId, double> costs_from(NodeId start) const {
    std::map<NodeId, double> settled;
    for (std::set<std::pair<double, NodeId>> open{{0, start}}; !open.empty();) {
      const auto [so_far, node] = open.extract(open.begin()).value();
      if (!settled.emplace(node, so_far).second) continue;
      for (const Way& way : ways.at(node))
        if (!settled.contains(way.to)) open.emplace(so_far + cost(node, way), way.to);
    }
    return settled;
  }

  [[nodiscard]] double shortest(NodeId start, NodeId goal) const {
    const std::map<NodeId, double> costs = costs_from(start);
    return costs.contains(goal) ? costs.at(goal) : infinity;
  }

  /// Makes a node of an anchor by really splitting its edge, which the library never does.
  NodeId split_at(const Anchor& anchor, const Anchor* earlier = nullptr, NodeId earlier_node = no_node) {
    if (!anchor.on_edge()) return anchor.node;
    const NodeId added = nodes.rbegin()->first + 1;
    nodes[added] = anchor.point;
    ways[added];
    const double forth = step_cost(anchor.node, anchor.other);
    const double back = step_cost(anchor.other, anchor.node);
    const auto join = [&](NodeId low, NodeId high, double share) {
      if (forth < infinity || share == 0) ways[low].push_back({high, share == 0 ? 0 : forth * share});
      if (back < infinity || share == 0) ways[high].push_back({low, share == 0 ? 0 : back * share});
    };
    join(anchor.node, added, anchor.fraction);
    join(added, anchor.other, 1 - anchor.fraction);
    if (earlier != nullptr && earlier->node == anchor.node && earlier->other == anchor.other) {
      const double ahead = anchor.fraction - earlier->fraction;
      ahead >= 0 ? join(earlier_node, added, ahead) : join(added, earlier_node, -ahead);
    }
    return added;
  }

  [[nodiscard]] double shortest(const Anchor& start, const Anchor& goal) const {
    GraphModel split = *this;
    const NodeId from = split.split_at(start);
    const NodeId to = split.split_at(goal, &start, from);
    return split.shortest(from, to);
  }

  /// Of the walk from one anchor through these nodes to the other; infinite if a step is missing.
  [[nodiscard]] double cost_via(const Anchor& start, const Vector<NodeId>& stops, const Anchor& goal) const {
    GraphModel split = *this;
    NodeId at = split.split_at(start);
    const NodeId last = split.split_at(goal, &start, at);
    double sum = 0;
    const auto go = [&](NodeId to) {
      if (to != at) sum += split.step_cost(std::exchange(at, to), to);
    };
    for (const NodeId stop : stops) go(stop);
    go(last);
    return sum;
  }

  [[nodiscard]] double distance_to_nearest(Subject subject, Vec3 point) const {
    double best = infinity;
    for (const auto& [node, from] : nodes) {
      if (subject == Subject::nodes) best = std::min(best, gap(point, from));
      for (const Way& way : ways.at(node)) {
        if (subject == Subject::nodes || way.to == node) continue;
        const Vec3 along = nodes.at(way.to) - from;
        const double share =
            along == Vec3{} ? 0 : std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0);
        best = std::min(best, gap(point, from + along * share));
      }
    }
    return best;
  }
};

/// A navigator and a model that receive the same seeded edits. The seed also picks the kind of graph:
/// flat or not, on a lattice full of ties or not, with costs that follow distance or not.
class GraphPair {
public:
  GraphPair(std::uint64_t seed, const GraphOptions& options, std::size_t size = 30)
      : random(seed), navigator(must(WaypointNavigator::create(registry_under_test(), options))),
        graph(navigator->graph()), lattice_(seed % 2 == 0), spatial_(seed % 3 == 0),
        priced_share_(seed % 5 < 2 ? 0 : 0.4), cheapest_(seed % 5 == 2 ? 1 : 0) {
    for (std::size_t node = 0; node < size; ++node) add_node();
    for (std::size_t edge = 0; edge < 2 * size; ++edge) add_edge();
  }

  Random random;
  Owned<WaypointNavigator> navigator;
  WaypointGraph& graph;
  GraphModel model;

  Vec3 point(double spread = 10) {
    const auto coordinate = [&] {
      return lattice_ ? std::round(random.between(-spread, spread)) : random.between(-spread, spread);
    };
    return {coordinate(), coordinate(), spatial_ ? coordinate() / 2 : 0};
  }

  NodeId node() { return std::next(model.nodes.begin(), random.below(model.nodes.size()))->first; }
  End end() { return random.chance(0.5) ? End::node(node()) : End::near(point(12)); }

  void edit() {
    const std::uint32_t kind = random.below(12);
    if (kind < 1 || model.nodes.size() < 4) return add_node();
    if (kind < 2) return remove_node();
    if (kind < 5) return move_node();
    if (kind < 8) return add_edge();
    kind < 10 ? remove_edge() : set_cost();
  }

  /// Empty if the answer is a real path of the cost that is due; otherwise what is wrong with it.
  std::string fault_in(const Request& request, Status status, const Path& path) {
    const std::optional<Anchor> start = anchor_for(request.start);
    const std::optional<Anchor> goal = anchor_for(request.goal);
    if (!start || !goal) return has_path(status) ? "a path from an end that is not there" : "";
    const double expected = model.shortest(*start, *goal);
    if (expected == infinity)
      return status == Status::no_path && path.points.empty() ? "" : "a path where there is none";
    if (status != Status::success) return describe(status).name;
    if (!has_due_cost(*navigator, path, expected))
      return "cost " + number_text(path.cost) + " for " + number_text(expected);
    if (path.points.empty() || path.points.front() != start->point || path.points.back() != goal->point)
      return "wrong ends";
    if (path.nodes.empty() && !(start->on_edge() && start->node == goal->node && start->other == goal->other))
      return "no nodes";
    for (std::size_t at = 0; at < path.nodes.size(); ++at)
      if (path.points.at(path.first_node_point + at) != model.nodes.at(path.nodes[at]))
        return "a point is not at its node";
    const double walked = model.cost_via(*start, path.nodes, *goal);
    return close(walked, path.cost)
               ? ""
               : "its nodes cost " + number_text(walked) + ", not " + number_text(path.cost);
  }

  std::string fault_in_query(const Request& request) {
    Path path;
    const Status status = navigator->find(request, path);
    return fault_in(request, status, path);
  }

private:
  /// Which of equally near edges wins is the library's choice; that it is the nearest is checked here.
  std::optional<Anchor> anchor_for(const End& end) {
    if (end.kind == End::Kind::node)
      return model.nodes.contains(end.id) ? std::optional(Anchor{model.nodes.at(end.id), end.id})
                                          : std::nullopt;
    const Nearest nearest = navigator->nearest(Subject::edges, end.point);
    if (!close(std::sqrt(nearest.squared_distance()), model.distance_to_nearest(Subject::edges, end.point)))
      throw std::runtime_error("an end was not projected onto the nearest edge");
    return nearest.found() ? std::optional(nearest.anchor()) : std::nullopt;
  }

  std::optional<double> price(NodeId from, NodeId to) {
    if (!random.chance(priced_share_)) return std::nullopt;
    const double factor = random.chance(0.15) ? cheapest_ : random.between(cheapest_, 4);
    return factor * (GraphModel::gap(model.nodes[from], model.nodes[to]) + 0.1);
  }

  static bool remove_first(std::vector<GraphModel::Way>& ways, NodeId to) {
    const auto found = std::ranges::find(ways, to, &GraphModel::Way::to);
    if (found == ways.end()) return false;
    *found = ways.back();
    ways.pop_back();
    return true;
  }

  void add_node() {
    NodeId lowest_free = 0;
    while (model.nodes.contains(lowest_free)) ++lowest_free;
    model.ways[lowest_free];
    model.nodes[lowest_free] = point();
    if (must(graph.add_node(model.nodes[lowest_free])) != lowest_free)
      throw std::runtime_error("not the lowest free id");
  }

  void remove_node() {
    const NodeId gone = node();
    must(graph.remove_node(gone));
    model.nodes.erase(gone);
    model.ways.erase(gone);
    for (auto& entry : model.ways)
      while (remove_first(entry.second, gone)) {
      }
  }

  void move_node() {
    const NodeId moved = node();
    model.nodes[moved] =
        random.chance(0.7) ? model.nodes[moved] + point(1) : point(random.chance(0.9) ? 10 : 300);
    must(graph.move_node(moved, model.nodes[moved]));
  }

  /// Mostly to a near node, so that paths have many steps.
  void add_edge() {
    const NodeId from = node();
    NodeId to = node();
    for (int tries = 0; tries < 4; ++tries)
      if (const NodeId other = node(); other != from && distance(model.nodes[from], model.nodes[other]) <
                                                            distance(model.nodes[from], model.nodes[to]))
        to = other;
    const Edge edge{from, to, random.chance(0.7), price(from, to)};
    must(graph.add_edge(edge));
    model.ways[from].push_back({to, edge.cost});
    if (edge.two_way) model.ways[to].push_back({from, edge.cost});
  }

  Edge existing_edge() {
    const NodeId from = node();
    const std::vector<GraphModel::Way>& ways = model.ways[from];
    return {from, ways.empty() ? node() : ways[random.below(ways.size())].to, random.chance(0.6)};
  }

  void remove_edge() {
    const Edge edge = existing_edge();
    must(graph.remove_edge(edge.from, edge.to, edge.two_way));
    remove_first(model.ways[edge.from], edge.to);
    if (edge.two_way) remove_first(model.ways[edge.to], edge.from);
  }

  void set_cost() {
    Edge edge = existing_edge();
    edge.cost = price(edge.from, edge.to);
    must(graph.set_edge_cost(edge));
    for (auto& [from, ways] : model.ways)
      for (GraphModel::Way& way : ways)
        if ((from == edge.from && way.to == edge.to) ||
            (edge.two_way && from == edge.to && way.to == edge.from))
          way.cost = edge.cost;
  }

  bool lattice_;
  bool spatial_;
  double priced_share_;
  double cheapest_;
};

} // namespace cairn::testing
