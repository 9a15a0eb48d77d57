// A crowd's agents: adding, changing and describing them.
module cairn.agents;

import cairn.core;
import cairn.graph;
import cairn.navigation;
import cairn.std;

namespace cairn {
namespace {

constexpr std::uint32_t last_agent_generation = (1U << 20U) - 1;

Error unknown_agent(AgentId id) {
  return invalid_argument("the crowd has no agent with the id " + std::to_string(id));
}
Error crowd_is_busy() { return invalid_argument("a crowd cannot be changed during its update"); }

} // namespace

Crowd::Crowd(Navigator& navigator, std::uint32_t serial)
    : navigator_(navigator), agents_(navigator.host().memory), free_slots_(navigator.host().memory),
      events_(navigator.host().memory), waiting_(navigator.host().memory),
      waiting_long_(navigator.host().memory), quick_(navigator.host().memory), long_(navigator.host().memory),
      points_(navigator.host().memory), arcs_(navigator.host().memory),
      first_generation_(static_cast<std::uint32_t>(first_number_for(serial, last_agent_generation))) {}

const Crowd::Agent* Crowd::find(AgentId id) const {
  const auto slot = slot_of(id);
  return id != 0 && slot < agents_.size() && agents_[slot].id == id ? &agents_[slot] : nullptr;
}

template <class Change>
Result<> Crowd::change(AgentId id, Change apply) {
  if (updating_) return crowd_is_busy();
  if (!contains(id)) return unknown_agent(id);
  apply(agents_[slot_of(id)]);
  return {};
}

Result<> Crowd::set_budget(Budget budget) {
  if (budget.spent()) return invalid_argument("a crowd's budget must be at least 1");
  budget_ = budget;
  time_.reset();
  return {};
}

/// What is counted in work, such as a search's first share, takes the usual work for that time.
Result<> Crowd::set_time_budget(Milliseconds time) {
  if (!(time.count > 0 && in_range(time.count)))
    return invalid_argument("a crowd's time must be a finite number above 0, not " + number_text(time.count));
  budget_ = Budget(std::max<std::uint64_t>(time.as_work().left(), 1));
  time_ = time;
  return {};
}

Result<> Crowd::check(const AgentOptions& options) {
  for (const double amount : {options.speed, options.stop_distance})
    if (!(amount >= 0 && in_range(amount)))
      return invalid_argument(
          "a speed or a stop distance must be a finite number that is not negative, not " +
          number_text(amount));
  if (options.belief != nullptr && &options.belief->scene().navigator() != &navigator_)
    return invalid_argument("the belief is not of this crowd's mesh");
  if (options.scanner != nullptr && options.belief == nullptr)
    return invalid_argument("a scanner needs a belief");
  if (Result<> verdict = navigator_.world().check_extents({.start = {}, .goal = {}, .size = options.size});
      !verdict)
    return verdict;
  Budget nothing(0);
  navigator_.admit(
      {.start = {}, .goal = {}, .any_angle = options.any_angle, .filter = options.filter.with_size(1)},
      nothing);
  return {};
}

Result<AgentId> Crowd::add(Vec3 position, const AgentOptions& options) {
  if (updating_) return crowd_is_busy();
  for (const Result<>& verdict : {check_position(position), check(options)})
    if (!verdict) return verdict.error();
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(agents_.size()));
    agents_.emplace_back(navigator_.host().memory).generation = first_generation_;
  }
  Agent& agent = agents_[free_slots_.back()];
  agent.generation = agent.generation % last_agent_generation + 1;
  agent.id = AgentId{agent.generation} << 32U | free_slots_.back();
  free_slots_.pop_back();
  agent.position = position;
  agent.options = options;
  agent.options.filter = options.filter.with_size(options.size);
  believers_ += options.belief != nullptr ? 1 : 0;
  return agent.id;
}

/// The belief may be destroyed next, so no lane keeps a finder for it, unless a teammate is using that.
void Crowd::release_belief(const Agent& agent) {
  if (agent.options.belief == nullptr) return;
  --believers_;
  for (Lane* lane : {&quick_, &long_})
    if (lane->agent == 0 || lane->agent == agent.id) lane->finder.reset();
}

Result<> Crowd::remove(AgentId id) {
  return change(id, [&](Agent& agent) {
    release_belief(agent);
    cancel_search(agent);
    const std::uint32_t generation = agent.generation;
    agent = Agent(navigator_.host().memory);
    agent.generation = generation;
    free_slots_.push_back(slot_of(id));
  });
}

void Crowd::cancel_search(const Agent& agent) {
  for (Lane* lane : {&quick_, &long_})
    if (lane->agent == agent.id) lane->agent = 0;
}

void Crowd::start_over(Agent& agent) {
  cancel_search(agent);
  if (is_resting(agent.phase)) return;
  agent.phase = halted(agent.phase);
  enqueue(agent);
}

Result<> Crowd::configure(AgentId id, const AgentOptions& options) {
  if (Result<> verdict = check(options); !verdict) return verdict;
  return change(id, [&](Agent& agent) {
    const AgentOptions& old = agent.options;
    const bool same_path = old.stop_distance == options.stop_distance && old.smoother == options.smoother &&
                           old.any_angle == options.any_angle &&
                           old.filter == options.filter.with_size(options.size) &&
                           old.belief == options.belief;
    if (old.belief != options.belief) {
      release_belief(agent);
      believers_ += options.belief != nullptr ? 1 : 0;
    }
    agent.options = options;
    agent.options.filter = options.filter.with_size(options.size);
    if (!same_path) start_over(agent);
  });
}

Result<> Crowd::place(AgentId id, Vec3 position) {
  if (Result<> verdict = check_position(position); !verdict) return verdict;
  return change(id, [&](Agent& agent) {
    if (std::exchange(agent.position, position) == position && is_searching(agent)) return;
    if (agent.link != 0) report(agent, AgentEvent::Kind::link_left, std::exchange(agent.link, 0));
    agent.course.line.clear();
    agent.strode_from.reset();
    if (agent.phase == Phase::arrived && agent.goal.keep) agent.set_out();
    start_over(agent);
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
  const World& world = navigator_.world();
  const double left = walking ? agent.course.left() : world.ground_distance(agent.position, present.point);
  if (!is_point || world.ground_distance(goal.point, present.point) > tolerated_share * left) return false;
  agent.goal = goal;
  agent.answers = 0;
  // It stands still during a search that spans updates, so such a search waits until the goal has gone far.
  if (agent.expanded <= budget_.left() / 2) agent.phase = outdated(agent.phase);
  return true;
}

Result<> Crowd::set_goal(AgentId id, const Goal& goal) {
  if (Result<> verdict = check_position(goal.point); !verdict) return verdict;
  if (Result<> verdict = navigator_.world().check_extents(
          {.start = {}, .goal = End::rectangle({}, goal.width, goal.height), .within = goal.within});
      !verdict)
    return verdict;
  if (goal.kind == Goal::Kind::agent && !contains(goal.id)) return unknown_agent(goal.id);
  if (goal.kind == Goal::Kind::agent && goal.id == id)
    return invalid_argument("an agent cannot be its own goal");
  if (goal.kind == Goal::Kind::node &&
      (goal.id >= no_node || !navigator_.world().position_of(static_cast<NodeId>(goal.id))))
    return Error{Status::goal_invalid, "there is no node " + std::to_string(goal.id)};
  return change(id, [&](Agent& agent) {
    if (carry_on(agent, goal)) return;
    agent.goal = goal;
    agent.set_out();
    start_over(agent);
  });
}

Result<> Crowd::stop(AgentId id) {
  return change(id, [&](Agent& agent) {
    agent.phase = Phase::idle;
    cancel_search(agent);
  });
}

Result<> Crowd::finish_link(AgentId id) {
  if (contains(id) && find(id)->link == 0)
    return invalid_argument("the agent " + std::to_string(id) + " is not waiting at a manual link");
  return change(id, [&](Agent& agent) { leave_link(agent); });
}

std::optional<AgentEvent> Crowd::poll() {
  return events_.empty() ? std::nullopt : std::optional(events_.pop());
}

void Crowd::report(const Agent& agent, AgentEvent::Kind kind, LinkId link) {
  if (events_.size() == max_events)
    while (events_.size() > max_events / 2) events_.pop();
  events_.push({agent.id, kind, link});
}

Result<AgentInfo> Crowd::info(AgentId id) const {
  const Agent* agent = find(id);
  if (agent == nullptr) return unknown_agent(id);
  return AgentInfo{state_of(agent->phase),
                   agent->position,
                   agent->heading,
                   is_walking(agent->phase) ? agent->course.left() : 0,
                   agent->travelled,
                   agent->link,
                   agent->link != 0 ? agent->course.line[agent->course.next].point : Vec3{}};
}

Result<AgentOptions> Crowd::options(AgentId id) const {
  if (!contains(id)) return unknown_agent(id);
  return find(id)->options;
}

Result<> Crowd::path_of(AgentId id, Vector<Vec3>& points) const {
  points.clear();
  const Agent* agent = find(id);
  if (agent == nullptr) return unknown_agent(id);
  if (is_walking(agent->phase)) agent->course.write_stretch(agent->course.line.back().along, points);
  return {};
}

Result<> Crowd::stride_of(AgentId id, Vector<Vec3>& points) const {
  points.clear();
  const Agent* agent = find(id);
  if (agent == nullptr) return unknown_agent(id);
  if (!agent->strode_from) return {};
  for (std::size_t bend = *agent->strode_from; bend < agent->course.next; ++bend)
    points.push_back(agent->course.line[bend].point);
  if (points.empty() || points.back() != agent->position) points.push_back(agent->position);
  return {};
}

CrowdStats Crowd::stats() const {
  std::size_t waiting = 0;
  for (const Agent& agent : agents_)
    waiting += agent.id != 0 && (is_queued(agent) || is_searching(agent)) ? 1 : 0;
  return {agents_.size() - free_slots_.size(), waiting, work_};
}

} // namespace cairn
