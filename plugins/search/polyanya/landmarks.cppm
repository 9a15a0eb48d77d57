/// True distances from a few vertices to all, which by the triangle inequality bound any other distance.
export module cairn.polyanya:landmarks;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :sweep;

export namespace cairn::polyanya {

/// They hold for one version of the mesh, and for its largest island.
class Landmarks {
public:
  static constexpr std::size_t count = 16;
  using Row = std::array<float, count>;

  /// Between which values each landmark's distance to a goal lies.
  struct Target {
    Row least;
    Row most;
  };

  explicit Landmarks(const MeshWorld& mesh, Memory memory)
      : mesh_(mesh), memory_(memory), first_row_(memory), rows_(memory), island_sizes_(memory) {}

  [[nodiscard]] inline bool ready() const { return version_ == mesh_.version() && placed_ == count; }
  [[nodiscard]] inline std::size_t placed() const { return version_ == mesh_.version() ? placed_ : 0; }
  [[nodiscard]] inline std::size_t bytes() const { return rows_.size() * sizeof(Row); }

  bool prepare(Budget& budget) {
    // On a mesh that is rebuilt every frame, a frame's slice of work would only be thrown away.
    const bool settled = std::exchange(last_asked_, mesh_.version()) == mesh_.version();
    if (version_ != mesh_.version() && !settled && !budget.unlimited()) return false;
    if (version_ != mesh_.version()) begin();
    if (placed_ == count) return true;
    if (!lay_out(budget)) return false;
    while (placed_ < count && flood_from_source(budget)) {
      flood_stages_ = {};
      if (!std::exchange(scouting_, false)) ++placed_;
    }
    if (placed_ == count) flood_ = nullptr;
    return ready();
  }

  /// Nothing if the landmarks do not reach the goal.
  [[nodiscard]] std::optional<Target> target(const Spot& goal) const {
    const Surface& surface = mesh_.surface();
    const Chunk::Polygon& polygon = surface.polygon(goal.polygon);
    Target target{};
    target.most.fill(unreached);
    for (std::uint32_t edge = polygon.first_edge; edge < polygon.edges_end; ++edge) {
      const MeshRef first = surface.fan({goal.polygon.slot, edge}).first;
      const Row& row = rows_[first_row_[first.slot] + surface.edge(first).vertex];
      const auto gap = static_cast<float>(distance(surface.edge(first).from, goal.point));
      for (std::size_t i = 0; i < count; ++i) {
        if (row[i] == unreached) return std::nullopt;
        target.least[i] = std::max(target.least[i], row[i] * (1 - rounding) - gap * (1 + rounding));
        target.most[i] = std::min(target.most[i], (row[i] + gap) * (1 + rounding));
      }
    }
    return target;
  }

  [[nodiscard]] inline double bound(const Target& target, std::uint32_t slot, std::uint32_t vertex) const {
    const Row& row = rows_[first_row_[slot] + vertex];
    std::array<float, 4> lanes{};
    for (std::size_t i = 0; i < count; ++i)
      lanes[i % 4] = std::max(lanes[i % 4], std::max(row[i] - target.most[i], target.least[i] - row[i]));
    const float most = std::max(std::max(lanes[0], lanes[1]), std::max(lanes[2], lanes[3]));
    return most < unreached / 2 ? most * (1 - rounding) : 0;
  }

  void save(ByteWriter& tables) const {
    if (!ready()) return;
    tables.put_text(table_name);
    tables.put<std::uint64_t>(fingerprint());
    for (const Row& row : rows_)
      for (const float value : row) tables.put<float>(value);
  }

  void restore(ByteReader& tables) {
    if (tables.take_text() != table_name) return;
    if (tables.take<std::uint64_t>() != fingerprint()) {
      // The rows are for other polygons, such as an earlier release made of the same shapes.
      Budget unlimited;
      prepare(unlimited);
      return;
    }
    begin();
    Budget unlimited;
    lay_out(unlimited);
    if (placed_ == count || !tables.holds(rows_.size(), sizeof(Row))) return;
    for (Row& row : rows_)
      for (float& value : row) value = tables.take<float>();
    placed_ = count;
    flood_ = nullptr;
  }

private:
  static constexpr std::string_view table_name = "polyanya landmarks 1";
  static constexpr float unreached = std::numeric_limits<float>::max();
  /// Several times what single precision can lose.
  static constexpr float rounding = 1e-6F;

  struct FloodGuide {
    static constexpr bool sees_all = true;
    static constexpr bool traced = false;
    Landmarks* landmarks = nullptr;

    static constexpr bool leads_to_goal(MeshRef /*edge*/) { return true; }
    static constexpr double bound(std::uint32_t /*slot*/, std::uint32_t /*vertex*/, Vec2 /*point*/) {
      return 0;
    }
    static inline double bound(Vec2 /*root*/, Vec2 /*right*/, Vec2 /*left*/, Vec2 from, Vec2 to) {
      return length(nearest_on_segment(from, to, {}));
    }
    inline void seen(std::uint32_t slot, std::uint32_t vertex, double cost) const {
      float& known = landmarks->rows_[landmarks->first_row_[slot] + vertex][landmarks->placed_];
      known = std::min(known, static_cast<float>(cost));
    }
  };

  void begin() {
    version_ = mesh_.version();
    layout_stages_ = flood_stages_ = {};
    islands_ = make<Islands>(memory_, memory_);
    island_sizes_.clear();
    first_row_.clear();
    rows_.clear();
    placed_ = 0;
    largest_island_ = vertex_count_ = 0;
    scouting_ = true;
    flood_guide_.landmarks = this;
    flood_ = make<Sweep<FloodGuide>>(memory_, memory_);
  }

  /// Calls `visit(slot, chunk)`, which returns its work, for each slot that is built.
  template <class Visit>
  void for_each_chunk(Stages& stages, Visit visit) {
    const Surface& surface = mesh_.surface();
    stages.repeat([&] { return surface.slot_count(); },
                  [&](std::size_t index) -> std::uint64_t {
                    const auto slot = static_cast<std::uint32_t>(index);
                    return 1 + (surface.built(slot) ? visit(slot, surface.chunk(slot)) : 0);
                  });
  }

  /// Gives each vertex a blank row, and takes a first source on the largest island.
  bool lay_out(Budget& budget) {
    const Surface& surface = mesh_.surface();
    layout_stages_.resume(budget)
        .until([&](Budget& slice) { return islands_->advance(surface, {}, slice); })
        .fill(first_row_, surface.slot_count(), std::uint32_t{0});
    layout_stages_.fill(island_sizes_, islands_->limit(), std::uint32_t{0});
    for_each_chunk(layout_stages_, [&](std::uint32_t slot, const Chunk& chunk) {
      first_row_[slot] = std::exchange(vertex_count_, vertex_count_ + count_of(chunk.vertices()));
      for (MeshRef polygon{slot, 0}; polygon.index < chunk.polygons().size(); ++polygon.index) {
        if (++island_sizes_[islands_->of(surface, polygon)] <= largest_island_) continue;
        ++largest_island_;
        source_ = {polygon, surface.edge({slot, surface.polygon(polygon).first_edge}).from};
      }
      return chunk.polygons().size() / 2;
    });
    Row blank;
    blank.fill(unreached);
    layout_stages_.fill(rows_, vertex_count_, blank).once([&] { placed_ = vertex_count_ == 0 ? count : 0; });
    return layout_stages_.done();
  }

  /// The next source is the vertex furthest from all so far. The first flood only finds the island's rim.
  bool flood_from_source(Budget& budget) {
    flood_stages_.resume(budget)
        .until([&](Budget& /*slice*/) {
          flood_->reserve(vertex_count_);
          flood_->start(mesh_.surface(), source_, flood_guide_, infinity);
          furthest_ = -1;
          return true;
        })
        .until([&](Budget& slice) { return flood_->run(slice); });
    for_each_chunk(flood_stages_, [&](std::uint32_t slot, const Chunk& chunk) {
      for (std::uint32_t vertex = 0; vertex < chunk.vertices().size(); ++vertex) {
        Row& row = rows_[first_row_[slot] + vertex];
        const float nearest = *std::min_element(row.begin(), row.end());
        if (scouting_) row[0] = unreached;
        if (nearest == unreached || nearest <= furthest_) continue;
        furthest_ = nearest;
        const Chunk::Edge& leaving = chunk.edges()[chunk.vertices()[vertex].leaving];
        source_ = {{slot, leaving.polygon}, leaving.from};
      }
      return chunk.vertices().size() / 3;
    });
    return flood_stages_.done();
  }

  /// Of the polygons and their numbering, which a mesh that is built anew need not repeat.
  [[nodiscard]] std::uint64_t fingerprint() const {
    const Surface& surface = mesh_.surface();
    std::uint64_t state = 0;
    for (std::uint32_t slot = 0; slot < surface.slot_count(); ++slot)
      for (std::uint32_t at = 0; surface.built(slot) && at < surface.chunk(slot).edges().size(); ++at) {
        const Chunk::Edge& edge = surface.edge({slot, at});
        std::array<std::uint64_t, 3> words{0, 0, std::uint64_t{edge.vertex} << 32U | edge.twin};
        std::memcpy(words.data(), &edge.from, sizeof edge.from);
        for (const std::uint64_t word : words) state = (state ^ state >> 29U ^ word) * 0x9e3779b97f4a7c15U;
      }
    return state;
  }

  const MeshWorld& mesh_;
  Memory memory_;
  std::uint64_t version_ = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t last_asked_ = version_;
  Vector<std::uint32_t> first_row_;
  Vector<Row> rows_;
  std::size_t placed_ = 0;
  bool scouting_ = false;
  Stages layout_stages_;
  Stages flood_stages_;
  Owned<Islands> islands_;
  Vector<std::uint32_t> island_sizes_;
  std::uint32_t largest_island_ = 0;
  std::uint32_t vertex_count_ = 0;
  float furthest_ = 0;
  Spot source_;
  FloodGuide flood_guide_;
  Owned<Sweep<FloodGuide>> flood_;
};

} // namespace cairn::polyanya
