// Routes on a graph, and following them. An agent keeps to its edge, even where another crosses it or the
// nodes move.
module cairn.graph;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// A path uses only part of the edge that an end lies on, so the bound for whole arcs does not cover it.
bool bears_on_edge_under(const Anchor& anchor, const Change& change) {
  const auto is_end = [&](NodeId node) { return node == anchor.node || node == anchor.other; };
  return anchor.on_edge() && is_end(change.from) && is_end(change.to);
}

/// Between two of a course's nodes.
struct CoursePlace {
  std::size_t leg;
  double fraction;
};

/// Within rounding of a node, it is at the node.
CoursePlace place_on(const Course& course) {
  constexpr double rounding = 1e-9;
  const double mark = course.here().mark;
  const double leg = std::floor(mark + rounding);
  return {static_cast<std::size_t>(leg), mark - leg > rounding ? mark - leg : 0};
}

} // namespace

/// A route that has not grown dearer can only be beaten by way of something that has become cheaper since.
bool GraphWorld::still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const {
  const Anchor& start = route.key.start;
  const Anchor& goal = route.key.goal;
  const auto exists = [&](NodeId node) { return contains(node); };
  if (!stands(start) || !stands(goal) || !std::all_of(route.nodes.begin(), route.nodes.end(), exists))
    return false;
  const Graph& graph = *graph_;
  const double cost = EdgeEnds(graph, start, goal, scratch, filter).cost_via(graph, route.nodes, scratch);
  if (cost > route.cost) return false;
  route.cost = cost;
  return is_unbeaten({start, goal}, cost, route.version);
}

double GraphWorld::least_cost_by_way_of(const Change& change, const PathEnds& ends) const {
  if (!contains(change.from) || !contains(change.to) || change.kind == Change::Kind::new_node)
    return change.effect.dearer ? 0 : infinity;
  if (bears_on_edge_under(ends.start, change) || bears_on_edge_under(ends.goal, change)) return -infinity;
  const Vec3 onward = graph_->position(change.to);
  const double detour = distance(ends.start.point, graph_->position(change.from)) +
                        distance(onward, ends.goal_bounds().nearest(onward));
  // A path to an area may end part of the way along the arc.
  if (ends.area) return least_cost_rate() * (detour - distance(graph_->position(change.from), onward));
  return least_cost_rate() * detour + (change.effect.dearer ? 0 : change.cost);
}

void GraphWorld::depart(const Walker& walker, Request& request) const {
  request.start = End::at(walker.position);
  if (walker.course.line.empty()) return;
  const CoursePlace place = place_on(walker.course);
  const NodeId behind = walker.course.nodes[place.leg];
  const NodeId ahead = walker.course.nodes[place.leg + (place.fraction > 0 ? 1 : 0)];
  const auto leads = [&](NodeId from, NodeId to) {
    return edge_cost(from, to, walker.filter, walker.arcs) < infinity;
  };
  if (place.fraction > 0 && (leads(behind, ahead) || leads(ahead, behind)))
    request.start = End::on_edge(behind, ahead, place.fraction);
  else if (contains(behind) || contains(ahead))
    request.start = End::node(contains(behind) ? behind : ahead);
}

void GraphWorld::lay_course(const Walker& walker, const Request& request, const RouteKey& ends,
                            const Path& path, Vec3 /*target*/) const {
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
  const Graph& graph = *graph_;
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
    const double step = at > 0 ? edge_cost(nodes[at - 1], nodes[at], walker.filter, walker.arcs) : infinity;
    course.costs.push_back((at > 0 ? course.costs.back() : 0) + (step < infinity ? step : 0));
  }
}

bool GraphWorld::is_open(const Walker& walker, double until) const {
  const Course& course = walker.course;
  const double last = course.at(until, course.bend_after(until)).mark;
  for (std::size_t leg = place_on(course).leg; static_cast<double>(leg) < last; ++leg)
    if (edge_cost(course.nodes[leg], course.nodes[leg + 1], walker.filter, walker.arcs) == infinity)
      return false;
  return true;
}

bool GraphWorld::is_as_planned(const Walker& walker, double until) const {
  const Course& course = walker.course;
  const std::size_t first = place_on(course).leg;
  const auto last = static_cast<std::size_t>(std::ceil(course.at(until, course.bend_after(until)).mark));
  for (std::size_t at = first; at <= std::min(last, course.nodes.size() - 1); ++at) {
    if (position_of(course.nodes[at]) != course.places[at]) return false;
    if (at > first && !course.was_to_cost(
                          at, edge_cost(course.nodes[at - 1], course.nodes[at], walker.filter, walker.arcs)))
      return false;
  }
  return true;
}

WayAhead GraphWorld::way_ahead(const Course& course) const {
  const CoursePlace place = place_on(course);
  const NodeId ahead = course.nodes[place.leg + (place.fraction > 0 ? 1 : 0)];
  const bool stands = contains(course.nodes[place.leg]) && contains(ahead);
  return {stands ? anchor_between(*graph_, course.nodes[place.leg], ahead, place.fraction)
                 : Anchor{course.here().point},
          course.cost_from(static_cast<double>(place.leg) + place.fraction)};
}

} // namespace cairn
