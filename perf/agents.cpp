// Crowds and beliefs: a quiet update, the memory of personal meshes, and a door that closes on everyone.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <random>
#include <stdexcept>
#include <utility>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.perf;
import cairn.perf.baseline_worlds;

using namespace cairn;
using perf::must;

namespace {

void time_quiet_updates(const Registry& registry, const std::filesystem::path& file) {
  constexpr std::size_t agents = 10'000;
  const Document map = must(read_document(registry, file));
  const std::vector<ScenarioRow> rows =
      std::get<Scenario>(must(read_document(registry, file.string() + ".scen"))).rows;
  const Owned<Navigator> grid = must(build_world(registry, map));
  perf::GridBaseline baseline(*grid->world().as<Grid>());
  const std::vector<ScenarioRow> few = perf::sample_of(rows, 150);
  std::cout << "\nUpdating 10,000 walking agents on brc202d\n";
  perf::row("world", "us an update", "baseline, us", "in queries");
  for (const WorldKind kind : {WorldKind::graph, WorldKind::grid, WorldKind::mesh}) {
    const Owned<Navigator> world = must(build_world(registry, map, {.kind = kind}));
    world->prepare();
    Crowd crowd(*world);
    must(crowd.set_budget({}));
    const Vec3 centre = kind == WorldKind::mesh ? Vec3{0.5, 0.5} : Vec3{};
    for (std::size_t agent = 0; agent < agents; ++agent) {
      const ScenarioRow& row = rows[rows.size() / 2 + agent % (rows.size() / 2)];
      must(crowd.set_goal(must(crowd.add(row.start.point + centre)), Goal::at(row.goal.point + centre)));
    }
    must(crowd.update(0));
    const std::vector<double> seconds = perf::best_seconds({[&] { must(crowd.update(1.0 / 60)); },
                                                            [&] {
                                                              for (const ScenarioRow& row : few)
                                                                baseline.find(row);
                                                            }});
    if (crowd.poll()) throw std::runtime_error("an agent stopped walking");
    const double query = seconds[1] / static_cast<double>(few.size());
    perf::row(kind_name(kind), seconds[0] * 1e6, query * 1e6, seconds[0] / query);
  }
}

/// A 2 by 2 crate for each 64 units of area.
struct Depot {
  Depot(const Registry& registry, std::size_t crates, Host host = {})
      : side(8 * std::sqrt(static_cast<double>(crates))),
        navigator(must(MeshNavigator::create(registry, {.radius = 0.5}, {.host = host}))), scene(*navigator) {
    must(navigator->mesh().add_outline(Shape::box({}, {side, side})));
    for (; crates > 0; --crates) {
      const Vec3 corner = point(0, side);
      ids.push_back(must(navigator->mesh().add_obstacle(Shape::box(corner, corner + Vec3{2, 2}))));
    }
    navigator->mesh().rebuild();
  }

  Vec3 point(double left, double right) {
    return {std::uniform_real_distribution(left, right)(random),
            std::uniform_real_distribution(0.0, side)(random)};
  }

  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed)
  double side;
  Owned<MeshNavigator> navigator;
  Scene scene;
  std::vector<ShapeId> ids;
};

void weigh_beliefs(const Registry& registry) {
  MeasuringHeap heap;
  Depot depot(registry, 2000, {Memory(heap)});
  const auto whole = static_cast<double>(heap.in_use());
  std::vector<Owned<Belief>> beliefs;
  Crowd crowd(*depot.navigator);
  must(crowd.set_budget({}));
  while (beliefs.size() < 1000) {
    Belief& belief = *beliefs.emplace_back(must(Belief::create(depot.scene, {.informed = true})));
    for (int wrong = 0; wrong < 5;)
      if (const ShapeId id = depot.ids[depot.random() % depot.ids.size()];
          belief.knows(id) && belief.forget(id))
        ++wrong;
    const Vec3 start = depot.point(0, depot.side);
    must(crowd.set_goal(must(crowd.add(start, {.belief = &belief})), Goal::at(start + Vec3{9, 9})));
  }
  must(crowd.update(0));
  const double all = static_cast<double>(heap.in_use()) - whole;
  std::cout << "\n1,000 beliefs that each lack 5 of 2,000 obstacles, with an agent on each\n";
  perf::row("whole mesh, KB", "a belief, KB", "all, in meshes");
  perf::row(whole / 1e3, all / 1e6, all / whole);
}

/// The agents cross a wall by its nearer door, until that closes.
void time_closing_door(const Registry& registry, bool personal) {
  Depot depot(registry, 500);
  Mesh& mesh = depot.navigator->mesh();
  const double middle = depot.side / 2;
  for (const double low : {10.0, middle + 5})
    must(mesh.add_permanent_obstacle(
        Shape::box({middle - 1, low}, {middle + 1, low < middle ? middle - 5 : depot.side})));
  mesh.rebuild();
  std::vector<Owned<Belief>> beliefs;
  Crowd crowd(*depot.navigator);
  for (int agent = 0; agent < 1000; ++agent) {
    AgentOptions options;
    if (personal)
      options = {.belief = beliefs.emplace_back(must(Belief::create(depot.scene, {.informed = true}))).get()};
    const Vec3 start = depot.point(middle - 40, middle - 20) / 2 + Vec3{middle / 2 - 15, middle / 2};
    must(crowd.set_goal(must(crowd.add(start, options)), {.point = start + Vec3{60, 0}, .snap = true}));
  }
  const auto settle = [&] {
    std::vector<double> seconds;
    std::uint64_t work = 0;
    do {
      seconds.push_back(perf::seconds_for([&] { must(crowd.update(1.0 / 60)); }));
      work = std::max(work, crowd.stats().work);
    } while (crowd.stats().waiting > 0 || crowd.stats().work > 0);
    std::ranges::sort(seconds);
    return std::pair(seconds, work);
  };
  settle();
  const ShapeId door =
      must(mesh.add_obstacle(Shape::box({middle - 1, middle - 5}, {middle + 1, middle + 5})));
  mesh.rebuild();
  for (const Owned<Belief>& belief : beliefs) must(belief->learn(door));
  const auto [seconds, work] = settle();
  std::size_t blocked = 0;
  while (const auto event = crowd.poll()) blocked += event->kind == AgentEvent::Kind::blocked;
  perf::row(personal ? "a belief each" : "one mesh", blocked, seconds.size(),
            static_cast<double>(work) / Crowd::default_budget, seconds[seconds.size() / 2] * 1e6,
            seconds.back() * 1e6);
}

} // namespace

int main() {
  const Registry registry = with_builtin_formats(builtin_registry());
  if (const auto file = perf::public_file("grids/brc202d.map")) time_quiet_updates(registry, *file);
  weigh_beliefs(registry);
  std::cout << "\nA door closes on 1,000 agents, under the default budget\n";
  perf::row("agents go by", "blocked", "frames", "worst/budget", "median, us", "worst, us");
  for (const bool personal : {false, true}) time_closing_door(registry, personal);
}
