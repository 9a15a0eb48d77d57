/* Agents with a radius, group orders and saved crowds, through the C interface. */
#include <math.h>
#include <stdlib.h>

#include "c_check.h"

static cairn_vec3 at(double x, double y) { return (cairn_vec3){x, y, 0}; }

static cairn_agent add(cairn_crowd* crowd, cairn_vec3 position, cairn_agent_options options) {
  cairn_agent agent = 0;
  CHECK(cairn_crowd_add(crowd, position, &options, &agent) == CAIRN_SUCCESS);
  return agent;
}

static cairn_agent_info info_of(cairn_crowd* crowd, cairn_agent agent) {
  cairn_agent_info info = {0};
  CHECK(cairn_crowd_get_info(crowd, agent, &info) == CAIRN_SUCCESS);
  return info;
}

static void pass(cairn_crowd* crowd, int frames) {
  for (; frames > 0; --frames) CHECK(cairn_crowd_update(crowd, 0.1) == CAIRN_SUCCESS);
}

static cairn_agent_options body(double radius) {
  cairn_agent_options options = cairn_agent_defaults();
  options.radius = radius;
  options.speed = 3;
  return options;
}

static cairn_world* open_grid(cairn_context* context, int32_t width, int32_t height) {
  const cairn_grid_options options = cairn_grid_defaults(width, height);
  cairn_world* world = NULL;
  CHECK(cairn_grid_create(context, &options, &world) == CAIRN_SUCCESS);
  return world;
}

static void options_of_a_body(cairn_context* context) {
  cairn_world* world = open_grid(context, 9, 9);
  cairn_crowd* crowd = NULL;
  CHECK(cairn_crowd_create(world, &crowd) == CAIRN_SUCCESS);
  cairn_agent_options old = {.speed = 2, .filter = cairn_filter_defaults()};
  add(crowd, at(1, 1), old);
  CHECK(cairn_crowd_avoidance_in_use(crowd) == NULL);
  CHECK(cairn_agent_options_set(&old, "radius", 0.4) && old.acceleration == INFINITY && old.groups == 1 &&
        old.avoids == 0xffff);
  CHECK(cairn_agent_options_set(&old, "priority", -2) && old.priority == -2);
  CHECK(cairn_agent_options_set(&old, "avoids", 6) && old.avoids == 6);
  CHECK(!cairn_agent_options_set(&old, "groups", 65536) && !cairn_agent_options_set(&old, "groups", 1.5) &&
        !cairn_agent_options_set(&old, "groups", -1) && old.groups == 1);
  const cairn_agent agent = add(crowd, at(4, 4), old);
  CHECK(strcmp(cairn_crowd_avoidance_in_use(crowd), "give-way") == 0);
  CHECK(cairn_crowd_use_avoidance(crowd, "none", NULL, 0) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_use_avoidance(crowd, "magic", NULL, 0) < 0 && blames(context, "magic"));
  CHECK(strcmp(cairn_crowd_avoidance_in_use(crowd), "none") == 0);

  old.acceleration = 0;
  CHECK(cairn_crowd_configure(crowd, agent, &old) < 0 && blames(context, "acceleration"));
  CHECK(cairn_crowd_set_velocity(crowd, agent, at(0, 1)) == CAIRN_SUCCESS);
  pass(crowd, 10);
  const cairn_agent_info info = info_of(crowd, agent);
  CHECK(fabs(info.velocity.y - 1) < 1e-9 && info.velocity.x == 0 && fabs(info.position.y - 5) < 1e-9);
  cairn_crowd_destroy(crowd);
  cairn_world_destroy(world);
}

static void a_group_on_a_map_with_an_origin(cairn_context* context) {
  static const char map[] =
      "{\"format\":\"cairn-grid\",\"version\":1,\"width\":8,\"height\":3,\"origin\":[-30,50],"
      "\"rows\":[\"00000000\",\"00000000\",\"00000000\"]}";
  const cairn_file file = {"map.json", map, sizeof map - 1};
  cairn_world* world = NULL;
  cairn_crowd* crowd = NULL;
  CHECK(cairn_open_bytes(context, &file, 1, NULL, 0, &world) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_create(world, &crowd) == CAIRN_SUCCESS && !cairn_crowd_has_heights(crowd));
  cairn_agent agents[3];
  for (int row = 0; row < 3; ++row) agents[row] = add(crowd, at(-30, 50 + row), body(0.4));

  const cairn_agent* found = NULL;
  size_t count = 0;
  CHECK(cairn_crowd_find_near(crowd, at(-30, 52), 1.5, &found, &count) == CAIRN_SUCCESS && count == 2 &&
        found[0] == agents[2] && found[1] == agents[1]);
  cairn_node node = 0;
  CHECK(cairn_crowd_get_node(crowd, agents[2], &node) == CAIRN_SUCCESS && node == 16);
  CHECK(cairn_crowd_get_node(crowd, 77, &node) < 0 && node == CAIRN_NO_NODE);

  CHECK(cairn_crowd_set_group_goal(crowd, NULL, 3, cairn_goal_at(at(-25, 51))) < 0 &&
        blames(context, "NULL"));
  CHECK(cairn_crowd_set_group_goal(crowd, agents, 3, cairn_goal_at(at(-25, 51))) == CAIRN_SUCCESS);
  pass(crowd, 60);
  const cairn_agent_position* all = NULL;
  CHECK(cairn_crowd_get_positions(crowd, &all, &count) == CAIRN_SUCCESS && count == 3);
  for (size_t index = 0; index < count; ++index) {
    const cairn_agent_info info = info_of(crowd, all[index].agent);
    CHECK(all[index].agent == agents[index] && info.state == CAIRN_AGENT_ARRIVED);
    CHECK(all[index].position.x == info.position.x && all[index].heading.y == info.heading.y);
    size_t touching = 0;
    CHECK(cairn_crowd_find_near(crowd, info.position, 0.79, &found, &touching) == CAIRN_SUCCESS &&
          touching == 1);
  }
  CHECK(cairn_crowd_find_near(crowd, at(-25, 51), 2, &found, &count) == CAIRN_SUCCESS && count == 3);
  cairn_crowd_destroy(crowd);
  cairn_world_destroy(world);
}

static void stuck_behind_one_that_holds(cairn_context* context) {
  cairn_world* world = open_grid(context, 9, 1);
  cairn_crowd* crowd = NULL;
  CHECK(cairn_crowd_create(world, &crowd) == CAIRN_SUCCESS);
  cairn_agent_options guard = body(0.45);
  guard.hold = true;
  add(crowd, at(4, 0), guard);
  const cairn_agent agent = add(crowd, at(0, 0), body(0.45));
  CHECK(cairn_crowd_set_goal(crowd, agent, cairn_goal_at(at(8, 0))) == CAIRN_SUCCESS);
  pass(crowd, 200);
  cairn_agent_event event;
  CHECK(cairn_crowd_poll(crowd, &event) && event.agent == agent && event.kind == CAIRN_EVENT_STUCK &&
        strcmp(event.name, "stuck") == 0);
  cairn_crowd_destroy(crowd);
  cairn_world_destroy(world);
}

/* Two scouts share a belief, a scanner and a smoother, which the crowd alone holds. */
static cairn_crowd* scouts_in(cairn_context* context, cairn_world* world, cairn_agent* scouts) {
  cairn_crowd* crowd = NULL;
  cairn_agent_options options = body(0.5);
  options.filter.exclude = 4;
  options.filter.weigh[1] = 2.5;
  options.priority = -1;
  CHECK(cairn_crowd_create(world, &crowd) == CAIRN_SUCCESS);
  CHECK(cairn_belief_create(world, NULL, &options.belief) == CAIRN_SUCCESS);
  CHECK(cairn_belief_adopt(options.belief) < 0 && blames(context, "yours already"));
  CHECK(cairn_scanner_create(context, "cone", NULL, 0, &options.scanner) == CAIRN_SUCCESS);
  CHECK(cairn_smoother_create(context, "catmull-rom", NULL, 0, &options.smoother) == CAIRN_SUCCESS);
  for (int index = 0; index < 2; ++index) scouts[index] = add(crowd, at(2, 2 + 2 * index), options);
  cairn_world_destroy(options.belief);
  cairn_scanner_destroy(options.scanner);
  cairn_smoother_destroy(options.smoother);
  CHECK(cairn_crowd_set_group_goal(crowd, scouts, 2, cairn_goal_at(at(27, 3))) == CAIRN_SUCCESS);
  return crowd;
}

static void saved_and_loaded(cairn_context* context) {
  cairn_world* world = NULL;
  cairn_shape_id wall = 0;
  const cairn_mesh_options mesh = cairn_mesh_defaults();
  CHECK(cairn_mesh_create(context, &mesh, &world) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_add_outline(world, cairn_shape_box(at(0, 0), at(30, 12))) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_add_obstacle(world, cairn_shape_box(at(20, 0), at(21, 8)), &wall) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_update(world, 0) == CAIRN_SUCCESS);
  cairn_agent scouts[2];
  cairn_crowd* crowd = scouts_in(context, world, scouts);
  pass(crowd, 10);

  const uint8_t* bytes = NULL;
  size_t size = 0;
  cairn_crowd* loaded = NULL;
  cairn_world* grid = open_grid(context, 3, 3);
  CHECK(cairn_crowd_save(crowd, &bytes, &size) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_load(grid, bytes, size, &loaded) == CAIRN_ERROR_BAD_FILE &&
        blames(context, "another world"));
  CHECK(cairn_crowd_load(world, bytes, size - 1, &loaded) == CAIRN_ERROR_BAD_FILE && loaded == NULL &&
        blames(context, "saved crowd"));
  CHECK(cairn_crowd_load(world, bytes, size, &loaded) == CAIRN_SUCCESS);

  cairn_agent_options first = cairn_agent_defaults();
  cairn_agent_options second = first;
  CHECK(cairn_crowd_get_options(loaded, scouts[0], &first) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_get_options(loaded, scouts[1], &second) == CAIRN_SUCCESS);
  CHECK(first.belief != NULL && first.scanner != NULL && first.smoother != NULL);
  CHECK(first.belief == second.belief && first.scanner == second.scanner &&
        first.smoother == second.smoother);
  CHECK(first.radius == 0.5 && first.priority == -1 && first.filter.exclude == 4 &&
        first.filter.weigh[0] == 1 && first.filter.weigh[1] == 2.5);
  /* The same options change nothing. */
  CHECK(cairn_crowd_configure(loaded, scouts[0], &first) == CAIRN_SUCCESS &&
        !cairn_belief_knows(first.belief, wall));
  pass(crowd, 150);
  pass(loaded, 150);
  for (int index = 0; index < 2; ++index) {
    const cairn_agent_info own = info_of(crowd, scouts[index]);
    const cairn_agent_info twin = info_of(loaded, scouts[index]);
    CHECK(own.state == CAIRN_AGENT_ARRIVED && own.position.x == twin.position.x &&
          own.position.y == twin.position.y && own.travelled == twin.travelled);
  }

  CHECK(cairn_belief_adopt(first.belief) == CAIRN_SUCCESS);
  CHECK(cairn_belief_adopt(first.belief) < 0);
  cairn_crowd_destroy(loaded);
  CHECK(cairn_belief_knows(first.belief, wall));
  cairn_world_destroy(first.belief);
  /* One that nobody adopts goes with its crowd, even after the world. */
  CHECK(cairn_crowd_load(world, bytes, size, &loaded) == CAIRN_SUCCESS);
  cairn_world_destroy(world);
  CHECK(cairn_crowd_save(loaded, &bytes, &size) < 0 && blames(context, "destroyed"));
  cairn_crowd_destroy(loaded);
  cairn_crowd_destroy(crowd);
  cairn_world_destroy(grid);
}

static void* take(void* in_use, size_t bytes) {
  *(size_t*)in_use += bytes;
  return malloc(bytes);
}

static void give_back(void* in_use, void* block, size_t bytes) {
  *(size_t*)in_use -= bytes;
  free(block);
}

int main(void) {
  size_t in_use = 0;
  cairn_context_options options = cairn_context_defaults();
  options.user = &in_use;
  options.allocate = take;
  options.release = give_back;
  cairn_context* context = cairn_context_create(&options);
  options_of_a_body(context);
  a_group_on_a_map_with_an_origin(context);
  stuck_behind_one_that_holds(context);
  saved_and_loaded(context);
  cairn_context_destroy(context);
  CHECK(in_use == 0);
  return failures != 0;
}
