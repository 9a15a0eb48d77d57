module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// Obstacles grow by this much less than the radius, so that a gap of the agent's width survives rounding.
constexpr double shortfall_steps = 3;
/// Smaller chunks rebuild sooner, and larger ones are searched sooner.
constexpr double corners_per_chunk = 24;
/// After a larger rebuild, judging a path by each chunk would take longer than finding it again.
constexpr std::size_t most_recorded_chunks = 2048;

} // namespace

/// A power of two, so that seams fall on round coordinates.
double Mesh::choose_chunk_size() const {
  if (settings_.chunk_size > 0) return std::floor(settings_.chunk_size / lattice().resolution + 0.5);
  const meshing::GroundPlan& plan = shapes_.plan();
  Rect extent;
  double corners = 1;
  for (const meshing::Piece& outline : plan.outlines) {
    extent.include(outline.bounds());
    corners += static_cast<double>(outline.segments.size());
  }
  for (std::size_t i = 0; plan.outlines.empty() && i < plan.regions.size(); ++i)
    extent.include(plan.regions[i]);
  const bool extent_is_known = length(extent.size()) > 0;
  // Where every chunk is walkable, a far shape must not make them all huge; but each shape must fit.
  Rect all = extent;
  Rect largest;
  double covered = 0;
  shapes_.for_each([&](ShapeId /*id*/, const meshing::Feature& feature) {
    if (feature.is_link()) return;
    const Rect box = feature.figure.bounds().grown(settings_.radius / lattice().resolution);
    all.include(box);
    if (plan.outlines.empty() && length(box.size()) > length(largest.size())) largest = box;
    corners += static_cast<double>(feature.figure.points.size());
    if (!plan.outlines.empty())
      covered += std::min(meshing::ring_area(feature.figure.ring(0)) / 2, extent.size().x * extent.size().y);
  });
  const Vec2 size = extent_is_known ? extent.size() : all.size();
  // Shapes in a pile count as if they lay side by side. Smaller chunks would only cut each into more pieces.
  const double wanted = std::min(std::max(size.x, size.y) / 4,
                                 std::sqrt(std::max(size.x * size.y, covered) * corners_per_chunk / corners));
  double chunk_size = extent_is_known ? 1U << 10U : 1U << 17U;
  while (chunk_size * std::sqrt(2.0) < wanted ||
         meshing::chunks_under(extent, chunk_size) > meshing::max_chunks / 4 ||
         meshing::chunks_under(largest, chunk_size) > meshing::max_chunks / 4)
    chunk_size *= 2;
  return chunk_size;
}

void Mesh::lay_out() {
  const meshing::GroundPlan& plan = shapes_.plan();
  bool only_links = true;
  shapes_.for_each_special(
      [&](ShapeId /*id*/, const meshing::Feature& feature) { only_links = only_links && feature.is_link(); });
  const bool bare = shapes_.obstacle_count() == 0 && only_links && !(build_.hides_chunks && plan.imported);
  build_.outdated = false;
  ++ground_version_;
  if (bare && (plan.imported ? settings_.radius == 0 : plan.outlines.empty() && plan.regions.empty())) {
    build_.chunks = meshing::ChunkBuilder(memory(), 0, 0);
    if (!plan.imported) return;
    build_.chunks.hold_imported(plan.imported);
    changed_.emplace_back();
    return;
  }
  const double margin = std::max(0.0, settings_.radius / lattice().resolution - shortfall_steps);
  build_.chunks = meshing::ChunkBuilder(memory(), choose_chunk_size(), margin);
  if (build_.hides_chunks) build_.chunks.hide_all();
  if (!plan.outlines.empty()) build_.chunks.set_outlines(plan.outlines);
  for (const Rect& region : plan.regions) build_.chunks.add_region(region);
  shapes_.for_each([&](ShapeId /*id*/, const meshing::Feature& feature) {
    if (!feature.is_link()) build_.chunks.add(feature);
  });
}

bool Mesh::needs_rebuild() const {
  return build_.outdated || build_.specials_changed || build_.chunks.dirty_count() > 0;
}

bool Mesh::rebuild(Budget budget) {
  rebuild_like({}, budget);
  return !needs_rebuild();
}

std::size_t Mesh::rebuild_like(std::span<const Mesh* const> models, Budget budget) {
  changed_.clear();
  rebuilt_edits_ = edits_;
  if (!needs_rebuild()) return 0;
  const bool afresh = build_.outdated;
  if (afresh) lay_out();
  Vector<const meshing::ChunkBuilder*> builders(memory());
  for (const Mesh* model : models)
    if (model->is_chunked()) builders.push_back(&model->build_.chunks);
  Vector<meshing::ChunkBuilder::Rebuilt> rebuilt(memory());
  const std::size_t built = build_.chunks.build(
      static_cast<std::size_t>(std::min<std::uint64_t>(budget.left(), build_.chunks.dirty_count())), builders,
      rebuilt);
  const bool forget = afresh || build_.specials_changed || rebuilt.size() > most_recorded_chunks;
  if (rebuilt.empty() && !forget) return built;

  advance_version();
  for (const meshing::ChunkBuilder::Rebuilt& chunk : rebuilt) {
    changed_.push_back(surface().layout().key(chunk.slot));
    const Rect square = surface().frame(changed_.back());
    if (!forget)
      record(Change::of_region({lattice().to_world(square.low), lattice().to_world(square.high)},
                               {.cheaper = chunk.opened, .dearer = true}));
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
    ways_.uniform = true;
    ways_.least_cost = 1;
  }
  ways_.passages.clear();
  shapes_.for_each_special([&](ShapeId id, const meshing::Feature& feature) {
    ways_.uniform = false;
    if (!feature.is_link()) {
      ways_.least_cost = std::min(ways_.least_cost, feature.cost);
      return;
    }
    const std::optional<Spot> from = surface().locate(feature.figure.points[0]);
    const std::optional<Spot> to = surface().locate(feature.figure.points[1]);
    if (!from || !to) return;
    const double span = distance(from->point, to->point);
    const double cost = feature.cost < 0 ? span : feature.cost / lattice().resolution;
    if (cost < span) ways_.least_cost = std::min(ways_.least_cost, cost / span);
    ways_.passages.push_back({*from, *to, cost, id});
    if (feature.kind == meshing::Feature::Kind::link) ways_.passages.push_back({*to, *from, cost, id});
  });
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
