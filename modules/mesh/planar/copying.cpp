// What a mesh offers to those that copy some of its obstacles.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {

void Mesh::find_obstacles(const Rect& box, const Mesh* except, Vector<const meshing::Feature*>& found) const {
  found.clear();
  if (box.empty()) return;
  if (is_chunked())
    build_.chunks.find_features(
        box, except != nullptr && except->is_chunked() ? &except->build_.chunks : nullptr, found);
  else
    shapes_.for_each([&](ShapeId /*id*/, const meshing::Feature& feature) { found.push_back(&feature); });
  std::sort(found.begin(), found.end(),
            [](const meshing::Feature* a, const meshing::Feature* b) { return a->id < b->id; });
  found.erase(std::unique(found.begin(), found.end()), found.end());
  std::erase_if(found, [&](const meshing::Feature* feature) {
    return feature->kind != meshing::Feature::Kind::obstacle || !feature->figure.bounds().overlaps(box);
  });
}

void Mesh::remove_obstacles() {
  Vector<ShapeId> ids(memory());
  shapes_.for_each([&](ShapeId id, const meshing::Feature& /*feature*/) {
    if (obstacle(id)) ids.push_back(id);
  });
  // From the last, so that the slots are taken again from the first.
  for (; !ids.empty(); ids.pop_back()) (void)remove(ids.back());
}

/// A copy, from which it takes the removable obstacles one by one.
class Mesh::Stripping final : public BareGround {
public:
  explicit Stripping(const Mesh& original) : mesh_(original.settings(), original.memory()) {
    (void)mesh_.assign(original);
  }

  const Surface* advance(Budget& budget) override {
    const meshing::ShapeSet& shapes = mesh_.shapes();
    stages_.resume(budget)
        .repeat([&] { return shapes.slot_count(); },
                [&](std::size_t slot) {
                  if (const ShapeId id = shapes.id_at(static_cast<std::uint32_t>(slot)); mesh_.obstacle(id))
                    (void)mesh_.remove(id);
                  return meshing::work_per_shape;
                })
        .until([&](Budget& slice) {
          const Budget chunks =
              slice.unlimited() ? slice : Budget(1 + slice.left() / meshing::work_per_chunk / 2);
          slice.spend(meshing::work_per_chunk * mesh_.rebuild_like({}, chunks));
          return !mesh_.needs_rebuild();
        });
    return stages_.done() ? &mesh_.surface() : nullptr;
  }

private:
  Mesh mesh_;
  Stages stages_;
};

Owned<BareGround> Mesh::begin_bare_ground() const {
  if (has_storeys() || build_.outdated || build_.hides_chunks ||
      ways_.ground.permanent_obstacles != shapes_.permanent_count())
    return nullptr;
  return make<Stripping>(memory(), *this);
}

void Mesh::hide_all() {
  build_.hides_chunks = true;
  if (is_chunked())
    build_.chunks.hide_all();
  else
    build_.outdated = true;
}

void Mesh::reveal(const Rect& box) {
  if (build_.outdated) rebuild();
  if (is_chunked()) build_.chunks.reveal(box);
}

} // namespace cairn
