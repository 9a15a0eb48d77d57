export module cairn.navigation:tightener;

import cairn.core;
import cairn.smoothing;
import cairn.std;

export namespace cairn {

/// Smooths a path without leaving free space. Where a curve would, the nearest corner is given closer
/// guide points, then moved outwards if the smoother cuts corners, and in the end left sharp.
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
      if (strays_ && last_ > first_ + 1)
        tighten_blamed(smoother.cuts_corners(), waypoints, is_clear);
      else
        keep_piece(waypoints, curve);
      checked_ = 0;
    }
    return true;
  }

  /// What it is trying at present.
  [[nodiscard]] inline std::span<const Vec3> piece() const { return piece_; }

private:
  /// For each tightness: how far the guides lie from their corner, as a share of its shorter leg.
  static constexpr std::array guide_shares{0.0, 0.4, 0.12, 0.4, 0.12, 0.035, 0.01};
  /// From this tightness on, the corner moves outwards.
  static constexpr std::uint8_t wide = 3;
  static constexpr std::uint8_t sharp = guide_shares.size();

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

  template <class IsClear>
  void tighten_blamed(bool may_swing, std::span<const Vec3> waypoints, IsClear is_clear) {
    constexpr double least_cut = 0.005;
    for (std::size_t at = first_ + 1; at < last_; ++at) {
      Corner& corner = corners_[at];
      if (!std::exchange(corner.blamed, false)) continue;
      ++corner.tightness;
      if (!may_swing && corner.tightness == wide) corner.tightness = sharp;
      if (!may_swing || corner.tightness > 1) continue;
      // Where it touches a wall, no cut is tight enough.
      const auto towards = [&](std::size_t other) {
        return waypoints[at] + unit(waypoints[other] - waypoints[at]) * (least_cut * room_at(waypoints, at));
      };
      if (!is_clear(towards(at - 1), towards(at + 1))) corner.tightness = wide;
    }
  }

  void keep_piece(std::span<const Vec3> waypoints, Vector<Vec3>& curve) {
    if (strays_)
      curve.push_back(waypoints[last_]);
    else
      curve.insert(curve.end(), piece_.begin() + 1, piece_.end());
    first_ = last_;
  }

  static inline double room_at(std::span<const Vec3> waypoints, std::size_t at) {
    return std::min(distance(waypoints[at], waypoints[at - 1]), distance(waypoints[at], waypoints[at + 1]));
  }

  [[nodiscard]] double guide_distance(std::span<const Vec3> waypoints, std::size_t at) const {
    return room_at(waypoints, at) * guide_shares[corners_[at].tightness];
  }

  /// An arc between the guides passes inside the corner by their distance times the tangent of a quarter of
  /// the turn. The corner moves by more, since that sharpens the turn.
  [[nodiscard]] Vec3 moved_corner(std::span<const Vec3> waypoints, std::size_t at) const {
    constexpr double margin = 1.5;
    if (corners_[at].tightness < wide || corners_[at].tightness == sharp) return waypoints[at];
    const Vec3 back = unit(waypoints[at - 1] - waypoints[at]);
    const Vec3 on = unit(waypoints[at + 1] - waypoints[at]);
    return waypoints[at] - (back + on) * (margin * guide_distance(waypoints, at) / (2 + length(on - back)));
  }

  void place_guides(std::span<const Vec3> waypoints, std::size_t first, std::size_t last) {
    guides_.assign(1, waypoints[first]);
    for (std::size_t at = first + 1; at < last; ++at) {
      const Vec3 corner = moved_corner(waypoints, at);
      if (corners_[at].tightness == 0) {
        guides_.push_back(corner);
        continue;
      }
      const auto towards = [&](std::size_t other) {
        return corner + unit(moved_corner(waypoints, other) - corner) * guide_distance(waypoints, at);
      };
      guides_.insert(guides_.end(), {towards(at - 1), corner, towards(at + 1)});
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
