module cairn.formats;

import cairn.core;
import cairn.grid;
import cairn.navigation;
import cairn.std.hosted;

namespace cairn {
namespace {

// Peak bytes, measured with the default plugins, and with the document counted in.
constexpr double memory_per_node = 190;
constexpr double memory_per_edge = 100;
constexpr double memory_per_scanned_node = 730;
constexpr double memory_per_cell = 20;
constexpr double memory_per_priced_cell = 36;

double memory_for_graph(std::size_t nodes, std::size_t edges) {
  return memory_per_node * static_cast<double>(nodes) + memory_per_edge * static_cast<double>(edges);
}

/// A baked grid spells out every cell, so it holds no surprise.
double memory_for_baked(const BakedData& data) {
  const Result<BakedWorld> baked = BakedWorld::open(data.bytes);
  if (!baked || baked->kind() == WorldKind::grid) return 0;
  if (baked->kind() == WorldKind::mesh) return memory_for_baked_mesh(baked->world());
  const std::size_t id_limit = ByteReader(baked->world()).take<NodeId>();
  return memory_for_graph(std::min(id_limit, baked->world().size()), 0);
}

template <class Item>
std::size_t bytes_in(const std::vector<Item>& items) {
  return items.capacity() * sizeof(Item);
}

constexpr std::size_t memory_per_link = 128;
constexpr std::size_t memory_per_mesh_link = 512;

/// A grid keeps room for every id up to the highest.
double memory_for_links(const GridData& grid) {
  std::uint32_t highest = 0;
  for (const auto& entry : grid.links) highest = std::max(highest, static_cast<std::uint32_t>(entry.first));
  return static_cast<double>(
      std::max<LinkId>(std::min<LinkId>(highest, GridLinks::max_chosen_id), grid.links.size()) *
      memory_per_link);
}

} // namespace

double memory_for_graph_of_cells(std::size_t cells) { return memory_for_graph(cells, 4 * cells); }

std::size_t scanned_nodes_within(double bytes) {
  return static_cast<std::size_t>(std::min<double>(bytes / memory_per_scanned_node, max_file_node_id));
}

double memory_to_open(const Document& document, const WorldOptions& options) {
  if (const auto* graph = std::get_if<GraphData>(&document))
    return memory_for_graph(graph->nodes.size(), graph->edges.size());
  if (const auto* mesh = std::get_if<MeshData>(&document)) {
    const MeshSettings settings = with_storeys_of(document, options.mesh, options.level);
    return memory_for_mesh(*mesh, settings) +
           (mesh->level ? memory_for_level(mesh->level->corners, settings) : 0) +
           (mesh->floors && settings.radius > 0 ? memory_for_level(mesh->floors->floors().detail, settings)
                                                : 0) +
           (mesh->baked_ground ? memory_for_baked_mesh(*mesh->baked_ground) : 0) +
           static_cast<double>(mesh->links.size() * memory_per_mesh_link);
  }
  if (const auto* grid = std::get_if<GridData>(&document)) {
    if (options.kind == WorldKind::mesh) return memory_for_mesh(*grid, options.mesh);
    if (options.kind == WorldKind::graph)
      return memory_for_graph_of_cells(static_cast<std::size_t>(std::ranges::count(grid->blocked, 0)));
    return static_cast<double>(grid->blocked.size()) *
               (grid->costs.empty() ? memory_per_cell : memory_per_priced_cell) +
           memory_for_links(*grid);
  }
  if (const auto* scenario = std::get_if<Scenario>(&document); scenario != nullptr && scenario->brings_world)
    return memory_per_cell * static_cast<double>(scenario->width * scenario->height);
  const auto* baked = std::get_if<BakedData>(&document);
  return baked != nullptr ? memory_for_baked(*baked) : 0;
}

std::size_t memory_held_by(const Document& document) {
  if (const auto* graph = std::get_if<GraphData>(&document)) {
    std::size_t bytes = bytes_in(graph->nodes) + bytes_in(graph->edges) + bytes_in(graph->grid_positions);
    for (const Notes* notes : {&graph->node_notes, &graph->edge_notes})
      for (const auto& note : *notes) bytes += sizeof note + note.second.size();
    return bytes + graph->notes.size();
  }
  if (const auto* grid = std::get_if<GridData>(&document))
    return bytes_in(grid->blocked) + bytes_in(grid->costs) + bytes_in(grid->tags) +
           grid->links.size() * memory_per_link;
  if (const auto* mesh = std::get_if<MeshData>(&document)) {
    std::size_t bytes =
        bytes_in(mesh->vertices) + bytes_in(mesh->corners) + bytes_in(mesh->sizes) + bytes_in(mesh->walls);
    if (mesh->floors) bytes += mesh->floors->size_in_bytes();
    mesh->for_each_shape(
        [&](const SceneShape& shape, SceneRole) { bytes += sizeof shape + bytes_in(shape.points); });
    if (mesh->baked_ground) bytes += bytes_in(*mesh->baked_ground);
    if (mesh->level) bytes += bytes_in(mesh->level->corners);
    return bytes + mesh->links.size() * memory_per_link;
  }
  const auto* baked = std::get_if<BakedData>(&document);
  return baked != nullptr ? bytes_in(baked->bytes) : 0;
}

} // namespace cairn
