import cairn.core;
import cairn.grid;
import cairn.kernel;
import cairn.kernel.weighted_jumps;
import cairn.registry;
import cairn.search;
import cairn.std;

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

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<JumpingContext<GridSpace>>(memory_, grid_, memory_);
  }

private:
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
