export module cairn.core:memory;

import cairn.std;

// Interfaces belong to the global module, so that code with RTTI can derive from them.
export extern "C++" {
  namespace cairn {

  /// A host's allocator. It is called from every thread that searches.
  class Heap {
  public:
    virtual ~Heap() = default;
    /// A block aligned as malloc's are. Returning null ends the program.
    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* block, std::size_t bytes) = 0;
  };

  } // namespace cairn
}

export namespace cairn {

/// Where memory comes from: a `Heap` that outlives its users or, by default, `operator new`.
class Memory {
public:
  constexpr Memory() = default;
  constexpr explicit Memory(Heap& heap) : heap_(&heap) {}

  [[nodiscard]] void* allocate(std::size_t bytes) const {
    void* block = heap_ != nullptr ? heap_->allocate(bytes) : ::operator new(bytes);
    if (block == nullptr) std::abort();
    return block;
  }

  void release(void* block, std::size_t bytes) const {
    if (heap_ != nullptr)
      heap_->release(block, bytes);
    else
      ::operator delete(block);
  }

  constexpr bool operator==(const Memory&) const = default;

private:
  Heap* heap_ = nullptr;
};

/// Lets a standard or Boost container draw on a `Memory`.
template <class Item>
class Allocator {
public:
  using value_type = Item;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  Allocator() = default;
  Allocator(Memory memory) : memory_(memory) {}
  template <class Other>
  Allocator(const Allocator<Other>& other) : memory_(other.memory()) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): an item may well be a pointer.
  Item* allocate(std::size_t count) { return static_cast<Item*>(memory_.allocate(count * sizeof(Item))); }
  void deallocate(Item* items, std::size_t count) {
    memory_.release(static_cast<void*>(items), count * sizeof(Item));
  }
  // NOLINTEND(bugprone-sizeof-expression)

  [[nodiscard]] Memory memory() const { return memory_; }

  template <class Other>
  bool operator==(const Allocator<Other>& other) const {
    return memory_ == other.memory();
  }

private:
  Memory memory_;
};

/// Starts loading memory that will soon be read.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

template <class Item>
using Vector = std::vector<Item, Allocator<Item>>;

/// Destroys an object and hands its block back to where it came from.
struct Release {
  Memory memory;
  void* block = nullptr;
  std::size_t bytes = 0;

  template <class Object>
  void operator()(Object* object) const {
    object->~Object();
    memory.release(block, bytes);
  }
};

template <class Object>
using Owned = std::unique_ptr<Object, Release>;

template <class Object, class... Arguments>
Owned<Object> make(Memory memory, Arguments&&... arguments) {
  static_assert(alignof(Object) <= alignof(std::max_align_t));
  void* block = memory.allocate(sizeof(Object));
  return {new (block) Object(std::forward<Arguments>(arguments)...), Release{memory, block, sizeof(Object)}};
}

} // namespace cairn
