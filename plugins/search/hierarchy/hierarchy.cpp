// A contraction hierarchy. While nothing is cheaper than it knows, its costs are lower bounds, so a path of
// its that has not grown dearer is still the shortest, under a filter too.

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.hierarchy;
import cairn.kernel;
import cairn.kernel.scrap_heap;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

/// Sums in another order may differ by this share.
constexpr double summing_error = 1e-13;

EdgeEnds ends_at(NodeId start, NodeId goal) {
  EdgeEnds ends;
  ends.entries[0] = {start, 0};
  ends.exits[0] = {goal, 0};
  return ends;
}

class HierarchySearch final : public MaintainedSearch {
public:
  HierarchySearch(const Setup& setup, const Settings& /*settings*/)
      : world_(setup.world), network_(world_), memory_(setup.memory), fallback_(setup),
        scrap_(world_, memory_), climb_(memory_), opened_(memory_), scratch_(memory_) {}

  bool prepare(Budget& budget, Workers& /*workers*/) override {
    if (next_ && network_.any_cheaper_since(begun_)) abandon_contraction();
    if (!next_) {
      if (!scrap_.clear(budget)) return false;
      if (begun_ == world_.version() && (built_ == begun_ || refused_)) return true;
      begun_ = world_.version();
      refused_ = false;
      next_ = share<hierarchy::RankedGraph>(memory_, memory_);
      contraction_ = make<hierarchy::Contraction>(memory_, world_, *next_, scrap_);
    }
    if (contraction_) {
      const bool contracted = contraction_->advance(budget);
      work_done_ = contraction_->work_done();
      if (!contracted) return false;
      refused_ = contraction_->too_dense();
      scrap_.discard(contraction_);
      if (refused_) *next_ = hierarchy::RankedGraph(memory_); // Its lists may still draw on the scrap heap.
    }
    if (!scrap_.clear(budget)) return false;
    adopt(std::exchange(next_, nullptr), begun_);
    if (refused_) graph_ = nullptr;
    return begun_ == world_.version() || (budget.unlimited() && prepare(budget, this_thread_));
  }

  /// A frame's budget is spent only once the graph has rested for a while.
  void maintain(std::uint64_t /*query_work*/, Budget& spare) override {
    constexpr unsigned frames_of_rest = 30;
    check_cheaper_arcs();
    if (spare.spent()) return;
    rested_ = std::exchange(frame_version_, world_.version()) == world_.version() ? rested_ + 1 : 0;
    if (rested_ >= frames_of_rest || begun_ == never) prepare(spare, this_thread_);
  }

  [[nodiscard]] SearchState state() const override { return state_under(nullptr); }
  [[nodiscard]] SearchState state_under(const Filter* filter) const override {
    SearchState state;
    if (graph_) state.table_bytes = graph_->bytes();
    if (next_) {
      constexpr std::uint64_t usual_work_per_arc = 100;
      state.work_done = work_done_;
      state.work_in_all = std::max(usual_work_per_arc * network_.arc_count(), state.work_done * 5 / 4 + 1);
    }
    if (ready() && filter != nullptr) state.reason = reasons::checked;
    if (ready() && size_under(filter) == 1) return state;
    state.active = fallback_.name(filter);
    state.reason = ready()    ? reasons::one_cell_only
                   : refused_ ? "the graph is too densely joined for a hierarchy"
                   : next_    ? reasons::unfinished
                              : reasons::outdated;
    return state;
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return make<Context>(memory_, *this); }

  void list_key_nodes(Vector<NodeId>& nodes) const override {
    for (std::size_t rank = ready() ? graph_->first_core : 0; ready() && rank < graph_->ids.size(); ++rank)
      if (network_.contains(graph_->ids[rank])) nodes.push_back(graph_->ids[rank]);
  }

  void save(ByteWriter& tables) const override {
    if (graph_ && built_ == world_.version()) hierarchy::write(*graph_, tables);
  }

  void restore(ByteReader& tables) override {
    Shared<hierarchy::RankedGraph> graph = share<hierarchy::RankedGraph>(memory_, memory_);
    if (!hierarchy::read(*graph, network_, tables, memory_)) return;
    abandon_contraction();
    adopt(std::move(graph), begun_ = world_.version());
  }

private:
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  class Context final : public SearchContext {
  public:
    explicit Context(const HierarchySearch& search)
        : search_(search), climb_(search.memory_), nodes_(search.memory_), scratch_(search.memory_),
          fallback_(search.fallback_.make_context()) {}

    void start(const Query& query) override {
      query_ = query;
      climbed_ = 0;
      begun_ = search_.world_.version();
      falling_back_ = !search_.answers(query);
      if (graph_ != search_.graph_) graph_ = search_.graph_; // A fresh one may replace it between two slices.
      if (falling_back_) return fallback_->start(query);
      doubtful_ = query.filter != nullptr || search_.built_ != search_.world_.version() ||
                  search_.world_.kind() == WorldKind::grid;
      ends_ = locate_ends();
      climb_.start(*graph_, ends_, query.trace);
    }

    Status step(Budget& budget) override {
      if (falling_back_) return fallback_->step(budget);
      const bool over = climb_.run(budget);
      climbed_ = climb_.expanded();
      if (!over) return Status::in_progress;
      nodes_.clear();
      cost_ = climb_.cost();
      if (search_.world_.is_unbeaten(query_.ends(), climb_.cost(), begun_)) {
        if (climb_.cost() == infinity) return Status::no_path;
        if (doubtful_ || !query_.cost_only) climb_.write_nodes(nodes_);
        if (!doubtful_ || costs_as_it_did()) return Status::success;
      }
      falling_back_ = true;
      fallback_->start(query_);
      return fallback_->step(budget);
    }

    bool outlasts_edits(std::uint64_t since) override {
      if (falling_back_) return fallback_->outlasts_edits(since);
      doubtful_ = true;
      query_.cost_bound = infinity;
      return ends_ == locate_ends();
    }
    bool presses_on(std::uint64_t since) override { return falling_back_ && fallback_->presses_on(since); }

    void write_route(Path& path) override {
      if (falling_back_) return fallback_->write_route(path);
      path.cost = cost_;
      path.nodes.assign(nodes_.begin(), nodes_.end());
    }

    [[nodiscard]] Anchor exit() const override { return fallback_->exit(); }
    [[nodiscard]] std::uint64_t expanded() const override {
      return climbed_ + (falling_back_ ? fallback_->expanded() : 0);
    }

  private:
    EdgeEnds locate_ends() {
      const auto* world = search_.world_.as<GraphWorld>();
      return world != nullptr ? EdgeEnds(world->graph(), query_.start, query_.goal, scratch_, query_.filter)
                              : ends_at(query_.start.node, query_.goal.node);
    }

    /// On a grid it also replaces the sum of rounded diagonals with the true cost.
    bool costs_as_it_did() {
      if (const Grid* grid = search_.world_.as<Grid>()) {
        cost_ = grid->cost_via(nodes_, query_.filter);
        return grid->rules().is_at_most(cost_, climb_.cost());
      }
      const GraphWorld& world = *search_.world_.as<GraphWorld>();
      for (const NodeId node : nodes_) {
        if (!world.contains(node)) return false;
        world.graph().expect(node);
      }
      return ends_.cost_via(world.graph(), nodes_, scratch_) <= climb_.cost() * (1 + summing_error);
    }

    const HierarchySearch& search_;
    Shared<const hierarchy::RankedGraph> graph_;
    hierarchy::Climb climb_;
    Query query_;
    EdgeEnds ends_;
    Vector<NodeId> nodes_;
    Vector<Arc> scratch_;
    Owned<SearchContext> fallback_;
    double cost_ = 0;
    std::uint64_t climbed_ = 0;
    std::uint64_t begun_ = 0;
    bool doubtful_ = false;
    bool falling_back_ = false;
  };

  [[nodiscard]] bool ready() const { return graph_ && !network_.any_cheaper_since(checked_); }
  [[nodiscard]] bool is_ranked(NodeId node) const {
    return node < graph_->ranks.size() && graph_->ranks[node] != no_node;
  }

  /// Its paths hug walls, so one that a larger unit can follow is rare.
  [[nodiscard]] bool answers(const Query& query) const {
    return ready() && !query.under_edits && !query.area && size_under(query.filter) == 1 &&
           is_ranked(query.start.node) && is_ranked(query.goal.node) && network_.contains(query.start.node);
  }

  void abandon_contraction() {
    scrap_.discard(contraction_);
    next_ = nullptr;
  }

  void adopt(Shared<const hierarchy::RankedGraph> graph, std::uint64_t version) {
    graph_ = std::move(graph);
    built_ = checked_ = version;
  }

  /// An arc that is no cheaper than the way that it knows, such as a door that has opened again, does no
  /// harm.
  void check_cheaper_arcs() {
    if (!graph_ || ready()) return;
    Budget budget(4096); // More arcs than this will check are hardly all harmless.
    const auto knows = [&](NodeId from, NodeId to, double cost) {
      if (!is_ranked(from) || !is_ranked(to)) return false;
      climb_.start(*graph_, ends_at(from, to), nullptr);
      return climb_.run(budget) && climb_.cost() <= cost;
    };
    bool harmless = true;
    if (world_.kind() == WorldKind::grid) {
      opened_.clear();
      harmless = opened_.add_openings(world_, checked_, nullptr);
      const bool all_seen = opened_.drain(budget, [&](NodeId node) {
        for (const Arc& arc : network_.arcs_from(node, scratch_))
          harmless = harmless && knows(node, arc.target, arc.cost);
        return std::uint64_t{1};
      });
      harmless = harmless && all_seen;
    } else {
      harmless = world_.changes().all_cheaper_since(checked_, [&](const Change& change) {
        return change.kind == Change::Kind::arc && knows(change.from, change.to, change.cost);
      });
    }
    checked_ = world_.version();
    if (!harmless) graph_ = nullptr;
  }

  const World& world_;
  Network network_;
  Memory memory_;
  Fallback fallback_;
  Workers this_thread_;
  Shared<const hierarchy::RankedGraph> graph_;
  /// The version that it was built from, and the latest at which nothing was cheaper than it knows.
  std::uint64_t built_ = never;
  std::uint64_t checked_ = never;

  ScrapHeap scrap_;
  /// It is taken into use once its contraction has been cleared away.
  Shared<hierarchy::RankedGraph> next_;
  Owned<hierarchy::Contraction> contraction_;
  std::uint64_t work_done_ = 0;
  std::uint64_t begun_ = never;
  bool refused_ = false;
  std::uint64_t frame_version_ = never;
  unsigned rested_ = 0;
  hierarchy::Climb climb_;
  ChangedNodes opened_;
  Vector<Arc> scratch_;
};

} // namespace

Plugin search_hierarchy_plugin() {
  return Plugin::of<Search, HierarchySearch>(
      {.name = "hierarchy",
       .description = "A contraction hierarchy, for worlds that rarely change",
       .worlds = WorldKind::graph | WorldKind::grid,
       .preprocesses = true});
}

} // namespace cairn
