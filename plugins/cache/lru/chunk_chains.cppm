export module cairn.cache.chunk_chains;

import cairn.core;
import cairn.std;

export namespace cairn {

/// Arrays of any length, kept in equal chunks, so that one can replace another without allocating.
template <class Item>
class ChunkChains {
public:
  struct Chain {
    std::uint32_t first = none;
    std::uint32_t size = 0;
  };

  explicit ChunkChains(Memory memory) : chunks_(memory) {}

  Chain write(const Vector<Item>& items) {
    Chain chain{none, static_cast<std::uint32_t>(items.size())};
    for (std::size_t end = items.size(); end > 0;) {
      const std::size_t begin = (end - 1) / chunk_size * chunk_size;
      if (spare_ == none) {
        spare_ = static_cast<std::uint32_t>(chunks_.size());
        chunks_.emplace_back();
      }
      const std::uint32_t taken = spare_;
      Chunk& chunk = chunks_[taken];
      spare_ = chunk.next;
      std::copy(items.data() + begin, items.data() + end, chunk.items.data());
      chunk.next = chain.first;
      chain.first = taken;
      end = begin;
    }
    return chain;
  }

  void read(Chain chain, Vector<Item>& items) const {
    items.resize(chain.size);
    std::size_t done = 0;
    for (std::uint32_t at = chain.first; at != none; at = chunks_[at].next, done += chunk_size)
      std::copy_n(chunks_[at].items.data(), std::min<std::size_t>(chunk_size, chain.size - done),
                  items.data() + done);
  }

  void release(Chain chain) {
    while (chain.first != none) {
      const std::uint32_t next = chunks_[chain.first].next;
      chunks_[chain.first].next = spare_;
      spare_ = chain.first;
      chain.first = next;
    }
  }

private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::size_t chunk_size = 124 / sizeof(Item);

  struct Chunk {
    std::array<Item, chunk_size> items{};
    std::uint32_t next = none;
  };

  Vector<Chunk> chunks_;
  std::uint32_t spare_ = none;
};

} // namespace cairn
