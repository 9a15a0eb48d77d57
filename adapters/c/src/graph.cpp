#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

class CallbackGraph final : public Graph {
public:
  explicit CallbackGraph(const cairn_graph_callbacks& host) : host_(host) {}

  [[nodiscard]] NodeId id_limit() const override { return host_.id_limit(host_.user); }
  [[nodiscard]] bool contains(NodeId node) const override {
    return host_.contains == nullptr || host_.contains(host_.user, node);
  }
  [[nodiscard]] Vec3 position(NodeId node) const override { return from_c(host_.position(host_.user, node)); }

  /// The host writes into the scratch itself, and each arc is then converted where it lies.
  [[nodiscard]] std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& scratch) const override {
    static_assert(sizeof(cairn_arc) == sizeof(Arc));
    const auto ask = [&] {
      return host_.arcs_from(host_.user, node, reinterpret_cast<cairn_arc*>(scratch.data()), scratch.size());
    };
    std::size_t count = ask();
    if (count > scratch.size()) {
      scratch.resize(count);
      count = std::min(count, ask());
    }
    for (std::size_t index = 0; index < count; ++index) {
      Arc& arc = scratch[index];
      cairn_arc given;
      std::copy_n(reinterpret_cast<const char*>(&arc), sizeof given, reinterpret_cast<char*>(&given));
      arc = {given.target, false, given.cost,
             host_.tags != nullptr ? host_.tags(host_.user, node, index) : Tags{0}};
    }
    return {scratch.data(), count};
  }

private:
  cairn_graph_callbacks host_;
};

GraphOptions graph_options_from_c(const cairn_graph_options* given, const cairn_context& context) {
  const cairn_graph_options options = given != nullptr ? *given : cairn_graph_defaults();
  return {from_c(options.graph),
          from_c(options.search),
          from_c(options.spatial),
          from_c(options.cache),
          {options.max_nodes, options.max_edges_per_node},
          context.host};
}

Edge edge_from_c(const cairn_edge& edge) {
  return {edge.from, edge.to, edge.two_way, edge.has_cost ? std::optional<double>(edge.cost) : std::nullopt,
          edge.tags};
}

template <class Call>
cairn_status on_waypoints(cairn_world* world, Call call) {
  return on_part(world, &OpenedWorld::graph, "a graph made by cairn_graph_create", call);
}

template <class Call>
cairn_status on_borrowed(cairn_world* world, Call call) {
  return on_part(world, &OpenedWorld::borrowed_graph, "a graph made by cairn_graph_borrow", call);
}

} // namespace

cairn_graph_options cairn_graph_defaults() {
  return {nullptr, nullptr, nullptr, nullptr, no_node, no_node, 0};
}

cairn_status cairn_graph_create(cairn_context* context, const cairn_graph_options* options,
                                cairn_world** world) {
  if (context == nullptr || world == nullptr) return refuse_null(context);
  *world = nullptr;
  Result<Owned<WaypointNavigator>> created =
      WaypointNavigator::create(context->registry, graph_options_from_c(options, *context));
  // The hint is capped, so that a careless one cannot exhaust memory.
  constexpr std::size_t most_reserved = 1U << 20U;
  if (created && options != nullptr)
    (*created)->graph().reserve(std::min(options->expected_nodes, most_reserved));
  return hand_over(*context, std::move(created), world);
}

cairn_status cairn_graph_add_node(cairn_world* world, cairn_vec3 position, cairn_node* node) {
  if (node != nullptr) *node = no_node;
  return on_waypoints(world, [&](WaypointGraph& graph) {
    Result<NodeId> added = graph.add_node(to_world(*world, position));
    if (added && node != nullptr) *node = *added;
    return added;
  });
}

cairn_status cairn_graph_move_node(cairn_world* world, cairn_node node, cairn_vec3 position) {
  return on_waypoints(
      world, [&](WaypointGraph& graph) { return graph.move_node(node, to_world(*world, position)); });
}

cairn_status cairn_graph_remove_node(cairn_world* world, cairn_node node) {
  return on_waypoints(world, [&](WaypointGraph& graph) { return graph.remove_node(node); });
}

bool cairn_graph_contains(const cairn_world* world, cairn_node node) {
  return world != nullptr && world->opened.graph_navigator() != nullptr &&
         world->opened.graph_navigator()->world().contains(node);
}

cairn_status cairn_graph_get_node_position(cairn_world* world, cairn_node node, cairn_vec3* position) {
  if (position == nullptr) return refuse_null(world);
  return on_part(world, &OpenedWorld::graph_navigator, "a graph",
                 [&](const GraphNavigator& navigator) -> Result<> {
                   if (!navigator.world().contains(node)) return unknown_node(node);
                   *position = to_file(*world, navigator.world().graph().position(node));
                   return {};
                 });
}

cairn_edge cairn_edge_defaults(cairn_node from, cairn_node to) { return {from, to, true, false, 0, 0}; }

cairn_status cairn_graph_add_edge(cairn_world* world, cairn_edge edge) {
  return on_waypoints(world, [&](WaypointGraph& graph) { return graph.add_edge(edge_from_c(edge)); });
}

cairn_status cairn_graph_remove_edge(cairn_world* world, cairn_node from, cairn_node to, bool two_way) {
  return on_waypoints(world, [&](WaypointGraph& graph) { return graph.remove_edge(from, to, two_way); });
}

cairn_status cairn_graph_set_edge_cost(cairn_world* world, cairn_edge edge) {
  return on_waypoints(world, [&](WaypointGraph& graph) { return graph.set_edge_cost(edge_from_c(edge)); });
}

cairn_status cairn_graph_set_edge_tags(cairn_world* world, cairn_edge edge) {
  return on_waypoints(world, [&](WaypointGraph& graph) { return graph.set_edge_tags(edge_from_c(edge)); });
}

cairn_status cairn_graph_get_node_edges(cairn_world* world, cairn_node node, bool incoming,
                                        const cairn_edge** edges, size_t* count) {
  if (edges == nullptr || count == nullptr) return refuse_null(world);
  *count = 0;
  return on_waypoints(world, [&](WaypointGraph& graph) {
    Result<> listed = graph.list_edges(node, incoming, world->results.edges);
    world->results.listed_edges.clear();
    for (const Edge& edge : world->results.edges)
      world->results.listed_edges.push_back(
          {edge.from, edge.to, edge.two_way, true, edge.cost.value_or(0), edge.tags});
    *edges = world->results.listed_edges.data();
    *count = world->results.listed_edges.size();
    return listed;
  });
}

cairn_status cairn_graph_get_info(cairn_world* world, cairn_graph_info* info) {
  if (info == nullptr) return refuse_null(world);
  return on_part(world, &OpenedWorld::graph_navigator, "a graph", [&](const GraphNavigator& navigator) {
    *info = {navigator.world().node_count(), navigator.world().arc_count()};
    return Result<>();
  });
}

bool cairn_graph_has_index(const cairn_world* world) {
  return world != nullptr && world->opened.graph_navigator() != nullptr &&
         world->opened.graph_navigator()->spatial_index(Subject::edges) != nullptr;
}

cairn_status cairn_graph_get_spatial_stats(cairn_world* world, cairn_spatial_stats* stats) {
  if (stats == nullptr) return refuse_null(world);
  return on_part(world, &OpenedWorld::graph_navigator, "a graph", [&](const GraphNavigator& navigator) {
    const SpatialIndex* index = navigator.spatial_index(Subject::edges);
    const SpatialStats found = index != nullptr ? index->stats() : SpatialStats{};
    *stats = {index != nullptr,   found.links,       to_file(*world, found.origin),
              found.cell_size,    found.columns,     found.rows,
              found.cell_entries, found.fullest_cell};
    return Result<>();
  });
}

cairn_status cairn_graph_borrow(cairn_context* context, const cairn_graph_callbacks* callbacks,
                                const cairn_graph_options* options, cairn_world** world) {
  if (context == nullptr || world == nullptr || callbacks == nullptr || callbacks->id_limit == nullptr ||
      callbacks->position == nullptr || callbacks->arcs_from == nullptr)
    return refuse_null(context);
  *world = nullptr;
  Owned<Graph> graph = make<CallbackGraph>(context->host.memory, *callbacks);
  Result<Owned<BorrowedNavigator>> created =
      BorrowedNavigator::create(context->registry, *graph, graph_options_from_c(options, *context));
  if (!created) return context->report(created);
  *world = new_handle<cairn_world>(*context, std::move(graph), OpenedWorld(std::move(*created)));
  return CAIRN_SUCCESS;
}

cairn_status cairn_graph_changed(cairn_world* world) {
  return on_borrowed(world, [](BorrowedGraph& graph) { return graph.changed(); });
}

cairn_status cairn_graph_costs_changed(cairn_world* world, cairn_node node) {
  return on_borrowed(world, [&](BorrowedGraph& graph) { return graph.costs_changed(node); });
}
