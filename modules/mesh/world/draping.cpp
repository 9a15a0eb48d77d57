// Laying a straight leg on the floors of a mesh with storeys.
module cairn.mesh.world;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// How far a leg stays on one floor for certain.
struct FloorStretch {
  /// A share of the leg.
  double end;
  /// It is on the floor that comes next.
  MeshRef onward;
};

/// Over a floor that is alone in its chunk, whose polygons then need no visit. Nothing if the leg runs along
/// the seam, where either side may bear it, or if the floor beyond is in doubt.
std::optional<FloorStretch> cross_chunk(const Surface& surface, MeshRef on, const DrapedLeg& leg,
                                        double done) {
  const Rect frame = surface.frame(surface.layout().key(on.slot));
  const auto share_to = [&](double Vec2::* axis) {
    const double line = leg.way.*axis > 0 ? frame.high.*axis : frame.low.*axis;
    return leg.way.*axis != 0 ? (line - leg.from.*axis) / leg.way.*axis : infinity;
  };
  const double by_x = share_to(&Vec2::x);
  const double by_y = share_to(&Vec2::y);
  const double end = std::clamp(std::min(by_x, by_y), done, 1.0);
  if (const Vec2 middle = leg.at((done + end) / 2);
      end - done > leg.share_of_step && !frame.grown(-tolerance_steps).overlaps({middle, middle}))
    return std::nullopt;
  if (end == 1) return FloorStretch{end, on};

  const Chunk& chunk = surface.chunk(on.slot);
  const std::uint32_t side = by_x < by_y ? (leg.way.x > 0 ? 1 : 3) : (leg.way.y > 0 ? 2 : 0);
  const auto along = by_x < by_y ? &Vec2::y : &Vec2::x;
  const double place = leg.at(end).*along;
  std::optional<FloorStretch> found;
  for (const std::uint32_t door : chunk.doors(side)) {
    const double first = chunk.edges()[door].from.*along - place;
    const double last = chunk.head(door).*along - place;
    if (std::min(first, last) > tolerance_steps || std::max(first, last) < -tolerance_steps ||
        chunk.floor_of(chunk.edges()[door].polygon) != chunk.floor_of(on.index))
      continue;
    const MeshRef beyond = surface.owner(surface.across(on.slot, chunk.edges()[door]));
    if (found && surface.floor_of(beyond) != surface.floor_of(found->onward)) return std::nullopt;
    found = {end, beyond};
  }
  return found;
}

/// The one nearest to the point, of those that share a polygon's floor.
MeshRef polygon_on_same_floor(const Surface& surface, MeshRef polygon, Vec2 point) {
  const Chunk& chunk = surface.chunk(polygon.slot);
  const Floor* floor = chunk.floor_of(polygon.index);
  double least = infinity;
  chunk.find_polygon(Rect{point, point}.grown(2 * tolerance_steps), [&](std::uint32_t other) {
    if (chunk.floor_of(other) != floor) return false;
    if (const double gap = squared_distance(chunk.nearest_in(other, point), point); gap < least)
      least = gap, polygon.index = other;
    return least == 0;
  });
  return polygon;
}

/// Past a vertex. At the tip of a sharp wall either side is within the tolerance, and the nearer counts.
MeshRef hop(const Surface& surface, MeshRef polygon, Vec2 from, Vec2 to) {
  const Spot start = surface.inside(polygon, surface.chunk(polygon.slot).nearest_in(polygon.index, from));
  Spot nearest = surface.walk(start, to).end;
  if (nearest.point == to) return nearest.polygon;
  for (const std::optional<Spot>& other : surface.ends_of({start}, to, 0))
    if (other && distance(other->point, to) < distance(nearest.point, to)) nearest = *other;
  return nearest.polygon;
}

/// A leg may pass a hair outside a wall, and is then over the polygon as far as that wall goes.
FloorStretch cross_polygon_of(const Surface& surface, MeshRef polygon, const DrapedLeg& leg, double done) {
  const Chunk& chunk = surface.chunk(polygon.slot);
  const Chunk::Polygon& outline = chunk.polygons()[polygon.index];
  const double clear = tolerance_steps / leg.share_of_step;
  const double per_square = leg.share_of_step * leg.share_of_step;
  double end = done;
  std::uint32_t clean_exit = meshing::no_index;
  std::uint32_t edge = outline.edges_end - 1;
  Vec2 tail = chunk.edges()[edge].from - leg.from;
  for (std::uint32_t next = outline.first_edge; next < outline.edges_end; edge = next++) {
    const Vec2 head = chunk.edges()[next].from - leg.from;
    const double right = cross(leg.way, tail);
    const double left = cross(leg.way, head);
    if (std::abs(left) <= clear) end = std::max(end, dot(leg.way, head) * per_square);
    if (right < 0 && left > 0) {
      end = std::max(end, cross(tail, head) / (left - right));
      if (std::min(-right, left) > clear) clean_exit = edge;
    }
    tail = head;
  }
  if (end >= 1 - leg.share_of_step) return {1, polygon};
  if (clean_exit != meshing::no_index && chunk.edges()[clean_exit].beyond != Chunk::Beyond::wall &&
      end > done)
    return {end, surface.owner(surface.across(polygon.slot, chunk.edges()[clean_exit]))};
  const double past = std::min(end + 2 * tolerance_steps * leg.share_of_step, 1.0);
  return {past, hop(surface, polygon, leg.at(end), quantised(leg.at(past)))};
}

} // namespace

void MeshWorld::drape(Spot& spot, Vec2 to, Vector<Vec3>& points) const {
  constexpr double slack_of_headroom = 0.025;
  if (spot.point == to) return;
  DrapedLeg leg(spot.point, to, lattice_, slack_of_headroom * headroom_, points);
  const Floor* floor = surface().floor_of(spot.polygon);
  for (double done = 0; done < 1;) {
    std::optional<FloorStretch> stretch;
    if (floor->is_alone) stretch = cross_chunk(surface(), spot.polygon, leg, done);
    if (floor->is_alone && !stretch)
      spot.polygon = polygon_on_same_floor(surface(), spot.polygon, leg.at(done));
    if (!stretch) stretch = cross_polygon_of(surface(), spot.polygon, leg, done);
    floor->sample(leg, done = stretch->end);
    const Floor* left = std::exchange(floor, surface().floor_of(spot.polygon = stretch->onward));
    if (floor != left && leg.is_new(done)) leg.add(done, left->height_at(leg.at(done)));
  }
  spot.point = to;
  const Vec3 end = place_of(surface(), spot);
  leg.add(1, end.z);
  points.push_back(end);
}

} // namespace cairn
