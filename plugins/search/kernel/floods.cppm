export module cairn.kernel:floods;

import cairn.core;
import cairn.registry;
import cairn.search;
import cairn.std;

export namespace cairn {

/// A billion takes about a minute on one core.
inline constexpr OptionSpec max_work_option{
    "max_work", "Preprocessing that would expand more nodes is not begun", 1e9, 0, 1e18};

/// Goal bounding's preprocessing: a flood from every node, in slices and on any number of workers.
class FloodSchedule {
public:
  FloodSchedule(const Search::Setup& setup, double max_work) : log_(setup.log), max_work_(max_work) {}

  /// Returns false, and tells the log once, if flooding that many nodes from each would be too much.
  bool plan(std::size_t nodes, std::string_view fallback) {
    nodes_ = nodes;
    next_ = 0;
    paused_ = false;
    const bool affordable = static_cast<double>(work_in_all()) <= max_work_;
    if (!affordable && !warned_ && log_ != nullptr)
      log_->write("goal bounding would expand " + number_text(static_cast<double>(work_in_all())) +
                  " nodes, which is more than its max_work of " + number_text(max_work_) + "; using " +
                  std::string(fallback));
    warned_ = !affordable;
    return affordable;
  }

  [[nodiscard]] std::uint64_t work_done() const { return std::uint64_t{next_} * nodes_; }
  [[nodiscard]] std::uint64_t work_in_all() const { return std::uint64_t{nodes_} * nodes_; }

  /// A flood is `begin(worker, index)`, and then `run(worker, budget)` until that returns true. The workers
  /// share those that the budget covers whole; the first worker goes on with one more. Returns whether all
  /// are done.
  template <class Begin, class Run>
  bool advance(Budget& budget, Workers& workers, Begin begin, Run run) {
    while (next_ < nodes_ && !budget.spent()) {
      const auto count =
          static_cast<std::size_t>(std::min<std::uint64_t>(budget.left() / nodes_, nodes_ - next_));
      if (paused_ || count == 0) {
        if (!paused_) begin(0, next_);
        paused_ = !run(0, budget);
        next_ += paused_ ? 0 : 1;
        continue;
      }
      std::atomic<std::size_t> taken{0};
      workers.run_each([&](std::size_t worker) {
        Budget unlimited;
        for (std::size_t index = taken++; index < count; index = taken++) {
          begin(worker, next_ + index);
          run(worker, unlimited);
        }
      });
      next_ += count;
      budget.spend(std::uint64_t{count} * nodes_);
    }
    return next_ == nodes_;
  }

private:
  Log* log_;
  double max_work_;
  std::size_t nodes_ = 0;
  std::size_t next_ = 0;
  bool paused_ = false;
  bool warned_ = false;
};

} // namespace cairn
