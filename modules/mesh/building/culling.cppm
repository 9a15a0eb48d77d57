/// Finds the pieces that others of their kind bury. The crossings in a pile grow with the square of its
/// pieces, while its outline is made by few of them.
export module cairn.mesh.culling;

import cairn.core;
import cairn.mesh;
import cairn.mesh.arrangement;
import cairn.mesh.noding;
import cairn.mesh.triangulation;
import cairn.std;

export namespace cairn::meshing {

/// It only drops whole pieces, so those that stay are rounded no more often than they would have been.
class Culler {
public:
  Culler(Arrangement& arrangement, Memory memory)
      : arrangement_(arrangement), kept_(memory), boxes_(memory), needed_(memory), covered_(memory) {}

  /// Pieces that make the same ground. They last until the next call.
  std::span<const Piece* const> run(std::span<const Piece* const> pieces, const Rect& frame) {
    if (!is_piled(pieces)) return pieces;
    frame_ = frame;
    Vector<Index> order(kept_.get_allocator().memory());
    for (Index index = 0; index < pieces.size(); ++index) order.push_back(index);
    const auto kind = [&](Index index) { return std::pair(pieces[index]->role, pieces[index]->cost); };
    std::sort(order.begin(), order.end(),
              [&](Index a, Index b) { return kind(a) == kind(b) ? a < b : kind(a) < kind(b); });
    kept_.clear();
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
      while (end < order.size() && kind(order[end]) == kind(order[first])) ++end;
      keep_needed(pieces, std::span<const Index>(order).subspan(first, end - first));
    }
    return kept_;
  }

private:
  using Index = Arrangement::Index;
  /// Up to this many overlaps for each piece, clipping them all costs less than culling.
  static constexpr std::size_t overlaps_per_piece = 8;
  /// So few cannot have more overlaps than that.
  static constexpr std::size_t few = 2 * overlaps_per_piece + 1;

  bool is_piled(std::span<const Piece* const> pieces) {
    if (pieces.size() <= few) return false;
    boxes_.clear();
    for (const Piece* piece : pieces) boxes_.push_back(piece->bounds());
    std::sort(boxes_.begin(), boxes_.end(), [](const Rect& a, const Rect& b) { return a.low.x < b.low.x; });
    std::size_t overlaps = 0;
    for (auto a = boxes_.begin(); a != boxes_.end(); ++a)
      for (auto b = a + 1; b != boxes_.end() && b->low.x <= a->high.x; ++b)
        if (a->overlaps(*b) && ++overlaps > overlaps_per_piece * pieces.size()) return true;
    return false;
  }

  /// Culls each half, and then what is left of the two.
  void keep_needed(std::span<const Piece* const> pieces, std::span<const Index> chosen) {
    const std::size_t first = kept_.size();
    if (chosen.size() <= few) {
      for (const Index index : chosen) kept_.push_back(pieces[index]);
      return;
    }
    keep_needed(pieces, chosen.first(chosen.size() / 2));
    keep_needed(pieces, chosen.subspan(chosen.size() / 2));
    const std::span<const Piece* const> both = std::span<const Piece* const>(kept_).subspan(first);
    if (!is_piled(both)) return;
    arrangement_.run(both, frame_);
    needed_.assign(both.size(), 0);
    mark_outline();
    mark_filling();
    std::size_t end = first;
    for (Index piece = 0; piece < both.size(); ++piece)
      if (needed_[piece] != 0) kept_[end++] = both[piece];
    kept_.resize(end);
  }

  /// A piece for each edge that blocks, unless there are obstacles on both sides of it.
  void mark_outline() {
    const Triangulation& triangles = arrangement_.triangles();
    covered_.assign(triangles.size(), 1);
    int depth = 0;
    arrangement_.traverse([&](Index /*piece*/, int change) { depth += change; },
                          [&](Index edge) {
                            covered_[edge] = covered_[triangles.next(edge)] =
                                covered_[triangles.previous(edge)] = depth > 0 ? 1 : 0;
                          });
    const bool solid = kept_.back()->role == Role::obstacle;
    for (Index edge = 0; edge < triangles.size(); ++edge) {
      if (!arrangement_.blocks(edge) || (solid && covered_[edge] != 0)) continue;
      Index blocker = no_index;
      arrangement_.for_each_source(edge, [&](Source source) {
        if (source.blocks && (blocker == no_index || needed_[source.piece] != 0)) blocker = source.piece;
      });
      needed_[blocker] = 1;
    }
  }

  /// A piece for each triangle that only those which are not yet needed cover.
  void mark_filling() {
    int depth = 0;
    arrangement_.traverse([&](Index piece, int change) { depth += change * needed_[piece]; },
                          [&](Index edge) {
                            if (depth > 0 || covered_[edge] == 0) return;
                            Index piece = 0;
                            while (!arrangement_.is_inside(piece)) ++piece;
                            needed_[piece] = 1;
                            depth = 1;
                          });
  }

  Arrangement& arrangement_;
  Rect frame_;
  Vector<const Piece*> kept_;
  Vector<Rect> boxes_;
  Vector<std::uint8_t> needed_;
  /// By half-edge: whether its triangle lies in any piece, or outside the frame.
  Vector<std::uint8_t> covered_;
};

} // namespace cairn::meshing
