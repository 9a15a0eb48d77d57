// Edits, as JSON, to the document of each kind of world.

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::server {
namespace {

constexpr std::size_t max_edits = 10'000;
/// By one list of edits, counting a cell as often as it is set.
constexpr std::size_t max_cells_set = std::size_t{1} << 28U;

[[noreturn]] void refuse_operation(const JsonValue& edit, const std::string& known) {
  edit.fail("this world has no edit " + in_quotes(edit.at({"op"}).text("op")) + "; it has " + known +
            " and clear");
}

class GraphEditor {
public:
  explicit GraphEditor(GraphData& graph) : graph_(graph), edges_at_(graph.nodes.size()) {
    for (std::size_t index = 0; index < graph.edges.size(); ++index) note_edge(index);
  }

  void apply(const std::string& operation, const JsonValue& edit, JsonWriter& ids) {
    if (operation == "add_node") {
      ids.value(add_node(edit));
    } else if (operation == "move_node") {
      edit.check_keys(operation, {"op", "id", "position"});
      place(node_in(edit, "id"), edit);
    } else if (operation == "remove_node") {
      edit.check_keys(operation, {"op", "id"});
      remove_node(node_in(edit, "id"));
    } else if (operation == "add_edge") {
      add_edge(edit);
    } else if (operation == "remove_edge") {
      remove_edge(edit);
    } else {
      refuse_operation(edit, "add_node, move_node, remove_node, add_edge, remove_edge");
    }
  }

  void clear() {
    while (!graph_.nodes.empty()) {
      remove_node(static_cast<NodeId>(graph_.nodes.size() - 1));
      graph_.nodes.pop_back();
    }
  }

  void finish() {
    Notes notes;
    std::size_t kept = 0;
    for (std::size_t index = 0; index < graph_.edges.size(); ++index) {
      if (graph_.edges[index].from == no_node) continue;
      if (graph_.edge_notes.contains(index)) notes[kept] = graph_.edge_notes[index];
      graph_.edges[kept++] = graph_.edges[index];
    }
    graph_.edges.resize(kept);
    graph_.edge_notes = std::move(notes);
  }

private:
  void note_edge(std::size_t index) {
    edges_at_[graph_.edges[index].from].push_back(index);
    edges_at_[graph_.edges[index].to].push_back(index);
  }

  [[nodiscard]] NodeId node_in(const JsonValue& edit, std::string_view key) const {
    const std::size_t id = edit.at({key}).count(key, 0, max_file_node_id);
    if (!graph_.has_node(id)) edit.fail("there is no node " + std::to_string(id));
    return static_cast<NodeId>(id);
  }

  void place(NodeId node, const JsonValue& edit) {
    if (!graph_.positioned) edit.fail("this graph has no coordinates");
    const JsonValue given = edit.at({"position"});
    Vec3 position = given.point("position");
    if (given.items("position").size() == 2) position.z = graph_.nodes[node].value_or(Vec3{}).z;
    graph_.nodes[node] = position;
    graph_.three_dimensional = graph_.three_dimensional || graph_.nodes[node]->z != 0;
  }

  NodeId add_node(const JsonValue& edit) {
    edit.check_keys("add_node", {"op", "id", "position"});
    const std::optional<JsonValue> given = edit.find({"id"});
    const std::size_t id =
        given ? given->count("id", 0, std::max(max_sent_node_id, graph_.nodes.size())) : graph_.nodes.size();
    if (id > max_file_node_id) edit.fail("the highest id is taken; give the node one that is free");
    if (graph_.has_node(id)) edit.fail("there is already a node " + std::to_string(id));
    graph_.nodes.resize(std::max(graph_.nodes.size(), id + 1));
    edges_at_.resize(graph_.nodes.size());
    place(static_cast<NodeId>(id), edit);
    return static_cast<NodeId>(id);
  }

  void remove_node(NodeId node) {
    for (const std::size_t index : std::exchange(edges_at_[node], {})) graph_.edges[index] = {};
    graph_.nodes[node].reset();
    graph_.node_notes.erase(node);
    if (node < graph_.grid_positions.size()) graph_.grid_positions[node].reset();
  }

  [[nodiscard]] Edge edge_in(const JsonValue& edit) const {
    return {node_in(edit, "from"), node_in(edit, "to"), edit.find_flag("two_way").value_or(true)};
  }

  /// Takes away every way from one node to the other, and returns whether there was any.
  bool close_way(NodeId from, NodeId to) {
    bool closed = false;
    for (const std::size_t index : edges_at_[from]) {
      Edge& edge = graph_.edges[index];
      if (!(edge.from == from && edge.to == to) && !(edge.two_way && edge.from == to && edge.to == from))
        continue;
      edge = edge.two_way && from != to ? Edge{to, from, false, edge.cost, edge.tags} : Edge{};
      closed = true;
    }
    return closed;
  }

  bool close_edge(const Edge& edge) {
    const bool forward = close_way(edge.from, edge.to);
    return (edge.two_way && close_way(edge.to, edge.from)) || forward;
  }

  /// It replaces what there is between the nodes, so sending it twice does no harm.
  void add_edge(const JsonValue& edit) {
    edit.check_keys("add_edge", {"op", "from", "to", "two_way", "cost", "tags"});
    Edge edge = edge_in(edit);
    if (edge.from == edge.to) edit.fail("an edge needs two different nodes");
    if (graph_.zone && edit.find({"cost", "tags"}))
      edit.fail("a zone's edges have no costs or tags of their own");
    if (const std::optional<JsonValue> cost = edit.find({"cost"})) edge.cost = cost->number("cost", 0);
    if (const std::optional<JsonValue> tags = edit.find({"tags"})) edge.tags = read_tags(*tags);
    close_edge(edge);
    graph_.edges.push_back(edge);
    note_edge(graph_.edges.size() - 1);
  }

  void remove_edge(const JsonValue& edit) {
    edit.check_keys("remove_edge", {"op", "from", "to", "two_way"});
    const Edge edge = edge_in(edit);
    if (!close_edge(edge))
      edit.fail("there is no edge from node " + std::to_string(edge.from) + " to node " +
                std::to_string(edge.to));
  }

  GraphData& graph_;
  /// Indexes into the edges. One that is removed has no nodes until `finish`.
  std::vector<std::vector<std::size_t>> edges_at_;
};

class GridEditor {
public:
  explicit GridEditor(GridData& grid) : grid_(grid) {}

  void apply(const std::string& operation, const JsonValue& edit, JsonWriter& /*ids*/) {
    if (operation != "set_cells") refuse_operation(edit, "set_cells");
    edit.check_keys(operation, {"op", "x", "y", "width", "height", "blocked", "cost", "tags"});
    const auto side = [&](std::string_view key, std::size_t room) {
      return edit.find({key}) ? edit.at({key}).count(key, 1, room) : 1;
    };
    // A client counts cells as the file does, here as in its queries.
    const auto offset = [&](std::string_view key, std::int64_t first, std::size_t cells) {
      const std::int64_t last = first + static_cast<std::int64_t>(cells) - 1;
      return static_cast<std::size_t>(edit.at({key}).whole(key, first, last) - first);
    };
    const std::size_t x = offset("x", grid_.frame.origin.x, grid_.width);
    const std::size_t y = offset("y", grid_.frame.origin.y, grid_.height);
    const std::size_t width = side("width", grid_.width - x);
    const std::size_t height = side("height", grid_.height - y);
    (void)edit.at({"blocked", "cost", "tags"});
    const std::optional<bool> blocked = edit.find_flag("blocked");
    const std::optional<double> cost = edit.find_number("cost");
    const std::optional<JsonValue> given_tags = edit.find({"tags"});
    const Tags tags = given_tags ? read_tags(*given_tags) : Tags{0};
    spend(width * height);
    if (given_tags) grid_.tags.resize(grid_.blocked.size());
    if (cost) grid_.costs.resize(grid_.blocked.size(), 1);
    for (std::size_t first = y * grid_.width + x; first < (y + height) * grid_.width; first += grid_.width) {
      if (blocked) std::fill_n(&grid_.blocked[first], width, *blocked ? 1 : 0);
      if (cost) std::fill_n(&grid_.costs[first], width, *cost);
      if (given_tags) std::fill_n(&grid_.tags[first], width, tags);
    }
  }

  void clear() {
    spend(grid_.blocked.size());
    std::ranges::fill(grid_.blocked, 0);
    grid_.costs.clear();
    grid_.tags.clear();
  }

  void finish() {
    if (std::ranges::all_of(grid_.costs, [](double cost) { return cost == 1; })) grid_.costs.clear();
    if (std::ranges::all_of(grid_.tags, [](Tags tags) { return tags == 0; })) grid_.tags.clear();
  }

private:
  void spend(std::size_t cells) {
    cells_set_ += cells;
    if (cells_set_ > max_cells_set)
      throw Refusal{413, "too_large",
                    "one list of edits may set " + std::to_string(max_cells_set) + " cells"};
  }

  GridData& grid_;
  std::size_t cells_set_ = 0;
};

class MeshEditor {
public:
  explicit MeshEditor(MeshData& mesh) : mesh_(mesh) {
    for (SceneShape& obstacle : mesh.obstacles) obstacles_[obstacle.id] = std::move(obstacle);
  }

  void apply(const std::string& operation, const JsonValue& edit, JsonWriter& ids) {
    if (operation == "add_obstacle") {
      edit.check_keys(operation, {"op", "id", "polygon", "line"});
      const std::size_t next = obstacles_.empty() ? 0 : obstacles_.rbegin()->first + 1;
      const std::size_t id = edit.find({"id"}) ? edit.at({"id"}).count("id", 0, max_file_node_id) : next;
      if (id > max_file_node_id) edit.fail("the highest id is taken; give the obstacle one that is free");
      if (obstacles_.contains(id)) edit.fail("there is already an obstacle " + std::to_string(id));
      (obstacles_[id] = read_scene_shape(edit)).id = id;
      ids.value(id);
    } else if (operation == "move_obstacle") {
      edit.check_keys(operation, {"op", "id", "by"});
      const Vec3 shift = edit.at({"by"}).point("by");
      SceneShape& obstacle = obstacles_[obstacle_in(edit)];
      for (Vec3& point : obstacle.points) point = point + shift;
      obstacle.line = 0;
    } else if (operation == "remove_obstacle") {
      edit.check_keys(operation, {"op", "id"});
      obstacles_.erase(obstacle_in(edit));
    } else {
      refuse_operation(edit, "add_obstacle, move_obstacle, remove_obstacle");
    }
  }

  void clear() { obstacles_.clear(); }

  void finish() {
    mesh_.obstacles.clear();
    for (auto& entry : obstacles_) mesh_.obstacles.push_back(std::move(entry.second));
  }

private:
  [[nodiscard]] std::size_t obstacle_in(const JsonValue& edit) const {
    const std::size_t id = edit.at({"id"}).count("id", 0, max_file_node_id);
    if (!obstacles_.contains(id)) edit.fail("there is no obstacle " + std::to_string(id));
    return id;
  }

  MeshData& mesh_;
  std::map<std::size_t, SceneShape> obstacles_;
};

template <class Editor>
void apply_each(Editor editor, const std::vector<JsonValue>& edits, JsonWriter& ids) {
  ids.open('[');
  for (std::size_t index = 0; index < edits.size(); ++index) try {
      const std::string& operation = edits[index].at({"op"}).text("op");
      if (operation == "clear") {
        edits[index].check_keys(operation, {"op"});
        editor.clear();
      } else {
        editor.apply(operation, edits[index], ids);
      }
    } catch (ReadError& error) {
      error.message += " (edit " + std::to_string(index) + ')';
      throw;
    }
  ids.close(']');
  editor.finish();
}

} // namespace

void apply_edits(Document& document, const JsonValue& edits, JsonWriter& ids) {
  const std::vector<JsonValue> list = edits.items("edits");
  if (list.size() > max_edits)
    throw Refusal{413, "too_large", "a list may have " + std::to_string(max_edits) + " edits"};
  if (auto* graph = std::get_if<GraphData>(&document))
    apply_each(GraphEditor(*graph), list, ids);
  else if (auto* grid = std::get_if<GridData>(&document))
    apply_each(GridEditor(*grid), list, ids);
  else
    apply_each(MeshEditor(std::get<MeshData>(document)), list, ids);
}

} // namespace cairn::server
