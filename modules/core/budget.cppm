export module cairn.core:budget;

import cairn.std;

export namespace cairn {

/// An allowance of work, counted in expanded nodes rather than time, so that runs repeat exactly.
class Budget {
public:
  /// No limit.
  constexpr Budget() = default;
  constexpr explicit Budget(std::uint64_t work) : left_(work) {}

  [[nodiscard]] constexpr std::uint64_t left() const { return left_; }
  [[nodiscard]] constexpr bool unlimited() const {
    return left_ > std::numeric_limits<std::uint64_t>::max() / 2;
  }
  [[nodiscard]] constexpr bool spent() const { return left_ == 0; }
  constexpr void spend(std::uint64_t work) { left_ -= std::min(work, left_); }

  /// Lends at most `most` of it to `work(part)`, and is charged for what that spends.
  template <class Work>
  constexpr auto lend(std::uint64_t most, Work work) {
    const std::uint64_t lent = std::min(most, left_);
    Budget part(lent);
    const auto result = work(part);
    spend(lent - part.left_);
    return result;
  }

private:
  std::uint64_t left_ = std::numeric_limits<std::uint64_t>::max();
};

} // namespace cairn
