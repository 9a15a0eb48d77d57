// Mesh queries beside Detour.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "recast_peer.hpp"

import cairn;
import cairn.formats;
import cairn.perf;

using namespace cairn;
using perf::must;

namespace {

/// Along the shortest diagonals, into polygons that Detour can hold.
void split_for_detour(const peer::Polygon& polygon, std::vector<peer::Polygon>& parts) {
  if (polygon.size() <= peer::max_corners) return parts.push_back(polygon);
  const auto at = [&](std::size_t i) {
    return Vec2{polygon[i % polygon.size()][0], polygon[i % polygon.size()][1]};
  };
  std::pair<std::size_t, std::size_t> best;
  double least = infinity;
  for (std::size_t first = 0; first < polygon.size(); ++first)
    for (std::size_t last = first + 2; last < first + peer::max_corners; ++last) {
      const double cost =
          distance(at(first), at(last)) + 1e6 * static_cast<double>(first + peer::max_corners - last);
      if (side(at(first), at(last), at(first + 1)) >= 0 || side(at(first), at(last), at(last + 1)) <= 0 ||
          cost >= least)
        continue;
      least = cost;
      best = {first, last};
    }
  for (const auto& [first, last] : {best, std::pair(best.second, best.first + polygon.size())}) {
    peer::Polygon part;
    for (std::size_t i = first; i <= last; ++i) part.push_back(polygon[i % polygon.size()]);
    split_for_detour(part, parts);
  }
}

std::vector<peer::Polygon> polygons_of(const Mesh& mesh) {
  std::vector<peer::Polygon> polygons;
  peer::Polygon polygon;
  for (const Chunk::Edge& edge : mesh.surface().chunk(0).edges()) {
    const Vec3 point = mesh.lattice().to_world(edge.from);
    polygon.push_back({point.x, point.y});
    if (edge.last) split_for_detour(std::exchange(polygon, {}), polygons);
  }
  return polygons;
}

Owned<MeshNavigator> mesh_of_polygons(const Registry& registry, const std::vector<peer::Polygon>& polygons,
                                      const NavigatorOptions& options) {
  MeshData data;
  for (const peer::Polygon& polygon : polygons) {
    data.sizes.push_back(static_cast<std::uint32_t>(polygon.size()));
    for (const peer::Point point : polygon) {
      data.corners.push_back(static_cast<std::uint32_t>(data.vertices.size()));
      data.vertices.push_back({point[0], point[1]});
    }
  }
  Owned<MeshNavigator> navigator =
      must(build_mesh(registry, data, {.plugins = {.search = options.search, .host = options.host}}));
  must(navigator->use("cache", "none"));
  return navigator;
}

void compare_queries(const Registry& registry, const std::filesystem::path& world,
                     const std::filesystem::path& queries) {
  const Document document = must(read_document(registry, world));
  const std::vector<peer::Polygon> polygons =
      polygons_of(must(build_mesh(registry, document, {.mesh = {.chunk_size = 4096}}))->mesh());
  peer::Detour detour(polygons);
  MeasuringHeap heap;
  const Owned<MeshNavigator> plain = mesh_of_polygons(registry, polygons, {.search = "polyanya"});
  const Owned<MeshNavigator> prepared =
      mesh_of_polygons(registry, polygons, {.search = "polyanya", .host = {Memory(heap)}});
  const Owned<MeshNavigator> funnel = mesh_of_polygons(registry, polygons, {.search = "funnel"});
  const double preparation = 1e3 * perf::seconds_for([&] { prepared->prepare(); });

  std::vector<Request> requests;
  Path path{Memory(heap)};
  std::vector<double> excess(2);
  const Document scenario = must(read_document(registry, queries));
  const std::vector<ScenarioRow>& rows = std::get<Scenario>(scenario).rows;
  for (std::size_t i = 0; i < rows.size(); i += 4) {
    const Request request{End::at(rows[i].start.point + Vec3{0.5, 0.5}),
                          End::at(rows[i].goal.point + Vec3{0.5, 0.5})};
    if (!has_path(plain->find(request, path)) || path.cost == 0) continue;
    const double shortest = path.cost;
    const double peers = detour.find({request.start.point.x, request.start.point.y},
                                     {request.goal.point.x, request.goal.point.y});
    prepared->find(request, path);
    if (std::abs(path.cost - shortest) > 1e-6 || peers < shortest - 0.01)
      throw std::runtime_error("line " + std::to_string(rows[i].line) + ": the shortest path is " +
                               number_text(shortest) + ", but " + number_text(path.cost) + " prepared and " +
                               number_text(peers) + " by Detour");
    funnel->find(request, path);
    excess = {std::max(excess[0], peers / shortest - 1), std::max(excess[1], path.cost / shortest - 1)};
    requests.push_back(request);
  }
  const auto run = [&](MeshNavigator& navigator) {
    return [&] {
      for (const Request& request : requests) navigator.find(request, path);
    };
  };
  const auto run_detour = [&] {
    for (const Request& r : requests)
      detour.find({r.start.point.x, r.start.point.y}, {r.goal.point.x, r.goal.point.y});
  };
  const std::size_t allocations = heap.allocations();
  const std::vector<double> times =
      perf::best_seconds({run_detour, run(*prepared), run(*plain), run(*funnel)});
  const auto count = static_cast<double>(requests.size());
  std::printf("%s: %zu polygons, %zu queries, %.0f ms to prepare, %zu allocations once warm\n",
              world.filename().c_str(), polygons.size(), requests.size(), preparation,
              heap.allocations() - allocations);
  const char* const names[] = {"Detour", "polyanya, prepared", "polyanya", "funnel"};
  for (std::size_t i = 0; i < times.size(); ++i)
    std::printf("  %-20s %7.1f us  %5.2f x  at worst %4.1f%% too long\n", names[i], 1e6 * times[i] / count,
                times[0] / times[i],
                100 * (i == 0   ? excess[0]
                       : i == 3 ? excess[1]
                                : 0));
}

} // namespace

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const Registry registry = with_builtin_formats(builtin_registry());
  if (const auto map = perf::public_file("grids/brc202d.map"))
    compare_queries(registry, *map, map->string() + ".scen");
  if (const auto mesh = perf::public_file("meshes/aurora-merged.mesh"))
    compare_queries(registry, *mesh, mesh->parent_path() / "aurora.scen");
}
