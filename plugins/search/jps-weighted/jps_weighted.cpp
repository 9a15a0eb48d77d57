import cairn.core;
import cairn.grid;
import cairn.kernel;
import cairn.registry;
import cairn.search;
import cairn.std;
import cairn.weighted_jumps;

namespace cairn {
namespace {

class WeightedJumpSearch final : public CompleteSearch {
public:
  WeightedJumpSearch(const Setup& setup, const Settings& /*settings*/)
      : grid_(*setup.world.as<Grid>()), memory_(setup.memory) {}

  [[nodiscard]] SearchState state() const override {
    if (Turns::can_prune(grid_.rules())) return {};
    return {"astar", "jumping needs a diagonal cost from 1 to below 2"};
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return make<Context>(memory_, grid_, memory_); }

private:
  class Context final : public ChoosingContext {
  public:
    Context(const Grid& grid, Memory memory) : grid_(grid), jumping_(grid, memory), stepping_(grid, memory) {}

  private:
    SearchContext& choose(const Query& query) override {
      if (query.under_edits || !PrunedGridSpace::can_prune(grid_, query.filter) || PrunedGridSpace::is_uneven(grid_, query.filter))
        return stepping_;
      return jumping_;
    }

    const Grid& grid_;
    KernelContext<WeightedJumps> jumping_;
    KernelContext<PrunedGridSpace> stepping_;
  };

  const Grid& grid_;
  Memory memory_;
};

} // namespace

Plugin search_jps_weighted_plugin() {
  return Plugin::of<Search, WeightedJumpSearch>(
      {.name = "jps-weighted",
       .description = "Jump point search for any costs, rule, size and links, with no preprocessing",
       .worlds = WorldKind::grid});
}

} // namespace cairn
