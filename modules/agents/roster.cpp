module cairn.agents;

import cairn.avoidance;
import cairn.core;
import cairn.navigation;
import cairn.std;

namespace cairn::crowding {

Roster::Roster(Navigator& of, std::uint32_t serial)
    : navigator(of), agents(of.host().memory), free_slots(of.host().memory),
      first_generation(static_cast<std::uint32_t>(first_number_for(serial, last_generation))),
      events(of.host().memory), meshes(of), points(of.host().memory), arcs(of.host().memory),
      ground_per_y_(of.world().kind() == WorldKind::mesh ? of.world().ground_distance({}, {0, 1}) : 1),
      index_(of.host().memory) {}

Agent& Roster::enrol() {
  if (free_slots.empty()) {
    free_slots.push_back(static_cast<std::uint32_t>(agents.size()));
    agents.emplace_back(navigator.host().memory).generation = first_generation;
  }
  Agent& agent = agents[free_slots.back()];
  agent.generation = agent.generation % last_generation + 1;
  agent.id = AgentId{agent.generation} << 32U | free_slots.back();
  free_slots.pop_back();
  return agent;
}

void Roster::dismiss(Agent& agent) {
  equip(agent, {}, 0);
  free_slots.push_back(slot_of(agent.id));
  const std::uint32_t generation = agent.generation;
  agent = Agent(navigator.host().memory);
  agent.generation = generation;
}

void Roster::equip(Agent& agent, const AgentOptions& options, double clearance) {
  const auto count = [](std::size_t& sum, bool before, bool after) {
    sum = sum - (before ? 1 : 0) + (after ? 1 : 0);
  };
  const bool fitted_belief = agent.fitted && agent.options.belief != nullptr;
  count(believers, agent.options.belief != nullptr, options.belief != nullptr);
  count(bodies, agent.has_body(), options.radius > 0);
  // An update first needs these when agents reach a goal, which may be long after all else is warm.
  events.reserve(agents.capacity());
  if (bodies > 0) index_.reserve(agents.capacity());
  agent.options = options;
  const bool covers_cells = agent.has_body() && world().traits().has_cells;
  const int size = covers_cells ? static_cast<int>(std::ceil(2 * options.radius)) : options.size;
  agent.options.filter = options.filter.with_size(size);
  const double offset = covers_cells ? (size - 1) / 2.0 : 0;
  if (const double shift = std::exchange(agent.offset, offset) - offset; shift != 0)
    agent.position = agent.position + Vec3{shift, shift};
  agent.clearance = clearance;
  agent.fitted_scene = clearance > 0 ? meshes.fit(navigator, clearance) : nullptr;
  agent.fitted = clearance > 0 && options.belief != nullptr
                     ? meshes.fit(options.belief->navigator(), clearance)
                     : agent.fitted_scene;
  if (fitted_belief) meshes.drop_unused(false);
  note_moves();
}

void Roster::report(const Agent& agent, AgentEvent::Kind kind, LinkId link) {
  if (events.size() >= most_events)
    while (events.size() > most_events / 2) events.pop();
  events.push({agent.id, kind, link});
}

std::optional<Vec3> Roster::target_of(const Agent& agent, const Goal& goal) const {
  std::optional<Vec3> point = goal.point;
  if (goal.kind == Goal::Kind::node) point = world().position_of(static_cast<NodeId>(goal.id));
  if (goal.kind == Goal::Kind::agent) {
    const Agent* other = find(goal.id);
    point = other != nullptr ? std::optional(other->centre()) : std::nullopt;
  }
  return point ? std::optional(agent.to_target(goal, *point)) : std::nullopt;
}

bool Roster::is_in_goal_area(const Agent& agent, Vec3 target, Vec3 place) const {
  const Goal& goal = agent.goal;
  if (!goal.is_area()) return false;
  const std::optional<GoalArea> area =
      world().goal_area({.start = {},
                         .goal = End::rectangle(target, goal.width, goal.height),
                         .size = agent.options.filter.size(),
                         .within = goal.within});
  return area && area->contains(place);
}

double Roster::stop_distance(const Agent& agent) const {
  constexpr double elbow_room = 0.25;
  const Agent* other =
      agent.goal.kind == Goal::Kind::agent && agent.has_body() ? find(agent.goal.id) : nullptr;
  if (other == nullptr || !other->has_body()) return agent.options.stop_distance;
  return std::max(agent.options.stop_distance,
                  (1 + elbow_room) * agent.options.radius + other->options.radius);
}

/// Its cells hold a few agents each, were those spread evenly; or a few bodies that stand packed.
void Roster::index() {
  index_.clear();
  Box bounds;
  double radii = largest_radius_ = 0;
  for (const Agent& agent : agents) {
    if (agent.id == 0) continue;
    index_.add({on_ground(agent.centre()), agent.options.radius, slot_of(agent.id)});
    bounds.include(agent.position);
    largest_radius_ = std::max(largest_radius_, agent.options.radius);
    radii += agent.options.radius;
  }
  const auto count = static_cast<double>(agents.size() - free_slots.size());
  const double cell = bodies > 0  ? 5 * radii / static_cast<double>(bodies)
                      : count > 0 ? apart(bounds.low, bounds.high) / std::sqrt(count)
                                  : 0;
  index_.sort(std::max(cell, 1e-9));
}

} // namespace cairn::crowding
