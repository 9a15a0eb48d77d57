/// Which parts of a mesh are connected.
export module cairn.mesh.world:islands;

import cairn.core;
import cairn.std;
import :chunk;
import :plane;
import :surface;

export namespace cairn {

/// One direction of an off-mesh link whose ends are both on the mesh. Its cost is in steps.
struct Passage {
  Spot from;
  Spot to;
  double cost;
  LinkId link = 0;
};

/// Numbers the parts that one can walk about in. It takes time in proportion to the chunks.
class Islands {
public:
  Islands(const Surface& surface, std::span<const Passage> passages, Memory memory)
      : first_region_(memory), islands_(memory), linked_(memory) {
    ComponentLabels labels(memory);
    for (std::uint32_t slot = 0; slot < surface.slot_count(); ++slot) {
      first_region_.push_back(meshing::count_of(labels));
      for (std::uint32_t region = 0; surface.built(slot) && region < surface.chunk(slot).region_count();
           ++region)
        labels.make();
    }
    const auto region_of = [&](MeshRef edge) {
      return region(surface, {edge.slot, surface.edge(edge).polygon});
    };
    for (std::uint32_t slot = 0; slot < surface.slot_count(); ++slot)
      for (std::uint32_t side = 0; surface.built(slot) && side < 2; ++side)
        for (const std::uint32_t door : surface.chunk(slot).doors(side))
          labels.merge(region_of({slot, door}), region_of(surface.across(slot, surface.edge({slot, door}))));
    for (std::uint32_t label = 0; label < labels.size(); ++label) islands_.push_back(labels.root(label));
    for (const Passage& passage : passages)
      labels.merge(of(surface, passage.from.polygon), of(surface, passage.to.polygon));
    for (std::uint32_t label = 0; label < labels.size(); ++label) {
      linked_.push_back(labels.root(label));
      if (linked_.back() == label) ++component_count_;
    }
  }

  /// Below `limit()`.
  [[nodiscard]] inline std::uint32_t of(const Surface& surface, MeshRef polygon) const {
    return islands_[region(surface, polygon)];
  }
  [[nodiscard]] inline std::uint32_t limit() const { return meshing::count_of(islands_); }
  /// Islands are one component if links join them, in whichever direction.
  [[nodiscard]] inline std::uint32_t component(const Surface& surface, MeshRef polygon) const {
    return linked_[region(surface, polygon)];
  }
  [[nodiscard]] inline std::uint32_t component_count() const { return component_count_; }

private:
  [[nodiscard]] inline std::uint32_t region(const Surface& surface, MeshRef polygon) const {
    return first_region_[polygon.slot] + surface.polygon(polygon).region;
  }

  Vector<std::uint32_t> first_region_;
  Vector<std::uint32_t> islands_;
  Vector<std::uint32_t> linked_;
  std::uint32_t component_count_ = 0;
};

} // namespace cairn
