/// Open lists besides `BucketQueue`. All give the same order.
module;
#include <algorithm>
#include <cstddef>

export module cairn.kernel:queues;

import cairn.core;
import :heap;

export namespace cairn {

class HeapQueue {
public:
  explicit HeapQueue(Memory memory) : heap_(memory) {}

  inline void clear(double /*typical_step*/) { heap_.clear(); }
  inline void push(OpenNode item) { heap_.push(item); }
  inline const OpenNode* top() { return heap_.empty() ? nullptr : &heap_.top(); }
  inline void pop() { heap_.pop(); }

private:
  MinHeap<OpenNode> heap_;
};

/// Looks through everything for the best.
class UnorderedQueue {
public:
  explicit UnorderedQueue(Memory memory) : items_(memory) {}

  inline void clear(double /*typical_step*/) { items_.clear(); }
  inline void push(OpenNode item) { items_.push_back(item); }

  inline const OpenNode* top() {
    if (items_.empty()) return nullptr;
    std::iter_swap(std::min_element(items_.begin(), items_.end()), items_.end() - 1);
    return &items_.back();
  }

  inline void pop() { items_.pop_back(); }

private:
  Vector<OpenNode> items_;
};

/// A sorted stack, with a heap for whatever does not go on top. It is the fastest where the newest node
/// is usually the best, or where there are few.
class StackQueue {
public:
  explicit StackQueue(Memory memory) : stack_(memory), rest_(memory) {}

  inline void clear(double /*typical_step*/) {
    stack_.clear();
    rest_.clear();
  }

  [[nodiscard]] inline bool empty() const { return stack_.empty() && rest_.empty(); }

  [[gnu::always_inline]] inline void push(OpenNode item) {
    if (stack_.empty() || item < stack_.back())
      stack_.push_back(item);
    else
      sink(item);
  }

  inline const OpenNode* top() {
    if (!rest_.empty()) return on_stack() ? &stack_.back() : &rest_.top();
    return stack_.empty() ? nullptr : &stack_.back();
  }

  inline void pop() { rest_.empty() || on_stack() ? stack_.pop_back() : rest_.pop(); }

private:
  static constexpr std::size_t deepest_insertion = 16;

  [[nodiscard]] inline bool on_stack() const { return !stack_.empty() && stack_.back() < rest_.top(); }

  inline void sink(OpenNode item) {
    std::size_t hole = stack_.size();
    if (hole > deepest_insertion && stack_[hole - deepest_insertion] < item) return rest_.push(item);
    stack_.push_back(item);
    for (; hole > 0 && stack_[hole - 1] < item; --hole) stack_[hole] = stack_[hole - 1];
    stack_[hole] = item;
  }

  Vector<OpenNode> stack_;
  MinHeap<OpenNode> rest_;
};

} // namespace cairn
