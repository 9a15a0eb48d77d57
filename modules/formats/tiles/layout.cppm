/// Where a tile map's cells lie, for every orientation.
export module cairn.formats.tiles:layout;

import cairn.core;
import cairn.grid;
import cairn.std.hosted;

export namespace cairn {

/// A map of the plane that keeps lines straight.
struct Affine {
  Vec3 x_axis{1, 0};
  Vec3 y_axis{0, 1};
  Vec3 shift = {};

  static constexpr Affine moving(Vec3 shift) { return {.shift = shift}; }
  static constexpr Affine scaling(double x, double y) { return {{x, 0}, {0, y}}; }
  static constexpr Affine swapping_axes() { return {{0, 1}, {1, 0}}; }
  /// From x towards y. Quarter turns are exact, so that boxes still abut.
  static Affine turning(double degrees);

  constexpr Vec3 operator()(Vec3 point) const { return x_axis * point.x + y_axis * point.y + shift; }
  [[nodiscard]] constexpr double determinant() const { return x_axis.x * y_axis.y - x_axis.y * y_axis.x; }
  [[nodiscard]] constexpr Affine then(const Affine& next) const {
    const Affine linear{next.x_axis, next.y_axis};
    return {linear(x_axis), linear(y_axis), next(shift)};
  }
  /// The point that is mapped to this one. It divides last, so that a cell's corner comes out whole.
  [[nodiscard]] constexpr Vec3 undo(Vec3 point) const {
    const Vec3 from = point - shift;
    return Vec3{from.x * y_axis.y - from.y * y_axis.x, from.y * x_axis.x - from.x * x_axis.y} / determinant();
  }
};

/// Every orientation is an affine image of one lattice: rows of hexagons, 1 wide and 1 high, whose upright
/// sides have some length. At length 1 they are squares, and at 0 diamonds.
struct TileLayout {
  enum class Kind : std::uint8_t { square, staggered, hexagonal };

  Kind kind = Kind::square;
  /// From the lattice.
  Affine to_pixels = {};
  double side = 1;
  /// Whether it is the odd rows that are shifted by half a cell, or the even ones.
  bool shifts_odd_rows = true;
  /// Whether the lattice's rows are the map's columns.
  bool transposed = false;

  /// From the map to the lattice, or back.
  [[nodiscard]] constexpr Cell turned(Cell cell) const { return transposed ? Cell{cell.y, cell.x} : cell; }
  [[nodiscard]] constexpr CellRect turned(CellRect area) const {
    return transposed ? CellRect{area.y, area.x, area.height, area.width} : area;
  }

  [[nodiscard]] constexpr double row_step() const { return (1 + side) / 2; }
  [[nodiscard]] constexpr bool is_shifted(int row) const {
    return kind != Kind::square && (row % 2 != 0) == shifts_odd_rows;
  }
  /// Both are on the lattice.
  [[nodiscard]] constexpr Vec3 centre(Cell cell) const {
    return {cell.x + (is_shifted(cell.y) ? 1 : 0.5), cell.y * row_step() + 0.5};
  }

  /// Of a cell of the map.
  [[nodiscard]] constexpr Vec3 centre_in_pixels(Cell cell) const { return to_pixels(centre(turned(cell))); }
  /// A square cell (x, y) then has its low corner at that point.
  [[nodiscard]] constexpr Vec3 in_cells(Vec3 pixel) const {
    Vec3 point = to_pixels.undo(pixel);
    if (kind != Kind::square) point.y = (point.y - 0.5) / row_step() + 0.5;
    return transposed ? Affine::swapping_axes()(point) : point;
  }
};

} // namespace cairn
