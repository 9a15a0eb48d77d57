/* The functions that the Lua module, and so its transcripts, never call. */
#include <cairn.h>
#include <stdio.h>

static int failures = 0;
#define EXPECT(claim) (void)((claim) || (++failures, printf("line %d: %s\n", __LINE__, #claim)))

/* Three nodes ten apart along x, each with an arc to the next whose cost `user` points to. */
static cairn_node three(void* user) { return (void)user, 3; }
static cairn_vec3 along_x(void* user, cairn_node node) { return (void)user, (cairn_vec3){10.0 * node, 0, 0}; }
static size_t to_next(void* user, cairn_node node, cairn_arc* arcs, size_t capacity) {
  if (node < 2 && capacity > 0) arcs[0] = (cairn_arc){node + 1, *(double*)user};
  return node < 2;
}

int main(void) {
  cairn_context* context = cairn_context_create(NULL);
  double cost = 10;
  const cairn_graph_callbacks callbacks = {&cost, three, NULL, along_x, to_next, NULL};
  cairn_world* world = NULL;
  EXPECT(cairn_graph_borrow(context, &callbacks, NULL, &world) == CAIRN_SUCCESS);
  EXPECT(cairn_prepare(world, CAIRN_UNLIMITED));

  const cairn_end goal = cairn_end_node(2);
  cairn_request request = cairn_request_defaults(cairn_end_near_node((cairn_vec3){3, 1, 0}), goal);
  cairn_path path;
  EXPECT(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 20 && path.node_count == 3);
  EXPECT(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cached);
  request.cached = false;
  EXPECT(cairn_find(world, &request, &path) == CAIRN_SUCCESS && !path.cached);
  cost = 15;
  EXPECT(cairn_graph_changed(world) == CAIRN_SUCCESS);
  EXPECT(cairn_graph_costs_changed(world, 1) == CAIRN_SUCCESS);

  cairn_finder* finder = NULL;
  EXPECT(cairn_finder_create(world, &finder) == CAIRN_SUCCESS && cairn_finder_start(finder, &request) >= 0);
  EXPECT(cairn_finder_step(finder, 1, &path) == CAIRN_IN_PROGRESS);
  EXPECT(cairn_finder_step(finder, CAIRN_UNLIMITED, &path) == CAIRN_SUCCESS && path.cost == 30);
  cairn_finder_destroy(finder);

  cairn_flow_field* field = NULL;
  const cairn_node* next = NULL;
  const double* costs = NULL;
  EXPECT(cairn_flow_field_create(world, &field) == CAIRN_SUCCESS);
  EXPECT(cairn_flow_field_find(field, NULL, &goal, 1, 100) == CAIRN_SUCCESS);
  EXPECT(cairn_flow_field_arrays(field, &next, &costs) == 3 && next[0] == 1 && costs[0] == 30);
  cairn_flow_field_destroy(field);

  const cairn_belief_options belief = cairn_belief_defaults();
  EXPECT(!belief.informed && !belief.unseen_closed && !belief.has_radius);
  cairn_world_destroy(world);
  cairn_context_destroy(context);
  return failures;
}
