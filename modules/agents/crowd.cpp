// A crowd's calls: they check their arguments, and leave the work to its planner and its mover.
module cairn.agents;

import cairn.avoidance;
import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.navigation;
import cairn.registry;
import cairn.std;
import cairn.zones;

namespace cairn {
namespace {

using crowding::Agent;
using crowding::Motion;

Error unknown_agent(AgentId id) {
  return invalid_argument("the crowd has no agent with the id " + std::to_string(id));
}

} // namespace

Crowd::Crowd(Navigator& navigator, std::uint32_t serial)
    : parts_(make<Parts>(navigator.host().memory, navigator, serial)) {}
Crowd::Crowd(Crowd&& other) noexcept = default;
Crowd::~Crowd() = default;

Result<> Crowd::check_idle() const {
  return updating_ ? invalid_argument("a crowd cannot be changed during its update") : Result<>();
}

template <class Change>
Result<> Crowd::change(AgentId id, Change apply) {
  if (Result<> verdict = check_idle(); !verdict) return verdict;
  if (!contains(id)) return unknown_agent(id);
  apply(parts_->roster.at(id));
  return {};
}

Result<> Crowd::set_budget(Budget budget) {
  if (budget.spent()) return invalid_argument("a crowd's budget must be at least 1");
  parts_->planner.allowance = budget;
  time_.reset();
  return {};
}

/// What is counted in work, such as a search's first share, takes the usual work for that time.
Result<> Crowd::set_time_budget(Milliseconds time) {
  if (!(time.count > 0 && in_range(time.count)))
    return invalid_argument("a crowd's time must be a finite number above 0, not " + number_text(time.count));
  parts_->planner.allowance = Budget(std::max<std::uint64_t>(time.as_work().left(), 1));
  time_ = time;
  return {};
}

Result<> Crowd::use_avoidance(std::string_view name, Options options) {
  if (Result<> verdict = check_idle(); !verdict) return verdict;
  const Navigator& navigator = parts_->roster.navigator;
  Result<Owned<Avoidance>> made =
      navigator.registry().create<Avoidance>(name, {navigator.host().memory}, options, &navigator.world());
  if (!made) return made.error();
  parts_->mover.avoidance = std::move(*made);
  for (Agent& agent : parts_->roster.agents) agent.motion.memory = 0;
  return {};
}

std::string_view Crowd::avoidance_in_use() const {
  return parts_->mover.avoidance ? parts_->mover.avoidance->made_from->plugin().name : std::string_view();
}

Result<> Crowd::set_zone(const ZoneSurface* zone) {
  if (zone != nullptr && parts_->roster.world().kind() != WorldKind::graph)
    return invalid_argument("only a graph can be a zone");
  parts_->planner.zone = zone;
  return {};
}

Result<> Crowd::check(const AgentOptions& options) {
  Navigator& navigator = parts_->roster.navigator;
  for (const double amount : {options.speed, options.stop_distance})
    if (!(amount >= 0 && in_range(amount)))
      return invalid_argument(
          "a speed or a stop distance must be a finite number that is not negative, not " +
          number_text(amount));
  if (options.belief != nullptr && &options.belief->scene().navigator() != &navigator)
    return invalid_argument("the belief is not of this crowd's mesh");
  if (options.scanner != nullptr && options.belief == nullptr)
    return invalid_argument("a scanner needs a belief");
  for (const Result<>& verdict :
       {navigator.world().check_extents({.start = {}, .goal = {}, .size = options.size}),
        check_body(options)})
    if (!verdict) return verdict;
  if (options.radius > 0 && !parts_->mover.avoidance)
    if (Result<> used = use_avoidance({}); !used) return used;
  Budget nothing(0);
  navigator.admit(
      {.start = {}, .goal = {}, .any_angle = options.any_angle, .filter = options.filter.with_size(1)},
      nothing);
  return {};
}

Result<> Crowd::check_body(const AgentOptions& options) const {
  constexpr double least_radius = 1e-6;
  const Navigator& navigator = parts_->roster.navigator;
  if (options.radius != 0 && !(options.radius >= least_radius && in_range(options.radius)))
    return invalid_argument("a radius must be 0, or a finite number from 0.000001, not " +
                            number_text(options.radius));
  if (!(options.acceleration > 0))
    return invalid_argument("an acceleration must be above 0, not " + number_text(options.acceleration));
  if (!in_range(options.priority)) return invalid_argument("a priority must be a finite number");
  if (options.radius == 0) {
    const AgentOptions usual;
    const bool needs_body = options.acceleration != usual.acceleration ||
                            options.priority != usual.priority || options.hold ||
                            options.groups != usual.groups || options.avoids != usual.avoids;
    return needs_body ? invalid_argument("acceleration, priority, hold, groups and avoids need a radius")
                      : Result<>();
  }
  if (navigator.other_radii() != nullptr) return navigator.other_radii()->check(options.radius * 9 / 8);
  if (!navigator.world().traits().has_cells) return {};
  if (2 * options.radius > Filter::max_size)
    return invalid_argument("on a grid a radius is at most " + std::to_string(Filter::max_size / 2) +
                            ", not " + number_text(options.radius));
  if (options.size != 1 && options.size != std::ceil(2 * options.radius))
    return invalid_argument("a radius of " + number_text(options.radius) + " means a size of " +
                            number_text(std::ceil(2 * options.radius)) + ", not " +
                            std::to_string(options.size));
  return {};
}

void Crowd::equip(Agent& agent, const AgentOptions& options) {
  crowding::Roster& roster = parts_->roster;
  double clearance = options.radius == agent.options.radius ? agent.clearance : 0;
  if (clearance == 0 && options.radius > 0 && roster.navigator.other_radii() != nullptr)
    clearance = roster.meshes.clearance_for(options.radius);
  roster.equip(agent, options, clearance);
  if (!agent.has_body()) return;
  parts_->planner.preprocesses = false;
  if (!roster.world().traits().has_heights) agent.position.z = 0;
}

Result<AgentId> Crowd::add(Vec3 position, const AgentOptions& options) {
  if (Result<> verdict = check_idle(); !verdict) return verdict.error();
  for (const Result<>& verdict : {check_position(position), check(options)})
    if (!verdict) return verdict.error();
  Agent& agent = parts_->roster.enrol();
  agent.position = position;
  equip(agent, options);
  return agent.id;
}

Result<> Crowd::remove(AgentId id) {
  return change(id, [&](Agent& agent) {
    parts_->planner.release_world(agent);
    parts_->planner.cancel_search(agent);
    parts_->planner.squads.leave(agent);
    parts_->roster.dismiss(agent);
  });
}

Result<> Crowd::configure(AgentId id, const AgentOptions& options) {
  if (Result<> verdict = check(options); !verdict) return verdict;
  if (contains(id) && parts_->roster.at(id).is_on_link() &&
      options.radius != parts_->roster.at(id).options.radius)
    return invalid_argument("an agent's radius cannot be changed while it is on a link");
  return change(id, [&](Agent& agent) {
    const AgentOptions old = agent.options;
    if (old.belief != options.belief || old.radius != options.radius) parts_->planner.release_world(agent);
    equip(agent, options);
    if (old.stop_distance == options.stop_distance && old.smoother == options.smoother &&
        old.any_angle == options.any_angle && old.filter == agent.options.filter &&
        old.belief == options.belief && old.radius == options.radius)
      return;
    if (old.radius != options.radius)
      agent.motion = {.drive = agent.has_body() ? agent.motion.drive : std::nullopt};
    if (agent.motion.footing != Motion::Footing::on_link) agent.motion.footing = Motion::Footing::unchecked;
    parts_->planner.squads.leave(agent);
    parts_->planner.start_over(agent);
  });
}

Result<> Crowd::place(AgentId id, Vec3 position) {
  if (Result<> verdict = check_position(position); !verdict) return verdict;
  return change(id, [&](Agent& agent) {
    position = position - Vec3{agent.offset, agent.offset};
    if (agent.has_body() && !parts_->roster.world().traits().has_heights) position.z = 0;
    if (std::exchange(agent.position, position) == position && parts_->planner.is_searching(agent)) return;
    if (agent.link != 0)
      parts_->roster.report(agent, AgentEvent::Kind::link_left, std::exchange(agent.link, 0));
    parts_->roster.note_moves();
    agent.course.line.clear();
    agent.strode_from.reset();
    agent.motion = {.drive = agent.motion.drive};
    agent.velocity = {};
    agent.membership.tried.reset();
    if (agent.phase == Phase::arrived && agent.goal.keep) agent.set_out();
    parts_->planner.start_over(agent);
  });
}

Result<> Crowd::face(AgentId id, Vec3 heading) {
  if (!in_range(heading) || length(Vec3{heading.x, heading.y}) == 0)
    return invalid_argument("a heading must be finite, and cannot be zero");
  return change(id, [&](Agent& agent) { agent.heading = unit(heading); });
}

/// Takes a goal that is the present one, or a point near it, without stopping the agent or its search.
/// Returns whether it was such a goal.
bool Crowd::carry_on(Agent& agent, const Goal& goal) {
  const Goal& present = agent.goal;
  const bool walking = is_walking(agent.phase);
  if ((!walking && state_of(agent.phase) != AgentState::planning) || goal.kind != present.kind ||
      goal.snap != present.snap || goal.within != present.within || goal.width != present.width ||
      goal.height != present.height)
    return false;
  const bool is_point = goal.kind == Goal::Kind::point;
  if (is_point ? goal.point == present.point : goal.id == present.id) {
    agent.goal = goal;
    return true;
  }
  const World& world = parts_->roster.world();
  const double left = walking ? agent.course.left() : world.ground_distance(agent.position, present.point);
  if (!is_point || world.ground_distance(goal.point, present.point) > crowding::tolerated_share * left)
    return false;
  agent.goal = goal;
  agent.answers = 0;
  // It stands still during a search that spans updates, so such a search waits until the goal has gone far.
  if (agent.expanded <= parts_->planner.allowance.left() / 2) agent.phase = outdated(agent.phase);
  return true;
}

Result<> Crowd::check(AgentId id, const Goal& goal) const {
  const World& world = parts_->roster.world();
  for (const Result<>& verdict :
       {check_position(goal.point),
        world.check_extents(
            {.start = {}, .goal = End::rectangle({}, goal.width, goal.height), .within = goal.within})})
    if (!verdict) return verdict;
  if (goal.kind == Goal::Kind::agent && !contains(goal.id)) return unknown_agent(goal.id);
  if (goal.kind == Goal::Kind::agent && goal.id == id)
    return invalid_argument("an agent cannot be its own goal");
  if (goal.kind == Goal::Kind::node &&
      (goal.id >= no_node || !world.position_of(static_cast<NodeId>(goal.id))))
    return Error{Status::goal_invalid, "there is no node " + std::to_string(goal.id)};
  return contains(id) ? check_idle() : unknown_agent(id);
}

void Crowd::order(Agent& agent, const Goal& goal) {
  parts_->planner.squads.leave(agent);
  agent.goal = goal;
  agent.motion.backing_off = 0;
  agent.motion.drive.reset();
  agent.motion.home.reset();
  agent.set_out();
  parts_->planner.start_over(agent);
}

Result<> Crowd::set_goal(AgentId id, const Goal& goal) {
  if (Result<> verdict = check(id, goal); !verdict) return verdict;
  if (Agent& agent = parts_->roster.at(id); agent.membership.squad != 0 || !carry_on(agent, goal))
    order(agent, goal);
  return {};
}

Result<> Crowd::set_group_goal(std::span<const AgentId> ids, Goal goal) {
  crowding::Roster& roster = parts_->roster;
  for (const AgentId id : ids)
    if (Result<> verdict = check(id, goal); !verdict) return verdict;
  if (ids.empty()) return {};
  if (goal.kind == Goal::Kind::node && !goal.keep) {
    goal.point = *roster.world().position_of(static_cast<NodeId>(goal.id));
    goal.kind = Goal::Kind::point;
  }
  // The largest come first, and so get the middle.
  Vector<AgentId> members(ids.begin(), ids.end(), roster.world().memory());
  std::sort(members.begin(), members.end(), [&](AgentId a, AgentId b) {
    const double larger = crowding::bulk_of(roster, roster.at(a)) - crowding::bulk_of(roster, roster.at(b));
    return larger != 0 ? larger > 0 : crowding::slot_of(a) < crowding::slot_of(b);
  });
  members.erase(std::unique(members.begin(), members.end()), members.end());
  if (parts_->planner.squads.are_bound_for(members, goal)) return {};
  for (const AgentId id : members) order(roster.at(id), goal);
  parts_->planner.squads.form(members, goal);
  return {};
}

Result<> Crowd::set_velocity(AgentId id, Vec3 velocity) {
  if (!in_range(velocity)) return invalid_argument("a velocity must be finite");
  if (contains(id) && !parts_->roster.steers(parts_->roster.at(id)))
    return invalid_argument("only an agent with a radius, on a grid or a mesh, can be given a velocity");
  if (Result<> stopped = stop(id); !stopped) return stopped;
  parts_->roster.at(id).motion.drive = parts_->roster.on_ground(velocity);
  return {};
}

Result<> Crowd::stop(AgentId id) {
  return change(id, [&](Agent& agent) {
    agent.phase = Phase::idle;
    agent.motion.drive.reset();
    agent.motion.home.reset();
    parts_->planner.cancel_search(agent);
    parts_->planner.squads.leave(agent);
  });
}

Result<> Crowd::finish_link(AgentId id) {
  if (contains(id) && parts_->roster.at(id).link == 0)
    return invalid_argument("the agent " + std::to_string(id) + " is not waiting at a manual link");
  return change(id, [&](Agent& agent) { parts_->mover.leave_link(agent); });
}

std::optional<AgentEvent> Crowd::poll() {
  Fifo<AgentEvent>& events = parts_->roster.events;
  return events.empty() ? std::nullopt : std::optional(events.pop());
}

Result<AgentInfo> Crowd::info(AgentId id) const {
  const crowding::Roster& roster = parts_->roster;
  const Agent* agent = roster.find(id);
  if (agent == nullptr) return unknown_agent(id);
  const double left = !is_walking(agent->phase) ? 0
                      : roster.steers(*agent)   ? way_left(roster, *agent)
                                                : agent->course.left();
  return AgentInfo{state_of(agent->phase),
                   agent->centre(),
                   agent->heading,
                   left,
                   agent->travelled,
                   agent->link,
                   agent->link != 0 ? agent->to_centre(agent->course.line[agent->course.next].point) : Vec3{},
                   roster.in_world(agent->velocity)};
}

Result<AgentOptions> Crowd::options(AgentId id) const {
  if (!contains(id)) return unknown_agent(id);
  return parts_->roster.at(id).options;
}

Result<> Crowd::path_of(AgentId id, Vector<Vec3>& points) const {
  points.clear();
  const Agent* agent = parts_->roster.find(id);
  if (agent == nullptr) return unknown_agent(id);
  if (!is_walking(agent->phase)) return {};
  const Course& course = agent->course;
  if (!parts_->roster.steers(*agent))
    return course.write_stretch(course.line.back().along, points), Result<>();
  points.push_back(agent->centre());
  for (std::size_t bend = crowding::bend_ahead(course); bend < course.line.size(); ++bend)
    points.push_back(agent->to_centre(course.line[bend].point));
  return {};
}

Result<> Crowd::path_links_of(AgentId id, Vector<PathLink>& links) const {
  links.clear();
  const Agent* agent = parts_->roster.find(id);
  if (agent == nullptr) return unknown_agent(id);
  if (!is_walking(agent->phase)) return {};
  const Course& course = agent->course;
  const std::size_t first = parts_->roster.steers(*agent) ? crowding::bend_ahead(course) : course.next;
  for (std::size_t bend = course.next; bend < course.line.size(); ++bend)
    if (const Leg leg = course.line[bend].leg; leg.kind == Leg::Kind::link)
      links.push_back({bend - first, leg.link});
  return {};
}

Result<> Crowd::stride_of(AgentId id, Vector<Vec3>& points) const {
  points.clear();
  const Agent* agent = parts_->roster.find(id);
  if (agent == nullptr) return unknown_agent(id);
  if (!agent->strode_from) return {};
  if (parts_->roster.steers(*agent))
    for (const Vec3 point : agent->trail) points.push_back(agent->to_centre(point));
  else
    for (std::size_t bend = *agent->strode_from; bend < agent->course.next; ++bend)
      points.push_back(agent->course.line[bend].point);
  if (points.empty() || points.back() != agent->centre()) points.push_back(agent->centre());
  return {};
}

Result<NodeId> Crowd::node_of(AgentId id) {
  crowding::Roster& roster = parts_->roster;
  const Agent* agent = roster.find(id);
  if (agent == nullptr) return unknown_agent(id);
  if (const Grid* grid = roster.world().as<Grid>()) {
    const std::optional<Cell> cell = cell_under(*grid, agent->centre());
    return cell ? grid->node_of(*cell) : no_node;
  }
  if (roster.world().kind() != WorldKind::graph) return no_node;
  if (const Course& course = agent->course; !course.line.empty())
    if (const NodeId node = course.nodes[static_cast<std::size_t>(std::floor(course.here().mark + 0.5))];
        roster.world().position_of(node))
      return node;
  roster.navigator.prepare_for(End::Kind::near_node);
  Anchor nearest;
  const Status status = roster.world().locate_end({End::near_node(agent->position), {}}, End::Role::start,
                                                  nearest, roster.arcs);
  return has_path(status) ? nearest.node : no_node;
}

void Crowd::write_positions(Vector<AgentPosition>& positions) const {
  positions.clear();
  for (const Agent& agent : parts_->roster.agents)
    if (agent.id != 0) positions.push_back({agent.id, agent.centre(), agent.heading});
}

Result<> Crowd::find_near(Vec3 point, double reach, Vector<AgentId>& ids) {
  ids.clear();
  if (Result<> verdict = check_position(point); !verdict) return verdict;
  if (!(reach >= 0)) return invalid_argument("a distance must not be negative, not " + number_text(reach));
  crowding::Roster& roster = parts_->roster;
  const auto away = [&](AgentId id) {
    const Vec3 centre = roster.at(id).centre();
    return roster.world().traits().has_heights ? distance(centre, point) : roster.apart(centre, point);
  };
  roster.for_each_near(point, reach * (1 + 1e-12), false, [&](const Agent& agent) {
    if (away(agent.id) <= reach) ids.push_back(agent.id);
  });
  std::sort(ids.begin(), ids.end(), [&](AgentId a, AgentId b) {
    return away(a) != away(b) ? away(a) < away(b) : crowding::slot_of(a) < crowding::slot_of(b);
  });
  return {};
}

CrowdStats Crowd::stats() const {
  const crowding::Roster& roster = parts_->roster;
  std::size_t waiting = 0;
  for (const Agent& agent : roster.agents)
    waiting +=
        agent.id != 0 && (parts_->planner.is_queued(agent) || parts_->planner.is_searching(agent)) ? 1 : 0;
  return {roster.agents.size() - roster.free_slots.size(), waiting, work_};
}

} // namespace cairn
