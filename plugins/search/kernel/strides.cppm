/// Going straight over a grid's bits, a machine word at a time.
export module cairn.kernel:strides;

import cairn.grid;
import cairn.std;

export namespace cairn {

/// How far one can go straight before a wall, or up to a jump point.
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

} // namespace cairn
