/// Keeps a surface in step with the pieces that lie on it, chunk by chunk.
export module cairn.mesh:chunk_builder;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :figure;
import :level;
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

/// To deal a shape out to its chunks; and to build a chunk, unless it is crowded.
inline constexpr std::uint64_t work_per_shape = 20;
inline constexpr std::uint64_t work_per_chunk = 1000;

/// With enough to spare that a budget of one is enough for any usual chunk.
constexpr Budget work_for_chunks(std::uint64_t count) {
  constexpr std::uint64_t spare = 4;
  return count >= no_index ? Budget() : Budget((count + spare) * work_per_chunk);
}

/// What is left to do about the outlines.
struct GroundToLay {
  explicit GroundToLay(Memory memory) : parts(memory), walls(memory) {}

  bool united = false;
  Vector<PieceInRange> parts;
  Vector<Wall> walls;
  std::size_t walls_done = 0;
};

class Clipping;

/// It points into itself, so a copy of its builder begins it again.
struct PausedClipping {
  PausedClipping() = default;
  PausedClipping(const PausedClipping& /*other*/) {}
  PausedClipping(PausedClipping&&) = default;
  PausedClipping& operator=(PausedClipping other) {
    job = std::move(other.job);
    return *this;
  }

  Shared<Clipping> job;
};

class ChunkBuilder {
public:
  /// `margin` is how far obstacles grow. A chunk size of 0 makes one that only holds an imported chunk.
  ChunkBuilder(Memory memory, double chunk_size, double margin,
               const std::optional<LevelRules>& level = std::nullopt)
      : memory_(memory), margin_(margin), level_(level), surface_(memory, chunk_size), contents_(memory),
        dirty_(memory), strays_(memory) {}

  [[nodiscard]] inline const Surface& surface() const { return surface_; }
  [[nodiscard]] inline std::size_t dirty_count() const { return dirty_.size(); }

  /// With a chunk size of 0: the only chunk.
  void hold_imported(Shared<const Chunk> chunk);
  /// It comes first, and from then on there are chunks only where the outlines are. Returns whether it has
  /// ended.
  bool lay_ground(std::span<const Piece> outlines, GroundToLay& ground, Budget& budget);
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
  /// the same as a model's is shared with that. A crowded one counts as several, and may take several calls.
  /// Returns how many it had to build itself, counted in the same way.
  std::size_t build(std::uint64_t most, Models models, Vector<Rebuilt>& changed);
  /// For a level: does the larger part of building the first so many dirty chunks, on all the workers.
  void find_patches_on(Workers& workers, std::uint64_t most);

private:
  // In levels/chunks.cpp.
  void add_geometry(const Feature& feature);
  void remove_geometry(const Feature& feature);
  Draft draft_of_level(std::uint32_t slot, Budget& budget);

  Clipping& clipping();
  bool unite(std::span<const Piece> outlines, GroundToLay& ground, Budget& budget);
  std::optional<Draft> draft_of(std::uint32_t slot, Budget& budget);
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
  std::optional<LevelRules> level_;
  /// Of the outlines, if there are any.
  Rect ground_bounds_;
  Surface surface_;
  SharedArray<Shared<ChunkContents>> contents_;
  Vector<std::uint32_t> dirty_;
  /// Features that reach beyond the chunks.
  Vector<const Feature*> strays_;
  bool hides_new_ = false;
  /// Of the outlines, or of the first dirty chunk.
  PausedClipping clipping_;
};

} // namespace cairn::meshing
