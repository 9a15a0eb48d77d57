// The Tiled reader on random maps, against geometry that is worked out afresh from the format's description.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>
#include <zlib.h>
#include <zstd.h>

import cairn;
import cairn.formats;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

using Tiles = std::vector<std::uint32_t>;
using std::to_string;

std::string attribute(const std::string& name, double value) {
  return " " + name + "='" + number_text(value) + "'";
}

Result<Document> read_tile_map(std::string text, const WorldOptions& options) {
  static const Registry registry = with_builtin_formats(builtin_registry());
  return read_document(registry, SourceFile("random.tmx", std::move(text)), options);
}

std::string packed(std::string bytes, std::string_view compression) {
  std::string out(bytes.size() + 1000, '\0');
  if (compression.empty()) return bytes;
  if (compression == "zstd")
    return out.substr(0, ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 1));
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + (compression == "gzip" ? 16 : 0), 8, Z_DEFAULT_STRATEGY);
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return out.substr(0, stream.total_out);
}

struct TileEncoding {
  std::string encoding;
  std::string compression;
  bool json = false;

  [[nodiscard]] std::string write(const Tiles& tiles) const {
    std::string text;
    for (const std::uint32_t tile : tiles) {
      if (encoding == "csv") text += (text.empty() ? "" : ",") + to_string(tile);
      if (encoding.empty()) text += tile != 0 ? "<tile gid='" + to_string(tile) + "'/>" : "<tile/>";
      for (unsigned shift = 0; encoding == "base64" && shift < 32; shift += 8)
        text += static_cast<char>(tile >> shift);
    }
    if (encoding != "base64") return json ? '[' + text + ']' : text;
    const std::string bytes = packed(std::exchange(text, {}), compression);
    for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
      const unsigned pair =
          static_cast<unsigned char>(bytes[bit / 8]) * 256U + static_cast<unsigned char>(bytes[bit / 8 + 1]);
      text +=
          "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[pair >> (10 - bit % 8) & 63U];
    }
    text.append((4 - text.size() % 4) % 4, '=');
    return json ? '"' + text + '"' : text;
  }

  /// With an origin, the map is infinite, and each row is a chunk.
  [[nodiscard]] std::string map(const Tiles& tiles, int width, int height, const Cell* origin) const {
    std::string data = origin == nullptr ? write(tiles) : "";
    for (int y = 0; origin != nullptr && y < height; ++y) {
      const auto first = tiles.begin() + std::ptrdiff_t{y} * width;
      const std::string row = write({first, first + width});
      data += json ? std::string(y > 0 ? "," : "") + "{\"x\":" + to_string(origin->x) +
                         ",\"y\":" + to_string(origin->y + y) +
                         ",\"height\":1,\"width\":" + to_string(width) + ",\"data\":" + row + "}"
                   : "<chunk height='1'" + attribute("x", origin->x) + attribute("y", origin->y + y) +
                         attribute("width", width) + ">" + row + "</chunk>";
    }
    if (json)
      return R"({"tilewidth":8,"tileheight":8,"width":)" + to_string(width) +
             ",\"height\":" + to_string(height) + ",\"infinite\":" + (origin != nullptr ? "true" : "false") +
             R"(,"layers":[{"type":"tilelayer","name":"walls","encoding":")" + encoding +
             R"(","compression":")" + compression + "\"," +
             (origin != nullptr ? "\"chunks\":[" + data + "]" : "\"data\":" + data) + "}]}";
    return "<map tilewidth='8' tileheight='8'" + attribute("width", width) + attribute("height", height) +
           attribute("infinite", origin != nullptr ? 1 : 0) + "><layer name='walls'><data encoding='" +
           encoding + "' compression='" + compression + "'>" + data + "</data></layer></map>";
  }
};

/// A map of 9 by 8 cells of 32 by 24 pixels.
struct Orientation {
  std::string name;
  bool columns_shift = false;
  bool even = false;

  static constexpr Cell size{9, 8};

  [[nodiscard]] bool staggers() const { return name == "staggered" || name == "hexagonal"; }
  [[nodiscard]] double side() const { return name == "hexagonal" ? 10 : 0; }

  [[nodiscard]] std::string map(const std::string& layers) const {
    return "<map width='9' height='8' tilewidth='32' tileheight='24' skewx='7' skewy='-3' hexsidelength='10' "
           "orientation='" +
           name + "' staggeraxis='" + (columns_shift ? "x" : "y") + "' staggerindex='" +
           (even ? "even" : "odd") + "'>" + layers + "</map>";
  }

  /// Of a place that is counted in cells, where they are square.
  [[nodiscard]] Vec3 pixel(double x, double y) const {
    if (name == "isometric") return {(x - y + size.y) * 16, (x + y) * 12};
    return name == "oblique" ? Vec3{32 * x + 7 * y, 24 * y - 3 * x} : Vec3{32 * x, 24 * y};
  }

  [[nodiscard]] Vec3 object_pixel(Vec3 point) const {
    return pixel(point.x / (name == "isometric" ? 24 : 32), point.y / 24);
  }

  [[nodiscard]] std::vector<Vec3> corners(Cell cell) const {
    if (!staggers())
      return {pixel(cell.x, cell.y), pixel(cell.x + 1, cell.y), pixel(cell.x + 1, cell.y + 1),
              pixel(cell.x, cell.y + 1)};
    const double half = side() / 2;
    const double shift = ((columns_shift ? cell.x : cell.y) % 2 == 0) == even ? 0.5 : 0;
    const Vec3 centre = Vec3{16, 12} + (columns_shift ? Vec3{cell.x * (16 + half), (cell.y + shift) * 24}
                                                      : Vec3{(cell.x + shift) * 32, cell.y * (12 + half)});
    std::vector<Vec3> ring =
        columns_shift
            ? std::vector<Vec3>{{-16, 0}, {-half, -12}, {half, -12}, {16, 0}, {half, 12}, {-half, 12}}
            : std::vector<Vec3>{{0, -12}, {16, -half}, {16, half}, {0, 12}, {-16, half}, {-16, -half}};
    for (Vec3& corner : ring) corner = corner + centre;
    ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
    return ring;
  }
};

std::vector<Orientation> all_orientations() {
  std::vector<Orientation> all{{"orthogonal"}, {"isometric"}, {"oblique"}};
  for (const char* name : {"staggered", "hexagonal"})
    for (unsigned variant = 0; variant < 4; ++variant) all.push_back({name, variant >= 2, variant % 2 == 1});
  return all;
}

/// By separating axes; both are convex.
bool rings_overlap(const std::vector<Vec3>& first, const std::vector<Vec3>& second) {
  for (const std::vector<Vec3>* ring : {&first, &second})
    for (std::size_t at = 0; at < ring->size(); ++at) {
      const Vec3 along = (*ring)[(at + 1) % ring->size()] - (*ring)[at];
      const auto across = [&](Vec3 point) { return point.x * along.y - point.y * along.x; };
      const auto [low, high] = std::ranges::minmax(first, {}, across);
      const auto [other_low, other_high] = std::ranges::minmax(second, {}, across);
      if (across(high) <= across(other_low) || across(other_high) <= across(low)) return false;
    }
  return true;
}

std::vector<Cell> all_cells() {
  std::vector<Cell> cells;
  for (int y = 0; y < Orientation::size.y; ++y)
    for (int x = 0; x < Orientation::size.x; ++x) cells.push_back({x, y});
  return cells;
}

bool is_walkable(const std::string& map, Vec3 pixel) {
  const Registry registry = builtin_registry();
  const WorldOptions options{.kind = WorldKind::mesh, .tiles = {.pixels = true}};
  return must(build_mesh(registry, must(read_tile_map(map, options))))->mesh().is_walkable(pixel);
}

} // namespace

BOOST_AUTO_TEST_SUITE(tile_maps)

BOOST_AUTO_TEST_CASE(every_encoding_gives_the_same_grid) {
  std::vector<TileEncoding> encodings{{"", ""}};
  for (const bool json : {false, true}) {
    encodings.push_back({"csv", "", json});
    for (const char* compression : {"", "zlib", "gzip", "zstd"})
      encodings.push_back({"base64", compression, json});
  }
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    // The first is larger than the decompressor's window.
    const int width = seed == 0 ? 80 : 16 * static_cast<int>(1 + random.below(2));
    const int height = seed == 0 ? 64 : 16;
    const Cell origin{-16 * static_cast<int>(random.below(3)), 16 - 16 * static_cast<int>(random.below(4))};
    Tiles tiles;
    std::vector<std::uint8_t> blocked;
    for (int cell = 0; cell < width * height; ++cell) {
      blocked.push_back(random.chance(0.4) ? 1 : 0);
      tiles.push_back(random.below(16) << 28U | (blocked.back() != 0 ? 1 + random.below(300) : 0));
    }
    for (const TileEncoding& encoding : encodings)
      for (const Cell* first : {static_cast<const Cell*>(nullptr), &origin}) {
        const auto grid =
            std::get<GridData>(must(read_tile_map(encoding.map(tiles, width, height, first), {})));
        BOOST_TEST_REQUIRE((std::cmp_equal(grid.width, width) && grid.blocked == blocked &&
                            grid.frame.origin == (first != nullptr ? origin : Cell{})),
                           "seed " << seed << ", " << encoding.encoding << ' ' << encoding.compression);
      }
  }
}

BOOST_AUTO_TEST_CASE(data_that_unpacks_to_more_than_its_layer_is_refused) {
  for (const char* compression : {"zlib", "gzip", "zstd"}) {
    const Result<Document> read =
        read_tile_map(TileEncoding{"base64", compression}.map(Tiles(100'000), 2, 2, nullptr), {});
    BOOST_TEST((!read && read.error().message == "random.tmx:1: the data has more than its 4 tiles"));
  }
}

BOOST_AUTO_TEST_CASE(an_object_blocks_exactly_the_cells_that_it_overlaps) {
  Random random(1);
  for (const Orientation& orientation : all_orientations())
    for (int round = 0; round < 30; ++round) {
      const Vec3 position{random.between(-20, 200), random.between(-20, 150)};
      const Vec3 size{random.between(1, 120), random.between(1, 90)};
      const Vec3 offset{random.between(-9, 9), random.between(-9, 9)};
      const double degrees = random.between(-360, 360);
      const bool is_line = round % 3 == 0;
      std::vector<Vec3> ring =
          is_line ? std::vector<Vec3>{{}, size} : std::vector<Vec3>{{}, {size.x, 0}, size, {0, size.y}};
      const Vec3 pivot = orientation.object_pixel(position);
      const Vec3 turn{std::cos(degrees * std::numbers::pi / 180), std::sin(degrees * std::numbers::pi / 180)};
      for (Vec3& corner : ring) {
        const Vec3 arm = orientation.object_pixel(position + corner) - pivot;
        corner = pivot + offset + turn * arm.x + Vec3{-turn.y, turn.x} * arm.y;
      }
      std::vector<Vec3> expected;
      for (const Cell cell : all_cells())
        if (!rings_overlap(ring, orientation.corners(cell))) expected.push_back(centre_of(cell));

      const std::string line =
          "<polyline points='0,0 " + number_text(size.x) + "," + number_text(size.y) + "'/>";
      const std::string map = orientation.map(
          "<group" + attribute("offsetx", offset.x) + "><objectgroup name='walls'" +
          attribute("offsety", offset.y) + "><object" + attribute("x", position.x) +
          attribute("y", position.y) + attribute("width", size.x) + attribute("height", size.y) +
          attribute("rotation", degrees) + ">" + (is_line ? line : "") + "</object></objectgroup></group>");
      const auto graph = std::get<GraphData>(must(read_tile_map(map, {.kind = WorldKind::graph})));
      BOOST_TEST_REQUIRE(
          std::ranges::equal(graph.nodes, expected, [](const auto& node, Vec3 cell) { return node == cell; }),
          map);
    }
}

BOOST_AUTO_TEST_CASE(cells_are_joined_where_they_share_a_side_or_a_free_corner) {
  Random random(2);
  for (const Orientation& orientation : all_orientations()) {
    Tiles walls;
    std::vector<std::vector<Vec3>> free;
    std::map<std::pair<double, double>, int> free_at_corner;
    for (const Cell cell : all_cells()) {
      walls.push_back(random.chance(0.25) ? 1 : 0);
      if (walls.back() != 0) continue;
      for (const Vec3 corner : free.emplace_back(orientation.corners(cell)))
        ++free_at_corner[{corner.x, corner.y}];
    }
    const std::string map = orientation.map("<layer name='walls'><data encoding='csv'>" +
                                            TileEncoding{"csv", ""}.write(walls) + "</data></layer>");
    for (const auto& [rule, least_free] :
         {std::pair(Diagonal::both_free, 4), std::pair(Diagonal::one_free, 3), std::pair(Diagonal::always, 2),
          std::pair(Diagonal::never, 5)}) {
      std::map<std::pair<std::size_t, std::size_t>, double> expected;
      for (std::size_t second = 0; second < free.size(); ++second)
        for (std::size_t first = 0; first < second; ++first) {
          std::vector<Vec3> shared = free[first];
          std::erase_if(shared, [&](Vec3 corner) { return std::ranges::count(free[second], corner) == 0; });
          if (shared.size() == 2) expected[{first, second}] = 1;
          if (shared.size() == 1 && free_at_corner[{shared[0].x, shared[0].y}] >= least_free)
            expected[{first, second}] = 1.5;
        }
      const auto graph = std::get<GraphData>(
          must(read_tile_map(map, {.kind = WorldKind::graph, .diagonal = rule, .diagonal_cost = 1.5})));
      std::map<std::pair<std::size_t, std::size_t>, double> found;
      for (const Edge& edge : graph.edges)
        found[{edge.from, edge.to}] =
            edge.cost.value_or(distance(*graph.nodes[edge.from], *graph.nodes[edge.to]));
      BOOST_TEST_REQUIRE((found == expected && found.size() == graph.edges.size()), map);
    }

    const auto graph =
        std::get<GraphData>(must(read_tile_map(map, {.kind = WorldKind::graph, .tiles = {.pixels = true}})));
    for (std::size_t node = 0; node < free.size(); ++node)
      BOOST_TEST_REQUIRE(
          distance(*graph.nodes[node], mix(free[node][0], free[node][free[node].size() / 2], 0.5)) < 1e-9);
  }
}

BOOST_AUTO_TEST_CASE(a_fence_along_cells_sides_parts_only_the_cells_that_share_them) {
  Random random(3);
  for (const Orientation& orientation : all_orientations()) {
    if (!orientation.staggers() && orientation.name != "orthogonal") continue; // Objects are then projected.
    std::string fences;
    std::vector<Vec3> middles;
    for (const Cell cell : all_cells()) {
      const std::vector<Vec3> ring = orientation.corners(cell);
      const std::size_t side = random.below(static_cast<std::uint32_t>(ring.size()));
      const Vec3 from = ring[side];
      const Vec3 to = ring[(side + 1) % ring.size()];
      middles.push_back(mix(from, to, 0.5));
      fences += "<object><polyline points='" + number_text(from.x) + "," + number_text(from.y) + " " +
                number_text(to.x) + "," + number_text(to.y) + "'/></object>";
    }
    const WorldOptions options{
        .kind = WorldKind::graph, .diagonal = Diagonal::never, .tiles = {.pixels = true}};
    const auto read = [&](const std::string& objects) {
      return std::get<GraphData>(must(read_tile_map(
          orientation.map("<objectgroup name='walls'>" + objects + "</objectgroup>"), options)));
    };
    GraphData expected = read("");
    const std::size_t dropped = std::erase_if(expected.edges, [&](const Edge& edge) {
      const Vec3 middle = mix(*expected.nodes[edge.from], *expected.nodes[edge.to], 0.5);
      return std::ranges::any_of(middles, [&](Vec3 fenced) { return distance(fenced, middle) < 1e-6; });
    });
    const GraphData fenced = read(fences);
    const auto same_ends = [](const Edge& a, const Edge& b) { return a.from == b.from && a.to == b.to; };
    BOOST_TEST((dropped > 0 && fenced.nodes == expected.nodes &&
                std::ranges::equal(fenced.edges, expected.edges, same_ends)),
               orientation.map(fences));
  }
}

BOOST_AUTO_TEST_CASE(collision_shapes_flip_with_their_tiles) {
  // The tile is 32 by 48, with a small box round the point (6, 10).
  const std::string tileset =
      "<tileset firstgid='3' tilewidth='32' tileheight='48'><tileoffset x='2' y='-1'/><tile id='1'>"
      "<objectgroup><object x='5' y='9' width='2' height='2'/></objectgroup></tile></tileset>";
  for (std::uint32_t flips = 0; flips < 8; ++flips) {
    const Vec3 size = (flips & 1U) != 0 ? Vec3{48, 32} : Vec3{32, 48};
    Vec3 point = (flips & 1U) != 0 ? Vec3{10, 6} : Vec3{6, 10};
    if ((flips & 4U) != 0) point.x = size.x - point.x;
    if ((flips & 2U) != 0) point.y = size.y - point.y;
    Tiles tiles(all_cells().size());
    tiles[4 * Orientation::size.x + 3] = flips << 29U | 4U;
    const std::string layer = "<layer name='walls'><data encoding='csv'>" +
                              TileEncoding{"csv", ""}.write(tiles) + "</data></layer>";
    const std::string object = "<objectgroup name='walls'><object x='96' y='120' gid='" +
                               to_string(flips << 29U | 4U) + "'/></objectgroup>";
    const Vec3 from_foot = point + Vec3{2, -1 - size.y};
    const Orientation square{"orthogonal"};
    const Orientation diamond{"isometric"};
    for (const auto& [map, foot] :
         {std::pair(square.map(tileset + layer), Vec3{96, 120}),
          std::pair(square.map(tileset + object), Vec3{96, 120}),
          std::pair(diamond.map(tileset + layer), diamond.pixel(4, 5) - Vec3{16, 0}),
          std::pair(diamond.map(tileset + object), diamond.pixel(4, 5) - Vec3{16, 0})})
      BOOST_TEST((!is_walkable(map, foot + from_foot) && is_walkable(map, foot + from_foot + Vec3{1.5, 0})),
                 map);
  }
}

BOOST_AUTO_TEST_CASE(curves_are_enclosed_closely) {
  for (const std::string kind : {"ellipse", "capsule"}) {
    const std::string map = Orientation{"orthogonal"}.map(
        "<objectgroup name='walls'><object x='40' y='60' width='120' height='40'><" + kind +
        "/></object></objectgroup>");
    for (int step = 0; step < 12; ++step) {
      const Vec3 out{std::cos(step * 0.53), std::sin(step * 0.53)};
      const Vec3 rim =
          kind == "ellipse" ? Vec3{60 * out.x, 20 * out.y} : out * 20 + Vec3{std::copysign(40, out.x), 0};
      BOOST_TEST(
          (!is_walkable(map, Vec3{100, 80} + rim * 0.999) && is_walkable(map, Vec3{100, 80} + rim * 1.021)));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
