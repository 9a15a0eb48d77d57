export module cairn.agents:course_layer;

import cairn.core;
import cairn.navigation;
import cairn.smoothing;
import cairn.std;
import cairn.zones;

export namespace cairn {

/// Turns a path into a course, in a world of any kind. The walker's own course stays until that has ended.
class CourseLayer {
public:
  explicit CourseLayer(Memory memory)
      : course_(memory), points_(memory), links_(memory), corners_(memory), corner_links_(memory),
        bends_(memory), over_zone_(memory) {}

  /// From the path that `finder` has just found, leading to `target` if it can. The smoother may be null.
  /// Given the world's surface as a zone, it takes the short cuts over that.
  void start(const Walker& walker, Finder& finder, const Path& path, Vec3 target, const Smoother* smoother,
             const ZoneSurface* zone = nullptr);
  /// Returns whether it has ended. The world may have changed since it began; the walker has not moved.
  bool step(const Walker& walker, Finder& finder, Budget& budget);

private:
  void take_points();
  void take_taut_points(const World& world, const Walker& walker, const Path& path);
  bool take_short_cuts(const ZoneSurface& zone, const Walker& walker, const Path& path);
  bool smooth(Finisher& finisher, const Walker& walker, Budget& budget);
  void reshape();
  void measure(const World& world, const Filter* filter);

  Course course_;
  const Smoother* smoother_ = nullptr;
  bool taut_ = false;
  bool under_way_ = false;
  bool skips_first_leg_ = false;
  Vector<Vec3> points_;
  Vector<PathLink> links_;
  /// The points and links before smoothing.
  Vector<Vec3> corners_;
  Vector<PathLink> corner_links_;
  Vector<Course::Bend> bends_;
  Path over_zone_;
};

} // namespace cairn
