export module cairn.agents:scene;

import cairn.core;
import cairn.mesh;
import cairn.navigation;
import cairn.std;
import :contour;
import :holder;

export namespace cairn {

/// The true obstacles. They are those of a mesh, and are added, moved and removed there.
class Scene {
public:
  /// The navigator outlives the scene.
  explicit Scene(MeshNavigator& truth);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  [[nodiscard]] inline MeshNavigator& navigator() { return truth_; }
  [[nodiscard]] inline const Mesh& mesh() const { return truth_.world(); }
  [[nodiscard]] inline MeshHolder& holder() { return holder_; }

  /// The removable obstacles that come within `radius` on the ground, in order of id. Edits count at once.
  /// The contours are valid until the next edit or the next such call.
  std::span<const Contour> obstacles_within(Vec3 point, double radius);
  /// Whether no outline and no permanent obstacle stands between two points, whatever the mesh's radius.
  [[nodiscard]] bool ground_allows_sight(Vec3 from, Vec3 to);
  /// The box that holds all points within `radius` on the ground.
  [[nodiscard]] Box around(Vec3 point, double radius) const;

  // For beliefs.

  std::span<const Contour> obstacles_of(const Mesh& holder, Vec3 point, double radius);
  /// The scene without its removable obstacles: as it is, with every chunk hidden, or with no radius.
  enum class Ground : std::uint8_t { open, hidden, unpadded };
  const Mesh& ground(Ground kind);
  /// Rebuilds the true mesh if it needs that, whatever its holder's period.
  void bring_up_to_date();

private:
  struct Copy {
    Owned<Mesh> mesh;
    std::uint64_t ground_version = 0;
  };

  MeshNavigator& truth_;
  MeshHolder holder_;
  std::array<Copy, 3> grounds_;
  Vector<const meshing::Feature*> near_;
  Vector<Contour> contours_;
};

/// In a mesh's steps; empty for a box that is empty or not a number.
Rect steps_of(const Box& box, const Lattice& lattice);

} // namespace cairn
