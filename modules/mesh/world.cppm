export module cairn.mesh:world;

import cairn.core;
import cairn.std;
import :chunk_builder;
import :figure;
import :islands;
import :plane;
import :scene;
import :shape;
import :surface;

export namespace cairn {

/// Lengths are measured on the ground.
struct MeshSettings {
  /// How far the agent's centre keeps from obstacles and outlines.
  double radius = 0;
  /// 0 lets the first rebuild choose one that suits the scene.
  double chunk_size = 0;
  /// For an isometric view: how long a unit of ground is along the screen's y axis.
  double y_scale = 1;
  /// Corners are rounded to this, itself rounded down to a power of two. The range is `max_steps` times it.
  double resolution = 1.0 / 4096;

  constexpr bool operator==(const MeshSettings&) const = default;
};

/// An obstacle, an area or a link. It is never 0, is not soon reused, and fits a double exactly.
using ShapeId = std::uint64_t;

/// A way between two points that does not follow the ground: a door, a ladder, a teleport.
struct MeshLink {
  Vec3 from;
  Vec3 to;
  bool two_way = true;
  /// By default, the distance.
  std::optional<double> cost = std::nullopt;
};

struct RayHit {
  /// How far one gets.
  Vec3 point;
  bool blocked = false;
  /// If blocked: of length 1, pointing away from the wall.
  Vec3 normal;
};

struct MeshPolygon {
  /// Counts the polygons chunk by chunk; imported ones keep their order. It lasts until the next rebuild.
  std::size_t number;
  Vec3 centre;
  double cost;
};

/// A place in which a rebuild changed something.
struct MeshChange {
  /// The first version that shows it.
  std::uint64_t version;
  Rect box;
  /// Whether a way may have opened there or become cheaper.
  bool opened;
};

/// Edits take effect at the next `rebuild`. A refused edit changes nothing.
class Mesh final : public World {
public:
  static Result<> check(const MeshSettings& settings);
  /// The settings have passed `check`.
  Mesh(const MeshSettings& settings, Memory memory);

  /// Takes over another mesh's ground, shapes and their ids. If the settings are equal it shares the built
  /// chunks too, and then takes memory only for what comes to differ; otherwise it needs a rebuild.
  /// The two must have the same resolution and Y scale.
  Result<> assign(const Mesh& other);

  /// With the chunk size as it was given.
  [[nodiscard]] inline const MeshSettings& settings() const { return settings_; }
  /// 0 until one is chosen, and while imported polygons are used as they are.
  [[nodiscard]] inline double chunk_size() const { return surface().chunk_size() * lattice_.resolution; }

  // The ground. A change to the outlines makes the next rebuild start afresh.

  /// Outlines are united. With none, every chunk that exists is walkable, and obstacles create their own.
  Result<> add_outline(const Shape& shape);
  /// Outlines from three points each. They may overlap, and need not share corners.
  Result<> add_triangles(std::span<const Vec3> corners);
  /// An outline round the free cells, given row by row. The cell (x, y) has its low corner at that many
  /// cells.
  Result<> add_cells(std::size_t width, std::span<const std::uint8_t> blocked, double cell_size = 1);
  /// Replaces the outlines. The polygons, which must not overlap, are searched as they are, unrounded,
  /// until a radius, a shape or another outline calls for clipping.
  Result<> import_polygons(const PolygonList& polygons);
  void clear_outlines();
  /// On a mesh without outlines, creates the chunks under a box.
  Result<> add_region(const Box& region);
  /// It needs a chunk size: one that was given, or chosen by an earlier rebuild.
  Result<> add_chunk(ChunkKey key);

  // What stands on it.

  Result<ShapeId> add_obstacle(const Shape& shape);
  /// It is merged into the ground once, and cannot be changed.
  Result<> add_permanent_obstacle(const Shape& shape);
  /// Each unit of distance in it costs `cost` instead of 1. Where areas overlap, the dearest counts.
  Result<ShapeId> add_area(const Shape& shape, double cost);
  /// It is usable while both ends are on the mesh.
  Result<ShapeId> add_link(const MeshLink& link);
  /// Puts the centre of the shape's bounding box there.
  Result<> move(ShapeId id, Vec3 centre);
  /// For an obstacle or an area.
  Result<> reshape(ShapeId id, const Shape& shape);
  Result<> remove(ShapeId id);
  [[nodiscard]] bool contains(ShapeId id) const { return find(id) != nullptr; }
  /// Permanent ones included.
  [[nodiscard]] inline std::size_t obstacle_count() const { return state_.obstacle_count; }

  /// Redoes the chunks that edits have touched, each for one unit of the budget, and returns whether none
  /// is left. The mesh can be searched either way.
  bool rebuild(Budget budget = {});
  [[nodiscard]] bool needs_rebuild() const;
  /// Those whose polygons the last `rebuild` changed.
  [[nodiscard]] inline std::span<const ChunkKey> changed_chunks() const { return changed_; }
  /// Nothing, if the mesh no longer remembers that far back.
  [[nodiscard]] std::optional<std::span<const MeshChange>> changes_since(std::uint64_t version) const;

  // Questions, which any number of threads may ask. Every point that they return is on the mesh.

  [[nodiscard]] bool is_walkable(Vec3 point) const { return locate(point).has_value(); }
  [[nodiscard]] std::optional<MeshPolygon> polygon_at(Vec3 point) const;
  [[nodiscard]] std::optional<Vec3> nearest_point(Vec3 point, double reach = infinity) const;
  /// Nothing if `from` is off the mesh.
  [[nodiscard]] std::optional<RayHit> raycast(Vec3 from, Vec3 to) const;
  [[nodiscard]] bool line_of_sight(Vec3 from, Vec3 to) const;
  /// Whether one can follow the line, turns included: obstacles that touch at a turn seal it.
  [[nodiscard]] bool is_clear(std::span<const Vec3> line) const;
  /// Uniform by area, and the same for the same seed. With `from`, among the points that it can reach.
  [[nodiscard]] std::optional<Vec3> random_point(std::uint64_t seed,
                                                 std::optional<Vec3> from = std::nullopt) const;
  [[nodiscard]] bool is_reachable(Vec3 from, Vec3 to) const;

  [[nodiscard]] std::size_t chunk_count() const;
  [[nodiscard]] std::size_t polygon_count() const;
  [[nodiscard]] double area() const;
  [[nodiscard]] std::size_t component_count() const { return islands()->component_count(); }

  /// It holds every polygon, and may be larger.
  [[nodiscard]] inline Box bounds() const {
    return {lattice_.to_world(surface().bounds().low), lattice_.to_world(surface().bounds().high)};
  }

  /// For drawing: calls `visit(from, to, is_wall)` once for each edge.
  template <class Visit>
  void for_each_edge(Visit&& visit) const {
    for (std::uint32_t slot = 0; slot < surface().slot_count(); ++slot)
      for (std::uint32_t at = 0; surface().built(slot) && at < surface().chunk(slot).edges().size(); ++at) {
        const Chunk::Edge& edge = surface().edge({slot, at});
        const Vec2 head = surface().chunk(slot).head(at);
        const bool is_wall = edge.beyond == Chunk::Beyond::wall;
        if (is_wall || edge.from < head)
          visit(lattice_.to_world(edge.from), lattice_.to_world(head), is_wall);
      }
  }

  /// Calls `visit` with a span of each polygon's corners, anticlockwise.
  template <class Visit>
  void for_each_polygon(Visit&& visit) const {
    Vector<Vec3> corners(memory_);
    for (std::uint32_t slot = 0; slot < surface().slot_count(); ++slot)
      for (std::uint32_t at = 0; surface().built(slot) && at < surface().chunk(slot).edges().size(); ++at) {
        corners.push_back(lattice_.to_world(surface().edge({slot, at}).from));
        if (!surface().edge({slot, at}).last) continue;
        visit(std::span<const Vec3>(corners));
        corners.clear();
      }
  }

  /// The writer's call, which returns the number of connected parts. Until the next rebuild, questions of
  /// reachability then take constant time.
  std::size_t label_components() {
    state_.islands = islands();
    return component_count();
  }

  // For searches and navigators.

  [[nodiscard]] inline const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] inline const Surface& surface() const { return state_.builder.surface(); }
  [[nodiscard]] inline Memory memory() const { return memory_; }
  /// In the order of the polygons that they leave.
  [[nodiscard]] inline std::span<const Passage> passages() const { return state_.passages; }
  /// Whether every path costs its length: there are no areas and no links.
  [[nodiscard]] inline bool is_uniform() const { return state_.uniform; }
  /// No path costs less than this times the distance between its ends.
  [[nodiscard]] inline double least_cost() const { return state_.least_cost; }
  [[nodiscard]] std::optional<Spot> locate(Vec3 point) const;
  [[nodiscard]] std::optional<Spot> nearest_spot(Vec3 point, double reach) const;
  [[nodiscard]] Spot closest_reachable(const Spot& start, Vec3 target) const;
  /// Replaces `points` with the corners of a short way onto the mesh, from a point that is off it. The way
  /// crosses no outline, and no obstacle but those that hold the point. It is empty if the point is shut in.
  void find_way_onto(Vec3 point, Vector<Vec3>& points) const;
  [[nodiscard]] inline bool is_labelled() const { return static_cast<bool>(state_.islands); }
  /// False only if there is no path.
  [[nodiscard]] bool may_connect(MeshRef from, MeshRef to) const;

  /// An anchor is only a point on the mesh, so that a cached path outlives the numbering of the polygons.
  [[nodiscard]] Spot spot_of(const Anchor& anchor) const { return *locate(anchor.point); }
  /// A point that `locate` leads back to the same place from.
  [[nodiscard]] Vec3 point_of(const Spot& spot) const {
    return lattice_.to_world(surface().unambiguous(spot));
  }
  /// Appends a taut line through `corners` to the points, without the kinks that rounding has left.
  void write_line(Vec3 from, std::span<const Vec2> corners, Vec3 to, Vector<Vec3>& points) const;

  // For meshes that copy some of this one's obstacles, and share the chunks on which they agree.

  using Obstacle = Shared<const meshing::Feature>;

  /// As it stands now; an edit makes a new one. Null unless the id is a removable obstacle's.
  [[nodiscard]] const Obstacle& obstacle(ShapeId id) const;
  /// Replaces `found` with the removable obstacles whose bounds touch the box, by the ids that they were
  /// made under. It may leave out those that `except` holds too.
  void find_obstacles(const Rect& box, const Mesh* except, Vector<const meshing::Feature*>& found) const;
  /// The obstacle is from a mesh with the same resolution and Y scale.
  ShapeId add_shared(Obstacle obstacle) { return add_feature(std::move(obstacle)); }
  void remove_obstacles();
  /// Leaves nothing walkable, in chunks that are made later too, until `reveal` has covered it.
  void hide_all();
  void reveal(const Rect& box);
  /// The square of each chunk that is not hidden.
  [[nodiscard]] Vector<Rect> revealed() const { return state_.builder.regions(); }
  /// As `rebuild`, but a chunk that holds the same as a model's is shared. Returns how many were not.
  std::size_t rebuild_like(std::span<const Mesh* const> models, Budget budget = {});
  /// Grows with every edit but those of removable obstacles, and whenever the chunks are laid out afresh.
  [[nodiscard]] inline std::uint64_t ground_version() const { return ground_version_; }
  /// Grows with the version, and with any rebuild after an edit, even one that only another radius would
  /// show.
  [[nodiscard]] inline std::uint64_t revision() const { return version() + rebuilt_edits_; }
  [[nodiscard]] inline bool has_outlines() const { return !state_.plan->outlines.empty(); }

  /// The settings, the ground and the shapes, edits that await a rebuild included.
  void write(ByteWriter& writer) const;
  /// On a new mesh, made with what `read_settings` returned.
  Result<> read(ByteReader& reader);
  static MeshSettings read_settings(ByteReader& reader);
  /// What the next rebuild starts from, in steps: the ground, and `visit(feature)` for all that stands on it.
  [[nodiscard]] inline const meshing::GroundPlan& ground_plan() const { return *state_.plan; }
  template <class Visit>
  void for_each_feature(Visit visit) const {
    for (std::uint32_t index = 0; index < state_.features.size(); ++index)
      if (const meshing::Feature* feature = state_.features[index].feature.get()) visit(*feature);
  }

private:
  struct FeatureSlot {
    Shared<const meshing::Feature> feature;
    std::uint32_t generation = 1;
    std::uint32_t next_free = meshing::no_index;
  };

  /// All that `assign` takes over.
  struct State {
    explicit State(Memory memory);

    Shared<meshing::GroundPlan> plan;
    SharedArray<FeatureSlot> features;
    std::uint32_t first_free = meshing::no_index;
    std::size_t obstacle_count = 0;
    /// The areas and links among the features.
    Vector<std::uint32_t> specials;
    meshing::ChunkBuilder builder;
    /// The builder does not follow the plan, and must be made anew.
    bool outdated = true;
    bool specials_changed = false;
    bool hides_chunks = false;
    Vector<Passage> passages;
    bool uniform = true;
    double least_cost = 1;
    Shared<const Islands> islands;
  };

  class Reach;

  [[nodiscard]] const meshing::Feature* find(ShapeId id) const;
  Result<> check_room(const Rect& box) const;
  Result<> add_outlines(Vector<meshing::Piece> outlines);
  Result<ShapeId> add_feature(Result<meshing::Figure> figure, meshing::Feature::Kind kind, double cost);
  ShapeId add_feature(Obstacle feature);
  [[nodiscard]] ShapeId next_id() const;
  Result<> replace(ShapeId id, Result<meshing::Figure> figure);
  void attach(std::uint32_t index);
  void detach(std::uint32_t index);
  [[nodiscard]] inline bool is_chunked() const { return !state_.outdated && surface().chunk_size() > 0; }

  [[nodiscard]] Surface bare_surface(const Rect& frame, Vec2 point, bool& is_in_solid) const;
  [[nodiscard]] double choose_chunk_size() const;
  void lay_out();
  void follow_specials();
  void note_change(const Rect& box, bool opened);
  void forget_changes();
  [[nodiscard]] Shared<const Islands> islands() const;

  Memory memory_;
  MeshSettings settings_;
  Lattice lattice_;
  State state_;
  Vector<ChunkKey> changed_;
  Vector<MeshChange> changes_;
  std::uint64_t remembered_since_ = 0;
  std::uint64_t ground_version_ = 0;
  /// How often a shape has come or gone: so far, and before the latest rebuild.
  std::uint64_t edits_ = 0;
  std::uint64_t rebuilt_edits_ = 0;
  /// Always null.
  Obstacle no_obstacle_;
};

} // namespace cairn
