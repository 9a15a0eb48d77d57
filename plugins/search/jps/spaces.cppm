/// Jump points as the kernel sees them.
export module cairn.jumps:spaces;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.kernel;
import cairn.search;
import cairn.std;
import :boxes;
import :scan;
import :table;

export namespace cairn {

/// The way between two cells that takes its diagonal steps first.
struct OctileLeg {
  inline explicit OctileLeg(Cell offset) {
    const Cell size{std::abs(offset.x), std::abs(offset.y)};
    const auto west = static_cast<unsigned>(offset.x < 0);
    const auto south = static_cast<unsigned>(offset.y < 0);
    const auto steep = static_cast<unsigned>(size.y >= size.x);
    diagonal = 4 + 2 * south + (west ^ south);
    straight = steep + 2 * ((steep & south) | (~steep & west));
    diagonal_steps = std::min(size.x, size.y);
    straight_steps = std::abs(size.x - size.y);
  }

  /// Indices into `directions`.
  unsigned diagonal;
  unsigned straight;
  int diagonal_steps;
  int straight_steps;
};

/// Visits rays. It is passed by value, so that its fields can stay in registers.
template <class TargetOf>
struct JumpWriter {
  Arc* next;
  double diagonal_cost;
  int width;
  TargetOf target_of;
  /// In cells. Setting out on a ray takes as long as passing 200.
  std::uint64_t scanned = 0;

  [[gnu::always_inline]] inline void operator()(const Ray& ray) {
    next->target = target_of(ray, static_cast<NodeId>(ray.end.y * width + ray.end.x));
    next->cost = ray.diagonal_steps * diagonal_cost + ray.stride.steps;
    next += ray.stride.to_jump_point ? 1 : 0;
    scanned += 200 + static_cast<unsigned>(ray.stride.steps);
  }
};

/// What is the same whether jumps are scanned or looked up: the goal, and the path's cells. A path finishes
/// from any jump point whose leg to the goal is free.
class JumpEnds {
public:
  JumpEnds(const World& world, Memory memory) : grid_(*world.as<Grid>()), arcs_(memory), legs_(memory) {
    for (std::size_t direction = 0; direction < directions.size(); ++direction)
      for (std::size_t step = 0; step < block; ++step)
        ramps_[direction][step] = grid_.node_of(directions[direction] * static_cast<int>(step));
  }

  [[nodiscard]] inline double typical_step() const { return 32; }
  [[nodiscard]] inline double direct_cost() const { return direct_cost_; }
  inline void prefetch_node(NodeId /*node*/) const {}
  inline std::uint32_t tie(NodeId node) { return ties_(node); }
  inline std::uint64_t take_overhead() {
    constexpr std::uint64_t cells_per_work = 2048;
    return std::exchange(scanned_, 0) / cells_per_work;
  }

protected:
  inline void aim_ends(const Query& query) {
    start_ = grid_.cell_of(query.start.node);
    goal_ = grid_.cell_of(query.goal.node);
    if (grid_.rules().diagonal_cost != true_diagonal_) {
      true_diagonal_ = grid_.rules().diagonal_cost;
      diagonal_ = grid_.rules().summable_diagonal_cost();
      open_distance_ = OpenDistance(Diagonal::both_free, diagonal_);
    }
    run_ups_ = {grid_.rows().count_before(goal_.x, goal_.y), grid_.columns().count_before(goal_.y, goal_.x),
                grid_.rows().find(false, goal_.x, grid_.width(), goal_.y) - goal_.x - 1,
                grid_.columns().find(false, goal_.y, grid_.height(), goal_.x) - goal_.y - 1};
    longest_run_up_ = std::max({run_ups_[0], run_ups_[1], run_ups_[2], run_ups_[3]});
    direct_cost_ = cost_of_last_leg(start_);
    ties_.restart();
    scanned_ = 0;
    // Room for the most rays that any cell can have.
    arcs_.resize(8 * static_cast<std::size_t>(std::min(grid_.width(), grid_.height())) + 8);
  }

  [[nodiscard, gnu::always_inline]] inline double cost_of_last_leg(Cell cell) const {
    const Cell offset = goal_ - cell;
    return std::abs(std::abs(offset.x) - std::abs(offset.y)) > longest_run_up_ ? infinity
                                                                               : walk_last_leg(cell);
  }

  /// Replaces the path's jump points, whose cells `cell_of` gives, with every cell from start to goal.
  template <class CellOf>
  void fill_in(Path& path, CellOf cell_of) {
    legs_.clear();
    Cell from = start_;
    int diagonal_steps = 0;
    int straight_steps = 0;
    for (std::size_t at = 0; at <= path.nodes.size(); ++at) {
      const Cell to = at < path.nodes.size() ? cell_of(path.nodes[at]) : goal_;
      const OctileLeg& leg = legs_.emplace_back(to - from);
      diagonal_steps += leg.diagonal_steps;
      straight_steps += leg.straight_steps;
      from = to;
    }
    path.cost = straight_steps + diagonal_steps * true_diagonal_;

    // Whole blocks are written, whatever a run's length, which spares most branches.
    const std::size_t count =
        1 + static_cast<std::size_t>(diagonal_steps) + static_cast<std::size_t>(straight_steps);
    path.nodes.resize(count + block);
    NodeId* next = path.nodes.data();
    NodeId node = grid_.node_of(start_);
    const auto run = [&](unsigned direction, int steps) {
      const std::array<NodeId, block> ramp = ramps_[direction];
      NodeId done = 0;
      do {
        NodeId* const place = next + done;
        const NodeId base = node + done * ramp[1];
        for (std::size_t at = 0; at < block; ++at) place[at] = base + ramp[at];
        done += block;
      } while (done < static_cast<NodeId>(steps));
      next += steps;
      node += static_cast<NodeId>(steps) * ramp[1];
    };
    for (const OctileLeg& leg : legs_) {
      run(leg.diagonal, leg.diagonal_steps);
      run(leg.straight, leg.straight_steps);
    }
    *next = node;
    path.nodes.resize(count);
  }

  /// The jumps from a cell, to the targets that `target_of(ray, end)` gives.
  template <class TargetOf>
  inline std::span<Arc> scan_jumps(Cell cell, unsigned turns, TargetOf target_of) {

    // Each ray is written, and then kept or not, since whether it found a jump point is unpredictable.
    const auto kept = scan_from(grid_, cell, turns,
                                JumpWriter<TargetOf>{arcs_.data(), diagonal_, grid_.width(), target_of});
    scanned_ += kept.scanned;
    return {arcs_.data(), kept.next};
  }

  const Grid& grid_;
  Cell start_;
  Cell goal_;
  double diagonal_ = 0;
  OpenDistance open_distance_;
  Vector<Arc> arcs_;

private:
  [[nodiscard]] inline double walk_last_leg(Cell cell) const {
    const OctileLeg leg(goal_ - cell);
    if (leg.straight_steps > run_ups_[leg.straight]) return infinity;
    const BitPlane& rows = grid_.rows();
    const Cell slant = directions[leg.diagonal];
    for (int step = 0; step < leg.diagonal_steps; ++step, cell = cell + slant) {
      const int left = std::min(cell.x, cell.x + slant.x);
      if ((rows.word(left, cell.y) & rows.word(left, cell.y + slant.y) & 3U) != 3) return infinity;
    }
    return leg.diagonal_steps * diagonal_ + leg.straight_steps;
  }

  static constexpr NodeId block = 24;

  std::uint64_t scanned_ = 0;
  double true_diagonal_ = 0;
  /// For each straight direction, how many free cells lead up to the goal.
  std::array<int, 4> run_ups_{};
  int longest_run_up_ = 0;
  double direct_cost_ = infinity;
  TieBreaker ties_{true};
  Vector<OctileLeg> legs_;
  /// For each direction, the differences of id after 0, 1, 2 and more steps.
  std::array<std::array<NodeId, block>, 8> ramps_{};
};

/// JPS: a node is a cell, and its jumps are scanned.
class ScannedJumps : public JumpEnds {
public:
  using JumpEnds::JumpEnds;

  void aim(const Query& query) {
    aim_ends(query);
    seed_ = {query.start.node, direct_cost() < infinity ? infinity : 0};
  }

  [[nodiscard]] inline std::size_t id_limit() const { return grid_.cell_count(); }
  [[nodiscard]] inline std::span<const Gate> seeds() const { return {&seed_, 1}; }
  void finish_route(Path& path) {
    fill_in(path, [&](NodeId node) { return grid_.cell_of(node); });
  }

  inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    const Cell cell = grid_.cell_of(node);
    const unsigned turns =
        record.parent == no_node
            ? all_directions
            : turns_after(grid_, cell, OctileLeg(cell - grid_.cell_of(record.parent)).straight);
    return scan_jumps(cell, turns, [](const Ray& /*ray*/, NodeId end) { return end; });
  }

  [[nodiscard]] inline double estimate(NodeId node) const {
    return open_distance_(grid_.cell_of(node) - goal_);
  }
  [[nodiscard]] inline double finish_cost(NodeId node) const { return cost_of_last_leg(grid_.cell_of(node)); }
  inline void expect(NodeId /*node*/) const {}

private:
  Gate seed_;
};

struct JumpTables {
  JumpTables(const Grid& grid, Memory memory)
      : jumps(grid, memory), bounds(memory), boxes(memory), floods(memory) {}

  JumpTable jumps;
  JumpBounds bounds;

  // Only while flooding.
  Stages blanking;
  Vector<CellBox> boxes;
  Vector<Owned<JumpFlood>> floods;
};

/// JPS+: jumps come from the table. A node is a corner; with goal bounds it is a landing, so that a corner
/// reached from one side cannot hide the turn that a path from another side needs.
template <bool bounded>
class TabledJumps : public JumpEnds, private SearchTrace {
public:
  TabledJumps(const World& world, Memory memory, const Shared<JumpTables>& current)
      : JumpEnds(world, memory), current_(current), seeds_(memory) {}

  /// It holds on to the tables, since fresh ones may replace them between two slices.
  void aim(const Query& query) {
    if (tables_ != current_) tables_ = current_;
    aim_ends(query);
    goal_box_ = CellBox::around(goal_);
    seeds_.resize(arcs_.size());
    seed_count_ = 0;
    if (direct_cost() < infinity) return;
    for (const Arc& jump : scan_jumps(start_, all_directions,
                                      [](const Ray& ray, NodeId end) { return 4 * end + ray.straight; })) {
      const Landing landing = landing_at(tables_->jumps.corner_at(jump.target / 4), jump.target % 4);
      seeds_[seed_count_] = {node_of(landing), jump.cost};
      seed_count_ += leads_on(landing) ? 1U : 0U;
    }
  }

  [[nodiscard]] inline std::size_t id_limit() const {
    return bounded ? tables_->jumps.landing_count() : tables_->jumps.corner_count();
  }
  [[nodiscard]] inline std::span<const Gate> seeds() const { return {seeds_.data(), seed_count_}; }
  void finish_route(Path& path) {
    fill_in(path, [&](NodeId node) { return cell_of(node); });
  }

  SearchTrace* translate(SearchTrace* trace) {
    trace_ = trace;
    return this;
  }

  [[gnu::always_inline]] inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    std::size_t count = 0;
    const auto add = [&](const Jump& jump) {
      arcs_[count].target = node_of(jump.landing);
      arcs_[count++].cost = jump.cost(diagonal_);
    };
    if constexpr (bounded) {
      for_each_useful(node, add);
    } else {
      const Cell from = record.parent == no_node ? start_ : cell_of(record.parent);
      for (const Jump& jump :
           tables_->jumps.jumps()[landing_at(node, OctileLeg(cell_of(node) - from).straight)])
        add(jump);
    }
    return {arcs_.data(), count};
  }

  [[nodiscard]] inline double estimate(NodeId node) const { return open_distance_(cell_of(node) - goal_); }

  [[nodiscard, gnu::always_inline]] inline double finish_cost(NodeId node) const {
    return bounded && !tables_->bounds.regions[node].holds(goal_box_) ? infinity
                                                                      : cost_of_last_leg(cell_of(node));
  }

  inline void expect(NodeId /*node*/) const {}

private:
  static constexpr NodeId node_of(Landing landing) { return bounded ? landing : corner_of(landing); }
  [[nodiscard]] inline Cell cell_of(NodeId node) const {
    return tables_->jumps.corner(bounded ? corner_of(node) : node);
  }

  [[nodiscard, gnu::always_inline]] inline bool leads_on(Landing landing) const {
    if constexpr (!bounded) return true;
    bool useful = tables_->bounds.regions[landing].holds(goal_box_);
    for_each_block(landing, [&](const BoundedJump* /*block*/, unsigned holding) { useful |= holding != 0; });
    return useful;
  }

  /// Calls `visit(first, holding)` for each block of a landing's jumps, with a bit for each whose box holds
  /// the goal.
  template <class Visit>
  [[gnu::always_inline]] inline void for_each_block(Landing landing, Visit visit) const {
    const std::span<const BoundedJump> jumps = tables_->bounds.jumps[landing];
    std::size_t done = 0;
    do {
      unsigned holding = 0;
      for (unsigned at = 0; at < JumpBounds::block; ++at)
        holding |= static_cast<unsigned>(jumps.data()[done + at].goals.holds(goal_box_)) << at;
      visit(jumps.data() + done, holding & ((1U << std::min(jumps.size() - done, JumpBounds::block)) - 1));
      done += JumpBounds::block;
    } while (done < jumps.size());
  }

  template <class Visit>
  [[gnu::always_inline]] inline void for_each_useful(Landing landing, Visit visit) const {
    for_each_block(landing, [&](const BoundedJump* block, unsigned holding) {
      for (; holding != 0; holding &= holding - 1) visit(block[std::countr_zero(holding)].jump);
    });
  }

  /// A trace hears of cells.
  [[nodiscard]] NodeId traced(NodeId node) const {
    return node == no_node ? no_node : grid_.node_of(cell_of(node));
  }
  void opened(NodeId node, NodeId parent, double cost) override {
    trace_->opened(traced(node), traced(parent), cost);
  }
  void improved(NodeId node, NodeId parent, double cost) override {
    trace_->improved(traced(node), traced(parent), cost);
  }
  void closed(NodeId node, double cost) override { trace_->closed(traced(node), cost); }

  const Shared<JumpTables>& current_;
  Shared<JumpTables> tables_;
  CellBox goal_box_;
  Vector<Gate> seeds_;
  std::size_t seed_count_ = 0;
  SearchTrace* trace_ = nullptr;
};

} // namespace cairn
