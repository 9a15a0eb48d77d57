/// Points and straight lines on a grid. A boundary of a free cell counts as free.
export module cairn.grid:sight;

import cairn.core;
import cairn.std;
import :moves;
import :world;

namespace cairn {

/// No coordinate here lies below -2, and truncating is much faster than `floor`.
constexpr int nearest_whole(double coordinate) { return static_cast<int>(coordinate + 2.5) - 2; }

} // namespace cairn

export namespace cairn {

/// The cell that holds the point. On a boundary, a free one if there is any. Nothing outside the grid.
std::optional<Cell> cell_under(const Grid& grid, Vec3 point, const Filter* filter = nullptr);

/// Whether the segment stays in free space. It may slip between two corners only if every diagonal is
/// allowed.
bool line_of_sight(const Grid& grid, Vec3 from, Vec3 to, const Filter* filter = nullptr);

} // namespace cairn
