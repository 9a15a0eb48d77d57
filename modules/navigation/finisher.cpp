module cairn.navigation;

import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;

namespace cairn {

Finisher::Finisher(const World& world, WorldContext& context, Memory memory)
    : world_(world), context_(context), waypoints_(memory), curve_(memory), tightener_(memory) {}

void Finisher::start() {
  context_.reset();
  smoothing_ = false;
}

Status Finisher::step(const Request& request, const Query& query, Status outcome, Path& path,
                      Budget& budget) {
  if (request.cost_only) {
    path.clear_line();
    return outcome;
  }
  if (!smoothing_) {
    if ((path.nodes.empty() ? path.points.size() : path.nodes.size()) > request.max_path_length)
      return Status::path_too_long;
    if (!context_.write_points(request, {query.start, query.goal}, path, budget)) return Status::in_progress;
    if (request.approach && request.start.is_position()) {
      path.points.insert(path.points.begin(), request.start.point);
      ++path.first_node_point;
      for (PathLink& link : path.links) ++link.index;
    }
    if (request.approach && request.goal.is_position() && !request.has_goal_area() &&
        outcome != Status::partial)
      path.points.push_back(request.goal.point);
    if (request.smoother == nullptr) return outcome;
    start_smoothing(path.points);
  }
  return continue_smoothing(*request.smoother, query.filter, path.points, path.links, budget)
             ? outcome
             : Status::in_progress;
}

Box Finisher::extent(const Path& path) const {
  Box box;
  for (const NodeId node : path.nodes) box.include(world_.position_of(node).value_or(path.entry));
  for (const Vec3 point : path.points) box.include(point);
  if (!smoothing_) return box;
  for (const std::span<const Vec3> line : {std::span<const Vec3>(waypoints_), tightener_.piece()})
    for (const Vec3 point : line) box.include(point);
  return box;
}

void Finisher::smooth(const Smoother& smoother, const Filter* filter, Vector<Vec3>& points) {
  Budget unlimited;
  start_smoothing(points);
  continue_smoothing(smoother, filter, points, {}, unlimited);
}

void Finisher::start_smoothing(Vector<Vec3>& points, double radius) {
  radius_ = radius;
  waypoints_.assign(points.begin(), points.end());
  points.clear();
  first_ = links_passed_ = drawn_ = 0;
  smoothing_ = true;
  tightening_ = false;
}

bool Finisher::continue_smoothing(const Smoother& smoother, const Filter* filter, Vector<Vec3>& points,
                                  std::span<PathLink> links, Budget& budget) {
  const std::span<const Vec3> waypoints = waypoints_;
  for (; links_passed_ < links.size(); ++links_passed_) {
    PathLink& link = links[links_passed_];
    if (!append_curve(smoother, filter, waypoints.subspan(first_, link.index + 1 - first_), points, budget))
      return false;
    first_ = std::exchange(link.index, points.size() - 1) + 1;
  }
  return append_curve(smoother, filter, waypoints.subspan(first_), points, budget);
}

bool Finisher::append_curve(const Smoother& smoother, const Filter* filter, std::span<const Vec3> waypoints,
                            Vector<Vec3>& points, Budget& budget) {
  if (!world_.traits().has_walls) {
    if (!smoother.smooth_in_slices(waypoints, curve_, drawn_, budget)) return false;
    drawn_ = 0;
    points.insert(points.end(), curve_.begin(), curve_.end());
    return true;
  }
  const auto is_clear = [&](Vec3 from, Vec3 to) {
    budget.spend(world_.traits().has_cells ? static_cast<std::uint64_t>(std::min(distance(from, to), 1e5)) / 2
                                           : 3);
    return world_.has_room(from, to, filter, radius_);
  };
  const std::size_t before = points.size();
  if (!tightening_) tightener_.start(waypoints, points);
  tightening_ = !tightener_.step(smoother, waypoints, points, is_clear, budget);
  for (std::size_t at = before; world_.traits().has_heights && at < points.size(); ++at, budget.spend(1))
    points[at] = world_.on_floor(points[at]);
  return !tightening_;
}

} // namespace cairn
