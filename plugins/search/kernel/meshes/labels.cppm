/// Hub labels on the graph of a ground's corners: the labels of any two share a hub on a shortest path.
export module cairn.meshes.labels;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.sights;
import cairn.std;

export namespace cairn::meshes {

class HubLabels {
public:
  struct Entry {
    /// Hubs are numbered by their importance.
    std::uint16_t hub;
    /// On the way to the hub; `no_corner` at the hub itself.
    CornerId next;
    /// In `unit`s.
    std::uint32_t length;
  };

  /// A label knows only the paths that leave its corner along a tangent. These hold for any direction, and
  /// are rounded down to `bound_shift` fewer bits.
  struct Bound {
    std::uint16_t hub;
    std::uint16_t length;
  };
  static constexpr unsigned bound_shift = 16;

  HubLabels(Surface ground, Memory memory)
      : corners_(std::move(ground), memory), first_entry_(memory), entries_(memory), first_bound_(memory),
        bounds_(memory), first_neighbour_(memory), neighbours_(memory), sights_(memory) {}

  /// Returns whether it has ended. After that they never change.
  bool advance(Budget& budget);
  /// Otherwise they have ended because they would take too much memory.
  [[nodiscard]] inline bool are_whole() const { return !first_bound_.empty(); }

  [[nodiscard]] inline const Corners& corners() const { return corners_; }
  [[nodiscard]] inline const Sights& sights() const { return sights_; }
  /// In steps. The longest path of the ground is below 2^32 of them.
  [[nodiscard]] inline double unit() const { return unit_; }
  [[nodiscard]] inline std::uint32_t units_between(Vec2 a, Vec2 b) const {
    return static_cast<std::uint32_t>(static_cast<std::uint64_t>(2 * distance(a, b) / unit_ + 1) / 2);
  }
  /// In the order of their hubs.
  [[nodiscard]] inline std::span<const Entry> of(CornerId corner) const {
    return {entries_.data() + first_entry_[corner], entries_.data() + first_entry_[corner + 1U]};
  }
  [[nodiscard]] inline std::span<const Bound> bounds_of(CornerId corner) const {
    return {bounds_.data() + first_bound_[corner], bounds_.data() + first_bound_[corner + 1U]};
  }
  /// In the graph.
  [[nodiscard]] inline std::span<const CornerId> neighbours_of(CornerId corner) const {
    return {neighbours_.data() + first_neighbour_[corner],
            neighbours_.data() + first_neighbour_[corner + 1U]};
  }
  /// Null if its label lacks that hub.
  [[nodiscard]] inline const Entry* find(CornerId corner, std::uint16_t hub) const {
    const std::span<const Entry> label = of(corner);
    const auto entry =
        std::find_if(label.begin(), label.end(), [&](const Entry& at) { return at.hub >= hub; });
    return entry != label.end() && entry->hub == hub ? &*entry : nullptr;
  }
  [[nodiscard]] inline std::size_t bytes() const {
    return corners_.bytes() + sights_.bytes() + neighbours_.size() * sizeof(CornerId) +
           3 * first_entry_.size() * sizeof(std::uint32_t) + entries_.size() * sizeof(Entry) +
           bounds_.size() * sizeof(Bound);
  }

  void save(ByteWriter& tables) const;
  /// Instead of `advance`, from what was saved for a ground with the same fingerprint.
  bool restore(ByteReader& tables);

private:
  class Builder;
  class BoundsBuilder;

  bool advance_labels(Budget& budget);

  Corners corners_;
  double unit_ = 1;
  Vector<std::uint32_t> first_entry_;
  Vector<Entry> entries_;
  Vector<std::uint32_t> first_bound_;
  Vector<Bound> bounds_;
  Vector<std::uint32_t> first_neighbour_;
  Vector<CornerId> neighbours_;
  Sights sights_;
  Shared<Builder> builder_;
  Shared<BoundsBuilder> bounds_builder_;
};

} // namespace cairn::meshes
