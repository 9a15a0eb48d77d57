// What a tile map's world leaves out of the tiles and objects that were chosen for it.
module cairn.formats.tiles;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.std.hosted;

namespace cairn {
namespace {

/// By more than a cell, since objects are drawn by hand.
bool reaches_past_cells(const TileMap& map, const TileShape& shape) {
  const CellRect all = map.bounds;
  const Box cells = box_around(centre_of({all.x - 1, all.y - 1}),
                               centre_of({all.x + all.width + 1, all.y + all.height + 1}));
  return std::ranges::any_of(shape.points,
                             [&](Vec3 pixel) { return !cells.contains(map.layout.in_cells(pixel)); });
}

} // namespace

void report_omissions(const TileSource& source, WorldKind kind) {
  Occurrences offsets;
  Occurrences shapeless;
  Occurrences cut_ground;
  Occurrences lines_without_area;
  const TileLayer* last_with_offset = nullptr;
  source.roles.for_each(
      [&](const TileLayer& layer, Cell, const TileItem&, const TileRole&) {
        if (layer.has_offset && std::exchange(last_with_offset, &layer) != &layer) offsets.add(layer.line);
      },
      [&](const TileLayer&, const TileObject& object, const TileRole& role) {
        if (role.waypoint ? object.route.empty() : object.shapes.empty()) shapeless.add(object.line);
        for (const TileShape& shape : object.shapes) {
          if (kind != WorldKind::mesh && role.walkable && reaches_past_cells(source.map, shape))
            cut_ground.add(object.line);
          if (kind == WorldKind::mesh && !shape.closed && !role.wall) lines_without_area.add(object.line);
        }
      });
  offsets.tell(source.file,
               "a layer's offset is left out, and its tiles stay in their cells; to move them, use "
               "Offset Map in the editor");
  shapeless.tell(source.file,
                 "an object with no extent, such as a point or a text, is left out; draw it as a shape");
  cut_ground.tell(
      source.file,
      "a walkable object reaches past the map's cells, and is cut there; --as mesh keeps all of it");
  lines_without_area.tell(source.file,
                          "a line that marks ground or a cost is left out, since it has no area; "
                          "draw a polygon, or use --as grid");
}

} // namespace cairn
