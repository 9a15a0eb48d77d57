export module cairn.kernel:heap;

import cairn.core;
import cairn.std;

export namespace cairn {

/// A node in an open list. The lowest priority comes first, and of equal ones the lowest `tie`.
struct OpenNode {
  double priority;
  NodeId node;
  std::uint32_t tie;

  constexpr bool operator<(const OpenNode& other) const {
    // Without short circuits this compiles to no branch, and a heap's comparisons are unpredictable.
    return static_cast<bool>(
        static_cast<int>(priority < other.priority) |
        (static_cast<int>(priority == other.priority) & static_cast<int>(tie < other.tie)));
  }
};

/// A binary heap with the least item on top. Unlike the standard one it behaves alike on every platform.
template <class Item>
class MinHeap {
public:
  explicit MinHeap(Memory memory) : items_(memory) {}

  [[nodiscard]] inline bool empty() const { return items_.empty(); }
  [[nodiscard]] inline std::size_t size() const { return items_.size(); }
  [[nodiscard]] inline const Item& top() const { return items_.front(); }
  inline void clear() { items_.clear(); }
  void reserve(std::size_t items) { items_.reserve(items); }

  [[gnu::always_inline]] inline void push(Item item) {
    items_.push_back(item);
    lift(items_.size() - 1, item);
  }

  inline void pop() {
    const Item last = items_.back();
    items_.pop_back();
    const std::size_t size = items_.size();
    if (size == 0) return;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
      child += static_cast<std::size_t>(child + 1 < size && items_[child + 1] < items_[child]);
      items_[hole] = items_[child];
      hole = child;
    }
    lift(hole, last);
  }

private:
  inline void lift(std::size_t hole, const Item& item) {
    while (hole > 0 && item < items_[(hole - 1) / 2]) {
      items_[hole] = items_[(hole - 1) / 2];
      hole = (hole - 1) / 2;
    }
    items_[hole] = item;
  }

  Vector<Item> items_;
};

} // namespace cairn
