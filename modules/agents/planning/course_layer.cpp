module cairn.agents;

import cairn.core;
import cairn.navigation;
import cairn.smoothing;
import cairn.graph;
import cairn.std;
import cairn.zones;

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

void CourseLayer::start(const Walker& walker, Finder& finder, const Path& path, Vec3 target,
                        const Smoother* smoother, const ZoneSurface* zone) {
  const World& world = finder.navigator().world();
  course_.line.clear();
  course_.nodes.clear();
  course_.costs.clear();
  course_.way_onto = walker.course.way_onto;
  course_.goal = finder.ends().goal;
  course_.area = finder.goal_area();
  course_.approximate = path.approximate;
  world.lay_course(walker.on(course_), finder.request(), finder.ends(), path, target);

  smoother_ = smoother;
  taut_ = finder.request().any_angle && path.points.size() > 1;
  if (taut_) take_taut_points(world, walker, path);
  // A short cut knows nothing of what a filter forbids.
  if (zone != nullptr && walker.filter == nullptr && zone->describes(*world.as<GraphWorld>()))
    taut_ = take_short_cuts(*zone, walker, path);
  if (smoother == nullptr) return;
  if (!taut_) take_points();
  under_way_ = walker.course.walked > 0 && walker.course.left() > 0;
  skips_first_leg_ = false;
  corners_ = points_;
  corner_links_ = links_;
  finder.finisher().start_smoothing(points_, walker.radius);
}

bool CourseLayer::step(const Walker& walker, Finder& finder, Budget& budget) {
  if (smoother_ != nullptr && !smooth(finder.finisher(), walker, budget)) return false;
  if (taut_ || smoother_ != nullptr) reshape();
  if (walker.radius > 0) finder.navigator().world().fit_course(walker.on(course_));
  measure(finder.navigator().world(), walker.filter);
  walker.course = course_;
  return true;
}

void CourseLayer::measure(const World& world, const Filter* filter) {
  bool off_ground = true;
  for (std::size_t at = 1; at < course_.line.size(); ++at) {
    const Course::Bend& from = course_.line[at - 1];
    Course::Bend& to = course_.line[at];
    to.along = from.along + world.length_of_leg(from.point, to);
    off_ground = off_ground && !world.line_of_sight(from.point, from.point, filter);
    if (off_ground) to.leg = {Leg::Kind::escape};
  }
  course_.next = 0;
  course_.next = course_.bend_after(0);
}

void CourseLayer::take_points() {
  points_.clear();
  links_.clear();
  for (const Course::Bend& bend : course_.line) {
    if (!points_.empty() && points_.back() == bend.point) continue;
    if (bend.leg.kind == Leg::Kind::link) links_.push_back({points_.size() - 1, bend.leg.link});
    points_.push_back(bend.point);
  }
}

/// The path's corners between the course's ends. The path's own ends are left out where the way is clear.
void CourseLayer::take_taut_points(const World& world, const Walker& walker, const Path& path) {
  points_.assign(1, course_.line.front().point);
  links_.clear();
  const auto add = [&](Vec3 point) {
    if (point != points_.back()) points_.push_back(point);
  };
  for (std::size_t at = 0; at < path.points.size(); ++at) {
    const Vec3 beyond = at + 1 < path.points.size() ? path.points[at + 1] : course_.line.back().point;
    const bool is_end = at == 0 || at + 1 == path.points.size();
    const Leg arrival = at > 0 ? path.leg(at - 1) : Leg{};
    if (arrival.kind == Leg::Kind::link) links_.push_back({points_.size() - 1, arrival.link});
    if (!is_end || arrival.kind == Leg::Kind::link || path.leg(at).kind == Leg::Kind::link ||
        !world.has_room(points_.back(), beyond, walker.filter, walker.radius))
      add(path.points[at]);
  }
  add(course_.line.back().point);
}

/// An agent that is under way stands beside the edge that it departs from, so it goes straight to the first
/// corner.
bool CourseLayer::take_short_cuts(const ZoneSurface& zone, const Walker& walker, const Path& path) {
  over_zone_ = path;
  walker.work += path.nodes.size();
  if (zone.write_waypoints(over_zone_, {.spacing = 0}, walker.points) != Status::success) return false;
  links_.clear();
  points_.assign(1, course_.line.front().point);
  const bool under_way = walker.course.walked > 0 && over_zone_.points.size() > 1;
  for (const Vec3 point : std::span(over_zone_.points).subspan(under_way ? 1 : 0))
    if (point != points_.back()) points_.push_back(point);
  return points_.size() > 1;
}

/// A curve may swing out before its first corner. An agent that replanned often would begin that swing again
/// each time, and never get there; so one that is under way goes straight to the corner instead.
bool CourseLayer::smooth(Finisher& finisher, const Walker& walker, Budget& budget) {
  if (!finisher.continue_smoothing(*smoother_, walker.filter, points_, links_, budget)) return false;
  if (!skips_first_leg_) {
    if (!under_way_ || corners_.size() < 3 || heads_for(points_, corners_[1])) return true;
    // The first leg is no link, since that would have stayed straight.
    skips_first_leg_ = true;
    points_.assign(corners_.begin() + 1, corners_.end());
    std::swap(links_, corner_links_);
    for (PathLink& link : links_) --link.index;
    finisher.start_smoothing(points_, walker.radius);
    return smooth(finisher, walker, budget);
  }
  points_.insert(points_.begin(), corners_.front());
  for (PathLink& link : links_) ++link.index;
  return true;
}

/// Replaces the line with `points_`. Each takes the mark of the nearest place on the line, without going
/// back.
void CourseLayer::reshape() {
  std::swap(bends_, course_.line);
  course_.line.clear();
  std::size_t leg = 0;
  auto link = links_.begin();
  const auto ends_link = [&](std::size_t bend) { return bends_[bend].leg.kind == Leg::Kind::link; };
  for (const Vec3 point : points_) {
    // Whatever lies near it, a link is crossed where the new line crosses it.
    if (link != links_.end() && course_.line.size() == link->index + 1) {
      do ++leg;
      while (leg + 1 < bends_.size() && !ends_link(leg));
      course_.line.back().mark = bends_[leg - 1].mark;
      course_.line.push_back({point, bends_[leg].mark, 0, {Leg::Kind::link, link++->id}});
      continue;
    }
    const auto beside = [&](std::size_t first) {
      const Course::Bend& from = bends_[first];
      const Course::Bend& to = bends_[std::min(first + 1, bends_.size() - 1)];
      const double share = nearest_fraction(from.point, to.point, point);
      return Course::Bend{mix(from.point, to.point, share), from.mark + (to.mark - from.mark) * share};
    };
    while (!course_.line.empty() && leg + 2 < bends_.size() && !ends_link(leg + 1) && !ends_link(leg + 2) &&
           squared_distance(beside(leg + 1).point, point) <= squared_distance(beside(leg).point, point))
      ++leg;
    course_.line.push_back({point, course_.line.empty()
                                       ? bends_.front().mark
                                       : std::max(beside(leg).mark, course_.line.back().mark)});
  }
  course_.line.back().mark = bends_.back().mark;
}

} // namespace cairn
