module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

constexpr std::size_t left_chain = 0;
constexpr std::size_t right_chain = 1;

/// Twice the signed area, which is positive for a turn to the left.
constexpr std::int64_t turn_of(Cell a, Cell b, Cell c) {
  return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{b.y - a.y} * (c.x - a.x);
}

/// A corner that the line goes straight on from is dropped.
void append_corner(Cell halves, Vector<Vec3>& taut) {
  const auto in_halves = [](Vec3 point) {
    return Cell{static_cast<int>(2 * point.x), static_cast<int>(2 * point.y)};
  };
  if (taut.size() > 1 && turn_of(in_halves(taut[taut.size() - 2]), in_halves(taut.back()), halves) == 0)
    taut.pop_back();
  taut.push_back(centre_of(halves) / 2);
}

} // namespace

bool TautString::pull(std::span<const NodeId> nodes, Vector<Vec3>& taut, const Filter* filter, Budget& budget,
                      bool keep_clear) {
  constexpr std::size_t block = 32;
  const Cell start = grid_.cell_of(nodes.front());
  stages_.resume(budget).once([&] {
    const bool only_walls = filter == nullptr && !grid_.has_costs() && grid_.is_free(start);
    extent_ = only_walls ? std::nullopt : std::optional(Extent{});
    corridor_.clear();
    for (Vector<Cell>& chain : chains_) chain.clear();
    firsts_ = {};
    apex_ = start * 2;
    taut.assign(1, centre_of(start));
  });
  stages_.sweep(extent_ ? nodes.size() : 0, 8, [&](std::size_t at) { measure(nodes[at], at > 0, filter); })
      .repeat([&] { return (nodes.size() + block - 1) / block; },
              [&](std::size_t index) {
                const std::span<const NodeId> rest = nodes.subspan(index * block);
                return extend_corridor(rest.first(std::min(block, rest.size())), start, filter);
              });
  stages_
      .sweep(corridor_.size(), 4,
             [&](std::size_t index) {
               if (keep_clear)
                 cross_run(index, start, grid_.cell_of(nodes.back()), taut);
               else if (index > 0)
                 pass_portal(index, taut);
             })
      .once([&] {
        if (nodes.size() > 1 && !keep_clear) pin(grid_.cell_of(nodes.back()) * 2, taut);
      });
  return stages_.done();
}

void TautString::measure(NodeId node, bool is_entered, const Filter* filter) {
  const Cell cell = grid_.cell_of(node);
  const std::array<int, 3> along{cell.x, cell.x + cell.y, cell.x - cell.y};
  if (is_entered) extent_->dearest = std::max(extent_->dearest, grid_.cost_of(node, filter));
  for (std::size_t axis = 0; axis < along.size(); ++axis) {
    Range& range = extent_->ranges[axis];
    range = {std::min(range.low, along[axis]), std::max(range.high, along[axis])};
  }
}

TautString::Run TautString::run_at(Cell cell, Cell start, const Filter* filter) const {
  const BitPlane& rows = grid_.rows();
  if (!extent_)
    return {cell.y, cell.x - rows.count_before(cell.x, cell.y),
            rows.find(false, cell.x, grid_.width(), cell.y) - 1};
  const auto is_open = [&](Cell beside) {
    return beside == start || (grid_.is_free(beside, filter) &&
                               grid_.cost_of(grid_.node_of(beside), filter) <= extent_->dearest);
  };
  const std::array<Range, 3>& ranges = extent_->ranges;
  const int low = std::max({ranges[0].low, ranges[1].low - cell.y, ranges[2].low + cell.y});
  const int high = std::min({ranges[0].high, ranges[1].high - cell.y, ranges[2].high + cell.y});
  Run run{cell.y, cell.x, cell.x};
  while (run.left >= low && is_open({run.left - 1, cell.y})) --run.left;
  while (run.right <= high && is_open({run.right + 1, cell.y})) ++run.right;
  return run;
}

/// A step back into the run before undoes the step out of it. Returns its work.
std::uint64_t TautString::extend_corridor(std::span<const NodeId> nodes, Cell start, const Filter* filter) {
  std::uint64_t scanned = 0;
  for (const NodeId node : nodes) {
    const Cell cell = grid_.cell_of(node);
    if (!corridor_.empty() && corridor_.back().y == cell.y) continue;
    if (corridor_.size() > 1) {
      const Run& before = corridor_[corridor_.size() - 2];
      if (before.y == cell.y && before.left <= cell.x && cell.x <= before.right) {
        corridor_.pop_back();
        continue;
      }
    }
    const Run& run = corridor_.emplace_back(run_at(cell, start, filter));
    scanned += static_cast<unsigned>(run.right - run.left);
  }
  return nodes.size() / 8 + scanned / (extent_ ? 24 : 2048);
}

/// Into the run at `index`.
void TautString::pass_portal(std::size_t index, Vector<Vec3>& taut) {
  const auto opening = [](const Run& a, const Run& b) {
    return Range{2 * std::max(a.left, b.left) - 1, 2 * std::min(a.right, b.right) + 1};
  };
  const Run& from = corridor_[index - 1];
  const Run& to = corridor_[index];
  const Range portal = opening(from, to);
  const int y = from.y + to.y;
  const bool rising = to.y > from.y;
  std::size_t first = left_chain;
  if (index > 1 && corridor_[index - 2].y == to.y) {
    // It turns back, so both portals lie in one line. A corner across the run keeps the funnel open.
    const Range entry = opening(corridor_[index - 2], from);
    const bool eastward = portal.low >= entry.high;
    first = eastward == rising ? left_chain : right_chain;
    add(first ^ 1U, {eastward ? entry.high : entry.low, 3 * from.y - to.y}, taut);
  }
  if (portal.low == portal.high) return pin({portal.low, y}, taut);
  for (const std::size_t side : {first, first ^ 1U})
    add(side, {(side == left_chain) == rising ? portal.low : portal.high, y}, taut);
}

/// Half a cell inside the corridor, a run is a line. One comes onto it and leaves it within the columns that
/// it shares with the runs beside it.
void TautString::cross_run(std::size_t index, Cell start, Cell end, Vector<Vec3>& taut) {
  const Run& run = corridor_[index];
  const auto shared_with = [&](const Run& other) {
    return Range{std::clamp(other.left, run.left, run.right), std::clamp(other.right, run.left, run.right)};
  };
  const bool is_last = index + 1 == corridor_.size();
  const Range in = index == 0 ? Range{start.x, start.x} : shared_with(corridor_[index - 1]);
  const Range out = is_last ? Range{end.x, end.x} : shared_with(corridor_[index + 1]);
  const Range both{std::max(in.low, out.low), std::min(in.high, out.high)};
  if (both.low < both.high && corridor_[index - 1].y != corridor_[index + 1].y) {
    const bool rising = corridor_[index + 1].y > run.y;
    for (const std::size_t side : {left_chain, right_chain})
      add(side, Cell{(side == left_chain) == rising ? both.low : both.high, run.y} * 2, taut);
    return;
  }
  const int onto = std::clamp(out.low, in.low, in.high);
  for (const int x : {onto, std::clamp(onto, out.low, out.high)})
    if (const Cell point = Cell{x, run.y} * 2; point != apex_) pin(point, taut);
}

void TautString::add(std::size_t side, Cell corner, Vector<Vec3>& taut) {
  const std::int64_t outward = side == left_chain ? 1 : -1;
  Vector<Cell>& own = chains_[side];
  for (; own.size() > firsts_[side]; own.pop_back()) {
    const Cell before = own.size() - 1 > firsts_[side] ? own[own.size() - 2] : apex_;
    if (outward * turn_of(before, own.back(), corner) > 0) return own.push_back(corner);
  }
  const Vector<Cell>& other = chains_[side ^ 1U];
  for (std::size_t& first = firsts_[side ^ 1U];
       first < other.size() && outward * turn_of(apex_, other[first], corner) < 0; ++first)
    append_corner(apex_ = other[first], taut);
  own.push_back(corner);
}

/// The line passes through this very point.
void TautString::pin(Cell point, Vector<Vec3>& taut) {
  add(left_chain, point, taut);
  for (const Cell corner : std::span(chains_[left_chain]).subspan(firsts_[left_chain]))
    append_corner(corner, taut);
  apex_ = point;
  for (Vector<Cell>& chain : chains_) chain.clear();
  firsts_ = {};
}

/// A stretch is as many moves as keep going the same way along one axis. Neighbouring moves in it are swapped
/// for as long as that brings a cell nearer to the line between its ends.
bool Zigzags::narrow(const Grid& grid, std::span<NodeId> nodes, const Filter* filter, Budget& budget) {
  if (grid.rules().diagonal_cost >= 1 || grid.rules().diagonal == Diagonal::never) return true;
  const auto cell = [&](std::size_t at) { return grid.cell_of(nodes[at]); };
  const auto end_along = [&](int Cell::* axis) {
    const auto step = [&](std::size_t at) { return (cell(at + 1) - cell(at)).*axis; };
    std::size_t end = first_ + 1;
    while (end + 1 < nodes.size() && step(first_) != 0 && step(end) == step(first_)) ++end;
    return end;
  };
  const auto offset = [&](Cell place) { return std::abs(turn_of(cell(first_), cell(last_), place)); };
  for (; at_ < last_ || last_ + 1 < nodes.size(); ++at_, budget.spend(1)) {
    if (budget.spent()) return false;
    if (at_ >= last_) {
      at_ = first_ = last_;
      last_ = std::max(end_along(&Cell::x), end_along(&Cell::y));
      continue;
    }
    const Cell other = cell(at_ - 1) + cell(at_ + 1) - cell(at_);
    if (offset(other) >= offset(cell(at_)) || !grid.is_free(other, filter)) continue;
    const std::array<NodeId, 3> swapped{nodes[at_ - 1], grid.node_of(other), nodes[at_ + 1]};
    if (grid.cost_via(swapped, filter) > grid.cost_via(nodes.subspan(at_ - 1, 3), filter)) continue;
    nodes[at_] = swapped[1];
    at_ -= std::min<std::size_t>(at_ - first_, 2);
  }
  return true;
}

void pull_taut(const Grid& grid, std::span<const NodeId> nodes, Vector<Vec3>& taut, const Filter* filter) {
  Budget unlimited;
  taut.clear();
  if (!nodes.empty()) TautString(grid).pull(nodes, taut, filter, unlimited);
}

void narrow_zigzags(const Grid& grid, std::span<NodeId> nodes, const Filter* filter) {
  Budget unlimited;
  Zigzags().narrow(grid, nodes, filter, unlimited);
}

} // namespace cairn
