/* Sizes, links and goal areas on grids, from C99. */
#include "c_check.h"

static cairn_end cell(double x, double y) { return cairn_end_at((cairn_vec3){x, y, 0}); }

/* 12 by 8, without diagonals. A wall at x = 5 has a gap of one cell at y = 0, and of two at y = 6. */
static cairn_world* make_yard(cairn_context* context) {
  cairn_grid_options options = cairn_grid_defaults(12, 8);
  options.rules.diagonal = CAIRN_DIAGONAL_NEVER;
  cairn_world* world = NULL;
  CHECK(cairn_grid_create(context, &options, &world) == CAIRN_SUCCESS);
  CHECK(cairn_grid_set_blocked(world, (cairn_cell_rect){5, 1, 1, 5}, true) == CAIRN_SUCCESS);
  return world;
}

static void test_paths(cairn_context* context) {
  cairn_world* world = make_yard(context);
  cairn_request request = cairn_request_defaults(cell(1, 0), cell(9, 0));
  cairn_path path;
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 8 && path.link_count == 0);
  request.size = 2;
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 20);
  CHECK(cairn_request_set(&request, NULL, "size", 3) &&
        cairn_find(world, &request, &path) == CAIRN_ERROR_NO_PATH);
  cairn_search_state state;
  CHECK(cairn_get_search_state_for(world, &request, &state) == CAIRN_SUCCESS && state.active != NULL);

  request = cairn_request_defaults(cell(9, 3), cairn_end_rectangle((cairn_vec3){5, 1, 0}, 1, 5));
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_NO_PATH);
  CHECK(cairn_request_set(&request, NULL, "within", 1) && request.within == 1);
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 3 && path.exit.x == 6 &&
        path.exit.y == 3);
  cairn_world_destroy(world);
}

static void test_links(cairn_context* context) {
  cairn_world* world = make_yard(context);
  cairn_grid_link link = cairn_grid_link_defaults(2, 3, 8, 3);
  link.two_way = false;
  link.has_cost = true;
  link.cost = 0.5;
  link.tags = 4;
  cairn_link_id id = 0;
  CHECK(cairn_grid_add_link(world, &link, &id) == CAIRN_SUCCESS && id != 0);
  cairn_request request = cairn_request_defaults(cell(1, 3), cell(9, 3));
  cairn_path path;
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 2.5);
  CHECK(path.link_count == 1 && path.links[0].index == 1 && path.links[0].id == id);

  cairn_flow_field* field = NULL;
  cairn_flow_step step;
  cairn_flow_field_create(world, &field);
  CHECK(cairn_flow_field_find(field, NULL, &request.goal, 1, 100) == CAIRN_SUCCESS);
  CHECK(cairn_flow_field_read(field, cell(2, 3), &step) == CAIRN_SUCCESS && step.link == id &&
        step.point.x == 8);
  cairn_flow_field_destroy(field);

  request.filter.exclude = 4;
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 14 && path.link_count == 0);
  request.filter.exclude = 0;
  CHECK(cairn_grid_remove_link(world, id) == CAIRN_SUCCESS);
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 14);
  CHECK(cairn_grid_remove_link(world, id) == CAIRN_ERROR_INVALID_ARGUMENT && blames(context, "no link"));
  cairn_world_destroy(world);
}

static void test_floods_and_crowds(cairn_context* context) {
  cairn_world* world = make_yard(context);
  cairn_request request = cairn_request_defaults(cell(1, 0), cell(1, 0));
  request.size = 3;
  const cairn_reached* reached = NULL;
  size_t count = 0;
  CHECK(cairn_find_range(world, &request, 100, &reached, &count) == CAIRN_SUCCESS && count == 18);
  request.within = 1;
  CHECK(cairn_find_range(world, &request, 100, &reached, &count) < 0 && blames(context, "within"));
  const cairn_end goals[] = {cell(9, 0), cairn_end_rectangle((cairn_vec3){5, 4, 0}, 1, 2)};
  cairn_path path;
  size_t chosen = 0;
  CHECK(cairn_find_nearest(world, &request, goals, 2, &path, &chosen) == CAIRN_SUCCESS && chosen == 1 &&
        path.cost == 3);

  cairn_crowd* crowd = NULL;
  cairn_agent agent = 0;
  cairn_agent_info info;
  cairn_agent_options options = cairn_agent_defaults();
  options.size = 2;
  cairn_goal goal = cairn_goal_at((cairn_vec3){9, 0, 0});
  goal.within = 1;
  goal.height = 3;
  cairn_crowd_create(world, &crowd);
  CHECK(cairn_crowd_add(crowd, (cairn_vec3){1, 0, 0}, &options, &agent) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_set_goal(crowd, agent, goal) == CAIRN_SUCCESS);
  for (int frame = 0; frame < 30; ++frame) cairn_crowd_update(crowd, 1);
  CHECK(cairn_crowd_get_info(crowd, agent, &info) == CAIRN_SUCCESS && info.state == CAIRN_AGENT_ARRIVED &&
        info.travelled == 16);
  cairn_crowd_destroy(crowd);
  cairn_world_destroy(world);
}

static void test_initialisers_that_leave_them_out(cairn_context* context) {
  cairn_world* world = make_yard(context);
  const cairn_request request = {.start = cell(1, 0),
                                 .goal = cell(5, 3),
                                 .max_path_length = 99,
                                 .budget = 999,
                                 .time_limit = 9,
                                 .filter = cairn_filter_defaults()};
  cairn_path path;
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_GOAL_NOT_IN_CELL);
  cairn_agent_options options = {.speed = 20, .filter = cairn_filter_defaults()};
  CHECK(!cairn_agent_options_set(&options, "size", 0));
  cairn_crowd* crowd = NULL;
  cairn_agent agent = 0;
  cairn_agent_info info;
  cairn_crowd_create(world, &crowd);
  CHECK(cairn_crowd_add(crowd, (cairn_vec3){1, 0, 0}, &options, &agent) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_set_goal(crowd, agent, (cairn_goal){.point = {9.25, 0, 0}}) == CAIRN_SUCCESS);
  cairn_crowd_update(crowd, 1);
  CHECK(cairn_crowd_get_info(crowd, agent, &info) == CAIRN_SUCCESS && info.position.x == 9.25);
  cairn_crowd_destroy(crowd);
  cairn_world_destroy(world);
}

static void test_refusals(cairn_context* context) {
  cairn_world* world = make_yard(context);
  cairn_request request = cairn_request_defaults(cell(1, 0), cell(9, 0));
  cairn_path path;
  CHECK(!cairn_request_set(&request, NULL, "size", 1.5) && request.size == 1);
  for (int size = 0; size <= CAIRN_MAX_UNIT_SIZE + 1; size += CAIRN_MAX_UNIT_SIZE + 1) {
    CHECK(cairn_request_set(&request, NULL, "size", size));
    CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_INVALID_ARGUMENT && blames(context, "size"));
  }
  request.size = 1;
  request.within = -1;
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_INVALID_ARGUMENT && blames(context, "within"));
  request = cairn_request_defaults(cell(1, 0), cairn_end_rectangle((cairn_vec3){0, 0, 0}, -2, 1));
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_INVALID_ARGUMENT && blames(context, "width"));

  cairn_grid_link link = cairn_grid_link_defaults(0, 0, 12, 0);
  cairn_link_id id = 1;
  CHECK(cairn_grid_add_link(world, &link, &id) < 0 && id == 0 && blames(context, "12,0"));
  link.to_x = 11;
  link.has_cost = true;
  link.cost = -1;
  CHECK(cairn_grid_add_link(world, &link, NULL) < 0 && blames(context, "cost"));
  cairn_grid_info info;
  CHECK(cairn_grid_get_info(world, &info) == CAIRN_SUCCESS && info.links == 0);
  cairn_world_destroy(world);
}

int main(void) {
  const cairn_context_options options = cairn_context_defaults();
  cairn_context* context = cairn_context_create(&options);
  test_paths(context);
  test_links(context);
  test_floods_and_crowds(context);
  test_initialisers_that_leave_them_out(context);
  test_refusals(context);
  cairn_context_destroy(context);
  return failures == 0 ? 0 : 1;
}
