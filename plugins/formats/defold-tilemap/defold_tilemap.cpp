// Defold tile maps. See docs/tile-maps.md.

import cairn.core;
import cairn.formats;
import cairn.formats.tiles;
import cairn.grid;
import cairn.registry;
import cairn.std.hosted;
import cairn.text_proto;

namespace cairn {
namespace {

constexpr std::array tilemap_endings{".tilemap"};

/// The tile source's path starts at the project's folder, which is one of those above the map.
Affine tile_source_scaling(const SourceFile& file, const std::string& resource) {
  std::error_code problem;
  const std::filesystem::path whole = std::filesystem::absolute(file.path(), problem);
  std::string name = "./" + resource;
  for (auto left = std::distance(whole.begin(), whole.end()); left > 0; --left, name.insert(0, "../")) {
    if (!file.has_beside(name)) continue;
    const SourceFile source = file.open_beside(name);
    TextProtoReader reader(source);
    Vec3 size;
    for (std::string field; !(field = reader.next_field()).empty();) {
      if (field == "tile_width" || field == "tile_height")
        (field == "tile_width" ? size.x : size.y) =
            static_cast<double>(reader.whole(field, 1, max_cell_coordinate));
      else
        reader.skip();
    }
    if (size.x == 0 || size.y == 0) source.fail(0, "it gives no tile_width and tile_height");
    return Affine::scaling(size.x, size.y);
  }
  file.fail(0, formatted("pixels need the tile source '{}', and no folder above the map holds it", resource));
}

class TilemapReader {
public:
  explicit TilemapReader(const SourceFile& file)
      : file_(file), reader_(file), cells_(Allowance::of_tiles(file)) {}

  TileMap read(bool in_pixels) {
    std::string tile_source;
    for (std::string field; !(field = reader_.next_field()).empty();) {
      if (field == "tile_set")
        tile_source = reader_.text("tile_set");
      else if (field == "layers")
        read_layer();
      else
        reader_.skip();
    }
    for (auto& [z, layer] : layers_by_z_) map_.layers.push_back(std::move(layer));
    map_.y_up = true;
    map_.bounds = bounds_around(extent_of_tiles(map_), 1, file_);
    if (in_pixels) map_.layout.to_pixels = tile_source_scaling(file_, tile_source);
    return std::move(map_);
  }

private:
  void read_layer() {
    TileLayer layer{{"layer1"}, reader_.place().line};
    double z = 0;
    reader_.enter();
    for (std::string field; !(field = reader_.next_field()).empty();) {
      if (field == "z")
        z = reader_.number("z");
      else if (field == "id")
        layer.path = {reader_.text("a layer's id")};
      else if (field == "cell")
        layer.tiles.push_back(read_cell());
      else
        reader_.skip();
    }
    layers_by_z_.emplace(z, std::move(layer));
  }

  /// The file counts tiles from 0, but the editor and scripts count them from 1.
  PlacedTile read_cell() {
    cells_.spend(1);
    const Place start = reader_.place();
    std::array<std::int64_t, 3> values{};
    unsigned given = 0;
    reader_.enter();
    for (std::string field; !(field = reader_.next_field()).empty();) {
      if (field != "x" && field != "y" && field != "tile") {
        reader_.skip();
        continue;
      }
      const std::size_t slot = std::string_view("xyt").find(field[0]);
      if ((given >> slot & 1U) != 0) reader_.place().fail(formatted("the cell has a second {}", field));
      given |= 1U << slot;
      values.at(slot) = reader_.whole(field, field == "tile" ? 0 : -max_cell_coordinate, max_cell_coordinate);
    }
    if (given != 0b111) start.fail("a cell needs x, y and tile");
    const auto number = static_cast<std::uint32_t>(values[2] + 1);
    const auto [entry, is_new] =
        tile_indexes_.try_emplace(number, static_cast<std::uint32_t>(map_.tiles.size()));
    if (is_new) map_.tiles.push_back({number});
    return {{static_cast<int>(values[0]), static_cast<int>(values[1])}, entry->second};
  }

  const SourceFile& file_;
  TextProtoReader reader_;
  Allowance cells_;
  std::unordered_map<std::uint32_t, std::uint32_t> tile_indexes_;
  std::multimap<double, TileLayer> layers_by_z_;
  TileMap map_;
};

Document read_tilemap(const SourceFile& file, const WorldOptions& options) {
  return world_of_tiles(TilemapReader(file).read(options.tiles.pixels), file, options);
}

} // namespace

Plugin formats_defold_tilemap_plugin() {
  return format_plugin<read_tilemap, tilemap_endings>("defold-tilemap", "Defold tile maps (.tilemap)");
}

} // namespace cairn
