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
  [[nodiscard]] Vec3 in_units(Vec3 pixel) const { return pixels ? pixel : map.layout.in_cells(pixel); }
};

/// Visits, perhaps more than once, the cells that a line crosses or whose centres an area covers. With
/// `any_overlap`, an area also takes the cells that it covers only in part.
void for_cells_under(const TileSource& source, const TileShape& shape, bool any_overlap, Allowance& allowance,
                     const std::function<void(Cell)>& visit);

/// For every layout, though only square cells make a grid.
GridData cells_of_tiles(const TileSource& source);
GraphData graph_of_tiles(const TileSource& source, const GridRules& rules);
GraphData graph_of_waypoints(const TileSource& source);
MeshData mesh_of_tiles(const TileSource& source);

} // namespace cairn
