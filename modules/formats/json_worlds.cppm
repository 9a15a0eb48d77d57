/// The JSON form of each kind of world. See docs/formats.md.
export module cairn.formats:json_worlds;

import cairn.core;
import cairn.grid;
import cairn.mesh;
import cairn.std.hosted;
import cairn.zones;
import :documents;
import :json;
import :mesh_data;
import :text;

export namespace cairn {

/// A waypoint graph, a zone, a grid or a scene. Throws a `ReadError`, as do all that read below.
Document read_json_world(const SourceFile& file);

/// What `read_json_world` reads back as the same world. The document is a graph, a grid or a mesh without
/// storeys.
std::string write_json_world(const Document& document);

/// Gathers a zone's node records, in any order and from any number of documents.
class ZoneRecords {
public:
  explicit ZoneRecords(std::size_t max_id);

  void add(const JsonValue& record);
  /// Fails if a connection leads to no node.
  Result<GraphData> finish() const;
  /// Throws at that connection, if it is in this record.
  void check_connections(const JsonValue& record) const;

private:
  std::size_t max_id_;
  GraphData zone_;
};

/// The scan has finished.
GraphData zone_of_scan(const ZoneScan& scan);

/// A list of numbers from 1 to 16.
Tags read_tags(const JsonValue& list);
void write_tags(JsonWriter& json, Tags tags);

/// The `from`, `to`, `two_way`, `cost`, `tags` and `crossing` of an object. `corner` is what it calls the
/// grid's cell (0, 0).
GridLink read_grid_link(const JsonValue& object, const GridData& grid, Cell corner);
MeshLink read_mesh_link(const JsonValue& object);
LinkId read_link_id(const JsonValue& id);

/// The `polygon` or the `line` of an object, and its `height`.
SceneShape read_scene_shape(const JsonValue& object);
/// The `polygon`, `cost` and `tags` of an object.
SceneArea read_scene_area(const JsonValue& object);
/// A scene's `obstacles`, `areas` and `links`, as members of an object that is open.
void write_scene_features(JsonWriter& json, const MeshData& mesh, bool with_heights);

} // namespace cairn

namespace cairn {

inline constexpr int json_world_version = 1;
inline constexpr int newest_grid_version = 3;
inline constexpr int newest_scene_version = 2;

/// The oldest that holds it, so that earlier releases open what they can.
int json_version_of(const GridData& grid);
int json_version_of(const MeshData& mesh);

bool holds_zone(const JsonValue& root);
GraphData read_zone(const JsonValue& root, std::size_t max_id);
GraphData read_waypoints(const JsonValue& root, std::size_t max_id);
GridData read_json_grid(const JsonValue& root);
MeshData read_json_scene(const JsonValue& root);
void read_links(const JsonValue& list, GridData& grid);
void read_links(const JsonValue& list, MeshData& mesh);

void write_links(JsonWriter& json, const GridData& grid);
void write_links(JsonWriter& json, const MeshData& mesh, bool with_heights);
void write_zone(JsonWriter& json, const GraphData& zone);
void write_waypoints(JsonWriter& json, const GraphData& graph);
void write_json_grid(JsonWriter& json, const GridData& grid);
void write_json_scene(JsonWriter& json, const MeshData& mesh);

} // namespace cairn
