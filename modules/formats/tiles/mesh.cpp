// Tiles and objects as a scene of outlines, obstacles and dear areas.
module cairn.formats.tiles;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.std.hosted;

namespace cairn {
namespace {

/// Covers the cells that differ from `usual` with few rectangles, and calls `visit(rectangle, value)`.
template <class Value, class Visit>
void for_each_rectangle(std::vector<Value> cells, CellRect bounds, Value usual, Visit visit) {
  const std::ptrdiff_t width = bounds.width;
  for (auto corner = cells.begin(); corner != cells.end(); ++corner) {
    const Value value = *corner;
    if (value == usual) continue;
    const auto differs = [&](Value other) { return other != value; };
    const auto x = static_cast<int>((corner - cells.begin()) % width);
    const auto y = static_cast<int>((corner - cells.begin()) / width);
    CellRect area{bounds.x + x, bounds.y + y,
                  static_cast<int>(std::find_if(corner, corner + (width - x), differs) - corner), 0};
    for (; y + area.height < bounds.height; ++area.height) {
      const auto row = corner + area.height * width;
      if (std::any_of(row, row + area.width, differs)) break;
      std::fill_n(row, area.width, usual);
    }
    visit(area, value);
  }
}

class TileSceneMaker {
public:
  explicit TileSceneMaker(const TileSource& source)
      : source_(source), allowance_(Allowance::of_details(source.file)),
        allowance_for_cells_(Allowance::of_painting(source.file)), ground_(source.cell_count()),
        walls_(source.by_level(0, 1)) {
    scene_.frame = {.y_up = source.map.y_up, .of_cells = !source.pixels};
  }

  MeshData make() {
    source_.roles.for_each([&](const TileLayer& layer, Cell cell, const TileItem& tile,
                               const TileRole& role) { add_tile(layer, cell, tile, role); },
                           [&](const TileLayer&, const TileObject& object, const TileRole& role) {
                             for (const TileShape& shape : object.shapes) add(shape, {}, object.line, role);
                           });
    const CellRect bounds = source_.map.bounds;
    if (!source_.roles.limits_ground()) add(bounds, {.walkable = true});
    for_each_rectangle(std::move(ground_), bounds, std::uint8_t{0},
                       [&](CellRect area, std::uint8_t) { add(area, {.walkable = true}); });
    for_each_rectangle(std::move(walls_), bounds, std::uint8_t{0},
                       [&](CellRect area, std::uint8_t) { add(area, {.wall = true}); });
    for_each_rectangle(std::move(costs_), bounds, 1.0,
                       [&](CellRect area, double cost) { add(area, {.cost = cost}); });
    if (scene_.outlines.empty()) source_.file.fail(0, "nothing that is marked walkable has an area");
    return std::move(scene_);
  }

private:
  void add_tile(const TileLayer& layer, Cell cell, const TileItem& tile, const TileRole& role) {
    const std::size_t index = source_.index_of(cell);
    if (role.walkable) ground_[index] = 1;
    if (role.cost) {
      costs_.resize(source_.cell_count(), 1);
      costs_[index] = *role.cost;
    }
    if (!role.wall) return;
    if (!tile.problem.empty())
      source_.file.fail(layer.line, "the tiles' collision shapes are unknown, since " + tile.problem);
    if (tile.shapes.empty()) walls_[index] = 1;
    for (const TileShape& shape : tile.shapes)
      if (is_whole_cell(shape))
        walls_[index] = 1;
      else
        add(shape, source_.map.layout.centre_in_pixels(cell), layer.line, {.wall = true});
  }

  /// Tilesets often draw a box round a whole tile, and such tiles are merged like those without.
  bool is_whole_cell(const TileShape& shape) {
    allowance_for_cells_.spend(1);
    if (!shape.closed || shape.points.size() != 4) return false;
    const Affine& cell = source_.map.layout.to_pixels;
    const Affine from_centre{cell.x_axis, cell.y_axis};
    return std::ranges::all_of(shape.points,
                               [&](Vec3 point) {
                                 const Vec3 corner = from_centre.undo(point);
                                 return std::abs(corner.x) == 0.5 && std::abs(corner.y) == 0.5;
                               }) &&
           shape.points[0] == shape.points[2] * -1 && shape.points[1] == shape.points[3] * -1;
  }

  void add(CellRect area, const TileRole& role) {
    TileShape shape{{}, true};
    for (const Cell corner :
         {Cell{0, 0}, Cell{area.width, 0}, Cell{area.width, area.height}, Cell{0, area.height}})
      shape.points.push_back(source_.map.layout.to_pixels(centre_of(corner + Cell{area.x, area.y})));
    add(shape, {}, 0, role);
  }

  void add(const TileShape& shape, Vec3 shift, std::size_t line, const TileRole& role) {
    allowance_.spend(shape.points.size());
    SceneShape placed{.line = line};
    for (const Vec3 point : shape.points) placed.points.push_back(source_.in_units(point + shift));
    if (shape.closed) placed.ring_sizes.push_back(static_cast<std::uint32_t>(shape.points.size()));
    const auto numbered = [&](std::size_t id) {
      placed.id = id;
      return placed;
    };
    if (role.wall) scene_.obstacles.push_back(numbered(scene_.obstacles.size()));
    if (role.walkable && shape.closed) scene_.outlines.push_back(numbered(scene_.outlines.size()));
    if (role.cost && *role.cost != 1 && shape.closed)
      scene_.areas.push_back({numbered(scene_.areas.size()), *role.cost});
  }

  const TileSource& source_;
  Allowance allowance_;
  Allowance allowance_for_cells_;
  /// By cell: what is merged into rectangles.
  std::vector<std::uint8_t> ground_;
  std::vector<std::uint8_t> walls_;
  std::vector<double> costs_;
  MeshData scene_;
};

} // namespace

MeshData mesh_of_tiles(const TileSource& source) { return TileSceneMaker(source).make(); }

} // namespace cairn
