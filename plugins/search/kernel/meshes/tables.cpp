module cairn.meshes.tables;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.labels;
import cairn.meshes.landmarks;
import cairn.std;

namespace cairn::meshes {
namespace {

/// Landmarks of the mesh as it is, and nothing else.
constexpr std::string_view first_mesh_table_name = "polyanya landmarks 1";

// For each polygon: what queries must have expanded before a table is begun unasked, and about what it takes.
constexpr std::uint64_t mesh_landmarks_wait = 16;
constexpr std::uint64_t mesh_labels_wait = 256;
constexpr std::uint64_t mesh_landmarks_work = 200;
constexpr std::uint64_t mesh_labels_work = 1500;

/// Below this, a search is about as fast without tables.
constexpr std::uint64_t least_polygons_for_tables = 64;
constexpr std::uint64_t still_frames_for_tables = 30;
/// About a millisecond.
constexpr std::uint64_t longest_mesh_slice = 10'000;

} // namespace

bool MeshTables::hold(const GroundTables& tables) const {
  return tables.ground && ((tables.version && !mesh_.changes().any_cheaper_since(*tables.version)) ||
                           tables.mark.covers(*tables.ground, mesh_.ground_mark(), mesh_.surface()));
}

bool MeshTables::is_of_own_ground(const GroundTables& tables) const {
  return tables.mark.radius == mesh_.ground_mark().radius &&
         tables.mark.permanent_obstacles == mesh_.ground_mark().permanent_obstacles;
}

bool MeshTables::has(const GroundTables& tables, Depth depth) const {
  return depth == Depth::nothing ||
         (hold(tables) && tables.landmarks &&
          (depth == Depth::landmarks || tables.labels || tables.is_too_large_for_labels));
}

bool MeshTables::needs_present() const {
  return !hold(bare_) || (bare_.version != mesh_.version() && !(mesh_.is_bare() && is_of_own_ground(bare_)));
}

const Shared<const Landmarks>& MeshTables::landmarks() const {
  for (const GroundTables* tables : {&present_, &bare_, &wider_})
    if (tables->landmarks && hold(*tables)) return tables->landmarks;
  return no_landmarks_;
}

/// A path for a smaller radius is hardly ever open.
const GroundTables* MeshTables::labelled() const {
  for (const GroundTables* tables : {&present_, &bare_, &wider_})
    if (tables->labels && hold(*tables) &&
        (tables != &wider_ || tables->mark.radius == mesh_.ground_mark().radius))
      return tables;
  return nullptr;
}

void MeshTables::drop_outdated() {
  if (bare_.ground && !hold(bare_)) work_done_ = work_on_ground_ = 0;
  for (GroundTables* tables : {&present_, &bare_, &wider_})
    if (tables->ground && !hold(*tables)) *tables = {};
  if (bare_.landmarks && !bare_.next_labels && !is_of_own_ground(bare_)) {
    wider_ = std::exchange(bare_, {});
    work_done_ = work_on_ground_ = 0;
  }
  if (version_seen_ != mesh_.version()) {
    if (size_ < least_polygons_for_tables || slots_sized_ != mesh_.surface().slot_count())
      size_ = mesh_.polygon_count();
    slots_sized_ = mesh_.surface().slot_count();
    work_since_edit_ = frames_since_edit_ = 0;
  }
  version_seen_ = mesh_.version();
}

void MeshTables::begin_bare() {
  if (mesh_.is_bare()) {
    bare_ = {.ground = mesh_.surface(), .mark = mesh_.ground_mark(), .version = mesh_.version()};
  } else if (Owned<BareGround> builder = mesh_.begin_bare_ground()) {
    bare_ = {.ground = mesh_.surface(), .mark = mesh_.ground_mark(), .next_ground = std::move(builder)};
  }
}

void MeshTables::begin_present() { present_ = {.ground = mesh_.surface(), .version = mesh_.version()}; }

bool MeshTables::prepare(Budget& budget) {
  if (restored_whole_at_ == mesh_.version() && !budget.unlimited()) return true;
  // On a mesh that is rebuilt every frame, a frame's work on it as it is would only be thrown away.
  const bool is_settled = version_seen_ == mesh_.version() || budget.unlimited();
  drop_outdated();
  if (is_settled && present_.version != mesh_.version() && has(present_, deepest())) present_ = {};
  return advance(deepest(), is_settled ? deepest() : Depth::nothing, budget) &&
         (is_settled || !needs_present());
}

MeshTables::Depth MeshTables::depth_worth(std::uint64_t query_work, bool is_idle) const {
  if (query_work > mesh_labels_wait * size_) return deepest();
  return is_idle || query_work > mesh_landmarks_wait * size_ ? Depth::landmarks : Depth::nothing;
}

void MeshTables::maintain(std::uint64_t query_work, Budget& spare) {
  drop_outdated();
  if (size_ < least_polygons_for_tables) return;
  const bool is_frame = !spare.spent();
  work_on_ground_ += query_work;
  work_since_edit_ += query_work;
  frames_since_edit_ += is_frame ? 1 : 0;
  Budget share(std::min(query_work, longest_mesh_slice));
  advance(depth_worth(work_on_ground_, is_frame),
          depth_worth(work_since_edit_, is_frame && frames_since_edit_ > still_frames_for_tables),
          is_frame ? spare : share);
}

/// Landmarks come first, since they are far cheaper.
bool MeshTables::advance(Depth bare, Depth present, Budget& budget) {
  if (bare != Depth::nothing && !bare_.ground && !budget.spent()) begin_bare();
  if (!needs_present()) present = Depth::nothing;
  if (present != Depth::nothing && !present_.ground && !budget.spent()) begin_present();
  if (!bare_.ground && !budget.spent()) bare = Depth::nothing;
  const std::uint64_t before = budget.left();
  const bool ended = advance(bare_, std::min(bare, Depth::landmarks), budget) &&
                     advance(present_, std::min(present, Depth::landmarks), budget) &&
                     advance(present_, present, budget) && advance(bare_, bare, budget);
  work_done_ += before - budget.left();
  return ended;
}

bool MeshTables::advance(GroundTables& tables, Depth depth, Budget& budget) {
  if (has(tables, depth)) return true;
  if (budget.spent()) return false;
  if (tables.next_ground) {
    const Surface* ground = tables.next_ground->advance(budget);
    if (ground == nullptr) return false;
    tables.ground = *ground;
    tables.next_ground = nullptr;
  }
  if (!tables.landmarks) {
    if (!tables.next_landmarks) tables.next_landmarks = share<Landmarks>(memory_, *tables.ground, memory_);
    if (!tables.next_landmarks->advance(budget)) return false;
    tables.landmarks = std::move(tables.next_landmarks);
  }
  if (depth == Depth::landmarks) return true;
  if (!tables.next_labels) tables.next_labels = share<HubLabels>(memory_, *tables.ground, memory_);
  if (!tables.next_labels->advance(budget)) return false;
  const Shared<HubLabels> labels = std::move(tables.next_labels);
  tables.is_too_large_for_labels = !labels->are_whole();
  if (labels->are_whole()) tables.labels = labels;
  return true;
}

void MeshTables::borrow(const MeshTables& lender) {
  for (const GroundTables* lent : {&lender.wider_, &lender.bare_}) {
    if (!lent->landmarks || !lent->mark.covers(*lent->ground, mesh_.ground_mark(), mesh_.surface())) continue;
    GroundTables& own = is_of_own_ground(*lent) ? bare_ : wider_;
    const bool gains = !has(own, Depth::landmarks) || (with_labels_ && lent->labels && !own.labels);
    if (gains)
      own = {.ground = lent->ground,
             .mark = lent->mark,
             .landmarks = lent->landmarks,
             .labels = with_labels_ ? lent->labels : nullptr,
             .is_too_large_for_labels = lent->is_too_large_for_labels};
  }
}

void MeshTables::save(ByteWriter& tables) const {
  const bool saves_bare = has(bare_, Depth::landmarks) && is_of_own_ground(bare_);
  const bool saves_present = present_.landmarks && present_.version == mesh_.version();
  if (!saves_bare && !saves_present) return;
  tables.put_text(name);
  for (const GroundTables* own : {saves_bare ? &bare_ : nullptr, saves_present ? &present_ : nullptr}) {
    Vector<std::uint8_t> block(memory_);
    if (ByteWriter writer(block); own != nullptr) {
      writer.put<std::uint8_t>(own->labels ? 1 : 0);
      writer.put<std::uint64_t>(fingerprint_of(*own->ground));
      own->landmarks->save(writer);
      if (own->labels) own->labels->save(writer);
    }
    tables.put_block(block);
  }
}

void MeshTables::restore(ByteReader& tables) {
  const std::string_view saved_name = tables.take_text();
  drop_outdated();
  if (saved_name == first_mesh_table_name) {
    mesh_.is_bare() ? begin_bare() : begin_present();
    restore(mesh_.is_bare() ? bare_ : present_, Depth::landmarks, tables);
    if (landmarks()) restored_whole_at_ = mesh_.version();
  }
  if (saved_name != name) return;
  for (GroundTables* own : {&bare_, &present_}) {
    ByteReader block(tables.take_block());
    if (block.rest().empty()) continue;
    own == &bare_ ? begin_bare() : begin_present();
    const Depth depth = block.take<std::uint8_t>() != 0 ? deepest() : Depth::landmarks;
    if (own->ground) restore(*own, depth, block);
  }
}

/// Tables for other polygons, such as an earlier release made of the same shapes, are made anew.
void MeshTables::restore(GroundTables& tables, Depth depth, ByteReader& saved) {
  Budget unlimited;
  if (tables.next_ground) tables.ground = *std::exchange(tables.next_ground, nullptr)->advance(unlimited);
  if (saved.take<std::uint64_t>() != fingerprint_of(*tables.ground)) {
    advance(tables, depth, unlimited);
    return;
  }
  const Shared<Landmarks> landmarks = share<Landmarks>(memory_, *tables.ground, memory_);
  if (!landmarks->restore(saved)) return;
  tables.landmarks = landmarks;
  const Shared<HubLabels> labels = share<HubLabels>(memory_, *tables.ground, memory_);
  if (depth == Depth::labels && labels->restore(saved)) tables.labels = labels;
}

std::size_t MeshTables::bytes() const {
  std::size_t sum = 0;
  for (const GroundTables* tables : {&present_, &bare_, &wider_})
    sum +=
        (tables->landmarks ? tables->landmarks->bytes() : 0) + (tables->labels ? tables->labels->bytes() : 0);
  return sum;
}

std::pair<std::uint64_t, std::uint64_t> MeshTables::work_done_and_in_all() const {
  const bool is_whole = needs_present() ? has(present_, deepest()) && (!bare_.ground || has(bare_, deepest()))
                                        : has(bare_, deepest());
  if (is_whole || restored_whole_at_ == mesh_.version()) return {work_done_ + 1, work_done_ + 1};
  const std::uint64_t done = hold(bare_) || hold(present_) ? work_done_ : 0;
  const std::uint64_t expected = size_ * (mesh_landmarks_work + (with_labels_ ? mesh_labels_work : 0));
  return {done, std::max(expected, done + done / 8 + 1)};
}

} // namespace cairn::meshes
