// Recast's build of a level with the settings of its demo, and Detour's queries on it. Y is up.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace peer {

using LevelPoint = std::array<float, 3>;

struct LevelBox {
  LevelPoint low;
  LevelPoint high;
};

/// From x, y and z for each corner of each triangle, as far as the detail mesh. Returns the number of
/// polygons.
int build_recast_level(const std::vector<float>& corners);

/// The same as the data of one tile of Detour's.
std::vector<std::uint8_t> build_detour_level(const std::vector<float>& corners);

/// One of the demo's tiles, with the triangles that touch it.
struct LevelTile {
  LevelBox bounds;
  std::vector<float> corners;
};

/// Those in which an obstacle takes ground away.
std::vector<LevelTile> tiles_under(const std::vector<float>& corners, const LevelBox& obstacle);
/// As far as Detour's data. Returns its size.
std::size_t rebuild_tile(const LevelTile& tile, const LevelBox& obstacle);

class DetourLevel {
public:
  explicit DetourLevel(std::vector<std::uint8_t> tile);
  ~DetourLevel();

  /// Uniform by area, and the same in each run.
  LevelPoint random_point();
  /// Locates both ends, finds a corridor and straightens it. Returns the length as seen from above, or -1 for
  /// no whole path.
  double find(const LevelPoint& from, const LevelPoint& to);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace peer
