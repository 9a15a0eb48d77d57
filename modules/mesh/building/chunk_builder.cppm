/// Keeps a surface in step with the pieces that lie on it, chunk by chunk.
module;
#include <cstddef>
#include <cstdint>
#include <span>

export module cairn.mesh:chunk_builder;

import cairn.core;
import :chunk;
import :figure;
import :plane;
import :scene;
import :shared;
import :surface;

export namespace cairn::meshing {

inline constexpr double max_chunks = 1U << 20U;

/// How many chunks of this size a box can touch.
constexpr double chunks_under(const Rect& box, double chunk_size) {
  return (box.size().x / chunk_size + 2) * (box.size().y / chunk_size + 2);
}

class ChunkBuilder {
public:
  /// `margin` is how far obstacles grow. A chunk size of 0 makes one that only holds an imported chunk.
  ChunkBuilder(Memory memory, double chunk_size, double margin)
      : memory_(memory), margin_(margin), surface_(memory, chunk_size), contents_(memory), dirty_(memory) {}

  [[nodiscard]] inline const Surface& surface() const { return surface_; }
  [[nodiscard]] inline Surface& surface() { return surface_; }
  [[nodiscard]] inline std::size_t dirty_count() const { return dirty_.size(); }

  /// Comes first. From then on there are chunks only where the outlines are.
  void set_outlines(std::span<const Piece> outlines);
  void add_region(const Rect& region);
  /// Regions that would make the same chunks again, in the same order.
  [[nodiscard]] Vector<Rect> regions() const;
  void add(const Feature& feature, std::uint32_t index);
  void remove(const Feature& feature, std::uint32_t index);

  struct Rebuilt {
    std::uint32_t slot;
    bool opened;
  };

  /// Builds up to `most` dirty chunks, the oldest first, and appends those that changed.
  void build(std::size_t most, Vector<Rebuilt>& changed);

private:
  template <class Place>
  void distribute(const Piece& piece, Place&& place);
  void place(const Piece& piece, std::uint32_t owner, bool opens);
  std::uint32_t slot_for(ChunkKey key);
  ChunkContents& touch(std::uint32_t slot, bool opens);
  void join(std::span<const Rebuilt> slots, std::span<const Draft> drafts);
  [[nodiscard]] SideSpans neighbours_of(std::uint32_t slot) const;

  Memory memory_;
  double margin_;
  /// Of the outlines, if there are any.
  Rect ground_bounds_;
  Surface surface_;
  SharedArray<Shared<ChunkContents>> contents_;
  Vector<std::uint32_t> dirty_;
};

} // namespace cairn::meshing
