// gallery.navmesh has two tiles. In one, a hall and a ramp. In the other, half a step higher, a narrower pool
// (area 1, flag 2) and a hump, both under a gallery. A jump (flag 4) leads from the ramp to the gallery, and
// a ladder (flag 8) joins that to the hump's end.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

import cairn;
import cairn.formats;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

std::string gallery_bytes() { return SourceFile(SAMPLES "/gallery.navmesh").bytes(); }

Result<LoadedWorld> open_navmesh(std::string bytes, const WorldOptions& options = {}) {
  const Registry registry = with_builtin_formats(builtin_registry());
  const Result<Document> document = read_document(registry, SourceFile("a.bin", std::move(bytes)), options);
  if (!document) return document.error();
  return LoadedWorld::open(registry, *document, options);
}

double cost_on(const LoadedWorld& world, Vec3 from, Vec3 to, Tags closed = 0) {
  Path path;
  const Request request{.start = End::at(from), .goal = End::at(to), .filter = Filter().exclude(closed)};
  return has_path(world.navigator().find(request, path)) ? path.cost : infinity;
}

void check_gallery(const LoadedWorld& world) {
  const auto is_about = [](double cost, double expected) { return std::abs(cost - expected) < 1e-3; };
  BOOST_TEST(is_about(world.mesh()->area(), 96));
  BOOST_TEST(is_about(cost_on(world, {1, -2, 0}, {15, -2, 0.5}), 14));
  BOOST_TEST(is_about(cost_on(world, {7, -4, 0}, {11, -3, 0.5}), std::sqrt(2) + 3));
  BOOST_TEST(cost_on(world, {1, -2, 0}, {15, -2, 0.5}, 2 | 4) == infinity);
  BOOST_TEST(cost_on(world, {1, -2, 0}, {9, -2, 3}, 4 | 8) == infinity);
  BOOST_TEST(cost_on(world, {1, -2, 0}, {9, -2, 3}, 8) < infinity);
  BOOST_TEST(cost_on(world, {9, -2, 3}, {1, -2, 0}, 8) == infinity);
  BOOST_TEST(cost_on(world, {9, -2, 3}, {1, -2, 0}, 4) < infinity);
  BOOST_TEST(cost_on(world, {1, -2, 0}, {9, -2, 3}, 4) < infinity);
  BOOST_TEST(is_about(world.mesh()->nearest_point({13, -2, 0.8}).value_or(Vec3{}).z, 1));
}

struct DetourDialect {
  std::uint32_t set_version;
  std::uint32_t tile_version;
  bool big_endian;
};

/// Writes the sample anew, field by field, with references of 64 bits.
class Transcriber {
public:
  explicit Transcriber(DetourDialect dialect) : dialect_(dialect) {
    copy(4);
    replace(dialect.set_version);
    const std::uint32_t tiles = copy(4);
    copy(4, 7);
    if (dialect.set_version == 0x8802) put(6, 4);
    for (std::uint32_t tile = 0; tile < tiles; ++tile) {
      put(take(4), 8);
      take(4);
      const std::string before = std::exchange(out, {});
      copy_tile();
      const std::string data = std::exchange(out, before);
      put(data.size(), 4);
      if (dialect.set_version == 1) put(0, 4);
      out += data;
    }
  }

  std::string out;

private:
  void copy_tile() {
    const bool plain = dialect_.tile_version == 7;
    copy(4);
    replace(dialect_.tile_version);
    copy(4, 4);
    const std::uint32_t polygons = copy(4);
    const std::uint32_t vertices = copy(4);
    const std::uint32_t links = copy(4);
    const std::uint32_t patches = copy(4);
    const std::uint32_t detail_vertices = copy(4);
    const std::uint32_t triangles = copy(4);
    const std::uint32_t nodes = copy(4);
    const std::uint32_t connections = copy(4);
    copy(4, 11 + 3 * vertices);
    for (std::uint32_t at = 0; at < polygons; ++at) {
      put(take(4), dialect_.tile_version < 0x8808 ? 4 : 0);
      copy(2, 13);
      copy(1, 2);
    }
    at_ += std::size_t{12} * links;
    out.append(plain ? std::size_t{16} * links : 0, '\0');
    for (std::uint32_t at = 0; at < patches; ++at) {
      copy(4, 2);
      copy(1, 2);
      put(take(2), plain ? 2 : 0);
    }
    copy(4, 3 * detail_vertices);
    copy(1, 4 * triangles);
    for (std::uint32_t at = 0; at < nodes; ++at) {
      for (int bound = 0; bound < 6; ++bound) put(take(2), dialect_.tile_version == 0x8809 ? 4 : 2);
      copy(4);
    }
    for (std::uint32_t at = 0; at < connections; ++at) {
      copy(4, 7);
      copy(2);
      copy(1, 2);
      copy(4);
    }
  }

  std::uint32_t take(std::size_t size) {
    std::uint32_t value = 0;
    for (std::size_t byte = 0; byte < size; ++byte)
      value |= std::uint32_t{static_cast<std::uint8_t>(in_.at(at_++))} << 8 * byte;
    return value;
  }

  void put(std::uint64_t value, std::size_t size) {
    for (std::size_t byte = 0; byte < size; ++byte)
      out += static_cast<char>(value >> 8 * (dialect_.big_endian ? size - 1 - byte : byte));
  }

  void replace(std::uint32_t value) {
    take(4);
    put(value, 4);
  }

  /// Returns the last.
  std::uint32_t copy(std::size_t size, std::uint32_t count = 1) {
    std::uint32_t value = 0;
    for (; count > 0; --count) put(value = take(size), size);
    return value;
  }

  DetourDialect dialect_;
  std::string in_ = gallery_bytes();
  std::size_t at_ = 0;
};

void check_refusal(const Result<LoadedWorld>& world, std::string_view cause) {
  BOOST_TEST_REQUIRE(!world, cause);
  BOOST_TEST(world.error().message.find(cause) != std::string::npos, world.error().message);
}

} // namespace

BOOST_AUTO_TEST_SUITE(detour_meshes)

BOOST_AUTO_TEST_CASE(tiles_storeys_flags_links_and_detail_are_read) {
  check_gallery(must(open_navmesh(gallery_bytes())));
}

BOOST_AUTO_TEST_CASE(every_dialect_gives_the_same_mesh) {
  for (const bool big_endian : {false, true})
    for (const auto& [set, tile] : {std::pair(1U, 7U), {0x8801, 0x8807}, {0x8802, 0x8808}, {0x8802, 0x8809}})
      check_gallery(must(open_navmesh(Transcriber({set, tile, big_endian}).out)));
}

BOOST_AUTO_TEST_CASE(a_lone_tile_is_a_mesh) {
  BOOST_TEST(must(open_navmesh(SourceFile(SAMPLES "/gallery-tile.bin").bytes())).mesh()->area() == 48);
}

BOOST_AUTO_TEST_CASE(areas_take_their_costs_from_the_options) {
  const LoadedWorld world = must(open_navmesh(gallery_bytes(), {.tiles = {.costs = {"1:1.5"}}}));
  BOOST_TEST(std::abs(cost_on(world, {1, -2, 0}, {15, -2, 0.5}) - 16) < 0.01);
  check_refusal(open_navmesh(gallery_bytes(), {.tiles = {.costs = {"64:2"}}}), "area");
  check_refusal(open_navmesh(gallery_bytes(), {.tiles = {.costs = {"water"}}}), "AREA:COST");
  check_refusal(open_navmesh(gallery_bytes(), {.tiles = {.walls = {"1"}}}), "only --costs");
}

BOOST_AUTO_TEST_CASE(borders_that_differ_by_rounding_are_joined) {
  std::string bytes = gallery_bytes();
  const std::size_t vertices = bytes.rfind("VAND") + 100;
  for (const std::size_t vertex : {0U, 1U}) bytes[vertices + 12 * vertex + 1] = 4; // 8.001 for 8.
  BOOST_TEST(std::abs(cost_on(must(open_navmesh(bytes)), {1, -2, 0}, {15, -2, 0.5}) - 14) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_polygon_without_flags_is_left_out) {
  std::string bytes = gallery_bytes();
  const std::size_t tile = bytes.rfind("VAND");
  bytes[tile + 100 + 12 * static_cast<std::size_t>(bytes[tile + 28]) + 28] = 0;
  BOOST_TEST(must(open_navmesh(bytes)).mesh()->area() == 88);
}

BOOST_AUTO_TEST_CASE(damaged_files_are_refused_by_name) {
  const std::string whole = gallery_bytes();
  for (std::size_t size = 0; size < whole.size(); ++size)
    check_refusal(open_navmesh(whole.substr(0, size)), size < 4 ? "does not begin" : "cut short");
  const auto forged = [&](std::size_t at, std::string_view bytes) {
    return open_navmesh(std::string(whole).replace(at, bytes.size(), bytes));
  };
  constexpr std::size_t tile = 48;
  const std::size_t polygons = tile + 100 + 12 * static_cast<std::size_t>(whole[tile + 28]);
  check_refusal(forged(0, "TEST"), "tile cache");
  check_refusal(forged(4, "\x02"), "version is 2");
  check_refusal(forged(8, "\xff\xff\xff\x7f"), "cut short in tile 2");
  check_refusal(forged(tile + 4, "\x06"), "tile 0: its version is 6");
  check_refusal(forged(tile + 24, "\xff\xff\xff\xff"), "does not match the counts");
  check_refusal(forged(tile + 60, "\xff\xff\xff\x7f"), "height and climb");
  check_refusal(forged(tile + 100, "\xff\xff\xff\x7f"), "not a finite number");
  check_refusal(forged(polygons + 4, "\xff"), "polygon 0 names a vertex");
  check_refusal(forged(polygons + 30, "\x07"), "polygon 0 has 7 corners");
  check_refusal(forged(whole.size() - 8, "\x01"), "has no polygon");
}

BOOST_AUTO_TEST_SUITE_END()
