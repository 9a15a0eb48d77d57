// Opening tile maps, beside a Moving AI map with the same cells.
#include <cstddef>
#include <format>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.perf;

using namespace cairn;
using perf::must;

namespace {

constexpr std::size_t map_side = 1024;

/// Random blocks of 4 by 4 cells cover a fifth of it.
std::vector<SourceFile> one_map_in_each_format() {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  std::vector<bool> blocks(map_side * map_side / 16);
  for (auto&& block : blocks) block = random() % 5 == 0;
  blocks.front() = blocks.back() = true;
  std::string rows;
  std::string numbers;
  std::string cells;
  for (std::size_t y = 0; y < map_side; ++y, rows += '\n')
    for (std::size_t x = 0; x < map_side; ++x) {
      const bool wall = blocks[y / 4 * (map_side / 4) + x / 4];
      rows += wall ? '@' : '.';
      numbers += std::format("{}{}", numbers.empty() ? "" : ",", wall ? 17 : 0);
      if (wall) cells += std::format("  cell {{\n    x: {}\n    y: {}\n    tile: 16\n  }}\n", x, y);
    }
  return {{"a.map", std::format("type octile\nheight {0}\nwidth {0}\nmap\n{1}", map_side, rows)},
          {"a.tmx",
           std::format("<map width='{0}' height='{0}' tilewidth='16' tileheight='16'><layer name='walls'>"
                       "<data encoding='csv'>{1}</data></layer></map>",
                       map_side, numbers)},
          {"a.tmj", std::format(R"({{"width":{0},"height":{0},"tilewidth":16,"tileheight":16,)"
                                R"("layers":[{{"type":"tilelayer","name":"walls","data":[{1}]}}]}})",
                                map_side, numbers)},
          {"a.tilemap", "layers {\n  id: \"walls\"\n" + cells + "}\n"}};
}

} // namespace

int main() {
  const Registry registry = with_builtin_formats(builtin_registry());
  const std::vector<SourceFile> files = one_map_in_each_format();
  const GridData expected = std::get<GridData>(must(read_document(registry, files.front())));
  perf::row("1,024 x 1,024", "MB", "as a grid, ms", "as a mesh, ms");
  for (const SourceFile& file : files) {
    if (std::get<GridData>(must(read_document(registry, file))).blocked != expected.blocked)
      throw std::runtime_error(file.ending() + " gives other cells");
    const auto opening = [&](WorldKind kind) -> std::function<void()> {
      return [&, kind] { must(build_world(registry, must(read_document(registry, file, {kind})), {kind})); };
    };
    const std::vector<double> seconds =
        perf::best_seconds({opening(WorldKind::grid), opening(WorldKind::mesh)});
    perf::row(file.ending(), static_cast<double>(file.bytes().size()) / 1e6, 1e3 * seconds[0],
              1e3 * seconds[1]);
  }
}
