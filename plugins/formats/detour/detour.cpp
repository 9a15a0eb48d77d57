// The sets of tiles that Recast's demo, recast4j and DotRecast save, and single tiles.
import cairn.core;
import cairn.detour;
import cairn.formats;
import cairn.mesh;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array detour_endings{".bin", ".navmesh"};

DetourTile read_detour_tile(const SourceFile& file, Bytes bytes, std::size_t index, std::size_t max_corners) {
  Result<DetourTile> tile = DetourTile::read(bytes, max_corners);
  if (!tile) file.fail(0, formatted("tile {}: {}", index, tile.error().message));
  return std::move(*tile);
}

/// What stands before each tile: a reference of 32 bits and a size, or one of 64 and a size, perhaps padded.
/// Nothing in the file says which.
std::size_t tile_prefix_size(const SourceFile& file, Bytes tiles) {
  for (const std::size_t size : {8U, 12U, 16U})
    if (size < tiles.size() && DetourReader::after_magic(tiles.subspan(size), "DNAV")) return size;
  file.fail(0, "no tile follows its header; it is cut short, or another program's");
}

std::vector<DetourTile> read_tile_set(const SourceFile& file, DetourReader reader) {
  constexpr std::uint32_t recast4j_version = 0x8801;
  constexpr std::uint32_t version_with_corners = 0x8802;
  constexpr std::size_t grid_size = 28;
  if (reader.rest().size() < 8 + grid_size) file.fail(0, "it is cut short in its header");
  const std::uint32_t version = reader.whole();
  if (version != 1 && version != recast4j_version && version != version_with_corners)
    file.fail(0, formatted("its version is {}, and not 1 or one of recast4j's", version));
  const std::size_t count = reader.whole();
  if (count == 0) file.fail(0, "it has no tiles");
  reader.skip(grid_size);
  const std::size_t max_corners =
      version == version_with_corners ? reader.whole() : DetourTile::usual_corners;

  const std::size_t prefix_size = tile_prefix_size(file, reader.rest());
  std::vector<DetourTile> tiles;
  for (std::size_t index = 0; index < count; ++index) {
    DetourReader prefix = reader;
    prefix.skip(prefix_size == 8 ? 4 : 8);
    const std::size_t size = prefix.whole();
    reader.skip(prefix_size);
    if (reader.rest().empty() || size > reader.rest().size())
      file.fail(0, formatted("it is cut short in tile {} of {}", index, count));
    tiles.push_back(read_detour_tile(file, reader.rest().first(size), index, max_corners));
    reader.skip(size);
  }
  if (!reader.rest().empty())
    file.notice(0, formatted("the {} bytes after its last tile are left out", reader.rest().size()));
  return tiles;
}

std::vector<DetourTile> read_detour_tiles(const SourceFile& file) {
  const Bytes bytes = bytes_of(file.bytes());
  if (const std::optional<DetourReader> set = DetourReader::after_magic(bytes, "MSET"))
    return read_tile_set(file, *set);
  if (DetourReader::after_magic(bytes, "TSET"))
    file.fail(0, "it is a tile cache, which holds layers of heights and no polygons; save the dtNavMesh that "
                 "is built from it");
  if (!DetourReader::after_magic(bytes, "DNAV")) file.fail(0, "it does not begin as a mesh of Detour's does");
  return {read_detour_tile(file, bytes, 0, DetourTile::usual_corners)};
}

/// Detour keeps these in a query's filter, so no file has them.
std::vector<double> area_costs_of(const SourceFile& file, const TileOptions& options) {
  if (options != TileOptions{.costs = options.costs})
    file.fail(0, "of the options for tile maps, a mesh of Detour's takes only --costs");
  std::vector<double> costs(DetourTile::area_count, 1);
  const Place place{file};
  for (const std::string_view entry : options.costs) {
    const std::size_t colon = entry.find(':');
    if (colon == std::string_view::npos)
      place.fail(formatted("here --costs takes AREA:COST, not {}", in_quotes(entry)));
    const std::int64_t area = place.whole(entry.substr(0, colon), "an area", 0, DetourTile::area_count - 1);
    costs[static_cast<std::size_t>(area)] = place.number(entry.substr(colon + 1), "an area's cost");
  }
  return costs;
}

MeshData read_detour(const SourceFile& file, const WorldOptions& options) {
  MeshData data;
  data.floors =
      std::make_shared<const DetourFloors>(read_detour_tiles(file), area_costs_of(file, options.tiles));
  if (data.floors->floors().polygons.sizes.empty()) file.fail(0, "it has no polygons");
  if (const std::size_t count = data.floors->polygons_left_out(); count > 0)
    file.notice(0,
                formatted("{} of its polygons are left out, since they have no flags and so pass no filter "
                          "of Detour's; give them a flag to keep them",
                          count));
  for (const MeshLink& link : data.floors->links()) data.links.emplace(data.links.size() + 1, link);
  return data;
}

} // namespace

Plugin formats_detour_plugin() {
  return format_plugin<read_detour, detour_endings>("detour", "Detour's stored meshes (.bin, .navmesh)");
}

} // namespace cairn
