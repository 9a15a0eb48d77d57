// Known answers on meshes with areas and links, and the life of their tables.
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;

using namespace cairn;
using namespace cairn::testing;

namespace {

Owned<MeshNavigator> room(Vec3 size, double chunk_size) {
  Owned<MeshNavigator> navigator = new_mesh({.chunk_size = chunk_size});
  must(navigator->mesh().add_outline(Shape::box({}, size)));
  return navigator;
}

Path path_between(MeshNavigator& navigator, Vec3 start, Vec3 goal, const Filter& filter = {}) {
  navigator.mesh().rebuild();
  Path path;
  BOOST_REQUIRE(has_path(navigator.find(
      {.start = End::at(start), .goal = End::at(goal), .partial = true, .filter = filter}, path)));
  return path;
}

/// Long walls with gaps at alternate ends, and pillars between them: the straight line says little.
struct Maze {
  explicit Maze(Host host = {}) : navigator(new_mesh({}, {.cache = "none", .host = host})) {
    must(mesh().add_outline(Shape::box({}, {100, 100})));
    for (int wall = 1; wall < 5; ++wall)
      must(mesh().add_permanent_obstacle(
          Shape::box({10.0 * (wall % 2), 20.0 * wall}, {90 + 10.0 * (wall % 2), 20.0 * wall + 1})));
    for (int pillar = 0; pillar < 120; ++pillar) {
      const Vec3 low{random.between(12, 86), random.between(2, 96)};
      must(mesh().add_permanent_obstacle(Shape::box(low, low + Vec3{1.5, 1.5})));
    }
    for (ShapeId& crate : crates) crate = must(mesh().add_obstacle(Shape::box({50, 50}, {53, 53})));
    for (std::size_t at = 0; at < crates.size(); ++at) move_crate(at);
  }

  Mesh& mesh() { return navigator->mesh(); }

  void move_crate(std::size_t at) {
    must(mesh().move(crates[at % crates.size()], {random.between(15, 85), random.between(5, 95)}));
    mesh().rebuild();
  }

  /// Without preparing anything.
  static std::uint64_t work_of(Navigator& navigator) {
    Path path;
    BOOST_REQUIRE(navigator.make_finder()->find(request, path) == Status::success);
    return path.expanded;
  }

  static constexpr Request request{End::at({3, 3}), End::at({97, 70})};
  Random random{1};
  Owned<MeshNavigator> navigator;
  std::array<ShapeId, 6> crates{};
};

double unprepared_cost(const MeshNavigator& navigator, double radius) {
  const Owned<MeshNavigator> copy = must(navigator.copy(radius));
  must(copy->use("search", "polyanya"));
  return cost_of(*copy, Maze::request.start, Maze::request.goal);
}

} // namespace

BOOST_AUTO_TEST_SUITE(mesh_searches)

BOOST_AUTO_TEST_CASE(a_path_leaves_a_swamp_and_joins_a_road_at_the_critical_angle) {
  for (const double chunk_size : {0.0, 7.0, 128.0}) {
    const Owned<MeshNavigator> swamp = room({100, 20}, chunk_size);
    must(swamp->mesh().add_area(Shape::box({}, {100, 10}), 10));
    const Path skirting = path_between(*swamp, {5, 9}, {95, 9});
    BOOST_TEST((close(skirting.cost, 90 + 2 * std::sqrt(99.0), 1e-4) && skirting.points.size() == 4 &&
                skirting.approximate));

    const Owned<MeshNavigator> road = room({100, 100}, chunk_size);
    must(road->mesh().add_area(Shape::box({0, 48}, {100, 52}), 0.25));
    const Path driving = path_between(*road, {5, 40}, {95, 40});
    BOOST_TEST((close(driving.cost, 22.5 + 4 * std::sqrt(15.0), 1e-4) && driving.points.size() == 4));
    BOOST_TEST(!path_between(*road, {5, 2}, {25, 2}).approximate);
  }
}

// Where one ground is 100,000 times as dear as the other, a greater ratio changes only the scale.
BOOST_AUTO_TEST_CASE(extreme_costs_give_the_paths_of_large_ones) {
  constexpr std::array costs{1e7, 1e9, 1e12, 1e30, 1e-7, 1e-9, 1e-12, 1e-30};
  for (unsigned seed = 0; seed < scenes(64); ++seed) {
    Random random(seed);
    const double extreme = costs.at(seed % costs.size());
    const double large = extreme > 1 ? 1e5 : 1e-5;
    const std::array rooms{room({20, 12}, 4), room({20, 12}, 4)};
    for (unsigned left = 1 + seed % 5; left > 0; --left) {
      const Vec3 low{1.0 * random.below(20), 1.0 * random.below(12)};
      const Shape box = Shape::box(low, low + Vec3{1.0 + random.below(8), 1.0 + random.below(12)});
      must(rooms[0]->mesh().add_area(box, extreme));
      must(rooms[1]->mesh().add_area(box, large));
    }
    for (int query = 0; query < 10; ++query) {
      const Vec3 start{random.between(0, 20), random.between(0, 12)};
      const Vec3 goal{random.between(0, 20), random.between(0, 12)};
      const double expected = path_between(*rooms[1], start, goal).cost;
      const double scale = expected > 100 ? extreme / large : 1;
      const double cost = path_between(*rooms[0], start, goal).cost / scale;
      BOOST_TEST(std::abs(cost - expected) < 0.011 * expected + (scale > 1 ? 50 : 1e-3), "seed " << seed);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_link_off_the_mesh_and_an_area_far_away_change_nothing) {
  const Owned<MeshNavigator> navigator = room({100, 100}, 0);
  must(navigator->mesh().add_link({{-5, -5}, {200, 200}, true, 0}));
  BOOST_TEST((!path_between(*navigator, {5, 5}, {95, 5}).approximate && navigator->mesh().is_uniform()));
  for (const double cost : {0.1, 10.0})
    must(navigator->mesh().add_area(Shape::circle({cost * 9, 95}, 3), cost));
  const Path path = path_between(*navigator, {5, 5}, {95, 5});
  BOOST_TEST((path.cost == 90 && !path.approximate));
}

BOOST_AUTO_TEST_CASE(a_locked_door_stops_sight_paths_and_snapping) {
  const Owned<MeshNavigator> navigator = room({20, 4}, 0);
  must(navigator->mesh().add_area(Shape::box({9, 0}, {11, 4}), 1, 4));
  const Filter keyless = Filter().exclude(4);
  BOOST_TEST(path_between(*navigator, {1, 2}, {19, 2}).cost == 18);
  BOOST_TEST((path_between(*navigator, {1, 2}, {19, 2}, keyless).points.back() == Vec3{9, 2}));
  BOOST_TEST(
      (navigator->line_of_sight({1, 2}, {19, 2}) && !navigator->line_of_sight({1, 2}, {19, 2}, &keyless)));
  Path path;
  BOOST_TEST((navigator->find({.start = End::at({10.5, 2}), .goal = End::at({19, 2}), .filter = keyless},
                              path) == Status::start_outside));
  BOOST_TEST((navigator->find({.start = End::near({10.5, 2}), .goal = End::at({19, 2}), .filter = keyless},
                              path) == Status::success_start_moved &&
              path.cost == 8));
  Filter wary;
  must(wary.weigh(4, 5));
  BOOST_TEST(close(path_between(*navigator, {1, 2}, {19, 2}, wary).cost, 26, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_field_follows_edits_in_slices) {
  const Owned<MeshNavigator> navigator = room({20, 20}, 4);
  navigator->mesh().rebuild();
  const Owned<FloodFinder> floods = must(FloodFinder::create(*navigator));
  FlowField field;
  BOOST_REQUIRE(floods->find_flow({}, std::array{End::at({18, 2})}, 30, field) == Status::success);
  must(navigator->mesh().add_obstacle(Shape::wall({10, 0}, {10, 8})));
  navigator->mesh().rebuild();
  FlowStep step;
  int slices = 0;
  for (; !floods->update_flow(field, Budget(10)); ++slices)
    BOOST_REQUIRE(floods->read_flow(field, End::at({2, 2}), step) == Status::success && step.cost == 16);
  BOOST_REQUIRE(floods->read_flow(field, End::at({2, 2}), step) == Status::success);
  BOOST_TEST((slices > 3 && step.cost == 20 && step.point == Vec3{10, 8}));
}

BOOST_AUTO_TEST_CASE(floods_keep_the_radius_that_they_are_asked_for) {
  const Owned<MeshNavigator> navigator = room({20, 4}, 4);
  const ShapeId post = must(navigator->mesh().add_obstacle(Shape::box({9, 1}, {11, 3})));
  navigator->mesh().rebuild();
  const Owned<FloodFinder> floods = must(FloodFinder::create(*navigator));
  const Request wide{.start = End::at({2, 2}), .goal = {}, .radius = 0.75};
  const std::array goals{End::at({18, 2})};
  Path path;
  std::size_t chosen = 0;
  BOOST_TEST((floods->find_nearest(wide, goals, path, chosen) == Status::no_path));
  std::span<const Reached> reached;
  BOOST_REQUIRE(floods->find_range(wide, 100, reached) == Status::success);
  BOOST_TEST((floods->position_of(reached.back().node).x < 8.26 && reached.size() > 1));
  FlowField field;
  FlowStep step;
  BOOST_REQUIRE(floods->find_flow(wide, goals, infinity, field) == Status::success);
  BOOST_TEST((field.is_current(navigator->world()) &&
              floods->read_flow(field, wide.start, step) == Status::no_path));
  must(navigator->mesh().remove(post));
  navigator->mesh().rebuild();
  BOOST_TEST(!field.is_current(navigator->world()));
  while (!floods->update_flow(field, Budget(100))) {
  }
  BOOST_TEST((floods->read_flow(field, wide.start, step) == Status::success && step.cost == 16));
  // The field outlasts the mesh that was kept for its radius.
  for (const double radius : {0.1, 0.2, 0.3, 0.4, 0.5})
    BOOST_REQUIRE(floods->find_range({.start = wide.start, .goal = {}, .radius = radius}, 1, reached) ==
                  Status::success);
  BOOST_TEST((floods->read_flow(field, wide.start, step) == Status::success && step.cost == 16));
}

BOOST_AUTO_TEST_CASE(tables_outlast_obstacles_and_then_no_query_allocates) {
  CountingHeap heap;
  Maze maze({Memory(heap)});
  const std::uint64_t unprepared = Maze::work_of(*maze.navigator);
  maze.navigator->prepare();
  Path path{Memory(heap)};
  for (std::size_t edit = 0; edit < 60; ++edit) {
    if (edit % 30 == 0) maze.random = Random(2);
    maze.move_crate(edit);
    maze.navigator->label_components();
    const std::size_t before = heap.allocations;
    BOOST_REQUIRE(maze.navigator->find(Maze::request, path) == Status::success);
    BOOST_TEST_INFO_SCOPE("edit " << edit << ": " << heap.allocations - before);
    BOOST_TEST((edit < 30 + maze.crates.size() || heap.allocations == before));
    BOOST_REQUIRE(close(path.cost, unprepared_cost(*maze.navigator, 0)) && path.expanded < unprepared / 2);
  }
  BOOST_TEST(maze.navigator->search_state().active == "hub-labels");
}

// Whole numbers put ends on edges, on corners and in line with them, where only a sweep can tell what is
// seen.
BOOST_AUTO_TEST_CASE(sights_spare_the_sweep_and_agree_with_it) {
  for (unsigned seed = 0; seed < scenes(6); ++seed) {
    Random random(seed);
    const Owned<MeshNavigator> navigator = room({40, 40}, seed % 2 == 0 ? 8 : 64);
    for (int pillar = 0; pillar < 40; ++pillar) {
      const Vec3 low{1.0 * random.below(38), 1.0 * random.below(38)};
      must(navigator->mesh().add_permanent_obstacle(
          Shape::box(low, low + Vec3{1.0 + random.below(4), 1.0 + random.below(4)})));
    }
    navigator->mesh().rebuild();
    const Owned<MeshNavigator> sweeping = must(navigator->copy(0));
    must(sweeping->use("search", "polyanya"));
    navigator->prepare();
    int unswept = 0;
    for (int query = 0; query < 400; ++query) {
      const auto somewhere = [&] {
        const Vec3 point = navigator->mesh().random_point(random.below(1U << 30U)).value();
        return End::at(query % 2 == 0 ? point : Vec3{std::round(point.x), std::round(point.y)});
      };
      const Request request{somewhere(), somewhere()};
      Path path;
      if (!has_path(navigator->find(request, path))) path.cost = infinity;
      const double expected = cost_of(*sweeping, request.start, request.goal);
      BOOST_TEST_REQUIRE((path.cost == expected || close(path.cost, expected, 1e-6)),
                         "seed " << seed << ", query " << query);
      unswept += path.expanded == 2 && path.points.size() > 2 ? 1 : 0;
    }
    BOOST_TEST(unswept > 50);
  }
}

BOOST_AUTO_TEST_CASE(auto_comes_to_labels_by_itself_while_obstacles_move) {
  Maze maze;
  Path path;
  std::size_t frame = 0;
  for (; frame < 2000 && maze.navigator->search_state().active != "hub-labels"; ++frame) {
    maze.move_crate(frame);
    maze.navigator->find(Maze::request, path);
    Budget spare(5000);
    maze.navigator->update(spare);
  }
  BOOST_TEST((frame > 20 && frame < 2000));
  BOOST_TEST(close(cost_of(*maze.navigator, Maze::request.start, Maze::request.goal),
                   unprepared_cost(*maze.navigator, 0)));
}

BOOST_AUTO_TEST_CASE(beliefs_and_other_radii_share_the_tables) {
  Maze maze;
  const std::uint64_t wide_alone = Maze::work_of(*must(maze.navigator->for_radius(0.1)));
  maze.navigator->prepare();
  maze.move_crate(0);
  MeshNavigator& wide = *must(maze.navigator->for_radius(0.1));
  BOOST_TEST(Maze::work_of(wide) < wide_alone * 3 / 4);
  BOOST_TEST(
      close(cost_of(wide, Maze::request.start, Maze::request.goal), unprepared_cost(*maze.navigator, 0.1)));

  Scene scene(*maze.navigator);
  const Owned<Belief> belief = must(Belief::create(scene));
  BOOST_TEST(belief->navigator().search_state().active == "hub-labels");
}

BOOST_AUTO_TEST_CASE(baked_tables_come_back_whole) {
  Maze maze;
  maze.navigator->prepare();
  Vector<std::uint8_t> bytes;
  maze.navigator->bake(bytes);
  const Owned<Navigator> loaded = must(must(BakedWorld::open(bytes)).load(builtin_registry(), {}));
  BOOST_TEST((loaded->prepare(Budget(0)) &&
              loaded->search_state().table_bytes == maze.navigator->search_state().table_bytes));
  for (Mesh* mesh : {&maze.mesh(), &loaded->edit<Mesh>()}) {
    must(mesh->move(maze.crates[0], {5, 15}));
    mesh->rebuild();
  }
  BOOST_TEST(Maze::work_of(*loaded) == Maze::work_of(*maze.navigator));
  BOOST_TEST(
      close(cost_of(*loaded, Maze::request.start, Maze::request.goal), unprepared_cost(*maze.navigator, 0)));
}

BOOST_AUTO_TEST_SUITE_END()
