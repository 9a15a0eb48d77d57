/* Part of cairn.h: navigation meshes. Edits take effect at the next cairn_mesh_rebuild. Lengths are measured
 * on the ground, z is ignored but in levels.h, and a path has the points at which it turns and no nodes. */

typedef struct cairn_mesh_options {
  /* How far the agent's centre keeps from obstacles and outlines. */
  double radius;
  /* 0 lets the first rebuild choose one that suits the scene. */
  double chunk_size;
  /* For an isometric view: how long a unit of ground is along the screen's y axis. */
  double y_scale;
  /* Corners are rounded to this, itself rounded down to a power of two. The range is 500,000,000 times it. */
  double resolution;
  /* Plugin names; NULL is the default. */
  const char* search;
  const char* cache;
  /* For how many other radii a mesh is kept, up to 64. 0 counts as 4. */
  size_t kept_radii;
} cairn_mesh_options;

cairn_mesh_options cairn_mesh_defaults(void);
/* The mesh is empty at first. */
cairn_status cairn_mesh_create(cairn_context* context, const cairn_mesh_options* options,
                               cairn_world** world);
/* A mesh with the same settings, shapes and ids. It takes memory only for what comes to differ. */
cairn_status cairn_mesh_copy(cairn_world* world, cairn_world** copy);

/* Make one with the functions below. It only views its arguments. */
typedef struct cairn_shape {
  int32_t kind;
  const cairn_vec3* points;
  size_t point_count;
  /* If given, a polygon's points are an outer ring and then its holes. */
  const uint32_t* ring_sizes;
  size_t ring_count;
  cairn_vec3 first;
  cairn_vec3 second;
  double size;
} cairn_shape;

/* Convex or not, in either winding. */
cairn_shape cairn_shape_polygon(const cairn_vec3* points, size_t count);
cairn_shape cairn_shape_box(cairn_vec3 corner, cairn_vec3 opposite);
cairn_shape cairn_shape_circle(cairn_vec3 centre, double radius);
/* It blocks even with no thickness. */
cairn_shape cairn_shape_wall(cairn_vec3 from, cairn_vec3 to, double thickness);

/* Outlines are united. With none, every chunk that exists is walkable, and obstacles create their own. */
cairn_status cairn_mesh_add_outline(cairn_world* world, cairn_shape shape);
/* Outlines from three points each. They may overlap, and need not share corners. */
cairn_status cairn_mesh_add_triangles(cairn_world* world, const cairn_vec3* corners, size_t count);
/* An outline round the free cells. `blocked` holds them row by row from the origin; anything but 0 blocks. */
cairn_status cairn_mesh_add_cells(cairn_world* world, size_t width, const uint8_t* blocked, size_t count,
                                  double cell_size);

/* Convex polygons that share corners and do not overlap. */
typedef struct cairn_polygon_list {
  const cairn_vec3* vertices;
  size_t vertex_count;
  /* The vertices of each polygon in turn. */
  const uint32_t* corners;
  size_t corner_count;
  const uint32_t* sizes;
  size_t polygon_count;
  /* NULL, or for each corner whether the edge to the next is a wall even if another polygon shares it. */
  const uint8_t* walls;
} cairn_polygon_list;

/* Replaces the outlines. The polygons are searched as they are until a radius or a shape calls for clipping.
 */
cairn_status cairn_mesh_import_polygons(cairn_world* world, const cairn_polygon_list* polygons);
cairn_status cairn_mesh_clear_outlines(cairn_world* world);

/* The chunk (x, y) begins x and y chunk sizes from the origin. */
typedef struct cairn_chunk_key {
  int32_t x, y;
} cairn_chunk_key;

/* These create chunks on a mesh without outlines. */
cairn_status cairn_mesh_add_region(cairn_world* world, cairn_vec3 low, cairn_vec3 high);
cairn_status cairn_mesh_add_chunk(cairn_world* world, cairn_chunk_key key);

/* An obstacle, an area or a link. It is never 0. A pointer that would receive one may be NULL. */
typedef uint64_t cairn_shape_id;

cairn_status cairn_mesh_add_obstacle(cairn_world* world, cairn_shape shape, cairn_shape_id* id);
/* It is merged into the ground once, and cannot be changed. */
cairn_status cairn_mesh_add_permanent_obstacle(cairn_world* world, cairn_shape shape);
/* Each unit of distance in it costs `cost` instead of 1. */
cairn_status cairn_mesh_add_area(cairn_world* world, cairn_shape shape, double cost, cairn_shape_id* id);
/* The same, with tags for filters to close or weigh. Where areas overlap, the tags of all count. */
cairn_status cairn_mesh_add_tagged_area(cairn_world* world, cairn_shape shape, double cost, cairn_tags tags,
                                        cairn_shape_id* id);
/* A door or a teleport, usable while both ends are on the mesh. With a NULL cost it costs its length. */
cairn_status cairn_mesh_add_link(cairn_world* world, cairn_vec3 from, cairn_vec3 to, bool two_way,
                                 const double* cost, cairn_shape_id* id);

typedef struct cairn_link_options {
  cairn_tags tags;
  int32_t crossing;
} cairn_link_options;

/* As cairn_mesh_add_link, whose options are all 0. */
cairn_status cairn_mesh_add_link_with_options(cairn_world* world, cairn_vec3 from, cairn_vec3 to,
                                              bool two_way, const double* cost, cairn_link_options options,
                                              cairn_shape_id* id);
/* Puts the centre of the shape's bounding box there. */
cairn_status cairn_mesh_move(cairn_world* world, cairn_shape_id id, cairn_vec3 centre);
cairn_status cairn_mesh_reshape(cairn_world* world, cairn_shape_id id, cairn_shape shape);
cairn_status cairn_mesh_remove(cairn_world* world, cairn_shape_id id);

/* Redoes at most `budget` chunks, and returns CAIRN_IN_PROGRESS while more are left. A crowded one counts as
 * several, and may take several calls. */
cairn_status cairn_mesh_rebuild(cairn_world* world, uint64_t budget);
/* Those that the last rebuild changed; a view that is valid until the next. */
cairn_status cairn_mesh_get_changed_chunks(cairn_world* world, const cairn_chunk_key** keys, size_t* count);

/* Changes `kept_radii`, from 1 to 64. Each of those meshes follows this one's rebuilds chunk by chunk. */
cairn_status cairn_mesh_keep_radii(cairn_world* world, size_t count);
/* As cairn_find with the request's radius, but its limits do not bound building the mesh for that. */
cairn_status cairn_mesh_find_with_radius(cairn_world* world, double radius, const cairn_request* request,
                                         cairn_path* path);

/* Any thread may ask the questions below between edits. They set no last error, and give false for a world
 * that is no mesh. Every point that they return is on the mesh. A pointer to a result may be NULL. */

typedef struct cairn_mesh_polygon {
  /* It lasts until the next rebuild. Imported polygons keep their order. */
  size_t number;
  cairn_vec3 centre;
  double cost;
  cairn_tags tags;
} cairn_mesh_polygon;

typedef struct cairn_ray_hit {
  /* How far one gets. */
  cairn_vec3 point;
  bool blocked;
  /* If blocked: of length 1, pointing away from the wall. */
  cairn_vec3 normal;
} cairn_ray_hit;

bool cairn_mesh_is_walkable(const cairn_world* world, cairn_vec3 point);
bool cairn_mesh_polygon_at(const cairn_world* world, cairn_vec3 point, cairn_mesh_polygon* polygon);
bool cairn_mesh_nearest_point(const cairn_world* world, cairn_vec3 point, double reach, cairn_vec3* nearest);
/* False if `from` is off the mesh. */
bool cairn_mesh_raycast(const cairn_world* world, cairn_vec3 from, cairn_vec3 to, cairn_ray_hit* hit);
/* Uniform by area, and the same for the same seed. Unless `from` is NULL, among the points that it can reach.
 */
bool cairn_mesh_random_point(const cairn_world* world, uint64_t seed, const cairn_vec3* from,
                             cairn_vec3* point);
bool cairn_mesh_is_reachable(const cairn_world* world, cairn_vec3 from, cairn_vec3 to);

typedef struct cairn_mesh_info {
  double radius;
  /* 0 until one is chosen, and while imported polygons are used as they are. */
  double chunk_size;
  size_t chunks;
  size_t polygons;
  size_t obstacles;
  double area;
  /* It holds every polygon. */
  cairn_vec3 low;
  cairn_vec3 high;
  bool needs_rebuild;
} cairn_mesh_info;

/* It takes time in proportion to the chunks. */
cairn_status cairn_mesh_get_info(cairn_world* world, cairn_mesh_info* info);

typedef struct cairn_mesh_edge {
  cairn_vec3 from;
  cairn_vec3 to;
  bool wall;
} cairn_mesh_edge;

/* For drawing. Writes up to `capacity` edges, each once, and returns how many the mesh has. */
size_t cairn_mesh_get_edges(const cairn_world* world, cairn_mesh_edge* edges, size_t capacity);
