export module cairn.navigation:tightener;

import cairn.core;
import cairn.smoothing;
import cairn.std;

export namespace cairn {

/// Smooths a path without leaving free space. Where a curve would, the nearest corner is given closer
/// guide points, and in the end left sharp.
class Tightener {
public:
  explicit Tightener(Memory memory) : corners_(memory), guides_(memory), piece_(memory) {}

  /// The waypoints' own segments are free. `is_clear(from, to)` judges any other.
  template <class IsClear>
  void smooth(const Smoother& smoother, std::span<const Vec3> waypoints, Vector<Vec3>& curve,
              IsClear is_clear) {
    Budget unlimited;
    curve.clear();
    start(waypoints, curve);
    step(smoother, waypoints, curve, is_clear, unlimited);
  }

  /// The same in slices, which append to the curve.
  void start(std::span<const Vec3> waypoints, Vector<Vec3>& curve) {
    if (!waypoints.empty()) curve.push_back(waypoints.front());
    corners_.assign(waypoints.size(), {});
    first_ = drawn_ = checked_ = 0;
  }

  /// Returns whether it has ended. `is_clear` may spend from the budget too.
  template <class IsClear>
  bool step(const Smoother& smoother, std::span<const Vec3> waypoints, Vector<Vec3>& curve, IsClear is_clear,
            Budget& budget) {
    while (first_ + 1 < waypoints.size()) {
      if (checked_ == 0 && !draw_piece(smoother, waypoints, budget)) return false;
      for (; checked_ < piece_.size(); ++checked_, budget.spend(1)) {
        if (budget.spent()) return false;
        const Vec3 middle = mix(piece_[checked_ - 1], piece_[checked_], 0.5);
        while (leg_ + 1 < last_ &&
               gap_to_leg(waypoints, leg_ + 1, middle) <= gap_to_leg(waypoints, leg_, middle))
          ++leg_;
        if (!is_clear(piece_[checked_ - 1], piece_[checked_])) blame_corner_near(middle, waypoints);
      }
      settle_piece(waypoints, curve);
    }
    return true;
  }

  /// What it is trying at present.
  [[nodiscard]] inline std::span<const Vec3> piece() const { return piece_; }

private:
  static constexpr std::uint8_t sharp = 3;

  struct Corner {
    std::uint8_t tightness = 0;
    bool blamed = false;
  };

  /// From `first_` to the next sharp corner. Returns whether it has ended.
  bool draw_piece(const Smoother& smoother, std::span<const Vec3> waypoints, Budget& budget) {
    if (drawn_ == 0) {
      last_ = first_ + 1;
      while (last_ + 1 < waypoints.size() && corners_[last_].tightness < sharp) ++last_;
      place_guides(waypoints, first_, last_);
    }
    if (!smoother.smooth_in_slices(guides_, piece_, drawn_, budget)) return false;
    drawn_ = 0;
    leg_ = first_;
    checked_ = 1;
    strays_ = false;
    return true;
  }

  void blame_corner_near(Vec3 point, std::span<const Vec3> waypoints) {
    strays_ = true;
    const bool nearer_end =
        squared_distance(waypoints[leg_ + 1], point) < squared_distance(waypoints[leg_], point);
    if (last_ > first_ + 1)
      corners_[std::clamp(leg_ + (nearer_end ? 1 : 0), first_ + 1, last_ - 1)].blamed = true;
  }

  /// It is kept, or its corners are tightened for another try.
  void settle_piece(std::span<const Vec3> waypoints, Vector<Vec3>& curve) {
    checked_ = 0;
    if (strays_ && last_ > first_ + 1) {
      for (Corner& corner : std::span(corners_).subspan(first_, last_ - first_))
        corner = {static_cast<std::uint8_t>(corner.tightness + (corner.blamed ? 1 : 0))};
      return;
    }
    if (strays_)
      curve.push_back(waypoints[last_]);
    else
      curve.insert(curve.end(), piece_.begin() + 1, piece_.end());
    first_ = last_;
  }

  void place_guides(std::span<const Vec3> waypoints, std::size_t first, std::size_t last) {
    guides_.assign(1, waypoints[first]);
    for (std::size_t at = first + 1; at < last; ++at) {
      const Vec3 corner = waypoints[at];
      if (corners_[at].tightness == 0) {
        guides_.push_back(corner);
        continue;
      }
      const double room = std::min(distance(corner, waypoints[at - 1]), distance(corner, waypoints[at + 1]));
      const double reach = room * (corners_[at].tightness == 1 ? 0.4 : 0.12);
      guides_.insert(guides_.end(), {corner + unit(waypoints[at - 1] - corner) * reach, corner,
                                     corner + unit(waypoints[at + 1] - corner) * reach});
    }
    guides_.push_back(waypoints[last]);
  }

  /// Squared.
  static inline double gap_to_leg(std::span<const Vec3> waypoints, std::size_t leg, Vec3 point) {
    const Vec3 from = waypoints[leg];
    return squared_distance(mix(from, waypoints[leg + 1], nearest_fraction(from, waypoints[leg + 1], point)),
                            point);
  }

  Vector<Corner> corners_;
  Vector<Vec3> guides_;
  Vector<Vec3> piece_;
  /// The waypoints that the piece runs between, and the leg beside its latest point.
  std::size_t first_ = 0;
  std::size_t last_ = 0;
  std::size_t leg_ = 0;
  /// Where the smoother has paused.
  std::size_t drawn_ = 0;
  /// Of its points; 0 until it is drawn.
  std::size_t checked_ = 0;
  bool strays_ = false;
};

} // namespace cairn
