/* Part of cairn.h: agents that follow paths in a world of any kind. A crowd's calls are the writer's. */

typedef struct cairn_crowd cairn_crowd;
/* It is never 0, is not soon reused, and is unknown to the context's other crowds, unless one was loaded. */
typedef uint64_t cairn_agent;

/* On a zone, its agents take the short cuts that cairn_zone_find does. */
cairn_status cairn_crowd_create(cairn_world* world, cairn_crowd** crowd);
void cairn_crowd_destroy(cairn_crowd* crowd);
/* The work of one update, in expanded nodes; at first 10,000. */
cairn_status cairn_crowd_set_budget(cairn_crowd* crowd, uint64_t budget);
/* Instead, the time of a whole update. Runs then no longer repeat exactly. */
cairn_status cairn_crowd_set_time_budget(cairn_crowd* crowd, double milliseconds);
/* Swaps the avoidance plugin. A NULL name means the default. */
cairn_status cairn_crowd_use_avoidance(cairn_crowd* crowd, const char* name, const cairn_option* options,
                                       size_t option_count);
/* NULL until one is chosen, or an agent has needed one. */
const char* cairn_crowd_avoidance_in_use(const cairn_crowd* crowd);
/* Whether its world is a zone, or was opened from a file that has heights. */
bool cairn_crowd_has_heights(const cairn_crowd* crowd);

/* The crowd keeps what the handles stand for, for as long as the agent has these options. */
typedef struct cairn_agent_options {
  /* Distance on the ground for each second. */
  double speed;
  /* It arrives when the way that is left is no longer than this. */
  double stop_distance;
  cairn_smoother* smoother;
  /* On a grid: the path is pulled taut around corners. */
  bool any_angle;
  cairn_filter filter;
  /* On a mesh: it walks by this belief, which teammates may share, instead of by the truth. */
  cairn_world* belief;
  /* What it adds to its belief in every update. */
  cairn_scanner* scanner;
  /* On a grid: as in a request. Its position is in the cell with the lowest x and y. 0 counts as 1. */
  int32_t size;
  /* Above 0, it keeps clear of the walls and of others that have one. On a grid its size is then twice this,
   * rounded up, and its position is the middle of that square. The options below need one. If this and all of
   * them are 0, they have their defaults. */
  double radius;
  /* The most by which it changes its own velocity in a second; by default, infinite. */
  double acceleration;
  /* It gives way to those with a higher one. */
  double priority;
  /* Unless it is walking, it gives way to nobody. */
  bool hold;
  /* One bit for each avoidance group. Two avoid each other if each is in a group that the other avoids. By
   * default it is in the first, and avoids all. */
  uint16_t groups, avoids;
} cairn_agent_options;

cairn_agent_options cairn_agent_defaults(void);
/* `options` may be NULL. */
cairn_status cairn_crowd_add(cairn_crowd* crowd, cairn_vec3 position, const cairn_agent_options* options,
                             cairn_agent* agent);
cairn_status cairn_crowd_remove(cairn_crowd* crowd, cairn_agent agent);
cairn_status cairn_crowd_get_options(cairn_crowd* crowd, cairn_agent agent, cairn_agent_options* options);
cairn_status cairn_crowd_configure(cairn_crowd* crowd, cairn_agent agent, const cairn_agent_options* options);
/* Puts it somewhere else at once. It keeps its goal. */
cairn_status cairn_crowd_place(cairn_crowd* crowd, cairn_agent agent, cairn_vec3 position);
/* Turns it, and so its scanner, until it next walks. */
cairn_status cairn_crowd_face(cairn_crowd* crowd, cairn_agent agent, cairn_vec3 heading);

/* Make one with the functions below. A node or an agent is followed when it moves. */
typedef struct cairn_goal {
  int32_t kind;
  cairn_vec3 point;
  uint64_t id;
  /* Whether a goal that is blocked or cut off is met at the nearest place that can be reached. */
  bool snap;
  /* Whether it sets out again after arriving, whenever the goal moves off. */
  bool keep;
  /* As in a request. */
  double within;
  /* On a grid: the goal is the rectangle of so many cells whose lowest x and y it gives. */
  int32_t width, height;
} cairn_goal;

cairn_goal cairn_goal_at(cairn_vec3 point);
cairn_goal cairn_goal_node(cairn_node node);
cairn_goal cairn_goal_agent(cairn_agent agent);
cairn_status cairn_crowd_set_goal(cairn_crowd* crowd, cairn_agent agent, cairn_goal goal);
/* One order for all of them. They share their searches, and each gets a place of its own round a point. */
cairn_status cairn_crowd_set_group_goal(cairn_crowd* crowd, const cairn_agent* agents, size_t count,
                                        cairn_goal goal);
/* For an agent with a radius, on a grid or a mesh. It drops its goal, and goes so until it is stopped or has
 * another, as far as walls and others let it. */
cairn_status cairn_crowd_set_velocity(cairn_crowd* crowd, cairn_agent agent, cairn_vec3 velocity);
cairn_status cairn_crowd_stop(cairn_crowd* crowd, cairn_agent agent);
/* Puts one that waits at a manual link at the far end. Until then only cairn_crowd_place takes it off. */
cairn_status cairn_crowd_finish_link(cairn_crowd* crowd, cairn_agent agent);

/* Every agent looks, plans if it must, and walks. Callbacks may not change the crowd. */
cairn_status cairn_crowd_update(cairn_crowd* crowd, double seconds);

enum {
  CAIRN_EVENT_ARRIVED,
  CAIRN_EVENT_REPLANNED,
  CAIRN_EVENT_BLOCKED,
  CAIRN_EVENT_UNREACHABLE,
  /* These two are not given for a link that is walked. */
  CAIRN_EVENT_LINK_ENTERED,
  CAIRN_EVENT_LINK_LEFT,
  /* Others or walls have kept it from getting on. REPLANNED or UNREACHABLE follows. */
  CAIRN_EVENT_STUCK
};

typedef struct cairn_agent_event {
  cairn_agent agent;
  int32_t kind;
  /* "arrived" and so on. */
  const char* name;
  /* That it entered or left; otherwise 0. */
  cairn_link_id link;
} cairn_agent_event;

/* Takes the oldest event; false if there is none. */
bool cairn_crowd_poll(cairn_crowd* crowd, cairn_agent_event* event);

enum {
  CAIRN_AGENT_IDLE,
  CAIRN_AGENT_PLANNING,
  CAIRN_AGENT_WALKING,
  CAIRN_AGENT_ARRIVED,
  CAIRN_AGENT_UNREACHABLE
};

typedef struct cairn_agent_info {
  int32_t state;
  /* "idle" and so on. */
  const char* state_name;
  cairn_vec3 position;
  /* Of length 1: the way that it last walked, or was turned. */
  cairn_vec3 heading;
  /* To the end of its path. */
  double distance_left;
  /* Without the links that it did not walk. */
  double travelled;
  /* The manual link at which it waits, or 0, and where that leads. */
  cairn_link_id link;
  cairn_vec3 link_exit;
  /* On the ground: in the latest update, or with a radius in the last step of that. */
  cairn_vec3 velocity;
} cairn_agent_info;

cairn_status cairn_crowd_get_info(cairn_crowd* crowd, cairn_agent agent, cairn_agent_info* info);
/* Its way from where it stands; none unless it is walking. Valid until this or the next function is called.
 */
cairn_status cairn_crowd_get_path(cairn_crowd* crowd, cairn_agent agent, const cairn_vec3** points,
                                  size_t* count);
/* The links on that way. Valid until this is called again. */
cairn_status cairn_crowd_get_path_links(cairn_crowd* crowd, cairn_agent agent, const cairn_path_link** links,
                                        size_t* count);
/* Each corner that it passed in the latest update, and where it came to stand. */
cairn_status cairn_crowd_get_stride(cairn_crowd* crowd, cairn_agent agent, const cairn_vec3** points,
                                    size_t* count);

/* On a grid, the cell of its position. On a graph, the nearer end of its edge. Otherwise CAIRN_NO_NODE. */
cairn_status cairn_crowd_get_node(cairn_crowd* crowd, cairn_agent agent, cairn_node* node);

typedef struct cairn_agent_position {
  cairn_agent agent;
  cairn_vec3 position;
  cairn_vec3 heading;
} cairn_agent_position;

/* Of all agents. Valid until the next such call. */
cairn_status cairn_crowd_get_positions(cairn_crowd* crowd, const cairn_agent_position** positions,
                                       size_t* count);
/* The agents whose positions are so near, the nearest first. Valid until the next such call. */
cairn_status cairn_crowd_find_near(cairn_crowd* crowd, cairn_vec3 point, double distance,
                                   const cairn_agent** agents, size_t* count);

typedef struct cairn_crowd_stats {
  size_t agents;
  /* For a path, or for a look at the one that they have. */
  size_t waiting;
  /* Spent in the latest update. */
  uint64_t work;
} cairn_crowd_stats;

cairn_status cairn_crowd_get_stats(cairn_crowd* crowd, cairn_crowd_stats* stats);

/* All of its state, with its agents' beliefs, smoothers and scanners. A scanner made of callbacks is refused.
 * The bytes are valid until the crowd is next saved, or destroyed. */
cairn_status cairn_crowd_save(cairn_crowd* crowd, const uint8_t** bytes, size_t* size);
/* A crowd with the same ids, which goes on bit for bit as the saved one would. Bytes that are damaged, or of
 * a world that differs, give CAIRN_ERROR_BAD_FILE. They are not needed afterwards. cairn_crowd_get_options
 * gives the beliefs, smoothers and scanners that were loaded. Those are not yours to destroy: each lasts for
 * as long as an agent has it. */
cairn_status cairn_crowd_load(cairn_world* world, const uint8_t* bytes, size_t size, cairn_crowd** crowd);
/* Makes a loaded belief yours, as if you had created it. One that is yours already is refused. */
cairn_status cairn_belief_adopt(cairn_world* belief);
