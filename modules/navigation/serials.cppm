export module cairn.navigation:serials;

import cairn.std;

export namespace cairn {

/// Where the crowd or the queue with this serial number starts to count, among `range` numbers. Steps of the
/// golden ratio keep any number of them far apart, so that one's ids are unknown to the others.
constexpr std::uint64_t first_number_for(std::uint32_t serial, std::uint64_t range) {
  constexpr std::uint32_t golden_step = 0x9E3779B9;
  const std::uint32_t fraction = serial * golden_step;
  return static_cast<std::uint64_t>(fraction / 0x1p32 * static_cast<double>(range));
}

} // namespace cairn
