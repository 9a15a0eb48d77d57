/* A search and a smoother that are registered from C. */
#include <cairn.h>

/* It only goes east, which is enough for a row of three cells. */
static cairn_node walked[3];
static size_t length;

static void* create(void* user) { return user; }
static void destroy(void* state) { (void)state; }

static void start(void* state, cairn_space* space, cairn_node from, cairn_node goal, cairn_node id_limit) {
  (void)state, (void)space, (void)goal, (void)id_limit;
  walked[0] = from;
  length = 1;
}

static cairn_status expand(void* state, cairn_space* space) {
  const cairn_node here = ((cairn_node*)state)[length - 1];
  const cairn_arc* arcs = NULL;
  if (cairn_space_estimate(space, here) == 0) return CAIRN_SUCCESS;
  for (size_t left = cairn_space_arcs_from(space, here, &arcs); left > 0; --left, ++arcs)
    if (cairn_space_position(space, arcs->target).x > here) walked[length++] = arcs->target;
  return CAIRN_IN_PROGRESS;
}

static size_t route(void* state, const cairn_node** nodes) { return *nodes = state, length; }

static size_t ends_only(void* user, const cairn_vec3* waypoints, size_t count, cairn_vec3* curve,
                        size_t capacity) {
  if (capacity >= 2) curve[0] = waypoints[0], curve[1] = waypoints[count - 1];
  return (void)user, 2;
}

int main(void) {
  cairn_context* context = cairn_context_create(NULL);
  const cairn_search_callbacks search = {walked, create, destroy, start, expand, route, false};
  const cairn_smoother_callbacks smoothing = {NULL, ends_only};
  const cairn_grid_options options = cairn_grid_defaults(3, 1);
  cairn_world* world = NULL;
  cairn_smoother* smoother = NULL;
  if (cairn_register_search(context, "east", "Goes east", &search) < 0 ||
      cairn_register_smoother(context, "ends", "Keeps the ends", &smoothing) < 0 ||
      cairn_smoother_create(context, "ends", NULL, 0, &smoother) < 0 ||
      cairn_grid_create(context, &options, &world) < 0 || cairn_use(world, "search", "east", NULL, 0) < 0)
    return 1;
  cairn_request request = cairn_request_defaults(cairn_end_node(0), cairn_end_node(2));
  request.smoother = smoother;
  cairn_path path;
  const bool right =
      cairn_find(world, &request, &path) == CAIRN_SUCCESS && path.cost == 2 && path.point_count == 2;
  cairn_world_destroy(world);
  cairn_smoother_destroy(smoother);
  cairn_context_destroy(context);
  return !right;
}
