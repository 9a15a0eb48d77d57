module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// After a larger rebuild, judging a path by each chunk would take longer than finding it again.
constexpr std::size_t most_recorded_chunks = 2048;

} // namespace

meshing::LayingOut Mesh::begin_laying_out() const {
  return {shapes_, settings_.radius / lattice().resolution,
          std::floor(settings_.chunk_size / lattice().resolution + 0.5), level_rules(), memory()};
}

/// Returns whether it has ended. Until then the former surface stays.
bool Mesh::lay_out(Budget chunks) {
  const meshing::GroundPlan& plan = shapes_.plan();
  bool only_links = true;
  shapes_.for_each_special(
      [&](ShapeId /*id*/, const meshing::Feature& feature) { only_links = only_links && feature.is_link(); });
  const bool bare = shapes_.obstacle_count() == 0 && only_links && !(build_.hides_chunks && plan.imported);
  std::optional<meshing::LayingOut>& next = build_.laying_out;
  if (const meshing::Geometry* floors = lone_floors()) {
    build_.chunks = meshing::ChunkBuilder(memory(), 0, 0);
    build_.chunks.hold_imported(share<Chunk>(
        memory(), meshing::draft_of_floors(*floors, lattice(), settings_.level->max_step + 1e-3, memory()),
        meshing::SideSpans{}, memory()));
    changed_.emplace_back();
  } else if (bare &&
             (plan.imported ? settings_.radius == 0 : plan.outlines.empty() && plan.regions.empty())) {
    build_.chunks = meshing::ChunkBuilder(memory(), 0, 0);
    if (plan.imported) build_.chunks.hold_imported(plan.imported);
    if (plan.imported) changed_.emplace_back();
  } else {
    if (!next || !next->has_ground_of(shapes_)) next = begin_laying_out();
    Budget work = meshing::work_for_chunks(std::max<std::uint64_t>(chunks.left(), 1));
    if (!next->advance(work)) return false;
    build_.chunks = next->take_chunks(shapes_);
    if (build_.hides_chunks) build_.chunks.hide_all();
  }
  next.reset();
  build_.outdated = false;
  // Tables that outlast edits find places by x and y alone.
  if (!has_storeys()) ways_.ground = {shapes_.shared_plan(), settings_.radius, 0, has_outlines()};
  ++ground_version_;
  return true;
}

bool Mesh::needs_rebuild() const {
  return build_.outdated || build_.specials_changed || build_.chunks.dirty_count() > 0;
}

bool Mesh::rebuild(Budget budget) {
  rebuild_like({}, budget);
  return !needs_rebuild();
}

bool Mesh::rebuild(Budget budget, Workers& workers) {
  rebuild_with({}, budget, &workers);
  return !needs_rebuild();
}

std::size_t Mesh::rebuild_like(std::span<const Mesh* const> models, Budget budget) {
  return rebuild_with(models, budget, nullptr);
}

std::size_t Mesh::rebuild_with(std::span<const Mesh* const> models, Budget budget, Workers* workers) {
  changed_.clear();
  rebuilt_edits_ = edits_;
  built_shapes_.reset();
  if (!needs_rebuild()) return 0;
  if (is_chunked() && lone_floors() != nullptr) build_.outdated = true;
  const bool afresh = build_.outdated;
  if (afresh && !lay_out(budget)) return static_cast<std::size_t>(budget.left());
  Vector<const meshing::ChunkBuilder*> builders(memory());
  for (const Mesh* model : models)
    if (model->is_chunked()) builders.push_back(&model->build_.chunks);
  Vector<meshing::ChunkBuilder::Rebuilt> rebuilt(memory());
  if (workers != nullptr) build_.chunks.find_patches_on(*workers, budget.left());
  const std::size_t built = build_.chunks.build(budget.left(), builders, rebuilt);
  if (build_.chunks.dirty_count() == 0) ways_.ground.permanent_obstacles = shapes_.permanent_count();
  const bool forget = afresh || build_.specials_changed || rebuilt.size() > most_recorded_chunks;
  if (rebuilt.empty() && !forget) return built;

  advance_version();
  for (const meshing::ChunkBuilder::Rebuilt& chunk : rebuilt) {
    changed_.push_back(surface().layout().key(chunk.slot));
    const Rect square = surface().frame(changed_.back());
    if (!forget)
      record(Change::of_region({lattice().to_world(square.low), lattice().to_world(square.high)},
                               {.cheaper = chunk.opened || has_storeys(), .dearer = true}));
  }
  if (forget) forget_changes();
  follow_specials();
  ways_.islands = nullptr;
  // Labelling every chunk costs about as much as building one in a hundred, so after a large rebuild it is
  // free.
  if (rebuilt.size() * 16 + 1 >= surface().slot_count()) label_components();
  return built;
}

void Mesh::follow_specials() {
  // Until every chunk is rebuilt, a removed area may linger.
  if (build_.chunks.dirty_count() == 0) {
    build_.specials_changed = false;
    ways_.areas.clear();
    ways_.least_area_cost = 1;
  }
  ways_.passages.clear();
  ways_.least_cost = 1;
  shapes_.for_each_special([&](ShapeId id, const meshing::Feature& feature) {
    if (feature.geometry) return list_areas_of(*feature.geometry);
    if (!feature.is_link()) {
      ways_.areas.push_back({feature.figure.bounds().grown(tolerance_steps), feature.cost, feature.tags});
      ways_.least_area_cost = std::min(ways_.least_area_cost, feature.cost);
      return;
    }
    const auto locate_end = [&](std::size_t end) {
      return surface().locate(feature.figure.points[end], 0, storey_at({0, 0, feature.figure.heights[end]}));
    };
    const std::optional<Spot> from = locate_end(0);
    const std::optional<Spot> to = locate_end(1);
    if (!from || !to) return;
    const std::array heights{surface().height_at(*from), surface().height_at(*to)};
    const double span = distance(from->point, to->point);
    const double rise = (heights[1] - heights[0]) / lattice().resolution;
    const double cost = feature.cost >= 0 ? feature.cost / lattice().resolution
                        : rise == 0       ? span
                                          : length(Vec2{span, rise});
    if (cost < span) ways_.least_cost = std::min(ways_.least_cost, cost / span);
    ways_.passages.push_back({*from, *to, cost, id, feature.tags, feature.crossing, heights});
    if (feature.kind == meshing::Feature::Kind::link)
      ways_.passages.push_back(
          {*to, *from, cost, id, feature.tags, feature.crossing, {heights[1], heights[0]}});
  });
  ways_.least_cost = std::min(ways_.least_cost, ways_.least_area_cost);
  if (build_.chunks.dirty_count() > 0) {
    std::sort(ways_.areas.begin(), ways_.areas.end());
    ways_.areas.erase(std::unique(ways_.areas.begin(), ways_.areas.end()), ways_.areas.end());
  }
  std::sort(ways_.passages.begin(), ways_.passages.end(), [](const Passage& a, const Passage& b) {
    if (a.from.polygon != b.from.polygon) return a.from.polygon < b.from.polygon;
    if (a.from.point != b.from.point) return a.from.point < b.from.point;
    if (a.to.point != b.to.point) return a.to.point < b.to.point;
    return a.cost != b.cost ? a.cost < b.cost : a.link < b.link;
  });
}

std::optional<std::span<const MeshChange>> Mesh::changes_since(std::uint64_t version) const {
  if (version < changes().kept_since()) return std::nullopt;
  // All are listed, so that a span from an earlier call holds until the next rebuild.
  listed_changes_.clear();
  std::size_t newer = 0;
  (void)changes().all_since(changes().kept_since(), [&](const Change& change) {
    const Rect box{lattice().to_steps(change.region.low), lattice().to_steps(change.region.high)};
    listed_changes_.push_back({change.version, box, change.effect.cheaper});
    newer += change.version > version ? 1 : 0;
    return true;
  });
  return std::span<const MeshChange>(listed_changes_).last(newer);
}

} // namespace cairn
