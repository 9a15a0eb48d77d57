/// Breaks the ties of a flood on a grid whose diagonal cost lets ways of different lengths cost the same.
export module cairn.floods.straightest;

import cairn.core;
import cairn.flood;
import cairn.grid;
import cairn.std;

export namespace cairn {

class StraightestWays {
public:
  StraightestWays(const Grid& grid, Memory memory) : grid_(grid), places_(memory), ways_(memory) {}

  void reset() { ways_.clear(); }

  /// Leads each cell by the shortest of its cheapest ways, and of those by the one that heads most for its
  /// seed. Returns whether it has ended.
  bool choose(std::span<Reached> reached, const FloodQuery& query, Budget& budget) {
    if (grid_.rules().costs_its_length() || grid_.rules().diagonal == Diagonal::never) return true;
    places_.grow(grid_.cell_count());
    ways_.reserve(reached.size());
    for (; ways_.size() < reached.size() && !budget.spent(); budget.spend(1)) {
      Reached& here = reached[ways_.size()];
      ways_.push_back(here.via == no_node ? Way{0, grid_.cell_of(here.node)}
                                          : lead(here, reached.first(ways_.size()), query));
      places_.edit(here.node) = static_cast<std::uint32_t>(ways_.size() - 1);
    }
    return ways_.size() == reached.size();
  }

private:
  struct Way {
    /// In units that add up exactly.
    std::int64_t length;
    Cell seed;
  };

  Way lead(Reached& here, std::span<const Reached> earlier, const FloodQuery& query) const {
    constexpr std::array<std::int64_t, 2> step_lengths{1'000'000'000, 1'414'213'562};
    const Cell cell = grid_.cell_of(here.node);
    const unsigned moves = grid_.moves_from(cell, query.filter);
    Way best{std::numeric_limits<std::int64_t>::max(), {}};
    double best_gap = infinity;
    NodeId via = here.via;
    for (std::size_t direction = 0; direction < directions.size(); ++direction) {
      const Cell beside = cell + directions[direction];
      const NodeId node = grid_.node_of(beside);
      // A flood may begin in a blocked cell, to which no move leads.
      if ((moves >> direction & 1U) == 0 && (node != here.via || !grid_.contains(beside))) continue;
      const std::uint32_t place = places_[node];
      if (place >= earlier.size() || earlier[place].node != node) continue;
      const double step = (direction < 4 ? 1 : grid_.rules().diagonal_cost) *
                          grid_.cost_of(query.backward ? node : here.node, query.filter);
      if (earlier[place].cost + step > here.cost * (1 + 1e-13)) continue;
      const Way way{ways_[place].length + step_lengths[direction / 4], ways_[place].seed};
      const double gap = squared_distance(centre_of(beside), centre_of(way.seed));
      if (way.length > best.length || (way.length == best.length && gap >= best_gap)) continue;
      best = way;
      best_gap = gap;
      via = node;
    }
    here.via = via;
    // After an edit, no way may be as cheap as the flood found.
    return best_gap < infinity ? best : ways_[places_[via]];
  }

  const Grid& grid_;
  /// By cell, its place among those reached. Entries from earlier floods are told by their nodes.
  PagedArray<std::uint32_t> places_;
  Vector<Way> ways_;
};

} // namespace cairn
