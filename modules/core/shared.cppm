/// Copy-on-write storage, by which a copy costs only what differs.
module;
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

export module cairn.core:shared;

import :memory;

export namespace cairn {

template <class Object>
using Shared = std::shared_ptr<Object>;

template <class Object, class... Arguments>
Shared<Object> share(Memory memory, Arguments&&... arguments) {
  return std::allocate_shared<Object>(Allocator<Object>(memory), std::forward<Arguments>(arguments)...);
}

/// The object, copied first if another holds it too.
template <class Object>
Object& unshare(Memory memory, Shared<Object>& object) {
  if (object.use_count() > 1) object = share<Object>(memory, *object);
  return *object;
}

/// An array whose copies share every page that neither has written to.
template <class Item>
class SharedArray {
public:
  explicit SharedArray(Memory memory) : pages_(memory) {}

  [[nodiscard]] inline std::uint32_t size() const { return size_; }
  inline const Item& operator[](std::uint32_t index) const {
    return (*pages_[index / page_size])[index % page_size];
  }
  Item& edit(std::uint32_t index) { return unshare(memory(), pages_[index / page_size])[index % page_size]; }

  void push_back(Item item) {
    if (size_ % page_size == 0) pages_.push_back(share<Page>(memory()));
    edit(size_++) = std::move(item);
  }

  /// Calls `visit(index)` for each item of its own that is not on a page that the two share.
  template <class Visit>
  void for_each_unshared(const SharedArray& other, Visit visit) const {
    for (std::uint32_t page = 0; page < pages_.size(); ++page) {
      if (page < other.pages_.size() && pages_[page] == other.pages_[page]) continue;
      for (std::uint32_t index = page * page_size; index < size_ && index / page_size == page; ++index)
        visit(index);
    }
  }

private:
  static constexpr std::uint32_t page_size = 32;
  using Page = std::array<Item, page_size>;

  [[nodiscard]] Memory memory() const { return pages_.get_allocator().memory(); }

  Vector<Shared<Page>> pages_;
  std::uint32_t size_ = 0;
};

} // namespace cairn
