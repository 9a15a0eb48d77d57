/* Part of cairn.h: scanning a 3D level into a graph by raycasts, and paths on such a zone. Z is up. */

typedef struct cairn_scan_options {
  /* The centre of the box to scan, and its size along x, y and z. */
  cairn_vec3 origin;
  double width;
  double length;
  double height;
  double spacing;
  /* In degrees. */
  double max_slope;
  double max_step;
  double headroom;
  /* The ground under a link is probed this often, so a wider hole is always found. */
  double max_gap;
  /* Whether rays also meet the backs of faces. If not, each line of sight is cast both ways. */
  bool two_sided;
} cairn_scan_options;

cairn_scan_options cairn_scan_defaults(void);
/* The same options, with a box that holds every corner. */
cairn_scan_options cairn_scan_fit_level(cairn_scan_options options, const cairn_vec3* corners, size_t count);

typedef struct cairn_scan_ray {
  cairn_vec3 from;
  cairn_vec3 to;
} cairn_scan_ray;

/* The first surface that a ray meets. The normal has any length but 0. */
typedef struct cairn_scan_hit {
  bool hit;
  cairn_vec3 point;
  cairn_vec3 normal;
} cairn_scan_hit;

/* An engine's physics. It sets the hit of each ray that meets something, and makes no call on the scan. */
typedef void (*cairn_raycast)(void* user, const cairn_scan_ray* rays, cairn_scan_hit* hits, size_t count);

typedef struct cairn_scan cairn_scan;

/* `options` may be NULL. So may `raycast`, if the rays will be taken and answered instead. */
cairn_status cairn_scan_create(cairn_context* context, const cairn_scan_options* options,
                               cairn_raycast raycast, void* user, cairn_scan** scan);
/* Casts against a copy of triangles, three corners each. With NULL options it scans them all. */
cairn_status cairn_scan_create_for_level(cairn_context* context, const cairn_scan_options* options,
                                         const cairn_vec3* corners, size_t count, cairn_scan** scan);
void cairn_scan_destroy(cairn_scan* scan);

/* Casts at most `budget` rays, and returns CAIRN_IN_PROGRESS until the scan ends. */
cairn_status cairn_scan_step(cairn_scan* scan, uint64_t budget);
/* For physics that answer later: the rays that await their hits, valid until then; none at the end. */
cairn_status cairn_scan_rays(cairn_scan* scan, const cairn_scan_ray** rays, size_t* count);
/* Takes the hits of the first `count` of those, and returns as cairn_scan_step does. */
cairn_status cairn_scan_answer(cairn_scan* scan, const cairn_scan_hit* hits, size_t count);
/* From 0 to 1. */
double cairn_scan_progress(const cairn_scan* scan);
uint64_t cairn_scan_rays_cast(const cairn_scan* scan);
/* Adds a finished scan's nodes and links to a graph made by cairn_graph_create. `node_count` may be NULL. */
cairn_status cairn_scan_add_to(cairn_scan* scan, cairn_world* world, size_t* node_count);

/* A node that lacks a link to one of its eight neighbours stands at a wall. */
typedef struct cairn_wall_options {
  /* What a unit of distance costs near a wall; at least 1. */
  double penalty;
  double distance;
} cairn_wall_options;

cairn_wall_options cairn_wall_defaults(void);

/* A graph's walls and surface. It prices the graph's links, now and in the first query after each edit. */
typedef struct cairn_zone cairn_zone;

/* `walls` may be NULL. A graph has one zone at a time; destroying it takes the penalties off. A zone's file
 * has the walls that it was opened with before and afterwards, and by default meanwhile. */
cairn_status cairn_zone_create(cairn_world* world, const cairn_wall_options* walls, cairn_zone** zone);
void cairn_zone_destroy(cairn_zone* zone);
cairn_status cairn_zone_set_walls(cairn_zone* zone, cairn_wall_options walls);

typedef struct cairn_waypoint_options {
  /* The longest stretch between two waypoints; 0 leaves only the corners. */
  double spacing;
  /* Whether the line takes short cuts over the surface, where they cost no more. */
  bool simplify;
} cairn_waypoint_options;

cairn_waypoint_options cairn_waypoint_defaults(void);
/* Between the nearest nodes, with a zone's limits on their reach, the budget and the time. */
cairn_request cairn_zone_request(const cairn_zone* zone, cairn_vec3 from, cairn_vec3 to);
/* As cairn_find, but the points are waypoints, and `length` is the distance along them. That and `waypoints`
 * may be NULL. */
cairn_status cairn_zone_find(cairn_zone* zone, const cairn_request* request,
                             const cairn_waypoint_options* waypoints, cairn_path* path, double* length);
