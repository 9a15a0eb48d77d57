// Calls on meshes.
#include "session.hpp"

namespace cairn::fuzz {
namespace {

/// A mesh may have a million chunks, which no input has time for.
constexpr std::uint64_t chunks_at_once = 64;

cairn_world* mesh(Session& s) { return s.world(s.one_in(8) ? Role::spare : Role::mesh); }
cairn_shape_id shape_id(Session& s) { return s.id_from(s.shapes); }

void create_mesh(Session& s) {
  cairn_mesh_options options = cairn_mesh_defaults();
  if (s.flag()) options.radius = s.number() / 16;
  options.chunk_size = s.one_in(4) ? s.number() : 8;
  if (s.one_in(8)) options.y_scale = s.number() / 4;
  if (s.one_in(8)) options.resolution = s.number() / 512;
  if (s.one_in(4)) options.search = s.plugin("search");
  s.ok(cairn_mesh_create(s.context, s.or_null(&options), s.slot(Role::mesh).renewed()));
  cairn_world* const world = s.slot(Role::mesh).world;
  if (!s.one_in(4)) s.ok(cairn_mesh_add_outline(world, cairn_shape_box({0, 0, 0}, {12, 12, 0})));
  for (std::size_t left = s.below(4); left > 0; --left)
    s.ok(cairn_mesh_add_obstacle(world, s.shape(), &s.shapes.emplace_back()));
  s.ok(cairn_mesh_rebuild(world, chunks_at_once));
}

/// Mostly a floor, and whatever else the input makes of a few vertices.
void add_geometry(Session& s) {
  s.corners = s.flag() ? std::vector<cairn_vec3>{{0, 0, 0}, {12, 0, 0}, {0, 12, 0}} : s.points(s.below(7));
  const double lift = s.number() / 4;
  for (cairn_vec3& corner : s.corners) corner.z += lift;
  const std::vector<std::uint32_t> indices =
      s.list(3 * s.below(3), [&] { return s.whole<std::uint32_t>(4); });
  s.ok(cairn_level_add_geometry(mesh(s), s.or_null(s.corners.data()), s.corners.size(),
                                s.or_null(indices.data()), indices.size(), &s.shapes.emplace_back()));
}

void add_ledge_links(Session& s) {
  const cairn_ledge_options options{s.number(), s.number() / 4, s.flag() ? 0 : s.number(), {}};
  const cairn_shape_id* ids = nullptr;
  std::size_t count = 0;
  s.ok(cairn_level_add_ledge_links(mesh(s), options, &ids, &count));
  if (count > 0) s.shapes.push_back(ids[count - 1]);
}

void create_level(Session& s) {
  cairn_mesh_options options = cairn_mesh_defaults();
  if (s.flag()) options.radius = s.number() / 16;
  cairn_level_options level = cairn_level_defaults();
  level.cell_size = 0.5;
  for (double* setting : {&level.headroom, &level.max_step, &level.max_slope})
    if (s.one_in(8)) *setting = s.number();
  s.ok(cairn_level_create(s.context, &options, &level, s.slot(Role::mesh).renewed()));
  for (std::size_t left = 1 + s.below(3); left > 0; --left) add_geometry(s);
  cairn_world* const world = s.slot(Role::mesh).world;
  const cairn_shape base = s.shape();
  s.ok(cairn_mesh_add_obstacle(world, cairn_shape_extruded(base, s.number()), &s.shapes.emplace_back()));
  const cairn_workers alone{1, nullptr, nullptr};
  const cairn_status status = cairn_mesh_rebuild_with_workers(world, chunks_at_once, &alone);
  std::size_t left = 0;
  cairn_mesh_chunks_to_rebuild(world, &left);
  require(status != CAIRN_SUCCESS || left == 0, "a finished rebuild leaves no chunk");
  if (cairn_level_options kept; cairn_level_get_options(world, &kept))
    require(kept.cell_size > 0 && kept.max_step < kept.headroom, "a level's settings are usable");
  const auto crossing = static_cast<std::int32_t>(s.below(6)) - 1;
  require((cairn_crossing_name(crossing) != nullptr) == (crossing >= 0 && crossing <= CAIRN_CROSSING_MANUAL),
          "only crossings have names");
}

void add_ground(Session& s) {
  cairn_world* const world = mesh(s);
  switch (s.below(6)) {
  case 0: s.ok(cairn_mesh_add_outline(world, s.shape())); break;
  case 1:
    s.corners = s.points(s.below(7));
    s.ok(cairn_mesh_add_triangles(world, s.or_null(s.corners.data()), s.corners.size()));
    break;
  case 2: s.ok(cairn_mesh_add_region(world, s.point(), s.point())); break;
  case 3: s.ok(cairn_mesh_add_chunk(world, {s.whole<std::int32_t>(4), s.whole<std::int32_t>(4)})); break;
  case 4: s.ok(cairn_mesh_clear_outlines(world)); break;
  default:
    const std::vector<std::uint8_t> cells = s.cells(12);
    s.ok(cairn_mesh_add_cells(world, s.whole<std::size_t>(5), s.or_null(cells.data()), cells.size(),
                              s.number()));
  }
}

void import_polygons(Session& s) {
  const std::vector<cairn_vec3> vertices = s.points(6);
  const std::vector<std::uint32_t> sizes = s.list(s.below(4), [&] { return 3 + s.whole<std::uint32_t>(2); });
  std::size_t count = 0;
  for (const std::uint32_t size : sizes) count += size % 8;
  const std::vector<std::uint32_t> corners = s.list(count, [&] { return s.whole<std::uint32_t>(6); });
  const std::vector<std::uint8_t> walls = s.cells(count);
  const cairn_polygon_list polygons{
      s.or_null(vertices.data()), vertices.size(), s.or_null(corners.data()),        corners.size(),
      s.or_null(sizes.data()),    sizes.size(),    s.flag() ? walls.data() : nullptr};
  s.ok(cairn_mesh_import_polygons(mesh(s), s.or_null(&polygons)));
}

void add_feature(Session& s) {
  cairn_world* const world = mesh(s);
  cairn_shape_id id = 0;
  const double cost = s.number();
  switch (s.below(10)) {
  case 0: s.ok(cairn_mesh_add_permanent_obstacle(world, s.shape())); break;
  case 1: s.ok(cairn_mesh_add_area(world, s.shape(), cost, &id)); break;
  case 2:
    s.ok(cairn_mesh_add_link(world, s.point(), s.point(), s.flag(), s.flag() ? &cost : nullptr, &id));
    break;
  case 3: s.ok(cairn_mesh_add_tagged_area(world, s.shape(), cost, s.tags(), &id)); break;
  case 4:
    s.ok(cairn_mesh_add_link_with_options(world, s.point(), s.point(), s.flag(), &cost,
                                          {s.tags(), s.whole<std::int32_t>(3)}, &id));
    break;
  default: s.ok(cairn_mesh_add_obstacle(world, s.shape(), s.or_null(&id)));
  }
  if (id != 0) s.shapes.push_back(id);
}

void rebuild(Session& s) {
  cairn_world* const world = s.one_in(4) ? s.world() : mesh(s);
  s.ok(cairn_mesh_rebuild(world, s.one_in(4) ? s.below(3) : chunks_at_once));
  const cairn_chunk_key* keys = nullptr;
  std::size_t count = 0;
  if (!s.ok(cairn_mesh_get_changed_chunks(world, s.or_null(&keys), &count))) return;
  for (std::size_t at = 1; at < count; ++at)
    require(keys[at].x != keys[at - 1].x || keys[at].y != keys[at - 1].y, "a chunk is listed once");
}

void ask_about_points(Session& s) {
  const cairn_world* const world = s.world();
  const cairn_vec3 from = s.point();
  const cairn_vec3 to = s.point();
  const bool walkable = cairn_mesh_is_walkable(world, from);
  cairn_mesh_polygon polygon;
  require(cairn_mesh_polygon_at(world, from, s.or_null(&polygon)) == walkable,
          "a walkable point has a polygon");
  require(walkable || !cairn_mesh_is_reachable(world, from, to), "nothing is reached from off the mesh");
  cairn_vec3 found;
  if (cairn_mesh_nearest_point(world, from, s.flag() ? unbounded : s.number(), &found))
    require(cairn_mesh_is_walkable(world, found), "the nearest point is on the mesh");
  if (cairn_mesh_random_point(world, s.whole<std::uint64_t>(250), s.flag() ? &from : nullptr, &found))
    require(cairn_mesh_is_walkable(world, found), "a random point is on the mesh");
  if (cairn_ray_hit hit; cairn_mesh_raycast(world, from, to, &hit))
    require(cairn_mesh_is_walkable(world, hit.point), "a ray ends on the mesh");
}

void describe_mesh(Session& s) {
  cairn_world* const world = s.world();
  cairn_mesh_info info;
  if (!s.ok(cairn_mesh_get_info(world, s.or_null(&info)))) return;
  std::vector<cairn_mesh_edge> edges(s.below(8));
  const std::size_t count = cairn_mesh_get_edges(world, edges.data(), edges.size());
  require(info.area >= 0 && (info.polygons > 0 || count == 0), "a mesh's figures agree");
}

void copy_mesh(Session& s) {
  cairn_world** const copy = s.slot(Role::spare).renewed();
  s.ok(cairn_mesh_copy(s.world(), s.or_null(copy)));
}

void find_with_radius(Session& s) {
  const cairn_request request = s.request();
  cairn_path path{};
  check_path(cairn_mesh_find_with_radius(mesh(s), s.number() / 16, s.or_null(&request), &path), path);
}

void look_with_radius(Session& s) {
  const cairn_filter filter = s.filter();
  bool clear = false;
  s.ok(cairn_line_of_sight_with_radius(s.world(), s.point(), s.point(), s.or_null(&filter), s.number() / 16,
                                       s.or_null(&clear)));
}

constexpr Call on_meshes[] = {
    create_mesh,
    add_ground,
    import_polygons,
    add_feature,
    add_feature,
    rebuild,
    rebuild,
    rebuild,
    ask_about_points,
    describe_mesh,
    copy_mesh,
    find_with_radius,
    look_with_radius,
    [](Session& s) { s.ok(cairn_mesh_keep_radii(mesh(s), s.below(4))); },
    [](Session& s) { s.ok(cairn_mesh_move(mesh(s), shape_id(s), s.point())); },
    [](Session& s) { s.ok(cairn_mesh_reshape(mesh(s), shape_id(s), s.shape())); },
    [](Session& s) { s.ok(cairn_mesh_remove(mesh(s), shape_id(s))); },
    create_level,
    add_geometry,
    add_ledge_links,
};

} // namespace

std::span<const Call> mesh_calls() { return on_meshes; }

} // namespace cairn::fuzz
