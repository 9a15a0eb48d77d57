/// Tilesets and templates, which may lie in files of their own.
export module cairn.tiled:tilesets;

import cairn.core;
import cairn.formats;
import cairn.formats.tiles;
import cairn.std.hosted;
import :element;
import :tile_data;

export namespace cairn::tiled {

/// A tile as it is drawn in a box, whose top left is at the origin.
struct Picture {
  TileItem tile;
  /// Of the box.
  Vec3 size;
  /// The picture's rectangle, which may be smaller than the box, or turned or moved.
  std::vector<TileShape> outline;
  /// The part of the box's size at which a tile object's position lies, if the tileset says.
  std::optional<Vec3> anchor;
};

class Tileset {
public:
  explicit Tileset(const Element& element);
  /// One that could not be read.
  explicit Tileset(std::string problem = {}) : problem_(std::move(problem)) {}

  /// A side of `box` that is 0 is the picture's own.
  [[nodiscard]] Picture draw(std::uint32_t id, GlobalId flips, Vec3 box) const;
  /// Whether a tile layer scales its tiles to the map's cells.
  [[nodiscard]] bool fits_cells() const { return fits_cells_; }

private:
  struct Tile {
    /// Its shapes lie on its picture.
    TileItem item;
    Vec3 size;
  };

  void read_tile(const Element& element, const Element* grid);

  std::string problem_;
  Vec3 tile_size_{1, 1};
  Vec3 offset_;
  std::optional<Vec3> anchor_;
  bool fits_cells_ = false;
  bool keeps_proportions_ = false;
  std::map<std::uint32_t, Tile> tiles_;
};

/// The tilesets of a map or a template, by their first global ids.
class TileNumbering {
public:
  struct Entry {
    const Tileset& tileset;
    std::uint32_t id;
  };

  void add(std::uint32_t first, std::shared_ptr<const Tileset> tileset) {
    tilesets_[first] = std::move(tileset);
  }
  /// A tile that is in no tileset has no properties.
  [[nodiscard]] Entry find(GlobalId tile) const;
  /// 0 if its tileset is not here.
  [[nodiscard]] std::uint32_t number_of(const Entry& entry) const;

private:
  std::map<std::uint32_t, std::shared_ptr<const Tileset>> tilesets_{{0, std::make_shared<Tileset>()}};
};

struct Template {
  std::unique_ptr<SourceFile> file;
  Element root;
  TileNumbering numbering;
  /// If it could not be read.
  std::string problem;
};

/// Reads each file once. One that cannot be read is a fault only where its content is needed.
class Library {
public:
  TileNumbering tilesets_of(const Element& owner);
  const Template& template_of(const Element& object);

private:
  std::shared_ptr<const Tileset> external_tileset(const Element& reference);

  std::map<std::filesystem::path, std::shared_ptr<const Tileset>> tilesets_;
  std::map<std::filesystem::path, Template> templates_;
};

} // namespace cairn::tiled
