// The course of a scan: its stages, and the batches of rays that each hands out.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.std;

namespace cairn {
namespace {

constexpr std::size_t scan_batch_rays = 2048;
/// Columns are taken in square tiles, so that the rays of a batch meet the same few triangles.
constexpr std::uint32_t scan_tile = 8;
/// Along each side, one cell in so many is sampled beside its column too.
constexpr std::uint32_t sample_stride = 4;
/// The most that a line of sight lies above the next, as a part of the headroom.
constexpr double sight_interval = 0.4;

double columns_along(double side, double spacing) { return std::max(1.0, std::floor(side / spacing + 1e-9)); }

std::size_t tiles_along(std::uint32_t columns) { return (columns + scan_tile - 1) / scan_tile; }

Result<> check_scan_settings(const ScanSettings& settings) {
  constexpr double largest = 1e9;
  constexpr double smallest = 1e-6;
  const auto check = [](const char* name, double value, double least, double most) {
    if (value >= least && value <= most) return Result<>();
    return Result<>(invalid_argument(std::string(name) + " must be from " + number_text(least) + " to " +
                                     number_text(most) + ", not " + number_text(value)));
  };
  for (const Result<>& verdict :
       {check("the origin's x", settings.origin.x, -largest, largest),
        check("the origin's y", settings.origin.y, -largest, largest),
        check("the origin's z", settings.origin.z, -largest, largest),
        check("the width", settings.width, smallest, largest),
        check("the length", settings.length, smallest, largest),
        check("the spacing", settings.spacing, smallest, largest),
        check("the headroom", settings.headroom, smallest, largest),
        check("the height", settings.height, smallest, std::min(largest, settings.headroom * 65536)),
        check("the greatest slope", settings.max_slope, 0, 89),
        check("the greatest step", settings.max_step, 0, settings.headroom * 0.9),
        check("the greatest gap", settings.max_gap, settings.spacing / 1024, largest)})
    if (!verdict) return verdict;
  const double columns =
      columns_along(settings.width, settings.spacing) * columns_along(settings.length, settings.spacing);
  if (columns <= ZoneScan::max_columns) return {};
  return invalid_argument("the scan would have " + number_text(columns) + " columns, and may have " +
                          std::to_string(ZoneScan::max_columns) + "; widen the spacing or scan less");
}

} // namespace

Result<Owned<ZoneScan>> ZoneScan::create(const ScanSettings& settings, Memory memory) {
  if (const Result<> verdict = check_scan_settings(settings); !verdict) return verdict.error();
  return make<ZoneScan>(memory, Key{}, settings, memory);
}

ZoneScan::ZoneScan(Key /*key*/, const ScanSettings& settings, Memory memory)
    : settings_(settings), memory_(memory),
      columns_(static_cast<std::uint32_t>(columns_along(settings.width, settings.spacing))),
      rows_(static_cast<std::uint32_t>(columns_along(settings.length, settings.spacing))),
      skin_(settings.headroom / 256), sight_heights_(memory), ray_groups_(memory), rays_(memory),
      hits_(memory), down_rays_(memory), grounds_(memory), first_ground_(memory), gaps_(memory),
      last_gap_(memory), gap_nodes_(memory), edges_(memory), uneven_(memory), doubtful_(memory),
      reached_(memory), crossing_rays_(memory), region_labels_(memory), sides_(memory), regions_(memory),
      nodes_(memory) {
  // A ramp of exactly the greatest slope must pass, though its corners were rounded.
  const Vec3 slope = direction_at(radians(settings.max_slope + 0.01));
  least_normal_z_ = slope.x;
  rise_per_run_ = slope.y / slope.x;
  const double lowest = settings.max_step + skin_;
  const double range = settings.headroom - skin_ - lowest;
  const int intervals = static_cast<int>(std::ceil(range / (settings.headroom * sight_interval)));
  for (int line = 0; line <= intervals; ++line) sight_heights_.push_back(lowest + range * line / intervals);
  queue_batch();
}

Result<bool> ZoneScan::step(Raycaster& raycaster, Budget budget) {
  if (stage_ == Stage::failed) return too_many_nodes();
  while (!finished() && !budget.spent()) {
    const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(rays().size(), budget.left()));
    const std::span<ScanHit> hits = std::span(hits_).subspan(answered_, count);
    for (ScanHit& hit : hits) hit.hit = false;
    raycaster.cast(rays().first(count), hits);
    budget.spend(count);
    if (const Result<> accepted = accept(count); !accepted) return accepted.error();
  }
  return finished();
}

std::span<const ScanRay> ZoneScan::rays() const { return std::span(rays_).subspan(answered_); }

std::span<const NodePair> ZoneScan::edges() const {
  return finished() ? edges_ : std::span<const NodePair>();
}

Result<> ZoneScan::answer(std::span<const ScanHit> hits) {
  if (stage_ == Stage::failed) return too_many_nodes();
  if (hits.size() > rays().size())
    return invalid_argument("there are " + std::to_string(hits.size()) + " hits for " +
                            std::to_string(rays().size()) + " rays");
  std::copy(hits.begin(), hits.end(), hits_.begin() + static_cast<std::ptrdiff_t>(answered_));
  return hits.empty() ? Result<>() : accept(hits.size());
}

Error ZoneScan::too_many_nodes() const {
  return {Status::nodes_full,
          "the scan found ground in more than " + std::to_string(settings_.max_nodes) + " places"};
}

/// Takes the next so many of `hits_` as answered.
Result<> ZoneScan::accept(std::size_t count) {
  for (std::size_t at = answered_; at < answered_ + count; ++at) {
    if (!hits_[at].hit) continue;
    const ScanRay& ray = rays_[at];
    const Vec3 point = hits_[at].point;
    // Games cast in single precision. Anything further off is a mix-up of rays or of axes.
    const double slack = settings_.headroom / 8 + (std::abs(ray.from.x) + std::abs(ray.from.y)) * 1e-6;
    const Vec3 foot = mix(ray.from, ray.to, nearest_fraction(ray.from, ray.to, point));
    const bool on_ray = squared_distance(point, foot) <= slack * slack;
    if (!on_ray || !in_range(hits_[at].normal) || !(dot(hits_[at].normal, hits_[at].normal) > 0))
      return invalid_argument(on_ray ? "a hit needs a normal that is finite and not zero"
                                     : "a hit does not lie on its ray");
  }
  answered_ += count;
  rays_cast_ += count;
  if (answered_ < rays_.size()) return {};

  std::size_t first = 0;
  for (const RayGroup& group : ray_groups_) {
    process(group, std::span(rays_).subspan(first, group.ray_count),
            std::span(hits_).subspan(first, group.ray_count));
    first += group.ray_count;
  }
  if (grounds_.size() + gap_nodes_.size() > std::min<std::size_t>(settings_.max_nodes, no_node / 2))
    stage_ = Stage::failed;
  queue_batch();
  return stage_ == Stage::failed ? too_many_nodes() : Result<>();
}

void ZoneScan::queue_batch() {
  ray_groups_.clear();
  rays_.clear();
  grouped_ = answered_ = 0;
  if (stage_ <= Stage::samples)
    for (const DownRay& down : down_rays_) queue_down_ray(down);
  down_rays_.clear();
  while (stage_ < Stage::finished) {
    while (next_item_ < item_count() && rays_.size() < scan_batch_rays) queue_item(next_item_++);
    if (!rays_.empty()) break;
    end_stage();
  }
  if (hits_.size() < rays_.size()) hits_.resize(rays_.size());
}

void ZoneScan::end_ray_group(std::uint32_t first, std::uint32_t second) {
  ray_groups_.push_back({first, second, static_cast<std::uint32_t>(rays_.size() - grouped_)});
  grouped_ = rays_.size();
}

std::size_t ZoneScan::cell_index(std::uint32_t column, std::uint32_t row) const {
  const std::size_t tile = row / scan_tile * tiles_along(columns_) + column / scan_tile;
  return (tile * scan_tile + row % scan_tile) * scan_tile + column % scan_tile;
}

std::size_t ZoneScan::item_count() const {
  switch (stage_) {
  case Stage::ground:
  case Stage::samples: return tiles_along(columns_) * tiles_along(rows_) * scan_tile * scan_tile;
  case Stage::gaps: return gaps_.size();
  case Stage::steps: return uneven_.size();
  case Stage::holes: return doubtful_.size();
  default: return grounds_.size() + crossing_rays_.size();
  }
}

void ZoneScan::queue_item(std::size_t item) {
  const auto ground = static_cast<std::uint32_t>(item);
  switch (stage_) {
  case Stage::ground:
  case Stage::samples: {
    const std::size_t tile = item / scan_tile / scan_tile;
    const auto column =
        static_cast<std::uint32_t>(tile % tiles_along(columns_) * scan_tile + item % scan_tile);
    const auto row =
        static_cast<std::uint32_t>(tile / tiles_along(columns_) * scan_tile + item / scan_tile % scan_tile);
    const std::uint32_t stride = stage_ == Stage::samples ? sample_stride : 1;
    if (column < columns_ && row < rows_ && column % stride == 0 && row % stride == 0)
      queue_down_ray({column, row, settings_.origin.z + settings_.height / 2});
    return;
  }
  case Stage::ledges: return queue_ledge_probes(ground);
  case Stage::gaps: return queue_gap_probes(static_cast<std::uint32_t>(item));
  case Stage::headroom:
    rays_.push_back({grounds_[item].position + Vec3{0, 0, skin_},
                     grounds_[item].position + Vec3{0, 0, settings_.headroom - skin_}});
    return end_ray_group(ground, ground);
  case Stage::edges: return queue_edge_rays(ground);
  case Stage::steps:
  case Stage::holes: {
    const NodePair edge = (stage_ == Stage::steps ? uneven_ : doubtful_)[item];
    queue_floor_probes(edge, probe_interval());
    return end_ray_group(edge.first, edge.second);
  }
  case Stage::enclosure: return queue_enclosure_rays(ground);
  default: return queue_crossing_rays(item);
  }
}

void ZoneScan::process(const RayGroup& group, std::span<const ScanRay> rays, std::span<const ScanHit> hits) {
  const NodePair edge{group.first, group.second};
  switch (stage_) {
  case Stage::ground:
  case Stage::samples: return process_down_ray(group, rays[0], hits[0]);
  case Stage::ledges: return process_ledge(group, hits);
  case Stage::gaps:
    return gaps_[group.first].across == Vec3{} ? process_sides(group.first, hits)
                                               : process_rims(group.first, hits);
  case Stage::headroom: grounds_[group.first].usable = !hits[0].hit; return;
  case Stage::edges: return process_edge(edge, hits);
  case Stage::steps:
  case Stage::holes: return process_steps(edge, hits);
  case Stage::enclosure: return process_enclosure(group.first, rays, hits);
  default: return process_crossing(group.first, hits[0]);
  }
}

void ZoneScan::end_stage() {
  if (stage_ == Stage::ground) {
    sort_grounds();
    last_gap_.assign(first_ground_.size(), no_node);
  }
  if (stage_ == Stage::gaps) {
    grounds_.insert(grounds_.end(), gap_nodes_.begin(), gap_nodes_.end());
    if (!gap_nodes_.empty()) sort_grounds();
    gap_nodes_ = Vector<Ground>(memory_);
    gaps_ = Vector<Gap>(memory_);
    last_gap_ = Vector<std::uint32_t>(memory_);
    edges_.reserve(4 * grounds_.size());
  }
  if (stage_ == Stage::holes) build_regions();
  if (stage_ == Stage::crossings) collect_nodes();
  crossing_rays_.clear();
  stage_ = static_cast<Stage>(static_cast<int>(stage_) + 1);
  next_item_ = 0;
}

/// By cell, and in each from the top down.
void ZoneScan::sort_grounds() {
  first_ground_.assign(tiles_along(columns_) * tiles_along(rows_) * scan_tile * scan_tile + 2, 0);
  for (const Ground& ground : grounds_) ++first_ground_[cell_index(ground.column, ground.row) + 2];
  for (std::size_t cell = 1; cell < first_ground_.size(); ++cell)
    first_ground_[cell] += first_ground_[cell - 1];
  Vector<Ground> sorted(grounds_.size(), {{}, {}, no_node, no_node, false}, memory_);
  for (const Ground& ground : grounds_) {
    std::uint32_t at = first_ground_[cell_index(ground.column, ground.row) + 1]++;
    for (; ground.is_over_gap() && at > 0 && sorted[at - 1].column == ground.column &&
           sorted[at - 1].row == ground.row && sorted[at - 1].position.z < ground.position.z;
         --at)
      sorted[at] = sorted[at - 1];
    sorted[at] = ground;
  }
  grounds_ = std::move(sorted);
}

double ZoneScan::progress() const {
  // A stage whose items grow in number has no share, or the progress could fall.
  constexpr std::array<double, 12> begins_at{0,    0.13, 0.14, 0.17, 0.17, 0.22,
                                             0.88, 0.95, 0.96, 0.99, 0.99, 0.99};
  if (stage_ >= Stage::finished) return 1;
  const auto stage = static_cast<std::size_t>(stage_);
  const double done = static_cast<double>(next_item_) / static_cast<double>(item_count() + 1);
  return begins_at[stage] + (begins_at[stage + 1] - begins_at[stage]) * done;
}

Result<> ZoneScan::add_to(WaypointGraph& graph) const {
  if (!finished()) return invalid_argument("the scan has not finished");
  Vector<NodeId> ids(memory_);
  const auto withdraw = [&](const Error& error) {
    for (const NodeId id : ids) (void)graph.remove_node(id);
    return error;
  };
  graph.reserve(graph.node_count() + nodes_.size());
  for (const ScannedNode& node : nodes_) {
    const Result<NodeId> id = graph.add_node(node.position);
    if (!id) return withdraw(id.error());
    ids.push_back(*id);
  }
  for (const NodePair edge : edges_)
    if (const Result<> added = graph.add_edge({ids[edge.first], ids[edge.second]}); !added)
      return withdraw(added.error());
  return {};
}

} // namespace cairn
