export module cairn.navigation:mesh_navigator;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.mesh;
import cairn.registry;
import cairn.search;
import :navigator;
import :request;

export namespace cairn {

/// Owns a navigation mesh. Edit and rebuild it through `mesh()` at any time; the cache and the searches follow.
/// A path has the points at which it turns, and no nodes.
class MeshNavigator final : public Navigator {
  struct Key {};

public:
  /// The mesh is empty at first.
  static Result<Owned<MeshNavigator>> create(const Registry& registry, const MeshSettings& settings = {},
                                             const NavigatorOptions& options = {});
  /// From what `write_world` wrote.
  static Result<Owned<Navigator>> read(const Registry& registry, ByteReader& reader, const NavigatorOptions& options);
  MeshNavigator(Key key, const Registry& registry, const MeshSettings& settings, Host host);

  [[nodiscard]] const Mesh& world() const override { return mesh_; }
  [[nodiscard]] inline Mesh& mesh() { return mesh_; }
  [[nodiscard]] bool line_of_sight(Vec3 from, Vec3 to) const override { return mesh_.line_of_sight(from, to); }

private:
  Status locate(const Request& request, Role role, Anchor& anchor, Vector<Arc>& scratch) const override;
  [[nodiscard]] bool may_connect(const Query& query) const override;
  bool still_shortest(Route& route, Vector<Arc>& scratch) const override;
  void write_points(const Request& /*request*/, const Query& /*query*/, Path& /*path*/) const override {}
  [[nodiscard]] Anchor closest_reachable(const Anchor& start, Vec3 target) const override;
  void write_world(ByteWriter& writer) const override { mesh_.write(writer); }
  [[nodiscard]] Budget patience() const override;
  void sharpen_labels(const Anchor& /*start*/) override { mesh_.label_components(); }

  Mesh mesh_;
};

} // namespace cairn
