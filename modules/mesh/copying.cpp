// What a mesh offers to those that copy some of its obstacles.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {

const Mesh::Obstacle& Mesh::obstacle(ShapeId id) const {
  const meshing::Feature* feature = find(id);
  return feature != nullptr && feature->blocks() ? state_.features[static_cast<std::uint32_t>(id)].feature
                                                 : no_obstacle_;
}

void Mesh::find_obstacles(const Rect& box, const Mesh* except, Vector<const meshing::Feature*>& found) const {
  found.clear();
  if (box.empty()) return;
  if (is_chunked())
    state_.builder.find_features(
        box, except != nullptr && except->is_chunked() ? &except->state_.builder : nullptr, found);
  for (std::uint32_t index = 0; !is_chunked() && index < state_.features.size(); ++index)
    if (state_.features[index].feature) found.push_back(state_.features[index].feature.get());
  std::sort(found.begin(), found.end(),
            [](const meshing::Feature* a, const meshing::Feature* b) { return a->id < b->id; });
  found.erase(std::unique(found.begin(), found.end()), found.end());
  std::erase_if(found, [&](const meshing::Feature* feature) {
    return feature->kind != meshing::Feature::Kind::obstacle || !feature->figure.bounds().overlaps(box);
  });
}

void Mesh::remove_obstacles() {
  // From the last, so that the slots are taken again from the first.
  for (std::uint32_t index = state_.features.size(); index-- > 0;)
    if (const ShapeId id = ShapeId{state_.features[index].generation} << 32U | index; obstacle(id))
      (void)remove(id);
}

void Mesh::hide_all() {
  state_.hides_chunks = true;
  if (is_chunked())
    state_.builder.hide_all();
  else
    state_.outdated = true;
}

void Mesh::reveal(const Rect& box) {
  if (state_.outdated) rebuild();
  if (is_chunked()) state_.builder.reveal(box);
}

} // namespace cairn
