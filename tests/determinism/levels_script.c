#include "script.h"

enum { side = 16, slabs = 14, corners = 6 * (1 + slabs) };

static void put_quad(cairn_vec3* quad, cairn_vec3 low, cairn_vec3 high) {
  quad[0] = quad[3] = low;
  quad[1] = (cairn_vec3){high.x, low.y, high.z};
  quad[2] = quad[4] = high;
  quad[5] = (cairn_vec3){low.x, high.y, low.z};
}

/* Sloping ground, with slanting slabs over it that cross each other. */
static void put_slabs(Script* script, cairn_vec3* level) {
  put_quad(level, (cairn_vec3){0, 0, 0}, (cairn_vec3){side, side, 1});
  for (size_t slab = 1; slab <= slabs; ++slab) {
    const cairn_vec3 low = random_point(script, side - 3);
    put_quad(level + 6 * slab, low, (cairn_vec3){low.x + 3, low.y + 1.5, random_between(script, 1, 5)});
  }
}

void play_zones(Script* script) {
  cairn_vec3 level[corners];
  put_slabs(script, level);
  cairn_scan_options options = cairn_scan_defaults();
  options.spacing = 0.7;
  options = cairn_scan_fit_level(options, level, corners);
  cairn_scan* scan = NULL;
  cairn_world* world = NULL;
  cairn_zone* zone = NULL;
  must(script, cairn_scan_create_for_level(script->context, &options, level, corners, &scan));
  must(script, cairn_scan_step(scan, CAIRN_UNLIMITED));
  must(script, cairn_graph_create(script->context, NULL, &world));
  must(script, cairn_scan_add_to(scan, world, NULL));
  must(script, cairn_zone_create(world, NULL, &zone));
  for (int query = 0; query < 40; ++query) {
    const cairn_vec3 from = random_point(script, side);
    cairn_request request = cairn_zone_request(zone, from, random_point(script, side));
    request.time_limit = 1e9;
    cairn_path path;
    record_status(script, cairn_zone_find(zone, &request, NULL, &path, NULL));
    for (size_t at = 0; at < path.point_count; ++at) record_point(script, path.points[at]);
  }
  cairn_zone_destroy(zone);
  cairn_world_destroy(world);
  cairn_scan_destroy(scan);
}

static cairn_vec3 random_place(Script* script) {
  cairn_vec3 place = random_point(script, side);
  place.z = random_between(script, 0, 3);
  return place;
}

static void cross_level(Script* script, cairn_world* world) {
  record_status(script, cairn_prepare(world, CAIRN_UNLIMITED));
  for (int query = 0; query < 10; ++query) {
    const cairn_end start = cairn_end_near(random_place(script));
    record_query(script, world, start, cairn_end_near(random_place(script)));
  }
}

void play_levels(Script* script) {
  cairn_vec3 level[corners];
  put_slabs(script, level);
  cairn_mesh_options options = cairn_mesh_defaults();
  options.radius = 0.3;
  cairn_world* world = NULL;
  cairn_shape_id shape = 0;
  must(script, cairn_level_create(script->context, &options, NULL, &world));
  must(script, cairn_level_add_geometry(world, level, corners, NULL, 0, &shape));
  must(script, cairn_mesh_rebuild(world, CAIRN_UNLIMITED));
  const cairn_ledge_options ledges = {.max_drop = 4, .max_jump = 2};
  must(script, cairn_level_add_ledge_links(world, ledges, NULL, NULL));
  const cairn_shape pillar = cairn_shape_extruded(cairn_shape_circle(random_place(script), 1), 2);
  must(script, cairn_mesh_add_obstacle(world, pillar, &shape));
  for (int round = 0; round < 2; ++round) {
    must(script, cairn_mesh_move(world, shape, random_place(script)));
    must(script, cairn_mesh_rebuild(world, CAIRN_UNLIMITED));
    for_each_plugin(script, world, cross_level);
  }
  cairn_world_destroy(world);
}
