// The links of grids and of scenes, which differ only in their ends.
module cairn.formats;

import cairn.core;
import cairn.grid;
import cairn.mesh;
import cairn.std.hosted;

namespace cairn {
namespace {

template <class Link>
Link with_link_options(Link link, const JsonValue& object) {
  link.two_way = object.find_flag("two_way").value_or(true);
  if (const std::optional<JsonValue> cost = object.find({"cost"}))
    link.cost = cost->number("a link's cost", 0);
  if (const std::optional<JsonValue> tags = object.find({"tags"})) link.tags = read_tags(*tags);
  if (const std::optional<JsonValue> crossing = object.find({"crossing"})) {
    const auto* const named = std::ranges::find(crossing_names, lower_case(crossing->text("crossing")));
    if (named == crossing_names.end()) crossing->fail("crossing must be walk, instant or manual");
    link.crossing = static_cast<Crossing>(named - crossing_names.begin());
  }
  return link;
}

/// Those without an id are numbered last, with the lowest that are free.
template <class Links, class Read>
void read_link_list(const JsonValue& list, Links& links, Read read) {
  std::vector<typename Links::mapped_type> unnumbered;
  for (const JsonValue& record : list.items("links")) {
    record.check_keys("a link", {"id", "from", "to", "two_way", "cost", "tags", "crossing"});
    const auto link = read(record);
    const std::optional<JsonValue> id = record.find({"id"});
    if (!id)
      unnumbered.push_back(link);
    else if (!links.emplace(read_link_id(*id), link).second)
      id->fail("there is already a link " + id->spelling());
  }
  LinkId id = 1;
  for (const auto& link : unnumbered)
    while (!links.emplace(id++, link).second) {
    }
}

template <class Links, class PointOf>
void write_link_list(JsonWriter& json, const Links& links, PointOf point_of, bool with_heights = false) {
  json.open("links", '[');
  for (const auto& [id, link] : links) {
    json.line().open('{').member("id", id);
    json.key("from")
        .point(point_of(link.from), with_heights)
        .key("to")
        .point(point_of(link.to), with_heights);
    if (!link.two_way) json.member("two_way", false);
    if (link.cost) json.member("cost", *link.cost);
    if (link.tags != 0) write_tags(json.key("tags"), link.tags);
    if (link.crossing != Crossing::walk) json.member("crossing", name_of(link.crossing));
    json.close('}');
  }
  json.close(']');
}

} // namespace

LinkId read_link_id(const JsonValue& id) {
  return static_cast<LinkId>(id.whole("a link's id", 1, std::int64_t{1} << 52U));
}

GridLink read_grid_link(const JsonValue& object, const GridData& grid, Cell corner) {
  const auto end = [&](std::string_view key) {
    const std::vector<JsonValue> parts = object.at({key}).items(key);
    if (parts.size() != 2) object.at({key}).fail(formatted("a link's {} must be [x, y]", key));
    const auto offset = [&](const JsonValue& part, std::string_view what, int first, std::size_t cells) {
      return static_cast<int>(part.whole(what, first, first + static_cast<int>(cells) - 1) - first);
    };
    return Cell{offset(parts[0], "the x of a link's end", corner.x, grid.width),
                offset(parts[1], "the y of a link's end", corner.y, grid.height)};
  };
  const GridLink link{end("from"), end("to")};
  if (link.from == link.to) object.fail("a link must join two different cells");
  return with_link_options(link, object);
}

MeshLink read_mesh_link(const JsonValue& object) {
  return with_link_options(MeshLink{object.at({"from"}).point("from"), object.at({"to"}).point("to")},
                           object);
}

void read_links(const JsonValue& list, GridData& grid) {
  read_link_list(list, grid.links, [&](const JsonValue& record) { return read_grid_link(record, grid, {}); });
}

void read_links(const JsonValue& list, MeshData& mesh) { read_link_list(list, mesh.links, read_mesh_link); }

void write_links(JsonWriter& json, const GridData& grid) {
  write_link_list(json, grid.links, [](Cell cell) { return centre_of(cell); });
}

void write_links(JsonWriter& json, const MeshData& mesh, bool with_heights) {
  write_link_list(json, mesh.links, [](Vec3 point) { return point; }, with_heights);
}

} // namespace cairn
