export module cairn.core:pooled_lists;

import cairn.std;
import :memory;

export namespace cairn {

/// Many short lists in one array. Each list is contiguous, and a push takes amortised constant time.
/// A push invalidates every span.
template <class Item>
class PooledLists {
public:
  explicit PooledLists(Memory memory) : lists_(memory), pool_(memory), spare_(memory) {
    first_spare_.fill(none);
  }

  [[nodiscard]] std::size_t size() const { return lists_.size(); }
  void reserve(std::size_t lists, std::size_t items = 0) {
    lists_.reserve(lists);
    pool_.reserve(items);
  }
  /// Room for so many more.
  void reserve_more(std::size_t lists, std::size_t items) { reserve(size() + lists, pool_.size() + items); }
  /// For lists that will outgrow so many blocks.
  void reserve_spares(std::size_t blocks) { spare_.reserve(blocks); }
  void add_list() { lists_.emplace_back(); }

  /// Leaves `count` empty lists.
  void reset(std::size_t count) {
    lists_.assign(count, {});
    pool_.clear();
    spare_.clear();
    first_spare_.fill(none);
    unused_spare_ = none;
  }

  std::span<Item> operator[](std::size_t list) { return {pool_.data() + lists_[list].at, lists_[list].size}; }
  std::span<const Item> operator[](std::size_t list) const {
    return {pool_.data() + lists_[list].at, lists_[list].size};
  }

  void push(std::size_t index, Item item) {
    List& list = lists_[index];
    if (list.size == list.capacity) grow(list);
    pool_[list.at + list.size++] = item;
  }

  /// The list's last item takes the place of the erased one.
  void erase_at(std::size_t index, std::size_t position) {
    List& list = lists_[index];
    pool_[list.at + position] = pool_[list.at + --list.size];
  }

  /// Erases one item equal to `item`, if there is any.
  void erase(std::size_t index, const Item& item) {
    const std::span<Item> items = (*this)[index];
    const auto found = std::find(items.begin(), items.end(), item);
    if (found != items.end()) erase_at(index, static_cast<std::size_t>(found - items.begin()));
  }

private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::uint32_t smallest_block = 4;

  struct List {
    std::uint32_t at = 0;
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
  };

  /// An outgrown block, chained to others of its size.
  struct Spare {
    std::uint32_t at;
    std::uint32_t next;
  };

  void grow(List& list) {
    const std::uint32_t capacity = std::max(smallest_block, 2 * list.capacity);
    if (list.capacity > 0 && list.at + list.capacity == pool_.size()) {
      pool_.resize(list.at + capacity);
    } else {
      const std::uint32_t at = take_block(capacity);
      std::copy_n(pool_.begin() + list.at, list.size, pool_.begin() + at);
      if (list.capacity > 0) keep_block(list.at, list.capacity);
      list.at = at;
    }
    list.capacity = capacity;
  }

  std::uint32_t& first_spare(std::uint32_t capacity) {
    return first_spare_[static_cast<std::size_t>(std::countr_zero(capacity))];
  }

  std::uint32_t take_block(std::uint32_t capacity) {
    std::uint32_t& first = first_spare(capacity);
    if (first == none) {
      pool_.resize(pool_.size() + capacity);
      return static_cast<std::uint32_t>(pool_.size()) - capacity;
    }
    const std::uint32_t taken = first;
    first = spare_[taken].next;
    spare_[taken].next = unused_spare_;
    unused_spare_ = taken;
    return spare_[taken].at;
  }

  void keep_block(std::uint32_t at, std::uint32_t capacity) {
    if (unused_spare_ == none) {
      unused_spare_ = static_cast<std::uint32_t>(spare_.size());
      spare_.push_back({0, none});
    }
    const std::uint32_t kept = unused_spare_;
    unused_spare_ = spare_[kept].next;
    spare_[kept] = {at, first_spare(capacity)};
    first_spare(capacity) = kept;
  }

  Vector<List> lists_;
  Vector<Item> pool_;
  Vector<Spare> spare_;
  std::array<std::uint32_t, 32> first_spare_{};
  std::uint32_t unused_spare_ = none;
};

} // namespace cairn
