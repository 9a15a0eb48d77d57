// Avoidance beside DetourCrowd: who arrives when, and what a step costs. An argument picks scenes by name.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <format>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "detour_crowd.hpp"
#include "scenes.hpp"

import cairn;
import cairn.perf;

using namespace cairn;
using perf::must;

namespace {

class CountingHeap final : public Heap {
public:
  void* allocate(std::size_t bytes) override { return ++allocations, ::operator new(bytes); }
  void release(void* block, std::size_t /*bytes*/) override { ::operator delete(block); }

  std::size_t allocations = 0;
};

Owned<Navigator> mesh_of(const crowds::Scene& scene, Host host) {
  auto navigator = must(MeshNavigator::create(builtin_registry(), {}, {.host = host}));
  Mesh& mesh = navigator->mesh();
  const auto [x, y] = scene.half_size;
  must(mesh.add_outline(Shape::box({-x, -y}, {x, y})));
  if (scene.door > 0) {
    must(mesh.add_permanent_obstacle(Shape::box({-0.5, scene.door / 2}, {0.5, y})));
    must(mesh.add_permanent_obstacle(Shape::box({-0.5, -y}, {0.5, -scene.door / 2})));
  }
  mesh.rebuild();
  return navigator;
}

/// A cell longer than the room, so that the wall is one column.
Owned<Navigator> grid_of(const crowds::Scene& scene, Host host) {
  const auto x = static_cast<int>(std::ceil(scene.half_size[0]));
  const auto y = static_cast<int>(std::ceil(scene.half_size[1]));
  auto navigator = must(GridNavigator::create(builtin_registry(), 2 * x + 1, 2 * y, {.host = host}));
  if (const auto gap = static_cast<int>(scene.door); gap > 0) {
    must(navigator->grid().set_blocked({x, 0, 1, 2 * y}, true));
    must(navigator->grid().set_blocked({x, y - gap / 2, 1, gap}, false));
  }
  return navigator;
}

class CairnSimulation final : public crowds::Simulation {
public:
  CairnSimulation(const crowds::Scene& scene, WorldKind kind)
      : world((kind == WorldKind::mesh ? mesh_of : grid_of)(scene, {Memory(heap)})), crowd(*world) {
    if (kind == WorldKind::grid)
      origin_ = {std::ceil(scene.half_size[0]), std::ceil(scene.half_size[1]) - 0.5};
    const auto place = [&](crowds::Point point) { return origin_ + Vec3{point[0], point[1]}; };
    for (std::size_t at = 0; at < scene.starts.size(); ++at) {
      agents_.push_back(must(crowd.add(
          place(scene.starts[at]),
          {.speed = crowds::speed, .any_angle = kind == WorldKind::grid, .radius = crowds::radius})));
      if (!scene.as_group) must(crowd.set_goal(agents_.back(), Goal::at(place(scene.goals[at]))));
    }
    if (scene.as_group) must(crowd.set_group_goal(agents_, Goal::at(place(scene.goals[0]))));
  }

  void update() override {
    must(crowd.update(crowds::step));
    while (crowd.poll()) {
    }
  }
  [[nodiscard]] crowds::Point position(std::size_t agent) const override {
    const Vec3 place = must(crowd.info(agents_[agent])).position - origin_;
    return {place.x, place.y};
  }
  void remove(std::size_t agent) override { must(crowd.remove(agents_[agent])); }

  CountingHeap heap;
  Owned<Navigator> world;
  Crowd crowd;

private:
  Vec3 origin_;
  std::vector<AgentId> agents_;
};

constexpr unsigned seeds = 5;
constexpr int most_steps = 12'000;

using Maker = std::function<std::unique_ptr<crowds::Simulation>(const crowds::Scene&)>;

Maker cairn_on(WorldKind kind) {
  return [kind](const crowds::Scene& scene) { return std::make_unique<CairnSimulation>(scene, kind); };
}

const std::vector<std::pair<std::string_view, Maker>>& libraries() {
  static const std::vector<std::pair<std::string_view, Maker>> all{{"Cairn, mesh", cairn_on(WorldKind::mesh)},
                                                                   {"Cairn, grid", cairn_on(WorldKind::grid)},
                                                                   {"DetourCrowd", crowds::detour_crowd}};
  return all;
}

void compare_arrivals(std::size_t index) {
  for (const auto& [library, make] : libraries()) {
    std::vector<int> steps;
    double arrived = 1;
    double overlap = 0;
    std::string name;
    for (unsigned seed = 0; seed <= seeds; ++seed) {
      const crowds::Scene scene = crowds::scenes_with_arrivals(seed)[index];
      const crowds::Outcome outcome = crowds::run(scene, *make(scene), most_steps);
      steps.push_back(outcome.steps);
      arrived =
          std::min(arrived, static_cast<double>(outcome.arrived) / static_cast<double>(scene.starts.size()));
      overlap = std::max(overlap, outcome.deepest_overlap);
      name = scene.name;
    }
    std::sort(steps.begin() + 1, steps.end());
    perf::row(name, library, steps[1 + seeds / 2], steps.back(), steps[0], 100 * arrived,
              std::format("{:.2g}", overlap));
  }
}

void compare_gathering() {
  std::cout << "\nAfter 1,200 steps, the worst of the same runs\n";
  perf::row("scene", "library", "furthest", "fastest", "overlap");
  for (const bool as_group : {true, false})
    for (const auto& [library, make] : libraries()) {
      crowds::Outcome worst;
      for (unsigned seed = 0; seed <= seeds; ++seed) {
        crowds::Scene scene = crowds::gather(seed);
        scene.as_group = as_group;
        const crowds::Outcome outcome = crowds::run(scene, *make(scene), 1200, false);
        worst = {0, 0, std::max(worst.deepest_overlap, outcome.deepest_overlap),
                 std::max(worst.furthest, outcome.furthest), std::max(worst.fastest, outcome.fastest)};
      }
      perf::row(as_group ? "gather" : "one by one", library, worst.furthest, worst.fastest,
                std::format("{:.2g}", worst.deepest_overlap));
    }
}

/// Everyone has a path before the timed steps. DetourCrowd finds its own as it goes.
void time_field(std::size_t agents) {
  constexpr int steps = 300;
  const crowds::Scene scene = crowds::field(agents);
  for (const auto& [library, make] : libraries()) {
    const bool is_cairn = library != "DetourCrowd";
    if (!is_cairn && agents > 10'000) continue;
    const std::unique_ptr<crowds::Simulation> simulation = make(scene);
    auto* cairn = is_cairn ? static_cast<CairnSimulation*>(simulation.get()) : nullptr;
    while (is_cairn && cairn->crowd.stats().waiting > 0) must(cairn->crowd.update(0));
    std::vector<double> seconds;
    for (int step = 0; step < steps; ++step) {
      if (is_cairn && step == steps / 2) cairn->heap.allocations = 0;
      seconds.push_back(perf::seconds_for([&] { simulation->update(); }));
    }
    double sum = 0;
    for (const double taken : seconds) sum += taken;
    perf::row(scene.name, library, 1e6 * sum / steps / static_cast<double>(agents), 1e3 * sum / steps,
              1e3 * std::ranges::max(seconds), is_cairn ? std::to_string(cairn->heap.allocations) : "");
  }
}

} // namespace

int main(int count, char** arguments) { // NOLINT(bugprone-exception-escape)
  const auto is_chosen = [&](std::string_view name) {
    return count < 2 || name.find(arguments[1]) != std::string_view::npos;
  };
  std::cout << "\nThe step of the last arrival, over five seeds and symmetric\n";
  perf::row("scene", "library", "median", "latest", "symmetric", "% that arrive", "overlap");
  const std::vector<crowds::Scene> scenes = crowds::scenes_with_arrivals(0);
  for (std::size_t index = 0; index < scenes.size(); ++index)
    if (is_chosen("arrivals " + scenes[index].name)) compare_arrivals(index);
  if (is_chosen("gather")) compare_gathering();
  std::cout << "\nThe whole update\n";
  perf::row("scene", "library", "us an agent", "mean, ms", "worst, ms", "late allocations");
  for (const std::size_t agents : {1000U, 10'000U, 100'000U})
    if (is_chosen("field " + std::to_string(agents) + ".")) time_field(agents);
}
