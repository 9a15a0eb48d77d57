// Who is in which squad, and whose place is whose.
module cairn.agents;

import cairn.core;
import cairn.std;

namespace cairn::crowding {

Squads::Squads(Roster& roster)
    : all(roster.world().memory()), roster_(roster), formation_(roster), others_(roster.world().memory()),
      line_(roster.world().memory()) {}

bool Squads::plan_alike(const Agent& a, const Agent& b) const {
  return &roster_.navigator_of(a) == &roster_.navigator_of(b) && a.options.filter == b.options.filter &&
         a.has_body() == b.has_body() && a.options.any_angle == b.options.any_angle &&
         a.options.smoother == b.options.smoother;
}

void Squads::form(std::span<const AgentId> agents, const Goal& goal) {
  constexpr double packing = 0.6;
  double area = 0;
  for (const AgentId id : agents) area += bulk_of(roster_, roster_.at(id)) * bulk_of(roster_, roster_.at(id));
  const std::uint64_t order = ++serial;
  others_.clear(); // One of each squad.
  for (const AgentId id : agents) {
    Agent& agent = roster_.at(id);
    const auto mate = std::find_if(others_.begin(), others_.end(),
                                   [&](AgentId other) { return plan_alike(agent, roster_.at(other)); });
    Squad* squad = mate != others_.end() ? of(roster_.at(*mate)) : nullptr;
    if (squad == nullptr) {
      const auto free =
          std::find_if(all.begin(), all.end(), [](const Squad& slot) { return slot.members.empty(); });
      squad = free != all.end() ? &*free : &all.emplace_back(roster_.world().memory());
      squad->order = order;
      squad->goal = goal;
      squad->spread = std::sqrt(area / packing);
      others_.push_back(id);
    }
    agent.membership.squad = static_cast<std::uint32_t>(squad - all.data()) + 1;
    agent.membership.seat = static_cast<std::uint32_t>(squad->members.size());
    squad->members.push_back(id);
  }
}

bool Squads::are_bound_for(std::span<const AgentId> agents, const Goal& goal) const {
  std::optional<std::uint64_t> order;
  bool under_way = false;
  for (const AgentId id : agents) {
    const Agent& agent = *roster_.find(id);
    if (agent.membership.squad == 0) return false;
    const Squad& squad = all[agent.membership.squad - 1];
    if (squad.goal != goal || std::exchange(order, squad.order).value_or(squad.order) != squad.order)
      return false;
    under_way = under_way || is_walking(agent.phase) || state_of(agent.phase) == AgentState::planning;
  }
  std::size_t members = 0;
  for (const Squad& squad : all) members += squad.order == order ? squad.members.size() : 0;
  return under_way && members == agents.size();
}

bool Squads::are_in_formation(const Agent& agent, const Agent& other) {
  const Squad* squad = of(agent);
  return squad != nullptr && of(other) != nullptr && of(other)->order == squad->order && squad->centre &&
         agent.course.left() <= 2 * squad->spread;
}

/// It keeps its place as a goal of its own.
void Squads::leave(Agent& agent) {
  Squad* squad = of(agent);
  if (squad == nullptr) return;
  const std::uint32_t seat = agent.membership.seat;
  roster_.at(squad->members[seat] = squad->members.back()).membership.seat = seat;
  squad->members.pop_back();
  agent.membership = {};
  if (squad->leader == agent.id) squad->leader = 0;
  if (!squad->members.empty()) return;
  squad->trunks.clear();
  squad->centre.reset();
}

void Squads::lay_places(Squad& squad, Vec3 centre) {
  others_.clear();
  for (const Squad& other : all)
    if (&other != &squad && other.order == squad.order && other.centre)
      others_.insert(others_.end(), other.members.begin(), other.members.end());
  squad.centre = centre;
  formation_.arrange(squad, centre, others_);
}

/// Where it would stand if the rest of its way were straightened out behind the last stretch.
Vec2 Squads::approach_of(const Squad& squad, const Agent& agent) const {
  const Course& course = agent.course;
  const double beyond = course.left() - 2 * squad.spread;
  if (beyond <= 0 || course.next + 1 >= course.line.size()) return roster_.on_ground(agent.position);
  const double along = course.walked + beyond;
  const Vec2 entry = roster_.on_ground(course.at(along, course.bend_after(along)).point);
  const Vec2 outward = entry - roster_.on_ground(*squad.centre);
  return entry + outward * (beyond / std::max(length(outward), squad.spread));
}

/// A trade lowers the sum of the squares of the ways that are left. Where that is least, no two ways meet.
void Squads::trade(const Squad& squad, Agent& one, Agent& other) {
  const Vec2 between_places = roster_.on_ground(one.goal.point - other.goal.point);
  const double bulk = bulk_of(roster_, one);
  if (dot(approach_of(squad, one) - approach_of(squad, other), between_places) > -bulk * bulk) return;
  std::swap(one.goal.point, other.goal.point);
  for (Agent* agent : {&one, &other}) {
    agent->answers = 0;
    if (agent->course.left() <= 3 * squad.spread) agent->phase = outdated(agent->phase);
  }
}

void Squads::trade_places() {
  constexpr std::size_t partners_per_update = 4;
  for (const Squad& squad : all) {
    const std::size_t count = squad.members.size();
    for (std::size_t seat = 0; squad.centre && count > 1 && seat < count; ++seat) {
      Agent& agent = roster_.at(squad.members[seat]);
      if (agent.phase != Phase::walking || !roster_.steers(agent) || agent.course.left() > 3 * squad.spread)
        continue;
      for (std::size_t turn = 0; turn < partners_per_update && agent.phase == Phase::walking; ++turn) {
        const auto ahead =
            static_cast<std::size_t>(1 + (roster_.updates * partners_per_update + turn) % (count - 1));
        if (Agent& other = roster_.at(squad.members[(seat + ahead) % count]); other.phase == Phase::walking)
          trade(squad, agent, other);
      }
    }
  }
}

} // namespace cairn::crowding
