// A saved crowd goes on bit for bit in a world that is made anew, and bad bytes are refused.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

using Saved = Vector<std::uint8_t>;

Arena maze(WorldKind kind, std::uint64_t seed) {
  Arena arena(kind, 70, 50);
  Random random(seed);
  arena.scatter(random, 60, 3);
  arena.link({1, 1}, {68, 48}, Crossing::instant);
  return arena;
}

/// A frame of a game: its orders and edits depend on the seed alone.
void play(Arena& arena, std::uint64_t seed, int frame) {
  Random random(1000 * seed + static_cast<std::uint64_t>(frame));
  const std::span<const AgentId> agents = arena.agents;
  const Vec3 place = arena.free_place(random, 1);
  if (frame % 40 == 0)
    must(arena.crowd->set_group_goal(agents.subspan(std::size_t{8} * random.below(3), 8), Goal::at(place)));
  if (frame % 7 == 0) must(arena.crowd->set_goal(agents[24 + random.below(5)], Goal::at(place)));
  if (frame % 50 == 3) must(arena.crowd->set_goal(agents[29], Goal::agent(agents[random.below(29)])));
  if (frame % 30 == 11) arena.build({static_cast<int>(place.x), static_cast<int>(place.y)});
  if (frame % 90 == 55) arena.demolish_last();
  arena.step();
}

std::string refusal(Navigator& navigator, Bytes bytes) {
  return Crowd::load(navigator, bytes).error().message;
}

/// With beliefs of each kind, a scanner, a smoother and a group order, half way through.
struct Scouts {
  Scouts() {
    for (const CellRect wall : {CellRect{12, 0, 1, 14}, {22, 6, 1, 14}, {30, 3, 2, 2}}) arena.build(wall);
  }

  void set_out() {
    beliefs.push_back(must(Belief::create(scene)));
    beliefs.push_back(must(Belief::create(scene, {.informed = true, .radius = 0.4})));
    beliefs.push_back(must(Belief::create(scene, {.unseen_closed = true})));
    must(beliefs[0]->holder().set_period(0.3));
    for (std::size_t at = 0; at < 9; ++at)
      arena.add({3, 2 + 2.0 * static_cast<double>(at)}, {.speed = 3,
                                                         .smoother = at == 1 ? smoother.get() : nullptr,
                                                         .belief = beliefs[at % 3].get(),
                                                         .scanner = scanner.get(),
                                                         .radius = at < 8 ? 0.4 : 0});
    must(arena.crowd->set_group_goal(arena.agents, {.point = {36, 10}, .snap = true}));
    arena.run(2.1);
    arena.demolish_last();
    arena.run(1);
  }

  Arena arena{WorldKind::mesh, 40, 20};
  Scene scene{static_cast<MeshNavigator&>(*arena.navigator)};
  std::vector<Owned<Belief>> beliefs;
  Owned<Scanner> scanner = must(builtin_registry().create<Scanner>("cone", {}, {{"range", 6}}));
  Owned<Smoother> smoother = must(builtin_registry().create<Smoother>("catmull-rom", {}));
};

} // namespace

BOOST_AUTO_TEST_SUITE(saved_crowds)

BOOST_AUTO_TEST_CASE(it_goes_on_bit_for_bit_whenever_it_is_saved) {
  std::size_t caught_waiting = 0;
  for (std::uint64_t seed = 1; seed <= scenes(6); ++seed)
    for (const WorldKind kind : open_grounds) BOOST_TEST_CONTEXT(kind_name(kind) << ", seed " << seed) {
        Arena original = maze(kind, seed);
        Arena copy = maze(kind, seed);
        Random random(seed);
        // So small that searches span updates.
        must(original.crowd->set_budget(Budget(seed % 2 == 0 ? 150 : 10'000)));
        for (int count = 0; count < 30; ++count)
          original.add(original.free_place(random, 1, original.positions()),
                       {.speed = 4,
                        .any_angle = count % 2 == 0,
                        .radius = count % 8 == 7   ? 0
                                  : count % 3 == 0 ? 1
                                                   : 0.5});
        copy.agents = original.agents;
        const int saved_at = 12 + static_cast<int>(random.below(150));
        for (int frame = 0; frame < saved_at; ++frame) {
          play(original, seed, frame);
          Random edits(1000 * seed + static_cast<std::uint64_t>(frame));
          const Vec3 place = copy.free_place(edits, 1);
          if (frame % 30 == 11) copy.build({static_cast<int>(place.x), static_cast<int>(place.y)});
          if (frame % 90 == 55) copy.demolish_last();
        }
        caught_waiting += original.crowd->stats().waiting;
        Saved bytes;
        must(original.crowd->save(bytes));
        copy.crowd.emplace(must(Crowd::load(*copy.navigator, bytes)).crowd);
        original.events.clear();
        for (int frame = saved_at; frame < saved_at + 150; ++frame) {
          for (Arena* arena : {&original, &copy}) play(*arena, seed, frame);
          BOOST_TEST_REQUIRE((original.positions() == copy.positions()), frame - saved_at << " frames later");
        }
        BOOST_TEST((original.events == copy.events));
        BOOST_TEST(original.add({1, 1}) == copy.add({1, 1}));
      }
  BOOST_TEST(caught_waiting > 0U);
}

BOOST_AUTO_TEST_CASE(saving_in_every_frame_neither_restarts_nor_hastens_a_long_search) {
  std::array<std::vector<Vec3>, 2> ends;
  for (const bool saves : {false, true}) {
    Arena arena = maze(WorldKind::grid, 1);
    must(arena.navigator->use("search", "dijkstra"));
    must(arena.crowd->set_budget(Budget(100)));
    arena.send({30, 1}, {35, 48});
    Saved bytes;
    for (int frame = 0; frame < 60; ++frame, arena.step())
      if (saves) must(arena.crowd->save(bytes));
    ends[saves ? 1 : 0] = arena.positions();
  }
  BOOST_TEST(ends[0][0].y > 3);
  BOOST_TEST(distance(ends[0][0], ends[1][0]) < 0.25);
}

BOOST_AUTO_TEST_CASE(beliefs_scanners_and_smoothers_come_with_it) {
  Scouts original;
  original.set_out();
  Saved bytes;
  must(original.arena.crowd->save(bytes));
  Scouts copy;
  copy.arena.demolish_last();
  BOOST_TEST(refusal(*copy.arena.navigator, bytes) == "the saved crowd has beliefs, and so needs its scene");
  LoadedCrowd loaded = must(Crowd::load(*copy.arena.navigator, bytes, &copy.scene));
  BOOST_TEST((loaded.beliefs.size() == 3 && loaded.scanners.size() == 1 && loaded.smoothers.size() == 1));
  copy.arena.crowd.emplace(std::move(loaded.crowd));
  copy.arena.agents = original.arena.agents;
  for (int frame = 0; frame < 600; ++frame) {
    for (Arena* arena : {&original.arena, &copy.arena}) arena->step();
    BOOST_TEST_REQUIRE((original.arena.positions() == copy.arena.positions()), frame << " frames later");
  }
  BOOST_TEST(distance(copy.arena.position(copy.arena.agents[0]), {36, 10}) < 3);
  BOOST_TEST(copy.arena.events[AgentEvent::Kind::blocked] > 0U);
  copy.arena.crowd.reset();
}

BOOST_AUTO_TEST_CASE(the_sample_of_version_1_loads_whole) {
  std::ifstream file(SAMPLES "/scouts-v1.crowd", std::ios::binary);
  const Saved bytes{std::istreambuf_iterator<char>(file), {}};
  Scouts scouts;
  scouts.arena.demolish_last();
  LoadedCrowd loaded = must(Crowd::load(*scouts.arena.navigator, bytes, &scouts.scene));
  BOOST_TEST((loaded.beliefs.size() == 3 && loaded.crowd.stats().agents == 9));
  for (int frame = 0; frame < 600; ++frame) must(loaded.crowd.update(0.05));
  Vector<AgentId> there;
  must(loaded.crowd.find_near({36, 10}, 3, there));
  BOOST_TEST(there.size() == 9U);
}

BOOST_AUTO_TEST_CASE(damage_and_other_worlds_are_refused_by_name) {
  Arena arena = maze(WorldKind::grid, 1);
  arena.send({30, 1}, {35, 48});
  arena.run(1);
  Saved bytes;
  must(arena.crowd->save(bytes));
  Navigator& world = *arena.navigator;
  const auto with = [&](std::size_t at, std::uint8_t byte) {
    Saved changed = bytes;
    return changed[at] = byte, changed;
  };
  BOOST_TEST(refusal(world, with(1, 'X')) == "this is not a saved crowd");
  BOOST_TEST(refusal(world, with(8, 2)) ==
             "the saved crowd has format version 2, which is newer than this Cairn's 1");
  BOOST_TEST(refusal(world, with(99, bytes[99] ^ 1U)) ==
             "the saved crowd is damaged: its checksum does not match");
  for (std::size_t size = 0; size < bytes.size(); size += 7)
    BOOST_TEST(refusal(world, Bytes(bytes).first(size)) == "the saved crowd is cut short");
  BOOST_TEST(refusal(*maze(WorldKind::mesh, 1).navigator, bytes) ==
             "the saved crowd is of another world: a grid, and this is a mesh");
  arena.build({0, 20});
  BOOST_TEST(refusal(world, bytes) ==
             "the saved crowd is of another world, or this grid has been edited since");
  arena.demolish_last();
  BOOST_TEST(must(Crowd::load(world, bytes)).crowd.stats().agents == 1U);
}

BOOST_AUTO_TEST_CASE(forged_bytes_are_refused_or_harmless) {
  constexpr std::size_t content = 24;
  for (const WorldKind kind : open_grounds) {
    Arena arena(kind, 16, 10);
    arena.divide(8, 4, 2);
    must(arena.crowd->set_group_goal(arena.add_block({1, 2}, 1, 2), Goal::at({13, 8})));
    arena.send({14, 1}, {1, 8}, {});
    arena.run(1);
    Saved bytes;
    must(arena.crowd->save(bytes));
    Random random(2);
    std::size_t refused = 0;
    for (std::size_t at = content; at < bytes.size(); at += 1 + random.below(3)) {
      Saved forged = bytes;
      forged[at] = static_cast<std::uint8_t>(random.chance(0.5) ? random.below(256) : forged[at] + 1U);
      const std::uint32_t checksum = checksum_of(Bytes(forged).subspan(content));
      for (unsigned byte = 0; byte < 4; ++byte)
        forged[12 + byte] = static_cast<std::uint8_t>(checksum >> 8 * byte);
      Result<LoadedCrowd> loaded = Crowd::load(*arena.navigator, forged);
      refused += loaded ? 0 : 1;
      for (int frame = 0; loaded && frame < 2; ++frame) must(loaded->crowd.update(0.2));
    }
    BOOST_TEST(refused > 50U);
  }
}

BOOST_AUTO_TEST_CASE(a_smoother_that_no_registry_made_is_refused) {
  struct Own final : Smoother {
    void smooth(std::span<const Vec3> waypoints, Vector<Vec3>& curve) const override {
      curve.assign(waypoints.begin(), waypoints.end());
    }
  } own;
  Arena arena(WorldKind::grid, 9, 9);
  const AgentId agent = arena.add({1, 1}, {.smoother = &own});
  Saved bytes;
  BOOST_TEST(arena.crowd->save(bytes).error().message ==
             "the smoother of the agent " + std::to_string(agent) + " is no plugin, and so cannot be saved");
}

BOOST_AUTO_TEST_SUITE_END()
