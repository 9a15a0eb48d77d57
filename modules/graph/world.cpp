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

void GraphWorld::make_room(std::size_t nodes) {
  expected_nodes_ = graph_->id_limit() + nodes;
  locator_->make_room(nodes);
}

/// Only a borrowed graph does not know its sources, and its nodes do not move.
bool GraphWorld::list_nodes(const Change& change, Vector<NodeBlock>& nodes) const {
  nodes.push_back({change.from});
  if (change.kind == Change::Kind::node)
    for (const NodeId source : sources_of(change.from)) nodes.push_back({source});
  return true;
}

bool GraphWorld::stands(const Anchor& anchor) const {
  if (!contains(anchor.node) || (anchor.on_edge() && !contains(anchor.other))) return false;
  const Vec3 first = graph_->position(anchor.node);
  return anchor.point ==
         (anchor.on_edge() ? mix(first, graph_->position(anchor.other), anchor.fraction) : first);
}

bool GraphWorld::prepare_to_locate(End::Kind kind, Budget& budget) {
  return node_count_ == 0 || !End{kind}.is_position() ||
         ((kind == End::Kind::near || locator_->build(Subject::nodes, budget)) &&
          (kind == End::Kind::near_node || locator_->build(Subject::edges, budget)));
}

bool GraphWorld::list_places(const GoalArea& area, const Filter* filter, std::size_t& next,
                             Vector<Anchor>& places, Budget& budget) const {
  Vector<Arc> scratch(memory());
  for (; next < node_limit() && !budget.spent(); budget.spend(++next % 2)) {
    const auto node = static_cast<NodeId>(next);
    if (!contains(node)) continue;
    const Vec3 here = graph_->position(node);
    if (area.contains(here)) {
      places.push_back({here, node});
      continue;
    }
    for (const Arc& arc : graph_->arcs_from(node, scratch))
      if (const std::optional<double> share = share_until(area, here, graph_->position(arc.target));
          share && price(filter, arc.cost, arc.tags) < infinity)
        places.push_back(anchor_between(*graph_, node, arc.target, *share));
  }
  return next == node_limit();
}

std::optional<Vec3> GraphWorld::position_of(NodeId node) const {
  return contains(node) ? std::optional(graph_->position(node)) : std::nullopt;
}

double GraphWorld::edge_cost(NodeId from, NodeId to, const Filter* filter, Vector<Arc>& scratch) const {
  return contains(from) ? cheapest_cost(graph_->arcs_from(from, scratch), to, filter) : infinity;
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
