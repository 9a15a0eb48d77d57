// Sharing searches. A member goes straight to a trunk that it can see, follows that, and goes straight to its
// place. One that sees none searches for another.
module cairn.agents;

import cairn.core;
import cairn.graph;
import cairn.std;

namespace cairn::crowding {
namespace {

constexpr std::uint64_t work_to_join = 12;
/// A place that cannot be seen from a trunk's end lies within a spread of it. So from this many spreads out,
/// it is not yet a goal that has moved too far.
constexpr double last_stretch = 2 / tolerated_share;

} // namespace

bool Squads::has_room(const Agent& agent, Vec3 from, Vec3 to) {
  const World& world = roster_.world_of(agent);
  roster_.unpaid +=
      world.traits().has_cells ? 1 + static_cast<std::uint64_t>(std::min(distance(from, to), 1e5)) / 6 : 3;
  return world.has_room(from, to, world.applying(agent.options.filter), agent.options.radius);
}

bool Squads::is_current(Trunk& trunk, const Agent& member) {
  const World& world = roster_.world_of(member);
  if (trunk.version == world.version()) return true;
  Course& course = trunk.course;
  const Walker walker = roster_.walker(member, course.line.front().point, course);
  const WayAhead ahead = world.way_ahead(course);
  const std::uint64_t since = std::exchange(trunk.version, world.version());
  if ((trunk.gap > 0 && world.changes().any_cheaper_since(since)) ||
      !world.is_unbeaten({ahead.start, course.goal, course.area, walker.filter}, ahead.cost, since))
    return false;
  roster_.unpaid += course.nodes.size() / 3 + 2 * course.line.size();
  return world.is_open(walker, course.left()) && world.is_as_planned(walker, course.left());
}

void Squads::drop_outdated_trunks(Squad& squad) {
  for (std::size_t at = squad.trunks.size(); at-- > 0;) {
    if (is_current(squad.trunks[at], roster_.at(squad.members.front()))) continue;
    for (const AgentId id : squad.members)
      if (Agent& member = roster_.at(id); member.trunk == squad.trunks[at].serial && is_walking(member.phase))
        member.phase = outdated(member.phase);
    squad.trunks.erase(squad.trunks.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

bool Squads::has_current_trunk(const Agent& agent) {
  Squad* squad = of(agent);
  if (squad == nullptr) return false;
  drop_outdated_trunks(*squad);
  return std::any_of(squad->trunks.begin(), squad->trunks.end(),
                     [&](const Trunk& trunk) { return trunk.serial == agent.trunk; });
}

/// Places short of the goal hold only as long as the path that led to them.
bool Squads::needs_places(const Squad& squad) const {
  return squad.takes_places() &&
         (!squad.centre || (squad.trunks.empty() && squad.goal.snap &&
                            roster_.apart(*squad.centre, squad.goal.point) > squad.spread));
}

bool Squads::is_on_last_stretch(const Squad& squad, const Agent& agent) const {
  return !needs_places(squad) && is_walking(agent.phase) &&
         agent.course.left() <= last_stretch * squad.spread;
}

/// From there a search of its own is short.
bool Squads::is_nearly_there(const Squad& squad, const Agent& agent) {
  if (needs_places(squad)) return false;
  if (is_on_last_stretch(squad, agent)) return true;
  const std::optional<Vec3> target = roster_.target_of(agent);
  return !target || (roster_.apart(agent.position, *target) <= 2 * squad.spread &&
                     has_room(agent, agent.position, *target));
}

bool Squads::may_lead(const Squad& squad, const Agent& agent) const {
  return needs_path(agent.phase) && !agent.is_on_link() && agent.replan_at <= roster_.updates &&
         !is_on_last_stretch(squad, agent);
}

/// Its path is the likeliest to pass the others.
AgentId Squads::hindmost(const Squad& squad, const Agent& asking) const {
  const Vec3 target = roster_.target_of(asking, squad.goal).value_or(asking.position);
  const auto way_left = [&](const Agent& agent) {
    return is_walking(agent.phase) ? agent.course.left() : roster_.apart(agent.position, target);
  };
  const Agent* last = &asking;
  for (const AgentId id : squad.members)
    if (const Agent& member = *roster_.find(id); may_lead(squad, member) &&
                                                 is_walking(member.phase) == is_walking(asking.phase) &&
                                                 way_left(member) > way_left(*last))
      last = &member;
  return last->id;
}

Squads::Turn Squads::route(Agent& agent) {
  Squad& squad = *of(agent);
  if (squad.leader == agent.id || (squad.leader != 0 && !may_lead(squad, roster_.at(squad.leader))))
    squad.leader = 0;
  if (!roster_.is_open_ground()) {
    if (squad.takes_places() && !squad.centre && roster_.world().kind() == WorldKind::graph)
      lay_places(squad, squad.goal.point);
    return Turn::search_alone;
  }
  drop_outdated_trunks(squad);
  const std::uint64_t newest = squad.trunks.empty() ? 0 : squad.trunks.back().serial;
  if (squad.leader != 0 && agent.membership.tried == newest) return Turn::wait;
  if (is_nearly_there(squad, agent)) return Turn::search_alone;
  for (std::size_t at = squad.trunks.size(); at-- > 0;)
    if (const Turn turn = join(squad, squad.trunks[at], agent); turn != Turn::lead) return turn;
  agent.membership.tried = newest;
  if (squad.leader == 0) squad.leader = squad.trunks.empty() ? hindmost(squad, agent) : agent.id;
  return squad.leader == agent.id ? Turn::lead : Turn::wait;
}

void Squads::add_trunk(Agent& leader) {
  Squad& squad = *of(leader);
  if (squad.trunks.size() == most_trunks) squad.trunks.erase(squad.trunks.begin());
  Trunk& trunk = squad.trunks.emplace_back(roster_.world().memory());
  trunk.course = leader.course;
  trunk.serial = ++serial;
  trunk.version = leader.version;
  trunk.target = leader.target;
  trunk.gap = leader.gap;
  if (!leader.membership.lane) choose_lanes(squad, trunk.course);
  const Vec3 end = trunk.course.line.back().point;
  if (squad.takes_places()) {
    // A way to the goal itself may have opened since.
    if (!squad.centre || trunk.gap + squad.spread < roster_.apart(*squad.centre, trunk.target))
      lay_places(squad, end);
    leader.target = end;
    leader.gap = 0;
  }
  (void)join(squad, trunk, leader);
}

/// As far along as it can see, up to the next bend. Its way is then longer than the shortest by no more than
/// twice its distance from the trunk.
std::optional<Squads::Junction> Squads::way_on(const Squad& squad, const Course& trunk, const Agent& agent) {
  const Vector<Course::Bend>& line = trunk.line;
  Junction nearest{line.front(), 1};
  double least = roster_.apart(agent.position, line.front().point);
  for (std::size_t bend = 1; bend < line.size(); ++bend) {
    const Course::Bend& from = line[bend - 1];
    const double share = line[bend].leg.kind == Leg::Kind::walk
                             ? nearest_fraction(from.point, line[bend].point, agent.position)
                             : 1;
    const Vec3 point = mix(from.point, line[bend].point, share);
    if (const double offset = distance(agent.position, point); offset < least) {
      least = offset;
      nearest = {{point, 0, from.along + (line[bend].along - from.along) * share},
                 share < 1 ? bend : bend + 1};
    }
  }
  roster_.unpaid += work_to_join + line.size() / 4;
  if (least > 2 * squad.spread + (line.back().along - nearest.place.along) / 8) return std::nullopt;
  const std::size_t next = nearest.next;
  if (next < line.size() && line[next].leg.kind == Leg::Kind::walk) {
    if (has_room(agent, agent.position, line[next].point)) return Junction{line[next], next + 1};
    if (const double along = nearest.place.along + 2 * least; along < line[next].along)
      if (const Course::Bend ahead = trunk.at(along, next); has_room(agent, agent.position, ahead.point))
        return Junction{ahead, next};
  }
  return has_room(agent, agent.position, nearest.place.point) ? std::optional(nearest) : std::nullopt;
}

/// By where they stand across the way that they set out on.
void Squads::choose_lanes(const Squad& squad, const Course& trunk) {
  const double along = std::min(3 * squad.spread, trunk.left());
  const Vec2 ahead =
      roster_.on_ground(trunk.at(along, trunk.bend_after(along)).point - trunk.line.front().point);
  const auto across = [&](AgentId id) {
    return std::pair(cross(ahead, roster_.on_ground(roster_.at(id).position)), slot_of(id));
  };
  others_.assign(squad.members.begin(), squad.members.end());
  std::sort(others_.begin(), others_.end(), [&](AgentId a, AgentId b) { return across(a) < across(b); });
  for (std::size_t rank = 0; rank < others_.size(); ++rank)
    roster_.at(others_[rank]).membership.lane =
        static_cast<double>(rank) / std::max(static_cast<double>(others_.size()) - 1, 1.0);
}

/// Moves the bends of `line_` out from the corners of walls, by the agent's share of the room there.
/// Otherwise the whole group would squeeze past each corner in single file.
void Squads::keep_lane(const Squad& squad, const Agent& agent) {
  constexpr double least_turn = 1e-6; // At some bends only the slope changes.
  const World& world = roster_.world_of(agent);
  const double radius = agent.options.radius;
  const double width = 1.5 * std::max(squad.spread - 2 * radius, 0.0);
  const double lane = std::clamp(agent.membership.lane.value_or(0.5), 0.0, 1.0);
  const auto direction = [&](Vec3 from, Vec3 to) {
    return roster_.on_ground(to - from) * (1 / roster_.apart(from, to));
  };
  Vec3 before = line_.front().point;
  for (std::size_t bend = 1; bend + 1 < line_.size(); ++bend) {
    const Vec3 corner = line_[bend].point;
    const Vec3 from = std::exchange(before, corner);
    const Vec3 next = line_[bend + 1].point;
    if (roster_.apart(from, corner) == 0 || roster_.apart(corner, next) == 0 ||
        line_[bend].leg.kind != Leg::Kind::walk || line_[bend + 1].leg.kind != Leg::Kind::walk)
      continue;
    const Vec2 outward = direction(from, corner) - direction(corner, next);
    const auto out_by = [&](double way) {
      return corner + roster_.in_world(outward * (way / length(outward)));
    };
    const Stance stance = roster_.stance(agent, corner);
    roster_.unpaid += 2;
    if (length(outward) < least_turn || !world.cast(stance, out_by(-2 * radius)).blocked) continue;
    const double room = world.cast(stance, out_by(width)).share * width;
    const bool turns_left = cross(direction(from, corner), direction(corner, next)) > 0;
    double way = room * (turns_left ? 1 - lane : lane);
    for (int tries = 0; tries < 3 && way > radius / 2; ++tries, way /= 2) {
      if (!has_room(agent, out_by(way), next) || !has_room(agent, line_[bend - 1].point, out_by(way)))
        continue;
      line_[bend].point = out_by(way);
      break;
    }
  }
}

/// Ends `line_` at the place, if that can be seen from near its end.
void Squads::lead_off(const Agent& agent, Vec3 place) {
  const double aside = roster_.apart(place, line_.back().point);
  std::size_t first = line_.size() - 1;
  for (double behind = 0; first > 0 && behind <= aside && line_[first].leg.kind == Leg::Kind::walk; --first)
    behind += roster_.apart(line_[first - 1].point, line_[first].point);
  for (std::size_t bend = first; bend < line_.size(); ++bend) {
    if (!has_room(agent, line_[bend].point, place)) continue;
    line_.resize(bend + 1);
    line_.push_back({place});
    return;
  }
}

/// `lead` means that this trunk is of no use to it.
Squads::Turn Squads::join(const Squad& squad, const Trunk& trunk, Agent& agent) {
  const std::optional<Vec3> goal = roster_.target_of(agent);
  const std::optional<Junction> junction = goal ? way_on(squad, trunk.course, agent) : std::nullopt;
  if (!junction) return Turn::lead;
  const Vector<Course::Bend>& shared = trunk.course.line;
  line_.assign({{agent.position}, {junction->place.point}});
  line_.insert(line_.end(), shared.begin() + static_cast<std::ptrdiff_t>(junction->next), shared.end());
  if (squad.takes_places()) lead_off(agent, *goal);
  if (agent.has_body()) keep_lane(squad, agent);
  const World& world = roster_.world_of(agent);
  for (std::size_t bend = 1; bend < line_.size(); ++bend) {
    line_[bend].along = line_[bend - 1].along + world.length_of_leg(line_[bend - 1].point, line_[bend]);
    line_[bend].mark =
        world.traits().has_cells ? line_[bend].along / 4 : 0; // By which a review counts its work.
  }
  const Vec3 target = squad.takes_places() ? line_.back().point : trunk.target;
  if (2 * roster_.apart(target, *goal) > tolerated_share * line_.back().along)
    return line_.back().along <= last_stretch * squad.spread ? Turn::search_alone : Turn::lead;

  Course& course = agent.course;
  course.line.assign(line_.begin(), line_.end());
  course.nodes.clear();
  course.costs.clear();
  course.walked = 0;
  course.next = 0;
  course.next = course.bend_after(0);
  course.projected = trunk.course.projected;
  agent.target = target;
  agent.gap = squad.takes_places() ? 0 : trunk.gap;
  agent.version = trunk.version;
  agent.trunk = trunk.serial;
  return Turn::joined;
}

} // namespace cairn::crowding
