/* Part of cairn.h: statuses, the context that everything is created in, and its plugins. */

/* Negative statuses are failures. */
typedef int32_t cairn_status;
enum {
  CAIRN_SUCCESS = 0,
  CAIRN_SUCCESS_START_FALLBACK = 1,
  CAIRN_SUCCESS_GOAL_FALLBACK = 2,
  CAIRN_IN_PROGRESS = 3,
  CAIRN_PARTIAL_PATH = 4,
  CAIRN_ERROR_NO_PATH = -1,
  CAIRN_ERROR_START_NODE_INVALID = -2,
  CAIRN_ERROR_GOAL_NODE_INVALID = -3,
  CAIRN_ERROR_NODE_FULL = -4,
  CAIRN_ERROR_EDGE_FULL = -5,
  CAIRN_ERROR_HEAP_FULL = -6,
  CAIRN_ERROR_PATH_TOO_LONG = -7,
  CAIRN_ERROR_GRAPH_CHANGED = -8,
  CAIRN_ERROR_NO_PROJECTION = -9,
  CAIRN_ERROR_VIRTUAL_NODE_FAILED = -10,
  CAIRN_ERROR_GRAPH_CHANGED_TOO_OFTEN = -11,
  CAIRN_ERROR_START_GOAL_NODE_SAME = -12,
  CAIRN_ERROR_START_NOT_IN_CELL = -13,
  CAIRN_ERROR_GOAL_NOT_IN_CELL = -14,
  CAIRN_ERROR_INVALID_ARGUMENT = -15,
  CAIRN_ERROR_BUDGET_SPENT = -16,
  CAIRN_ERROR_UNKNOWN_PLUGIN = -17,
  CAIRN_ERROR_UNSUITABLE_PLUGIN = -18,
  CAIRN_ERROR_BAD_FILE = -19,
  CAIRN_ERROR_TIME_SPENT = -20
};

/* "ERROR_NO_PATH" and so on; NULL for a number that is no status. */
const char* cairn_status_name(cairn_status status);
const char* cairn_status_text(cairn_status status);
/* Whether a query that ended with this status has a path. */
bool cairn_has_path(cairn_status status);

/* Flat worlds leave z at 0. */
typedef struct cairn_vec3 {
  double x, y, z;
} cairn_vec3;

/* Whether a position would be accepted: false for NaN, the infinities and anything beyond 1e100. */
bool cairn_in_range(cairn_vec3 position);

/* The plugins, the host's allocator and log, and the last error. It belongs to one thread at a time. */
typedef struct cairn_context cairn_context;

typedef struct cairn_context_options {
  /* Both or neither. Blocks are aligned as malloc's; returning NULL ends the program.
   * They are called from every thread that searches or preprocesses, also at the same time. */
  void* (*allocate)(void* user, size_t bytes);
  void (*release)(void* user, void* block, size_t bytes);
  /* Receives notices that no status carries. Optional. */
  void (*log)(void* user, const char* line);
  void* user;
} cairn_context_options;

cairn_context_options cairn_context_defaults(void);
/* `options` may be NULL. Returns NULL if only one of allocate and release is given. */
cairn_context* cairn_context_create(const cairn_context_options* options);
/* Destroy what was created in it first. Every destroy function accepts NULL. */
void cairn_context_destroy(cairn_context* context);
/* Why the latest failed call failed. Valid until the next failure. */
const char* cairn_last_error(const cairn_context* context);

typedef struct cairn_plugin_info {
  const char* interface_name;
  const char* name;
  const char* description;
} cairn_plugin_info;

/* Count up from 0 until it returns false. The first plugin of an interface is its default. */
bool cairn_plugin_at(const cairn_context* context, size_t index, cairn_plugin_info* info);

/* A setting for a plugin: `word` if it is not NULL, otherwise `number`. */
typedef struct cairn_option {
  const char* name;
  double number;
  const char* word;
} cairn_option;

typedef struct cairn_smoother cairn_smoother;

cairn_status cairn_smoother_create(cairn_context* context, const char* name, const cairn_option* options,
                                   size_t option_count, cairn_smoother** smoother);
void cairn_smoother_destroy(cairn_smoother* smoother);
/* The curve is valid until this smoother's next cairn_smooth. */
cairn_status cairn_smooth(cairn_smoother* smoother, const cairn_vec3* waypoints, size_t waypoint_count,
                          const cairn_vec3** curve, size_t* curve_count);
