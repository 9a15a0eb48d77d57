/// Goal bounds for jumps.
export module cairn.jumps:boxes;

import cairn.core;
import cairn.grid;
import cairn.kernel;
import cairn.std;
import :scan;
import :table;

export namespace cairn {

/// A box of cells in one machine word. All four sides are kept as minima, so that a union is one vector
/// instruction and a test one subtraction, on any processor. It starts empty.
struct CellBox {
  static constexpr std::int16_t beyond = 0x7FFF;

  std::array<std::int16_t, 4> least{beyond, beyond, beyond, beyond};

  static constexpr CellBox around(Cell cell) {
    const auto side = [](int value) { return static_cast<std::int16_t>(value); };
    return {{side(cell.x), side(cell.y), side(Grid::max_side - cell.x), side(Grid::max_side - cell.y)}};
  }

  [[nodiscard]] constexpr bool empty() const { return least[0] == beyond; }

  [[nodiscard]] constexpr Box centres() const {
    return {centre_of({least[0], least[1]}),
            centre_of({Grid::max_side - least[2], Grid::max_side - least[3]})};
  }

  inline void include(CellBox other) {
    for (std::size_t side = 0; side < least.size(); ++side)
      least[side] = std::min(least[side], other.least[side]);
  }

  /// A side that lies outside borrows the spare top bit of its field.
  [[nodiscard]] inline bool holds(CellBox other) const {
    constexpr std::uint64_t top_bits = 0x8000800080008000;
    return (((other.word() | top_bits) - word()) & top_bits) == top_bits;
  }

private:
  [[nodiscard]] inline std::uint64_t word() const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, least.data(), sizeof bits);
    return bits;
  }
};

struct BoundedJump {
  CellBox goals;
  Jump jump;
};

/// The tables of goal bounding.
struct JumpBounds {
  /// A search tests this many boxes at once, whether or not the list is that long.
  static constexpr std::size_t block = 4;

  explicit JumpBounds(Memory memory) : regions(memory), jumps(memory) {}

  /// For each landing, what `region_after` gives.
  Vector<CellBox> regions;
  /// The last list is followed by a block of empty boxes.
  LandingLists<BoundedJump> jumps;
};

/// Around the cells that a path reaches after a landing without passing another jump point.
CellBox region_after(const JumpTable& table, Landing landing) {
  CellBox region = CellBox::around(table.corner(corner_of(landing)));
  table.scan_after(landing, [&](const Ray& ray) { region.include(CellBox::around(ray.end)); });
  return region;
}

/// Dijkstra's algorithm over the corners, which gives each jump of one corner its box. Of all shortest paths
/// it follows the one that moves diagonally whenever it can, since that one never makes a turn that JPS
/// prunes.
class JumpFlood {
public:
  JumpFlood(const JumpTable& table, Memory memory)
      : table_(table),
        diagonal_(static_cast<std::uint64_t>(std::ldexp(table.grid().rules().summable_diagonal_cost(), 32))),
        reached_(memory), open_(memory), first_rays_(memory), boxes_(memory) {}

  /// Numbers the source's jumps in order of preference, move by move: diagonals first, then the lower
  /// direction.
  void begin(std::uint32_t source) {
    source_ = source;
    first_rays_.clear();
    scan_from(table_.grid(), table_.corner(source), all_directions, [&](const Ray& ray) {
      if (ray.stride.to_jump_point) first_rays_.push_back(ray);
    });
    const auto preference = [](const Ray& ray) {
      return std::make_tuple(ray.first ^ 4U, -ray.diagonal_steps, ray.straight);
    };
    std::sort(first_rays_.begin(), first_rays_.end(),
              [&](const Ray& a, const Ray& b) { return preference(a) < preference(b); });
    boxes_.assign(first_rays_.size(), {});
    reached_.assign(table_.corner_count(), {});
    reached_[source].cost = 0;
    constexpr double typical_jump = 16;
    open_.clear(typical_jump);
    for (std::uint32_t index = 0; index < first_rays_.size(); ++index)
      relax(table_.jump_along(first_rays_[index]), 0, index);
  }

  /// `regions` has an entry for each landing, and `boxes` one for each jump of the table. Returns whether it
  /// has ended.
  bool run(std::span<const CellBox> regions, std::span<CellBox> boxes, Budget& budget) {
    for (const OpenNode* next = open_.top(); next != nullptr; next = open_.top(), budget.spend(1)) {
      if (budget.spent()) return false;
      const std::uint32_t corner = next->node;
      open_.pop();
      const Reached here = reached_[corner];
      reached_[corner].arrivals = 0;
      for (unsigned left = here.arrivals; left != 0; left &= left - 1) {
        const Landing landing = landing_at(corner, static_cast<unsigned>(std::countr_zero(left)));
        boxes_[here.first_jump].include(regions[landing]);
        for (const Jump& jump : table_.jumps()[landing]) relax(jump, here.cost, here.first_jump);
      }
    }
    const LandingLists<Jump>& jumps = table_.jumps();
    for (std::uint32_t at = jumps.first[landing_at(source_, 0)]; at < jumps.first[landing_at(source_ + 1, 0)];
         ++at) {
      // A jump is a shortest path, and it alone leads straight to its corner.
      const auto same = [&](const Ray& ray) {
        return ray.end == table_.corner(corner_of(jumps.items[at].landing));
      };
      boxes[at] = boxes_[static_cast<std::size_t>(std::find_if(first_rays_.begin(), first_rays_.end(), same) -
                                                  first_rays_.begin())];
    }
    return true;
  }

private:
  struct Reached {
    /// With 32 binary places, so that ties are exact.
    std::uint64_t cost = ~std::uint64_t{0};
    std::uint32_t first_jump = 0;
    /// The directions in which shortest paths arrive, until the corner is expanded.
    std::uint32_t arrivals = 0;
  };

  [[gnu::always_inline]] inline void relax(const Jump& jump, std::uint64_t cost, std::uint32_t first_jump) {
    cost += jump.diagonal_steps * diagonal_ + (std::uint64_t{jump.straight_steps} << 32U);
    Reached& there = reached_[corner_of(jump.landing)];
    if (cost > there.cost) return;
    const std::uint32_t arrival = 1U << jump.landing % 4;
    if (cost == there.cost) {
      there = {cost, std::min(there.first_jump, first_jump), there.arrivals | arrival};
      return;
    }
    there = {cost, first_jump, arrival};
    // A jump costs at least 1, so whole numbers order the corners well enough. Equal entries need no sorting.
    open_.push({static_cast<double>(cost >> 32U), corner_of(jump.landing), pushes_--});
  }

  const JumpTable& table_;
  std::uint64_t diagonal_;
  std::uint32_t source_ = 0;
  std::uint32_t pushes_ = 0;
  Vector<Reached> reached_;
  BucketQueue open_;
  Vector<Ray> first_rays_;
  Vector<CellBox> boxes_;
};

} // namespace cairn
