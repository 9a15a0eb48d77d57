/// Open lists besides `BucketQueue`. All give the same order.
export module cairn.kernel:queues;

import cairn.core;
import cairn.std;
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
    size_ = 0;
    rest_.clear();
  }

  [[nodiscard]] inline bool empty() const { return size_ == 0 && rest_.empty(); }

  [[gnu::always_inline]] inline void push(OpenNode item) {
    if (size_ == stack_.size()) grow();
    OpenNode* const stack = stack_.data();
    std::size_t hole = size_;
    if (hole > 0 && stack[hole - 1] < item) {
      if (hole > deepest_insertion && stack[hole - deepest_insertion] < item) return overflow(item);
      for (; hole > 0 && stack[hole - 1] < item; --hole) stack[hole] = stack[hole - 1];
    }
    stack[hole] = item;
    ++size_;
  }

  [[gnu::always_inline]] inline const OpenNode* top() {
    if (!rest_.empty() && !on_stack()) return &rest_.top();
    return size_ == 0 ? nullptr : &stack_[size_ - 1];
  }

  [[gnu::always_inline]] inline void pop() {
    if (rest_.empty() || on_stack())
      --size_;
    else
      pop_overflow();
  }

private:
  static constexpr std::size_t deepest_insertion = 16;

  [[nodiscard]] inline bool on_stack() const { return size_ > 0 && stack_[size_ - 1] < rest_.top(); }
  void grow() { stack_.resize(2 * size_ + deepest_insertion); }
  void overflow(OpenNode item) { rest_.push(item); }
  void pop_overflow() { rest_.pop(); }

  Vector<OpenNode> stack_;
  std::size_t size_ = 0;
  MinHeap<OpenNode> rest_;
};

} // namespace cairn
