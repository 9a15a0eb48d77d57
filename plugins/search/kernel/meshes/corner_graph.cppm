/// The graph whose edges join corners that see each other along a line tangent at both.
export module cairn.meshes.corner_graph;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

class CornerGraph {
public:
  static constexpr std::size_t most_edges = std::size_t{1} << 21U;

  struct Edge {
    CornerId to;
    std::uint32_t length;
  };

  CornerGraph(const Corners& corners, Memory memory)
      : corners_(corners), lookout_(memory), no_stops_(memory), pairs_(memory), first_edge_(memory),
        edges_(memory), depths_(memory), queue_(memory) {}

  /// Returns whether it has ended.
  bool advance(Budget& budget) {
    const std::size_t count = corners_.size();
    stages_.resume(budget).fill(first_edge_, count + 1, std::uint32_t{0}).until([&](Budget& slice) {
      return find_pairs(slice);
    });
    if (is_too_large()) return true;
    stages_.sweep(count, 32, [&](std::size_t at) { first_edge_[at + 1] += first_edge_[at]; })
        .fill(edges_, 2 * pairs_.size(), Edge{})
        .sweep(pairs_.size(), 8,
               [&](std::size_t at) {
                 const auto [first, second] = pairs_[at];
                 edges_[--first_edge_[first]].to = second;
                 edges_[--first_edge_[second]].to = first;
               })
        .fill(depths_, count, infinity)
        .repeat([&] { return count; }, [&](std::size_t at) { return measure_depth(at); })
        .repeat([&] { return count; },
                [&](std::size_t at) { return measure_edges(static_cast<CornerId>(at)); });
    return stages_.done();
  }

  [[nodiscard]] inline bool is_too_large() const { return pairs_.size() > most_edges; }
  [[nodiscard]] inline std::size_t edge_count() const { return edges_.size(); }
  /// Lengths are whole numbers of this, so that sums are exact and no path has 2^32.
  [[nodiscard]] inline double unit() const {
    return std::max({2 * deepest_, length(corners_.ground().bounds().size()), 1.0}) / 4e9;
  }
  [[nodiscard]] inline std::span<const Edge> edges_of(CornerId corner) const {
    return {edges_.data() + first_edge_[corner], edges_.data() + first_edge_[corner + 1U]};
  }

private:
  [[nodiscard]] double span(CornerId a, CornerId b) const {
    return distance(corners_[a].spot.point, corners_[b].spot.point);
  }

  bool find_pairs(Budget& budget) {
    for (; looked_from_ < corners_.size() && !is_too_large(); ++looked_from_) {
      const Corner& corner = corners_[looked_from_];
      if (!std::exchange(is_looking_, true))
        lookout_.start(corners_, corner.spot, {&no_stops_, &no_stops_}, true);
      if (!lookout_.run(budget)) return false;
      is_looking_ = false;
      budget.spend(2 + lookout_.corners_seen().size() / 4);
      for (const CornerId other : lookout_.corners_seen()) {
        if (other <= looked_from_ || !corner.is_tangent(corners_[other].spot.point - corner.spot.point))
          continue;
        pairs_.emplace_back(static_cast<CornerId>(looked_from_), other);
        ++first_edge_[looked_from_];
        ++first_edge_[other];
      }
    }
    return true;
  }

  /// One step of a breadth-first search. No path is longer than twice the depth of its tree.
  std::uint64_t measure_depth(std::size_t step) {
    if (step == queue_.size()) {
      while (depths_[next_root_] < infinity) ++next_root_;
      depths_[next_root_] = 0;
      queue_.push_back(next_root_);
    }
    const CornerId corner = queue_[step];
    deepest_ = std::max(deepest_, depths_[corner]);
    for (const Edge& edge : edges_of(corner)) {
      if (depths_[edge.to] < infinity) continue;
      depths_[edge.to] = depths_[corner] + span(corner, edge.to);
      queue_.push_back(edge.to);
    }
    return 1 + edges_of(corner).size() / 32;
  }

  std::uint64_t measure_edges(CornerId corner) {
    const double per_step = 1 / unit();
    for (std::uint32_t at = first_edge_[corner]; at < first_edge_[corner + 1U]; ++at)
      edges_[at].length =
          static_cast<std::uint32_t>(std::max(span(corner, edges_[at].to) * per_step + 0.5, 1.0));
    return 1 + edges_of(corner).size() / 16;
  }

  const Corners& corners_;
  Stages stages_;
  Lookout lookout_;
  Stops no_stops_;
  std::size_t looked_from_ = 0;
  bool is_looking_ = false;
  Vector<std::pair<CornerId, CornerId>> pairs_;
  Vector<std::uint32_t> first_edge_;
  Vector<Edge> edges_;
  Vector<double> depths_;
  Vector<CornerId> queue_;
  CornerId next_root_ = 0;
  double deepest_ = 0;
};

} // namespace cairn::meshes
