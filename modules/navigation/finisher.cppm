export module cairn.navigation:finisher;

import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;
import :tightener;

export namespace cairn {

/// Turns what a search found into the line that a request asks for.
class Finisher {
public:
  Finisher(const World& world, WorldContext& context, Memory memory);

  /// Abandons any other path, and whatever else the world's context was doing.
  void start();
  /// Returns `in_progress`, `path_too_long` or `outcome`. The arguments are the same each time.
  Status step(const Request& request, const Query& query, Status outcome, Path& path, Budget& budget);
  /// While it is paused: holds all the ground that it has looked at.
  [[nodiscard]] Box extent(const Path& path) const;

  /// Takes the points, for `continue_smoothing` to write anew. The radius is a `Walker`'s.
  void start_smoothing(Vector<Vec3>& points, double radius = 0);
  /// Where there are walls, the curve is tightened until it is clear of them. It keeps both ends of each
  /// link, whose index it brings up to date. Returns whether it has ended.
  bool continue_smoothing(const Smoother& smoother, const Filter* filter, Vector<Vec3>& points,
                          std::span<PathLink> links, Budget& budget);
  /// Both at once, for a line without links.
  void smooth(const Smoother& smoother, const Filter* filter, Vector<Vec3>& points);

private:
  bool append_curve(const Smoother& smoother, const Filter* filter, std::span<const Vec3> waypoints,
                    Vector<Vec3>& points, Budget& budget);

  const World& world_;
  WorldContext& context_;
  bool smoothing_ = false;
  Vector<Vec3> waypoints_;
  double radius_ = 0;
  /// The stretch in hand begins at this waypoint, after so many links.
  std::size_t first_ = 0;
  std::size_t links_passed_ = 0;
  bool tightening_ = false;
  /// Without walls: the stretch's curve, and where the smoother has paused.
  Vector<Vec3> curve_;
  std::size_t drawn_ = 0;
  Tightener tightener_;
};

} // namespace cairn
