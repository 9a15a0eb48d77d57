/* Part of cairn.h: searches and smoothers written in C. The texts and callbacks are copied, and `user` must
 * outlive the context. A callback calls nothing of Cairn's but the cairn_space functions. When one
 * misbehaves, the context's log hears how, on the thread that called it. */

/* A graph or a grid as one query sees it, with the query's filter and size applied, and a grid's links among
 * its arcs. An end that lies on an edge is a node of its own here, and so is a goal on a grid that has
 * `within` or is a rectangle. On a graph, `within` gives CAIRN_ERROR_UNSUITABLE_PLUGIN. It is valid during
 * the callback that is given it. */
typedef struct cairn_space cairn_space;

/* Returns how many arcs leave the node, and 0 for an id that is none. They are valid until the next call. */
size_t cairn_space_arcs_from(cairn_space* space, cairn_node node, const cairn_arc** arcs);
/* The origin for an id that is no node. */
cairn_vec3 cairn_space_position(const cairn_space* space, cairn_node node);
/* No way from the node to the goal costs less. */
double cairn_space_estimate(const cairn_space* space, cairn_node node);

typedef struct cairn_search_callbacks {
  void* user;
  /* Makes the state of one search at a time, or returns NULL if it cannot. Each finder has its own, so
   * threads share only `user`. */
  void* (*create)(void* user);
  void (*destroy)(void* state);
  /* Begins a search, and abandons any other. Every id is below `id_limit`. */
  void (*start)(void* state, cairn_space* space, cairn_node start, cairn_node goal, cairn_node id_limit);
  /* Expands one node, which takes one unit of the budget. The world is as it was at `start`.
   * Returns CAIRN_IN_PROGRESS, CAIRN_SUCCESS or CAIRN_ERROR_NO_PATH. */
  cairn_status (*expand)(void* state, cairn_space* space);
  /* After success: gives the nodes from start to goal, both included, and returns their number. */
  size_t (*route)(void* state, const cairn_node** nodes);
  /* Its routes may cost more than the shortest. */
  bool approximate;
} cairn_search_callbacks;

/* Graphs and grids that are created afterwards can cairn_use it. Cairn prices each route itself. One that
 * the world does not have, or any other status from `expand`, gives CAIRN_ERROR_UNSUITABLE_PLUGIN. */
cairn_status cairn_register_search(cairn_context* context, const char* name, const char* description,
                                   const cairn_search_callbacks* callbacks);

#define CAIRN_MAX_CURVE_POINTS 16777216

typedef struct cairn_smoother_callbacks {
  void* user;
  /* Writes up to `capacity` points of the curve, and returns how many it has in all. There are at least two
   * waypoints. It is called from every thread that searches. */
  size_t (*smooth)(void* user, const cairn_vec3* waypoints, size_t waypoint_count, cairn_vec3* curve,
                   size_t capacity);
} cairn_smoother_callbacks;

/* For cairn_smoother_create. The waypoints stay as they are if the curve does not begin and end exactly where
 * they do, has a point that is not cairn_in_range, or has too many. */
cairn_status cairn_register_smoother(cairn_context* context, const char* name, const char* description,
                                     const cairn_smoother_callbacks* callbacks);
