export module cairn.jumps:checked;

import cairn.core;
import cairn.grid;
import cairn.search;
import cairn.std;

export namespace cairn {

/// Answers on a grid with a few costs, links or closed cells from tables that know only its walls. Their path
/// is the shortest if it costs what they say, and no shortcut could beat it. Otherwise another search
/// answers.
class CheckedJumps final : public SearchContext {
public:
  CheckedJumps(const Grid& grid, SearchContext& fallback, Memory memory)
      : grid_(grid), fallback_(fallback), draft_(memory) {}

  /// For the next query.
  CheckedJumps& of(SearchContext& tabled) {
    tabled_ = &tabled;
    return *this;
  }

  void start(const Query& query) override {
    query_ = query;
    falling_back_ = false;
    tabled_->start({query.start, query.goal});
  }

  Status step(Budget& budget) override {
    constexpr std::size_t cells_per_work = 16;
    if (falling_back_) return fallback_.step(budget);
    const Status status = tabled_->step(budget);
    if (status == Status::in_progress || (status == Status::no_path && grid_.links().empty())) return status;
    if (status == Status::success) {
      draft_.clear();
      tabled_->write_route(draft_);
      budget.spend(draft_.nodes.size() / cells_per_work);
      const double promised = std::exchange(draft_.cost, grid_.cost_via(draft_.nodes, query_.filter));
      const double by_shortcuts =
          grid_.least_cost_with_shortcuts(grid_.cell_of(query_.start.node), grid_.cell_of(query_.goal.node));
      if (draft_.cost <= std::min(promised * (1 + 1e-14), by_shortcuts)) return status;
      query_.cost_bound = std::min(query_.cost_bound, draft_.cost);
    }
    fall_back();
    return fallback_.step(budget);
  }

  bool outlasts_edits(std::uint64_t since) override {
    if (falling_back_) return fallback_.outlasts_edits(since);
    query_.cost_bound = infinity;
    fall_back();
    return true;
  }
  bool presses_on(std::uint64_t since) override { return falling_back_ && fallback_.presses_on(since); }

  void write_route(Path& path) override {
    if (falling_back_) return fallback_.write_route(path);
    path.cost = draft_.cost;
    path.nodes.assign(draft_.nodes.begin(), draft_.nodes.end());
  }
  [[nodiscard]] std::uint64_t expanded() const override {
    return tabled_->expanded() + (falling_back_ ? fallback_.expanded() : 0);
  }

private:
  void fall_back() {
    falling_back_ = true;
    fallback_.start(query_);
  }

  const Grid& grid_;
  SearchContext* tabled_ = nullptr;
  SearchContext& fallback_;
  Query query_;
  Path draft_;
  bool falling_back_ = false;
};

} // namespace cairn
