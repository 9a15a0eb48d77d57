/* Meshes with storeys, from C99. */
#include "c_check.h"

static const cairn_vec3 below = {10, 6, 0};
static const cairn_vec3 above = {10, 6, 3};

/* A floor of 12 by 8, a gallery over its far third, and a ramp up to that. */
static cairn_world* make_house(cairn_context* context, cairn_shape_id* ramp) {
  const cairn_vec3 quads[3][4] = {{{0, 0, 0}, {12, 0, 0}, {12, 8, 0}, {0, 8, 0}},
                                  {{8, 0, 3}, {12, 0, 3}, {12, 8, 3}, {8, 8, 3}},
                                  {{2, 0, 0}, {8, 0, 3}, {8, 2, 3}, {2, 2, 0}}};
  const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
  cairn_mesh_options options = cairn_mesh_defaults();
  options.radius = 0.25;
  cairn_world* world = NULL;
  CHECK(cairn_level_create(context, &options, NULL, &world) == CAIRN_SUCCESS);
  for (size_t quad = 0; quad < 3; ++quad)
    CHECK(cairn_level_add_geometry(world, quads[quad], 4, indices, 6, ramp) == CAIRN_SUCCESS);
  return world;
}

static void test_building(cairn_context* context) {
  cairn_shape_id ramp = 0;
  cairn_world* world = make_house(context, &ramp);
  cairn_level_options level = cairn_level_defaults();
  CHECK(cairn_level_get_options(world, &level) && level.cell_size == 0.125);
  size_t left = 0;
  CHECK(!cairn_mesh_chunks_to_rebuild(world, &left));
  while (left == 0 && cairn_mesh_rebuild(world, 1) == CAIRN_IN_PROGRESS)
    cairn_mesh_chunks_to_rebuild(world, &left);
  CHECK(left > 0);
  CHECK(cairn_mesh_rebuild_with_workers(world, CAIRN_UNLIMITED, NULL) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_chunks_to_rebuild(world, &left) && left == 0);

  const cairn_request request = cairn_request_defaults(cairn_end_at(below), cairn_end_at(above));
  cairn_path path;
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.three_dimensional && path.cost > 15);
  CHECK(path.point_count > 2 && path.points[path.point_count - 1].z > 2.9);
  CHECK(cairn_mesh_remove(world, ramp) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_NO_PATH);
  cairn_world_destroy(world);
}

static void test_heights_of_shapes(cairn_context* context) {
  const cairn_vec3 corners[] = {{9, 5, 0}, {11, 5, 0}, {10, 8, 0}};
  const cairn_vec3 opposite = {11, 7, 0};
  const cairn_shape shapes[] = {cairn_shape_polygon(corners, 3), cairn_shape_box(corners[0], opposite),
                                cairn_shape_circle(below, 1), cairn_shape_wall(corners[0], opposite, 1)};
  cairn_world* world = make_house(context, NULL);
  for (size_t at = 0; at < 4; ++at) {
    cairn_shape_id id = 0;
    CHECK(cairn_mesh_add_obstacle(world, cairn_shape_extruded(shapes[at], -1), &id) < 0);
    CHECK(cairn_mesh_add_obstacle(world, cairn_shape_extruded(shapes[at], 1), &id) == CAIRN_SUCCESS);
    CHECK(cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
    CHECK(!cairn_mesh_is_walkable(world, below) && cairn_mesh_is_walkable(world, above));
    CHECK(cairn_mesh_reshape(world, id, cairn_shape_extruded(shapes[at], 4)) == CAIRN_SUCCESS);
    CHECK(cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
    CHECK(!cairn_mesh_is_walkable(world, above));
    CHECK(cairn_mesh_remove(world, id) == CAIRN_SUCCESS);
  }
  CHECK(cairn_level_add_geometry(world, corners, 3, NULL, 3, NULL) < 0 && blames(context, "NULL"));
  cairn_world_destroy(world);
}

int main(void) {
  cairn_context* context = cairn_context_create(NULL);
  test_building(context);
  test_heights_of_shapes(context);
  cairn_context_destroy(context);
  return failures == 0 ? 0 : 1;
}
