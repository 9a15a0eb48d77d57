export module cairn.navigation:graph_navigator;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.search;
import cairn.spatial;
import cairn.std;
import :locator;
import :navigator;
import :request;

export namespace cairn {

/// As `NavigatorOptions`, with the plugins and limits that only graphs have.
struct GraphOptions {
  std::string_view graph = {};
  std::string_view search = {};
  std::string_view spatial = {};
  std::string_view cache = {};
  GraphLimits limits = {};
  Host host = {};
};

/// Paths on a graph, whoever owns it.
class GraphNavigator : public Navigator {
public:
  [[nodiscard]] const GraphWorld& world() const final { return world_; }

  [[nodiscard]] std::string_view plugin_in_use(std::string_view interface_name) const override;
  void prepare_for(End::Kind kind) final;
  std::size_t label_components() final { return world_.label_components(); }
  bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const final;
  [[nodiscard]] bool opened_since(std::uint64_t version) const final {
    return !world_.shortcuts().none_since(version);
  }

  /// Of equally near links, that with the lowest ids.
  [[nodiscard]] Nearest nearest(Subject subject, Vec3 point, double reach = infinity,
                                const Filter& filter = {});
  /// Replaces `links` with those that touch the box, in order.
  void find_in_box(Subject subject, const Box& box, Vector<Link>& links);
  /// Null until a query has needed it.
  [[nodiscard]] const SpatialIndex* spatial_index(Subject subject) const { return locator_.index(subject); }

protected:
  /// `world` need not be constructed yet.
  GraphNavigator(const Registry& registry, Host host, GraphWorld& world);
  Result<> use_plugins(const GraphOptions& options);
  [[nodiscard]] bool uses(std::string_view interface_name) const override;
  void adopt(const Choice& choice) override;

private:
  Status locate(const Request& request, Role role, Anchor& anchor, Vector<Arc>& scratch) const final;
  [[nodiscard]] bool may_connect(const Query& query) const final;
  [[nodiscard]] bool has_walls() const final { return false; }
  void write_points(const Request& request, const Query& query, Path& path) const final;
  [[nodiscard]] Anchor closest_reachable(const Query& query, Vec3 target) const final;
  void write_world(ByteWriter& writer) const final;

  GraphWorld& world_;
  Locator locator_;
  Vector<Arc> scratch_;
};

/// Owns a waypoint graph. Edit it through `graph()` at any time; indexes and caches follow.
class WaypointNavigator final : public GraphNavigator {
  struct Key {};

public:
  static Result<Owned<WaypointNavigator>> create(const Registry& registry, const GraphOptions& options = {});
  /// From what `write_world` wrote.
  static Result<Owned<Navigator>> read(const Registry& registry, ByteReader& reader,
                                       const GraphOptions& options);
  WaypointNavigator(Key key, const Registry& registry, const Choice& storage, const GraphOptions& options);

  [[nodiscard]] inline WaypointGraph& graph() { return graph_; }
  [[nodiscard]] inline const WaypointGraph& graph() const { return graph_; }

  [[nodiscard]] std::string_view plugin_in_use(std::string_view interface_name) const override;

private:
  [[nodiscard]] bool uses(std::string_view interface_name) const override;
  void adopt(const Choice& choice) override;
  void sharpen_labels(const Anchor& start) override;

  std::string_view storage_name_;
  WaypointGraph graph_;
};

/// Searches a host's graph where it lies. Report changes through `graph()`.
class BorrowedNavigator final : public GraphNavigator {
  struct Key {};

public:
  /// `graph` must outlive the navigator. The storage and limits in the options do not apply.
  static Result<Owned<BorrowedNavigator>> create(const Registry& registry, const Graph& graph,
                                                 const GraphOptions& options = {});
  BorrowedNavigator(Key key, const Registry& registry, const Graph& graph, Host host);

  [[nodiscard]] inline BorrowedGraph& graph() { return graph_; }

private:
  BorrowedGraph graph_;
};

} // namespace cairn
