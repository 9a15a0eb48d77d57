export module cairn.navigation:locator;

import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.spatial;
import cairn.std;

export namespace cairn {

/// A graph's two spatial indexes, each built when first needed and then kept current.
class Locator final : public GraphObserver {
public:
  Locator(const GraphWorld& world, Memory memory) : world_(world), memory_(memory) {}

  void use(const Choice& choice) {
    choice_ = choice;
    indexes_ = {};
  }

  [[nodiscard]] std::string_view plugin_name() const { return choice_ ? choice_->plugin().name : ""; }

  /// Null until it is built.
  [[nodiscard]] inline const SpatialIndex* index(Subject subject) const {
    return indexes_[static_cast<std::size_t>(subject)].get();
  }

  inline void build(Subject subject) {
    if (!slot(subject) && choice_) slot(subject) = choice_->create<SpatialIndex>({world_, subject, memory_});
  }

  /// Without an index it looks at every link, so that a reader never has to build one.
  [[nodiscard]] Nearest nearest(Subject subject, Vec3 point, double reach, const Filter* filter,
                                Vector<Arc>& scratch) const {
    Nearest nearest(world_.graph(), point, reach);
    if (world_.node_count() == 0) return nearest;
    Vector<Arc> own_scratch(memory_);
    nearest.restrict_to(filter, own_scratch);
    if (index(subject) != nullptr)
      index(subject)->find_nearest(nearest, scratch);
    else
      for_each_link(world_.graph(), subject, scratch, [&](Link link) { nearest.consider(link); });
    nearest.restrict_to(nullptr, scratch);
    return nearest;
  }

  void withdraw(Link link) override {
    if (const Owned<SpatialIndex>& index = slot_for(link)) index->erase(link);
  }

  void place(Link link) override {
    if (const Owned<SpatialIndex>& index = slot_for(link)) index->insert(link);
  }

  void settle() override {
    for (const Subject subject : {Subject::nodes, Subject::edges}) {
      if (!slot(subject)) continue;
      slot(subject)->settle();
      if (!slot(subject)->outgrown()) continue;
      slot(subject).reset();
      build(subject);
    }
  }

  void reset() override { indexes_ = {}; }

private:
  inline Owned<SpatialIndex>& slot(Subject subject) { return indexes_[static_cast<std::size_t>(subject)]; }
  inline Owned<SpatialIndex>& slot_for(Link link) {
    return slot(link.first == link.second ? Subject::nodes : Subject::edges);
  }

  const GraphWorld& world_;
  Memory memory_;
  std::optional<Choice> choice_;
  std::array<Owned<SpatialIndex>, 2> indexes_;
};

} // namespace cairn
