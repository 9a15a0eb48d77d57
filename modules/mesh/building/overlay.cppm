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

/// Each call names its loops in a list of stages, and has had its effect once those have ended. It keeps its
/// memory between runs.
class Overlay {
public:
  explicit Overlay(Memory memory)
      : arrangement_(memory), culler_(arrangement_, memory), terrain_(memory), areas_(memory),
        diagonals_(memory), numbers_(memory) {}

  /// The pieces lie within `frame`, whose corners are lattice points.
  void run(Stages& stages, Pieces pieces, const Rect& frame) {
    pieces_ = culler_.run(stages, pieces, frame);
    arrangement_.run(stages, pieces_, frame);
    stages.once([&] { begin_outside(); }).fill(terrain_, triangles_.size(), Terrain());
    arrangement_.traverse(
        stages, [&](Index piece, int change) { depth(pieces_[piece]->role) += change; },
        [&](Index edge) {
          terrain_[edge] = terrain_[triangles_.next(edge)] = terrain_[triangles_.previous(edge)] =
              terrain_here();
          stages.spend(areas_.size() / 64);
        });
  }

  /// Appends the boundary of the ground, which must not reach the frame.
  void write_walls(Stages& stages, Vector<Wall>& walls) const {
    for_each_edge(stages, [&](Index edge) {
      if (!walkable(edge) || passable(edge)) return;
      Index onward = triangles_.next(edge);
      while (passable(onward)) onward = triangles_.next(onward ^ 1U);
      walls.push_back(
          {to_vec(triangles_.tail(edge)), to_vec(triangles_.head(edge)), to_vec(triangles_.head(onward))});
    });
  }

  /// The ground as one piece, which was empty.
  void write_merged(Stages& stages, Piece& ground) const {
    for_each_edge(stages, [&](Index edge) {
      if (walkable(edge) && !passable(edge))
        ground.segments.push_back(
            {to_vec(triangles_.tail(edge)), to_vec(triangles_.head(edge)), true, !at_seam(edge)});
    }).once([&] { ground.segments.shrink_to_fit(); });
  }

  /// The ground as convex polygons, in a draft that was empty. It uses the triangles up.
  void write_draft(Stages& stages, Draft& draft) {
    dissolve_diagonals(stages);
    stages.fill(numbers_, triangles_.size(), no_index).once([&] { draft.edges.reserve(triangles_.size()); });
    for_each_edge(stages, [&](Index first) {
      if (!walkable(first) || numbers_[first] != no_index) return;
      for (Index edge = first; numbers_[edge] == no_index; edge = triangles_.next(edge)) {
        numbers_[edge] = count_of(draft.edges);
        draft.edges.push_back(
            {to_vec(triangles_.tail(edge)), passable(edge) ? edge ^ 1U : no_index, at_seam(edge)});
      }
      draft.polygons.push_back({count_of(draft.edges), terrain_[first].cost, terrain_[first].tags});
    }).sweep(draft.edges.size(), 32, [&](std::size_t at) {
      if (Index& twin = draft.edges[at].twin; twin != no_index) twin = numbers_[twin];
    });
  }

private:
  using Index = Triangulation::Index;

  /// A cost of 0 is no ground.
  struct Terrain {
    double cost = 0;
    Tags tags = 0;

    constexpr bool operator==(const Terrain&) const = default;
  };

  template <class Visit>
  Stages& for_each_edge(Stages& stages, Visit visit) const {
    return stages.sweep(triangles_.size(), 8, [&](std::size_t edge) { visit(static_cast<Index>(edge)); });
  }

  [[nodiscard]] inline bool walkable(Index edge) const { return terrain_[edge].cost > 0; }
  [[nodiscard]] inline bool passable(Index edge) const {
    return walkable(edge ^ 1U) && !arrangement_.blocks(edge);
  }
  [[nodiscard]] inline bool at_seam(Index edge) const {
    return triangles_.outside(edge ^ 1U) && !arrangement_.blocks(edge);
  }

  inline int& depth(Role role) { return depths_[static_cast<std::size_t>(role)]; }

  /// Of overlapping areas the dearest counts, and the tags of all.
  inline Terrain terrain_here() {
    if (depth(Role::obstacle) > 0 || depth(Role::ground) < 0 || depth(Role::outline) < 0) return {};
    if (depth(Role::area) == 0) return {1};
    Terrain terrain;
    for (const Index area : areas_) {
      if (!arrangement_.is_inside(area)) continue;
      terrain.cost = std::max(terrain.cost, pieces_[area]->cost);
      terrain.tags |= pieces_[area]->tags;
    }
    return terrain;
  }

  void begin_outside() {
    depths_ = {};
    areas_.clear();
    for (Index piece = 0; piece < pieces_.size(); ++piece) {
      const Role role = pieces_[piece]->role;
      if (role == Role::ground) --depth(role);
      if (role == Role::outline) depth(role) = -1;
      if (role == Role::area) areas_.push_back(piece);
    }
  }

  /// Longest first, which leaves the narrow openings as portals.
  void dissolve_diagonals(Stages& stages) {
    stages.once([&] { diagonals_.clear(), diagonals_.reserve(triangles_.size() / 2); })
        .sweep(triangles_.size() / 2, 8,
               [&](std::size_t pair) {
                 const auto edge = static_cast<Index>(2 * pair);
                 const Point span = triangles_.head(edge) - triangles_.tail(edge);
                 if (passable(edge) && terrain_[edge] == terrain_[edge ^ 1U])
                   diagonals_.emplace_back(-inner(span, span), edge);
               })
        .sort(diagonals_)
        .sweep(diagonals_.size(), 2, [&](std::size_t at) {
          const Index edge = diagonals_[at].second;
          if (triangles_.dissolve(edge)) terrain_[edge] = terrain_[edge ^ 1U] = {};
        });
  }

  Pieces pieces_;
  Arrangement arrangement_;
  Triangulation& triangles_ = arrangement_.triangles();
  Culler culler_;
  /// Of each half-edge's face.
  Vector<Terrain> terrain_;
  std::array<int, 4> depths_{};
  Vector<Index> areas_;
  Vector<std::pair<std::int64_t, Index>> diagonals_;
  Vector<Index> numbers_;
};

} // namespace cairn::meshing
