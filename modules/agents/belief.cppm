export module cairn.agents:belief;

import cairn.core;
import cairn.mesh;
import cairn.navigation;
import cairn.std;
import :contour;
import :holder;
import :scanner;
import :scene;

export namespace cairn {

struct BeliefOptions {
  /// Whether it begins by knowing every obstacle, rather than none.
  bool informed = false;
  /// Whether chunks that no scanner has covered cannot be walked.
  bool unseen_closed = false;
  /// By default the scene's. With another, it shares no chunks.
  std::optional<double> radius = std::nullopt;
};

/// The mesh of one agent or team: the scene's ground, with the obstacles as they were last seen. It shares
/// every chunk on which it agrees with the scene, or with the bare ground.
class Belief {
  struct Key {};

public:
  /// The scene outlives the belief.
  static Result<Owned<Belief>> create(Scene& scene, const BeliefOptions& options = {});
  Belief(Key key, Scene& scene, const BeliefOptions& options, Owned<MeshNavigator> navigator);

  /// For queries and plugins. Only the calls below may change its mesh.
  [[nodiscard]] inline Navigator& navigator() { return *navigator_; }
  [[nodiscard]] inline const Mesh& mesh() const { return navigator_->world(); }
  [[nodiscard]] inline Scene& scene() { return scene_; }
  /// For its period and its listener.
  [[nodiscard]] inline MeshHolder& holder() { return holder_; }

  // These take effect at the next rebuild. Ids are the scene's.

  /// Comes to hold the obstacle as it is now, or to lack it if it is gone. Refuses an id that neither has.
  Result<> learn(ShapeId id);
  Result<> forget(ShapeId id);
  /// An obstacle whose present contour is in view is learnt. One of which only the remembered contour is in
  /// view is forgotten. All else stays as it was.
  Result<> look(const Scanner& scanner, const Eye& eye);

  /// Valid until the next change.
  [[nodiscard]] std::optional<Contour> remembered(ShapeId id) const;
  /// As `Scene::obstacles_within`, for those that it remembers. It counts as such a call.
  inline std::span<const Contour> remembered_within(Vec3 point, double radius) {
    return scene_.obstacles_of(mesh(), point, radius);
  }
  /// Whether it holds the obstacle as it is now.
  [[nodiscard]] bool knows(ShapeId id) const;

  /// Lets time pass, and rebuilds if that is due. A crowd does this for its agents' beliefs.
  Result<> update(double seconds);
  /// Whatever the period. It first rebuilds the scene's mesh, to share its chunks.
  void rebuild(Budget& budget);
  /// Whether the line runs into an obstacle that was learnt since the last rebuild.
  [[nodiscard]] bool expects_to_block(std::span<const Vec3> line) const;
  [[nodiscard]] inline bool has_unbuilt_obstacles() const { return !unbuilt_.empty(); }

private:
  friend class Crowd;

  // For a saved crowd.
  /// Rebuilds it, and drops the tables that it has made for itself.
  void settle();
  void write(ByteWriter& writer);
  static Result<Owned<Belief>> read(Scene& scene, ByteReader& reader);

  void follow_ground();
  void start_afresh(std::span<const Mesh::Obstacle> obstacles, std::span<const Rect> known);
  void take_in(const Box& region);
  void add(const Mesh::Obstacle& obstacle);
  [[nodiscard]] ShapeId own_id(ShapeId id) const;
  void hold_differences(const Mesh& mesh, const Mesh& other, const Rect& box, Vector<Contour>& contours);

  Scene& scene_;
  BeliefOptions options_;
  Owned<MeshNavigator> navigator_;
  MeshHolder holder_;
  std::uint64_t ground_version_ = 0;
  /// The scene's id and this mesh's, wherever they differ, in order.
  Vector<std::pair<ShapeId, ShapeId>> aliases_;
  Vector<ShapeId> unbuilt_;
  /// The latest update of a crowd in which time passed for it.
  std::pair<const void*, std::uint64_t> ticked_;

  // For one `look`.
  bool looking_ = false;
  Vector<const meshing::Feature*> found_;
  Vector<Mesh::Obstacle> held_;
  Vector<Contour> news_;
  Vector<Contour> outdated_;
  Vector<ShapeId> seen_;
};

} // namespace cairn
