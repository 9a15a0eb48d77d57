module cairn.avoidance;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

bool discs_overlap(const PointIndex::Entry& a, const PointIndex::Entry& b) {
  return squared_distance(a.point, b.point) < (a.radius + b.radius) * (a.radius + b.radius);
}

/// Bodies that coincide part as if each stood a little way off, in a direction of its own.
Vec2 parting_direction(std::uint32_t body, std::uint32_t other) {
  constexpr double golden_angle = 2.399963229728653;
  const Vec3 way = unit(direction_at(golden_angle * other) - direction_at(golden_angle * body));
  return {way.x, way.y};
}

} // namespace

void Neighbours::find(std::span<const Body> bodies) {
  // So many equal bodies can stand within range of one, and so a jam takes no more memory.
  constexpr std::size_t packed_neighbours = 18;
  if (lists_.capacity() < packed_neighbours * bodies.size()) {
    lists_.reserve(std::max(packed_neighbours * bodies.size(), 2 * lists_.capacity()));
    pairs_.reserve(lists_.capacity() / 2);
  }
  index_.clear();
  double radii = 0;
  for (std::uint32_t at = 0; at < bodies.size(); ++at) {
    index_.add({bodies[at].position, bodies[at].radius, at});
    radii += bodies[at].radius;
  }
  index_.sort(bodies.empty() ? 1 : 2 * (1 + range) * radii / static_cast<double>(bodies.size()));
  if (!list_pairs(bodies)) list_pairs_among_piles(bodies);
  write_lists(bodies);
}

/// The larger of two finds the pair, so one giant does not widen the search of all the rest.
template <class Visit>
void Neighbours::for_each_pair(std::span<const Body> bodies, const PointIndex::Entry& own,
                               Visit visit) const {
  index_.for_each_within(own.point, 2 * (1 + range) * own.radius, [&](const PointIndex::Entry& other) {
    const double reach = (1 + range) * (own.radius + other.radius);
    if ((other.radius == own.radius ? other.item > own.item : other.radius < own.radius) &&
        squared_distance(own.point, other.point) <= reach * reach &&
        bodies[own.item].meets(bodies[other.item]))
      visit(other);
  });
}

/// Gives up at a pile, whose pairs would take memory in proportion to its square.
bool Neighbours::list_pairs(std::span<const Body> bodies) {
  pairs_.clear();
  for (const PointIndex::Entry& own : index_.entries()) {
    std::uint32_t overlaps = 0;
    for_each_pair(bodies, own, [&](const PointIndex::Entry& other) {
      pairs_.push_back({own.item, other.item});
      if (discs_overlap(own, other)) ++overlaps;
    });
    if (overlaps > most_overlaps) return false;
  }
  return true;
}

void Neighbours::list_pairs_among_piles(std::span<const Body> bodies) {
  pairs_.clear();
  overlaps_.assign(bodies.size(), 0);
  for (const PointIndex::Entry& own : index_.entries())
    for_each_pair(bodies, own, [&](const PointIndex::Entry& other) {
      if (!discs_overlap(own, other)) return;
      if (std::min(overlaps_[own.item]++, overlaps_[other.item]++) < most_overlaps)
        pairs_.push_back({own.item, other.item});
    });
  for (const PointIndex::Entry& own : index_.entries())
    for_each_pair(bodies, own, [&](const PointIndex::Entry& other) {
      if (!discs_overlap(own, other) && std::min(overlaps_[own.item], overlaps_[other.item]) <= most_overlaps)
        pairs_.push_back({own.item, other.item});
    });
}

void Neighbours::write_lists(std::span<const Body> bodies) {
  clear(bodies.size());
  for (const Pair pair : pairs_)
    for (const std::uint32_t body : {pair.body, pair.other}) ++ends_[body + 1];
  std::uint32_t sum = 0;
  for (std::uint32_t& end : ends_) sum += std::exchange(end, sum);
  lists_.resize(sum);
  for (const auto [body, other] : pairs_) {
    const Vec2 way = bodies[other].position - bodies[body].position;
    const double apart = length(way);
    const double touching = bodies[body].radius + bodies[other].radius;
    const Vec2 direction = apart > 1e-12 * touching ? way * (1 / apart) : parting_direction(body, other);
    lists_[ends_[body + 1]++] = {direction, apart - touching, other};
    lists_[ends_[other + 1]++] = {direction * -1, apart - touching, body};
  }
  for (std::size_t body = 0; body < bodies.size(); ++body)
    std::sort(lists_.data() + ends_[body], lists_.data() + ends_[body + 1],
              [](const Neighbour& a, const Neighbour& b) {
                return a.gap != b.gap ? a.gap < b.gap : a.body < b.body;
              });
}

} // namespace cairn
