// The walkable area of seeded scenes, against Clipper's.
#include <algorithm>
#include <clipper.hpp>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

import cairn;

using namespace cairn;

namespace {

constexpr double clipper_scale = 1e6;
constexpr double room = 40;

ClipperLib::Path to_clipper(const std::vector<Vec3>& ring) {
  ClipperLib::Path path;
  for (const Vec3 point : ring)
    path.emplace_back(std::llround(point.x * clipper_scale), std::llround(point.y * clipper_scale));
  return path;
}

/// Rotated tiles, concave stars, or splinters crowded into a few steps of the resolution.
std::vector<Vec3> random_ring(std::mt19937_64& random, unsigned style, double tilt) {
  const auto fraction = [&] { return static_cast<double>(random() % 1'000'000) / 1e6; };
  std::vector<Vec3> ring;
  const Vec3 centre{fraction() * room, fraction() * room};
  if (style == 0) {
    const Vec3 along = direction_at(tilt) * 3;
    const Vec3 across{-along.y, along.x};
    const Vec3 corner = Vec3{room / 2, room / 2} + along * std::floor(centre.x / 3 - 6) +
                        across * std::floor(centre.y / 3 - 6);
    return {corner, corner + along, corner + along + across, corner + across};
  }
  if (style == 1) {
    for (int tip = 0; tip < 9; ++tip)
      ring.push_back(centre + direction_at((tip + fraction() / 2) * 2 * pi / 9) * (0.5 + 5 * fraction()));
    return ring;
  }
  const Vec3 knot = Vec3{room / 2, room / 2} + centre * 1e-4;
  const double angle = 2 * pi * fraction();
  return {knot - direction_at(angle) * 0.002, knot + direction_at(angle) * 30,
          knot + direction_at(angle + 1e-5 + fraction() * fraction() / 20) * 30};
}

/// As a share of what rounding the boundary can explain.
double area_error(unsigned seed) {
  std::mt19937_64 random(seed);
  // The two cut sharp mitres differently, so only tiles are given a radius.
  const double radius = seed % 6 == 0 ? 0.7 : 0;
  Mesh mesh({.radius = radius, .chunk_size = 2.0 + seed % 23}, {});
  (void)mesh.add_outline(Shape::box({0, 0}, {room, room}));
  ClipperLib::Clipper clipper;
  const double far = room - radius;
  clipper.AddPath(to_clipper({{radius, radius}, {far, radius}, {far, far}, {radius, far}}),
                  ClipperLib::ptSubject, true);
  for (int count = 0; count < 50; ++count) {
    const std::vector<Vec3> ring = random_ring(random, seed % 3, seed * 0.37);
    if (count % 4 == 0 ? !mesh.add_permanent_obstacle(Shape::polygon(ring))
                       : !mesh.add_obstacle(Shape::polygon(ring)))
      return infinity;
    ClipperLib::ClipperOffset offset;
    ClipperLib::Paths grown;
    offset.AddPath(to_clipper(ring), ClipperLib::jtMiter, ClipperLib::etClosedPolygon);
    offset.Execute(grown, radius * clipper_scale);
    clipper.AddPaths(grown, ClipperLib::ptClip, true);
  }
  mesh.rebuild();
  ClipperLib::Paths free;
  clipper.Execute(ClipperLib::ctDifference, free, ClipperLib::pftNonZero, ClipperLib::pftNonZero);
  double area = 0;
  for (const ClipperLib::Path& path : free) area += ClipperLib::Area(path) / (clipper_scale * clipper_scale);
  double boundary = 0;
  mesh.for_each_edge([&](Vec3 from, Vec3 to, bool wall) { boundary += wall ? distance(from, to) : 0; });
  return std::abs(mesh.area() - area) / (boundary * mesh.settings().resolution * (radius > 0 ? 4 : 0.5));
}

} // namespace

int main() {
  int failures = 0;
  for (unsigned seed = 0; seed < 300; ++seed)
    if (const double error = area_error(seed); !(error <= 1)) {
      std::printf("seed %u: the areas differ by %g times what rounding explains\n", seed, error);
      ++failures;
    }
  return std::min(failures, 1);
}
