/* The C interface, from C99. */
#include <cairn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "c_check.h"

/* Batches and preprocessing call both from several threads. */
static void* count_allocation(void* in_use, size_t bytes) {
  __atomic_fetch_add((size_t*)in_use, bytes, __ATOMIC_RELAXED);
  return malloc(bytes);
}

static void count_release(void* in_use, void* block, size_t bytes) {
  __atomic_fetch_sub((size_t*)in_use, bytes, __ATOMIC_RELAXED);
  free(block);
}

static double cost_between(cairn_world* world, cairn_end start, cairn_end goal) {
  const cairn_request request = cairn_request_defaults(start, goal);
  cairn_path path;
  return cairn_has_path(cairn_find(world, &request, &path)) ? path.cost : -1;
}

/* Ten nodes, a unit apart. */
static cairn_world* make_chain(cairn_context* context) {
  cairn_world* world = NULL;
  CHECK(cairn_graph_create(context, NULL, &world) == CAIRN_SUCCESS);
  for (cairn_node node = 0; node < 10; ++node) {
    cairn_graph_add_node(world, (cairn_vec3){node, 0, 0}, NULL);
    if (node > 0) cairn_graph_add_edge(world, cairn_edge_defaults(node - 1, node));
  }
  return world;
}

static void test_queries(cairn_context* context) {
  cairn_world* world = make_chain(context);
  CHECK(cost_between(world, cairn_end_near((cairn_vec3){0.5, 3, 0}),
                     cairn_end_near_node((cairn_vec3){8.8, 0, 0})) == 8.5);
  CHECK(cairn_graph_set_edge_cost(world, (cairn_edge){4, 5, false, true, 11, 0}) == CAIRN_SUCCESS);
  CHECK(cairn_use(world, "graph", "flat", NULL, 0) == CAIRN_SUCCESS);
  CHECK(strcmp(cairn_plugin_in_use(world, "graph"), "flat") == 0);
  CHECK(cost_between(world, cairn_end_node(0), cairn_end_node(9)) == 19);

  cairn_smoother* smoother = NULL;
  const cairn_option samples = {"samples", 3, NULL};
  CHECK(cairn_smoother_create(context, "catmull-rom", &samples, 1, &smoother) == CAIRN_SUCCESS);
  cairn_request request = cairn_request_defaults(cairn_end_node(9), cairn_end_at((cairn_vec3){0, 0, 0}));
  request.smoother = smoother;
  cairn_finder* finder = NULL;
  cairn_path path;
  CHECK(cairn_finder_create(world, &finder) == CAIRN_SUCCESS &&
        cairn_finder_start(finder, &request) == CAIRN_SUCCESS);
  CHECK(cairn_finder_step(finder, 2, &path) == CAIRN_IN_PROGRESS);
  CHECK(cairn_finder_step(finder, CAIRN_UNLIMITED, &path) == CAIRN_SUCCESS);
  CHECK(path.cost == 9 && path.node_count == 10 && path.point_count == 28 && path.nodes[1] == 8);
  CHECK(cairn_finder_step(finder, 1, &path) == CAIRN_ERROR_INVALID_ARGUMENT);
  request.budget = 2;
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_BUDGET_SPENT && path.point_count == 0);
  cairn_finder_destroy(finder);
  cairn_smoother_destroy(smoother);
  cairn_world_destroy(world);
}

static void test_refusals(cairn_context* context) {
  cairn_world* world = make_chain(context);
  cairn_node node = 0;
  CHECK(cairn_graph_add_node(world, (cairn_vec3){NAN, 0, 0}, &node) < 0 && node == CAIRN_NO_NODE &&
        blames(context, "finite"));
  CHECK(cairn_graph_add_edge(world, cairn_edge_defaults(0, 77)) < 0 && blames(context, "no node 77"));
  CHECK(cairn_use(world, "search", "fastest", NULL, 0) == CAIRN_ERROR_UNKNOWN_PLUGIN &&
        blames(context, "fastest"));
  CHECK(cairn_find(world, NULL, NULL) == CAIRN_ERROR_INVALID_ARGUMENT && blames(context, "NULL"));
  CHECK(cairn_graph_changed(world) < 0 && blames(context, "cairn_graph_borrow"));
  CHECK(cairn_graph_remove_node(NULL, 0) == CAIRN_ERROR_INVALID_ARGUMENT);
  cairn_end strange = cairn_end_node(0);
  strange.kind = 99;
  CHECK(cost_between(world, strange, cairn_end_node(1)) == -1 && blames(context, "kind"));
  CHECK(cost_between(world, cairn_end_node(0), cairn_end_node(9)) == 9);
  CHECK(strcmp(cairn_status_name(CAIRN_ERROR_BAD_FILE), "ERROR_BAD_FILE") == 0 &&
        cairn_status_name(256) == NULL);
  cairn_world_destroy(world);
}

/* A wheel: node 0 is the hub, and each spoke costs what `user` points to. */
static cairn_node wheel_size(void* user) { return user != NULL ? 20 : 0; }
static cairn_vec3 wheel_position(void* user, cairn_node node) { return (cairn_vec3){node, user != NULL, 0}; }

static size_t wheel_arcs(void* user, cairn_node node, cairn_arc* arcs, size_t capacity) {
  const size_t count = node == 0 ? 19 : 2;
  for (cairn_node at = 0; at < count && at < capacity; ++at)
    arcs[at] = node != 0 && at == 1 ? (cairn_arc){node % 19 + 1, 1}
                                    : (cairn_arc){node == 0 ? at + 1 : 0, *(double*)user};
  return count;
}

static void test_borrowed_graph(cairn_context* context) {
  double spoke = 2;
  const cairn_graph_callbacks callbacks = {&spoke, wheel_size, NULL, wheel_position, wheel_arcs, NULL};
  cairn_world* world = NULL;
  CHECK(cairn_graph_borrow(context, &callbacks, NULL, &world) == CAIRN_SUCCESS);
  CHECK(cost_between(world, cairn_end_node(1), cairn_end_node(18)) == 4);
  spoke = 50;
  CHECK(cairn_graph_changed(world) == CAIRN_SUCCESS);
  CHECK(cost_between(world, cairn_end_node(1), cairn_end_node(18)) == 17);
  CHECK(cairn_graph_remove_node(world, 1) < 0 && blames(context, "cairn_graph_create"));
  cairn_world_destroy(world);
}

static void test_grid_and_baking(cairn_context* context) {
  cairn_grid_options options = cairn_grid_defaults(5, 5);
  options.rules.diagonal = CAIRN_DIAGONAL_NEVER;
  options.search = "jps";
  cairn_world* world = NULL;
  CHECK(cairn_grid_create(context, &options, &world) == CAIRN_ERROR_UNSUITABLE_PLUGIN &&
        blames(context, "both-free"));
  options.search = "goal-bounds";
  CHECK(cairn_grid_create(context, &options, &world) == CAIRN_SUCCESS);
  CHECK(cairn_grid_set_blocked(world, (cairn_cell_rect){2, 0, 1, 4}, true) == CAIRN_SUCCESS);
  CHECK(cairn_grid_set_cost(world, (cairn_cell_rect){2, 4, 1, 1}, 3) == CAIRN_SUCCESS);
  CHECK(cairn_grid_set_cost(world, (cairn_cell_rect){4, 4, 2, 1}, 3) < 0 && blames(context, "not inside"));
  CHECK(cairn_graph_remove_node(world, 0) < 0 &&
        !cairn_line_of_sight(world, (cairn_vec3){0, 0, 0}, (cairn_vec3){4, 0, 0}, NULL));
  cairn_grid_info info;
  size_t components = 0;
  CHECK(cairn_grid_get_info(world, &info) == CAIRN_SUCCESS && info.free_cells == 21 &&
        strcmp(cairn_diagonal_name(info.rules.diagonal), "never") == 0 && cairn_diagonal_name(-1) == NULL);
  CHECK(cairn_label_components(world, &components) == CAIRN_SUCCESS && components == 1);
  CHECK(!cairn_prepare(world, 30) && cairn_prepare_on_threads(world, CAIRN_UNLIMITED, 2));

  const uint8_t* bytes = NULL;
  size_t size = 0;
  cairn_world* copy = NULL;
  cairn_search_state state;
  CHECK(cairn_bake(world, &bytes, &size) == CAIRN_SUCCESS);
  CHECK(cairn_load(context, bytes, size - 1, NULL, &copy) == CAIRN_ERROR_BAD_FILE &&
        blames(context, "cut short"));
  CHECK(cairn_load(context, bytes, size, NULL, &copy) == CAIRN_SUCCESS);
  cairn_world_destroy(world);
  CHECK(cairn_get_search_state(copy, &state) == CAIRN_SUCCESS && strcmp(state.active, "goal-bounds") == 0);
  CHECK(cost_between(copy, cairn_end_node(0), cairn_end_at((cairn_vec3){4, 0, 0})) == 14);
  cairn_world_destroy(copy);
}

static void test_mesh(cairn_context* context) {
  const cairn_mesh_options options = cairn_mesh_defaults();
  const cairn_vec3 corner = {4, 4, 0}, opposite = {6, 6, 0};
  cairn_world* world = NULL;
  cairn_shape_id crate = 0;
  cairn_ray_hit hit;
  CHECK(cairn_mesh_create(context, &options, &world) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_add_outline(world, cairn_shape_box((cairn_vec3){0, 0, 0}, (cairn_vec3){10, 10, 0})) ==
        CAIRN_SUCCESS);
  CHECK(cairn_mesh_add_obstacle(world, cairn_shape_box(corner, opposite), &crate) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
  CHECK(fabs(cost_between(world, cairn_end_at(corner), cairn_end_at(opposite)) - 4) < 1e-9);
  CHECK(cairn_mesh_raycast(world, (cairn_vec3){1, 5, 0}, (cairn_vec3){9, 5, 0}, &hit) && hit.blocked);
  CHECK(fabs(hit.point.x - 4) < 1e-3 && hit.normal.x == -1 &&
        !cairn_mesh_is_walkable(world, (cairn_vec3){5, 5, 0}));
  CHECK(cairn_mesh_remove(world, crate) == CAIRN_SUCCESS &&
        cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
  CHECK(fabs(cost_between(world, cairn_end_at(corner), cairn_end_at(opposite)) - 2.828427) < 1e-6);
  CHECK(cairn_mesh_remove(world, crate) < 0);
  CHECK(cairn_grid_set_blocked(world, (cairn_cell_rect){0, 0, 1, 1}, true) < 0 &&
        blames(context, "needs a grid"));
  cairn_world_destroy(world);
}

static void run_in_turn(void* calls, void (*task)(void*, size_t), void* state) {
  ++*(int*)calls;
  for (size_t worker = 3; worker-- > 0;) task(state, worker);
}

static void test_many_queries(cairn_context* context) {
  cairn_world* world = make_chain(context);
  cairn_edge ford = cairn_edge_defaults(4, 5);
  ford.tags = 2;
  CHECK(cairn_graph_set_edge_tags(world, ford) == CAIRN_SUCCESS);
  cairn_request requests[2];
  requests[0] = requests[1] = cairn_request_defaults(cairn_end_node(0), cairn_end_node(9));
  requests[1].filter.weigh[1] = 3;
  int calls = 0;
  const cairn_workers workers = {3, &calls, run_in_turn};
  cairn_path path;
  CHECK(cairn_find_batch(world, requests, 2, &workers) == CAIRN_SUCCESS && calls == 1);
  CHECK(cairn_batch_answer(world, 1, &path) == CAIRN_SUCCESS && path.cost == 11 && path.node_count == 10);
  CHECK(cairn_batch_answer(world, 2, &path) == CAIRN_ERROR_INVALID_ARGUMENT);
  requests[1].filter.weigh[1] = NAN;
  CHECK(cairn_find_batch(world, requests, 2, NULL) < 0 && blames(context, "request 1: a filter's factor"));

  cairn_flow_field* field = NULL;
  const cairn_node* next = NULL;
  const double* costs = NULL;
  CHECK(cairn_flow_field_create(world, &field) == CAIRN_SUCCESS);
  CHECK(cairn_flow_field_find(field, NULL, &requests[0].goal, 1, 4) == CAIRN_SUCCESS);
  CHECK(cairn_flow_field_arrays(field, &next, &costs) == 10 && next[5] == 6 && costs[5] == 4 &&
        next[4] == CAIRN_NO_NODE);

  cairn_queue* queue = NULL;
  cairn_smoother* smoother = NULL;
  cairn_ticket ticket = 0;
  cairn_answer answer;
  CHECK(cairn_queue_create(world, &queue) == CAIRN_SUCCESS);
  CHECK(cairn_smoother_create(context, "catmull-rom", NULL, 0, &smoother) == CAIRN_SUCCESS);
  requests[0].smoother = smoother;
  CHECK(cairn_queue_submit(queue, &requests[0], 0, &ticket) == CAIRN_SUCCESS);
  cairn_smoother_destroy(smoother);
  CHECK(cairn_queue_update(queue, 100) == CAIRN_SUCCESS && cairn_queue_poll(queue, &answer));
  CHECK(answer.ticket == ticket && answer.path.point_count > 10 && !answer.points_are_nodes);

  cairn_crowd* crowd = NULL;
  cairn_agent agent = 0;
  cairn_agent_event event;
  CHECK(cairn_crowd_create(world, &crowd) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_add(crowd, (cairn_vec3){0, 0, 0}, NULL, &agent) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_set_goal(crowd, agent, cairn_goal_node(3)) == CAIRN_SUCCESS);
  CHECK(cairn_crowd_update(crowd, 3) == CAIRN_SUCCESS && cairn_crowd_poll(crowd, &event));
  CHECK(event.agent == agent && event.kind == CAIRN_EVENT_ARRIVED && !cairn_crowd_poll(crowd, &event));

  cairn_world_destroy(world);
  CHECK(cairn_crowd_update(crowd, 1) < 0 && cairn_queue_update(queue, 1) < 0 &&
        !cairn_flow_field_is_current(field));
  cairn_crowd_destroy(crowd);
  cairn_queue_destroy(queue);
  cairn_flow_field_destroy(field);
}

int main(void) {
  size_t in_use = 0;
  cairn_context_options options = cairn_context_defaults();
  options.user = &in_use;
  options.allocate = count_allocation;
  CHECK(cairn_context_create(&options) == NULL);
  options.release = count_release;
  cairn_context* context = cairn_context_create(&options);
  test_queries(context);
  test_refusals(context);
  test_borrowed_graph(context);
  test_grid_and_baking(context);
  test_mesh(context);
  test_many_queries(context);
  CHECK(in_use > 0);
  cairn_context_destroy(context);
  CHECK(in_use == 0);
  return failures == 0 ? 0 : 1;
}
