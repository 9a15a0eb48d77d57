/// Finding jump points in the bits of a plain grid.
export module cairn.jumps:scan;

import cairn.core;
import cairn.grid;
import cairn.kernel;
import cairn.std;

export namespace cairn {

inline constexpr unsigned all_directions = 0xFF;

/// The directions in which a path may leave a cell that it entered in a straight one: onward, and round
/// each wall that has just ended beside it.
inline unsigned turns_after(const Grid& grid, Cell cell, unsigned arrival) {
  const auto free = [&](Cell at) { return static_cast<unsigned>(grid.rows().word(at.x, at.y)) & 1U; };
  const Cell behind = cell - directions[arrival];
  const unsigned left = (arrival + 1) % 4;
  const unsigned right = (arrival + 3) % 4;
  const unsigned opens_left = free(cell + directions[left]) & ~free(behind + directions[left]);
  const unsigned opens_right = free(cell + directions[right]) & ~free(behind + directions[right]);
  return 1U << arrival | opens_left * (1U << left | 16U << arrival) |
         opens_right * (1U << right | 16U << right);
}

template <unsigned direction>
[[gnu::always_inline]] inline Stride stride_from(const Grid& grid, Cell cell) {
  const BitPlane& plane = direction % 2 == 0 ? grid.rows() : grid.columns();
  return stride_along<direction>(plane, cell,
                                 [&](int from, int line) { return wall_ends<direction>(plane, from, line); });
}

/// The end of one straight scan: so many steps in the `first` direction if that is diagonal, then so many
/// straight.
struct Ray {
  Cell end;
  unsigned first;
  int diagonal_steps;
  unsigned straight;
  Stride stride;
};

template <unsigned straight, class Visit>
[[gnu::always_inline]] inline bool cast_ray(const Grid& grid, Cell cell, unsigned first, int diagonal_steps,
                                            Visit& visit) {
  const Stride stride = stride_from<straight>(grid, cell);
  visit(Ray{cell + directions[straight] * stride.steps, first, diagonal_steps, straight, stride});
  return stride.steps > 0;
}

/// Casts the rays of one straight direction and of the diagonal after it.
template <unsigned quarter, class Visit>
[[gnu::always_inline]] inline void scan_quarter(const Grid& grid, Cell cell, unsigned wanted, Visit& visit) {
  constexpr unsigned diagonal = 4 + quarter;
  if ((wanted >> quarter & 1U) != 0) cast_ray<quarter>(grid, cell, quarter, 0, visit);
  bool going = (wanted >> diagonal & 1U) != 0;
  for (int steps = 1; going; ++steps) {
    cell = cell + directions[diagonal];
    const bool one_way = cast_ray<quarter>(grid, cell, diagonal, steps, visit);
    const bool other_way = cast_ray<(quarter + 1) % 4>(grid, cell, diagonal, steps, visit);
    going = one_way && other_way &&
            grid.rows().test(cell.x + directions[diagonal].x, cell.y + directions[diagonal].y);
  }
}

/// Visits every ray that a path can follow from a cell, in the wanted directions, without passing a jump
/// point. Returns the visitor.
template <class Visit>
[[gnu::always_inline]] inline Visit scan_from(const Grid& grid, Cell cell, unsigned wanted, Visit visit) {
  wanted &= grid.moves_from(cell);
  scan_quarter<0>(grid, cell, wanted, visit);
  scan_quarter<1>(grid, cell, wanted, visit);
  scan_quarter<2>(grid, cell, wanted, visit);
  scan_quarter<3>(grid, cell, wanted, visit);
  return visit;
}

} // namespace cairn
