// The worst call under the default budget, in scenes that invite an overrun.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <functional>
#include <iostream>
#include <random>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.perf;
import cairn.perf.baseline_worlds;
import cairn.perf.terrain_scene;

using namespace cairn;
using perf::must;

namespace {

constexpr std::uint64_t budget = Crowd::default_budget;
constexpr double frame = 1.0 / 60;

struct Bench {
  Registry registry = with_builtin_formats(builtin_registry());
  Document map;
  std::vector<ScenarioRow> rows;
  /// What `astar` takes to expand a budget's worth of the map's cells.
  double slice = 0;
  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed)

  int below(int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); }
  const ScenarioRow& long_row() { return rows[rows.size() - 1 - random() % (rows.size() / 2)]; }
  Owned<Navigator> cape() const { return must(build_world(registry, map)); }
  Owned<GridNavigator> empty_grid(int side) const {
    return must(GridNavigator::create(registry, side, side));
  }

  /// Times each call until one returns true. `between` is not timed.
  void report(std::string_view name, const std::function<bool()>& call,
              const std::function<void(std::size_t)>& between = {}) const {
    std::vector<double> slices;
    for (bool done = false; !done;) {
      if (between) between(slices.size());
      slices.push_back(perf::seconds_for([&] { done = call(); }) / slice);
    }
    double sum = 0;
    for (const double taken : slices) sum += taken;
    std::cout << std::format("{:<48}", name);
    perf::row(slices.size(), sum / static_cast<double>(slices.size()), std::ranges::max(slices),
              std::ranges::max_element(slices) - slices.begin() + 1);
  }

  void report_queue(std::string_view name, Navigator& world, const Request& request,
                    const std::function<void(std::size_t)>& between = {}) const {
    RequestQueue queue(world);
    must(queue.submit(request));
    Path path;
    report(
        name,
        [&] {
          queue.update(Budget(budget));
          const auto answer = queue.poll(path);
          if (answer && !has_path(answer->status)) must(invalid_argument(describe(answer->status).name));
          return answer.has_value();
        },
        between);
  }

  void report_crowd(std::string_view name, Crowd& crowd,
                    const std::function<void(std::size_t)>& between = {}) const {
    report(name, [&] { return must(crowd.update(frame)), crowd.stats().waiting == 0; }, between);
  }

  void report_once(std::string_view name, const std::function<void()>& call) const {
    report(name, [&] { return call(), true; });
  }
};

/// Its nodes are a unit apart, and joined to four neighbours or to eight.
Owned<WaypointNavigator> lattice(const Registry& registry, NodeId side, bool diagonals = false) {
  auto navigator = must(WaypointNavigator::create(registry));
  WaypointGraph& graph = navigator->graph();
  for (NodeId node = 0; node < side * side; ++node) {
    const NodeId x = node % side;
    const NodeId y = node / side;
    must(graph.add_node({1.0 * x, 1.0 * y}));
    if (x > 0) must(graph.add_edge({node - 1, node}));
    if (y > 0) must(graph.add_edge({node - side, node}));
    if (diagonals && y > 0 && x > 0) must(graph.add_edge({node - side - 1, node}));
    if (diagonals && y > 0 && x + 1 < side) must(graph.add_edge({node - side + 1, node}));
  }
  return navigator;
}

void isolated_goal(Bench& bench) {
  const auto world = lattice(bench.registry, 700);
  const NodeId island = must(world->graph().add_node({710, 350}));
  Path path;
  bench.report_once("E1 isolated goal, partial, budget 10", [&] {
    world->find({.start = End::node(0), .goal = End::node(island), .budget = Budget(10), .partial = true},
                path);
  });
  Crowd crowd(*world);
  for (int agent = 0; agent < 20; ++agent)
    must(crowd.set_goal(
        must(crowd.add({1.0 * bench.below(700), 1.0 * bench.below(700)}, {.stop_distance = 20})),
        Goal::node(island)));
  bench.report_crowd("E1 20 agents with a stop_distance", crowd);
}

void taut_paths(Bench& bench) {
  const Owned<Navigator> world = bench.cape();
  Crowd crowd(*world);
  for (int agent = 0; agent < 50; ++agent) {
    const ScenarioRow& row = bench.long_row();
    must(crowd.set_goal(must(crowd.add(row.start.point, {.any_angle = true})), Goal::at(row.goal.point)));
  }
  bench.report_crowd("E2 50 agents with any_angle", crowd);
  const auto maze = bench.empty_grid(301);
  for (int y = 1; y < 301; y += 2) must(maze->grid().set_blocked({y / 2 % 2, y, 300, 1}, true));
  bench.report_queue("E2 any_angle through a serpentine of 45,000", *maze,
                     {.start = End::at({}), .goal = End::at({0, 300}), .any_angle = true});
  const Owned<Smoother> smoother = must(maze->make_smoother("catmull-rom"));
  Crowd lone(*maze);
  must(lone.set_goal(must(lone.add({}, {.smoother = smoother.get()})), Goal::at({0, 300})));
  bench.report_crowd("E2 an agent with a smoother there", lone);
  int frames = 0;
  bench.report(
      "E2 checking its path after edits", [&] { return must(lone.update(frame)), ++frames == 100; },
      [&](std::size_t call) { must(maze->grid().set_blocked({300, 300}, call % 2 == 0)); });
  bench.report("E2 preprocessing AcrosstheCape", [&] { return world->prepare(Budget(budget)); });
}

void toggled_cell(Bench& bench) {
  const auto world = bench.empty_grid(2048);
  for (int swamp = 0; swamp < 280; ++swamp)
    must(world->grid().set_cost({bench.below(2000), bench.below(2000), 40, 40}, 3));
  must(world->grid().set_cost({0, 1000, 2048, 3}, 0.5));
  const auto toggle = [&](std::size_t frames) {
    must(world->grid().set_blocked({2040, 5}, frames / 10 % 2 == 0));
  };
  Crowd crowd(*world);
  must(crowd.set_goal(must(crowd.add({})), Goal::at({1500, 2000})));
  bench.report_crowd("E3 an agent on terrain, a far cell toggled", crowd, toggle);
  bench.report_queue("E3 the same in a queue", *world, {End::at({}), End::at({1500, 2000})}, toggle);
}

void terrain_tables(Bench& bench) {
  const Owned<Navigator> world = bench.cape();
  perf::TerrainScene(world->edit<Grid>(), 1).lay_terrain();
  bench.report("Preprocessing terrain", [&] { return world->prepare(Budget(budget)); });
}

void large_grids(Bench& bench) {
  for (const int side : {4096, 16384}) {
    MeasuringHeap heap;
    const auto world = must(GridNavigator::create(bench.registry, side, side, {.host = {Memory(heap)}}));
    bench.report_queue(std::format("E4 the first query on {} a side", side), *world,
                       {End::at({}), End::at({2, 0})});
    bench.report_once("E5 its first set_cost", [&] { must(world->grid().set_cost({9, 9}, 2)); });
    bench.report_queue("E5 the next query", *world, {End::at({}), End::at({60, 50})});
    std::cout << "   it takes " << heap.in_use() / 1'000'000 << " MB in all\n";
  }
}

void large_graph(Bench& bench) {
  const auto world = lattice(bench.registry, 1000);
  bench.report_queue("E6 1,000,000 nodes: the first projected query", *world,
                     {End::near({5.5, 5.2}), End::near({20.5, 9.2})});
  world->warm_up(100'000);
  int added = 0;
  bench.report("E6 100 add_node, after warm_up", [&] {
    for (int node = 0; node < 100; ++node)
      must(world->graph().add_node({1.0 * bench.below(999), 0.5 + bench.below(999)}));
    return (added += 100) == 100'000;
  });
  int frames = 0;
  bench.report("E6 preprocessing", [&] { return world->prepare(Budget(budget)) || ++frames == 20'000; });
}

void large_mesh(Bench& bench) {
  constexpr int side = 2530;
  const auto world = must(MeshNavigator::create(bench.registry, {.radius = 0.5}));
  Mesh& mesh = world->mesh();
  must(mesh.add_outline(Shape::box({}, {side, side})));
  for (int crate = 0; crate < 100'000; ++crate) {
    const Vec3 corner{bench.below(side * 10) / 10.0, bench.below(side * 10) / 10.0};
    must(mesh.add_obstacle(Shape::box(corner, corner + Vec3{2, 2})));
  }
  bench.report("E7 100,000 obstacles: rebuild(1)", [&] { return mesh.rebuild(Budget(1)); });
  bench.report_queue("E7 snapping from far outside", *world,
                     {End::near({-9000, -7000}), End::near({30, 30})});
  int frames = 0;
  bench.report("E7 preprocessing", [&] { return world->prepare(Budget(budget)) || ++frames == 2000; });
}

void crowded_chunks(Bench& bench) {
  const auto report = [&](std::string_view name, const std::function<void(Mesh&)>& fill) {
    Mesh mesh({.chunk_size = 256}, {});
    fill(mesh);
    bench.report(name, [&] { return mesh.rebuild(Budget(5)); });
  };
  const auto within = [&](int side) {
    return Vec3{20 + bench.below(side * 100) / 100.0, 20 + bench.below(side * 100) / 100.0};
  };
  report("E7 a pile of 6,000 circles: rebuild(5)", [&](Mesh& mesh) {
    for (int added = 0; added < 6000; ++added) must(mesh.add_obstacle(Shape::circle(within(20), 5)));
  });
  report("E7 1,000 boxes apart in one chunk", [&](Mesh& mesh) {
    for (int added = 0; added < 1000; ++added) {
      const Vec3 corner = within(200);
      must(mesh.add_obstacle(Shape::box(corner, corner + Vec3{1, 1})));
    }
  });
  report("E7 uniting 20,000 triangles", [&](Mesh& mesh) {
    std::vector<Vec3> corners;
    for (int square = 0; square < 10'000; ++square)
      for (const Cell corner : {Cell{0, 0}, Cell{1, 0}, Cell{1, 1}, Cell{0, 0}, Cell{1, 1}, Cell{0, 1}})
        corners.push_back(centre_of({square % 100 + corner.x, square / 100 + corner.y}));
    must(mesh.add_triangles(corners));
  });
}

void flow_field(Bench& bench) {
  const Owned<Navigator> world = bench.cape();
  const auto floods = must(FloodFinder::create(*world));
  FlowField field;
  const End goal = End::at(bench.long_row().goal.point);
  floods->find_flow({.start = {}, .goal = {}, .budget = Budget(0)}, {&goal, 1}, infinity, field);
  bench.report("E8 building a flow field", [&] { return floods->update_flow(field, Budget(budget)); });
  int towers = 0;
  bench.report(
      "E8 repairing it after each of 200 towers",
      [&] { return floods->update_flow(field, Budget(budget)) && towers == 200; },
      [&](std::size_t /*frames*/) {
        if (!field.is_current(world->world())) return;
        const Vec3 place = bench.rows[static_cast<std::size_t>(++towers) * 7].start.point;
        (void)world->edit<Grid>().set_blocked({static_cast<int>(place.x), static_cast<int>(place.y), 2, 2},
                                              true);
      });
}

void edited_zone(Bench& bench) {
  OpenedWorld zone(Owned<Navigator>(lattice(bench.registry, 150, true)),
                   FileTraits{.frame = {}, .zone = true});
  must(zone.price_walls({}));
  zone.navigator().warm_up();
  Path path;
  NodeId removed = 0;
  bench.report(
      "E9 a zone query after a node is removed",
      [&] { return must(zone.find(zone.question(End::at({3, 3}), End::at({20, 9})), path)), removed == 50; },
      [&](std::size_t /*frames*/) { must(zone.graph()->remove_node(5000 + 311 * ++removed)); });
}

void compare_any_angle(Bench& bench) {
  const Owned<Navigator> world = bench.cape();
  Path path;
  const auto run = [&](bool any_angle) {
    for (const ScenarioRow& row : bench.rows)
      world->find({.start = End::at(row.start.point),
                   .goal = End::at(row.goal.point),
                   .any_angle = any_angle,
                   .cached = false},
                  path);
  };
  world->prepare();
  const std::vector<double> seconds = perf::best_seconds({[&] { run(false); }, [&] { run(true); }});
  const double per_query = 1e6 / static_cast<double>(bench.rows.size());
  std::cout << '\n';
  perf::row("plain, us", "any_angle, us", "times");
  perf::row(seconds[0] * per_query, seconds[1] * per_query, seconds[1] / seconds[0]);
}

void compare_repair(Bench& bench) {
  constexpr int towers = 1000;
  const auto world = bench.empty_grid(256);
  const auto floods = must(FloodFinder::create(*world));
  const End goal = End::at({255, 128});
  FlowField field;
  const double rebuild = perf::best_seconds({[&] { floods->find_flow({}, {&goal, 1}, infinity, field); }})[0];
  double repairs = 0;
  for (int tower = 0; tower < towers; ++tower) {
    must(world->grid().set_blocked({bench.below(252), bench.below(255), 2, 2}, true));
    repairs += perf::seconds_for([&] { floods->update_flow(field); });
  }
  std::cout << "\nA flow field on 256 x 256\n";
  perf::row("rebuild, us", "a tower, us", "times faster");
  perf::row(rebuild * 1e6, repairs / towers * 1e6, rebuild * towers / repairs);
}

} // namespace

/// An argument chooses one scene, by its name below.
int main(int count, char** arguments) {
  const auto file = perf::public_file("grids/AcrosstheCape.map");
  if (!file) return 0;
  Bench bench;
  bench.map = must(read_document(bench.registry, *file));
  bench.rows = std::get<Scenario>(must(read_document(bench.registry, file->string() + ".scen"))).rows;
  bench.slice = perf::seconds_of_slice(*bench.cape(), bench.rows);
  std::cout << std::format("\nUnder a budget of {}, in slices of {:.2f} ms\n{:48}", budget, bench.slice * 1e3,
                           "");
  perf::row("calls", "mean", "worst", "in call");
  const std::vector<std::pair<std::string_view, void (*)(Bench&)>> scenes{
      {"E1", isolated_goal},       {"E2", taut_paths},
      {"E3", toggled_cell},        {"E4", large_grids},
      {"E6", large_graph},         {"E7", large_mesh},
      {"crowded", crowded_chunks}, {"E8", flow_field},
      {"E9", edited_zone},         {"any_angle", compare_any_angle},
      {"repair", compare_repair},  {"orders", terrain_tables}};
  for (const auto& [name, run] : scenes)
    if (count < 2 || name == arguments[1]) run(bench);
}
