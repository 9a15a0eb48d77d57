export module cairn.navigation:limits;

import cairn.core;
import cairn.std;

namespace cairn {

/// Calls `step(budget)` within a slice and within what is left of a request's limits, which it uses up.
template <class Step>
Status step_within_limits(Request& request, Budget& slice, Step step) {
  using Clock = std::chrono::steady_clock;
  constexpr std::uint64_t work_between_looks = 256;
  const bool timed = request.time_limit < infinity;
  Clock::time_point last_look = timed ? Clock::now() : Clock::time_point();
  while (true) {
    const Status status = slice.lend(timed ? work_between_looks : slice.left(), [&](Budget& part) {
      const std::uint64_t before = request.budget.left();
      const Status stepped = request.budget.lend(part.left(), step);
      part.spend(before - request.budget.left());
      return stepped;
    });
    if (status != Status::in_progress) return status;
    if (request.budget.spent()) return Status::budget_spent;
    if (!timed) return status;
    const Clock::time_point now = Clock::now();
    request.time_limit -= std::chrono::duration<double>(now - last_look).count();
    last_look = now;
    if (request.time_limit <= 0) return Status::time_spent;
    if (slice.spent()) return status;
  }
}

} // namespace cairn
