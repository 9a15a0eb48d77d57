module cairn.formats;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.mesh;
import cairn.navigation;
import cairn.opened;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

Error wrong_kind(WorldKind kind) {
  return invalid_argument(formatted("it cannot be used as a {}", kind_name(kind)));
}

/// The search is chosen last, since it must suit the finished world.
Result<Owned<Navigator>> with_search(Owned<Navigator> navigator, const WorldOptions& options) {
  if (const Result<> used = navigator->use("search", options.plugins.search, options.search_options); !used)
    return used.error();
  return navigator;
}

Result<Owned<Navigator>> build_graph(const Registry& registry, const GraphData& data,
                                     const WorldOptions& options) {
  Result<Owned<WaypointNavigator>> navigator = WaypointNavigator::create(registry, options.plugins);
  if (!navigator) return navigator.error();
  WaypointGraph& graph = (*navigator)->graph();
  graph.reserve(data.nodes.size());
  for (const std::optional<Vec3>& position : data.nodes)
    if (const Result<NodeId> added = graph.add_node(position.value_or(Vec3{})); !added) return added.error();
  for (NodeId node = 0; node < data.nodes.size(); ++node)
    if (!data.nodes[node]) (void)graph.remove_node(node);
  for (const Edge& edge : data.edges)
    if (const Result<> added = graph.add_edge(edge); !added) return added.error();
  return with_search(std::move(*navigator), options);
}

Result<Owned<Navigator>> build_grid(const Registry& registry, const GridData& data,
                                    const WorldOptions& options) {
  const CellRect all{0, 0, static_cast<int>(data.width), static_cast<int>(data.height)};
  const WorldKind kind = options.kind.value_or(WorldKind::grid);
  Result<Owned<GridNavigator>> navigator = GridNavigator::create(
      registry, all.width, all.height, {{}, options.plugins.cache, options.plugins.host});
  if (!navigator) return navigator.error();
  Grid& grid = (*navigator)->grid();
  if (const Result<> ruled = grid.set_rules(options.rules_over(data.rules)); !ruled) return ruled.error();
  if (const Result<> filled = grid.set_cells(all, data.blocked); !filled) return filled.error();
  for (NodeId node = 0; node < data.costs.size(); ++node)
    if (data.costs[node] != 1)
      if (const Result<> priced =
              grid.set_cost({grid.cell_of(node).x, grid.cell_of(node).y}, data.costs[node]);
          !priced)
        return priced.error();
  for (NodeId node = 0; node < data.tags.size(); ++node)
    (void)grid.set_tags({grid.cell_of(node).x, grid.cell_of(node).y}, data.tags[node]);
  for (const auto& [id, link] : data.links)
    if (const Result<LinkId> added = grid.add_link(link, id); !added) return added.error();
  if (kind == WorldKind::graph) return build_graph(registry, graph_of_cells(grid), options);
  if (kind != WorldKind::grid) return wrong_kind(kind);
  return with_search(std::move(*navigator), options);
}

} // namespace

Result<Owned<Navigator>> build_baked(const Registry& registry, const BakedWorld& baked,
                                     const WorldOptions& options) {
  if (baked.kind() == WorldKind::mesh && (options.mesh != MeshSettings{} || options.level != LevelOptions{}))
    return invalid_argument("a baked mesh keeps its own radius and other settings");
  if (options.kind && *options.kind != baked.kind()) return wrong_kind(*options.kind);
  Result<Owned<Navigator>> navigator = baked.load(registry, options.plugins, options.search_options);
  if (Grid* grid = navigator ? OpenedWorld(**navigator).grid() : nullptr)
    if (const Result<> ruled = grid->set_rules(options.rules_over(grid->rules())); !ruled)
      return ruled.error();
  return navigator;
}

Result<Owned<Navigator>> build_world(const Registry& registry, const Document& document,
                                     const WorldOptions& options) {
  if (std::holds_alternative<Scenario>(document)) return invalid_argument("it holds queries, not a world");
  if (const auto* level = std::get_if<LevelData>(&document)) {
    if (options.kind == WorldKind::mesh)
      return build_world(registry, scene_of_level(*level, options), options);
    return invalid_argument(
        "it holds a level, not a world; `cairn scan` makes a zone of it, and --as mesh a mesh");
  }
  if (const auto* grid = std::get_if<GridData>(&document);
      grid != nullptr && options.kind.value_or(WorldKind::grid) != WorldKind::grid) {
    if (!grid->links.empty()) return invalid_argument("it has links between cells, which only a grid keeps");
    if (!grid->costs.empty() || !grid->tags.empty())
      return invalid_argument("its cells have costs or tags, which only a grid keeps");
  }
  const bool holds_mesh = std::holds_alternative<MeshData>(document);
  if (holds_mesh || (std::holds_alternative<GridData>(document) && options.kind == WorldKind::mesh)) {
    if (options.kind && *options.kind != WorldKind::mesh) return wrong_kind(*options.kind);
    Result<Owned<MeshNavigator>> navigator = build_mesh(registry, document, options);
    if (!navigator) return navigator.error();
    return Owned<Navigator>(std::move(*navigator));
  }
  if (const auto* grid = std::get_if<GridData>(&document)) return build_grid(registry, *grid, options);
  if (const auto* data = std::get_if<BakedData>(&document)) {
    const Result<BakedWorld> baked = BakedWorld::open(data->bytes);
    return baked ? build_baked(registry, *baked, options) : baked.error();
  }
  if (options.kind && *options.kind != WorldKind::graph) return wrong_kind(*options.kind);
  return build_graph(registry, std::get<GraphData>(document), options);
}

GraphData graph_of_cells(const Grid& grid) {
  CellGraph graph(grid.cell_count());
  for (NodeId node = 0; node < grid.cell_count(); ++node)
    if (grid.is_free(grid.cell_of(node))) graph.add_node(node, centre_of(grid.cell_of(node)));
  for (NodeId node = 0; node < grid.cell_count(); ++node) {
    const Cell cell = grid.cell_of(node);
    const unsigned moves = graph.has_node(node) ? grid.moves_from(cell) : 0;
    for (std::size_t direction = 0; direction < directions.size(); ++direction)
      if ((moves >> direction & 1U) != 0)
        graph.add_move(grid.node_of(cell + directions[direction]), node,
                       direction < 4 ? 1 : grid.rules().diagonal_cost);
  }
  return graph.take();
}

} // namespace cairn
