// What following has in common on every kind of world.
module cairn.agents;

import cairn.cache;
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

void Footing::adopt(const Walker& walker, const Request& request, Finder& finder, const Path& path,
                    Vec3 target, const Smoother* smoother) {
  Course& course = walker.course;
  const World& world = walker.navigator.world();
  const bool under_way = course.walked > 0 && course.left() > 0;
  course.line.clear();
  course.nodes.clear();
  course.costs.clear();
  course.goal = finder.ends().goal;
  course.approximate = path.approximate;
  lay(walker, request, finder.ends(), path, target);

  const bool taut = request.any_angle && path.points.size() > 1;
  if (taut || smoother != nullptr) {
    points_.clear();
    if (taut) points_.push_back(course.line.front().point);
    for (std::size_t at = 0; taut && at < path.points.size(); ++at) {
      const Vec3 beyond = at + 1 < path.points.size() ? path.points[at + 1] : course.line.back().point;
      const bool is_end = at == 0 || at + 1 == path.points.size();
      if (!is_end || !is_clear(walker, std::array{points_.back(), beyond}))
        points_.push_back(path.points[at]);
    }
    if (taut) points_.push_back(course.line.back().point);
    for (std::size_t at = 0; !taut && at < course.line.size(); ++at) points_.push_back(course.line[at].point);
    points_.erase(std::unique(points_.begin(), points_.end()), points_.end());
    if (smoother != nullptr) smooth(finder.finisher(), *smoother, walker.filter, under_way);
    reshape(course);
  }

  for (std::size_t at = 1; at < course.line.size(); ++at) {
    const std::array leg{course.line[at - 1].point, course.line[at].point};
    course.line[at].along = course.line[at - 1].along + ground_distance(world, leg[0], leg[1]);
    if (at <= doubtful_legs(walker) && !is_clear(walker, leg))
      course.line[at].leg =
          is_clear(walker, std::array{leg[0], leg[0]}) ? Course::Leg::link : Course::Leg::escape;
  }
  course.walked = 0;
  course.next = 0;
  course.next = course.bend_after(0);
}

/// A curve may swing out before its first corner. An agent that replanned often would begin that swing again
/// each time, and never get there; so one that is under way goes straight to the corner instead.
void Footing::smooth(Finisher& finisher, const Smoother& smoother, const Filter* filter, bool under_way) {
  corners_.assign(points_.begin(), points_.end());
  finisher.smooth(smoother, filter, points_);
  if (!under_way || corners_.size() < 3 || heads_for(points_, corners_[1])) return;
  points_.assign(corners_.begin() + 1, corners_.end());
  finisher.smooth(smoother, filter, points_);
  points_.insert(points_.begin(), corners_.front());
}

/// Replaces the line with `points_`. Each takes the mark of the nearest place on the line, without going
/// back.
void Footing::reshape(Course& course) {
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
}

bool Footing::is_clear(const Walker& walker, std::span<const Vec3> line) const {
  for (std::size_t at = 1; at < line.size(); ++at)
    if (!walker.navigator.line_of_sight(line[at - 1], line[at], walker.filter)) return false;
  return true;
}

bool Footing::is_open(const Walker& walker, double until) {
  const Course& course = walker.course;
  course.write_stretch(until, points_);
  std::size_t first = 0;
  for (std::size_t at = 1; at <= points_.size(); ++at) {
    if (at < points_.size() && course.line[course.next + at - 1].leg == Course::Leg::ground) continue;
    if (at - first > 1 && !is_clear(walker, std::span(points_).subspan(first, at - first))) return false;
    first = at;
  }
  return true;
}

bool Footing::costs_as_planned(const Walker& walker, double from_mark, std::uint64_t version) {
  const Vector<double>& costs = walker.course.costs;
  const auto cost_at = [&](double mark) {
    const auto node = static_cast<std::size_t>(mark);
    const double share = mark - static_cast<double>(node);
    return share > 0 ? costs[node] + (costs[node + 1] - costs[node]) * share : costs[node];
  };
  const double planned = cost_at(walker.course.line.back().mark) - cost_at(from_mark);
  const double rounding = 1e-9 * costs.back();
  route_.cost = planned + rounding;
  route_.version = version;
  return walker.navigator.still_shortest(route_, walker.filter, arcs_) && route_.cost >= planned - rounding;
}

} // namespace cairn
