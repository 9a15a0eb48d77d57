/// The walkable polygons of a mesh, as searches read them. Everything here is measured in steps.
export module cairn.mesh.world:surface;

import cairn.core;
import cairn.std;
import :chunk;
import :floor;
import :plane;

export namespace cairn {

/// The chunk (x, y) begins x and y chunk sizes from the origin.
struct ChunkKey {
  std::int32_t x = 0;
  std::int32_t y = 0;

  constexpr bool operator==(const ChunkKey&) const = default;
};

/// A quantised point and a polygon that contains it.
struct Spot {
  MeshRef polygon;
  Vec2 point;
};

/// The polygons that meet at a vertex with no wall between them, anticlockwise.
struct Fan {
  /// It leaves the vertex.
  MeshRef first;
  /// It arrives at the vertex. Unless the fan is closed, it and `first` are walls.
  MeshRef last;
  bool closed;
};

/// Gives each chunk a slot, which it keeps.
class ChunkLayout {
public:
  explicit ChunkLayout(Memory memory) : cells_(memory), table_(memory) {}

  [[nodiscard]] inline ChunkKey key(std::uint32_t slot) const { return cells_[slot].key; }
  [[nodiscard]] inline std::uint32_t neighbour(std::uint32_t slot, std::uint32_t side) const {
    return cells_[slot].neighbours[side];
  }
  [[nodiscard]] inline std::uint32_t find(ChunkKey key) const {
    return table_.empty() ? meshing::no_index : table_[place_of(key)];
  }
  /// The key is new.
  void add(ChunkKey key);

private:
  struct Cell {
    ChunkKey key;
    std::array<std::uint32_t, meshing::chunk_sides> neighbours;
  };

  [[nodiscard]] inline std::size_t place_of(ChunkKey key) const {
    const std::uint64_t both =
        std::uint64_t{static_cast<std::uint32_t>(key.x)} << 32U | static_cast<std::uint32_t>(key.y);
    const std::size_t mask = table_.size() - 1;
    auto place = static_cast<std::size_t>((both ^ both >> 15U) * 0x9e3779b97f4a7c15U >> 36U) & mask;
    while (table_[place] != meshing::no_index && cells_[table_[place]].key != key) place = (place + 1) & mask;
    return place;
  }

  Vector<Cell> cells_;
  Vector<std::uint32_t> table_;
};

class Surface {
public:
  /// With a chunk size of 0 there is at most one chunk, of any extent.
  Surface(Memory memory, double chunk_size)
      : memory_(memory), chunk_size_(chunk_size), layout_(share<ChunkLayout>(memory, memory)),
        chunks_(memory) {}

  [[nodiscard]] inline double chunk_size() const { return chunk_size_; }
  /// Of all chunks that it has held.
  [[nodiscard]] inline const Rect& bounds() const { return bounds_; }
  [[nodiscard]] inline const ChunkLayout& layout() const { return *layout_; }
  [[nodiscard]] inline std::uint32_t slot_count() const { return chunks_.size(); }
  [[nodiscard]] inline std::size_t polygon_count() const { return polygon_count_; }
  /// Null until the slot is first built.
  [[nodiscard]] inline const Shared<const Chunk>& built(std::uint32_t slot) const { return chunks_[slot]; }
  [[nodiscard]] inline const Chunk& chunk(std::uint32_t slot) const { return *chunks_[slot]; }
  [[nodiscard]] inline const Chunk::Edge& edge(MeshRef edge) const {
    return chunk(edge.slot).edges()[edge.index];
  }
  [[nodiscard]] inline const Chunk::Polygon& polygon(MeshRef polygon) const {
    return chunk(polygon.slot).polygons()[polygon.index];
  }

  [[nodiscard]] inline MeshRef owner(MeshRef of) const { return {of.slot, edge(of).polygon}; }
  /// `closed` is, here and below, the tags of the ground that counts as a wall.
  [[nodiscard]] inline bool is_closed(MeshRef of, Tags closed) const {
    return closed != 0 && (polygon(of).tags & closed) != 0;
  }

  /// Null on a flat mesh.
  [[nodiscard]] inline const Floor* floor_of(MeshRef polygon) const {
    return chunk(polygon.slot).floor_of(polygon.index);
  }
  [[nodiscard]] inline double height_at(const Spot& spot) const {
    const Floor* floor = floor_of(spot.polygon);
    return floor != nullptr ? floor->height_at(spot.point) : 0;
  }

  /// The reference may be from before a rebuild.
  [[nodiscard]] inline bool holds(MeshRef polygon, Vec2 point) const {
    return polygon.slot < slot_count() && built(polygon.slot) &&
           polygon.index < chunk(polygon.slot).polygons().size() &&
           chunk(polygon.slot).contains(polygon.index, point);
  }

  /// The key of the chunk that holds a point, which is first brought into range.
  [[nodiscard]] inline ChunkKey key_at(Vec2 point) const {
    const auto line = [&](double value) {
      return static_cast<std::int32_t>(
          std::floor(std::clamp(value, -4 * max_steps, 4 * max_steps) / chunk_size_));
    };
    return {line(point.x), line(point.y)};
  }
  [[nodiscard]] inline Rect frame(ChunkKey key) const {
    const Vec2 low{key.x * chunk_size_, key.y * chunk_size_};
    return {low, low + Vec2{chunk_size_, chunk_size_}};
  }

  std::uint32_t add_slot(ChunkKey key);
  void set_chunk(std::uint32_t slot, Shared<const Chunk> chunk);

  /// The same edge, in the polygon beyond. It must not be a wall.
  [[nodiscard]] inline MeshRef across(std::uint32_t slot, const Chunk::Edge& edge) const {
    if (edge.beyond != Chunk::Beyond::seam) return {slot, edge.twin};
    const std::uint32_t side = edge.twin % meshing::chunk_sides;
    const std::uint32_t beyond = layout_->neighbour(slot, side);
    return {beyond, chunk(beyond).doors(side ^ 2U)[edge.twin / meshing::chunk_sides]};
  }

  /// The fan at the vertex that an edge leaves. A closed one begins with the same edge, whichever is given.
  [[nodiscard]] Fan fan(MeshRef leaving) const;

  /// Visits the edges that leave a vertex, from the first of its fan.
  template <class Visit>
  inline void for_each_in_fan(MeshRef first, Visit&& visit) const {
    for (MeshRef leaving = first;;) {
      visit(leaving);
      const Chunk& own = chunk(leaving.slot);
      const Chunk::Edge& arriving = own.edges()[own.previous(leaving.index)];
      if (arriving.beyond == Chunk::Beyond::wall) return;
      leaving = across(leaving.slot, arriving);
      if (leaving == first) return;
    }
  }

  /// The same for the open polygons that lie together with the edge's own. Returns whether they go all round.
  template <class Visit>
  bool for_each_in_open_fan(MeshRef leaving, Tags closed, Visit&& visit) const {
    const auto is_open = [&](MeshRef border) {
      return edge(border).beyond != Chunk::Beyond::wall &&
             !is_closed(owner(across(border.slot, edge(border))), closed);
    };
    MeshRef first = leaving;
    while (is_open(first)) {
      first = across(first.slot, edge(first));
      first.index = chunk(first.slot).next(first.index);
      if (first == leaving) break;
    }
    for (MeshRef at = first;;) {
      visit(at);
      const MeshRef arriving{at.slot, chunk(at.slot).previous(at.index)};
      if (!is_open(arriving)) return false;
      at = across(at.slot, edge(arriving));
      if (at == first) return true;
    }
  }

  /// Visits every polygon that contains the spot's point and is not walled off from it.
  template <class Visit>
  void for_each_polygon_at(const Spot& spot, Visit&& visit, Tags closed = 0) const {
    if (is_closed(spot.polygon, closed)) return;
    const auto visit_owner = [&](MeshRef of) {
      if (!is_closed(owner(of), closed)) visit(owner(of));
    };
    const Chunk& own = chunk(spot.polygon.slot);
    const Chunk::Polygon& outline = own.polygons()[spot.polygon.index];
    for (std::uint32_t at = outline.first_edge; at < outline.edges_end; ++at)
      if (own.edges()[at].from == spot.point)
        return closed == 0 ? for_each_in_fan(fan({spot.polygon.slot, at}).first, visit_owner)
                           : (void)for_each_in_open_fan({spot.polygon.slot, at}, closed, visit_owner);
    visit(spot.polygon);
    for (std::uint32_t at = outline.first_edge; at < outline.edges_end; ++at) {
      const Chunk::Edge& border = own.edges()[at];
      if (border.beyond != Chunk::Beyond::wall && side(border.from, own.head(at), spot.point) == 0 &&
          dot(border.from - spot.point, own.head(at) - spot.point) < 0)
        visit_owner(across(spot.polygon.slot, border));
    }
  }

  /// Visits at least the slots whose chunks touch the box, until `visit` returns true.
  template <class Visit>
  bool find_slot(const Rect& box, Visit&& visit) const {
    if (chunk_size_ > 0) {
      const ChunkKey low = key_at(box.grown(1).low);
      const ChunkKey high = key_at(box.high);
      if ((high.x + 1.0 - low.x) * (high.y + 1.0 - low.y) <= 4.0 + slot_count()) {
        for (std::int32_t y = low.y; y <= high.y; ++y)
          for (std::int32_t x = low.x; x <= high.x; ++x)
            if (const std::uint32_t slot = layout_->find({x, y}); slot != meshing::no_index && visit(slot))
              return true;
        return false;
      }
    }
    for (std::uint32_t slot = 0; slot < slot_count(); ++slot)
      if (visit(slot)) return true;
    return false;
  }

  /// The spot at a point, or within the tolerance of it.
  [[nodiscard]] std::optional<Spot> locate(Vec2 point, Tags closed = 0) const;
  /// The same on the floor that fits best. Without a storey, on any.
  [[nodiscard]] std::optional<Spot> locate(Vec2 point, Tags closed,
                                           const std::optional<Storey>& storey) const;
  /// The point or, if rounding left it outside the polygon, one just inside.
  [[nodiscard]] Spot inside(MeshRef polygon, Vec2 point) const;
  /// The spot's point, or one so close by that `locate` cannot take it for the other side of a wall.
  [[nodiscard]] Vec2 unambiguous(const Spot& spot) const;

  struct Walk {
    Spot end;
    /// The direction of the wall that stopped it, which has the ground on its left; zero if it arrived.
    Vec2 wall;

    [[nodiscard]] constexpr bool arrived() const { return wall == Vec2{}; }
  };

  /// Goes straight until a wall is in the way. It slips past corners that it would cut within the tolerance.
  [[nodiscard]] Walk walk(const Spot& from, Vec2 to, Tags closed = 0) const;
  /// As `walk`. A point that lies exactly on a wall starts on the side that leads further.
  [[nodiscard]] std::optional<Walk> cast(Vec2 from, Vec2 to, Tags closed = 0) const;

  /// Where a straight line arrives, by its left and its right. Along a wall of no thickness they differ.
  using Ends = std::array<std::optional<Spot>, 2>;
  [[nodiscard]] Ends ends_of(Vec2 from, Vec2 to, Tags closed = 0) const;
  [[nodiscard]] Ends ends_of(const Ends& starts, Vec2 to, Tags closed = 0) const;

  /// Visits at least the polygons that touch the box, some more than once, until `visit` returns true.
  template <class Visit>
  bool find_polygon(const Rect& box, Visit&& visit) const {
    return find_slot(box, [&](std::uint32_t slot) {
      return built(slot) &&
             chunk(slot).find_polygon(box, [&](std::uint32_t index) { return visit(MeshRef{slot, index}); });
    });
  }

private:
  Memory memory_;
  double chunk_size_;
  Rect bounds_;
  Shared<ChunkLayout> layout_;
  SharedArray<Shared<const Chunk>> chunks_;
  std::size_t polygon_count_ = 0;
};

/// Finds the nearest spot within reach, by looking in ever larger circles. The surface must not change
/// meanwhile.
class NearestSpot {
public:
  NearestSpot(const Surface& surface, Vec2 point, double reach);
  /// Distances then count the rise too, at so many steps to the unit.
  void measure_from(double height, double steps_per_unit) {
    height_ = height;
    steps_per_unit_ = steps_per_unit;
  }

  /// Among the polygons that `accept` takes. Returns whether it has ended.
  template <class Accept>
  bool search(Budget& budget, Accept&& accept) {
    constexpr std::uint64_t looks_per_work = 2;
    for (; !ended_; widen()) {
      for (; next_ < slots_; ++next_) {
        if (budget.spent()) return false;
        const std::uint32_t slot = slot_at(next_);
        std::uint64_t looks = next_ % looks_per_work;
        if (slot != meshing::no_index && surface_.built(slot))
          surface_.chunk(slot).find_polygon(box_, [&](std::uint32_t polygon) {
            if (accept(MeshRef{slot, polygon})) consider({slot, polygon});
            ++looks;
            return false;
          });
        budget.spend((looks + 1) / looks_per_work);
      }
    }
    return true;
  }

  /// It has looked at nothing that is further off.
  [[nodiscard]] double distance_covered() const { return std::max(radius_, best_ ? std::sqrt(least_) : 0); }

  /// After `search`.
  [[nodiscard]] std::optional<Spot> spot() const {
    return best_ ? std::optional(surface_.inside(best_->polygon, best_->point)) : std::nullopt;
  }
  /// Both at once.
  template <class Accept>
  std::optional<Spot> find(Accept&& accept) {
    Budget unlimited;
    search(unlimited, accept);
    return spot();
  }

  static constexpr bool any_polygon(MeshRef /*polygon*/) { return true; }

private:
  void frame_circle();
  void widen();
  [[nodiscard]] std::uint32_t slot_at(std::uint32_t index) const;
  void consider(MeshRef polygon);

  const Surface& surface_;
  Vec2 point_;
  double height_ = 0;
  double steps_per_unit_ = 0;
  double reach_;
  double least_;
  std::optional<Spot> best_;
  bool ended_;
  double radius_ = 0;
  /// Holds what the circle covers of the surface. Its slots go by their keys, in rows from `low_`, or with no
  /// `columns_` are all that there are.
  Rect box_;
  ChunkKey low_;
  std::uint32_t columns_ = 0;
  std::uint32_t slots_ = 0;
  std::uint32_t next_ = 0;
};

} // namespace cairn
