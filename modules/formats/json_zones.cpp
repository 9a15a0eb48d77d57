module cairn.formats;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.std.hosted;
import cairn.zones;

namespace cairn {
namespace {

/// An object of records by their ids is how a dictionary is saved.
std::vector<JsonValue> records_in(const JsonValue& list) {
  if (!list.is_object()) return list.items("nodes");
  std::vector<JsonValue> records;
  for (const auto& member : list.members("nodes")) records.push_back(member.second);
  return records;
}

bool holds_records(const JsonValue& list) {
  if (!list.is_array() && !list.is_object()) return false;
  const std::vector<JsonValue> records = records_in(list);
  return !records.empty() && records.front().find({"position"}) && records.front().find({"id"});
}

std::vector<JsonValue> connections_in(const JsonValue& record) {
  const std::optional<JsonValue> connections = record.find({"connections"});
  return connections ? connections->items("Connections") : std::vector<JsonValue>();
}

std::string missing_connection(std::size_t from, std::size_t to) {
  return formatted("node {} is connected to node {}, which does not exist", from, to);
}

LevelSource read_level_source(const JsonValue& level) {
  level.check_keys("the level", {"file", "up"});
  const JsonValue up = level.at({"up"});
  if (up.text("up") != "y" && up.text("up") != "z") up.fail(R"(up must be "y" or "z")");
  return {level.at({"file"}).text("the level's file"), up.text("up") == "z"};
}

} // namespace

ZoneRecords::ZoneRecords(std::size_t max_id) : max_id_(max_id) {
  zone_.zone = zone_.three_dimensional = true;
}

void ZoneRecords::add(const JsonValue& record) {
  JsonWriter notes;
  for (const auto& [key, value] : record.members("a zone's node")) {
    const std::string name = lower_case(key);
    if (name != "id" && name != "position" && name != "connections" && name != "gridposition")
      notes.key(key).spelt(value.spelling());
  }
  const std::size_t id = record.at({"id"}).count("Id", 0, max_id_);
  if (zone_.has_node(id)) record.fail(formatted("there is already a node {}", id));
  if (id >= zone_.nodes.size()) zone_.nodes.resize(id + 1);
  zone_.grid_positions.resize(zone_.nodes.size());
  const JsonValue position = record.at({"position"});
  zone_.nodes[id] = position.is_array() ? position.point("Position")
                                        : Vec3{position.at({"x"}).number("X"), position.at({"y"}).number("Y"),
                                               position.at({"z"}).number("Z")};
  if (const std::optional<JsonValue> cell = record.find({"gridposition"})) {
    const auto index = [&](JsonKeys names) {
      return static_cast<int>(cell->at(names).whole("a GridPosition", std::numeric_limits<int>::min(),
                                                    std::numeric_limits<int>::max()));
    };
    zone_.grid_positions[id] = Cell{index({"item1", "x"}), index({"item2", "y"})};
  }
  // Other keys are kept, so a misspelt one would otherwise leave the node without links.
  if (notes.size() > 0) (void)record.at({"connections"});
  for (const JsonValue& other : connections_in(record))
    zone_.edges.push_back(
        {static_cast<NodeId>(id), static_cast<NodeId>(other.count("a connection", 0, max_id_)), false});
  if (notes.size() > 0) zone_.node_notes[id] = notes.take();
}

Result<GraphData> ZoneRecords::finish() const {
  for (const Edge& edge : zone_.edges)
    if (!zone_.has_node(edge.to)) return invalid_argument(missing_connection(edge.from, edge.to));
  return zone_;
}

void ZoneRecords::check_connections(const JsonValue& record) const {
  for (const JsonValue& other : connections_in(record))
    if (const std::size_t id = other.count("a connection", 0, max_id_); !zone_.has_node(id))
      other.fail(missing_connection(record.at({"id"}).count("Id", 0, max_id_), id));
}

bool holds_zone(const JsonValue& root) {
  if (!root.is_object()) return root.is_array();
  return std::ranges::any_of(root.members("a zone"),
                             [](const auto& member) { return holds_records(member.second); });
}

GraphData read_zone(const JsonValue& root, std::size_t max_id) {
  const std::optional<JsonValue> format = root.find({"format"});
  const bool own = format && format->spelling() == "\"cairn-zone\"";
  std::optional<JsonValue> list;
  JsonWriter notes;
  if (own) {
    root.check_keys("a zone", {"format", "version", "level", "notes", "nodes"});
    list = root.at({"nodes"});
    if (const std::optional<JsonValue> kept = root.find({"notes"})) notes.spelt(kept->spelling());
  } else if (root.is_object()) {
    for (const auto& [key, value] : root.members("a zone")) {
      if (!holds_records(value))
        (notes.size() == 0 ? notes.open('{') : notes).key(key).spelt(value.spelling());
      else if (std::exchange(list, value))
        value.fail("this is a second list of nodes, and a zone has one");
    }
    if (notes.size() > 0) notes.close('}');
  }

  const std::vector<JsonValue> records = records_in(list.value_or(root));
  ZoneRecords gathered(max_id);
  for (const JsonValue& record : records) gathered.add(record);
  Result<GraphData> zone = gathered.finish();
  if (!zone)
    for (const JsonValue& record : records) gathered.check_connections(record);
  if (notes.size() > 0) zone->notes = "\"notes\":" + notes.take();
  if (const std::optional<JsonValue> level = root.find({"level"}); level && own)
    zone->level = read_level_source(*level);
  return std::move(*zone);
}

void write_zone(JsonWriter& json, const GraphData& zone) {
  if (zone.level)
    json.open("level", '{')
        .member("file", zone.level->file)
        .member("up", zone.level->z_up ? "z" : "y")
        .close('}');
  json.spelt(zone.notes).open("nodes", '[');
  std::vector<std::vector<NodeId>> connections(zone.nodes.size());
  for (const Edge& edge : zone.edges) {
    connections[edge.from].push_back(edge.to);
    if (edge.two_way) connections[edge.to].push_back(edge.from);
  }
  for (std::size_t id = 0; id < zone.nodes.size(); ++id) {
    if (!zone.nodes[id]) continue;
    const Vec3 position = *zone.nodes[id];
    json.line().open('{').member("Id", id).open("Position", '{');
    json.member("X", position.x).member("Y", position.y).member("Z", position.z).close('}');
    json.open("Connections", '[');
    for (const NodeId other : connections[id]) json.value(other);
    json.close(']');
    if (const std::optional<Cell> cell =
            id < zone.grid_positions.size() ? zone.grid_positions[id] : std::nullopt)
      json.open("GridPosition", '{').member("Item1", cell->x).member("Item2", cell->y).close('}');
    json.spelt(note_for(zone.node_notes, id)).close('}');
  }
  json.close(']');
}

GraphData zone_of_scan(const ZoneScan& scan) {
  GraphData zone;
  zone.zone = zone.three_dimensional = true;
  for (const ScannedNode& node : scan.nodes()) {
    zone.nodes.emplace_back(node.position);
    zone.grid_positions.emplace_back(Cell{static_cast<int>(node.column), static_cast<int>(node.row)});
  }
  for (const NodePair edge : scan.edges()) zone.edges.push_back({edge.first, edge.second});
  return zone;
}

} // namespace cairn
