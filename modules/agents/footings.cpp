// Following on a graph, on a grid and on a mesh.
module cairn.agents;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.mesh;
import cairn.navigation;
import cairn.std;

namespace cairn {
namespace {

/// An agent keeps to its edge, even where another crosses it or the nodes move.
class GraphFooting final : public Footing {
public:
  using Footing::Footing;

  [[nodiscard]] std::optional<Vec3> position_of(const World& world, NodeId node) const override {
    const auto& graph = static_cast<const GraphWorld&>(world);
    return graph.contains(node) ? std::optional(graph.graph().position(node)) : std::nullopt;
  }

  void depart(const Walker& walker, Request& request) override {
    request.start = End::at(walker.position);
    if (walker.course.line.empty()) return;
    const Place place = place_on(walker.course);
    const NodeId behind = walker.course.nodes[place.leg];
    const NodeId ahead = walker.course.nodes[place.leg + (place.fraction > 0 ? 1 : 0)];
    if (place.fraction > 0 &&
        std::min(cost_of(walker, behind, ahead), cost_of(walker, ahead, behind)) < infinity)
      request.start = End::on_edge(behind, ahead, place.fraction);
    else if (world_of(walker).contains(behind) || world_of(walker).contains(ahead))
      request.start = End::node(world_of(walker).contains(behind) ? behind : ahead);
  }

  bool is_open(const Walker& walker, double until) override {
    const Course& course = walker.course;
    const double last = course.at(until, course.bend_after(until)).mark;
    for (std::size_t leg = place_on(course).leg; static_cast<double>(leg) < last; ++leg)
      if (cost_of(walker, course.nodes[leg], course.nodes[leg + 1]) == infinity) return false;
    return true;
  }

  bool still_shortest(const Walker& walker, std::uint64_t version) override {
    const Course& course = walker.course;
    const Place place = place_on(course);
    const auto last = static_cast<std::size_t>(course.line.back().mark);
    for (std::size_t at = place.leg; at < course.nodes.size(); ++at)
      if (position_of(world_of(walker), course.nodes[at]) != course.places[at]) return false;
    const std::size_t first = place.leg + (place.fraction > 0 ? 1 : 0);
    route_.key = {anchor_between(world_of(walker).graph(), course.nodes[place.leg], course.nodes[first],
                                 place.fraction),
                  course.goal};
    route_.nodes.clear();
    for (std::size_t at = first; at <= last; ++at) route_.nodes.push_back(course.nodes[at]);
    return costs_as_planned(walker, static_cast<double>(place.leg) + place.fraction, version);
  }

private:
  struct Place {
    std::size_t leg;
    double fraction;
  };

  static const GraphWorld& world_of(const Walker& walker) {
    return static_cast<const GraphWorld&>(walker.navigator.world());
  }

  /// Within rounding of a node, it is at the node.
  static Place place_on(const Course& course) {
    constexpr double rounding = 1e-9;
    const double mark = course.here().mark;
    const double leg = std::floor(mark + rounding);
    return {static_cast<std::size_t>(leg), mark - leg > rounding ? mark - leg : 0};
  }

  double cost_of(const Walker& walker, NodeId from, NodeId to) {
    if (!world_of(walker).contains(from)) return infinity;
    return cheapest_cost(world_of(walker).graph().arcs_from(from, arcs_), to, walker.filter);
  }

  void lay(const Walker& walker, const Request& request, const RouteKey& ends, const Path& path,
           Vec3 /*target*/) override {
    const auto far_end = [](const Anchor& anchor, NodeId own) {
      return own == anchor.node ? anchor.other : anchor.node;
    };
    const auto share_from = [](const Anchor& anchor, NodeId own) {
      return own == anchor.node ? anchor.fraction : 1 - anchor.fraction;
    };
    Course& course = walker.course;
    Vector<NodeId>& nodes = course.nodes;
    const Anchor& start = ends.start;
    if (start.on_edge()) {
      const NodeId toward = !path.nodes.empty()                    ? path.nodes.front()
                            : ends.goal.fraction >= start.fraction ? start.other
                                                                   : start.node;
      nodes.push_back(far_end(start, toward));
      course.line.push_back({start.point, share_from(start, nodes.back())});
    }
    const Graph& graph = world_of(walker).graph();
    for (const NodeId node : path.nodes) {
      course.line.push_back({graph.position(node), static_cast<double>(nodes.size())});
      nodes.push_back(node);
    }
    if (ends.goal.on_edge()) {
      course.line.push_back(
          {ends.goal.point, static_cast<double>(nodes.size() - 1) + share_from(ends.goal, nodes.back())});
      nodes.push_back(far_end(ends.goal, nodes.back()));
    }
    if (request.start.kind == End::Kind::on_edge && course.line.size() > 1)
      course.line.front().point = walker.position;
    else if (course.line.front().point != walker.position)
      course.line.insert(course.line.begin(), {walker.position, course.line.front().mark});

    course.places.clear();
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      course.places.push_back(graph.position(nodes[at]));
      // An edge that is not walked at all, since both ends lie at one point of it, may run the other way.
      const double step = at > 0 ? cost_of(walker, nodes[at - 1], nodes[at]) : infinity;
      course.costs.push_back((at > 0 ? course.costs.back() : 0) + (step < infinity ? step : 0));
    }
  }
};

class GridFooting final : public Footing {
public:
  using Footing::Footing;

  [[nodiscard]] std::optional<Vec3> position_of(const World& world, NodeId node) const override {
    const auto& grid = static_cast<const Grid&>(world);
    return node < grid.cell_count() ? std::optional(centre_of(grid.cell_of(node))) : std::nullopt;
  }

  void depart(const Walker& walker, Request& request) override {
    const std::optional<Cell> cell = cell_under(grid_of(walker), walker.position, walker.filter);
    request.start = End::near(walker.position);
    request.from_blocked = cell && grid_of(walker).moves_from(*cell, walker.filter) != 0;
  }

  bool still_shortest(const Walker& walker, std::uint64_t version) override {
    const Course& course = walker.course;
    const double mark = std::floor(course.here().mark + 0.5);
    route_.nodes.assign(course.nodes.begin() + static_cast<std::ptrdiff_t>(mark), course.nodes.end());
    route_.key = {{centre_of(grid_of(walker).cell_of(route_.nodes.front())), route_.nodes.front()},
                  course.goal};
    return costs_as_planned(walker, mark, version) && is_open(walker, course.line.back().along);
  }

private:
  static const Grid& grid_of(const Walker& walker) {
    return static_cast<const Grid&>(walker.navigator.world());
  }

  [[nodiscard]] std::size_t doubtful_legs(const Walker& /*walker*/) const override { return 2; }

  /// It skips the centres of the first and last cells where it can, so that no replan turns an agent back.
  void lay(const Walker& walker, const Request& /*request*/, const RouteKey& /*ends*/, const Path& path,
           Vec3 target) override {
    const Grid& grid = grid_of(walker);
    Course& course = walker.course;
    course.nodes.assign(path.nodes.begin(), path.nodes.end());
    const std::span<const NodeId> nodes = course.nodes;
    const std::size_t last = nodes.size() - 1;
    const auto centre = [&](std::size_t at) { return centre_of(grid.cell_of(nodes[at])); };
    const bool ends_in_cell = cell_under(grid, target, walker.filter) == grid.cell_of(nodes.back());
    const Vec3 end = ends_in_cell ? Vec3{target.x, target.y} : centre(last);
    course.line.push_back({walker.position, 0});
    course.costs.push_back(0);
    for (std::size_t at = 0; at <= last; ++at) {
      if (at > 0)
        course.costs.push_back(course.costs.back() + grid.cost_via(nodes.subspan(at - 1, 2), walker.filter));
      bool needed = false;
      if (at == 0 || at == last)
        needed = !is_clear(walker, std::array{course.line.back().point, at == last ? end : centre(1)});
      else
        needed = centre(at) - centre(at - 1) != centre(at + 1) - centre(at) ||
                 (at == 1 && walker.position != centre(0)) || (at + 1 == last && end != centre(last));
      if (needed && centre(at) != course.line.back().point)
        course.line.push_back({centre(at), static_cast<double>(at)});
    }
    course.line.push_back({end, static_cast<double>(last)});
  }
};

class MeshFooting final : public Footing {
public:
  using Footing::Footing;

  [[nodiscard]] double ground_distance(const World& world, Vec3 a, Vec3 b) const override {
    return static_cast<const Mesh&>(world).lattice().ground_distance(a, b);
  }

  /// With no radius a path runs along walls of no thickness. A step to the outside of its turn keeps the
  /// side.
  void depart(const Walker& walker, Request& request) override {
    request.start = End::near(walker.position);
    Course& course = walker.course;
    const Mesh& mesh = mesh_of(walker);
    course.way_onto.clear();
    if (!mesh.is_walkable(walker.position)) {
      mesh.find_way_onto(walker.position, course.way_onto);
      request.start = End::at(course.way_onto.empty() ? walker.position : course.way_onto.back());
      return;
    }
    if (mesh.settings().radius > 0 || course.line.size() < 3 || course.next == course.line.size()) return;
    const auto bend = [&](std::size_t at) { return mesh.lattice().to_steps(course.line[at].point); };
    const std::size_t corner = std::max<std::size_t>(course.next - 1, 1);
    const Vec2 along = bend(course.next) - bend(course.next - 1);
    if (along == Vec2{}) return;
    const double outward = side(bend(corner - 1), bend(corner), bend(corner + 1)) > 0 ? 1 : -1;
    request.start.point =
        walker.position + mesh.lattice().to_world(Vec2{along.y, -along.x} * (outward / length(along)));
  }

  bool still_shortest(const Walker& walker, std::uint64_t version) override {
    const Course& course = walker.course;
    course.write_stretch(course.line.back().along, route_.points);
    route_.key = {{route_.points.front()}, {route_.points.back()}};
    route_.cost = course.left();
    route_.version = version;
    route_.approximate = course.approximate;
    return walker.navigator.still_shortest(route_, nullptr, arcs_);
  }

private:
  static const Mesh& mesh_of(const Walker& walker) {
    return static_cast<const Mesh&>(walker.navigator.world());
  }

  [[nodiscard]] std::size_t doubtful_legs(const Walker& walker) const override {
    const bool on_ground = mesh_of(walker).passages().empty() && walker.course.way_onto.empty();
    return on_ground ? 1 : std::numeric_limits<std::size_t>::max();
  }

  [[nodiscard]] bool is_clear(const Walker& walker, std::span<const Vec3> line) const override {
    return mesh_of(walker).is_clear(line);
  }

  void lay(const Walker& walker, const Request& /*request*/, const RouteKey& /*ends*/, const Path& path,
           Vec3 /*target*/) override {
    const Lattice& lattice = mesh_of(walker).lattice();
    if (lattice.ground_distance(walker.position, path.points.front()) >
        2 * tolerance_steps * lattice.resolution)
      walker.course.line.push_back({{walker.position.x, walker.position.y}});
    const Vector<Vec3>& way_onto = walker.course.way_onto;
    for (std::size_t at = 0; at + 1 < way_onto.size(); ++at) walker.course.line.push_back({way_onto[at]});
    for (const Vec3 point : path.points) walker.course.line.push_back({point});
  }
};

} // namespace

Owned<Footing> Footing::make_for(WorldKind kind, Memory memory) {
  if (kind == WorldKind::graph) return make<GraphFooting>(memory, memory);
  if (kind == WorldKind::grid) return make<GridFooting>(memory, memory);
  return make<MeshFooting>(memory, memory);
}

} // namespace cairn
