/// Which search `auto` gives a grid's query to, and when it builds what. All is counted in work.
export module cairn.automatic.grids;

import cairn.automatic.stand_in;
import cairn.core;
import cairn.grid;
import cairn.kernel;
import cairn.search;
import cairn.std;

namespace cairn {

/// Jumps where they are long, and landmarks where they are not.
class JumpsOrLandmarks final : public CompleteSearch {
public:
  JumpsOrLandmarks(const Search::Setup& setup, Owned<Search> jump_search, Owned<Search> landmark_search)
      : jumps("jps-plus-bounds", std::move(jump_search)), landmarks("landmarks", std::move(landmark_search)),
        grid_(*setup.world.as<Grid>()), memory_(setup.memory) {}

  StandIn jumps;
  StandIn landmarks;

  [[nodiscard]] bool wants_landmarks() const {
    // The table of the largest takes 64 MB.
    constexpr std::size_t least_cells = 2048;
    constexpr std::size_t most_cells = std::size_t{1} << 21U;
    constexpr std::size_t shortest_useful_run = 6;
    if (grid_.free_count() < least_cells || grid_.free_count() > most_cells) return false;
    const bool cluttered = grid_.labels().run_count() * shortest_useful_run > grid_.free_count();
    return has_terrain(grid_) || !Turns::can_prune(grid_.rules()) ||
           (cluttered && jumps.state().active != "jps-plus-bounds");
  }

  [[nodiscard]] const Search& chosen() const {
    return wants_landmarks() && landmarks.state().active == "landmarks" ? landmarks : jumps;
  }

  [[nodiscard]] SearchState state_under(const Filter* filter) const override {
    const SearchState jumping = jumps.state_under(filter);
    const SearchState guide = landmarks.state_under(filter);
    const bool guided = wants_landmarks();
    return {(&chosen() == &jumps ? jumping : guide).active, guided ? guide.reason : jumping.reason,
            jumping.work_done + guide.work_done, jumping.work_in_all + guide.work_in_all,
            jumping.table_bytes + guide.table_bytes};
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return make<Context>(memory_, *this); }

private:
  class Context final : public ChoosingContext {
  public:
    explicit Context(const JumpsOrLandmarks& search)
        : search_(search), jumping_(search.jumps.make_context()), guided_(search.landmarks.make_context()) {}

  private:
    SearchContext& choose(const Query& /*query*/) override {
      return &search_.chosen() == &search_.jumps ? *jumping_ : *guided_;
    }

    const JumpsOrLandmarks& search_;
    Owned<SearchContext> jumping_;
    Owned<SearchContext> guided_;
  };

  const Grid& grid_;
  Memory memory_;
};

/// Where landmarks serve, a grid that rests gets a hierarchy on top.
class GridAccelerators final : public MaintainedSearch {
public:
  GridAccelerators(const Grid& grid, Owned<JumpsOrLandmarks> below, Owned<Search> hierarchy)
      : grid_(grid), below_(std::move(below)), hierarchy_(std::move(hierarchy)) {}

  bool prepare(Budget& budget, Workers& workers) override {
    return (!below_->wants_landmarks() || below_->landmarks.prepare(budget, workers)) &&
           below_->jumps.prepare(budget, workers) &&
           (!is_hierarchy_due(budget) || hierarchy_->prepare(budget, workers));
  }

  void maintain(std::uint64_t query_work, Budget& spare) override {
    constexpr std::uint64_t longest_slice = 16'000;
    work_in_all_ += query_work;
    work_since_edit_ =
        std::exchange(version_, grid_.version()) == grid_.version() ? work_since_edit_ + query_work : 0;
    Workers this_thread;
    Budget nothing(0);
    hierarchy_->maintain(query_work, nothing);
    if (below_->wants_landmarks()) {
      // Without frames, queries that have shown the need pay as much again for the first table.
      const bool is_due = spare.spent() && work_in_all_ > landmark_wait_per_cell * grid_.free_count() &&
                          below_->landmarks.state().table_bytes == 0;
      Budget share(std::min(query_work, longest_slice));
      is_due ? void(below_->landmarks.prepare(share, this_thread))
             : below_->landmarks.maintain(query_work, spare);
    }
    if (!spare.spent() && below_->jumps.prepare(spare, this_thread) && wants_hierarchy())
      hierarchy_->prepare(spare, this_thread);
  }

  [[nodiscard]] SearchState state() const override { return state_under(nullptr); }
  [[nodiscard]] SearchState state_under(const Filter* filter) const override {
    SearchState state = below_->state_under(filter);
    const SearchState ranks = hierarchy_->state_under(filter);
    if (ranks.active.empty()) state.active = "hierarchy";
    if (ranks.active.empty() || (state.reason.empty() && suits_hierarchy())) state.reason = ranks.reason;
    state.work_done += ranks.work_done;
    state.work_in_all += ranks.work_in_all;
    state.table_bytes += ranks.table_bytes;
    return state;
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return hierarchy_->make_context(); }
  void list_key_nodes(Vector<NodeId>& nodes) const override { best().list_key_nodes(nodes); }
  void list_goal_boxes(NodeId node, Vector<GoalBox>& boxes) const override {
    best().list_goal_boxes(node, boxes);
  }

  /// One table is enough to answer at once, and the others are built when there is call for them.
  void save(ByteWriter& tables) const override {
    const std::size_t before = tables.size();
    hierarchy_->save(tables);
    if (tables.size() == before) below_->chosen().save(tables);
  }

  void restore(ByteReader& tables) override {
    for (Search* search : std::array<Search*, 3>{&below_->jumps, &below_->landmarks, hierarchy_.get()}) {
      ByteReader own = tables;
      search->restore(own);
    }
  }

private:
  static constexpr std::uint64_t landmark_wait_per_cell = 2;
  static constexpr std::uint64_t hierarchy_wait_per_cell = 32;
  /// Contracting more would take over a minute.
  static constexpr std::size_t most_cells_to_contract = std::size_t{1} << 18U;

  [[nodiscard]] bool suits_hierarchy() const {
    return below_->wants_landmarks() && grid_.free_count() <= most_cells_to_contract;
  }
  [[nodiscard]] bool wants_hierarchy() const {
    return suits_hierarchy() && version_ == grid_.version() &&
           work_since_edit_ > hierarchy_wait_per_cell * grid_.free_count();
  }
  /// Each costs a thousand queries, so a game that prepares after every edit does not get one every time.
  bool is_hierarchy_due(const Budget& budget) {
    if (!suits_hierarchy()) return false;
    if (!first_contracted_) first_contracted_ = grid_.version();
    return first_contracted_ == grid_.version() || wants_hierarchy() ||
           (budget.unlimited() && !hierarchy_->state().active.empty());
  }
  [[nodiscard]] const Search& best() const {
    return hierarchy_->state().active.empty() ? *hierarchy_ : below_->chosen();
  }

  const Grid& grid_;
  Owned<JumpsOrLandmarks> below_;
  Owned<Search> hierarchy_;
  std::uint64_t version_ = 0;
  std::optional<std::uint64_t> first_contracted_;
  /// The queries'.
  std::uint64_t work_in_all_ = 0;
  std::uint64_t work_since_edit_ = 0;
};

/// Null if the registry lacks one of the searches.
export Owned<Search> make_grid_accelerators(const Search::Setup& setup) {
  Owned<Search> jumps = search_named("jps-plus-bounds", setup);
  Owned<Search> landmarks = search_named("landmarks", setup);
  if (!jumps || !landmarks) return nullptr;
  auto below = make<JumpsOrLandmarks>(setup.memory, setup, std::move(jumps), std::move(landmarks));
  Search::Setup above = setup;
  above.fallback = below.get();
  Owned<Search> hierarchy = search_named("hierarchy", above);
  if (!hierarchy) return nullptr;
  return make<GridAccelerators>(setup.memory, *setup.world.as<Grid>(), std::move(below),
                                std::move(hierarchy));
}

} // namespace cairn
