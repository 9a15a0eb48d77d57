module cairn.formats;

import cairn.core;
import cairn.graph;
import cairn.std.hosted;

namespace cairn {
namespace {

std::string name_as_member(const JsonValue& object) {
  const std::optional<JsonValue> name = object.find({"name"});
  return name ? "\"name\":" + name->spelling() : "";
}

void read_waypoint(const JsonValue& node, std::size_t index, std::size_t max_id, GraphData& graph) {
  if (graph.positioned)
    node.check_keys("a node", {"id", "name", "x", "y", "z"});
  else
    node.check_keys("a node of a graph that is not positioned", {"id", "name"});
  const std::optional<JsonValue> given = node.find({"id"});
  const std::size_t id = given ? given->count("a node id", 0, max_id) : index;
  if (id > max_id) node.fail(formatted("there may be {} nodes at most", max_id + 1));
  if (id >= graph.nodes.size()) graph.nodes.resize(id + 1);
  if (graph.nodes[id]) node.fail(formatted("there is already a node {}", id));
  const std::optional<double> z = node.find_number("z");
  graph.three_dimensional = graph.three_dimensional || z;
  graph.nodes[id] =
      graph.positioned ? Vec3{node.at({"x"}).number("x"), node.at({"y"}).number("y"), z.value_or(0)} : Vec3{};
  if (node.find({"name"})) graph.node_notes[id] = name_as_member(node);
}

void read_waypoint_edge(const JsonValue& edge, GraphData& graph) {
  edge.check_keys("an edge", {"from", "to", "two_way", "cost", "tags", "name", "from_node_id", "to_node_id",
                              "bidirectional"});
  const auto known_node = [&](const JsonValue& value) {
    const std::size_t id = value.count("a node id", 0, max_file_node_id);
    if (!graph.has_node(id)) value.fail(formatted("there is no node {}", id));
    return static_cast<NodeId>(id);
  };
  Edge read{known_node(edge.at({"from", "from_node_id"})), known_node(edge.at({"to", "to_node_id"}))};
  if (const std::optional<JsonValue> two_way = edge.find({"two_way", "bidirectional"}))
    read.two_way = two_way->flag("two_way");
  if (const std::optional<JsonValue> cost = edge.find({"cost"})) {
    read.cost = cost->number("a cost");
    if (const Result<> verdict = check_cost(*read.cost); !verdict) cost->fail(verdict.error().message);
  }
  if (const std::optional<JsonValue> tags = edge.find({"tags"})) read.tags = read_tags(*tags);
  if (edge.find({"name"})) graph.edge_notes[graph.edges.size()] = name_as_member(edge);
  graph.edges.push_back(read);
}

} // namespace

GraphData read_waypoints(const JsonValue& root, std::size_t max_id) {
  root.check_keys("a waypoint graph",
                  {"format", "version", "name", "positioned", "y_up", "cells", "nodes", "edges"});
  GraphData graph;
  graph.positioned = root.find_flag("positioned").value_or(true);
  graph.frame.y_up = root.find_flag("y_up").value_or(true);
  graph.frame.of_cells = root.find_flag("cells").value_or(false);
  graph.notes = name_as_member(root);
  std::size_t index = 0;
  for (const JsonValue& node : root.at({"nodes"}).items("nodes")) read_waypoint(node, index++, max_id, graph);
  if (const std::optional<JsonValue> edges = root.find({"edges"}))
    for (const JsonValue& edge : edges->items("edges")) read_waypoint_edge(edge, graph);
  return graph;
}

void write_waypoints(JsonWriter& json, const GraphData& graph) {
  json.spelt(graph.notes);
  if (!graph.positioned) json.member("positioned", false);
  if (!graph.frame.y_up) json.member("y_up", false);
  if (graph.frame.of_cells) json.member("cells", true);
  json.open("nodes", '[');
  for (std::size_t id = 0; id < graph.nodes.size(); ++id) {
    if (!graph.nodes[id]) continue;
    json.line().open('{').member("id", id);
    if (graph.positioned) json.member("x", graph.nodes[id]->x).member("y", graph.nodes[id]->y);
    if (graph.three_dimensional) json.member("z", graph.nodes[id]->z);
    json.spelt(note_for(graph.node_notes, id)).close('}');
  }
  json.close(']').open("edges", '[');
  for (std::size_t index = 0; index < graph.edges.size(); ++index) {
    const Edge& edge = graph.edges[index];
    json.line().open('{').member("from", edge.from).member("to", edge.to);
    if (!edge.two_way) json.member("two_way", false);
    if (edge.cost) json.member("cost", *edge.cost);
    if (edge.tags != 0) write_tags(json.key("tags"), edge.tags);
    json.spelt(note_for(graph.edge_notes, index)).close('}');
  }
  json.close(']');
}

} // namespace cairn
