/// Clipping: lays pieces over each other and finds the ground that they leave.
export module cairn.mesh.overlay;

import cairn.core;
import cairn.mesh;
import cairn.mesh.arrangement;
import cairn.mesh.culling;
import cairn.mesh.exact;
import cairn.mesh.triangulation;
import cairn.std;

export namespace cairn::meshing {

/// It keeps its memory between runs.
class Overlay {
public:
  explicit Overlay(Memory memory)
      : memory_(memory), arrangement_(memory), culler_(arrangement_, memory), costs_(memory), areas_(memory),
        diagonals_(memory), numbers_(memory) {}

  /// The pieces lie within `frame`, whose corners are lattice points.
  void run(std::span<const Piece* const> pieces, const Rect& frame) {
    pieces_ = culler_.run(pieces, frame);
    arrangement_.run(pieces_, frame);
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

  [[nodiscard]] inline bool walkable(Index edge) const { return costs_[edge] > 0; }
  [[nodiscard]] inline bool passable(Index edge) const {
    return walkable(edge ^ 1U) && !arrangement_.blocks(edge);
  }
  [[nodiscard]] inline bool at_seam(Index edge) const {
    return triangles_.outside(edge ^ 1U) && !arrangement_.blocks(edge);
  }

  inline int& depth(Role role) { return depths_[static_cast<std::size_t>(role)]; }

  /// Of overlapping areas the dearest counts. 0 is no ground.
  inline double cost_here() {
    if (depth(Role::obstacle) > 0 || depth(Role::ground) < 0 || depth(Role::outline) < 0) return 0;
    if (depth(Role::area) == 0) return 1;
    double cost = 0;
    for (const Index area : areas_)
      if (arrangement_.is_inside(area)) cost = std::max(cost, pieces_[area]->cost);
    return cost;
  }

  void classify() {
    depths_ = {};
    areas_.clear();
    for (Index piece = 0; piece < pieces_.size(); ++piece) {
      const Role role = pieces_[piece]->role;
      if (role == Role::ground) --depth(role);
      if (role == Role::outline) depth(role) = -1;
      if (role == Role::area) areas_.push_back(piece);
    }
    costs_.assign(triangles_.size(), 0);
    arrangement_.traverse([&](Index piece, int change) { depth(pieces_[piece]->role) += change; },
                          [&](Index edge) {
                            costs_[edge] = costs_[triangles_.next(edge)] = costs_[triangles_.previous(edge)] =
                                cost_here();
                          });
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
  Arrangement arrangement_;
  Triangulation& triangles_ = arrangement_.triangles();
  Culler culler_;
  /// Of each half-edge's face.
  Vector<double> costs_;
  std::array<int, 4> depths_{};
  Vector<Index> areas_;
  Vector<std::pair<std::int64_t, Index>> diagonals_;
  Vector<Index> numbers_;
};

} // namespace cairn::meshing
