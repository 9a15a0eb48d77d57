export module cairn.grid:bit_plane;

import cairn.core;
import cairn.std;

export namespace cairn {

/// Lines of bits with a margin of zeros all round, read a machine word at a time.
class BitPlane {
public:
  /// How many bits of a `word` are certain to be valid.
  static constexpr int word_bits = 56;

  struct Later {};

  BitPlane(int length, int lines, Memory memory) : BitPlane(Later{}, length, lines, memory) {
    bytes_.resize(byte_count_);
  }
  /// It may be used once `take_memory` has ended.
  BitPlane(Later /*later*/, int length, int lines, Memory memory)
      : stride_((length + margin + 7) / 8),
        byte_count_(static_cast<std::size_t>(stride_ * (lines + 2)) + 2 * margin / 8), bytes_(memory) {}

  void take_memory(Stages& stages) { stages.fill(bytes_, byte_count_, std::uint8_t{0}); }

  /// The bits from `position` on, lowest first. Both arguments may lie one outside, and `position` up to a
  /// word before.
  [[nodiscard]] inline std::uint64_t word(int position, int line) const {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes_.data() + byte_of(position, line), sizeof bits);
    return bits >> (static_cast<unsigned>(position) % 8);
  }

  [[nodiscard]] inline bool test(int position, int line) const { return (word(position, line) & 1U) != 0; }

  /// The three rows of three bits around a place, the lowest first.
  [[nodiscard]] inline unsigned around(int position, int line) const {
    const auto three = [&](int at) { return static_cast<unsigned>(word(position - 1, at)) & 7U; };
    return three(line - 1) | three(line) << 3U | three(line + 1) << 6U;
  }

  inline void assign(int position, int line, bool value) {
    std::uint8_t& byte = bytes_[byte_of(position, line)];
    const unsigned bit = 1U << (static_cast<unsigned>(position) % 8);
    byte = static_cast<std::uint8_t>(value ? byte | bit : byte & ~bit);
  }

  /// The first position from `from` on whose bit has this value; `limit` if there is none before that.
  [[nodiscard]] inline int find(bool value, int from, int limit, int line) const {
    for (; from < limit; from += word_bits) {
      const int skipped = std::countr_zero(value ? word(from, line) : ~word(from, line));
      if (skipped < word_bits) return from + skipped < limit ? from + skipped : limit;
    }
    return limit;
  }

  /// How many bits in a row are set, just before `position`.
  [[nodiscard]] inline int count_before(int position, int line) const {
    for (int count = 0;; count += word_bits)
      if (const int set = std::countl_one(word(position - count - word_bits, line) << (64U - word_bits));
          set < word_bits)
        return count + set;
  }

private:
  static constexpr int margin = 64;

  [[nodiscard]] inline std::size_t byte_of(int position, int line) const {
    return static_cast<unsigned>((line + 1) * stride_) + static_cast<unsigned>(position + margin) / 8;
  }

  int stride_;
  std::size_t byte_count_;
  Vector<std::uint8_t> bytes_;
};

} // namespace cairn
