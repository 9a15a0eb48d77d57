// What following has in common on every kind of world.
module cairn.agents;

import cairn.cache;
import cairn.core;
import cairn.navigation;
import cairn.smoothing;
import cairn.std;

namespace cairn {

void Footing::adopt(const Walker& walker, const Request& request, Finder& finder, const Path& path,
                    Vec3 target, const Smoother* smoother) {
  Course& course = walker.course;
  const World& world = walker.navigator.world();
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
    if (smoother != nullptr) finder.finisher().smooth(*smoother, walker.filter, points_);
    reshape(course);
  }

  for (std::size_t at = 1; at < course.line.size(); ++at) {
    const std::array leg{course.line[at - 1].point, course.line[at].point};
    course.line[at].along = course.line[at - 1].along + ground_distance(world, leg[0], leg[1]);
    course.line[at].committed = at <= doubtful_legs(world) && !is_clear(walker, leg);
  }
  course.walked = 0;
  course.next = 0;
  course.next = course.bend_after(0);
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
    if (at < points_.size() && !course.line[course.next + at - 1].committed) continue;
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
