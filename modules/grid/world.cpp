module cairn.grid;

import cairn.core;
import cairn.graph;
import cairn.std;

namespace cairn {

Result<> Grid::check_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= max_side) return {};
  return invalid_argument("a grid's sides must be from 1 to " + std::to_string(max_side) + " cells, not " +
                          std::to_string(width) + " by " + std::to_string(height));
}

Grid::Grid(int width, int height, Memory memory)
    : World({.kind = WorldKind::grid, .has_cells = true, .has_tags = true}, memory), width_(width),
      height_(height),
      reciprocal_width_((std::uint64_t{1} << reciprocal_bits) / static_cast<unsigned>(width) + 1),
      rows_(width, height, memory), columns_(height, width, memory), costs_(memory, 1), tags_(memory),
      priced_(memory), labels_(height, memory) {
  (void)set_blocked({0, 0, width, height}, false);
  apply_rules();
}

Result<> Grid::set_rules(GridRules rules) {
  constexpr double least = 1e-3;
  constexpr double most = 1e3;
  if (rules.diagonal > Diagonal::never) return invalid_argument("there is no such diagonal rule");
  if (!(rules.diagonal_cost >= least && rules.diagonal_cost <= most))
    return invalid_argument("the diagonal cost must be from " + number_text(least) + " to " +
                            number_text(most) + ", not " + number_text(rules.diagonal_cost));
  if (std::exchange(rules_, rules) != rules) apply_rules();
  return {};
}

void Grid::apply_rules() {
  for (unsigned around = 0; around < moves_.size(); ++around) {
    const auto free = [&](std::size_t direction) {
      return around >> static_cast<unsigned>(4 + directions[direction].x + 3 * directions[direction].y) & 1U;
    };
    const unsigned sides_needed = 2U - static_cast<unsigned>(rules_.diagonal);
    unsigned moves = 0;
    for (std::size_t straight = 0; straight < 4; ++straight) {
      moves |= free(straight) << straight;
      if (rules_.diagonal != Diagonal::never && free(straight) + free((straight + 1) % 4) >= sides_needed)
        moves |= free(4 + straight) << (4 + straight);
    }
    moves_[around] = static_cast<std::uint8_t>(moves);
  }
  advance_version();
  forget_changes();
  labels_.update(rows_, {}, rules_.diagonal == Diagonal::always, false, true);
  labels_.relabel();
}

template <class IsBlocked>
void Grid::overwrite(CellRect area, IsBlocked is_blocked) {
  std::size_t opened = 0;
  std::size_t blocked = 0;
  std::size_t index = 0;
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      const bool free = !is_blocked(index++);
      if (rows_.test(x, y) == free) continue;
      rows_.assign(x, y, free);
      columns_.assign(y, x, free);
      ++(free ? opened : blocked);
    }
  }
  if (opened + blocked == 0) return;
  free_count_ += opened - blocked;
  labels_.update(rows_, area, rules_.diagonal == Diagonal::always, opened > 0, blocked > 0);
  if (blocked > 0 && area.height == height_ && area.width == width_) labels_.relabel();
  finish_edit(area, {.cheaper = opened > 0, .dearer = blocked > 0});
}

Result<> Grid::set_blocked(CellRect area, bool blocked) {
  if (Result<> verdict = check_area(area); !verdict) return verdict;
  overwrite(area, [&](std::size_t /*index*/) { return blocked; });
  return {};
}

Result<> Grid::set_cells(CellRect area, std::span<const std::uint8_t> blocked) {
  if (Result<> verdict = check_area(area); !verdict) return verdict;
  const std::size_t count = static_cast<std::size_t>(area.width) * static_cast<std::size_t>(area.height);
  if (blocked.size() != count)
    return invalid_argument("the area has " + std::to_string(count) + " cells, but " +
                            std::to_string(blocked.size()) + " were given");
  overwrite(area, [&](std::size_t index) { return blocked[index] != 0; });
  return {};
}

Result<> Grid::set_cost(CellRect area, double cost) {
  if (Result<> verdict = check_area(area); !verdict) return verdict;
  if (Result<> verdict = check_cost(cost); !verdict) return verdict;
  if (cost != 1) costs_.grow(cell_count());
  Change::Effect effect;
  for (int y = area.y; y < area.y + area.height && !costs_.empty(); ++y) {
    for (NodeId node = node_of({area.x, y}); node < node_of({area.x + area.width, y}); ++node) {
      const double before = costs_[node];
      if (before == cost) continue;
      if (before != 1) priced_.remove({no_node, false, before}, 1);
      if (cost != 1) priced_.add({no_node, false, cost}, 1);
      effect.include(before, costs_.edit(node) = cost);
    }
  }
  finish_edit(area, effect);
  return {};
}

Result<> Grid::set_tags(CellRect area, Tags tags) {
  if (Result<> verdict = check_area(area); !verdict) return verdict;
  if (tags != 0) tags_.grow(cell_count());
  Change::Effect effect;
  for (int y = area.y; y < area.y + area.height && !tags_.empty(); ++y)
    for (NodeId node = node_of({area.x, y}); node < node_of({area.x + area.width, y}); ++node)
      if (tags_[node] != tags) effect.include_tags(std::exchange(tags_.edit(node), tags), tags);
  note_tags(tags);
  finish_edit(area, effect);
  return {};
}

unsigned Grid::filtered_moves(Cell cell, const Filter& filter) const {
  unsigned around = 0;
  for (int place = 0; place < 9; ++place)
    if (is_free(cell + Cell{place % 3 - 1, place / 3 - 1}, &filter))
      around |= 1U << static_cast<unsigned>(place);
  return moves_[around];
}

double Grid::cost_via(std::span<const NodeId> nodes, const Filter* filter) const {
  double straight = 0;
  double diagonal = 0;
  for (std::size_t at = 1; at < nodes.size(); ++at) {
    const Cell from = cell_of(nodes[at - 1]);
    const auto direction = static_cast<unsigned>(
        std::find(directions.begin(), directions.end(), cell_of(nodes[at]) - from) - directions.begin());
    if ((moves_from(from, filter) >> direction & 1U) == 0) return infinity;
    (direction < 4 ? straight : diagonal) += cost_of(nodes[at], filter);
  }
  return straight + diagonal * rules_.diagonal_cost;
}

Result<> Grid::check_area(CellRect area) const {
  if (contains({area.x, area.y}) && area.width >= 1 && area.height >= 1 && area.width <= width_ - area.x &&
      area.height <= height_ - area.y)
    return {};
  return invalid_argument("the area of " + std::to_string(area.width) + " by " + std::to_string(area.height) +
                          " cells at " + std::to_string(area.x) + "," + std::to_string(area.y) +
                          " is not inside the grid of " + std::to_string(width_) + " by " +
                          std::to_string(height_));
}

/// A cell also bears on the diagonal moves beside it, so the area is grown by one.
void Grid::finish_edit(CellRect area, Change::Effect effect) {
  if (!effect.any()) return;
  advance_version();
  const Cell low{std::max(area.x - 1, 0), std::max(area.y - 1, 0)};
  const Cell high{std::min(area.x + area.width, width_ - 1), std::min(area.y + area.height, height_ - 1)};
  record(Change::of_region({centre_of(low), centre_of(high)}, effect));
}

bool Grid::list_nodes(const Change& change, Vector<NodeBlock>& nodes) const {
  const Vec3 size = change.region.high - change.region.low + Vec3{1, 1};
  nodes.push_back({node_of({static_cast<int>(change.region.low.x), static_cast<int>(change.region.low.y)}),
                   static_cast<std::uint32_t>(size.x * size.y), static_cast<std::uint32_t>(size.x),
                   static_cast<std::uint32_t>(width_)});
  return true;
}

} // namespace cairn
