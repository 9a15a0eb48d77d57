export module cairn.navigation:mesh_navigator;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.mesh;
import cairn.registry;
import cairn.search;
import cairn.std;
import :navigator;
import :request;

export namespace cairn {

/// Owns a navigation mesh. Edit and rebuild it through `mesh()` at any time; the cache and the searches
/// follow. A path has the points at which it turns, and no nodes.
class MeshNavigator final : public Navigator {
  struct Key {};

public:
  /// The mesh is empty at first.
  static Result<Owned<MeshNavigator>> create(const Registry& registry, const MeshSettings& settings = {},
                                             const NavigatorOptions& options = {});
  /// From what `write_world` wrote.
  static Result<Owned<Navigator>> read(const Registry& registry, ByteReader& reader,
                                       const NavigatorOptions& options);
  MeshNavigator(Key key, const Registry& registry, const MeshSettings& settings, Host host);

  [[nodiscard]] const Mesh& world() const override { return mesh_; }
  [[nodiscard]] inline Mesh& mesh() { return mesh_; }
  std::size_t label_components() override { return mesh_.label_components(); }
  bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const override;
  [[nodiscard]] bool opened_since(std::uint64_t version) const override;

  /// A navigator with the same ground, shapes, ids and plugins. With the same radius it shares the built
  /// chunks; with another, it is built at once.
  [[nodiscard]] Result<Owned<MeshNavigator>> copy(double radius) const;
  /// This navigator, or a copy that is kept for each of the last few radii and made anew after a rebuild.
  /// It is valid until the next call.
  Result<MeshNavigator*> for_radius(double radius);
  static constexpr std::size_t kept_radii = 4;

private:
  Status locate(const Request& request, Role role, Anchor& anchor, Vector<Arc>& scratch) const override;
  [[nodiscard]] bool may_connect(const Query& query) const override;
  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to, const Filter* /*filter*/) const override {
    return mesh_.line_of_sight(from, to);
  }
  [[nodiscard]] std::size_t count_nodes(const Path& path) const override { return path.points.size(); }
  void write_points(const Request& /*request*/, const Query& /*query*/, Path& /*path*/) const override {}
  [[nodiscard]] Anchor closest_reachable(const Query& query, Vec3 target) const override;
  void write_world(ByteWriter& writer) const override { mesh_.write(writer); }
  [[nodiscard]] Budget patience() const override;
  void sharpen_labels(const Anchor& /*start*/) override { mesh_.label_components(); }

  Mesh mesh_;
  /// The most recently used comes last.
  Vector<Owned<MeshNavigator>> other_radii_;
  std::uint64_t other_radii_revision_ = 0;
};

} // namespace cairn
