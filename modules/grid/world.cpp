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
      links_(width, height, memory), ground_(width, height, links_, memory), layers_(memory),
      costs_(memory, 1), tags_(memory), priced_(memory), cost_borders_(width, height, memory),
      tag_borders_(width, height, memory) {
  Budget unlimited;
  ground_.rows.take_memory(ground_.building.resume(unlimited));
  ground_.columns.take_memory(ground_.building);
  ground_.rows_built = GridLayer::all_rows;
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
  for (unsigned around = 0; around < moves_.size(); ++around)
    moves_[around] = static_cast<std::uint8_t>(moves_among(around, rules_.diagonal));
  advance_version();
  forget_changes();
  walls_version_ = cheapened_version_ = version();
  for_each_layer([&](GridLayer& layer) {
    if (layer.rows_built == 0) return;
    layer.labels.update(layer.rows, {}, rules_.diagonal == Diagonal::always, false, true);
    layer.labels.relabel();
  });
}

template <class WordAt>
void Grid::overwrite(CellRect area, WordAt word_at) {
  const Change::Effect effect = ground_.overwrite(area, rules_.diagonal == Diagonal::always, word_at);
  if (!effect.any()) return;
  if (effect.dearer && area.height == height_ && area.width == width_) ground_.labels.relabel();
  update_layers(area);
  finish_edit(area, effect);
  walls_version_ = version();
  if (effect.cheaper) cheapened_version_ = version();
}

Result<> Grid::set_blocked(CellRect area, bool blocked) {
  if (Result<> verdict = check_area(area); !verdict) return verdict;
  overwrite(area, [&](Cell /*first*/) { return blocked ? 0 : ~std::uint64_t{0}; });
  return {};
}

Result<> Grid::set_cells(CellRect area, std::span<const std::uint8_t> blocked) {
  if (Result<> verdict = check_area(area); !verdict) return verdict;
  const std::size_t count = static_cast<std::size_t>(area.width) * static_cast<std::size_t>(area.height);
  if (blocked.size() != count)
    return invalid_argument("the area has " + std::to_string(count) + " cells, but " +
                            std::to_string(blocked.size()) + " were given");
  std::size_t index = 0;
  overwrite(area, [&](Cell first) {
    std::uint64_t free = 0;
    for (int at = 0; at < std::min(GridLayer::span, area.x + area.width - first.x); ++at)
      free |= static_cast<std::uint64_t>(blocked[index++] == 0) << at;
    return free;
  });
  return {};
}

Result<> Grid::set_cost(CellRect area, double cost) {
  if (Result<> verdict = check_area(area); !verdict) return verdict;
  if (Result<> verdict = check_cost(cost); !verdict) return verdict;
  if (cost != 1) costs_.grow(cell_count());
  if (cost < 1) {
    if (savings_ == 0) cheap_bounds_ = {};
    cheap_bounds_.include(centre_of({area.x, area.y}));
    cheap_bounds_.include(centre_of({area.x + area.width - 1, area.y + area.height - 1}));
  }
  Change::Effect effect;
  for (int y = area.y; y < area.y + area.height && !costs_.empty(); ++y) {
    for (NodeId node = node_of({area.x, y}); node < node_of({area.x + area.width, y}); ++node) {
      const double before = costs_[node];
      if (before == cost) continue;
      count_cost(before, -1);
      count_cost(cost, 1);
      effect.include(before, costs_.edit(node) = cost);
    }
  }
  if (effect.any()) mark_cost_borders(area);
  finish_edit(area, effect);
  if (effect.cheaper) cheapened_version_ = version();
  return {};
}

void Grid::count_cost(double cost, int change) {
  if (cost == 1) return;
  change > 0 ? priced_.add({no_node, false, cost}, 1) : priced_.remove({no_node, false, cost}, 1);
  if (cost < 1) savings_ += change * static_cast<std::int64_t>(std::ceil((1 - cost) * saving_parts));
}

template <class ValueOf, class IsSpecial>
void Grid::mark_borders(CellMarks& marks, CellRect edited, ValueOf value_of, IsSpecial is_special) {
  const CellRect area = cells_in({centre_of({edited.x - 1, edited.y - 1}),
                                  centre_of({edited.x + edited.width, edited.y + edited.height})});
  for (Cell cell{0, area.y}; cell.y < area.y + area.height; ++cell.y) {
    for (cell.x = area.x; cell.x < area.x + area.width; ++cell.x) {
      const auto own = value_of(node_of(cell));
      const auto differs = [&](Cell step) {
        return contains(cell + step) && value_of(node_of(cell + step)) != own;
      };
      marks.assign(cell, is_special(cell) || std::any_of(directions.begin(), directions.end(), differs));
    }
  }
}

void Grid::mark_cost_borders(CellRect edited) {
  mark_borders(
      cost_borders_, edited, [&](NodeId node) { return cost_of(node); },
      [&](Cell cell) { return cost_of(node_of(cell)) == 0 || links_.any_at(cell); });
}

Result<> Grid::set_tags(CellRect area, Tags tags) {
  if (Result<> verdict = check_area(area); !verdict) return verdict;
  if (tags != 0) tags_.grow(cell_count());
  Change::Effect effect;
  for (int y = area.y; y < area.y + area.height && !tags_.empty(); ++y)
    for (NodeId node = node_of({area.x, y}); node < node_of({area.x + area.width, y}); ++node)
      if (tags_[node] != tags) effect.include_tags(std::exchange(tags_.edit(node), tags), tags);
  note_tags(tags);
  if (!effect.any()) return {};
  mark_borders(
      tag_borders_, area, [&](NodeId node) { return tags_[node]; }, [](Cell /*cell*/) { return false; });
  update_layers(area);
  finish_edit(area, effect);
  return {};
}

double Grid::move_cost(Cell from, Cell to, const Filter* filter) const {
  const unsigned direction = direction_of(to - from);
  if ((moves_from(from, filter) >> direction & 1U) == 0) return infinity;
  return (direction < 4 ? 1 : rules_.diagonal_cost) * cost_of(node_of(to), filter);
}

double Grid::cost_via(std::span<const NodeId> nodes, const Filter* filter) const {
  double straight = 0;
  double diagonal = 0;
  for (std::size_t at = 1; at < nodes.size(); ++at) {
    const Cell from = cell_of(nodes[at - 1]);
    const Cell to = cell_of(nodes[at]);
    if (links_.any_at(from) && link_between(nodes[at - 1], nodes[at], filter) != 0) {
      straight += cheapest_link(from, to, filter).cost;
      continue;
    }
    const unsigned direction = direction_of(to - from);
    if ((moves_from(from, filter) >> direction & 1U) == 0) return infinity;
    (direction < 4 ? straight : diagonal) += cost_of(nodes[at], filter);
  }
  return straight + diagonal * rules_.diagonal_cost;
}

/// Moves are allowed both ways or not at all, and cost by the cell that is entered.
void Grid::write_arcs(NodeId node, bool backward, const Filter* filter, double diagonal_cost,
                      Vector<Arc>& arcs) const {
  const Cell cell = cell_of(node);
  unsigned moves = moves_from(cell, filter);
  arcs.resize(static_cast<unsigned>(std::popcount(moves)));
  for (Arc* arc = arcs.data(); moves != 0; moves &= moves - 1, ++arc) {
    const auto direction = static_cast<unsigned>(std::countr_zero(moves));
    arc->target = node + node_of(directions[direction]);
    arc->cost = (direction < 4 ? 1 : diagonal_cost) * cost_of(backward ? node : arc->target, filter);
  }
  links_.for_each_at(cell, backward, [&](LinkId /*id*/, const GridLink& link, Cell far_end) {
    if (const double cost = price(filter, link.plain_cost(), link.tags);
        cost < infinity && is_free(far_end, filter))
      arcs.emplace_back(node_of(far_end), false, cost);
  });
}

CellRect Grid::cells_in(const Box& box) const {
  const auto first = [](double low, int side) {
    return static_cast<int>(std::clamp<double>(std::ceil(low), 0, side));
  };
  const auto end = [](double high, int side) {
    return static_cast<int>(std::clamp<double>(std::floor(high) + 1, 0, side));
  };
  const Cell low{first(box.low.x, width_), first(box.low.y, height_)};
  return {low.x, low.y, std::max(end(box.high.x, width_) - low.x, 0),
          std::max(end(box.high.y, height_) - low.y, 0)};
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
  if (change.kind == Change::Kind::arc) {
    nodes.insert(nodes.end(), {{change.from}, {change.to}});
    return true;
  }
  const CellRect area = cells_in(change.region);
  nodes.push_back({node_of({area.x, area.y}), static_cast<std::uint32_t>(area.width * area.height),
                   static_cast<std::uint32_t>(area.width), static_cast<std::uint32_t>(width_)});
  links_.for_each_in(area, [&](LinkId /*id*/, const GridLink& link) {
    nodes.insert(nodes.end(), {{node_of(link.from)}, {node_of(link.to)}});
  });
  return true;
}

} // namespace cairn
