// Scans of levels, beside Recast's build of them, and how the time grows with the area.
#include <cstddef>
#include <filesystem>
#include <functional>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "recast_level.hpp"

import cairn;
import cairn.formats;
import cairn.perf;

using namespace cairn;
using namespace perf;

namespace {

/// From the triangles to the nodes and links, the R-tree included.
Owned<ZoneScan> scan_level(std::span<const Vec3> corners) {
  Owned<ZoneScan> scan = must(ZoneScan::create(settings_for_level(corners, {.spacing = 0.5})));
  must(scan->step(*must(make_level_raycaster(corners))));
  return scan;
}

std::optional<LevelData> public_level(const std::string& name) {
  const std::optional<std::filesystem::path> file = public_file("levels/" + name + ".obj");
  if (!file) return std::nullopt;
  return std::get<LevelData>(must(read_document(with_builtin_formats(builtin_registry()), *file)));
}

void compare_with_recast(const std::string& name) {
  std::optional<LevelData> level = public_level(name);
  if (!level) return;
  std::vector<float> y_up;
  for (const Vec3 corner : level->corners)
    for (const double coordinate : {corner.x, corner.y, corner.z})
      y_up.push_back(static_cast<float>(coordinate));
  level->turn_z_up();
  const Owned<ZoneScan> scan = scan_level(level->corners);
  const Registry registry = builtin_registry();
  const std::vector<double> seconds =
      best_seconds({[&] { peer::build_recast_level(y_up); }, [&] { scan_level(level->corners); },
                    [&] {
                      const Owned<WaypointNavigator> navigator = must(WaypointNavigator::create(registry));
                      must(scan->add_to(navigator->graph()));
                      must(ZoneSurface().price_walls(navigator->graph()));
                    }});
  row(name, scan->nodes().size(), scan->rays_cast(), 1e3 * seconds[0], 1e3 * seconds[1],
      seconds[1] / seconds[0], 1e3 * seconds[2]);
}

void grow_the_area() {
  std::optional<LevelData> level = public_level("nav_test");
  if (!level) return;
  level->turn_z_up();
  const ScanSettings one = settings_for_level(level->corners);
  std::cout << "\nCopies of nav_test side by side\n";
  row("copies", "nodes", "scan, ms", "ms a copy");
  for (const int side : {1, 2, 4, 8}) {
    std::vector<Vec3> corners;
    for (int x = 0; x < side; ++x)
      for (int y = 0; y < side; ++y)
        for (const Vec3 corner : level->corners)
          corners.push_back(corner + Vec3{x * one.width, y * one.length});
    std::size_t nodes = 0;
    const double seconds = best_seconds({[&] { nodes = scan_level(corners)->nodes().size(); }})[0];
    row(side * side, nodes, 1e3 * seconds, 1e3 * seconds / (side * side));
  }
}

} // namespace

int main() {
  std::cout << "\nLevels scanned at a spacing of 0.5\n";
  row("level", "nodes", "rays", "Recast, ms", "scan, ms", "times Recast's", "then graph, ms");
  for (const std::string name : {"nav_test", "dungeon", "undulating"}) compare_with_recast(name);
  grow_the_area();
}
