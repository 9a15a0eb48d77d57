/* Part of cairn.h: the flags and numbers of requests and agents by name, for binding to other languages. */

/* TAGS is a set of 16 bits. */
enum { CAIRN_OPTION_FLAG, CAIRN_OPTION_COUNT, CAIRN_OPTION_NUMBER, CAIRN_OPTION_TAGS };

/* The kinds of call. NODE_PATH is a search whose arguments already say how its ends are found. */
enum {
  CAIRN_CALL_PATH = 1,
  CAIRN_CALL_COST = 2,
  CAIRN_CALL_NEAREST = 4,
  CAIRN_CALL_RANGE = 8,
  CAIRN_CALL_FLOW = 16,
  CAIRN_CALL_QUEUED = 32,
  CAIRN_CALL_ZONE_PATH = 64,
  CAIRN_CALL_NODE_PATH = 128,
  CAIRN_CALL_AGENT = 512
};

typedef struct cairn_option_info {
  const char* name;
  const char* description;
  /* A bit for each kind of call that heeds it. */
  uint32_t taken_by;
  int32_t type;
} cairn_option_info;

/* Count up from 0 until they return false. */
bool cairn_request_option_at(size_t index, cairn_option_info* info);
bool cairn_agent_option_at(size_t index, cairn_option_info* info);

/* A flag is 0 or 1, and "snap" and "reach" change the request's ends. `waypoints` may be NULL, but for a
 * zone's own options. False for an unknown name, a negative count, a size with a fraction or a number that
 * is no set of tags; any other bad value is refused by the call that is given it. */
bool cairn_request_set(cairn_request* request, cairn_waypoint_options* waypoints, const char* name,
                       double value);
bool cairn_agent_options_set(cairn_agent_options* options, const char* name, double value);
