/// Edits in JSON, as calls on the engine's worlds.
export module cairn.server:edits;

import cairn.core;
import cairn.formats;
import cairn.graph;
import cairn.grid;
import cairn.registry;
import cairn.std.hosted;

export namespace cairn::server {

/// Of the nodes, the links, the areas or the obstacles that a list has added.
using AddedIds = std::vector<std::size_t>;

/// A world, and the document that it is saved as. Edits go to the world. The document keeps what the world
/// has no place for, such as names, and takes over the rest only when it is asked for.
class EditableWorld {
public:
  /// The world is not built until it is needed.
  static std::unique_ptr<EditableWorld> of(const Registry& registry, Document document,
                                           const WorldOptions& options);
  EditableWorld(const Registry& registry, Document document, WorldOptions options);
  EditableWorld(const EditableWorld&) = delete;
  EditableWorld& operator=(const EditableWorld&) = delete;
  virtual ~EditableWorld() = default;

  /// Throws at the first that is refused, and leaves those before it applied.
  AddedIds apply(const JsonValue& edits);
  /// It grows with every change.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }

  /// Makes the world ready for searches: at first, and after edits.
  Result<> finish();
  /// After `finish`.
  [[nodiscard]] const LoadedWorld& world() const { return *world_; }

  /// Whether it had anything to take over. That takes time in proportion to the world.
  bool update_document();
  /// Its kind, its frame and its level are always current, and the rest after `update_document`.
  [[nodiscard]] const Document& document() const { return document_; }

protected:
  /// What the list has done so far.
  struct Progress {
    AddedIds ids;
    std::size_t cells_set = 0;
  };

  virtual void apply_one(const std::string& operation, const JsonValue& edit, Progress& progress);
  /// Redoes what is derived from the world. False means that it should be built anew instead.
  virtual bool refresh() { return true; }
  virtual void copy_to_document() {}
  /// Drops the world, which is built from the document when it is next needed.
  virtual void close() { world_.reset(); }

  LoadedWorld& opened();
  void note_change() { ++changes_; }
  /// Takes the engine's answer to an edit, and refuses in its words.
  void require(const Result<>& verdict, const JsonValue& edit);

  Document document_;
  WorldOptions options_;
  std::optional<LoadedWorld> world_;

private:
  Result<> open();

  const Registry& registry_;
  std::uint64_t changes_ = 0;
  std::uint64_t changes_in_document_ = 0;
};

/// What every `GraphData` becomes: a waypoint graph or a zone.
class EditableGraph final : public EditableWorld {
public:
  using EditableWorld::EditableWorld;

  [[nodiscard]] bool is_zone() const { return std::get<GraphData>(document_).zone; }
  /// Refuses an id that no node has.
  NodeId node_named(const JsonValue& id, std::string_view what);
  /// Replaces what a file says of the node besides its position and its edges.
  void annotate(NodeId node, std::string_view note, std::optional<Cell> grid_position);
  /// Beside any that lie between its nodes.
  void add_parallel_edge(const Edge& edge, std::string_view note, const JsonValue& edit);

private:
  void apply_one(const std::string& operation, const JsonValue& edit, Progress& progress) override;
  bool refresh() override;
  void copy_to_document() override;

  GraphData& data() { return std::get<GraphData>(document_); }
  WaypointGraph& graph() { return *opened().graph(); }
  Vec3 position_in(const JsonValue& edit, double usual_z);
  Edge edge_in(const JsonValue& edit);
  NodeId add_node(const JsonValue& edit);
  void move_node(const JsonValue& edit);
  void remove_node(const JsonValue& edit);
  void add_edge(const JsonValue& edit);
  void remove_edge(const JsonValue& edit);
  bool remove_all(const Edge& edge);
  void clear(const JsonValue& edit);
};

} // namespace cairn::server

namespace cairn::server {

/// `known` lists the operations of this kind of world.
[[noreturn]] void refuse_operation(const JsonValue& edit, const std::string& known);

std::unique_ptr<EditableWorld> editable_grid(const Registry& registry, Document document,
                                             const WorldOptions& options);
std::unique_ptr<EditableWorld> editable_mesh(const Registry& registry, Document document,
                                             const WorldOptions& options);

} // namespace cairn::server
