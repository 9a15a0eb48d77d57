/// Cells, the eight directions, and the rules of moving between cells.
export module cairn.grid:moves;

import cairn.core;
import cairn.std;

export namespace cairn {

struct Cell {
  int x = 0;
  int y = 0;

  constexpr bool operator==(const Cell&) const = default;
};

constexpr Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y}; }
constexpr Cell operator-(Cell a, Cell b) { return {a.x - b.x, a.y - b.y}; }
constexpr Cell operator*(Cell cell, int factor) { return {cell.x * factor, cell.y * factor}; }
constexpr Vec3 centre_of(Cell cell) { return {static_cast<double>(cell.x), static_cast<double>(cell.y)}; }

struct CellRect {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;

  [[nodiscard]] constexpr bool contains(Cell cell) const {
    return cell.x >= x && cell.x < x + width && cell.y >= y && cell.y < y + height;
  }
};

/// The four straight directions, each a quarter turn from the last. Direction 4 + i lies between i and i + 1.
inline constexpr std::array<Cell, 8> directions{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

/// Its index in `directions`; 8 if it is none of them.
constexpr unsigned direction_of(Cell step) {
  constexpr std::array<std::uint8_t, 9> by_place{6, 3, 7, 2, 8, 0, 5, 1, 4};
  return step.x < -1 || step.x > 1 || step.y < -1 || step.y > 1
             ? 8
             : by_place[static_cast<unsigned>(4 + step.x + 3 * step.y)];
}

/// When a diagonal move is allowed, by the two cells that it passes between.
enum class Diagonal : std::uint8_t { both_free, one_free, always, never };
inline constexpr std::array<std::string_view, 4> diagonal_names{"both-free", "one-free", "always", "never"};

inline constexpr double square_root_of_two = 1.4142135623730951; // NOLINT(modernize-use-std-numbers)

struct GridRules {
  Diagonal diagonal = Diagonal::both_free;
  /// A straight move costs 1.
  double diagonal_cost = square_root_of_two;

  constexpr bool operator==(const GridRules&) const = default;

  /// At any other cost, paths of different lengths can cost the same.
  [[nodiscard]] constexpr bool costs_its_length() const { return diagonal_cost == square_root_of_two; }

  /// For searching. It is rounded to 32 binary places, so that sums are exact and equal paths really tie, and
  /// then moved one place towards its length, so that of two paths of equal cost the shorter wins.
  [[nodiscard]] inline double summable_diagonal_cost() const {
    const double nudge = costs_its_length() ? 0 : diagonal_cost < square_root_of_two ? 1 : -1;
    return std::ldexp(std::floor(std::ldexp(diagonal_cost, 32) + 0.5) + nudge, -32);
  }
  /// Whether a path's true cost is no more than a sum that was made with that.
  [[nodiscard]] inline bool is_at_most(double cost, double sum) const {
    return cost <= sum * (1 + 0x1p-31 / std::min(diagonal_cost, 1.0));
  }
};

/// A bit for each of the `directions` in which a rule allows a move. `around` has a bit for each free cell of
/// the three rows of three around its start.
constexpr unsigned moves_among(unsigned around, Diagonal rule) {
  const auto free = [&](std::size_t direction) {
    return around >> static_cast<unsigned>(4 + directions[direction].x + 3 * directions[direction].y) & 1U;
  };
  const unsigned sides_needed = 2U - static_cast<unsigned>(rule);
  unsigned moves = 0;
  for (std::size_t straight = 0; straight < 4; ++straight) {
    moves |= free(straight) << straight;
    if (rule != Diagonal::never && free(straight) + free((straight + 1) % 4) >= sides_needed)
      moves |= free(4 + straight) << (4 + straight);
  }
  return moves;
}

/// The least cost between two cells of an empty grid.
class OpenDistance {
public:
  OpenDistance() = default;

  inline OpenDistance(Diagonal rule, double diagonal_cost, double scale = 1) {
    const double diagonal = rule == Diagonal::never ? 2 : std::min(diagonal_cost, 2.0);
    longer_ = scale * std::min(diagonal, 1.0);
    shorter_ = scale * std::max(diagonal - 1, 0.0);
  }

  inline double operator()(Cell offset) const {
    const int dx = std::abs(offset.x);
    const int dy = std::abs(offset.y);
    return longer_ * std::max(dx, dy) + shorter_ * std::min(dx, dy);
  }
  /// For an offset that need not be whole.
  [[nodiscard]] inline double across(Vec3 offset) const {
    const double dx = std::abs(offset.x);
    const double dy = std::abs(offset.y);
    return longer_ * std::max(dx, dy) + shorter_ * std::min(dx, dy);
  }

  /// The most that it gives for an offset of length 1.
  [[nodiscard]] inline double steepest() const { return length(Vec3{longer_, shorter_}); }

private:
  double longer_ = 0;
  double shorter_ = 0;
};

} // namespace cairn
