// Detour and Recast, set up as a game would for their best speed with whole paths.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

class dtNavMesh;

namespace peer {

using Point = std::array<double, 2>;
/// Anticlockwise, within 0 to 2,047, with at most `max_corners`.
using Polygon = std::vector<Point>;
inline constexpr std::size_t max_corners = 6;

class Detour {
public:
  /// `costs`, if given, has one for each polygon.
  explicit Detour(const std::vector<Polygon>& polygons, const std::vector<double>& costs = {});
  ~Detour();

  /// Locates both ends, finds a corridor and straightens it. Returns the length, or -1 for no whole path.
  double find(Point start, Point goal);
  dtNavMesh& mesh();

private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Square {
  Point low;
  double size;
};

/// Builds one flat tile round the obstacles, as far as Detour's tile data. Returns its number of polygons.
int build_recast_tile(Square tile, const std::vector<Square>& obstacles, double radius);

} // namespace peer
