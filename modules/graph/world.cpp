module cairn.graph;

import cairn.core;
import cairn.std;

namespace cairn {

std::size_t GraphWorld::label_components() {
  components_.clear();
  labels_.resize(graph_->id_limit());
  for (ComponentLabels::Label& label : labels_) label = components_.make();
  std::size_t parts = node_count_;
  Vector<Arc> scratch(memory_);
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
