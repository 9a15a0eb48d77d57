/* Radii, tags and crossings on meshes, from C99. */
#include "c_check.h"

static cairn_vec3 at(double x, double y) { return (cairn_vec3){x, y, 0}; }

/* For a radius of 0.5. A wall from x = 4 to 5 has a slit of 0.8 at y = 5. */
static cairn_world* make_cell(cairn_context* context) {
  cairn_mesh_options options = cairn_mesh_defaults();
  options.radius = 0.5;
  options.kept_radii = 0;
  cairn_world* world = NULL;
  CHECK(cairn_mesh_create(context, &options, &world) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_add_outline(world, cairn_shape_box(at(0, 0), at(10, 10))) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_add_obstacle(world, cairn_shape_box(at(4, 0), at(5, 4.6)), NULL) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_add_obstacle(world, cairn_shape_box(at(4, 5.4), at(5, 10)), NULL) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
  return world;
}

static void test_radii_and_tags(cairn_context* context) {
  cairn_world* world = make_cell(context);
  cairn_request request = cairn_request_defaults(cairn_end_at(at(1, 5)), cairn_end_at(at(9, 5)));
  cairn_path path;
  bool clear = false;
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_NO_PATH);
  CHECK(cairn_request_set(&request, NULL, "radius", 0) && request.has_radius);
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 8);
  CHECK(cairn_line_of_sight_with_radius(world, at(1, 5), at(9, 5), NULL, 0, &clear) == CAIRN_SUCCESS &&
        clear);

  cairn_mesh_polygon polygon;
  CHECK(cairn_mesh_add_tagged_area(world, cairn_shape_box(at(6, 0), at(7, 10)), 1, 4, NULL) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_polygon_at(world, at(6.5, 5), &polygon) && polygon.tags == 4);
  request.filter.exclude = 4;
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_NO_PATH);
  CHECK(cairn_line_of_sight_with_radius(world, at(1, 5), at(9, 5), &request.filter, 0, &clear) ==
            CAIRN_SUCCESS &&
        !clear);

  request.radius = 1e6;
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_INVALID_ARGUMENT && blames(context, "radius"));
  CHECK(cairn_mesh_keep_radii(world, 1) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_keep_radii(world, 65) < 0 && blames(context, "kept_radii"));
  cairn_world_destroy(world);
}

static void test_a_manual_link(cairn_context* context) {
  cairn_world* world = make_cell(context);
  cairn_link_options options = {0, 256};
  cairn_shape_id link = 0;
  CHECK(cairn_mesh_add_link_with_options(world, at(3, 5), at(6, 5), true, NULL, options, &link) < 0 &&
        blames(context, "crossing"));
  options.crossing = CAIRN_CROSSING_MANUAL;
  CHECK(strcmp(cairn_crossing_name(options.crossing), "manual") == 0 && cairn_crossing_name(3) == NULL);
  CHECK(cairn_mesh_add_link_with_options(world, at(3, 5), at(6, 5), true, NULL, options, &link) ==
        CAIRN_SUCCESS);
  CHECK(cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);

  cairn_crowd* crowd = NULL;
  cairn_agent agent = 0;
  cairn_agent_event event;
  cairn_agent_info info;
  CHECK(cairn_crowd_create(world, &crowd) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_add(crowd, at(1, 5), NULL, &agent) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_set_goal(crowd, agent, cairn_goal_at(at(9, 5))) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_finish_link(crowd, agent) < 0 && blames(context, "not waiting"));
  CHECK(cairn_crowd_update(crowd, 100) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_poll(crowd, &event) && event.kind == CAIRN_EVENT_LINK_ENTERED && event.link == link);
  CHECK(cairn_crowd_get_info(crowd, agent, &info) == CAIRN_SUCCESS && info.link == link &&
        info.link_exit.x == 6);
  CHECK(cairn_crowd_finish_link(crowd, agent) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_poll(crowd, &event) && event.kind == CAIRN_EVENT_LINK_LEFT);
  cairn_crowd_destroy(crowd);
  cairn_world_destroy(world);
}

int main(void) {
  const cairn_context_options options = cairn_context_defaults();
  cairn_context* context = cairn_context_create(&options);
  test_radii_and_tags(context);
  test_a_manual_link(context);
  cairn_context_destroy(context);
  return failures == 0 ? 0 : 1;
}
