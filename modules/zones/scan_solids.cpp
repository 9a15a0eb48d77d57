// How a scan tells the ground that one can walk on from the floor inside a solid. See docs/zones.md.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.std;

namespace cairn {
namespace {

/// In headrooms. A longer ray would make a scan grow faster than its level.
constexpr double crossing_ray_reach = 32;
/// Some engines report a hit at every start inside a solid, which would go on for long.
constexpr std::uint32_t max_crossed_faces = 256;

} // namespace

void ZoneScan::build_regions() {
  const auto lost = [&](NodePair edge) {
    return !grounds_[edge.first].usable || !grounds_[edge.second].usable;
  };
  edges_.erase(std::remove_if(edges_.begin(), edges_.end(), lost), edges_.end());
  sides_.assign(grounds_.size(), 0);
  regions_.resize(grounds_.size());
  region_labels_.reserve(grounds_.size());
  for (Ground& ground : grounds_) {
    region_labels_.make();
    ground.usable = false;
  }
  for (const NodePair edge : edges_) {
    Ground& from = grounds_[edge.first];
    Ground& to = grounds_[edge.second];
    from.usable = to.usable = true;
    region_labels_.merge(edge.first, edge.second);
    if (from.row != to.row && from.column != to.column) continue;
    const unsigned side = from.row == to.row ? 0 : 2;
    sides_[edge.first] |= static_cast<std::uint8_t>(1U << side);
    sides_[edge.second] |= static_cast<std::uint8_t>(2U << side);
  }
  // A column's grounds run from the top down.
  bool above_floor = false;
  for (auto at = static_cast<std::uint32_t>(grounds_.size()); at-- > 0;) {
    const Ground& ground = grounds_[at];
    if (at + 1 == first_ground_[cell_index(ground.column, ground.row) + 1]) above_floor = false;
    Region& region = regions_[region_labels_.root(at)];
    region.on_front = region.on_front || !ground.on_back;
    region.overhead += above_floor ? 1 : -1;
    above_floor = above_floor || !ground.on_back;
  }
}

/// A floor that runs on under a large solid has ground and headroom there too. Such a region is shut in,
/// above and on every side, and mostly by the backs of faces.
void ZoneScan::queue_enclosure_rays(std::uint32_t ground) {
  if (!grounds_[ground].usable || sides_[ground] == 15) return;
  const Region& region = regions_[region_labels_.root(ground)];
  if (region.outside_solids) return;
  const Vec3 eye = grounds_[ground].position + Vec3{0, 0, sight_heights_[0]};
  const auto look = [&](Vec3 way) {
    rays_.push_back({eye, eye + way});
    if (!settings_.two_sided) rays_.push_back({eye + way, eye});
  };
  look({0, 0, 2 * settings_.height});
  for (unsigned side = 0; side < sides.size() && !region.open; ++side)
    if ((sides_[ground] >> side & 1U) == 0) look(sides[side] * (2 * settings_.spacing));
  end_ray_group(ground, ground);
}

void ZoneScan::process_enclosure(std::uint32_t ground, std::span<const ScanRay> rays,
                                 std::span<const ScanHit> hits) {
  Region& region = regions_[region_labels_.root(ground)];
  for (std::size_t at = 0; at < rays.size(); at += settings_.two_sided ? 1U : 2U) {
    const bool sees_back = settings_.two_sided
                               ? hits[at].hit && dot(hits[at].normal, rays[at].to - rays[at].from) > 0
                               : !hits[at].hit && hits[at + 1].hit;
    region.open = region.open || !(sees_back || hits[at].hit);
    if (at > 0) region.backs += sees_back ? 1 : -1;
    if (at == 0) region.under_back = region.under_back || sees_back;
    if (at == 0) region.outside_solids = region.outside_solids || !(sees_back || hits[at].hit);
  }
}

/// A ray from inside any solid leaves more solids than it enters, however they overlap.
void ZoneScan::queue_crossing_rays(std::size_t item) {
  if (item >= grounds_.size()) {
    const auto index = static_cast<std::uint32_t>(item - grounds_.size());
    if (!regions_[region_labels_.root(crossing_rays_[index].ground)].may_be_buried()) return;
    rays_.push_back(crossing_rays_[index].rest);
    return end_ray_group(index, index);
  }
  const auto ground = static_cast<std::uint32_t>(item);
  if (!grounds_[ground].usable || sides_[ground] == 15) return;
  Region& region = regions_[region_labels_.root(ground)];
  if (!region.may_be_buried() || region.is_shut_in_by_backs()) return;
  if (stage_ == Stage::first_crossings && std::exchange(region.crossings_counted, true)) return;
  const Vec3 eye = grounds_[ground].position + Vec3{0, 0, sight_heights_[0]};
  const double reach = crossing_ray_reach * settings_.headroom;
  for (unsigned side = 0; side < sides.size(); ++side)
    if (stage_ == Stage::first_crossings || (sides_[ground] >> side & 1U) == 0)
      crossing_rays_.push_back({ground, eye, {eye, eye + sides[side] * reach}});
}

void ZoneScan::process_crossing(std::uint32_t index, const ScanHit& hit) {
  CrossingRay onward = crossing_rays_[index];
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
  } else if (ended || onward.faces >= max_crossed_faces) {
    if (!ended || onward.depth <= 0) regions_[region_labels_.root(onward.ground)].outside_solids = true;
    return;
  }
  crossing_rays_.push_back(onward);
}

void ZoneScan::collect_nodes() {
  Vector<NodeId> ids(grounds_.size(), no_node, memory_);
  nodes_.reserve(grounds_.size());
  for (std::uint32_t ground = 0; ground < grounds_.size(); ++ground) {
    const Region& region = regions_[region_labels_.root(ground)];
    if (!grounds_[ground].usable || region.is_shut_in_by_backs() || region.may_be_buried() ||
        region.is_ceiling())
      continue;
    ids[ground] = static_cast<NodeId>(nodes_.size());
    nodes_.push_back({grounds_[ground].position, grounds_[ground].column, grounds_[ground].row});
  }
  for (NodePair& edge : edges_) edge = NodePair::between(ids[edge.first], ids[edge.second]);
  edges_.erase(std::remove(edges_.begin(), edges_.end(), NodePair{}), edges_.end());
  grounds_ = Vector<Ground>(memory_);
  regions_ = Vector<Region>(memory_);
  first_ground_ = Vector<std::uint32_t>(memory_);
  crossing_rays_ = Vector<CrossingRay>(memory_);
}

} // namespace cairn
