import cairn.automatic.graph_policy;
import cairn.automatic.grids;
import cairn.automatic.stand_in;
import cairn.core;
import cairn.graph;
import cairn.kernel;
import cairn.meshes.options;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

/// A hierarchy that falls back on landmarks, which fall back on A*.
class GraphAccelerators final : public MaintainedSearch {
public:
  GraphAccelerators(const GraphWorld& world, Owned<Search> landmarks, Owned<Search> hierarchy)
      : policy_(world), landmarks_(std::move(landmarks)), hierarchy_(std::move(hierarchy)) {}

  bool prepare(Budget& budget, Workers& workers) override {
    return policy_.is_small() ||
           (landmarks_->prepare(budget, workers) && hierarchy_->prepare(budget, workers));
  }

  void maintain(std::uint64_t query_work, Budget& spare) override {
    if (policy_.is_small()) return;
    policy_.observe(query_work, !spare.spent(), answers(*landmarks_));
    Budget nothing(0);
    landmarks_->maintain(query_work, nothing);
    hierarchy_->maintain(query_work, nothing);
    Workers this_thread;
    const bool guided = answers(*landmarks_);
    const auto advance = [&](Budget& share) {
      return share.spent() || (guided ? hierarchy_ : landmarks_)->prepare(share, this_thread);
    };
    Budget share(guided ? policy_.for_hierarchy(query_work) : policy_.for_landmarks(query_work));
    if (spare.spent())
      advance(share);
    else
      spare.lend(share.left(), advance); // A frame spends no more than its budget.
    if (!spare.spent() && policy_.may_use_frames() && landmarks_->prepare(spare, this_thread) &&
        policy_.wants_hierarchy())
      hierarchy_->prepare(spare, this_thread);
  }

  [[nodiscard]] SearchState state() const override { return state_under(nullptr); }
  [[nodiscard]] SearchState state_under(const Filter* filter) const override {
    const SearchState guide = landmarks_->state();
    const SearchState ranks = hierarchy_->state_under(filter);
    SearchState state{"hierarchy", ranks.reason, guide.work_done + ranks.work_done,
                      guide.work_in_all + ranks.work_in_all, guide.table_bytes + ranks.table_bytes};
    if (ranks.active.empty()) return state;
    state.active = guide.active.empty() ? "landmarks" : "astar";
    if (!guide.active.empty())
      state.reason = policy_.reason_for_astar();
    else if (policy_.wants_hierarchy() || ranks.work_in_all > 0)
      state.reason = ranks.reason;
    else
      state.reason = "there have been too few queries since the last edit to repay a hierarchy";
    return state;
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return hierarchy_->make_context(); }
  void list_key_nodes(Vector<NodeId>& nodes) const override { best().list_key_nodes(nodes); }

  /// One table is enough to answer at once, and the other is built when there is call for it.
  void save(ByteWriter& tables) const override {
    const std::size_t before = tables.size();
    hierarchy_->save(tables);
    if (tables.size() == before) landmarks_->save(tables);
  }

  void restore(ByteReader& tables) override {
    for (Search* search : {landmarks_.get(), hierarchy_.get()}) {
      ByteReader own = tables;
      search->restore(own);
    }
  }

private:
  static bool answers(const Search& search) { return search.state().active.empty(); }
  [[nodiscard]] const Search& best() const { return answers(*hierarchy_) ? *hierarchy_ : *landmarks_; }

  GraphPolicy policy_;
  Owned<Search> landmarks_;
  Owned<Search> hierarchy_;
};

/// For a world that no search in the registry suits. It still answers every other question.
class MissingSearch final : public Search {
public:
  MissingSearch(Memory memory, std::string_view reason) : memory_(memory), reason_(reason) {}

  [[nodiscard]] SearchState state() const override { return {.reason = reason_}; }
  [[nodiscard]] Owned<SearchContext> make_context() const override { return make<Context>(memory_); }

private:
  struct Context final : SearchContext {
    void start(const Query& /*query*/) override {}
    Status step(Budget& /*budget*/) override { return Status::unsuitable_plugin; }
    void write_route(Path& /*path*/) override {}
    [[nodiscard]] std::uint64_t expanded() const override { return 0; }
  };

  Memory memory_;
  std::string_view reason_;
};

/// A build without the fastest plugins gets the best that it has.
Owned<Search> make_auto_search(const Search::Setup& setup, const Settings& settings) {
  const WorldKind kind = setup.world.kind();
  if (Owned<Search> landmarks = kind == WorldKind::graph ? search_named("landmarks", setup) : nullptr) {
    Search::Setup above = setup;
    above.fallback = landmarks.get();
    if (Owned<Search> hierarchy = search_named("hierarchy", above))
      return make<GraphAccelerators>(setup.memory, *setup.world.as<GraphWorld>(), std::move(landmarks),
                                     std::move(hierarchy));
  }
  if (Owned<Search> search = kind == WorldKind::grid ? make_grid_accelerators(setup) : nullptr) return search;
  const Option tolerance{"tolerance", settings.number("tolerance")};
  for (const std::string_view name : {"hub-labels", "polyanya", "refraction"})
    if (const Result<Choice> choice = setup.registry.choose(Search::interface_name, name, {tolerance});
        choice && kind == WorldKind::mesh)
      return make<StandIn>(setup.memory, name, choice->create<Search>(setup));
  for (const std::string_view name : {"funnel", "jps-plus-bounds", "jps", "jps-weighted", "landmarks"})
    if (const Result<Choice> choice = setup.registry.choose(Search::interface_name, name);
        choice && includes(choice->plugin().worlds, kind))
      return make<StandIn>(setup.memory, name, choice->create<Search>(setup));
  if (includes(WorldKind::graph | WorldKind::grid, kind))
    return make<StandIn>(setup.memory, "astar",
                         make<PlainSearch>(setup.memory, setup, make_astar_context, SearchStyle{}));
  for (const Plugin& plugin : setup.registry.plugins())
    if (plugin.interface_name() == Search::interface_name && plugin.worlds == kind && !plugin.approximate &&
        plugin.suits(setup.world))
      return make<StandIn>(setup.memory, plugin.name, search_named(plugin.name, setup));
  return make<MissingSearch>(setup.memory, setup.memory,
                             kind == WorldKind::mesh ? "this build has no search of meshes, such as polyanya"
                                                     : "no exact search of this kind of world is registered");
}

} // namespace

Plugin search_auto_plugin() {
  return Plugin::of<Search>({.name = "auto",
                             .description = "The fastest search that is exact for the world as it is now",
                             .options = meshes::wavefront_options,
                             .preprocesses = true},
                            make_auto_search);
}

} // namespace cairn
