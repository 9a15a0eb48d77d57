export module cairn.graph:cost_profile;

import cairn.core;
import cairn.std;
import :storage;

export namespace cairn {

/// What a search must know about all of a graph's costs, kept current one arc at a time.
class CostProfile {
public:
  explicit CostProfile(Memory memory) : ratios_(memory) {}

  /// `length` is the distance between the arc's nodes.
  void add(const Arc& arc, double length) { count(arc, length, 1); }
  void remove(const Arc& arc, double length) { count(arc, length, -1); }

  /// Accounts for a cost whose former value is unknown: the ratio may fall, and stays down.
  void allow(const Arc& arc, double length) {
    if (length > 0 && ratio_of(arc, length) < cost_per_distance()) count_ratio(ratio_of(arc, length), 1);
  }

  void clear() {
    ratios_.clear();
    arcs_ = following_ = priced_ = exponents_ = 0;
  }

  [[nodiscard]] inline std::size_t arc_count() const { return static_cast<std::size_t>(arcs_); }

  /// No arc costs less than this times its length, so a distance scaled by it never overestimates.
  [[nodiscard]] inline double cost_per_distance() const {
    if (ratios_.empty()) return following_ > 0 ? 1 : 0;
    return following_ > 0 ? std::min(1.0, ratios_.front().ratio) : ratios_.front().ratio;
  }

  /// Roughly the geometric mean of the costs above zero, which a few huge ones cannot sway.
  [[nodiscard]] double typical_cost() const {
    return priced_ == 0 ? 1 : std::ldexp(1.0, static_cast<int>(exponents_ / priced_));
  }

private:
  /// Ratios are rounded down to this many bits, which keeps the table short and loses at most 0.1%.
  static constexpr int ratio_bits = 11;

  struct RatioCount {
    double ratio;
    std::int64_t arcs;
  };

  static double ratio_of(const Arc& arc, double length) {
    int exponent = 0;
    const double mantissa = std::frexp(std::min(arc.cost / length, max_magnitude), &exponent);
    return std::ldexp(std::floor(std::ldexp(mantissa, ratio_bits)), exponent - ratio_bits);
  }

  void count(const Arc& arc, double length, std::int64_t change) {
    arcs_ += change;
    if (arc.cost > 0) {
      priced_ += change;
      exponents_ += change * std::ilogb(arc.cost);
    }
    if (arc.follows_distance)
      following_ += change;
    else if (length > 0)
      count_ratio(ratio_of(arc, length), change);
  }

  void count_ratio(double ratio, std::int64_t change) {
    auto at = std::partition_point(ratios_.begin(), ratios_.end(),
                                   [&](const RatioCount& entry) { return entry.ratio < ratio; });
    if (at == ratios_.end() || at->ratio != ratio) at = ratios_.insert(at, {ratio, 0});
    at->arcs += change;
    if (at->arcs == 0) ratios_.erase(at);
  }

  Vector<RatioCount> ratios_;
  std::int64_t arcs_ = 0;
  std::int64_t following_ = 0;
  std::int64_t priced_ = 0;
  std::int64_t exponents_ = 0;
};

} // namespace cairn
