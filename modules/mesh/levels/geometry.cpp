// Checking what a level is given, and the floors that are used as they are.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn::meshing {
namespace {

/// The detail of one imported polygon, with x and y in steps.
class TriangleFloor final : public Floor {
public:
  TriangleFloor(Vector<Vec3> corners, double step, const Lattice& lattice)
      : Floor(step), corners_(std::move(corners)) {
    Vector<Vec3> all = std::exchange(
        corners_, Vector<Vec3>(corners_.begin(), corners_.begin() + 3, corners_.get_allocator()));
    if (std::all_of(all.begin(), all.end(), [&](Vec3 corner) {
          return std::abs(on_plane(0, flat(corner)).height - corner.z) < 1e-3;
        }))
      return;
    corners_ = std::move(all);
    spacing_ = std::max(step, 0.25) / lattice.resolution;
  }

  /// By the triangle that it lies deepest in.
  [[nodiscard]] double height_at(Vec2 point) const override {
    Fit best = on_plane(0, point);
    for (std::size_t first = 3; first < corners_.size() && best.depth < 0; first += 3)
      if (const Fit fit = on_plane(first, point); fit.depth > best.depth) best = fit;
    return best.height;
  }
  void sample(DrapedLeg& leg, double end) const override {
    if (spacing_ < infinity) leg.sample_until(end, spacing_, [&](Vec2 point) { return height_at(point); });
  }
  [[nodiscard]] bool reaches(const Rect& box, double lowest, double highest) const override {
    const double height = height_at((box.low + box.high) * 0.5);
    return height >= lowest && height <= highest;
  }

private:
  struct Fit {
    double height;
    /// Its least weight, which is negative outside.
    double depth;
  };

  static Vec2 flat(Vec3 point) { return {point.x, point.y}; }

  [[nodiscard]] Fit on_plane(std::size_t first, Vec2 point) const {
    const Vec3* corner = &corners_[first];
    const double whole = cross(flat(corner[1] - corner[0]), flat(corner[2] - corner[0]));
    if (whole == 0) return {corner[0].z, -infinity};
    const double second = cross(point - flat(corner[0]), flat(corner[2] - corner[0])) / whole;
    const double third = cross(flat(corner[1] - corner[0]), point - flat(corner[0])) / whole;
    return {corner[0].z + second * (corner[1].z - corner[0].z) + third * (corner[2].z - corner[0].z),
            std::min({1 - second - third, second, third})};
  }

  Vector<Vec3> corners_;
  double spacing_ = infinity;
};

double twice_area_from_above(std::span<const Vec3> ring) {
  double sum = 0;
  for (std::size_t at = 2; at < ring.size(); ++at)
    sum += cross(Vec2{ring[at - 1].x - ring[0].x, ring[at - 1].y - ring[0].y},
                 Vec2{ring[at].x - ring[0].x, ring[at].y - ring[0].y});
  return sum;
}

Result<> check_points(std::span<const Vec3> points) {
  for (std::size_t at = 0; at < points.size(); ++at)
    if (!in_range(points[at])) return invalid_argument("the vertex " + std::to_string(at) + " is not finite");
  return {};
}

Result<> add_floor_polygon(const FloorList& floors, std::size_t index, std::size_t first,
                           std::span<const Vec3> detail, Geometry& geometry) {
  const PolygonList& list = floors.polygons;
  const std::size_t size = list.sizes[index];
  const double cost = floors.costs.empty() ? 1 : floors.costs[index];
  if (size < 3) return invalid_argument("a polygon needs 3 corners");
  if (!(cost > 0 && in_range(cost))) return invalid_argument("its cost must be positive and finite");
  for (std::size_t at = first; at < first + size; ++at) {
    if (list.corners[at] >= list.vertices.size())
      return invalid_argument("there is no vertex " + std::to_string(list.corners[at]));
    geometry.outlines.push_back(list.vertices[list.corners[at]]);
    geometry.walls.push_back(list.walls.empty() ? 0 : list.walls[at]);
  }
  const std::span<Vec3> ring = std::span(geometry.outlines).last(size);
  const std::span<std::uint8_t> walls = std::span(geometry.walls).last(size);
  if (twice_area_from_above(ring) < 0) {
    std::reverse(ring.begin(), ring.end());
    std::reverse(walls.begin(), walls.end() - 1);
  }
  const auto add_triangle = [&](std::array<Vec3, 3> corners) {
    if (twice_area_from_above(corners) < 0) std::swap(corners[1], corners[2]);
    geometry.corners.insert(geometry.corners.end(), corners.begin(), corners.end());
  };
  for (std::size_t at = 0; at < detail.size(); at += 3)
    add_triangle({detail[at], detail[at + 1], detail[at + 2]});
  for (std::size_t at = 2; detail.empty() && at < size; ++at) add_triangle({ring[0], ring[at - 1], ring[at]});
  geometry.polygons.push_back({count_of(geometry.outlines), count_of(geometry.corners), cost,
                               floors.tags.empty() ? Tags{0} : floors.tags[index]});
  return {};
}

/// Calls `visit(polygon, first of its outline, first of its corners)`.
template <class Visit>
void for_each_floor(const Geometry& floors, Visit visit) {
  Geometry::Polygon before{};
  for (const Geometry::Polygon& polygon : floors.polygons)
    visit(polygon, before.outlines_end, before.corners_end), before = polygon;
}

/// An edge by its ends in 3D, the lesser first.
struct FloorSide {
  std::array<double, 6> ends;
  std::uint32_t edge;

  bool operator<(const FloorSide& other) const {
    return ends != other.ends ? ends < other.ends : edge < other.edge;
  }
};

/// Adds a ring, or its triangles if rounding has left it a little concave. Nothing, if it has no area.
void add_convex(std::span<const Vec3> ring, std::span<const std::uint8_t> walls, const Lattice& lattice,
                Draft& draft, Vector<FloorSide>& sides) {
  Vector<Vec2> flat(sides.get_allocator());
  for (const Vec3 corner : ring) flat.push_back(lattice.to_steps(corner));
  if (ring_area(flat) <= 0 || (ring.size() == 3 && !is_convex(flat))) return;
  if (!is_convex(flat)) {
    std::size_t apex = 0;
    while (apex + 1 < flat.size() && side(flat[(apex + flat.size() - 1) % flat.size()], flat[apex],
                                          flat[(apex + 1) % flat.size()]) >= 0)
      ++apex;
    const auto nth = [&](std::size_t at) { return (apex + at) % ring.size(); };
    for (std::size_t at = 2; at < ring.size(); ++at)
      add_convex(std::array{ring[apex], ring[nth(at - 1)], ring[nth(at)]},
                 std::array{at == 2 ? walls[apex] : std::uint8_t{0}, walls[nth(at - 1)],
                            at + 1 == ring.size() ? walls[nth(at)] : std::uint8_t{0}},
                 lattice, draft, sides);
    return;
  }
  for (std::size_t at = 0; at < ring.size(); ++at) {
    const std::size_t next = (at + 1) % ring.size();
    const Vec3 low = ring[flat[at] < flat[next] ? at : next];
    const Vec3 high = ring[flat[at] < flat[next] ? next : at];
    if (walls[at] == 0)
      sides.push_back({{low.x, low.y, low.z, high.x, high.y, high.z}, count_of(draft.edges)});
    draft.edges.push_back({flat[at], no_index, walls[at] == 0 && is_along_axis(flat[at], flat[next])});
  }
  draft.polygons.push_back({count_of(draft.edges), 1});
}

} // namespace

Box Geometry::bounds() const {
  Box box;
  for (const Vector<Vec3>* points : {&corners, &outlines})
    for (const Vec3 point : *points) box.include(point);
  return box;
}

void Geometry::shift(Vec3 by) {
  for (Vector<Vec3>* points : {&corners, &outlines})
    for (Vec3& point : *points) point = point + by;
}

Result<Geometry> geometry_of_triangles(std::span<const Vec3> vertices, std::span<const std::uint32_t> indices,
                                       Memory memory) {
  const std::size_t count = indices.empty() ? vertices.size() : indices.size();
  if (count == 0 || count % 3 != 0)
    return invalid_argument("triangles need a multiple of 3 corners, not " + std::to_string(count));
  if (const Result<> verdict = check_points(vertices); !verdict) return verdict.error();
  Geometry geometry(memory);
  if (indices.empty()) geometry.corners.assign(vertices.begin(), vertices.end());
  for (const std::uint32_t index : indices) {
    if (index >= vertices.size()) return invalid_argument("there is no vertex " + std::to_string(index));
    geometry.corners.push_back(vertices[index]);
  }
  return geometry;
}

Result<Geometry> geometry_of_floors(const FloorList& floors, Memory memory) {
  const PolygonList& list = floors.polygons;
  if (list.sizes.empty()) return invalid_argument("there are no polygons");
  for (const std::size_t size : {floors.costs.size(), floors.tags.size(), floors.detail_sizes.size()})
    if (size != 0 && size != list.sizes.size())
      return invalid_argument("costs, tags and detail must be given for every polygon or for none");
  if (!list.walls.empty() && list.walls.size() != list.corners.size())
    return invalid_argument("the walls must be given for every corner or for none");
  for (const std::span<const Vec3> points : {list.vertices, floors.detail})
    if (const Result<> verdict = check_points(points); !verdict) return verdict.error();
  Geometry geometry(memory);
  std::size_t first = 0;
  std::span<const Vec3> detail = floors.detail;
  for (std::size_t index = 0; index < list.sizes.size(); first += list.sizes[index++]) {
    const std::size_t triangles = floors.detail_sizes.empty() ? 0 : floors.detail_sizes[index];
    if (list.sizes[index] > list.corners.size() - first || triangles > detail.size() / 3)
      return invalid_argument("the sizes add up to more corners than were given");
    if (const Result<> added = add_floor_polygon(floors, index, first, detail.first(3 * triangles), geometry);
        !added)
      return invalid_argument("polygon " + std::to_string(index) + ": " + added.error().message);
    detail = detail.subspan(3 * triangles);
  }
  if (first != list.corners.size() || !detail.empty())
    return invalid_argument("the sizes add up to fewer corners than were given");
  return geometry;
}

Draft draft_of_floors(const Geometry& floors, const Lattice& lattice, double max_step, Memory memory) {
  Draft draft(memory);
  Vector<FloorSide> sides(memory);
  for_each_floor(
      floors, [&](const Geometry::Polygon& polygon, std::uint32_t first, std::uint32_t first_corner) {
        const std::size_t size = polygon.outlines_end - first;
        add_convex(std::span(floors.outlines).subspan(first, size),
                   std::span(floors.walls).subspan(first, size), lattice, draft, sides);
        for (std::size_t at = draft.floors.size(); at < draft.polygons.size(); ++at)
          draft.polygons[at] = {draft.polygons[at].edges_end, polygon.cost, polygon.tags};
        Vector<Vec3> detail(memory);
        for (const Vec3 corner :
             std::span(floors.corners).subspan(first_corner, polygon.corners_end - first_corner))
          detail.push_back({corner.x / lattice.resolution, corner.y / lattice.resolution, corner.z});
        draft.floors.resize(draft.polygons.size(),
                            share<TriangleFloor>(memory, std::move(detail), max_step, lattice));
      });
  std::sort(sides.begin(), sides.end());
  for (std::size_t at = 1; at < sides.size(); ++at) {
    Draft::Edge& one = draft.edges[sides[at - 1].edge];
    Draft::Edge& other = draft.edges[sides[at].edge];
    if (sides[at - 1].ends != sides[at].ends || one.twin != no_index || one.from == other.from) continue;
    one = {one.from, sides[at].edge, false};
    other = {other.from, sides[at - 1].edge, false};
  }
  stitch(draft, {});
  return draft;
}

Vector<Piece> areas_of_floors(const Geometry& floors, const Lattice& lattice, Memory memory) {
  Vector<Piece> areas(memory);
  Vector<Vec2> ring(memory);
  for_each_floor(
      floors, [&](const Geometry::Polygon& polygon, std::uint32_t first, std::uint32_t /*first_corner*/) {
        if (polygon.cost == 1 && polygon.tags == 0) return;
        Box box;
        ring.clear();
        for (const Vec3 corner : std::span(floors.outlines).subspan(first, polygon.outlines_end - first)) {
          box.include(corner);
          ring.push_back(lattice.to_steps(corner));
        }
        Piece& area = areas.emplace_back(memory, Role::area, polygon.cost);
        area.add_ring(ring);
        area.tags = polygon.tags;
        area.heights = {box.low.z, box.high.z};
      });
  return areas;
}

} // namespace cairn::meshing
