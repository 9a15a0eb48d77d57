// Layers of any grid size and offset, on one lattice.
module cairn.ldtk;

import cairn.core;
import cairn.formats;
import cairn.formats.tiles;
import cairn.grid;
import cairn.std.hosted;

namespace cairn::ldtk {
namespace {

Box box_of(CellRect area) {
  return box_around(centre_of({area.x, area.y}), centre_of({area.x + area.width, area.y + area.height}));
}

/// Of the cells that a level's border runs through, it has those that can be painted. Any other would be a
/// way round every wall.
CellRect cells_of_level(const TileLayout& layout, CellRect pixels, const Box& paintable,
                        const SourceFile& file) {
  const auto fit = [&](Vec3 pixel, Vec3 paint) {
    const Vec3 border = layout.in_cells(pixel);
    return Vec3{std::clamp(paint.x, std::floor(border.x), std::ceil(border.x)),
                std::clamp(paint.y, std::floor(border.y), std::ceil(border.y))};
  };
  const Box level = box_of(pixels);
  return bounds_around(box_around(fit(level.low, paintable.low), fit(level.high, paintable.high)), 1, file);
}

/// What reaches past its level is cut off.
void place_tiles(TileMap& map, const IntGrid& part, int scale) {
  const Box level = box_of(map.levels[part.level]);
  const Vec3 corner = map.layout.in_cells(centre_of(part.corner));
  const auto first_cell_of = [&](Cell own) {
    const Vec3 point = corner + centre_of(own) * scale;
    return Cell{static_cast<int>(std::clamp(point.x, level.low.x, level.high.x)),
                static_cast<int>(std::clamp(point.y, level.low.y, level.high.y))};
  };
  for (const PlacedTile& tile : part.tiles) {
    const Cell first = first_cell_of(tile.cell);
    const Cell end = first_cell_of(tile.cell + Cell{1, 1});
    for (int y = first.y; y < end.y; ++y)
      for (int x = first.x; x < end.x; ++x) map.layers[tile.tile].tiles.push_back({{x, y}, tile.tile});
  }
}

} // namespace

void lay_out(TileMap& map, const std::vector<const IntGrid*>& parts, const SourceFile& file) {
  const Cell anchor = parts[0]->corner;
  int side = parts[0]->side;
  for (const IntGrid* part : parts)
    for (const int length : {part->side, part->corner.x - anchor.x, part->corner.y - anchor.y})
      side = std::gcd(side, length);
  if (std::ranges::any_of(parts, [&](const IntGrid* part) { return part->side != side; }))
    file.notice(
        0, formatted("the chosen layers differ in grid size or do not line up, so a cell is {} pixel{} wide",
                     side, side == 1 ? "" : "s"));
  const Cell shift{(anchor.x % side + side) % side, (anchor.y % side + side) % side};
  map.layout.to_pixels = Affine::scaling(side, side).then(Affine::moving(centre_of(shift)));

  std::vector<Box> paintable(map.levels.size());
  double tiles = 0;
  for (const IntGrid* part : parts) {
    for (const Vec3 span : {Vec3{}, centre_of(part->size) * part->side})
      paintable[part->level].include(map.layout.in_cells(centre_of(part->corner) + span));
    tiles += static_cast<double>(part->tiles.size()) * part->side / side * part->side / side;
  }
  Box extent;
  for (std::size_t level = 0; level < map.levels.size(); ++level) {
    map.levels[level] = cells_of_level(map.layout, map.levels[level], paintable[level], file);
    extent.include(box_of(map.levels[level]).low);
    extent.include(box_of(map.levels[level]).high);
  }
  map.bounds = bounds_around(extent, 1, file);

  file.require_memory(tiles * sizeof(PlacedTile), "its painted cells");
  for (TileLayer& layer : map.layers) layer.tiles.clear();
  for (const IntGrid* part : parts) place_tiles(map, *part, part->side / side);
}

} // namespace cairn::ldtk
