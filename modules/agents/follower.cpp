module cairn.agents;

import cairn.core;
import cairn.navigation;
import cairn.smoothing;
import cairn.std;

namespace cairn {
namespace {

/// Whether a curve gains at least half of each step on a point, until it is half way there.
bool heads_for(std::span<const Vec3> curve, Vec3 point) {
  const double half_way = distance(curve.front(), point) / 2;
  for (std::size_t at = 1; at < curve.size() && distance(curve[at - 1], point) > half_way; ++at) {
    const Vec3 step = curve[at] - curve[at - 1];
    if (2 * dot(step, unit(point - curve[at - 1])) < length(step)) return false;
  }
  return true;
}

} // namespace

void Follower::adopt(const Walker& walker, Finder& finder, const Path& path, Vec3 target,
                     const Smoother* smoother) {
  Course& course = walker.course;
  const World& world = finder.navigator().world();
  const bool under_way = course.walked > 0 && course.left() > 0;
  course.line.clear();
  course.nodes.clear();
  course.costs.clear();
  course.goal = finder.ends().goal;
  course.approximate = path.approximate;
  world.lay_course(walker, finder.request(), finder.ends(), path, target);

  const bool taut = finder.request().any_angle && path.points.size() > 1;
  if (taut || smoother != nullptr) {
    if (taut)
      take_taut_points(world, walker, path);
    else
      take_points(course);
    if (smoother != nullptr) smooth(finder.finisher(), *smoother, walker.filter, under_way);
    reshape(course);
  }

  bool off_ground = true;
  for (std::size_t at = 1; at < course.line.size(); ++at) {
    const Course::Bend& from = course.line[at - 1];
    Course::Bend& to = course.line[at];
    to.along = from.along + world.ground_distance(from.point, to.point);
    off_ground = off_ground && !world.line_of_sight(from.point, from.point, walker.filter);
    if (off_ground) to.leg = {Leg::Kind::escape};
  }
  course.walked = 0;
  course.next = 0;
  course.next = course.bend_after(0);
}

void Follower::take_points(const Course& course) {
  points_.clear();
  links_.clear();
  for (const Course::Bend& bend : course.line) {
    if (!points_.empty() && points_.back() == bend.point) continue;
    if (bend.leg.kind == Leg::Kind::link) links_.push_back({points_.size() - 1, bend.leg.link});
    points_.push_back(bend.point);
  }
}

/// The path's corners between the course's ends. The path's own ends are left out where the way is clear.
void Follower::take_taut_points(const World& world, const Walker& walker, const Path& path) {
  const Course& course = walker.course;
  points_.assign(1, course.line.front().point);
  links_.clear();
  for (std::size_t at = 0; at < path.points.size(); ++at) {
    const Vec3 beyond = at + 1 < path.points.size() ? path.points[at + 1] : course.line.back().point;
    const bool is_end = at == 0 || at + 1 == path.points.size();
    if (!is_end || !world.line_of_sight(points_.back(), beyond, walker.filter))
      points_.push_back(path.points[at]);
  }
  points_.push_back(course.line.back().point);
  points_.erase(std::unique(points_.begin(), points_.end()), points_.end());
}

/// A curve may swing out before its first corner. An agent that replanned often would begin that swing again
/// each time, and never get there; so one that is under way goes straight to the corner instead.
void Follower::smooth(Finisher& finisher, const Smoother& smoother, const Filter* filter, bool under_way) {
  corners_.assign(points_.begin(), points_.end());
  corner_links_.assign(links_.begin(), links_.end());
  finisher.smooth(smoother, filter, points_, links_);
  if (!under_way || corners_.size() < 3 || heads_for(points_, corners_[1])) return;
  // The first leg is no link, since that would have stayed straight.
  points_.assign(corners_.begin() + 1, corners_.end());
  std::swap(links_, corner_links_);
  for (PathLink& link : links_) --link.index;
  finisher.smooth(smoother, filter, points_, links_);
  points_.insert(points_.begin(), corners_.front());
  for (PathLink& link : links_) ++link.index;
}

/// Replaces the line with `points_`. Each takes the mark of the nearest place on the line, without going
/// back.
void Follower::reshape(Course& course) {
  std::swap(bends_, course.line);
  course.line.clear();
  std::size_t leg = 0;
  for (const Vec3 point : points_) {
    const auto beside = [&](std::size_t first) {
      const Course::Bend& from = bends_[first];
      const Course::Bend& to = bends_[std::min(first + 1, bends_.size() - 1)];
      const double share = nearest_fraction(from.point, to.point, point);
      return Course::Bend{mix(from.point, to.point, share), from.mark + (to.mark - from.mark) * share};
    };
    while (!course.line.empty() && leg + 2 < bends_.size() &&
           squared_distance(beside(leg + 1).point, point) <= squared_distance(beside(leg).point, point))
      ++leg;
    course.line.push_back({point, course.line.empty() ? bends_.front().mark
                                                      : std::max(beside(leg).mark, course.line.back().mark)});
  }
  course.line.back().mark = bends_.back().mark;
  for (const PathLink& link : links_) course.line[link.index + 1].leg = {Leg::Kind::link, link.id};
}

bool Follower::still_shortest(const World& world, const Walker& walker, std::uint64_t version) {
  if (!world.write_route_ahead(walker, route_)) return false;
  const Course& course = walker.course;
  const double planned = route_.cost;
  const double rounding = course.costs.empty() ? 0 : 1e-9 * course.costs.back();
  route_.cost = planned + rounding;
  route_.version = version;
  route_.approximate = course.approximate;
  return world.still_shortest(route_, walker.filter, arcs_) && route_.cost >= planned - rounding;
}

} // namespace cairn
