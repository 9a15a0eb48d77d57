#include "recast_level.hpp"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

namespace peer {
namespace {

constexpr float cell = 0.3F;
constexpr float cell_height = 0.2F;
constexpr int headroom_cells = 10;
constexpr int climb_cells = 4;
constexpr int radius_cells = 2;
constexpr int tile_cells = 32;
constexpr int tile_border = radius_cells + 3;

LevelBox bounds_of(const float* corners, std::size_t numbers) {
  LevelBox box{};
  rcCalcBounds(corners, static_cast<int>(numbers / 3), box.low.data(), box.high.data());
  return box;
}

struct RecastBuild {
  RecastBuild(const std::vector<float>& corners, const LevelBox& bounds, int border = 0,
              const LevelBox* obstacle = nullptr) {
    const int vertices = static_cast<int>(corners.size() / 3);
    std::vector<int> indexes(corners.size() / 3);
    std::iota(indexes.begin(), indexes.end(), 0);
    std::vector<unsigned char> areas(indexes.size() / 3);
    int width = 0;
    int length = 0;
    rcCalcGridSize(bounds.low.data(), bounds.high.data(), cell, &width, &length);

    rcContext context(false);
    rcHeightfield field;
    rcCompactHeightfield compact;
    rcContourSet contours;
    rcMarkWalkableTriangles(&context, 45, corners.data(), vertices, indexes.data(), vertices / 3,
                            areas.data());
    bool built =
        rcCreateHeightfield(&context, field, width, length, bounds.low.data(), bounds.high.data(), cell,
                            cell_height) &&
        rcRasterizeTriangles(&context, corners.data(), areas.data(), vertices / 3, field, climb_cells);
    rcFilterLowHangingWalkableObstacles(&context, climb_cells, field);
    rcFilterLedgeSpans(&context, headroom_cells, climb_cells, field);
    rcFilterWalkableLowHeightSpans(&context, headroom_cells, field);
    built = built && rcBuildCompactHeightfield(&context, headroom_cells, climb_cells, field, compact);
    if (built && obstacle != nullptr)
      rcMarkBoxArea(&context, obstacle->low.data(), obstacle->high.data(), RC_NULL_AREA, compact);
    built = built && rcErodeWalkableArea(&context, radius_cells, compact) &&
            rcBuildDistanceField(&context, compact) &&
            rcBuildRegions(&context, compact, border, 8 * 8, 20 * 20) &&
            rcBuildContours(&context, compact, 1.3F, 40, contours) &&
            rcBuildPolyMesh(&context, contours, 6, mesh) &&
            rcBuildPolyMeshDetail(&context, mesh, compact, 6 * cell, cell_height, *detail);
    if (!built) throw std::runtime_error("Recast built no mesh");
  }

  /// Empty if there are no polygons.
  [[nodiscard]] std::vector<std::uint8_t> detour_data() const {
    const std::vector<unsigned short> flags(static_cast<std::size_t>(mesh.npolys), 1);
    dtNavMeshCreateParams tile{};
    tile.verts = mesh.verts;
    tile.vertCount = mesh.nverts;
    tile.polys = mesh.polys;
    tile.polyAreas = mesh.areas;
    tile.polyFlags = flags.data();
    tile.polyCount = mesh.npolys;
    tile.nvp = mesh.nvp;
    tile.detailMeshes = detail->meshes;
    tile.detailVerts = detail->verts;
    tile.detailVertsCount = detail->nverts;
    tile.detailTris = detail->tris;
    tile.detailTriCount = detail->ntris;
    tile.walkableHeight = headroom_cells * cell_height;
    tile.walkableRadius = radius_cells * cell;
    tile.walkableClimb = 0.9F;
    rcVcopy(tile.bmin, mesh.bmin);
    rcVcopy(tile.bmax, mesh.bmax);
    tile.cs = cell;
    tile.ch = cell_height;
    tile.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&tile, &data, &size)) return {};
    std::vector<std::uint8_t> bytes(data, data + size);
    dtFree(data);
    return bytes;
  }

  rcPolyMesh mesh;
  std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail*)> detail{rcAllocPolyMeshDetail(),
                                                                        rcFreePolyMeshDetail};
};

} // namespace

int build_recast_level(const std::vector<float>& corners) {
  const int polygons = RecastBuild(corners, bounds_of(corners.data(), corners.size())).mesh.npolys;
  if (polygons == 0) throw std::runtime_error("Recast built no mesh");
  return polygons;
}

std::vector<std::uint8_t> build_detour_level(const std::vector<float>& corners) {
  return RecastBuild(corners, bounds_of(corners.data(), corners.size())).detour_data();
}

std::vector<LevelTile> tiles_under(const std::vector<float>& corners, const LevelBox& obstacle) {
  const LevelBox level = bounds_of(corners.data(), corners.size());
  const auto tile_at = [&](const LevelPoint& point, std::size_t axis, float cells_aside) {
    return static_cast<int>(std::floor(((point[axis] - level.low[axis]) / cell + cells_aside) / tile_cells));
  };
  std::vector<LevelTile> tiles;
  for (int x = tile_at(obstacle.low, 0, -radius_cells); x <= tile_at(obstacle.high, 0, radius_cells); ++x)
    for (int z = tile_at(obstacle.low, 2, -radius_cells); z <= tile_at(obstacle.high, 2, radius_cells); ++z) {
      LevelTile tile{level, {}};
      LevelBox& box = tile.bounds;
      for (const auto& [axis, place] : {std::pair(0U, x), {2U, z}}) {
        box.low[axis] += static_cast<float>(place * tile_cells - tile_border) * cell;
        box.high[axis] = box.low[axis] + (tile_cells + 2 * tile_border) * cell;
      }
      for (std::size_t at = 0; at < corners.size(); at += 9)
        if (const LevelBox face = bounds_of(&corners[at], 9);
            face.low[0] <= box.high[0] && face.high[0] >= box.low[0] && face.low[2] <= box.high[2] &&
            face.high[2] >= box.low[2])
          tile.corners.insert(tile.corners.end(), &corners[at], &corners[at] + 9);
      if (!tile.corners.empty()) tiles.push_back(std::move(tile));
    }
  return tiles;
}

std::size_t rebuild_tile(const LevelTile& tile, const LevelBox& obstacle) {
  return RecastBuild(tile.corners, tile.bounds, tile_border, &obstacle).detour_data().size();
}

struct DetourLevel::State {
  static constexpr int max_path = 2048;

  std::vector<std::uint8_t> tile;
  dtNavMesh mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;
  std::array<dtPolyRef, max_path> corridor{};
  std::array<LevelPoint, max_path> points{};
};

DetourLevel::DetourLevel(std::vector<std::uint8_t> tile) : state_(std::make_unique<State>()) {
  state_->tile = std::move(tile);
  if (state_->tile.empty() ||
      dtStatusFailed(state_->mesh.init(state_->tile.data(), static_cast<int>(state_->tile.size()), 0)) ||
      dtStatusFailed(state_->query.init(&state_->mesh, State::max_path)))
    throw std::runtime_error("Detour refused the tile");
}

DetourLevel::~DetourLevel() = default;

LevelPoint DetourLevel::random_point() {
  static std::mt19937 random(1);
  dtPolyRef polygon = 0;
  LevelPoint point{};
  const auto fraction = [] { return static_cast<float>(random() >> 8U) / 0x1p24F; };
  while (dtStatusFailed(state_->query.findRandomPoint(&state_->filter, fraction, &polygon, point.data()))) {
  }
  return point;
}

double DetourLevel::find(const LevelPoint& from, const LevelPoint& to) {
  State& state = *state_;
  const LevelPoint reach{0.01F, 1, 0.01F};
  std::array<dtPolyRef, 2> ends{};
  state.query.findNearestPoly(from.data(), reach.data(), &state.filter, &ends.front(), nullptr);
  state.query.findNearestPoly(to.data(), reach.data(), &state.filter, &ends.back(), nullptr);
  int count = 0;
  state.query.findPath(ends[0], ends[1], from.data(), to.data(), &state.filter, state.corridor.data(), &count,
                       State::max_path);
  if (count == 0 || state.corridor[static_cast<std::size_t>(count - 1)] != ends[1]) return -1;
  state.query.findStraightPath(from.data(), to.data(), state.corridor.data(), count, state.points[0].data(),
                               nullptr, nullptr, &count, State::max_path);
  double length = 0;
  for (std::size_t at = 1; at < static_cast<std::size_t>(count); ++at) {
    const double x = state.points[at][0] - state.points[at - 1][0];
    const double z = state.points[at][2] - state.points[at - 1][2];
    length += std::sqrt(x * x + z * z);
  }
  return length;
}

} // namespace peer
