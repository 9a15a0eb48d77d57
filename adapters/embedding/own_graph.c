/* An engine has Cairn search its table of travel times where it lies, with the engine's allocator and log. */
#include <cairn.h>
#include <stdio.h>
#include <stdlib.h>

enum { room_count = 4 };

typedef struct Engine {
  cairn_vec3 rooms[room_count];
  /* 0 where there is no door. */
  double seconds[room_count][room_count];
  size_t blocks;
  size_t bytes_out;
} Engine;

static cairn_node id_limit(void* user) {
  (void)user;
  return room_count;
}

static cairn_vec3 position(void* user, cairn_node room) { return ((const Engine*)user)->rooms[room]; }

static size_t arcs_from(void* user, cairn_node room, cairn_arc* arcs, size_t capacity) {
  const double* seconds = ((const Engine*)user)->seconds[room];
  size_t count = 0;
  for (cairn_node next = 0; next < room_count; ++next)
    if (seconds[next] > 0 && count++ < capacity) arcs[count - 1] = (cairn_arc){next, seconds[next]};
  return count;
}

static void* allocate(void* user, size_t bytes) {
  Engine* engine = user;
  ++engine->blocks;
  engine->bytes_out += bytes;
  return malloc(bytes);
}

static void release(void* user, void* block, size_t bytes) {
  ((Engine*)user)->bytes_out -= bytes;
  free(block);
}

static void write_log(void* user, const char* line) {
  (void)user;
  fprintf(stderr, "cairn: %s\n", line);
}

static void cross(cairn_world* world, const char* title) {
  const cairn_request request = cairn_request_defaults(cairn_end_node(0), cairn_end_node(3));
  cairn_path path;
  const cairn_status status = cairn_find(world, &request, &path);
  if (cairn_has_path(status))
    printf("%s: cost %g\n", title, path.cost);
  else
    printf("%s: %s\n", title, cairn_status_text(status));
}

int main(void) {
  Engine engine = {.rooms = {{0, 0, 0}, {10, 0, 0}, {0, 10, 0}, {10, 10, 0}},
                   .seconds = {{0, 10, 20, 0}, {0, 0, 0, 10}, {0, 0, 0, 20}}};
  cairn_context_options services = cairn_context_defaults();
  services.allocate = allocate;
  services.release = release;
  services.log = write_log;
  services.user = &engine;
  cairn_context* context = cairn_context_create(&services);

  const cairn_graph_callbacks graph = {
      .user = &engine, .id_limit = id_limit, .position = position, .arcs_from = arcs_from};
  cairn_world* world = NULL;
  cairn_status status = cairn_graph_borrow(context, &graph, NULL, &world);
  if (status == CAIRN_SUCCESS) {
    cross(world, "door open");
    engine.seconds[1][3] = 100;
    status = cairn_graph_costs_changed(world, 1);
    cross(world, "door jammed");
  }
  if (status != CAIRN_SUCCESS) write_log(&engine, cairn_last_error(context));

  cairn_world_destroy(world);
  cairn_context_destroy(context);
  printf("%zu blocks lent, %zu bytes not returned\n", engine.blocks, engine.bytes_out);
  return status == CAIRN_SUCCESS ? 0 : 1;
}
