export module cairn.navigation:mesh_navigator;

import cairn.core;
import cairn.mesh;
import cairn.registry;
import cairn.std;
import :navigator;
import :other_radii;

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
  /// This navigator, or a copy that is kept for each of the last few radii and follows its rebuilds chunk by
  /// chunk. It is valid until the next call, or the next query with a radius.
  Result<MeshNavigator*> for_radius(double radius);
  /// How many copies are kept, from 1 to 64. At first that is `kept_radii`.
  Result<> keep_radii(std::size_t count) { return other_radii_.set_limit(count); }
  static constexpr std::size_t kept_radii = OtherRadii::default_limit;
  [[nodiscard]] OtherRadii* other_radii() const override { return &other_radii_; }

private:
  /// A reader's finder makes only its const calls.
  mutable OtherRadii other_radii_{*this};
};

} // namespace cairn
