// Sizes, links and goal areas in floods and crowds, against the model's own Dijkstra.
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
import cairn.testing.unit_grids;

using namespace cairn;
using namespace cairn::testing;

namespace {

Cell cell_at(Vec3 point) {
  return {static_cast<int>(std::lround(point.x)), static_cast<int>(std::lround(point.y))};
}

std::vector<End> some_goals(UnitGrid& model) {
  std::vector<End> goals(1 + model.random.below(3));
  for (End& goal : goals) goal = model.goal();
  return goals;
}

Goal goal_of(const End& end, std::optional<double> within) {
  return {.point = end.point, .within = within, .width = end.width, .height = end.height};
}

/// Until it has arrived or given up.
AgentInfo walk_to_the_end(Crowd& crowd, AgentId agent) {
  for (int frame = 0; frame < 2000; ++frame) {
    must(crowd.update(0.7));
    const AgentInfo info = must(crowd.info(agent));
    if (info.state == AgentState::arrived || info.state == AgentState::unreachable) return info;
  }
  BOOST_FAIL("it walks for ever");
  return {};
}

void check_field(UnitGrid& model, FloodFinder& floods, const FlowField& field, std::span<const End> goals) {
  const std::vector<double> costs = model.costs_to(goals);
  for (NodeId node = 0; node < costs.size(); ++node) {
    BOOST_TEST_INFO_SCOPE("node " << node << " costs " << field.costs[node] << " for " << costs[node]);
    BOOST_REQUIRE(close(field.costs[node], costs[node]));
    if (field.next[node] == no_node) continue;
    FlowStep step;
    BOOST_REQUIRE(floods.read_flow(field, End::node(node), step) == Status::success);
    BOOST_REQUIRE(
        close(costs[node],
              model.step_cost(model.grid.cell_of(node), cell_at(step.point), step.link) + costs[step.node]));
  }
}

template <class Value>
bool blames(const Result<Value>& result, const std::string& name) {
  return !result && result.error().message.find(name) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(grid_units)

BOOST_AUTO_TEST_CASE(a_range_holds_the_places_that_the_unit_can_reach) {
  std::size_t places = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    UnitGrid model(seed);
    const auto floods = must(FloodFinder::create(*model.navigator));
    for (int round = 0; round < 4; ++round, model.edit()) {
      const Cell start = model.standing_place();
      const double most = model.below(20) + 0.123;
      model.unit.start = End::at(centre_of(start));
      std::span<const Reached> reached;
      BOOST_REQUIRE(has_path(floods->find_range(model.unit, most, reached)) == model.fits(start));
      std::vector<double> costs = model.costs_from(start);
      for (const Reached& place : reached) BOOST_REQUIRE(close(place.cost, costs[place.node]));
      std::erase_if(costs, [&](double cost) { return cost > most; });
      BOOST_TEST_REQUIRE(reached.size() == costs.size());
      places += reached.size();
    }
  }
  BOOST_TEST(places > 10'000U);
}

BOOST_AUTO_TEST_CASE(the_nearest_goal_is_met_from_its_cheapest_side) {
  std::size_t links_taken = 0;
  for (unsigned seed = 0; seed < 800; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    UnitGrid model(seed);
    const auto floods = must(FloodFinder::create(*model.navigator));
    for (int round = 0; round < 5; ++round, model.edit()) {
      const Cell start = model.standing_place();
      const std::vector<End> goals = some_goals(model);
      model.unit.start = End::at(centre_of(start));
      model.unit.within = model.within();
      const double expected = model.costs_to(goals)[model.grid.node_of(start)];
      Path path;
      std::size_t chosen = 0;
      BOOST_REQUIRE(has_path(floods->find_nearest(model.unit, goals, path, chosen)) == (expected < infinity));
      if (expected == infinity) continue;
      double walked = 0;
      for (std::size_t at = 0; at + 1 < path.points.size(); ++at)
        walked += model.step_cost(cell_at(path.points[at]), cell_at(path.points[at + 1]), path.leg(at).link);
      BOOST_REQUIRE(close(path.cost, expected) && close(walked, expected));
      BOOST_REQUIRE(cell_at(path.points.front()) == start &&
                    model.meets(cell_at(path.points.back()), goals[chosen]));
      links_taken += path.links.size();
    }
  }
  BOOST_TEST(links_taken > 100U);
}

BOOST_AUTO_TEST_CASE(a_flow_field_is_true_after_each_repair) {
  std::size_t fields = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    UnitGrid model(seed);
    const auto floods = must(FloodFinder::create(*model.navigator));
    const std::vector<End> goals = some_goals(model);
    model.unit.within = model.within();
    FlowField field;
    if (floods->find_flow(model.unit, goals, infinity, field) != Status::success) {
      for (const double cost : model.costs_to(goals)) BOOST_REQUIRE(cost == infinity);
      continue;
    }
    for (int round = 0; round < 12; ++round, ++fields) {
      BOOST_TEST_INFO_SCOPE("round " << round);
      check_field(model, *floods, field, goals);
      model.edit();
      while (!floods->update_flow(field, Budget(1 + model.random.below(200))))
        if (model.random.chance(0.05)) model.edit();
    }
  }
  BOOST_TEST(fields > 1000U);
}

BOOST_AUTO_TEST_CASE(an_agent_walks_the_shortest_way_for_its_size) {
  std::size_t arrivals = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    UnitGrid model(seed, true);
    const Cell start = model.standing_place();
    if (!model.fits(start)) continue;
    const End goal = model.goal();
    model.unit.within = model.within();
    const double expected = model.costs_to({&goal, 1})[model.grid.node_of(start)];
    const bool taut = seed % 3 == 0;
    Crowd crowd(*model.navigator);
    const AgentId agent = must(crowd.add(
        centre_of(start), {.any_angle = taut, .filter = model.unit.filter, .size = model.unit.size}));
    must(crowd.set_goal(agent, goal_of(goal, model.unit.within)));
    const AgentInfo info = walk_to_the_end(crowd, agent);
    BOOST_REQUIRE((info.state == AgentState::arrived) == (expected < infinity));
    if (expected == infinity) continue;
    BOOST_TEST_INFO_SCOPE("it walked " << info.travelled << " for " << expected);
    BOOST_REQUIRE(model.meets(cell_at(info.position), goal));
    BOOST_REQUIRE(close(info.travelled, expected) || (taut && info.travelled < expected));
    ++arrivals;
  }
  BOOST_TEST(arrivals > 200U);
}

BOOST_AUTO_TEST_CASE(an_agent_under_edits_gives_up_only_where_there_is_no_way) {
  std::size_t arrivals = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    UnitGrid model(seed);
    const End goal = model.goal();
    model.unit.within = model.within();
    Crowd crowd(*model.navigator);
    const Owned<Smoother> smoother = must(model.navigator->make_smoother("catmull-rom"));
    const AgentId agent = must(
        crowd.add(centre_of(model.standing_place()), {.smoother = seed % 5 < 2 ? smoother.get() : nullptr,
                                                      .any_angle = seed % 3 == 0,
                                                      .filter = model.unit.filter,
                                                      .size = model.unit.size}));
    must(crowd.set_goal(agent, goal_of(goal, model.unit.within)));
    must(crowd.set_budget(Budget(seed % 2 == 0 ? 30 : 10'000)));
    // As with `from_blocked`, a place that is near enough will do even if it has been blocked under the
    // agent, or at the far end of the link that it is on.
    bool walled_in_at_goal = false;
    const auto look_underfoot = [&] {
      Vector<Vec3> way;
      must(crowd.path_of(agent, way));
      std::vector<Cell> places{cell_at(must(crowd.info(agent)).position)};
      if (way.size() > 1 && model.grid.links().were_ever_used()) places.push_back(cell_at(way[1]));
      for (const Cell place : places)
        walled_in_at_goal = walled_in_at_goal || (!model.fits(place) && model.meets(place, goal));
    };
    look_underfoot();
    for (int frame = 0; frame < 12; ++frame) {
      must(crowd.update(0.6));
      if (must(crowd.info(agent)).state == AgentState::arrived) break;
      model.edit();
      look_underfoot();
    }
    for (int frame = 0; frame < 100; ++frame) must(crowd.update(0.1));
    const AgentInfo info = walk_to_the_end(crowd, agent);
    const Cell place = cell_at(info.position);
    BOOST_TEST_INFO_SCOPE("at " << info.position.x << "," << info.position.y);
    if (info.state == AgentState::arrived) {
      BOOST_REQUIRE(model.meets(place, goal));
      BOOST_REQUIRE(model.fits(place) || walled_in_at_goal);
      ++arrivals;
    } else {
      BOOST_REQUIRE(model.costs_to({&goal, 1})[model.grid.node_of(place)] == infinity);
    }
  }
  BOOST_TEST(arrivals > 300U);
}

BOOST_AUTO_TEST_CASE(an_agent_leaves_a_link_that_is_removed_ahead_of_it) {
  const auto navigator = must(GridNavigator::create(registry_under_test(), 20, 3));
  Grid& grid = navigator->grid();
  must(grid.set_blocked({10, 0, 1, 3}, true));
  const LinkId stairs = must(grid.add_link({{9, 1}, {11, 1}}));
  Crowd crowd(*navigator);
  const AgentId agent = must(crowd.add({0, 1}));
  must(crowd.set_goal(agent, Goal::at({19, 1})));
  must(crowd.update(3));
  must(grid.remove_link(stairs));
  BOOST_REQUIRE(walk_to_the_end(crowd, agent).state == AgentState::unreachable);
  must(grid.add_link({{3, 1}, {18, 1}}));
  for (int frame = 0; frame < 30; ++frame) must(crowd.update(1));
  BOOST_CHECK(must(crowd.info(agent)).state == AgentState::arrived);
  BOOST_TEST(must(crowd.info(agent)).travelled == 19);
}

BOOST_AUTO_TEST_CASE(an_agent_digs_a_wall_from_its_own_side) {
  const auto navigator = must(GridNavigator::create(registry_under_test(), 21, 42));
  must(navigator->grid().set_blocked({10, 0, 1, 41}, true));
  Crowd crowd(*navigator);
  for (const double x : {4.0, 16.0}) {
    const AgentId agent = must(crowd.add({x, 1}));
    must(crowd.set_goal(agent, {.point = {10, 1}, .within = 1}));
    const AgentInfo info = walk_to_the_end(crowd, agent);
    BOOST_CHECK(info.state == AgentState::arrived);
    BOOST_CHECK((info.position == Vec3{x < 10 ? 9.0 : 11.0, 1}) && close(info.travelled, 5));
  }
}

BOOST_AUTO_TEST_CASE(bad_sizes_and_links_are_refused_by_name_and_change_nothing) {
  const auto navigator = must(GridNavigator::create(registry_under_test(), 8, 8));
  Grid& grid = navigator->grid();
  const LinkId stairs = must(grid.add_link({{0, 0}, {7, 7}}));
  const std::uint64_t version = grid.version();
  BOOST_TEST(blames(grid.add_link({{0, 0}, {8, 0}}), "8,0"));
  BOOST_TEST(blames(grid.add_link({{0, -1}, {1, 0}}), "0,-1"));
  BOOST_TEST(blames(grid.add_link({{1, 1}, {1, 1}}), "different"));
  for (const double cost : {-1.0, infinity, std::numeric_limits<double>::quiet_NaN()})
    BOOST_TEST(blames(grid.add_link({{0, 0}, {1, 0}, true, cost, 1}), "cost"));
  BOOST_TEST(blames(grid.add_link({{0, 0}, {1, 0}}, stairs), "in use"));
  BOOST_TEST(blames(grid.remove_link(stairs + 1), "no link"));
  BOOST_TEST((grid.version() == version && grid.links().size() == 1 && grid.tags_in_use() == 0));

  Crowd crowd(*navigator);
  const AgentId agent = must(crowd.add({0, 0}));
  const auto floods = must(FloodFinder::create(*navigator));
  for (const int size : {-1, 0, 17}) {
    const Request request{.start = End::at({0, 0}), .goal = End::at({1, 1}), .size = size};
    Path path;
    FlowField field;
    std::span<const Reached> reached;
    std::size_t chosen = 0;
    BOOST_TEST(blames(grid.check_extents(request), "size"));
    BOOST_CHECK(navigator->find(request, path) == Status::invalid_argument);
    BOOST_CHECK(floods->find_range(request, 5, reached) == Status::invalid_argument);
    BOOST_CHECK(floods->find_nearest(request, {&request.goal, 1}, path, chosen) == Status::invalid_argument);
    BOOST_CHECK(floods->find_flow(request, {&request.goal, 1}, 5, field) == Status::invalid_argument);
    BOOST_TEST(blames(crowd.add({0, 0}, {.size = size}), "size"));
    BOOST_TEST(blames(crowd.configure(agent, {.size = size}), "size"));
  }
  BOOST_TEST(blames(crowd.set_goal(agent, {.within = -1}), "within"));
  BOOST_TEST(blames(crowd.set_goal(agent, {.width = 0}), "width"));
  BOOST_TEST((crowd.stats().agents == 1 && must(crowd.options(agent)).size == 1 &&
              must(crowd.info(agent)).state == AgentState::idle));
}

BOOST_AUTO_TEST_CASE(a_goal_far_off_the_grid_is_never_taken_for_a_near_one) {
  const auto navigator = must(GridNavigator::create(registry_under_test(), 10, 10));
  const auto status_for = [&](const End& goal, double within) {
    Path path;
    return navigator->find({.start = End::at({0, 0}), .goal = goal, .within = within}, path);
  };
  BOOST_CHECK(status_for(End::rectangle({-1e6, 0}, 65'535, 1), 3) == Status::no_path);
  BOOST_CHECK(status_for(End::at({1e6, 0}), 70'000) == Status::goal_invalid);
  BOOST_CHECK(status_for(End::at({60'000, 0}), 59'995) == Status::success);
  BOOST_CHECK(status_for(End::at({5, 5}), 1e100) == Status::success);
}

BOOST_AUTO_TEST_CASE(an_agent_can_be_given_a_smaller_size) {
  const auto navigator = must(GridNavigator::create(registry_under_test(), 9, 3));
  must(navigator->grid().set_blocked({4, 1, 1, 2}, true));
  Crowd crowd(*navigator);
  const AgentId agent = must(crowd.add({0, 0}, {.size = 2}));
  must(crowd.set_goal(agent, Goal::at({7, 0})));
  BOOST_REQUIRE(walk_to_the_end(crowd, agent).state == AgentState::unreachable);
  AgentOptions options = must(crowd.options(agent));
  options.size = 1;
  must(crowd.configure(agent, options));
  BOOST_CHECK(walk_to_the_end(crowd, agent).state == AgentState::arrived);
}

BOOST_AUTO_TEST_SUITE_END()
