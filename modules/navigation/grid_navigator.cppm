export module cairn.navigation:grid_navigator;

import cairn.core;
import cairn.grid;
import cairn.registry;
import cairn.std;
import :navigator;

export namespace cairn {

/// Owns a grid. Edit it through `grid()` at any time; the cache and the searches follow.
/// A path lists every cell that it passes, as nodes and as the points at their centres.
class GridNavigator final : public Navigator {
public:
  /// All cells are free at first.
  static Result<Owned<GridNavigator>> create(const Registry& registry, int width, int height,
                                             const NavigatorOptions& options = {}) {
    if (const Result<> verdict = Grid::check_size(width, height); !verdict) return verdict.error();
    return of<GridNavigator>(registry, make<Grid>(options.host.memory, width, height, options.host.memory),
                             options);
  }
  /// From what `World::write` wrote.
  static Result<Owned<Navigator>> read(const Registry& registry, ByteReader& reader,
                                       const NavigatorOptions& options);
  using Navigator::Navigator;

  [[nodiscard]] inline const Grid& world() const { return *Navigator::world().as<Grid>(); }
  [[nodiscard]] inline Grid& grid() { return edit<Grid>(); }
};

} // namespace cairn
