module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.graph;
import cairn.grid;
import cairn.std.hosted;
import cairn.zones;

namespace cairn::server {
namespace {

/// Hands out each arc of a graph once.
class UnclaimedArcs {
public:
  explicit UnclaimedArcs(const WaypointGraph& graph) : claimed_(graph.arc_count()) {
    for (NodeId node = 0; node < graph.graph().id_limit(); ++node) {
      for (const Arc& arc : graph.arcs_from(node)) targets_.push_back(arc.target);
      std::sort(targets_.begin() + firsts_.back(), targets_.end());
      firsts_.push_back(std::ssize(targets_));
    }
  }

  bool claim(NodeId from, NodeId to) {
    const auto end = targets_.begin() + firsts_[from + 1];
    const auto first = std::lower_bound(targets_.begin() + firsts_[from], end, to);
    if (first == end || *first != to) return false;
    const std::uint32_t before = claimed_[static_cast<std::size_t>(first - targets_.begin())]++;
    return before < end - first && first[before] == to;
  }

private:
  /// By node, where its targets begin.
  std::vector<std::ptrdiff_t> firsts_{0};
  std::vector<NodeId> targets_;
  /// At the first of parallel arcs, how many of them were asked for.
  std::vector<std::uint32_t> claimed_;
};

/// The document lists every edge that was ever added, in its file's order and form. A removal takes all the
/// arcs from one node to another, so those that the graph still has belong to the latest edges.
void drop_removed_edges(GraphData& data, const WaypointGraph& graph) {
  UnclaimedArcs arcs(graph);
  for (std::size_t index = data.edges.size(); index-- > 0;) {
    Edge& edge = data.edges[index];
    const bool forth = arcs.claim(edge.from, edge.to);
    const bool back = edge.two_way && arcs.claim(edge.to, edge.from);
    edge.two_way = forth && back;
    if (!forth) std::swap(edge.from, edge.to);
    if (!forth && !back) edge = {};
  }
  Notes notes;
  std::size_t kept = 0;
  for (std::size_t index = 0; index < data.edges.size(); ++index) {
    if (data.edges[index].from == no_node) continue;
    if (const std::string_view note = note_for(data.edge_notes, index); !note.empty()) notes[kept] = note;
    data.edges[kept++] = data.edges[index];
  }
  data.edges.resize(kept);
  data.edge_notes = std::move(notes);
}

} // namespace

void EditableGraph::apply_one(const std::string& operation, const JsonValue& edit, Progress& progress) {
  if (operation == "add_node") return progress.ids.push_back(add_node(edit));
  if (operation == "move_node") return move_node(edit);
  if (operation == "remove_node") return remove_node(edit);
  if (operation == "add_edge") return add_edge(edit);
  if (operation == "remove_edge") return remove_edge(edit);
  if (operation == "clear") return clear(edit);
  refuse_operation(edit, "add_node, move_node, remove_node, add_edge, remove_edge");
}

NodeId EditableGraph::node_named(const JsonValue& id, std::string_view what) {
  const auto node = static_cast<NodeId>(id.count(what, 0, max_file_node_id));
  if (!graph().contains(node)) id.fail(unknown_node(node).message);
  return node;
}

Vec3 EditableGraph::position_in(const JsonValue& edit, double usual_z) {
  if (!data().positioned) edit.fail("this graph has no coordinates");
  const JsonValue given = edit.at({"position"});
  Vec3 position = given.point("position");
  if (given.items("position").size() == 2) position.z = usual_z;
  return position;
}

Edge EditableGraph::edge_in(const JsonValue& edit) {
  return {node_named(edit.at({"from"}), "from"), node_named(edit.at({"to"}), "to"),
          edit.find_flag("two_way").value_or(true)};
}

NodeId EditableGraph::add_node(const JsonValue& edit) {
  edit.check_keys("add_node", {"op", "id", "position"});
  const std::size_t next = data().nodes.size();
  const std::optional<JsonValue> given = edit.find({"id"});
  const auto node =
      static_cast<NodeId>(given ? given->count("id", 0, std::max(max_sent_node_id, next)) : next);
  if (node > max_file_node_id) edit.fail("the highest id is taken; give the node one that is free");
  const Vec3 position = position_in(edit, 0);
  require(graph().add_node_with_id(node, position), edit);
  data().nodes.resize(graph().graph().id_limit());
  if (position.z != 0) data().three_dimensional = true;
  return node;
}

void EditableGraph::move_node(const JsonValue& edit) {
  edit.check_keys("move_node", {"op", "id", "position"});
  const NodeId node = node_named(edit.at({"id"}), "id");
  const Vec3 position = position_in(edit, graph().position(node).z);
  require(graph().move_node(node, position), edit);
  if (position.z != 0) data().three_dimensional = true;
}

void EditableGraph::remove_node(const JsonValue& edit) {
  edit.check_keys("remove_node", {"op", "id"});
  const NodeId node = node_named(edit.at({"id"}), "id");
  require(graph().remove_node(node), edit);
  annotate(node, {}, std::nullopt);
}

/// It replaces what there is between the nodes, so sending it twice does no harm.
void EditableGraph::add_edge(const JsonValue& edit) {
  edit.check_keys("add_edge", {"op", "from", "to", "two_way", "cost", "tags"});
  Edge edge = edge_in(edit);
  if (edge.from == edge.to) edit.fail("an edge needs two different nodes");
  if (is_zone() && edit.find({"cost", "tags"}))
    edit.fail("a zone's edges have no costs or tags of their own");
  edge.cost = edit.find_number("cost");
  if (const std::optional<JsonValue> tags = edit.find({"tags"})) edge.tags = read_tags(*tags);
  remove_all(edge);
  add_parallel_edge(edge, {}, edit);
}

void EditableGraph::remove_edge(const JsonValue& edit) {
  edit.check_keys("remove_edge", {"op", "from", "to", "two_way"});
  if (const Edge edge = edge_in(edit); !remove_all(edge))
    edit.fail(formatted("there is no edge from node {} to node {}", edge.from, edge.to));
}

/// Returns whether there were any.
bool EditableGraph::remove_all(const Edge& edge) {
  const std::uint64_t before = changes();
  while (accepted(graph().remove_edge(edge.from, edge.to, edge.two_way)) > 0) note_change();
  return changes() != before;
}

void EditableGraph::add_parallel_edge(const Edge& edge, std::string_view note, const JsonValue& edit) {
  require(graph().add_edge(edge), edit);
  if (!note.empty()) data().edge_notes[data().edges.size()] = note;
  data().edges.push_back(edge);
}

void EditableGraph::annotate(NodeId node, std::string_view note, std::optional<Cell> grid_position) {
  GraphData& saved = data();
  saved.node_notes.erase(node);
  if (!note.empty()) saved.node_notes[node] = note;
  if (grid_position) saved.grid_positions.resize(saved.nodes.size());
  if (node < saved.grid_positions.size()) saved.grid_positions[node] = grid_position;
  note_change();
}

/// A graph keeps room for every id that it has had, so a new one takes its place.
void EditableGraph::clear(const JsonValue& edit) {
  edit.check_keys("clear", {"op"});
  GraphData& saved = data();
  saved.nodes.clear();
  saved.edges.clear();
  saved.grid_positions.clear();
  saved.node_notes.clear();
  saved.edge_notes.clear();
  close();
  note_change();
}

bool EditableGraph::refresh() {
  if (world().three_dimensional() != data().three_dimensional) return false;
  return world().zone() == nullptr || opened().price_walls(options_.wall_avoidance);
}

void EditableGraph::copy_to_document() {
  const WaypointGraph& edited = graph();
  GraphData& saved = data();
  for (NodeId node = 0; node < saved.nodes.size(); ++node)
    saved.nodes[node] = edited.contains(node) ? std::optional(edited.position(node)) : std::nullopt;
  drop_removed_edges(saved, edited);
}

} // namespace cairn::server
