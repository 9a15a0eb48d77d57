export module cairn.opened:world;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.mesh;
import cairn.navigation;
import cairn.std;
import cairn.zones;
import :frame;
import :question;

export namespace cairn {

/// What a file says of its world that the navigator does not know.
struct FileTraits {
  FileFrame frame;
  /// False if it gives no coordinates, and so all nodes stand at the origin.
  bool positioned = true;
  bool three_dimensional = false;
  bool zone = false;
};

/// A navigator as the kind that it is, with its zone and its file's coordinates.
/// Like a pointer, a const one still lets its world be edited.
class OpenedWorld {
public:
  /// It holds nothing until another is moved into it.
  OpenedWorld() = default;
  /// A graph's navigator must be a `WaypointNavigator`. A zone needs `price_walls` next.
  explicit OpenedWorld(Owned<Navigator> navigator, const std::optional<FileTraits>& traits = std::nullopt);
  /// The same for a navigator that outlives it.
  explicit OpenedWorld(Navigator& navigator, const std::optional<FileTraits>& traits = std::nullopt);
  explicit OpenedWorld(Owned<BorrowedNavigator> navigator);

  [[nodiscard]] inline Navigator& navigator() const { return *navigator_; }
  /// Each is null for another kind of world. A zone is a graph too.
  [[nodiscard]] inline WaypointGraph* graph() const { return graph_; }
  [[nodiscard]] inline BorrowedGraph* borrowed_graph() const { return borrowed_graph_; }
  [[nodiscard]] inline GraphNavigator* graph_navigator() const { return graph_navigator_; }
  [[nodiscard]] inline Grid* grid() const { return grid_; }
  [[nodiscard]] inline Mesh* mesh() const {
    return mesh_navigator_ != nullptr ? &mesh_navigator_->mesh() : nullptr;
  }
  [[nodiscard]] inline MeshNavigator* mesh_navigator() const { return mesh_navigator_; }

  [[nodiscard]] inline const FileTraits& traits() const { return traits_; }
  [[nodiscard]] inline bool positioned() const { return traits_.positioned; }
  [[nodiscard]] inline bool three_dimensional() const { return traits_.three_dimensional; }
  /// `find` takes and gives the file's coordinates, and the navigator the world's.
  [[nodiscard]] inline const FileFrame& frame() const { return traits_.frame; }

  /// Prices a graph's edges by its walls, now and in the writer's first query for waypoints after each edit.
  Result<> price_walls(const WallAvoidance& walls);
  /// Null until that has been called.
  [[nodiscard]] inline const ZoneSurface* zone() const { return zone_ ? &zone_->surface : nullptr; }
  [[nodiscard]] inline WallAvoidance walls() const { return zone_ ? zone_->walls : WallAvoidance{}; }

  /// With the defaults of this world: a zone has limits, and waypoints.
  [[nodiscard]] Question question(const End& from, const End& to) const;
  /// With a finder it only reads the world. An error means that the question does not suit it.
  Result<Status> find(const Question& question, Path& path, Finder* finder = nullptr) const;
  /// The writer's call, in the world's coordinates, on a mesh or a zone.
  Result<bool> line_of_sight(Vec3 from, Vec3 to, const Filter* filter, double radius) const;

  /// For any other use of the navigator. On a zone or a graph of cells, a point means a node.
  [[nodiscard]] Result<End> to_world(End end) const;
  Result<> to_world(Request& request) const;
  void to_file(std::span<Vec3> points) const;
  void to_file(Path& path) const;

  /// With its frame.
  void bake(Vector<std::uint8_t>& bytes) const;

private:
  struct Zone {
    explicit Zone(Memory memory) : surface(memory), scratch(memory) {}

    ZoneSurface surface;
    WallAvoidance walls;
    /// The writer's.
    Vector<Vec3> scratch;
  };

  Status run(const Request& request, Path& path, Finder* finder) const;
  Status run_with_room(const Request& request, double radius, Path& path, Finder* finder) const;
  Status find_waypoints(Request& request, WaypointStyle style, Path& path, Finder* finder) const;

  Owned<Navigator> own_navigator_;
  Navigator* navigator_ = nullptr;
  GraphNavigator* graph_navigator_ = nullptr;
  WaypointGraph* graph_ = nullptr;
  BorrowedGraph* borrowed_graph_ = nullptr;
  Grid* grid_ = nullptr;
  MeshNavigator* mesh_navigator_ = nullptr;
  Owned<Zone> zone_;
  FileTraits traits_;
};

} // namespace cairn
