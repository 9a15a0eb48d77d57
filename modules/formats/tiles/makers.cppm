/// The steps from a tile map with its roles to each kind of world.
export module cairn.formats.tiles:makers;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.std.hosted;
import :map;
import :roles;

namespace cairn {

/// What every step needs.
struct TileSource {
  const TileMap& map;
  const TileRoles& roles;
  const SourceFile& file;
  bool pixels;

  [[nodiscard]] std::size_t cell_count() const {
    return static_cast<std::size_t>(map.bounds.width) * static_cast<std::size_t>(map.bounds.height);
  }
  [[nodiscard]] bool contains(Cell cell) const {
    const CellRect all = map.bounds;
    return cell.x >= all.x && cell.x < all.x + all.width && cell.y >= all.y && cell.y < all.y + all.height;
  }
  /// Row by row.
  [[nodiscard]] std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>(cell.y - map.bounds.y) * static_cast<std::size_t>(map.bounds.width) +
           static_cast<std::size_t>(cell.x - map.bounds.x);
  }
  /// For each cell, `inside` unless it lies between the map's levels.
  [[nodiscard]] std::vector<std::uint8_t> by_level(std::uint8_t inside, std::uint8_t between) const {
    std::vector<std::uint8_t> cells(cell_count(), map.levels.empty() ? inside : between);
    for (const CellRect level : map.levels)
      for (int y = level.y; y < level.y + level.height; ++y)
        std::fill_n(&cells[index_of({level.x, y})], level.width, inside);
    return cells;
  }
  [[nodiscard]] Vec3 in_units(Vec3 pixel) const { return pixels ? pixel : map.layout.in_cells(pixel); }
};

/// The steps between neighbouring cells that a wall of no thickness lies across. Cells are the lattice's.
class Fences {
public:
  explicit Fences(const TileSource& source) : source_(source) {}

  /// `from` is on the map.
  void add(Cell from, Cell to);
  [[nodiscard]] bool part(Cell first, Cell second) const {
    return bars(first, second) || bars(second, first);
  }

private:
  [[nodiscard]] bool bars(Cell from, Cell to) const;

  const TileSource& source_;
  /// For each cell, a bit for each of those around it. It is empty while there are no fences.
  std::vector<std::uint16_t> barred_;
};

/// Tells of what has a role, but no effect on this kind of world.
void report_omissions(const TileSource& source, WorldKind kind);

/// For every layout, though only square cells make a grid. With `fences`, a wall that runs between cells goes
/// there and blocks neither.
GridData cells_of_tiles(const TileSource& source, Fences* fences = nullptr);
GraphData graph_of_tiles(const TileSource& source, const GridRules& rules);
GraphData graph_of_waypoints(const TileSource& source);
MeshData mesh_of_tiles(const TileSource& source);

} // namespace cairn
