/// Sine, cosine and arc tangent from arithmetic alone. A platform's own differ in their last bits.
export module cairn.core:trigonometry;

import cairn.std;
import :geometry;

export namespace cairn {

inline constexpr double pi =
    3.14159265358979323846; // NOLINT(modernize-use-std-numbers): old libc++ lacks it.

constexpr double radians(double degrees) { return degrees * (pi / 180); }

/// The unit vector (cos, sin, 0).
inline Vec3 direction_at(double angle) {
  angle -= 2 * pi * std::floor(angle / (2 * pi) + 0.5);
  Vec3 sum{1, 1, 0};
  for (int term = 28; term > 0; term -= 2) {
    sum.x = 1 - sum.x * angle * angle / (term * (term - 1));
    sum.y = 1 - sum.y * angle * angle / (term * (term + 1));
  }
  return {sum.x, sum.y * angle, 0};
}

/// From 0 to pi, between vectors of length 1.
inline double angle_between(Vec3 a, Vec3 b) {
  double across = length(a - b);
  double along = length(a + b);
  // The vector (along, across) has half the angle. Three more halvings make the series short.
  for (int halving = 0; halving < 3; ++halving) along += std::sqrt(along * along + across * across);
  across /= along;
  double sum = 0;
  for (int term = 25; term > 0; term -= 2) sum = 1.0 / term - sum * across * across;
  return 16 * across * sum;
}

} // namespace cairn
