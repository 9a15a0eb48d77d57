// How agents take links: on foot, at once, or when the game says so.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

using Kind = AgentEvent::Kind;

/// A hall of 100 by 12 cells, as a grid or as a mesh.
struct LinkedHall {
  explicit LinkedHall(bool as_grid) {
    if (as_grid) {
      navigator = must(GridNavigator::create(builtin_registry(), 100, 12));
      grid = &navigator->edit<Grid>();
    } else {
      navigator = must(MeshNavigator::create(builtin_registry()));
      mesh = &navigator->edit<Mesh>();
      must(mesh->add_outline(Shape::box({-0.5, -0.5}, {99.5, 11.5})));
      mesh->rebuild();
    }
    crowd.emplace(*navigator);
  }

  LinkId link(Cell from, Cell to, Crossing crossing) {
    const LinkId id = grid != nullptr
                          ? must(grid->add_link({from, to, true, 1, 0, crossing}))
                          : must(mesh->add_link({centre_of(from), centre_of(to), true, 1, 0, crossing}));
    if (mesh != nullptr) mesh->rebuild();
    return id;
  }

  void unlink(LinkId id) const {
    must(grid != nullptr ? grid->remove_link(id) : mesh->remove(id));
    if (mesh != nullptr) mesh->rebuild();
  }

  void send(Vec3 from, Vec3 to, const AgentOptions& options = {.speed = 4}) {
    agent = must(crowd->add(from, options));
    must(crowd->set_goal(agent, Goal::at(to)));
  }

  std::vector<AgentEvent> events() {
    std::vector<AgentEvent> all;
    while (const std::optional<AgentEvent> event = crowd->poll()) all.push_back(*event);
    return all;
  }

  std::vector<AgentEvent> pass(double seconds) {
    must(crowd->update(seconds));
    return events();
  }

  [[nodiscard]] AgentInfo info() const { return must(crowd->info(agent)); }
  [[nodiscard]] bool stands_at(Vec3 place) const { return distance(info().position, place) < 1e-3; }

  Owned<Navigator> navigator;
  Grid* grid = nullptr;
  Mesh* mesh = nullptr;
  std::optional<Crowd> crowd;
  AgentId agent = 0;
};

Cell any_cell(Random& random) {
  return {static_cast<int>(random.below(100)), static_cast<int>(random.below(12))};
}

} // namespace

BOOST_AUTO_TEST_SUITE(crossings)

BOOST_AUTO_TEST_CASE(a_teleport_takes_no_time_and_a_walked_link_its_length) {
  for (const bool as_grid : {true, false}) {
    LinkedHall hall(as_grid);
    const LinkId id = hall.link({8, 5}, {92, 5}, Crossing::instant);
    hall.send({4, 5}, {98, 5});
    BOOST_TEST((hall.pass(1.5) == std::vector<AgentEvent>{{hall.agent, Kind::link_entered, id},
                                                          {hall.agent, Kind::link_left, id}}));
    BOOST_TEST((hall.stands_at({94, 5}) && close(hall.info().travelled, 6)));
    Vector<Vec3> stride;
    must(hall.crowd->stride_of(hall.agent, stride));
    for (const Vec3 end : {Vec3{8, 5}, Vec3{92, 5}})
      BOOST_TEST(std::count(stride.begin(), stride.end(), end) == 1);

    LinkedHall walked(as_grid);
    walked.link({8, 5}, {92, 5}, Crossing::walk);
    walked.send({4, 5}, {98, 5});
    BOOST_TEST((walked.pass(11).empty() && walked.stands_at({48, 5})));
  }
}

BOOST_AUTO_TEST_CASE(at_a_manual_link_an_agent_waits_whatever_happens_meanwhile) {
  for (const bool as_grid : {true, false}) {
    LinkedHall hall(as_grid);
    const LinkId id = hall.link({8, 5}, {92, 5}, Crossing::manual);
    hall.send({4, 5}, {98, 5});
    BOOST_TEST(!hall.crowd->finish_link(hall.agent));
    BOOST_TEST((hall.pass(10) == std::vector<AgentEvent>{{hall.agent, Kind::link_entered, id}}));
    hall.unlink(id);
    hall.pass(1);
    must(hall.crowd->stop(hall.agent));
    must(hall.crowd->set_goal(hall.agent, Goal::at({92, 9})));
    hall.pass(10);
    BOOST_TEST((hall.stands_at({8, 5}) && hall.info().link == id && hall.info().link_exit == Vec3{92, 5}));

    must(hall.crowd->finish_link(hall.agent));
    BOOST_TEST((hall.events() == std::vector<AgentEvent>{{hall.agent, Kind::link_left, id}}));
    BOOST_TEST((hall.stands_at({92, 5}) && hall.info().link == 0 && !hall.crowd->finish_link(hall.agent)));
    hall.pass(1.01);
    BOOST_TEST((hall.stands_at({92, 9}) && hall.info().state == AgentState::arrived));
  }
}

BOOST_AUTO_TEST_CASE(placing_an_agent_takes_it_off_its_link_and_a_removed_link_is_not_entered) {
  for (const bool as_grid : {true, false}) {
    LinkedHall hall(as_grid);
    const LinkId id = hall.link({8, 5}, {92, 5}, Crossing::manual);
    hall.send({8, 5}, {92, 5});
    BOOST_TEST((hall.pass(0.1) == std::vector<AgentEvent>{{hall.agent, Kind::link_entered, id}}));
    must(hall.crowd->place(hall.agent, {0, 5}));
    BOOST_TEST((hall.events() == std::vector<AgentEvent>{{hall.agent, Kind::link_left, id}}));
    hall.pass(1);
    hall.unlink(id);
    for (const AgentEvent& event : hall.pass(4)) BOOST_TEST(event.link == 0);
    BOOST_TEST(hall.stands_at({20, 5}));
  }
}

BOOST_AUTO_TEST_CASE(a_far_door_that_opens_beats_a_short_but_dear_link) {
  LinkedHall hall(false);
  must(hall.mesh->add_obstacle(Shape::wall({-1, 5}, {80, 5}, 1)));
  const ShapeId door = must(hall.mesh->add_obstacle(Shape::wall({80, 5}, {100, 5}, 1)));
  must(hall.mesh->add_link({{10, 3}, {10, 7}, true, 1000, 0, Crossing::manual}));
  hall.mesh->rebuild();
  hall.send({2, 3}, {2, 7});
  hall.pass(0.1);
  must(hall.mesh->remove(door));
  hall.mesh->rebuild();
  BOOST_TEST((hall.pass(100) ==
              std::vector<AgentEvent>{{hall.agent, Kind::replanned}, {hall.agent, Kind::arrived}}));
}

BOOST_AUTO_TEST_CASE(events_and_times_are_those_of_the_path) {
  constexpr double step = 0.125;
  std::size_t jumps = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Random random(seed);
    LinkedHall hall(seed % 2 == 0);
    std::map<LinkId, Crossing> crossings;
    for (int count = 0; count < 12; ++count)
      if (const Cell from = any_cell(random), to = any_cell(random); from != to) {
        const auto crossing = static_cast<Crossing>(random.below(3));
        crossings[hall.link(from, to, crossing)] = crossing;
      }
    const Vec3 start = centre_of(any_cell(random));
    const Vec3 goal = centre_of(any_cell(random));
    Path path;
    BOOST_TEST_REQUIRE(has_path(hall.navigator->find({End::at(start), End::at(goal)}, path)));
    hall.send(start, goal);

    std::vector<AgentEvent> expected;
    double on_foot = 0;
    double manual = 0;
    for (std::size_t at = 0; at + 1 < path.points.size(); ++at) {
      const LinkId id = path.leg(at).link;
      if (id == 0 || crossings[id] == Crossing::walk) {
        on_foot += distance(path.points[at], path.points[at + 1]);
        continue;
      }
      expected.insert(expected.end(),
                      {{hall.agent, Kind::link_entered, id}, {hall.agent, Kind::link_left, id}});
      manual += crossings[id] == Crossing::manual ? 1 : 0;
      ++jumps;
    }
    expected.push_back({hall.agent, Kind::arrived});

    std::vector<AgentEvent> heard;
    double seconds = 0;
    for (; hall.info().state != AgentState::arrived && seconds < 200; seconds += step) {
      if (hall.info().link != 0) must(hall.crowd->finish_link(hall.agent));
      for (const AgentEvent& event : hall.pass(step)) heard.push_back(event);
    }
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    BOOST_TEST((heard == expected && hall.stands_at(goal)));
    BOOST_TEST(std::abs(hall.info().travelled - on_foot) < 1e-6);
    // The rest of the update in which it enters a manual link is lost.
    BOOST_TEST((seconds > on_foot / 4 - 1e-6 && seconds < on_foot / 4 + (manual + 1) * step + 1e-6));
  }
  BOOST_TEST(jumps > 30);
}

BOOST_AUTO_TEST_CASE(under_edits_and_new_orders_only_links_that_exist_are_entered_and_each_is_left) {
  int entries = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    Random random(seed);
    LinkedHall hall(seed % 2 == 0);
    must(hall.crowd->set_budget(Budget(seed % 4 < 2 ? 200 : 10'000)));
    const Owned<Smoother> smoother = must(hall.navigator->make_smoother("circular-arc"));
    Vec3 goal{90, 5};
    hall.send({1, 1}, goal, {.speed = 20, .smoother = seed % 3 == 0 ? smoother.get() : nullptr});
    std::map<LinkId, std::array<Vec3, 2>> links;
    LinkId inside = 0;
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    for (int frame = 0; frame < 700; ++frame) {
      const Cell from = any_cell(random);
      const Cell to = any_cell(random);
      const std::uint32_t deed = frame < 400 ? random.below(20) : 20;
      if (deed < 3 && from != to)
        links[hall.link(from, to, static_cast<Crossing>(deed))] = {centre_of(from), centre_of(to)};
      if (deed == 3 && !links.empty())
        hall.unlink(links.extract(std::next(links.begin(), random.below(links.size()))).key());
      if (deed == 4 || deed == 5) must(hall.crowd->set_goal(hall.agent, Goal::at(goal = centre_of(to))));
      if (hall.info().link != 0 && random.chance(0.3)) must(hall.crowd->finish_link(hall.agent));
      for (const AgentEvent& event : hall.pass(0.1)) {
        if (event.kind == Kind::link_left) BOOST_TEST(std::exchange(inside, 0) == event.link);
        if (event.kind != Kind::link_entered) continue;
        BOOST_TEST_REQUIRE((std::exchange(inside, event.link) == 0 && links.contains(event.link)));
        ++entries;
      }
      BOOST_TEST(hall.info().link == inside);
      if (const auto link = links.find(inside); link != links.end())
        BOOST_TEST((hall.stands_at(link->second[0]) || hall.stands_at(link->second[1])));
    }
    BOOST_TEST((hall.info().state == AgentState::arrived && hall.stands_at(goal)));
  }
  BOOST_TEST(entries > 100);
}

BOOST_AUTO_TEST_CASE(a_smoothed_course_and_a_baked_world_keep_their_crossings) {
  for (const bool as_grid : {true, false}) {
    LinkedHall hall(as_grid);
    const LinkId id = hall.link({8, 10}, {92, 1}, Crossing::manual);
    const Owned<Smoother> smoother = must(hall.navigator->make_smoother("catmull-rom"));
    hall.send({1, 1}, {98, 10}, {.speed = 4, .smoother = smoother.get(), .any_angle = as_grid});
    hall.pass(10);
    BOOST_TEST((hall.stands_at({8, 10}) && hall.info().link_exit == Vec3{92, 1}));

    Vector<std::uint8_t> bytes;
    hall.navigator->bake(bytes);
    const Owned<Navigator> loaded = must(must(BakedWorld::open(bytes)).load(builtin_registry()));
    BOOST_TEST((loaded->world().baked_version() == 3 && loaded->world().crossing_of(id) == Crossing::manual));
  }
}

BOOST_AUTO_TEST_SUITE_END()
