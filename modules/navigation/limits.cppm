export module cairn.navigation:limits;

import cairn.core;
import cairn.std;

export namespace cairn {

/// What is left of a request's budget and time.
class Limits {
public:
  Limits() = default;
  inline explicit Limits(const Request& request)
      : nodes_(request.budget), aside_(nodes_.unlimited() ? Budget() : Budget(nodes_.left() + least_aside)),
        seconds_(request.time_limit) {}

  /// For the stages around the search.
  [[nodiscard]] inline Budget aside() const { return aside_; }

  [[nodiscard]] inline double seconds_left() const { return seconds_; }

  /// The most that may go into work that the query could do without.
  [[nodiscard]] inline std::uint64_t spare_work() const {
    return std::min(aside_.left() / 2, Milliseconds{seconds_ * 1e3 / 4}.as_work().left());
  }

  /// Calls `advance(budget)` until it ends, or the slice or the time does.
  template <class Advance>
  Status keep_time(Budget& slice, Advance advance) {
    if (seconds_ == infinity) return advance(slice);
    const Deadline deadline({seconds_ * 1e3});
    Status status = Status::in_progress;
    do {
      status = slice.lend(1 + std::min(deadline.stride() - 1, Milliseconds{seconds_ * 1e3}.as_work().left()),
                          advance);
      seconds_ = deadline.left().count / 1e3;
    } while (status == Status::in_progress && seconds_ > 0 && !slice.spent());
    return status == Status::in_progress && seconds_ <= 0 ? Status::time_spent : status;
  }

  /// For a search, which pays the slice for all its work but the request only for what it has `expanded()`.
  template <class Step, class Expanded>
  Status search(Budget& slice, Step step, Expanded expanded) {
    while (true) {
      const std::uint64_t before = expanded();
      const std::uint64_t work_before = slice.left();
      const Status status = slice.lend(nodes_.left(), step);
      nodes_.spend(expanded() - before);
      if (status != Status::in_progress) return status;
      if (nodes_.spent()) return Status::budget_spent;
      if (slice.spent() || slice.left() == work_before) return status;
    }
  }

  /// For any other stage. Even with the slice spent it gets a little, so that a short one never pauses.
  template <class Step>
  Status run_aside(Budget& slice, Step step) {
    constexpr std::uint64_t least_step = 64;
    const std::uint64_t lent = std::max(std::min(slice.left(), aside_.left()), least_step);
    Budget part(lent);
    const Status status = step(part);
    slice.spend(lent - part.left());
    aside_.spend(lent - part.left());
    return status == Status::in_progress && aside_.spent() ? Status::budget_spent : status;
  }

private:
  static constexpr std::uint64_t least_aside = 1024;

  Budget nodes_;
  Budget aside_;
  double seconds_ = infinity;
};

} // namespace cairn
