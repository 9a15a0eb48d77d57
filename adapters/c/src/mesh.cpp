#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

static_assert(sizeof(cairn_chunk_key) == sizeof(ChunkKey));

template <class Call>
cairn_status on_mesh(cairn_world* world, Call call) {
  return on_part(world, &OpenedWorld::mesh, "a mesh", call);
}

cairn_status refuse_belief(cairn_world& world) {
  return world.context.refuse("a belief changes only by looking, learning and forgetting");
}

template <class Call>
cairn_status edit_mesh(cairn_world* world, Call call) {
  return world != nullptr && world->belief() != nullptr ? refuse_belief(*world) : on_mesh(world, call);
}

const Mesh* mesh_of(const cairn_world* world) { return world != nullptr ? world->opened.mesh() : nullptr; }

/// A null list is an empty one, which the mesh then refuses by name.
template <class Item>
std::span<const Item> list_from_c(const Item* items, std::size_t count) {
  return {items, items != nullptr ? count : 0};
}

/// A caller's points in the world's coordinates. They are copied only if those differ.
class WorldPoints {
public:
  WorldPoints(const cairn_world& world, const cairn_vec3* points, std::size_t count)
      : given_(list_from_c(reinterpret_cast<const Vec3*>(points), count)), moved_(world.context.host.memory) {
    if (world.opened.frame().origin == Cell{}) return;
    for (const Vec3 point : given_) moved_.push_back(world.opened.frame().to_world(point));
  }

  [[nodiscard]] std::span<const Vec3> view() const { return moved_.empty() ? given_ : moved_; }

private:
  std::span<const Vec3> given_;
  Vector<Vec3> moved_;
};

bool has_second_point(const cairn_shape& shape) {
  return shape.kind == static_cast<std::int32_t>(Shape::Kind::box) ||
         shape.kind == static_cast<std::int32_t>(Shape::Kind::wall);
}

/// The struct has no room for one, so `cairn_shape_extruded` adds it to the z of the second point.
double height_of_shape(const cairn_shape& shape) {
  return has_second_point(shape) && in_range(shape.second.z) ? 0 : shape.second.z;
}

/// Runs `edit(mesh, shape)`.
template <class Edit>
cairn_status edit_with_shape(cairn_world* world, const cairn_shape& shape, Edit edit) {
  return edit_mesh(world, [&](Mesh& mesh) {
    if (shape.kind < 0 || shape.kind > static_cast<std::int32_t>(Shape::Kind::wall))
      return edit(mesh, Shape{});
    const WorldPoints points(*world, shape.points, shape.point_count);
    return edit(mesh, Shape{static_cast<Shape::Kind>(shape.kind), points.view(),
                            list_from_c(shape.ring_sizes, shape.ring_count), to_world(*world, shape.first),
                            to_world(*world, shape.second), shape.size,
                            mesh.has_storeys() ? height_of_shape(shape) : 0});
  });
}

cairn_shape simple_shape(Shape::Kind kind, cairn_vec3 first, cairn_vec3 second, double size) {
  return {static_cast<std::int32_t>(kind), nullptr, 0, nullptr, 0, first, second, size};
}

Result<ShapeId> with_id(Result<ShapeId> added, cairn_shape_id* id) {
  if (id != nullptr) *id = added ? *added : 0;
  return added;
}

bool give_point(const cairn_world* world, const std::optional<Vec3>& found, cairn_vec3* point) {
  if (found && point != nullptr) *point = to_file(*world, *found);
  return found.has_value();
}

cairn_status create_mesh_world(cairn_context& context, const cairn_mesh_options& options,
                               const std::optional<LevelSettings>& level, cairn_world** world) {
  *world = nullptr;
  const MeshSettings settings{options.radius, options.chunk_size, options.y_scale, options.resolution, level};
  Result<Owned<MeshNavigator>> created = MeshNavigator::create(
      context.registry, settings, {from_c(options.search), from_c(options.cache), context.host});
  if (created && options.kept_radii != 0)
    if (const Result<> kept = (*created)->keep_radii(options.kept_radii); !kept) return context.report(kept);
  return hand_over(context, std::move(created), world);
}

} // namespace

cairn_mesh_options cairn_mesh_defaults(void) {
  const MeshSettings settings;
  return {settings.radius, settings.chunk_size,      settings.y_scale, settings.resolution, nullptr,
          nullptr,         MeshNavigator::kept_radii};
}

cairn_status cairn_mesh_create(cairn_context* context, const cairn_mesh_options* options,
                               cairn_world** world) {
  if (context == nullptr || options == nullptr || world == nullptr) return refuse_null(context);
  return create_mesh_world(*context, *options, std::nullopt, world);
}

cairn_level_options cairn_level_defaults(void) {
  const LevelSettings level;
  return {level.headroom, level.max_step, level.max_slope, level.cell_size};
}

cairn_status cairn_level_create(cairn_context* context, const cairn_mesh_options* mesh,
                                const cairn_level_options* level, cairn_world** world) {
  if (context == nullptr || world == nullptr) return refuse_null(context);
  const cairn_level_options given = level != nullptr ? *level : cairn_level_defaults();
  return create_mesh_world(*context, mesh != nullptr ? *mesh : cairn_mesh_defaults(),
                           LevelSettings{given.headroom, given.max_step, given.max_slope, given.cell_size},
                           world);
}

bool cairn_level_get_options(const cairn_world* world, cairn_level_options* level) {
  if (mesh_of(world) == nullptr) return false;
  const std::optional<LevelSettings>& own = mesh_of(world)->settings().level;
  if (own && level != nullptr) *level = {own->headroom, own->max_step, own->max_slope, own->cell_size};
  return own.has_value();
}

cairn_status cairn_level_add_geometry(cairn_world* world, const cairn_vec3* vertices, size_t vertex_count,
                                      const uint32_t* indices, size_t index_count, cairn_shape_id* id) {
  if (id != nullptr) *id = 0;
  if (indices == nullptr && index_count > 0) return refuse_null(world);
  return edit_mesh(world, [&](Mesh& mesh) {
    const WorldPoints points(*world, vertices, vertex_count);
    return with_id(mesh.add_geometry(points.view(), list_from_c(indices, index_count)), id);
  });
}

cairn_status cairn_level_add_ledge_links(cairn_world* world, cairn_ledge_options options,
                                         const cairn_shape_id** ids, size_t* count) {
  if (ids != nullptr) *ids = nullptr;
  if (count != nullptr) *count = 0;
  return edit_mesh(world, [&](Mesh& mesh) -> Result<> {
    Result<Vector<ShapeId>> added =
        mesh.add_ledge_links({options.max_drop, options.max_jump, options.spacing, options.link.tags,
                              crossing_from_c(options.link.crossing)});
    if (!added) return added.error();
    world->ledge_links = std::move(*added);
    if (ids != nullptr) *ids = world->ledge_links.data();
    if (count != nullptr) *count = world->ledge_links.size();
    return {};
  });
}

cairn_status cairn_mesh_copy(cairn_world* world, cairn_world** copy) {
  if (copy == nullptr) return refuse_null(world);
  *copy = nullptr;
  if (world != nullptr && world->belief() != nullptr)
    return world->context.refuse("a belief cannot be copied");
  return on_part(world, &OpenedWorld::mesh_navigator, "a mesh", [&](MeshNavigator& navigator) {
    Result<Owned<MeshNavigator>> copied = navigator.copy(navigator.mesh().settings().radius);
    if (!copied) return Result<>(copied.error());
    hand_over(world->context, std::move(copied), copy, world->opened.traits());
    return Result<>();
  });
}

cairn_shape cairn_shape_polygon(const cairn_vec3* points, size_t count) {
  return {static_cast<std::int32_t>(Shape::Kind::polygon), points, count, nullptr, 0, {}, {}, 0};
}

cairn_shape cairn_shape_box(cairn_vec3 corner, cairn_vec3 opposite) {
  return simple_shape(Shape::Kind::box, corner, opposite, 0);
}
cairn_shape cairn_shape_circle(cairn_vec3 centre, double radius) {
  return simple_shape(Shape::Kind::circle, centre, {}, radius);
}
cairn_shape cairn_shape_wall(cairn_vec3 from, cairn_vec3 to, double thickness) {
  return simple_shape(Shape::Kind::wall, from, to, thickness);
}

cairn_shape cairn_shape_extruded(cairn_shape shape, double height) {
  if (has_second_point(shape) && shape.first.z > shape.second.z) std::swap(shape.first.z, shape.second.z);
  shape.second.z += height >= 0 ? height : infinity; // For the mesh to refuse.
  return shape;
}

cairn_status cairn_mesh_add_outline(cairn_world* world, cairn_shape shape) {
  return edit_with_shape(world, shape,
                         [&](Mesh& mesh, const Shape& placed) { return mesh.add_outline(placed); });
}

cairn_status cairn_mesh_add_triangles(cairn_world* world, const cairn_vec3* corners, size_t count) {
  return edit_mesh(
      world, [&](Mesh& mesh) { return mesh.add_triangles(WorldPoints(*world, corners, count).view()); });
}

cairn_status cairn_mesh_add_cells(cairn_world* world, size_t width, const uint8_t* blocked, size_t count,
                                  double cell_size) {
  return edit_mesh(world,
                   [&](Mesh& mesh) { return mesh.add_cells(width, list_from_c(blocked, count), cell_size); });
}

cairn_status cairn_mesh_import_polygons(cairn_world* world, const cairn_polygon_list* polygons) {
  if (polygons == nullptr) return refuse_null(world);
  return edit_mesh(world, [&](Mesh& mesh) {
    return mesh.import_polygons({WorldPoints(*world, polygons->vertices, polygons->vertex_count).view(),
                                 list_from_c(polygons->corners, polygons->corner_count),
                                 list_from_c(polygons->sizes, polygons->polygon_count),
                                 list_from_c(polygons->walls, polygons->corner_count)});
  });
}

cairn_status cairn_mesh_clear_outlines(cairn_world* world) {
  return edit_mesh(world, [](Mesh& mesh) {
    mesh.clear_outlines();
    return Result<>();
  });
}

cairn_status cairn_mesh_add_region(cairn_world* world, cairn_vec3 low, cairn_vec3 high) {
  return edit_mesh(
      world, [&](Mesh& mesh) { return mesh.add_region({to_world(*world, low), to_world(*world, high)}); });
}

cairn_status cairn_mesh_add_chunk(cairn_world* world, cairn_chunk_key key) {
  return edit_mesh(world, [&](Mesh& mesh) { return mesh.add_chunk({key.x, key.y}); });
}

cairn_status cairn_mesh_add_obstacle(cairn_world* world, cairn_shape shape, cairn_shape_id* id) {
  return edit_with_shape(
      world, shape, [&](Mesh& mesh, const Shape& placed) { return with_id(mesh.add_obstacle(placed), id); });
}

cairn_status cairn_mesh_add_permanent_obstacle(cairn_world* world, cairn_shape shape) {
  return edit_with_shape(
      world, shape, [&](Mesh& mesh, const Shape& placed) { return mesh.add_permanent_obstacle(placed); });
}

cairn_status cairn_mesh_add_area(cairn_world* world, cairn_shape shape, double cost, cairn_shape_id* id) {
  return cairn_mesh_add_tagged_area(world, shape, cost, 0, id);
}

cairn_status cairn_mesh_add_tagged_area(cairn_world* world, cairn_shape shape, double cost, cairn_tags tags,
                                        cairn_shape_id* id) {
  return edit_with_shape(world, shape, [&](Mesh& mesh, const Shape& placed) {
    return with_id(mesh.add_area(placed, cost, tags), id);
  });
}

cairn_status cairn_mesh_add_link(cairn_world* world, cairn_vec3 from, cairn_vec3 to, bool two_way,
                                 const double* cost, cairn_shape_id* id) {
  return cairn_mesh_add_link_with_options(world, from, to, two_way, cost, {}, id);
}

cairn_status cairn_mesh_add_link_with_options(cairn_world* world, cairn_vec3 from, cairn_vec3 to,
                                              bool two_way, const double* cost, cairn_link_options options,
                                              cairn_shape_id* id) {
  return edit_mesh(world, [&](Mesh& mesh) {
    const MeshLink link{to_world(*world, from),
                        to_world(*world, to),
                        two_way,
                        cost != nullptr ? std::optional<double>(*cost) : std::nullopt,
                        options.tags,
                        crossing_from_c(options.crossing)};
    return with_id(mesh.add_link(link), id);
  });
}

cairn_status cairn_mesh_move(cairn_world* world, cairn_shape_id id, cairn_vec3 centre) {
  return edit_mesh(world, [&](Mesh& mesh) { return mesh.move(id, to_world(*world, centre)); });
}

cairn_status cairn_mesh_reshape(cairn_world* world, cairn_shape_id id, cairn_shape shape) {
  return edit_with_shape(world, shape,
                         [&](Mesh& mesh, const Shape& placed) { return mesh.reshape(id, placed); });
}

cairn_status cairn_mesh_remove(cairn_world* world, cairn_shape_id id) {
  return edit_mesh(world, [&](Mesh& mesh) { return mesh.remove(id); });
}

cairn_status cairn_mesh_rebuild(cairn_world* world, uint64_t budget) {
  const Hold<cairn_world> held(world);
  bool complete = true;
  const cairn_status status = on_mesh(world, [&](Mesh& mesh) {
    if (world->belief() == nullptr) {
      complete = mesh.rebuild(Budget(budget));
      return Result<>();
    }
    Budget work(std::min(budget, CAIRN_UNLIMITED / MeshHolder::work_to_build) * MeshHolder::work_to_build);
    if (check_alive(*world)) world->belief()->rebuild(work);
    complete = !mesh.needs_rebuild();
    return check_alive(*world);
  });
  return complete ? status : CAIRN_IN_PROGRESS;
}

bool cairn_mesh_chunks_to_rebuild(const cairn_world* world, size_t* count) {
  const std::optional<std::size_t> left =
      mesh_of(world) != nullptr ? mesh_of(world)->chunks_to_rebuild() : std::nullopt;
  if (count != nullptr) *count = left.value_or(0);
  return left.has_value();
}

cairn_status cairn_mesh_get_changed_chunks(cairn_world* world, const cairn_chunk_key** keys, size_t* count) {
  if (keys == nullptr || count == nullptr) return refuse_null(world);
  *count = 0;
  return on_mesh(world, [&](const Mesh& mesh) {
    *keys = reinterpret_cast<const cairn_chunk_key*>(mesh.changed_chunks().data());
    *count = mesh.changed_chunks().size();
    return Result<>();
  });
}

cairn_status cairn_mesh_keep_radii(cairn_world* world, size_t count) {
  return on_part(world, &OpenedWorld::mesh_navigator, "a mesh",
                 [&](MeshNavigator& navigator) { return navigator.keep_radii(count); });
}

cairn_status cairn_mesh_find_with_radius(cairn_world* world, double radius, const cairn_request* request,
                                         cairn_path* path) {
  if (path != nullptr) *path = {};
  if (request == nullptr || path == nullptr) return refuse_null(world);
  return on_part(world, &OpenedWorld::mesh_navigator, "a mesh", [&](MeshNavigator& navigator) -> Result<> {
    Result<Request> converted = to_world(*world, *request);
    if (!converted) return converted.error();
    converted->radius = radius;
    const Result<MeshNavigator*> fitting = navigator.for_radius(radius);
    if (!fitting) return fitting.error();
    const Status status = (*fitting)->find(*converted, world->results.path);
    *path = to_file(*world, world->results.path);
    return Error{status, describe(status).text};
  });
}

bool cairn_mesh_is_walkable(const cairn_world* world, cairn_vec3 point) {
  return mesh_of(world) != nullptr && mesh_of(world)->is_walkable(to_world(*world, point));
}

bool cairn_mesh_polygon_at(const cairn_world* world, cairn_vec3 point, cairn_mesh_polygon* polygon) {
  const std::optional<MeshPolygon> found =
      mesh_of(world) != nullptr ? mesh_of(world)->polygon_at(to_world(*world, point)) : std::nullopt;
  if (found && polygon != nullptr)
    *polygon = {found->number, to_file(*world, found->centre), found->cost, found->tags};
  return found.has_value();
}

bool cairn_mesh_nearest_point(const cairn_world* world, cairn_vec3 point, double reach, cairn_vec3* nearest) {
  return mesh_of(world) != nullptr &&
         give_point(world, mesh_of(world)->nearest_point(to_world(*world, point), reach), nearest);
}

bool cairn_mesh_raycast(const cairn_world* world, cairn_vec3 from, cairn_vec3 to, cairn_ray_hit* hit) {
  const std::optional<RayHit> found =
      mesh_of(world) != nullptr ? mesh_of(world)->raycast(to_world(*world, from), to_world(*world, to))
                                : std::nullopt;
  if (found && hit != nullptr) *hit = {to_file(*world, found->point), found->blocked, to_c(found->normal)};
  return found.has_value();
}

bool cairn_mesh_random_point(const cairn_world* world, uint64_t seed, const cairn_vec3* from,
                             cairn_vec3* point) {
  if (mesh_of(world) == nullptr) return false;
  const std::optional<Vec3> start =
      from != nullptr ? std::optional<Vec3>(to_world(*world, *from)) : std::nullopt;
  return give_point(world, mesh_of(world)->random_point(seed, start), point);
}

bool cairn_mesh_is_reachable(const cairn_world* world, cairn_vec3 from, cairn_vec3 to) {
  return mesh_of(world) != nullptr &&
         mesh_of(world)->is_reachable(to_world(*world, from), to_world(*world, to));
}

cairn_status cairn_mesh_get_info(cairn_world* world, cairn_mesh_info* info) {
  if (info == nullptr) return refuse_null(world);
  return on_mesh(world, [&](Mesh& mesh) {
    const Box bounds = mesh.bounds().empty() ? Box{{}, {}} : mesh.bounds();
    *info = {
        mesh.settings().radius, mesh.chunk_size(), mesh.chunk_count(),          mesh.polygon_count(),
        mesh.obstacle_count(),  mesh.area(),       to_file(*world, bounds.low), to_file(*world, bounds.high),
        mesh.needs_rebuild()};
    return Result<>();
  });
}

size_t cairn_mesh_get_edges(const cairn_world* world, cairn_mesh_edge* edges, size_t capacity) {
  std::size_t count = 0;
  if (const Mesh* mesh = mesh_of(world))
    mesh->for_each_edge([&](Vec3 from, Vec3 to, bool wall) {
      if (edges != nullptr && count < capacity)
        edges[count] = {to_file(*world, from), to_file(*world, to), wall};
      ++count;
    });
  return count;
}
