/// Swamps and roads on a public map, and the edits that a game makes to them.
module;
#include <cstddef>
#include <deque>
#include <random>
#include <vector>

export module cairn.perf.terrain_scene;

import cairn;
import cairn.perf;

export namespace perf {

class TerrainScene {
public:
  static constexpr cairn::Tags swamp_tag = 1;
  static constexpr cairn::Tags lake_tag = 2;

  TerrainScene(cairn::Grid& grid, unsigned seed) : grid_(grid), random_(seed) {}

  void lay_terrain() {
    constexpr std::size_t cells_per_swamp = 15'000;
    constexpr int road_spacing = 128;
    for (std::size_t swamps = grid_.cell_count() / cells_per_swamp; swamps > 0; --swamps) {
      const cairn::CellRect swamp = place(40, 40);
      must(grid_.set_cost(swamp, 3));
      must(grid_.set_tags(swamp, swamp_tag));
    }
    for (int x = road_spacing; x + 3 <= grid_.width(); x += road_spacing) lay_road({x, 0, 3, grid_.height()});
    for (int y = road_spacing; y + 3 <= grid_.height(); y += road_spacing) lay_road({0, y, grid_.width(), 3});
    must(grid_.set_tags(place_on_ground(100, 100), lake_tag));
  }

  /// The edits that are due after so many queries.
  void edit_after(std::size_t queries) {
    constexpr std::size_t most_buildings = 50;
    if (queries % 10 == 0) buildings_.push_back(build(place_on_ground(4, 4)));
    if (buildings_.size() > most_buildings) {
      demolish(buildings_.front());
      buildings_.pop_front();
    }
    if (queries % 100 != 0) return;
    cairn::Cell wall;
    do wall = any_cell();
    while (grid_.is_free(wall) || grid_.moves_from(wall) == 0);
    must(grid_.set_blocked({wall.x, wall.y}, false));
    lay_road(random_() % 2 == 0 ? place_on_ground(20, 1) : place_on_ground(1, 20));
  }

  cairn::CellRect place_on_ground(int width, int height) {
    while (true)
      if (const cairn::CellRect area = place(width, height); grid_.is_free({area.x, area.y})) return area;
  }

  /// Returns the cells that were free.
  std::vector<cairn::Cell> build(cairn::CellRect area) {
    std::vector<cairn::Cell> cells;
    for (int at = 0; at < area.width * area.height; ++at)
      if (const cairn::Cell cell{area.x + at % area.width, area.y + at / area.width}; grid_.is_free(cell))
        cells.push_back(cell);
    must(grid_.set_blocked(area, true));
    return cells;
  }

  void demolish(const std::vector<cairn::Cell>& cells) {
    for (const cairn::Cell cell : cells) must(grid_.set_blocked({cell.x, cell.y}, false));
  }

private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  cairn::Cell any_cell() { return {below(grid_.width()), below(grid_.height())}; }
  cairn::CellRect place(int width, int height) {
    return {below(grid_.width() - width + 1), below(grid_.height() - height + 1), width, height};
  }

  void lay_road(cairn::CellRect road) {
    must(grid_.set_cost(road, 0.5));
    must(grid_.set_tags(road, 0));
  }

  cairn::Grid& grid_;
  std::mt19937 random_;
  std::deque<std::vector<cairn::Cell>> buildings_;
};

} // namespace perf
