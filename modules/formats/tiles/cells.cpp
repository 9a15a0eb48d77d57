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
  CellFinder(const TileMap& map, Allowance& allowance, std::function<void(Cell)> visit)
      : layout_(map.layout), bounds_(map.layout.turned(map.bounds)), allowance_(allowance),
        visit_(std::move(visit)) {}

  /// The cells that it passes through, or with a positive margin, those that it touches too.
  void cross(Vec3 from, Vec3 to, double margin = -sliver) const {
    const double slant = 1 - layout_.side;
    const double reach = 0.5 + margin;
    const WholeRange rows = rows_between(std::min(from.y, to.y) - reach, std::max(from.y, to.y) + reach);
    for (int row = rows.begin; row < rows.end; ++row) {
      const Stretch in_row = Stretch{from, to}.keep({0, 1}, layout_.centre({0, row}), reach);
      if (!in_row.is_left()) continue;
      const Box box = box_around(mix(from, to, in_row.enter), mix(from, to, in_row.leave));
      const WholeRange columns = columns_between(row, box.low.x - reach, box.high.x + reach);
      for (int column = columns.begin; column < columns.end; ++column) {
        Stretch in_cell = in_row;
        for (const Vec3 axis : {Vec3{1, 0}, Vec3{slant, 1}, Vec3{-slant, 1}})
          in_cell.keep(axis, layout_.centre({column, row}), reach);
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
  std::function<void(Cell)> visit_;
};

class CellPainter {
public:
  CellPainter(const TileSource& source, Fences* fences)
      : source_(source), fences_(fences), allowance_(Allowance::of_painting(source.file)) {
    const CellRect bounds = source.map.bounds;
    grid_ = {static_cast<std::size_t>(bounds.width), static_cast<std::size_t>(bounds.height)};
    grid_.frame = {.origin = {bounds.x, bounds.y}, .y_up = source.map.y_up};
    grid_.blocked = source.by_level(source.roles.limits_ground() ? unmarked : 0, wall);
  }

  GridData paint() {
    source_.roles.for_each(
        [&](const TileLayer&, Cell cell, const TileItem&, const TileRole& role) { mark(cell, role); },
        [&](const TileLayer&, const TileObject& object, const TileRole& role) {
          for (const TileShape& shape : object.shapes) paint_shape(shape, object.line, role);
        });
    for (std::uint8_t& cell : grid_.blocked) cell = cell != 0 ? 1 : 0;
    nudged_walls_.tell(source_.file,
                       "a wall of no thickness runs between cells, so it blocks those with the higher "
                       "coordinate; --as graph or --as mesh leaves them free");
    nudged_ground_.tell(source_.file,
                        "a line that marks ground or a cost runs between cells, so it takes those with the "
                        "higher coordinate; move it into the cells that are meant");
    return std::move(grid_);
  }

private:
  static constexpr std::uint8_t unmarked = 1;
  static constexpr std::uint8_t wall = 2;

  void mark(Cell cell, const TileRole& role) {
    const std::size_t index = source_.index_of(cell);
    if (role.walkable) grid_.blocked[index] &= wall;
    if (role.wall) grid_.blocked[index] |= wall;
    if (role.cost && grid_.costs.empty() && *role.cost != 1) grid_.costs.resize(grid_.blocked.size(), 1);
    if (role.cost && !grid_.costs.empty()) grid_.costs[index] = *role.cost;
  }

  CellFinder finder(std::function<void(Cell)> visit) { return {source_.map, allowance_, std::move(visit)}; }

  /// An area takes the cells whose centres it covers, and if it is a wall, also those that it covers in part.
  void paint_shape(const TileShape& shape, std::size_t line, const TileRole& role) {
    const CellFinder marker = finder([&](Cell cell) { mark(cell, role); });
    std::vector<Vec3> points;
    points.reserve(shape.points.size());
    for (const Vec3 pixel : shape.points) points.push_back(source_.map.layout.to_pixels.undo(pixel));
    if (shape.closed) {
      marker.fill(points);
      for (std::size_t at = 0; role.wall && at < points.size(); ++at)
        marker.cross(points[at], points[(at + 1) % points.size()]);
      return;
    }
    bool nudged = false;
    for (std::size_t at = 1; at < points.size(); ++at)
      if (role.wall && fences_ != nullptr) {
        marker.cross(points[at - 1], points[at]);
        add_fence(points[at - 1], points[at]);
      } else {
        marker.follow(points[at - 1], points[at]);
        nudged = nudged || gains_cells_by_nudge(points[at - 1], points[at]);
      }
    if (nudged) (role.wall ? nudged_walls_ : nudged_ground_).add(line);
  }

  bool gains_cells_by_nudge(Vec3 from, Vec3 to) {
    std::ptrdiff_t gained = 0;
    finder([&](Cell) { ++gained; }).follow(from, to);
    finder([&](Cell) { --gained; }).cross(from, to);
    return gained > 0;
  }

  void add_fence(Vec3 from, Vec3 to) {
    const TileLayout& layout = source_.map.layout;
    finder([&](Cell touched) {
      allowance_.spend(directions.size());
      const Cell cell = layout.turned(touched);
      for (const Cell direction : directions) {
        const Vec3 step = layout.centre(cell + direction) - layout.centre(cell);
        const Vec3 middle = layout.centre(cell) + step / 2;
        if (Stretch{from, to}
                .keep(unit({-step.y, step.x}), middle, sliver)
                .keep(unit(step), middle, length(step) / 2 + sliver)
                .is_left())
          fences_->add(cell, cell + direction);
      }
    }).cross(from, to, sliver);
  }

  const TileSource& source_;
  Fences* fences_;
  Allowance allowance_;
  GridData grid_;
  Occurrences nudged_walls_;
  Occurrences nudged_ground_;
};

unsigned bit_for(Cell step) { return 1U << static_cast<unsigned>(4 + step.x + 3 * step.y); }

} // namespace

void Fences::add(Cell from, Cell to) {
  barred_.resize(source_.cell_count());
  barred_[source_.index_of(source_.map.layout.turned(from))] |=
      static_cast<std::uint16_t>(bit_for(to - from));
}

bool Fences::bars(Cell from, Cell to) const {
  const Cell cell = source_.map.layout.turned(from);
  return !barred_.empty() && source_.contains(cell) &&
         (barred_[source_.index_of(cell)] & bit_for(to - from)) != 0;
}

GridData cells_of_tiles(const TileSource& source, Fences* fences) {
  return CellPainter(source, fences).paint();
}

} // namespace cairn
