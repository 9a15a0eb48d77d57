module cairn.navigation;

import cairn.core;
import cairn.search;
import cairn.smoothing;

namespace cairn {

Status Finisher::finish(const Request& request, const Query& query, Status outcome, Path& path) {
  if (request.cost_only) {
    path.nodes.clear();
    path.points.clear();
    return outcome;
  }
  if (navigator_.count_nodes(path) > request.max_path_length) return Status::path_too_long;
  navigator_.write_points(request, query, path);
  if (request.approach && request.start.is_position()) {
    path.points.insert(path.points.begin(), request.start.point);
    ++path.first_node_point;
  }
  if (request.approach && request.goal.is_position() && outcome != Status::partial)
    path.points.push_back(request.goal.point);
  if (request.smoother != nullptr) smooth(*request.smoother, query.filter, path.points);
  return outcome;
}

void Finisher::smooth(const Smoother& smoother, const Filter* filter, Vector<Vec3>& points) {
  if (navigator_.has_walls())
    tightener_.smooth(smoother, points, curve_,
                      [&](Vec3 from, Vec3 to) { return navigator_.line_of_sight(from, to, filter); });
  else
    smoother.smooth(points, curve_);
  points.assign(curve_.begin(), curve_.end());
}

} // namespace cairn
