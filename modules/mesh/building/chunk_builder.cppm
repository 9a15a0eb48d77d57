/// Keeps a surface in step with the pieces that lie on it, chunk by chunk.
export module cairn.mesh:chunk_builder;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :figure;
import :scene;

export namespace cairn::meshing {

inline constexpr double max_chunks = 1U << 20U;

/// How many chunks of this size a box can touch.
constexpr double chunks_under(const Rect& box, double chunk_size) {
  return (box.size().x / chunk_size + 2) * (box.size().y / chunk_size + 2);
}

/// A piece, and the chunks that it may touch.
struct PieceInRange {
  Piece piece;
  ChunkKey low;
  ChunkKey high;
};

/// What is left to do about the outlines.
struct GroundToLay {
  Vector<PieceInRange> parts;
  Vector<Wall> walls;
  std::size_t walls_done = 0;
};

class ChunkBuilder {
public:
  /// `margin` is how far obstacles grow. A chunk size of 0 makes one that only holds an imported chunk.
  ChunkBuilder(Memory memory, double chunk_size, double margin)
      : memory_(memory), margin_(margin), surface_(memory, chunk_size), contents_(memory), dirty_(memory),
        strays_(memory) {}

  [[nodiscard]] inline const Surface& surface() const { return surface_; }
  [[nodiscard]] inline std::size_t dirty_count() const { return dirty_.size(); }

  /// With a chunk size of 0: the only chunk.
  void hold_imported(Shared<const Chunk> chunk);
  /// These two come first. From then on there are chunks only where the outlines are.
  [[nodiscard]] GroundToLay set_outlines(std::span<const Piece> outlines);
  /// Returns whether it has ended. A unit of the budget is about one shape.
  bool lay_ground(GroundToLay& ground, Budget& budget);
  void add_region(const Rect& region);
  /// Regions that would make the same chunks again, in the same order. Hidden ones are left out.
  [[nodiscard]] Vector<Rect> regions() const;
  void add(const Feature& feature);
  void remove(const Feature& feature);
  /// Every chunk, and each that is made later, is then empty until it is revealed.
  void hide_all();
  void reveal(const Rect& box);

  /// Appends at least the features that touch the box, permanent ones apart, some more than once. It passes
  /// over chunks whose contents it shares with `except`.
  void find_features(const Rect& box, const ChunkBuilder* except, Vector<const Feature*>& found) const;

  using Models = std::span<const ChunkBuilder* const>;

  struct Rebuilt {
    std::uint32_t slot;
    bool opened;
  };

  /// Builds up to `most` dirty chunks, the oldest first, and appends those that changed. A chunk that holds
  /// the same as a model's is shared with that. Returns how many it had to build itself.
  std::size_t build(std::size_t most, Models models, Vector<Rebuilt>& changed);

private:
  template <class Place>
  bool distribute(const Piece& piece, Place&& place);
  bool place(const Piece& piece, const Feature* owner, bool opens);
  std::uint32_t slot_for(ChunkKey key);
  ChunkContents& touch(std::uint32_t slot, bool opens);
  void join(std::span<const Rebuilt> slots, std::span<const Draft> drafts, Models models);
  [[nodiscard]] std::uint32_t slot_in(const ChunkBuilder& other, std::uint32_t slot) const;
  const Chunk* take_contents_from(Models models, std::uint32_t slot);
  void set_chunk(std::uint32_t slot, const Draft& draft, const SideSpans& neighbours, Models models);
  [[nodiscard]] SideSpans neighbours_of(std::uint32_t slot) const;

  Memory memory_;
  double margin_;
  /// Of the outlines, if there are any.
  Rect ground_bounds_;
  Surface surface_;
  SharedArray<Shared<ChunkContents>> contents_;
  Vector<std::uint32_t> dirty_;
  /// Features that reach beyond the chunks.
  Vector<const Feature*> strays_;
  bool hides_new_ = false;
};

} // namespace cairn::meshing
