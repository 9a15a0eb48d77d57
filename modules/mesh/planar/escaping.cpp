// The way onto a mesh from beside it. Between obstacles that leave less room than an agent needs, the nearest
// ground may lie behind one of them.
module cairn.mesh;

import cairn.core;
import cairn.mesh.overlay;
import cairn.std;

namespace cairn {
namespace {

using meshing::no_index;

/// A way out is sought within these multiples of the distance to the nearest ground.
constexpr std::array<double, 3> escape_reaches{2, 6, 18};
constexpr std::size_t max_escape_corners = 64;

struct EscapeCorner {
  Spot spot;
  double cost = infinity;
  std::uint32_t parent = no_index;
  bool closed = false;
};

bool encloses(const meshing::Piece& piece, Vec2 point) {
  bool inside = false;
  for (const meshing::Segment& segment : piece.segments)
    inside = inside != meshing::ray_crosses(point, segment.from, segment.to);
  return inside;
}

/// The start, and then the corners of a surface of one chunk that are nearest to it.
Vector<EscapeCorner> corners_near(const Surface& bare, const Spot& start, Memory memory) {
  Vector<EscapeCorner> corners(1, {start, 0}, memory);
  for (const Chunk::Vertex vertex : bare.chunk(0).vertices())
    if (const Chunk::Edge& edge = bare.edge({0, vertex.leaving}); edge.bend == Chunk::Bend::corner)
      corners.push_back({{{0, edge.polygon}, edge.from}});
  const auto rank = [&](const EscapeCorner& corner) {
    return std::pair(squared_distance(corner.spot.point, start.point), corner.spot.point);
  };
  std::sort(corners.begin() + 1, corners.end(),
            [&](const EscapeCorner& a, const EscapeCorner& b) { return rank(a) < rank(b); });
  if (corners.size() > max_escape_corners) corners.resize(max_escape_corners);
  return corners;
}

/// Dijkstra's search over the corners that see each other on `bare`, to any place on `ground` that one of
/// them sees. Returns that place and the corner.
std::optional<std::pair<Spot, std::uint32_t>> search_for_ground(const Surface& bare, const Surface& ground,
                                                                Vector<EscapeCorner>& corners, double limit,
                                                                Budget& work) {
  constexpr std::uint64_t work_per_walk = 3;
  std::optional<std::pair<Spot, std::uint32_t>> best;
  for (std::uint32_t next = 0; next != no_index && corners[next].cost < limit;) {
    const std::uint32_t index = std::exchange(next, no_index);
    corners[index].closed = true;
    const EscapeCorner here = corners[index];
    const auto is_seen = [&](MeshRef polygon) {
      const Vec2 nearest = ground.chunk(polygon.slot).nearest_in(polygon.index, here.spot.point);
      work.spend(work_per_walk);
      return distance(nearest, here.spot.point) < limit - here.cost &&
             bare.walk(here.spot, quantised(nearest)).arrived();
    };
    if (const std::optional<Spot> seen =
            NearestSpot(ground, here.spot.point, limit - here.cost).find(is_seen)) {
      limit = here.cost + distance(here.spot.point, seen->point);
      best = {*seen, index};
    }
    for (std::uint32_t at = 0; at < corners.size(); ++at) {
      EscapeCorner& other = corners[at];
      if (other.closed) continue;
      work.spend(work_per_walk);
      if (const double cost = here.cost + distance(here.spot.point, other.spot.point); cost < other.cost)
        if (const Surface::Walk walk = bare.walk(here.spot, other.spot.point); walk.arrived())
          other = {walk.end, cost, index};
      if (next == no_index || other.cost < corners[next].cost) next = at;
    }
  }
  return best;
}

/// The ground in a frame for an agent of no radius, without the obstacles that hold the point.
Surface bare_surface(const meshing::ShapeSet& shapes, const Rect& frame, Vec2 point, bool& is_in_solid,
                     Memory memory, Budget& work) {
  constexpr std::uint64_t shapes_per_work = 8;
  std::uint64_t looks = 0;
  Vector<meshing::Piece> pieces(memory);
  for (const meshing::Piece& outline : shapes.plan().outlines)
    if (outline.bounds().overlaps(frame)) pieces.push_back(outline);
  shapes.for_each([&](ShapeId /*id*/, const meshing::Feature& feature) {
    ++looks;
    if (!feature.blocks() || !feature.figure.bounds().overlaps(frame)) return;
    meshing::add_grown(feature.figure, meshing::Role::obstacle, 1, 0, pieces);
    if (!encloses(pieces.back(), point)) return;
    is_in_solid = true;
    pieces.pop_back();
  });
  Vector<const meshing::Piece*> clipped(memory);
  for (meshing::Piece& piece : pieces) clipped.push_back(&(piece = meshing::clip(std::move(piece), frame)));
  meshing::Overlay overlay(memory);
  meshing::Draft draft(memory);
  work.spend(looks / shapes_per_work);
  Stages stages;
  overlay.run(stages.resume(work), clipped, frame);
  overlay.write_draft(stages, draft);
  Surface bare(memory, 0);
  bare.set_chunk(bare.add_slot({}), share<Chunk>(memory, draft, meshing::SideSpans{}, memory));
  return bare;
}

} // namespace

std::uint64_t Mesh::find_way_onto(Vec3 point, Vector<Vec3>& points) const {
  if (has_storeys()) {
    constexpr std::uint64_t work_to_snap = 50;
    const std::optional<Vec3> nearest = nearest_point(point);
    points.assign(nearest ? 1 : 0, nearest.value_or(point));
    return work_to_snap;
  }
  points.clear();
  Budget work;
  const auto spent = [&] { return Budget().left() - work.left(); };
  NearestSpot around_point = search_around(point, infinity);
  around_point.search(work, NearestSpot::any_polygon);
  const std::optional<Spot> nearest = around_point.spot();
  if (!nearest) return spent();
  const Vec2 from = lattice().to_steps(point);
  const double gap = distance(from, nearest->point);
  // No obstacle comes nearer to the ground than the radius, so a shorter step crosses none.
  bool goes_straight = gap <= settings_.radius / lattice().resolution + tolerance_steps ||
                       std::max(std::abs(from.x), std::abs(from.y)) >= max_steps;
  for (std::size_t attempt = 0; !goes_straight && attempt < escape_reaches.size(); ++attempt) {
    const double reach = gap * escape_reaches[attempt];
    const Rect range{{-max_steps, -max_steps}, {max_steps, max_steps}};
    const Rect around = Rect{from, from}.grown(reach + 4 * tolerance_steps);
    const Rect frame{range.nearest({std::floor(around.low.x), std::floor(around.low.y)}),
                     range.nearest({std::ceil(around.high.x), std::ceil(around.high.y)})};
    bool is_in_solid = false;
    const Surface bare = bare_surface(shapes_, frame, from, is_in_solid, memory(), work);
    const std::optional<Spot> start = bare.locate(from);
    if (start) {
      Vector<EscapeCorner> corners = corners_near(bare, *start, memory());
      if (const auto found = search_for_ground(bare, surface(), corners, reach, work)) {
        points.push_back(point_of(found->first));
        for (std::uint32_t at = found->second; at != 0; at = corners[at].parent)
          points.insert(points.begin(), lattice().to_world(corners[at].spot.point));
        return spent();
      }
    }
    // From outside the outlines, or from deep in a pile, the only way is through.
    goes_straight = !start || (is_in_solid && attempt + 1 == escape_reaches.size());
  }
  if (goes_straight) points.push_back(point_of(*nearest));
  return spent();
}

} // namespace cairn
