export module cairn.navigation:mesh_navigator;

import cairn.core;
import cairn.mesh;
import cairn.registry;
import cairn.std;
import :navigator;

export namespace cairn {

/// Owns a navigation mesh. Edit and rebuild it through `mesh()` at any time; the cache and the searches
/// follow. A path has the points at which it turns, and no nodes.
class MeshNavigator final : public Navigator {
public:
  /// The mesh is empty at first.
  static Result<Owned<MeshNavigator>> create(const Registry& registry, const MeshSettings& settings = {},
                                             const NavigatorOptions& options = {});
  /// From what `World::write` wrote.
  static Result<Owned<Navigator>> read(const Registry& registry, ByteReader& reader,
                                       const NavigatorOptions& options);
  using Navigator::Navigator;

  [[nodiscard]] inline const Mesh& world() const { return static_cast<const Mesh&>(Navigator::world()); }
  [[nodiscard]] inline Mesh& mesh() { return edit<Mesh>(); }

  /// A navigator with the same ground, shapes, ids and plugins. With the same radius it shares the built
  /// chunks; with another, it is built at once.
  [[nodiscard]] Result<Owned<MeshNavigator>> copy(double radius) const;
  /// This navigator, or a copy that is kept for each of the last few radii and made anew after a rebuild.
  /// It is valid until the next call.
  Result<MeshNavigator*> for_radius(double radius);
  static constexpr std::size_t kept_radii = 4;

private:
  /// The most recently used comes last.
  Vector<Owned<MeshNavigator>> other_radii_{host().memory};
  std::uint64_t other_radii_revision_ = 0;
};

} // namespace cairn
