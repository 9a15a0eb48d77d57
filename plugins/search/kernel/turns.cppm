/// Which moves a shortest path needs after another, on even ground. docs/grids.md gives the argument.
export module cairn.kernel:turns;

import cairn.core;
import cairn.grid;
import cairn.std;

export namespace cairn {

/// Stands for the direction of arrival where a search begins, or wherever no turn may be pruned.
inline constexpr unsigned no_arrival = 8;

class Turns {
public:
  /// Otherwise a detour can be as cheap as the straight way, or cheaper.
  static bool can_prune(const GridRules& rules) {
    constexpr double dearest = 1.999;
    return rules.diagonal == Diagonal::never || (rules.diagonal_cost >= 1 && rules.diagonal_cost <= dearest);
  }

  void follow(Diagonal rule) {
    if (std::exchange(rule_, rule) == rule) return;
    for (unsigned around = 0; around < surroundings; ++around) {
      const unsigned moves = moves_among(around, rule);
      const unsigned free = moves_among(around, Diagonal::always);
      for (unsigned arrival = 0; arrival <= no_arrival; ++arrival)
        table_[arrival][around] = static_cast<std::uint8_t>(moves & needed(rule, arrival, free));
    }
  }

  /// A bit for each of the `directions`. `around` is as `BitPlane::around` gives it.
  [[nodiscard]] inline unsigned after(unsigned arrival, unsigned around) const {
    return table_[arrival][around];
  }

private:
  static constexpr unsigned surroundings = 512;

  /// `free` has a bit for each direction in which the next cell is free.
  static constexpr unsigned needed(Diagonal rule, unsigned arrival, unsigned free) {
    const auto straight = [&](unsigned quarters) { return 1U << (arrival + quarters) % 4; };
    const auto diagonal = [&](unsigned quarters) { return straight(quarters) << 4U; };
    const auto unless = [&](unsigned neighbour, unsigned moves) {
      return (free & neighbour) == 0 ? moves : 0;
    };
    const bool cuts_corners = rule == Diagonal::one_free || rule == Diagonal::always;
    if (arrival == no_arrival || (free & (arrival < 4 ? straight(2) : diagonal(2))) == 0) return 0xFF;
    if (arrival >= 4)
      return straight(0) | straight(1) | diagonal(0) |
             (cuts_corners ? unless(straight(2), diagonal(1)) | unless(straight(3), diagonal(3)) : 0);
    if (cuts_corners)
      return straight(0) | unless(straight(1), diagonal(0)) | unless(straight(3), diagonal(3));
    if (rule == Diagonal::never && arrival % 2 == 1) return straight(0) | straight(1) | straight(3);
    return straight(0) | unless(diagonal(1), straight(1) | diagonal(0)) |
           unless(diagonal(2), straight(3) | diagonal(3));
  }

  std::optional<Diagonal> rule_;
  std::array<std::array<std::uint8_t, surroundings>, no_arrival + 1> table_{};
};

} // namespace cairn
