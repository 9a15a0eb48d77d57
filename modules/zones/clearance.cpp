// How far a zone's nodes are from its walls.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.std;

namespace cairn {
namespace {

/// A node at just the radius has room, even if single precision has made the spacing a little less.
double steps_for_radius(double radius, double spacing) {
  return radius > 0 ? (spacing > 0 ? std::max(radius / spacing * (1 - 1e-3), 0.5) : infinity) : 0;
}

} // namespace

Result<> ZoneClearance::check(double radius) {
  if (radius >= 0 && in_range(radius)) return {};
  return invalid_argument("radius must be 0 or more, and finite, not " + number_text(radius));
}

ZoneClearance::ZoneClearance(const ZoneSurface& surface, double radius)
    : surface_(surface), steps_(steps_for_radius(radius, surface.spacing_)), rooms_(surface.memory_),
      row_steps_(surface.memory_, -1) {
  if (steps_ == 0) return;
  rooms_.grow(surface.sites_.size());
  row_steps_.grow(surface.sites_.size());
}

double ZoneClearance::steps_along_row(NodeId node) const {
  if (row_steps_[node] >= 0) return row_steps_[node];
  int steps = 0;
  for (NodeId left = node, right = node;
       steps < steps_ && !surface_.is_at_wall(left) && !surface_.is_at_wall(right); ++steps) {
    left = surface_.beside(left, ZoneSurface::way_to(-1, 0));
    right = surface_.beside(right, ZoneSurface::way_to(1, 0));
  }
  return row_steps_.edit(node) = static_cast<float>(steps);
}

/// Row by row through the disc. Going by edges keeps it on the node's own storey.
bool ZoneClearance::is_far_from_walls(NodeId node) const {
  NodeId below = node;
  NodeId above = node;
  for (int row = 0; row < steps_; ++row) {
    const Vec3 to_wall{std::min(steps_along_row(below), steps_along_row(above)), static_cast<double>(row)};
    if (dot(to_wall, to_wall) < steps_ * steps_) return false;
    below = surface_.beside(below, ZoneSurface::way_to(0, -1));
    above = surface_.beside(above, ZoneSurface::way_to(0, 1));
  }
  return true;
}

bool ZoneClearance::has_room_at(NodeId node) const {
  if (steps_ == 0) return true;
  if (node >= surface_.sites_.size()) return false;
  if (rooms_[node] == Room::unknown)
    rooms_.edit(node) = is_far_from_walls(node) ? Room::enough : Room::too_little;
  return rooms_[node] == Room::enough;
}

bool ZoneClearance::has_room_going(NodeId node, std::size_t way) const {
  const int x = static_cast<int>(way % 3) - 1;
  const int y = static_cast<int>(way / 3) - 1;
  return has_room_at(node) && has_room_at(surface_.beside(node, way)) &&
         has_room_at(surface_.beside(node, ZoneSurface::way_to(x, 0))) &&
         has_room_at(surface_.beside(node, ZoneSurface::way_to(0, y)));
}

bool ZoneClearance::has_room_between(NodeId from, NodeId to) const {
  if (steps_ == 0) return true;
  if (!has_room_at(from) || !has_room_at(to)) return false;
  const ZoneSurface::Ways& ways = surface_.sites_[from].neighbours;
  const auto way = static_cast<std::size_t>(std::find(ways.begin(), ways.end(), to) - ways.begin());
  return way == ways.size() || has_room_going(from, way);
}

} // namespace cairn
