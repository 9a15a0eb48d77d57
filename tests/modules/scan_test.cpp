#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.testing;
import cairn.testing.levels;

using namespace cairn;
using namespace cairn::testing;

namespace {

ScanSettings covering(const LevelModel& level, double spacing = 1) {
  return settings_for_level(level.corners, {.spacing = spacing});
}

bool scan_joins(const LevelModel& level, const ScanSettings& settings, Vec3 from, Vec3 to) {
  return TestZone(*scan_of(level, settings)).joins(from, to);
}

void require_sound(const LevelModel& level, const ZoneScan& scan, const ScanSettings& settings) {
  const std::vector<std::string> faults = level.faults_of(scan, settings);
  BOOST_TEST(faults.size() == 0U, faults.size() << " faults, such as " << (faults.empty() ? "" : faults[0]));
}

bool same_scans(const ZoneScan& a, const ZoneScan& b) {
  const auto same_node = [](const ScannedNode& one, const ScannedNode& other) {
    return distance(one.position, other.position) < 1e-9 && one.column == other.column &&
           one.row == other.row;
  };
  return std::ranges::equal(a.nodes(), b.nodes(), same_node) && std::ranges::equal(a.edges(), b.edges());
}

/// Two storeys with a ramp between them, and blocks of every height at every angle.
LevelModel cluttered_level(Random& random) {
  LevelModel level;
  level.add_floor(0, 0, 0, 16, 16);
  level.add_block({8, 0, 3}, {8, 16, 0.25});
  level.add_quad({2, 0, 0}, {6, 0, 3.25}, {0, 3, 0});
  for (int block = 0; block < 10; ++block)
    level.add_block({random.between(2, 14), random.between(5, 13), random.chance(0.3) ? 3.26 : -0.1},
                    {random.between(0.1, 3), random.between(0.1, 3), random.between(0.2, 2.8)},
                    random.between(0, 6));
  return level;
}

} // namespace

BOOST_AUTO_TEST_SUITE(zone_scans)

BOOST_AUTO_TEST_CASE(a_floor_has_a_node_in_each_cell_linked_to_its_eight_neighbours) {
  LevelModel level;
  level.add_floor(-100, -100, 2, 200, 200);
  const Owned<ZoneScan> scan =
      scan_of(level, {.origin = {10, 20, 0}, .width = 50, .length = 20, .spacing = 2});
  BOOST_TEST(scan->nodes().size() == 25U * 10);
  BOOST_TEST(scan->edges().size() == 24U * 10 + 25 * 9 + 2 * 24 * 9);
  for (const ScannedNode& node : scan->nodes())
    BOOST_TEST((node.position == Vec3{-14.0 + 2 * node.column, 11.0 + 2 * node.row, 2}));
  BOOST_TEST(scan_of(level, {.origin = {0, 0, 8}, .height = 10})->nodes().empty());
}

BOOST_AUTO_TEST_CASE(storeys_join_only_by_a_ramp_that_is_not_too_steep) {
  for (const double spacing : {0.4, 1.0, 1.5}) {
    for (const double degrees : {20.0, 45.0, 50.0}) {
      LevelModel level;
      const double run = 3 / std::tan(radians(degrees));
      level.add_floor(-12, 0, 0, 20, 8);
      level.add_floor(0, 0, 3, 8, 8);
      ScanSettings settings = covering(level, spacing);
      BOOST_TEST(!scan_joins(level, settings, {4, 4, 0}, {4, 4, 3}));
      level.add_quad({-run, 0, 0}, {run, 0, 3}, {0, 4, 0});
      BOOST_TEST(scan_joins(level, settings, {4, 4, 0}, {4, 4, 3}) == (degrees <= 45),
                 spacing << ", " << degrees);
      settings.max_slope = 19;
      BOOST_TEST(!scan_joins(level, settings, {4, 4, 0}, {4, 4, 3}));
    }
  }
}

BOOST_AUTO_TEST_CASE(stairs_are_climbed_and_a_ledge_of_the_same_rise_is_not) {
  for (const double spacing : {0.5, 1.0, 2.0}) {
    LevelModel ledge;
    ledge.add_floor(0, 0, 0, 16, 4);
    ledge.add_block({8, 0, 0}, {8, 4, 0.8});
    ScanSettings settings = covering(ledge, spacing);
    BOOST_TEST(!scan_joins(ledge, settings, {1, 2, 0}, {15, 2, 0.8}));
    LevelModel stairs = ledge;
    for (int step = 1; step < 4; ++step) stairs.add_block({6.8 + 0.3 * step, 0, 0}, {0.3, 4, 0.2 * step});
    BOOST_TEST(scan_joins(stairs, settings, {1, 2, 0}, {15, 2, 0.8}));
    settings.max_step = 0.85;
    BOOST_TEST(scan_joins(ledge, settings, {1, 2, 0}, {15, 2, 0.8}));
    settings.max_step = 0.1;
    BOOST_TEST(!scan_joins(stairs, settings, {1, 2, 0}, {15, 2, 0.8}));
  }
}

BOOST_AUTO_TEST_CASE(a_beam_between_two_nodes_blocks_unless_there_is_headroom_under_it) {
  for (const double bottom : {0.45, 1.0, 1.7, 1.85}) {
    LevelModel level;
    level.add_floor(0, 0, 0, 10, 4);
    level.add_block({4.9, 0, bottom}, {0.2, 4, 0.3});
    BOOST_TEST(scan_joins(level, covering(level), {1, 2, 0}, {9, 2, 0}) == (bottom > 1.8));
  }
}

BOOST_AUTO_TEST_CASE(a_hole_between_two_nodes_is_found_if_it_is_wider_than_the_gap) {
  LevelModel level;
  level.add_floor(0, 0, 0, 5.3, 4);
  level.add_floor(5.9, 0, 0, 6.1, 4);
  ScanSettings settings = covering(level, 2);
  BOOST_TEST(!scan_joins(level, settings, {1, 1, 0}, {11, 1, 0}));
  settings.max_gap = 1;
  BOOST_TEST(scan_joins(level, settings, {1, 1, 0}, {11, 1, 0}));
}

BOOST_AUTO_TEST_CASE(a_seam_under_a_column_leaves_the_lattice_whole) {
  LevelModel level;
  level.add_floor(0, 0, 0, 4.495, 3);
  level.add_floor(4.505, 0, 0, 4.495, 3);
  const Owned<ZoneScan> scan = scan_of(level, covering(level));
  BOOST_TEST((scan->nodes().size() == 27U && scan->edges().size() == 8U * 3 + 9 * 2 + 2 * 8 * 2));
  TestZone zone(*scan);
  BOOST_TEST((zone.joins({0.5, 1.5, 0}, {8.5, 1.5, 0}) && close(length_along(zone.path.points), 8)));

  // Planks as wide as half the spacing put a seam under every column.
  LevelModel planks;
  for (int plank = 0; plank < 18; ++plank) planks.add_floor(plank * 0.5 + 0.005, 0, 0, 0.49, 3);
  BOOST_TEST(scan_of(planks, {.origin = {4.5, 1.5}, .width = 9, .length = 3})->nodes().size() == 27U);
}

BOOST_AUTO_TEST_CASE(only_a_gap_wider_than_the_greatest_parts_a_floor_a_ramp_or_stairs) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    Random random(seed);
    const bool narrow = seed % 4 != 0;
    ScanSettings settings{.origin = {8 + random.between(-1, 1), 0, 3},
                          .width = 20,
                          .length = 4,
                          .spacing = random.chance(0.2) ? random.between(0.1, 0.3) : random.between(0.3, 2),
                          .max_gap = random.between(0.2, 0.6),
                          .two_sided = seed % 2 == 0};
    const double gap = settings.max_gap * (narrow ? random.between(0.01, 0.99) : random.between(1.15, 2));
    const double slope = seed % 3 == 0 ? 0 : random.between(0.1, seed % 3 == 1 ? 0.95 : 0.5);
    const double cut = 7.5 + 0.4 * random.below(3);
    LevelModel level;
    level.ignores_backs = !settings.two_sided;
    level.add_floor(-3, -3, 0, 8, 6);
    for (const auto& [from, to] : {std::pair(5.0, cut), std::pair(cut + gap, 11.0)}) {
      if (seed % 3 != 2)
        level.add_quad({from, -3, (from - 5) * slope}, {to - from, 0, (to - from) * slope}, {0, 6, 0});
      for (int tread = 0; seed % 3 == 2 && tread < 15; ++tread) {
        const double left = std::max(from, 5 + 0.4 * tread);
        const double right = std::min(to, 5.4 + 0.4 * tread);
        if (right > left) level.add_floor(left, -3, 0.4 * (tread + 1) * slope, right - left, 6);
      }
    }
    level.add_floor(11, -3, 6 * slope, 8, 6);
    if (random.chance(0.5)) level.add_floor(5, -3, -0.9, 6, 6);
    BOOST_TEST(TestZone(*scan_of(level, settings, &level)).joins({2, 0, 0}, {14, 0, 6 * slope}) == narrow,
               "seed " << seed << ": spacing " << settings.spacing << ", gap " << gap << " of "
                       << settings.max_gap << ", slope " << slope);
  }
}

BOOST_AUTO_TEST_CASE(no_node_lies_inside_solids_that_overlap) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    std::vector<Box> blocks{{{4, 4, 0}, {10, 10, 6}}, {{2, 5, 0}, {9, 9, 1}}};
    for (std::uint64_t more = seed % 6; more > 0; --more) {
      const Vec3 low{random.between(2, 9), random.between(2, 9),
                     random.chance(0.7) ? -0.1 : random.between(1, 3)};
      blocks.push_back(
          {low, low + Vec3{random.between(1, 4), random.between(1, 4), random.between(0.7, 2.5)}});
    }
    LevelModel level;
    level.add_floor(0, 0, 0, 14, 14);
    for (const Box& block : blocks) level.add_block(block.low, block.high - block.low);
    level.ignores_backs = seed % 4 >= 2;
    ScanSettings settings = covering(level, seed == 0 ? 0.5 : random.between(0.3, 1));
    settings.two_sided = !level.ignores_backs;
    const Owned<ZoneScan> scan = scan_of(level, settings, &level);
    const auto is_buried = [&](const ScannedNode& node) {
      return std::ranges::any_of(
          blocks, [&](const Box& block) { return block.contains(node.position + Vec3{0, 0, 0.6}); });
    };
    BOOST_TEST(std::ranges::count_if(scan->nodes(), is_buried) == 0, "seed " << seed);
    BOOST_TEST(TestZone(*scan).joins({0.5, 0.5, 0}, {13.5, 13.5, 0}));
  }
}

BOOST_AUTO_TEST_CASE(a_wall_of_no_thickness_blocks_from_both_sides_and_holds_no_nodes) {
  for (const double x : {5.0, 4.5}) {
    for (const bool ignores_backs : {false, true}) {
      for (const double facing : {1, -1}) {
        LevelModel level;
        level.add_floor(0, 0, 0, 10, 4);
        level.add_quad({x, 2 - 2 * facing, 0}, {0, 4 * facing, 0}, {0, 0, 1});
        level.ignores_backs = ignores_backs;
        ScanSettings settings = covering(level);
        settings.two_sided = !ignores_backs;
        const Owned<ZoneScan> scan = scan_of(level, settings, &level);
        BOOST_TEST(!TestZone(*scan).joins({1, 2, 0}, {9, 2, 0}));
        BOOST_TEST(scan->nodes().size() == (x == 5 ? 40U : 36U));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_inside_of_a_solid_and_isolated_nodes_are_dropped) {
  for (const bool ignores_backs : {false, true}) {
    LevelModel level;
    level.add_floor(0, 0, 0, 12, 12);
    level.add_block({2, 2, -1}, {4, 4, 5});
    level.add_block({8.1, 8.1, -1}, {0.8, 0.8, 2});
    level.ignores_backs = ignores_backs;
    ScanSettings settings = covering(level);
    settings.two_sided = !ignores_backs;
    const Owned<ZoneScan> scan = scan_of(level, settings, &level);
    const auto count_at = [&](double z) {
      return std::ranges::count_if(scan->nodes(),
                                   [&](const ScannedNode& node) { return close(node.position.z, z); });
    };
    BOOST_TEST(count_at(0) == 144 - 16 - 1);
    BOOST_TEST(count_at(4) == 16);
    BOOST_TEST(scan->nodes().size() == 143U);
  }
}

BOOST_AUTO_TEST_CASE(a_sealed_room_and_a_floor_wound_backwards_are_kept_but_not_the_back_of_a_ceiling) {
  LevelModel room;
  room.add_block({6, 0, 0}, {-6, 6, 3});
  const Owned<ZoneScan> scan = scan_of(room, covering(room));
  BOOST_TEST(scan->nodes().size() == 36U);
  BOOST_TEST(scan->nodes()[0].position.z == 0);
  LevelModel backwards;
  backwards.add_floor(6, 0, 0, -6, 6);
  BOOST_TEST(scan_of(backwards, covering(backwards))->nodes().size() == 36U);
}

BOOST_AUTO_TEST_CASE(cluttered_levels_agree_with_the_oracle) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    BOOST_TEST_CONTEXT("seed " << seed) {
      Random random(seed);
      LevelModel level = cluttered_level(random);
      ScanSettings settings = covering(level, random.between(0.45, 1.3));
      const Owned<ZoneScan> scan = scan_of(level, settings);
      require_sound(level, *scan, settings);
      BOOST_TEST(same_scans(*scan, *scan_of(level, settings, &level)));
      BOOST_TEST(TestZone(*scan).joins({1, 1, 0}, {15, 1, 3.25}));
    }
  }
}

BOOST_AUTO_TEST_CASE(slices_of_any_size_give_the_same_zone) {
  Random random(1);
  const LevelModel level = cluttered_level(random);
  const Owned<Raycaster> raycaster = must(make_level_raycaster(level.corners));
  const Owned<ZoneScan> scan = must(ZoneScan::create(covering(level, 0.5)));
  for (bool finished = false; !finished;) {
    const double progress = scan->progress();
    const std::uint64_t before = scan->rays_cast();
    const std::uint64_t budget = random.below(700);
    BOOST_TEST(scan->nodes().size() + scan->edges().size() == 0U);
    finished = must(scan->step(*raycaster, Budget(budget)));
    BOOST_TEST((scan->rays_cast() - before == budget || (finished && scan->rays_cast() - before < budget)));
    BOOST_TEST(scan->progress() >= progress);
  }
  BOOST_TEST(same_scans(*scan, *scan_of(level, covering(level, 0.5))));
}

BOOST_AUTO_TEST_CASE(the_rays_grow_with_the_area) {
  LevelModel level;
  level.add_floor(-50, -50, 0, 100, 100);
  const auto rays = [&](double side) {
    return static_cast<double>(scan_of(level, {.width = side, .length = side})->rays_cast()) / (side * side);
  };
  BOOST_TEST(rays(100) < 1.05 * rays(25));
}

BOOST_AUTO_TEST_CASE(bad_settings_and_bad_hits_are_refused) {
  const double nan = std::nan("");
  for (const ScanSettings& settings : {ScanSettings{.origin = {nan}},
                                       {.width = -1},
                                       {.length = infinity},
                                       {.height = 0},
                                       {.spacing = 0},
                                       {.spacing = 1e-3},
                                       {.max_slope = 90},
                                       {.max_step = 2},
                                       {.headroom = nan},
                                       {.max_gap = 0}})
    BOOST_TEST(!ZoneScan::create(settings));

  const Owned<ZoneScan> scan = must(ZoneScan::create({.width = 2, .length = 2, .max_nodes = 3}));
  const Vec3 ground = mix(scan->rays()[0].from, scan->rays()[0].to, 0.5);
  for (const ScanHit& hit :
       {ScanHit{true, ground, {}}, {true, {nan}, {0, 0, 1}}, {true, ground + Vec3{1}, {0, 0, 1}}})
    BOOST_TEST(!scan->answer({&hit, 1}));
  BOOST_TEST(!scan->answer(std::vector<ScanHit>(5)));
  BOOST_TEST(scan->rays().size() == 4U);
  LevelModel level;
  level.add_floor(-1, -1, 0, 2, 2);
  BOOST_TEST((scan->step(level).error().status == Status::nodes_full));
  BOOST_TEST(!scan->finished());

  const Owned<WaypointNavigator> small = must(WaypointNavigator::create(builtin_registry(), {.limits = {3}}));
  BOOST_TEST(!scan_of(level, covering(level))->add_to(small->graph()));
  BOOST_TEST(small->graph().node_count() == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

// CTest reports it as skipped without the data.
BOOST_AUTO_TEST_SUITE(public_levels)

BOOST_AUTO_TEST_CASE(no_link_passes_through_geometry_and_storeys_join_only_where_one_can_walk) {
  const char* data = std::getenv("CAIRN_DATA");
  if (data == nullptr || *data == '\0') {
    std::cout << "SKIPPED: CAIRN_DATA is not set\n";
    return;
  }
  for (const std::string name : {"nav_test", "dungeon", "undulating"}) {
    LevelData file = std::get<LevelData>(must(read_document(
        with_builtin_formats(builtin_registry()), std::filesystem::path(data) / "levels" / (name + ".obj"))));
    file.turn_z_up();
    LevelModel level;
    for (std::size_t at = 0; at < file.corners.size(); at += 3)
      level.add_triangle(file.corners[at], file.corners[at + 1], file.corners[at + 2]);
    for (const double spacing : {0.5, 1.0, 2.0}) {
      BOOST_TEST_CONTEXT(name << " at " << spacing) {
        const Owned<ZoneScan> scan = scan_of(level, covering(level, spacing));
        BOOST_TEST(static_cast<double>(scan->nodes().size()) * spacing * spacing > 1500);
        require_sound(level, *scan, covering(level, spacing));
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
