// Which rays a scan casts, and what it concludes from their hits. See docs/zones.md.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.std;

namespace cairn {
namespace {

double plan_distance(Vec3 a, Vec3 b) { return distance(Vec3{a.x, a.y}, Vec3{b.x, b.y}); }

constexpr std::array<Vec3, 4> scan_sides{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

} // namespace

bool ZoneScan::is_footing(const ScanHit& hit) const {
  return hit.hit &&
         hit.normal.z * hit.normal.z >= least_normal_z_ * least_normal_z_ * dot(hit.normal, hit.normal);
}

void ZoneScan::plan_descent(const Descent& descent) {
  const double x = settings_.origin.x + (descent.column - (columns_ - 1) / 2.0) * settings_.spacing;
  const double y = settings_.origin.y + (descent.row - (rows_ - 1) / 2.0) * settings_.spacing;
  rays_.push_back({{x, y, descent.top}, {x, y, settings_.origin.z - settings_.height / 2}});
  close_errand(descent.column, descent.row);
}

void ZoneScan::judge_descent(const Errand& errand, const ScanRay& ray, const ScanHit& hit) {
  if (!hit.hit) return;
  const double z = std::clamp(hit.point.z, ray.to.z, ray.from.z);
  // Some engines report a ray that starts inside a solid as a hit at its start.
  if (is_footing(hit) && z < ray.from.z - skin_ / 4)
    grounds_.push_back({{ray.from.x, ray.from.y, z},
                        unit(hit.normal.z > 0 ? hit.normal : hit.normal * -1),
                        errand.first,
                        errand.second,
                        hit.normal.z < 0});
  // Nothing closer below has room to stand.
  const double top = z - settings_.headroom + skin_;
  if (top > ray.to.z) descents_.push_back({errand.first, errand.second, top});
}

/// Whether the two are within a step of each other, or on one slope.
bool ZoneScan::is_even(const Ground& from, const Ground& to) const {
  const Vec3 way = to.position - from.position;
  return std::abs(way.z) <= settings_.max_step ||
         (std::abs(dot(way, from.normal)) <= skin_ && std::abs(dot(way, to.normal)) <= skin_);
}

void ZoneScan::plan_links(std::uint32_t ground) {
  const Ground& from = grounds_[ground];
  if (!from.usable) return;
  // The other four neighbours come to this one.
  constexpr std::array<std::array<int, 2>, 4> onward{{{1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
  for (const std::array<int, 2>& offset : onward) {
    const std::uint32_t column = from.column + static_cast<std::uint32_t>(offset[0]);
    const std::uint32_t row = from.row + static_cast<std::uint32_t>(offset[1]);
    if (column >= columns_ || row >= rows_) continue;
    const double run = settings_.spacing * (offset[0] * offset[1] != 0 ? std::sqrt(2.0) : 1);
    const std::size_t slot = slot_of(column, row);
    for (std::uint32_t other = first_ground_[slot]; other < first_ground_[slot + 1]; ++other) {
      const Ground& to = grounds_[other];
      if (!to.usable || std::abs(to.position.z - from.position.z) > run * rise_per_run_ + settings_.max_step)
        continue;
      for (const double height : sight_heights_) {
        const ScanRay sight{from.position + Vec3{0, 0, height}, to.position + Vec3{0, 0, height}};
        rays_.push_back(sight);
        if (!settings_.two_sided) rays_.push_back({sight.to, sight.from});
      }
      if (run > settings_.max_gap && is_even(from, to)) plan_footings({ground, other}, settings_.max_gap);
      close_errand(ground, other);
    }
  }
}

/// Rays down from the lowest line of sight, evenly spread between the link's ends.
void ZoneScan::plan_footings(Link link, double interval) {
  const Vec3 from = grounds_[link.first].position;
  const Vec3 to = grounds_[link.second].position;
  const int parts = static_cast<int>(std::ceil(plan_distance(from, to) / interval - 1e-6));
  const double depth = std::abs(to.z - from.z) + settings_.max_step + skin_;
  for (int part = 1; part < parts; ++part) {
    const Vec3 point = mix(from, to, static_cast<double>(part) / parts);
    rays_.push_back({point + Vec3{0, 0, sight_heights_[0]}, point - Vec3{0, 0, depth}});
  }
}

void ZoneScan::judge_link(Link link, std::span<const ScanHit> hits) {
  Ground& from = grounds_[link.first];
  Ground& to = grounds_[link.second];
  const std::size_t sights = sight_heights_.size() * (settings_.two_sided ? 1 : 2);
  bool clear = true;
  for (const ScanHit& hit : hits.first(sights)) {
    if (!hit.hit) continue;
    clear = false;
    // A node in the very plane of a wall would have links along the inside of it.
    for (Ground* end : {&from, &to})
      if (plan_distance(hit.point, end->position) <= std::min(skin_, settings_.spacing / 16) / 4)
        end->usable = false;
  }
  if (!clear) return;

  const std::span<const ScanHit> footings = hits.subspan(sights);
  const double rise = (to.position.z - from.position.z) / static_cast<double>(footings.size() + 1);
  bool even = is_even(from, to);
  double z = from.position.z;
  for (const ScanHit& footing : footings) {
    even = even && is_footing(footing) && std::abs(footing.point.z - z - rise) <= settings_.max_step / 2;
    z = footing.point.z;
  }
  (even ? links_ : uneven_).push_back(link);
}

/// Goes from footing to footing, over steep faces and holes as long as one step does it.
bool ZoneScan::can_climb(Link link, std::span<const ScanHit> footings) const {
  const Vec3 from = grounds_[link.first].position;
  const Vec3 to = grounds_[link.second].position;
  const double interval = plan_distance(from, to) / static_cast<double>(footings.size() + 1);
  double z = from.z;
  int missed = 0;
  for (std::size_t at = 0; at <= footings.size(); ++at) {
    if (at < footings.size() && !is_footing(footings[at])) {
      if ((++missed + 1) * interval > settings_.max_gap) return false;
      continue;
    }
    const double next = at < footings.size() ? footings[at].point.z : to.z;
    if (std::abs(next - z) > std::max(settings_.max_step, interval * rise_per_run_) + skin_ / 4) return false;
    z = next;
    missed = 0;
  }
  return true;
}

void ZoneScan::group_grounds() {
  const auto lost = [&](Link link) { return !grounds_[link.first].usable || !grounds_[link.second].usable; };
  links_.erase(std::remove_if(links_.begin(), links_.end(), lost), links_.end());
  sides_.assign(grounds_.size(), 0);
  evidence_.resize(grounds_.size());
  parts_.reserve(grounds_.size());
  for (Ground& ground : grounds_) {
    parts_.make();
    ground.usable = false;
  }
  for (const Link link : links_) {
    Ground& from = grounds_[link.first];
    Ground& to = grounds_[link.second];
    from.usable = to.usable = true;
    parts_.merge(link.first, link.second);
    if (from.row != to.row && from.column != to.column) continue;
    const unsigned side = from.row == to.row ? 0 : 2;
    sides_[link.first] |= static_cast<std::uint8_t>(1U << side);
    sides_[link.second] |= static_cast<std::uint8_t>(2U << side);
  }
  // A column's grounds run from the top down.
  bool above_floor = false;
  for (auto at = static_cast<std::uint32_t>(grounds_.size()); at-- > 0;) {
    const Ground& ground = grounds_[at];
    if (at + 1 == first_ground_[slot_of(ground.column, ground.row) + 1]) above_floor = false;
    Evidence& part = evidence_[parts_.root(at)];
    part.on_front = part.on_front || !ground.on_back;
    part.overhead += above_floor ? 1 : -1;
    above_floor = above_floor || !ground.on_back;
  }
}

/// A floor that runs on under a large solid has ground and headroom there too. Such a part is shut in, above
/// and on every side, and mostly by the backs of faces.
void ZoneScan::plan_enclosure(std::uint32_t ground) {
  if (!grounds_[ground].usable || sides_[ground] == 15 || evidence_[parts_.root(ground)].open) return;
  const Vec3 eye = grounds_[ground].position + Vec3{0, 0, sight_heights_[0]};
  const auto look = [&](Vec3 way) {
    rays_.push_back({eye, eye + way});
    if (!settings_.two_sided) rays_.push_back({eye + way, eye});
  };
  look({0, 0, 2 * settings_.height});
  for (unsigned side = 0; side < scan_sides.size(); ++side)
    if ((sides_[ground] >> side & 1U) == 0) look(scan_sides[side] * (2 * settings_.spacing));
  close_errand(ground, ground);
}

void ZoneScan::judge_enclosure(std::uint32_t ground, std::span<const ScanRay> rays,
                               std::span<const ScanHit> hits) {
  Evidence& part = evidence_[parts_.root(ground)];
  for (std::size_t at = 0; at < rays.size(); at += settings_.two_sided ? 1U : 2U) {
    const bool sees_back = settings_.two_sided
                               ? hits[at].hit && dot(hits[at].normal, rays[at].to - rays[at].from) > 0
                               : !hits[at].hit && hits[at + 1].hit;
    part.open = part.open || !(sees_back || hits[at].hit);
    if (at > 0) part.backs += sees_back ? 1 : -1;
  }
}

void ZoneScan::collect_nodes() {
  Vector<NodeId> ids(grounds_.size(), no_node, memory_);
  nodes_.reserve(grounds_.size());
  for (std::uint32_t ground = 0; ground < grounds_.size(); ++ground) {
    const Evidence& part = evidence_[parts_.root(ground)];
    if (!grounds_[ground].usable || part.is_inside_solid() || part.is_ceiling()) continue;
    ids[ground] = static_cast<NodeId>(nodes_.size());
    nodes_.push_back({grounds_[ground].position, grounds_[ground].column, grounds_[ground].row});
  }
  for (Link& link : links_) link = Link::between(ids[link.first], ids[link.second]);
  links_.erase(std::remove(links_.begin(), links_.end(), Link{}), links_.end());
  grounds_ = Vector<Ground>(memory_);
  evidence_ = Vector<Evidence>(memory_);
  first_ground_ = Vector<std::uint32_t>(memory_);
}

} // namespace cairn
