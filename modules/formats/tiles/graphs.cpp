// Graphs of a tile map: of its free cells, or of the waypoints that are drawn on it.
module cairn.formats.tiles;

import cairn.core;
import cairn.formats;
import cairn.graph;
import cairn.grid;
import cairn.std.hosted;

namespace cairn {
namespace {

/// The four cells that share a square's or a diamond's sides, in turn. A hexagon has two more in its row.
Cell beside(const TileLayout& layout, Cell cell, std::size_t side) {
  if (layout.kind == TileLayout::Kind::square) return cell + directions[side];
  constexpr std::array<Cell, 4> steps{{{0, 1}, {-1, 1}, {-1, -1}, {0, -1}}};
  return cell + steps[side] + Cell{layout.is_shifted(cell.y) ? 1 : 0, 0};
}

bool allows_diagonal(Diagonal rule, int free_sides) {
  return rule == Diagonal::always || (rule == Diagonal::one_free && free_sides > 0) ||
         (rule == Diagonal::both_free && free_sides == 2);
}

/// Points that are less than a pixel apart along each axis are one node, as lines drawn by hand seldom meet.
class WaypointNodes {
public:
  WaypointNodes(const TileSource& source, GraphData& graph) : source_(source), graph_(graph) {}

  NodeId at(Vec3 pixel) {
    const Vec3 square{std::floor(pixel.x), std::floor(pixel.y)};
    for (const double x : {square.x, square.x - 1, square.x + 1})
      for (const double y : {square.y, square.y - 1, square.y + 1})
        if (const auto found = by_square_.find({x, y}); found != by_square_.end())
          if (const Vec3 gap = found->second.first - pixel; std::abs(gap.x) < 1 && std::abs(gap.y) < 1)
            return found->second.second;
    const auto node = static_cast<NodeId>(graph_.nodes.size());
    by_square_[{square.x, square.y}] = {pixel, node};
    graph_.nodes.emplace_back(source_.in_units(pixel));
    return node;
  }

private:
  const TileSource& source_;
  GraphData& graph_;
  std::map<std::pair<double, double>, std::pair<Vec3, NodeId>> by_square_;
};

} // namespace

GraphData graph_of_tiles(const TileSource& source, const GridRules& rules) {
  const TileLayout& layout = source.map.layout;
  const CellRect bounds = source.map.bounds;
  Fences fences(source);
  const GridData grid = cells_of_tiles(source, &fences);
  const auto free_cells = static_cast<std::size_t>(std::ranges::count(grid.blocked, 0));
  source.file.require_memory(memory_for_graph_of_cells(free_cells),
                             formatted("a graph of its {} free cells", free_cells));
  CellGraph graph(grid.blocked.size(), grid.costs);
  std::vector<Cell> cells;
  for (Cell cell{bounds.x, bounds.y}; cell.y < bounds.y + bounds.height; ++cell.y)
    for (cell.x = bounds.x; cell.x < bounds.x + bounds.width; ++cell.x) {
      if (grid.blocked[source.index_of(cell)] != 0) continue;
      cells.push_back(layout.turned(cell));
      graph.add_node(source.index_of(cell), source.pixels ? layout.centre_in_pixels(cell) : centre_of(cell));
    }

  const auto index_of = [&](Cell cell) { return source.index_of(layout.turned(cell)); };
  const auto is_free = [&](Cell cell) {
    return source.contains(layout.turned(cell)) && graph.has_node(index_of(cell));
  };
  const auto join = [&](Cell from, Cell to, double steps) {
    if (is_free(to))
      graph.add_move(index_of(from), index_of(to), source.pixels ? std::nullopt : std::optional(steps));
  };
  const auto join_across_side = [&](Cell from, Cell to) {
    if (!fences.part(from, to)) join(from, to, 1);
  };
  // A fence on one way round a corner counts as a blocked cell there. One on both ways lies across the step.
  const auto join_across_corner = [&](Cell from, std::array<Cell, 2> ways, Cell corner) {
    int fenced = 0;
    int free_sides = 0;
    for (const Cell way : ways)
      if (fences.part(from, way) || fences.part(way, corner))
        ++fenced;
      else if (is_free(way))
        ++free_sides;
    if (fenced < 2 && allows_diagonal(rules.diagonal, free_sides)) join(from, corner, rules.diagonal_cost);
  };
  for (const Cell cell : cells)
    for (std::size_t side = 0; side < 4; ++side) {
      const Cell first = beside(layout, cell, side);
      const Cell corner = beside(layout, first, (side + 1) % 4);
      join_across_side(cell, first);
      if (layout.kind != TileLayout::Kind::hexagonal)
        join_across_corner(cell, {first, beside(layout, cell, (side + 1) % 4)}, corner);
      else if (corner.y == cell.y)
        join_across_side(cell, corner);
    }
  GraphData data = graph.take();
  data.frame = {.y_up = source.map.y_up, .of_cells = !source.pixels};
  return data;
}

GraphData graph_of_waypoints(const TileSource& source) {
  GraphData graph;
  graph.frame.y_up = source.map.y_up;
  WaypointNodes nodes(source, graph);
  const auto join = [&](const TileLayer& layer, const TileObject& object, NodeId from, NodeId to) {
    if (from == to) return;
    Edge edge{from, to, !is_switched_on(property_of(layer, object, "one_way"))};
    if (const std::string* cost = property_of(layer, object, "cost"))
      edge.cost = Place{source.file, object.line}.number(*cost, "the property 'cost'", 0) *
                  distance(graph.nodes[from].value_or(Vec3{}), graph.nodes[to].value_or(Vec3{}));
    graph.edges.push_back(edge);
  };

  struct Referrer {
    const TileLayer* layer;
    const TileObject* object;
    NodeId node;
  };
  std::vector<Referrer> referrers;
  std::map<std::size_t, NodeId> node_of_object;
  source.roles.for_each(
      [&](const TileLayer& layer, Cell, const TileItem&, const TileRole&) {
        source.file.fail(layer.line, formatted("waypoints are objects, and layer {} holds tiles",
                                               in_quotes(full_name(layer))));
      },
      [&](const TileLayer& layer, const TileObject& object, const TileRole&) {
        const std::vector<Vec3>& route = object.route;
        if (route.empty()) return;
        NodeId last = node_of_object[object.id] = nodes.at(route.front());
        for (const Vec3 point : route) {
          const NodeId next = nodes.at(point);
          join(layer, object, std::exchange(last, next), next);
        }
        referrers.push_back({&layer, &object, last});
      });
  // A reference to anything but a waypoint, such as a door that it opens, is no edge.
  for (const auto& [layer, object, node] : referrers)
    for (const std::size_t id : object->references)
      if (const auto other = node_of_object.find(id); other != node_of_object.end())
        join(*layer, *object, node, other->second);
  return graph;
}

} // namespace cairn
