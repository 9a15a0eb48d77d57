// How a scan finds the columns that fall in a narrow gap, and gives them nodes. See docs/zones.md.
module cairn.zones;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

constexpr double half_root = 0.7071067811865476;
/// The two straight ones come first.
constexpr std::array<Vec3, 4> gap_directions{
    {{1, 0}, {0, 1}, {half_root, half_root}, {half_root, -half_root}}};
/// Where ground is sought on each side, in widths of the greatest gap. There are two, as one may fall in the
/// next gap.
constexpr std::array<double, 4> side_offsets{-1.47, -0.55, 0.55, 1.47};

} // namespace

double ZoneScan::gap_reach() const { return std::min(settings_.max_gap, settings_.width + settings_.length); }

bool ZoneScan::is_in_box(double z) const {
  return std::abs(z - settings_.origin.z) < settings_.height / 2 + skin_;
}

/// Ground a little below that height serves, and any above leaves no headroom.
bool ZoneScan::has_ground_near(std::size_t cell, double z) const {
  const double step = settings_.max_step + skin_;
  for (std::uint32_t at = first_ground_[cell]; at < first_ground_[cell + 1]; ++at)
    if (const double rise = grounds_[at].position.z - z;
        rise >= -step / 2 && rise < settings_.headroom - step)
      return true;
  for (std::uint32_t at = last_gap_[cell]; at != no_node; at = gaps_[at].previous)
    if (gaps_[at].has_node && std::abs(gaps_[at].z - z) <= step) return true;
  return false;
}

void ZoneScan::add_gap_candidate(std::uint32_t column, std::uint32_t row, double z) {
  const std::size_t cell = cell_index(column, row);
  if (has_ground_near(cell, z)) return;
  for (std::uint32_t at = last_gap_[cell]; at != no_node; at = gaps_[at].previous)
    if (std::abs(gaps_[at].z - z) <= (settings_.max_step + skin_) / 2) return;
  gaps_.push_back({.column = column, .row = row, .z = z, .previous = last_gap_[cell]});
  last_gap_[cell] = static_cast<std::uint32_t>(gaps_.size() - 1);
}

/// Where the ground would lie in the next column if it went on as it slopes; nothing outside the scan.
std::optional<ZoneScan::Gap> ZoneScan::gap_beside(const Ground& ground, std::uint32_t side) const {
  const Vec3 way = sides[side];
  const std::uint32_t column = ground.column + static_cast<std::uint32_t>(static_cast<int>(way.x));
  const std::uint32_t row = ground.row + static_cast<std::uint32_t>(static_cast<int>(way.y));
  if (column >= columns_ || row >= rows_) return std::nullopt;
  return Gap{column, row, ground.position.z - dot(ground.normal, way) / ground.normal.z * settings_.spacing};
}

/// From above, it reaches stairs that fall as steeply as they may.
void ZoneScan::queue_probe(const Gap& gap, Vec3 offset) {
  const double room = settings_.max_step + skin_ + side_offsets.back() * gap_reach() * rise_per_run_;
  const auto at_height = [&](double z) {
    const double half = settings_.height / 2;
    return column_at(gap.column, gap.row,
                     std::clamp(z, settings_.origin.z - half, settings_.origin.z + half)) +
           offset;
  };
  rays_.push_back({at_height(gap.z + std::min(room, settings_.headroom - skin_)),
                   at_height(gap.z - room - settings_.spacing * rise_per_run_)});
}

/// Most ground ends at a wall or a drop, which three rays tell from a gap: the column's own, and two beyond
/// it.
void ZoneScan::queue_ledge_probes(std::uint32_t ground) {
  for (std::uint32_t side = 0; side < sides.size(); ++side) {
    const std::optional<Gap> gap = gap_beside(grounds_[ground], side);
    if (!gap || has_ground_near(cell_index(gap->column, gap->row), gap->z) || !is_in_box(gap->z)) continue;
    for (const double offset : {0.0, side_offsets[2], side_offsets[3]})
      queue_probe(*gap, sides[side] * (offset * gap_reach()));
    end_ray_group(ground, side);
  }
}

void ZoneScan::process_ledge(const RayGroup& group, std::span<const ScanHit> hits) {
  const Gap gap = *gap_beside(grounds_[group.first], group.second);
  const double bottom = hits[0].hit ? hits[0].point.z + skin_ : -infinity;
  const auto is_rim = [&](const ScanHit& hit) { return is_walkable(hit) && hit.point.z > bottom; };
  if (bottom < gap.z && (is_rim(hits[1]) || is_rim(hits[2]))) add_gap_candidate(gap.column, gap.row, gap.z);
}

/// First the column itself, and a few probes on each side; then, where both sides have ground, a row of them.
void ZoneScan::queue_gap_probes(std::uint32_t gap) {
  const Gap& candidate = gaps_[gap];
  if (candidate.has_node || has_ground_near(cell_index(candidate.column, candidate.row), candidate.z) ||
      !is_in_box(candidate.z))
    return;
  const auto probe = [&](Vec3 offset) { queue_probe(candidate, offset); };
  if (candidate.across == Vec3{}) {
    probe({});
    for (const Vec3 direction : gap_directions)
      for (const double offset : side_offsets) probe(direction * (offset * gap_reach()));
  } else {
    for (const int side : {-1, 1})
      for (int step = 1; step <= probes_per_gap + 1; ++step)
        probe(candidate.across * (side * step * gap_reach() / probes_per_gap));
  }
  end_ray_group(gap, gap);
}

void ZoneScan::process_sides(std::uint32_t gap, std::span<const ScanHit> hits) {
  const Gap candidate = gaps_[gap];
  // Of two walkable hits the higher counts, since the other may be a lower floor that shows through a gap.
  const auto height = [&](std::size_t at) { return is_walkable(hits[at]) ? hits[at].point.z : -infinity; };
  const auto higher = [&](std::size_t at) { return height(at) > height(at + 1) ? at : at + 1; };
  bool at_ledge = false;
  for (std::size_t direction = 0; direction < gap_directions.size(); ++direction) {
    const std::size_t first = 1 + direction * side_offsets.size();
    const std::size_t behind = higher(first);
    const std::size_t ahead = higher(first + 2);
    const bool is_straight = direction < 2;
    at_ledge = at_ledge || (is_straight && is_walkable(hits[behind]) != is_walkable(hits[ahead]));
    // At a ledge, ground on both sides of a diagonal is only the corner of a hole.
    if (!is_walkable(hits[behind]) || !is_walkable(hits[ahead]) || (at_ledge && !is_straight)) continue;
    const double back = side_offsets[behind - first] * gap_reach();
    const double slope =
        (height(ahead) - height(behind)) / (side_offsets[ahead - first] * gap_reach() - back);
    const double z = height(behind) - back * slope;
    if (hits[0].hit && hits[0].point.z >= std::min(height(behind), height(ahead)) - skin_) continue;
    gaps_.push_back({candidate.column, candidate.row, z, slope, gap_directions[direction]});
  }
}

void ZoneScan::process_rims(std::uint32_t gap, std::span<const ScanHit> hits) {
  const Gap candidate = gaps_[gap];
  const double interval = gap_reach() / probes_per_gap;
  const std::size_t count = hits.size() / 2;
  const auto first_walkable = [&](std::span<const ScanHit> side, double sign) {
    std::size_t at = 0;
    while (at < count &&
           !(is_walkable(side[at]) &&
             side[at].point.z >= candidate.z - (settings_.max_step + skin_) / 2 +
                                     sign * candidate.slope * interval * static_cast<double>(at + 1)))
      ++at;
    return at;
  };
  const std::size_t behind = first_walkable(hits.first(count), -1);
  const std::size_t ahead = first_walkable(hits.last(count), 1);
  if (behind + ahead >= probes_per_gap) return;
  const ScanHit& first_rim = hits[behind];
  const ScanHit& second_rim = hits[count + ahead];
  const auto steps = static_cast<double>(behind + ahead + 2);
  if (steps >= probes_per_gap && !face_alike(first_rim, second_rim)) return;
  if (std::abs(second_rim.point.z - first_rim.point.z) >
      std::max(settings_.max_step, steps * interval * rise_per_run_) + skin_)
    return;

  // On a slope it lies between the rims; at a step, on the upper one, so that it hides no part of the step.
  const Vec3 normal = unit(first_rim.normal.z > 0 ? first_rim.normal : first_rim.normal * -1);
  const bool one_slope = std::abs(dot(second_rim.point - first_rim.point, normal)) <= skin_;
  const double z = one_slope
                       ? mix(first_rim.point, second_rim.point, static_cast<double>(behind + 1) / steps).z
                       : std::max(first_rim.point.z, second_rim.point.z);
  const std::size_t cell = cell_index(candidate.column, candidate.row);
  const auto stands_near = [&](const Ground& ground) {
    return std::abs(ground.position.z - z) <= settings_.max_step;
  };
  if (has_ground_near(cell, z) || std::any_of(grounds_.begin() + first_ground_[cell],
                                              grounds_.begin() + first_ground_[cell + 1], stands_near))
    return;
  const Vec3 position = column_at(candidate.column, candidate.row, z);
  const Vec3 to_rim = first_rim.point - position;
  gap_nodes_.push_back(
      {position,
       normal,
       candidate.column,
       candidate.row,
       first_rim.normal.z < 0,
       true,
       {static_cast<float>(to_rim.x), static_cast<float>(to_rim.y), static_cast<float>(to_rim.z)}});
  gaps_[gap].z = z;
  gaps_[gap].has_node = true;
  gaps_[gap].previous = std::exchange(last_gap_[cell], gap);
  for (std::uint32_t side = 0; side < sides.size(); ++side)
    if (const std::optional<Gap> next = gap_beside(gap_nodes_.back(), side))
      add_gap_candidate(next->column, next->row, next->z);
}

} // namespace cairn
