export module cairn.kernel:contexts;

import cairn.core;
import cairn.graph;
import cairn.search;
import cairn.std;
import :best_first;
import :bucket_queue;
import :node_array;

export namespace cairn {

/// The kernel on a space that also knows how a query begins and ends, as `GraphSpace` does. It outlasts edits
/// if the space can `follow_edits`: by mending itself, or where that has no `leads`, if they lie too far off.
template <class Space, class Records = NodeArray, class Open = BucketQueue>
class KernelContext final : public SearchContext {
public:
  template <class... Arguments>
  KernelContext(const World& world, Memory memory, const Arguments&... arguments)
      : space_(world, memory, arguments...), search_(memory), changed_(memory), nodes_(memory) {}

  void start(const Query& query) override {
    space_.aim(query);
    query_ = query;
    edited_ = spoiled_ = false;
    changed_.clear();
    // The slack keeps a path of exactly the promised cost, however its sums and estimates round.
    const double promised = query.cost_bound * (1 + 1e-6) + std::numeric_limits<double>::min();
    SearchTrace* trace = query.trace;
    if constexpr (requires { space_.translate(trace); })
      if (trace != nullptr) trace = space_.translate(trace);
    search_.reset(space_.id_limit(), space_.typical_step(), std::min(space_.direct_cost(), promised), trace);
    for (const Gate& seed : space_.seeds()) search_.seed(space_, seed.node, seed.cost);
  }

  Status step(Budget& budget) override {
    if constexpr (mends)
      if (edited_ && !search_.mend(space_, changed_, budget)) return Status::in_progress;
    if (!search_.run(space_, budget)) return Status::in_progress;
    const bool found = search_.found() || space_.direct_cost() < infinity;
    if constexpr (follows_edits) spoiled_ = edited_ && !answer_stands(found, budget);
    return spoiled_ ? Status::world_changed : found ? Status::success : Status::no_path;
  }

  bool outlasts_edits(std::uint64_t since) override {
    if constexpr (follows_edits) {
      edited_ = query_.trace == nullptr && space_.follow_edits(query_, since, changed_);
      if (edited_) search_.allow_for_edits(space_.id_limit());
    }
    return edited_;
  }

  void write_route(Path& path) override {
    if (spoiled_) return write_open_part(path);
    path.cost = search_.cost();
    search_.write_nodes(search_.last(), path.nodes);
    space_.finish_route(path);
  }

  [[nodiscard]] std::uint64_t expanded() const override { return search_.expanded(); }

private:
  static constexpr bool follows_edits =
      std::same_as<Records, NodeArray> &&
      requires(Space space, ChangedNodes changed) { space.follow_edits(Query(), 0, changed); };
  static constexpr bool mends = follows_edits && requires(Space space) { space.leads(NodeId(), NodeId()); };

  bool answer_stands(bool found, Budget& budget) {
    constexpr std::size_t nodes_per_work = 4;
    if (!found && query_.cost_bound < infinity) return false; // That promise was for the world as it was.
    nodes_.clear();
    search_.write_nodes(search_.last(), nodes_);
    budget.spend(nodes_.size() / nodes_per_work);
    return space_.still_holds(nodes_, found ? search_.cost() : infinity);
  }

  void write_open_part(Path& path) {
    if constexpr (mends) {
      search_.write_nodes(search_.last(), path.nodes);
      std::size_t open = std::min<std::size_t>(path.nodes.size(), 1);
      while (open < path.nodes.size() && space_.leads(path.nodes[open - 1], path.nodes[open])) ++open;
      path.nodes.resize(open);
      if (open > 0) path.cost = space_.cost_to_last(path.nodes);
    }
  }

  Space space_;
  BestFirst<Records, Open> search_;
  Query query_;
  bool edited_ = false;
  bool spoiled_ = false;
  ChangedNodes changed_;
  Vector<NodeId> nodes_;
};

/// A search that overrides `maintain`, and still answers to its former name.
class MaintainedSearch : public Search {
public:
  void maintain(std::uint64_t query_work, Budget& spare) override = 0;
  void tend(std::uint64_t query_work, Budget& spare) final { maintain(query_work, spare); }
};

/// Gives each query to one of several contexts, such as one that needs tables and one that does not.
class ChoosingContext : public SearchContext {
public:
  void start(const Query& query) final {
    chosen_ = &choose(query);
    chosen_->start(query);
  }

  Status step(Budget& budget) final { return chosen_->step(budget); }
  void write_route(Path& path) final { chosen_->write_route(path); }
  [[nodiscard]] std::uint64_t expanded() const final { return chosen_->expanded(); }
  bool outlasts_edits(std::uint64_t since) final { return chosen_->outlasts_edits(since); }

protected:
  virtual SearchContext& choose(const Query& query) = 0;

private:
  SearchContext* chosen_ = nullptr;
};

} // namespace cairn
