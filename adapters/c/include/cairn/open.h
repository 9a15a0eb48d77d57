/* Part of cairn.h: worlds from the files that the tool reads. A library that is built without the readers, as
 * Defold's is, refuses to open any. */

/* The options are the tool's, with underscores for dashes: "as", "walls", "radius" and so on, and "cache".
 * A list, such as "walls", is given by repeating its name. What a reader had to assume goes to the log.
 *
 * Every call then takes and gives the file's own coordinates. Only node ids, chunk keys and the cells of
 * cairn_mesh_add_cells count from a map's origin. On a graph of cells, a point means the node in its cell.
 * On a zone it means the nearest node, and cairn_find gives waypoints. */
cairn_status cairn_open(cairn_context* context, const char* path, const cairn_option* options,
                        size_t option_count, cairn_world** world);

typedef struct cairn_file {
  /* Its ending names the format. */
  const char* name;
  const void* bytes;
  size_t size;
} cairn_file;

/* Opens the first file, and reads nothing from disk. The rest are those that it needs, such as tilesets,
 * which are found by their names without folders. No bytes are needed afterwards. */
cairn_status cairn_open_bytes(cairn_context* context, const cairn_file* files, size_t file_count,
                              const cairn_option* options, size_t option_count, cairn_world** world);

typedef struct cairn_file_info {
  /* A map's lowest cell. */
  int32_t origin_x;
  int32_t origin_y;
  /* False for a graph without coordinates, whose ends must be nodes. */
  bool positioned;
  bool three_dimensional;
  bool zone;
} cairn_file_info;

/* A world that was not opened is positioned, and three-dimensional if it is a mesh with storeys. */
cairn_status cairn_get_file_info(cairn_world* world, cairn_file_info* info);
