// Calls on waypoint graphs, and on a host's own graph.
#include <algorithm>

#include "session.hpp"

namespace cairn::fuzz {
namespace {

cairn_world* graph(Session& s) { return s.world(Role::graph); }

cairn_graph_options graph_options(Session& s) {
  cairn_graph_options options = cairn_graph_defaults();
  options.graph = s.plugin("graph");
  options.spatial = s.plugin("spatial");
  if (s.one_in(8)) options.search = s.plugin("search");
  if (s.one_in(8)) options.cache = s.plugin("cache");
  for (std::size_t* limit : {&options.max_nodes, &options.max_edges_per_node, &options.expected_nodes})
    if (s.one_in(8)) *limit = s.whole<std::size_t>();
  return options;
}

cairn_edge edge(Session& s) {
  const cairn_node from = s.node();
  cairn_edge made = cairn_edge_defaults(from, s.node());
  made.two_way = !s.one_in(4);
  made.has_cost = s.one_in(3);
  if (made.has_cost) made.cost = s.number();
  if (s.one_in(4)) made.tags = s.tags();
  return made;
}

void create_graph(Session& s) {
  const cairn_graph_options options = graph_options(s);
  s.ok(cairn_graph_create(s.context, s.or_null(&options), s.slot(Role::graph).renewed()));
  cairn_world* const world = s.slot(Role::graph).world;
  for (cairn_node node = 0; node < Choices::span; ++node) {
    const cairn_node row = node / 4;
    s.ok(cairn_graph_add_node(world, {3.0 * (node % 4), 3.0 * row, 0}, nullptr));
    if (node > 0)
      s.ok(cairn_graph_add_edge(world, cairn_edge_defaults(node, static_cast<cairn_node>(s.below(node)))));
  }
}

void describe_node(Session& s) {
  cairn_world* const world = graph(s);
  const cairn_node node = s.node();
  cairn_vec3 position;
  if (s.ok(cairn_graph_get_node_position(world, node, s.or_null(&position))))
    require(cairn_graph_contains(world, node) && cairn_in_range(position), "a node has a position");
  const cairn_edge* edges = nullptr;
  std::size_t count = 0;
  if (!s.ok(cairn_graph_get_node_edges(world, node, s.flag(), s.or_null(&edges), &count))) return;
  for (const cairn_edge& listed : std::span(edges, count))
    require((listed.from == node || listed.to == node) && listed.cost >= 0, "a node's edges touch it");
}

void describe_graph(Session& s) {
  cairn_world* const world = s.world();
  cairn_graph_info info;
  if (s.ok(cairn_graph_get_info(world, s.or_null(&info))))
    require(info.nodes > 0 || info.arcs == 0, "arcs need nodes");
  cairn_spatial_stats stats;
  if (s.ok(cairn_graph_get_spatial_stats(world, s.or_null(&stats))))
    require(!stats.built || cairn_graph_has_index(world), "a built index exists");
  const cairn_filter filter = s.filter();
  const double reach = s.flag() ? unbounded : s.number();
  cairn_nearest_edge nearest;
  if (s.ok(cairn_graph_find_nearest_edge(world, s.point(), reach, s.or_null(&filter), s.or_null(&nearest))))
    require(nearest.fraction >= 0 && nearest.fraction <= 1 && cairn_in_range(nearest.point),
            "the nearest point lies on its edge");
}

constexpr Call on_graphs[] = {
    create_graph,
    describe_node,
    describe_graph,
    [](Session& s) { s.ok(cairn_graph_add_node(graph(s), s.point(), nullptr)); },
    [](Session& s) { s.ok(cairn_graph_move_node(graph(s), s.node(), s.point())); },
    [](Session& s) { s.ok(cairn_graph_remove_node(graph(s), s.node())); },
    [](Session& s) { s.ok(cairn_graph_add_edge(graph(s), edge(s))); },
    [](Session& s) {
      for (std::size_t left = s.below(8); left > 0; --left) s.ok(cairn_graph_add_edge(graph(s), edge(s)));
    },
    [](Session& s) { s.ok(cairn_graph_remove_edge(graph(s), s.node(), s.node(), s.flag())); },
    [](Session& s) { s.ok(cairn_graph_set_edge_cost(graph(s), edge(s))); },
    [](Session& s) { s.ok(cairn_graph_set_edge_tags(graph(s), edge(s))); },
};

const HostNode& host_node(void* user, cairn_node node) { return session_of(user).host_graph.at(node); }

void borrow_graph(Session& s) {
  cairn_world** const world = s.slot(Role::borrowed).renewed();
  // What outlives the former world must not see the graph change.
  s.queue.clear();
  s.field.clear();
  s.crowd.clear();
  s.host_graph = s.list(Choices::span, [&] {
    const auto target = static_cast<cairn_node>(s.below(Choices::span));
    return HostNode{
        true, {static_cast<double>(s.below(8)), static_cast<double>(s.below(8)), 0}, {{target, 5}}};
  });
  const cairn_graph_callbacks callbacks{
      &s,
      [](void* user) { return static_cast<cairn_node>(session_of(user).host_graph.size()); },
      [](void* user, cairn_node node) { return host_node(user, node).present; },
      [](void* user, cairn_node node) { return host_node(user, node).position; },
      [](void* user, cairn_node node, cairn_arc* arcs, std::size_t capacity) {
        const std::vector<cairn_arc>& own = host_node(user, node).arcs;
        std::copy_n(own.begin(), std::min(capacity, own.size()), arcs);
        return own.size();
      },
      [](void* user, cairn_node node, std::size_t /*index*/) { return host_node(user, node).tags; }};
  const cairn_graph_options options = graph_options(s);
  s.ok(cairn_graph_borrow(s.context, s.or_null(&callbacks), s.or_null(&options), world));
}

void change_host_graph(Session& s) {
  cairn_world* const world = s.slot(Role::borrowed).world;
  if (world == nullptr) return;
  HostNode& node = s.among(s.host_graph);
  switch (s.below(16)) {
  case 0: node.present = !node.present; break;
  case 1: node.arcs.clear(); break;
  case 2: node.position = s.point(); break;
  case 3: s.host_graph.emplace_back(); break;
  default: node.arcs.push_back({s.node(), s.number()});
  }
  s.ok(cairn_graph_changed(world));
}

void change_host_costs(Session& s) {
  cairn_world* const world = s.slot(Role::borrowed).world;
  const cairn_node node = s.node();
  if (world != nullptr && node < s.host_graph.size()) {
    for (cairn_arc& arc : s.host_graph[node].arcs) arc.cost = s.number();
    s.host_graph[node].tags = s.tags();
  }
  s.ok(cairn_graph_costs_changed(world, node));
}

constexpr Call on_borrowed[] = {borrow_graph,      change_host_graph, change_host_graph,
                                change_host_graph, change_host_costs, describe_graph};

} // namespace

std::span<const Call> graph_calls() { return on_graphs; }
std::span<const Call> borrowed_calls() { return on_borrowed; }

} // namespace cairn::fuzz
