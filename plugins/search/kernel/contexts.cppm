export module cairn.kernel:contexts;

import cairn.core;
import cairn.graph;
import cairn.search;
import cairn.std;
import :best_first;
import :bucket_queue;
import :node_array;

export namespace cairn {

/// The kernel on a space that also knows how a query begins and ends, as `GraphSpace` does.
template <class Space, class Records = NodeArray, class Open = BucketQueue>
class KernelContext final : public SearchContext {
public:
  template <class... Arguments>
  KernelContext(const World& world, Memory memory, const Arguments&... arguments)
      : space_(world, memory, arguments...), search_(memory) {}

  void start(const Query& query) override {
    space_.aim(query);
    // The slack keeps a path of exactly the promised cost, however its sums and estimates round.
    const double promised = query.cost_bound * (1 + 1e-6) + std::numeric_limits<double>::min();
    SearchTrace* trace = query.trace;
    if constexpr (requires { space_.translate(trace); })
      if (trace != nullptr) trace = space_.translate(trace);
    search_.reset(space_.id_limit(), space_.typical_step(), std::min(space_.direct_cost(), promised), trace);
    for (const Gate& seed : space_.seeds()) search_.seed(space_, seed.node, seed.cost);
  }

  Status step(Budget& budget) override {
    if (!search_.run(space_, budget)) return Status::in_progress;
    return search_.found() || space_.direct_cost() < infinity ? Status::success : Status::no_path;
  }

  void write_route(Path& path) override {
    path.cost = search_.cost();
    search_.write_nodes(search_.last(), path.nodes);
    space_.finish_route(path);
  }

  [[nodiscard]] std::uint64_t expanded() const override { return search_.expanded(); }

private:
  Space space_;
  BestFirst<Records, Open> search_;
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

protected:
  virtual SearchContext& choose(const Query& query) = 0;

private:
  SearchContext* chosen_ = nullptr;
};

} // namespace cairn
