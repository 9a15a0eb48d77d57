// What a mesh does differently when it has storeys.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

constexpr double cells_in_level_chunk = 48;
constexpr double most_cells_in_level_chunk = 1024;
constexpr double most_cells_in_radius = 64;
constexpr double least_steps_in_cell = 32;
/// Counted for each part, and for all its triangles together.
constexpr double most_level_cells = 1U << 28U;
constexpr double most_cells_under_triangles = 8 * most_level_cells;
/// Heights are kept in single precision.
constexpr double greatest_height = 1e5;

} // namespace

MeshSettings Mesh::with_level_sizes(MeshSettings settings) {
  if (!settings.level) return settings;
  double& cell = settings.level->cell_size;
  cell = meshing::power_of_two_below(cell > 0 ? cell
                                              : std::max(settings.radius / 2, settings.level->headroom / 12));
  settings.chunk_size =
      cell * (settings.chunk_size > 0 ? std::ceil(settings.chunk_size / cell) : cells_in_level_chunk);
  return settings;
}

Result<> Mesh::check_level(const MeshSettings& settings) {
  const LevelSettings& level = *settings.level;
  if (settings.y_scale != 1) return invalid_argument("a mesh with storeys has no Y scale");
  if (!(level.headroom > 0 && level.headroom <= greatest_height))
    return invalid_argument("the headroom must be above 0, and at most " + number_text(greatest_height));
  if (!(level.max_step >= 0 && level.max_step < level.headroom))
    return invalid_argument("the highest step must be 0 or more, and less than the headroom");
  if (!(level.max_slope >= 0 && level.max_slope < 90))
    return invalid_argument("the steepest slope must be from 0 to below 90 degrees");
  if (!(level.cell_size >= 0 && level.cell_size <= greatest_height))
    return invalid_argument("the cell size must be from 0 to " + number_text(greatest_height));
  const MeshSettings sized = with_level_sizes(settings);
  const double cell = sized.level->cell_size;
  if (cell < least_steps_in_cell * meshing::power_of_two_below(settings.resolution))
    return invalid_argument("cells of " + number_text(cell) + " need a resolution of " +
                            number_text(cell / least_steps_in_cell) + " or finer");
  if (settings.radius > most_cells_in_radius * cell)
    return invalid_argument("with cells of " + number_text(cell) + " the radius is at most " +
                            number_text(most_cells_in_radius * cell));
  if (sized.chunk_size > most_cells_in_level_chunk * cell ||
      sized.chunk_size > max_steps * meshing::power_of_two_below(settings.resolution))
    return invalid_argument("chunks of " + number_text(sized.chunk_size) +
                            " are too large for this cell size and resolution");
  return {};
}

/// Even with no radius the ground keeps a few steps from its edges, so that no wall is without thickness.
std::optional<meshing::LevelRules> Mesh::level_rules() const {
  constexpr double least_margin = 4;
  if (!settings_.level) return std::nullopt;
  const double margin = settings_.radius / lattice().resolution - meshing::LayingOut::shortfall_steps;
  return meshing::LevelRules{*settings_.level, lattice().resolution, std::max(margin, least_margin)};
}

Result<> Mesh::check_flat() const {
  return has_storeys() ? invalid_argument("a mesh with storeys takes its ground from geometry or floors")
                       : Result<>();
}

Result<meshing::Figure> Mesh::figure_of(const Shape& shape) const {
  if (shape.height != 0 && !has_storeys())
    return invalid_argument("a shape has a height only on a mesh with storeys");
  if (!(shape.height >= 0 && in_range(shape.height)))
    return invalid_argument("a shape's height must be 0 or more, and finite");
  Result<meshing::Figure> figure = meshing::make_figure(shape, lattice(), memory());
  if (!figure || !has_storeys()) return figure;
  const auto has_height = [](Vec3 point) { return in_range(point.z); };
  if (!has_height(shape.first) || !has_height(shape.second) ||
      !std::all_of(shape.points.begin(), shape.points.end(), has_height))
    return invalid_argument("a shape's heights must be finite");
  Box box;
  for (const Vec3 point : shape.points) box.include(point);
  if (shape.kind != Shape::Kind::polygon) box.include(shape.first);
  if (shape.kind == Shape::Kind::box || shape.kind == Shape::Kind::wall) box.include(shape.second);
  figure->heights = {box.low.z, box.high.z + shape.height};
  return figure;
}

/// Refuses what would take absurdly long to build.
Result<meshing::Figure> Mesh::bounds_of(const meshing::Geometry& geometry) const {
  const Box box = geometry.bounds();
  meshing::Figure figure(memory());
  for (const Vec3 corner : {box.low, box.high}) {
    const Result<Vec2> point = meshing::checked_steps(corner, lattice());
    if (!point) return point.error();
    if (std::abs(corner.z) > greatest_height)
      return invalid_argument("a level's heights must lie within " + number_text(greatest_height) +
                              " of 0, not at " + number_text(corner.z));
    figure.points.push_back(*point);
  }
  figure.ring_ends.push_back(2);
  figure.heights = {box.low.z, box.high.z};
  const double cell = settings_.level->cell_size;
  const auto cells_under = [&](const Box& part) {
    return ((part.high.x - part.low.x) / cell + 1) * ((part.high.y - part.low.y) / cell + 1);
  };
  double under_triangles = 0;
  for (std::size_t at = 0; at < geometry.corners.size(); at += 3) {
    Box own = box_around(geometry.corners[at], geometry.corners[at + 1]);
    own.include(geometry.corners[at + 2]);
    under_triangles += cells_under(own);
  }
  // Imported floors that are never built take no cells.
  const bool is_built = geometry.polygons.empty() || settings_.radius > 0;
  if (std::min(cells_under(box), under_triangles) > most_level_cells * (is_built ? 1 : 16) ||
      under_triangles > most_cells_under_triangles * (is_built ? 1 : 16))
    return invalid_argument("the level is too large: it covers more than " + number_text(most_level_cells) +
                            " cells of " + number_text(cell));
  if (const Result<> fits = check_room(figure.bounds()); !fits) return fits.error();
  return figure;
}

Result<ShapeId> Mesh::add_part(Result<meshing::Geometry> geometry) {
  if (!has_storeys()) return invalid_argument("only a mesh with storeys takes geometry and floors");
  if (!geometry) return geometry.error();
  Result<meshing::Figure> bounds = bounds_of(*geometry);
  if (!bounds) return bounds.error();
  return add_shared(share<meshing::Feature>(
      memory(), meshing::Feature{.figure = std::move(*bounds),
                                 .kind = meshing::Feature::Kind::geometry,
                                 .id = shapes_.next_id(),
                                 .geometry = share<meshing::Geometry>(memory(), std::move(*geometry))}));
}

Result<ShapeId> Mesh::add_geometry(std::span<const Vec3> vertices, std::span<const std::uint32_t> indices) {
  return add_part(meshing::geometry_of_triangles(vertices, indices, memory()));
}

Result<ShapeId> Mesh::add_floors(const FloorList& floors) {
  return add_part(meshing::geometry_of_floors(floors, memory()));
}

Result<> Mesh::move_part(ShapeId id, Vec3 centre) {
  const Shared<meshing::Geometry> moved = share<meshing::Geometry>(memory(), *shapes_.find(id)->geometry);
  const Box box = moved->bounds();
  moved->shift(centre - mix(box.low, box.high, 0.5));
  return replace(id, bounds_of(*moved), moved);
}

const meshing::Geometry* Mesh::lone_floors() const {
  const meshing::Geometry* floors = nullptr;
  std::size_t parts = shapes_.obstacle_count();
  shapes_.for_each_special([&](ShapeId /*id*/, const meshing::Feature& feature) {
    if (feature.is_link()) return;
    floors = feature.geometry.get();
    ++parts;
  });
  return parts == 1 && settings_.radius == 0 && floors != nullptr && !floors->polygons.empty() ? floors
                                                                                               : nullptr;
}

/// One box for each kind of ground, since a query looks at them all.
void Mesh::list_areas_of(const meshing::Geometry& floors) {
  const std::size_t first = ways_.areas.size();
  for (const meshing::Piece& piece : meshing::areas_of_floors(floors, lattice(), memory())) {
    auto area = std::find_if(
        ways_.areas.begin() + static_cast<std::ptrdiff_t>(first), ways_.areas.end(),
        [&](const AreaBounds& known) { return known.cost == piece.cost && known.tags == piece.tags; });
    if (area == ways_.areas.end()) area = ways_.areas.insert(area, {{}, piece.cost, piece.tags});
    area->box.include(piece.bounds().grown(tolerance_steps));
    ways_.least_area_cost = std::min(ways_.least_area_cost, piece.cost);
  }
}

} // namespace cairn
