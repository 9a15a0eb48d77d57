/// Gives the baseline the worlds and the queries that Cairn gets.
module;
#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "baseline.hpp"

export module cairn.perf.baseline_worlds;

import cairn;
import cairn.formats;
import cairn.perf;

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
    std::vector<cairn::NodeId> cells;
    for (cairn::NodeId node = 0; node < grid.cell_count(); ++node) {
      const cairn::Cell cell = grid.cell_of(node);
      if (!grid.is_free(cell)) continue;
      ids_[node] = cells.size();
      cells.push_back(node);
      baseline_.add_node(cell.x, cell.y);
    }
    cairn::Vector<cairn::Arc> arcs(grid.memory());
    for (const cairn::NodeId node : cells) {
      grid.write_arcs(node, false, nullptr, grid.rules().diagonal_cost, arcs);
      for (const cairn::Arc& arc : arcs) baseline_.add_arc(ids_[node], ids_[arc.target], arc.cost);
    }
  }

  double find(const cairn::ScenarioRow& row) {
    return baseline_.find(id_at(row.start.point), id_at(row.goal.point));
  }

private:
  [[nodiscard]] std::size_t id_at(cairn::Vec3 point) const {
    return ids_[grid_.node_of({static_cast<int>(point.x), static_cast<int>(point.y)})];
  }

  const cairn::Grid& grid_;
  std::vector<std::size_t> ids_;
  Baseline baseline_{Baseline::Estimate::octile, grid_.least_cost()};
};

/// About `count` rows, evenly spread over the scenario.
std::vector<cairn::ScenarioRow> sample_of(const std::vector<cairn::ScenarioRow>& rows, std::size_t count) {
  std::vector<cairn::ScenarioRow> sample;
  const std::size_t stride = std::max<std::size_t>(rows.size() / count, 1);
  for (std::size_t at = stride / 2; at < rows.size(); at += stride) sample.push_back(rows[at]);
  return sample;
}

/// What `astar` takes to expand a crowd's default budget of the world's nodes. It leaves that search in use.
double seconds_of_slice(cairn::Navigator& world, const std::vector<cairn::ScenarioRow>& rows) {
  must(world.use("search", "astar"));
  double expanded = 0;
  cairn::Path path;
  const double seconds = best_seconds({[&] {
    expanded = 0;
    for (const cairn::ScenarioRow& row : sample_of(rows, 20)) {
      world.find(
          {.start = cairn::End::at(row.start.point), .goal = cairn::End::at(row.goal.point), .cached = false},
          path);
      expanded += static_cast<double>(path.expanded);
    }
  }})[0];
  return seconds * cairn::Crowd::default_budget / expanded;
}

} // namespace perf
