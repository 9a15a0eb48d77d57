// Inputs that invite quadratic work, at one size and at ten times that. The second may take 20 times as long.
#include <algorithm>
#include <cstddef>
#include <functional>
#include <iostream>
#include <random>
#include <string_view>
#include <vector>

import cairn;
import cairn.perf;

using namespace cairn;
using perf::must;

namespace {

constexpr double allowed_growth = 20;

/// Sets a case up at a size, and returns the seconds that its work takes.
using Case = std::function<double(int size)>;

double seconds_of(const std::function<void()>& work) { return perf::best_seconds({work})[0]; }

Case pile_of(const std::function<Shape(Vec3)>& shape_at, double scatter) {
  return [=](int count) {
    return seconds_of([&] {
      std::mt19937_64 random(1);
      const auto coordinate = [&] { return 40 + static_cast<double>(random() % 1'000'000) / 1e6 * scatter; };
      Mesh mesh({}, {});
      must(mesh.add_outline(Shape::box({}, {100, 100})));
      for (int added = 0; added < count; ++added)
        must(mesh.add_obstacle(shape_at({coordinate(), coordinate()})));
      mesh.rebuild();
    });
  };
}

/// A wall in every other column, with a gap at the top and the bottom by turns.
Owned<GridNavigator> serpentine(int width, int height) {
  Owned<GridNavigator> navigator =
      must(GridNavigator::create(builtin_registry(), width, height, {.cache = "none"}));
  for (int x = 1; x < width; x += 2) must(navigator->grid().set_blocked({x, x / 2 % 2, 1, height - 1}, true));
  return navigator;
}

double seconds_to_cross(GridNavigator& navigator, const Smoother* smoother = nullptr) {
  const Grid& grid = navigator.grid();
  const Request request{.start = End::near({}),
                        .goal = End::near({grid.width() - 1.0, grid.height() - 1.0}),
                        .smoother = smoother,
                        .any_angle = smoother == nullptr};
  Path path;
  return seconds_of([&] { navigator.find(request, path); });
}

double slanting_corridor(int length) {
  const auto navigator =
      must(GridNavigator::create(builtin_registry(), length / 3 + 5, length, {.cache = "none"}));
  must(navigator->grid().set_blocked({0, 0, length / 3 + 5, length}, true));
  for (int y = 0; y < length; ++y) must(navigator->grid().set_blocked({y / 3, y, 5, 1}, false));
  return seconds_to_cross(*navigator);
}

Case hub_in(std::string_view spatial) {
  return [=](int spokes) {
    const auto navigator = must(WaypointNavigator::create(builtin_registry(), {.spatial = spatial}));
    WaypointGraph& graph = navigator->graph();
    const NodeId hub = must(graph.add_node({}));
    for (int spoke = 0; spoke < spokes; ++spoke)
      must(graph.add_edge({hub, must(graph.add_node(direction_at(2 * pi * spoke / spokes) * 100))}));
    navigator->prepare_for(End::Kind::at);
    return seconds_of([&] { must(graph.move_node(hub, {1 - graph.position(hub).x, 0})); });
  };
}

bool report(std::string_view name, int size, const Case& seconds_at) {
  const double small = seconds_at(size);
  const double large = seconds_at(10 * size);
  perf::row(name, size, 1e3 * small, 1e3 * large, large / small);
  return large <= allowed_growth * small;
}

} // namespace

int main() {
  const auto box = [](Vec3 low) { return Shape::box(low, low + Vec3{5, 5}); };
  const Owned<Smoother> curve = must(builtin_registry().create<Smoother>("catmull-rom", {}));
  perf::row("growth", "size", "ms", "at 10 x, ms", "times");
  const std::vector<bool> held{
      report("circles", 600, pile_of([](Vec3 centre) { return Shape::circle(centre, 5); }, 20)),
      report("equal boxes", 1000, pile_of(box, 0)),
      report("jittered boxes", 1000, pile_of(box, 0.5)),
      report("columns", 512, [](int width) { return seconds_of([&] { serpentine(width, 512); }); }),
      report("spokes, grid", 10'000, hub_in("grid")),
      report("spokes, rtree", 10'000, hub_in("rtree")),
      report("serpentine", 256, [](int height) { return seconds_to_cross(*serpentine(64, height)); }),
      report("slant", 1000, slanting_corridor),
      report("smoothed turns", 400,
             [&](int width) { return seconds_to_cross(*serpentine(width, 8), curve.get()); })};
  if (std::count(held.begin(), held.end(), false) > 0)
    std::cout << "Some case grows by more than " << allowed_growth << " times.\n";
}
