/// Budgets by the wall clock, for games that need not repeat exactly.
export module cairn.core:deadline;

import cairn.std;
import :budget;

export namespace cairn {

struct Milliseconds {
  /// On a desktop processor, roughly.
  static constexpr double usual_work = 10'000;

  double count = 0;

  [[nodiscard]] constexpr Budget as_work() const {
    return count < 1e12 ? Budget(static_cast<std::uint64_t>(std::max(0.0, count) * usual_work)) : Budget();
  }
};

class Deadline {
public:
  /// None.
  Deadline() = default;
  explicit Deadline(Milliseconds from_now) : end_(now() + from_now.count) {}

  [[nodiscard]] inline bool is_set() const { return end_ < never; }
  [[nodiscard]] inline bool passed() const { return is_set() && now() >= end_; }
  /// Negative once it has passed.
  [[nodiscard]] Milliseconds left() const { return {end_ - now()}; }
  [[nodiscard]] Deadline halfway() const { return is_set() ? Deadline({left().count / 2}) : *this; }

  /// What may be spent before the next look at the clock.
  [[nodiscard]] inline std::uint64_t stride() const { return is_set() ? 256 : Budget().left(); }

  /// Calls `work(budget)` with small budgets until one is not used up, or the time is; at least once.
  template <class Work>
  void spend(Work work) const {
    for (bool more = true; more;) {
      Budget budget(stride());
      work(budget);
      more = budget.spent() && !passed();
    }
  }

private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  static double now() {
    return 1e3 * std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  double end_ = never;
};

} // namespace cairn
