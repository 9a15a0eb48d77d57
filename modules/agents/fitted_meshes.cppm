export module cairn.agents:fitted_meshes;

import cairn.core;
import cairn.mesh;
import cairn.navigation;
import cairn.std;

namespace cairn::crowding {

/// A copy of a scene's mesh, or of a belief's, for agents of one radius.
struct FittedMesh {
  Navigator* original;
  Shared<RadiusCopy> copy;
  /// For a belief's: the scene's of the same radius, whose chunks it shares.
  Shared<FittedMesh> model;
  /// Until it is first built, its agents stand.
  bool ready = false;
};

class FittedMeshes {
public:
  /// Further radii are rounded up, so that agents which all differ do not each take a mesh.
  static constexpr std::size_t exact_radii = 8;

  explicit FittedMeshes(Navigator& scene) : scene_(scene), meshes_(scene.host().memory) {}

  /// The radius of the mesh that an agent of this one is to get.
  [[nodiscard]] double clearance_for(double radius) const {
    constexpr int steps_per_doubling = 3; // As a power of two.
    const double step = std::ldexp(1.0, std::ilogb(radius) - steps_per_doubling);
    std::size_t kept = 0;
    for (const Shared<FittedMesh>& mesh : meshes_) {
      if (mesh->copy->radius == radius) return radius;
      if (mesh->original == &scene_) ++kept;
    }
    return kept < exact_radii || !scene_.other_radii()->is_other(radius) ? radius
                                                                         : std::ceil(radius / step) * step;
  }

  /// Null if the original has that radius itself.
  Shared<FittedMesh> fit(Navigator& original, double radius) {
    if (!original.other_radii()->is_other(radius)) return nullptr;
    for (const Shared<FittedMesh>& mesh : meshes_)
      if (mesh->original == &original && mesh->copy->radius == radius) return mesh;
    FittedMesh mesh{&original, original.other_radii()->make_copy(radius),
                    &original != &scene_ ? fit(scene_, radius) : nullptr};
    return mesh.copy ? meshes_.emplace_back(share<FittedMesh>(scene_.host().memory, std::move(mesh)))
                     : nullptr;
  }

  /// Those of the scene may stay for the next agent. A belief may be destroyed once nobody has it.
  void drop_unused(bool of_scene) {
    for (std::size_t at = meshes_.size(); at-- > 0;)
      if (meshes_[at].use_count() == 1 && (of_scene || meshes_[at]->original != &scene_))
        meshes_.erase(meshes_.begin() + static_cast<std::ptrdiff_t>(at));
  }

  /// A first build takes from the budget. Edits are followed at once, or agents would walk into them; that
  /// work is returned.
  std::uint64_t update(Budget& budget) {
    Budget on_credit;
    for (const Shared<FittedMesh>& mesh : meshes_) {
      const OtherRadii& radii = *mesh->original->other_radii();
      if (mesh.use_count() == 1 || (mesh->ready && radii.is_current(*mesh->copy))) continue;
      const Mesh* model = &(mesh->model ? *mesh->model->copy->navigator : scene_).edit<Mesh>();
      mesh->ready = radii.update(*mesh->copy, mesh->ready ? on_credit : budget,
                                 {&model, mesh->original != &scene_ ? 1U : 0U});
    }
    return Budget().left() - on_credit.left();
  }

private:
  Navigator& scene_;
  Vector<Shared<FittedMesh>> meshes_;
};

} // namespace cairn::crowding
