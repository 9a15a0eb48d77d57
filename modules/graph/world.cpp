// Where things are in a graph, and what can be reached from there.
module cairn.graph;

import cairn.core;
import cairn.spatial;
import cairn.spatial.locator;
import cairn.std;

namespace cairn {

GraphWorld::GraphWorld(Memory memory)
    : World({.kind = WorldKind::graph, .has_walls = false, .has_heights = true, .has_tags = true}, memory),
      costs_(memory), components_(memory), labels_(memory), sources_(memory),
      locator_(make<Locator>(memory, *this, memory)), observers_{locator_.get()} {}

GraphWorld::~GraphWorld() = default;

Status GraphWorld::locate_end(const Request& request, End::Role role, Anchor& anchor,
                              Vector<Arc>& scratch) const {
  const End& end = request.end(role);
  if (!end.is_position()) {
    if (!contains(end.id) || (end.kind == End::Kind::on_edge && !contains(end.other)))
      return EndStatuses::of(role).invalid;
    anchor = end.kind == End::Kind::node ? Anchor{graph().position(end.id), end.id}
                                         : anchor_between(graph(), end.id, end.other, end.fraction);
    return Status::success;
  }
  const auto found = [&](Subject subject, double reach) {
    const Nearest nearest = locator_->nearest(subject, end.point, reach, applying(request.filter), scratch);
    anchor = nearest.anchor();
    return nearest.found();
  };
  if (end.kind == End::Kind::at && found(Subject::nodes, 0)) return Status::success;
  return found(end.kind == End::Kind::near_node ? Subject::nodes : Subject::edges, end.reach)
             ? Status::success
             : Status::no_projection;
}

void GraphWorld::prepare_to_locate(End::Kind kind) {
  if (node_count_ == 0 || !End{kind}.is_position()) return;
  if (kind != End::Kind::near) locator_->build(Subject::nodes);
  if (kind != End::Kind::near_node) locator_->build(Subject::edges);
}

std::optional<Vec3> GraphWorld::position_of(NodeId node) const {
  return contains(node) ? std::optional(graph_->position(node)) : std::nullopt;
}

double GraphWorld::edge_cost(NodeId from, NodeId to, const Filter* filter, Vector<Arc>& scratch) const {
  return contains(from) ? cheapest_cost(graph_->arcs_from(from, scratch), to, filter) : infinity;
}

Anchor GraphWorld::nearest_reachable(const Anchor& start, Vec3 target, const Filter* filter) const {
  const Graph& graph = *graph_;
  Vector<Arc> scratch(memory());
  Vector<NodeId> waiting(memory());
  Vector<std::uint8_t> seen(graph.id_limit(), 0, memory());
  const auto reach = [&](NodeId node) {
    if (std::exchange(seen[node], 1) == 0) waiting.push_back(node);
  };
  for (const Gate& entry : EdgeEnds(graph, start, start, scratch, filter).entries)
    if (entry.cost < infinity) reach(entry.node);
  Nearest nearest(graph, target, infinity);
  while (!waiting.empty()) {
    const NodeId node = waiting.back();
    waiting.pop_back();
    nearest.consider({node, node});
    for (const Arc& arc : graph.arcs_from(node, scratch)) {
      if (filter != nullptr && filter->excludes(arc.tags)) continue;
      nearest.consider(NodePair::between(node, arc.target));
      reach(arc.target);
    }
  }
  if (!start.on_edge()) return nearest.anchor();
  // Of a one-way edge under the start, only the part ahead can be reached.
  Nearest beside(graph, target, infinity);
  beside.consider({start.node, start.other});
  const bool ahead = EdgeEnds(graph, start, beside.anchor(), scratch, filter).direct < infinity;
  const Anchor own = ahead ? beside.anchor() : start;
  return squared_distance(own.point, target) < nearest.squared_distance() ? own : nearest.anchor();
}

std::size_t GraphWorld::label_components() {
  components_.clear();
  labels_.resize(graph_->id_limit());
  for (ComponentLabels::Label& label : labels_) label = components_.make();
  std::size_t parts = node_count_;
  Vector<Arc> scratch(memory());
  for_each_arc(*graph_, scratch, [&](NodeId from, const Arc& arc) {
    if (may_connect(from, arc.target)) return;
    components_.merge(labels_[from], labels_[arc.target]);
    --parts;
  });
  return parts;
}

Result<> check_position(Vec3 position) {
  for (const double coordinate : {position.x, position.y, position.z})
    if (!in_range(coordinate))
      return invalid_argument("a coordinate must be a finite number within " + number_text(max_magnitude) +
                              " of zero, not " + number_text(coordinate));
  return {};
}

Result<> check_cost(double cost) {
  if (cost >= 0 && in_range(cost)) return {};
  return invalid_argument("a cost must be a number from 0 to " + number_text(max_magnitude) + ", not " +
                          number_text(cost));
}

Error unknown_node(NodeId node) { return invalid_argument("there is no node " + std::to_string(node)); }

} // namespace cairn
