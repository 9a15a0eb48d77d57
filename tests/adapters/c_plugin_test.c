/* A search and a smoother written in C, against the built-in ones. */
#include <cairn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures = 0;
#define CHECK(claim) (void)((claim) || (++failures, printf("line %d: %s\n", __LINE__, #claim)))

enum { SIDE = 12, MOST_IDS = SIDE * SIDE + 2 };
enum fault { NONE, NO_STATE, GIVES_UP, EMPTY_ROUTE, STOPS_SHORT, UNKNOWN_NODE, LEAPS };

static enum fault fault = NONE;
static int living_states = 0;
static char last_notice[200];

/* A* that scans for the best open node. */
typedef struct {
  double costs[MOST_IDS];
  cairn_node parents[MOST_IDS], route[MOST_IDS], goal, id_limit;
  bool open[MOST_IDS];
} scan_search;

static void* create(void* states) {
  if (fault == NO_STATE) return NULL;
  ++*(int*)states;
  return malloc(sizeof(scan_search));
}

static void destroy(void* state) {
  --living_states;
  free(state);
}

static void start(void* state, cairn_space* space, cairn_node from, cairn_node goal, cairn_node id_limit) {
  scan_search* search = state;
  const cairn_arc* arcs = NULL;
  CHECK(id_limit <= MOST_IDS && cairn_space_arcs_from(space, id_limit, &arcs) == 0);
  search->goal = goal;
  search->id_limit = id_limit;
  for (cairn_node node = 0; node < id_limit; ++node) {
    search->open[node] = node == from;
    search->costs[node] = node == from ? 0 : INFINITY;
    search->parents[node] = CAIRN_NO_NODE;
  }
}

static cairn_status expand(void* state, cairn_space* space) {
  scan_search* search = state;
  cairn_node best = CAIRN_NO_NODE;
  double least = INFINITY;
  for (cairn_node node = 0; node < search->id_limit; ++node) {
    const double total = search->costs[node] + cairn_space_estimate(space, node);
    if (!search->open[node] || total >= least) continue;
    best = node;
    least = total;
  }
  if (fault == GIVES_UP) return 99;
  if (best == CAIRN_NO_NODE) return CAIRN_ERROR_NO_PATH;
  if (best == search->goal) return CAIRN_SUCCESS;
  search->open[best] = false;
  const cairn_arc* arcs = NULL;
  for (size_t left = cairn_space_arcs_from(space, best, &arcs); left > 0; --left, ++arcs) {
    if (search->costs[best] + arcs->cost >= search->costs[arcs->target]) continue;
    search->costs[arcs->target] = search->costs[best] + arcs->cost;
    search->parents[arcs->target] = best;
    search->open[arcs->target] = true;
  }
  return CAIRN_IN_PROGRESS;
}

static size_t route(void* state, const cairn_node** nodes) {
  scan_search* search = state;
  cairn_node* first = search->route + MOST_IDS;
  for (cairn_node node = search->goal; node != CAIRN_NO_NODE; node = search->parents[node]) *--first = node;
  const size_t count = (size_t)(search->route + MOST_IDS - first);
  if (fault == UNKNOWN_NODE) first[1] = 4000000000U;
  if (fault == LEAPS) first[1] = search->goal;
  *nodes = first;
  return fault == EMPTY_ROUTE ? 0 : fault == STOPS_SHORT ? count - 1 : count;
}

static const cairn_search_callbacks scanning = {&living_states, create, destroy, start, expand, route, false};

static uint32_t below(uint32_t limit) {
  static uint64_t seed = 1;
  seed = seed * 16807 % 2147483647;
  return (uint32_t)(seed % limit);
}

static cairn_vec3 any_point(void) {
  return (cairn_vec3){below(10 * SIDE) / 10.0, below(10 * SIDE) / 10.0, 0};
}

static cairn_world* random_graph(cairn_context* context) {
  cairn_world* world = NULL;
  cairn_graph_create(context, NULL, &world);
  const uint32_t nodes = 3 + below(40);
  for (uint32_t node = 0; node < nodes; ++node) cairn_graph_add_node(world, any_point(), NULL);
  for (uint32_t edge = 0; edge < 2 * nodes; ++edge)
    cairn_graph_add_edge(world, (cairn_edge){below(nodes), below(nodes), below(3) > 0, below(4) == 0,
                                             1 + below(20), (cairn_tags)below(4)});
  cairn_graph_remove_node(world, 1);
  return world;
}

static cairn_world* random_grid(cairn_context* context) {
  cairn_grid_options options = cairn_grid_defaults(SIDE, SIDE);
  options.rules.diagonal = (int32_t)below(4);
  if (below(2) == 0) options.rules.diagonal_cost = 1 + below(5) / 4.0;
  cairn_world* world = NULL;
  CHECK(cairn_grid_create(context, &options, &world) == CAIRN_SUCCESS);
  for (int change = 0; change < 90; ++change) {
    const cairn_cell_rect cell = {(int32_t)below(SIDE), (int32_t)below(SIDE), 1, 1};
    if (change % 3 == 0) cairn_grid_set_blocked(world, cell, true);
    if (change % 3 == 1) cairn_grid_set_cost(world, cell, 0.5 + below(4));
    if (change % 3 == 2) cairn_grid_set_tags(world, cell, (cairn_tags)below(4));
  }
  return world;
}

static cairn_request random_request(void) {
  cairn_request request = cairn_request_defaults(
      below(2) ? cairn_end_near(any_point()) : cairn_end_node(below(9)), cairn_end_near(any_point()));
  if (below(4) == 0) request.goal = cairn_end_near_node(any_point());
  request.cached = false;
  request.partial = below(2);
  request.filter.exclude = (cairn_tags)below(2);
  request.filter.weigh[1] = 1 + below(2);
  return request;
}

static void add_links_and_extents(cairn_world* grid, cairn_request* request) {
  cairn_grid_info info;
  cairn_grid_get_info(grid, &info);
  cairn_grid_link link = cairn_grid_link_defaults((int32_t)below(4), (int32_t)below(4),
                                                  info.width - 1 - (int32_t)below(4), info.height - 1);
  link.two_way = below(2);
  link.has_cost = true;
  link.cost = below(3);
  CHECK(cairn_grid_add_link(grid, &link, NULL) == CAIRN_SUCCESS);
  request->size = 1 + (int32_t)below(2);
  if (below(2)) request->within = below(3);
}

/* Two finders take turns, so neither may disturb the other's state. */
static void test_costs_and_slices(cairn_context* context) {
  int found = 0;
  for (int round = 0; round < 400; ++round) {
    cairn_world* world = round % 2 ? random_graph(context) : random_grid(context);
    cairn_request requests[2];
    cairn_status expected[2], statuses[2];
    cairn_path paths[2];
    double costs[2];
    cairn_finder* finders[2];
    CHECK(cairn_use(world, "search", "dijkstra", NULL, 0) == CAIRN_SUCCESS);
    for (int at = 0; at < 2; ++at) {
      requests[at] = random_request();
      requests[at].from_blocked = round % 4 == 0;
      if (round % 4 == 2) add_links_and_extents(world, &requests[at]);
    }
    for (int at = 0; at < 2; ++at) {
      expected[at] = cairn_find(world, &requests[at], &paths[at]);
      costs[at] = paths[at].cost;
    }
    CHECK(cairn_use(world, "search", "scan", NULL, 0) == CAIRN_SUCCESS);
    for (int at = 0; at < 2; ++at) {
      cairn_finder_create(world, &finders[at]);
      cairn_finder_start(finders[at], &requests[at]);
      statuses[at] = CAIRN_IN_PROGRESS;
    }
    for (uint64_t slice = 1; statuses[0] == CAIRN_IN_PROGRESS || statuses[1] == CAIRN_IN_PROGRESS; ++slice)
      for (int at = 0; at < 2; ++at) {
        if (statuses[at] == CAIRN_IN_PROGRESS) statuses[at] = cairn_finder_step(finders[at], 3, &paths[at]);
        CHECK(paths[at].expanded <= 3 * slice);
      }
    for (int at = 0; at < 2; ++at) {
      CHECK(statuses[at] == expected[at]);
      CHECK(!cairn_has_path(expected[at]) || fabs(paths[at].cost - costs[at]) < 1e-9);
      found += cairn_has_path(expected[at]);
      cairn_finder_destroy(finders[at]);
    }
    cairn_world_destroy(world);
  }
  CHECK(found > 400 && living_states == 0);
}

/* Five nodes in a row. */
static cairn_world* make_row(cairn_context* context, bool as_grid) {
  const cairn_grid_options options = cairn_grid_defaults(5, 1);
  cairn_world* world = NULL;
  as_grid ? cairn_grid_create(context, &options, &world) : cairn_graph_create(context, NULL, &world);
  for (cairn_node node = 0; node < 5 && !as_grid; ++node) {
    cairn_graph_add_node(world, (cairn_vec3){node, 0, 0}, NULL);
    if (node > 0) cairn_graph_add_edge(world, cairn_edge_defaults(node - 1, node));
  }
  return world;
}

static void test_faults_and_budgets(cairn_context* context, bool as_grid) {
  static const char* const causes[] = {
      "", "could not create", "gave up", "does not lead", "does not lead", "no node", "no arc"};
  cairn_world* world = make_row(context, as_grid);
  cairn_request request = cairn_request_defaults(cairn_end_node(0), cairn_end_near((cairn_vec3){3.75, 0, 0}));
  cairn_path path;
  CHECK(cairn_use(world, "search", "scan", NULL, 0) == CAIRN_SUCCESS);
  for (fault = NO_STATE; fault <= LEAPS; ++fault) {
    CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_UNSUITABLE_PLUGIN && path.point_count == 0);
    CHECK(strstr(last_notice, "'scan'") && strstr(last_notice, causes[fault]));
  }
  fault = NONE;
  request.budget = 4;
  CHECK(cairn_find(world, &request, &path) == CAIRN_ERROR_BUDGET_SPENT && path.expanded == 4);
  request.budget = 9;
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && !path.cached && !path.approximate);
  CHECK(path.cost == (as_grid ? 4 : 3.75) && path.node_count == (as_grid ? 5 : 4));
  CHECK(cairn_use(world, "search", "rough", NULL, 0) == CAIRN_SUCCESS);
  CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.approximate);
  cairn_world_destroy(world);
}

/* Divides each segment into as many parts as `user` says. */
static size_t divide(void* user, const cairn_vec3* waypoints, size_t count, cairn_vec3* curve,
                     size_t capacity) {
  const size_t parts = *(size_t*)user, total = (count - 1) * parts + 1;
  for (size_t at = 0; at < total && total <= capacity; ++at) {
    const cairn_vec3 from = waypoints[at / parts], to = waypoints[(at + parts - 1) / parts];
    const double share = (double)(at % parts) / (double)parts;
    curve[at] = (cairn_vec3){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, 0};
  }
  if (fault == UNKNOWN_NODE) curve[1].x = NAN;
  return fault == STOPS_SHORT ? total - 1
         : fault == LEAPS     ? capacity + 1
         : fault == GIVES_UP  ? SIZE_MAX
                              : total;
}

static void test_smoother(cairn_context* context) {
  static size_t parts = 50;
  const cairn_smoother_callbacks callbacks = {&parts, divide};
  cairn_smoother* smoother = NULL;
  CHECK(cairn_register_smoother(context, "divide", "", &callbacks) == CAIRN_SUCCESS);
  CHECK(cairn_smoother_create(context, "divide", NULL, 0, &smoother) == CAIRN_SUCCESS);
  cairn_request request = cairn_request_defaults(cairn_end_node(0), cairn_end_node(4));
  request.smoother = smoother;
  cairn_path path;
  for (int as_grid = 0; as_grid < 2; ++as_grid) {
    cairn_world* world = make_row(context, as_grid);
    CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS);
    CHECK(path.point_count == 201 && path.points[25].x == 0.5);
    for (fault = GIVES_UP; fault <= LEAPS; ++fault) {
      if (fault == EMPTY_ROUTE) continue;
      last_notice[0] = '\0';
      CHECK(cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.point_count == 5);
      CHECK(strstr(last_notice, "'divide'"));
    }
    fault = NONE;
    cairn_world_destroy(world);
  }
  cairn_smoother_destroy(smoother);
}

static void test_registration(cairn_context* context) {
  cairn_world* older = make_row(context, true);
  char name[] = "scan";
  cairn_search_callbacks callbacks = scanning;
  CHECK(cairn_register_search(context, name, "Scans for the best node", &callbacks) == CAIRN_SUCCESS);
  name[0] = '?';
  callbacks.approximate = true;
  CHECK(cairn_register_search(context, "rough", "", &callbacks) == CAIRN_SUCCESS);
  CHECK(cairn_register_search(context, "astar", "", &callbacks) == CAIRN_ERROR_INVALID_ARGUMENT);
  CHECK(strstr(cairn_last_error(context), "there is already"));
  CHECK(cairn_register_search(context, NULL, "", &callbacks) == CAIRN_ERROR_INVALID_ARGUMENT);
  callbacks.route = NULL;
  CHECK(cairn_register_search(context, "lost", "", &callbacks) == CAIRN_ERROR_INVALID_ARGUMENT);
  CHECK(cairn_use(older, "search", "scan", NULL, 0) == CAIRN_ERROR_UNKNOWN_PLUGIN);
  cairn_world_destroy(older);

  cairn_plugin_info info = {0};
  for (size_t index = 0; cairn_plugin_at(context, index, &info);) ++index;
  CHECK(strcmp(info.name, "rough") == 0 && strcmp(info.interface_name, "search") == 0);
  CHECK(info.description != NULL);

  cairn_world* mesh = NULL;
  const cairn_mesh_options options = cairn_mesh_defaults();
  cairn_mesh_create(context, &options, &mesh);
  CHECK(cairn_use(mesh, "search", "scan", NULL, 0) == CAIRN_ERROR_UNSUITABLE_PLUGIN);
  cairn_world_destroy(mesh);
}

static void keep_notice(void* user, const char* line) { snprintf(user, sizeof last_notice, "%s", line); }

int main(void) {
  cairn_context_options options = cairn_context_defaults();
  options.log = keep_notice;
  options.user = last_notice;
  cairn_context* context = cairn_context_create(&options);
  test_registration(context);
  test_costs_and_slices(context);
  test_faults_and_budgets(context, false);
  test_faults_and_budgets(context, true);
  test_smoother(context);
  cairn_context_destroy(context);
  return failures > 0;
}
