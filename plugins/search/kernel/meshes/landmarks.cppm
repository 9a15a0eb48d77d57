/// True distances from a few vertices to all, which by the triangle inequality bound any other distance.
export module cairn.meshes.landmarks;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

/// A shape that crosses a wall moves it by rounding, and so may make a path this much shorter than the
/// ground's.
inline constexpr double ground_drift = 2 * tolerance_steps;

/// Lower bounds on what a path still costs.
struct Rest {
  double on_foot = 0;
  double by_link = infinity;

  [[nodiscard]] constexpr double least() const { return std::min(on_foot, by_link); }
};

/// Of the polygons and their numbering, which a mesh that is built anew need not repeat.
std::uint64_t fingerprint_of(const Surface& surface);

/// They lie on the largest island of one ground, and hold for every surface that lies within that.
class Landmarks {
public:
  static constexpr std::size_t count = 16;
  using Row = std::array<float, count>;

  /// Between which values each landmark's distance to some place lies.
  struct Range {
    Row least;
    Row most;
  };

  Landmarks(Surface ground, Memory memory);

  /// Returns whether they are ready. After that they never change.
  bool advance(Budget& budget);
  [[nodiscard]] inline std::size_t bytes() const {
    return rows_.size() * sizeof(Row) + index_.size() * sizeof(IndexEntry);
  }

  /// Of all the ground in a disc. Nothing if they do not reach all of it, or it is very large.
  [[nodiscard]] std::optional<Range> range_of(const Disc& disc) const;

  /// A vertex of any surface, by its slot and its number in that chunk, as the ground counts all of its own.
  /// `no_index` if it has none there.
  [[nodiscard]] inline std::uint32_t number_of(const Chunk& chunk, MeshRef vertex, Vec2 point) const {
    if (vertex.slot < first_row_.size() && ground_.built(vertex.slot).get() == &chunk)
      return first_row_[vertex.slot] + vertex.index;
    return index_[place_in_index(point)].row;
  }
  [[nodiscard]] inline const Row& row(std::uint32_t number) const { return rows_[number]; }

  /// No path from a place within those bounds to one in that range is shorter.
  [[nodiscard]] static inline double apart(const Row& least, const Row& most, const Range& other) {
    std::array<float, 4> lanes{};
    for (std::size_t i = 0; i < count; ++i)
      lanes[i % 4] = std::max(lanes[i % 4], std::max(least[i] - other.most[i], other.least[i] - most[i]));
    const float widest = std::max(std::max(lanes[0], lanes[1]), std::max(lanes[2], lanes[3]));
    return widest < unreached / 2 ? widest * (1 - rounding) - ground_drift : 0;
  }

  void save(ByteWriter& tables) const;
  /// Instead of `advance`, from what was saved for a ground with the same fingerprint.
  bool restore(ByteReader& tables);

private:
  static constexpr float unreached = std::numeric_limits<float>::max();
  /// Several times what single precision can lose.
  static constexpr float rounding = 1e-6F;

  class Placing;

  struct IndexEntry {
    Vec2 point;
    std::uint32_t row = no_index;
  };

  [[nodiscard]] inline std::size_t place_in_index(Vec2 point) const {
    const auto bits = [](double steps) {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(steps));
    };
    const std::size_t mask = index_.size() - 1;
    auto place = static_cast<std::size_t>(
                     (bits(point.x) * 0x9e3779b97f4a7c15U + bits(point.y) * 0xc2b2ae3d27d4eb4fU) >> 36U) &
                 mask;
    while (index_[place].row != no_index && index_[place].point != point) place = (place + 1) & mask;
    return place;
  }

  bool lay_out(Budget& budget);
  bool index_vertices(Budget& budget);
  void index_vertex(MeshRef leaving);

  Surface ground_;
  Vector<std::uint32_t> first_row_;
  Vector<Row> rows_;
  /// The corners by their points, but for those that lie by another part of the ground.
  Vector<IndexEntry> index_;
  std::uint32_t vertex_count_ = 0;
  std::uint32_t corner_count_ = 0;
  Stages layout_stages_;
  Stages index_stages_;
  Shared<Placing> placing_;
  bool placed_ = false;
};

/// Names a stage that calls `visit(slot, chunk)`, which returns its work, for each slot that is built.
template <class Visit>
Stages& for_each_chunk(Stages& stages, const Surface& surface, Visit visit) {
  return stages.repeat([&] { return surface.slot_count(); },
                       [&](std::size_t index) -> std::uint64_t {
                         const auto slot = static_cast<std::uint32_t>(index);
                         return 1 + (surface.built(slot) ? visit(slot, surface.chunk(slot)) : 0);
                       });
}

/// The slot of a vertex that is numbered through all chunks, and its number there.
inline MeshRef vertex_numbered(std::span<const std::uint32_t> first_numbers, std::size_t number) {
  const auto after = std::partition_point(first_numbers.begin(), first_numbers.end(),
                                          [&](std::uint32_t first) { return first <= number; });
  return {static_cast<std::uint32_t>(after - first_numbers.begin() - 1),
          static_cast<std::uint32_t>(number - after[-1])};
}

} // namespace cairn::meshes
