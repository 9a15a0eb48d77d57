// A* whose estimate comes from the triangle inequality on distances to landmarks.

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.kernel;
import cairn.kernel.scrap_heap;
import cairn.landmarks;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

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

template <class Kind, class Table, class Builder, class Space>
class LandmarkSearch final : public MaintainedSearch {
public:
  explicit LandmarkSearch(const Setup& setup)
      : world_(*setup.world.as<Kind>()), memory_(setup.memory), fallback_(setup), scrap_(world_, memory_) {}

  bool prepare(Budget& budget, Workers& /*workers*/) override { return advance(budget); }

  void maintain(std::uint64_t query_work, Budget& spare) override {
    if constexpr (std::same_as<Kind, Grid>) {
      // Queries are so much slower without the table that a repair is worth as much work as they take.
      constexpr std::uint64_t for_a_small_edit = 256;
      if (Budget share(std::max(query_work, for_a_small_edit)); table_ && spare.spent()) repair(share);
    }
    allowance_.spend(query_work, [&](Budget& budget) { advance(budget); });
    if (!spare.spent()) advance(spare);
  }

  [[nodiscard]] SearchState state() const override { return state_under(nullptr); }
  [[nodiscard]] SearchState state_under(const Filter* filter) const override {
    SearchState state;
    if (table_) state.table_bytes = table_->bytes();
    if constexpr (std::same_as<Kind, Grid>)
      if (table_) state.work_done = table_->repair_work();
    if (next_table_) state.work_done += work_done_;
    if (next_table_ || state.work_done > 0)
      state.work_in_all = std::max(Builder::work_for(world_), state.work_done + 1);
    if (ready()) return state;
    state.active = fallback_.name(filter);
    state.reason =
        table_ ? "an edit made something cheaper, and the landmarks are being repaired" : reasons::unfinished;
    return state;
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return make<Context>(memory_, *this); }

  void list_key_nodes(Vector<NodeId>& nodes) const override {
    if (ready()) table_->list_landmarks(nodes);
  }

  void save(ByteWriter& tables) const override {
    if (!ready()) return;
    tables.put_text(Table::format_tag);
    table_->write(tables);
  }

  void restore(ByteReader& tables) override {
    if (tables.take_text() != Table::format_tag) return;
    Shared<Table> table = share<Table>(memory_, world_, memory_);
    if (!table->read(tables)) return;
    abandon_building();
    table_ = std::move(table);
  }

private:
  class Context final : public ChoosingContext {
  public:
    explicit Context(const LandmarkSearch& search)
        : search_(search), guided_(search.world_, search.memory_, search.table_),
          fallback_(search.fallback_.make_context()) {}

  private:
    SearchContext& choose(const Query& query) override {
      return search_.ready() && Space::suits(search_.world_, query) ? guided_ : *fallback_;
    }

    const LandmarkSearch& search_;
    typename Space::Context guided_;
    Owned<SearchContext> fallback_;
  };

  [[nodiscard]] bool ready() const { return table_ && table_->holds(); }

  bool repair(Budget& budget) {
    table_->listen();
    table_->repair(budget);
    if (table_->is_broken()) table_ = nullptr;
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
      if (table_ && !table_->is_worn()) return true;
      next_table_ = share<Table>(memory_, world_, memory_);
      builder_ = make<Builder>(memory_, world_, *next_table_, Memory(scrap_));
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

  const Kind& world_;
  Memory memory_;
  Fallback fallback_;
  ScrapHeap scrap_;
  Shared<Table> table_;
  /// It is taken into use once its builder has been cleared away.
  Shared<Table> next_table_;
  Owned<Builder> builder_;
  std::uint64_t work_done_ = 0;
  Allowance allowance_;
};

Owned<Search> make_landmark_search(const Search::Setup& setup, const Settings& /*settings*/) {
  using namespace landmarks;
  if (setup.world.kind() == WorldKind::grid)
    return make<LandmarkSearch<Grid, GridTable, GridBuilder, LandmarkGridSpace>>(setup.memory, setup);
  return make<LandmarkSearch<GraphWorld, Table, Builder, LandmarkSpace>>(setup.memory, setup);
}

} // namespace

Plugin search_landmarks_plugin() {
  return Plugin::of<Search>(
      {.name = "landmarks",
       .description = "A* guided by distances to landmarks, which outlast edits or are repaired",
       .worlds = WorldKind::graph | WorldKind::grid,
       .preprocesses = true},
      make_landmark_search);
}

} // namespace cairn
