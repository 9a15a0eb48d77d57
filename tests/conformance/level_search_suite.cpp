// Every search of meshes on seeded buildings, against Dijkstra's algorithm on their corners.
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.buildings;
import cairn.testing.walls;

using namespace cairn;
using namespace cairn::testing;

namespace {

void check_against_corners(MeshNavigator& navigator, const Building& building, Random& random) {
  constexpr double rounding = 0.005;
  const Mesh& mesh = navigator.mesh();
  BOOST_TEST_REQUIRE(fault_in_polygons(mesh) == "");
  const CornerOracle oracle(mesh, mesh.settings().level->max_step);
  std::vector<Vec3> ends;
  std::vector<double> costs;
  while (ends.size() < 10) {
    ends.push_back(mesh.random_point(random.below(1U << 30U)).value());
    if (ends.size() > 1) costs.push_back(oracle.cost(ends[ends.size() - 2], ends.back()));
  }
  for (const Plugin& plugin : plugins_of("search", &mesh)) {
    must(navigator.use("search", plugin.name));
    if (plugin.name == "auto") navigator.prepare();
    for (std::size_t at = 0; at < costs.size(); ++at) {
      Path path;
      const Status status = navigator.find({End::at(ends[at]), End::at(ends[at + 1])}, path);
      BOOST_TEST_INFO_SCOPE(plugin.name << ", query " << at << " costs " << path.cost << ", not "
                                        << costs[at]);
      BOOST_REQUIRE(status == (costs[at] == infinity ? Status::no_path : Status::success));
      if (status != Status::success) continue;
      BOOST_REQUIRE(path.cost > costs[at] - rounding);
      BOOST_REQUIRE(path.cost < costs[at] + rounding || (plugin.approximate && path.approximate));
      BOOST_REQUIRE(distance(path.points.front(), ends[at]) < rounding);
      BOOST_REQUIRE(distance(path.points.back(), ends[at + 1]) < rounding);
      BOOST_REQUIRE(mesh.is_clear(path.points));
      BOOST_TEST_REQUIRE(fault_in_walk(building, path.points, mesh.settings()) == "");
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(level_search_conformance)

BOOST_AUTO_TEST_CASE(buildings_with_stairs_ramps_cracks_and_doubled_faces) {
  for (unsigned seed = 0; seed < scenes(12); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const Building building(random);
    MeshSettings settings = person;
    settings.radius = std::array{0.3, 0.0, 0.55}.at(seed % 3);
    settings.chunk_size = std::array{0.0, 2.5, 0.0, 40.0}.at(seed % 4);
    const Owned<MeshNavigator> navigator = mesh_of(building, settings);
    BOOST_REQUIRE(
        navigator->mesh().is_reachable(building.landing(0), building.landing(building.storeys - 1)));
    check_against_corners(*navigator, building, random);
  }
}

BOOST_AUTO_TEST_CASE(crates_come_and_go) {
  for (unsigned seed = 0; seed < scenes(4); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const Building building(random);
    const Owned<MeshNavigator> navigator = mesh_of(building);
    Mesh& mesh = navigator->mesh();
    navigator->prepare();
    const auto somewhere = [&] { return mesh.random_point(random.below(1U << 30U)).value(); };
    std::vector<ShapeId> crates;
    for (int round = 0; round < 3; ++round) {
      for (int left = 3; left > 0; --left)
        crates.push_back(must(mesh.add_obstacle(Shape::circle(somewhere(), 0.6).extruded(1))));
      must(mesh.move(crates.front(), somewhere() + Vec3{0, 0, 0.5}));
      must(mesh.remove(crates.back()));
      mesh.rebuild();
      check_against_corners(*navigator, building, random);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
