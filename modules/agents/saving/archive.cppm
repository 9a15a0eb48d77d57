/// Writing and reading by one list of fields. A record has a `fields(archive, record)` that names them.
export module cairn.agents:archive;

import cairn.core;
import cairn.std;

namespace cairn::crowding {

/// A number that may be infinite. Others must be in range.
struct Unbounded {
  double& number;
};

template <class Value>
inline constexpr bool is_whole_number = std::is_integral_v<Value> || std::is_enum_v<Value>;

/// Whole numbers take seven bits a byte, so their types' sizes do not matter.
class Saver {
public:
  explicit Saver(ByteWriter& writer) : writer_(writer) {}

  template <class... Value>
  void operator()(Value&&... values) {
    (put(values), ...);
  }
  /// `blank` is what a loader reads each item into.
  template <class Item>
  void list(Vector<Item>& items, const Item& /*blank*/) {
    (*this)(items.size());
    for (Item& item : items) put(item);
  }

private:
  void put(double& number) { writer_.put<double>(number); }
  void put(Unbounded& field) { put(field.number); }
  template <class Item>
  void put(Vector<Item>& items) {
    list(items, Item{});
  }
  template <class Value>
  void put(std::optional<Value>& value) {
    (*this)(value.has_value());
    if (value) put(*value);
  }
  template <class Value>
  void put(Value& value) {
    if constexpr (is_whole_number<Value>) {
      auto bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
      for (; bits >= 0x80; bits >>= 7U) writer_.put<std::uint8_t>(static_cast<std::uint8_t>(bits | 0x80U));
      writer_.put<std::uint8_t>(static_cast<std::uint8_t>(bits));
    } else {
      fields(*this, value);
    }
  }

  ByteWriter& writer_;
};

class Loader {
public:
  explicit Loader(ByteReader& reader) : reader_(reader) {}

  [[nodiscard]] bool sound() const { return sound_ && reader_.intact(); }

  template <class... Value>
  void operator()(Value&&... values) {
    (take(values), ...);
  }
  template <class Item>
  void list(Vector<Item>& items, const Item& blank) {
    std::uint64_t count = 0;
    for (take(count); count > 0 && sound(); --count) take(items.emplace_back(blank));
  }

private:
  void take(double& number) {
    number = reader_.take<double>();
    sound_ = sound_ && in_range(number);
  }
  void take(Unbounded& field) {
    field.number = reader_.take<double>();
    sound_ = sound_ && field.number >= -max_magnitude;
  }
  template <class Item>
  void take(Vector<Item>& items) {
    list(items, Item{});
  }
  template <class Value>
  void take(std::optional<Value>& value) {
    bool present = false;
    take(present);
    if (present) take(value.emplace());
  }
  template <class Value>
  void take(Value& value) {
    if constexpr (is_whole_number<Value>) {
      std::uint64_t bits = 0;
      for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 64; shift += 7)
        bits |= std::uint64_t{(byte = reader_.take<std::uint8_t>()) & 0x7fU} << shift;
      value = static_cast<Value>(bits);
      sound_ = sound_ && static_cast<std::uint64_t>(static_cast<std::int64_t>(value)) == bits;
    } else {
      fields(*this, value);
    }
  }

  ByteReader& reader_;
  bool sound_ = true;
};

} // namespace cairn::crowding
