export module cairn.kernel:contexts;

import cairn.core;
import cairn.graph;
import cairn.search;
import cairn.std;
import :best_first;
import :bucket_queue;
import :node_array;
import :style;

export namespace cairn {

/// The kernel on a space that also knows how a query begins and ends, as `GraphSpace` does. After edits it
/// mends itself, if the space can `follow_edits`. Otherwise it goes on for as long as they lie too far off to
/// matter.
template <class Space, class Records = NodeArray, class Open = BucketQueue>
class KernelContext final : public SearchContext {
public:
  template <class... Arguments>
  KernelContext(const World& world, Memory memory, const Arguments&... arguments)
      : world_(world), space_(world, memory, arguments...), search_(memory), changed_(memory),
        nodes_(memory) {
    if constexpr (requires { space_.share(search_.records()); }) space_.share(search_.records());
  }

  void start(const Query& query) override {
    space_.aim(query);
    query_ = query;
    state_ = State::unedited;
    if constexpr (mends) changed_.clear();
    // The slack keeps a path of exactly the promised cost, however its sums and estimates round.
    const double promised = query.cost_bound * (1 + 1e-6) + std::numeric_limits<double>::min();
    SearchTrace* trace = query.trace;
    if constexpr (requires { space_.translate(trace); })
      if (trace != nullptr) trace = space_.translate(trace);
    search_.reset(space_.id_limit(), space_.typical_step(), std::min(space_.direct_cost(), promised), trace);
    for (const Gate& seed : space_.seeds()) search_.seed(space_, seed.node, seed.cost);
  }

  Status step(Budget& budget) override {
    if constexpr (requires { space_.find_storage(); }) space_.find_storage();
    if constexpr (mends)
      if (state_ == State::edited && !search_.mend(space_, changed_, budget)) return Status::in_progress;
    if (!search_.run(space_, budget)) {
      if (state_ == State::unedited) first_rate_ = world_.least_cost_rate();
      return Status::in_progress;
    }
    const bool found = search_.found() || space_.direct_cost() < infinity;
    if (state_ == State::edited && !answer_stands(found, budget)) state_ = State::spoiled;
    return state_ == State::spoiled ? Status::world_changed : found ? Status::success : Status::no_path;
  }

  bool outlasts_edits(std::uint64_t since) override {
    if (state_ == State::spoiled || query_.trace != nullptr) return false;
    if (std::exchange(state_, State::edited) == State::unedited) way_by_edits_ = infinity;
    if constexpr (mends) {
      const Estimates estimates = space_.follow_edits(query_);
      search_.allow_for_edits(space_.id_limit());
      if (estimates == Estimates::changed) search_.allow_for_new_estimates();
      return space_.ends_stand(query_) && changed_.add_openings(world_, since, query_.filter);
    } else {
      return look_again() && keeps_clear_of_edits(since);
    }
  }

  bool presses_on(std::uint64_t /*since*/) override {
    state_ = State::spoiled;
    look_again();
    return knows_steps;
  }

  void write_route(Path& path) override {
    if (state_ == State::spoiled) return write_open_part(path);
    path.cost = search_.cost();
    search_.write_nodes(search_.last(), path.nodes);
    space_.finish_route(path);
    if constexpr (requires { space_.exit_of(path); })
      if (query_.area) exit_ = space_.exit_of(path);
  }
  [[nodiscard]] Anchor exit() const override { return exit_; }

  [[nodiscard]] std::uint64_t expanded() const override { return search_.expanded(); }

private:
  enum class State : std::uint8_t { unedited, edited, spoiled };

  /// Its nodes are the world's own.
  static constexpr bool knows_steps = requires(Space space) { space.leads(NodeId(), NodeId()); };
  static constexpr bool mends =
      std::same_as<Records, NodeArray> && knows_steps && !requires { Space::is_tabled; };

  /// For a search that is not mended. Returns whether its estimates and its ends hold.
  bool look_again() {
    if constexpr (std::same_as<Records, NodeArray>) search_.allow_for_edits(space_.id_limit());
    if constexpr (requires { space_.follow_edits(query_); })
      return space_.follow_edits(query_) == Estimates::kept && space_.ends_stand(query_);
    return true;
  }

  /// Nothing is known of where a node stood before, or of what the least rate was at each edit.
  bool keeps_clear_of_edits(std::uint64_t since) {
    // An answer will hardly stand if a way by the edit may cost less than this.
    double least = world_.least_cost_rate() * world_.ground_distance(query_.start.point, query_.goal.point);
    if constexpr (requires { space_.likely_cost(query_); }) least = space_.likely_cost(query_);
    return world_.least_cost_rate() <= first_rate_ &&
           world_.changes().all_since(since, [&](const Change& change) {
             way_by_edits_ = std::min(way_by_edits_, world_.least_cost_by_way_of(change, query_.ends()));
             return change.kind != Change::Kind::node && way_by_edits_ > least;
           });
  }

  bool answer_stands(bool found, Budget& budget) {
    if constexpr (mends) {
      constexpr std::size_t nodes_per_work = 4;
      if (!found && query_.cost_bound < infinity) return false; // That promise was for the world as it was.
      nodes_.clear();
      search_.write_nodes(search_.last(), nodes_);
      budget.spend(nodes_.size() / nodes_per_work);
      return space_.still_holds(nodes_, found ? search_.cost() : infinity);
    } else {
      return found && search_.cost() * (1 + 1e-9) < way_by_edits_;
    }
  }

  void write_open_part(Path& path) {
    if constexpr (knows_steps) {
      search_.write_nodes(search_.last(), path.nodes);
      std::size_t open = std::min<std::size_t>(path.nodes.size(), 1);
      while (open < path.nodes.size() && space_.leads(path.nodes[open - 1], path.nodes[open])) ++open;
      path.nodes.resize(open);
      if (open > 1) path.cost = space_.cost_to_last(path.nodes);
    }
  }

  const World& world_;
  Space space_;
  BestFirst<Records, Open> search_;
  Query query_;
  Anchor exit_;
  State state_ = State::unedited;
  /// The world's, when it first paused.
  double first_rate_ = 0;
  /// No way from the start to the goal that passes an edit is shorter.
  double way_by_edits_ = infinity;
  ChangedNodes changed_;
  Vector<NodeId> nodes_;
};

/// A search that answers every query, by A* if by nothing else.
class CompleteSearch : public Search {
public:
  [[nodiscard]] bool takes_filters() const override { return true; }
  [[nodiscard]] bool takes_areas() const override { return true; }
  [[nodiscard]] bool takes_links() const override { return true; }
};

/// One that overrides `maintain`, and still answers to its former name.
class MaintainedSearch : public CompleteSearch {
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
  [[nodiscard]] Anchor exit() const final { return chosen_->exit(); }
  [[nodiscard]] std::uint64_t expanded() const final { return chosen_->expanded(); }
  bool outlasts_edits(std::uint64_t since) final { return chosen_->outlasts_edits(since); }
  bool presses_on(std::uint64_t since) final { return chosen_->presses_on(since); }

protected:
  virtual SearchContext& choose(const Query& query) = 0;

private:
  SearchContext* chosen_ = nullptr;
};

} // namespace cairn
