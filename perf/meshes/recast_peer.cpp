#include "recast_peer.hpp"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

namespace peer {
namespace {

constexpr int max_path = 8192;
constexpr unsigned short no_link = 0xffff;

void require(bool condition) {
  if (!condition) throw std::runtime_error("a call of Recast or Detour failed");
}

std::array<float, 3> on_floor(Point point) {
  return {static_cast<float>(point[0]), 0, static_cast<float>(point[1])};
}

std::pair<unsigned char*, int> make_tile_data(dtNavMeshCreateParams& tile,
                                              std::vector<unsigned char> areas = {}) {
  const std::vector<unsigned short> flags(static_cast<std::size_t>(tile.polyCount), 1);
  areas.resize(flags.size());
  tile.polyFlags = flags.data();
  tile.polyAreas = areas.data();
  tile.nvp = max_corners;
  tile.walkableHeight = tile.walkableClimb = tile.ch = 1;
  std::pair<unsigned char*, int> data;
  require(dtCreateNavMeshData(&tile, &data.first, &data.second));
  return data;
}

} // namespace

struct Detour::State {
  dtNavMesh mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;
  std::array<dtPolyRef, max_path> corridor{};
  std::array<float, std::size_t{3} * max_path> points{};
};

Detour::Detour(const std::vector<Polygon>& polygons, const std::vector<double>& costs)
    : state_(std::make_unique<State>()) {
  constexpr double cells_per_unit = 32;
  const auto cell_of = [&](double value) {
    return static_cast<unsigned short>(std::lround(value * cells_per_unit));
  };
  std::map<Point, unsigned short> ids;
  std::map<std::pair<Point, Point>, unsigned short> owners;
  std::vector<unsigned short> vertices;
  dtNavMeshCreateParams tile{};
  for (std::size_t index = 0; index < polygons.size(); ++index)
    for (std::size_t i = 0; i < polygons[index].size(); ++i) {
      const Point point = polygons[index][i];
      owners[{point, polygons[index][(i + 1) % polygons[index].size()]}] = static_cast<unsigned short>(index);
      if (!ids.emplace(point, static_cast<unsigned short>(ids.size())).second) continue;
      vertices.insert(vertices.end(), {cell_of(point[0]), 0, cell_of(point[1])});
      rcVmax(tile.bmax, on_floor(point).data());
    }
  std::vector<unsigned short> table(polygons.size() * 2 * max_corners, no_link);
  for (std::size_t index = 0; index < polygons.size(); ++index) {
    const Polygon clockwise(polygons[index].rbegin(), polygons[index].rend());
    for (std::size_t i = 0; i < clockwise.size(); ++i) {
      const auto neighbour = owners.find({clockwise[i], clockwise[(i + 1) % clockwise.size()]});
      table[index * 2 * max_corners + i] = ids[clockwise[i]];
      table[(index * 2 + 1) * max_corners + i] = neighbour != owners.end() ? neighbour->second : no_link;
    }
  }
  tile.verts = vertices.data();
  tile.vertCount = static_cast<int>(ids.size());
  tile.polys = table.data();
  tile.polyCount = static_cast<int>(polygons.size());
  tile.cs = 1 / cells_per_unit;
  tile.bmax[1] = 1;
  std::map<double, unsigned char> area_of_cost;
  std::vector<unsigned char> areas;
  for (const double cost : costs) {
    areas.push_back(area_of_cost.emplace(cost, area_of_cost.size()).first->second);
    state_->filter.setAreaCost(areas.back(), static_cast<float>(cost));
  }
  tile.buildBvTree = true;
  const auto [data, size] = make_tile_data(tile, areas);
  require(dtStatusSucceed(state_->mesh.init(data, size, DT_TILE_FREE_DATA)));
  require(dtStatusSucceed(state_->query.init(&state_->mesh, no_link)));
}

Detour::~Detour() = default;

dtNavMesh& Detour::mesh() { return state_->mesh; }

double Detour::find(Point start, Point goal) {
  State& state = *state_;
  const std::array<float, 3> reach{0.01F, 1, 0.01F};
  const std::array<float, 3> from = on_floor(start);
  const std::array<float, 3> to = on_floor(goal);
  dtPolyRef first = 0;
  dtPolyRef last = 0;
  state.query.findNearestPoly(from.data(), reach.data(), &state.filter, &first, nullptr);
  state.query.findNearestPoly(to.data(), reach.data(), &state.filter, &last, nullptr);
  int polygons = 0;
  int corners = 0;
  state.query.findPath(first, last, from.data(), to.data(), &state.filter, state.corridor.data(), &polygons,
                       max_path);
  if (polygons == 0 || state.corridor[static_cast<std::size_t>(polygons - 1)] != last) return -1;
  state.query.findStraightPath(from.data(), to.data(), state.corridor.data(), polygons, state.points.data(),
                               nullptr, nullptr, &corners, max_path);
  double length = 0;
  for (std::size_t i = 1; i < static_cast<std::size_t>(corners); ++i)
    length += rcVdist(&state.points[3 * i - 3], &state.points[3 * i]);
  return length;
}

int build_recast_tile(Square tile, const std::vector<Square>& obstacles, double radius) {
  // Two cells to the radius is the coarsest that Recast recommends, and monotone regions are its fastest.
  constexpr int radius_cells = 2;
  constexpr int border = radius_cells + 3;
  const double cell = radius / radius_cells;
  const int cells = static_cast<int>(tile.size / cell) + 2 * border;
  const std::array<float, 3> low = on_floor({tile.low[0] - border * cell, tile.low[1] - border * cell});
  const std::array<float, 3> high{low[0] + static_cast<float>(cells * cell), 4,
                                  low[2] + static_cast<float>(cells * cell)};
  rcContext context(false);
  const std::unique_ptr<rcHeightfield, void (*)(rcHeightfield*)> field(rcAllocHeightfield(),
                                                                       rcFreeHeightField);
  const std::unique_ptr<rcCompactHeightfield, void (*)(rcCompactHeightfield*)> compact(
      rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  const std::unique_ptr<rcContourSet, void (*)(rcContourSet*)> contours(rcAllocContourSet(),
                                                                        rcFreeContourSet);
  const std::unique_ptr<rcPolyMesh, void (*)(rcPolyMesh*)> mesh(rcAllocPolyMesh(), rcFreePolyMesh);

  require(rcCreateHeightfield(&context, *field, cells, cells, low.data(), high.data(),
                              static_cast<float>(cell), 1));
  const std::array<float, 9> floor{
      low[0], 0, low[2], low[0], 0, 3 * high[2] - 2 * low[2], 3 * high[0] - 2 * low[0], 0, low[2]};
  require(rcRasterizeTriangle(&context, floor.data(), &floor[3], &floor[6], RC_WALKABLE_AREA, *field));
  require(rcBuildCompactHeightfield(&context, 2, 1, *field, *compact));
  for (const Square& obstacle : obstacles) {
    std::array<float, 3> top = on_floor({obstacle.low[0] + obstacle.size, obstacle.low[1] + obstacle.size});
    top[1] = high[1];
    rcMarkBoxArea(&context, on_floor(obstacle.low).data(), top.data(), RC_NULL_AREA, *compact);
  }
  require(rcErodeWalkableArea(&context, radius_cells, *compact) &&
          rcBuildRegionsMonotone(&context, *compact, border, 8, 20) &&
          rcBuildContours(&context, *compact, 1.3F, 0, *contours) &&
          rcBuildPolyMesh(&context, *contours, max_corners, *mesh));
  if (mesh->npolys == 0) return 0;
  dtNavMeshCreateParams data{};
  data.verts = mesh->verts;
  data.vertCount = mesh->nverts;
  data.polys = mesh->polys;
  data.polyCount = mesh->npolys;
  data.cs = mesh->cs;
  rcVcopy(data.bmin, mesh->bmin);
  rcVcopy(data.bmax, mesh->bmax);
  dtFree(make_tile_data(data).first);
  return mesh->npolys;
}

} // namespace peer
