// Places grow outwards from the centre, each beside an earlier one, so none lies beyond a wall.
module cairn.agents;

import cairn.avoidance;
import cairn.core;
import cairn.graph;
import cairn.mesh;
import cairn.std;

namespace cairn::crowding {
namespace {

/// Between the centres of two places, in the sum of their radii.
constexpr double place_spacing = 1.2;
constexpr double half_root_three = 0.8660254037844386;
constexpr std::array<Vec2, 6> hexagon{{{1, 0},
                                       {0.5, half_root_three},
                                       {-0.5, half_root_three},
                                       {-1, 0},
                                       {-0.5, -half_root_three},
                                       {0.5, -half_root_three}}};

template <class Candidate>
bool comes_later(const Candidate& a, const Candidate& b) {
  return a.distance != b.distance ? a.distance > b.distance : a.number > b.number;
}

} // namespace

double bulk_of(const Roster& roster, const Agent& agent) {
  if (agent.has_body()) return agent.options.radius;
  const bool on_mesh = roster.world().kind() == WorldKind::mesh;
  const double radius = on_mesh ? static_cast<const Mesh&>(roster.world_of(agent)).settings().radius : 0;
  return radius > 0 ? radius : agent.options.filter.size() / 2.0;
}

Formation::Formation(Roster& roster)
    : roster_(roster), candidates_(roster.world().memory()), tried_(roster.world().memory()),
      passed_nodes_(roster.world().memory()), taken_(roster.world().memory()),
      places_(roster.world().memory()), seated_agents_(roster.world().memory()),
      seated_places_(roster.world().memory()) {}

void Formation::arrange(const Squad& squad, Vec3 centre, std::span<const AgentId> others) {
  const Agent* largest = &roster_.at(squad.members.front());
  for (const AgentId id : squad.members)
    if (roster_.at(id).options.radius > largest->options.radius) largest = &roster_.at(id);
  centre_ = centre;
  bulk_ = bulk_of(roster_, *largest);
  offered_ = 0;
  candidates_.clear();
  tried_.clear();
  passed_nodes_.clear();
  places_.clear();
  list_taken(squad, others);
  if (roster_.is_open_ground()) {
    offer({0, 0, centre, roster_.stance(*largest, centre), no_node, false});
  } else if (Anchor anchor; has_path(roster_.world().locate_end(
                 {.start = {}, .goal = End::at(centre), .filter = largest->options.filter}, End::Role::goal,
                 anchor, roster_.arcs))) {
    for (const NodeId node : {anchor.node, anchor.other})
      if (node != no_node) offer({0, 0, anchor.point, {}, node, false});
  }
  const double most_offers = 64 * std::min(squad.spread * squad.spread / (bulk_ * bulk_), 1e5) + 1024;
  while (!candidates_.empty() && places_.size() < squad.members.size() && offered_ < most_offers) {
    std::pop_heap(candidates_.begin(), candidates_.end(), comes_later<Candidate>);
    const Candidate candidate = candidates_.back();
    candidates_.pop_back();
    roster_.is_open_ground() ? grow_on_ground(*largest, candidate) : grow_along_edges(*largest, candidate);
  }
  roster_.unpaid += std::uint64_t{2} * offered_;
  places_.resize(squad.members.size(), centre); // Those that find no room come as near as they can.
  deal_out(squad, *largest);
}

/// The places of the order's other squads, and wherever others stand at rest.
void Formation::list_taken(const Squad& squad, std::span<const AgentId> others) {
  taken_.clear();
  largest_taken_ = 0;
  const auto take = [&](const Agent& agent, Vec3 point) {
    taken_.add({roster_.on_ground(point), bulk_of(roster_, agent), 0});
    largest_taken_ = std::max(largest_taken_, bulk_of(roster_, agent));
  };
  for (const AgentId id : others) take(roster_.at(id), roster_.at(id).goal.point);
  const std::uint32_t own = roster_.at(squad.members.front()).membership.squad;
  roster_.for_each_near(centre_, 4 * squad.spread, true, [&](const Agent& agent) {
    const bool same_floor = roster_.on_one_storey(agent.position, centre_);
    if (agent.has_body() && is_resting(agent.phase) && agent.membership.squad != own && same_floor)
      take(agent, agent.centre());
  });
  taken_.sort(2 * (bulk_ + largest_taken_));
}

void Formation::offer(Candidate candidate) {
  candidate.number = offered_++;
  candidates_.push_back(candidate);
  std::push_heap(candidates_.begin(), candidates_.end(), comes_later<Candidate>);
}

bool Formation::is_new(Vec3 point) const {
  const double least = 2 * bulk_ * (1 + place_spacing) / 2;
  const double out = roster_.apart(point, centre_);
  auto other = std::partition_point(tried_.begin(), tried_.end(),
                                    [&](const Tried& tried) { return tried.distance < out - least; });
  for (; other != tried_.end() && other->distance < out + least; ++other)
    if (const Vec2 way = roster_.on_ground(point - other->point); dot(way, way) < least * least) return false;
  return true;
}

void Formation::accept(const Agent& agent, Vec3 point) {
  const double out = roster_.apart(point, centre_);
  tried_.insert(std::partition_point(tried_.begin(), tried_.end(),
                                     [&](const Tried& tried) { return tried.distance < out; }),
                {out, point});
  const Vec2 middle = roster_.on_ground(agent.to_centre(point));
  bool free = true;
  taken_.for_each_within(
      middle, place_spacing * (bulk_ + largest_taken_), [&](const PointIndex::Entry& taken) {
        free = free && distance(taken.point, middle) >= (1 + place_spacing) / 2 * (bulk_ + taken.radius);
      });
  if (free) places_.push_back(point);
}

/// A hexagonal lattice, which goes on along any wall that cuts it.
void Formation::grow_on_ground(const Agent& agent, const Candidate& candidate) {
  const double spacing = 2 * bulk_ * place_spacing;
  const auto offer_from = [&](const Stance& from, Vec3 point, bool beside_wall) {
    offer({roster_.apart(point, centre_), 0, point, from, no_node, beside_wall});
  };
  if (!is_new(candidate.point)) return;
  const Cast cast = roster_.world_of(agent).cast(candidate.from, candidate.point);
  if (!cast.blocked) {
    accept(agent, cast.end.point);
    for (const Vec2 way : hexagon)
      offer_from(cast.end, candidate.point + roster_.in_world(way * spacing), false);
  } else if (!candidate.beside_wall && cast.normal != Vec2{}) {
    const double to_wall = dot(roster_.on_ground(candidate.from.point - cast.end.point), cast.normal);
    const Vec2 along =
        Vec2{-cast.normal.y, cast.normal.x} * std::sqrt(std::max(spacing * spacing - to_wall * to_wall, 0.0));
    for (const double side : {1.0, -1.0})
      offer_from(cast.end, candidate.from.point + roster_.in_world(along * side - cast.normal * to_wall),
                 true);
  }
}

void Formation::grow_along_edges(const Agent& agent, const Candidate& candidate) {
  const double spacing = 2 * bulk_ * place_spacing;
  const Graph& graph = roster_.world().as<GraphWorld>()->graph();
  const auto step_towards = [&](NodeId node) {
    const double whole = distance(candidate.point, graph.position(node));
    const Vec3 point =
        whole > spacing ? mix(candidate.point, graph.position(node), spacing / whole) : graph.position(node);
    offer({candidate.distance + std::min(whole, spacing), 0, point, {}, node, false});
  };
  if (is_new(candidate.point)) accept(agent, candidate.point);
  if (candidate.point != graph.position(candidate.toward)) return step_towards(candidate.toward);
  const auto passed = std::lower_bound(passed_nodes_.begin(), passed_nodes_.end(), candidate.toward);
  if (passed != passed_nodes_.end() && *passed == candidate.toward) return;
  passed_nodes_.insert(passed, candidate.toward);
  for (const Arc& arc : graph.arcs_from(candidate.toward, roster_.arcs))
    if (price(roster_.filter_of(agent), arc.cost, arc.tags) < infinity) step_towards(arc.target);
}

void Formation::deal_out(const Squad& squad, const Agent& largest) {
  Vec2 ahead;
  for (const AgentId id : squad.members) ahead = ahead + roster_.on_ground(centre_ - roster_.at(id).position);
  ahead = ahead != Vec2{} ? ahead * (1 / length(ahead)) : Vec2{1, 0};
  const auto seat = [&](Vec3 point, std::uint32_t index) {
    return Seated{{dot(ahead, roster_.on_ground(point)), cross(ahead, roster_.on_ground(point))}, index};
  };
  seated_agents_.clear();
  seated_places_.clear();
  for (std::uint32_t at = 0; at < places_.size(); ++at) {
    seated_agents_.push_back(seat(roster_.at(squad.members[at]).position, at));
    seated_places_.push_back(seat(places_[at], at));
  }
  match(seated_agents_, seated_places_);
  for (std::size_t at = 0; at < places_.size(); ++at) {
    Agent& agent = roster_.at(squad.members[seated_agents_[at].index]);
    agent.goal.point = largest.to_centre(places_[seated_places_[at].index]);
    if (agent.phase == Phase::arrived) agent.set_out();
  }
}

/// Halves both by front and back or by left and right, over and over, so the group keeps its order.
void Formation::match(std::span<Seated> agents, std::span<Seated> places) {
  if (places.size() < 2) return;
  Rect bounds;
  for (const Seated& place : places) bounds.include(place.point);
  const auto axis = bounds.size().x > bounds.size().y ? &Vec2::x : &Vec2::y;
  const std::size_t half = places.size() / 2;
  for (const std::span<Seated> all : {agents, places})
    std::nth_element(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(half), all.end(),
                     [&](const Seated& a, const Seated& b) {
                       return a.point.*axis != b.point.*axis ? a.point.*axis < b.point.*axis
                                                             : a.index < b.index;
                     });
  match(agents.first(half), places.first(half));
  match(agents.subspan(half), places.subspan(half));
}

} // namespace cairn::crowding
