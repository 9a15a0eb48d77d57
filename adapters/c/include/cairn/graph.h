/* Part of cairn.h: waypoint graphs. An edit costs about the degree of the nodes that it touches. */

typedef struct cairn_graph_options {
  /* Plugin names; NULL is the default. */
  const char* graph;
  const char* search;
  const char* spatial;
  const char* cache;
  size_t max_nodes;
  /* Outgoing ones. */
  size_t max_edges_per_node;
  /* Room to set aside at once. */
  size_t expected_nodes;
} cairn_graph_options;

cairn_graph_options cairn_graph_defaults(void);
/* `options` may be NULL. */
cairn_status cairn_graph_create(cairn_context* context, const cairn_graph_options* options,
                                cairn_world** world);

/* The new node takes the lowest free id. `node` may be NULL. */
cairn_status cairn_graph_add_node(cairn_world* world, cairn_vec3 position, cairn_node* node);
cairn_status cairn_graph_move_node(cairn_world* world, cairn_node node, cairn_vec3 position);
/* Removes its edges too. */
cairn_status cairn_graph_remove_node(cairn_world* world, cairn_node node);
bool cairn_graph_contains(const cairn_world* world, cairn_node node);
cairn_status cairn_graph_get_node_position(cairn_world* world, cairn_node node, cairn_vec3* position);

typedef struct cairn_edge {
  cairn_node from;
  cairn_node to;
  bool two_way;
  /* Without a cost of its own, an edge costs its length, and follows the nodes when they move. */
  bool has_cost;
  double cost;
  cairn_tags tags;
} cairn_edge;

/* Two-way, and costing its length. */
cairn_edge cairn_edge_defaults(cairn_node from, cairn_node to);
/* Parallel edges are kept; a search takes the cheapest. */
cairn_status cairn_graph_add_edge(cairn_world* world, cairn_edge edge);
/* Removes the first edge from `from` to `to`, if there is one, and with `two_way` the first one back. */
cairn_status cairn_graph_remove_edge(cairn_world* world, cairn_node from, cairn_node to, bool two_way);
/* Reprices every edge from `edge.from` to `edge.to`, and with `edge.two_way` those back. */
cairn_status cairn_graph_set_edge_cost(cairn_world* world, cairn_edge edge);
/* The same for their tags. */
cairn_status cairn_graph_set_edge_tags(cairn_world* world, cairn_edge edge);
/* The outgoing edges in order and, if asked, the incoming ones by source. Each has its present cost, and is
 * marked two-way if any edge leads back. Valid until the next such call. */
cairn_status cairn_graph_get_node_edges(cairn_world* world, cairn_node node, bool incoming,
                                        const cairn_edge** edges, size_t* count);

typedef struct cairn_graph_info {
  size_t nodes;
  /* A two-way edge is two arcs. */
  size_t arcs;
} cairn_graph_info;

cairn_status cairn_graph_get_info(cairn_world* world, cairn_graph_info* info);

/* The index of a graph's edges. An index without cells leaves their figures at 0. */
typedef struct cairn_spatial_stats {
  /* False until a query has needed the index. */
  bool built;
  /* A two-way edge counts once. */
  size_t edges;
  cairn_vec3 origin;
  double cell_size;
  size_t columns;
  size_t rows;
  /* An edge counts once for each cell that it crosses. */
  size_t cell_entries;
  size_t fullest_cell;
} cairn_spatial_stats;

bool cairn_graph_has_index(const cairn_world* world);
cairn_status cairn_graph_get_spatial_stats(cairn_world* world, cairn_spatial_stats* stats);

typedef struct cairn_arc {
  cairn_node target;
  double cost;
} cairn_arc;

/* A host's own graph. The functions are called from every thread that searches. */
typedef struct cairn_graph_callbacks {
  void* user;
  /* Every id is below this. Search memory grows with it, so keep ids dense. */
  cairn_node (*id_limit)(void* user);
  /* Optional: by default every id below the limit is a node. */
  bool (*contains)(void* user, cairn_node node);
  cairn_vec3 (*position)(void* user, cairn_node node);
  /* Writes up to `capacity` of the node's outgoing arcs, and returns how many it has in all. */
  size_t (*arcs_from)(void* user, cairn_node node, cairn_arc* arcs, size_t capacity);
  /* Optional: the tags of the node's arc with that index. */
  cairn_tags (*tags)(void* user, cairn_node node, size_t index);
} cairn_graph_callbacks;

/* Searches the host's graph where it lies. The editing calls above do not apply to it. */
cairn_status cairn_graph_borrow(cairn_context* context, const cairn_graph_callbacks* callbacks,
                                const cairn_graph_options* options, cairn_world** world);
/* Report each change to a borrowed graph before the next query. This one reads the whole graph;
 * after a refusal no node can be searched until it succeeds. */
cairn_status cairn_graph_changed(cairn_world* world);
/* Only the costs or tags of this node's outgoing arcs changed. */
cairn_status cairn_graph_costs_changed(cairn_world* world, cairn_node node);
