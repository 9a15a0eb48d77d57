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
      reset();
    }

    [[nodiscard]] std::string_view plugin_name() const { return choice_ ? choice_->plugin().name : ""; }

    /// Null until it is built.
    [[nodiscard]] inline const SpatialIndex* index(Subject subject) const {
      const auto at = static_cast<std::size_t>(subject);
      return complete_[at] ? indexes_[at].get() : nullptr;
    }

    /// Returns whether it is complete.
    inline bool build(Subject subject, Budget& budget) {
      constexpr std::size_t most_nodes_at_once = 1024;
      if (index(subject) != nullptr || !choice_) return true;
      const bool in_slices =
          !budget.unlimited() && world_.knows_sources() && world_.node_count() > most_nodes_at_once;
      if (!slot(subject))
        slot(subject) = choice_->create<SpatialIndex>({world_, subject, memory_, in_slices});
      return complete_[static_cast<std::size_t>(subject)] = slot(subject)->build(budget);
    }

    inline void build(Subject subject) {
      Budget unlimited;
      build(subject, unlimited);
    }

    void make_room(std::size_t nodes) {
      for (const Owned<SpatialIndex>& index : indexes_)
        if (index) index->make_room(nodes);
    }

    /// Without an index it looks at every pair, so that a reader never has to build one. If it has no looks
    /// left, it has given up.
    [[nodiscard]] Nearest nearest(Subject subject, Vec3 point, double reach, const Filter* filter,
                                  Vector<Arc>& scratch, Budget looks = {}) const {
      Nearest nearest(world_.graph(), point, reach);
      nearest.limit_looks(looks.left());
      if (world_.node_count() == 0) return nearest;
      Vector<Arc> own_scratch(memory_);
      nearest.restrict_to(filter, own_scratch);
      if (index(subject) != nullptr)
        index(subject)->find_nearest(nearest, scratch);
      else if (world_.node_count() + world_.arc_count() >= looks.left())
        nearest.count_looks(looks.left());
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
        if (index(subject) == nullptr || !slot(subject)->outgrown()) continue;
        slot(subject).reset();
        complete_[static_cast<std::size_t>(subject)] = false;
        build(subject);
      }
    }

    void reset() override {
      indexes_ = {};
      complete_ = {};
    }

  private:
    inline Owned<SpatialIndex>& slot(Subject subject) { return indexes_[static_cast<std::size_t>(subject)]; }
    inline Owned<SpatialIndex>& slot_for(NodePair pair) {
      return slot(pair.first == pair.second ? Subject::nodes : Subject::edges);
    }

    const GraphWorld& world_;
    Memory memory_;
    std::optional<Choice> choice_;
    std::array<Owned<SpatialIndex>, 2> indexes_;
    std::array<bool, 2> complete_{};
  };

  } // namespace cairn
}
