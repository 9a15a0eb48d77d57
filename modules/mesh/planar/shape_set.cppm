/// What a planar mesh is edited as, and stored as.
export module cairn.mesh:shape_set;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :scene;

export namespace cairn {

/// An obstacle, an area or a link. It is never 0, is not soon reused, and fits a double exactly.
using ShapeId = std::uint64_t;

} // namespace cairn

export namespace cairn::meshing {

/// The ground, and the features on it by their ids. A copy takes memory only for what comes to differ.
class ShapeSet {
public:
  explicit ShapeSet(Memory memory)
      : memory_(memory), plan_(share<GroundPlan>(memory, memory)), slots_(memory), specials_(memory) {}

  [[nodiscard]] inline const GroundPlan& plan() const { return *plan_; }
  /// While it is held, an edit makes another.
  [[nodiscard]] inline Shared<const GroundPlan> shared_plan() const { return plan_; }
  GroundPlan& edit_plan() { return unshare(memory_, plan_); }
  void set_plan(GroundPlan plan) { plan_ = share<GroundPlan>(memory_, std::move(plan)); }

  /// Null for an id that is unknown, or a permanent obstacle's.
  [[nodiscard]] const Shared<const Feature>& find(ShapeId id) const {
    if (index_of(id) >= slots_.size()) return none_;
    const Slot& slot = slots_[index_of(id)];
    const bool matches =
        slot.feature && slot.generation == id >> 32U && slot.feature->kind != Feature::Kind::permanent;
    return matches ? slot.feature : none_;
  }
  [[nodiscard]] const Shared<const Feature>& find_obstacle(ShapeId id) const {
    const Shared<const Feature>& feature = find(id);
    return feature && feature->blocks() ? feature : none_;
  }

  /// What `add` will return.
  [[nodiscard]] ShapeId next_id() const {
    return first_free_ == no_index ? ShapeId{Slot().generation} << 32U | slots_.size() : id_at(first_free_);
  }

  ShapeId add(Shared<const Feature> feature) {
    if (first_free_ == no_index) {
      first_free_ = slots_.size();
      slots_.push_back({});
    }
    const std::uint32_t index = std::exchange(first_free_, slots_[first_free_].next_free);
    fill(index, std::move(feature));
    return id_at(index);
  }

  /// With one of the same kind.
  void replace(ShapeId id, Shared<const Feature> feature) {
    slots_.edit(index_of(id)).feature = std::move(feature);
  }

  void remove(ShapeId id) {
    constexpr std::uint32_t last_generation = (1U << 20U) - 1;
    Slot& slot = slots_.edit(index_of(id));
    if (slot.feature->blocks())
      --obstacle_count_;
    else
      std::erase(specials_, index_of(id));
    slot = {nullptr, slot.generation % last_generation + 1, std::exchange(first_free_, index_of(id))};
  }

  /// Permanent ones included.
  [[nodiscard]] inline std::size_t obstacle_count() const { return obstacle_count_; }
  [[nodiscard]] inline std::size_t permanent_count() const { return permanent_count_; }
  [[nodiscard]] inline ShapeId id_at(std::uint32_t index) const {
    return ShapeId{slots_[index].generation} << 32U | index;
  }

  /// Calls `visit(id, feature)` in the order of their slots.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t index = 0; index < slots_.size(); ++index)
      if (slots_[index].feature) visit(id_at(index), *slots_[index].feature);
  }
  [[nodiscard]] inline std::uint32_t slot_count() const { return slots_.size(); }
  /// Null for a slot that is free, or beyond the last.
  [[nodiscard]] inline const Feature* in_slot(std::size_t index) const {
    return index < slots_.size() ? slots_[static_cast<std::uint32_t>(index)].feature.get() : nullptr;
  }
  /// As `for_each`, for areas and links alone.
  template <class Visit>
  void for_each_special(Visit visit) const {
    for (const std::uint32_t index : specials_) visit(id_at(index), *slots_[index].feature);
  }

  /// Calls `visit(former, present)` for each slot that differs from an earlier set's, which has no more
  /// slots. Either may be null.
  template <class Visit>
  void for_each_change_from(const ShapeSet& earlier, Visit visit) const {
    slots_.for_each_unshared(earlier.slots_, [&](std::uint32_t index) {
      if (in_slot(index) != earlier.in_slot(index)) visit(earlier.in_slot(index), in_slot(index));
    });
  }
  /// It keeps its own ground.
  void take_features_of(const ShapeSet& other) {
    Shared<GroundPlan> plan = std::move(plan_);
    *this = other;
    plan_ = std::move(plan);
  }

  /// With these regions in place of the plan's.
  void write(ByteWriter& writer, std::span<const Rect> regions, bool with_heights) const;
  /// Into an empty set.
  Result<> read(ByteReader& reader, bool with_heights);

private:
  struct Slot {
    Shared<const Feature> feature;
    std::uint32_t generation = 1;
    std::uint32_t next_free = no_index;
  };

  static constexpr std::uint32_t index_of(ShapeId id) { return static_cast<std::uint32_t>(id); }

  void fill(std::uint32_t index, Shared<const Feature> feature) {
    if (feature->kind == Feature::Kind::permanent) ++permanent_count_;
    if (feature->blocks())
      ++obstacle_count_;
    else
      specials_.insert(std::lower_bound(specials_.begin(), specials_.end(), index), index);
    slots_.edit(index).feature = std::move(feature);
  }

  Memory memory_;
  Shared<GroundPlan> plan_;
  SharedArray<Slot> slots_;
  std::uint32_t first_free_ = no_index;
  std::size_t obstacle_count_ = 0;
  std::size_t permanent_count_ = 0;
  /// The slots of the areas and links.
  Vector<std::uint32_t> specials_;
  /// Always null.
  Shared<const Feature> none_;
};

} // namespace cairn::meshing
