module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn::meshing {
namespace {

/// In steps. The corners of a smaller circle or a thinner wall could coincide, and leave a side no direction.
constexpr double least_shape_size = 1.0 / 1024;

std::string point_text(Vec3 point) { return "(" + number_text(point.x) + ", " + number_text(point.y) + ")"; }

/// By more than rounding could explain, so that edges which only touch do not count.
bool straddles(const Segment& line, const Segment& other) {
  const Vec2 direction = line.to - line.from;
  const double first = cross(direction, other.from - line.from);
  const double second = cross(direction, other.to - line.from);
  return (first < 0) != (second < 0) && std::min(std::abs(first), std::abs(second)) > length(direction);
}

Result<> refuse_crossing(const Figure& figure, const Lattice& lattice, Memory memory) {
  Piece piece(memory, Role::obstacle);
  for (std::size_t ring = 0; ring < figure.ring_ends.size(); ++ring) piece.add_ring(figure.ring(ring));
  Vector<Segment>& edges = piece.segments;
  for (Segment& edge : edges)
    if (edge.to < edge.from) std::swap(edge.from, edge.to);
  std::sort(edges.begin(), edges.end(), [](const Segment& a, const Segment& b) {
    return a.from == b.from ? a.to < b.to : a.from < b.from;
  });
  for (auto a = edges.begin(); a != edges.end(); ++a)
    for (auto b = a + 1; b != edges.end() && b->from.x <= a->to.x; ++b)
      if (straddles(*a, *b) && straddles(*b, *a))
        return invalid_argument(
            "the polygon crosses itself at " +
            point_text(lattice.to_world(meet_line(a->from, a->to, b->from, b->to - b->from))));
  return {};
}

/// Whether the point lies outside the ring by more than rounding could explain.
bool clearly_outside(std::span<const Vec2> ring, Vec2 point) {
  bool inside = false;
  Vec2 from = ring.back();
  for (const Vec2 to : ring) {
    if (near_segment(from, to, point, 1)) return false;
    if (ray_crosses(point, from, to)) inside = !inside;
    from = to;
  }
  return !inside;
}

Result<> read_ring(std::span<const Vec3> ring, const Lattice& lattice, Figure& figure) {
  const std::size_t first = figure.points.size();
  for (const Vec3 point : ring) {
    const Result<Vec2> steps = checked_steps(point, lattice);
    if (!steps) return steps.error();
    if (figure.points.size() == first || *steps != figure.points.back()) figure.points.push_back(*steps);
  }
  if (figure.points.size() > first + 1 && figure.points.back() == figure.points[first])
    figure.points.pop_back();
  if (figure.points.size() < first + 3) return invalid_argument("a polygon's ring needs 3 different points");
  figure.ring_ends.push_back(count_of(figure.points));
  return {};
}

Result<> read_polygon(const Shape& shape, const Lattice& lattice, Memory memory, Figure& figure) {
  const std::array<std::uint32_t, 1> one_ring{count_of(shape.points)};
  std::span<const Vec3> rest = shape.points;
  for (const std::uint32_t size : shape.ring_sizes.empty() ? one_ring : shape.ring_sizes) {
    if (size > rest.size()) return invalid_argument("the ring sizes add up to more points than were given");
    if (Result<> read = read_ring(rest.first(size), lattice, figure); !read) return read;
    rest = rest.subspan(size);
  }
  if (!rest.empty()) return invalid_argument("the ring sizes add up to fewer points than were given");
  if (Result<> simple = refuse_crossing(figure, lattice, memory); !simple) return simple;

  for (std::size_t index = 0; index < figure.ring_ends.size(); ++index) {
    const std::span<const Vec2> ring = figure.ring(index);
    const double area = ring_area(ring);
    if (area == 0) return invalid_argument("the polygon has a ring with no area; a line is a wall");
    if (index > 0 && clearly_outside(figure.ring(0), ring[0]))
      return invalid_argument("the hole at " + point_text(lattice.to_world(ring[0])) +
                              " lies outside its polygon");
    const auto end = figure.points.begin() + static_cast<std::ptrdiff_t>(figure.ring_ends[index]);
    if ((area > 0) != (index == 0)) std::reverse(end - static_cast<std::ptrdiff_t>(ring.size()), end);
  }
  return {};
}

void trace_circle(Vec2 centre, double radius, Figure& figure) {
  const double half_side = pi / circle_sides;
  const double to_corner = radius / direction_at(half_side).x;
  for (int corner = 0; corner < circle_sides; ++corner) {
    const Vec3 direction = direction_at((2 * corner + 1) * half_side);
    figure.points.push_back(centre + Vec2{direction.x, direction.y} * to_corner);
  }
}

Result<> read_simple_shape(const Shape& shape, const Lattice& lattice, Figure& figure) {
  const Result<Vec2> first = checked_steps(shape.first, lattice);
  const Result<Vec2> second = checked_steps(shape.second, lattice);
  if (!first || !second) return first ? second.error() : first.error();
  const double size = shape.size / lattice.resolution;
  if (shape.kind == Shape::Kind::circle) {
    if (!(size > 0 && size <= max_steps))
      return invalid_argument("a circle's radius must be positive and in range");
    trace_circle(*first, std::max(size, least_shape_size), figure);
  } else if (*first == *second) {
    return invalid_argument(shape.kind == Shape::Kind::box ? "the box is empty" : "the wall has no length");
  } else if (shape.kind == Shape::Kind::box && first->x != second->x && first->y != second->y) {
    Rect box;
    box.include(*first);
    box.include(*second);
    figure.points = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
  } else if (!(size >= 0 && size <= max_steps)) {
    return invalid_argument("a wall's thickness must be 0 or more, and in range");
  } else if (size < least_shape_size) {
    figure.points = {*first, *second};
  } else {
    const Vec2 along = (*second - *first) * (size / 2 / distance(*first, *second));
    const Vec2 left{-along.y, along.x};
    figure.points = {*first - left, *second - left, *second + left, *first + left};
  }
  figure.ring_ends.push_back(count_of(figure.points));
  for (const Vec2 point : figure.points)
    if (const Result<Vec2> steps = checked_steps(lattice.to_world(point), lattice); !steps)
      return steps.error();
  return {};
}

} // namespace

Rect Figure::bounds() const {
  Rect box;
  for (const Vec2 point : points) box.include(point);
  return box;
}

Result<Vec2> checked_steps(Vec3 point, const Lattice& lattice) {
  const Vec2 steps = lattice.to_steps(point);
  if (std::abs(steps.x) <= max_steps && std::abs(steps.y) <= max_steps) return steps;
  return invalid_argument("the point " + point_text(point) + " is out of range; this mesh reaches " +
                          number_text(std::floor(max_steps * lattice.resolution)) + " from the origin");
}

double ring_area(std::span<const Vec2> ring) {
  double area = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) area += side(ring[0], ring[i - 1], ring[i]);
  return area;
}

bool is_convex(std::span<const Vec2> ring) {
  int laps = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 in = ring[(i + 1) % ring.size()] - ring[i];
    const Vec2 out = ring[(i + 2) % ring.size()] - ring[(i + 1) % ring.size()];
    const double bend = turn(in, out);
    if (bend < 0 || (bend == 0 && dot(in, out) <= 0)) return false;
    laps += static_cast<int>(in.y < 0 && out.y >= 0);
  }
  return laps == 1;
}

Result<Figure> make_figure(const Shape& shape, const Lattice& lattice, Memory memory) {
  Figure figure(memory);
  const Result<> read = shape.kind == Shape::Kind::polygon ? read_polygon(shape, lattice, memory, figure)
                                                           : read_simple_shape(shape, lattice, figure);
  if (!read) return read.error();
  return figure;
}

} // namespace cairn::meshing
