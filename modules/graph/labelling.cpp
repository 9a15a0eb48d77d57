// Keeping a waypoint graph's labels exact after removals.
module cairn.graph;

import cairn.core;
import cairn.std;

namespace cairn {

template <class Visit>
void WaypointGraph::for_each_neighbour(NodeId node, Visit visit) const {
  for (const Arc& arc : arcs_from(node)) visit(arc.target);
  for (const NodeId source : sources_[node]) visit(source);
}

void WaypointGraph::note_loose_end(NodeId node) {
  constexpr std::size_t most_loose_ends = 4096;
  components_.note_cut(labels_[node]);
  if (repair_) repair_->cut_meanwhile = true;
  if (loose_ends_.size() == most_loose_ends) parts_.reset();
  if (parts_) loose_ends_.push_back({labels_[node], node});
}

void WaypointGraph::repair_component(NodeId node) {
  repair_.reset();
  begin_label_repair({{}, node});
  Budget unlimited;
  repair_labels(unlimited);
}

/// Until the whole part has the new label, that stands for the same as the old.
void WaypointGraph::begin_label_repair(const Anchor& start) {
  if (repair_ || !components_.was_cut(labels_[start.node])) return;
  repair_ = LabelRepair{labels_[start.node] = components_.make_within(labels_[start.node])};
  to_relabel_.clear();
  to_relabel_.push(start.node);
}

bool WaypointGraph::repair_labels(Budget& budget) {
  if (!repair_) return true;
  while (!to_relabel_.empty()) {
    if (budget.spent()) return false;
    const NodeId node = to_relabel_.pop();
    for_each_neighbour(node, [&](NodeId next) {
      if (std::exchange(labels_[next], repair_->label) != repair_->label) to_relabel_.push(next);
    });
    budget.spend(1 + sources_[node].size() / 4);
  }
  components_.split(repair_->label, repair_->cut_meanwhile);
  repair_.reset();
  parts_.reset();
  finish_edit();
  return true;
}

std::size_t WaypointGraph::label_afresh() {
  repair_.reset();
  loose_ends_.clear();
  return *(parts_ = GraphWorld::label_components());
}

std::size_t WaypointGraph::label_components() {
  repair_.reset();
  return parts_ && follow_loose_ends() ? *parts_ : label_afresh();
}

/// Each part of a label that has come apart holds a loose end. Returns false if that takes too long to
/// settle.
bool WaypointGraph::follow_loose_ends() {
  for (LooseEnd& end : loose_ends_) end.label = components_.root(end.label);
  std::sort(loose_ends_.begin(), loose_ends_.end(),
            [](LooseEnd a, LooseEnd b) { return a.label != b.label ? a.label < b.label : a.node < b.node; });
  Budget budget(node_count_);
  for (auto end = loose_ends_.begin(); end != loose_ends_.end();) {
    const Label label = end->label;
    NodeId keeper = no_node;
    for (; end != loose_ends_.end() && end->label == label; ++end) {
      if (!contains(end->node) || components_.root(labels_[end->node]) != label || end->node == keeper)
        continue;
      if (keeper == no_node || split_smaller_side(keeper, end->node, budget) == keeper) keeper = end->node;
      if (budget.spent()) return false;
    }
    if (keeper == no_node) --*parts_;
  }
  loose_ends_.clear();
  return true;
}

/// Floods from both nodes in turn, until they meet. If one flood ends first, that side gets a label of its
/// own, and its node is returned.
std::optional<NodeId> WaypointGraph::split_smaller_side(NodeId a, NodeId b, Budget& budget) {
  std::array<Vector<NodeId>, 2> reached{Vector<NodeId>(1, a, memory()), Vector<NodeId>(1, b, memory())};
  PagedArray<std::uint8_t> sides(memory(), 2);
  sides.grow(labels_.size());
  sides.edit(a) = 0;
  sides.edit(b) = 1;
  bool met = false;
  for (std::size_t turn = 0; !met && !budget.spent(); ++turn, budget.spend(1)) {
    const auto side = static_cast<std::uint8_t>(turn % 2);
    Vector<NodeId>& own = reached[side];
    if (turn / 2 == own.size()) {
      const Label label = components_.make();
      for (const NodeId node : own) labels_[node] = label;
      ++*parts_;
      return own.front();
    }
    for_each_neighbour(own[turn / 2], [&](NodeId next) {
      met = met || sides[next] == 1 - side;
      if (std::exchange(sides.edit(next), side) == 2) own.push_back(next);
    });
  }
  return std::nullopt;
}

} // namespace cairn
