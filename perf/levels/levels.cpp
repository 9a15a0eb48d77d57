// Meshes of 3D levels beside Recast and Detour, with the settings of Recast's demo.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iostream>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "../zones/recast_level.hpp"

import cairn;
import cairn.formats;
import cairn.perf;

using namespace cairn;
using namespace perf;

namespace {

const MeshSettings demo_settings{.radius = 0.6,
                                 .level = LevelSettings{.headroom = 2, .max_step = 0.9, .max_slope = 45}};

Vec3 z_up(peer::LevelPoint point) { return {point[0], -point[2], point[1]}; }

void build_level(Mesh& mesh, std::span<const Vec3> corners) {
  std::vector<std::uint32_t> indices(corners.size());
  std::iota(indices.begin(), indices.end(), 0);
  must(mesh.add_geometry(corners, indices));
  mesh.rebuild();
}

Owned<MeshNavigator> navigator_with(const MeshSettings& settings) {
  return must(MeshNavigator::create(builtin_registry(), settings, {.cache = "none"}));
}

/// A level as each side has built it, and pairs of Detour's points that Detour joins.
struct BuiltLevel {
  struct Pair {
    peer::LevelPoint from;
    peer::LevelPoint to;
    double detours_length;
  };

  BuiltLevel(std::string level_name, LevelData level) : name(std::move(level_name)) {
    for (const Vec3 corner : level.corners)
      for (const double coordinate : {corner.x, corner.y, corner.z})
        y_up.push_back(static_cast<float>(coordinate));
    level.turn_z_up();
    corners = std::move(level.corners);
    build_level(own->mesh(), corners);

    const std::vector<std::uint8_t> tile = peer::build_detour_level(y_up);
    const DetourFloors floors(std::array{must(DetourTile::read(tile))});
    imported = navigator_with({.level = floors.level()});
    must(floors.add_to(imported->mesh()));
    imported->mesh().rebuild();
    detour = std::make_unique<peer::DetourLevel>(tile);
    while (pairs.size() < 5000) {
      Pair pair{detour->random_point(), detour->random_point(), 0};
      pair.detours_length = detour->find(pair.from, pair.to);
      if (pair.detours_length > 0) pairs.push_back(pair);
    }
  }

  std::string name;
  std::vector<float> y_up;
  std::vector<Vec3> corners;
  Owned<MeshNavigator> own = navigator_with(demo_settings);
  Owned<MeshNavigator> imported;
  std::unique_ptr<peer::DetourLevel> detour;
  std::vector<Pair> pairs;
};

double seconds_to_build(std::span<const Vec3> corners) {
  return best_seconds({[&] {
    Mesh mesh(demo_settings, {});
    build_level(mesh, corners);
  }})[0];
}

void compare_builds(const BuiltLevel& level) {
  const double recast = best_seconds({[&] { peer::build_recast_level(level.y_up); }})[0];
  const double own = seconds_to_build(level.corners);
  const Mesh& theirs = level.imported->mesh();
  const Mesh& ours = level.own->mesh();
  row(level.name, theirs.polygon_count(), ours.polygon_count(), theirs.area(), ours.area(),
      100 * (ours.area() / theirs.area() - 1), 1e3 * recast, 1e3 * own);
}

void grow_the_level(const BuiltLevel& level) {
  Box bounds;
  for (const Vec3 corner : level.corners) bounds.include(corner);
  const Vec3 size = bounds.high - bounds.low + Vec3{2, 2};
  const auto for_each_copy = [&](int side) {
    std::vector<Vec3> corners;
    for (int x = 0; x < side; ++x)
      for (int y = 0; y < side; ++y)
        for (const Vec3 corner : level.corners) corners.push_back(corner + Vec3{x * size.x, y * size.y});
    return 1e3 * seconds_to_build(corners) / (side * side);
  };
  row(level.name, for_each_copy(1), for_each_copy(2), for_each_copy(4), for_each_copy(8));
}

/// Detour's points may lie a little off Cairn's own mesh, so they are put on it first, untimed.
void compare_queries(const BuiltLevel& level, MeshNavigator& navigator) {
  constexpr double reach = 1;
  std::vector<std::pair<Request, const BuiltLevel::Pair*>> joined;
  Path path;
  double sum_of_ratios = 0;
  double worst_ratio = 0;
  std::size_t longer = 0;
  for (const BuiltLevel::Pair& pair : level.pairs) {
    const std::optional<Vec3> from = navigator.mesh().nearest_point(z_up(pair.from), reach);
    const std::optional<Vec3> to = navigator.mesh().nearest_point(z_up(pair.to), reach);
    if (!from || !to) continue;
    const Request request{End::at(*from), End::at(*to)};
    if (!has_path(navigator.find(request, path))) continue;
    joined.emplace_back(request, &pair);
    const double ratio = path.cost > 0 ? pair.detours_length / path.cost : 1;
    sum_of_ratios += ratio;
    worst_ratio = std::max(worst_ratio, ratio);
    // Cairn rounds the corners to its resolution.
    if (path.cost > pair.detours_length + 0.005) ++longer;
  }
  navigator.prepare();
  const std::vector<double> seconds = best_seconds({[&] {
                                                      for (const auto& [request, pair] : joined)
                                                        level.detour->find(pair->from, pair->to);
                                                    },
                                                    [&] {
                                                      for (const auto& [request, pair] : joined)
                                                        navigator.find(request, path);
                                                    }});
  const auto count = static_cast<double>(joined.size());
  row(level.name, 100 * count / static_cast<double>(level.pairs.size()), 1e6 * seconds[0] / count,
      1e6 * seconds[1] / count, 100 * (sum_of_ratios / count - 1), 100 * (worst_ratio - 1), longer);
}

/// Each crate goes a short way and back. Recast rebuilds the tiles that it leaves or enters.
void move_crates(const BuiltLevel& level) {
  constexpr std::size_t crates = 20;
  constexpr float way = 1.5;
  Mesh& mesh = level.own->mesh();
  std::array<double, 2> seconds{};
  for (const BuiltLevel::Pair& pair : std::span(level.pairs).first(crates)) {
    const auto [x, y, z] = pair.from;
    const peer::LevelBox crate{{x - 1, y - 1, z - 1}, {x + 1, y + 2, z + 1}};
    const std::vector<peer::LevelTile> tiles =
        peer::tiles_under(level.y_up, {crate.low, {x + 1 + way, y + 2, z + 1}});
    const Vec3 centre = z_up(pair.from);
    const ShapeId id = must(mesh.add_obstacle(Shape::box(centre - Vec3{1, 1}, centre + Vec3{1, 1})));
    mesh.rebuild();
    std::array<double, 2> best{infinity, infinity};
    for (int round = 0; round < 6; ++round) {
      best[0] = std::min(best[0], seconds_for([&] {
                           for (const peer::LevelTile& tile : tiles) peer::rebuild_tile(tile, crate);
                         }));
      best[1] = std::min(best[1], seconds_for([&] {
                           must(mesh.move(id, centre + Vec3{round % 2 == 0 ? way : 0, 0}));
                           mesh.rebuild();
                         }));
    }
    seconds = {seconds[0] + best[0], seconds[1] + best[1]};
    must(mesh.remove(id));
    mesh.rebuild();
  }
  row(level.name, 1e6 * seconds[0] / crates, 1e6 * seconds[1] / crates, seconds[0] / seconds[1]);
}

void link_ledges(const BuiltLevel& level) {
  Mesh mesh(demo_settings, {});
  build_level(mesh, level.corners);
  const std::size_t islands = mesh.label_components();
  std::size_t links = 0;
  const double seconds =
      seconds_for([&] { links = must(mesh.add_ledge_links({.max_drop = 4, .max_jump = 2})).size(); });
  mesh.rebuild();
  row(level.name, links, 1e3 * seconds, islands, mesh.label_components());
}

} // namespace

int main() {
  std::vector<BuiltLevel> levels;
  for (const std::string name : {"dungeon", "nav_test", "undulating"})
    if (const std::optional<std::filesystem::path> file = public_file("levels/" + name + ".obj"))
      levels.emplace_back(
          name, std::get<LevelData>(must(read_document(with_builtin_formats(builtin_registry()), *file))));

  std::cout << "\nMeshes of levels\n";
  row("level", "Recast's polys", "polygons", "Recast's area", "area", "more, %", "Recast, ms", "build, ms");
  for (const BuiltLevel& level : levels) compare_builds(level);

  for (const bool own : {true, false}) {
    std::cout << "\n5,000 pairs that Detour joins, on " << (own ? "Cairn's mesh" : "Detour's polygons")
              << '\n';
    row("level", "joined, %", "Detour, us", "query, us", "Detour over, %", "at worst, %", "Cairn's longer");
    for (const BuiltLevel& level : levels) compare_queries(level, own ? *level.own : *level.imported);
  }

  std::cout << "\nMoving a crate of 2 by 2\n";
  row("level", "Recast, us", "rebuild, us", "times as fast");
  for (const BuiltLevel& level : levels) move_crates(level);

  std::cout << "\nLinks for drops of 4 and jumps of 2\n";
  row("level", "links", "finding, ms", "parts before", "after");
  for (const BuiltLevel& level : levels) link_ledges(level);

  std::cout << "\nCopies side by side: the build, in ms a copy\n";
  row("level", 1, 4, 16, 64);
  for (const BuiltLevel& level : levels) grow_the_level(level);
}
