// Lines on a mesh with storeys. Where one leads depends on where it has come from, so each is followed from
// its start.
module cairn.mesh.world;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

struct PolygonExit {
  /// Of the line, from its start.
  double share = 1;
  /// Only if it is crossed well away from its ends.
  std::uint32_t edge = meshing::no_index;
};

PolygonExit exit_from(const Chunk& chunk, std::uint32_t polygon, Vec2 from, Vec2 way) {
  PolygonExit exit;
  const Chunk::Polygon& outline = chunk.polygons()[polygon];
  std::uint32_t edge = outline.edges_end - 1;
  for (std::uint32_t next = outline.first_edge; next < outline.edges_end; edge = next++) {
    const Vec2 tail = chunk.edges()[edge].from - from;
    const Vec2 head = chunk.edges()[next].from - from;
    const double right = cross(way, tail);
    const double left = cross(way, head);
    if (right > 0 || left < 0 || right == left) continue;
    const double share = cross(tail, head) / (left - right);
    const bool is_clean =
        std::min(right * right, left * left) > tolerance_steps * tolerance_steps * dot(way, way);
    if (share < exit.share) exit = {share, is_clean ? edge : meshing::no_index};
  }
  return exit;
}

/// Past a vertex. At the tip of a sharp wall either side is within the tolerance, and the nearer counts.
Spot hop(const Surface& surface, MeshRef polygon, Vec2 from, Vec2 to) {
  const Spot start = surface.inside(polygon, surface.chunk(polygon.slot).nearest_in(polygon.index, from));
  const Spot end = surface.walk(start, to).end;
  if (end.point == to) return end;
  Spot nearest = end;
  for (const std::optional<Spot>& other : surface.ends_of({start}, to, 0))
    if (other && distance(other->point, to) < distance(nearest.point, to)) nearest = *other;
  return nearest;
}

} // namespace

Disc MeshWorld::disc_round(Vec3 centre, double within) const {
  const double rise = has_storeys() ? rise_within(within) : infinity;
  return {lattice_.to_steps(centre), within / lattice_.resolution, centre.z - rise, centre.z + rise};
}

Vec3 MeshWorld::on_floor(Vec3 point) const {
  const std::optional<Spot> spot = has_storeys() ? locate(point) : std::nullopt;
  return spot ? above(*spot, point) : point;
}

/// Appends the straight way from the spot, which is the last point, and moves the spot to its end.
void MeshWorld::drape(Spot& spot, Vec2 to, Vector<Vec3>& points) const {
  constexpr double slack_of_headroom = 0.025;
  constexpr double hop_steps = 2 * tolerance_steps;
  const Vec2 from = spot.point;
  const Vec2 way = to - from;
  const double whole = length(way);
  if (whole == 0) return;
  Drape line(points, slack_of_headroom * headroom_);
  double sampled = 0;
  const auto sample = [&](const Floor& floor, double share) {
    const Vec3 flat = lattice_.to_world(from + way * share);
    if ((share - sampled) * whole >= 1 && (1 - share) * whole >= 1)
      line.add({flat.x, flat.y, floor.height_at(from + way * (sampled = share))});
  };
  for (double done = 0; done < 1;) {
    const Chunk& chunk = surface().chunk(spot.polygon.slot);
    const Floor& floor = *chunk.floor_of(spot.polygon.index);
    const PolygonExit exit = exit_from(chunk, spot.polygon.index, from, way);
    const double end = std::max(exit.share, done);
    for (const double step = floor.sample_spacing() / whole; sampled + step < end;) {
      const double before = sampled;
      sample(floor, sampled + step);
      if (sampled == before) break;
    }
    if (end >= 1) break;
    if (exit.edge != meshing::no_index && chunk.edges()[exit.edge].beyond != Chunk::Beyond::wall &&
        end > done) {
      spot.polygon = surface().owner(surface().across(spot.polygon.slot, chunk.edges()[exit.edge]));
      done = end;
    } else {
      done = std::min(end + hop_steps / whole, 1.0);
      spot = hop(surface(), spot.polygon, from + way * end, quantised(from + way * done));
    }
    if (const Floor& next = *surface().floor_of(spot.polygon); &next != &floor) sample(floor, end);
  }
  const Chunk& last = surface().chunk(spot.polygon.slot);
  spot = last.contains(spot.polygon.index, to)
             ? Spot{spot.polygon, to}
             : surface().inside(spot.polygon, last.nearest_in(spot.polygon.index, to));
  const Vec3 end = above(spot, lattice_.to_world(to));
  line.add(end);
  points.push_back(end);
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
