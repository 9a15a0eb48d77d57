#include "baseline.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/astar_search.hpp>
#include <cmath>
#include <vector>

namespace perf {
namespace {

using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                                    boost::property<boost::edge_weight_t, float>>;

struct Point {
  float x;
  float y;
};

struct Reached {};

struct StopAtGoal : boost::default_astar_visitor {
  std::size_t goal;

  void examine_vertex(std::size_t vertex, const Graph& /*graph*/) const {
    if (vertex == goal) throw Reached{};
  }
};

template <Baseline::Estimate estimate>
struct Heuristic : boost::astar_heuristic<Graph, float> {
  const Point* points;
  Point goal;
  float rate;

  float operator()(std::size_t vertex) const {
    const float dx = std::abs(points[vertex].x - goal.x);
    const float dy = std::abs(points[vertex].y - goal.y);
    if constexpr (estimate == Baseline::Estimate::euclidean) return std::sqrt(dx * dx + dy * dy);
    return rate * (std::max(dx, dy) + (std::sqrt(2.0F) - 1) * std::min(dx, dy));
  }
};

} // namespace

struct Baseline::State {
  Estimate estimate = Estimate::euclidean;
  float rate = 1;
  Graph graph;
  std::vector<Point> points;
  std::vector<float> distances;
  std::vector<std::size_t> predecessors;
  std::vector<std::size_t> path;

  template <Estimate chosen>
  void search(std::size_t start, std::size_t goal) {
    boost::astar_search(graph, start, Heuristic<chosen>{{}, points.data(), points[goal], rate},
                        boost::predecessor_map(predecessors.data())
                            .distance_map(distances.data())
                            .visitor(StopAtGoal{{}, goal}));
  }
};

Baseline::Baseline(Estimate estimate, double rate) : state_(std::make_unique<State>()) {
  state_->estimate = estimate;
  state_->rate = static_cast<float>(rate);
}

Baseline::~Baseline() = default;

void Baseline::add_node(double x, double y) {
  boost::add_vertex(state_->graph);
  state_->points.push_back({static_cast<float>(x), static_cast<float>(y)});
  state_->distances.push_back(0);
  state_->predecessors.push_back(0);
}

void Baseline::add_arc(std::size_t from, std::size_t to, double cost) {
  boost::add_edge(from, to, static_cast<float>(cost), state_->graph);
}

double Baseline::find(std::size_t start, std::size_t goal) {
  State& state = *state_;
  try {
    if (state.estimate == Estimate::octile)
      state.search<Estimate::octile>(start, goal);
    else
      state.search<Estimate::euclidean>(start, goal);
  } catch (const Reached&) {
    state.path.assign(1, goal);
    while (state.path.back() != start) state.path.push_back(state.predecessors[state.path.back()]);
    std::ranges::reverse(state.path);
    return state.distances[goal];
  }
  return -1;
}

} // namespace perf
