// Tiles and objects as blocked or dear cells.
module cairn.formats.tiles;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.std.hosted;

namespace cairn {
namespace {

/// An overlap of less than this part of a cell is rounding.
constexpr double sliver = 1e-6;

/// The whole numbers from `low` to `high` that are among `count` from `first`.
struct WholeRange {
  WholeRange(double low, double high, int first, int count)
      : begin(static_cast<int>(std::clamp<double>(std::ceil(low), first, first + count))),
        end(static_cast<int>(std::clamp<double>(std::floor(high) + 1, begin, first + count))) {}

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end - begin); }

  int begin;
  int end;
};

/// The part of a segment that is left as half-planes cut it.
struct Stretch {
  Vec3 from;
  Vec3 to;
  double enter = 0;
  double leave = 1;

  /// Keeps what is within `reach` of `centre` along an axis.
  Stretch& keep(Vec3 axis, Vec3 centre, double reach) {
    const double start = dot(from - centre, axis);
    const double step = dot(to - from, axis);
    if (step == 0) {
      if (std::abs(start) > reach) leave = -1;
      return *this;
    }
    enter = std::max(enter, std::min((-reach - start) / step, (reach - start) / step));
    leave = std::min(leave, std::max((-reach - start) / step, (reach - start) / step));
    return *this;
  }

  [[nodiscard]] bool is_left() const { return enter <= leave; }
};

/// Finds cells on the lattice, a row at a time.
class CellFinder {
public:
  CellFinder(const TileMap& map, Allowance& allowance, const std::function<void(Cell)>& visit)
      : layout_(map.layout), bounds_(map.layout.turned(map.bounds)), allowance_(allowance), visit_(visit) {}

  void cross(Vec3 from, Vec3 to) const {
    const double slant = 1 - layout_.side;
    const WholeRange rows = rows_between(std::min(from.y, to.y) - 0.5, std::max(from.y, to.y) + 0.5);
    for (int row = rows.begin; row < rows.end; ++row) {
      const Stretch in_row = Stretch{from, to}.keep({0, 1}, layout_.centre({0, row}), 0.5);
      if (!in_row.is_left()) continue;
      const Box box = box_around(mix(from, to, in_row.enter), mix(from, to, in_row.leave));
      const WholeRange columns = columns_between(row, box.low.x - 0.5, box.high.x + 0.5);
      for (int column = columns.begin; column < columns.end; ++column) {
        Stretch in_cell = in_row;
        for (const Vec3 axis : {Vec3{1, 0}, Vec3{slant, 1}, Vec3{-slant, 1}})
          in_cell.keep(axis, layout_.centre({column, row}), 0.5 - sliver);
        if (in_cell.is_left()) visit_(layout_.turned(Cell{column, row}));
      }
    }
  }

  /// A line has no inside, so one that runs between cells is nudged into those with the higher coordinates.
  void follow(Vec3 from, Vec3 to) const {
    constexpr Vec3 nudge{3 * sliver, 11 * sliver};
    const Vec3 trim = unit(to - from) * (32 * sliver);
    if (distance(from, to) > 64 * sliver) cross(from + trim + nudge, to - trim + nudge);
  }

  /// By the even-odd rule, as the editor fills it.
  void fill(const std::vector<Vec3>& ring) const {
    std::vector<std::pair<int, double>> crossings;
    Vec3 from = ring.back();
    for (const Vec3 to : ring) {
      const WholeRange rows = rows_between(std::min(from.y, to.y) - sliver, std::max(from.y, to.y) + sliver);
      for (int row = rows.begin; row < rows.end; ++row)
        if (const double y = layout_.centre({0, row}).y; (from.y <= y) != (to.y <= y))
          crossings.emplace_back(row, mix(from, to, (y - from.y) / (to.y - from.y)).x);
      from = to;
    }
    std::ranges::sort(crossings);
    for (std::size_t at = 0; at + 1 < crossings.size(); at += 2) {
      const int row = crossings[at].first;
      const WholeRange columns =
          columns_between(row, crossings[at].second - sliver, crossings[at + 1].second - sliver);
      for (int column = columns.begin; column < columns.end; ++column)
        visit_(layout_.turned(Cell{column, row}));
    }
  }

private:
  /// Those whose centres are.
  [[nodiscard]] WholeRange rows_between(double low, double high) const {
    const WholeRange rows((low - 0.5) / layout_.row_step(), (high - 0.5) / layout_.row_step(), bounds_.y,
                          bounds_.height);
    constexpr std::size_t cells_for_a_row = 16;
    allowance_.spend(cells_for_a_row * rows.size());
    return rows;
  }

  [[nodiscard]] WholeRange columns_between(int row, double low, double high) const {
    const double first = layout_.centre({0, row}).x;
    const WholeRange columns(low - first, high - first, bounds_.x, bounds_.width);
    allowance_.spend(columns.size());
    return columns;
  }

  const TileLayout& layout_;
  CellRect bounds_;
  Allowance& allowance_;
  const std::function<void(Cell)>& visit_;
};

} // namespace

void for_cells_under(const TileSource& source, const TileShape& shape, bool any_overlap, Allowance& allowance,
                     const std::function<void(Cell)>& visit) {
  const CellFinder finder(source.map, allowance, visit);
  std::vector<Vec3> points;
  points.reserve(shape.points.size());
  for (const Vec3 pixel : shape.points) points.push_back(source.map.layout.to_pixels.undo(pixel));
  if (shape.closed) finder.fill(points);
  for (std::size_t at = 0; at < points.size(); ++at) {
    if (!shape.closed && at > 0) finder.follow(points[at - 1], points[at]);
    if (shape.closed && any_overlap) finder.cross(points[at], points[(at + 1) % points.size()]);
  }
}

GridData cells_of_tiles(const TileSource& source) {
  const CellRect bounds = source.map.bounds;
  GridData grid{static_cast<std::size_t>(bounds.width), static_cast<std::size_t>(bounds.height)};
  grid.frame = {.origin = {bounds.x, bounds.y}, .y_up = source.map.y_up};
  constexpr std::uint8_t unmarked = 1;
  constexpr std::uint8_t wall = 2;
  grid.blocked.resize(source.cell_count(), source.roles.limits_ground() ? unmarked : 0);
  const auto mark = [&](Cell cell, const TileRole& role) {
    const std::size_t index = source.index_of(cell);
    if (role.walkable) grid.blocked[index] &= wall;
    if (role.wall) grid.blocked[index] |= wall;
    if (role.cost && grid.costs.empty() && *role.cost != 1) grid.costs.resize(grid.blocked.size(), 1);
    if (role.cost && !grid.costs.empty()) grid.costs[index] = *role.cost;
  };
  Allowance allowance = Allowance::of_painting(source.file);
  source.roles.for_each(
      [&](const TileLayer&, Cell cell, const TileItem&, const TileRole& role) { mark(cell, role); },
      [&](const TileLayer&, const TileObject& object, const TileRole& role) {
        for (const TileShape& shape : object.shapes)
          for_cells_under(source, shape, role.wall, allowance, [&](Cell cell) { mark(cell, role); });
      });
  for (std::uint8_t& cell : grid.blocked) cell = cell != 0 ? 1 : 0;
  return grid;
}

} // namespace cairn
