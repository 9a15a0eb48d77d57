// Routes on a mesh: their ends, their points, and following them.
module cairn.mesh.world;

import cairn.core;
import cairn.std;

namespace cairn {

std::optional<Spot> MeshWorld::spot_in(MeshRef polygon, Vec3 point, Tags closed) const {
  const Spot spot{polygon, lattice_.to_steps(point)};
  if (!surface().holds(polygon, spot.point) || surface().is_closed(polygon, closed) ||
      (has_storeys() && 4 * std::abs(surface().height_at(spot) - point.z) > headroom_))
    return std::nullopt;
  return spot;
}

Spot MeshWorld::spot_of(const Anchor& anchor, Tags closed) const {
  if (const std::optional<Spot> known =
          anchor.polygon ? spot_in(*anchor.polygon, anchor.point, closed) : std::nullopt)
    return *known;
  const std::optional<Spot> open = locate(anchor.point, closed);
  return open ? *open : *locate(anchor.point);
}

bool MeshWorld::may_reach(const Anchor& start, const Anchor& goal) const {
  return may_connect(spot_of(start).polygon, spot_of(goal).polygon);
}

void MeshWorld::write_line(Vec3 from, std::span<const Vec2> corners, Vec3 to, Vector<Vec3>& points) const {
  // Imported polygons were never rounded, so all their bends are real.
  const double kink = surface().chunk_size() > 0 ? 1.25 : 1e-4;
  if (points.empty() || points.back() != from) points.push_back(from);
  Vec2 last = lattice_.to_steps(from);
  std::optional<Spot> spot = has_storeys() ? locate(from) : std::nullopt;
  std::size_t skipped_from = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 onward = i + 1 < corners.size() ? corners[i + 1] : lattice_.to_steps(to);
    const std::span<const Vec2> skipped = corners.subspan(skipped_from, i + 1 - skipped_from);
    if (std::all_of(skipped.rbegin(), skipped.rend(),
                    [&](Vec2 corner) { return near_segment(last, onward, corner, kink); }))
      continue;
    last = corners[i];
    skipped_from = i + 1;
    spot ? drape(*spot, last, points) : points.push_back(lattice_.to_world(last));
  }
  if (spot && spot->point != lattice_.to_steps(to)) {
    drape(*spot, lattice_.to_steps(to), points);
    points.pop_back();
  }
  if (points.back() != to) points.push_back(to);
}

std::size_t MeshWorld::count_open(std::span<const Vec3> points, std::span<const PathLink> links,
                                  const Filter* filter) const {
  const Tags closed = closed_by(filter);
  if (has_storeys()) return count_open_on_storeys(points, links, closed);
  // They go from leg to leg, since obstacles that touch at a turn seal it.
  Surface::Ends ends;
  for (std::size_t at = 1; at < points.size(); ++at) {
    const Vec2 point = lattice_.to_steps(points[at]);
    if (!links.empty() && links.front().index + 1 == at) {
      links = links.subspan(1);
      if (!locate(points[at - 1], closed) || !locate(points[at], closed)) return at;
      ends = {};
    } else if (points[at] != points[at - 1]) {
      ends = ends[0] || ends[1] ? surface().ends_of(ends, point, closed)
                                : surface().ends_of(lattice_.to_steps(points[at - 1]), point, closed);
      if (!ends[0] && !ends[1]) return at;
    }
  }
  return points.size();
}

/// Only a change that a route of its cost could pass can cut it or beat it.
bool MeshWorld::still_shortest(Route& route, const Filter* filter, Vector<Arc>& /*scratch*/) const {
  if (route.approximate) return false;
  const Vec3 start = route.key.start.point;
  const Vec3 goal = route.key.goal.point;
  const Vec3 tolerance = lattice_.to_world({tolerance_steps, tolerance_steps}) + Vec3{0, 0, max_magnitude};
  bool touched = false;
  const bool unbeaten = changes().all_since(route.version, [&](const Change& change) {
    const Box box{change.region.low - tolerance, change.region.high + tolerance};
    const double detour =
        ground_distance(start, box.nearest(start)) + ground_distance(goal, box.nearest(goal));
    if (route.links.empty() && least_cost() * detour > route.cost) return true;
    for (std::size_t i = 1; i < route.points.size() && !touched; ++i)
      touched = box.touches(route.points[i - 1], route.points[i]);
    return !change.effect.cheaper || least_cost() * detour > route.cost;
  });
  return unbeaten && (!touched || count_open(route.points, route.links, filter) == route.points.size());
}

/// With no radius a path runs along walls of no thickness. A step to the outside of its turn keeps the side.
void MeshWorld::depart(const Walker& walker, Request& request) const {
  request.start = End::near(walker.position);
  Course& course = walker.course;
  course.way_onto.clear();
  if (!is_walkable(walker.position)) {
    walker.work += find_way_onto(walker.position, course.way_onto);
    request.start = End::at(course.way_onto.empty() ? walker.position : course.way_onto.back());
    return;
  }
  if (radius_ > 0 || has_storeys() || course.line.size() < 3 || course.next == course.line.size()) return;
  const auto bend = [&](std::size_t at) { return lattice_.to_steps(course.line[at].point); };
  const std::size_t corner = std::max<std::size_t>(course.next - 1, 1);
  const Vec2 along = bend(course.next) - bend(course.next - 1);
  if (along == Vec2{}) return;
  const double outward = side(bend(corner - 1), bend(corner), bend(corner + 1)) > 0 ? 1 : -1;
  request.start.point =
      walker.position + lattice_.to_world(Vec2{along.y, -along.x} * (outward / length(along)));
}

void MeshWorld::lay_course(const Walker& walker, const Request& /*request*/, const RouteKey& /*ends*/,
                           const Path& path, Vec3 /*target*/) const {
  Course& course = walker.course;
  if (ground_distance(walker.position, path.points.front()) > 2 * tolerance_steps * lattice_.resolution)
    course.line.push_back({{walker.position.x, walker.position.y, has_storeys() ? walker.position.z : 0}});
  for (std::size_t at = 0; at + 1 < course.way_onto.size(); ++at)
    course.line.push_back({course.way_onto[at]});
  course.append(path);
}

} // namespace cairn
