/* Part of cairn.h: grids. Cell (x, y) is the unit square centred on that point, and its node id is
 * y * width + x. A path lists every cell that it passes. */

/* When a diagonal move is allowed, by the two cells that it passes between. */
enum { CAIRN_DIAGONAL_BOTH_FREE, CAIRN_DIAGONAL_ONE_FREE, CAIRN_DIAGONAL_ALWAYS, CAIRN_DIAGONAL_NEVER };

/* "both-free" and so on; NULL for a number that is no rule. */
const char* cairn_diagonal_name(int32_t diagonal);

#define CAIRN_GRID_MAX_SIDE 16384

typedef struct cairn_grid_rules {
  int32_t diagonal;
  /* A straight move costs 1. */
  double diagonal_cost;
} cairn_grid_rules;

typedef struct cairn_grid_options {
  int32_t width;
  int32_t height;
  cairn_grid_rules rules;
  /* Plugin names; NULL is the default. */
  const char* search;
  const char* cache;
} cairn_grid_options;

/* Diagonals cost the square root of 2, and cut no corners. */
cairn_grid_options cairn_grid_defaults(int32_t width, int32_t height);
/* All cells are free at first. */
cairn_status cairn_grid_create(cairn_context* context, const cairn_grid_options* options,
                               cairn_world** world);

typedef struct cairn_cell_rect {
  int32_t x, y, width, height;
} cairn_cell_rect;

/* An area must lie inside the grid. */
cairn_status cairn_grid_set_blocked(cairn_world* world, cairn_cell_rect area, bool blocked);
/* `blocked` holds the area row by row; anything but 0 blocks. */
cairn_status cairn_grid_set_cells(cairn_world* world, cairn_cell_rect area, const uint8_t* blocked,
                                  size_t count);
/* A move costs its length times the cost of the cell that it enters, which is 1 at first. */
cairn_status cairn_grid_set_cost(cairn_world* world, cairn_cell_rect area, double cost);
/* A cell that a query's filter excludes is blocked for that query. */
cairn_status cairn_grid_set_tags(cairn_world* world, cairn_cell_rect area, cairn_tags tags);
cairn_status cairn_grid_set_rules(cairn_world* world, cairn_grid_rules rules);

/* Stairs, a ladder or a teleport between two cells. A unit can take it while it fits at both ends. */
typedef struct cairn_grid_link {
  int32_t from_x, from_y, to_x, to_y;
  bool two_way;
  /* Otherwise it costs its length. The cells' own costs do not count. */
  bool has_cost;
  double cost;
  cairn_tags tags;
  int32_t crossing;
} cairn_grid_link;

/* It goes both ways, costs its length, has no tags and is walked. */
cairn_grid_link cairn_grid_link_defaults(int32_t from_x, int32_t from_y, int32_t to_x, int32_t to_y);
/* `id` may be NULL. */
cairn_status cairn_grid_add_link(cairn_world* world, const cairn_grid_link* link, cairn_link_id* id);
cairn_status cairn_grid_remove_link(cairn_world* world, cairn_link_id id);

typedef struct cairn_grid_info {
  int32_t width;
  int32_t height;
  size_t free_cells;
  cairn_grid_rules rules;
  size_t links;
} cairn_grid_info;

cairn_status cairn_grid_get_info(cairn_world* world, cairn_grid_info* info);
/* A cell outside the grid is blocked. Either result may be NULL. */
cairn_status cairn_grid_get_cell(cairn_world* world, int32_t x, int32_t y, bool* blocked, double* cost);
cairn_status cairn_grid_get_tags(cairn_world* world, int32_t x, int32_t y, cairn_tags* tags);
