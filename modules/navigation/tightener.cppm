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
    curve.assign(waypoints.begin(), waypoints.begin() + (waypoints.empty() ? 0 : 1));
    corners_.assign(waypoints.size(), {});
    for (std::size_t first = 0; first + 1 < waypoints.size();) {
      std::size_t last = first + 1;
      while (last + 1 < waypoints.size() && corners_[last].tightness < sharp) ++last;
      place_guides(waypoints, first, last);
      smoother.smooth(guides_, piece_);

      bool strays = false;
      for (std::size_t at = 1, leg = first; at < piece_.size(); ++at) {
        const Vec3 middle = mix(piece_[at - 1], piece_[at], 0.5);
        while (leg + 1 < last && gap_to_leg(waypoints, leg + 1, middle) <= gap_to_leg(waypoints, leg, middle))
          ++leg;
        if (is_clear(piece_[at - 1], piece_[at])) continue;
        strays = true;
        const bool nearer_end =
            squared_distance(waypoints[leg + 1], middle) < squared_distance(waypoints[leg], middle);
        if (last > first + 1)
          corners_[std::clamp(leg + (nearer_end ? 1 : 0), first + 1, last - 1)].blamed = true;
      }
      if (strays && last > first + 1) {
        for (Corner& corner : std::span(corners_).subspan(first, last - first))
          corner = {static_cast<std::uint8_t>(corner.tightness + (corner.blamed ? 1 : 0))};
        continue;
      }
      if (strays)
        curve.push_back(waypoints[last]);
      else
        curve.insert(curve.end(), piece_.begin() + 1, piece_.end());
      first = last;
    }
  }

private:
  static constexpr std::uint8_t sharp = 3;

  struct Corner {
    std::uint8_t tightness = 0;
    bool blamed = false;
  };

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
};

} // namespace cairn
