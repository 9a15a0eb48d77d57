export module cairn.agents:follower;

import cairn.core;
import cairn.navigation;
import cairn.smoothing;
import cairn.std;

export namespace cairn {

/// Turns paths into courses and judges those, in a world of any kind.
class Follower {
public:
  explicit Follower(Memory memory)
      : points_(memory), links_(memory), arcs_(memory), route_(memory), corners_(memory),
        corner_links_(memory), bends_(memory) {}

  /// It borrows this follower's scratch memory.
  [[nodiscard]] inline Walker walker(const Filter* filter, Vec3 position, Course& course) {
    return {filter, position, course, arcs_, points_};
  }

  /// Replaces the course with the path that `finder` has just found, leading to `target` if it can.
  void adopt(const Walker& walker, Finder& finder, const Path& path, Vec3 target, const Smoother* smoother);
  /// Whether what is left of the course, which was the shortest at that version, still is.
  bool still_shortest(const World& world, const Walker& walker, std::uint64_t version);

private:
  void take_points(const Course& course);
  void take_taut_points(const World& world, const Walker& walker, const Path& path);
  void smooth(Finisher& finisher, const Smoother& smoother, const Filter* filter, bool under_way);
  void reshape(Course& course);

  Vector<Vec3> points_;
  Vector<PathLink> links_;
  Vector<Arc> arcs_;
  Route route_;
  /// The points and links before smoothing.
  Vector<Vec3> corners_;
  Vector<PathLink> corner_links_;
  Vector<Course::Bend> bends_;
};

} // namespace cairn
