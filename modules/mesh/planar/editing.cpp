module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

using meshing::Feature;
using meshing::Figure;
using meshing::Piece;
using meshing::power_of_two_below;

constexpr double least_chunk_steps = 256;

Error unknown_shape(ShapeId id) {
  return invalid_argument("the mesh has no obstacle, area or link with the id " + std::to_string(id));
}

Result<> check_heights(const Result<Figure>& figure) {
  if (!figure) return figure.error();
  if (in_range(figure->heights[0]) && in_range(figure->heights[1])) return {};
  return invalid_argument("the heights of a shape or link must be finite");
}

} // namespace

Result<> Mesh::check(const MeshSettings& settings) {
  if (!(settings.resolution >= 1e-9 && settings.resolution <= 1e9))
    return invalid_argument("the resolution must lie between 1e-9 and 1e9");
  if (!(settings.y_scale >= 1e-3 && settings.y_scale <= 1e3))
    return invalid_argument("the Y scale must lie between 0.001 and 1000");
  const double step = power_of_two_below(settings.resolution);
  if (const double most = std::floor(max_steps * step / 32);
      !(settings.radius >= 0 && settings.radius <= most))
    return invalid_argument("the radius must lie between 0 and " + number_text(most));
  if (const double size = settings.chunk_size / step;
      size != 0 && !(size >= least_chunk_steps && size <= max_steps))
    return invalid_argument("the chunk size must be 0, or lie between " +
                            number_text(least_chunk_steps * step) + " and " +
                            number_text(std::floor(max_steps * step)));
  return settings.level ? check_level(settings) : Result<>();
}

Mesh::Mesh(const MeshSettings& settings, Memory memory)
    : MeshWorld({power_of_two_below(settings.resolution), settings.y_scale}, settings.radius, memory,
                settings.level ? settings.level->headroom : infinity),
      settings_(with_level_sizes(settings)), shapes_(memory), build_(memory), changed_(memory),
      listed_changes_(memory) {
  surface_ = &build_.chunks.surface();
}

Result<> Mesh::assign(const Mesh& other) {
  if (lattice().resolution != other.lattice().resolution || lattice().y_scale != other.lattice().y_scale)
    return invalid_argument("the two meshes differ in their resolution or Y scale");
  if (settings_.level != other.settings_.level)
    return invalid_argument("the two meshes differ in their level's settings");
  shapes_ = other.shapes_;
  built_shapes_ = other.built_shapes_;
  build_ = other.build_;
  ways_ = other.ways_;
  note_tags(other.tags_in_use());
  if (settings_.radius != other.settings_.radius || settings_.chunk_size != other.settings_.chunk_size) {
    if (is_chunked() && shapes_.plan().outlines.empty() && !has_storeys())
      shapes_.edit_plan().regions = build_.chunks.regions();
    build_.chunks = meshing::ChunkBuilder(memory(), 0, 0);
    build_.outdated = true;
    build_.laying_out.reset();
    ways_.passages.clear();
    ways_.islands = nullptr;
    ways_.ground = {};
  }
  changed_.clear();
  ++ground_version_;
  advance_version();
  forget_changes();
  return {};
}

/// Refuses what would call for an absurd number of chunks.
Result<> Mesh::check_room(const Rect& box) const {
  const double size = is_chunked() ? surface().chunk_size() : settings_.chunk_size / lattice().resolution;
  if (size == 0 || meshing::chunks_under(box, size) <= meshing::max_chunks) return {};
  return invalid_argument("the shape spans more than " + number_text(meshing::max_chunks) +
                          " chunks; give the mesh a larger chunk size");
}

Result<> Mesh::add_outlines(Vector<Piece> outlines) {
  if (Result<> verdict = check_flat(); !verdict) return verdict;
  for (const Piece& outline : outlines)
    if (Result<> fits = check_room(outline.bounds()); !fits && settings_.chunk_size > 0) return fits;
  keep_built_shapes();
  meshing::GroundPlan& plan = shapes_.edit_plan();
  for (Piece& outline : outlines) plan.outlines.push_back(std::move(outline));
  plan.imported = nullptr;
  build_.outdated = true;
  return {};
}

Result<> Mesh::add_outline(const Shape& shape) {
  const Result<Figure> figure = meshing::make_figure(shape, lattice(), memory());
  if (!figure) return figure.error();
  if (figure->points.size() < 3) return invalid_argument("the outline has no area");
  Vector<Piece> outline(memory());
  meshing::add_grown(*figure, meshing::Role::outline, 1, 0, outline);
  return add_outlines(std::move(outline));
}

Result<> Mesh::add_triangles(std::span<const Vec3> corners) {
  if (corners.empty() || corners.size() % 3 != 0)
    return invalid_argument("a triangle list needs a multiple of 3 points, not " +
                            std::to_string(corners.size()));
  Vector<Piece> outlines(memory());
  Vector<Vec2> ring(memory());
  for (const Vec3 corner : corners) {
    const Result<Vec2> point = meshing::checked_steps(corner, lattice());
    if (!point) return point.error();
    ring.push_back(*point);
    if (ring.size() < 3) continue;
    outlines.emplace_back(memory(), meshing::Role::outline).add_ring(ring);
    ring.clear();
  }
  return add_outlines(std::move(outlines));
}

Result<> Mesh::add_cells(std::size_t width, std::span<const std::uint8_t> blocked, double cell_size) {
  if (width == 0 || blocked.empty() || blocked.size() % width != 0)
    return invalid_argument("the cells must fill one or more whole rows");
  if (!(cell_size > 0)) return invalid_argument("the cell size must be positive");
  const std::size_t height = blocked.size() / width;
  const Vec3 extent = Vec3{static_cast<double>(width), static_cast<double>(height)} * cell_size;
  if (const Result<Vec2> corner = meshing::checked_steps(extent, lattice()); !corner) return corner.error();
  Vector<Piece> outline(memory());
  outline.push_back(
      meshing::outline_of_cells(width, blocked, lattice().to_steps({cell_size, cell_size}), memory()));
  return add_outlines(std::move(outline));
}

Result<> Mesh::import_polygons(const PolygonList& polygons) {
  if (Result<> verdict = check_flat(); !verdict) return verdict;
  Result<meshing::GroundPlan> plan = meshing::plan_of_polygons(polygons, lattice(), memory());
  if (!plan) return plan.error();
  if (Result<> fits = check_room(plan->outlines.front().bounds()); !fits && settings_.chunk_size > 0)
    return fits;
  keep_built_shapes();
  shapes_.set_plan(std::move(*plan));
  build_.outdated = true;
  return {};
}

void Mesh::clear_outlines() {
  if (shapes_.plan().outlines.empty()) return;
  keep_built_shapes();
  meshing::GroundPlan& plan = shapes_.edit_plan();
  plan.outlines.clear();
  plan.imported = nullptr;
  build_.outdated = true;
}

Result<> Mesh::add_region(const Box& region) {
  if (Result<> verdict = check_flat(); !verdict) return verdict;
  if (!shapes_.plan().outlines.empty()) return invalid_argument("a mesh with outlines makes its own chunks");
  if (region.low.x > region.high.x || region.low.y > region.high.y)
    return invalid_argument("the region is empty");
  const Result<Vec2> low = meshing::checked_steps(region.low, lattice());
  const Result<Vec2> high = meshing::checked_steps(region.high, lattice());
  if (!low || !high) return low ? high.error() : low.error();
  const Rect box{*low, *high};
  if (Result<> fits = check_room(box); !fits) return fits;
  if (is_chunked()) {
    const std::uint32_t before = surface().slot_count();
    build_.chunks.add_region(box);
    if (surface().slot_count() > before) ++ground_version_;
  } else {
    keep_built_shapes();
    shapes_.edit_plan().regions.push_back(box);
    build_.outdated = true;
  }
  return {};
}

Result<> Mesh::add_chunk(ChunkKey key) {
  const double size = is_chunked() ? chunk_size() : settings_.chunk_size;
  if (size == 0) return invalid_argument("the mesh has no chunk size yet; give one, or rebuild first");
  const Vec3 centre{(key.x + 0.5) * size, (key.y + 0.5) * size * lattice().y_scale};
  return add_region({centre, centre});
}

void Mesh::note_edit(const Feature& feature) {
  keep_built_shapes();
  ++edits_;
  note_tags(feature.tags);
  build_.specials_changed =
      build_.specials_changed || (feature.geometry ? !feature.geometry->polygons.empty() : !feature.blocks());
  if (feature.geometry)
    for (const meshing::Geometry::Polygon& polygon : feature.geometry->polygons) note_tags(polygon.tags);
  if (feature.kind != Feature::Kind::obstacle) ++ground_version_;
}

void Mesh::attach(const Feature& feature) {
  note_edit(feature);
  if (feature.is_link()) return;
  if (is_chunked())
    build_.chunks.add(feature);
  else
    build_.outdated = true;
}

void Mesh::detach(const Feature& feature) {
  note_edit(feature);
  if (!feature.is_link() && is_chunked()) build_.chunks.remove(feature);
  if (feature.geometry && !is_chunked()) build_.outdated = true;
}

Result<ShapeId> Mesh::add_feature(Result<Figure> figure, Feature::Kind kind, double cost, Tags tags,
                                  Crossing crossing) {
  if (const Result<> verdict = check_heights(figure); !verdict) return verdict.error();
  Feature feature{std::move(*figure), kind, cost, shapes_.next_id(), tags, crossing};
  if (shapes_.plan().outlines.empty() && !feature.is_link())
    if (const Result<> fits =
            check_room(feature.figure.bounds().grown(settings_.radius / lattice().resolution));
        !fits)
      return fits.error();
  return add_shared(share<Feature>(memory(), std::move(feature)));
}

ShapeId Mesh::add_shared(Obstacle obstacle) {
  attach(*obstacle);
  return shapes_.add(std::move(obstacle));
}

Result<ShapeId> Mesh::add_obstacle(const Shape& shape) {
  return add_feature(figure_of(shape), Feature::Kind::obstacle, 1);
}

Result<> Mesh::add_permanent_obstacle(const Shape& shape) {
  const Result<ShapeId> added = add_feature(figure_of(shape), Feature::Kind::permanent, 1);
  return added ? Result<>() : added.error();
}

Result<ShapeId> Mesh::add_area(const Shape& shape, double cost, Tags tags) {
  if (!(cost > 0 && in_range(cost))) return invalid_argument("an area's cost must be positive and finite");
  return add_feature(figure_of(shape), Feature::Kind::area, cost, tags);
}

Result<ShapeId> Mesh::add_link(const MeshLink& link) {
  if (link.cost && !(*link.cost >= 0 && in_range(*link.cost)))
    return invalid_argument("a link's cost must be 0 or more, and finite");
  if (link.crossing > Crossing::manual)
    return invalid_argument("a link's crossing must be walk, instant or manual");
  Figure ends(memory());
  for (const Vec3 end : {link.from, link.to}) {
    const Result<Vec2> point = meshing::checked_steps(end, lattice());
    if (!point) return point.error();
    ends.points.push_back(*point);
  }
  ends.ring_ends.push_back(2);
  if (has_storeys()) ends.heights = {link.from.z, link.to.z};
  return add_feature(std::move(ends), link.two_way ? Feature::Kind::link : Feature::Kind::one_way_link,
                     link.cost.value_or(-1), link.tags, link.crossing);
}

Result<> Mesh::replace(ShapeId id, Result<Figure> figure, Shared<const meshing::Geometry> geometry) {
  if (Result<> verdict = check_heights(figure); !verdict) return verdict;
  const Feature& former = *shapes_.find(id);
  Feature feature{std::move(*figure), former.kind,     former.cost,        id,
                  former.tags,        former.crossing, std::move(geometry)};
  if (shapes_.plan().outlines.empty() && !feature.is_link())
    if (Result<> fits = check_room(feature.figure.bounds()); !fits) return fits;
  detach(*shapes_.find(id));
  shapes_.replace(id, share<Feature>(memory(), std::move(feature)));
  attach(*shapes_.find(id));
  return {};
}

Result<> Mesh::move(ShapeId id, Vec3 centre) {
  if (!contains(id)) return unknown_shape(id);
  const Result<Vec2> target = meshing::checked_steps(centre, lattice());
  if (!target) return target.error();
  if (has_storeys() && !in_range(centre.z)) return invalid_argument("the centre's height must be finite");
  if (shapes_.find(id)->geometry) return move_part(id, centre);
  Figure figure = shapes_.find(id)->figure;
  const Rect box = figure.bounds();
  const Vec2 shift = quantised(*target - (box.low + box.high) * 0.5);
  for (const Vec2 corner : {box.low, box.high})
    if (const Result<Vec2> moved = meshing::checked_steps(lattice().to_world(corner + shift), lattice());
        !moved)
      return moved.error();
  const double lift = has_storeys() ? centre.z - (figure.heights[0] + figure.heights[1]) / 2 : 0;
  if (shift == Vec2{} && lift == 0) return {};
  for (double& height : figure.heights) height += lift;
  for (Vec2& point : figure.points) point = point + shift;
  return replace(id, std::move(figure));
}

Result<> Mesh::reshape(ShapeId id, const Shape& shape) {
  if (!contains(id)) return unknown_shape(id);
  if (shapes_.find(id)->geometry)
    return invalid_argument("a part of a level has no shape; remove it and add another");
  if (shapes_.find(id)->is_link()) return invalid_argument("a link has no shape; remove it and add another");
  return replace(id, figure_of(shape));
}

Result<> Mesh::remove(ShapeId id) {
  if (!contains(id)) return unknown_shape(id);
  detach(*shapes_.find(id));
  shapes_.remove(id);
  return {};
}

} // namespace cairn
