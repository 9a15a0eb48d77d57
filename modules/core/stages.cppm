export module cairn.core:stages;

import cairn.std;
import :budget;
import :memory;

export namespace cairn {

/// Runs a list of loops, each to its end before the next, over as many calls as the budget makes it take.
class Stages {
public:
  /// Begins a call. The loops are then named in the same order every time.
  inline Stages& resume(Budget& budget) {
    budget_ = &budget;
    named_ = 0;
    return *this;
  }

  /// Calls `step(index)` while the index is below `count()`. A step returns its work.
  template <class Count, class Step>
  Stages& repeat(Count count, Step step) {
    if (named_++ != finished_) return *this;
    while (index_ < count()) {
      if (budget_->spent()) return *this;
      budget_->spend(step(index_++));
    }
    index_ = 0;
    ++finished_;
    return *this;
  }

  /// For steps that are much lighter than expanding a node. `count` must not change once this has begun.
  template <class Step>
  Stages& sweep(std::size_t count, std::size_t steps_per_work, Step step) {
    return repeat([&] { return (count + steps_per_work - 1) / steps_per_work; },
                  [&](std::size_t block) {
                    const std::size_t end = std::min(count, (block + 1) * steps_per_work);
                    for (std::size_t index = block * steps_per_work; index < end; ++index) step(index);
                    return std::uint64_t{1};
                  });
  }

  /// Assigns a little at a time, since even touching a large vector would stall a frame.
  template <class Item>
  Stages& fill(Vector<Item>& items, std::size_t count, const Item& item) {
    constexpr std::size_t block = std::max<std::size_t>(64 / sizeof(Item), 1);
    return once([&] { items.clear(), items.reserve(count); }).until([&](Budget& budget) {
      const auto blocks = static_cast<std::size_t>(
          std::min<std::uint64_t>((count - items.size() + block - 1) / block, budget.left()));
      items.resize(std::min(count, items.size() + blocks * block), item);
      budget.spend(blocks);
      return items.size() == count;
    });
  }

  /// Where the budget is too small to sort at once, it goes by way of a heap. So ties fall in any order.
  template <class Item, class Less = std::less<>>
  Stages& sort(Vector<Item>& items, Less less = {}) {
    constexpr std::size_t always_at_once = 512;
    const std::size_t count = items.size();
    if (named_ == finished_ && index_ == 0 && (count <= always_at_once || count <= budget_->left())) {
      budget_->spend(count <= always_at_once ? count / 4 : count);
      return once([&] { std::sort(items.begin(), items.end(), less); });
    }
    return sweep(2 * count, 1, [&](std::size_t step) {
      if (step < count)
        std::push_heap(items.data(), items.data() + step + 1, less);
      else
        std::pop_heap(items.data(), items.data() + (2 * count - step), less);
    });
  }

  /// Calls `step(budget)` until that returns true.
  template <class Step>
  Stages& until(Step step) {
    if (named_++ == finished_ && !budget_->spent() && step(*budget_)) ++finished_;
    return *this;
  }

  /// It takes no budget.
  template <class Step>
  Stages& once(Step step) {
    if (named_++ != finished_) return *this;
    step();
    ++finished_;
    return *this;
  }

  /// For what a step takes beyond the usual.
  inline void spend(std::uint64_t work) { budget_->spend(work); }
  /// Whether all that have been named in this call have ended.
  [[nodiscard]] inline bool done() const { return finished_ >= named_; }

private:
  Budget* budget_ = nullptr;
  std::size_t named_ = 0;
  std::size_t finished_ = 0;
  std::size_t index_ = 0;
};

} // namespace cairn
