/// Worlds with tags, and beside each an oracle that knows nothing of filters: it is rebuilt as the world that
/// a filter stands for.
module;
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

export module cairn.testing:tagged_pairs;

import cairn;
import :graph_model;
import :grid_model;
import :harness;

export namespace cairn::testing {

/// Closes the tag 1 or not, and weighs the tags 2 and 4.
struct Taste {
  bool fussy;
  double second;
  double third;

  [[nodiscard]] Filter filter() const {
    Filter made;
    made.exclude(fussy ? 1 : 0);
    must(made.weigh(2, second));
    must(made.weigh(4, third));
    return made;
  }

  [[nodiscard]] double factor(Tags tags) const {
    if (fussy && (tags & 1) != 0) return infinity;
    return std::max((tags & 2) != 0 ? second : 1, (tags & 4) != 0 ? third : 1);
  }
};

inline const std::vector<Taste> tastes{{false, 1, 1}, {true, 1, 1}, {false, 3, 1.5}, {true, 2, 7}};

Tags random_tags(Random& random) {
  return static_cast<Tags>(random.chance(0.4) ? 0 : 1U << random.below(3) | (random.below(8) & 4U));
}

void retag_an_edge(GraphPair& pair) {
  const NodeId from = pair.node();
  if (const auto& ways = pair.model.ways[from]; !ways.empty())
    must(pair.graph.set_edge_tags({from,
                                   ways[pair.random.below(ways.size())].to,
                                   pair.random.chance(0.7),
                                   {},
                                   random_tags(pair.random)}));
}

GraphModel model_under(const WaypointGraph& graph, const Taste& taste) {
  GraphModel model;
  for_each_node(graph.graph(), [&](NodeId node) {
    model.nodes[node] = graph.position(node);
    model.ways[node];
    for (const Arc& arc : graph.arcs_from(node))
      if (const double factor = taste.factor(arc.tags); factor < infinity)
        model.ways[node].push_back({arc.target, arc.cost * factor});
  });
  return model;
}

void edit_a_tagged_grid(GridPair& pair) {
  const CellRect area = pair.area(3);
  const std::uint32_t kind = pair.random.below(8);
  if (kind < 6) return must(pair.grid.set_tags(area, random_tags(pair.random)));
  pair.set_blocked(area, kind == 6);
}

GridPair model_under(const GridPair& pair, const Taste& taste) {
  GridPair model(0, pair.width, pair.height);
  model.set_rules(pair.grid.rules());
  for (NodeId node = 0; node < pair.grid.cell_count(); ++node) {
    const Cell cell = pair.grid.cell_of(node);
    const double factor = taste.factor(pair.grid.tags_of(node));
    if (!pair.is_free(cell) || factor == infinity)
      model.set_blocked({cell.x, cell.y}, true);
    else
      model.set_cost({cell.x, cell.y}, factor * pair.grid.cost_of(node));
  }
  return model;
}

} // namespace cairn::testing
