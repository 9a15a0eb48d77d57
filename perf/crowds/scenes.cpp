#include "scenes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace crowds {
namespace {

double between(Point a, Point b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
}

double fraction(std::mt19937& random) { return static_cast<double>(random()) / 0x1p32; }

Scene circle(int agents, double size) {
  Scene scene{"circle " + std::to_string(agents), {size + 20, size + 20}};
  for (int at = 0; at < agents; ++at) {
    const double angle = 2 * std::numbers::pi * at / agents;
    scene.starts.push_back({size * std::cos(angle), size * std::sin(angle)});
    scene.goals.push_back({-scene.starts.back()[0], -scene.starts.back()[1]});
  }
  return scene;
}

struct Block {
  /// From the middle to the first column, and to the goal on the other side.
  double gap;
  double goal;
  int columns;
  int rows;
  bool both_sides;
};

/// In a corridor each keeps its y.
Scene with_blocks(Scene scene, const Block& block) {
  for (const double side : block.both_sides ? std::vector<double>{-1, 1} : std::vector<double>{-1})
    for (int column = 0; column < block.columns; ++column)
      for (int row = 0; row < block.rows; ++row) {
        const double y = 1.5 * (row - (block.rows - 1) / 2.0);
        scene.starts.push_back({side * (block.gap + 1.5 * column), y});
        scene.goals.push_back({-side * block.goal, scene.door > 0 || scene.as_group ? 0 : y});
      }
  return scene;
}

Scene shaken(Scene scene, unsigned seed) {
  std::mt19937 random(seed);
  for (Point& start : scene.starts)
    for (double& coordinate : start) coordinate += seed != 0 ? 0.2 * fraction(random) - 0.1 : 0;
  return scene;
}

double deepest_overlap(std::vector<Point> points) {
  std::ranges::sort(points);
  double deepest = 0;
  for (std::size_t a = 0; a < points.size(); ++a)
    for (std::size_t b = a + 1; b < points.size() && points[b][0] - points[a][0] < 2 * radius; ++b)
      deepest = std::max(deepest, 1 - between(points[a], points[b]) / (2 * radius));
  return deepest;
}

} // namespace

std::vector<Scene> scenes_with_arrivals(unsigned seed) {
  const auto room = [](const char* name, Point half_size, double door, double finish_line) {
    return Scene{.name = name, .half_size = half_size, .door = door, .finish_line = finish_line};
  };
  std::vector<Scene> scenes{circle(8, 10),
                            circle(100, 25),
                            circle(250, 60),
                            with_blocks(room("wide corridor", {35, 4}, 0, 25), {10, 30, 10, 5, true}),
                            with_blocks(room("narrow corridor", {35, 2}, 0, 25), {10, 30, 10, 2, true}),
                            with_blocks(room("door 2", {30, 10}, 2, 5), {5, 20, 16, 12, false}),
                            with_blocks(room("door 1.2", {30, 10}, 1.2, 5), {5, 20, 16, 12, false}),
                            with_blocks(room("both ways", {30, 10}, 2, 5), {6, 20, 5, 5, true})};
  for (Scene& scene : scenes) scene = shaken(scene, seed);
  return scenes;
}

Scene gather(unsigned seed) {
  return shaken(
      with_blocks({.name = "gather", .half_size = {60, 60}, .as_group = true}, {15, 0, 20, 10, false}), seed);
}

Scene field(std::size_t agents) {
  constexpr double spacing = 2.5;
  const auto side = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(agents))));
  const double half = spacing * static_cast<double>(side) / 2;
  Scene scene{"field " + std::to_string(agents), {half + 10, half + 10}};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (std::size_t at = 0; at < agents; ++at) {
    const std::size_t row = at / side;
    scene.starts.push_back(
        {spacing * static_cast<double>(at % side) - half, spacing * static_cast<double>(row) - half});
    scene.goals.push_back({(2 * fraction(random) - 1) * half, (2 * fraction(random) - 1) * half});
  }
  return shaken(scene, 1);
}

Outcome run(const Scene& scene, Simulation& simulation, int most_steps, bool until_arrived) {
  std::vector<std::size_t> present(scene.starts.size());
  std::iota(present.begin(), present.end(), 0);
  std::vector<Point> places = scene.starts;
  std::vector<bool> arrived(places.size());
  Outcome outcome;
  while (outcome.steps < most_steps && (!until_arrived || outcome.arrived < places.size())) {
    simulation.update();
    ++outcome.steps;
    outcome.furthest = outcome.fastest = 0;
    std::vector<Point> points;
    std::erase_if(present, [&](std::size_t agent) {
      const Point place = points.emplace_back(simulation.position(agent));
      const Point goal = scene.goals[agent];
      outcome.fastest = std::max(outcome.fastest, between(place, places[agent]) / step);
      outcome.furthest = std::max(outcome.furthest, between(places[agent] = place, goal));
      const bool leaves = scene.finish_line > 0 && place[0] * std::copysign(1, goal[0]) >= scene.finish_line;
      if (!arrived[agent] && (leaves || between(place, goal) <= radius))
        arrived[agent] = ++outcome.arrived > 0;
      if (leaves) simulation.remove(agent);
      return leaves;
    });
    outcome.deepest_overlap = std::max(outcome.deepest_overlap, deepest_overlap(points));
  }
  return outcome;
}

} // namespace crowds
