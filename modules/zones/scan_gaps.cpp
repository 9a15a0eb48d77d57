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
bool ZoneScan::has_ground_near(std::size_t slot, double z) const {
  const double step = settings_.max_step + skin_;
  for (std::uint32_t at = first_ground_[slot]; at < first_ground_[slot + 1]; ++at)
    if (const double rise = grounds_[at].position.z - z;
        rise >= -step / 2 && rise < settings_.headroom - step)
      return true;
  for (std::uint32_t at = last_gap_[slot]; at != no_node; at = gaps_[at].previous)
    if (gaps_[at].bridged && std::abs(gaps_[at].z - z) <= step) return true;
  return false;
}

void ZoneScan::suspect_gap(std::uint32_t column, std::uint32_t row, double z) {
  const std::size_t slot = slot_of(column, row);
  if (has_ground_near(slot, z)) return;
  for (std::uint32_t at = last_gap_[slot]; at != no_node; at = gaps_[at].previous)
    if (std::abs(gaps_[at].z - z) <= (settings_.max_step + skin_) / 2) return;
  gaps_.push_back({.column = column, .row = row, .z = z, .previous = last_gap_[slot]});
  last_gap_[slot] = static_cast<std::uint32_t>(gaps_.size() - 1);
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
void ZoneScan::plan_probe(const Gap& gap, Vec3 offset) {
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
void ZoneScan::plan_brinks(std::uint32_t ground) {
  for (std::uint32_t side = 0; side < sides.size(); ++side) {
    const std::optional<Gap> gap = gap_beside(grounds_[ground], side);
    if (!gap || has_ground_near(slot_of(gap->column, gap->row), gap->z) || !is_in_box(gap->z)) continue;
    for (const double offset : {0.0, side_offsets[2], side_offsets[3]})
      plan_probe(*gap, sides[side] * (offset * gap_reach()));
    close_errand(ground, side);
  }
}

void ZoneScan::judge_brink(const Errand& errand, std::span<const ScanHit> hits) {
  const Gap gap = *gap_beside(grounds_[errand.first], errand.second);
  const double bottom = hits[0].hit ? hits[0].point.z + skin_ : -infinity;
  const auto is_bank = [&](const ScanHit& hit) { return is_footing(hit) && hit.point.z > bottom; };
  if (bottom < gap.z && (is_bank(hits[1]) || is_bank(hits[2]))) suspect_gap(gap.column, gap.row, gap.z);
}

/// First the column itself, and a few probes on each side; then, where both sides have ground, a row of them.
void ZoneScan::plan_gap(std::uint32_t gap) {
  const Gap& suspect = gaps_[gap];
  if (suspect.bridged || has_ground_near(slot_of(suspect.column, suspect.row), suspect.z) ||
      !is_in_box(suspect.z))
    return;
  const auto probe = [&](Vec3 offset) { plan_probe(suspect, offset); };
  if (suspect.across == Vec3{}) {
    probe({});
    for (const Vec3 direction : gap_directions)
      for (const double offset : side_offsets) probe(direction * (offset * gap_reach()));
  } else {
    for (const int side : {-1, 1})
      for (int step = 1; step <= probes_per_gap + 1; ++step)
        probe(suspect.across * (side * step * gap_reach() / probes_per_gap));
  }
  close_errand(gap, gap);
}

void ZoneScan::judge_sides(std::uint32_t gap, std::span<const ScanHit> hits) {
  const Gap suspect = gaps_[gap];
  // Of two footings the higher counts, since the other may be a lower floor that shows through a gap.
  const auto height = [&](std::size_t at) { return is_footing(hits[at]) ? hits[at].point.z : -infinity; };
  const auto higher = [&](std::size_t at) { return height(at) > height(at + 1) ? at : at + 1; };
  bool at_edge = false;
  for (std::size_t direction = 0; direction < gap_directions.size(); ++direction) {
    const std::size_t first = 1 + direction * side_offsets.size();
    const std::size_t behind = higher(first);
    const std::size_t ahead = higher(first + 2);
    const bool is_straight = direction < 2;
    at_edge = at_edge || (is_straight && is_footing(hits[behind]) != is_footing(hits[ahead]));
    // At an edge, ground on both sides of a diagonal is only the corner of a hole.
    if (!is_footing(hits[behind]) || !is_footing(hits[ahead]) || (at_edge && !is_straight)) continue;
    const double back = side_offsets[behind - first] * gap_reach();
    const double slope =
        (height(ahead) - height(behind)) / (side_offsets[ahead - first] * gap_reach() - back);
    const double z = height(behind) - back * slope;
    if (hits[0].hit && hits[0].point.z >= std::min(height(behind), height(ahead)) - skin_) continue;
    gaps_.push_back({suspect.column, suspect.row, z, slope, gap_directions[direction]});
  }
}

void ZoneScan::judge_banks(std::uint32_t gap, std::span<const ScanHit> hits) {
  const Gap suspect = gaps_[gap];
  const double interval = gap_reach() / probes_per_gap;
  const std::size_t count = hits.size() / 2;
  const auto first_footing = [&](std::span<const ScanHit> side, double sign) {
    std::size_t at = 0;
    while (at < count &&
           !(is_footing(side[at]) &&
             side[at].point.z >= suspect.z - (settings_.max_step + skin_) / 2 +
                                     sign * suspect.slope * interval * static_cast<double>(at + 1)))
      ++at;
    return at;
  };
  const std::size_t behind = first_footing(hits.first(count), -1);
  const std::size_t ahead = first_footing(hits.last(count), 1);
  if (behind + ahead >= probes_per_gap) return;
  const ScanHit& first_bank = hits[behind];
  const ScanHit& second_bank = hits[count + ahead];
  const auto steps = static_cast<double>(behind + ahead + 2);
  if (steps >= probes_per_gap && !face_alike(first_bank, second_bank)) return;
  if (std::abs(second_bank.point.z - first_bank.point.z) >
      std::max(settings_.max_step, steps * interval * rise_per_run_) + skin_)
    return;

  // On a slope it lies between the banks; at a step, on the upper one, so that it hides no part of the step.
  const Vec3 normal = unit(first_bank.normal.z > 0 ? first_bank.normal : first_bank.normal * -1);
  const bool one_slope = std::abs(dot(second_bank.point - first_bank.point, normal)) <= skin_;
  const double z = one_slope
                       ? mix(first_bank.point, second_bank.point, static_cast<double>(behind + 1) / steps).z
                       : std::max(first_bank.point.z, second_bank.point.z);
  const std::size_t slot = slot_of(suspect.column, suspect.row);
  const auto stands_near = [&](const Ground& ground) {
    return std::abs(ground.position.z - z) <= settings_.max_step;
  };
  if (has_ground_near(slot, z) || std::any_of(grounds_.begin() + first_ground_[slot],
                                              grounds_.begin() + first_ground_[slot + 1], stands_near))
    return;
  const Vec3 position = column_at(suspect.column, suspect.row, z);
  const Vec3 to_bank = first_bank.point - position;
  bridges_.push_back(
      {position,
       normal,
       suspect.column,
       suspect.row,
       first_bank.normal.z < 0,
       true,
       {static_cast<float>(to_bank.x), static_cast<float>(to_bank.y), static_cast<float>(to_bank.z)}});
  gaps_[gap].z = z;
  gaps_[gap].bridged = true;
  gaps_[gap].previous = std::exchange(last_gap_[slot], gap);
  for (std::uint32_t side = 0; side < sides.size(); ++side)
    if (const std::optional<Gap> next = gap_beside(bridges_.back(), side))
      suspect_gap(next->column, next->row, next->z);
}

} // namespace cairn
