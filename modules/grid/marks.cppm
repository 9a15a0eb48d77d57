export module cairn.grid:marks;

import cairn.core;
import cairn.std;
import :moves;

export namespace cairn {

/// A set of cells that is read as a `BitPlane` is, by rows or by columns, but takes memory only near its
/// cells.
class CellMarks {
public:
  CellMarks(int width, int height, Memory memory)
      : planes_{Plane{width, height, PagedArray<std::uint64_t>(memory), Vector<std::uint16_t>(memory)},
                Plane{height, width, PagedArray<std::uint64_t>(memory), Vector<std::uint16_t>(memory)}} {}

  [[nodiscard]] inline std::size_t size() const { return size_; }
  [[nodiscard]] inline bool contains(Cell cell) const {
    return size_ > 0 && (planes_[0].words[planes_[0].index_of(cell.x, cell.y)] >> (cell.x % 64) & 1U) != 0;
  }

  /// The marks from `position` on, which may lie up to 64 before the start of a line of the grid.
  template <bool along_row>
  [[nodiscard, gnu::always_inline]] inline std::uint64_t word(int position, int line) const {
    const Plane& plane = planes_[along_row ? 0 : 1];
    if (size_ == 0 || plane.counts[static_cast<unsigned>(line)] == 0) return 0;
    const std::size_t index = plane.index_of(position, line);
    const unsigned shift = static_cast<unsigned>(position) % 64;
    return plane.words[index] >> shift | plane.words[index + 1] << 1U << (63 - shift);
  }

  void assign(Cell cell, bool marked) {
    if (contains(cell) == marked) return;
    size_ = marked ? size_ + 1 : size_ - 1;
    planes_[0].flip(cell.x, cell.y, marked);
    planes_[1].flip(cell.y, cell.x, marked);
  }

private:
  struct Plane {
    int length;
    int lines;
    /// Each line begins with a blank one.
    PagedArray<std::uint64_t> words;
    /// By line.
    Vector<std::uint16_t> counts;

    [[nodiscard]] inline std::size_t index_of(int position, int line) const {
      return static_cast<unsigned>(line * (length / 64 + 2)) + static_cast<unsigned>(position + 64) / 64;
    }

    void flip(int position, int line, bool marked) {
      words.grow(index_of(0, lines) + 1);
      counts.resize(static_cast<unsigned>(lines));
      words.edit(index_of(position, line)) ^= std::uint64_t{1} << (position % 64);
      marked ? ++counts[static_cast<unsigned>(line)] : --counts[static_cast<unsigned>(line)];
    }
  };

  std::array<Plane, 2> planes_;
  std::size_t size_ = 0;
};

} // namespace cairn
