// A body heads for the next bend from wherever it has been pushed to, and so keeps its side in a group. It
// turns for a later place as soon as it sees that, and goes back towards its course only if a wall is in the
// way.
module cairn.agents;

import cairn.core;
import cairn.std;

namespace cairn::crowding {
namespace {

bool ends_link(const Course& course, std::size_t bend) {
  return course.line[bend].leg.kind == Leg::Kind::link;
}

class Lookout {
public:
  Lookout(const Roster& roster, Agent& agent)
      : roster_(roster), agent_(agent), course_(agent.course), stance_(roster.stance(agent, agent.position)) {
  }

  Aim aim(double stride) {
    const std::size_t bend = bend_ahead(course_);
    const Course::Bend& corner = course_.line[bend];
    const double offset = roster_.apart(agent_.position, course_.here().point);
    const double reach = stride + 3 * offset;
    const double ahead = before_links(course_.walked + reach);
    if (ahead > corner.along && sees(place_at(ahead))) return {place_at(ahead), ahead};
    const bool keeps_course = offset < 1e-9 * stance_.radius && agent_.options.belief == nullptr &&
                              agent_.version == roster_.world_of(agent_).version();
    if (keeps_course || sees_towards(corner.point, reach + 4 * stance_.radius)) return {corner.point};
    for (const double along : {ahead, course_.walked + reach / 3, course_.walked})
      if (along < corner.along && sees(place_at(along))) return {place_at(along)};
    return go_back(bend, 2 * (offset + stance_.radius)) ? Aim{course_.here().point}
                                                        : Aim{corner.point, 0, false};
  }

private:
  [[nodiscard]] Vec3 place_at(double along) const {
    return course_.at(along, course_.bend_after(along)).point;
  }

  [[nodiscard]] double before_links(double along) const {
    for (std::size_t bend = course_.next; bend < course_.line.size() && course_.line[bend - 1].along < along;
         ++bend)
      if (ends_link(course_, bend)) return course_.line[bend - 1].along;
    return std::min(along, course_.line.back().along);
  }

  /// A mesh's paths may graze its walls, by their rounding.
  [[nodiscard]] bool sees(Vec3 point) const {
    const Cast cast = roster_.walls_of(agent_).cast(stance_, point);
    if (!roster_.on_one_storey(cast.end.point, point)) return false;
    return !cast.blocked ||
           (cast.normal != Vec2{} && roster_.apart(cast.end.point, point) < 0.002 * stance_.radius);
  }

  [[nodiscard]] bool sees_towards(Vec3 point, double most) const {
    const double whole = roster_.apart(agent_.position, point);
    return sees(whole > most ? mix(agent_.position, point, most / whole) : point);
  }

  /// For one that has been pushed back round a corner.
  bool go_back(std::size_t bend, double most) {
    const double earliest = course_.walked - most;
    for (; bend > 0 && !ends_link(course_, bend) && course_.line[bend].along > earliest; --bend) {
      const double along = std::max(course_.line[bend - 1].along, earliest);
      if (along >= course_.line[bend].along || !sees(course_.at(along, bend).point)) continue;
      course_.walked = along;
      course_.next = bend;
      return true;
    }
    return false;
  }

  const Roster& roster_;
  const Agent& agent_;
  Course& course_;
  Stance stance_;
};

} // namespace

std::size_t bend_ahead(const Course& course) {
  return course.next == course.line.size() || (ends_link(course, course.next) && !course.is_committed())
             ? course.next - 1
             : course.next;
}

double way_left(const Roster& roster, const Agent& agent) {
  const Course::Bend& corner = agent.course.line[bend_ahead(agent.course)];
  return roster.apart(agent.position, corner.point) + (agent.course.line.back().along - corner.along);
}

Aim take_aim(const Roster& roster, Agent& agent, double stride) { return Lookout(roster, agent).aim(stride); }

void catch_up(const Roster& roster, Agent& agent, double furthest) {
  Course& course = agent.course;
  const std::size_t first = bend_ahead(course);
  furthest = std::max(furthest, course.line[first].along);
  double least = infinity;
  for (std::size_t bend = first; bend > 0 && bend < course.line.size() && !ends_link(course, bend) &&
                                 course.line[bend - 1].along < furthest;
       ++bend) {
    const Course::Bend& from = course.line[bend - 1];
    const Course::Bend& to = course.line[bend];
    const double whole = to.along - from.along;
    if (whole == 0) continue;
    const Vec2 leg = roster.on_ground(to.point - from.point) * (1 / whole);
    const Vec2 way = roster.on_ground(agent.position - from.point);
    const double along = std::clamp(from.along + dot(way, leg), from.along, std::min(to.along, furthest));
    const double offset = squared_distance(way, leg * (along - from.along));
    if (offset > least) continue;
    least = offset;
    course.walked = along;
    course.next = bend;
  }
  course.next = course.bend_after(course.walked);
}

} // namespace cairn::crowding
