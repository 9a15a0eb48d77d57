/// The two families of smoothers: those that bend every segment, and those that cut corners.
export module cairn.smoothing.curves;

import cairn.core;
import cairn.registry;
import cairn.smoothing;
import cairn.std;

export namespace cairn {

inline constexpr OptionSpec samples_option{"samples", "Points for each segment or curve", 8, 1, 1024, true};

/// A segment with its neighbouring waypoints. At the ends of the path they repeat the segment's own.
struct Stretch {
  Vec3 before;
  Vec3 from;
  Vec3 to;
  Vec3 after;
  bool first;
  bool last;
};

class SampledSmoother : public Smoother {
public:
  void smooth(std::span<const Vec3> waypoints, Vector<Vec3>& curve) const final {
    Budget unlimited;
    std::size_t next = 0;
    smooth_in_slices(waypoints, curve, next, unlimited);
  }

protected:
  /// A shorter segment adds no points.
  static constexpr double shortest_segment = 0.01;

  explicit SampledSmoother(const Settings& settings) : samples_(settings.whole(samples_option.name)) {}

  [[nodiscard]] std::size_t samples() const { return samples_; }

  /// Appends `point_at(t)` for t = 1/count to just below 1, and then exactly `end`.
  template <class PointAt>
  static void sample(std::size_t count, Vec3 end, Vector<Vec3>& curve, PointAt point_at) {
    for (std::size_t step = 1; step < count; ++step)
      curve.push_back(point_at(static_cast<double>(step) / static_cast<double>(count)));
    curve.push_back(end);
  }

  /// Starts the curve, calls `visit(stretch)` for each segment long enough, and ends on the last waypoint.
  /// `next` is the segment's index. Returns whether it has ended.
  template <class Visit>
  bool for_each_stretch(std::span<const Vec3> waypoints, Vector<Vec3>& curve, std::size_t& next,
                        Budget& budget, Visit visit) const {
    if (next == 0) {
      curve.clear();
      if (waypoints.empty()) return true;
      curve.reserve(waypoints.size() * samples_);
      curve.push_back(waypoints.front());
    }
    const std::size_t last = waypoints.size() - 1;
    for (; next < last; ++next) {
      if (budget.spent()) return false;
      const std::size_t before = curve.size();
      if (distance(waypoints[next], waypoints[next + 1]) >= shortest_segment)
        visit(Stretch{waypoints[next > 0 ? next - 1 : 0], waypoints[next], waypoints[next + 1],
                      waypoints[std::min(next + 2, last)], next == 0, next + 1 == last});
      budget.spend(std::max<std::size_t>((curve.size() - before) / points_per_work, 1));
    }
    if (curve.size() == 1 && !(curve.back() == waypoints.back())) curve.emplace_back();
    curve.back() = waypoints.back();
    return true;
  }

private:
  std::size_t samples_;
};

/// One cubic Bézier curve for each segment, through every waypoint.
class SegmentBender : public SampledSmoother {
public:
  bool smooth_in_slices(std::span<const Vec3> waypoints, Vector<Vec3>& curve, std::size_t& next,
                        Budget& budget) const final {
    return for_each_stretch(waypoints, curve, next, budget, [&](const Stretch& stretch) {
      const Handles handles = handles_for(stretch);
      sample(samples(), stretch.to, curve, [&](double t) {
        const double s = 1 - t;
        return stretch.from * (s * s * s) + (stretch.from + handles.leaving) * (3 * s * s * t) +
               (stretch.to - handles.arriving) * (3 * s * t * t) + stretch.to * (t * t * t);
      });
    });
  }

protected:
  using SampledSmoother::SampledSmoother;

  /// From the segment's start to the first control point, and from the second to its end.
  struct Handles {
    Vec3 leaving;
    Vec3 arriving;
  };

  static Handles handles_of_length(const Stretch& stretch, double size) {
    return {unit(stretch.to - stretch.before) * size, unit(stretch.after - stretch.from) * size};
  }

  [[nodiscard]] virtual Handles handles_for(const Stretch& stretch) const = 0;
};

/// Straight segments, joined by a curve wherever the path turns enough.
class CornerCutter : public SampledSmoother {
public:
  bool smooth_in_slices(std::span<const Vec3> waypoints, Vector<Vec3>& curve, std::size_t& next,
                        Budget& budget) const final {
    return for_each_stretch(waypoints, curve, next, budget, [&](const Stretch& stretch) {
      const bool from_corner = is_corner(waypoints, next);
      if (!is_corner(waypoints, next + 1)) return go_straight(stretch, stretch.to, curve);
      const Cut cut =
          cut_for({stretch.from, stretch.to, stretch.after, from_corner, is_corner(waypoints, next + 2)});
      if (from_corner || distance(curve.back(), cut.start) > negligible * distance(stretch.from, stretch.to))
        go_straight(stretch, cut.start, curve);
      write_curve(cut, curve);
    });
  }
  [[nodiscard]] bool cuts_corners() const final { return true; }

protected:
  struct Corner {
    Vec3 before;
    Vec3 at;
    Vec3 after;
    bool follows_corner;
    bool precedes_corner;
  };

  /// The curve leaves one segment at `start` and joins the next at `end`.
  struct Cut {
    Vec3 start;
    Vec3 corner;
    Vec3 end;
  };

  CornerCutter(const Settings& settings, double least_turn_degrees)
      : SampledSmoother(settings), straightness_(direction_at(radians(least_turn_degrees)).x) {}

  [[nodiscard]] virtual Cut cut_for(const Corner& corner) const = 0;
  virtual void write_curve(const Cut& cut, Vector<Vec3>& curve) const = 0;

private:
  static constexpr double negligible = 1e-9;

  [[nodiscard]] bool is_corner(std::span<const Vec3> waypoints, std::size_t index) const {
    if (index == 0 || index + 1 >= waypoints.size()) return false;
    const Vec3 in = waypoints[index] - waypoints[index - 1];
    const Vec3 out = waypoints[index + 1] - waypoints[index];
    return std::min(length(in), length(out)) >= shortest_segment && dot(unit(in), unit(out)) < straightness_;
  }

  /// Part of a segment gets its share of the samples.
  void go_straight(const Stretch& stretch, Vec3 end, Vector<Vec3>& curve) const {
    const Vec3 start = curve.back();
    const double share = std::min(distance(start, end) / distance(stretch.from, stretch.to), 1.0);
    const double count = std::floor(static_cast<double>(samples()) * share + negligible);
    sample(static_cast<std::size_t>(count), end, curve, [&](double t) { return mix(start, end, t); });
  }

  double straightness_;
};

} // namespace cairn
