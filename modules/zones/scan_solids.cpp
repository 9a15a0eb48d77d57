// How a scan tells the ground that one can walk on from the floor inside a solid. See docs/zones.md.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.std;

namespace cairn {
namespace {

/// In headrooms. A longer ray would make a scan grow faster than its level.
constexpr double piercing_reach = 32;
/// Some engines report a hit at every start inside a solid, which would go on for long.
constexpr std::uint32_t max_pierced_faces = 256;

} // namespace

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
  if (!grounds_[ground].usable || sides_[ground] == 15) return;
  const Evidence& part = evidence_[parts_.root(ground)];
  if (part.outside_solids) return;
  const Vec3 eye = grounds_[ground].position + Vec3{0, 0, sight_heights_[0]};
  const auto look = [&](Vec3 way) {
    rays_.push_back({eye, eye + way});
    if (!settings_.two_sided) rays_.push_back({eye + way, eye});
  };
  look({0, 0, 2 * settings_.height});
  for (unsigned side = 0; side < sides.size() && !part.open; ++side)
    if ((sides_[ground] >> side & 1U) == 0) look(sides[side] * (2 * settings_.spacing));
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
    if (at == 0) part.under_back = part.under_back || sees_back;
    if (at == 0) part.outside_solids = part.outside_solids || !(sees_back || hits[at].hit);
  }
}

/// A ray from inside any solid leaves more solids than it enters, however they overlap.
void ZoneScan::plan_depths(std::size_t item) {
  if (item >= grounds_.size()) {
    const auto index = static_cast<std::uint32_t>(item - grounds_.size());
    if (!evidence_[parts_.root(piercings_[index].ground)].may_be_buried()) return;
    rays_.push_back(piercings_[index].rest);
    return close_errand(index, index);
  }
  const auto ground = static_cast<std::uint32_t>(item);
  if (!grounds_[ground].usable || sides_[ground] == 15) return;
  Evidence& part = evidence_[parts_.root(ground)];
  if (!part.may_be_buried() || part.is_shut_in_by_backs()) return;
  if (stage_ == Stage::first_depths && std::exchange(part.pierced, true)) return;
  const Vec3 eye = grounds_[ground].position + Vec3{0, 0, sight_heights_[0]};
  const double reach = piercing_reach * settings_.headroom;
  for (unsigned side = 0; side < sides.size(); ++side)
    if (stage_ == Stage::first_depths || (sides_[ground] >> side & 1U) == 0)
      piercings_.push_back({ground, eye, {eye, eye + sides[side] * reach}});
}

void ZoneScan::judge_piercing(std::uint32_t index, const ScanHit& hit) {
  Piercing onward = piercings_[index];
  ScanRay& rest = onward.rest;
  const Vec3 way = unit(rest.to - rest.from);
  const double stride = std::min(skin_, settings_.spacing / 16) / 4;
  if (hit.hit) {
    onward.depth += (settings_.two_sided ? dot(hit.normal, way) > 0 : onward.returning) ? 1 : -1;
    ++onward.faces;
    rest.from = mix(rest.from, rest.to, nearest_fraction(rest.from, rest.to, hit.point)) + way * stride;
  }
  if (settings_.two_sided && onward.depth > 0) return;
  const bool ended = !hit.hit || dot(rest.to - rest.from, way) <= 0;
  if (ended && !settings_.two_sided && !std::exchange(onward.returning, true)) {
    rest = {rest.to, onward.eye};
  } else if (ended || onward.faces >= max_pierced_faces) {
    if (!ended || onward.depth <= 0) evidence_[parts_.root(onward.ground)].outside_solids = true;
    return;
  }
  piercings_.push_back(onward);
}

void ZoneScan::collect_nodes() {
  Vector<NodeId> ids(grounds_.size(), no_node, memory_);
  nodes_.reserve(grounds_.size());
  for (std::uint32_t ground = 0; ground < grounds_.size(); ++ground) {
    const Evidence& part = evidence_[parts_.root(ground)];
    if (!grounds_[ground].usable || part.is_shut_in_by_backs() || part.may_be_buried() || part.is_ceiling())
      continue;
    ids[ground] = static_cast<NodeId>(nodes_.size());
    nodes_.push_back({grounds_[ground].position, grounds_[ground].column, grounds_[ground].row});
  }
  for (Link& link : links_) link = Link::between(ids[link.first], ids[link.second]);
  links_.erase(std::remove(links_.begin(), links_.end(), Link{}), links_.end());
  grounds_ = Vector<Ground>(memory_);
  evidence_ = Vector<Evidence>(memory_);
  first_ground_ = Vector<std::uint32_t>(memory_);
  piercings_ = Vector<Piercing>(memory_);
}

} // namespace cairn
