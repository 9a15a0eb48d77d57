module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.mesh;
import cairn.registry;
import cairn.std.hosted;

namespace cairn::server {
namespace {

/// A scene's things of one kind, by the ids that clients know them by.
template <class Thing>
class SceneThings {
public:
  struct Entry {
    /// As it was given, since the mesh rounds it.
    Thing thing;
    /// A line is a wall for each stretch.
    std::vector<ShapeId> parts;
  };

  /// `noun` comes with its article.
  SceneThings(std::string_view noun, std::size_t first_id, std::size_t last_id)
      : noun_(noun), first_id_(first_id), last_id_(last_id) {}

  [[nodiscard]] std::size_t free_id_in(const JsonValue& edit) const {
    const std::size_t next = entries.empty() ? first_id_ : entries.rbegin()->first + 1;
    const std::size_t id = edit.find({"id"}) ? edit.at({"id"}).count("id", first_id_, last_id_) : next;
    if (id > last_id_) edit.fail(formatted("the highest id is taken; give the {} one that is free", name()));
    if (entries.contains(id)) edit.fail(formatted("there is already {} {}", noun_, id));
    return id;
  }

  [[nodiscard]] std::size_t id_in(const JsonValue& edit) const {
    const std::size_t id = edit.at({"id"}).count("id", first_id_, last_id_);
    if (!entries.contains(id)) edit.fail(formatted("there is no {} {}", name(), id));
    return id;
  }

  std::map<std::size_t, Entry> entries;

private:
  [[nodiscard]] std::string_view name() const { return noun_.substr(noun_.find(' ') + 1); }

  std::string_view noun_;
  std::size_t first_id_;
  std::size_t last_id_;
};

class EditableMesh final : public EditableWorld {
public:
  EditableMesh(const Registry& registry, Document document, const WorldOptions& options)
      : EditableWorld(registry, std::move(document), options) {
    options_.obstacle_ids = &built_.obstacles;
    options_.area_ids = &built_.areas;
    options_.link_ids = &built_.links;
  }

private:
  struct Things {
    SceneThings<SceneShape> obstacles{"an obstacle", 0, max_file_node_id};
    SceneThings<SceneArea> areas{"an area", 0, max_file_node_id};
    SceneThings<MeshLink> links{"a link", 1, std::size_t{1} << 52U};
  };

  /// The parts that the mesh was built with, in the document's order.
  struct BuiltParts {
    std::vector<ShapeId> obstacles;
    std::vector<ShapeId> areas;
    std::vector<ShapeId> links;
  };

  void apply_one(const std::string& operation, const JsonValue& edit, Progress& progress) override {
    if (operation == "add_obstacle") {
      if (mesh().has_storeys())
        edit.check_keys(operation, {"op", "id", "polygon", "line", "height"});
      else
        edit.check_keys(operation, {"op", "id", "polygon", "line"});
      const std::size_t id = things().obstacles.free_id_in(edit);
      SceneShape shape = read_scene_shape(edit);
      shape.id = id;
      add_obstacle(std::move(shape), edit);
      progress.ids.push_back(id);
    } else if (operation == "move_obstacle") {
      edit.check_keys(operation, {"op", "id", "by"});
      const Vec3 shift = edit.at({"by"}).point("by");
      SceneShape shape = remove(things().obstacles, things().obstacles.id_in(edit), edit);
      for (Vec3& point : shape.points) point = point + shift;
      shape.line = 0;
      add_obstacle(std::move(shape), edit);
    } else if (operation == "add_area") {
      progress.ids.push_back(add_area(edit));
    } else if (operation == "add_link") {
      progress.ids.push_back(add_link(edit));
    } else if (operation == "remove_obstacle") {
      remove_named(things().obstacles, operation, edit);
    } else if (operation == "remove_area") {
      remove_named(things().areas, operation, edit);
    } else if (operation == "remove_link") {
      remove_named(things().links, operation, edit);
    } else if (operation == "clear") {
      clear(edit);
    } else {
      refuse_operation(edit, "add_obstacle, move_obstacle, remove_obstacle, add_area, remove_area, add_link, "
                             "remove_link");
    }
  }

  /// A mesh keeps the chunks that suited its first scene, and once it has clipped imported polygons, it goes
  /// on doing so. A level's chunks do not depend on its shapes.
  bool refresh() override {
    constexpr std::size_t few = 32;
    if (!mesh().needs_rebuild()) return true;
    const std::size_t shapes = mesh().obstacle_count() + things().areas.entries.size();
    const bool has_outgrown =
        shapes == 0 || shapes > 2 * (built_.obstacles.size() + built_.areas.size()) + few;
    if (has_outgrown && !data().has_storeys()) return false;
    mesh().rebuild();
    return true;
  }

  void copy_to_document() override {
    if (!things_) return;
    data().obstacles.clear();
    data().areas.clear();
    data().links.clear();
    for (const auto& [id, entry] : things_->obstacles.entries) data().obstacles.push_back(entry.thing);
    for (const auto& [id, entry] : things_->areas.entries) data().areas.push_back(entry.thing);
    for (const auto& [id, entry] : things_->links.entries) data().links.emplace(id, entry.thing);
  }

  void close() override {
    things_.reset();
    built_ = {};
    EditableWorld::close();
  }

  MeshData& data() { return std::get<MeshData>(document_); }
  Mesh& mesh() { return *opened().mesh(); }

  Things& things() {
    if (things_) return *things_;
    opened();
    Things& all = things_.emplace(Things{});
    auto next = built_.obstacles.begin();
    const auto take_parts = [&](std::size_t count) {
      const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(count));
      return std::vector<ShapeId>(first, next);
    };
    for (const SceneShape& shape : data().obstacles)
      all.obstacles.entries[shape.id] = {shape, take_parts(shape.shapes().size())};
    next = built_.areas.begin();
    for (const SceneArea& area : data().areas)
      all.areas.entries[area.shape.id] = {area, take_parts(area.shape.shapes().size())};
    next = built_.links.begin();
    for (const auto& [id, link] : data().links) all.links.entries[id] = {link, take_parts(1)};
    return all;
  }

  ShapeId added_part(const Result<ShapeId>& added, std::string_view noun, std::size_t id,
                     const JsonValue& edit) {
    if (!added) edit.fail(formatted("{} {}: {}", noun, id, added.error().message));
    note_change();
    return *added;
  }

  void add_obstacle(SceneShape shape, const JsonValue& edit) {
    std::vector<ShapeId> parts;
    for (const Shape& part : shape.shapes())
      parts.push_back(added_part(mesh().add_obstacle(part), "shape", shape.id, edit));
    if (parts.empty()) edit.fail(formatted("shape {}: so far away, its points are all the same", shape.id));
    const std::size_t id = shape.id;
    things().obstacles.entries[id] = {std::move(shape), std::move(parts)};
  }

  std::size_t add_area(const JsonValue& edit) {
    if (mesh().has_storeys())
      edit.check_keys("add_area", {"op", "id", "polygon", "cost", "tags", "height"});
    else
      edit.check_keys("add_area", {"op", "id", "polygon", "cost", "tags"});
    const std::size_t id = things().areas.free_id_in(edit);
    SceneArea area = read_scene_area(edit);
    area.shape.id = id;
    const ShapeId part =
        added_part(mesh().add_area(area.shape.shapes().front(), area.cost, area.tags), "area", id, edit);
    things().areas.entries[id] = {std::move(area), {part}};
    return id;
  }

  std::size_t add_link(const JsonValue& edit) {
    edit.check_keys("add_link", {"op", "id", "from", "to", "two_way", "cost", "tags", "crossing"});
    const std::size_t id = things().links.free_id_in(edit);
    const MeshLink link = read_mesh_link(edit);
    const ShapeId part = added_part(mesh().add_link(link), "link", id, edit);
    opened().name_link(part, id);
    things().links.entries[id] = {link, {part}};
    return id;
  }

  void remove_parts(const std::vector<ShapeId>& parts, const JsonValue& edit) {
    for (const ShapeId part : parts) {
      require(mesh().remove(part), edit);
      opened().name_link(part, std::nullopt);
    }
  }

  template <class Thing>
  Thing remove(SceneThings<Thing>& kind, std::size_t id, const JsonValue& edit) {
    remove_parts(kind.entries[id].parts, edit);
    return std::move(kind.entries.extract(id).mapped().thing);
  }

  template <class Thing>
  void remove_named(SceneThings<Thing>& kind, const std::string& operation, const JsonValue& edit) {
    edit.check_keys(operation, {"op", "id"});
    remove(kind, kind.id_in(edit), edit);
  }

  /// The areas stay, as part of the ground.
  void clear(const JsonValue& edit) {
    edit.check_keys("clear", {"op"});
    if (!world_) data().obstacles.clear(); // They need not be built just to be removed.
    note_change();
    const auto empty = [&](auto& kind) {
      while (!kind.entries.empty()) remove(kind, kind.entries.begin()->first, edit);
    };
    empty(things().obstacles);
    empty(things().links);
  }

  std::optional<Things> things_;
  BuiltParts built_;
};

} // namespace

std::unique_ptr<EditableWorld> editable_mesh(const Registry& registry, Document document,
                                             const WorldOptions& options) {
  return std::make_unique<EditableMesh>(registry, std::move(document), options);
}

} // namespace cairn::server
