/// Stored numbers: little-endian on every platform.
export module cairn.core:bytes;

import cairn.std;
import :memory;

export namespace cairn {

using Bytes = std::span<const std::uint8_t>;

/// The unsigned integer with the size of a number.
template <class Number>
using BitsOf = std::conditional_t<
    sizeof(Number) == 8, std::uint64_t,
    std::conditional_t<sizeof(Number) == 4, std::uint32_t,
                       std::conditional_t<sizeof(Number) == 2, std::uint16_t, std::uint8_t>>>;

class ByteWriter {
public:
  explicit ByteWriter(Vector<std::uint8_t>& bytes) : bytes_(bytes) {}

  [[nodiscard]] inline std::size_t size() const { return bytes_.size(); }

  /// Name the type, so that the format does not depend on that of an expression.
  template <class Number>
  void put(std::type_identity_t<Number> value) {
    BitsOf<Number> bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    for (std::size_t byte = 0; byte < sizeof bits; ++byte)
      bytes_.push_back(static_cast<std::uint8_t>(bits >> 8 * byte));
  }

  /// With its length in front.
  void put_block(Bytes block) {
    put<std::uint64_t>(block.size());
    bytes_.insert(bytes_.end(), block.begin(), block.end());
  }

  void put_text(std::string_view text) {
    put_block({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  }

private:
  Vector<std::uint8_t>& bytes_;
};

/// Past the end it reads zeros and is no longer `intact`, so that one check can follow many reads.
class ByteReader {
public:
  explicit ByteReader(Bytes bytes) : rest_(bytes) {}

  [[nodiscard]] inline bool intact() const { return intact_; }
  [[nodiscard]] inline Bytes rest() const { return rest_; }

  /// Whether that many items are left. Ask before allocating for a stored count.
  inline bool holds(std::uint64_t count, std::size_t item_size) {
    intact_ = intact_ && count <= rest_.size() / item_size;
    return intact_;
  }

  template <class Number>
  Number take() {
    BitsOf<Number> bits = 0;
    if (holds(1, sizeof bits)) {
      for (std::size_t byte = 0; byte < sizeof bits; ++byte)
        bits |= static_cast<BitsOf<Number>>(std::uint64_t{rest_[byte]} << 8 * byte);
      rest_ = rest_.subspan(sizeof bits);
    }
    Number value;
    std::memcpy(&value, &bits, sizeof bits);
    return value;
  }

  Bytes take_block() {
    const auto size = take<std::uint64_t>();
    const Bytes block = rest_.first(holds(size, 1) ? static_cast<std::size_t>(size) : 0);
    rest_ = rest_.subspan(block.size());
    return block;
  }

  std::string_view take_text() {
    const Bytes block = take_block();
    return {reinterpret_cast<const char*>(block.data()), block.size()};
  }

private:
  Bytes rest_;
  bool intact_ = true;
};

} // namespace cairn
