// Which rays a scan casts for its nodes and edges, and what it concludes from their hits. See docs/zones.md.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.std;

namespace cairn {
namespace {

double distance_2d(Vec3 a, Vec3 b) { return distance(Vec3{a.x, a.y}, Vec3{b.x, b.y}); }

/// How far a face rises or falls for each unit along a level direction.
double steepness(Vec3 normal, Vec3 direction) { return std::abs(dot(normal, direction) / normal.z); }

} // namespace

bool ZoneScan::is_walkable(const ScanHit& hit) const {
  return hit.hit &&
         hit.normal.z * hit.normal.z >= least_normal_z_ * least_normal_z_ * dot(hit.normal, hit.normal);
}

Vec3 ZoneScan::column_at(std::uint32_t column, std::uint32_t row, double z) const {
  return {settings_.origin.x + (column - (columns_ - 1) / 2.0) * settings_.spacing,
          settings_.origin.y + (row - (rows_ - 1) / 2.0) * settings_.spacing, z};
}

void ZoneScan::queue_down_ray(const DownRay& down) {
  // Shares of a cell that no planks or tiles are likely to repeat at.
  constexpr Vec3 to_sample{0.381966, 0.236068};
  const Vec3 top = column_at(down.column, down.row, down.top) +
                   to_sample * (stage_ == Stage::samples ? settings_.spacing : 0);
  rays_.push_back({top, {top.x, top.y, settings_.origin.z - settings_.height / 2}});
  end_ray_group(down.column, down.row);
}

void ZoneScan::process_down_ray(const RayGroup& group, const ScanRay& ray, const ScanHit& hit) {
  if (!hit.hit) return;
  const double z = std::clamp(hit.point.z, ray.to.z, ray.from.z);
  // Some engines report a ray that starts inside a solid as a hit at its start.
  const bool is_ground = is_walkable(hit) && z < ray.from.z - skin_ / 4;
  if (is_ground && stage_ == Stage::samples)
    add_gap_candidate(group.first, group.second, z);
  else if (is_ground)
    grounds_.push_back({{ray.from.x, ray.from.y, z},
                        unit(hit.normal.z > 0 ? hit.normal : hit.normal * -1),
                        group.first,
                        group.second,
                        hit.normal.z < 0});
  // Nothing closer below has room to stand.
  const double top = z - settings_.headroom + skin_;
  if (top > ray.to.z) down_rays_.push_back({group.first, group.second, top});
}

/// Whether the two are within a step of each other, or on one slope.
bool ZoneScan::is_even(const Ground& from, const Ground& to) const {
  const Vec3 way = to.position - from.position;
  return std::abs(way.z) <= settings_.max_step ||
         (std::abs(dot(way, from.normal)) <= skin_ && std::abs(dot(way, to.normal)) <= skin_);
}

void ZoneScan::queue_edge_rays(std::uint32_t ground) {
  const Ground& from = grounds_[ground];
  if (!from.usable) return;
  // The other four neighbours come to this one.
  constexpr std::array<std::array<int, 2>, 4> onward{{{1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
  for (const std::array<int, 2>& offset : onward) {
    const std::uint32_t column = from.column + static_cast<std::uint32_t>(offset[0]);
    const std::uint32_t row = from.row + static_cast<std::uint32_t>(offset[1]);
    if (column >= columns_ || row >= rows_) continue;
    const double run = settings_.spacing * (offset[0] * offset[1] != 0 ? std::sqrt(2.0) : 1);
    const std::size_t cell = cell_index(column, row);
    for (std::uint32_t other = first_ground_[cell]; other < first_ground_[cell + 1]; ++other) {
      const Ground& to = grounds_[other];
      if (!to.usable || std::abs(to.position.z - from.position.z) > run * rise_per_run_ + settings_.max_step)
        continue;
      for (const double height : sight_heights_) {
        const ScanRay sight{from.position + Vec3{0, 0, height}, to.position + Vec3{0, 0, height}};
        rays_.push_back(sight);
        if (!settings_.two_sided) rays_.push_back({sight.to, sight.from});
      }
      if (run > settings_.max_gap && is_even(from, to))
        queue_floor_probes({ground, other}, settings_.max_gap);
      end_ray_group(ground, other);
    }
  }
}

/// An edge that runs along a gap is walked on the ground beside it.
std::pair<Vec3, Vec3> ZoneScan::ends_to_probe(NodePair edge) const {
  const Ground& from = grounds_[edge.first];
  const Ground& to = grounds_[edge.second];
  if (from.is_over_gap() && to.is_over_gap() && from.rim() != to.rim()) return {from.rim(), to.rim()};
  return {from.position, to.position};
}

double ZoneScan::probe_interval() const {
  // Close enough that a slope between two probes adds little to the height of a step.
  const double fine = std::max(settings_.max_step / (4 * rise_per_run_), settings_.spacing / 32);
  return std::min(
      {fine, settings_.max_gap / (stage_ == Stage::holes ? probes_per_gap : 1), settings_.spacing / 4});
}

/// Rays down from the lowest line of sight, evenly spread between the edge's ends.
void ZoneScan::queue_floor_probes(NodePair edge, double interval) {
  const auto [from, to] = ends_to_probe(edge);
  const int parts = static_cast<int>(std::ceil(distance_2d(from, to) / interval - 1e-6));
  const double depth = std::abs(to.z - from.z) + settings_.max_step + skin_;
  for (int part = 1; part < parts; ++part) {
    const Vec3 point = mix(from, to, static_cast<double>(part) / parts);
    rays_.push_back({point + Vec3{0, 0, sight_heights_[0]}, point - Vec3{0, 0, depth}});
  }
}

void ZoneScan::process_edge(NodePair edge, std::span<const ScanHit> hits) {
  Ground& from = grounds_[edge.first];
  Ground& to = grounds_[edge.second];
  const std::size_t sights = sight_heights_.size() * (settings_.two_sided ? 1 : 2);
  bool clear = true;
  for (const ScanHit& hit : hits.first(sights)) {
    if (!hit.hit) continue;
    clear = false;
    // A node in the very plane of a wall would have edges along the inside of it.
    for (Ground* end : {&from, &to})
      if (distance_2d(hit.point, end->position) <= std::min(skin_, settings_.spacing / 16) / 4)
        end->usable = false;
  }
  if (!clear) return;

  const std::span<const ScanHit> floor_hits = hits.subspan(sights);
  const double rise = (to.position.z - from.position.z) / static_cast<double>(floor_hits.size() + 1);
  bool even = is_even(from, to);
  double z = from.position.z;
  for (const ScanHit& floor_hit : floor_hits) {
    even = even && is_walkable(floor_hit) && std::abs(floor_hit.point.z - z - rise) <= settings_.max_step / 2;
    z = floor_hit.point.z;
  }
  (even ? edges_ : uneven_).push_back(edge);
}

void ZoneScan::process_steps(NodePair edge, std::span<const ScanHit> floor_hits) {
  if (can_climb(edge, floor_hits, stage_ == Stage::holes))
    edges_.push_back(edge);
  else if (stage_ == Stage::steps && can_climb(edge, floor_hits, true))
    doubtful_.push_back(edge);
}

/// Goes from floor to floor, over steep faces, holes and dips as long as one step does it. A gap's rims
/// lie somewhere between two probes, so it counts as narrow as it may be, if `leniently`, or else as wide.
bool ZoneScan::can_climb(NodePair edge, std::span<const ScanHit> floor_hits, bool leniently) {
  const auto [from, to] = ends_to_probe(edge);
  const Vec3 direction = unit({to.x - from.x, to.y - from.y});
  const double interval = distance_2d(from, to) / static_cast<double>(floor_hits.size() + 1);
  const auto floor_at = [&](std::uint32_t end, Vec3 point) {
    return ScanHit{true, point, grounds_[end].normal * (grounds_[end].on_back ? -1 : 1)};
  };
  reached_.assign(1, floor_at(edge.first, from));
  for (const ScanHit& hit : floor_hits) reached_.push_back({is_walkable(hit), hit.point, hit.normal});
  reached_.push_back(floor_at(edge.second, to));

  const auto steps_onto = [&](std::size_t at) {
    const ScanHit& here = reached_[at];
    double passed = -infinity;
    for (std::size_t back = 1; back <= at; ++back) {
      const double run = static_cast<double>(back) * interval;
      if (run - 2 * interval >= settings_.max_gap) return false;
      const ScanHit& before = reached_[at - back];
      const bool in_reach = back == 1 || run <= settings_.max_gap || (leniently && face_alike(before, here));
      if (before.hit && in_reach && passed < std::min(before.point.z, here.point.z)) {
        // Across a gap, only the slope of the ground itself counts.
        const double slope = std::max(steepness(before.normal, direction), steepness(here.normal, direction));
        const double most = std::max({settings_.max_step, interval * rise_per_run_, run * slope});
        if (std::abs(here.point.z - before.point.z) <= most + skin_ / 4) return true;
      }
      if (back < at && is_walkable(floor_hits[at - back - 1])) passed = std::max(passed, before.point.z);
    }
    return false;
  };
  for (std::size_t at = 1; at < reached_.size(); ++at) reached_[at].hit = reached_[at].hit && steps_onto(at);
  return reached_.back().hit;
}

} // namespace cairn
