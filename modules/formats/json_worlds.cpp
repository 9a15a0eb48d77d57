module cairn.formats;

import cairn.core;
import cairn.std.hosted;

namespace cairn {
namespace {

/// Other programs' JSON is known by a key of its own.
void refuse_foreign_formats(const JsonValue& root) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> formats{{
      {"ogmoversion", "an Ogmo Editor file"},
      {"asset", "a glTF model"},
      {"features", "GeoJSON"},
      {"geometry", "GeoJSON"},
      {"coordinates", "GeoJSON"},
      {"maps", "a Tiled world of several maps"},
  }};
  for (const auto& [key, name] : formats)
    if (root.find({key}))
      root.fail(
          formatted("it looks like {}, which Cairn does not read; export a Tiled map, WKT or OBJ", name));
}

void check_version(const JsonValue& root, int newest) {
  const std::optional<JsonValue> version = root.find({"version"});
  if (!version) return;
  for (int known = 1; known <= newest; ++known)
    if (version->spelling() == formatted("{}", known) || version->spelling() == formatted("{}.0", known))
      return;
  version->fail(formatted("this is version {}, and only version {}{} can be read",
                          in_quotes(version->spelling()), newest, newest > 1 ? " and earlier ones" : ""));
}

} // namespace

Tags read_tags(const JsonValue& list) {
  unsigned tags = 0;
  for (const JsonValue& tag : list.items("tags")) tags |= 1U << (tag.count("a tag", 1, tag_count) - 1);
  return static_cast<Tags>(tags);
}

void write_tags(JsonWriter& json, Tags tags) {
  json.open('[');
  for (std::size_t tag = 0; tag < tag_count; ++tag)
    if ((tags >> tag & 1) != 0) json.value(tag + 1);
  json.close(']');
}

Document read_json_world(const SourceFile& file) {
  const JsonDocument document(file);
  const JsonValue root = document.root();
  const std::optional<JsonValue> given = root.find({"format"});
  const std::string format = given && given->is_text() ? lower_case(given->text("the format")) : "";
  // Another program's zone may have a format and a version of its own.
  if (!format.starts_with("cairn-") && holds_zone(root)) return read_zone(root, file.highest_node_id());
  if (!given) refuse_foreign_formats(root);

  int newest = json_world_version;
  if (format == "cairn-grid") newest = newest_grid_version;
  if (format == "cairn-scene") newest = newest_scene_version;
  check_version(root, newest);
  if (format == "cairn-zone") return read_zone(root, file.highest_node_id());
  if (format == "cairn-grid") return read_json_grid(root);
  if (format == "cairn-scene") return read_json_scene(root);
  if (given && format != "cairn-graph")
    given->fail(R"(the format must be "cairn-graph", "cairn-zone", "cairn-grid" or "cairn-scene")");
  if (!given && root.is_object() && !root.find({"nodes", "edges"}))
    root.fail(R"(it holds no world that Cairn knows: a graph has "nodes", and a grid or a scene a "format")");
  return read_waypoints(root, file.highest_node_id());
}

std::string write_json_world(const Document& document) {
  JsonWriter json;
  const auto begin = [&](std::string_view format, int version = json_world_version) -> JsonWriter& {
    return json.open('{').member("format", format).member("version", version);
  };
  if (const auto* graph = std::get_if<GraphData>(&document))
    graph->zone ? write_zone(begin("cairn-zone"), *graph) : write_waypoints(begin("cairn-graph"), *graph);
  else if (const auto* grid = std::get_if<GridData>(&document))
    write_json_grid(begin("cairn-grid", json_version_of(*grid)), *grid);
  else
    write_json_scene(begin("cairn-scene", json_version_of(std::get<MeshData>(document))),
                     std::get<MeshData>(document));
  return json.close('}').take() + '\n';
}

} // namespace cairn
