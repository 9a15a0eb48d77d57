/* Part of cairn.h: what all kinds of world share. One thread edits a world and calls cairn_find;
 * between its calls, any number of threads may search, each with a finder of its own. */

typedef struct cairn_world cairn_world;

typedef uint32_t cairn_node;
#define CAIRN_NO_NODE UINT32_MAX
#define CAIRN_UNLIMITED UINT64_MAX

/* Destroy its finders first. Its crowds and beliefs may outlive it, and then refuse to be updated. */
void cairn_world_destroy(cairn_world* world);
/* "graph", "grid" or "mesh". */
const char* cairn_world_kind(const cairn_world* world);

/* Swaps the "graph", "search", "spatial" or "cache" plugin, and keeps the world. A NULL name is the default.
 */
cairn_status cairn_use(cairn_world* world, const char* interface_name, const char* name,
                       const cairn_option* options, size_t option_count);
/* Fails as cairn_use would, but swaps nothing. */
cairn_status cairn_can_use(cairn_world* world, const char* interface_name, const char* name,
                           const cairn_option* options, size_t option_count);
/* NULL for an interface that the world does not use. */
const char* cairn_plugin_in_use(const cairn_world* world, const char* interface_name);
/* Advances preprocessing by about `budget` expanded nodes, and returns whether it has ended.
 * Answers are exact either way, so to cancel it, just stop calling. */
bool cairn_prepare(cairn_world* world, uint64_t budget);
/* The same on several threads; 0 means one for each core. */
bool cairn_prepare_on_threads(cairn_world* world, uint64_t budget, size_t threads);

/* The frame step: spends up to `budget` on whatever preprocessing the queries so far make worthwhile.
 * Returns what is left of the budget. */
uint64_t cairn_update(cairn_world* world, uint64_t budget);
/* The same by the wall clock. Returns the milliseconds that are left. */
double cairn_update_for(cairn_world* world, double milliseconds);
/* For a loading screen: builds the indexes and labels that a first query would, and takes the memory that so
 * many more nodes will. */
cairn_status cairn_warm_up(cairn_world* world, size_t more_nodes);

typedef struct cairn_search_state {
  /* The search that answers at present, which under "auto" is another one. */
  const char* active;
  /* Why no faster one does; NULL if there is none. */
  const char* reason;
  /* Preprocessing for the world as it is now. The total is an estimate, and may grow from stage to stage. */
  uint64_t work_done;
  uint64_t work_in_all;
  size_t table_bytes;
} cairn_search_state;

cairn_status cairn_get_search_state(cairn_world* world, cairn_search_state* state);

/* Finds the connected parts afresh, ignoring direction. Until the next edit, ends in different parts are then
 * told apart at once. `count`, which may be NULL, gets their number. */
cairn_status cairn_label_components(cairn_world* world, size_t* count);

/* Where a path starts or ends. Make one with the functions below. */
typedef struct cairn_end {
  int32_t kind;
  cairn_node node;
  cairn_vec3 point;
  /* How far the end may be moved; by default, any distance. */
  double reach;
} cairn_end;

cairn_end cairn_end_node(cairn_node node);
/* On a graph, the node that stands exactly there, or else as cairn_end_near. Elsewhere it must be free. */
cairn_end cairn_end_at(cairn_vec3 point);
/* The nearest place to stand: on a graph, the nearest point of any edge. Elsewhere the status says if
 * the end had to be moved. */
cairn_end cairn_end_near(cairn_vec3 point);
cairn_end cairn_end_near_node(cairn_vec3 point);
/* A goal on a grid: any of these cells, or with `within` any place near them. Each side is from 1 to 65,535.
 */
cairn_end cairn_end_rectangle(cairn_vec3 lowest, int32_t width, int32_t height);

/* What kind of ground an edge, a cell or an area is: one bit for each tag. Their meaning is the game's. */
typedef uint16_t cairn_tags;
#define CAIRN_TAG_COUNT 16

/* How one kind of unit treats tagged ground. */
typedef struct cairn_filter {
  cairn_tags exclude;
  /* By the tag's bit: how many times as much such ground costs, from 1. Of several, the largest counts. */
  double weigh[CAIRN_TAG_COUNT];
} cairn_filter;

/* It excludes nothing, and every factor is 1. */
cairn_filter cairn_filter_defaults(void);

/* Whether one can go straight between two points. A graph has no walls, so there it is always true. Ground
 * that `filter` excludes counts as a wall; it may be NULL. */
bool cairn_line_of_sight(const cairn_world* world, cairn_vec3 from, cairn_vec3 to,
                         const cairn_filter* filter);

/* On a mesh or a zone, the same for an agent of that radius, which may be 0. It is the writer's call. */
cairn_status cairn_line_of_sight_with_radius(cairn_world* world, cairn_vec3 from, cairn_vec3 to,
                                             const cairn_filter* filter, double radius, bool* clear);

#define CAIRN_MAX_UNIT_SIZE 16
/* The default of `within`: the path ends at the goal itself. */
#define CAIRN_NO_WITHIN (-1e300)

typedef struct cairn_request {
  cairn_end start;
  cairn_end goal;
  const cairn_smoother* smoother;
  /* Whether the points also lead from the given start to the entry, and from the exit to the given goal. */
  bool approach;
  /* A shortest path with more nodes gives CAIRN_ERROR_PATH_TOO_LONG. */
  size_t max_path_length;
  /* The most nodes to expand. The other stages may together take as much work again, and 1,024 more.
   * Running out gives CAIRN_ERROR_BUDGET_SPENT. */
  uint64_t budget;
  /* Whether an unreachable goal gives the path to the closest reachable point, with CAIRN_PARTIAL_PATH. */
  bool partial;
  /* On a grid: the points are pulled taut around corners, instead of listing every cell. */
  bool any_angle;
  /* On a grid: the start's own cell may be blocked. */
  bool from_blocked;
  /* The path gets its cost, entry and exit, but no nodes or points. */
  bool cost_only;
  /* Whether the cache is read and written. */
  bool cached;
  /* Whether a query in slices goes on after an edit, afresh if need be. If not: CAIRN_ERROR_GRAPH_CHANGED. */
  bool restart;
  /* Seconds for all stages, by the wall clock. Running out gives CAIRN_ERROR_TIME_SPENT. */
  double time_limit;
  cairn_filter filter;
  /* On a grid: the unit covers so many cells each way. The path's cell is the one with the lowest x and y. */
  int32_t size;
  /* The path ends at the cheapest place that is no further than this from the goal, which may be blocked. On
   * a grid that is from the nearest cell that the unit covers. */
  double within;
  /* On a mesh, if `has_radius`: the clearance for this query alone. */
  bool has_radius;
  double radius;
} cairn_request;

cairn_request cairn_request_defaults(cairn_end start, cairn_end goal);

/* As cairn_get_search_state, for queries with this request's filter, size and radius. */
cairn_status cairn_get_search_state_for(cairn_world* world, const cairn_request* request,
                                        cairn_search_state* state);

/* Of a link on a grid or a mesh. It is never 0. */
typedef uint64_t cairn_link_id;

/* How an agent takes a link: at its speed, in no time, or at cairn_crowd_finish_link. */
enum { CAIRN_CROSSING_WALK, CAIRN_CROSSING_INSTANT, CAIRN_CROSSING_MANUAL };

/* "walk" and so on; NULL for a number that is no crossing. */
const char* cairn_crossing_name(int32_t crossing);

/* The leg from points[index] to the next point is this link. */
typedef struct cairn_path_link {
  size_t index;
  cairn_link_id id;
} cairn_path_link;

/* A view that is valid until the next query on the same world or finder. On failure it has no points. */
typedef struct cairn_path {
  const cairn_vec3* points;
  size_t point_count;
  const cairn_node* nodes;
  size_t node_count;
  /* Unless smoothed, points[first_node_point + i] is the position of nodes[i]. */
  size_t first_node_point;
  /* Where the path joins and leaves the world; set whenever both ends were located. */
  cairn_vec3 entry;
  cairn_vec3 exit;
  /* From entry to exit, before smoothing. */
  double cost;
  uint64_t expanded;
  bool cached;
  /* The search does not promise that it is the shortest. */
  bool approximate;
  /* The world was opened from a file that has heights. */
  bool three_dimensional;
  /* In order. Smoothing keeps both ends of each. */
  const cairn_path_link* links;
  size_t link_count;
} cairn_path;

cairn_status cairn_find(cairn_world* world, const cairn_request* request, cairn_path* path);

/* Search memory and a cache, for another thread or for a query in slices. Its calls set no last error. */
typedef struct cairn_finder cairn_finder;

cairn_status cairn_finder_create(cairn_world* world, cairn_finder** finder);
void cairn_finder_destroy(cairn_finder* finder);
cairn_status cairn_finder_start(cairn_finder* finder, const cairn_request* request);
/* Spends about `budget`, and returns CAIRN_IN_PROGRESS until the query ends. An edit between steps that
 * bears on the answer restarts it; the fourth gives CAIRN_ERROR_GRAPH_CHANGED_TOO_OFTEN. */
cairn_status cairn_finder_step(cairn_finder* finder, uint64_t budget, cairn_path* path);

typedef struct cairn_cache_stats {
  size_t entries;
  uint64_t hits;
  uint64_t misses;
} cairn_cache_stats;

typedef struct cairn_stats {
  cairn_cache_stats paths;
  cairn_cache_stats distances;
  size_t path_capacity;
} cairn_stats;

/* It first drops the paths that edits have outdated, so it takes time in proportion to the cache. */
cairn_status cairn_get_stats(cairn_world* world, cairn_stats* stats);
