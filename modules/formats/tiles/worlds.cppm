/// From a tile map to a grid, a graph or a mesh.
export module cairn.formats.tiles:worlds;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.std.hosted;
import :map;

export namespace cairn {

/// The kind that the options ask for; by default a grid of square cells, and a graph of others.
/// Throws `ReadError`. A reader whose cells depend on which layers have a role is told that, and may then
/// move the map's tiles and change its layout and bounds.
Document world_of_tiles(const TileMap& map, const SourceFile& file, const WorldOptions& options,
                        const std::function<void(const std::vector<bool>& has_role)>& lay_out = {});

/// Round the centres of the cells that hold a tile.
Box extent_of_tiles(const TileMap& map);

/// The cells that a box touches, in whole blocks. Throws if they are too many.
CellRect bounds_around(const Box& extent, int block, const SourceFile& file);

} // namespace cairn
