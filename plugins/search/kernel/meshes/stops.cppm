/// The points that a search of a mesh looks out for, and the line that it finds between them.
export module cairn.meshes.stops;

import cairn.core;
import cairn.mesh.world;
import cairn.std;

export namespace cairn::meshes {

using meshing::count_of;
using meshing::no_index;

/// A point of a route, after its start.
struct Waypoint {
  Vec2 point;
  /// The passage that leads to it, unless it is walked to.
  std::uint32_t passage = no_index;
};

/// Whether a direction lies anticlockwise from `right` to `left`. Zero means all directions.
constexpr bool is_between(Vec2 right, Vec2 left, Vec2 direction) {
  return turn(right, direction) >= 0 && turn(left, direction) <= 0;
}

/// Whether ground spans more than half a turn, anticlockwise from one wall to the other.
constexpr bool is_reflex(Vec2 first_wall, Vec2 last_wall) {
  const double bend = turn(first_wall, last_wall);
  return bend < 0 || (bend == 0 && dot(first_wall, last_wall) > 0);
}

/// Goals, or the ends of links, by the polygons that hold them.
class Stops {
public:
  struct Stop {
    MeshRef polygon;
    Vec2 point;
    std::uint32_t id;
  };

  explicit Stops(Memory memory) : stops_(memory), bits_(1, 0, memory) {}

  /// `spot_of(id)` gives each in turn.
  template <class SpotOf>
  void assign(const Surface& surface, std::size_t count, SpotOf spot_of, Tags closed = 0) {
    constexpr std::size_t words_per_stop = 4;
    std::size_t words = 1;
    while (words < words_per_stop * count) words *= 2;
    bits_.assign(words, 0);
    mask_ = static_cast<std::uint32_t>(64 * words - 1);
    stops_.clear();
    for (std::uint32_t id = 0; id < count; ++id) {
      const Spot spot = spot_of(id);
      surface.for_each_polygon_at(
          spot, [&](MeshRef polygon) { add(surface, {polygon, spot.point, id}); }, closed);
    }
    std::sort(stops_.begin(), stops_.end(), [](const Stop& a, const Stop& b) {
      return a.polygon != b.polygon ? a.polygon < b.polygon : a.id < b.id;
    });
  }

  /// False only if the dead end that is entered by this edge holds none.
  [[nodiscard]] inline bool may_lie_beyond(MeshRef entry) const {
    return is_marked({entry.slot, ~entry.index});
  }

  template <class Visit>
  [[gnu::always_inline]] inline void for_each_in(MeshRef polygon, Visit&& visit) const {
    if (!is_marked(polygon)) return;
    for (auto stop = first_in(polygon); stop != stops_.end() && stop->polygon == polygon; ++stop)
      visit(*stop);
  }

private:
  [[nodiscard]] Vector<Stop>::const_iterator first_in(MeshRef polygon) const {
    return std::partition_point(stops_.begin(), stops_.end(),
                                [&](const Stop& stop) { return stop.polygon < polygon; });
  }

  void add(const Surface& surface, const Stop& stop) {
    stops_.push_back(stop);
    mark(stop.polygon);
    const Chunk& chunk = surface.chunk(stop.polygon.slot);
    for (std::uint32_t edge = surface.polygon(stop.polygon).first_edge; edge != no_index;) {
      const Chunk::Edge& out = chunk.edges()[edge];
      if (out.inner() && chunk.edges()[out.twin].beyond == Chunk::Beyond::dead_end) {
        mark({stop.polygon.slot, ~edge});
        edge = chunk.polygons()[chunk.edges()[out.twin].polygon].first_edge;
      } else {
        edge = out.last ? no_index : edge + 1;
      }
    }
  }

  [[nodiscard]] inline std::uint32_t bit_of(MeshRef key) const {
    return (key.slot * 0x9e3779b1U + key.index) & mask_;
  }
  inline void mark(MeshRef key) { bits_[bit_of(key) / 64] |= std::uint64_t{1} << bit_of(key) % 64; }
  [[nodiscard]] inline bool is_marked(MeshRef key) const {
    return (bits_[bit_of(key) / 64] >> bit_of(key) % 64 & 1U) != 0;
  }

  Vector<Stop> stops_;
  /// A Bloom filter of their polygons, and of the edges that lead into their dead ends.
  Vector<std::uint64_t> bits_;
  std::uint32_t mask_ = 0;
};

} // namespace cairn::meshes
