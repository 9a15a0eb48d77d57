/* Part of cairn.h: queries about many places at once. These calls are the writer's. Of
 * a request they heed the filter, the size, the radius, the limits, `within` for each goal, and whatever else
 * they name.
 */

/* The path from the request's start to whichever goal is cheapest to reach, as the request would have it but
 * never partial. `chosen`, which may be NULL, gets that goal's index. Goals that cannot be located are
 * passed over. */
cairn_status cairn_find_nearest(cairn_world* world, const cairn_request* request, const cairn_end* goals,
                                size_t goal_count, cairn_path* path, size_t* chosen);

typedef struct cairn_reached {
  cairn_node node;
  /* The node before it; CAIRN_NO_NODE for the first. */
  cairn_node via;
  double cost;
  cairn_vec3 point;
} cairn_reached;

/* Every node within a cost of the request's start, the cheapest first. Valid until the next such call.
 * It has no goal, and so refuses `within`. On a mesh a node is a polygon, at its cheapest point. */
cairn_status cairn_find_range(cairn_world* world, const cairn_request* request, double max_cost,
                              const cairn_reached** reached, size_t* count);

/* From each node, the way to the nearest of some goals, as the world was when it was found or last updated.
 */
typedef struct cairn_flow_field cairn_flow_field;

/* It leads nowhere at first. */
cairn_status cairn_flow_field_create(cairn_world* world, cairn_flow_field** field);
void cairn_flow_field_destroy(cairn_flow_field* field);
/* Makes it lead to the nearest goal from everywhere within `max_cost`. `request` may be NULL. If one
 * of its limits runs out, the field leads as before, and cairn_flow_field_update goes on from there. */
cairn_status cairn_flow_field_find(cairn_flow_field* field, const cairn_request* request,
                                   const cairn_end* goals, size_t goal_count, double max_cost);
/* Builds or repairs it. Returns CAIRN_SUCCESS once it is current, and until then CAIRN_IN_PROGRESS, as for a
 * field without goals. During a repair, some nodes may have no way yet. */
cairn_status cairn_flow_field_update(cairn_flow_field* field, uint64_t budget);
/* The same by the wall clock. */
cairn_status cairn_flow_field_update_for(cairn_flow_field* field, double milliseconds);
/* Whether it leads to its latest goals, through the world as it is. */
bool cairn_flow_field_is_current(const cairn_flow_field* field);

typedef struct cairn_flow_step {
  /* The node to go to next. Where the field ends, that is the node itself. A mesh has none. */
  cairn_node node;
  cairn_vec3 point;
  /* From the place to the goal. */
  double cost;
  /* The link that leads to the node; 0 if none does. */
  cairn_link_id link;
} cairn_flow_step;

/* From a cell that has been blocked since the field led through it, the step leads out. */
cairn_status cairn_flow_field_read(cairn_flow_field* field, cairn_end place, cairn_flow_step* step);
/* The whole field, by node id: the next node or CAIRN_NO_NODE, and the cost or infinity. Returns the length
 * of both, which are valid until the next call that finds or updates it. Any thread may read them.
 * On a mesh they are empty. */
size_t cairn_flow_field_arrays(const cairn_flow_field* field, const cairn_node** next, const double** costs);

typedef struct cairn_nearest_edge {
  /* The lower id first. */
  cairn_node from;
  cairn_node to;
  cairn_vec3 point;
  /* Of the way from `from` to `to`. */
  double fraction;
  double distance;
} cairn_nearest_edge;

/* On a graph. Gives CAIRN_ERROR_NO_PROJECTION if none is in reach. `filter` may be NULL. */
cairn_status cairn_graph_find_nearest_edge(cairn_world* world, cairn_vec3 point, double reach,
                                           const cairn_filter* filter, cairn_nearest_edge* edge);
