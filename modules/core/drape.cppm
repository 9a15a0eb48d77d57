export module cairn.core:drape;

import cairn.std;
import :geometry;
import :memory;

export namespace cairn {

/// Takes points along a line that is straight seen from above, and keeps those at which its slope changes.
class Drape {
public:
  Drape(Vector<Vec3>& line, double slack) : line_(line), slack_(slack), kept_{0, line.back()}, last_(kept_) {}

  /// `along` is how far it lies from the line's start as seen from above, in any unit, and must grow.
  inline void add(double along, Vec3 point) {
    double per_along = 1 / (along - kept_.along);
    if (const double slope = (point.z - kept_.point.z) * per_along; slope < least_ || slope > most_) {
      keep_last();
      per_along = 1 / (along - kept_.along);
    }
    least_ = std::max(least_, (point.z - kept_.point.z - slack_) * per_along);
    most_ = std::min(most_, (point.z - kept_.point.z + slack_) * per_along);
    last_ = {along, point};
  }

private:
  struct Sample {
    double along;
    Vec3 point;
  };

  void keep_last() {
    line_.push_back((kept_ = last_).point);
    least_ = -infinity;
    most_ = infinity;
  }

  Vector<Vec3>& line_;
  double slack_;
  Sample kept_;
  Sample last_;
  /// The slopes that pass every point since the last one kept.
  double least_ = -infinity;
  double most_ = infinity;
};

} // namespace cairn
