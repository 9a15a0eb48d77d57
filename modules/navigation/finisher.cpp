module cairn.navigation;

import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;

namespace cairn {

Finisher::Finisher(const Navigator& navigator, Memory memory)
    : world_(navigator.world()), waypoints_(memory), curve_(memory), tightener_(memory) {}

Status Finisher::finish(const Request& request, const Query& query, Status outcome, Path& path) {
  if (request.cost_only) {
    path.clear_line();
    return outcome;
  }
  if ((path.nodes.empty() ? path.points.size() : path.nodes.size()) > request.max_path_length)
    return Status::path_too_long;
  world_.write_points(request, {query.start, query.goal}, path);
  if (request.approach && request.start.is_position()) {
    path.points.insert(path.points.begin(), request.start.point);
    ++path.first_node_point;
    for (PathLink& link : path.links) ++link.index;
  }
  if (request.approach && request.goal.is_position() && outcome != Status::partial)
    path.points.push_back(request.goal.point);
  if (request.smoother != nullptr) smooth(*request.smoother, query.filter, path.points, path.links);
  return outcome;
}

void Finisher::smooth(const Smoother& smoother, const Filter* filter, Vector<Vec3>& points,
                      std::span<PathLink> links) {
  waypoints_.assign(points.begin(), points.end());
  points.clear();
  const std::span<const Vec3> waypoints = waypoints_;
  std::size_t first = 0;
  for (PathLink& link : links) {
    append_curve(smoother, filter, waypoints.subspan(first, link.index + 1 - first), points);
    first = std::exchange(link.index, points.size() - 1) + 1;
  }
  append_curve(smoother, filter, waypoints.subspan(first), points);
}

void Finisher::append_curve(const Smoother& smoother, const Filter* filter, std::span<const Vec3> waypoints,
                            Vector<Vec3>& points) {
  if (world_.traits().has_walls)
    tightener_.smooth(smoother, waypoints, curve_,
                      [&](Vec3 from, Vec3 to) { return world_.line_of_sight(from, to, filter); });
  else
    smoother.smooth(waypoints, curve_);
  points.insert(points.end(), curve_.begin(), curve_.end());
}

} // namespace cairn
