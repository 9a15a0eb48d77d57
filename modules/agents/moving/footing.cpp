// Bodies that are not on the ground: inside a wall, or on a link.
module cairn.agents;

import cairn.avoidance;
import cairn.core;
import cairn.std;

namespace cairn::crowding {

/// Movement keeps a body on the ground, so it need only look after an edit or a jump.
void Mover::check_footing(Agent& agent) {
  using Footing = Motion::Footing;
  Motion& motion = agent.motion;
  const World& walls = roster_.walls_of(agent);
  const bool is_known = std::exchange(motion.version, walls.version()) == walls.version() &&
                        motion.footing != Footing::unchecked;
  if (motion.footing == Footing::on_link || (is_known && motion.footing != Footing::escaping)) return;
  motion.footing = Footing::unchecked;
  if (!Roster::has_ground(agent) || agent.link != 0) return;
  const Cast standing = walls.cast(roster_.stance(agent, agent.position), agent.position);
  motion.footing = standing.blocked ? Footing::escaping : Footing::on_ground;
  if (!standing.blocked) motion.polygon = standing.end.polygon, agent.position.z = standing.end.point.z;
  if (!standing.blocked ||
      (is_known && roster_.apart(agent.position, motion.exit) > 1e-6 * agent.options.radius))
    return;

  motion.home.reset();
  Request request{.start = {}, .goal = {}, .filter = agent.options.filter};
  walls.depart(
      {roster_.filter_of(agent), agent.position, way_out_, roster_.arcs, roster_.points, roster_.unpaid},
      request);
  request.from_blocked = false;
  Anchor nearest;
  if (!has_path(walls.locate_end(request, End::Role::start, nearest, roster_.arcs))) {
    motion.footing = Footing::shut_in;
    return;
  }
  // On a grid that is a cell's centre, which is further than it need go.
  motion.exit = walls.traits().has_cells
                    ? walls.cast(roster_.stance(agent, nearest.point), agent.position).end.point
                    : nearest.point;
  for (const Vec3 corner : way_out_.way_onto) {
    if (roster_.apart(agent.position, corner) <= 1e-6 * agent.options.radius) continue;
    motion.exit = corner;
    break;
  }
}

/// The free place that is nearest to a link's far end, within a few bodies of it.
std::optional<Vec3> Mover::landing(Agent& agent, Vec3 exit) {
  constexpr int rings = 3;
  constexpr int places_in_ring = 8;
  const double radius = agent.options.radius;
  const AgentOptions& options = agent.options;
  for (int place = places_in_ring - 1; place < (rings + 1) * places_in_ring; ++place) {
    const int ring = place / places_in_ring;
    const Vec3 way = direction_at(2 * pi * place / places_in_ring) * (2.1 * radius * ring);
    const Cast cast =
        roster_.walls_of(agent).cast(roster_.stance(agent, exit), exit + roster_.in_world({way.x, way.y}));
    bool free = ring == 0 || !cast.blocked;
    roster_.for_each_near(agent.to_centre(cast.end.point), radius, true, [&](const Agent& other) {
      const bool meets = (options.groups & other.options.avoids) != 0 &&
                         (other.options.groups & options.avoids) != 0 &&
                         roster_.on_one_storey(other.position, exit);
      free = free && (&other == &agent || !other.has_body() || !meets || !avoidance->keeps_apart());
    });
    if (free) return cast.end.point;
  }
  return std::nullopt;
}

/// It takes a link from that link's very end if it can, and from a radius away if it is kept from there. One
/// that is jostled takes an instant link from twice as far, since a crowd would otherwise ring its end.
void Mover::pass_links(Agent& agent, bool is_jostled) {
  Course& course = agent.course;
  Motion& motion = agent.motion;
  const double radius = agent.options.radius;
  const World& walls = roster_.walls_of(agent);
  const bool is_stalled = motion.stalled * agent.options.speed > 2 * radius;
  const auto is_at = [&](Vec3 point, double most) {
    const double away = roster_.apart(agent.position, point);
    return away <= 1e-6 * radius ||
           (away <= most && !walls.cast(roster_.stance(agent, point), agent.position).blocked);
  };
  if (motion.footing == Motion::Footing::on_link) {
    if (!is_at(motion.exit, is_stalled ? 4 * radius : 0)) return;
    motion.footing = Motion::Footing::unchecked;
    agent.position.z = motion.exit.z;
    course.walked = course.line[course.next].along;
    course.next = course.bend_after(course.walked);
    return;
  }
  std::size_t exit = bend_ahead(course) + 1;
  while (exit < course.line.size() && course.line[exit].along == course.line[exit - 1].along) ++exit;
  // There is no telling whether a link is gone until its path has been checked.
  if (exit >= course.line.size() || course.line[exit].leg.kind != Leg::Kind::link ||
      agent.version != roster_.world_of(agent).version())
    return;
  const Course::Bend& end = course.line[exit];
  const Crossing crossing = roster_.world_of(agent).crossing_of(end.leg.link);
  const bool leaps = crossing == Crossing::instant && is_jostled;
  if (!is_at(course.line[exit - 1].point, leaps ? 2 * radius : is_stalled ? radius : 0)) return;
  if (crossing == Crossing::instant && !landing(agent, end.point)) return;
  planner_.cancel_search(agent);
  course.walked = course.line[exit - 1].along;
  course.next = exit;
  if (crossing == Crossing::walk) {
    course.walked = (course.walked + end.along) / 2;
    motion.footing = Motion::Footing::on_link;
    motion.exit = end.point;
    return;
  }
  agent.link = end.leg.link;
  roster_.report(agent, AgentEvent::Kind::link_entered, agent.link);
  if (crossing == Crossing::instant) leave_link(agent);
}

} // namespace cairn::crowding
