module cairn.mesh.world;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// `share` is an area, less than the polygon's, and picks a triangle of its fan.
Vec2 point_in_polygon(const Chunk& chunk, std::uint32_t polygon, double share, std::uint64_t& seed) {
  const std::span<const Chunk::Edge> edges = chunk.edges();
  const Vec2 apex = edges[chunk.polygons()[polygon].first_edge].from;
  std::uint32_t edge = chunk.polygons()[polygon].first_edge + 2;
  for (; !edges[edge].last; ++edge) {
    share -= side(apex, edges[edge - 1].from, edges[edge].from) / 2;
    if (share < 0) break;
  }
  const Vec2 weights{next_fraction(seed), next_fraction(seed)};
  const Vec2 folded = weights.x + weights.y > 1 ? Vec2{1, 1} - weights : weights;
  return apex + (edges[edge - 1].from - apex) * folded.x + (edges[edge].from - apex) * folded.y;
}

} // namespace

bool MeshWorld::may_connect(MeshRef from, MeshRef to) const {
  return !ways_.islands ||
         ways_.islands->component(surface(), from) == ways_.islands->component(surface(), to);
}

std::optional<Spot> MeshWorld::locate(Vec3 point, Tags closed) const {
  return in_range(point) ? surface().locate(lattice_.to_steps(point), closed, storey_at(point))
                         : std::nullopt;
}

std::optional<Spot> MeshWorld::nearest_spot(Vec3 point, double reach) const {
  if (!in_range(point) || !(reach >= 0)) return std::nullopt;
  return search_around(point, reach).find(NearestSpot::any_polygon);
}

Spot MeshWorld::closest_reachable(const Spot& start, Vec3 target) const {
  return search_around(target, infinity).find(Reach(*this, islands(), start.polygon)).value_or(start);
}

std::optional<MeshPolygon> MeshWorld::polygon_at(Vec3 point) const {
  const std::optional<Spot> spot = locate(point);
  if (!spot) return std::nullopt;
  std::size_t number = spot->polygon.index;
  for (std::uint32_t slot = 0; slot < spot->polygon.slot; ++slot)
    if (surface().built(slot)) number += surface().chunk(slot).polygons().size();
  const Vec2 centre = surface().chunk(spot->polygon.slot).centre(spot->polygon.index);
  const Chunk::Polygon& polygon = surface().polygon(spot->polygon);
  return MeshPolygon{number, place_of(surface(), {spot->polygon, centre}), polygon.cost, polygon.tags};
}

std::optional<Vec3> MeshWorld::nearest_point(Vec3 point, double reach) const {
  const std::optional<Spot> spot = nearest_spot(point, reach);
  if (!spot) return std::nullopt;
  return spot->point == lattice_.to_steps(point) ? above(*spot, point) : point_of(*spot);
}

std::optional<RayHit> MeshWorld::raycast(Vec3 from, Vec3 to) const {
  if (!in_range(from) || !in_range(to)) return std::nullopt;
  const Vec2 start = lattice_.to_steps(from);
  const Vec2 ray = lattice_.to_steps(to) - start;
  // No mesh is that large, and a longer ray would lose precision.
  const Vec2 end = length(ray) > 8 * max_steps ? quantised(start + ray * (8 * max_steps / length(ray)))
                                               : lattice_.to_steps(to);
  std::optional<Surface::Walk> walk = has_storeys() ? std::nullopt : surface().cast(start, end);
  if (const std::optional<Spot> spot = has_storeys() ? locate(from) : std::nullopt)
    walk = surface().walk(*spot, end);
  if (!walk) return std::nullopt;
  const Vec2 reached = surface().unambiguous(walk->end);
  const Vec3 point = above(walk->end, reached == end ? to : lattice_.to_world(reached));
  const Vec3 wall = unit(lattice_.to_world(walk->wall));
  return RayHit{point, !walk->arrived(), {0 - wall.y, wall.x}};
}

bool MeshWorld::is_clear(std::span<const Vec3> line, const Filter* filter) const {
  if (line.empty() || !std::all_of(line.begin(), line.end(), [](Vec3 point) { return in_range(point); }))
    return false;
  const auto corner = [&](std::size_t at) { return lattice_.to_steps(line[at]); };
  const Tags closed = closed_by(filter);
  if (has_storeys())
    return line.size() > 1 ? count_open_on_storeys(line, {}, closed) == line.size()
                           : locate(line[0], closed).has_value();
  if (line.size() <= 2) {
    const std::optional<Surface::Walk> walk = surface().cast(corner(0), corner(line.size() - 1), closed);
    return walk && walk->arrived();
  }
  Surface::Ends ends = surface().ends_of(corner(0), corner(1), closed);
  for (std::size_t at = 2; at < line.size(); ++at)
    if (line[at] != line[at - 1]) ends = surface().ends_of(ends, corner(at), closed);
  return ends[0] || ends[1];
}

/// A walk forgives an end within the tolerance. A body that made use of that would sink into every wall.
Cast MeshWorld::cast(const Stance& from, Vec3 to) const {
  constexpr double deepest = 0.25;
  const Vec2 start = lattice_.to_steps(from.point);
  const Vec2 target = lattice_.to_steps(to);
  const Tags closed = closed_by(from.filter);
  std::optional<Spot> spot = spot_in(from.polygon, from.point, closed);
  if (!spot) spot = locate(from.point, closed);
  if (!spot) return {from, true, 0};
  const Surface::Walk walk = surface().holds(spot->polygon, target)
                                 ? Surface::Walk{{spot->polygon, target}, {}}
                                 : surface().walk(*spot, target, closed);
  Cast cast{{above(walk.end, to), from.filter, from.radius, walk.end.polygon}};
  if (walk.end.point == target) return cast;
  const Vec2 back = walk.end.point - target;
  // One that has slipped past a corner may go on along the wall, though no deeper.
  if (walk.arrived() && (length(back) <= deepest || dot(start - target, back) <= 1e-3 * length(back)))
    return cast;
  const Vec2 away = walk.arrived() ? back : Vec2{-walk.wall.y, walk.wall.x};
  const double approach = dot(start - target, away);
  cast.end.point = place_of(surface(), walk.end);
  cast.blocked = true;
  cast.share = approach > 0 ? std::clamp(1 - dot(back, away) / approach, 0.0, 1.0) : 0;
  cast.normal = away * (1 / length(away));
  return cast;
}

bool MeshWorld::is_reachable(Vec3 from, Vec3 to) const {
  const std::optional<Spot> start = locate(from);
  const std::optional<Spot> goal = locate(to);
  return start && goal && Reach(*this, islands(), start->polygon)(goal->polygon);
}

std::optional<Vec3> MeshWorld::random_point(std::uint64_t seed, std::optional<Vec3> from) const {
  std::optional<Reach> reach;
  if (from) {
    const std::optional<Spot> start = locate(*from);
    if (!start) return std::nullopt;
    reach.emplace(*this, islands(), start->polygon);
  }
  // Visits runs of polygons that may be picked, with their areas: whole chunks where possible.
  const auto for_each_run = [&](auto&& visit) {
    for (std::uint32_t slot = 0; slot < surface().slot_count(); ++slot) {
      if (!surface().built(slot)) continue;
      const Chunk& chunk = surface().chunk(slot);
      const std::uint32_t count = meshing::count_of(chunk.polygons());
      const std::uint32_t run = !reach || chunk.region_count() == 1 ? count : 1;
      double before = 0;
      for (std::uint32_t first = 0; first < count; first += run) {
        const double after = chunk.polygons()[first + run - 1].area_so_far;
        if (!reach || (*reach)({slot, first})) visit(MeshRef{slot, first}, run, before, after - before);
        before = after;
      }
    }
  };
  double left = 0;
  for_each_run(
      [&](MeshRef /*first*/, std::uint32_t /*run*/, double /*before*/, double area) { left += area; });
  left *= next_fraction(seed);
  std::optional<MeshRef> picked;
  std::uint32_t picked_run = 0;
  double mark = 0;
  for_each_run([&](MeshRef first, std::uint32_t run, double before, double area) {
    if (left < 0) return;
    picked = first;
    picked_run = run;
    mark = before + left;
    left -= area;
  });
  if (!picked) return std::nullopt;
  const Chunk& chunk = surface().chunk(picked->slot);
  const std::span<const Chunk::Polygon> run = chunk.polygons().subspan(picked->index, picked_run - 1);
  picked->index += static_cast<std::uint32_t>(
      std::partition_point(run.begin(), run.end(),
                           [&](const Chunk::Polygon& p) { return p.area_so_far <= mark; }) -
      run.begin());
  const Vec2 point =
      point_in_polygon(chunk, picked->index, chunk.polygons()[picked->index].area_so_far - mark, seed);
  return point_of(surface().inside(*picked, point));
}

std::size_t MeshWorld::chunk_count() const {
  std::size_t count = 0;
  for (std::uint32_t slot = 0; slot < surface().slot_count(); ++slot)
    if (surface().built(slot)) ++count;
  return count;
}

std::size_t MeshWorld::polygon_count() const { return surface().polygon_count(); }

double MeshWorld::area() const {
  double steps = 0;
  for (std::uint32_t slot = 0; slot < surface().slot_count(); ++slot)
    if (surface().built(slot)) steps += surface().chunk(slot).area();
  return steps * lattice_.resolution * lattice_.resolution;
}

} // namespace cairn
