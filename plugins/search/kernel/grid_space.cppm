export module cairn.kernel:grid_space;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.search;
import cairn.std;
import :node_array;
import :style;

export namespace cairn {

/// A grid as the kernel sees it, cell by cell. It offers what `GraphSpace` does.
class GridSpace {
public:
  GridSpace(const World& world, Memory memory, SearchStyle style = {})
      : grid_(*world.as<Grid>()), linked_(grid_.has_node_links()), priced_(grid_.has_costs()),
        heuristic_(style.heuristic), ties_(style.ties != Ties::id), linked_arcs_(memory) {
    for (std::size_t direction = 0; direction < directions.size(); ++direction)
      steps_[direction].target = grid_.node_of(directions[direction]);
  }

  /// A search that `jumps` gives parents that are no neighbours, and needs sums that tie.
  void aim(const Query& query, bool jumps = false) {
    ends_.entries[0] = {query.start.node, 0};
    ends_.exits[0] = {query.goal.node, 0};
    has_area_ = query.area.has_value();
    goal_ = has_area_ ? *query.area : GoalArea{{position(query.goal.node), position(query.goal.node)}};
    filter_ = query.filter;
    weighing_ = filter_ != nullptr && filter_->weighed() != 0 ? filter_ : nullptr;
    layer_ = grid_.layer_for(filter_);
    priced_ = grid_.has_costs() || filter_ != nullptr;
    linked_ = grid_.has_node_links();
    version_ = grid_.version();
    const GridRules& rules = grid_.rules();
    const double diagonal =
        priced_ && !jumps && rules.costs_its_length() ? rules.diagonal_cost : rules.summable_diagonal_cost();
    for (std::size_t direction = 0; direction < directions.size(); ++direction)
      steps_[direction].cost = direction < 4 ? 1 : diagonal;
    skips_ = !jumps && !priced_ && !linked_ && diagonal >= 1 && diagonal <= 2;
    estimate_at(heuristic_ == Heuristic::none ? 0 : grid_.least_cost());
    ties_.restart();
  }

  [[nodiscard]] inline const Grid& grid() const { return grid_; }
  [[nodiscard]] inline const EdgeEnds& ends() const { return ends_; }
  [[nodiscard]] inline const GoalArea& goal() const { return goal_; }
  /// The cells whose centres lie in the goal's bounds.
  [[nodiscard]] CellRect goal_cells() const { return grid_.cells_in(goal_.bounds()); }
  [[nodiscard]] inline double diagonal_cost() const { return steps_.back().cost; }
  [[nodiscard]] inline std::size_t id_limit() const { return grid_.cell_count(); }
  [[nodiscard]] inline std::size_t node_count() const { return grid_.free_count(); }
  [[nodiscard]] inline bool contains(NodeId node) const { return grid_.is_free(grid_.cell_of(node)); }
  [[nodiscard]] inline Vec3 position(NodeId node) const { return centre_of(grid_.cell_of(node)); }
  /// Without costs, a priority rises by less than 3 a step, so the open list can afford finer buckets.
  [[nodiscard]] double typical_step() const { return priced_ ? grid_.typical_cost() : 0.2; }
  [[nodiscard]] inline double direct_cost() const { return infinity; }
  [[nodiscard]] inline std::span<const Gate> seeds() const { return ends_.entries; }
  /// The search summed a rounded diagonal cost.
  void finish_route(Path& path) const { path.cost = grid_.cost_via(path.nodes, filter_); }
  [[nodiscard]] Anchor exit_of(const Path& path) const {
    return {position(path.nodes.back()), path.nodes.back()};
  }

  Estimates follow_edits(const Query& /*query*/) {
    priced_ = priced_ || grid_.has_costs();
    skips_ = false;
    linked_ = grid_.has_node_links();
    layer_ = grid_.layer_for(filter_);
    const auto is_no_link = [](const Change& change) { return change.kind == Change::Kind::region; };
    if (grid_.changes().all_cheaper_since(std::exchange(version_, grid_.version()), is_no_link) &&
        grid_.least_cost() >= rate_)
      return Estimates::kept;
    estimate_at(std::min(grid_.least_cost(), rate_));
    return Estimates::changed;
  }
  /// The part of that which is about tables, for a space that has some.
  Estimates follow_guide(const Query& /*query*/) { return Estimates::kept; }
  [[nodiscard]] bool ends_stand(const Query& /*query*/) const { return true; }

  [[nodiscard]] bool still_holds(std::span<const NodeId> nodes, double cost) const {
    return grid_.rules().is_at_most(cost_to_last(nodes), cost);
  }
  [[nodiscard]] bool leads(NodeId from, NodeId to) const {
    return cost_to_last(std::array{from, to}) < infinity;
  }
  [[nodiscard]] double cost_to_last(std::span<const NodeId> nodes) const {
    return grid_.cost_via(nodes, filter_);
  }

  [[gnu::always_inline]] inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    const Cell cell = grid_.cell_of(node);
    if (linked_ && grid_.links().any_at(cell)) [[unlikely]] {
      grid_.write_arcs(node, false, filter_, steps_.back().cost, linked_arcs_);
      return linked_arcs_;
    }
    unsigned moves = layer_ != nullptr ? grid_.moves_on(*layer_, cell) : grid_.moves_from(cell, filter_);
    if (skips_ && record.parent != no_node)
      moves &= ~reached_from_parent(moves, grid_.cell_of(record.parent) - cell);
    std::size_t count = 0;
    for (; moves != 0; moves &= moves - 1) {
      const Arc& step = steps_[static_cast<unsigned>(std::countr_zero(moves))];
      arcs_[count].target = node + step.target;
      arcs_[count++].cost = step.cost;
    }
    const std::span<Arc> arcs(arcs_.data(), count);
    if (!priced_) return arcs;
    for (Arc& arc : arcs) arc.cost *= grid_.cost_of(arc.target, weighing_);
    ++priced_cells_;
    return arcs;
  }

  [[nodiscard, gnu::always_inline]] inline double estimate(NodeId node) const {
    const Cell cell = grid_.cell_of(node);
    return straight_rate_ > 0 ? straight_rate_ * distance(centre_of(cell), goal_.box.low) : bound_(cell);
  }

  /// Costs make a cell take about twice as long, and weights or a missing layer three times.
  inline std::uint64_t take_overhead() {
    return std::exchange(priced_cells_, 0) * (weighing_ != nullptr || layer_ == nullptr ? 2 : 1);
  }

  inline void prefetch_node(NodeId /*node*/) const {}
  inline void expect(NodeId /*node*/) const {}
  [[nodiscard]] inline double finish_cost(NodeId node) const {
    return node == ends_.exits[0].node || (has_area_ && goal_.contains(position(node))) ? 0 : infinity;
  }
  inline std::uint32_t tie(NodeId node) { return ties_(node); }

private:
  void estimate_at(double rate) {
    rate_ = rate;
    const OpenDistance open(grid_.rules().diagonal, steps_.back().cost, rate_);
    bound_.aim(grid_.links(), open, goal_);
    const bool straight = heuristic_ == Heuristic::euclidean && !has_area_ && !linked_;
    straight_rate_ = straight ? std::min(open({1, 0}), open({1, 1}) / square_root_of_two) : 0;
  }

  /// The moves to cells that the parent has already reached as cheaply, and which so improve nothing.
  static inline unsigned reached_from_parent(unsigned moves, Cell back) {
    // By the parent's place in the three rows of three: the parent and the cells straight beside it, and
    // for a straight move the two diagonals back, each of which shows that the parent reached a side too.
    static constexpr std::array<std::uint8_t, 9> beside{0x4C, 0xC8, 0x89, 0x64, 0, 0x91, 0x26, 0x32, 0x13};
    const int place = 4 + back.x + 3 * back.y;
    const unsigned behind = beside[static_cast<unsigned>(place)];
    const unsigned diagonals = (moves & behind) >> 4U;
    return behind | ((diagonals | diagonals << 1U | diagonals >> 3U) & 0xFU);
  }

  const Grid& grid_;
  const Filter* filter_ = nullptr;
  /// The same, unless it only closes ground.
  const Filter* weighing_ = nullptr;
  const GridLayer* layer_ = nullptr;
  std::uint64_t version_ = 0;
  bool linked_;
  bool priced_;
  std::uint64_t priced_cells_ = 0;
  bool skips_ = false;
  Heuristic heuristic_;
  TieBreaker ties_;
  EdgeEnds ends_;
  GoalArea goal_;
  bool has_area_ = false;
  DistanceBound bound_;
  double rate_ = 0;
  /// 0 unless the estimate is the straight line.
  double straight_rate_ = 0;
  /// Each target is the difference of ids, which wraps around for steps back.
  std::array<Arc, 8> steps_;
  std::array<Arc, 8> arcs_;
  Vector<Arc> linked_arcs_;
};

} // namespace cairn
