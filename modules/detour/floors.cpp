module cairn.detour;

import cairn.core;
import cairn.mesh;
import cairn.std;

namespace cairn {

DetourFloors::DetourFloors(std::span<const DetourTile> tiles, std::span<const double> area_costs,
                           Memory memory)
    : vertices_(memory), corners_(memory), sizes_(memory), walls_(memory), costs_(memory), tags_(memory),
      detail_(memory), detail_sizes_(memory), links_(memory) {
  if (!tiles.empty()) {
    level_.max_step = tiles.front().max_step;
    // Detour itself never reads the height, so some tools leave it at 0.
    level_.headroom =
        tiles.front().headroom > level_.max_step ? tiles.front().headroom : level_.max_step + level_.headroom;
  }
  Tags flags_in_use = 0;
  for (const DetourTile& tile : tiles)
    for (const DetourTile::Polygon& polygon : tile.polygons) flags_in_use |= polygon.flags;

  for (const DetourTile& tile : tiles) {
    const std::size_t first_vertex = vertices_.size();
    vertices_.insert(vertices_.end(), tile.vertices.begin(), tile.vertices.end());
    for (const DetourTile::Polygon& polygon : tile.polygons) {
      const double cost = polygon.area < area_costs.size() ? area_costs[polygon.area] : 1;
      if (polygon.flags == 0 && flags_in_use != 0) {
        ++left_out_;
      } else if (polygon.is_link) {
        add_link(tile, polygon, cost);
      } else {
        add_floor(tile, polygon, first_vertex);
        costs_.push_back(cost);
      }
    }
  }
  align_borders(tiles, DetourTile::Side::border_along_y, &Vec3::x);
  align_borders(tiles, DetourTile::Side::border_along_x, &Vec3::y);
}

void DetourFloors::add_link(const DetourTile& tile, const DetourTile::Polygon& polygon, double cost) {
  const Vec3 from = tile.vertices[tile.corners[polygon.first_corner].vertex];
  const Vec3 to = tile.vertices[tile.corners[polygon.first_corner + 1].vertex];
  links_.push_back({from, to, polygon.two_way, distance(from, to) * cost, polygon.flags});
}

void DetourFloors::add_floor(const DetourTile& tile, const DetourTile::Polygon& polygon,
                             std::size_t first_vertex) {
  for (const DetourTile::Corner corner :
       std::span(tile.corners).subspan(polygon.first_corner, polygon.corner_count)) {
    corners_.push_back(static_cast<std::uint32_t>(first_vertex + corner.vertex));
    walls_.push_back(corner.side == DetourTile::Side::wall ? 1 : 0);
  }
  sizes_.push_back(static_cast<std::uint32_t>(polygon.corner_count));
  tags_.push_back(polygon.flags);
  const std::span<const Vec3> detail =
      std::span(tile.detail).subspan(polygon.first_detail, polygon.detail_count);
  detail_.insert(detail_.end(), detail.begin(), detail.end());
  detail_sizes_.push_back(static_cast<std::uint32_t>(detail.size() / 3));
}

/// Each tile has worked out its borders in single precision, so two that meet may differ a little.
void DetourFloors::align_borders(std::span<const DetourTile> tiles, DetourTile::Side side,
                                 double Vec3::* across) {
  constexpr double detours_tolerance = 0.01;
  Vector<std::pair<double, std::size_t>> places(vertices_.get_allocator());
  std::size_t first_vertex = 0;
  for (const DetourTile& tile : tiles) {
    for (const DetourTile::Polygon& polygon : tile.polygons)
      for (std::size_t at = 0; at < polygon.corner_count && !polygon.is_link; ++at) {
        if (tile.corners[polygon.first_corner + at].side != side) continue;
        for (const std::size_t end : {at, (at + 1) % polygon.corner_count}) {
          const std::size_t vertex = first_vertex + tile.corners[polygon.first_corner + end].vertex;
          places.emplace_back(vertices_[vertex].*across, vertex);
        }
      }
    first_vertex += tile.vertices.size();
  }
  std::sort(places.begin(), places.end());
  double border = -infinity;
  for (const std::pair<double, std::size_t>& place : places) {
    if (place.first - border > detours_tolerance) border = place.first;
    vertices_[place.second].*across = border;
  }
}

FloorList DetourFloors::floors() const {
  return {{vertices_, corners_, sizes_, walls_}, costs_, tags_, detail_, detail_sizes_};
}

std::size_t DetourFloors::size_in_bytes() const {
  const auto bytes_in_all = [](const auto&... lists) { return (std::span(lists).size_bytes() + ...); };
  return bytes_in_all(vertices_, corners_, sizes_, walls_, costs_, tags_, detail_, detail_sizes_, links_);
}

Result<> DetourFloors::add_to(Mesh& mesh) const {
  if (const auto added = mesh.add_floors(floors()); !added) return added.error();
  for (const MeshLink& link : links_)
    if (const Result<ShapeId> added = mesh.add_link(link); !added) return added.error();
  return {};
}

} // namespace cairn
