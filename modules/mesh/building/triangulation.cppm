export module cairn.mesh.triangulation;

import cairn.core;
import cairn.mesh;
import cairn.mesh.exact;
import cairn.std;

export namespace cairn::meshing {

/// A constrained Delaunay triangulation of a rectangle. Half-edges `e` and `e ^ 1` are twins, each with
/// its face on the left, and they keep their numbers when they are flipped.
class Triangulation {
public:
  using Index = std::uint32_t;
  /// A half-edge whose face is the outside.
  static constexpr Index outside_edge = 1;

  explicit Triangulation(Memory memory)
      : edges_(memory), leaving_(memory), order_(memory), suspects_(memory), crossing_(memory) {}

  /// The points are sorted, include the corners of their bounding box, and outlive the triangulation.
  void reset(Stages& stages, std::span<const Point> points) {
    // Coarse rounds first, each along a space-filling curve, keep both the walks and the flips short.
    stages.fill(leaving_, points.size(), no_index)
        .once([&] { start_with_frame(points); })
        .sweep(points.size(), 8,
               [&](std::size_t vertex) {
                 order_.emplace_back(interleave(points[vertex] - points[0]), static_cast<Index>(vertex));
               })
        .sort(order_);
    for (std::size_t stride = 4096; stride > 0; stride /= 8)
      stages.sweep((points.size() + stride - 1) / stride, 1, [&](std::size_t step) {
        if (const Index vertex = order_[step * stride].second; leaving_[vertex] == no_index)
          latest_ = insert(vertex, latest_);
        stages.spend(take_work());
      });
  }

  /// Of the walks and flips since it was last asked.
  inline std::uint64_t take_work() {
    constexpr std::uint64_t tests_per_work = 6;
    return std::exchange(tests_, tests_ % tests_per_work) / tests_per_work;
  }

  /// Fixes an edge from `from` towards `to`, and returns it. It ends at the first vertex on the way.
  Index constrain(Index from, Index to) {
    Index edge = leaving_[from];
    for (;; edge = previous(edge) ^ 1U, ++tests_) {
      const std::int64_t bend = orient(points_[from], head(edge), points_[to]);
      if (bend == 0 && inner(head(edge) - points_[from], points_[to] - points_[from]) > 0) break;
      if (bend > 0 && !outside(edge) && orient(points_[from], tail(previous(edge)), points_[to]) < 0) {
        edge = clear_way(from, to, next(edge));
        break;
      }
    }
    edges_[edge].fixed = edges_[edge ^ 1U].fixed = true;
    restore_delaunay();
    return edge;
  }

  /// Joins the two faces of an edge, if the result is convex. There can be no more constraints after this.
  bool dissolve(Index edge) {
    const Index twin = edge ^ 1U;
    if (!is_convex_corner(tail(previous(edge)), tail(edge), head(next(twin))) ||
        !is_convex_corner(tail(previous(twin)), tail(twin), head(next(edge))))
      return false;
    chain(previous(edge), next(twin));
    chain(previous(twin), next(edge));
    return true;
  }

  [[nodiscard]] inline Index size() const { return count_of(edges_); }
  [[nodiscard]] inline Index next(Index edge) const { return edges_[edge].next; }
  [[nodiscard]] inline Index previous(Index edge) const { return edges_[edge].previous; }
  [[nodiscard]] inline Index origin(Index edge) const { return edges_[edge].origin; }
  [[nodiscard]] inline bool outside(Index edge) const { return edges_[edge].outside; }
  [[nodiscard]] inline Point tail(Index edge) const { return points_[origin(edge)]; }
  [[nodiscard]] inline Point head(Index edge) const { return tail(edge ^ 1U); }

private:
  struct HalfEdge {
    Index origin;
    Index next = no_index;
    Index previous = no_index;
    bool outside = false;
    bool fixed = false;
  };

  static constexpr std::uint64_t spread(std::int64_t coordinate) {
    auto bits = static_cast<std::uint64_t>(coordinate);
    bits = (bits | bits << 16U) & 0x0000ffff0000ffffU;
    bits = (bits | bits << 8U) & 0x00ff00ff00ff00ffU;
    bits = (bits | bits << 4U) & 0x0f0f0f0f0f0f0f0fU;
    bits = (bits | bits << 2U) & 0x3333333333333333U;
    return (bits | bits << 1U) & 0x5555555555555555U;
  }
  static constexpr std::uint64_t interleave(Point point) { return spread(point.x) | spread(point.y) << 1U; }

  inline Index add_edge(Index from, Index to) {
    leaving_[from] = size();
    edges_.push_back({from});
    leaving_[to] = size();
    edges_.push_back({to});
    return size() - 2;
  }

  inline void chain(Index edge, Index following) {
    edges_[edge].next = following;
    edges_[following].previous = edge;
  }

  inline void make_face(Index a, Index b, Index c) {
    chain(a, b);
    chain(b, c);
    chain(c, a);
  }

  /// Splits a face by an edge between the origins of two of its half-edges.
  inline void connect(Index from, Index to) {
    const Index edge = add_edge(origin(from), origin(to));
    const Index before_to = previous(to);
    chain(previous(from), edge);
    chain(edge, to);
    chain(before_to, edge ^ 1U);
    chain(edge ^ 1U, from);
  }

  void start_with_frame(std::span<const Point> points) {
    points_ = points;
    edges_.clear();
    edges_.reserve(6 * points.size());
    order_.clear();
    order_.reserve(points.size());
    latest_ = 0;
    const Point low = points_.front();
    const Point high = points_.back();
    const auto index_of = [&](Point point) {
      return static_cast<Index>(std::lower_bound(points_.begin(), points_.end(), point) - points_.begin());
    };
    const Index corners[] = {0, index_of({high.x, low.y}), index_of(high), index_of({low.x, high.y})};
    for (Index i = 0; i < 4; ++i) add_edge(corners[i], corners[(i + 1) % 4]);
    for (Index edge = 0; edge < 8; edge += 2) {
      chain(edge, (edge + 2) % 8);
      chain((edge + 3) % 8, edge + 1);
      edges_[edge + 1].outside = true;
    }
    connect(0, 4);
  }

  /// Returns an inner half-edge near the new vertex.
  Index insert(Index vertex, Index edge) {
    const Point point = points_[vertex];
    Index on_edge = no_index;
    for (int passed = 0; passed < 3; ++passed, edge = next(edge)) {
      const std::int64_t offset = orient(tail(edge), head(edge), point);
      if (offset == 0) on_edge = edge;
      if (offset >= 0) continue;
      ++tests_;
      edge ^= 1U;
      passed = 0;
      on_edge = no_index;
    }
    if (on_edge == no_index)
      split_face(edge, vertex);
    else
      split_edge(on_edge, vertex);
    restore_delaunay();
    return outside(leaving_[vertex]) ? leaving_[vertex] ^ 1U : leaving_[vertex];
  }

  void split_face(Index a, Index vertex) {
    const Index b = next(a);
    const Index c = next(b);
    const Index to_a = add_edge(vertex, origin(a));
    const Index to_b = add_edge(vertex, origin(b));
    const Index to_c = add_edge(vertex, origin(c));
    make_face(to_a, a, to_b ^ 1U);
    make_face(to_b, b, to_c ^ 1U);
    make_face(to_c, c, to_a ^ 1U);
    for (const Index edge : {a, b, c}) suspects_.push_back(edge);
  }

  void split_edge(Index edge, Index vertex) {
    const Index twin = edge ^ 1U;
    const Index rest = add_edge(vertex, origin(twin));
    edges_[twin].origin = vertex;
    edges_[rest ^ 1U].outside = outside(twin);
    chain(rest, next(edge));
    chain(edge, rest);
    chain(previous(twin), rest ^ 1U);
    chain(rest ^ 1U, twin);
    for (const Index from : {rest, twin}) {
      if (outside(from)) continue;
      suspects_.push_back(next(from));
      suspects_.push_back(next(next(from)));
      connect(from, next(next(from)));
    }
  }

  inline void flip(Index edge) {
    const Index twin = edge ^ 1U;
    const Index a = next(edge);
    const Index b = next(a);
    const Index c = next(twin);
    const Index d = next(c);
    leaving_[origin(edge)] = c;
    leaving_[origin(twin)] = a;
    edges_[edge].origin = origin(d);
    edges_[twin].origin = origin(b);
    make_face(edge, b, c);
    make_face(twin, d, a);
  }

  void restore_delaunay() {
    for (; !suspects_.empty(); ++tests_) {
      const Index edge = suspects_.back();
      const Index twin = edge ^ 1U;
      suspects_.pop_back();
      if (edges_[edge].fixed || outside(edge) || outside(twin) ||
          !in_circle(tail(edge), head(edge), tail(previous(edge)), tail(previous(twin))))
        continue;
      for (const Index around : {next(edge), previous(edge), next(twin), previous(twin)})
        suspects_.push_back(around);
      flip(edge);
    }
  }

  /// Flips away the edges that cross the line, beginning with `edge`, and returns the one that lies on it.
  Index clear_way(Index from, Index to, Index edge) {
    const auto offset = [&](Point point) { return orient(points_[from], points_[to], point); };
    crossing_.clear();
    for (std::int64_t beyond = 1; beyond != 0;) {
      crossing_.push_back(edge);
      beyond = offset(tail(previous(edge ^ 1U)));
      edge = beyond > 0 ? next(edge ^ 1U) : previous(edge ^ 1U);
    }
    Index along = no_index;
    for (std::size_t i = 0; i < crossing_.size(); ++i, ++tests_) {
      edge = crossing_[i];
      const Point left = tail(previous(edge));
      const Point right = tail(previous(edge ^ 1U));
      if (opposite_signs(orient(left, right, tail(edge)), orient(left, right, head(edge)))) flip(edge);
      if (opposite_signs(offset(tail(edge)), offset(head(edge)))) {
        crossing_.push_back(edge);
        continue;
      }
      suspects_.push_back(edge);
      if (offset(tail(edge)) == 0 && offset(head(edge)) == 0) along = origin(edge) == from ? edge : edge ^ 1U;
    }
    return along;
  }

  std::span<const Point> points_;
  Vector<HalfEdge> edges_;
  Vector<Index> leaving_;
  Vector<std::pair<std::uint64_t, Index>> order_;
  Vector<Index> suspects_;
  Vector<Index> crossing_;
  /// Beside the vertex that was inserted last.
  Index latest_ = 0;
  std::uint64_t tests_ = 0;
};

} // namespace cairn::meshing
