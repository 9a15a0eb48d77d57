// One agent's search, from its request to its new course.
module cairn.agents;

import cairn.core;
import cairn.navigation;
import cairn.std;

namespace cairn::crowding {
namespace {

/// Locating the ends and laying out the course, in expanded nodes.
constexpr std::uint64_t work_to_plan = 24;

std::uint64_t work_to_lay(const Course& course) {
  return 2 + course.nodes.size() / 3 + 2 * course.line.size();
}

} // namespace

/// If so, it takes another turn.
bool Planner::must_wait(Agent& agent) {
  const bool makes_do =
      agent.phase == Phase::replanning && roster_.updates < agent.replan_at && agent.course.left() > 0;
  if (!makes_do && !agent.is_on_link() && Roster::has_ground(agent)) return false;
  enqueue(agent);
  return true;
}

/// Returns whether a search has begun.
bool Planner::begin(Lane& lane, Agent& agent, Budget& budget) {
  const Squad* squad = squads.of(agent);
  lane.leads = squad != nullptr && squad->leader == agent.id;
  const Goal& goal = lane.leads ? squad->goal : agent.goal;
  const std::optional<Vec3> target = roster_.target_of(agent, goal);
  Navigator& navigator = roster_.navigator_of(agent);
  if (!target) {
    give_up(agent, navigator.world().version());
    return false;
  }
  const AgentOptions& options = agent.options;
  Request& request = lane.request = {};
  lane.origin = agent.position;
  lane.target = *target;
  departs_elsewhere(lane, agent);
  set_goal(lane, agent, goal);
  request.any_angle = options.any_angle && navigator.world().traits().has_cells;
  request.keep_clear = agent.has_body();
  request.filter = options.filter;
  request.cached = options.belief == nullptr && !agent.has_body();
  request.provisional = true;
  if (!lane.finder || &lane.finder->navigator() != &navigator)
    lane.finder = make<Finder>(navigator.host().memory, navigator);
  lane.finder->start(request);
  lane.agent = agent.id;
  lane.version = navigator.world().version();
  lane.began = roster_.updates;
  lane.departures = 0;
  lane.status = Status::in_progress;
  lane.owed.reset();
  charge(budget, work_to_plan);
  return true;
}

/// A group's goal, or an agent that is chased, may lie where this one does not fit.
void Planner::set_goal(Lane& lane, const Agent& agent, const Goal& goal) {
  const WorldTraits& traits = roster_.world().traits();
  const double stop_distance = roster_.stop_distance(agent);
  lane.reach = stop_distance;
  if (const Squad* squad = squads.of(agent); squad != nullptr && squad->takes_places())
    lane.reach = std::max(stop_distance, squad->spread);
  else if (goal.kind == Goal::Kind::agent && agent.has_body())
    lane.reach += agent.options.radius + (traits.has_cells ? 1 : 0);

  Request& request = lane.request;
  request.partial = goal.snap || stop_distance > 0;
  request.goal = goal.kind == Goal::Kind::node && agent.offset == 0 ? End::node(static_cast<NodeId>(goal.id))
                                                                    : End::at(lane.target);
  if ((goal.snap || lane.reach > 0) && traits.has_walls)
    request.goal = End::near(lane.target, goal.snap ? infinity : lane.reach);
  request.goal.width = goal.width;
  request.goal.height = goal.height;
  request.within = goal.within;
}

/// Returns whether the lane is free.
bool Planner::continue_in(Lane& lane, Budget& budget, std::uint64_t most) {
  if (lane.agent == 0) return true;
  if (!budget.lend(most, [&](Budget& part) { return work_on(lane, part); })) return false;
  Agent& agent = roster_.at(std::exchange(lane.agent, 0));
  conclude(lane, agent);
  if (has_path(lane.status)) charge(budget, work_to_lay(lane.course));
  return true;
}

/// Returns whether it has ended.
bool Planner::work_on(Lane& lane, Budget& budget) {
  if (lane.owed) {
    const std::uint64_t paid = std::min(*lane.owed, budget.left());
    budget.spend(paid);
    return (*lane.owed -= paid) == 0;
  }
  Agent& agent = roster_.at(lane.agent);
  if (lane.status == Status::in_progress) lane.status = search(lane, agent, budget);
  return has_path(lane.status)
             ? lane.layer.step(roster_.walker(agent, lane.origin, lane.course), *lane.finder, budget)
             : lane.status != Status::in_progress;
}

/// With a path, it begins to lay the course.
Status Planner::search(Lane& lane, Agent& agent, Budget& budget) {
  Navigator& navigator = roster_.navigator_of(agent);
  const auto step = [&](Budget& part) {
    return preprocesses ? navigator.step(*lane.finder, part, lane.path)
                        : navigator.step_as_prepared(*lane.finder, part, lane.path);
  };
  Status status = step(budget);
  // The world may have changed under the agent's feet meanwhile.
  const bool moved =
      status != Status::in_progress &&
      std::exchange(lane.version, navigator.world().version()) != navigator.world().version() &&
      departs_elsewhere(lane, agent);
  if (lane.finder->needs_still_world()) {
    // In slices it would never have anything to walk. So it is run at once, on credit.
    Budget unlimited;
    lane.finder->start(lane.request);
    status = step(unlimited);
    charge(budget, lane.path.expanded);
  } else if (moved || status == Status::world_changed_too_often) {
    // Where the ground keeps changing under it, it first gets onto whatever there is.
    if (moved && ++lane.departures > Finder::max_restarts) {
      lane.request.goal = lane.request.start;
      lane.request.within.reset();
    }
    lane.finder->start(lane.request);
    status = step(budget);
  }
  lane.may_be_cut = lane.finder->is_provisional();
  if (has_path(status))
    lane.layer.start(roster_.walker(agent, lane.origin, agent.course), *lane.finder, lane.path, lane.target,
                     agent.options.smoother, zone);
  return status;
}

/// Brings the request's start up to date, and returns whether that moved it.
bool Planner::departs_elsewhere(Lane& lane, Agent& agent) {
  const End before = lane.request.start;
  roster_.world_of(agent).depart(roster_.walker(agent, lane.origin, agent.course), lane.request);
  return before.point != lane.request.start.point;
}

void Planner::conclude(Lane& lane, Agent& agent) {
  if (lane.leads) squads.of(agent)->leader = 0;
  agent.expanded = lane.path.expanded;
  agent.target = lane.target;
  if (!has_path(lane.status)) return give_up(agent, lane.version);
  const World& world = roster_.world_of(agent);
  const bool provisional = lane.may_be_cut || lane.departures > Finder::max_restarts;
  const bool is_whole = lane.status != Status::partial && !provisional;
  agent.course = lane.course;
  agent.trunk = 0;
  const Vec3 end = agent.course.line.back().point;
  agent.gap = world.ground_distance(
      end, {agent.target.x, agent.target.y, world.traits().has_heights ? agent.target.z : end.z});
  if (!roster_.on_one_storey(end, agent.target)) agent.gap = distance(end, agent.target);
  // A body stops short of a wall in the goal's own cell.
  const bool beside_wall = agent.has_body() && world.traits().has_cells && agent.gap < 0.75;
  if (is_whole && (agent.goal.is_area() || beside_wall)) agent.gap = 0;
  const double stop_distance = roster_.stop_distance(agent);
  agent.course.projected = world.traits().has_walls
                               ? !provisional && agent.gap > stop_distance && agent.gap <= lane.reach
                               : is_whole;
  if (!provisional && !agent.accepts_gap() && agent.gap > stop_distance) return give_up(agent, lane.version);

  agent.version = lane.version - (lane.may_be_cut ? 1 : 0);
  if (lane.leads && !provisional) squads.add_trunk(agent);
  if (agent.trunk == 0 && roster_.steers(agent))
    catch_up(roster_, agent, 2 * roster_.apart(lane.origin, agent.position));
  set_off(agent);
  if (!provisional) return;
  agent.phase = Phase::replanning;
  // It stands still while it searches, so it first walks for as long as it has waited.
  agent.replan_at = 2 * roster_.updates - lane.began;
  enqueue(agent);
}

/// On a new course.
void Planner::set_off(Agent& agent) {
  if (agent.answers++ > 0 || is_blocked(agent.phase)) roster_.report(agent, AgentEvent::Kind::replanned);
  if (!is_walking(std::exchange(agent.phase, Phase::walking))) agent.motion.stalled = agent.motion.jammed = 0;
  agent.motion.least_left = agent.course.left();
  agent.review.reset();
  agent.replan_at = 0;
  agent.membership.tried.reset();
  agent.reviewed.reset();
}

/// Its goal was out of reach at that version of its world.
void Planner::give_up(Agent& agent, std::uint64_t version) {
  // Its goal was set anew during the search, and that place may be within reach.
  if (agent.goal.kind == Goal::Kind::point && agent.has_moving_goal()) {
    if (squads.of(agent) == nullptr) return start_over(agent);
    agent.target = agent.to_target(agent.goal, agent.goal.point);
  }
  agent.version = version;
  ++agent.answers;
  if (state_of(std::exchange(agent.phase, Phase::unreachable)) != AgentState::unreachable)
    roster_.report(agent, AgentEvent::Kind::unreachable);
}

} // namespace cairn::crowding
