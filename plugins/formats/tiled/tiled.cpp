// Tiled maps, as XML or JSON. See docs/tile-maps.md.

import cairn.core;
import cairn.formats;
import cairn.formats.tiles;
import cairn.grid;
import cairn.registry;
import cairn.std.hosted;
import cairn.tiled;

namespace cairn {
namespace tiled {
namespace {

constexpr std::array tiled_endings{".tmx", ".tmj"};
/// The editor keeps an infinite map in blocks of this side, whatever size of chunk it saves.
constexpr int infinite_block = 16;
constexpr int max_tile_pixels = 1 << 20;

/// As the editor does, it rounds the slanted parts down to whole pixels.
TileLayout staggered_layout(const Element& map, Cell tile, TileLayout::Kind kind) {
  TileLayout layout{.kind = kind,
                    .shifts_odd_rows = map.keyword("staggerindex") != "even",
                    .transposed = map.keyword("staggeraxis") == "x"};
  tile = layout.turned(tile);
  const int side = kind == TileLayout::Kind::hexagonal ? map.whole("hexsidelength", 0, tile.y, 0) : 0;
  const int width = tile.x - tile.x % 2;
  const int height = tile.y - (tile.y - side) % 2;
  layout.side = height > 0 ? static_cast<double>(side) / height : 0;
  layout.to_pixels =
      Affine::scaling(width, height).then(layout.transposed ? Affine::swapping_axes() : Affine{});
  return layout;
}

class MapReader {
public:
  explicit MapReader(const SourceFile& file)
      : file_(file), root_(read_tree(file, "map")), numbering_(library_.tilesets_of(root_)),
        cells_(Allowance::of_tiles(file)), details_(Allowance::of_details(file)),
        infinite_(root_.keyword("infinite") == "1" || root_.keyword("infinite") == "true") {}

  TileMap read() {
    read_layout();
    if (!infinite_) {
      const auto side = [&](const char* key) {
        return root_.whole(key, 1, static_cast<int>(max_file_grid_side));
      };
      map_.bounds = bounds_around(box_around({}, centre_of({side("width"), side("height")})), 1, file_);
    }
    read_layers(root_, {}, {});
    make_room_for_tiles();
    for (const PackedTiles& packed : packed_) place_tiles(packed);
    stray_tiles_.tell(file_,
                      "a tile that lies outside the map is left out; resize the map, or make it infinite");
    if (infinite_) map_.bounds = bounds_around(painted_extent(), infinite_block, file_);
    return std::move(map_);
  }

private:
  /// Tiles are unpacked last, once all of them are known to be within the limit.
  struct PackedTiles {
    const Element& data;
    const Element& holder;
    CellRect area;
    std::size_t layer;

    [[nodiscard]] std::size_t count() const {
      return static_cast<std::size_t>(area.width) * static_cast<std::size_t>(area.height);
    }
  };

  void read_layout() {
    const Cell tile{root_.whole("tilewidth", 1, max_tile_pixels),
                    root_.whole("tileheight", 1, max_tile_pixels)};
    tile_size_ = centre_of(tile);
    const std::string orientation = root_.keyword("orientation");
    TileLayout& layout = map_.layout;
    isometric_ = orientation == "isometric";
    if (orientation == "orthogonal" || orientation.empty()) {
      layout.to_pixels = Affine::scaling(tile_size_.x, tile_size_.y);
    } else if (orientation == "oblique") {
      layout.to_pixels = {{tile_size_.x, root_.number("skewy")}, {root_.number("skewx"), tile_size_.y}};
      projection_ = Affine::scaling(1 / tile_size_.x, 1 / tile_size_.y).then(layout.to_pixels);
    } else if (isometric_) {
      const Vec3 half = tile_size_ / 2;
      const Vec3 top{root_.whole("height", 0, max_whole, 0) * half.x, 0};
      layout.to_pixels = {half, {-half.x, half.y}, top};
      projection_ = {half / tile_size_.y, Vec3{-half.x, half.y} / tile_size_.y, top};
    } else if (orientation == "staggered" || orientation == "hexagonal") {
      layout = staggered_layout(root_, tile,
                                orientation == "staggered" ? TileLayout::Kind::staggered
                                                           : TileLayout::Kind::hexagonal);
    } else {
      root_.place().fail(
          formatted("the orientation must be orthogonal, isometric, oblique, staggered or hexagonal, not {}",
                    in_quotes(orientation)));
    }
    if (const double area = layout.to_pixels.determinant(); area > -1 && area < 1)
      root_.place().fail("its cells are smaller than a pixel");
  }

  /// `group` has what the layers inherit.
  void read_layers(const Element& parent, const TileLayer& group, Vec3 group_offset) {
    for (const Element& element : parent.children) {
      if (element.name != "layer" && element.name != "objectgroup" && element.name != "group") continue;
      TileLayer layer = group;
      layer.path.emplace_back(element.value("name"));
      layer.line = element.line;
      layer.holds_objects = element.name == "objectgroup";
      read_properties(element, layer.properties);
      details_.spend_on(layer.properties);
      for (const std::string& name : layer.path) details_.spend(1 + name.size() / sizeof(Vec3));
      const Vec3 offset = group_offset + Vec3{element.number("offsetx"), element.number("offsety")};
      layer.has_offset = offset != Vec3{};
      if (element.name == "group") {
        read_layers(element, layer, offset);
        continue;
      }
      for (const Element& child : element.children) {
        if (child.name == "data" && !layer.holds_objects) note_tiles(element, child);
        if (child.name == "object" && layer.holds_objects)
          layer.objects.push_back(read_object(child, offset));
      }
      map_.layers.push_back(std::move(layer));
    }
  }

  void note_tiles(const Element& element, const Element& data) {
    const auto note = [&](const Element& holder, const Element& sized, Cell size) {
      const auto place = [&](const char* key) {
        return sized.whole(key, -max_cell_coordinate, max_cell_coordinate, 0);
      };
      const auto side = [&](const char* key, int preset) {
        return sized.whole(key, 0, static_cast<int>(max_file_grid_side), preset);
      };
      packed_.push_back({data,
                         holder,
                         {place("x"), place("y"), side("width", size.x), side("height", size.y)},
                         map_.layers.size()});
      cells_.spend(packed_.back().count());
    };
    for (const Element& chunk : data.children)
      if (chunk.name == "chunk") note(chunk, chunk, {infinite_block, infinite_block});
    const bool is_blank = data.children.empty() && trimmed(data.text).empty();
    if (data.child("chunk") == nullptr && !(infinite_ && is_blank))
      note(data, element, {map_.bounds.width, map_.bounds.height});
  }

  /// Packed tiles take next to no room in the file, so many of them are counted before any is kept.
  void make_room_for_tiles() {
    constexpr std::size_t few_cells = std::size_t{1} << 22U;
    std::size_t cells = 0;
    for (const PackedTiles& packed : packed_) cells += packed.count();
    if (cells <= few_cells && static_cast<double>(cells * sizeof(PlacedTile)) <= file_.memory_limit()) return;
    std::vector<std::size_t> by_layer(map_.layers.size());
    std::size_t all = 0;
    for (const PackedTiles& packed : packed_) {
      std::size_t placed = 0;
      for_each_tile(packed.data, packed.holder, packed.count(),
                    [&](GlobalId tile) { placed += tile.number() != 0 ? 1U : 0U; });
      by_layer[packed.layer] += placed;
      all += placed;
      file_.require_memory(static_cast<double>(all * sizeof(PlacedTile)),
                           formatted("its first {} tiles", all));
    }
    for (std::size_t layer = 0; layer < by_layer.size(); ++layer)
      map_.layers[layer].tiles.reserve(by_layer[layer]);
  }

  void place_tiles(const PackedTiles& packed) {
    const CellRect area = packed.area;
    TileLayer& layer = map_.layers[packed.layer];
    Cell cell{area.x, area.y};
    for_each_tile(packed.data, packed.holder, packed.count(), [&](GlobalId tile) {
      if (tile.number() != 0) {
        if (infinite_ ||
            (cell.x >= 0 && cell.y >= 0 && cell.x < map_.bounds.width && cell.y < map_.bounds.height))
          layer.tiles.push_back({cell, index_of(tile)});
        else
          stray_tiles_.add(layer.line);
      }
      if (++cell.x == area.x + area.width) cell = {area.x, cell.y + 1};
    });
  }

  /// A tile's picture stands on the bottom left of its cell.
  std::uint32_t index_of(GlobalId tile) {
    const auto [entry, is_new] =
        tile_indexes_.try_emplace(tile.bits, static_cast<std::uint32_t>(map_.tiles.size()));
    if (!is_new) return entry->second;
    const auto [tileset, id] = numbering_.find(tile);
    Picture picture = tileset.draw(id, tile, tileset.fits_cells() ? tile_size_ : Vec3{});
    const Affine& to_pixels = map_.layout.to_pixels;
    const Vec3 foot =
        isometric_ ? Vec3{-tile_size_.x, tile_size_.y} / 2 : (to_pixels.y_axis - to_pixels.x_axis) / 2;
    for (TileShape& shape : picture.tile.shapes)
      for (Vec3& point : shape.points) point = point + foot - Vec3{0, picture.size.y};
    picture.tile.number = tile.number();
    details_.spend_on(picture.tile);
    map_.tiles.push_back(std::move(picture.tile));
    return entry->second;
  }

  TileObject read_object(const Element& element, Vec3 offset) {
    TileObject object;
    object.line = element.line;
    object.id = static_cast<std::size_t>(element.whole("id", 0, max_whole, 0));
    const Template* base = element.value("template").empty() ? nullptr : &library_.template_of(element);
    if (base != nullptr) object.problem = base->problem;
    // Each instance reads its template again.
    if (base != nullptr && base->file) details_.spend(base->file->bytes().size() / 128);
    const Instance instance{element,
                            base != nullptr && base->problem.empty() ? base->root.child("object") : nullptr};
    const Affine projection = projection_.then(Affine::moving(offset));

    const bool own_tile = element.find("gid") != nullptr || instance.base == nullptr;
    const Element& source = own_tile ? element : *instance.base;
    const GlobalId tile =
        source.find("gid") != nullptr ? GlobalId::read(source.value("gid"), source.place()) : GlobalId{};
    if (tile.number() == 0)
      trace_object(instance, projection, object);
    else
      place_picture(instance, (own_tile ? numbering_ : base->numbering).find(tile), tile, projection, object);
    if (instance.base != nullptr) read_properties(*instance.base, object.properties);
    read_properties(element, object.properties, &object.references);
    details_.spend_on(object);
    details_.spend(object.route.size());
    return object;
  }

  /// A tile object is its tile's collision shapes, or else its whole picture.
  void place_picture(const Instance& instance, const TileNumbering::Entry& entry, GlobalId flips,
                     const Affine& projection, TileObject& object) const {
    Picture picture = entry.tileset.draw(entry.id, flips, instance.size());
    const Vec3 anchor = picture.anchor.value_or(Vec3{isometric_ ? 0.5 : 0, 1});
    const Affine transform = Affine::moving({-anchor.x * picture.size.x, -anchor.y * picture.size.y})
                                 .then(instance.turning_to(projection(instance.position())));
    for (const TileShape& shape : picture.tile.shapes.empty() ? picture.outline : picture.tile.shapes)
      add_shape(object.shapes, shape, transform);
    object.route = {transform(picture.size / 2)};
    object.number = numbering_.number_of(entry);
    object.properties = std::move(picture.tile.properties);
    if (object.problem.empty()) object.problem = std::move(picture.tile.problem);
  }

  /// The tiles give an infinite map its size, or where there are none, the objects.
  [[nodiscard]] Box painted_extent() const {
    Box extent = extent_of_tiles(map_);
    if (!extent.empty()) return extent;
    const auto include = [&](const std::vector<Vec3>& pixels) {
      for (const Vec3 pixel : pixels) extent.include(map_.layout.in_cells(pixel));
    };
    for (const TileLayer& layer : map_.layers)
      for (const TileObject& object : layer.objects) {
        include(object.route);
        for (const TileShape& shape : object.shapes) include(shape.points);
      }
    return extent;
  }

  const SourceFile& file_;
  Element root_;
  Library library_;
  TileNumbering numbering_;
  Allowance cells_;
  Allowance details_;
  bool infinite_;
  bool isometric_ = false;
  Vec3 tile_size_;
  /// From an object's coordinates to pixels.
  Affine projection_;
  std::unordered_map<std::uint32_t, std::uint32_t> tile_indexes_;
  std::vector<PackedTiles> packed_;
  Occurrences stray_tiles_;
  TileMap map_;
};

Document read_tiled(const SourceFile& file, const WorldOptions& options) {
  const TileMap map = MapReader(file).read();
  return world_of_tiles(map, file, options);
}

/// Tiled saved its JSON as `.json` before version 1.8, and still may.
bool is_tiled_json(const SourceFile& file) {
  return file.ending() == ".json" && JsonDocument::has_key(file, {"tilewidth"});
}

} // namespace
} // namespace tiled

Plugin formats_tiled_plugin() {
  return format_plugin<tiled::read_tiled, tiled::tiled_endings, tiled::is_tiled_json>(
      "tiled", "Tiled maps (.tmx, .tmj, .json)");
}

} // namespace cairn
