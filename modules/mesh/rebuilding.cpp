module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

/// Obstacles grow by this much less than the radius, so that a gap of the agent's width survives rounding.
constexpr double shortfall_steps = 3;
/// Smaller chunks rebuild sooner, and larger ones are searched sooner.
constexpr double corners_per_chunk = 24;
constexpr std::size_t remembered_changes = 2048;

} // namespace

/// A power of two, so that seams fall on round coordinates.
double Mesh::choose_chunk_size() const {
  if (settings_.chunk_size > 0) return std::floor(settings_.chunk_size / lattice_.resolution + 0.5);
  const meshing::GroundPlan& plan = *state_.plan;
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
  for (std::uint32_t index = 0; index < state_.features.size(); ++index) {
    const meshing::Feature* feature = state_.features[index].feature.get();
    if (feature == nullptr || feature->is_link()) continue;
    const Rect box = feature->figure.bounds().grown(settings_.radius / lattice_.resolution);
    all.include(box);
    if (plan.outlines.empty() && length(box.size()) > length(largest.size())) largest = box;
    corners += static_cast<double>(feature->figure.points.size());
    if (!plan.outlines.empty())
      covered += std::min(meshing::ring_area(feature->figure.ring(0)) / 2, extent.size().x * extent.size().y);
  }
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
  const meshing::GroundPlan& plan = *state_.plan;
  const bool only_links =
      std::all_of(state_.specials.begin(), state_.specials.end(),
                  [&](std::uint32_t index) { return state_.features[index].feature->is_link(); });
  const bool bare = state_.obstacle_count == 0 && only_links && !(state_.hides_chunks && plan.imported);
  state_.outdated = false;
  ++ground_version_;
  if (bare && (plan.imported ? settings_.radius == 0 : plan.outlines.empty() && plan.regions.empty())) {
    state_.builder = meshing::ChunkBuilder(memory_, 0, 0);
    if (!plan.imported) return;
    state_.builder.surface().set_chunk(state_.builder.surface().add_slot({}), plan.imported);
    changed_.emplace_back();
    return;
  }
  const double margin = std::max(0.0, settings_.radius / lattice_.resolution - shortfall_steps);
  state_.builder = meshing::ChunkBuilder(memory_, choose_chunk_size(), margin);
  if (state_.hides_chunks) state_.builder.hide_all();
  if (!plan.outlines.empty()) state_.builder.set_outlines(plan.outlines);
  for (const Rect& region : plan.regions) state_.builder.add_region(region);
  for (std::uint32_t index = 0; index < state_.features.size(); ++index)
    if (const meshing::Feature* feature = state_.features[index].feature.get();
        feature != nullptr && !feature->is_link())
      state_.builder.add(*feature);
}

bool Mesh::needs_rebuild() const {
  return state_.outdated || state_.specials_changed || state_.builder.dirty_count() > 0;
}

bool Mesh::rebuild(Budget budget) {
  rebuild_like({}, budget);
  return !needs_rebuild();
}

std::size_t Mesh::rebuild_like(std::span<const Mesh* const> models, Budget budget) {
  changed_.clear();
  rebuilt_edits_ = edits_;
  if (!needs_rebuild()) return 0;
  const bool afresh = state_.outdated;
  if (afresh) lay_out();
  Vector<const meshing::ChunkBuilder*> builders(memory_);
  for (const Mesh* model : models)
    if (model->is_chunked()) builders.push_back(&model->state_.builder);
  Vector<meshing::ChunkBuilder::Rebuilt> rebuilt(memory_);
  const std::size_t built = state_.builder.build(
      static_cast<std::size_t>(std::min<std::uint64_t>(budget.left(), state_.builder.dirty_count())),
      builders, rebuilt);
  const bool forget = afresh || state_.specials_changed || rebuilt.size() > remembered_changes;
  if (rebuilt.empty() && !forget) return built;

  advance_version();
  for (const meshing::ChunkBuilder::Rebuilt& chunk : rebuilt) {
    changed_.push_back(surface().layout().key(chunk.slot));
    if (!forget) note_change(surface().frame(changed_.back()), chunk.opened);
  }
  if (forget) forget_changes();
  follow_specials();
  state_.islands = nullptr;
  // Labelling every chunk costs about as much as building one in a hundred, so after a large rebuild it is
  // free.
  if (rebuilt.size() * 16 + 1 >= surface().slot_count()) label_components();
  return built;
}

void Mesh::follow_specials() {
  // Until every chunk is rebuilt, a removed area may linger.
  if (state_.builder.dirty_count() == 0) {
    state_.specials_changed = false;
    state_.uniform = true;
    state_.least_cost = 1;
  }
  state_.passages.clear();
  for (const std::uint32_t index : state_.specials) {
    const meshing::Feature& feature = *state_.features[index].feature;
    state_.uniform = false;
    if (!feature.is_link()) {
      state_.least_cost = std::min(state_.least_cost, feature.cost);
      continue;
    }
    const std::optional<Spot> from = surface().locate(feature.figure.points[0]);
    const std::optional<Spot> to = surface().locate(feature.figure.points[1]);
    if (!from || !to) continue;
    const double span = distance(from->point, to->point);
    const double cost = feature.cost < 0 ? span : feature.cost / lattice_.resolution;
    if (cost < span) state_.least_cost = std::min(state_.least_cost, cost / span);
    state_.passages.push_back({*from, *to, cost});
    if (feature.kind == meshing::Feature::Kind::link) state_.passages.push_back({*to, *from, cost});
  }
  std::sort(state_.passages.begin(), state_.passages.end(), [](const Passage& a, const Passage& b) {
    if (a.from.polygon != b.from.polygon) return a.from.polygon < b.from.polygon;
    if (a.from.point != b.from.point) return a.from.point < b.from.point;
    return a.to.point == b.to.point ? a.cost < b.cost : a.to.point < b.to.point;
  });
}

void Mesh::note_change(const Rect& box, bool opened) {
  if (changes_.size() == 2 * remembered_changes) {
    remembered_since_ = changes_[remembered_changes - 1].version;
    changes_.erase(changes_.begin(), changes_.begin() + remembered_changes);
  }
  changes_.push_back({version(), box, opened});
}

void Mesh::forget_changes() {
  changes_.clear();
  remembered_since_ = version();
}

std::optional<std::span<const MeshChange>> Mesh::changes_since(std::uint64_t version) const {
  if (version < remembered_since_) return std::nullopt;
  const auto first = std::partition_point(
      changes_.begin(), changes_.end(), [&](const MeshChange& change) { return change.version <= version; });
  return std::span<const MeshChange>(changes_).last(static_cast<std::size_t>(changes_.end() - first));
}

} // namespace cairn
