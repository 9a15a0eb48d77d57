export module cairn.mesh:mesh;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :chunk_builder;
import :figure;
import :laying_out;
import :level;
import :scene;
import :shape;
import :shape_set;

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
  /// Makes it a mesh with storeys, whose ground is given by `add_geometry` or `add_floors` instead of
  /// outlines.
  std::optional<LevelSettings> level = std::nullopt;

  constexpr bool operator==(const MeshSettings&) const = default;
};

/// A way between two points that does not follow the ground: a door, a ladder, a teleport.
struct MeshLink {
  Vec3 from;
  Vec3 to;
  bool two_way = true;
  /// By default, the distance.
  std::optional<double> cost = std::nullopt;
  Tags tags = 0;
  Crossing crossing = Crossing::walk;
};

/// Which links `Mesh::add_ledge_links` makes.
struct LedgeSettings {
  /// The deepest fall from a ledge. Such a link is one-way.
  double max_drop = 0;
  /// The widest gap between two floors that are within a step of each other. Such a link is two-way.
  double max_jump = 0;
  /// Between links along one ledge; 0 means the headroom.
  double spacing = 0;
  Tags tags = 0;
  Crossing crossing = Crossing::walk;
};

/// The former view of a `Change`, in steps.
struct MeshChange {
  /// The first version that shows it.
  std::uint64_t version;
  Rect box;
  /// Whether a way may have opened there or become cheaper.
  bool opened;
};

/// It keeps a surface in step with a set of shapes. Edits take effect at the next
/// `rebuild`. A refused edit changes nothing.
class Mesh final : public MeshWorld {
public:
  static Result<> check(const MeshSettings& settings);
  /// The settings have passed `check`.
  Mesh(const MeshSettings& settings, Memory memory);

  /// Takes over another mesh's ground, shapes and their ids. If the settings are equal it shares the built
  /// chunks too, and then takes memory only for what comes to differ; otherwise it needs a rebuild.
  /// The two must have the same resolution and Y scale.
  Result<> assign(const Mesh& other);
  /// For a mesh of another radius that has no edits of its own: takes over what the original's last rebuild
  /// shows. The next rebuild then redoes only the chunks that have changed since the last call.
  void follow(const Mesh& original);

  /// With the chunk size as it was given. A level's has the sizes of cell and chunk that were chosen.
  [[nodiscard]] inline const MeshSettings& settings() const { return settings_; }
  /// 0 until one is chosen, and while imported polygons are used as they are.
  [[nodiscard]] inline double chunk_size() const { return surface().chunk_size() * lattice().resolution; }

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

  // The ground of a mesh with storeys. Each part can be moved and removed by its id.

  /// Triangles, which face the side from which their corners run anticlockwise. Without indices, each three
  /// vertices are one.
  Result<ShapeId> add_geometry(std::span<const Vec3> vertices, std::span<const std::uint32_t> indices = {});
  /// They are searched as they are, until a radius, a shape or another part calls for building from their
  /// triangles.
  Result<ShapeId> add_floors(const FloorList& floors);

  // What stands on it. Where there are storeys, a shape bears on those at its own heights.

  Result<ShapeId> add_obstacle(const Shape& shape);
  /// It is merged into the ground once, and cannot be changed.
  Result<> add_permanent_obstacle(const Shape& shape);
  /// Each unit of distance in it costs `cost` instead of 1. Where areas overlap, the dearest counts, and
  /// the tags of all.
  Result<ShapeId> add_area(const Shape& shape, double cost, Tags tags = 0);
  /// It is usable while both ends are on the mesh.
  Result<ShapeId> add_link(const MeshLink& link);
  /// On a rebuilt mesh of triangles: links wherever there is room to drop or to jump, and walking would take
  /// more than twice as far. They are ordinary links, which do not follow later edits.
  Result<Vector<ShapeId>> add_ledge_links(LedgeSettings settings);
  /// Puts the centre of the shape's bounding box there.
  Result<> move(ShapeId id, Vec3 centre);
  /// For an obstacle or an area.
  Result<> reshape(ShapeId id, const Shape& shape);
  Result<> remove(ShapeId id);
  [[nodiscard]] bool contains(ShapeId id) const { return static_cast<bool>(shapes_.find(id)); }
  /// Permanent ones included.
  [[nodiscard]] inline std::size_t obstacle_count() const { return shapes_.obstacle_count(); }

  /// Redoes the chunks that edits have touched, each for one unit of the budget, and returns whether none
  /// is left. The mesh can be searched either way. A crowded chunk takes several units, in one call or in
  /// many. After a change of the ground, the first calls only deal the shapes out to the chunks.
  bool rebuild(Budget budget = {});
  /// The same. A level's chunks are shared among the workers, with the same result.
  bool rebuild(Budget budget, Workers& workers);
  [[nodiscard]] bool needs_rebuild() const;
  /// How many chunks await one; nothing until the shapes have been dealt out.
  [[nodiscard]] inline std::optional<std::size_t> chunks_to_rebuild() const {
    return build_.outdated ? std::nullopt : std::optional(build_.chunks.dirty_count());
  }
  /// Those whose polygons the last `rebuild` changed.
  [[nodiscard]] inline std::span<const ChunkKey> changed_chunks() const { return changed_; }
  /// The writer's call, and the former view of `changes`. Nothing, if they do not reach that far back.
  [[nodiscard]] std::optional<std::span<const MeshChange>> changes_since(std::uint64_t version) const;

  std::uint64_t find_way_onto(Vec3 point, Vector<Vec3>& points) const override;
  [[nodiscard]] Crossing crossing_of(LinkId link) const override;
  [[nodiscard]] WayAhead way_ahead(const Course& course) const override;
  [[nodiscard]] bool is_bare() const override {
    return !has_storeys() && shapes_.obstacle_count() == shapes_.permanent_count() && !needs_rebuild() &&
           !build_.hides_chunks;
  }
  [[nodiscard]] Owned<BareGround> begin_bare_ground() const override;

  // For meshes that copy some of this one's obstacles, and share the chunks on which they agree.

  using Obstacle = Shared<const meshing::Feature>;

  /// As it stands now; an edit makes a new one. Null unless the id is a removable obstacle's.
  [[nodiscard]] const Obstacle& obstacle(ShapeId id) const { return shapes_.find_obstacle(id); }
  /// Replaces `found` with the removable obstacles whose bounds touch the box, by the ids that they were
  /// made under. It may leave out those that `except` holds too.
  void find_obstacles(const Rect& box, const Mesh* except, Vector<const meshing::Feature*>& found) const;
  /// The obstacle is from a mesh with the same resolution and Y scale.
  ShapeId add_shared(Obstacle obstacle);
  /// With the id that it was made under. What is read is for `add_shared`.
  static void write_obstacle(const meshing::Feature& obstacle, ByteWriter& writer);
  [[nodiscard]] Result<Obstacle> read_obstacle(ByteReader& reader) const;
  void remove_obstacles();
  /// Leaves nothing walkable, in chunks that are made later too, until `reveal` has covered it.
  void hide_all();
  void reveal(const Rect& box);
  /// The square of each chunk that is not hidden.
  [[nodiscard]] Vector<Rect> revealed() const { return build_.chunks.regions(); }
  /// As `rebuild`, but a chunk that holds the same as a model's is shared. Returns how many were not.
  std::size_t rebuild_like(std::span<const Mesh* const> models, Budget budget = {});
  /// Grows with every edit but those of removable obstacles, and whenever the chunks are laid out afresh.
  [[nodiscard]] inline std::uint64_t ground_version() const { return ground_version_; }
  /// Grows with the version, and with any rebuild after an edit, even one that only another radius would
  /// show.
  [[nodiscard]] inline std::uint64_t revision() const { return version() + rebuilt_edits_; }
  [[nodiscard]] inline bool has_outlines() const { return !shapes_.plan().outlines.empty(); }

  /// The settings, the ground and the shapes, edits that await a rebuild included.
  void write(ByteWriter& writer) const override;
  [[nodiscard]] std::uint32_t baked_version() const override;
  /// On a new mesh, made with what `read_settings` returned.
  Result<> read(ByteReader& reader);
  static MeshSettings read_settings(ByteReader& reader);
  /// What the next rebuild starts from.
  [[nodiscard]] inline const meshing::ShapeSet& shapes() const { return shapes_; }

private:
  class Stripping;

  /// How far the surface has followed the shapes.
  struct Build {
    explicit Build(Memory memory) : chunks(memory, 0, 0) {}

    meshing::ChunkBuilder chunks;
    /// The chunks do not follow the ground, and must be laid out anew.
    bool outdated = true;
    std::optional<meshing::LayingOut> laying_out;
    bool specials_changed = false;
    bool hides_chunks = false;
  };

  /// What `follow` last saw of the original.
  struct Followed {
    Shared<const meshing::GroundPlan> plan;
    double chunk_size = 0;
    std::uint32_t chunks = 0;
  };

  // In levels/mesh.cpp.
  static Result<> check_level(const MeshSettings& settings);
  static MeshSettings with_level_sizes(MeshSettings settings);
  [[nodiscard]] std::optional<meshing::LevelRules> level_rules() const;
  [[nodiscard]] Result<> check_flat() const;
  [[nodiscard]] Result<meshing::Figure> figure_of(const Shape& shape) const;
  [[nodiscard]] Result<meshing::Figure> bounds_of(const meshing::Geometry& geometry) const;
  Result<ShapeId> add_part(Result<meshing::Geometry> geometry);
  Result<> move_part(ShapeId id, Vec3 centre);
  /// Null unless imported floors are all that it has, links apart.
  [[nodiscard]] const meshing::Geometry* lone_floors() const;
  void list_areas_of(const meshing::Geometry& floors);

  std::size_t rebuild_with(std::span<const Mesh* const> models, Budget budget, Workers* workers);
  void keep_built_shapes();
  [[nodiscard]] double built_chunk_size() const;
  [[nodiscard]] bool can_follow(const Mesh& original, const meshing::ShapeSet& shapes) const;
  void follow_afresh(const Mesh& original, const meshing::ShapeSet& shapes);
  void follow_chunks(const Mesh& original);

  Result<> attach_level();
  Result<> check_room(const Rect& box) const;
  Result<> add_outlines(Vector<meshing::Piece> outlines);
  Result<ShapeId> add_feature(Result<meshing::Figure> figure, meshing::Feature::Kind kind, double cost,
                              Tags tags = 0, Crossing crossing = Crossing::walk);
  Result<> replace(ShapeId id, Result<meshing::Figure> figure,
                   Shared<const meshing::Geometry> geometry = nullptr);
  void attach(const meshing::Feature& feature);
  void detach(const meshing::Feature& feature);
  void note_edit(const meshing::Feature& feature);
  [[nodiscard]] inline bool is_chunked() const { return !build_.outdated && surface().chunk_size() > 0; }

  [[nodiscard]] meshing::LayingOut begin_laying_out() const;
  bool lay_out(Budget chunks);
  void follow_specials();

  MeshSettings settings_;
  meshing::ShapeSet shapes_;
  /// As they were at the last rebuild, while edits await the next.
  std::optional<meshing::ShapeSet> built_shapes_;
  Followed followed_;
  Build build_;
  Vector<ChunkKey> changed_;
  std::uint64_t ground_version_ = 0;
  /// How often a shape has come or gone: so far, and before the latest rebuild.
  std::uint64_t edits_ = 0;
  std::uint64_t rebuilt_edits_ = 0;
  /// For `changes_since`.
  mutable Vector<MeshChange> listed_changes_;
};

} // namespace cairn
