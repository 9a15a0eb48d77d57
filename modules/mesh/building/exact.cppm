/// Predicates on lattice points, in integers.
export module cairn.mesh.exact;

import cairn.mesh;
import cairn.core;
import cairn.std;

export namespace cairn::meshing {

struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;

  friend constexpr bool operator==(Point a, Point b) { return a.x == b.x && a.y == b.y; }
  friend constexpr bool operator<(Point a, Point b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }
  friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
};

constexpr std::int64_t inner(Point a, Point b) { return a.x * b.x + a.y * b.y; }
constexpr std::int64_t outer(Point a, Point b) { return a.x * b.y - a.y * b.x; }
/// Positive if `point` lies to the left of the line.
constexpr std::int64_t orient(Point from, Point to, Point point) { return outer(to - from, point - from); }
/// Whether a ring turns left or goes straight on. Turning back, as at a wall's tip, has no orientation
/// either.
constexpr bool is_convex_corner(Point before, Point corner, Point after) {
  const std::int64_t bend = orient(before, corner, after);
  return bend > 0 || (bend == 0 && inner(corner - before, after - corner) > 0);
}
constexpr bool opposite_signs(std::int64_t a, std::int64_t b) { return (a < 0 && b > 0) || (a > 0 && b < 0); }
constexpr Vec2 to_vec(Point point) { return {static_cast<double>(point.x), static_cast<double>(point.y)}; }

inline Point snapped(Vec2 v) {
  return {static_cast<std::int64_t>(std::floor(v.x + 0.5)), static_cast<std::int64_t>(std::floor(v.y + 0.5))};
}

/// A sum of products in 128 bits, which not every compiler has a type for.
class WideSum {
public:
  constexpr WideSum& add(std::int64_t a, std::int64_t b) {
    constexpr std::uint64_t half = 0xffffffffU;
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    const std::uint64_t middle = (x >> 32U) * (y & half) + ((x & half) * (y & half) >> 32U);
    const std::uint64_t carry = ((x & half) * (y >> 32U) + (middle & half)) >> 32U;
    high_ += (x >> 32U) * (y >> 32U) + (middle >> 32U) + carry - (a < 0 ? y : 0) - (b < 0 ? x : 0);
    low_ += x * y;
    high_ += static_cast<std::uint64_t>(low_ < x * y);
    return *this;
  }

  [[nodiscard]] constexpr bool negative() const { return high_ >> 63U != 0; }
  [[nodiscard]] constexpr bool positive() const { return !negative() && (high_ | low_) != 0; }

private:
  std::uint64_t high_ = 0;
  std::uint64_t low_ = 0;
};

/// Whether `point` lies strictly inside the circle through an anticlockwise triangle.
constexpr bool in_circle(Point a, Point b, Point c, Point point) {
  a = a - point;
  b = b - point;
  c = c - point;
  return WideSum()
      .add(inner(a, a), outer(b, c))
      .add(inner(b, b), outer(c, a))
      .add(inner(c, c), outer(a, b))
      .positive();
}

/// The integer nearest to `span * part / whole`, halves going up. `whole` is positive.
inline std::int64_t rounded_share(std::int64_t span, std::int64_t part, std::int64_t whole) {
  const double guess = static_cast<double>(span) * static_cast<double>(part) / static_cast<double>(whole);
  auto share = static_cast<std::int64_t>(std::floor(guess)) + 2;
  while (WideSum().add(2 * span, part).add(1 - 2 * share, whole).negative()) --share;
  return share;
}

} // namespace cairn::meshing
