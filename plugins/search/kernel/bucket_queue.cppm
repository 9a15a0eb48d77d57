export module cairn.kernel:bucket_queue;

import cairn.core;
import cairn.std;
import :heap;
import :queues;

export namespace cairn {

/// An open list that gives the same order as a heap, with far fewer comparisons. Priorities just ahead of
/// the search wait unsorted in a ring of narrow buckets; only the bucket at the front is kept in order.
class BucketQueue {
public:
  explicit BucketQueue(Memory memory) : front_(memory), beyond_(memory), waiting_(memory) {}

  /// `typical_step` only tunes the speed.
  inline void clear(double typical_step) {
    front_.clear(typical_step);
    beyond_.clear();
    waiting_.clear();
    filled_.fill(0);
    spare_ = none;
    in_ring_ = 0;
    current_ = -1;
    buckets_per_cost_ = std::min(buckets_per_step / typical_step, max_magnitude);
  }

  [[gnu::always_inline]] inline void push(OpenNode item) {
    const std::int64_t bucket = bucket_of(item);
    if (bucket <= current_)
      front_.push(item);
    else if (bucket - current_ >= ring_size)
      put_beyond(item);
    else
      put_in_ring(static_cast<std::size_t>(bucket) % ring_size, item);
  }

  /// Null if there is none. Valid until the next call.
  [[gnu::always_inline]] inline const OpenNode* top() {
    return !front_.empty() || advance() ? front_.top() : nullptr;
  }
  [[gnu::always_inline]] inline void pop() { front_.pop(); }

private:
  static constexpr std::int64_t ring_size = 2048;
  static constexpr double buckets_per_step = 128;
  static constexpr std::int64_t last_bucket = std::int64_t{1} << 62;
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Waiting {
    OpenNode item;
    std::uint32_t next;
  };

  [[nodiscard]] inline std::int64_t bucket_of(const OpenNode& item) const {
    return static_cast<std::int64_t>(
        std::min(item.priority * buckets_per_cost_, static_cast<double>(last_bucket)));
  }

  void put_beyond(OpenNode item) { beyond_.push(item); }

  void add_spare() {
    spare_ = static_cast<std::uint32_t>(waiting_.size());
    waiting_.push_back({{}, none});
  }

  [[gnu::always_inline]] inline void put_in_ring(std::size_t slot, OpenNode item) {
    if (spare_ == none) add_spare();
    const std::uint32_t taken = spare_;
    spare_ = waiting_[taken].next;
    std::uint64_t& word = filled_[slot / 64];
    // An empty slot's head is left over from earlier; the mask turns it into `none` without a branch.
    const auto was_filled = static_cast<std::uint32_t>(word >> slot % 64 & 1U);
    waiting_[taken] = {item, heads_[slot] | (was_filled - 1)};
    heads_[slot] = taken;
    word |= std::uint64_t{1} << slot % 64;
    ++in_ring_;
  }

  [[nodiscard]] inline std::int64_t next_filled_bucket() const {
    for (std::int64_t bucket = current_ + 1;; bucket += 64 - bucket % 64) {
      const auto slot = static_cast<std::size_t>(bucket) % ring_size;
      if (const std::uint64_t ahead = filled_[slot / 64] >> slot % 64; ahead != 0)
        return bucket + std::countr_zero(ahead);
    }
  }

  /// Moves the lowest bucket to the front.
  inline bool advance() {
    if (in_ring_ == 0 && beyond_.empty()) return false;
    const std::int64_t in_ring = in_ring_ > 0 ? next_filled_bucket() : last_bucket + 1;
    current_ = beyond_.empty() ? in_ring : std::min(in_ring, bucket_of(beyond_.top()));
    for (; !beyond_.empty() && bucket_of(beyond_.top()) == current_; beyond_.pop())
      front_.push(beyond_.top());
    if (current_ != in_ring) return true;

    const auto slot = static_cast<std::size_t>(current_) % ring_size;
    filled_[slot / 64] &= ~(std::uint64_t{1} << slot % 64);
    // The list runs from newest to oldest. Taken the other way, recent nodes of equal priority land on top.
    std::uint32_t oldest = none;
    for (std::uint32_t at = heads_[slot]; at != none;)
      at = std::exchange(waiting_[at].next, std::exchange(oldest, at));
    for (std::uint32_t at = oldest; at != none; --in_ring_) {
      front_.push(waiting_[at].item);
      at = std::exchange(waiting_[at].next, std::exchange(spare_, at));
    }
    return true;
  }

  StackQueue front_;
  MinHeap<OpenNode> beyond_;
  Vector<Waiting> waiting_;
  std::uint32_t spare_ = none;
  std::size_t in_ring_ = 0;
  std::int64_t current_ = -1;
  double buckets_per_cost_ = 1;
  std::array<std::uint64_t, ring_size / 64> filled_{};
  std::array<std::uint32_t, ring_size> heads_{};
};

} // namespace cairn
