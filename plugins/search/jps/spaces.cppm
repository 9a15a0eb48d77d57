/// Jump points as the kernel sees them.
module;
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>

export module cairn.jumps:spaces;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.kernel;
import cairn.search;
import :boxes;
import :scan;
import :table;

export namespace cairn {

/// The way between two cells that takes its diagonal steps first.
struct Leg {
  inline explicit Leg(Cell offset) {
    const Cell size{std::abs(offset.x), std::abs(offset.y)};
    diagonal = {offset.x < 0 ? -1 : 1, offset.y < 0 ? -1 : 1};
    straight = size.x > size.y ? (offset.x < 0 ? 2U : 0U) : (offset.y < 0 ? 3U : 1U);
    diagonal_steps = std::min(size.x, size.y);
    straight_steps = std::abs(size.x - size.y);
  }

  Cell diagonal;
  unsigned straight;
  int diagonal_steps;
  int straight_steps;
};

/// What is the same whether jumps are scanned or looked up: the goal, and the path's cells. A path finishes
/// from any jump point whose leg to the goal is free.
class JumpEnds {
public:
  JumpEnds(const World& world, Memory memory) : grid_(static_cast<const Grid&>(world)), arcs_(memory), turning_points_(memory) {}

  [[nodiscard]] inline double typical_step() const { return 32; }
  [[nodiscard]] inline double direct_cost() const { return direct_cost_; }
  inline void glimpse(NodeId /*node*/) const {}
  inline std::uint32_t tie(NodeId node) { return ties_(node); }

protected:
  inline void aim_ends(const Query& query) {
    start_ = grid_.cell_of(query.start.node);
    goal_ = grid_.cell_of(query.goal.node);
    if (grid_.rules().diagonal_cost != true_diagonal_) {
      true_diagonal_ = grid_.rules().diagonal_cost;
      diagonal_ = grid_.rules().summable_diagonal_cost();
      open_distance_ = OpenDistance(Diagonal::both_free, diagonal_);
    }
    run_ups_ = {free_before(grid_.rows(), goal_.x, goal_.y), free_before(grid_.columns(), goal_.y, goal_.x),
                grid_.rows().find(false, goal_.x, grid_.width(), goal_.y) - goal_.x - 1,
                grid_.columns().find(false, goal_.y, grid_.height(), goal_.x) - goal_.y - 1};
    longest_run_up_ = std::max({run_ups_[0], run_ups_[1], run_ups_[2], run_ups_[3]});
    direct_cost_ = cost_of_last_leg(start_);
    ties_.restart();
  }

  [[nodiscard, gnu::always_inline]] inline double cost_of_last_leg(Cell cell) const {
    const Cell offset = goal_ - cell;
    return std::abs(std::abs(offset.x) - std::abs(offset.y)) > longest_run_up_ ? infinity : walk_last_leg(cell);
  }

  /// Replaces the path's jump points, whose cells `cell_of` gives, with every cell from start to goal.
  template <class CellOf>
  void fill_in(Path& path, CellOf cell_of) {
    turning_points_.clear();
    for (const NodeId node : path.nodes) turning_points_.push_back(cell_of(node));
    turning_points_.push_back(goal_);
    int diagonal_steps = 0;
    int straight_steps = 0;
    for_each_leg([&](const Leg& leg) {
      diagonal_steps += leg.diagonal_steps;
      straight_steps += leg.straight_steps;
    });
    path.cost = straight_steps + diagonal_steps * true_diagonal_;

    // Whole blocks are written, whatever a run's length, which spares most branches.
    constexpr int block = 16;
    const auto count = static_cast<std::size_t>(1 + diagonal_steps + straight_steps);
    path.nodes.resize(count + block);
    NodeId* next = path.nodes.data();
    NodeId node = grid_.node_of(start_);
    const auto run = [&](Cell direction, int steps) {
      const NodeId step = grid_.node_of(direction);
      int done = 0;
      do {
        for (int at = done; at < done + block; ++at) next[at] = node + static_cast<NodeId>(at) * step;
        done += block;
      } while (done < steps);
      next += steps;
      node += static_cast<NodeId>(steps) * step;
    };
    for_each_leg([&](const Leg& leg) {
      run(leg.diagonal, leg.diagonal_steps);
      run(directions[leg.straight], leg.straight_steps);
    });
    *next = node;
    path.nodes.resize(count);
  }

  const Grid& grid_;
  Cell start_;
  Cell goal_;
  double diagonal_ = 0;
  OpenDistance open_distance_;
  Vector<Arc> arcs_;

private:
  static inline int free_before(const BitPlane& plane, int position, int line) {
    constexpr int bits = BitPlane::word_bits;
    for (int count = 0;; count += bits)
      if (const int free = std::countl_one(plane.word(position - count - bits, line) << (64U - bits)); free < bits) return count + free;
  }

  [[nodiscard]] inline double walk_last_leg(Cell cell) const {
    const Leg leg(goal_ - cell);
    if (leg.straight_steps > run_ups_[leg.straight]) return infinity;
    const BitPlane& rows = grid_.rows();
    for (int step = 0; step < leg.diagonal_steps; ++step, cell = cell + leg.diagonal) {
      const int left = std::min(cell.x, cell.x + leg.diagonal.x);
      if ((rows.word(left, cell.y) & rows.word(left, cell.y + leg.diagonal.y) & 3U) != 3) return infinity;
    }
    return leg.diagonal_steps * diagonal_ + leg.straight_steps;
  }

  template <class Visit>
  inline void for_each_leg(Visit visit) const {
    Cell from = start_;
    for (const Cell to : turning_points_) {
      visit(Leg(to - from));
      from = to;
    }
  }

  double true_diagonal_ = 0;
  /// For each straight direction, how many free cells lead up to the goal.
  std::array<int, 4> run_ups_{};
  int longest_run_up_ = 0;
  double direct_cost_ = infinity;
  TieBreaker ties_{true};
  Vector<Cell> turning_points_;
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
  void finish_route(Path& path) { fill_in(path, [&](NodeId node) { return grid_.cell_of(node); }); }

  inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    const Cell cell = grid_.cell_of(node);
    const unsigned turns = record.parent == no_node ? all_directions : turns_after(grid_, cell, Leg(cell - grid_.cell_of(record.parent)).straight);
    // Each ray is written, and then kept or not, since whether it found a jump point is unpredictable.
    arcs_.resize(8 * static_cast<std::size_t>(std::min(grid_.width(), grid_.height())) + 8);
    Arc* next = arcs_.data();
    scan_from(grid_, cell, turns, [&](const Ray& ray) {
      *next = {grid_.node_of(ray.end), false, ray.diagonal_steps * diagonal_ + ray.stride.steps};
      next += ray.stride.to_jump_point ? 1 : 0;
    });
    return {arcs_.data(), next};
  }

  [[nodiscard]] inline double estimate(NodeId node) const { return open_distance_(grid_.cell_of(node) - goal_); }
  [[nodiscard]] inline double finish_cost(NodeId node) const { return cost_of_last_leg(grid_.cell_of(node)); }
  inline void expect(NodeId /*node*/) const {}

private:
  Gate seed_;
};

/// JPS+: jumps come from the table. A node is a corner; with goal bounds it is a landing, so that a corner
/// reached from one side cannot hide the turn that a path from another side needs.
template <bool bounded>
class TabledJumps : public JumpEnds, private SearchTrace {
public:
  TabledJumps(const World& world, Memory memory, const JumpTable& table, const LandingLists<BoundedJump>& bounded_jumps)
      : JumpEnds(world, memory), table_(table), bounded_jumps_(bounded_jumps), seeds_(memory) {}

  void aim(const Query& query) {
    aim_ends(query);
    goal_box_ = CellBox::around(goal_);
    seeds_.clear();
    if (direct_cost() < infinity) return;
    scan_from(grid_, start_, all_directions, [&](const Ray& ray) {
      if (!ray.stride.to_jump_point) return;
      const Jump jump = table_.jump_along(ray);
      if (leads_on(jump.landing)) seeds_.push_back({node_of(jump.landing), jump.cost(diagonal_)});
    });
  }

  [[nodiscard]] inline std::size_t id_limit() const { return bounded ? table_.landing_count() : table_.corner_count(); }
  [[nodiscard]] inline std::span<const Gate> seeds() const { return seeds_; }
  void finish_route(Path& path) { fill_in(path, [&](NodeId node) { return cell_of(node); }); }

  SearchTrace* translate(SearchTrace* trace) {
    trace_ = trace;
    return this;
  }

  [[gnu::always_inline]] inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    if constexpr (bounded) {
      return arcs_of(bounded_jumps_[node]);
    } else {
      const Cell from = record.parent == no_node ? start_ : cell_of(record.parent);
      return arcs_of(table_.jumps()[landing_at(node, Leg(cell_of(node) - from).straight)]);
    }
  }

  [[nodiscard]] inline double estimate(NodeId node) const { return open_distance_(cell_of(node) - goal_); }
  [[nodiscard]] inline double finish_cost(NodeId node) const { return cost_of_last_leg(cell_of(node)); }
  inline void expect(NodeId /*node*/) const {}

private:
  static constexpr NodeId node_of(Landing landing) { return bounded ? landing : corner_of(landing); }
  [[nodiscard]] inline Cell cell_of(NodeId node) const { return table_.corner(bounded ? corner_of(node) : node); }

  [[nodiscard]] inline bool leads_on(Landing landing) const {
    if constexpr (!bounded) return true;
    unsigned useful = 0;
    for (const BoundedJump& next : bounded_jumps_[landing]) useful |= next.goals.holds(goal_box_) ? 1U : 0U;
    return useful != 0 || finish_cost(landing) < infinity;
  }

  template <class Entry>
  [[gnu::always_inline]] inline std::span<const Arc> arcs_of(std::span<const Entry> entries) {
    if (arcs_.size() < entries.size()) arcs_.resize(2 * entries.size());
    Arc* next = arcs_.data();
    for (const Entry& entry : entries) {
      if constexpr (bounded) {
        *next = {entry.jump.landing, false, entry.jump.cost(diagonal_)};
        next += entry.goals.holds(goal_box_) ? 1 : 0;
      } else {
        *next++ = {corner_of(entry.landing), false, entry.cost(diagonal_)};
      }
    }
    return {arcs_.data(), next};
  }

  /// A trace hears of cells.
  [[nodiscard]] NodeId traced(NodeId node) const { return node == no_node ? no_node : grid_.node_of(cell_of(node)); }
  void opened(NodeId node, NodeId parent, double cost) override { trace_->opened(traced(node), traced(parent), cost); }
  void improved(NodeId node, NodeId parent, double cost) override { trace_->improved(traced(node), traced(parent), cost); }
  void closed(NodeId node, double cost) override { trace_->closed(traced(node), cost); }

  const JumpTable& table_;
  const LandingLists<BoundedJump>& bounded_jumps_;
  CellBox goal_box_;
  Vector<Gate> seeds_;
  SearchTrace* trace_ = nullptr;
};

} // namespace cairn
