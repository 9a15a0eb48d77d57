// A* whose estimate comes from the triangle inequality on distances to landmarks.

import cairn.core;
import cairn.graph;
import cairn.kernel;
import cairn.kernel.scrap_heap;
import cairn.landmarks;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

constexpr std::string_view landmark_rows_tag = "landmark rows 1";

/// Work that is earned as a share of the queries', so small that upkeep which comes to nothing is hardly
/// felt.
class Allowance {
public:
  template <class Work>
  void spend(std::uint64_t query_work, Work work) {
    saved_ = std::min(saved_ + query_work, most_saved * share);
    if (saved_ < share) return;
    Budget budget(saved_ / share);
    work(budget);
    saved_ = budget.left() * share + saved_ % share;
  }

private:
  static constexpr std::uint64_t share = 64;
  static constexpr std::uint64_t most_saved = 2048;
  std::uint64_t saved_ = 0;
};

class LandmarkSpace : public GraphSpace {
public:
  using Current = Shared<landmarks::Table>;

  LandmarkSpace(const World& world, Memory memory, const Current& current)
      : GraphSpace(world, memory, {.ties = Ties::recent}), current_(current) {}

  /// It holds on to the table, since a fresh one may replace that between two slices.
  void aim(const Query& query) {
    GraphSpace::aim(query);
    if (table_ != current_) table_ = current_;
    version_ = world().version();
    rows_ = &(*table_)[0];
    unit_ = table_->unit;
    aim_ = table_->aim_at(ends().exits);
  }

  /// Once something is cheaper, the table is repaired in place, and the search goes on without it.
  Estimates follow_edits(const Query& query) {
    const Estimates plain = GraphSpace::follow_edits(query);
    if (rows_ == nullptr) return plain;
    if (!world().changes().any_cheaper_since(version_)) return Estimates::kept;
    rows_ = nullptr;
    return Estimates::changed;
  }

  [[nodiscard, gnu::always_inline]] inline double estimate(NodeId node) const {
    return rows_ != nullptr ? unit_ * aim_.bound(rows_[node]) : GraphSpace::estimate(node);
  }

  inline void prefetch_node(NodeId node) const {
    if (rows_ == nullptr) return;
    prefetch(rows_[node].data());
    prefetch(rows_[node].data() + landmarks::lanes / 2);
  }

private:
  const Current& current_;
  Current table_;
  const landmarks::Row* rows_ = nullptr;
  std::uint64_t version_ = 0;
  double unit_ = 0;
  landmarks::Aim aim_;
};

class LandmarkSearch final : public MaintainedSearch {
public:
  LandmarkSearch(const Setup& setup, const Settings& /*settings*/)
      : world_(*setup.world.as<GraphWorld>()), memory_(setup.memory), scrap_(world_, memory_) {}

  bool prepare(Budget& budget, Workers& /*workers*/) override { return advance(budget); }

  void maintain(std::uint64_t query_work, Budget& spare) override {
    allowance_.spend(query_work, [&](Budget& budget) { advance(budget); });
    if (!spare.spent()) advance(spare);
  }

  [[nodiscard]] SearchState state() const override {
    SearchState state;
    if (table_) state.table_bytes = table_->bytes();
    if (next_table_) {
      state.work_done = work_done_;
      state.work_in_all = std::max(landmarks::Builder::work_for(world_.node_count()), state.work_done + 1);
    }
    if (ready()) return state;
    state.active = "astar";
    state.reason =
        table_ ? "an edit made something cheaper, and the landmarks are being repaired" : reasons::unfinished;
    return state;
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return make<Context>(memory_, *this); }

  void list_key_nodes(Vector<NodeId>& nodes) const override {
    if (!ready()) return;
    for_each_node(world_.graph(), [&](NodeId node) {
      const landmarks::Row& row = (*table_)[node];
      if (std::find(row.begin(), row.end(), 0) != row.end()) nodes.push_back(node);
    });
  }

  void save(ByteWriter& tables) const override {
    if (!ready()) return;
    tables.put_text(landmark_rows_tag);
    tables.put<double>(table_->unit);
    tables.put<std::uint8_t>(table_->two_way ? 1 : 0);
    for_each_node(world_.graph(), [&](NodeId node) {
      for (const float distance : (*table_)[node]) tables.put<float>(distance);
    });
  }

  /// Rows that hold for every arc give exact answers, wherever they came from.
  void restore(ByteReader& tables) override {
    if (tables.take_text() != landmark_rows_tag) return;
    Shared<landmarks::Table> table = share<landmarks::Table>(memory_, world_, memory_);
    table->unit = tables.take<double>();
    table->two_way = tables.take<std::uint8_t>() != 0;
    int exponent = 0;
    if (std::frexp(table->unit, &exponent) != 0.5 ||
        tables.rest().size() != world_.node_count() * sizeof(landmarks::Row))
      return;
    bool sound = true;
    table->reserve(world_.expected_nodes());
    while (table->size() < world_.graph().id_limit()) table->add_row();
    for_each_node(world_.graph(), [&](NodeId node) {
      for (float& distance : (*table)[node]) {
        distance = tables.take<float>();
        sound =
            sound && (distance == landmarks::unreached ||
                      (distance >= 0 && distance <= landmarks::farthest && distance == std::floor(distance)));
      }
    });
    Vector<Arc> scratch(memory_);
    for_each_arc(world_.graph(), scratch,
                 [&](NodeId from, const Arc& arc) { sound = sound && table->allows(from, arc); });
    if (!sound) return;
    abandon_building();
    table_ = std::move(table);
  }

private:
  class Context final : public ChoosingContext {
  public:
    explicit Context(const LandmarkSearch& search)
        : search_(search), guided_(search.world_, search.memory_, search.table_),
          plain_(make_astar_context(search.world_, search.memory_)) {}

  private:
    SearchContext& choose(const Query& query) override {
      return search_.ready() && !query.area ? guided_ : *plain_;
    }

    const LandmarkSearch& search_;
    KernelContext<LandmarkSpace> guided_;
    Owned<SearchContext> plain_;
  };

  [[nodiscard]] bool ready() const {
    return table_ && table_->holds() && table_->size() >= world_.graph().id_limit();
  }

  /// Dearer arcs leave the bounds valid, but ever weaker.
  [[nodiscard]] bool worn() const {
    constexpr std::size_t nodes_per_edit = 16;
    return table_->edits_since_birth() > world_.node_count() / nodes_per_edit + 64;
  }

  bool repair(Budget& budget) {
    table_->listen();
    table_->repair(budget);
    if (table_->is_broken()) table_ = nullptr;
    while (table_ && table_->holds() && table_->size() < world_.graph().id_limit()) table_->add_row();
    return !table_ || table_->holds();
  }

  void abandon_building() {
    scrap_.discard(builder_);
    next_table_ = nullptr;
  }

  bool advance(Budget& budget) {
    if (next_table_) next_table_->listen();
    if (next_table_ && next_table_->is_broken()) abandon_building();
    if (table_ && !repair(budget)) return false;
    if (!next_table_) {
      if (!scrap_.clear(budget)) return false;
      if (table_ && !worn()) return true;
      next_table_ = share<landmarks::Table>(memory_, world_, memory_);
      builder_ = make<landmarks::Builder>(memory_, world_, *next_table_, Memory(scrap_));
    }
    if (builder_) {
      const bool built = builder_->advance(budget);
      work_done_ = builder_->work_done();
      if (!built) return false;
      scrap_.discard(builder_);
    }
    if (!scrap_.clear(budget)) return false;
    table_ = std::move(next_table_);
    return repair(budget) && (table_ || (!budget.spent() && advance(budget)));
  }

  const GraphWorld& world_;
  Memory memory_;
  ScrapHeap scrap_;
  Shared<landmarks::Table> table_;
  /// It is taken into use once its builder has been cleared away.
  Shared<landmarks::Table> next_table_;
  Owned<landmarks::Builder> builder_;
  std::uint64_t work_done_ = 0;
  Allowance allowance_;
};

} // namespace

Plugin search_landmarks_plugin() {
  return Plugin::of<Search, LandmarkSearch>(
      {.name = "landmarks",
       .description = "A* guided by distances to landmarks, which outlast edits or are repaired",
       .worlds = WorldKind::graph,
       .preprocesses = true});
}

} // namespace cairn
