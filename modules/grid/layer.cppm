export module cairn.grid:layer;

import cairn.core;
import cairn.std;
import :bit_plane;
import :components;
import :links;
import :moves;

export namespace cairn {

/// The cells at which units of one size, to which some tags are closed, can stand. They move on it as a unit
/// of one cell does on the grid itself, which is the first layer.
struct GridLayer {
  /// How many cells are written at once. With 15 more, they fit a word of a `BitPlane`.
  static constexpr int span = 40;

  /// Nothing is free, and the planes have yet to take their memory.
  GridLayer(int width, int height, const GridLinks& links, Memory memory)
      : rows(BitPlane::Later{}, width, height, memory), columns(BitPlane::Later{}, height, width, memory),
        labels(height, memory, &links) {}

  [[nodiscard]] inline bool is_built() const { return rows_built == all_rows; }

  /// Takes the bits of the free cells from `word_at(cell)`, a span at a time, in the order of the rows.
  template <class WordAt>
  Change::Effect overwrite(CellRect area, bool corners_join, WordAt word_at) {
    Change::Effect effect;
    for (int y = area.y; y < area.y + area.height; ++y) {
      for (int x = area.x; x < area.x + area.width; x += span) {
        const std::uint64_t inside = (std::uint64_t{1} << std::min(span, area.x + area.width - x)) - 1;
        const std::uint64_t free = word_at(Cell{x, y});
        const std::uint64_t flipped = (free ^ rows.word(x, y)) & inside;
        effect = {effect.cheaper || (flipped & free) != 0, effect.dearer || (flipped & ~free) != 0};
        for (std::uint64_t left = flipped; left != 0; left &= left - 1) {
          const int at = std::countr_zero(left);
          const bool opened = (free >> at & 1U) != 0;
          rows.assign(x + at, y, opened);
          columns.assign(y, x + at, opened);
          free_count = opened ? free_count + 1 : free_count - 1;
        }
      }
    }
    if (effect.any()) labels.update(rows, area, corners_join, effect.cheaper, effect.dearer);
    return effect;
  }

  static constexpr int all_rows = std::numeric_limits<int>::max();

  int size = 1;
  Tags closed = 0;
  /// What it is made from: the grid itself or, for a size above 1, the layer of size 1 with the same tags.
  const GridLayer* source = nullptr;
  BitPlane rows;
  BitPlane columns;
  RunLabels labels;
  std::size_t free_count = 0;
  Stages building;
  int rows_built = 0;
};

} // namespace cairn
