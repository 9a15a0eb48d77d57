module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.mesh;
import cairn.registry;
import cairn.std.hosted;

namespace cairn::server {
namespace {

class EditableMesh final : public EditableWorld {
public:
  EditableMesh(const Registry& registry, Document document, const WorldOptions& options)
      : EditableWorld(registry, std::move(document), options) {
    options_.obstacle_ids = &built_parts_;
  }

private:
  struct Obstacle {
    /// As it was given, since the mesh rounds it.
    SceneShape shape;
    /// A line is a wall for each stretch.
    std::vector<ShapeId> parts;
  };
  /// By the ids that clients know them by.
  using Obstacles = std::map<std::size_t, Obstacle>;

  void apply_one(const std::string& operation, const JsonValue& edit, Progress& progress) override {
    if (operation == "add_obstacle") {
      edit.check_keys(operation, {"op", "id", "polygon", "line"});
      const std::size_t id = free_id_in(edit);
      SceneShape shape = read_scene_shape(edit);
      shape.id = id;
      add(std::move(shape), edit);
      progress.ids.push_back(id);
    } else if (operation == "move_obstacle") {
      edit.check_keys(operation, {"op", "id", "by"});
      const Vec3 shift = edit.at({"by"}).point("by");
      SceneShape shape = remove(obstacle_in(edit), edit);
      for (Vec3& point : shape.points) point = point + shift;
      shape.line = 0;
      add(std::move(shape), edit);
    } else if (operation == "remove_obstacle") {
      edit.check_keys(operation, {"op", "id"});
      remove(obstacle_in(edit), edit);
    } else if (operation == "clear") {
      edit.check_keys(operation, {"op"});
      if (!world_) data().obstacles.clear(); // They need not be built just to be removed.
      note_change();
      while (!obstacles().empty()) remove(obstacles().begin(), edit);
    } else {
      refuse_operation(edit, "add_obstacle, move_obstacle, remove_obstacle");
    }
  }

  /// A mesh keeps the chunks that suited its first scene, and once it has clipped imported polygons, it goes
  /// on doing so.
  bool refresh() override {
    constexpr std::size_t few = 32;
    if (!mesh().needs_rebuild()) return true;
    if (mesh().obstacle_count() == 0 || mesh().obstacle_count() > 2 * built_parts_.size() + few) return false;
    mesh().rebuild();
    return true;
  }

  void copy_to_document() override {
    if (!obstacles_) return;
    data().obstacles.clear();
    for (const auto& entry : *obstacles_) data().obstacles.push_back(entry.second.shape);
  }

  void close() override {
    obstacles_.reset();
    built_parts_.clear();
    EditableWorld::close();
  }

  MeshData& data() { return std::get<MeshData>(document_); }
  Mesh& mesh() { return *opened().mesh(); }

  Obstacles& obstacles() {
    if (obstacles_) return *obstacles_;
    opened();
    obstacles_.emplace();
    auto next = built_parts_.begin();
    for (const SceneShape& shape : data().obstacles) {
      const auto first = std::exchange(next, next + std::ssize(shape.shapes()));
      (*obstacles_)[shape.id] = {shape, {first, next}};
    }
    return *obstacles_;
  }

  std::size_t free_id_in(const JsonValue& edit) {
    const std::size_t next = obstacles().empty() ? 0 : obstacles().rbegin()->first + 1;
    const std::size_t id = edit.find({"id"}) ? edit.at({"id"}).count("id", 0, max_file_node_id) : next;
    if (id > max_file_node_id) edit.fail("the highest id is taken; give the obstacle one that is free");
    if (obstacles().contains(id)) edit.fail(formatted("there is already an obstacle {}", id));
    return id;
  }

  Obstacles::iterator obstacle_in(const JsonValue& edit) {
    const std::size_t id = edit.at({"id"}).count("id", 0, max_file_node_id);
    if (!obstacles().contains(id)) edit.fail(formatted("there is no obstacle {}", id));
    return obstacles().find(id);
  }

  void add(SceneShape shape, const JsonValue& edit) {
    std::vector<ShapeId> parts;
    for (const Shape& part : shape.shapes()) {
      const Result<ShapeId> added = mesh().add_obstacle(part);
      if (!added) edit.fail(formatted("shape {}: {}", shape.id, added.error().message));
      note_change();
      parts.push_back(*added);
    }
    if (parts.empty()) edit.fail(formatted("shape {}: so far away, its points are all the same", shape.id));
    const std::size_t id = shape.id;
    obstacles()[id] = {std::move(shape), std::move(parts)};
  }

  SceneShape remove(Obstacles::iterator obstacle, const JsonValue& edit) {
    for (const ShapeId part : obstacle->second.parts) require(mesh().remove(part), edit);
    return std::move(obstacles().extract(obstacle).mapped().shape);
  }

  std::optional<Obstacles> obstacles_;
  /// Of the obstacles that the mesh was built with, in the document's order.
  std::vector<ShapeId> built_parts_;
};

} // namespace

std::unique_ptr<EditableWorld> editable_mesh(const Registry& registry, Document document,
                                             const WorldOptions& options) {
  return std::make_unique<EditableMesh>(registry, std::move(document), options);
}

} // namespace cairn::server
