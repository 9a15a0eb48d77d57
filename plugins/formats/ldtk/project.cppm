/// The parts of an LDtk project, and how they become one map.
export module cairn.ldtk;

import cairn.core;
import cairn.formats;
import cairn.formats.tiles;
import cairn.grid;
import cairn.std.hosted;

export namespace cairn::ldtk {

struct Level {
  JsonValue entry;
  std::string name;
  /// Empty unless the project has the multi-worlds option.
  std::string world;
  int depth = 0;
  /// Whether it has a position in its world. In a linear layout it has none, and lies at the origin.
  bool placed = false;
  /// In pixels.
  CellRect area;
};

/// One level's part of an IntGrid layer.
struct IntGrid {
  /// An index into the map's levels.
  std::size_t level = 0;
  /// In pixels: where it begins in the world, and the side of its cells.
  Cell corner;
  int side = 0;
  /// In its own cells.
  Cell size;
  std::vector<PlacedTile> tiles = {};
};

/// The member that holds a number of pixels or cells.
int whole_at(const JsonValue& object, std::string_view key, int least = -max_cell_coordinate) {
  return static_cast<int>(object.at({key}).whole(key, least, max_cell_coordinate));
}

/// None if the member is absent.
std::vector<JsonValue> items_at(const JsonValue& object, std::string_view key) {
  const std::optional<JsonValue> list = object.find({key});
  return list ? list->items(key) : std::vector<JsonValue>();
}

/// `root` is a project, or one level. Those that are returned lie side by side in one plane.
std::vector<Level> choose_levels(const SourceFile& file, const JsonValue& root,
                                 const std::vector<std::string>& entries);

/// Gives the map the largest cells that all of the parts are made of, so that nothing is rounded. Its levels
/// turn from pixels into those cells, and its tiles become those of the parts.
void lay_out(TileMap& map, const std::vector<const IntGrid*>& parts, const SourceFile& file);

} // namespace cairn::ldtk
