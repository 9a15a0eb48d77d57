// Checking an agent's course after edits, a stretch at a time. Meanwhile it walks on with care.
module cairn.agents;

import cairn.core;
import cairn.std;

namespace cairn::crowding {
namespace {

struct CourseStretch {
  double until;
  std::uint64_t work;
};

/// What lies next ahead, as far as some hundred units of work go. It ends on the way between two bends.
CourseStretch next_stretch(const Course& course) {
  constexpr std::size_t most_bends = 64;
  constexpr double most_nodes = 256;
  const Course::Bend here = course.here();
  std::size_t last = course.next;
  while (last < course.line.size() && last < course.next + most_bends &&
         course.line[last].mark < here.mark + most_nodes)
    ++last;
  Course::Bend end = course.line.back();
  if (last < course.line.size()) {
    const Course::Bend& from = last == course.next ? here : course.line[last - 1];
    const Course::Bend& to = course.line[last];
    const double share = to.mark - from.mark > 2 * most_nodes ? most_nodes / (to.mark - from.mark) : 0.5;
    end = {{}, from.mark + (to.mark - from.mark) * share, from.along + (to.along - from.along) * share};
    if (last + 1 == course.line.size() && share == 0.5) end = to;
  }
  return {end.along, 2 + 2 * (last - course.next) + static_cast<std::uint64_t>(end.mark - here.mark) / 3};
}

} // namespace

/// Returns whether the agent needs a search. One whose check has not ended takes another turn.
bool Planner::review(Agent& agent, Budget& budget, std::uint64_t most) {
  const World& world = roster_.world_of(agent);
  if (is_walking(agent.phase)) {
    if (agent.version == world.version()) return needs_path(agent.phase);
    if (agent.phase != Phase::walking && agent.reviewed == world.version()) return true;
    if (!agent.review) begin_review(agent, budget);
    if (!budget.lend(most, [&](Budget& share) { return continue_review(agent, share); })) {
      enqueue(agent);
      return false;
    }
    const Review review = *std::exchange(agent.review, std::nullopt);
    if (review.shortest && agent.phase == Phase::walking) {
      agent.version = review.version;
      return false;
    }
    if (roster_.steers(agent) || squads.of(agent) != nullptr) agent.reviewed = review.version;
  }
  agent.phase = outdated(agent.phase);
  return true;
}

void Planner::begin_review(Agent& agent, Budget& budget) {
  constexpr std::uint64_t changes_per_work = 8;
  const World& world = roster_.world_of(agent);
  const Course& course = agent.course;
  if (agent.trunk != 0) {
    agent.review = {world.version(), course.walked, course.next, squads.has_current_trunk(agent)};
    return charge(budget, 0);
  }
  charge(budget,
         std::min<std::uint64_t>(world.version() - agent.version, ChangeLog::capacity) / changes_per_work);
  const WayAhead ahead = world.way_ahead(course);
  const bool shortest =
      agent.phase == Phase::walking && !course.is_escaping() &&
      !(agent.falls_short() && world.changes().any_cheaper_since(agent.version)) &&
      world.is_unbeaten({ahead.start, course.goal, course.area, roster_.walker(agent).filter}, ahead.cost,
                        agent.version);
  agent.review = {world.version(), course.walked, course.next, shortest};
}

/// Returns whether it has ended. The world reads a course from where its agent is, so that is moved ahead.
bool Planner::continue_review(Agent& agent, Budget& budget) {
  const World& world = roster_.world_of(agent);
  Course& course = agent.course;
  Review& review = *agent.review;
  if (review.along < course.walked) review = {review.version, course.walked, course.next, review.shortest};
  const auto change_places = [&] {
    std::swap(course.walked, review.along);
    std::swap(course.next, review.next);
  };
  change_places();
  bool open = agent.phase != Phase::blocked;
  do {
    const CourseStretch stretch = next_stretch(course);
    budget.spend(stretch.work);
    open = open && world.is_open(roster_.walker(agent), stretch.until);
    review.shortest = review.shortest && open &&
                      (agent.trunk != 0 || world.is_as_planned(roster_.walker(agent), stretch.until));
    course.walked = stretch.until;
    course.next = course.bend_after(stretch.until);
  } while (open && course.next < course.line.size() && !budget.spent());
  const bool ended = !open || course.next == course.line.size();
  change_places();
  if (!open && std::exchange(agent.phase, Phase::blocked) != Phase::blocked)
    roster_.report(agent, AgentEvent::Kind::blocked);
  return ended;
}

} // namespace cairn::crowding
