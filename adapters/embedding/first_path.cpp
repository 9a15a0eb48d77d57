#include <cstdio>
import cairn;

int main() {
  const auto navigator = cairn::WaypointNavigator::create(cairn::builtin_registry());
  cairn::WaypointGraph& graph = (*navigator)->graph();
  const cairn::NodeId a = *graph.add_node({0, 0}), b = *graph.add_node({30, 40});
  cairn::Path path;
  if (graph.add_edge({a, b}) &&
      has_path((*navigator)->find({cairn::End::node(a), cairn::End::node(b)}, path)))
    std::printf("cost %g, %zu points\n", path.cost, path.points.size());
}
