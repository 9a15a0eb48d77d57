module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

void write_centres(const Grid& grid, Path& path) {
  // Writing the path is much of a fast query. In blocks and without integer division, it compiles to vector
  // code.
  constexpr std::size_t block = 4;
  const std::size_t count = path.nodes.size();
  const double width = grid.width();
  const double per_width = 1 / width;
  path.points.resize(count);
  const NodeId* const nodes = path.nodes.data();
  Vec3* const points = path.points.data();
  std::size_t done = 0;
  for (; done + block <= count; done += block) {
    std::array<double, block> ids{};
    std::array<double, block> rows{};
    for (std::size_t at = 0; at < block; ++at) ids[at] = static_cast<int>(nodes[done + at]);
    for (std::size_t at = 0; at < block; ++at) rows[at] = static_cast<int>((ids[at] + 0.5) * per_width);
    for (std::size_t at = 0; at < block; ++at) {
      points[done + at].x = ids[at] - rows[at] * width;
      points[done + at].y = rows[at];
    }
  }
  for (; done < count; ++done) points[done] = centre_of(grid.cell_of(nodes[done]));
}

class GridContext final : public WorldContext {
public:
  explicit GridContext(const Grid& grid) : grid_(grid), approach_(grid), string_(grid) {}

  void reset() override {
    snap_.reset();
    approach_.reset();
    zigzags_ = {};
    string_.reset();
  }

  Status locate_end(const Request& request, End::Role role, Anchor& anchor, Budget& budget) override {
    return locate_on_grid(grid_, request, role, anchor, snap_, budget);
  }

  std::optional<Anchor> nearest_reachable(const Anchor& start, Vec3 target, const Filter* filter,
                                          Budget& budget) override {
    return approach_.find(start, target, filter, budget);
  }

  bool write_points(const Request& request, const RouteKey& /*ends*/, Path& path, Budget& budget) override {
    const Filter* filter = grid_.applying(request.filter);
    if (!zigzags_.narrow(grid_, path.nodes, filter, budget)) return false;
    if (request.any_angle) return string_.pull(path.nodes, path.points, filter, budget);
    write_centres(grid_, path);
    return true;
  }

  bool outlasts_edits(std::uint64_t since) override {
    return snap_ ? snap_->outlasts_edits(since) : approach_.outlasts_edits(since);
  }

private:
  const Grid& grid_;
  std::optional<NearestCell> snap_;
  GridApproach approach_;
  Zigzags zigzags_;
  TautString string_;
};

} // namespace

Owned<WorldContext> Grid::make_context() const { return make<GridContext>(memory(), *this); }

} // namespace cairn
