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
  explicit GridContext(const Grid& grid)
      : grid_(grid), approach_(grid), string_(grid), taut_(grid.memory()) {}

  void reset() override {
    snap_.reset();
    approach_.reset();
    zigzags_ = {};
    string_.reset();
    first_ = end_ = 0;
  }

  Status locate_end(const Request& request, End::Role role, Anchor& anchor, Budget& budget) override {
    filter_ = grid_.applying(request.filter);
    return locate_on_grid(grid_, request, role, anchor, snap_, budget);
  }

  std::optional<Anchor> nearest_reachable(const Anchor& start, Vec3 target, const Filter* filter,
                                          Budget& budget) override {
    filter_ = filter;
    return approach_.find(start, target, filter, budget);
  }

  bool write_points(const Request& request, const RouteKey& /*ends*/, Path& path, Budget& budget) override {
    const Filter* filter = grid_.applying(request.filter);
    if (grid_.links().empty() && !request.any_angle) {
      if (!zigzags_.narrow(grid_, path.nodes, filter, budget)) return false;
      write_centres(grid_, path);
      return true;
    }
    while (first_ < path.nodes.size())
      if (!write_stretch(request.any_angle, filter, path, budget)) return false;
    return true;
  }

  bool outlasts_edits(std::uint64_t since) override {
    return snap_ ? snap_->outlasts_edits(since, filter_) : approach_.outlasts_edits(since, filter_);
  }

private:
  /// From `first_` to the next link. Returns whether it has ended.
  bool write_stretch(bool any_angle, const Filter* filter, Path& path, Budget& budget) {
    if (end_ == first_) {
      end_ = grid_.links().empty() ? path.nodes.size() : first_ + 1;
      while (end_ < path.nodes.size() &&
             grid_.link_between(path.nodes[end_ - 1], path.nodes[end_], filter) == 0)
        ++end_;
    }
    const std::span<NodeId> nodes = std::span(path.nodes).subspan(first_, end_ - first_);
    if (!zigzags_.narrow(grid_, nodes, filter, budget) ||
        (any_angle && !string_.pull(nodes, taut_, filter, budget)))
      return false;
    if (first_ == 0) {
      path.points.clear();
      path.links.clear();
    }
    if (any_angle)
      path.points.insert(path.points.end(), taut_.begin(), taut_.end());
    else
      for (const NodeId node : nodes) path.points.push_back(centre_of(grid_.cell_of(node)));
    if (end_ < path.nodes.size())
      path.links.push_back(
          {path.points.size() - 1, grid_.link_between(nodes.back(), path.nodes[end_], filter)});
    first_ = end_;
    zigzags_ = {};
    string_.reset();
    return true;
  }

  const Grid& grid_;
  /// Of the stage that may be paused.
  const Filter* filter_ = nullptr;
  std::optional<NearestCell> snap_;
  GridApproach approach_;
  Zigzags zigzags_;
  TautString string_;
  Vector<Vec3> taut_;
  /// The stretch of nodes whose points are being written.
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

} // namespace

Owned<WorldContext> Grid::make_context() const { return make<GridContext>(memory(), *this); }

} // namespace cairn
