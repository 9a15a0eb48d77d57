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
    goes_on_ = false;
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
      if (!write_stretch(request, filter, path, budget)) return false;
    return true;
  }

  bool outlasts_edits(std::uint64_t since) override {
    return snap_ ? snap_->outlasts_edits(since, filter_) : approach_.outlasts_edits(since, filter_);
  }

private:
  /// From `first_` to the next link or, for a taut line, to where the ground's cost changes. Returns whether
  /// it has ended.
  bool write_stretch(const Request& request, const Filter* filter, Path& path, Budget& budget) {
    const bool any_angle = request.any_angle;
    if (end_ <= first_) end_ = end_of_stretch(path.nodes, any_angle, filter);
    const std::span<NodeId> nodes = std::span(path.nodes).subspan(first_, end_ - first_);
    if (!zigzags_.narrow(grid_, nodes, filter, budget) ||
        (any_angle && !string_.pull(nodes, taut_, filter, budget, request.keep_clear)))
      return false;
    if (first_ == 0) {
      path.points.clear();
      path.links.clear();
    }
    if (any_angle)
      append_taut(path);
    else
      for (const NodeId node : nodes) path.points.push_back(centre_of(grid_.cell_of(node)));
    const LinkId link =
        end_ < path.nodes.size() ? grid_.link_between(nodes.back(), path.nodes[end_], filter) : 0;
    if (link != 0) path.links.push_back({path.points.size() - 1, link});
    goes_on_ = link == 0 && end_ < path.nodes.size();
    end_ = first_ = goes_on_ ? end_ - 1 : end_;
    zigzags_ = {};
    string_.reset();
    return true;
  }

  /// A line that was pulled taut across very different costs would leave its road, or cut through a swamp.
  [[nodiscard]] std::size_t end_of_stretch(std::span<const NodeId> nodes, bool any_angle,
                                           const Filter* filter) const {
    constexpr double widest_ratio = 1.25;
    const bool by_cost = any_angle && (grid_.has_costs() || filter != nullptr);
    if (!by_cost && grid_.links().empty()) return nodes.size();
    double cheapest = infinity;
    double dearest = 0;
    std::size_t end = first_ + 1;
    for (; end < nodes.size() && grid_.link_between(nodes[end - 1], nodes[end], filter) == 0; ++end) {
      cheapest = std::min(cheapest, grid_.cost_of(nodes[end], filter));
      dearest = std::max(dearest, grid_.cost_of(nodes[end], filter));
      if (by_cost && dearest > cheapest * widest_ratio) break;
    }
    return end;
  }

  /// The point where two stretches meet is left out if the line goes straight on.
  void append_taut(Path& path) const {
    Vector<Vec3>& points = path.points;
    if (goes_on_) {
      points.pop_back();
      const Vec3 in = taut_[0] - points.back();
      const Vec3 out = taut_[1] - taut_[0];
      if (in.x * out.y != in.y * out.x || dot(in, out) <= 0) points.push_back(taut_[0]);
    }
    points.insert(points.end(), taut_.begin() + (goes_on_ ? 1 : 0), taut_.end());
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
  /// It begins at the last node of the one before.
  bool goes_on_ = false;
};

} // namespace

Owned<WorldContext> Grid::make_context() const { return make<GridContext>(memory(), *this); }

} // namespace cairn
