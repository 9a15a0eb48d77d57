#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;
import cairn.testing.walls;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// A rectangular room, rebuilt whenever it is asked something.
struct Room {
  Room(Vec3 size, std::initializer_list<Box> boxes = {}, const MeshSettings& settings = {})
      : navigator(new_mesh(settings)) {
    must(mesh.add_outline(Shape::box({0, 0}, size)));
    for (const Box& box : boxes) ids.push_back(must(mesh.add_obstacle(Shape::box(box.low, box.high))));
    mesh.rebuild();
  }

  Status find(const Request& request) {
    mesh.rebuild();
    BOOST_TEST_REQUIRE(fault_in_polygons(mesh) == "");
    return navigator->find(request, path);
  }

  double cost(Vec3 start, Vec3 goal) {
    return has_path(find({End::at(start), End::at(goal)})) ? path.cost : infinity;
  }

  Owned<MeshNavigator> navigator;
  Mesh& mesh = navigator->mesh();
  std::vector<ShapeId> ids;
  Path path;
};

bool about(double value, double expected, double within = 1e-5) {
  return value == expected || std::abs(value - expected) <= within;
}
bool about(Vec3 point, Vec3 expected) { return distance(point, expected) < 2e-3; }

template <class Value>
bool refused(const Result<Value>& result, std::string_view cause) {
  return !result && result.error().message.find(cause) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(mesh_geometry)

BOOST_AUTO_TEST_CASE(a_point_on_a_boundary_is_inside) {
  Room room({10, 10}, {{{4, 4}, {6, 6}}});
  BOOST_TEST(about(room.cost({4, 5}, {10, 5}), 7.12311));
  BOOST_TEST(room.cost({4, 4}, {6, 6}) == 4);
  BOOST_TEST(room.cost({4, 4}, {4, 4}) == 0);
  BOOST_TEST((room.find({End::at({5, 5}), End::at({1, 1})}) == Status::start_outside));
  BOOST_TEST((room.find({End::at({1, 1}), End::at({11, 1})}) == Status::goal_outside));
}

BOOST_AUTO_TEST_CASE(every_point_that_is_returned_is_accepted) {
  for (const double y_scale : {1.0, 0.57}) {
    Room room({1, 1}, {}, {.y_scale = y_scale});
    room.mesh.clear_outlines();
    must(room.mesh.add_outline(Shape::polygon(std::array<Vec3, 3>{{{0, 0}, {7, 1}, {3, 5}}})));
    must(room.mesh.add_obstacle(Shape::circle({3.3, 2}, 0.7)));
    room.mesh.rebuild();
    Random random(1);
    for (unsigned seed = 0; seed < 300; ++seed) {
      const Vec3 anywhere{random.between(-9, 15), random.between(-9, 15)};
      const Vec3 inside = *room.mesh.random_point(seed);
      const Vec3 hit = room.mesh.raycast(inside, anywhere)->point;
      BOOST_REQUIRE(room.mesh.line_of_sight(inside, hit));
      BOOST_REQUIRE(room.cost(hit, *room.mesh.nearest_point(anywhere)) < infinity);
      for (const Vec3 corner : Vector<Vec3>(room.path.points))
        BOOST_REQUIRE(room.cost(corner, inside) < infinity);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_wall_of_no_thickness_keeps_an_agent_on_its_side) {
  for (const double chunk_size : {5.0, 3.0})
    for (const double side : {-1.0, 1.0}) {
      Room room({10, 10}, {}, {.chunk_size = chunk_size});
      must(room.mesh.add_obstacle(Shape::wall({5, 0}, {5, 10})));
      room.mesh.rebuild();
      const RayHit hit = *room.mesh.raycast({5 + side, 5}, {5 - side, 5});
      BOOST_TEST((hit.blocked && hit.normal == Vec3{side, 0}));
      BOOST_TEST(about(room.cost(hit.point, {5 + 2 * side, 5}), 2, 1e-3));
      BOOST_TEST(room.cost(hit.point, {5 - side, 5}) == infinity);
      BOOST_TEST(room.cost(*room.mesh.nearest_point({5 + side * 1e-3, -4}), {5 + side, 5}) < infinity);
    }
}

BOOST_AUTO_TEST_CASE(obstacles_that_touch_seal_the_way) {
  Room corners({12, 12}, {{{3, 3}, {6, 6}}, {{6, 6}, {9, 9}}});
  BOOST_TEST(corners.mesh.area() == 126);
  BOOST_TEST(about(corners.cost({4, 8}, {8, 4}), 10.47214));
  BOOST_TEST(Room({12, 12}, {{{0, 0}, {3, 3}}}).mesh.area() == 135);
  BOOST_TEST(about(Room({12, 12}, {{{2, 4}, {6, 6}}, {{6, 4}, {10, 6}}}).cost({6, 2}, {6, 8}), 10.94427));

  Room copies({12, 12}, {{{2, 4}, {7, 6}}, {{5, 4}, {10, 6}}, {{5, 4}, {10, 6}}});
  must(copies.mesh.remove(copies.ids[2]));
  BOOST_TEST(about(copies.cost({6, 2}, {6, 8}), 10.94427));
  BOOST_TEST(copies.mesh.changed_chunks().empty());

  Random random(3);
  for (int round = 0; round < 200; ++round) {
    Room room({10, 10});
    const Vec3 low{random.between(1, 9), -1};
    const Vec3 high{random.between(1, 9), 7};
    const Vec3 tip = mix(low, high, random.between(0.3, 0.9));
    const Shape slope = Shape::wall(low, high);
    round % 2 == 0 ? must(room.mesh.add_permanent_obstacle(slope))
                   : (void)must(room.mesh.add_obstacle(slope));
    must(room.mesh.add_obstacle(
        Shape::polygon(std::array<Vec3, 3>{tip, tip + Vec3{20, 1}, tip + Vec3{20, 2}})));
    BOOST_REQUIRE(room.cost({9.99, 0}, {0, 10}) == infinity);
  }
}

BOOST_AUTO_TEST_CASE(small_features_and_seams_add_no_turns) {
  Room alcove({8, 2});
  must(alcove.mesh.add_outline(Shape::box({2, 2}, {3, 2.05})));
  BOOST_TEST(about(alcove.cost({2.9, 2.03}, {7, 1.9}), 4.10565));

  Room far({1, 1}, {}, {.chunk_size = 5});
  far.mesh.clear_outlines();
  must(far.mesh.add_region({{8000, 8000}, {8020, 8020}}));
  BOOST_TEST((about(far.cost({8001, 8001}, {8019, 8019}), 25.45584) && far.path.points.size() == 2));
  BOOST_TEST((far.cost({8005, 8001}, {8005, 8019}) == 18 && far.path.points.size() == 2));
  BOOST_TEST(far.mesh.chunk_count() == 16U);

  Room slope({100, 100}, {}, {.chunk_size = 3});
  must(slope.mesh.add_obstacle(Shape::polygon(std::array<Vec3, 3>{{{20, 50}, {90, 48}, {90, 52}}})));
  BOOST_TEST(about(slope.cost({56, 40}, {56, 60}), 73.85700));
  BOOST_TEST((slope.cost({10, 50.1}, {95, 51}) < infinity && slope.path.points.size() == 3));
  BOOST_TEST((slope.cost({20, 50}, {90, 52}) < infinity && slope.path.points.size() == 2));

  Room tiled({20, 20}, {}, {.chunk_size = 1});
  BOOST_TEST((about(tiled.cost({0.5, 0.5}, {19.5, 7.5}), 20.24846) && tiled.path.points.size() == 2));
}

BOOST_AUTO_TEST_CASE(the_radius_reaches_across_seams_and_leaves_exact_gaps_open) {
  Room seam({15, 15}, {{{4.5, 2}, {4.9, 8}}}, {.radius = 0.5, .chunk_size = 5});
  BOOST_TEST(!seam.mesh.is_walkable({5.2, 5}));
  BOOST_TEST(about(seam.cost({5.2, 0.5}, {5.2, 9.5}), 9.03961, 1e-3));
  for (const double radius : {0.49, 0.5, 0.51, 0.8}) {
    Room gap({9, 9}, {}, {.radius = radius});
    must(gap.mesh.add_obstacle(Shape::box({0, 4}, {4, 5})));
    must(gap.mesh.add_permanent_obstacle(Shape::box({5, 4}, {9, 5})));
    BOOST_TEST(gap.cost({4.5, 1}, {4.5, 8}) == (radius <= 0.5 ? 7 : infinity));
  }
}

BOOST_AUTO_TEST_CASE(agents_keep_their_radius_from_any_shape) {
  const std::vector<Vec3> points{{2, 2}, {18, 3}, {9, 9}, {17, 17}, {3, 16}, {4, 5}, {8, 5}, {5, 12}};
  const std::array<std::uint32_t, 2> rings{5, 3};
  Room room({20, 20}, {}, {.radius = 0.6});
  must(room.mesh.add_obstacle(Shape::polygon(points, rings)));
  room.mesh.rebuild();
  Random random(5);
  for (int round = 0; round < 4000; ++round) {
    const Vec3 point{random.between(0.6, 19.4), random.between(0.6, 19.4)};
    double clearance = infinity;
    bool solid = false;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vec3 a = points[i];
      const Vec3 b = points[i == 4 ? 0 : i == 7 ? 5 : i + 1];
      clearance = std::min(clearance, distance(point, mix(a, b, nearest_fraction(a, b, point))));
      if ((a.y < point.y) != (b.y < point.y) && point.x < mix(a, b, (point.y - a.y) / (b.y - a.y)).x)
        solid = !solid;
    }
    if (solid || clearance < 0.598) BOOST_REQUIRE(!room.mesh.is_walkable(point));
    if (!solid && clearance > 0.6 * mitre_limit) BOOST_REQUIRE(room.mesh.is_walkable(point));
  }
}

BOOST_AUTO_TEST_CASE(an_isometric_mesh_measures_on_the_ground) {
  Room room({10, 5}, {}, {.radius = 1, .y_scale = 0.5});
  BOOST_TEST(about(room.cost({2, 1}, {5, 3}), 5));
  BOOST_TEST((room.mesh.is_walkable({5, 0.5}) && !room.mesh.is_walkable({5, 0.45}) &&
              !room.mesh.is_walkable({0.9, 2})));
  BOOST_TEST(about(room.mesh.area(), 64, 0.05));
}

BOOST_AUTO_TEST_CASE(bad_shapes_are_refused_by_name_and_change_nothing) {
  Room room({10, 10}, {{{4, 4}, {6, 6}}});
  Mesh& mesh = room.mesh;
  const std::array<Vec3, 4> bow_tie{{{1, 1}, {3, 3}, {3, 1}, {1, 3}}};
  BOOST_TEST(refused(mesh.add_outline(Shape::polygon(bow_tie)), "crosses itself at (2, 2)"));
  BOOST_TEST(refused(mesh.reshape(room.ids[0], Shape::polygon(bow_tie)), "crosses itself"));
  BOOST_TEST(refused(mesh.add_outline(Shape::polygon({})), "3 different points"));
  BOOST_TEST(
      refused(mesh.add_obstacle(Shape::polygon(std::array<Vec3, 3>{{{1, 1}, {2, 2}, {3, 3}}})), "no area"));
  BOOST_TEST(refused(mesh.add_obstacle(Shape::circle({1, 1}, -1)), "radius"));
  BOOST_TEST(refused(mesh.add_obstacle(Shape::box({0, 0}, {std::nan(""), 1})), "out of range"));
  BOOST_TEST(refused(mesh.move(room.ids[0], {1e6, 0}), "out of range"));
  BOOST_TEST(refused(mesh.add_area(Shape::circle({1, 1}, 1), 0), "cost"));
  BOOST_TEST(refused(mesh.remove(room.ids[0] + 1), "no obstacle"));
  BOOST_TEST(refused(Mesh::check({.radius = -1}), "radius"));
  BOOST_TEST(!mesh.needs_rebuild());
  must(mesh.remove(room.ids[0]));
  must(mesh.add_obstacle(Shape::box({-100'000, 9}, {100'000, 100'000})));
  BOOST_TEST(refused(mesh.remove(room.ids[0]), "no obstacle"));
  mesh.rebuild();
  BOOST_TEST(mesh.area() == 90);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(mesh_world)

BOOST_AUTO_TEST_CASE(no_edit_is_lost_however_many_come_in_a_frame) {
  Room room({100, 100}, {}, {.chunk_size = 5});
  for (int i = 0; i < 300; ++i) {
    const Vec3 low{2.0 + 3 * (i % 30), 2.0 + 3 * std::floor(i / 30.0)};
    room.ids.push_back(must(room.mesh.add_obstacle(Shape::box(low, low + Vec3{1, 1}))));
  }
  room.ids.push_back(must(room.mesh.add_obstacle(Shape::box({0, 61}, {100, 62}))));
  room.ids.push_back(must(room.mesh.add_obstacle(Shape::box({9000, 9000}, {9001, 9001}))));
  BOOST_TEST(room.mesh.area() == 10'000);
  BOOST_TEST(room.mesh.rebuild());
  BOOST_TEST((room.mesh.area() == 9600 && room.mesh.component_count() == 2));
  for (const ShapeId id : room.ids) must(room.mesh.remove(id));
  room.mesh.rebuild();
  BOOST_TEST((room.mesh.area() == 10'000 && room.mesh.obstacle_count() == 0));
}

BOOST_AUTO_TEST_CASE(a_rebuild_redoes_only_what_an_edit_touched) {
  Room room({100, 100}, {{{12, 12}, {13, 13}}}, {.chunk_size = 10});
  must(room.mesh.move(room.ids[0], {55, 35}));
  BOOST_TEST(!room.mesh.rebuild(Budget(1)));
  BOOST_TEST((room.mesh.changed_chunks().size() == 1 && room.mesh.changed_chunks()[0] == ChunkKey{1, 1}));
  BOOST_TEST(room.mesh.rebuild(Budget(1)));
  BOOST_TEST((room.mesh.changed_chunks().size() == 1 && room.mesh.changed_chunks()[0] == ChunkKey{5, 3}));
}

BOOST_AUTO_TEST_CASE(without_outlines_chunks_come_on_demand) {
  const Owned<MeshNavigator> navigator = new_mesh({.chunk_size = 10});
  Mesh& mesh = navigator->mesh();
  must(mesh.add_obstacle(Shape::box({-6, 4}, {-4, 6})));
  must(mesh.add_chunk({1, 0}));
  mesh.rebuild();
  BOOST_TEST((mesh.area() == 196 && !mesh.is_reachable({-9, 1}, {19, 1})));
  must(mesh.add_chunk({0, 0}));
  mesh.rebuild();
  BOOST_TEST(cost_of(*navigator, End::at({-9, 1}), End::at({19, 1})) == 28);
}

BOOST_AUTO_TEST_CASE(a_copy_takes_memory_only_for_what_differs) {
  CountingHeap heap;
  Random random(2);
  Mesh whole({.radius = 0.3, .chunk_size = 16}, Memory(heap));
  must(whole.add_outline(Shape::box({0, 0}, {400, 400})));
  std::vector<ShapeId> ids;
  while (ids.size() < 2000) {
    const Vec3 low{random.between(0, 398), random.between(0, 398)};
    ids.push_back(must(whole.add_obstacle(Shape::box(low, low + Vec3{2, 2}))));
  }
  whole.rebuild();
  const std::size_t whole_bytes = heap.in_use;
  const double area = whole.area();
  Mesh copy(whole.settings(), Memory(heap));
  must(copy.assign(whole));
  for (std::size_t i = 0; i < 5; ++i) must(copy.remove(ids[i * 300]));
  copy.rebuild();
  BOOST_TEST(heap.in_use - whole_bytes < whole_bytes * 3 / 100);
  BOOST_TEST((copy.area() > area && whole.area() == area && whole.contains(ids[0])));
}

BOOST_AUTO_TEST_CASE(ends_snap_and_partial_paths_end_at_the_closest_point) {
  Room padded({10, 10}, {{{4, 4}, {6, 6}}}, {.radius = 0.5});
  BOOST_TEST((padded.find({End::at({1, 5}), End::near({3.8, 5})}) == Status::success_goal_moved));
  BOOST_TEST((about(padded.path.points.back(), {3.5, 5}) && about(padded.path.cost, 2.5, 1e-3)));
  BOOST_TEST((padded.find({End::near({3.8, 5}), End::near({1, 5})}) == Status::success_start_moved));
  BOOST_TEST((padded.find({End::near({3.8, 5}, 0.1), End::near({1, 5})}) == Status::start_outside));

  Room islands({4, 4});
  must(islands.mesh.add_outline(Shape::box({6, 0}, {10, 4})));
  BOOST_TEST((islands.cost({1, 2}, {8, 2}) == infinity && islands.path.expanded == 0));
  for (const double cost : {3.0, 22.0}) {
    BOOST_TEST((islands.find({.start = End::at({1, 2}), .goal = End::at({8, 2}), .partial = true}) ==
                Status::partial));
    BOOST_TEST((about(islands.path.points.back(), {4, 2}) && about(islands.path.cost, cost)));
    must(islands.mesh.add_area(Shape::box({3, 0}, {4, 4}), 20));
  }
}

BOOST_AUTO_TEST_CASE(areas_and_links_bear_on_a_path) {
  Room room({20, 20});
  const ShapeId swamp = must(room.mesh.add_area(Shape::box({8, 0}, {12, 14}), 10));
  BOOST_TEST((about(room.cost({2, 10}, {18, 10}), 4 + 2 * std::sqrt(52.0)) && room.path.approximate));
  must(room.mesh.remove(swamp));
  BOOST_TEST((room.cost({2, 10}, {18, 10}) == 16 && !room.path.approximate));

  must(room.mesh.add_obstacle(Shape::wall({10, 0}, {10, 20})));
  must(room.mesh.add_link({{2, 13}, {18, 14}, false, 1}));
  BOOST_TEST((room.cost({2, 10}, {18, 10}) == 8 && room.path.points.size() == 4));
  BOOST_TEST(room.cost({18, 10}, {2, 10}) == infinity);
  BOOST_TEST((room.mesh.is_reachable({2, 10}, {18, 10}) && !room.mesh.is_reachable({18, 10}, {2, 10})));
  for (unsigned seed = 0; seed < 20; ++seed) BOOST_TEST(room.mesh.random_point(seed, Vec3{18, 10})->x >= 10);
  must(room.mesh.add_obstacle(Shape::circle({18, 14}, 1)));
  BOOST_TEST(room.cost({2, 10}, {18, 10}) == infinity);
}

BOOST_AUTO_TEST_CASE(random_points_are_uniform_by_area) {
  Room room({30, 10}, {{{0, 0}, {10, 5}}, {{3, 6}, {3.1, 6.1}}}, {.chunk_size = 7});
  int on_left = 0;
  for (unsigned seed = 0; seed < 5000; ++seed) on_left += room.mesh.random_point(seed)->x < 10 ? 1 : 0;
  BOOST_TEST(std::abs(on_left - 1000) < 100);
}

BOOST_AUTO_TEST_CASE(the_cache_drops_only_what_an_edit_affects) {
  Room room({100, 100}, {{{10, 0}, {12, 10}}}, {.chunk_size = 8});
  const double around = room.cost({5, 5}, {17, 5});
  must(room.mesh.remove(must(room.mesh.add_obstacle(Shape::circle({80, 80}, 3)))));
  must(room.mesh.add_obstacle(Shape::circle({3, 2}, 1)));
  BOOST_TEST((room.cost({5, 5}, {17, 5}) == around && room.path.cached));
  must(room.mesh.add_obstacle(Shape::wall({10, 10}, {10, 12})));
  BOOST_TEST(about(room.cost({5, 5}, {17, 5}), std::hypot(5, 7) + std::hypot(2, 2) + std::hypot(5, 5), 1e-3));
  must(room.mesh.remove(room.ids[0]));
  BOOST_TEST(room.cost({5, 5}, {17, 5}) == 12);
}

BOOST_AUTO_TEST_CASE(imported_polygons_are_exact_and_can_be_edited) {
  const std::vector<Vec3> vertices{{0, 0},   {3.1, 0},   {3.1, 1.3}, {0, 1.3},
                                   {4.7, 0}, {4.7, 1.3}, {4.7, 5},   {3.1, 5}};
  const std::vector<std::uint32_t> corners{0, 1, 2, 3, 2, 5, 4, 1, 2, 5, 6, 7};
  const std::vector<std::uint32_t> sizes{4, 4, 4};
  Room room({1, 1});
  must(room.mesh.import_polygons({vertices, corners, sizes}));
  BOOST_TEST(about(room.cost({0, 1}, {3.5, 5}), std::hypot(3.1, 0.3) + std::hypot(0.4, 3.7), 1e-9));
  BOOST_TEST((room.mesh.polygon_count() == 3 && room.mesh.polygon_at({4, 4})->number == 2));
  must(room.mesh.add_obstacle(Shape::box({3.1, 2}, {4.7, 3})));
  BOOST_TEST(room.cost({0, 1}, {3.5, 5}) == infinity);

  room.mesh.clear_outlines();
  must(room.mesh.add_triangles(
      std::vector<Vec3>{{10, 0}, {13.3, 7}, {10, 7}, {11.65, 3.5}, {20, 0}, {10, 0}}));
  BOOST_TEST(about(room.cost({10.5, 2}, {15, 1}), std::hypot(4.5, 1), 1e-3));
}

BOOST_AUTO_TEST_CASE(a_pile_leaves_the_ground_that_its_tiles_do) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    TileScene scene(random, seed % 2 == 0, false);
    scene.update();
    // Copies of the boxes and parts of them, which change nothing, as obstacles, as areas and as outlines.
    const MeshSettings settings{.chunk_size = 1.0 + random.below(12)};
    const auto blocked = new_mesh(settings);
    const auto priced = new_mesh(settings);
    const auto united = new_mesh(settings);
    for (Mesh* mesh : {&blocked->mesh(), &priced->mesh()})
      must(mesh->add_outline(Shape::polygon(scene.room())));
    for (std::size_t at = 0; at < 40 * scene.boxes.size(); ++at) {
      Box box = scene.boxes[at % scene.boxes.size()];
      box.high = {std::min<double>(box.high.x, TileScene::side),
                  std::min<double>(box.high.y, TileScene::side)};
      if (at / scene.boxes.size() % 13 != 7)
        box.low = box.low + Vec3{random.below(4) / 4.0, random.below(4) / 4.0};
      must(blocked->mesh().add_obstacle(Shape::polygon(scene.ring(box))));
      must(priced->mesh().add_area(Shape::polygon(scene.ring(box)), 3));
      must(united->mesh().add_outline(Shape::polygon(scene.ring(box))));
    }
    for (Mesh* mesh : {&blocked->mesh(), &priced->mesh(), &united->mesh()}) {
      mesh->rebuild();
      BOOST_TEST_REQUIRE(fault_in_polygons(*mesh) == "");
    }
    BOOST_TEST(about(blocked->mesh().area(), scene.area(), 0.03));
    BOOST_TEST(about(united->mesh().area(), TileScene::side * TileScene::side - scene.area(), 0.03));
    BOOST_TEST(blocked->mesh().component_count() == scene.components());
    for (int probe = 0; probe < 100; ++probe) {
      const Vec3 point{random.below(10) + random.between(0.01, 0.99),
                       random.below(10) + random.between(0.01, 0.99)};
      BOOST_REQUIRE(priced->mesh().polygon_at(scene.placed(point))->cost ==
                    (scene.is_near_free(point, 0) ? 1 : 3));
    }
  }
}

BOOST_AUTO_TEST_CASE(another_radius_sees_an_edit_that_changes_no_chunk) {
  Room room({20, 8}, {{{0, 1.5}, {20, 8}}}, {.radius = 1, .chunk_size = 4});
  const auto cost_for_a_mouse = [&] {
    room.mesh.rebuild();
    return cost_of(*must(room.navigator->for_radius(0.25)), End::at({1, 0.75}), End::at({19, 0.75}));
  };
  BOOST_TEST(cost_for_a_mouse() == 18);
  const ShapeId door = must(room.mesh.add_obstacle(Shape::box({9, 0}, {10, 1.5})));
  BOOST_TEST((cost_for_a_mouse() == infinity && room.mesh.changed_chunks().empty()));
  must(room.mesh.remove(door));
  BOOST_TEST(cost_for_a_mouse() == 18);
}

BOOST_AUTO_TEST_CASE(a_build_without_a_search_of_meshes_refuses_to_search_one) {
  const Registry whole = builtin_registry();
  Registry registry;
  for (const Plugin& plugin : whole.plugins())
    if (plugin.worlds != WorldKind::mesh) must(registry.add(plugin));
  const auto navigator = must(MeshNavigator::create(registry));
  must(navigator->mesh().add_outline(Shape::box({}, {4, 4})));
  navigator->mesh().rebuild();
  Path path;
  BOOST_TEST((navigator->find({End::at({1, 1}), End::at({3, 3})}, path) == Status::unsuitable_plugin));
  BOOST_TEST(navigator->search_state().reason.find("polyanya") != std::string_view::npos);
}

BOOST_AUTO_TEST_CASE(a_baked_mesh_keeps_its_shapes_and_landmarks) {
  Room room({30, 30}, {{{4, 4}, {6, 26}}}, {.radius = 0.4});
  room.navigator->prepare();
  Vector<std::uint8_t> bytes;
  room.navigator->bake(bytes);
  const Owned<Navigator> loaded = must(must(BakedWorld::open(bytes)).load(registry_under_test()));
  BOOST_TEST(loaded->search_state().work_done == loaded->search_state().work_in_all);
  BOOST_TEST(cost_of(*loaded, End::at({1, 15}), End::at({9, 15})) == room.cost({1, 15}, {9, 15}));
  Mesh& mesh = static_cast<MeshNavigator&>(*loaded).mesh();
  must(mesh.remove(room.ids[0]));
  mesh.rebuild();
  BOOST_TEST(cost_of(*loaded, End::at({1, 15}), End::at({9, 15})) == 8);
}

BOOST_AUTO_TEST_CASE(the_thinnest_shapes_are_baked_too) {
  for (const double radius : {0.0, 0.4})
    for (int power = -32; power < -26; ++power) {
      const double thin = std::ldexp(1, power);
      Room room({30, 30}, {{{4, 4}, {4 + thin, 26}}}, {.radius = radius, .resolution = 1.0 / 1024});
      must(room.mesh.add_obstacle(Shape::wall({7, 8}, {7, 8 + thin}, 2)));
      must(room.mesh.add_obstacle(Shape::polygon(std::array<Vec3, 3>{{{8, 9}, {8 + thin, 9}, {8, 12}}})));
      const double cost = room.cost({1, 15}, {9, 15});
      Vector<std::uint8_t> bytes;
      room.navigator->bake(bytes);
      const Owned<Navigator> loaded = must(must(BakedWorld::open(bytes)).load(registry_under_test()));
      BOOST_TEST(cost > std::hypot(3, 11) + std::hypot(5, 11) - 0.01);
      BOOST_TEST(cost_of(*loaded, End::at({1, 15}), End::at({9, 15})) == cost);
    }
}

BOOST_AUTO_TEST_SUITE_END()
