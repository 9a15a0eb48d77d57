export module cairn.spatial.locator;

import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.spatial;
import cairn.std;

export extern "C++" {
  namespace cairn {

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
      if (!slot(subject) && choice_)
        slot(subject) = choice_->create<SpatialIndex>({world_, subject, memory_});
    }

    /// Without an index it looks at every pair, so that a reader never has to build one.
    [[nodiscard]] Nearest nearest(Subject subject, Vec3 point, double reach, const Filter* filter,
                                  Vector<Arc>& scratch) const {
      Nearest nearest(world_.graph(), point, reach);
      if (world_.node_count() == 0) return nearest;
      Vector<Arc> own_scratch(memory_);
      nearest.restrict_to(filter, own_scratch);
      if (index(subject) != nullptr)
        index(subject)->find_nearest(nearest, scratch);
      else
        for_each_pair(world_.graph(), subject, scratch, [&](NodePair pair) { nearest.consider(pair); });
      nearest.restrict_to(nullptr, scratch);
      return nearest;
    }

    void withdraw(NodePair pair) override {
      if (const Owned<SpatialIndex>& index = slot_for(pair)) index->erase(pair);
    }

    void place(NodePair pair) override {
      if (const Owned<SpatialIndex>& index = slot_for(pair)) index->insert(pair);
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
    inline Owned<SpatialIndex>& slot_for(NodePair pair) {
      return slot(pair.first == pair.second ? Subject::nodes : Subject::edges);
    }

    const GraphWorld& world_;
    Memory memory_;
    std::optional<Choice> choice_;
    std::array<Owned<SpatialIndex>, 2> indexes_;
  };

  } // namespace cairn
}
