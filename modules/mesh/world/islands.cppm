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
  Tags tags = 0;
  Crossing crossing = Crossing::walk;
  /// Of its two ends.
  std::array<double, 2> heights{};
};

/// Of passages that are in the order of the polygons that they leave.
inline std::span<const Passage> passages_from(std::span<const Passage> passages, MeshRef polygon) {
  const auto first = std::partition_point(passages.begin(), passages.end(), [&](const Passage& passage) {
    return passage.from.polygon < polygon;
  });
  const auto end = std::find_if(first, passages.end(),
                                [&](const Passage& passage) { return passage.from.polygon != polygon; });
  return passages.subspan(static_cast<std::size_t>(first - passages.begin()),
                          static_cast<std::size_t>(end - first));
}

/// Numbers the parts that one can walk about in. It takes time in proportion to the chunks.
class Islands {
public:
  explicit Islands(Memory memory)
      : labels_(memory), first_region_(memory), islands_(memory), linked_(memory) {}

  /// Returns whether it is complete. The arguments are the same each time.
  bool advance(const Surface& surface, std::span<const Passage> passages, Budget& budget) {
    const auto slot_count = [&] { return surface.slot_count(); };
    stages_.resume(budget)
        .repeat(slot_count,
                [&](std::size_t index) {
                  const auto slot = static_cast<std::uint32_t>(index);
                  first_region_.push_back(meshing::count_of(labels_));
                  for (std::uint32_t left = surface.built(slot) ? surface.chunk(slot).region_count() : 0;
                       left > 0; --left)
                    labels_.make();
                  return std::uint64_t{1};
                })
        .repeat(slot_count,
                [&](std::size_t slot) { return join_at_doors(surface, static_cast<std::uint32_t>(slot)); });
    stages_
        .sweep(
            labels_.size(), 8,
            [&](std::size_t label) { islands_.push_back(labels_.root(static_cast<std::uint32_t>(label))); })
        .sweep(passages.size(), 2,
               [&](std::size_t at) {
                 labels_.merge(of(surface, passages[at].from.polygon), of(surface, passages[at].to.polygon));
               })
        .sweep(labels_.size(), 8,
               [&](std::size_t label) {
                 linked_.push_back(labels_.root(static_cast<std::uint32_t>(label)));
                 if (linked_.back() == label) ++component_count_;
               })
        .once([&] { labels_ = ComponentLabels(islands_.get_allocator().memory()); });
    return stages_.done();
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

  /// Returns its work.
  std::uint64_t join_at_doors(const Surface& surface, std::uint32_t slot) {
    const auto region_of = [&](MeshRef edge) {
      return region(surface, {edge.slot, surface.edge(edge).polygon});
    };
    std::uint64_t work = 1;
    for (std::uint32_t side = 0; surface.built(slot) && side < 2; ++side)
      for (const std::uint32_t door : surface.chunk(slot).doors(side)) {
        labels_.merge(region_of({slot, door}), region_of(surface.across(slot, surface.edge({slot, door}))));
        work += 2;
      }
    return work;
  }

  Stages stages_;
  ComponentLabels labels_;
  Vector<std::uint32_t> first_region_;
  Vector<std::uint32_t> islands_;
  Vector<std::uint32_t> linked_;
  std::uint32_t component_count_ = 0;
};

} // namespace cairn
