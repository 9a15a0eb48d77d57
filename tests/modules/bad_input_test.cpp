// Input that is extreme or makes no sense is refused, or gives the right answer, and costs little either way.
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

bool refused_for(const Error& error, const char* cause) {
  return error.message.find(cause) != std::string::npos;
}

Result<Owned<Navigator>> reloaded(const Navigator& navigator) {
  Vector<std::uint8_t> bytes;
  navigator.bake(bytes);
  return must(BakedWorld::open(bytes)).load(registry_under_test());
}

Mesh& mesh_in(Navigator& navigator) { return static_cast<MeshNavigator&>(navigator).mesh(); }

/// Reads a baked mesh that has these outline segments and regions, each as two points in steps.
Result<> read_ground(std::initializer_list<double> segments, std::initializer_list<double> regions) {
  Vector<std::uint8_t> bytes;
  ByteWriter writer(bytes);
  writer.put<std::uint32_t>(0);
  writer.put<std::uint32_t>(segments.size() > 0 ? 1 : 0);
  if (segments.size() > 0) writer.put<std::uint32_t>(static_cast<std::uint32_t>(segments.size() / 4));
  for (std::size_t index = 0; index < segments.size(); ++index) {
    writer.put<double>(segments.begin()[index]);
    if (index % 4 == 3) writer.put<std::uint8_t>(0);
  }
  writer.put<std::uint32_t>(static_cast<std::uint32_t>(regions.size() / 4));
  for (const double coordinate : regions) writer.put<double>(coordinate);
  writer.put<std::uint32_t>(0);
  ByteReader reader(bytes);
  return Mesh({.chunk_size = 256, .resolution = 1}, {}).read(reader);
}

Result<Document> read_text(const char* name, const std::string& text) {
  return read_document(with_builtin_formats(builtin_registry()), SourceFile(name, text));
}

struct TwoNodes final : Graph {
  [[nodiscard]] NodeId id_limit() const override { return 2; }
  [[nodiscard]] Vec3 position(NodeId node) const override { return {1.0 * node, 0}; }
  [[nodiscard]] std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& /*scratch*/) const override {
    return {&arc, node == 0 ? 1U : 0U};
  }

  Arc arc{1, false, 3, 1};
};

} // namespace

BOOST_AUTO_TEST_SUITE(bad_input)

BOOST_AUTO_TEST_CASE(a_small_file_cannot_name_a_huge_node_id) {
  BOOST_TEST(refused_for(read_text("a.gr", "p sp 50000000 0").error(), "must be from 0 to"));
  BOOST_TEST(refused_for(read_text("a.gr", "a 1 50000000 1").error(), "must be from 0 to"));
  BOOST_TEST(refused_for(read_text("a.json", R"({"nodes": [{"id": 50000000, "x": 0, "y": 0}]})").error(),
                         "a node id"));
  BOOST_TEST(refused_for(read_text("a.json", R"([{"Id": 50000000, "Position": [0, 0, 0]}])").error(), "Id"));
  BOOST_TEST(SourceFile("a.gr", "a 1 2 1").highest_node_id() == 1'048'576U + 7);
  BOOST_TEST(std::get<GraphData>(must(read_text("a.gr", "a 1 999999 1"))).has_node(999'999));
}

BOOST_AUTO_TEST_CASE(the_size_of_an_empty_tile_map_cannot_call_for_millions_of_nodes) {
  const auto read_hexagons = [](const std::string& side) {
    return read_document(
        with_builtin_formats(builtin_registry()),
        SourceFile("a.tmx", R"(<map orientation="hexagonal" tilewidth="8" tileheight="8" width=")" + side +
                                R"(" height=")" + side + R"("/>)"),
        {.tiles = {.walls = {""}}});
  };
  BOOST_TEST(refused_for(read_hexagons("1500").error(), "free cells"));
  BOOST_TEST(std::get<GraphData>(must(read_hexagons("11"))).nodes.size() == 121U);
}

BOOST_AUTO_TEST_CASE(a_refused_borrowed_graph_is_empty_to_every_search_and_to_baking) {
  TwoNodes graph;
  const auto navigator = must(BorrowedNavigator::create(registry_under_test(), graph));
  for (const Plugin& search : plugins_of(Search::interface_name, &navigator->world())) {
    BOOST_TEST_INFO_SCOPE(search.name);
    must(navigator->use(Search::interface_name, search.name));
    graph.arc.target = 4'000'000'000;
    BOOST_TEST(!navigator->graph().changed());
    BOOST_TEST(navigator->prepare());
    BOOST_TEST(navigator->label_components() == 0U);
    BOOST_TEST(must(reloaded(*navigator))->label_components() == 0U);
    graph.arc.target = 1;
    must(navigator->graph().changed());
    BOOST_TEST(cost_of(*navigator, End::node(0), End::node(1)) == 3);
  }
}

BOOST_AUTO_TEST_CASE(a_vanishing_circle_or_wall_keeps_an_agent_away_and_can_be_baked) {
  for (const Shape& shape : {Shape::circle({5, 5}, 1e-300), Shape::wall({5, 5}, {7, 8}, 1e-300)}) {
    const auto navigator = must(MeshNavigator::create(builtin_registry(), {.radius = 0.5}));
    must(navigator->mesh().add_outline(Shape::box({0, 0}, {12, 12})));
    must(navigator->mesh().add_obstacle(shape));
    navigator->mesh().rebuild();
    BOOST_TEST(!navigator->mesh().is_walkable({4.6, 5}));
    BOOST_TEST(navigator->mesh().is_walkable({4.2, 5}));
    BOOST_TEST(mesh_in(*must(reloaded(*navigator))).area() == navigator->mesh().area());
  }
}

BOOST_AUTO_TEST_CASE(a_baked_outline_is_closed_and_a_baked_region_is_not_inside_out) {
  must(read_ground({0, 0, 900, 0, 900, 0, 0, 900, 0, 900, 0, 0}, {}));
  BOOST_TEST(refused_for(read_ground({0, 0, 900, 0, 900, 0, 0, 900}, {}).error(), "cannot be"));
  must(read_ground({}, {0, 0, 900, 900}));
  BOOST_TEST(refused_for(read_ground({}, {-5e8, 5e8, 5e8, -5e8}).error(), "cannot be"));
}

BOOST_AUTO_TEST_CASE(a_few_baked_bytes_cannot_call_for_a_million_chunks) {
  BOOST_TEST(refused_for(read_ground({}, {0, 0, 256'000, 256'000}).error(), "span more than"));

  const auto navigator = must(MeshNavigator::create(builtin_registry(), {.chunk_size = 1}));
  must(navigator->mesh().add_outline(Shape::box({0, 0}, {1000, 1000})));
  for (int copy = 0; copy < 50; ++copy) must(navigator->mesh().add_obstacle(Shape::box({1, 1}, {999, 999})));
  const Owned<Navigator> loaded = must(reloaded(*navigator));
  BOOST_TEST(mesh_in(*loaded).chunk_count() == 1024U);
  BOOST_TEST(mesh_in(*loaded).area() == 1000 * 1000 - 998 * 998);
}

BOOST_AUTO_TEST_CASE(imported_polygons_have_no_revealed_squares) {
  const Vector<Vec3> vertices{{0, 0}, {4, 0}, {0, 4}};
  const Vector<std::uint32_t> corners{0, 1, 2};
  const Vector<std::uint32_t> sizes{3};
  Mesh mesh({}, {});
  must(mesh.import_polygons({vertices, corners, sizes}));
  mesh.rebuild();
  BOOST_TEST((mesh.revealed().empty() && mesh.area() == 8));
}

BOOST_AUTO_TEST_SUITE_END()
