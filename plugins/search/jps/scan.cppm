/// Finding jump points in the grid's bits, a machine word at a time.
export module cairn.jumps:scan;

import cairn.core;
import cairn.grid;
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

/// How far one can go straight before a wall, or a jump point: a cell beside which a wall has just ended.
struct Stride {
  int steps;
  bool to_jump_point;
};

/// Of the cells of a line, those beside which a wall has just ended for one who goes in that direction.
template <unsigned direction>
[[gnu::always_inline]] inline std::uint64_t wall_ends(const BitPlane& plane, int from, int line) {
  const auto ends = [](std::uint64_t side) { return side & ~(direction < 2 ? side << 1U : side >> 1U); };
  return ends(plane.word(from, line - 1)) | ends(plane.word(from, line + 1));
}

/// `jump_points(from, line)` gives a word of them, of which the first and the last valid bits are not read.
template <unsigned direction, class JumpPoints>
[[gnu::always_inline]] inline Stride stride_along(const BitPlane& plane, Cell cell, JumpPoints jump_points) {
  constexpr bool along_row = direction % 2 == 0;
  constexpr int span = BitPlane::word_bits - 2;
  constexpr std::uint64_t span_bits = ((std::uint64_t{1} << span) - 1) << 1U;
  const int origin = along_row ? cell.x : cell.y;
  const int line = along_row ? cell.y : cell.x;
  for (int done = 0;; done += span) {
    const int from = direction < 2 ? origin + done : origin - done - span - 1;
    const std::uint64_t free = plane.word(from, line);
    const std::uint64_t stops = (~free | jump_points(from, line)) & span_bits;
    if (stops == 0) continue;
    const int bit = direction < 2 ? std::countr_zero(stops) : 63 - std::countl_zero(stops);
    const auto stop_is_free = static_cast<int>(free >> static_cast<unsigned>(bit) & 1U);
    return {done + (direction < 2 ? bit : span + 1 - bit) - 1 + stop_is_free, stop_is_free != 0};
  }
}

template <unsigned direction>
[[gnu::always_inline]] inline Stride stride_from(const Grid& grid, Cell cell) {
  const BitPlane& plane = direction % 2 == 0 ? grid.rows() : grid.columns();
  return stride_along<direction>(plane, cell, [&](int from, int line) { return wall_ends<direction>(plane, from, line); });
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
