module;

#include <algorithm>
#include <cstddef>
#include <cstdint>
#if defined(__linux__) || defined(__APPLE__)
#include <sys/mman.h>
#endif

export module cairn.kernel.scrap_heap;

import cairn.core;
import cairn.kernel;

export namespace cairn {

/// Memory for a graph's preprocessing to work with. Freeing 100 MB takes 10 ms, so it keeps the large blocks
/// that are released, and gives them back in slices.
class ScrapHeap final : public Heap {
public:
  ScrapHeap(const World& world, Memory memory) : world_(world), memory_(memory), blocks_(memory) {}
  ScrapHeap(const ScrapHeap&) = delete;
  ScrapHeap& operator=(const ScrapHeap&) = delete;
  ~ScrapHeap() override { give_back(held_); }

  void* allocate(std::size_t bytes) override { return memory_.allocate(bytes); }

  void release(void* block, std::size_t bytes) override {
    if (bytes < large) return memory_.release(block, bytes);
    blocks_.push_back({static_cast<char*>(block), bytes, bytes});
    held_ += bytes;
  }

  /// Destroys something that drew on it, if there is one. The work of clearing up follows from the graph,
  /// since the sizes of blocks differ by platform.
  template <class Job>
  void discard(Owned<Job>& job) {
    constexpr std::size_t least_items = 100'000;
    constexpr std::size_t items_per_work = 4;
    const std::size_t items = world_.node_count() + world_.arc_count();
    if (job && items >= least_items) work_left_ += items / items_per_work;
    job.reset();
  }

  /// Returns whether it holds nothing any more.
  bool clear(Budget& budget) {
    const std::uint64_t work = std::min(work_left_, budget.left());
    give_back(work == work_left_ ? held_ : static_cast<std::size_t>(held_ * work / work_left_));
    budget.spend(work);
    work_left_ -= work;
    return work_left_ == 0;
  }

private:
  /// A multiple of any system's page.
  static constexpr std::size_t large = std::size_t{1} << 20U;

  struct Block {
    char* start;
    std::size_t size;
    /// The rest, at its end, counts as given back.
    std::size_t held;
  };

  void give_back(std::size_t bytes) {
    held_ -= bytes;
    while (bytes > 0) {
      Block& block = blocks_.back();
      if (bytes < block.held) {
        block.held -= bytes;
        return drop_pages(block);
      }
      bytes -= block.held;
      memory_.release(block.start, block.size);
      blocks_.pop_back();
    }
  }

  /// A block cannot be freed in parts, but its pages can. A host's own heap may count on having them.
  void drop_pages([[maybe_unused]] const Block& block) const {
#if defined(__linux__) || defined(__APPLE__)
    const auto address = reinterpret_cast<std::uintptr_t>(block.start);
    const std::size_t first = block.held + (large - (address + block.held) % large) % large;
    if (memory_ == Memory() && first + large <= block.size)
      ::madvise(block.start + first, (block.size - first) / large * large, MADV_DONTNEED);
#endif
  }

  Network world_;
  Memory memory_;
  Vector<Block> blocks_;
  std::size_t held_ = 0;
  std::uint64_t work_left_ = 0;
};

} // namespace cairn
