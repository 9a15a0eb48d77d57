export module cairn.core:paged_array;

import cairn.std;
import :memory;

export namespace cairn {

/// An array that takes memory only for the pages that have been written to. All the others are one blank
/// page, so reading takes no branch.
template <class Item, std::size_t items_per_page = 512>
class PagedArray {
public:
  static constexpr std::size_t page_size = items_per_page;

  explicit PagedArray(Memory memory, Item blank = {})
      : blank_(blank), table_(memory), pages_(memory), places_(memory) {}

  [[nodiscard]] inline bool empty() const { return table_.empty(); }
  /// Those that it has ever needed at once.
  [[nodiscard]] inline std::size_t page_count() const { return pages_.size(); }

  /// Makes every index below `size` valid.
  inline void grow(std::size_t size) {
    if (size > table_.size() * page_size) lengthen(size);
  }

  inline const Item& operator[](std::size_t index) const {
    return table_[index / page_size][index % page_size];
  }

  [[gnu::always_inline]] inline Item& edit(std::size_t index) {
    Item* page = table_[index / page_size];
    if (page == blank_page_) [[unlikely]]
      page = take_page(index / page_size);
    return page[index % page_size];
  }

  /// Every item is blank again. The pages are kept for reuse.
  void clear() {
    for (const std::uint32_t place : places_) std::fill(table_[place], table_[place] + page_size, blank_);
    release_pages();
  }

  /// As `clear`, for items that can tell that they are stale: those may turn up again at any index.
  void release_pages() {
    for (const std::uint32_t place : places_) table_[place] = blank_page_;
    places_.clear();
  }

private:
  using Page = std::array<Item, page_size>;

  Item* add_page() {
    pages_.push_back(make<Page>(table_.get_allocator().memory()));
    pages_.back()->fill(blank_);
    return pages_.back()->data();
  }

  [[gnu::noinline]] void lengthen(std::size_t size) {
    if (pages_.empty()) blank_page_ = add_page();
    table_.resize((size + page_size - 1) / page_size, blank_page_);
  }

  [[gnu::noinline]] Item* take_page(std::size_t place) {
    places_.push_back(static_cast<std::uint32_t>(place));
    return table_[place] = places_.size() < pages_.size() ? pages_[places_.size()]->data() : add_page();
  }

  Item blank_;
  Item* blank_page_ = nullptr;
  Vector<Item*> table_;
  /// The blank one, those in use, and the spare ones.
  Vector<Owned<Page>> pages_;
  /// Where in the table each page in use stands.
  Vector<std::uint32_t> places_;
};

} // namespace cairn
