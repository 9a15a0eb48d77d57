// A game that keeps its dtNavMesh, and asks Cairn for its paths. Copy `navigator_for`.
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <array>
#include <cstddef>
#include <cstdio>
#include <utility>
#include <vector>

import cairn;

namespace {

/// A copy of the mesh as it stands, with the filter's area costs. Call it again after tiles or flags change.
cairn::Result<cairn::Owned<cairn::MeshNavigator>> navigator_for(const dtNavMesh& source,
                                                                const dtQueryFilter& filter) {
  std::vector<cairn::DetourTile> tiles;
  for (int index = 0; index < source.getMaxTiles(); ++index) {
    const dtMeshTile& tile = *source.getTile(index);
    if (tile.header == nullptr) continue;
    auto read =
        cairn::DetourTile::read({tile.data, static_cast<std::size_t>(tile.dataSize)}, DT_VERTS_PER_POLYGON);
    if (!read) return read.error();
    tiles.push_back(std::move(*read));
  }
  std::vector<double> costs;
  costs.reserve(DT_MAX_AREAS);
  for (int area = 0; area < DT_MAX_AREAS; ++area) costs.push_back(filter.getAreaCost(area));

  const cairn::DetourFloors floors(tiles, costs);
  auto navigator = cairn::MeshNavigator::create(cairn::builtin_registry(), {.level = floors.level()});
  if (!navigator) return navigator;
  if (const cairn::Result<> added = floors.add_to((*navigator)->mesh()); !added) return added.error();
  (*navigator)->mesh().rebuild();
  return navigator;
}

/// Detour has Y up, and Cairn Z.
cairn::Vec3 from_detour(std::array<float, 3> point) { return {point[0], -point[2], point[1]}; }

/// Stands in for the game's pipeline: one square of 10 by 10, in area 1.
bool build_square(dtNavMesh& mesh) {
  constexpr unsigned short none = 0xffff;
  const std::array<unsigned short, 12> vertices{0, 0, 0, 0, 0, 10, 10, 0, 10, 10, 0, 0};
  const std::array<unsigned short, 8> corners_and_neighbours{0, 1, 2, 3, none, none, none, none};
  const unsigned short flags = 1;
  const unsigned char area = 1;
  dtNavMeshCreateParams tile{};
  tile.verts = vertices.data();
  tile.vertCount = tile.nvp = 4;
  tile.polys = corners_and_neighbours.data();
  tile.polyCount = 1;
  tile.polyFlags = &flags;
  tile.polyAreas = &area;
  tile.bmax[0] = tile.bmax[2] = 10;
  tile.cs = tile.ch = tile.walkableClimb = 1;
  tile.walkableHeight = 2;
  unsigned char* data = nullptr;
  int size = 0;
  return dtCreateNavMeshData(&tile, &data, &size) &&
         dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

} // namespace

int main() {
  dtNavMesh mesh;
  dtQueryFilter filter;
  filter.setAreaCost(1, 2);
  if (!build_square(mesh)) return 1;

  const auto navigator = navigator_for(mesh, filter);
  if (!navigator) return 1;
  cairn::Path path;
  const cairn::Request request{cairn::End::near(from_detour({1, 0, 1})),
                               cairn::End::near(from_detour({7, 0, 9}))};
  if (!has_path((*navigator)->find(request, path))) return 1;
  std::printf("cost %g, %zu points\n", path.cost, path.points.size());
}
