/// Gives the baseline the worlds and the queries that Cairn gets.
module;
#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "baseline.hpp"

export module cairn.perf.baseline_worlds;

import cairn;
import cairn.formats;

export namespace perf {

/// Gives the baseline the same graph, with the same ids.
void fill(Baseline& baseline, const cairn::GraphData& graph) {
  for (const std::optional<cairn::Vec3>& node : graph.nodes)
    baseline.add_node(node.value_or(cairn::Vec3{}).x, node.value_or(cairn::Vec3{}).y);
  for (const cairn::Edge& edge : graph.edges) {
    const double cost = edge.cost.value_or(distance(*graph.nodes[edge.from], *graph.nodes[edge.to]));
    baseline.add_arc(edge.from, edge.to, cost);
    if (edge.two_way) baseline.add_arc(edge.to, edge.from, cost);
  }
}

/// The baseline on a grid's free cells.
class GridBaseline {
public:
  explicit GridBaseline(const cairn::Grid& grid) : grid_(grid), ids_(grid.cell_count()) {
    const cairn::GraphData cells = graph_of_cells(grid);
    fill(baseline_, cells);
    for (std::size_t id = 0; id < cells.nodes.size(); ++id) id_at(*cells.nodes[id]) = id;
  }

  double find(const cairn::ScenarioRow& row) {
    return baseline_.find(id_at(row.start.point), id_at(row.goal.point));
  }

private:
  std::size_t& id_at(cairn::Vec3 point) {
    return ids_[grid_.node_of({static_cast<int>(point.x), static_cast<int>(point.y)})];
  }

  const cairn::Grid& grid_;
  std::vector<std::size_t> ids_;
  Baseline baseline_{Baseline::Estimate::octile};
};

/// About `count` rows, evenly spread over the scenario.
std::vector<cairn::ScenarioRow> sample_of(const std::vector<cairn::ScenarioRow>& rows, std::size_t count) {
  std::vector<cairn::ScenarioRow> sample;
  const std::size_t stride = std::max<std::size_t>(rows.size() / count, 1);
  for (std::size_t at = stride / 2; at < rows.size(); at += stride) sample.push_back(rows[at]);
  return sample;
}

} // namespace perf
