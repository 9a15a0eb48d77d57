// Agents on their way, in worlds whose changes they know at once.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;

using namespace cairn;
using namespace cairn::testing;

namespace {

Owned<WaypointNavigator> chain_through(std::initializer_list<Vec3> points) {
  Owned<WaypointNavigator> navigator = must(WaypointNavigator::create(builtin_registry()));
  for (const Vec3 point : points)
    if (const NodeId node = must(navigator->graph().add_node(point)); node > 0)
      must(navigator->graph().add_edge({node - 1, node}));
  return navigator;
}

Owned<MeshNavigator> hall(Vec3 size, MeshSettings settings = {}) {
  Owned<MeshNavigator> navigator = must(MeshNavigator::create(builtin_registry(), settings));
  must(navigator->mesh().add_outline(Shape::box({}, size)));
  navigator->mesh().rebuild();
  return navigator;
}

/// A crowd of one.
struct Loner {
  Loner(Navigator& navigator, Vec3 start, const Goal& goal, const AgentOptions& options = {})
      : crowd(navigator), id(must(crowd.add(start, options))) {
    must(crowd.set_goal(id, goal));
  }

  [[nodiscard]] AgentInfo info() const { return must(crowd.info(id)); }

  /// Returns its events.
  std::string update(double seconds, int times = 1) {
    std::string events;
    for (; times > 0; --times) must(crowd.update(seconds));
    while (const auto event = crowd.poll())
      if (event->agent == id) add_to_list(events, agent_event_names[static_cast<std::size_t>(event->kind)]);
    return events;
  }

  /// From where it stood, to where it stands.
  std::vector<Vec3> stride(double seconds) {
    std::vector<Vec3> line{info().position};
    update(seconds);
    Vector<Vec3> passed;
    must(crowd.stride_of(id, passed));
    line.insert(line.end(), passed.begin(), passed.end());
    BOOST_REQUIRE(stands_at(line.back()));
    return line;
  }

  [[nodiscard]] bool stands_at(Vec3 point) const { return distance(info().position, point) < 2e-3; }

  Crowd crowd;
  AgentId id;
};

template <class Test>
bool holds_along(const std::vector<Vec3>& line, Test test) {
  for (std::size_t at = 1; at < line.size(); ++at)
    for (int sample = 0; sample <= 64; ++sample)
      if (!test(mix(line[at - 1], line[at], sample / 64.0))) return false;
  return true;
}

bool touches_free_cell(const GridPair& pair, Vec3 point) {
  for (const double dx : {-1e-7, 1e-7})
    for (const double dy : {-1e-7, 1e-7})
      if (pair.is_free(
              {static_cast<int>(std::lround(point.x + dx)), static_cast<int>(std::lround(point.y + dy))}))
        return true;
  return false;
}

} // namespace

BOOST_AUTO_TEST_SUITE(following)

BOOST_AUTO_TEST_CASE(a_fast_agent_neither_overshoots_nor_oscillates) {
  const auto navigator = chain_through({{0, 0}, {10, 0}, {10, 10}});
  Loner agent(*navigator, {0, 0}, Goal::node(2), {.speed = 7});
  BOOST_TEST((agent.update(1).empty() && agent.stands_at({7, 0})));
  BOOST_TEST((agent.stride(1) == std::vector<Vec3>{{7, 0}, {10, 0}, {10, 4}}));
  BOOST_TEST((agent.update(1) == "arrived" && agent.stands_at({10, 10})));
  BOOST_TEST((agent.update(1, 5).empty() && agent.stands_at({10, 10}) && agent.info().travelled == 20));
}

BOOST_AUTO_TEST_CASE(arrival_fires_once_when_the_path_ends_within_the_stop_distance) {
  const auto graph = chain_through({{0, 0}, {8, 0}});
  const auto mesh = hall({8, 4});
  for (Navigator* navigator : std::array<Navigator*, 2>{graph.get(), mesh.get()}) {
    Loner agent(*navigator, {0, 0}, Goal::at({10, 0}), {.stop_distance = 2});
    BOOST_TEST((agent.update(0.7, 40) == "arrived" && agent.stands_at({8, 0})));
  }
  BOOST_TEST(Loner(*mesh, {0, 0}, Goal::at({10, 0}), {.stop_distance = 1.9}).update(1, 20) == "unreachable");
  Loner early(*mesh, {0, 1}, Goal::at({7, 1}), {.stop_distance = 2});
  BOOST_TEST((early.update(100) == "arrived" && early.stands_at({5, 1})));
  Loner content(*mesh, {0, 1}, {.point = {30, 1}, .snap = true});
  BOOST_TEST((content.update(100) == "arrived" && content.stands_at({8, 1})));
}

BOOST_AUTO_TEST_CASE(bad_times_and_stale_ids_get_a_clear_result) {
  const auto navigator = hall({10, 10});
  Loner agent(*navigator, {1, 1}, Goal::at({9, 1}), {.speed = 1e100});
  for (const double seconds : {-1.0, infinity, std::nan("")})
    BOOST_TEST(agent.crowd.update(seconds).error().message.starts_with("a time must be"));
  BOOST_TEST((agent.stands_at({1, 1}) && agent.update(1e308) == "arrived" && agent.stands_at({9, 1})));
  BOOST_TEST((!agent.crowd.add({}, {.speed = -1}) && !agent.crowd.set_goal(agent.id, Goal::node(0))));
  BOOST_TEST(!agent.crowd.set_goal(agent.id, Goal::agent(agent.id)));
  must(agent.crowd.remove(agent.id));
  BOOST_TEST(must(agent.crowd.add({2, 2})) != agent.id);
  for (const Result<>& result :
       {agent.crowd.remove(agent.id), agent.crowd.stop(agent.id), agent.crowd.place(0, {})})
    BOOST_TEST(result.error().message.starts_with("the crowd has no agent"));
}

BOOST_AUTO_TEST_CASE(it_replans_only_for_changes_that_matter) {
  const auto navigator = must(GridNavigator::create(builtin_registry(), 40, 40));
  Grid& grid = navigator->grid();
  must(grid.set_blocked({20, 0, 1, 5}, true));
  must(grid.set_blocked({39, 39}, true));
  Loner agent(*navigator, {0, 0}, Goal::at({30, 0}));
  BOOST_TEST(agent.update(1, 3) == "");
  must(grid.set_blocked({5, 30, 3, 3}, true));
  must(grid.set_blocked({0, 0}, true));
  must(grid.set_blocked({39, 39}, false));
  BOOST_TEST(agent.update(1) == "");
  must(grid.set_blocked({20, 5, 1, 3}, true));
  BOOST_TEST(agent.update(1) == "blocked, replanned");
  const double around = agent.info().distance_left;
  must(grid.set_blocked({20, 0, 1, 8}, false));
  BOOST_TEST((agent.update(0) == "replanned" && agent.info().distance_left < around - 1));
  must(grid.set_blocked({20, 0, 1, 40}, true));
  BOOST_TEST(agent.update(1) == "blocked, unreachable");
  must(grid.set_blocked({30, 30}, true));
  BOOST_TEST(agent.update(1, 3) == "");
  must(grid.set_blocked({20, 20}, false));
  BOOST_TEST((agent.update(1, 100) == "replanned, arrived" && agent.stands_at({30, 0})));
}

BOOST_AUTO_TEST_CASE(an_agent_keeps_to_its_edge_and_turns_back_when_that_goes) {
  const auto navigator = chain_through({{0, 0}, {10, 0}, {5, 5}, {5, -5}});
  WaypointGraph& graph = navigator->graph();
  Loner agent(*navigator, {0, 0}, Goal::node(1));
  agent.update(5);
  must(agent.crowd.set_goal(agent.id, Goal::node(3))); // The edge to it crosses this one just here.
  BOOST_TEST((agent.update(4).empty() && agent.stands_at({9, 0})));
  must(graph.remove_edge(0, 1));
  BOOST_TEST((agent.update(1, 2) == "blocked, unreachable" && agent.stands_at({9, 0})));
  must(graph.add_edge({0, 3}));
  BOOST_TEST((agent.stride(100) == std::vector<Vec3>{{9, 0}, {0, 0}, {5, -5}}));
}

BOOST_AUTO_TEST_CASE(a_goal_can_be_a_moving_node_or_another_agent) {
  const auto graph = chain_through({{0, 0}, {10, 0}, {20, 0}});
  Loner rider(*graph, {0, 0}, Goal::node(2));
  for (int step = 1; step <= 15; ++step) {
    must(graph->graph().move_node(2, {20, 1.0 * step}));
    rider.update(1);
  }
  BOOST_TEST((rider.update(1, 30) == "arrived" && rider.stands_at({20, 15})));

  const auto mesh = hall({100, 100});
  Loner hound(*mesh, {1, 1}, Goal::at({}), {.speed = 2, .stop_distance = 1});
  const AgentId hare = must(hound.crowd.add({20, 1}));
  must(hound.crowd.set_goal(hare, Goal::at({20, 90})));
  must(hound.crowd.set_goal(hound.id, {.kind = Goal::Kind::agent, .id = hare, .keep = true}));
  hound.update(0.1, 200);
  BOOST_TEST(distance(hound.info().position, must(hound.crowd.info(hare)).position) < 1.2);
  hound.update(0.1, 800);
  BOOST_TEST((hound.update(0.1, 10).empty() && hound.stands_at({20, 89})));
  must(hound.crowd.place(hare, {90, 90}));
  hound.update(0.1);
  must(hound.crowd.remove(hare));
  BOOST_TEST(hound.update(0.1, 5) == "unreachable");
}

BOOST_AUTO_TEST_CASE(a_way_out_that_was_chosen_before_an_edit_is_chosen_again) {
  for (int edit_frame = 0; edit_frame < 40; ++edit_frame) {
    const Owned<MeshNavigator> navigator = hall({40, 10}, {.chunk_size = 2});
    Mesh& mesh = navigator->mesh();
    const ShapeId crate = must(mesh.add_obstacle(Shape::box({4, 4}, {6, 6})));
    mesh.rebuild();
    Crowd crowd(*navigator);
    must(crowd.set_budget(Budget(24))); // So little that a search may wait a frame for its first step.
    AgentId last = 0;
    for (const Vec3 start : {Vec3{1, 1}, Vec3{5.8, 5}})
      must(crowd.set_goal(last = must(crowd.add(start)), Goal::at({39, 5})));
    for (int frame = 0; frame < edit_frame; ++frame) must(crowd.update(0));
    must(mesh.reshape(crate, Shape::box({5.85, 1}, {5.95, 9})));
    mesh.rebuild();
    for (int frame = 0; frame < 200; ++frame) must(crowd.update(0));
    Vector<Vec3> way;
    must(crowd.path_of(last, way));
    BOOST_TEST(mesh.is_clear(way), "after an edit in frame " << edit_frame);
  }
}

BOOST_AUTO_TEST_CASE(a_link_is_walked_to_its_end_and_speed_is_on_the_ground) {
  const auto navigator = hall({30, 5}, {.y_scale = 0.5});
  Mesh& mesh = navigator->mesh();
  must(mesh.add_obstacle(Shape::box({10, -1}, {20, 6})));
  const ShapeId link = must(mesh.add_link({{10, 1}, {20, 1}}));
  mesh.rebuild();
  Loner agent(*navigator, {10, 0}, Goal::at({25, 1}));
  BOOST_TEST((agent.update(4).empty() && agent.stands_at({12, 1})));
  must(mesh.remove(link));
  mesh.rebuild();
  BOOST_TEST((agent.update(1, 20) == "replanned, arrived" && agent.stands_at({25, 1})));
}

BOOST_AUTO_TEST_CASE(a_replan_beside_a_wall_of_no_thickness_keeps_the_side) {
  for (const double flip : {1.0, -1.0}) {
    const auto navigator = hall({20, 20});
    must(navigator->mesh().add_obstacle(Shape::wall({5, 10}, {15, 10})));
    for (const double x : {5, 15})
      must(navigator->mesh().add_obstacle(Shape::wall({x, 10}, {x, 10 - 10 * flip})));
    navigator->mesh().rebuild();
    Loner agent(*navigator, {4, 10 - flip}, Goal::at({16, 10 - flip}));
    for (int step = 0; step < 20; ++step) {
      must(agent.crowd.set_goal(agent.id, Goal::at({16, 10 - flip})));
      agent.update(1);
    }
    BOOST_TEST(agent.stands_at({16, 10 - flip}));
  }
}

BOOST_AUTO_TEST_CASE(the_budget_is_kept_and_a_long_search_holds_up_nobody) {
  const auto navigator = must(GridNavigator::create(builtin_registry(), 120, 120, {.search = "dijkstra"}));
  Loner far(*navigator, {0, 0}, Goal::at({119, 119}));
  must(far.crowd.set_budget(Budget(800)));
  std::vector<AgentId> others;
  for (int row = 0; row < 100; ++row) {
    others.push_back(must(far.crowd.add({50, 1.0 * row})));
    must(far.crowd.set_goal(others.back(), Goal::at({52, 1.0 * row})));
  }
  int frames = 0;
  for (; far.info().state == AgentState::planning; ++frames) {
    far.update(0);
    BOOST_TEST_REQUIRE(far.crowd.stats().work <= 2 * 800U);
    if (frames == 16) BOOST_TEST((must(far.crowd.info(others.back())).state == AgentState::walking));
  }
  BOOST_TEST((frames > 18 && frames < 30));

  must(far.crowd.set_goal(far.id, Goal::at({119, 118})));
  for (int frame = 0; frame < 8; ++frame) {
    must(navigator->grid().set_blocked({100, 3}, frame % 2 == 0));
    far.update(0);
  }
  BOOST_TEST((far.info().state == AgentState::walking), "a world that never rests starved the search");
}

BOOST_AUTO_TEST_CASE(a_goal_that_is_set_in_every_frame_costs_no_progress) {
  const auto navigator = must(GridNavigator::create(builtin_registry(), 128, 128, {.cache = "none"}));
  must(navigator->grid().set_blocked({64, 0, 1, 126}, true));
  must(navigator->grid().set_cost({0, 127}, 2));
  const auto frames_to_arrive = [&](auto goal_in) {
    Loner agent(*navigator, {10, 5}, Goal::at({120, 5}), {.speed = 60});
    must(agent.crowd.set_budget(Budget(2000)));
    int frame = 0;
    for (; frame < 2000 && agent.info().state != AgentState::arrived; ++frame) {
      if (const std::optional<Vec3> goal = goal_in(frame))
        must(agent.crowd.set_goal(agent.id, Goal::at(*goal)));
      agent.update(1.0 / 60);
    }
    return frame;
  };
  const int told_once = frames_to_arrive([](int /*frame*/) { return std::nullopt; });
  BOOST_TEST(told_once < 320);
  BOOST_TEST(frames_to_arrive([](int /*frame*/) { return Vec3{120, 5}; }) == told_once);
  BOOST_TEST(frames_to_arrive([](int frame) { return Vec3{120, 5 + std::min(frame, 200) * 0.01}; }) <=
             told_once + 2);
}

BOOST_AUTO_TEST_CASE(a_curve_is_finished_however_often_its_goal_is_set) {
  const auto graph = chain_through({{0, 0}, {100, 0}, {100, 100}});
  const auto mesh = hall({120, 120});
  must(mesh->mesh().add_obstacle(Shape::box({0, 20}, {99, 120})));
  mesh->mesh().rebuild();
  for (const Plugin& plugin : plugins_of(Smoother::interface_name)) {
    const Owned<Smoother> curve = must(graph->make_smoother(plugin.name));
    for (Navigator* navigator : std::array<Navigator*, 2>{graph.get(), mesh.get()})
      for (const int period : {1, 6, 20})
        for (const double drift : {0.0, 0.01}) {
          Loner agent(*navigator, {0, 0}, Goal::at({100, 100}), {.speed = 60, .smoother = curve.get()});
          for (int frame = 0; frame < 240 && agent.info().state != AgentState::arrived; ++frame) {
            if (frame % period == 0)
              must(agent.crowd.set_goal(agent.id, Goal::at({100, 100 - drift * frame})));
            agent.update(1.0 / 60);
          }
          BOOST_TEST((agent.info().state == AgentState::arrived),
                     plugin.name << ", period " << period << ", drift " << drift);
        }
  }
}

BOOST_AUTO_TEST_CASE(an_agent_that_is_hemmed_in_leaves_along_the_slot_or_stays) {
  const auto navigator = hall({40, 40}, {.radius = 0.5});
  Mesh& mesh = navigator->mesh();
  const std::array<Box, 2> walls{{{{10, 20.2}, {30, 20.6}}, {{12, 10}, {28, 19.8}}}};
  for (const Box& box : walls) must(mesh.add_obstacle(Shape::box(box.low, box.high)));
  mesh.rebuild();
  Loner agent(*navigator, {19, 20}, Goal::at({19, 30}), {.speed = 100});
  const auto is_outside = [&](Vec3 point) {
    return std::ranges::none_of(walls, [&](const Box& box) {
      return Box{box.low + Vec3{1e-3, 1e-3}, box.high - Vec3{1e-3, 1e-3}}.contains(point);
    });
  };
  BOOST_TEST((holds_along(agent.stride(1), is_outside) && agent.stands_at({19, 30})));

  for (const double x : {17, 21}) must(mesh.add_permanent_obstacle(Shape::wall({x, 19}, {x, 20.4})));
  mesh.rebuild();
  Loner prisoner(*navigator, {19, 20}, Goal::at({19, 30}));
  BOOST_TEST((prisoner.update(1, 3) == "unreachable" && prisoner.stands_at({19, 20})));
}

BOOST_AUTO_TEST_CASE(no_step_from_outside_the_boxes_ends_inside_one) {
  const char* rounds = std::getenv("CAIRN_TEST_ROUNDS");
  int escapes = 0;
  for (std::uint64_t seed = 0; seed < 4 * (rounds != nullptr ? std::stoul(rounds) : 1); ++seed) {
    Random random(seed);
    const auto anywhere = [&] { return Vec3{random.between(2, 38), random.between(2, 38)}; };
    const auto navigator = hall({40, 40}, {.radius = seed % 4 == 3 ? 0 : 0.5});
    Mesh& mesh = navigator->mesh();
    std::vector<std::pair<ShapeId, Box>> boxes(25);
    const auto random_box = [&] {
      const Vec3 low = anywhere();
      return Box{low, low + Vec3{random.between(1, 6), random.between(1, 6)}};
    };
    for (auto& [id, box] : boxes)
      box = random_box(), id = must(mesh.add_obstacle(Shape::box(box.low, box.high)));
    const auto is_in_a_box = [&](Vec3 point, double depth) {
      return std::ranges::any_of(boxes, [&](const auto& entry) {
        return Box{entry.second.low + Vec3{depth, depth}, entry.second.high - Vec3{depth, depth}}.contains(
            point);
      });
    };
    Crowd crowd(*navigator);
    must(crowd.set_budget(Budget(seed % 2 == 0 ? 100 : 2000)));
    std::vector<std::pair<AgentId, Vec3>> agents(20);
    for (auto& [id, position] : agents)
      id = must(crowd.add(position = anywhere(), {.speed = random.between(0.3, 4)}));
    for (int step = 0; step < 500; ++step) {
      auto& [moved, box] = boxes[random.below(boxes.size())];
      box = random_box();
      must(mesh.reshape(moved, Shape::box(box.low, box.high)));
      mesh.rebuild();
      must(crowd.update(1));
      for (auto& [id, position] : agents) {
        const AgentInfo info = must(crowd.info(id));
        BOOST_TEST_REQUIRE((is_in_a_box(position, -2e-3) || !is_in_a_box(info.position, 2e-3)),
                           "seed " << seed << ", step " << step);
        escapes += !mesh.is_walkable(position) && mesh.is_walkable(info.position) ? 1 : 0;
        position = info.position;
        if (info.state != AgentState::walking && info.state != AgentState::planning)
          must(crowd.set_goal(id, {.point = anywhere(), .snap = true}));
      }
    }
  }
  BOOST_TEST(escapes > 100);
}

BOOST_AUTO_TEST_CASE(on_a_changing_grid_no_wall_is_crossed_and_each_reachable_goal_is_reached) {
  const Owned<Smoother> curve = must(builtin_registry().create<Smoother>("catmull-rom", {}));
  for (std::uint64_t seed = 0; seed < 120; ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      GridPair pair(seed, 16, 14);
      pair.set_rules({static_cast<Diagonal>(seed % 4)});
      pair.clutter(0.2);
      const Cell goal = pair.cell();
      const Cell start = pair.cell();
      pair.set_blocked({start.x, start.y}, false);
      Loner agent(*pair.navigator, centre_of(start), Goal::at(centre_of(goal) + Vec3{0.3, -0.2}),
                  {.smoother = seed % 3 == 0 ? curve.get() : nullptr, .any_angle = seed % 5 < 2});
      must(agent.crowd.set_budget(Budget(seed % 2 == 0 ? 10'000 : 40)));
      for (int frame = 0; frame < 160; ++frame) {
        const Vec3 here = agent.info().position;
        const CellRect area = pair.area(3);
        const Box box{{area.x - 0.6, area.y - 0.6}, {area.x + area.width - 0.4, area.y + area.height - 0.4}};
        if (frame < 40 && !box.contains(here)) pair.set_blocked(area, pair.random.chance(0.35));
        const std::vector<Vec3> line = agent.stride(pair.random.between(0, frame < 40 ? 0.6 : 3));
        BOOST_TEST_REQUIRE(holds_along(line, [&](Vec3 point) { return touches_free_cell(pair, point); }));
      }
      const bool reachable =
          pair.costs_from(*cell_under(pair.grid, agent.info().position))[pair.grid.node_of(goal)] < infinity;
      BOOST_TEST((agent.info().state == (reachable ? AgentState::arrived : AgentState::unreachable) ||
                  agent.stands_at(centre_of(goal) + Vec3{0.3, -0.2})));
    }
}

BOOST_AUTO_TEST_CASE(on_a_changing_graph_the_way_left_is_always_the_shortest) {
  int checked = 0;
  for (std::uint64_t seed = 0; seed < 200; seed += 5) BOOST_TEST_CONTEXT("seed " << seed) {
      GraphPair pair(seed + 1, {}, 40); // These seeds have costs that follow distance.
      const NodeId goal = pair.node();
      Loner agent(*pair.navigator, pair.model.nodes[pair.node()], Goal::node(goal));
      for (int frame = 0; frame < 60 && agent.info().state != AgentState::arrived; ++frame) {
        pair.edit();
        agent.update(0.3);
        Vector<Vec3> way;
        must(agent.crowd.path_of(agent.id, way));
        if (way.size() < 2) continue;
        const double beyond = agent.info().distance_left - distance(way[0], way[1]);
        const auto is_next = [&](const auto& node) { return node.second == way[1]; };
        if (std::ranges::none_of(pair.model.nodes, is_next)) continue; // It is still making for the graph.
        ++checked;
        BOOST_TEST_REQUIRE(std::ranges::any_of(pair.model.nodes, [&](const auto& node) {
          return is_next(node) && close(pair.model.shortest(node.first, goal), beyond);
        }));
      }
    }
  BOOST_TEST(checked > 500);
}

BOOST_AUTO_TEST_CASE(on_a_changing_mesh_no_wall_is_crossed_and_the_trail_repeats) {
  const Owned<Smoother> curve = must(builtin_registry().create<Smoother>("bezier-quadratic", {}));
  const auto play = [&](std::uint64_t seed) {
    Random random(seed);
    TileScene scene(random, false, seed % 2 == 0);
    scene.boxes.resize(7);
    scene.boxes.back() = scene.boxes.front();
    scene.update();
    const auto navigator = hall({10, 10}, {.radius = scene.radius()});
    std::vector<ShapeId> ids;
    ids.reserve(scene.boxes.size());
    for (const Box& box : scene.boxes)
      ids.push_back(must(navigator->mesh().add_obstacle(Shape::box(box.low, box.high))));
    navigator->mesh().rebuild();
    const Vec3 goal{random.below(10) + 0.5, random.below(10) + 0.5};
    Loner agent(*navigator, *navigator->mesh().random_point(seed), Goal::at(goal),
                {.smoother = seed % 3 == 0 ? curve.get() : nullptr});
    must(agent.crowd.set_budget(Budget(seed % 4 < 2 ? 10'000 : 30)));
    std::vector<Vec3> trail;
    for (int frame = 0; frame < 90; ++frame) {
      const Box box = TileScene::random_box(random);
      if (frame < 30 && distance(box.nearest(agent.info().position), agent.info().position) > 0.5) {
        const std::size_t moved = random.below(ids.size());
        scene.boxes[moved] = box;
        scene.update();
        must(navigator->mesh().reshape(ids[moved], Shape::box(box.low, box.high)));
        navigator->mesh().rebuild();
      }
      const std::vector<Vec3> line = agent.stride(frame < 30 ? 0.3 : 2);
      BOOST_TEST_REQUIRE(holds_along(line, [&](Vec3 point) { return scene.is_near_free(point, 3e-3); }));
      trail.insert(trail.end(), line.begin(), line.end());
    }
    if (!agent.stands_at(goal)) {
      const Vec3 tile{std::floor(agent.info().position.x) + 0.5, std::floor(agent.info().position.y) + 0.5};
      BOOST_TEST((agent.info().state == AgentState::unreachable));
      BOOST_TEST((!scene.is_near_free(goal, 0) || !scene.is_near_free(tile, 0) ||
                  scene.cost(tile, goal) == infinity));
    }
    return trail;
  };
  for (std::uint64_t seed = 0; seed < 60; ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      const std::vector<Vec3> trail = play(seed);
      if (seed < 6) BOOST_TEST((trail == play(seed)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
