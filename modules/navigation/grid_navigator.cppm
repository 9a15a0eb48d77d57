export module cairn.navigation:grid_navigator;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.registry;
import cairn.search;
import cairn.std;
import :navigator;
import :request;

export namespace cairn {

/// Owns a grid. Edit it through `grid()` at any time; the cache and the searches follow.
/// A path lists every cell that it passes, as nodes and as the points at their centres.
class GridNavigator final : public Navigator {
  struct Key {};

public:
  /// All cells are free at first.
  static Result<Owned<GridNavigator>> create(const Registry& registry, int width, int height,
                                             const NavigatorOptions& options = {});
  /// From what `write_world` wrote.
  static Result<Owned<Navigator>> read(const Registry& registry, ByteReader& reader,
                                       const NavigatorOptions& options);
  GridNavigator(Key key, const Registry& registry, int width, int height, Host host);

  [[nodiscard]] const Grid& world() const override { return grid_; }
  [[nodiscard]] inline Grid& grid() { return grid_; }
  std::size_t label_components() override { return grid_.label_components(); }
  bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const override;
  [[nodiscard]] bool opened_since(std::uint64_t version) const override {
    return !grid_.shortcuts().none_since(version);
  }

private:
  Status locate(const Request& request, Role role, Anchor& anchor, Vector<Arc>& scratch) const override;
  [[nodiscard]] bool may_connect(const Query& query) const override;
  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to, const Filter* filter) const override;
  void write_points(const Request& request, const Query& query, Path& path) const override;
  [[nodiscard]] Anchor closest_reachable(const Query& query, Vec3 target) const override;
  void write_world(ByteWriter& writer) const override;
  [[nodiscard]] Budget patience() const override;
  void sharpen_labels(const Anchor& start) override;

  Grid grid_;
};

} // namespace cairn
