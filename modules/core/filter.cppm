export module cairn.core:filter;

import cairn.std;
import :geometry;
import :status;

export namespace cairn {

/// What kind of ground an edge or a cell is: one bit for each tag. Their meaning is the game's.
using Tags = std::uint16_t;
inline constexpr std::size_t tag_count = 16;

/// How one kind of unit treats tagged ground, and on a grid how large it is. Nothing becomes cheaper, so
/// every lower bound still holds.
class Filter {
public:
  static constexpr double max_factor = 1e9;
  static constexpr int max_size = 16;

  /// From 1 to `max_size`. Callers say it in `Request::size`.
  [[nodiscard]] inline Filter with_size(int cells) const {
    Filter sized = *this;
    sized.size_ = cells;
    return sized;
  }
  [[nodiscard]] inline int size() const { return size_; }

  inline Filter& exclude(Tags tags) {
    excluded_ |= tags;
    return *this;
  }

  /// Ground with any of these tags costs `factor` times as much. Of several factors the largest counts.
  Result<> weigh(Tags tags, double factor) {
    if (!(factor >= 1 && factor <= max_factor))
      return invalid_argument("a filter's factor must be from 1 to " + number_text(max_factor) + ", not " +
                              number_text(factor));
    for (std::size_t tag = 0; tag < tag_count; ++tag)
      if ((tags >> tag & 1) != 0) factors_[tag] = factor;
    weighed_ = static_cast<Tags>(factor > 1 ? weighed_ | tags : weighed_ & ~tags);
    return {};
  }

  /// Those that it treats in any way.
  [[nodiscard]] inline Tags tags() const { return static_cast<Tags>(excluded_ | weighed_); }
  [[nodiscard]] inline Tags excluded() const { return excluded_; }
  [[nodiscard]] inline Tags weighed() const { return weighed_; }
  [[nodiscard]] inline bool excludes(Tags tags) const { return (tags & excluded_) != 0; }

  /// Infinite for excluded ground.
  [[nodiscard]] inline double price(double cost, Tags tags) const {
    return excludes(tags) ? infinity : cost * factor_of(tags);
  }
  /// Whether they are excluded or not.
  [[nodiscard]] inline double factor_of(Tags tags) const {
    double factor = 1;
    for (unsigned left = tags & weighed_; left != 0; left &= left - 1)
      factor = std::max(factor, factors_[static_cast<std::size_t>(std::countr_zero(left))]);
    return factor;
  }

  bool operator==(const Filter&) const = default;

private:
  Tags excluded_ = 0;
  Tags weighed_ = 0;
  int size_ = 1;
  std::array<double, tag_count> factors_{};
};

inline int size_under(const Filter* filter) { return filter != nullptr ? filter->size() : 1; }

/// No filter leaves the cost as it is.
inline double price(const Filter* filter, double cost, Tags tags) {
  return filter != nullptr ? filter->price(cost, tags) : cost;
}

} // namespace cairn
