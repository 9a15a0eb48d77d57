// Queries in slices: they answer as whole ones do, also while the world is edited.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;
import cairn.testing.walls;

using namespace cairn;
using namespace cairn::testing;

namespace {

struct Answer {
  Status status = Status::in_progress;
  Path path;
  int restarts = 0;
  int slices = 0;
};

Answer in_slices(Navigator& navigator, const Request& request, std::uint64_t work,
                 const std::function<void()>& between = {}) {
  Finder finder(navigator);
  finder.start(request);
  Answer answer;
  for (; answer.status == Status::in_progress; ++answer.slices) {
    if (between && answer.slices > 0) between();
    Budget slice(work);
    answer.path = Path(); // A caller need not bring the same one.
    answer.status = navigator.step(finder, slice, answer.path);
  }
  answer.restarts = finder.restarts();
  return answer;
}

Answer at_once(Navigator& navigator, Request request) {
  Answer answer;
  request.cached = false;
  answer.status = Finder(navigator).find(request, answer.path);
  return answer;
}

Request with_any_options(Random& random, Vec3 from, Vec3 to, const Smoother& smoother) {
  const auto end = [&](Vec3 point) {
    const std::uint32_t kind = random.below(4);
    return kind == 0 ? End::at(point) : kind == 1 ? End::near_node(point) : End::near(point);
  };
  return {.start = end(from),
          .goal = end(to),
          .smoother = random.chance(0.4) ? &smoother : nullptr,
          .approach = random.chance(0.2),
          .partial = random.chance(0.6),
          .any_angle = random.chance(0.5),
          .from_blocked = random.chance(0.2),
          .filter = tastes[random.chance(0.6) ? 0 : random.below(tastes.size())].filter(),
          .cached = false};
}

/// A world, a random place in or beside it, and a random edit.
struct Playground {
  Navigator& navigator;
  Random& random;
  std::function<Vec3()> place;
  std::function<void()> edit;
};

void for_each_grid(const std::function<void(Playground)>& play) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const std::array<std::string_view, 3> searches{"auto", "astar",
                                                   seed % 4 == 0 ? "astar-hash" : "dijkstra"};
    GridPair pair(seed, 70, 50, {searches[seed % 3]});
    if (seed % 4 == 1)
      pair.set_rules({static_cast<Diagonal>(pair.below(4)), pair.random.chance(0.5) ? 0.7 : 1.5});
    pair.clutter(pair.random.between(0.1, 0.5));
    const auto edit = [&] {
      const std::uint32_t kind = pair.random.below(seed % 2 == 0 ? 2 : 5);
      if (kind < 2) return pair.set_blocked(pair.area(3), kind == 0);
      if (kind == 2) return must(pair.grid.set_tags(pair.area(6), random_tags(pair.random)));
      pair.set_cost(pair.area(6), kind == 3 ? 3 : pair.random.chance(0.9) ? 1 : 0.5);
    };
    for (int count = 0; count < 20; ++count) edit();
    if (seed % 6 == 0) pair.navigator->prepare();
    play({*pair.navigator, pair.random,
          [&] { return Vec3{pair.random.between(-3, 73), pair.random.between(-3, 53)}; }, edit});
  }
}

void for_each_graph(const std::function<void(Playground)>& play) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::array<std::string_view, 4> searches{"astar", "landmarks", "hierarchy", "goal-bounds"};
    GraphPair pair(seed, {.search = searches[seed % 4], .spatial = seed % 3 == 0 ? "scan" : "grid"}, 150);
    for (int count = 0; count < 40; ++count) retag_an_edge(pair);
    pair.navigator->prepare();
    play({*pair.navigator, pair.random, [&] { return pair.point(12); },
          [&] { pair.random.chance(0.9) ? pair.edit() : retag_an_edge(pair); }});
  }
}

void for_each_mesh(const std::function<void(Playground)>& play) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const auto navigator = new_mesh({.chunk_size = 8});
    Mesh& mesh = navigator->mesh();
    must(mesh.add_outline(Shape::box({}, {80, 80})));
    must(mesh.add_obstacle(Shape::box({60, 0}, {61, 80})));
    const auto place = [&] { return Vec3{random.between(-5, 85), random.between(-5, 85)}; };
    std::vector<ShapeId> boxes;
    const auto add_box = [&] {
      const Vec3 corner = place();
      boxes.push_back(must(mesh.add_obstacle(Shape::box(corner, corner + Vec3{4, 3}))));
    };
    while (boxes.size() < 150) add_box();
    mesh.rebuild();
    if (seed % 2 == 0) navigator->prepare();
    play({*navigator, random, place, [&] {
            if (random.chance(0.8)) {
              add_box();
            } else {
              must(mesh.remove(boxes.front()));
              boxes.erase(boxes.begin());
            }
            mesh.rebuild();
          }});
  }
}

void check_that_slices_change_nothing(const Playground& game) {
  const Owned<Smoother> smoother = must(game.navigator.make_smoother("catmull-rom"));
  for (int query = 0; query < 15; ++query) {
    const Request request = with_any_options(game.random, game.place(), game.place(), *smoother);
    const Answer whole = at_once(game.navigator, request);
    const Answer sliced = in_slices(game.navigator, request, 1 + game.random.below(60));
    BOOST_TEST_REQUIRE((sliced.status == whole.status && close(sliced.path.cost, whole.path.cost)));
    // Between the two, the writer may have prepared another search, which breaks ties in its own way.
    if (sliced.path.nodes == whole.path.nodes) BOOST_TEST((sliced.path.points == whole.path.points));
    game.edit();
  }
}

/// Returns how many answers came after edits and with no restart.
int check_answers_under_edits(const Playground& game) {
  const Owned<Smoother> smoother = must(game.navigator.make_smoother("bezier-quadratic"));
  int undisturbed = 0;
  for (int query = 0; query < 25; ++query) {
    const Request request = with_any_options(game.random, game.place(), game.place(), *smoother);
    const std::uint64_t version = game.navigator.world().version();
    const Answer sliced = in_slices(game.navigator, request, 5 + game.random.below(100), [&] {
      if (game.random.chance(0.3)) game.edit();
    });
    if (sliced.status == Status::world_changed_too_often) continue;
    const Answer fresh = at_once(game.navigator, request);
    BOOST_TEST_REQUIRE((sliced.status == fresh.status),
                       describe(sliced.status).name << " for " << describe(fresh.status).name << " on a "
                                                    << kind_name(game.navigator.world().kind()));
    if (!has_path(fresh.status)) continue;
    BOOST_TEST_REQUIRE(close(sliced.path.cost, fresh.path.cost, 1e-6),
                       sliced.path.cost << " for " << fresh.path.cost);
    BOOST_TEST((sliced.path.entry == fresh.path.entry && distance(sliced.path.exit, fresh.path.exit) < 1e-3));
    const World& world = game.navigator.world();
    const bool only_on_ground = !request.approach && !request.from_blocked;
    for (std::size_t at = 1; only_on_ground && at < sliced.path.points.size(); ++at)
      BOOST_TEST_REQUIRE(world.line_of_sight(sliced.path.points[at - 1], sliced.path.points[at],
                                             world.applying(request.filter)));
    undisturbed += version != world.version() && sliced.restarts == 0 ? 1 : 0;
  }
  return undisturbed;
}

std::vector<std::vector<Vec3>> polygons_of(const Mesh& mesh) {
  std::vector<std::vector<Vec3>> polygons;
  mesh.for_each_polygon([&](auto corners) { polygons.emplace_back(corners.begin(), corners.end()); });
  return polygons;
}

} // namespace

BOOST_AUTO_TEST_SUITE(slices)

BOOST_AUTO_TEST_CASE(sliced_answers_equal_unsliced_ones) {
  for (const auto for_each : {for_each_grid, for_each_graph, for_each_mesh})
    for_each(check_that_slices_change_nothing);
}

BOOST_AUTO_TEST_CASE(an_answer_is_right_for_the_world_as_it_is_at_the_end) {
  for (const auto for_each : {for_each_grid, for_each_graph, for_each_mesh}) {
    int undisturbed = 0;
    for_each([&](const Playground& game) { undisturbed += check_answers_under_edits(game); });
    BOOST_TEST(undisturbed > 10);
  }
}

BOOST_AUTO_TEST_CASE(an_edit_that_cannot_change_the_answer_restarts_nothing) {
  for (const std::string_view search : {"dijkstra", "astar", "astar-hash", "jps", "jps-plus"}) {
    GridPair pair(1, 200, 200, {search});
    pair.clutter(0.1);
    for (const CellRect open : {CellRect{0, 0, 1, 100}, {0, 99, 100, 1}}) pair.set_blocked(open, false);
    // Dijkstra's algorithm passes this cell, and A* does not. Jumps must keep well away.
    const Cell far = search == "dijkstra" || search == "astar" ? Cell{100, 3} : Cell{190, 190};
    pair.navigator->prepare();
    bool closed = false;
    const Answer answer = in_slices(*pair.navigator, {End::at({}), End::at({99, 99})}, 20,
                                    [&] { pair.set_blocked({far.x, far.y}, closed = !closed); });
    BOOST_TEST((answer.status == Status::success && answer.restarts == 0 && answer.slices > 3),
               search << ", " << answer.slices);
    BOOST_TEST(close(answer.path.cost, pair.costs_from({})[pair.grid.node_of({99, 99})]));
  }
}

BOOST_AUTO_TEST_CASE(a_far_edge_that_gets_cheaper_restarts_no_search_of_a_graph) {
  for (const std::string_view search : {"astar", "astar-list", "landmarks", "hierarchy", "goal-bounds"}) {
    const auto navigator = must(WaypointNavigator::create(builtin_registry(), {.search = search}));
    WaypointGraph& chain = navigator->graph();
    for (NodeId node = 0; node < 300; ++node) {
      must(chain.add_node({1.0 * node, 0}));
      if (node > 0) must(chain.add_edge({.from = node - 1, .to = node, .cost = 1.5}));
    }
    must(chain.add_edge({.from = 0, .to = 1, .cost = 1}));
    navigator->prepare();
    NodeId far = 299;
    const Answer answer = in_slices(*navigator, {End::node(1), End::node(41)}, 1, [&] {
      must(chain.add_edge({far - 2, far}));
      far -= 2;
      navigator->prepare();
    });
    BOOST_TEST((answer.path.cost == 60 && answer.restarts == 0 && answer.slices > 3), search);
  }
}

BOOST_AUTO_TEST_CASE(a_road_that_lowers_the_least_cost_is_found_without_a_restart) {
  GridPair pair(1, 60, 60, {"astar"});
  int slices = 0;
  const Answer answer = in_slices(*pair.navigator, {End::at({0, 5}), End::at({59, 5})}, 5, [&] {
    if (++slices == 5) pair.set_cost({0, 0, 60, 1}, 0.1);
  });
  BOOST_TEST(
      (answer.restarts == 0 && close(answer.path.cost, pair.costs_from({0, 5})[pair.grid.node_of({59, 5})])));
}

BOOST_AUTO_TEST_CASE(a_door_that_opens_behind_a_search_is_found_without_a_restart) {
  GridPair pair(1, 60, 60, {"astar"});
  pair.set_blocked({30, 0, 1, 59}, true);
  int slices = 0;
  const Answer answer = in_slices(*pair.navigator, {End::at({25, 0}), End::at({35, 0})}, 100, [&] {
    if (++slices == 10) pair.set_blocked({30, 0}, false);
  });
  BOOST_TEST((answer.status == Status::success && answer.restarts == 0 && answer.path.cost == 10));
}

BOOST_AUTO_TEST_CASE(an_index_that_is_built_in_slices_follows_the_edits_made_meanwhile) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    GraphPair pair(seed, {.search = "astar", .spatial = seed < 3 ? "grid" : "rtree"}, 1100);
    int slices = 0;
    for (Budget slice(0); !pair.navigator->admit({End::at({}), End::at({})}, slice = Budget(1000)); ++slices)
      for (int edit = 0; edit < 5; ++edit) pair.edit();
    BOOST_TEST(slices > 10);
    for (int query = 0; query < 10; ++query)
      BOOST_TEST(pair.fault_in_query({End::near(pair.point(12)), End::near(pair.point(12))}) == "");
  }
}

BOOST_AUTO_TEST_CASE(labels_never_part_what_is_joined_while_they_are_repaired_under_edits) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    GridPair pair(seed, 30, 30);
    pair.clutter(0.5);
    for (int round = 0; round < 60; ++round) {
      pair.grid.begin_label_repair({});
      Budget slice(20);
      pair.grid.repair_labels(slice);
      if (pair.random.chance(0.5)) pair.set_blocked(pair.area(3), pair.random.chance(0.5));
      const Cell start = pair.cell();
      const std::vector<double> costs = pair.costs_from(start);
      for (NodeId node = 0; pair.is_free(start) && node < costs.size(); ++node) {
        if (!pair.is_free(pair.grid.cell_of(node))) continue;
        const bool may = pair.grid.may_reach({{}, pair.grid.node_of(start)}, {{}, node});
        BOOST_TEST_REQUIRE((costs[node] < infinity ? may : !may || !pair.grid.labels().exact()));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_graph_counts_its_parts_from_what_was_removed) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    GraphPair pair(seed, {}, 40);
    for (int round = 0; round < 80; ++round) {
      for (std::uint32_t edits = pair.random.below(6); edits > 0; --edits) pair.edit();
      if (Budget slice(pair.random.below(30)); pair.random.chance(0.2)) {
        pair.graph.begin_label_repair({{}, pair.node()});
        pair.graph.repair_labels(slice);
        BOOST_TEST_REQUIRE(pair.fault_in_query({End::node(pair.node()), End::node(pair.node())}) == "");
        continue;
      }
      ComponentLabels parts(Memory{});
      while (parts.size() < pair.graph.node_limit()) parts.make();
      for (const auto& [from, ways] : pair.model.ways)
        for (const auto& way : ways) parts.merge(from, way.to);
      const auto roots = std::ranges::count_if(
          pair.model.nodes, [&](const auto& node) { return parts.root(node.first) == node.first; });
      BOOST_TEST_REQUIRE(pair.graph.label_components() == static_cast<std::size_t>(roots));
      const NodeId some = pair.node();
      for (const auto& node : pair.model.nodes)
        BOOST_TEST_REQUIRE(pair.graph.may_connect(some, node.first) ==
                           (parts.root(some) == parts.root(node.first)));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_mesh_that_is_laid_out_in_slices_follows_the_edits_made_meanwhile) {
  const auto navigator = new_mesh();
  Mesh& mesh = navigator->mesh();
  must(mesh.add_outline(Shape::box({}, {200, 200})));
  std::vector<ShapeId> boxes;
  const auto add_box = [&](int place) {
    const Vec3 corner = centre_of({place % 50, place / 50}) * 4;
    boxes.push_back(must(mesh.add_obstacle(Shape::box(corner, corner + Vec3{2, 1}))));
  };
  for (int place = 0; place < 1200; ++place) add_box(place);
  int slices = 0;
  for (; !mesh.rebuild(Budget(1)) && mesh.chunk_count() == 0; ++slices) {
    for (const int gone : {slices, 1199 - slices}) must(mesh.remove(boxes[static_cast<std::size_t>(gone)]));
    add_box(1200 + slices);
  }
  mesh.rebuild();
  BOOST_TEST(slices >= 4);
  BOOST_TEST(close(mesh.area(), 200 * 200 - 2 * (1200 - slices)));
}

BOOST_AUTO_TEST_CASE(a_crowded_chunk_that_is_built_in_slices_equals_a_whole_one) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    Mesh whole({.radius = 0.1 * static_cast<double>(seed % 2), .chunk_size = 64}, {});
    std::vector<Vec3> triangles;
    for (int place = 0; place < 400; ++place)
      for (const Vec3 corner : {Vec3{0, 0}, Vec3{7, 1}, Vec3{1, 7}})
        triangles.push_back(centre_of({place % 20, place / 20}) * 3 + corner);
    must(whole.add_triangles(triangles));
    for (int added = 0; added < 300; ++added) {
      const double scatter = added % 2 == 0 ? 8 : 50;
      const Shape shape = Shape::circle({5 + random.between(0, scatter), 5 + random.between(0, scatter)}, 2);
      if (added % 3 == 0) must(whole.add_permanent_obstacle(shape));
      if (added % 3 == 1) must(whole.add_obstacle(shape));
      if (added % 3 == 2) must(whole.add_area(shape, 2 + added % 2));
    }
    Mesh sliced(whole.settings(), {});
    Mesh copy(whole.settings(), {});
    must(sliced.assign(whole));
    whole.rebuild();
    int slices = 0;
    for (; !sliced.rebuild(Budget(1)); ++slices) {
      if (slices % 16 != 1) continue;
      must(copy.assign(sliced));
      copy.rebuild();
      BOOST_TEST_REQUIRE((polygons_of(copy) == polygons_of(whole)));
    }
    BOOST_TEST((slices > 30 && whole.chunk_count() <= 9), slices);
    BOOST_TEST((polygons_of(sliced) == polygons_of(whole)));
  }
}

BOOST_AUTO_TEST_CASE(a_crowded_chunk_gets_built_though_it_is_edited_in_every_frame) {
  Mesh mesh({.chunk_size = 128}, {});
  must(mesh.add_outline(Shape::box({1, 1}, {101, 101})));
  const auto box_at = [](int place) {
    const Vec3 corner = centre_of({place % 24, place / 24}) * 4 + Vec3{2, 2};
    return Shape::box(corner, corner + Vec3{1, 1});
  };
  for (int place = 0; place < 400; ++place) must(mesh.add_obstacle(box_at(place)));
  mesh.rebuild();
  int shown = 0;
  for (int place = 400; place < 500; ++place) {
    must(mesh.add_obstacle(box_at(place)));
    BOOST_TEST_REQUIRE(!mesh.rebuild(Budget(1)));
    shown += static_cast<int>(mesh.changed_chunks().size());
    BOOST_TEST_REQUIRE(mesh.area() < 100 * 100 - (place - 30));
  }
  BOOST_TEST((shown > 5 && shown < 50), shown);

  // A removal undoes what the paused build began from.
  mesh.rebuild();
  const ShapeId passing = must(mesh.add_obstacle(box_at(500)));
  for (const Budget budget : {Budget(1), Budget(100), Budget(100)}) {
    mesh.rebuild(budget);
    if (mesh.contains(passing)) must(mesh.remove(passing));
  }
  BOOST_TEST((!mesh.needs_rebuild() && close(mesh.area(), 100 * 100 - 500)));
  BOOST_TEST(fault_in_polygons(mesh) == "");
}

BOOST_AUTO_TEST_CASE(each_smoother_draws_the_same_curve_in_slices) {
  Random random(1);
  const auto navigator = must(WaypointNavigator::create(builtin_registry()));
  std::vector<Vec3> waypoints(200);
  for (Vec3& point : waypoints) point = {random.between(0, 50), random.between(0, 50)};
  for (const std::string_view name :
       {"catmull-rom", "bezier-cubic", "bezier-quadratic", "bezier-adaptive", "circular-arc"}) {
    const Owned<Smoother> smoother = must(navigator->make_smoother(name));
    Vector<Vec3> whole;
    Vector<Vec3> sliced;
    smoother->smooth(waypoints, whole);
    std::size_t next = 0;
    for (bool ended = false; !ended;) {
      const std::size_t before = sliced.size();
      Budget slice(10);
      ended = smoother->smooth_in_slices(waypoints, sliced, next, slice);
      BOOST_TEST_REQUIRE(sliced.size() - before < 100U);
    }
    BOOST_TEST((sliced == whole && whole.size() > 1000), name);
  }
}

BOOST_AUTO_TEST_CASE(making_room_between_slices_moves_a_graph_but_not_the_answer) {
  const auto navigator = must(WaypointNavigator::create(builtin_registry(), {.search = "astar"}));
  for (NodeId node = 0; node < 40; ++node) {
    must(navigator->graph().add_node({1.0 * node, 0}));
    if (node > 0) must(navigator->graph().add_edge({node - 1, node}));
  }
  std::size_t room = 0;
  const Answer answer =
      in_slices(*navigator, {End::node(0), End::node(39)}, 4, [&] { navigator->warm_up(room += 100); });
  BOOST_TEST((answer.path.cost == 39 && answer.slices > 5 && answer.restarts == 0));
}

BOOST_AUTO_TEST_SUITE_END()
