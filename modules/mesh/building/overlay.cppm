/// Clipping: lays pieces over each other and finds the ground that they leave.
export module cairn.mesh.overlay;

import cairn.core;
import cairn.mesh;
import cairn.mesh.exact;
import cairn.mesh.noding;
import cairn.mesh.triangulation;
import cairn.std;

export namespace cairn::meshing {

/// It keeps its memory between runs.
class Overlay {
public:
  explicit Overlay(Memory memory)
      : memory_(memory), noder_(memory), triangles_(memory), marks_(memory), bounded_(memory), costs_(memory),
        inside_(memory), areas_(memory), trail_(memory), diagonals_(memory), numbers_(memory) {}

  /// The pieces lie within `frame`, whose corners are lattice points.
  void run(std::span<const Piece* const> pieces, const Rect& frame) {
    pieces_ = pieces;
    noder_.run(pieces, frame);
    triangles_.reset(noder_.points());
    fix_fragments();
    classify();
  }

  /// The boundary of the ground, which must not reach the frame.
  void write_walls(Vector<Wall>& walls) const {
    for (Index edge = 0; edge < triangles_.size(); ++edge) {
      if (!walkable(edge) || passable(edge)) continue;
      Index onward = triangles_.next(edge);
      while (passable(onward)) onward = triangles_.next(onward ^ 1U);
      walls.push_back(
          {to_vec(triangles_.tail(edge)), to_vec(triangles_.head(edge)), to_vec(triangles_.head(onward))});
    }
  }

  /// The ground as one piece.
  [[nodiscard]] Piece merged() const {
    Piece ground(memory_, Role::ground);
    for (Index edge = 0; edge < triangles_.size(); ++edge)
      if (walkable(edge) && !passable(edge))
        ground.segments.push_back(
            {to_vec(triangles_.tail(edge)), to_vec(triangles_.head(edge)), true, !at_seam(edge)});
    ground.segments.shrink_to_fit();
    return ground;
  }

  /// The ground as convex polygons. It uses the triangles up.
  [[nodiscard]] Draft draft() {
    dissolve_diagonals();
    Draft draft(memory_);
    draft.edges.reserve(triangles_.size());
    for (Index first = 0; first < triangles_.size(); ++first) {
      if (!walkable(first) || numbers_[first] != no_index) continue;
      for (Index edge = first; numbers_[edge] == no_index; edge = triangles_.next(edge)) {
        numbers_[edge] = count_of(draft.edges);
        draft.edges.push_back(
            {to_vec(triangles_.tail(edge)), passable(edge) ? edge ^ 1U : no_index, at_seam(edge)});
      }
      draft.polygons.push_back({count_of(draft.edges), costs_[first]});
    }
    for (Draft::Edge& edge : draft.edges)
      if (edge.twin != no_index) edge.twin = numbers_[edge.twin];
    return draft;
  }

private:
  using Index = Triangulation::Index;
  static constexpr double unvisited = -1;

  /// What lies along a pair of half-edges.
  struct Mark {
    Index first_bounded = no_index;
    bool blocks = false;
  };
  struct Bounded {
    Index piece;
    Index next;
  };

  [[nodiscard]] inline bool walkable(Index edge) const { return costs_[edge] > 0; }
  [[nodiscard]] inline bool passable(Index edge) const {
    return walkable(edge ^ 1U) && !marks_[edge / 2].blocks;
  }
  [[nodiscard]] inline bool at_seam(Index edge) const {
    return triangles_.outside(edge ^ 1U) && !marks_[edge / 2].blocks;
  }

  void fix_fragments() {
    const std::span<const Point> points = noder_.points();
    marks_.assign(triangles_.size() / 2, {});
    bounded_.clear();
    auto first = points.begin();
    for (const Fragment& fragment : noder_.fragments()) {
      while (*first != fragment.from) ++first;
      const auto to = static_cast<Index>(std::lower_bound(first, points.end(), fragment.to) - points.begin());
      for (auto from = static_cast<Index>(first - points.begin()); from != to;) {
        const Index edge = triangles_.constrain(from, to);
        Mark& mark = marks_[edge / 2];
        mark.blocks = mark.blocks || fragment.blocks;
        if (fragment.piece != no_index) {
          bounded_.push_back({fragment.piece, mark.first_bounded});
          mark.first_bounded = count_of(bounded_) - 1;
        }
        from = triangles_.origin(edge ^ 1U);
      }
    }
  }

  inline void cross_edge(Index edge) {
    for (Index at = marks_[edge / 2].first_bounded; at != no_index; at = bounded_[at].next) {
      const Index piece = bounded_[at].piece;
      inside_[piece] ^= 1U;
      depth(pieces_[piece]->role) += inside_[piece] != 0 ? 1 : -1;
    }
  }

  inline int& depth(Role role) { return depths_[static_cast<std::size_t>(role)]; }

  /// Of overlapping areas the dearest counts. 0 is no ground.
  inline double cost_here() {
    if (depth(Role::obstacle) > 0 || depth(Role::ground) < 0 || depth(Role::outline) < 0) return 0;
    if (depth(Role::area) == 0) return 1;
    double cost = 0;
    for (const Index area : areas_)
      if (inside_[area] != 0) cost = std::max(cost, pieces_[area]->cost);
    return cost;
  }

  /// Walks over all triangles from the outside, depth first, keeping count of the pieces that it is in.
  void classify() {
    depths_ = {};
    areas_.clear();
    for (Index piece = 0; piece < pieces_.size(); ++piece) {
      const Role role = pieces_[piece]->role;
      if (role == Role::ground) --depth(role);
      if (role == Role::outline) depth(role) = -1;
      if (role == Role::area) areas_.push_back(piece);
    }
    inside_.assign(pieces_.size(), 0);
    costs_.resize(triangles_.size());
    for (Index edge = 0; edge < triangles_.size(); ++edge)
      costs_[edge] = triangles_.outside(edge) ? 0 : unvisited;
    enter(Triangulation::outside_edge ^ 1U);
    while (!trail_.empty()) {
      const Index entry = trail_.back();
      if (const Index right = triangles_.next(entry) ^ 1U; costs_[right] == unvisited) {
        enter(right);
      } else if (const Index left = triangles_.previous(entry) ^ 1U; costs_[left] == unvisited) {
        enter(left);
      } else {
        cross_edge(entry);
        trail_.pop_back();
      }
    }
  }

  inline void enter(Index edge) {
    cross_edge(edge);
    costs_[edge] = costs_[triangles_.next(edge)] = costs_[triangles_.previous(edge)] = cost_here();
    trail_.push_back(edge);
  }

  /// Longest first, which leaves the narrow openings as portals.
  void dissolve_diagonals() {
    diagonals_.clear();
    for (Index edge = 0; edge < triangles_.size(); edge += 2) {
      const Point span = triangles_.head(edge) - triangles_.tail(edge);
      if (passable(edge) && costs_[edge] == costs_[edge ^ 1U])
        diagonals_.emplace_back(-inner(span, span), edge);
    }
    std::sort(diagonals_.begin(), diagonals_.end());
    numbers_.assign(triangles_.size(), no_index);
    for (const auto& diagonal : diagonals_)
      if (triangles_.dissolve(diagonal.second)) costs_[diagonal.second] = costs_[diagonal.second ^ 1U] = 0;
  }

  Memory memory_;
  std::span<const Piece* const> pieces_;
  Noder noder_;
  Triangulation triangles_;
  Vector<Mark> marks_;
  Vector<Bounded> bounded_;
  /// Of each half-edge's face.
  Vector<double> costs_;
  Vector<std::uint8_t> inside_;
  std::array<int, 4> depths_{};
  Vector<Index> areas_;
  Vector<Index> trail_;
  Vector<std::pair<std::int64_t, Index>> diagonals_;
  Vector<Index> numbers_;
};

} // namespace cairn::meshing
