/// A tile map as plain data.
export module cairn.formats.tiles:map;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.std.hosted;
import :layout;

export namespace cairn {

/// In pixels.
struct TileShape {
  std::vector<Vec3> points;
  /// Whether it is an area or a line.
  bool closed = false;
};

/// By names in lower case. A class counts as the property `class`.
using TileProperties = std::map<std::string, std::string, std::less<>>;

/// A tile that has collision shapes has this property switched on.
inline constexpr std::string_view shapes_property = "collision_shapes";

/// A kind of tile, or an object.
struct TileItem {
  /// Of the tile, counted from 1. It is 0 for an object that shows none.
  std::uint32_t number = 0;
  TileProperties properties = {};
  /// A tile's collision shapes lie round the centre of its cell, and an object's shapes where they are drawn.
  std::vector<TileShape> shapes = {};
  /// Why its properties and shapes are unknown: a tileset or a template cannot be read.
  std::string problem = {};
};

struct TileObject : TileItem {
  std::size_t line = 0;
  std::size_t id = 0;
  /// As waypoints: the corners of a polyline or a polygon, or else its centre.
  std::vector<Vec3> route = {};
  /// The objects that its properties refer to.
  std::vector<std::size_t> references = {};
};

struct PlacedTile {
  Cell cell;
  /// An index into `TileMap::tiles`.
  std::uint32_t tile = 0;
};

struct TileLayer {
  /// The names of its groups, and then its own.
  std::vector<std::string> path = {};
  std::size_t line = 0;
  /// With those of its groups.
  TileProperties properties = {};
  bool holds_objects = false;
  /// Whether the editor draws it away from its cells.
  bool has_offset = false;
  std::vector<PlacedTile> tiles = {};
  std::vector<TileObject> objects = {};
  /// That options may call it by. Several layers may share one.
  std::vector<std::string> other_names = {};
};

struct TileMap {
  TileLayout layout;
  CellRect bounds;
  bool y_up = false;
  /// Those that the layers use.
  std::vector<TileItem> tiles;
  /// From the bottom up.
  std::vector<TileLayer> layers;
  /// If there are any, the cells outside them are walls.
  std::vector<CellRect> levels;
  /// Layers of a type that the reader passes over, for a user who looks for them.
  std::set<std::string> unread_layers;
};

/// Compression, templates and tiles let a small file stand for a huge world. This counts what it unfolds to,
/// against a limit that is in proportion to the file's limit on nodes.
class Allowance {
public:
  static Allowance of_tiles(const SourceFile& file) {
    return {file, 4 * file.max_node_id(), "cells in layers"};
  }
  static Allowance of_details(const SourceFile& file) {
    return {file, file.max_node_id() / 10, "corners and properties"};
  }
  static Allowance of_painting(const SourceFile& file) {
    return {file, 16 * file.max_node_id(), "cells under objects"};
  }

  void spend(std::size_t amount) {
    if (amount > limit_ - spent_) file_.fail(0, formatted("it has more than {} {}", limit_, what_));
    spent_ += amount;
  }

  /// For one more copy of it.
  void spend_on(const TileProperties& properties) {
    for (const auto& [name, value] : properties) spend(4 + (name.size() + value.size()) / sizeof(Vec3));
  }
  void spend_on(const TileItem& item) {
    spend(4 + item.problem.size() / sizeof(Vec3));
    spend_on(item.properties);
    for (const TileShape& shape : item.shapes) spend(shape.points.size());
  }

private:
  Allowance(const SourceFile& file, std::size_t limit, std::string_view what)
      : file_(file), limit_(limit), what_(what) {}

  const SourceFile& file_;
  std::size_t limit_;
  std::string_view what_;
  std::size_t spent_ = 0;
};

} // namespace cairn
