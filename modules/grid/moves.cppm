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
};

/// The four straight directions, each a quarter turn from the last. Direction 4 + i lies between i and i + 1.
inline constexpr std::array<Cell, 8> directions{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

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
};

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

private:
  double longer_ = 0;
  double shorter_ = 0;
};

} // namespace cairn
