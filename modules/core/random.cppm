export module cairn.core:random;

import cairn.std;

export namespace cairn {

/// From 0 up to 1, by SplitMix64, and the same on every platform.
constexpr double next_fraction(std::uint64_t& state) {
  std::uint64_t bits = state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
  return static_cast<double>((bits ^ bits >> 31U) >> 11U) / static_cast<double>(std::uint64_t{1} << 53U);
}

} // namespace cairn
