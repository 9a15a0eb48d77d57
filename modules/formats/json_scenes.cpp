module cairn.formats;

import cairn.core;
import cairn.std.hosted;

namespace cairn {
namespace {

std::vector<JsonValue> optional_list(const JsonValue& object, std::string_view name) {
  const std::optional<JsonValue> list = object.find({name});
  return list ? list->items(name) : std::vector<JsonValue>();
}

void read_scene_polygon(const JsonValue& polygon, MeshData& mesh) {
  polygon.check_keys("a polygon", {"corners", "walls"});
  const std::vector<JsonValue> corners = polygon.at({"corners"}).items("corners");
  if (corners.size() < 3 || mesh.vertices.empty())
    polygon.fail("a polygon needs 3 corners among the vertices");
  const std::size_t first = mesh.corners.size();
  for (const JsonValue& corner : corners)
    mesh.corners.push_back(static_cast<std::uint32_t>(corner.count("a corner", 0, mesh.vertices.size() - 1)));
  mesh.sizes.push_back(static_cast<std::uint32_t>(corners.size()));
  mesh.walls.resize(mesh.corners.size());
  for (const JsonValue& wall : optional_list(polygon, "walls"))
    mesh.walls[first + wall.count("a wall", 0, corners.size() - 1)] = 1;
}

void write_scene_shape(JsonWriter& json, const SceneShape& shape, bool with_heights) {
  const auto write_points = [&](std::span<const Vec3> points) {
    json.open('[');
    for (const Vec3 point : points) json.point(point, with_heights);
    json.close(']');
  };
  std::span<const Vec3> rest = shape.points;
  if (shape.ring_sizes.empty()) {
    json.key("line");
    write_points(rest);
  } else {
    json.open("polygon", '[');
    for (const std::uint32_t size : shape.ring_sizes) {
      write_points(rest.first(size));
      rest = rest.subspan(size);
    }
    json.close(']');
  }
  if (shape.height != 0) json.member("height", shape.height);
}

/// In version 1, an area's id is its place in the list.
bool has_own_area_ids(const MeshData& mesh) {
  for (std::size_t index = 0; index < mesh.areas.size(); ++index)
    if (mesh.areas[index].shape.id != index) return true;
  return false;
}

/// By default, its place in the list.
std::size_t unique_id_of(const JsonValue& record, std::string_view noun, std::set<std::size_t>& ids) {
  const std::optional<JsonValue> given = record.find({"id"});
  const std::size_t id =
      given ? given->count(formatted("an {}'s id", noun), 0, max_file_node_id) : ids.size();
  if (!ids.insert(id).second) record.fail(formatted("there is already an {} {}", noun, id));
  return id;
}

} // namespace

int json_version_of(const MeshData& mesh) {
  const bool tagged = std::ranges::any_of(mesh.areas, [](const SceneArea& area) { return area.tags != 0; });
  return tagged || !mesh.links.empty() || has_own_area_ids(mesh) ? 2 : 1;
}

SceneArea read_scene_area(const JsonValue& object) {
  const std::optional<JsonValue> tags = object.find({"tags"});
  const bool costs_as_usual = tags && !object.find({"cost"});
  return {read_scene_shape(object), costs_as_usual ? 1 : object.at({"cost"}).number("a cost", 0),
          tags ? read_tags(*tags) : Tags{0}};
}

SceneShape read_scene_shape(const JsonValue& object) {
  SceneShape shape;
  shape.height = object.find_number("height").value_or(0);
  const auto read_points = [&](const JsonValue& list, std::string_view what, std::size_t least) {
    const std::vector<JsonValue> points = list.items(what);
    if (points.size() < least) list.fail(formatted("{} needs {} points", what, least));
    for (const JsonValue& point : points) shape.points.push_back(point.point("a point"));
    return static_cast<std::uint32_t>(points.size());
  };
  if (const std::optional<JsonValue> line = object.find({"line"})) {
    if (object.find({"polygon"})) object.fail("a shape is a polygon or a line, not both");
    read_points(*line, "a line", 2);
    if (shape.shapes().empty()) line->fail("a line needs 2 different points");
    return shape;
  }
  for (const JsonValue& ring : object.at({"polygon"}).items("a polygon"))
    shape.ring_sizes.push_back(read_points(ring, "a polygon's ring", 3));
  if (shape.ring_sizes.empty()) object.fail("a polygon needs an outer ring");
  return shape;
}

MeshData read_json_scene(const JsonValue& root) {
  root.check_keys("a scene", {"format", "version", "y_up", "outlines", "obstacles", "areas", "links",
                              "vertices", "polygons"});
  MeshData mesh;
  mesh.frame.y_up = root.find_flag("y_up").value_or(true);
  for (const JsonValue& vertex : optional_list(root, "vertices"))
    mesh.vertices.push_back(vertex.point("a vertex"));
  for (const JsonValue& polygon : optional_list(root, "polygons")) read_scene_polygon(polygon, mesh);
  for (const JsonValue& outline : optional_list(root, "outlines")) {
    outline.check_keys("an outline", {"polygon"});
    mesh.outlines.push_back(read_scene_shape(outline));
    mesh.outlines.back().id = mesh.outlines.size() - 1;
  }
  if (mesh.sizes.empty() && mesh.outlines.empty()) root.fail("a scene needs outlines or polygons to walk on");
  std::set<std::size_t> ids;
  for (const JsonValue& obstacle : optional_list(root, "obstacles")) {
    obstacle.check_keys("an obstacle", {"id", "polygon", "line"});
    const std::size_t id = unique_id_of(obstacle, "obstacle", ids);
    mesh.obstacles.emplace_back(read_scene_shape(obstacle)).id = id;
  }
  ids.clear();
  for (const JsonValue& area : optional_list(root, "areas")) {
    area.check_keys("an area", {"id", "polygon", "cost", "tags"});
    mesh.areas.push_back(read_scene_area(area));
    mesh.areas.back().shape.id = unique_id_of(area, "area", ids);
  }
  if (const std::optional<JsonValue> links = root.find({"links"})) read_links(*links, mesh);
  return mesh;
}

void write_scene_features(JsonWriter& json, const MeshData& mesh, bool with_heights) {
  json.open("obstacles", '[');
  for (const SceneShape& obstacle : mesh.obstacles) {
    write_scene_shape(json.line().open('{').member("id", obstacle.id), obstacle, with_heights);
    json.close('}');
  }
  if (!mesh.areas.empty()) json.close(']').open("areas", '[');
  const bool with_ids = json_version_of(mesh) > 1;
  for (const SceneArea& area : mesh.areas) {
    json.line().open('{');
    if (with_ids) json.member("id", area.shape.id);
    json.member("cost", area.cost);
    if (area.tags != 0) write_tags(json.key("tags"), area.tags);
    write_scene_shape(json, area.shape, with_heights);
    json.close('}');
  }
  json.close(']');
  if (!mesh.links.empty()) write_links(json, mesh, with_heights);
}

void write_json_scene(JsonWriter& json, const MeshData& mesh) {
  if (mesh.has_storeys()) throw ReadError{no_json_for_storeys};
  if (!mesh.frame.y_up) json.member("y_up", false);
  json.open("outlines", '[');
  for (const SceneShape& outline : mesh.outlines) {
    write_scene_shape(json.line().open('{'), outline, false);
    json.close('}');
  }
  write_scene_features(json.close(']'), mesh, false);
  json.open("vertices", '[');
  for (const Vec3 vertex : mesh.vertices) json.line().point(vertex, false);
  json.close(']').open("polygons", '[');
  std::size_t first = 0;
  for (const std::uint32_t size : mesh.sizes) {
    json.line().open('{').open("corners", '[');
    for (std::size_t corner = 0; corner < size; ++corner) json.value(mesh.corners[first + corner]);
    json.close(']').open("walls", '[');
    for (std::size_t corner = 0; corner < size && !mesh.walls.empty(); ++corner)
      if (mesh.walls[first + corner] != 0) json.value(corner);
    json.close(']').close('}');
    first += size;
  }
  json.close(']');
}

} // namespace cairn
