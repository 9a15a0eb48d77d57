/// Plane geometry in lattice steps, with an orientation test that is exact.
export module cairn.mesh.world:plane;

import cairn.core;
import cairn.std;

export namespace cairn::meshing {

inline constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// For a positive number.
inline double power_of_two_below(double value) { return std::ldexp(1.0, std::ilogb(value)); }

template <class Items>
constexpr std::uint32_t count_of(const Items& items) {
  return static_cast<std::uint32_t>(items.size());
}

} // namespace cairn::meshing

export namespace cairn {

/// No coordinate lies further out, so that the products of lattice points fit 64 bits.
inline constexpr double max_steps = 500'000'000;
/// Rounding moves a boundary by less than this, so a point no further from the mesh is on it.
inline constexpr double tolerance_steps = 2.5;

/// Rounded so finely that no user can tell, yet so that the difference of two points in range is exact.
inline Vec2 quantised(Vec2 v) {
  constexpr double parts = 1U << 22U;
  return {std::floor(v.x * parts + 0.5) / parts, std::floor(v.y * parts + 0.5) / parts};
}

/// What rounding took from `a * b`, by Dekker's method.
constexpr double product_error(double a, double b) {
  constexpr double splitter = (1U << 27U) + 1;
  const double a_high = a * splitter - (a * splitter - a);
  const double b_high = b * splitter - (b * splitter - b);
  const double a_low = a - a_high;
  const double b_low = b - b_high;
  return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

/// Positive if `b` points to the left of `a`, and zero if they are parallel. The sign is exact: rounding
/// keeps the order of the two products, so only equal ones need a closer look.
constexpr double turn(Vec2 a, Vec2 b) {
  const double rounded = cross(a, b);
  if (rounded != 0) [[likely]]
    return rounded;
  return product_error(a.x, b.y) - product_error(a.y, b.x);
}

/// Positive if `point` lies to the left of the line. Exact for quantised points.
constexpr double side(Vec2 from, Vec2 to, Vec2 point) { return turn(to - from, point - from); }

constexpr Vec2 nearest_on_segment(Vec2 from, Vec2 to, Vec2 point) {
  const double along = dot(point - from, to - from);
  const double whole = squared_distance(from, to);
  if (along <= 0) return from;
  return along >= whole ? to : from + (to - from) * (along / whole);
}

constexpr bool near_segment(Vec2 from, Vec2 to, Vec2 point, double reach) {
  return squared_distance(nearest_on_segment(from, to, point), point) <= reach * reach;
}

/// Where the segment meets the line through `origin`, or else the end that is nearer to doing so.
constexpr Vec2 meet_line(Vec2 from, Vec2 to, Vec2 origin, Vec2 direction) {
  const double rate = cross(direction, to - from);
  if (rate == 0) return nearest_on_segment(from, to, origin);
  return from + (to - from) * std::clamp(cross(direction, origin - from) / rate, 0.0, 1.0);
}

/// An axis-aligned rectangle that includes its boundary. It starts empty.
struct Rect {
  Vec2 low{infinity, infinity};
  Vec2 high{-infinity, -infinity};

  [[nodiscard]] constexpr bool empty() const { return low.x > high.x; }
  [[nodiscard]] constexpr Vec2 size() const { return empty() ? Vec2{} : high - low; }
  [[nodiscard]] constexpr Rect grown(double by) const { return {low - Vec2{by, by}, high + Vec2{by, by}}; }

  constexpr void include(Vec2 point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }

  constexpr void include(const Rect& other) {
    if (other.empty()) return;
    include(other.low);
    include(other.high);
  }

  [[nodiscard]] constexpr Vec2 nearest(Vec2 point) const {
    return {std::max(low.x, std::min(point.x, high.x)), std::max(low.y, std::min(point.y, high.y))};
  }

  /// Whether any point of the segment lies in it.
  [[nodiscard]] constexpr bool touches(Vec2 from, Vec2 to) const {
    Rect span{from, from};
    span.include(to);
    return overlaps(span) && Box{{low.x, low.y}, {high.x, high.y}}.touches({from.x, from.y}, {to.x, to.y});
  }

  [[nodiscard]] constexpr bool overlaps(const Rect& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
};

/// Converts between a user's coordinates and steps on the ground.
struct Lattice {
  double resolution = 1;
  double y_scale = 1;

  [[nodiscard]] inline Vec2 to_steps(Vec3 point) const {
    return quantised({point.x / resolution, point.y / y_scale / resolution});
  }
  [[nodiscard]] constexpr Vec3 to_world(Vec2 point) const {
    return {point.x * resolution, point.y * resolution * y_scale, 0};
  }
  /// Measured on the ground, in the user's units.
  [[nodiscard]] inline double ground_distance(Vec3 a, Vec3 b) const {
    return length(Vec2{a.x - b.x, (a.y - b.y) / y_scale});
  }
};

} // namespace cairn
