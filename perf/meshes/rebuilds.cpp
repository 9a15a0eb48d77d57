// Mesh rebuilds beside Recast, and how a build grows.
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "recast_peer.hpp"

import cairn;
import cairn.formats;
import cairn.perf;

using namespace cairn;
using perf::must;

namespace {

constexpr double agent_radius = 0.5;
constexpr double box_size = 2;

/// Boxes strewn over a square that grows with their number.
struct Yard {
  Yard(std::size_t count, Memory memory)
      : side(std::sqrt(static_cast<double>(count)) * 8), mesh({.radius = agent_radius}, memory) {
    std::mt19937_64 random(1);
    const auto coordinate = [&] {
      return static_cast<double>(random() % 1'000'000) / 1e6 * (side - box_size - 2);
    };
    (void)mesh.add_outline(Shape::box({0, 0}, {side, side}));
    while (boxes.size() < count) {
      const Vec3 low{coordinate(), coordinate()};
      boxes.push_back({{low.x, low.y}, box_size});
      ids.push_back(must(mesh.add_obstacle(Shape::box(low, low + Vec3{box_size, box_size}))));
    }
    mesh.rebuild();
  }

  /// There and back, by turns.
  void move(std::size_t index) {
    peer::Point& low = boxes[index].low;
    low[0] += (moves++ / moved_boxes) % 2 == 0 ? 1.5 : -1.5;
    (void)mesh.move(ids[index], {low[0] + box_size / 2, low[1] + box_size / 2});
    mesh.rebuild();
  }

  static constexpr std::size_t moved_boxes = 100;
  double side;
  Mesh mesh;
  std::vector<peer::Square> boxes;
  std::vector<ShapeId> ids;
  std::size_t moves = 0;
};

void compare_rebuilds(std::size_t count) {
  Yard yard(count, {});
  const double size = yard.mesh.chunk_size();
  std::vector<std::pair<peer::Square, std::vector<peer::Square>>> tiles;
  for (std::size_t index = 0; index < Yard::moved_boxes; ++index) {
    yard.move(index);
    for (const ChunkKey key : yard.mesh.changed_chunks()) {
      auto& [tile, boxes] =
          tiles.emplace_back(peer::Square{{key.x * size, key.y * size}, size}, std::vector<peer::Square>());
      const Box reach{{tile.low[0] - 2 * box_size, tile.low[1] - 2 * box_size},
                      {tile.low[0] + size + box_size, tile.low[1] + size + box_size}};
      for (const peer::Square& box : yard.boxes)
        if (reach.contains({box.low[0], box.low[1]})) boxes.push_back(box);
    }
  }
  const auto run_recast = [&] {
    for (const auto& [tile, boxes] : tiles) peer::build_recast_tile(tile, boxes, agent_radius);
  };
  const auto run_cairn = [&] {
    for (std::size_t index = 0; index < Yard::moved_boxes; ++index) yard.move(index);
  };
  const std::vector<double> times = perf::best_seconds({run_recast, run_cairn});
  std::printf("  among %6zu: chunks of %g, %6.1f us; Recast %7.1f us, %.1f x\n", count, size,
              1e6 * times[1] / Yard::moved_boxes, 1e6 * times[0] / Yard::moved_boxes, times[0] / times[1]);
}

void measure_build(std::size_t count) {
  std::size_t bytes = 0;
  const auto build = [&] {
    MeasuringHeap heap;
    const Yard yard(count, Memory(heap));
    bytes = heap.in_use();
  };
  const double seconds = perf::best_seconds({build})[0];
  std::printf("  %6zu obstacles: %7.1f ms, %5.1f us and %zu bytes each\n", count, 1e3 * seconds,
              1e6 * seconds / static_cast<double>(count), bytes / count);
}

} // namespace

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  std::puts("Moving one obstacle and rebuilding");
  for (const std::size_t count : {100U, 10'000U}) compare_rebuilds(count);
  std::puts("A full build");
  for (const std::size_t count : {1000U, 10'000U, 100'000U}) measure_build(count);
}
