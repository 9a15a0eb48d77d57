// The fields of a saved crowd, in their order, and what must hold of them. See docs/formats.md.
module cairn.agents;

import cairn.core;
import cairn.std;

namespace cairn::crowding {

// The archives find these by their own namespace.

template <class Archive>
void fields(Archive& archive, Vec2& way) {
  archive(way.x, way.y);
}

template <class Archive>
void fields(Archive& archive, Vec3& point) {
  archive(point.x, point.y, point.z);
}

template <class Archive>
void fields(Archive& archive, GoalArea& area) {
  archive(area.box.low, area.box.high, area.within, area.y_scale, area.rise);
}

template <class Archive>
void fields(Archive& archive, Course::Bend& bend) {
  archive(bend.point, bend.mark, bend.along, bend.leg.kind, bend.leg.link);
}

template <class Archive>
void fields(Archive& archive, Course& course) {
  archive(course.line, course.walked, course.next, course.nodes, course.places, course.way_onto,
          course.goal.point, course.goal.node, course.goal.other, course.goal.fraction, course.area,
          course.approximate, course.projected);
  course.costs.resize(course.nodes.size());
  for (double& cost : course.costs) archive(Unbounded{cost});
}

template <class Archive>
void fields(Archive& archive, Goal& goal) {
  archive(goal.kind, goal.point, goal.id, goal.snap, goal.keep, goal.within, goal.width, goal.height);
}

template <class Archive>
void fields(Archive& archive, AgentEvent& event) {
  archive(event.agent, event.kind, event.link);
}

/// One that makes no sense is read as one whose size does not either.
template <class Archive>
void fields(Archive& archive, Filter& filter) {
  Tags excluded = filter.excluded();
  Tags weighed = filter.weighed();
  int size = filter.size();
  archive(excluded, weighed, size);
  Filter read;
  for (unsigned tag = 1; tag <= weighed; tag <<= 1U) {
    if ((weighed & tag) == 0) continue;
    double factor = filter.factor_of(static_cast<Tags>(tag));
    archive(factor);
    if (!read.weigh(static_cast<Tags>(tag), factor)) size = 0;
  }
  filter = read.exclude(excluded).with_size(size);
}

template <class Archive>
void fields(Archive& archive, AgentOptions& options) {
  archive(options.speed, options.stop_distance, options.any_angle, options.filter, options.size,
          options.radius, Unbounded{options.acceleration}, options.priority, options.hold, options.groups,
          options.avoids);
}

template <class Archive>
void fields(Archive& archive, Motion& motion) {
  archive(motion.footing, motion.version, motion.memory, Unbounded{motion.least_left}, motion.stalled,
          motion.jammed, motion.lost, motion.backing_off, motion.back, motion.drive, motion.home, motion.exit,
          motion.wants_detour);
}

template <class Archive>
void fields(Archive& archive, Agent& agent) {
  archive(agent.generation, agent.id);
  if (agent.id == 0) return;
  archive(agent.options, agent.clearance, agent.offset, agent.phase, agent.answers, agent.position,
          agent.heading, agent.velocity, agent.travelled, agent.version, agent.goal, agent.target, agent.gap,
          agent.link, agent.course, agent.trunk, agent.expanded, agent.replan_at, agent.reviewed,
          agent.membership.lane, agent.membership.tried, agent.motion);
}

template <class Archive>
void fields(Archive& archive, Trunk& trunk) {
  archive(trunk.course, trunk.serial, trunk.version, trunk.target, trunk.gap);
}

template <class Archive>
void fields(Archive& archive, Squad& squad) {
  archive(squad.members);
  if (squad.members.empty()) return;
  archive(squad.order, squad.goal, squad.spread, squad.centre, squad.leader);
  archive.list(squad.trunks, Trunk(squad.members.get_allocator().memory()));
}

template <class Archive>
void fields(Archive& archive, Lane& lane) {
  archive(lane.agent);
  if (lane.agent == 0) return;
  archive(lane.owed, lane.origin, lane.target, lane.reach, lane.leads, lane.version, lane.began,
          lane.departures, lane.status, lane.may_be_cut, lane.path.expanded);
  if (has_path(lane.status)) archive(lane.course);
}

template <class Archive>
void SavedState::transfer(Archive& archive) {
  constexpr bool loading = std::same_as<Archive, Loader>;
  const Memory memory = roster_.world().memory();
  std::uint64_t allowance = planner_.allowance.left();
  archive(allowance, planner_.debt_, roster_.unpaid, roster_.updates, roster_.first_generation,
          roster_.free_slots);
  planner_.allowance = Budget(allowance);
  archive.list(roster_.agents, Agent(memory));
  archive.list(planner_.squads.all, Squad(memory));
  archive(planner_.squads.serial, planner_.long_);
  for (TurnQueue* queue : {&planner_.waiting_, &planner_.waiting_long_, &planner_.waiting_to_improve_}) {
    Vector<AgentId> ids(queue->items().begin(), queue->items().end(), memory);
    archive(ids);
    for (const AgentId id : ids) {
      sound_ = sound_ && slot_of(id) < roster_.agents.size();
      if (loading && sound_) queue->push(id);
    }
  }
  Vector<AgentEvent> events(roster_.events.items().begin(), roster_.events.items().end(), memory);
  archive(events);
  for (const AgentEvent& event : events) {
    sound_ = sound_ && event.kind <= AgentEvent::Kind::stuck;
    if (loading) roster_.events.push(event);
  }
}

void SavedState::write(ByteWriter& writer) {
  Saver saver(writer);
  flip_versions();
  transfer(saver);
  flip_versions();
}

bool SavedState::read(ByteReader& reader) {
  Loader loader(reader);
  transfer(loader);
  return sound_ && loader.sound() && !planner_.allowance.spent() && are_slots_sound() &&
         std::all_of(roster_.agents.begin(), roster_.agents.end(),
                     [&](const Agent& agent) { return agent.id == 0 || is_sound(agent); }) &&
         seat_members() && is_lane_sound();
}

void SavedState::flip_versions() {
  const auto flip = [](std::uint64_t& version, const World& world) { version = world.version() - version; };
  for (Agent& agent : roster_.agents) {
    if (agent.id == 0) continue;
    flip(agent.version, roster_.world_of(agent));
    flip(agent.motion.version, roster_.walls_of(agent));
    if (agent.reviewed) flip(*agent.reviewed, roster_.world_of(agent));
  }
  for (Squad& squad : planner_.squads.all)
    for (Trunk& trunk : squad.trunks)
      flip(trunk.version, roster_.world_of(roster_.at(squad.members.front())));
  if (Lane& lane = planner_.long_; lane.agent != 0)
    flip(lane.version, roster_.world_of(roster_.at(lane.agent)));
}

bool SavedState::is_sound(const Course& course, bool has_nodes) const {
  constexpr double rounding = 1e-10;
  const Vector<Course::Bend>& line = course.line;
  if (line.empty() || line.front().along != 0 || course.next == 0 || course.next > line.size() ||
      course.walked < line[course.next - 1].along ||
      (course.next < line.size() ? course.walked >= line[course.next].along
                                 : course.walked > line.back().along))
    return false;
  const World& world = roster_.world();
  has_nodes = has_nodes && includes(WorldKind::graph | WorldKind::grid, world.kind());
  const double last_mark = has_nodes ? static_cast<double>(course.nodes.size()) - 1 : 1e15;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const Course::Bend& before = line[at > 0 ? at - 1 : 0];
    if (line[at].along < before.along || line[at].mark < std::max(before.mark - rounding, 0.0) ||
        line[at].mark > last_mark || line[at].leg.kind > Leg::Kind::escape)
      return false;
  }
  if (world.kind() == WorldKind::graph) return has_nodes && course.places.size() == course.nodes.size();
  return !has_nodes || std::all_of(course.nodes.begin(), course.nodes.end(),
                                   [&](NodeId node) { return node < world.node_limit(); });
}

bool SavedState::is_sound(const Goal& goal) const {
  return goal.kind <= Goal::Kind::agent &&
         roster_.world().check_extents(
             {.start = {}, .goal = End::rectangle({}, goal.width, goal.height), .within = goal.within});
}

bool SavedState::is_sound(const Agent& agent) const {
  const Course& course = agent.course;
  const bool glides_on_link = agent.motion.footing == Motion::Footing::on_link;
  const bool has_mesh = agent.has_body() && roster_.navigator.other_radii() != nullptr;
  if (agent.phase > Phase::retrying || agent.motion.footing > Motion::Footing::on_link ||
      !is_sound(agent.goal) || agent.options.filter.size() < 1 || agent.offset < 0 ||
      agent.offset > Filter::max_size || agent.clearance < (has_mesh ? agent.options.radius : 0) ||
      agent.clearance > (has_mesh ? agent.options.radius * 9 / 8 : 0) ||
      (!roster_.steers(agent) && (glides_on_link || agent.motion.drive)))
    return false;
  if (course.line.empty()) return !is_walking(agent.phase) && agent.link == 0 && !glides_on_link;
  return is_sound(course, agent.trunk == 0) && (agent.link == 0 || course.next < course.line.size()) &&
         (!glides_on_link || (course.is_committed() && agent.link == 0));
}

bool SavedState::are_slots_sound() const {
  Vector<std::uint32_t> listed = roster_.free_slots;
  std::sort(listed.begin(), listed.end());
  auto free = listed.begin();
  for (std::uint32_t slot = 0; slot < roster_.agents.size(); ++slot) {
    const Agent& agent = roster_.agents[slot];
    if (agent.generation > last_generation ||
        (agent.id != 0 ? agent.id != (AgentId{agent.generation} << 32U | slot)
                       : free == listed.end() || *free != slot))
      return false;
    if (agent.id == 0) ++free;
  }
  return free == listed.end();
}

bool SavedState::seat_members() {
  // A serial number of 0 stands for no trunk, so the counter must be far from wrapping.
  if (planner_.squads.serial >> 63U != 0) return false;
  Vector<Squad>& squads = planner_.squads.all;
  for (std::uint32_t index = 0; index < squads.size(); ++index) {
    const Squad& squad = squads[index];
    for (std::uint32_t seat = 0; seat < squad.members.size(); ++seat) {
      if (roster_.find(squad.members[seat]) == nullptr) return false;
      Membership& membership = roster_.at(squad.members[seat]).membership;
      membership.seat = seat;
      if (std::exchange(membership.squad, index + 1) != 0) return false;
    }
    if (squad.members.empty()) continue;
    if (!is_sound(squad.goal) || squad.spread <= 0 || squad.trunks.size() > Squads::most_trunks ||
        (squad.leader != 0 && std::count(squad.members.begin(), squad.members.end(), squad.leader) == 0) ||
        !std::all_of(squad.trunks.begin(), squad.trunks.end(),
                     [&](const Trunk& trunk) { return trunk.serial != 0 && is_sound(trunk.course, true); }))
      return false;
  }
  return true;
}

bool SavedState::is_lane_sound() const {
  const Lane& lane = planner_.long_;
  if (lane.agent == 0) return true;
  const Agent* agent = roster_.find(lane.agent);
  return agent != nullptr && !agent->is_on_link() && lane.owed &&
         (!lane.leads || (agent->membership.squad != 0 && roster_.is_open_ground())) &&
         (!has_path(lane.status) || is_sound(lane.course, true));
}

} // namespace cairn::crowding
