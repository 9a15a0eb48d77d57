/* Part of cairn.h: meshes with storeys, built from the triangles of a 3D level. Z is up. Such a world is a
 * mesh, but that z counts in every point, and that it has geometry in place of outlines, and no beliefs. */

typedef struct cairn_level_options {
  /* The free height that the agent needs. */
  double headroom;
  double max_step;
  /* In degrees. */
  double max_slope;
  /* Walls are found to within a cell. It is rounded down to a power of two, and 0 chooses one by the radius.
   */
  double cell_size;
} cairn_level_options;

cairn_level_options cairn_level_defaults(void);
/* The mesh is empty at first. Either set of options may be NULL. */
cairn_status cairn_level_create(cairn_context* context, const cairn_mesh_options* mesh,
                                const cairn_level_options* level, cairn_world** world);
/* False unless the world is a mesh with storeys. `level` gets the cell size that was chosen, and may be NULL.
 */
bool cairn_level_get_options(const cairn_world* world, cairn_level_options* level);

/* Copies triangles, which face the side from which their corners run anticlockwise. Indices count from 0;
 * with none, each three vertices are a triangle. cairn_mesh_move and cairn_mesh_remove take the id. */
cairn_status cairn_level_add_geometry(cairn_world* world, const cairn_vec3* vertices, size_t vertex_count,
                                      const uint32_t* indices, size_t index_count, cairn_shape_id* id);

typedef struct cairn_ledge_options {
  /* The deepest fall from a ledge. Such a link is one-way. */
  double max_drop;
  /* The widest gap between two floors that are within a step of each other. Such a link is two-way. */
  double max_jump;
  /* Between links along one ledge; 0 means the headroom. */
  double spacing;
  cairn_link_options link;
} cairn_ledge_options;

/* On a rebuilt mesh of triangles, adds links wherever there is room to drop or to jump, and walking would
 * take more than twice as far. They show after the next rebuild. The ids are valid until this is called
 * again; `ids` and `count` may be NULL. */
cairn_status cairn_level_add_ledge_links(cairn_world* world, cairn_ledge_options options,
                                         const cairn_shape_id** ids, size_t* count);

/* On a mesh with storeys a shape reaches from its lowest point to its highest, and this one so much higher.
 * A circle then is a cylinder, and a polygon a prism. */
cairn_shape cairn_shape_extruded(cairn_shape shape, double height);

/* As cairn_mesh_rebuild, with the same result, but a level's chunks are shared among the workers. NULL is
 * cairn_workers_defaults. */
cairn_status cairn_mesh_rebuild_with_workers(cairn_world* world, uint64_t budget,
                                             const cairn_workers* workers);
/* For progress, on any mesh. False until a rebuild has laid the chunks out, and for another kind of world. */
bool cairn_mesh_chunks_to_rebuild(const cairn_world* world, size_t* count);
