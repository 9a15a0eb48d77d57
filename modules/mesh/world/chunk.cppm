/// A square of a mesh, as convex polygons. It never changes once built, so meshes can share it.
export module cairn.mesh.world:chunk;

import cairn.core;
import cairn.std;
import :floor;
import :plane;

export namespace cairn::meshing {

/// Anticlockwise from the bottom, so that `side ^ 2` is the opposite one.
inline constexpr std::uint32_t chunk_sides = 4;

/// A stretch of a seam, by the coordinate that varies along it.
struct Span {
  double low;
  double high;
  /// On a mesh with storeys: its ground, and the other coordinate.
  const Floor* floor = nullptr;
  double line = 0;
};

/// Whether the edge runs along x or along y.
constexpr bool is_along_axis(Vec2 from, Vec2 to) { return (from.x == to.x) != (from.y == to.y); }
/// The side of a chunk that such an edge would lie on, as it runs anticlockwise round that.
std::uint32_t seam_side(Vec2 from, Vec2 to);
Span seam_span(Vec2 from, Vec2 to, const Floor* floor);
/// Where two stretches of one seam lead into each other, if anywhere. It has the floor of the first.
std::optional<Span> door_between(const Span& own, const Span& other, std::uint32_t side);

/// For each side, in order.
using SideSpans = std::array<std::span<const Span>, chunk_sides>;

/// Polygons that are not yet joined to the neighbouring chunks.
struct Draft {
  explicit Draft(Memory memory) : edges(memory), polygons(memory), floors(memory), openings(memory) {}

  struct Edge {
    Vec2 from;
    std::uint32_t twin;
    /// It lies on a seam, and nothing in this chunk blocks it.
    bool open;
  };
  struct Polygon {
    std::uint32_t edges_end;
    double cost;
    Tags tags = 0;
  };

  Vector<Edge> edges;
  Vector<Polygon> polygons;
  /// By polygon; none on a flat mesh.
  Vector<Shared<const Floor>> floors;
  /// The open edges, side by side.
  Vector<Span> openings;
  std::array<std::uint32_t, chunk_sides + 1> first_opening{};

  void list_openings();
  [[nodiscard]] inline std::span<const Span> openings_on(std::uint32_t side) const {
    return {openings.data() + first_opening[side], first_opening[side + 1] - first_opening[side]};
  }
};

} // namespace cairn::meshing

export namespace cairn {

class Chunk {
public:
  enum class Beyond : std::uint8_t { wall, polygon, dead_end, seam };
  /// Whether a shortest path can turn at a vertex. On a seam that depends on the neighbours.
  enum class Bend : std::uint8_t { never, corner, on_seam };

  /// It has its polygon on the left.
  struct Edge {
    Vec2 from;
    /// The same edge in the polygon beyond. Across a seam, the door's number times 4, plus the side.
    std::uint32_t twin;
    std::uint32_t polygon;
    /// Of `from`. Where obstacles touch, each gap between them has a vertex of its own.
    std::uint32_t vertex;
    Beyond beyond;
    Bend bend;
    /// Of its polygon.
    bool last;
    bool open : 1;
    /// `from` is only there to match a neighbour's vertex.
    bool borrowed : 1;

    /// Whether it leads to another polygon of the same chunk.
    [[nodiscard]] constexpr bool inner() const {
      return beyond == Beyond::polygon || beyond == Beyond::dead_end;
    }
  };

  struct Polygon {
    std::uint32_t first_edge;
    std::uint32_t edges_end;
    /// The connected part of this chunk that it belongs to.
    std::uint32_t region;
    /// For each unit of distance.
    double cost;
    /// Of this polygon and those before it.
    double area_so_far;
    /// Of all the areas that it lies in.
    Tags tags = 0;
  };

  /// The first and last edge of the fan of polygons round a vertex: at a corner, its two walls.
  struct Vertex {
    std::uint32_t leaving;
    std::uint32_t arriving;
  };

  /// Open edges become doors where `neighbours` are open too, and walls elsewhere.
  Chunk(const meshing::Draft& draft, const meshing::SideSpans& neighbours, Memory memory);

  [[nodiscard]] inline std::span<const Edge> edges() const { return edges_; }
  [[nodiscard]] inline std::span<const Polygon> polygons() const { return polygons_; }
  [[nodiscard]] inline std::span<const Vertex> vertices() const { return vertices_; }
  /// Null on a flat mesh.
  [[nodiscard]] inline const Floor* floor_of(std::uint32_t polygon) const {
    return floors_.empty() ? nullptr : floors_[polygon].get();
  }
  [[nodiscard]] inline std::uint32_t region_count() const { return region_count_; }
  [[nodiscard]] inline const Rect& bounds() const { return bounds_; }
  [[nodiscard]] inline double area() const { return polygons_.empty() ? 0 : polygons_.back().area_so_far; }

  [[nodiscard]] inline std::uint32_t next(std::uint32_t edge) const {
    return edges_[edge].last ? polygons_[edges_[edge].polygon].first_edge : edge + 1;
  }
  [[nodiscard]] inline std::uint32_t previous(std::uint32_t edge) const {
    return edge == 0 || edges_[edge - 1].last ? polygons_[edges_[edge].polygon].edges_end - 1 : edge - 1;
  }
  [[nodiscard]] inline Vec2 head(std::uint32_t edge) const { return edges_[next(edge)].from; }

  /// The edges that lead across a seam, in the same order as the neighbour's.
  [[nodiscard]] inline std::span<const std::uint32_t> doors(std::uint32_t side) const {
    return {doors_.data() + first_door_[side], first_door_[side + 1] - first_door_[side]};
  }
  [[nodiscard]] inline std::span<const meshing::Span> openings_on(std::uint32_t side) const {
    return {openings_.data() + first_opening_[side], first_opening_[side + 1] - first_opening_[side]};
  }
  /// Whether the doors on a side are those that such a neighbour calls for.
  [[nodiscard]] bool fits(std::uint32_t side, std::span<const meshing::Span> neighbour) const;
  [[nodiscard]] bool made_from(const meshing::Draft& draft) const;
  /// What it was made from.
  [[nodiscard]] meshing::Draft draft(Memory memory) const;

  /// The boundary is included.
  [[nodiscard]] bool contains(std::uint32_t polygon, Vec2 point) const;
  [[nodiscard]] Vec2 nearest_in(std::uint32_t polygon, Vec2 point) const;
  /// The mean of its vertices.
  [[nodiscard]] Vec2 centre(std::uint32_t polygon) const;
  [[nodiscard]] double area(std::uint32_t polygon) const;

  /// Visits at least the polygons that touch the box, some more than once, until `visit` returns true.
  template <class Visit>
  bool find_polygon(const Rect& box, Visit&& visit) const {
    if (!box.overlaps(bounds_)) return false;
    return find_bucket(box, [&](std::uint32_t bucket) {
      for (std::uint32_t at = first_in_bucket_[bucket]; at < first_in_bucket_[bucket + 1]; ++at)
        if (visit(bucketed_[at])) return true;
      return false;
    });
  }

private:
  template <class Visit>
  bool find_bucket(const Rect& box, Visit&& visit) const {
    const auto line = [&](Vec2 point, double Vec2::* axis) {
      const double scaled = (point.*axis - bounds_.low.*axis) * buckets_per_step_.*axis;
      return static_cast<std::uint32_t>(std::clamp(scaled, 0.0, buckets_across_ - 1.0));
    };
    const std::uint32_t left = line(box.low, &Vec2::x);
    const std::uint32_t right = line(box.high, &Vec2::x);
    for (std::uint32_t row = line(box.low, &Vec2::y), top = line(box.high, &Vec2::y); row <= top; ++row)
      for (std::uint32_t column = left; column <= right; ++column)
        if (visit(row * buckets_across_ + column)) return true;
    return false;
  }

  void copy_edges(const meshing::Draft& draft, const meshing::SideSpans& neighbours, Memory memory);
  void split_opening(Vec2 from, Vec2 to, const meshing::SideSpans& neighbours, Vector<meshing::Span>& doors);
  [[nodiscard]] meshing::Span span_of(std::uint32_t edge) const;
  void number_doors();
  void find_vertices();
  void find_regions(Memory memory);
  void fill_buckets();

  Vector<Edge> edges_;
  Vector<Polygon> polygons_;
  Vector<Shared<const Floor>> floors_;
  Vector<Vertex> vertices_;
  Vector<std::uint32_t> doors_;
  std::array<std::uint32_t, meshing::chunk_sides + 1> first_door_{};
  std::array<std::uint32_t, meshing::chunk_sides + 1> first_opening_;
  Vector<meshing::Span> openings_;
  Vector<std::uint32_t> first_in_bucket_;
  Vector<std::uint32_t> bucketed_;
  Rect bounds_;
  Vec2 buckets_per_step_;
  std::uint32_t buckets_across_ = 1;
  std::uint32_t region_count_ = 0;
};

} // namespace cairn
