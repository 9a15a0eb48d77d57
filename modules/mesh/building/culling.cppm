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
      : arrangement_(arrangement), order_(memory), tasks_(memory), kept_(memory), boxes_(memory),
        needed_(memory), covered_(memory) {}

  /// Once its stages have ended: pieces that make the same ground. They last until the next run.
  Pieces run(Stages& stages, Pieces pieces, const Rect& frame) {
    if (pieces.size() <= few) return pieces;
    find_pile(stages, pieces).once([&] { culls_ = is_pile(pieces); });
    if (!stages.done() || !culls_) return pieces;
    const auto kind = [&](Index index) {
      return std::pair(std::pair(pieces[index]->role, pieces[index]->tags), pieces[index]->cost);
    };
    stages.once([&] { order_.clear(), kept_.clear(); })
        .sweep(pieces.size(), 16, [&](std::size_t index) { order_.push_back(static_cast<Index>(index)); })
        .sort(order_, [&](Index a, Index b) { return kind(a) == kind(b) ? a < b : kind(a) < kind(b); })
        .sweep(pieces.size(), 8,
               [&](std::size_t step) {
                 const std::size_t at = pieces.size() - 1 - step;
                 if (step == 0 || kind(order_[at]) != kind(order_[at + 1])) tasks_.push_back({at, at + 1});
                 tasks_.back().first = at;
               })
        .until([&](Budget& budget) { return keep_needed(pieces, frame, budget); });
    return kept_;
  }

private:
  using Index = Arrangement::Index;
  /// Up to this many overlaps for each piece, clipping them all costs less than culling.
  static constexpr std::size_t overlaps_per_piece = 8;
  /// So few cannot have more overlaps than that.
  static constexpr std::size_t few = 2 * overlaps_per_piece + 1;

  /// A range of `order_`, whose pieces are of one kind.
  struct Task {
    std::size_t first;
    std::size_t end;
    /// Once it has been halved: where in `kept_` those of its halves begin.
    std::optional<std::size_t> first_kept = std::nullopt;
  };

  /// Counts overlaps until `is_pile` can tell.
  Stages& find_pile(Stages& stages, Pieces pieces) {
    return stages.once([&] { boxes_.clear(), overlaps_ = 0; })
        .sweep(pieces.size(), 1,
               [&](std::size_t at) {
                 boxes_.push_back(pieces[at]->bounds());
                 stages.spend(pieces[at]->segments.size() / 16);
               })
        .sort(boxes_,
              [](const Rect& a, const Rect& b) { return a.low == b.low ? a.high < b.high : a.low < b.low; })
        .repeat([&] { return is_pile(pieces) ? 0 : boxes_.size(); },
                [&](std::size_t at) {
                  std::size_t other = at + 1;
                  for (; other < boxes_.size() && boxes_[other].low.x <= boxes_[at].high.x; ++other)
                    overlaps_ += boxes_[at].overlaps(boxes_[other]) ? 1 : 0;
                  return 1 + (other - at) / 24;
                });
  }

  [[nodiscard]] inline bool is_pile(Pieces pieces) const {
    return overlaps_ > overlaps_per_piece * pieces.size();
  }

  /// Culls each half of a task, and then what is left of the two. Returns whether no task is left.
  bool keep_needed(Pieces pieces, const Rect& frame, Budget& budget) {
    while (!tasks_.empty()) {
      const auto [first, end, first_kept] = tasks_.back();
      if (first_kept) {
        if (!cull(*first_kept, frame, budget)) return false;
        culling_ = {};
        tasks_.pop_back();
      } else if (end - first <= few) {
        for (std::size_t at = first; at < end; ++at) kept_.push_back(pieces[order_[at]]);
        tasks_.pop_back();
      } else {
        const std::size_t middle = first + (end - first) / 2;
        tasks_.back().first_kept = kept_.size();
        tasks_.insert(tasks_.end(), {{middle, end}, {first, middle}});
      }
    }
    return true;
  }

  /// Of the kept pieces from `first` on. Returns whether it has ended.
  bool cull(std::size_t first, const Rect& frame, Budget& budget) {
    const Pieces both = Pieces(kept_).subspan(first);
    if (!find_pile(culling_.resume(budget), both).done()) return false;
    if (!is_pile(both)) return true;
    arrangement_.run(culling_, both, frame);
    culling_.fill(needed_, both.size(), std::uint8_t{0});
    mark_outline();
    mark_filling();
    if (!culling_.done()) return false;
    std::size_t end = first;
    for (Index piece = 0; piece < both.size(); ++piece)
      if (needed_[piece] != 0) kept_[end++] = both[piece];
    kept_.resize(end);
    return true;
  }

  /// A piece for each edge that blocks, unless there are obstacles on both sides of it.
  void mark_outline() {
    const Triangulation& triangles = arrangement_.triangles();
    culling_.fill(covered_, triangles.size(), std::uint8_t{1});
    arrangement_.traverse(
        culling_, [&](Index /*piece*/, int change) { depth_ += change; },
        [&](Index edge) {
          covered_[edge] = covered_[triangles.next(edge)] = covered_[triangles.previous(edge)] =
              depth_ > 0 ? 1 : 0;
        });
    const bool solid = kept_.back()->role == Role::obstacle;
    culling_.sweep(triangles.size(), 16, [&](std::size_t at) {
      const auto edge = static_cast<Index>(at);
      if (!arrangement_.blocks(edge) || (solid && covered_[edge] != 0)) return;
      Index blocker = no_index;
      arrangement_.for_each_source(edge, [&](Source source) {
        if (source.blocks && (blocker == no_index || needed_[source.piece] != 0)) blocker = source.piece;
      });
      needed_[blocker] = 1;
    });
  }

  /// A piece for each triangle that only those which are not yet needed cover.
  void mark_filling() {
    arrangement_.traverse(
        culling_, [&](Index piece, int change) { depth_ += change * needed_[piece]; },
        [&](Index edge) {
          if (depth_ > 0 || covered_[edge] == 0) return;
          Index piece = 0;
          while (!arrangement_.is_inside(piece)) ++piece;
          culling_.spend(piece / 64);
          needed_[piece] = 1;
          depth_ = 1;
        });
  }

  Arrangement& arrangement_;
  bool culls_ = false;
  /// The pieces, kind by kind.
  Vector<Index> order_;
  Vector<Task> tasks_;
  Vector<const Piece*> kept_;
  /// Of the task in hand.
  Stages culling_;
  Vector<Rect> boxes_;
  std::size_t overlaps_ = 0;
  Vector<std::uint8_t> needed_;
  /// By half-edge: whether its triangle lies in any piece, or outside the frame.
  Vector<std::uint8_t> covered_;
  /// In how many pieces a traversal is. It ends outside them all.
  int depth_ = 0;
};

} // namespace cairn::meshing
