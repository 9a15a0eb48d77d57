/// The velocity that is nearest to a preferred one, within half planes and a speed.
export module cairn.give_way.velocity_program;

import cairn.avoidance;
import cairn.core;
import cairn.std;

namespace cairn {

/// It takes the half planes one at a time, as in Seidel's linear programming, so earlier ones come first.
export class VelocityProgram {
public:
  /// With room for the first jam.
  explicit VelocityProgram(Memory memory) : planes_(memory) { planes_.reserve(64); }

  inline void start(Vec2 preferred, double speed) {
    const double squared = dot(preferred, preferred);
    best_ = preferred_ = squared > speed * speed ? preferred * (speed / std::sqrt(squared)) : preferred;
    speed_ = speed;
    planes_.clear();
  }

  [[nodiscard]] inline Vec2 best() const { return best_; }

  /// One that cannot be obeyed together with those before it is left out, and gives false.
  inline bool obey(const HalfPlane& plane) {
    if (plane.limit >= speed_) return true;
    if (is_broken(plane) && !move_onto(plane, planes_.size())) return false;
    planes_.push_back(plane);
    return true;
  }

  /// One that cannot be obeyed is moved until it just can.
  void obey_most_of(HalfPlane plane) {
    constexpr double most = 0.9;
    if (obey(plane)) return;
    const Vec2 preferred = std::exchange(preferred_, plane.normal * (-1e9 * speed_));
    const Vec2 best = std::exchange(best_, plane.normal * -speed_);
    for (std::size_t at = 0; at < planes_.size(); ++at)
      if (is_broken(planes_[at])) move_onto(planes_[at], at);
    plane.limit = dot(best_ * most + best * (1 - most), plane.normal);
    preferred_ = preferred;
    best_ = best;
    obey(plane);
  }

private:
  static constexpr double rounding = 1e-12;

  [[nodiscard]] inline bool is_broken(const HalfPlane& plane) const {
    return dot(best_, plane.normal) > plane.limit + rounding * speed_;
  }

  /// Within so many of the earlier ones.
  bool move_onto(const HalfPlane& plane, std::size_t earlier) {
    if (plane.limit < -speed_) return false;
    const Vec2 foot = plane.normal * plane.limit;
    const Vec2 along{-plane.normal.y, plane.normal.x};
    double high = std::sqrt(speed_ * speed_ - plane.limit * plane.limit);
    double low = -high;
    for (const HalfPlane& other : std::span(planes_).first(earlier)) {
      const double rate = dot(along, other.normal);
      const double room = other.limit + rounding * speed_ / 2 - dot(foot, other.normal);
      if (rate * high > room && rate > 0) high = room / rate;
      if (rate * low > room && rate < 0) low = room / rate;
      if (low > high || (rate == 0 && room < 0)) return false;
    }
    best_ = foot + along * std::clamp(dot(preferred_, along), low, high);
    return true;
  }

  Vec2 preferred_;
  double speed_ = 0;
  Vec2 best_;
  Vector<HalfPlane> planes_;
};

} // namespace cairn
