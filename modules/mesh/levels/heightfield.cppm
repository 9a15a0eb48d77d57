/// A level as columns of cells, each with the places in it where one can stand.
export module cairn.mesh.heightfield;

import cairn.core;
import cairn.mesh;
import cairn.std;

export namespace cairn::meshing {

/// The ground of one cell, by its middle, and its slope for each cell of the way.
struct CellPlane {
  float height;
  float slope_x;
  float slope_y;
};

/// Ground in one cell, with headroom above it. A cell's sides and corners count anticlockwise from the
/// lowest.
struct Stand {
  CellPlane plane;
  /// Of the ground within the cell.
  float lowest;
  float highest;
  float ceiling;
  /// Beyond each side, if one can step there.
  std::array<std::uint32_t, 4> links;
  std::int16_t x;
  std::int16_t y;
  /// From its first corner to the nearest wall or ledge, in cells.
  std::int16_t to_wall_x;
  std::int16_t to_wall_y;
  /// The ground fills the cell.
  bool whole;
};

struct Interval {
  double low = infinity;
  double high = -infinity;

  inline void include(double value) { low = std::min(low, value), high = std::max(high, value); }
  [[nodiscard]] inline bool contains(double value) const { return value >= low && value <= high; }
};

class Heightfield {
public:
  /// `origin` is in cells.
  Heightfield(Vec2 origin, int side, const LevelSettings& settings, Memory memory);

  void add(std::span<const Vec3> triangle, bool is_floor);
  /// After adding. Distances to walls are exact up to so many cells.
  void finish(double reach);

  [[nodiscard]] inline std::span<const Stand> stands() const { return stands_; }
  [[nodiscard]] inline std::uint64_t work() const { return (2 * solids_.size() + 3 * stands_.size()) / 12; }
  [[nodiscard]] inline std::uint32_t beside(std::uint32_t stand, std::size_t side) const {
    return stand != no_index ? stands_[stand].links[side] : no_index;
  }
  /// Squared, in cells, from that corner to the nearest wall.
  [[nodiscard]] inline int clearance(std::uint32_t stand, std::size_t corner) const {
    if (corner == 1 || corner == 2) stand = beside(stand, 1);
    if (corner >= 2) stand = beside(stand, 2);
    return stand != no_index ? squared_way_to_wall(stands_[stand]) : 0;
  }

private:
  /// What one triangle fills of one cell.
  struct Solid {
    float bottom;
    float top;
    CellPlane plane;
    /// The one that was added to its cell before.
    std::uint32_t next;
    bool walkable;
    /// A bit for each corner that it covers.
    std::uint8_t corners;
  };

  static constexpr int squared_way_to_wall(const Stand& stand) {
    return stand.to_wall_x * stand.to_wall_x + stand.to_wall_y * stand.to_wall_y;
  }

  void add_solid(int x, int y, Solid solid);
  void add_ground(const std::array<Vec3, 3>& corners, Vec3 normal);
  void add_wall_solid(int x, int y, Interval heights);
  void add_wall_row(int y, std::span<const Vec3> ring);
  void add_wall(const std::array<Vec3, 3>& corners);
  void list_stands(int x, int y, std::uint32_t latest);
  void link_stands();
  void drop_overhangs();
  [[nodiscard]] bool ends_at(const Stand& stand, std::size_t side) const;
  void measure_clearance(double reach);

  Vec2 origin_;
  int side_;
  LevelSettings settings_;
  double least_headroom_;
  double least_upward_;
  Vector<Solid> solids_;
  /// By cell: its latest solid; later, its first stand.
  Vector<std::uint32_t> firsts_;
  Vector<Solid> column_;
  /// By column: what the wall in hand fills of one row.
  Vector<Interval> row_heights_;
  Vector<Stand> stands_;
};

} // namespace cairn::meshing
