// The layout of a tile's bytes, as DetourNavMesh.h and recast4j have it.
module cairn.detour;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

Error bad_tile(std::string cause) { return {Status::bad_file, std::move(cause)}; }

class DetourTileParser {
public:
  DetourTileParser(DetourReader reader, std::size_t max_corners, DetourTile& tile)
      : reader_(reader), max_corners_(max_corners), tile_(tile) {}

  Result<> parse() {
    if (Result<> read = read_header(); !read) return read;
    if (Result<> read = read_points(vertex_count_, tile_.vertices); !read) return read;
    for (std::size_t index = 0; index < polygon_count_; ++index)
      if (const Result<> read = read_polygon(); !read)
        return bad_tile("polygon " + std::to_string(index) + " " + read.error().message);
    reader_.skip(link_bytes_);
    if (Result<> read = read_detail(); !read) return read;
    reader_.skip(node_count_ * node_size());
    return read_connections();
  }

private:
  static constexpr std::uint32_t plain_version = 7;
  /// recast4j leaves out the links and the padding, then each polygon's first link, and then widens the tree.
  static constexpr std::uint32_t packed_version = 0x8807;
  static constexpr std::uint32_t linkless_version = 0x8808;
  static constexpr std::uint32_t wide_tree_version = 0x8809;
  static constexpr std::size_t header_size = 96;
  static constexpr std::size_t point_size = 12;
  static constexpr std::size_t triangle_size = 4;
  static constexpr std::size_t connection_size = 36;

  [[nodiscard]] std::size_t first_link_size() const { return version_ < linkless_version ? 4 : 0; }
  [[nodiscard]] std::size_t patch_size() const { return version_ == plain_version ? 12 : 10; }
  [[nodiscard]] std::size_t node_size() const { return version_ < wide_tree_version ? 16 : 28; }

  /// Afterwards every count is known to fit the bytes.
  Result<> read_header() {
    if (reader_.rest().size() < header_size) return bad_tile("it is cut short in its header");
    version_ = reader_.whole();
    if (version_ != plain_version && (version_ < packed_version || version_ > wide_tree_version))
      return bad_tile("its version is " + std::to_string(version_) + ", and not 7 or one of recast4j's");
    reader_.skip(16); // Its place among the tiles, and the user's id.
    polygon_count_ = reader_.whole();
    vertex_count_ = reader_.whole();
    const std::uint64_t link_count = reader_.whole();
    for (std::size_t* count :
         {&patch_count_, &detail_vertex_count_, &triangle_count_, &node_count_, &connection_count_})
      *count = reader_.whole();
    reader_.skip(4); // The first connection's polygon.
    tile_.headroom = reader_.real();
    reader_.skip(4); // The radius, which the polygons already allow for.
    tile_.max_step = reader_.real();
    reader_.skip(28); // The bounds, and the scale of the tree.
    if (!(tile_.headroom >= 0 && tile_.max_step >= 0 && in_range(tile_.headroom + tile_.max_step)))
      return bad_tile("its agent's height and climb must be finite and not negative");

    const auto bytes = [](std::uint64_t count, std::uint64_t size) { return count * size; };
    const std::uint64_t needed = bytes(vertex_count_, point_size) +
                                 bytes(polygon_count_, first_link_size() + 4 * max_corners_ + 4) +
                                 bytes(patch_count_, patch_size()) + bytes(detail_vertex_count_, point_size) +
                                 bytes(triangle_count_, triangle_size) + bytes(node_count_, node_size()) +
                                 bytes(connection_count_, connection_size);
    // Only the size tells whether a link holds a reference of 32 or of 64 bits.
    for (const std::uint64_t link_size : {12U, 16U}) {
      const std::uint64_t links = version_ == plain_version ? link_count * link_size : 0;
      if (needed + links != reader_.rest().size()) continue;
      link_bytes_ = static_cast<std::size_t>(links);
      return {};
    }
    return bad_tile("its size does not match the counts in its header");
  }

  Result<> read_points(std::size_t count, Vector<Vec3>& points) {
    points.resize(count);
    for (Vec3& point : points) {
      point = reader_.point();
      if (!in_range(point)) return bad_tile("a vertex is not a finite number, or is out of range");
    }
    return {};
  }

  static DetourTile::Side side_of(std::uint32_t neighbour) {
    constexpr std::uint32_t in_another_tile = 0x8000;
    if (neighbour == 0) return DetourTile::Side::wall;
    if (neighbour < in_another_tile) return DetourTile::Side::inner;
    // The rest is a direction, in eighths of a turn from x.
    return neighbour % 4 == 0 ? DetourTile::Side::border_along_y : DetourTile::Side::border_along_x;
  }

  Result<> read_polygon() {
    reader_.skip(first_link_size());
    DetourReader vertices = reader_;
    reader_.skip(2 * max_corners_);
    DetourReader neighbours = reader_;
    reader_.skip(2 * max_corners_);
    DetourTile::Polygon polygon{.first_corner = tile_.corners.size()};
    polygon.flags = static_cast<Tags>(reader_.whole(2));
    polygon.corner_count = reader_.whole(1);
    const std::uint32_t area_and_type = reader_.whole(1);
    polygon.area = static_cast<std::uint8_t>(area_and_type % DetourTile::area_count);
    polygon.is_link = area_and_type >= DetourTile::area_count;
    if (area_and_type >= 2 * DetourTile::area_count) return bad_tile("is of an unknown type");
    if (polygon.corner_count > max_corners_ ||
        (polygon.is_link ? polygon.corner_count != 2 : polygon.corner_count < 3))
      return bad_tile("has " + std::to_string(polygon.corner_count) + " corners");
    for (std::size_t corner = 0; corner < polygon.corner_count; ++corner) {
      tile_.corners.push_back({vertices.whole(2), side_of(neighbours.whole(2))});
      if (tile_.corners.back().vertex >= vertex_count_) return bad_tile("names a vertex that does not exist");
    }
    tile_.polygons.push_back(polygon);
    return {};
  }

  /// Each polygon has a patch of triangles, whose corners count its own vertices and then the patch's.
  Result<> read_detail() {
    if (patch_count_ > polygon_count_) return bad_tile("it has more detail meshes than polygons");
    DetourReader patches = reader_;
    reader_.skip(patch_count_ * patch_size());
    Vector<Vec3> extra(tile_.detail.get_allocator());
    if (Result<> read = read_points(detail_vertex_count_, extra); !read) return read;
    for (DetourTile::Polygon& polygon : std::span(tile_.polygons).first(patch_count_)) {
      const std::uint64_t first_vertex = patches.whole();
      const std::uint64_t first_triangle = patches.whole();
      patches.skip(1);
      const std::size_t count = patches.whole(1);
      patches.skip(patch_size() - 10);
      if (std::max<std::uint64_t>(first_triangle, tile_.detail.size() / 3) + count > triangle_count_)
        return bad_tile("a detail mesh names triangles that do not exist");
      DetourReader triangles = reader_;
      triangles.skip(static_cast<std::size_t>(first_triangle) * triangle_size);
      polygon.first_detail = tile_.detail.size();
      polygon.detail_count = 3 * count;
      for (std::size_t at = 0; at < polygon.detail_count; ++at) {
        const std::size_t index = triangles.whole(1);
        if (at % 3 == 2) triangles.skip(1);
        if (index < polygon.corner_count)
          tile_.detail.push_back(tile_.vertices[tile_.corners[polygon.first_corner + index].vertex]);
        else if (const std::uint64_t own = first_vertex + index - polygon.corner_count; own < extra.size())
          tile_.detail.push_back(extra[static_cast<std::size_t>(own)]);
        else
          return bad_tile("a detail triangle names a vertex that does not exist");
      }
    }
    reader_.skip(triangle_count_ * triangle_size);
    return {};
  }

  Result<> read_connections() {
    for (std::size_t index = 0; index < connection_count_; ++index) {
      reader_.skip(28); // The ends as they were given. Its polygon has them as Detour put them on the mesh.
      const std::size_t polygon = reader_.whole(2);
      if (polygon >= polygon_count_ || !tile_.polygons[polygon].is_link)
        return bad_tile("off-mesh connection " + std::to_string(index) + " has no polygon");
      tile_.polygons[polygon].two_way = reader_.whole(1) % 2 == 1;
      reader_.skip(5);
    }
    return {};
  }

  DetourReader reader_;
  std::size_t max_corners_;
  DetourTile& tile_;
  std::uint32_t version_ = 0;
  std::size_t polygon_count_ = 0;
  std::size_t vertex_count_ = 0;
  std::size_t link_bytes_ = 0;
  std::size_t patch_count_ = 0;
  std::size_t detail_vertex_count_ = 0;
  std::size_t triangle_count_ = 0;
  std::size_t node_count_ = 0;
  std::size_t connection_count_ = 0;
};

} // namespace

std::optional<DetourReader> DetourReader::after_magic(Bytes bytes, std::string_view magic) {
  if (bytes.size() < magic.size()) return std::nullopt;
  const std::string_view start(reinterpret_cast<const char*>(bytes.data()), magic.size());
  if (start != magic && !std::equal(start.rbegin(), start.rend(), magic.begin())) return std::nullopt;
  return DetourReader(bytes.subspan(magic.size()), start == magic);
}

std::uint32_t DetourReader::whole(std::size_t size) {
  std::uint32_t value = 0;
  for (std::size_t byte = 0; byte < size && size <= rest_.size(); ++byte)
    value = value << 8U | rest_[big_endian_ ? byte : size - 1 - byte];
  skip(size);
  return value;
}

double DetourReader::real() {
  const std::uint32_t bits = whole();
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

Vec3 DetourReader::point() {
  const Vec3 given{real(), real(), real()};
  return {given.x, 0 - given.z, given.y};
}

Result<DetourTile> DetourTile::read(Bytes bytes, std::size_t max_corners, Memory memory) {
  if (max_corners < 3 || max_corners > 255)
    return bad_tile("a polygon must have room for 3 to 255 corners, not " + std::to_string(max_corners));
  const std::optional<DetourReader> reader = DetourReader::after_magic(bytes, "DNAV");
  if (!reader) return bad_tile("it does not begin as a tile of Detour's does");
  DetourTile tile(memory);
  if (const Result<> parsed = DetourTileParser(*reader, max_corners, tile).parse(); !parsed)
    return parsed.error();
  return tile;
}

} // namespace cairn
