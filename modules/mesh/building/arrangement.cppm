/// Pieces laid over each other, as triangles that each lie wholly inside or outside every piece.
export module cairn.mesh.arrangement;

import cairn.core;
import cairn.mesh;
import cairn.mesh.exact;
import cairn.mesh.noding;
import cairn.mesh.triangulation;
import cairn.std;

export namespace cairn::meshing {

/// It keeps its memory between runs.
class Arrangement {
public:
  using Index = Triangulation::Index;

  explicit Arrangement(Memory memory)
      : noder_(memory), triangles_(memory), marks_(memory), sources_(memory), inside_(memory),
        visited_(memory), trail_(memory) {}

  /// The pieces lie within `frame`, whose corners are lattice points.
  void run(Stages& stages, Pieces pieces, const Rect& frame) {
    noder_.run(stages, pieces, frame);
    triangles_.reset(stages, noder_.points());
    const std::span<const Fragment> fragments = noder_.fragments();
    stages.fill(marks_, triangles_.size() / 2, Mark())
        .fill(inside_, pieces.size(), std::uint8_t{0})
        .once([&] {
          sources_.clear();
          sources_.reserve(fragments.size());
          first_ = 0;
        })
        .sweep(fragments.size(), 1, [&](std::size_t at) {
          fix(fragments[at]);
          stages.spend(triangles_.take_work());
        });
  }

  [[nodiscard]] inline Triangulation& triangles() { return triangles_; }
  [[nodiscard]] inline const Triangulation& triangles() const { return triangles_; }
  [[nodiscard]] inline bool blocks(Index edge) const { return marks_[edge / 2].blocks; }

  /// Visits the source of each segment that runs along an edge.
  template <class Visit>
  inline void for_each_source(Index edge, Visit&& visit) const {
    for (Index at = marks_[edge / 2].first_source; at != no_index; at = sources_[at].next)
      visit(sources_[at].source);
  }

  /// Walks over all triangles from the outside, depth first. It calls `cross(piece, 1)` on entering a piece,
  /// `cross(piece, -1)` on leaving it, and `visit(edge)` once in each triangle.
  template <class Cross, class Visit>
  inline void traverse(Stages& stages, Cross&& cross, Visit&& visit) {
    const auto cross_edge = [&](Index edge) {
      for_each_source(edge, [&](Source source) {
        if (source.bounds) cross(source.piece, (inside_[source.piece] ^= 1U) != 0 ? 1 : -1);
      });
    };
    const auto enter = [&](Index edge) {
      cross_edge(edge);
      visited_[edge] = visited_[triangles_.next(edge)] = visited_[triangles_.previous(edge)] = 1;
      visit(edge);
      trail_.push_back(edge);
    };
    const auto move = [&] {
      const Index entry = trail_.back();
      for (const Index beyond : {triangles_.next(entry) ^ 1U, triangles_.previous(entry) ^ 1U})
        if (visited_[beyond] == 0 && !triangles_.outside(beyond)) return enter(beyond);
      cross_edge(entry);
      trail_.pop_back();
    };
    constexpr std::size_t moves_per_work = 4;
    stages.fill(visited_, triangles_.size(), std::uint8_t{0})
        .once([&] { enter(Triangulation::outside_edge ^ 1U); })
        .until([&](Budget& budget) {
          for (; !trail_.empty() && !budget.spent(); budget.spend(1))
            for (std::size_t moves = 0; moves < moves_per_work && !trail_.empty(); ++moves) move();
          return trail_.empty();
        });
  }

  /// Whether the triangle that `traverse` has come to lies in a piece.
  [[nodiscard]] inline bool is_inside(Index piece) const { return inside_[piece] != 0; }

private:
  /// What lies along a pair of half-edges.
  struct Mark {
    Index first_source = no_index;
    bool blocks = false;
  };
  struct ListedSource {
    Source source;
    Index next;
  };

  /// The fragments come in order.
  void fix(const Fragment& fragment) {
    const std::span<const Point> points = noder_.points();
    while (points[first_] != fragment.from) ++first_;
    const auto to = static_cast<Index>(std::lower_bound(points.begin() + first_, points.end(), fragment.to) -
                                       points.begin());
    for (Index from = first_; from != to;) {
      const Index edge = triangles_.constrain(from, to);
      Mark& mark = marks_[edge / 2];
      sources_.push_back({fragment.source, mark.first_source});
      mark = {count_of(sources_) - 1, mark.blocks || fragment.source.blocks};
      from = triangles_.origin(edge ^ 1U);
    }
  }

  Noder noder_;
  Triangulation triangles_;
  Vector<Mark> marks_;
  Vector<ListedSource> sources_;
  Vector<std::uint8_t> inside_;
  Vector<std::uint8_t> visited_;
  Vector<Index> trail_;
  /// The vertex at which the latest fragment begins.
  Index first_ = 0;
};

} // namespace cairn::meshing
