/// Jumps under any rule, for any unit, over the stretches of a grid whose ground is even.
export module cairn.kernel.weighted_jumps;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.kernel;
import cairn.search;
import cairn.std;

export namespace cairn {

/// A jump stops at walls' ends, as on plain ground, and at every cell from which it cannot go on blindly: a
/// border of costs, a link or the goal. From those it steps to the next cells. `Cells` is a `GridSpace`, and
/// gives the estimate.
template <class Cells>
class WeightedJumps {
public:
  static constexpr bool reopens = true;

  template <class... Arguments>
  WeightedJumps(const World& world, Memory memory, const Arguments&... arguments)
      : grid_(*world.as<Grid>()), cells_(world, memory, arguments...), ground_(grid_),
        arcs_(2 * spare_arcs, memory), jump_points_(memory) {}

  /// Jumps cannot be mended after an edit. On terrain, steps take only twice as long, so one restart is
  /// enough.
  static bool suits(const Grid& grid, const Query& query) {
    return !query.under_edits && !(query.restarted && has_terrain(grid)) && Turns::can_prune(grid.rules()) &&
           grid.layer_for(query.filter) != nullptr;
  }

  void share(NodeArray& records) { records_ = &records; }

  void aim(const Query& query) {
    constexpr std::size_t long_border = 256;
    cells_.aim(query, true);
    ground_.weigh_by(query.filter);
    layer_ = grid_.layer_for(query.filter);
    rule_ = grid_.rules().diagonal;
    turns_.follow(rule_);
    goal_ = cells_.goal_cells();
    aim_past_cheap_cells(grid_.cell_of(query.start.node));
    version_ = grid_.version();
    rays_ = 0;
    wary_ = ground_.border_count() > long_border;
  }

  /// A route tells its links from its jumps by the links that there are.
  Estimates follow_edits(const Query& query) {
    const auto is_no_link = [](const Change& change) { return change.kind == Change::Kind::region; };
    return grid_.changes().all_since(std::exchange(version_, grid_.version()), is_no_link)
               ? cells_.follow_guide(query)
               : Estimates::changed;
  }
  [[nodiscard]] double likely_cost(const Query& query) const {
    return std::max(estimate(query.start.node),
                    grid_.typical_cost() * distance(query.start.point, query.goal.point));
  }
  [[nodiscard]] bool ends_stand(const Query& /*query*/) const { return true; }

  [[nodiscard]] inline std::size_t id_limit() const { return grid_.cell_count(); }
  [[nodiscard]] double typical_step() const { return grid_.typical_cost(); }
  [[nodiscard]] inline double direct_cost() const { return infinity; }
  [[nodiscard]] inline std::span<const Gate> seeds() const { return cells_.seeds(); }
  [[nodiscard]] Anchor exit_of(const Path& path) const { return cells_.exit_of(path); }

  void finish_route(Path& path) {
    jump_points_.assign(path.nodes.begin(), path.nodes.end());
    path.nodes.resize(1);
    for (const NodeId end : std::span(jump_points_).subspan(1)) {
      Cell cell = grid_.cell_of(path.nodes.back());
      for (const Cell to = grid_.cell_of(end); cell != to; path.nodes.push_back(grid_.node_of(cell)))
        cell = grid_.links().any_at(cell) ? to : cell + first_step(to - cell);
    }
    cells_.finish_route(path);
  }

  [[gnu::always_inline]] inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    const Cell cell = grid_.cell_of(node);
    origin_ = {node, record.cost, ground_.cost_of(node)};
    // Next to nothing is a border too, since rounding would hide the price of a detour.
    if (ground_.is_border(cell) || goal_.contains(cell) || origin_.rate < record.cost * 0x1p-30)
      return cells_.arcs_from(node, record);
    const unsigned arrival =
        record.parent == no_node ? no_arrival : direction_of(last_step(cell - grid_.cell_of(record.parent)));
    const unsigned turns = turns_.after(arrival, layer_->rows.around(cell.x, cell.y));
    Arc* const end = rule_ == Diagonal::never       ? scan<Diagonal::never>(cell, turns)
                     : rule_ == Diagonal::both_free ? scan<Diagonal::both_free>(cell, turns)
                                                    : scan<Diagonal::always>(cell, turns);
    return {arcs_.data(), end};
  }

  [[nodiscard, gnu::always_inline]] inline double estimate(NodeId node) const {
    const double at_least_rate = cells_.estimate(node);
    return savings_ > 0 ? std::max(at_least_rate, estimate_past_cheap_cells(grid_.cell_of(node)))
                        : at_least_rate;
  }
  [[nodiscard]] inline double finish_cost(NodeId node) const { return cells_.finish_cost(node); }
  inline std::uint32_t tie(NodeId node) { return cells_.tie(node); }
  inline void prefetch_node(NodeId /*node*/) const {}
  inline void expect(NodeId node) const { grid_.expect(node); }

  inline std::uint64_t take_overhead() {
    constexpr std::uint64_t rays_per_work = 4;
    return std::exchange(rays_, rays_ % rays_per_work) / rays_per_work + cells_.take_overhead();
  }

private:
  /// One step of a sweep writes no more.
  static constexpr std::size_t spare_arcs = 4;

  /// The node that is being expanded, its cost, and that of the ground there.
  struct Origin {
    NodeId node;
    double cost;
    double rate;
  };

  void aim_past_cheap_cells(Cell start) {
    savings_ = grid_.savings();
    if (savings_ == 0) return;
    open_ = OpenDistance(rule_, cells_.diagonal_cost());
    plain_bound_.aim(grid_.links(), open_, cells_.goal());
    after_cheap_cells_ = open_.across(grid_.cheap_bounds().gap_to(cells_.goal().bounds()));
    if (savings_ >= plain_bound_(start)) savings_ = 0;
  }

  /// A few cheap cells need not lower the estimate everywhere: a path saves only by going to them.
  [[nodiscard]] double estimate_past_cheap_cells(Cell cell) const {
    const double plain = plain_bound_(cell);
    const double by_them =
        grid_.links().empty()
            ? open_.across(grid_.cheap_bounds().nearest(centre_of(cell)) - centre_of(cell)) +
                  after_cheap_cells_
            : 0;
    return std::min(plain, std::max(plain, by_them) - savings_);
  }

  /// A jump takes its diagonal steps first, or its vertical ones if there are no diagonals.
  [[nodiscard]] inline Cell first_step(Cell offset) const {
    const Cell step{std::clamp(offset.x, -1, 1), std::clamp(offset.y, -1, 1)};
    return rule_ == Diagonal::never && step.y != 0 ? Cell{0, step.y} : step;
  }
  [[nodiscard]] inline Cell last_step(Cell offset) const {
    const int wider =
        rule_ == Diagonal::never ? (offset.x != 0 ? 1 : -1) : std::abs(offset.x) - std::abs(offset.y);
    return {wider >= 0 ? std::clamp(offset.x, -1, 1) : 0, wider <= 0 ? std::clamp(offset.y, -1, 1) : 0};
  }

  /// Writes jumps, and returns their end. Both rules that cut corners stop at the same cells.
  template <Diagonal rule>
  [[gnu::flatten]] Arc* scan(Cell cell, unsigned turns) {
    constexpr unsigned rays = rule == Diagonal::never ? 0x05 : 0x0F;
    unsigned shadowed = 0;
    for (unsigned sides = wary_ && (turns & ~rays) != 0 ? turns & rays : 0; sides != 0; sides &= sides - 1)
      shadowed |= shadow_on(static_cast<unsigned>(std::countr_zero(sides)), cell, 0);
    Arc* next = arcs_.data();
    next = cast<rule, 0>(next, cell, turns & ~shadowed, 0);
    next = cast<rule, 2>(next, cell, turns & ~shadowed, 0);
    if constexpr (rule == Diagonal::never) {
      next = sweep<rule, 1, 0, 2>(next, cell, turns, shadowed);
      return sweep<rule, 3, 0, 2>(next, cell, turns, shadowed);
    } else {
      next = cast<rule, 1>(next, cell, turns & ~shadowed, 0);
      next = cast<rule, 3>(next, cell, turns & ~shadowed, 0);
      next = sweep<rule, 4, 0, 1>(next, cell, turns, shadowed);
      next = sweep<rule, 5, 1, 2>(next, cell, turns, shadowed);
      next = sweep<rule, 6, 2, 3>(next, cell, turns, shadowed);
      return sweep<rule, 7, 3, 0>(next, cell, turns, shadowed);
    }
  }

  /// The direction's bit if the next cell that way has a cheaper path than this one, which is so far along.
  [[nodiscard, gnu::always_inline]] inline unsigned shadow_on(unsigned side, Cell cell, double length) const {
    return static_cast<unsigned>(records_->beats(grid_.node_of(cell + directions[side]),
                                                 origin_.cost + (length + 1) * origin_.rate))
           << side;
  }

  /// Goes in one direction, and casts rays in two others from each cell. A wary sweep is short, and ends
  /// where a cheaper one has been. It casts no ray while a cheaper path can run beside it: that side is
  /// `shadowed`.
  template <Diagonal rule, unsigned onward, unsigned one_side, unsigned other_side>
  [[gnu::always_inline]] inline Arc* sweep(Arc* next, Cell cell, unsigned turns, unsigned shadowed) {
    constexpr unsigned sides = 1U << one_side | 1U << other_side;
    constexpr int longest_wary_sweep = 24;
    constexpr std::uint64_t most_rays = 512; // So that no step of a search in slices is long.
    const std::uint64_t last_ray = rays_ + most_rays;
    double length = 0;
    for (int steps = 1; (turns >> onward & 1U) != 0; ++steps) {
      if (next + spare_arcs > arcs_.data() + arcs_.size()) next = make_room(next);
      cell = cell + directions[onward];
      length += onward < 4 ? 1 : cells_.diagonal_cost();
      const unsigned around = layer_->rows.around(cell.x, cell.y);
      turns = turns_.after(onward, around);
      if ((turns & ~(sides | 1U << onward)) != 0 || goal_.contains(cell) || ground_.is_border(cell) ||
          (wary_ && steps == longest_wary_sweep) || rays_ > last_ray)
        return write(next, cell, length) + 1;
      if (wary_) {
        ++rays_;
        if (!records_->pass(grid_.node_of(cell), origin_.node, origin_.cost + length * origin_.rate)) break;
        shadowed &=
            turns & (is_open_beside<onward, one_side>(around) | is_open_beside<onward, other_side>(around));
        if ((turns & sides & ~shadowed) == 0) continue;
        if ((turns & ~shadowed & 1U << one_side) != 0) shadowed |= shadow_on(one_side, cell, length);
        if ((turns & ~shadowed & 1U << other_side) != 0) shadowed |= shadow_on(other_side, cell, length);
      }
      next = cast<rule, one_side>(next, cell, turns & ~shadowed, length);
      next = cast<rule, other_side>(next, cell, turns & ~shadowed, length);
    }
    return next;
  }

  /// The side's bit if a diagonal step beside the one just taken would cut no corner.
  template <unsigned onward, unsigned side>
  static constexpr unsigned is_open_beside(unsigned around) {
    constexpr Cell corner = onward < 4 ? directions[side] : directions[side] * 2 - directions[onward];
    return (around >> static_cast<unsigned>(4 + corner.x + 3 * corner.y) & 1U) << side;
  }

  template <Diagonal rule, unsigned direction>
  [[gnu::always_inline]] inline Arc* cast(Arc* next, Cell cell, unsigned turns, double length) {
    if ((turns >> direction & 1U) == 0) return next;
    constexpr bool along_row = direction % 2 == 0;
    const BitPlane& plane = along_row ? layer_->rows : layer_->columns;
    const Stride stride = stride_along<direction>(plane, cell, [&](int from, int line) {
      std::uint64_t turning = wall_ends<direction>(plane, from, line);
      if constexpr (rule == Diagonal::always) turning = direction < 2 ? turning >> 1U : turning << 1U;
      ++rays_;
      return turning | ground_.borders<along_row>(from, line) | goal_word<along_row>(from, line);
    });
    return write(next, cell + directions[direction] * stride.steps, length + stride.steps) +
           (stride.to_jump_point ? 1 : 0);
  }

  Arc* make_room(const Arc* next) {
    const std::ptrdiff_t written = next - arcs_.data();
    arcs_.resize(2 * arcs_.size());
    return arcs_.data() + written;
  }

  inline Arc* write(Arc* arc, Cell end, double length) const {
    arc->target = grid_.node_of(end);
    arc->cost = length * origin_.rate;
    return arc;
  }

  template <bool along_row>
  [[nodiscard, gnu::always_inline]] inline std::uint64_t goal_word(int from, int line) const {
    const CellRect goal = along_row ? goal_ : CellRect{goal_.y, goal_.x, goal_.height, goal_.width};
    if (static_cast<unsigned>(line - goal.y) >= static_cast<unsigned>(goal.height)) return 0;
    const auto below = [&](int position) {
      return (std::uint64_t{1} << std::clamp(position - from, 0, 63)) - 1;
    };
    return below(goal.x + goal.width) & ~below(goal.x);
  }

  const Grid& grid_;
  Cells cells_;
  EvenGround ground_;
  Turns turns_;
  NodeArray* records_ = nullptr;
  Origin origin_{};
  std::uint64_t version_ = 0;
  /// Each cell of a long border would sweep the ground beyond it anew, so sweeps then heed each other.
  bool wary_ = false;
  const GridLayer* layer_ = nullptr;
  Diagonal rule_ = Diagonal::both_free;
  CellRect goal_;
  /// As if no cell cost less than 1, and the most that those which do can save.
  DistanceBound plain_bound_;
  double savings_ = 0;
  OpenDistance open_;
  double after_cheap_cells_ = 0;
  /// A long one counts once for each word.
  std::uint64_t rays_ = 0;
  Vector<Arc> arcs_;
  Vector<NodeId> jump_points_;
};

/// Jumps where it can, and otherwise steps.
template <class Cells>
class JumpingContext final : public ChoosingContext {
public:
  template <class... Arguments>
  JumpingContext(const Grid& grid, Memory memory, const Arguments&... arguments)
      : grid_(grid), jumping_(grid, memory, arguments...), stepping_(grid, memory, arguments...) {}

private:
  SearchContext& choose(const Query& query) override {
    if (WeightedJumps<Cells>::suits(grid_, query)) return jumping_;
    return stepping_;
  }

  const Grid& grid_;
  KernelContext<WeightedJumps<Cells>> jumping_;
  KernelContext<Cells> stepping_;
};

} // namespace cairn
