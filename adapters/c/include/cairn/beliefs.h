/* Part of cairn.h: a mesh as the scene that holds the true obstacles, and what agents believe of it.
 * Handles may be destroyed in any order, from callbacks too. */

/* The ids of the removable obstacles that come within `radius`, in order; on a belief, as they are
 * remembered. Edits count at once. Valid until the next such call. */
cairn_status cairn_mesh_find_obstacles(cairn_world* world, cairn_vec3 point, double radius,
                                       const cairn_shape_id** ids, size_t* count);
/* The outer ring of a removable obstacle; on a belief, as it is remembered. It has no points if there is no
 * such obstacle. Valid until the next such call. */
cairn_status cairn_mesh_get_contour(cairn_world* world, cairn_shape_id id, const cairn_vec3** points,
                                    size_t* count);

typedef struct cairn_holder_options {
  /* Seconds between rebuilds; 0 rebuilds in every update. */
  double period;
  void* user;
  /* Optional. Edits made here are part of the rebuild. */
  void (*before_rebuild)(void* user);
  /* Optional. Only if a chunk changed; cairn_mesh_get_changed_chunks says which. */
  void (*rebuilt)(void* user);
} cairn_holder_options;

cairn_holder_options cairn_holder_defaults(void);
/* Says how cairn_mesh_update treats a mesh or a belief. */
cairn_status cairn_mesh_hold(cairn_world* world, const cairn_holder_options* options);
/* Lets time pass, and rebuilds if that is due. A crowd does this for its agents' beliefs. */
cairn_status cairn_mesh_update(cairn_world* world, double seconds);

typedef struct cairn_scanner cairn_scanner;

typedef struct cairn_eye {
  cairn_vec3 position;
  cairn_vec3 heading;
} cairn_eye;

/* An obstacle's outer ring, as it is or as it is remembered. It is valid during the callback. */
typedef struct cairn_contour {
  cairn_shape_id id;
  const cairn_vec3* points;
  size_t point_count;
} cairn_contour;

/* A scanner of your own. */
typedef struct cairn_scanner_callbacks {
  void* user;
  /* The corners of a box round all that can be seen. Its chunks become known ground. */
  void (*region)(void* user, cairn_eye eye, cairn_vec3* low, cairn_vec3* high);
  bool (*is_visible)(void* user, cairn_eye eye, cairn_contour contour);
  /* Optional: by default, each obstacle in the region whose contour is visible. Points `ids` at the ids of
   * those that are seen, which must last until the next callback, and returns how many there are. */
  size_t (*find_seen)(void* user, cairn_eye eye, const cairn_shape_id** ids);
} cairn_scanner_callbacks;

/* "everything", "radius" or "cone". */
cairn_status cairn_scanner_create(cairn_context* context, const char* name, const cairn_option* options,
                                  size_t option_count, cairn_scanner** scanner);
cairn_status cairn_scanner_from_callbacks(cairn_context* context, const cairn_scanner_callbacks* callbacks,
                                          cairn_scanner** scanner);
void cairn_scanner_destroy(cairn_scanner* scanner);

typedef struct cairn_belief_options {
  /* Whether it begins by knowing every obstacle, rather than none. */
  bool informed;
  /* Whether chunks that no scanner has covered cannot be walked. */
  bool unseen_closed;
  /* Without a radius of its own it has the scene's. With another, it shares no chunks. */
  bool has_radius;
  double radius;
} cairn_belief_options;

cairn_belief_options cairn_belief_defaults(void);
/* The mesh of one agent or team. It answers every query, but only the calls below change it, from its next
 * rebuild. `options` may be NULL. */
cairn_status cairn_belief_create(cairn_world* scene, const cairn_belief_options* options,
                                 cairn_world** belief);
/* It comes to hold the obstacle as it is now, or to lack it if it is gone. Ids are the scene's. */
cairn_status cairn_belief_learn(cairn_world* belief, cairn_shape_id id);
cairn_status cairn_belief_forget(cairn_world* belief, cairn_shape_id id);
/* An obstacle whose present contour is in view is learnt. One of which only the remembered contour is in
 * view is forgotten. All else stays as it was. */
cairn_status cairn_belief_look(cairn_world* belief, cairn_scanner* scanner, cairn_eye eye);
/* Whether it holds the obstacle as it is now. */
bool cairn_belief_knows(const cairn_world* belief, cairn_shape_id id);
