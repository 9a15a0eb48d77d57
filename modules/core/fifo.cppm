export module cairn.core:fifo;

import cairn.std;
import :memory;

export namespace cairn {

/// A queue that keeps its memory, so that a steady flow through it allocates nothing.
template <class Item>
class Fifo {
public:
  explicit Fifo(Memory memory) : items_(memory) {}

  [[nodiscard]] inline std::size_t size() const { return items_.size() - first_; }
  [[nodiscard]] inline bool empty() const { return size() == 0; }
  /// The oldest first.
  [[nodiscard]] inline std::span<const Item> items() const { return {items_.data() + first_, size()}; }
  inline void reserve(std::size_t count) { items_.reserve(count); }
  inline void push(Item item) { items_.push_back(std::move(item)); }

  inline void clear() {
    items_.clear();
    first_ = 0;
  }

  /// It is not empty.
  inline Item pop() {
    Item item = std::move(items_[first_++]);
    if (first_ > size())
      items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)));
    return item;
  }

private:
  Vector<Item> items_;
  std::size_t first_ = 0;
};

} // namespace cairn
