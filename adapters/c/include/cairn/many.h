/* Part of cairn.h: many queries, spread over frames or over threads, in a world of any kind. These calls are
 * the writer's. */

typedef struct cairn_queue cairn_queue;
/* It is never 0, and is not soon reused. */
typedef uint64_t cairn_ticket;

cairn_status cairn_queue_create(cairn_world* world, cairn_queue** queue);
void cairn_queue_destroy(cairn_queue* queue);
/* A higher priority goes first, and sets aside a lower one that is under way. Equal ones go in turn. The
 * request is copied, and its smoother kept. */
cairn_status cairn_queue_submit(cairn_queue* queue, const cairn_request* request, int32_t priority,
                                cairn_ticket* ticket);
/* It will not be polled. False if it has been, or was cancelled before. */
bool cairn_queue_cancel(cairn_queue* queue, cairn_ticket ticket);
/* Spends about `budget`. An edit since the last call restarts a search only if it bears on the answer. */
cairn_status cairn_queue_update(cairn_queue* queue, uint64_t budget);
/* The same by the wall clock. */
cairn_status cairn_queue_update_for(cairn_queue* queue, double milliseconds);
/* Submitted, and neither polled nor cancelled. */
size_t cairn_queue_size(const cairn_queue* queue);

typedef struct cairn_answer {
  cairn_ticket ticket;
  cairn_status status;
  /* The world has changed between the search and this poll. */
  bool stale;
  /* It is on a graph and not smoothed, so that its points stand at its nodes. */
  bool points_are_nodes;
  /* Valid until the next poll. */
  cairn_path path;
} cairn_answer;

/* Takes the oldest answer; false if there is none. */
bool cairn_queue_poll(cairn_queue* queue, cairn_answer* answer);

/* Threads for a batch. */
typedef struct cairn_workers {
  /* Without `run`, 0 means one for each core. */
  size_t count;
  void* user;
  /* Optional: by default the world keeps a pool of its own. It must call `task(state, worker)` once for each
   * worker below `count`, on any threads, and return when all have finished. */
  void (*run)(void* user, void (*task)(void* state, size_t worker), void* state);
} cairn_workers;

cairn_workers cairn_workers_defaults(void);
/* No cache is used, so the answers are the same to the bit however many workers there are. A malformed
 * request refuses the whole batch. `workers` may be NULL. */
cairn_status cairn_find_batch(cairn_world* world, const cairn_request* requests, size_t count,
                              const cairn_workers* workers);
/* The status and path of one request of the latest batch. Valid until the next. */
cairn_status cairn_batch_answer(cairn_world* world, size_t index, cairn_path* path);
