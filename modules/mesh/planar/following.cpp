// How a mesh of another radius keeps in step with its original.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {

void Mesh::keep_built_shapes() {
  if (!built_shapes_ && !build_.outdated) built_shapes_ = shapes_;
}

/// 0 unless it was chosen for the shapes that a follower sees.
double Mesh::built_chunk_size() const { return built_shapes_ || !build_.outdated ? chunk_size() : 0; }

void Mesh::follow(const Mesh& original) {
  using meshing::Feature;
  const meshing::ShapeSet& shapes = original.built_shapes_ ? *original.built_shapes_ : original.shapes_;
  note_tags(original.tags_in_use());
  if (can_follow(original, shapes)) {
    // A belief may give an obstacle another slot, so all go before any comes.
    shapes.for_each_change_from(shapes_, [&](const Feature* former, const Feature* /*present*/) {
      if (former != nullptr) detach(*former);
    });
    shapes.for_each_change_from(shapes_, [&](const Feature* /*former*/, const Feature* present) {
      if (present != nullptr) attach(*present);
    });
    shapes_.take_features_of(shapes);
  } else {
    follow_afresh(original, shapes);
  }
  follow_chunks(original);
}

bool Mesh::can_follow(const Mesh& original, const meshing::ShapeSet& shapes) const {
  if (followed_.plan != shapes.shared_plan() || followed_.chunk_size != original.built_chunk_size() ||
      build_.hides_chunks != original.build_.hides_chunks || shapes.slot_count() < shapes_.slot_count())
    return false;
  bool keeps_permanent = true;
  shapes.for_each_change_from(shapes_, [&](const meshing::Feature* former, const meshing::Feature* /*now*/) {
    if (former != nullptr && former->kind == meshing::Feature::Kind::permanent) keeps_permanent = false;
  });
  return keeps_permanent;
}

/// Its chunks are the original's, unless every grown shape would then lie in a great many.
void Mesh::follow_afresh(const Mesh& original, const meshing::ShapeSet& shapes) {
  shapes_ = shapes;
  followed_ = {shapes.shared_plan(), original.built_chunk_size()};
  build_ = Build(memory());
  build_.hides_chunks = original.build_.hides_chunks;
  ways_ = Ways(memory());
  settings_.chunk_size = followed_.chunk_size > 0 ? followed_.chunk_size : original.settings_.chunk_size;
  if (settings_.chunk_size == 0)
    settings_.chunk_size = begin_laying_out().chunk_size() * lattice().resolution;
  while (settings_.chunk_size < settings_.radius) settings_.chunk_size *= 2;
  advance_version();
  forget_changes();
}

/// Without outlines the ground is whatever chunks the original has. Of hidden ones, it is those revealed.
void Mesh::follow_chunks(const Mesh& original) {
  if (has_storeys()) return;
  const std::uint32_t chunks = original.surface().slot_count();
  if (!has_outlines() && std::exchange(followed_.chunks, chunks) != chunks) {
    if (is_chunked()) {
      for (const Rect& square : original.revealed()) build_.chunks.add_region(square);
    } else {
      shapes_.edit_plan().regions = original.revealed();
      build_.outdated = true;
    }
  }
  if (build_.hides_chunks)
    for (const Rect& square : original.revealed()) reveal(square.grown(-1));
}

} // namespace cairn
