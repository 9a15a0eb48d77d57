// A chunk builder's part in a level: which triangles bear on which chunk.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn::meshing {

void ChunkBuilder::add_geometry(const Feature& feature) {
  const Lattice lattice{level_->resolution};
  const Vector<Vec3>& corners = feature.geometry->corners;
  for (std::uint32_t triangle = 0; triangle < corners.size() / 3; ++triangle) {
    Rect box;
    for (const Vec3 corner : std::span(corners).subspan(std::size_t{3} * triangle, 3))
      box.include(Vec2{corner.x, corner.y} * (1 / lattice.resolution));
    box = box.grown(level_->border() * level_->cell_steps());
    const ChunkKey low = surface_.key_at(box.low);
    const ChunkKey high = surface_.key_at(box.high);
    for (std::int32_t y = low.y; y <= high.y; ++y)
      for (std::int32_t x = low.x; x <= high.x; ++x) {
        ChunkContents& contents = touch(slot_for({x, y}), true);
        if (contents.triangles.empty() || contents.triangles.back().geometry != feature.geometry)
          contents.triangles.push_back({feature.geometry, Vector<std::uint32_t>(memory_)});
        contents.triangles.back().triangles.push_back(triangle);
        contents.patches = nullptr;
      }
  }
  for (const Piece& area : areas_of_floors(*feature.geometry, lattice, memory_)) place(area, &feature, true);
}

void ChunkBuilder::remove_geometry(const Feature& feature) {
  const auto is_own = [&](const ChunkTriangles& part) { return part.geometry == feature.geometry; };
  surface_.find_slot(
      feature.figure.bounds().grown(level_->border() * level_->cell_steps() + 1), [&](std::uint32_t slot) {
        if (std::none_of(contents_[slot]->triangles.begin(), contents_[slot]->triangles.end(), is_own))
          return false;
        ChunkContents& contents = touch(slot, true);
        std::erase_if(contents.triangles, is_own);
        contents.patches = nullptr;
        return false;
      });
}

void ChunkBuilder::find_patches_on(Workers& workers, std::uint64_t most) {
  if (!level_) return;
  Vector<std::pair<ChunkContents*, Rect>> due(memory_);
  for (std::size_t at = 0; at < dirty_.size() && at < most; ++at)
    if (!contents_[dirty_[at]]->patches)
      due.emplace_back(&unshare(memory_, contents_.edit(dirty_[at])),
                       surface_.frame(surface_.layout().key(dirty_[at])));
  std::atomic<std::size_t> next = 0;
  workers.run_each([&](std::size_t /*worker*/) {
    std::uint64_t work = 0;
    for (std::size_t at = next++; at < due.size(); at = next++)
      due[at].first->patches = share<Vector<Patch>>(
          memory_, find_patches(due[at].first->triangles, due[at].second, *level_, memory_, work));
  });
}

Draft ChunkBuilder::draft_of_level(std::uint32_t slot, Budget& budget) {
  ChunkContents& contents = unshare(memory_, contents_.edit(slot));
  const Rect frame = surface_.frame(surface_.layout().key(slot));
  std::uint64_t work = 0;
  if (!contents.patches)
    contents.patches =
        share<Vector<Patch>>(memory_, find_patches(contents.triangles, frame, *level_, memory_, work));
  budget.spend(work);
  contents.dirty = contents.opened = false;
  Vector<const Piece*> pieces(memory_);
  for (const ChunkContents::Entry& entry : contents.entries) pieces.push_back(&entry.piece);
  return draft_of_patches(*contents.patches, pieces, frame, *level_, memory_, budget);
}

} // namespace cairn::meshing
