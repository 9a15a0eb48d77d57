// An input's bytes as arguments: mostly small and plausible, and now and then extreme.
#pragma once

#include <array>
#include <cairn.h>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <string_view>
#include <vector>

namespace cairn::fuzz {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

class Choices {
public:
  /// Plausible coordinates and ids lie below this.
  static constexpr std::size_t span = 13;

  explicit Choices(std::string_view input) : rest_(input) {}

  [[nodiscard]] bool spent() const { return rest_.empty(); }

  /// 0 once the input is spent.
  std::size_t below(std::size_t limit) {
    if (rest_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return byte % limit;
  }

  bool one_in(std::size_t odds) { return below(odds) == odds - 1; }
  bool flag() { return one_in(2); }

  template <class List>
  auto& among(List& list) {
    return list[below(std::size(list))];
  }

  double number() {
    static constexpr std::array extremes{std::numeric_limits<double>::quiet_NaN(),
                                         unbounded,
                                         -unbounded,
                                         -1.0,
                                         -0.5,
                                         5e-324,
                                         1e-300,
                                         1e-9,
                                         3e9,
                                         -3e9,
                                         1e19,
                                         1e100,
                                         -1e100,
                                         1e300};
    const std::size_t byte = below(256);
    if (byte >= 252) return among(extremes);
    if (byte < 160) return static_cast<double>(byte % span);
    // Some fall between the steps of a mesh.
    return static_cast<double>(byte - 160) / (byte % 2 == 0 ? 8 : 7.3);
  }

  template <class Integer>
  Integer whole(std::size_t limit = span) {
    using Limits = std::numeric_limits<Integer>;
    static constexpr std::array<Integer, 5> extremes{Limits::max(), Limits::max() - 1, Limits::max() / 2 + 1,
                                                     Limits::min(), static_cast<Integer>(-1)};
    const std::size_t byte = below(256);
    return byte >= 252 ? among(extremes) : static_cast<Integer>(byte % limit);
  }

  cairn_vec3 point() { return {number(), number(), one_in(16) ? number() : 0}; }
  cairn_node node() { return whole<cairn_node>(); }
  cairn_tags tags() { return whole<cairn_tags>(4); }
  std::uint64_t budget() { return flag() ? whole<std::uint64_t>() : 5000; }

  template <class Make>
  auto list(std::size_t count, Make make) {
    std::vector<decltype(make())> items(count);
    for (auto& item : items) item = make();
    return items;
  }

  std::vector<cairn_vec3> points(std::size_t count) {
    return list(count, [this] { return point(); });
  }

  std::vector<std::uint8_t> cells(std::size_t count) {
    return list(count, [this] { return static_cast<std::uint8_t>(one_in(4)); });
  }

  /// Usually leaves an option as it is.
  void vary(double& option) {
    if (one_in(4)) option = number();
  }

  /// For a pointer that may be, or must be refused if it is, NULL.
  template <class Value>
  Value* or_null(Value* pointer) {
    return one_in(32) ? nullptr : pointer;
  }

private:
  std::string_view rest_;
};

} // namespace cairn::fuzz
