// Lines on a mesh with storeys. Where one leads depends on where it has come from, so each is followed from
// its start.
module cairn.mesh.world;

import cairn.core;
import cairn.std;

namespace cairn {

Disc MeshWorld::disc_round(Vec3 centre, double within) const {
  const double rise = has_storeys() ? rise_within(within) : infinity;
  return {lattice_.to_steps(centre), within / lattice_.resolution, centre.z - rise, centre.z + rise};
}

Vec3 MeshWorld::on_floor(Vec3 point) const {
  const std::optional<Spot> spot = has_storeys() ? locate(point) : std::nullopt;
  return spot ? above(*spot, point) : point;
}

std::size_t MeshWorld::count_open_on_storeys(std::span<const Vec3> points, std::span<const PathLink> links,
                                             Tags closed) const {
  Surface::Ends ends;
  for (std::size_t at = 0; at < points.size(); ++at) {
    const bool by_link = !links.empty() && links.front().index + 1 == at;
    if (by_link) links = links.subspan(1);
    ends = at == 0 || by_link ? Surface::Ends{locate(points[at], closed)}
                              : surface().ends_of(ends, lattice_.to_steps(points[at]), closed);
    for (std::optional<Spot>& end : ends)
      if (end && Storey{points[at].z, headroom_}.misfit(surface().height_at(*end)) == infinity) end.reset();
    if (!ends[0] && !ends[1]) return std::max<std::size_t>(at, 1);
  }
  return points.size();
}

} // namespace cairn
