// Meshes of 3D levels: what is walkable, what stands on which storey, and how they are built.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.buildings;
import cairn.testing.walls;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// A yard, and over it a deck that a ramp along its side leads up to.
Building yard_and_deck() {
  Building yard;
  yard.add({{0, 0, -1}, {22, 14, 0}});
  yard.add_flight(false, 0, 0);
  yard.add({{14, 0, 2.8}, {22, 14, 3}});
  yard.add({{0, 6, 2.8}, {14, 10, 3}});
  return yard;
}

double cost_between(Navigator& navigator, Vec3 from, Vec3 to) {
  return cost_of(navigator, End::at(from), End::at(to));
}

std::vector<Vec3> polygon_corners(const Mesh& mesh) {
  std::vector<Vec3> corners;
  mesh.for_each_polygon(
      [&](std::span<const Vec3> ring) { corners.insert(corners.end(), ring.begin(), ring.end()); });
  std::ranges::sort(corners, {}, [](Vec3 corner) { return std::array{corner.x, corner.y, corner.z}; });
  return corners;
}

template <class Value>
bool is_refused_for(const Result<Value>& result, const std::string& cause) {
  return !result && result.error().message.find(cause) != std::string::npos;
}

constexpr Vec3 west_below{1, 8, 0};
constexpr Vec3 east_below{21, 8, 0};
constexpr Vec3 west_above{1, 8, 3};
constexpr Vec3 east_above{21, 8, 3};

} // namespace

BOOST_AUTO_TEST_SUITE(levels)

BOOST_AUTO_TEST_CASE(steps_slopes_ceilings_and_slits_are_passable_up_to_their_limits) {
  const auto is_passable = [](std::initializer_list<Box> blocks, double rise = 0) {
    Building corridor;
    corridor.add({{0, 0, -1}, {12, 4, 0}});
    for (const Box& block : blocks) corridor.add(block, block.low.z < 0 ? rise : 0);
    return mesh_of(corridor)->mesh().is_reachable({1, 2, 0}, {11, 2, rise});
  };
  BOOST_TEST(is_passable({{{5, 0, 0}, {7, 4, 0.39}}}));
  BOOST_TEST(!is_passable({{{5, 0, 0}, {7, 4, 0.42}}}));
  BOOST_TEST(is_passable({{{5, 0, 1.81}, {7, 4, 2}}}));
  BOOST_TEST(!is_passable({{{5, 0, 1.78}, {7, 4, 2}}}));
  BOOST_TEST(is_passable({{{5, 0, -1}, {8, 4, 0}}, {{8, 0, 0}, {12, 4, 2.9}}}, 2.9));
  BOOST_TEST(!is_passable({{{5, 0, -1}, {8, 4, 0}}, {{8, 0, 0}, {12, 4, 3.1}}}, 3.1));
  BOOST_TEST(is_passable({{{5, 0, 0}, {5.01, 1.53, 3}}, {{5, 2.43, 0}, {5.01, 4, 3}}}));
  BOOST_TEST(!is_passable({{{5, 0, 0}, {5.01, 1.73, 3}}, {{5, 2.23, 0}, {5.01, 4, 3}}}));
}

BOOST_AUTO_TEST_CASE(an_end_lies_on_the_floor_below_it_and_a_path_follows_the_ground) {
  const Building yard = yard_and_deck();
  const Owned<MeshNavigator> navigator = mesh_of(yard);
  BOOST_TEST(close(cost_between(*navigator, west_below, east_below), 20));
  BOOST_TEST(close(cost_between(*navigator, west_above, east_above), 20));
  BOOST_TEST(!navigator->line_of_sight(west_below, east_above));
  Path path;
  BOOST_REQUIRE(has_path(navigator->find({End::at({1, 8, 1}), End::at({1, 8, 3.9})}, path)));
  BOOST_TEST((path.points.front() == west_below && path.points.back() == west_above && path.cost > 30));
  BOOST_TEST(fault_in_walk(yard, path.points, navigator->mesh().settings()) == "");
  BOOST_TEST(!navigator->mesh().is_walkable({1, 8, 9}));
  BOOST_TEST(navigator->mesh().nearest_point({1, 8, 9}).value().z == 3);
}

BOOST_AUTO_TEST_CASE(legs_along_seams_and_through_their_crossings_keep_to_their_storey) {
  const Building yard = yard_and_deck();
  MeshSettings settings = person;
  settings.level->cell_size = 0.25;
  settings.chunk_size = 2;
  const Owned<MeshNavigator> navigator = mesh_of(yard, settings);
  Random random(1);
  const auto on_seams = [&] {
    // Beside the ramp, which has hollow ground in it.
    const Vec3 point{2.0 + 2 * random.below(10), 4.0 + 2 * random.below(5), 3.0 * random.below(2)};
    return navigator->mesh().nearest_point(point).value();
  };
  for (int query = 0; query < 300; ++query) {
    const Vec3 goal = on_seams();
    Path path;
    BOOST_REQUIRE(has_path(navigator->find({End::at(on_seams()), End::at(goal)}, path)));
    BOOST_TEST_REQUIRE(fault_in_walk(yard, path.points, settings) == "", "query " << query);
    BOOST_TEST_REQUIRE(distance(path.points.back(), goal) < 0.005, "query " << query);
  }
}

BOOST_AUTO_TEST_CASE(a_spiral_stair_winds_over_itself_within_one_chunk) {
  constexpr int steps_in_turn = 16;
  Building tower;
  const auto rim = [](int step, double radius, double z) {
    const double angle = 2 * pi * step / steps_in_turn;
    return Vec3{20 + radius * std::cos(angle), 20 + radius * std::sin(angle), z};
  };
  for (int step = 0; step <= 3 * steps_in_turn; ++step) {
    const double z = 0.2 * step;
    tower.corners.insert(tower.corners.end(), {rim(step, 1, z), rim(step, 3, z), rim(step + 1, 3, z),
                                               rim(step, 1, z), rim(step + 1, 3, z), rim(step + 1, 1, z)});
  }
  for (const double chunk_size : {40.0, 2.0}) {
    MeshSettings settings = person;
    settings.chunk_size = chunk_size;
    const Owned<MeshNavigator> navigator = mesh_of(tower, settings);
    BOOST_TEST_REQUIRE(fault_in_polygons(navigator->mesh()) == "");
    const Vec3 foot = rim(2, 2, 0.4);
    const Vec3 top = rim(46, 2, 9.2);
    const double cost = cost_between(*navigator, foot, top);
    BOOST_TEST(close(cost, CornerOracle(navigator->mesh(), 0.4).cost(foot, top), 1e-3));
    // Round the well, at a radius from it, and at most a cell more.
    BOOST_TEST((cost > 2.75 * 2 * pi * 1.25 && cost < 2.75 * 2 * pi * 1.45 + 1));
  }
}

BOOST_AUTO_TEST_CASE(obstacles_and_areas_bear_on_their_own_storey) {
  const Owned<MeshNavigator> navigator = mesh_of(yard_and_deck());
  Mesh& mesh = navigator->mesh();
  const auto costs = [&] {
    mesh.rebuild();
    return std::array{cost_between(*navigator, west_below, east_below),
                      cost_between(*navigator, west_above, east_above)};
  };
  const ShapeId gate = must(mesh.add_obstacle(Shape::box({4, 5, 3}, {5, 11, 4})));
  BOOST_TEST((close(costs()[0], 20) && costs()[1] == infinity));
  must(mesh.move(gate, {4.5, 8, 0.5}));
  BOOST_TEST((costs()[0] > 21 && costs()[0] < 23 && close(costs()[1], 20)));
  must(mesh.move(gate, {4.5, 8, 2.35}));
  BOOST_TEST((close(costs()[0], 20) && close(costs()[1], 20)));
  must(mesh.remove(gate));

  must(mesh.add_area(Shape::box({4, 5, 3}, {6, 11, 3}), 3, 1));
  BOOST_TEST((close(costs()[0], 20) && close(costs()[1], 24, 1e-3)));
  Request locked{End::at(west_above), End::at(east_above)};
  locked.filter.exclude(1);
  Path path;
  BOOST_TEST((navigator->find(locked, path) == Status::no_path));
}

BOOST_AUTO_TEST_CASE(a_lift_joins_two_points_that_lie_over_each_other) {
  const Owned<MeshNavigator> navigator = mesh_of(yard_and_deck());
  must(navigator->mesh().add_link({.from = {3, 8, 0}, .to = {3, 8, 3}, .two_way = false}));
  navigator->mesh().rebuild();
  Path path;
  BOOST_REQUIRE(has_path(navigator->find({End::at(west_below), End::at(west_above)}, path)));
  BOOST_TEST((close(path.cost, 7) && path.links.size() == 1));
  BOOST_TEST((path.points == Vector<Vec3>{west_below, {3, 8, 0}, {3, 8, 3}, west_above}));
  BOOST_TEST(cost_between(*navigator, west_above, west_below) > 30);

  Crowd crowd(*navigator);
  const AgentId agent = must(crowd.add(west_below, {.speed = 2, .radius = 0.3}));
  must(crowd.set_goal(agent, Goal::at(west_above)));
  for (int frame = 0; frame < 100; ++frame) must(crowd.update(0.05));
  BOOST_TEST(distance(must(crowd.info(agent)).position, west_above) < 0.01);
}

BOOST_AUTO_TEST_CASE(floods_and_goal_areas_tell_storeys_apart) {
  const Owned<MeshNavigator> navigator = mesh_of(yard_and_deck());
  const double round_by_ramp = cost_between(*navigator, west_below, west_above);
  Path path;
  BOOST_REQUIRE(has_path(
      navigator->find({.start = End::at(west_below), .goal = End::at(west_above), .within = 1}, path)));
  BOOST_TEST(close(path.cost, round_by_ramp - 1, 1e-3));
  const Owned<FloodFinder> floods = must(FloodFinder::create(*navigator));
  const std::array goals{End::at(west_above), End::at(east_below)};
  std::size_t chosen = 0;
  BOOST_REQUIRE(has_path(floods->find_nearest({End::at(west_below), {}}, goals, path, chosen)));
  BOOST_TEST((chosen == 1 && close(path.cost, 20, 1e-3)));
  FlowField field;
  FlowStep step;
  BOOST_REQUIRE(floods->find_flow({}, std::span(goals).first(1), infinity, field) == Status::success);
  floods->read_flow(field, End::at(west_below), step);
  BOOST_TEST((close(step.cost, round_by_ramp, 0.01) && step.point.z < 1));
}

BOOST_AUTO_TEST_CASE(other_radii_and_smoothers_keep_clear_and_on_the_ground) {
  for (unsigned seed = 0; seed < scenes(4); ++seed) {
    Random random(seed);
    const Building building(random);
    const Owned<MeshNavigator> navigator = mesh_of(building);
    const Request climb{End::at(building.landing(0)), End::at(building.landing(building.storeys - 1))};
    MeshSettings wide = navigator->mesh().settings();
    wide.radius = 0.7;
    Request request = climb;
    request.radius = wide.radius;
    Path path;
    BOOST_REQUIRE(has_path(navigator->find(request, path)));
    BOOST_TEST(close(path.cost, cost_of(*mesh_of(building, wide), climb.start, climb.goal)));
    BOOST_TEST(fault_in_walk(building, path.points, wide) == "");
    for (const Plugin& plugin : plugins_of("smoothing", &navigator->world())) {
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", " << plugin.name);
      const Owned<Smoother> smoother = must(navigator->make_smoother(plugin.name));
      BOOST_REQUIRE(has_path(navigator->find({climb.start, climb.goal, smoother.get()}, path)));
      BOOST_TEST(fault_in_walk(building, path.points, navigator->mesh().settings()) == "");
    }
  }
}

BOOST_AUTO_TEST_CASE(slices_threads_edits_and_baking_give_the_same_bits) {
  for (unsigned seed = 0; seed < scenes(3); ++seed) {
    Random random(seed);
    Building building(random);
    const Shape crate = Shape::circle(building.landing(1), 0.5).extruded(1);
    Building shed;
    shed.add({building.landing(0), building.landing(0) + Vec3{1, 1, 1}});
    const auto furnished = [&] {
      Owned<MeshNavigator> navigator = must(MeshNavigator::create(builtin_registry(), person));
      must(navigator->mesh().add_geometry(building.corners));
      must(navigator->mesh().add_obstacle(crate));
      return navigator;
    };
    const Owned<MeshNavigator> whole = furnished();
    whole->mesh().rebuild();
    const std::vector<Vec3> expected = polygon_corners(whole->mesh());

    const Owned<MeshNavigator> sliced = furnished();
    std::size_t calls = 1;
    while (!sliced->mesh().rebuild(Budget(1))) ++calls;
    BOOST_TEST((polygon_corners(sliced->mesh()) == expected && calls >= whole->mesh().chunk_count()));

    const Owned<MeshNavigator> threaded = furnished();
    Threads threads(3);
    BOOST_TEST((threaded->mesh().rebuild({}, threads) && polygon_corners(threaded->mesh()) == expected));

    Vector<std::uint8_t> bytes;
    whole->bake(bytes);
    BOOST_TEST((polygon_corners(must(must(BakedWorld::open(bytes)).load(builtin_registry()))->edit<Mesh>()) ==
                expected));

    const ShapeId part = must(whole->mesh().add_geometry(shed.corners));
    BOOST_TEST(whole->mesh().chunks_to_rebuild().value() <= 4);
    whole->mesh().rebuild();
    BOOST_TEST((polygon_corners(whole->mesh()) != expected));
    must(whole->mesh().move(part, building.landing(1)));
    whole->mesh().rebuild();
    must(whole->mesh().remove(part));
    whole->mesh().rebuild();
    BOOST_TEST((polygon_corners(whole->mesh()) == expected));
  }
}

BOOST_AUTO_TEST_CASE(agents_on_different_floors_ignore_each_other) {
  const Owned<MeshNavigator> navigator = mesh_of(yard_and_deck());
  Crowd crowd(*navigator);
  const AgentId below = must(crowd.add(west_below, {.speed = 2, .radius = 0.3}));
  const AgentId above = must(crowd.add(east_above, {.speed = 2, .radius = 0.3}));
  must(crowd.set_goal(below, Goal::at(east_below)));
  must(crowd.set_goal(above, Goal::at(west_above)));
  for (int frame = 0; frame < 240; ++frame) {
    must(crowd.update(0.05));
    const Vec3 low = must(crowd.info(below)).position;
    const Vec3 high = must(crowd.info(above)).position;
    BOOST_REQUIRE(low.y == 8 && low.z == 0 && high.y == 8 && high.z == 3);
  }
  BOOST_TEST((must(crowd.info(below)).state == AgentState::arrived));
  Vector<AgentId> near;
  must(crowd.find_near(west_below, 1, near));
  BOOST_TEST(near.empty());
}

BOOST_AUTO_TEST_CASE(groups_pass_each_other_on_the_stairs_while_a_crate_moves) {
  for (unsigned seed = 0; seed < scenes(4); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const Building building(random);
    const Owned<MeshNavigator> navigator = mesh_of(building);
    Mesh& mesh = navigator->mesh();
    Crowd crowd(*navigator);
    std::vector<AgentId> agents;
    const std::array floors{0U, building.storeys - 1};
    agents.reserve(16);
    for (const unsigned floor : floors)
      for (int row = 0; row < 8; ++row)
        agents.push_back(
            must(crowd.add(building.placed({19.5 + row % 2, 4 + 0.7 * row, Building::storey * floor}),
                           {.speed = 2, .radius = 0.3})));
    must(crowd.set_group_goal(std::span(agents).first(8), Goal::at(building.landing(floors[1]))));
    must(crowd.set_group_goal(std::span(agents).last(8), Goal::at(building.landing(floors[0]))));
    const ShapeId crate = must(mesh.add_obstacle(Shape::circle(building.placed({1, 7, 3}), 0.4).extruded(1)));
    for (int frame = 0; frame < 1600; ++frame) {
      if (frame % 40 == 0) must(mesh.move(crate, building.placed({1, random.between(5, 9), 3.5})));
      mesh.rebuild();
      must(crowd.update(0.05));
      for (std::size_t at = 0; at < agents.size(); ++at) {
        const Vec3 place = must(crowd.info(agents[at])).position;
        BOOST_TEST_REQUIRE(fault_in_walk(building, std::array{place, place}, mesh.settings()) == "");
        for (std::size_t other = 0; other < at; ++other)
          BOOST_REQUIRE(distance(place, must(crowd.info(agents[other])).position) > 0.6 - 1e-6);
      }
    }
    for (std::size_t at = 0; at < agents.size(); ++at) {
      const AgentInfo info = must(crowd.info(agents[at]));
      BOOST_TEST((info.state == AgentState::arrived));
      BOOST_TEST(distance(info.position, building.landing(floors[1 - at / 8])) < 2.5);
    }
  }
}

BOOST_AUTO_TEST_CASE(bad_geometry_and_settings_are_refused_by_name) {
  const Owned<MeshNavigator> navigator = mesh_of(yard_and_deck());
  Mesh& mesh = navigator->mesh();
  const auto triangle_to = [&](Vec3 corner) {
    return mesh.add_geometry(std::array<Vec3, 3>{{{}, {corner.x, 0}, corner}});
  };
  BOOST_TEST(
      is_refused_for(triangle_to({1, std::numeric_limits<double>::quiet_NaN()}), "vertex 2 is not finite"));
  BOOST_TEST(is_refused_for(triangle_to({4000, 4000}), "too large"));
  BOOST_TEST(is_refused_for(triangle_to({1, 1, 1e7}), "heights"));
  BOOST_TEST(is_refused_for(mesh.add_geometry(std::array<Vec3, 2>{}), "multiple of 3"));
  BOOST_TEST(is_refused_for(mesh.add_geometry(std::array<Vec3, 3>{}, std::array{0U, 1U, 3U}), "no vertex 3"));
  BOOST_TEST(is_refused_for(mesh.add_outline(Shape::box({}, {1, 1})), "storeys"));
  BOOST_TEST(is_refused_for(mesh.add_obstacle(Shape::circle({}, 1).extruded(-1)), "height"));
  BOOST_TEST(is_refused_for(mesh.add_obstacle(Shape::circle({1, 1, std::nan("")}, 1)), "heights"));
  BOOST_TEST(!mesh.needs_rebuild());
  BOOST_TEST(is_refused_for(Mesh::check({.level = LevelSettings{.headroom = 0}}), "headroom"));
  BOOST_TEST(is_refused_for(Mesh::check({.level = LevelSettings{.max_step = 2}}), "step"));
  BOOST_TEST(is_refused_for(Mesh::check({.level = LevelSettings{.max_slope = 90}}), "slope"));
}

BOOST_AUTO_TEST_CASE(no_edit_leaves_a_height_that_could_not_be_baked) {
  const Owned<MeshNavigator> navigator = mesh_of(yard_and_deck());
  Mesh& mesh = navigator->mesh();
  const std::array movable{*mesh.add_obstacle(Shape::circle({2, 2}, 1).extruded(1)),
                           *mesh.add_link({.from = {1, 1}, .to = {3, 1}}),
                           *mesh.add_geometry(std::array<Vec3, 3>{{{}, {1, 0}, {1, 1}}})};
  mesh.rebuild();
  for (const double height : {std::nan(""), infinity, -2 * max_magnitude}) {
    BOOST_TEST(is_refused_for(mesh.add_link({.from = {1, 1}, .to = {3, 1, height}}), "height"));
    for (const ShapeId id : movable) BOOST_TEST(is_refused_for(mesh.move(id, {2, 2, height}), "height"));
  }
  const Shape towering = Shape::circle({2, 2, max_magnitude}, 1).extruded(max_magnitude);
  BOOST_TEST(is_refused_for(mesh.add_obstacle(towering), "height"));
  BOOST_TEST(is_refused_for(mesh.reshape(movable[0], towering), "height"));
  BOOST_TEST(!mesh.needs_rebuild());
}

BOOST_AUTO_TEST_SUITE_END()
