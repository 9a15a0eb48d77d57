// A kind of world that the engine has never heard of gets all that the engine does for any world.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.track;

using namespace cairn;
using namespace cairn::testing;

namespace {

constexpr NodeId track_length = 40;

Registry registry_with_tracks() {
  Registry registry = builtin_registry();
  must(register_track(registry));
  return registry;
}

Owned<Navigator> open_track(const Registry& registry = registry_with_tracks()) {
  return must(Navigator::create(registry, make<Track>({}, track_length, Memory())));
}

/// The track as the test remembers it.
struct TrackModel {
  std::array<bool, track_length> blocked{};
  std::array<std::optional<NodeId>, track_length> tunnels{};

  void edit(Track& track, Random& random) {
    const NodeId cell = random.below(track_length);
    if (random.chance(0.1))
      track.dig_tunnel(cell, tunnels[cell].emplace(random.below(track_length)));
    else
      track.set_blocked(cell, blocked[cell] = random.chance(0.15));
  }

  /// By Bellman and Ford.
  [[nodiscard]] double cost(NodeId start, NodeId goal) const {
    std::vector<double> costs(track_length, infinity);
    costs[start] = blocked[start] ? infinity : 0;
    for (NodeId round = 0; round < track_length; ++round)
      for (NodeId from = 0; from < track_length; ++from)
        for (const NodeId to : {from - 1, from + 1, tunnels[from].value_or(no_node)})
          if (to < track_length && !blocked[to]) costs[to] = std::min(costs[to], costs[from] + 1);
    return costs[goal];
  }
};

} // namespace

BOOST_AUTO_TEST_SUITE(toy_world)

BOOST_AUTO_TEST_CASE(its_paths_are_the_shortest_under_edits_from_the_cache_and_after_baking) {
  Random random(7);
  const Owned<Navigator> navigator = open_track();
  TrackModel model;
  Path path;
  int recalled_after_an_edit = 0;
  for (int round = 0; round < 600; ++round) {
    const std::uint64_t before = navigator->world().version();
    model.edit(navigator->edit<Track>(), random);
    const NodeId start = 13 * random.below(2);
    const NodeId goal = 20 + 9 * random.below(2);
    const bool found = has_path(navigator->find({End::node(start), End::at(Track::centre(goal))}, path));
    BOOST_TEST_REQUIRE((found ? path.cost : infinity) == model.cost(start, goal));
    recalled_after_an_edit += path.cached && navigator->world().version() != before ? 1 : 0;
  }
  BOOST_TEST(recalled_after_an_edit > 5);
  BOOST_TEST(navigator->search_state().active == "track");

  Vector<std::uint8_t> bytes;
  navigator->bake(bytes);
  const BakedWorld baked = must(BakedWorld::open(bytes));
  BOOST_TEST(!baked.load(registry_with_tracks()));
  const std::array readers{WorldReader{track_kind, Track::read}};
  const Owned<Navigator> loaded = must(baked.load(registry_with_tracks(), {}, {}, readers));
  for (NodeId goal = 0; goal < track_length; ++goal)
    BOOST_TEST(cost_of(*loaded, End::node(13), End::node(goal)) == model.cost(13, goal));
}

BOOST_AUTO_TEST_CASE(it_has_slices_limits_and_partial_paths) {
  const Owned<Navigator> navigator = open_track();
  navigator->edit<Track>().set_blocked(30, true);
  BOOST_TEST(navigator->label_components() == 2U);
  Path path;
  const Request limited{.start = End::node(0), .goal = End::node(29), .budget = Budget(10)};
  BOOST_TEST((navigator->find(limited, path) == Status::budget_spent));

  RequestQueue queue(*navigator);
  must(queue.submit({.start = End::node(0), .goal = End::node(39), .partial = true}));
  int frames = 0;
  std::optional<RequestQueue::Answer> answer;
  for (; !(answer = queue.poll(path)) && frames < 100; ++frames) queue.update(Budget(10));
  BOOST_TEST((answer && answer->status == Status::partial));
  BOOST_TEST((frames >= 5 && path.exit == Track::centre(29)));
}

BOOST_AUTO_TEST_CASE(an_agent_turns_back_from_a_barrier_and_takes_a_tunnel) {
  const Owned<Navigator> navigator = open_track();
  auto& track = navigator->edit<Track>();
  track.dig_tunnel(2, 39);
  Crowd crowd(*navigator);
  const AgentId agent = must(crowd.add(Track::centre(10)));
  must(crowd.set_goal(agent, Goal::at(Track::centre(20))));
  must(crowd.update(2));
  track.set_blocked(15, true);
  for (int frame = 0; frame < 100; ++frame) must(crowd.update(1));

  using Kind = AgentEvent::Kind;
  for (const Kind kind : {Kind::blocked, Kind::replanned, Kind::arrived})
    BOOST_TEST((crowd.poll() == AgentEvent{agent, kind}));
  BOOST_TEST(must(crowd.info(agent)).travelled == 2 + 10 + 37 + 19);
}

BOOST_AUTO_TEST_CASE(what_is_made_for_other_kinds_refuses_it) {
  const Owned<Navigator> navigator = open_track();
  BOOST_TEST(navigator->use("search", "astar").error().message.ends_with("it needs a graph or a grid"));
  BOOST_TEST((FloodFinder::create(*navigator).error().status == Status::unsuitable_plugin));
  BOOST_TEST(navigator->world().as<Grid>() == nullptr);
  Path path;
  BOOST_TEST((open_track(builtin_registry())->find({End::node(0), End::node(1)}, path) ==
              Status::unsuitable_plugin));
}

BOOST_AUTO_TEST_SUITE_END()
