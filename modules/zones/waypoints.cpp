// From a path's nodes to waypoints: short cuts over the surface, and then even spacing.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.smoothing;
import cairn.std;

namespace cairn {
namespace {

/// How far a simplified line may pass above or below the surface, as a part of the nodes' spacing.
constexpr double height_slack = 0.02;

double pieces_between(Vec3 from, Vec3 to, double spacing) {
  return spacing > 0 ? std::max(1.0, std::ceil(distance(from, to) / spacing - 1e-9)) : 1;
}

} // namespace

double length_along(std::span<const Vec3> points) {
  double sum = 0;
  for (std::size_t at = 1; at < points.size(); ++at) sum += distance(points[at - 1], points[at]);
  return sum;
}

/// Goes straight from node to node, seen from above, along edges or over squares with all six of theirs.
/// Calls `visit(point, rate)` at each line of the lattice, and returns whether it arrived.
template <class Visit>
bool ZoneSurface::cross(NodeId from, NodeId to, const ZoneClearance& room, Visit visit) const {
  const Vec3 way = (sites_[to].position - sites_[from].position) / spacing_;
  if (!(std::abs(way.x) + std::abs(way.y) <= 2 * static_cast<double>(sites_.size()))) return false;
  const long across_x = std::lround(std::abs(way.x));
  const long across_y = std::lround(std::abs(way.y));
  const std::size_t along_x = way_to(way.x < 0 ? -1 : 1, 0);
  const std::size_t along_y = way_to(0, way.y < 0 ? -1 : 1);
  const std::size_t ahead = across_x >= across_y ? along_x : along_y;
  const std::size_t aside = across_x >= across_y ? along_y : along_x;
  const std::size_t diagonal = ahead + aside - way_to(0, 0);
  const std::size_t other_diagonal = way_to(0, 0) + aside - ahead;
  const long steps = std::max(across_x, across_y);
  const long drift = std::min(across_x, across_y);

  const auto is_whole = [&](NodeId corner) {
    const NodeId next = room.beside(corner, ahead);
    const NodeId side = room.beside(corner, aside);
    const NodeId opposite = room.beside(corner, diagonal);
    return opposite != no_node && room.beside(next, aside) == opposite &&
           room.beside(side, ahead) == opposite && room.beside(next, other_diagonal) == side;
  };
  NodeId node = from;
  long offset = 0; // From `node` towards `aside`, in parts of `steps`.
  for (long step = 0; step < steps; ++step) {
    offset += drift;
    if (drift > 0 && drift < steps &&
        !(is_whole(node) && (offset <= steps || is_whole(room.beside(node, aside)))))
      return false;
    node = room.beside(node, offset >= steps ? diagonal : ahead);
    offset -= offset >= steps ? steps : 0;
    if (node == no_node) return false;
    const Site& own = sites_[node];
    const Site& other = offset > 0 ? sites_[room.beside(node, aside)] : own;
    const double part = static_cast<double>(offset) / static_cast<double>(steps);
    visit(mix(own.position, other.position, part), own.rate + (other.rate - own.rate) * part);
  }
  return node == to;
}

bool ZoneSurface::in_sight(NodeId from, NodeId to, const ZoneClearance& room) const {
  return cross(from, to, room, [](Vec3 /*point*/, double /*rate*/) {});
}

/// Whether going straight from the first node to the last stays on the surface and costs no more.
bool ZoneSurface::can_cut(std::span<const NodeId> nodes, const ZoneClearance& room) const {
  Site here = sites_[nodes.front()];
  double cost = 0;
  const auto pay = [&](Vec3 point, double rate) {
    cost += distance(here.position, point) * ((here.rate + rate) / 2);
    here.position = point;
    here.rate = rate;
  };
  if (!cross(nodes.front(), nodes.back(), room, pay)) return false;
  double allowed = 0;
  for (std::size_t at = 1; at < nodes.size(); ++at)
    allowed += cost_between(sites_[nodes[at - 1]], sites_[nodes[at]]);
  return cost <= allowed * (1 + 1e-9);
}

/// Appends the way to a far node to a line that ends at the first, and returns the index of that node.
std::size_t ZoneSurface::cut_short(std::span<const NodeId> nodes, const ZoneClearance& room,
                                   Vector<Vec3>& line, Budget& budget) const {
  constexpr std::size_t nodes_per_work = 4;
  // Doubling and then halving finds a far node in few tries.
  std::size_t reached = 1;
  std::size_t refused = nodes.size();
  for (bool doubling = true; reached + 1 < refused;) {
    const std::size_t tried = doubling ? std::min(4 * reached, refused - 1) : (reached + refused) / 2;
    const bool cut = can_cut(nodes.first(tried + 1), room);
    (cut ? reached : refused) = tried;
    doubling = doubling && cut;
    budget.spend(tried / nodes_per_work);
  }
  if (reached > 1) {
    Drape drape(line, spacing_ * height_slack);
    const Vec3 start = line.back();
    cross(nodes.front(), nodes[reached], room, [&](Vec3 point, double /*rate*/) {
      drape.add(length(Vec2{point.x - start.x, point.y - start.y}), point);
    });
  }
  line.push_back(sites_[nodes[reached]].position);
  return reached;
}

Status ZoneSurface::write_waypoints(Path& path, const WaypointStyle& style, Vector<Vec3>& scratch) const {
  return write_waypoints(path, style, scratch, {}, {});
}

Status ZoneSurface::write_waypoints(Path& path, const WaypointStyle& style, Vector<Vec3>& scratch,
                                    Budget budget, const Deadline& deadline) const {
  const auto has_run_out = [&] { return budget.spent() || deadline.passed(); };
  const auto fail = [&] {
    path.points.clear();
    return budget.spent() ? Status::budget_spent : Status::time_spent;
  };
  const auto is_unknown = [&](NodeId node) { return node >= sites_.size(); };
  if (!(style.spacing >= 0) || !(style.radius >= 0) ||
      std::any_of(path.nodes.begin(), path.nodes.end(), is_unknown))
    return Status::invalid_argument;
  Vector<Vec3>& corners = scratch;
  corners.assign(1, path.entry);
  const bool simplified = style.simplify && spacing_ > 0;
  for (std::size_t at = 0; at < path.nodes.size() && (at == 0 || !simplified); ++at)
    corners.push_back(sites_[path.nodes[at]].position);
  const ZoneClearance room(*this, style.radius);
  for (std::span<const NodeId> rest = path.nodes; simplified && rest.size() > 1;) {
    if (has_run_out()) return fail();
    rest = rest.subspan(cut_short(rest, room, corners, budget));
  }
  corners.push_back(path.exit);
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());

  double count = 1;
  for (std::size_t at = 1; at < corners.size(); ++at)
    count += pieces_between(corners[at - 1], corners[at], style.spacing);
  path.points.clear();
  path.first_node_point = 0;
  // A curve has many points for each that it is given.
  if (count * (style.smoother != nullptr ? 100 : 1) > max_waypoints) return Status::path_too_long;
  constexpr double points_per_work = 16;
  budget.spend(static_cast<std::uint64_t>(count / points_per_work));
  if (budget.spent()) return fail();
  for (std::size_t at = 1; at < corners.size(); ++at) {
    const double pieces = pieces_between(corners[at - 1], corners[at], style.spacing);
    for (int piece = 0; piece < pieces; ++piece)
      path.points.push_back(mix(corners[at - 1], corners[at], piece / pieces));
  }
  path.points.push_back(corners.back());
  if (style.smoother != nullptr) {
    std::size_t drawn = 0;
    const auto draw = [&](Budget& part) {
      return style.smoother->smooth_in_slices(path.points, scratch, drawn, part);
    };
    while (!budget.lend(deadline.stride(), draw))
      if (has_run_out()) return fail();
    path.points.clear();
    if (scratch.size() > max_waypoints) return Status::path_too_long;
    path.points.assign(scratch.begin(), scratch.end());
  }
  return Status::success;
}

} // namespace cairn
