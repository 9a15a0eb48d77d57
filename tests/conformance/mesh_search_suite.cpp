// Every search of meshes against a visibility graph, on seeded scenes.
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;
import cairn.testing.traces;
import cairn.testing.walls;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// What rounding may add up to along a path of the scenes here.
constexpr double slack = 0.015;

/// What an approximate path may cost, as a multiple of the shortest. Any usable search stays below it.
constexpr double longest_detour = 2;

/// A search of these scenes that expands so many is going round in circles.
constexpr std::uint64_t endless = 1'000'000;

void rebuild_soundly(Mesh& mesh) {
  mesh.rebuild();
  BOOST_TEST_REQUIRE(fault_in_polygons(mesh) == "");
}

std::vector<ShapeId> fill(Mesh& mesh, const TileScene& scene, Random& random, double permanent_share) {
  must(mesh.add_outline(Shape::polygon(scene.room())));
  std::vector<ShapeId> ids;
  for (const Box& box : scene.boxes) {
    if (random.chance(permanent_share))
      must(mesh.add_permanent_obstacle(Shape::polygon(scene.ring(box))));
    else
      ids.push_back(must(mesh.add_obstacle(Shape::polygon(scene.ring(box)))));
  }
  rebuild_soundly(mesh);
  return ids;
}

void check_answer(MeshNavigator& navigator, Vec3 start, Vec3 goal, double expected, bool approximate) {
  Path path;
  const Status status =
      navigator.find({.start = End::at(start), .goal = End::at(goal), .budget = Budget(endless)}, path);
  BOOST_TEST_INFO_SCOPE("from " << start.x << "," << start.y << " to " << goal.x << "," << goal.y << " costs "
                                << path.cost << ", not " << expected);
  BOOST_REQUIRE(status == (expected == infinity ? Status::no_path : Status::success));
  BOOST_REQUIRE(navigator.mesh().is_reachable(start, goal) == (expected < infinity));
  if (status != Status::success) return;
  BOOST_REQUIRE(path.approximate == approximate);
  BOOST_REQUIRE(path.cost > expected - slack);
  BOOST_REQUIRE(path.cost < expected * (approximate ? longest_detour : 1) + slack);
  BOOST_REQUIRE(path.points.front() == start && path.points.back() == goal);
  BOOST_REQUIRE(navigator.mesh().is_clear(path.points));
  BOOST_REQUIRE(close(length_along(path.points), path.cost, 2e-3));
}

void check_every_search(MeshNavigator& navigator, const std::vector<Vec3>& ends,
                        const std::vector<double>& costs) {
  for (const Plugin& plugin : plugins_of("search", &navigator.world())) {
    BOOST_TEST_INFO_SCOPE(plugin.name);
    must(navigator.use("search", plugin.name));
    if (plugin.name == "auto") navigator.prepare();
    for (std::size_t i = 0; i < costs.size(); ++i)
      check_answer(navigator, ends[i], ends[i + 1], costs[i], plugin.approximate);
  }
}

void check_walls(const WallScene& scene, double chunk_size, const std::vector<Vec3>& ends) {
  const Owned<MeshNavigator> navigator = new_mesh({.chunk_size = chunk_size});
  Mesh& mesh = navigator->mesh();
  must(mesh.add_outline(Shape::box(scene.room().low, scene.room().high)));
  for (std::size_t at = 0; at < scene.shapes.size(); ++at) {
    if (at % 4 == 3)
      must(mesh.add_permanent_obstacle(wall_or_polygon(scene.shapes[at])));
    else
      must(mesh.add_obstacle(wall_or_polygon(scene.shapes[at])));
  }
  rebuild_soundly(mesh);
  BOOST_REQUIRE(scene.keeps_its_walls(mesh));
  std::vector<double> costs;
  for (std::size_t at = 1; at < ends.size(); ++at) {
    costs.push_back(scene.cost(ends[at - 1], ends[at]));
    const Vec3 way = ends[at] - ends[at - 1];
    BOOST_REQUIRE(costs.back() < length(way) + slack || !mesh.line_of_sight(ends[at - 1], ends[at]));
  }
  check_every_search(*navigator, ends, costs);
}

void check_trace(MeshNavigator& navigator, Vec3 start, Vec3 goal) {
  const Mesh& mesh = navigator.mesh();
  Path plain;
  const Status status = navigator.find({End::at(start), End::at(goal)}, plain);
  TraceRecorder recorder;
  Path traced;
  BOOST_TEST((navigator.find({.start = End::at(start), .goal = End::at(goal), .trace = &recorder}, traced) ==
              status));
  BOOST_TEST((recorder.in_order && recorder.closings == traced.expanded));
  if (status != Status::success) return;
  BOOST_TEST((traced.points == plain.points && traced.expanded == plain.expanded));
  BOOST_REQUIRE(recorder.seeds.size() == 1);
  BOOST_TEST(*recorder.seeds.begin() == mesh.polygon_at(start)->number);
  BOOST_TEST(*recorder.seen.rbegin() < mesh.polygon_count());
  BOOST_TEST((traced.approximate || recorder.dearest <= traced.cost + slack));
}

} // namespace

BOOST_AUTO_TEST_SUITE(mesh_search_conformance)

BOOST_AUTO_TEST_CASE(touching_tiles_on_a_rotated_map) {
  for (unsigned seed = 0; seed < scenes(160); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    TileScene scene(random, seed % 4 != 0, seed % 5 == 0);
    scene.update();
    const Owned<MeshNavigator> navigator =
        new_mesh({.radius = scene.radius(), .chunk_size = some_chunk_size(random)});
    fill(navigator->mesh(), scene, random, 0.3);
    BOOST_REQUIRE_SMALL(navigator->mesh().area() - scene.area(), scene.radius() > 0 ? 0.15 : 0.02);
    BOOST_REQUIRE(navigator->mesh().component_count() == scene.components());
    std::vector<Vec3> ends{scene.random_free_point(random)};
    std::vector<double> costs;
    for (int query = 0; query < 12; ++query) {
      ends.push_back(scene.random_free_point(random));
      const Vec3 from = ends[ends.size() - 2];
      costs.push_back(scene.cost(from, ends.back()));
      BOOST_REQUIRE(navigator->line_of_sight(scene.placed(from), scene.placed(ends.back())) ==
                    scene.sees(from, ends.back()));
    }
    for (Vec3& end : ends) end = scene.placed(end);
    check_every_search(*navigator, ends, costs);
  }
}

BOOST_AUTO_TEST_CASE(overlapping_triangles_and_walls) {
  for (unsigned seed = 0; seed < scenes(50); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const LitterScene scene(random, seed % 5 == 4 ? 120 : 0);
    const Owned<MeshNavigator> navigator = new_mesh({.chunk_size = 5 * some_chunk_size(random)});
    Mesh& mesh = navigator->mesh();
    must(mesh.add_outline(Shape::box({0, 0}, {100, 100})));
    for (const std::vector<Vec3>& points : scene.shapes) must(mesh.add_obstacle(wall_or_polygon(points)));
    rebuild_soundly(mesh);
    std::vector<Vec3> ends;
    std::vector<double> costs;
    while (ends.size() < 10) {
      ends.push_back(*mesh.random_point(std::uint64_t{seed} * 100 + ends.size()));
      BOOST_REQUIRE(scene.is_free(ends.back()));
      if (ends.size() > 1) costs.push_back(scene.cost(ends[ends.size() - 2], ends.back()));
    }
    check_every_search(*navigator, ends, costs);
  }
}

BOOST_AUTO_TEST_CASE(walls_on_whole_coordinates) {
  for (unsigned seed = 0; seed < scenes(500); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const WallScene scene(random);
    std::vector<Vec3> ends;
    while (ends.size() < 6) ends.push_back(scene.random_free_point(random));
    check_walls(scene, random.chance(0.3) ? 0 : 1 + random.below(scene.side), ends);
  }
}

BOOST_AUTO_TEST_CASE(a_way_along_a_wall_keeps_its_side_and_rounds_its_tip) {
  check_walls({8, {{{5, 4}, {4, 4}}, {{5, 4}, {6, 6}}, {{8, 7}, {4, 5}}}}, 1, {{2.5, 5}, {6, 5}, {5, 4.5}});
  check_walls({8, {{{2, 3}, {1, 0}}, {{3, 4}, {7, 4}}, {{5, 4}, {2, 3}}}}, 2, {{1.28153, 3.4915}, {4, 3}});
}

BOOST_AUTO_TEST_CASE(the_tip_of_a_wall_is_no_straight_corner) {
  const WallScene crossed(16, {{{6, 2}, {11, 7}}});
  BOOST_TEST(close(crossed.cost({10.3, 3.6}, {4.3, 10.6}), 11.08, 1e-3));
  check_walls(crossed, 0, {{10.3, 3.6}, {4.3, 10.6}});
  check_walls({16, {{{2, 14}, {1, 13}}}}, 0, {{0.5, 12.2}, {8, 8}});
  check_walls({16, {{{13, 6}, {11, 10}}, {{12, 8}, {16, 12}, {14, 12}}}}, 0, {{9.49, 13.76}, {13.5, 5}});
  const WallScene circled(24, {{{13, 23}, {19, 12}}, {{11, 21}, {12, 22}}});
  BOOST_TEST(close(circled.cost({9.31, 11.67}, {20.31, 21.67}), 19.35, 1e-3));
  check_walls(circled, 0, {{9.31, 11.67}, {20.31, 21.67}});
}

// Triangles between random points overlap, and wind round their corners more than once. No ground is like
// that.
BOOST_AUTO_TEST_CASE(every_search_ends_on_any_imported_polygons) {
  unsigned found = 0;
  for (unsigned seed = 0; seed < scenes(150); ++seed) {
    Random random(seed);
    // Some points lie so close together that a lap round them costs less than rounding.
    std::vector<Vec3> points(4 + random.below(8));
    for (Vec3& point : points)
      point = Vec3{1.0 * random.below(5), 1.0 * random.below(5)} * (random.chance(0.4) ? 1e-10 : 2e4);
    std::vector<std::uint32_t> corners;
    for (int tries = 0; tries < 60; ++tries) {
      const std::array ring{random.below(points.size()), random.below(points.size()),
                            random.below(points.size())};
      if (orientation(points[ring[0]], points[ring[1]], points[ring[2]]) > 0)
        corners.insert(corners.end(), ring.begin(), ring.end());
    }
    if (corners.empty()) continue;
    const Owned<MeshNavigator> navigator = new_mesh();
    must(navigator->mesh().import_polygons(
        {points, corners, std::vector<std::uint32_t>(corners.size() / 3, 3)}));
    rebuild_soundly(navigator->mesh());
    for (const Plugin& plugin : plugins_of("search", &navigator->world())) {
      BOOST_TEST_INFO_SCOPE(plugin.name << ", seed " << seed);
      must(navigator->use("search", plugin.name));
      BOOST_REQUIRE(navigator->prepare(Budget(endless)) || navigator->prepare(Budget(endless)));
      for (std::size_t at = 1; at < points.size(); ++at) {
        Path path;
        const Status status = navigator->find({.start = End::near(points[at - 1] + Vec3{900, 700}),
                                               .goal = End::near(points[at]),
                                               .budget = Budget(endless)},
                                              path);
        BOOST_REQUIRE(status != Status::budget_spent);
        found += has_path(status) ? 1U : 0U;
        (void)navigator->line_of_sight(points[at - 1], points[at]);
      }
    }
  }
  BOOST_TEST(found > 200U);
}

BOOST_AUTO_TEST_CASE(after_any_edits_the_mesh_answers_as_one_built_afresh) {
  for (unsigned seed = 0; seed < scenes(25); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    TileScene scene(random, seed % 3 != 0, seed % 4 == 0);
    const MeshSettings settings{.radius = scene.radius(), .chunk_size = some_chunk_size(random)};
    const Owned<MeshNavigator> navigator = new_mesh(settings);
    Mesh& mesh = navigator->mesh();
    std::vector<ShapeId> ids = fill(mesh, scene, random, 0);
    scene.update();
    const std::vector<Vec3> ends{scene.random_free_point(random), scene.random_free_point(random),
                                 scene.random_free_point(random)};
    for (int edit = 0; edit < 15; ++edit) {
      const std::size_t which = random.below(ids.size());
      Box& box = scene.boxes[which];
      const Box other = TileScene::random_box(random);
      if (random.chance(0.3)) {
        box = {other.low, other.low + box.high - box.low};
        must(mesh.move(ids[which], scene.placed(mix(box.low, box.high, 0.5))));
      } else if (random.chance(0.3)) {
        must(mesh.reshape(ids[which], Shape::polygon(scene.ring(box = other))));
      } else if (random.chance(0.4) && ids.size() > 1) {
        must(mesh.remove(ids[which]));
        ids.erase(ids.begin() + static_cast<std::ptrdiff_t>(which));
        scene.boxes.erase(scene.boxes.begin() + static_cast<std::ptrdiff_t>(which));
      } else {
        ids.push_back(must(mesh.add_obstacle(Shape::polygon(scene.ring(scene.boxes.emplace_back(other))))));
      }
      // Half-built meshes must be safe to search.
      while (!mesh.rebuild(Budget(1 + random.below(3))))
        cost_of(*navigator, End::near(scene.placed(ends[0])), End::near(scene.placed(ends[1])));
      BOOST_TEST_REQUIRE(fault_in_polygons(mesh) == "");
      if (random.chance(0.2)) navigator->prepare();

      const Owned<MeshNavigator> fresh = new_mesh(settings);
      fill(fresh->mesh(), scene, random, 0);
      BOOST_REQUIRE(close(mesh.area(), fresh->mesh().area(), 1e-5));
      for (std::size_t i = 0; i < ends.size(); ++i) {
        const End start = End::at(scene.placed(ends[i]));
        const End goal = End::at(scene.placed(ends[(i + 1) % ends.size()]));
        BOOST_REQUIRE(close(cost_of(*navigator, start, goal), cost_of(*fresh, start, goal), 1e-3));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(slices_give_the_same_path_and_a_warm_query_allocates_nothing) {
  Random random(7);
  CountingHeap heap;
  const Owned<MeshNavigator> navigator = new_mesh({}, {.cache = "none", .host = {Memory(heap)}});
  must(navigator->mesh().add_outline(Shape::box({0, 0}, {100, 100})));
  for (int i = 0; i < 300; ++i)
    must(navigator->mesh().add_obstacle(Shape::circle({random.between(5, 95), random.between(5, 95)}, 1.5)));
  navigator->mesh().rebuild();
  const Request request{End::at({1, 1}), End::near({99, 101})};
  for (const Plugin& plugin : plugins_of("search", &navigator->world())) {
    must(navigator->use("search", plugin.name));
    Path whole{Memory(heap)};
    navigator->find(request, whole);
    const std::size_t before = heap.allocations;
    BOOST_REQUIRE(navigator->find(request, whole) == Status::success_goal_moved);
    BOOST_TEST(heap.allocations == before);

    const Owned<Finder> finder = navigator->make_finder();
    finder->start(request);
    Path sliced;
    int slices = 1;
    for (Budget slice(10); finder->step(slice, sliced) == Status::in_progress; slice = Budget(10)) ++slices;
    BOOST_TEST(slices > 5);
    BOOST_TEST((sliced.points == whole.points));
    BOOST_TEST((navigator->find({.start = request.start, .goal = request.goal, .budget = Budget(20)},
                                sliced) == Status::budget_spent));
  }
}

BOOST_AUTO_TEST_CASE(a_trace_sees_every_expansion_as_a_polygon_and_changes_nothing) {
  for (unsigned seed = 0; seed < scenes(12); ++seed) {
    Random random(seed);
    TileScene scene(random, true, false);
    scene.update();
    const Owned<MeshNavigator> navigator =
        new_mesh({.chunk_size = some_chunk_size(random)}, {.cache = "none"});
    fill(navigator->mesh(), scene, random, 0);
    const auto anywhere = [&] { return scene.placed(scene.random_free_point(random)); };
    if (seed % 4 == 0) {
      must(navigator->mesh().add_link({anywhere(), anywhere()}));
      navigator->mesh().rebuild();
    }
    for (const Plugin& plugin : plugins_of("search", &navigator->world())) {
      BOOST_TEST_INFO_SCOPE(plugin.name << ", seed " << seed);
      must(navigator->use("search", plugin.name));
      for (int query = 0; query < 5; ++query) {
        const Vec3 start = anywhere();
        check_trace(*navigator, start, anywhere());
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(reaching_is_transitive_near_features_as_small_as_the_tolerance) {
  for (const double depth : {0.05, 1e-3, 5e-4, 2.5e-4, 1e-4}) {
    const Owned<MeshNavigator> navigator = new_mesh({.chunk_size = 2.5});
    Mesh& mesh = navigator->mesh();
    must(mesh.add_outline(Shape::box({0, 0}, {8, 2})));
    must(mesh.add_outline(Shape::box({2, 2}, {3, 2 + depth})));
    must(mesh.add_obstacle(Shape::box({5, depth}, {6, 2})));
    mesh.rebuild();
    std::vector<Vec3> places;
    for (const Vec3 near : {Vec3{2, 3}, {2.9, 3}, {3, 2}, {1, 1}, {5, -1}, {5.5, -1}, {6, -1}, {7, 1.9}})
      places.push_back(*mesh.nearest_point(near));
    for (const Plugin& plugin : plugins_of("search", &navigator->world())) {
      BOOST_TEST_INFO_SCOPE(plugin.name << ", depth " << depth);
      must(navigator->use("search", plugin.name));
      const auto reaches = [&](Vec3 from, Vec3 to) {
        return cost_of(*navigator, End::at(from), End::at(to)) < infinity;
      };
      BOOST_TEST(reaches(places[1], places[3]));
      for (const Vec3 a : places)
        for (const Vec3 b : places)
          for (const Vec3 c : places) BOOST_REQUIRE(!reaches(a, b) || !reaches(b, c) || reaches(a, c));
    }
  }
}

BOOST_AUTO_TEST_CASE(smoothed_paths_keep_their_clearance) {
  int curved = 0;
  for (unsigned seed = 0; seed < scenes(12); ++seed) {
    Random random(seed);
    TileScene scene(random, true, true);
    scene.update();
    const Owned<MeshNavigator> navigator = new_mesh({.radius = scene.radius()});
    fill(navigator->mesh(), scene, random, 0);
    const End start = End::at(scene.placed(scene.random_free_point(random)));
    const End goal = End::at(scene.placed(scene.random_free_point(random)));
    Path taut;
    navigator->find({.start = start, .goal = goal, .partial = true}, taut);
    for (const Plugin& plugin : plugins_of("smoothing")) {
      BOOST_TEST_INFO_SCOPE(plugin.name << ", seed " << seed);
      const Owned<Smoother> smoother = must(navigator->make_smoother(plugin.name));
      Path path;
      BOOST_REQUIRE(has_path(navigator->find(
          {.start = start, .goal = goal, .smoother = smoother.get(), .partial = true}, path)));
      for (std::size_t i = 1; i < path.points.size(); ++i)
        for (int step = 0; step <= 20; ++step)
          BOOST_REQUIRE(scene.is_near_free(
              scene.unplaced(mix(path.points[i - 1], path.points[i], step / 20.0)), 0.003));
      curved += !close(length_along(path.points), length_along(taut.points), 1e-3);
    }
  }
  BOOST_TEST(curved > 0);
}

BOOST_AUTO_TEST_SUITE_END()
