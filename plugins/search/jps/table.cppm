export module cairn.jumps:table;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.std;
import :scan;

export namespace cairn {

/// A corner is a cell that can be a jump point. A landing is a corner with a straight direction of arrival.
using Landing = std::uint32_t;

constexpr Landing landing_at(std::uint32_t corner, unsigned arrival) { return 4 * corner + arrival; }
constexpr std::uint32_t corner_of(Landing landing) { return landing / 4; }

struct Jump {
  Landing landing;
  std::uint16_t diagonal_steps;
  std::uint16_t straight_steps;

  [[nodiscard]] constexpr double cost(double diagonal_cost) const {
    return diagonal_steps * diagonal_cost + straight_steps;
  }
};

/// A list for each landing, all in one array.
template <class Item>
struct LandingLists {
  explicit LandingLists(Memory memory) : first(1, 0, memory), items(memory) {}

  inline std::span<const Item> operator[](Landing landing) const {
    return {items.data() + first[landing], items.data() + first[landing + 1]};
  }
  [[nodiscard]] std::size_t size() const { return first.size() - 1; }
  [[nodiscard]] std::size_t bytes() const {
    return first.size() * sizeof(std::uint32_t) + items.size() * sizeof(Item);
  }
  void end_list() { first.push_back(static_cast<std::uint32_t>(items.size())); }

  Vector<std::uint32_t> first;
  Vector<Item> items;
};

/// The tables of JPS+: every jump from every landing. A search expands nothing but jump points, so only
/// they need tables; the start's jumps are scanned.
class JumpTable {
public:
  JumpTable(const Grid& grid, Memory memory)
      : grid_(grid), corners_(memory), ranks_(memory), jumps_(memory) {}

  /// Finds the corners of more rows, and returns whether all are found.
  bool find_corners(Budget& budget) {
    for (; rows_done_ < grid_.height() && !budget.spent(); ++rows_done_) {
      for (int x = 0; x < grid_.width(); x += corners_per_word)
        for (std::uint64_t bits = corners_from(x, rows_done_); bits != 0; bits &= bits - 1)
          add_corner({x + std::countr_zero(bits), rows_done_});
      budget.spend(1 + static_cast<unsigned>(grid_.width()) / 256);
    }
    return rows_done_ == grid_.height();
  }

  /// Scans from more landings, and returns whether all are done.
  bool find_jumps(Budget& budget) {
    while (jumps_.size() < landing_count() && !budget.spent()) {
      std::uint64_t rays = 0;
      scan_after(static_cast<Landing>(jumps_.size()), [&](const Ray& ray) {
        if (ray.stride.to_jump_point) jumps_.items.push_back(jump_along(ray));
        ++rays;
      });
      jumps_.end_list();
      budget.spend(1 + rays / 8);
    }
    return jumps_.size() == landing_count();
  }

  /// Visits the rays that a path may follow after a landing; none if no jump can land there.
  template <class Visit>
  void scan_after(Landing landing, Visit visit) const {
    const Cell cell = corner(corner_of(landing));
    const unsigned arrival = landing % 4;
    const unsigned turns = turns_after(grid_, cell, arrival);
    if (turns != 1U << arrival && grid_.is_free(cell - directions[arrival]))
      scan_from(grid_, cell, turns, visit);
  }

  [[nodiscard]] bool is_corner(NodeId cell) const {
    return cell / 32 < ranks_.size() && (ranks_[cell / 32].bits >> cell % 32 & 1U) != 0;
  }

  /// The cell is a corner.
  [[nodiscard]] inline std::uint32_t corner_at(NodeId cell) const {
    const Rank& rank = ranks_[cell / 32];
    return rank.corners_before +
           static_cast<std::uint32_t>(std::popcount(rank.bits & ((1U << cell % 32) - 1)));
  }

  /// The ray ends at a jump point.
  [[nodiscard]] inline Jump jump_along(const Ray& ray) const {
    return {landing_at(corner_at(grid_.node_of(ray.end)), ray.straight),
            static_cast<std::uint16_t>(ray.diagonal_steps), static_cast<std::uint16_t>(ray.stride.steps)};
  }

  [[nodiscard]] inline const Grid& grid() const { return grid_; }
  [[nodiscard]] inline std::size_t corner_count() const { return corners_.size(); }
  [[nodiscard]] inline std::size_t landing_count() const { return 4 * corners_.size(); }
  [[nodiscard]] inline Cell corner(std::uint32_t index) const {
    return {corners_[index][0], corners_[index][1]};
  }
  [[nodiscard]] inline const LandingLists<Jump>& jumps() const { return jumps_; }
  [[nodiscard]] std::size_t bytes() const {
    return corners_.size() * sizeof(corners_[0]) + ranks_.size() * sizeof(Rank) + jumps_.bytes();
  }

private:
  static constexpr int corners_per_word = BitPlane::word_bits - 2;

  /// Which of 32 cells are corners, to find a corner's index from its cell.
  struct Rank {
    std::uint32_t bits;
    std::uint32_t corners_before;
  };

  /// Free cells that have a blocked diagonal neighbour with free cells on both sides of it.
  [[nodiscard]] std::uint64_t corners_from(int x, int y) const {
    const std::uint64_t here = grid_.rows().word(x - 1, y);
    std::uint64_t found = 0;
    for (const std::uint64_t beside : {grid_.rows().word(x - 1, y - 1), grid_.rows().word(x - 1, y + 1)})
      found |= beside >> 1U & ((here & ~beside) | (here & ~beside) >> 2U);
    return found & here >> 1U & ((std::uint64_t{1} << corners_per_word) - 1);
  }

  void add_corner(Cell cell) {
    const NodeId node = grid_.node_of(cell);
    ranks_.resize(node / 32 + 1, {0, static_cast<std::uint32_t>(corners_.size())});
    ranks_.back().bits |= 1U << node % 32;
    corners_.push_back({static_cast<std::int16_t>(cell.x), static_cast<std::int16_t>(cell.y)});
  }

  const Grid& grid_;
  int rows_done_ = 0;
  Vector<std::array<std::int16_t, 2>> corners_;
  Vector<Rank> ranks_;
  LandingLists<Jump> jumps_;
};

} // namespace cairn
