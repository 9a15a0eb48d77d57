export module cairn.core:drape;

import cairn.std;
import :geometry;
import :memory;

export namespace cairn {

/// Takes points along a line that is straight seen from above, and keeps those at which its slope changes.
class Drape {
public:
  Drape(Vector<Vec3>& line, double slack) : line_(line), slack_(slack), last_(line.back()) {}

  void add(Vec3 point) {
    if (const double slope = slope_to(point, 0); slope < least_ || slope > most_) {
      line_.push_back(last_);
      least_ = -infinity;
      most_ = infinity;
    }
    least_ = std::max(least_, slope_to(point, -slack_));
    most_ = std::min(most_, slope_to(point, slack_));
    last_ = point;
  }

private:
  [[nodiscard]] double slope_to(Vec3 point, double lift) const {
    const Vec3 way = point - line_.back();
    return (way.z + lift) / length(Vec3{way.x, way.y});
  }

  Vector<Vec3>& line_;
  double slack_;
  Vec3 last_;
  /// The slopes that pass every point since the last one kept.
  double least_ = -infinity;
  double most_ = infinity;
};

} // namespace cairn
