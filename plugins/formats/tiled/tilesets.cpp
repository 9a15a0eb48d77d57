module cairn.tiled;

import cairn.core;
import cairn.formats;
import cairn.formats.tiles;
import cairn.std.hosted;

namespace cairn::tiled {
namespace {

std::optional<Vec3> anchor_for(const std::string& alignment) {
  if (alignment.empty() || alignment == "unspecified") return std::nullopt;
  const auto part = [&](std::string_view low, std::string_view high) {
    if (alignment.find(low) != std::string::npos) return 0.0;
    return alignment.find(high) != std::string::npos ? 1 : 0.5;
  };
  return Vec3{part("left", "right"), part("top", "bottom")};
}

Vec3 read_size(const Element* element, std::string_view width, std::string_view height, Vec3 preset) {
  if (element == nullptr) return preset;
  const Vec3 size{element->number(width), element->number(height)};
  return size.x >= 1 && size.y >= 1 ? size : preset;
}

/// A map that was sent has no folder, but each file that it misses is still told by its own name.
std::filesystem::path key_for(const SourceFile& owner, std::string_view name) {
  const std::filesystem::path path = owner.path_beside(name);
  return path.empty() ? std::filesystem::path(name) : path;
}

} // namespace

Tileset::Tileset(const Element& element)
    : tile_size_(read_size(&element, "tilewidth", "tileheight", {1, 1})),
      anchor_(anchor_for(element.keyword("objectalignment"))),
      fits_cells_(element.keyword("tilerendersize") == "grid"),
      keeps_proportions_(element.keyword("fillmode") == "preserve-aspect-fit") {
  if (const Element* offset = element.child("tileoffset"))
    offset_ = {offset->number("x"), offset->number("y")};
  const Element* grid = element.child("grid");
  for (const Element& child : element.children)
    if (child.name == "tile") read_tile(child, grid);
}

void Tileset::read_tile(const Element& element, const Element* grid) {
  const auto id = static_cast<std::uint32_t>(element.whole("id", 0, max_whole));
  Tile& tile = tiles_.try_emplace(id, Tile{{}, tile_size_}).first->second;
  tile.size = read_size(element.child("image"), "width", "height", tile.size);
  tile.size = read_size(&element, "imagewidth", "imageheight", tile.size);
  tile.size = read_size(&element, "width", "height", tile.size);
  read_properties(element, tile.item.properties);

  const Element* shapes = element.child("objectgroup");
  if (shapes == nullptr) return;
  // An isometric tileset's shapes are drawn on one cell, at the foot of the picture.
  Affine projection;
  if (grid != nullptr && grid->keyword("orientation") == "isometric") {
    const Vec3 cell = read_size(grid, "width", "height", tile_size_);
    projection = {
        {cell.x / cell.y / 2, 0.5}, {-cell.x / cell.y / 2, 0.5}, {cell.x / 2, tile.size.y - cell.y}};
  }
  for (const Element& shape : shapes->children) {
    if (shape.name != "object") continue;
    TileObject object;
    trace_object({shape}, projection, object);
    tile.item.shapes.insert(tile.item.shapes.end(), object.shapes.begin(), object.shapes.end());
  }
  if (!tile.item.shapes.empty()) tile.item.properties.emplace(shapes_property, "true");
}

Picture Tileset::draw(std::uint32_t id, GlobalId flips, Vec3 box) const {
  const auto found = tiles_.find(id);
  const Tile plain{{}, tile_size_};
  const Tile& tile = found != tiles_.end() ? found->second : plain;
  const Vec3 size{box.x != 0 ? box.x : tile.size.x, box.y != 0 ? box.y : tile.size.y};
  Vec3 scale{size.x / tile.size.x, size.y / tile.size.y};
  if (keeps_proportions_) scale = Vec3{1, 1} * std::min(scale.x, scale.y);

  Affine transform = Affine::moving(tile.size / -2).then(Affine::scaling(scale.x, scale.y));
  Vec3 centre = size / 2 + Vec3{offset_.x * scale.x, offset_.y * scale.y};
  if (flips.swaps_axes()) {
    // The bottom left corner stays where it is.
    transform = transform.then(Affine::swapping_axes());
    centre = centre + Vec3{1, 1} * ((size.y - size.x) / 2);
  }
  transform = transform.then(Affine::scaling(flips.flips_x() ? -1 : 1, flips.flips_y() ? -1 : 1))
                  .then(Affine::moving(centre));

  Picture picture{{.properties = tile.item.properties, .problem = problem_}, size, {}, anchor_};
  for (const TileShape& shape : tile.item.shapes) add_shape(picture.tile.shapes, shape, transform);
  add_shape(picture.outline, rectangle(tile.size), transform);
  return picture;
}

TileNumbering::Entry TileNumbering::find(GlobalId tile) const {
  const auto& [first, tileset] = *std::prev(tilesets_.upper_bound(tile.number()));
  return {*tileset, tile.number() - first};
}

std::uint32_t TileNumbering::number_of(const Entry& entry) const {
  for (const auto& [first, tileset] : tilesets_)
    if (tileset.get() == &entry.tileset) return first + entry.id;
  return 0;
}

TileNumbering Library::tilesets_of(const Element& owner) {
  TileNumbering numbering;
  for (const Element& child : owner.children)
    if (child.name == "tileset")
      numbering.add(static_cast<std::uint32_t>(child.whole("firstgid", 1, max_whole, 1)),
                    child.value("source").empty() ? std::make_shared<Tileset>(child)
                                                  : external_tileset(child));
  return numbering;
}

std::shared_ptr<const Tileset> Library::external_tileset(const Element& reference) {
  const std::string_view name = reference.value("source");
  std::shared_ptr<const Tileset>& tileset = tilesets_[key_for(*reference.file, name)];
  try {
    if (!tileset) {
      const SourceFile file = reference.file->open_beside(name);
      tileset = std::make_shared<Tileset>(read_tree(file, "tileset"));
    }
  } catch (const ReadError& error) {
    tileset = std::make_shared<Tileset>("a tileset does not open: " + error.message);
  }
  return tileset;
}

const Template& Library::template_of(const Element& object) {
  const std::string_view name = object.value("template");
  const auto [entry, is_new] = templates_.try_emplace(key_for(*object.file, name));
  Template& found = entry->second;
  try {
    if (is_new) {
      found.file = std::make_unique<SourceFile>(object.file->open_beside(name));
      found.root = read_tree(*found.file, "template");
      if (found.root.child("object") == nullptr) found.root.place().fail("it has no object");
      found.numbering = tilesets_of(found.root);
    }
  } catch (const ReadError& error) {
    found.problem = "a template does not open: " + error.message;
  }
  return found;
}

} // namespace cairn::tiled
