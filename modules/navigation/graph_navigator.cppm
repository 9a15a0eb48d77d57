export module cairn.navigation:graph_navigator;

import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.spatial;
import cairn.spatial.locator;
import cairn.std;
import :navigator;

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
  [[nodiscard]] inline const GraphWorld& world() const { return *Navigator::world().as<GraphWorld>(); }
  [[nodiscard]] std::string_view plugin_in_use(std::string_view interface_name) const override;

  /// Of equally near pairs, that with the lowest ids.
  [[nodiscard]] Nearest nearest(Subject subject, Vec3 point, double reach = infinity,
                                const Filter& filter = {});
  /// Replaces `pairs` with those that touch the box, in order.
  void find_in_box(Subject subject, const Box& box, Vector<NodePair>& pairs);
  /// Null until a query has needed it.
  [[nodiscard]] const SpatialIndex* spatial_index(Subject subject) const {
    return world().locator().index(subject);
  }

protected:
  GraphNavigator(const Registry& registry, Owned<GraphWorld> world, Host host);
  Result<> use_plugins(const GraphOptions& options);
  void adopt(const Choice& choice) override;

private:
  Vector<Arc> scratch_;
};

/// Owns a waypoint graph. Edit it through `graph()` at any time; indexes and caches follow.
class WaypointNavigator final : public GraphNavigator {
public:
  static Result<Owned<WaypointNavigator>> create(const Registry& registry, const GraphOptions& options = {});
  /// From what `World::write` wrote.
  static Result<Owned<Navigator>> read(const Registry& registry, ByteReader& reader,
                                       const GraphOptions& options);
  WaypointNavigator(Key key, const Registry& registry, const Choice& storage, const GraphOptions& options);

  [[nodiscard]] inline WaypointGraph& graph() { return edit<WaypointGraph>(); }
  [[nodiscard]] inline const WaypointGraph& graph() const {
    return static_cast<const WaypointGraph&>(world());
  }

  [[nodiscard]] std::string_view plugin_in_use(std::string_view interface_name) const override;

private:
  void adopt(const Choice& choice) override;

  std::string_view storage_name_;
};

/// Searches a host's graph where it lies. Report changes through `graph()`.
class BorrowedNavigator final : public GraphNavigator {
public:
  /// `graph` must outlive the navigator. The storage and limits in the options do not apply.
  static Result<Owned<BorrowedNavigator>> create(const Registry& registry, const Graph& graph,
                                                 const GraphOptions& options = {});
  BorrowedNavigator(Key key, const Registry& registry, const Graph& graph, Host host);

  [[nodiscard]] inline BorrowedGraph& graph() { return edit<BorrowedGraph>(); }
};

} // namespace cairn
