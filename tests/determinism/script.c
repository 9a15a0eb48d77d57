#include "script.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint32_t random_below(Script* script, uint32_t limit) {
  script->random = script->random * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(script->random >> 33U) % limit;
}

double random_between(Script* script, double low, double high) {
  const uint32_t steps = 1000003;
  return low + (high - low) * random_below(script, steps) / steps;
}

cairn_vec3 random_point(Script* script, double size) {
  const double x = random_between(script, 0, size);
  return (cairn_vec3){x, random_between(script, 0, size), 0};
}

void must(const Script* script, cairn_status status) {
  if (status >= 0) return;
  fprintf(stderr, "%s\n", cairn_last_error(script->context));
  exit(1);
}

/* FNV-1a, low byte first. */
static void record(Script* script, uint64_t value) {
  for (unsigned shift = 0; shift < 64; shift += 8)
    script->hash = (script->hash ^ ((value >> shift) & 0xFFU)) * 1099511628211U;
}

static void record_number(Script* script, double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  record(script, bits);
}

void record_status(Script* script, cairn_status status) { record(script, (uint32_t)status); }

void record_point(Script* script, cairn_vec3 point) {
  record_number(script, point.x);
  record_number(script, point.y);
  record_number(script, point.z);
}

static void record_path(Script* script, cairn_world* world, const cairn_request* request) {
  cairn_path path;
  const cairn_status status = cairn_find(world, request, &path);
  record_status(script, status);
  if (!cairn_has_path(status)) return;
  ++script->paths_found;
  record_number(script, path.cost);
  record(script, path.expanded);
  record(script, path.cached);
  for (size_t index = 0; index < path.node_count; ++index) record(script, path.nodes[index]);
  for (size_t index = 0; index < path.point_count; ++index) record_point(script, path.points[index]);
}

void record_bytes(Script* script, const uint8_t* bytes, size_t size) {
  for (size_t index = 0; index < size; ++index) record(script, bytes[index]);
}

static const char* random_smoothing(Script* script) {
  const char* name = NULL;
  uint32_t seen = 0;
  cairn_plugin_info plugin;
  for (size_t index = 0; cairn_plugin_at(script->context, index, &plugin); ++index)
    if (strcmp(plugin.interface_name, "smoothing") == 0 && random_below(script, ++seen) == 0)
      name = plugin.name;
  return name;
}

void record_query(Script* script, cairn_world* world, cairn_end start, cairn_end goal) {
  cairn_request request = cairn_request_defaults(start, goal);
  record_path(script, world, &request);

  cairn_smoother* smoother = NULL;
  must(script, cairn_smoother_create(script->context, random_smoothing(script), NULL, 0, &smoother));
  request.smoother = smoother;
  request.approach = true;
  record_path(script, world, &request);
  cairn_smoother_destroy(smoother);
}

void for_each_plugin(Script* script, cairn_world* world, void (*play)(Script*, cairn_world*)) {
  cairn_plugin_info plugin;
  for (size_t index = 0; cairn_plugin_at(script->context, index, &plugin); ++index) {
    const char* const before = cairn_plugin_in_use(world, plugin.interface_name);
    const uint64_t bit = (uint64_t)1 << index % 64;
    if (before != NULL && *before != '\0') script->plugins_due |= bit;
    if (cairn_use(world, plugin.interface_name, plugin.name, NULL, 0) != CAIRN_SUCCESS) continue;
    script->plugins_played |= bit;
    play(script, world);
    must(script, cairn_use(world, plugin.interface_name, before, NULL, 0));
  }
}

static Script run(void) {
  Script script = {cairn_context_create(NULL), 1, 14695981039346656037U, 0, 0, 0};
  play_graph(&script);
  play_grid(&script);
  play_mesh(&script);
  play_agents(&script);
  play_crowds(&script);
  play_zones(&script);
  play_levels(&script);
  cairn_context_destroy(script.context);
  return script;
}

int main(void) {
  const Script first = run();
  printf("%016" PRIx64 " from %u paths\n", first.hash, first.paths_found);
  /* The second run meets a used heap, which shows up any reliance on addresses or on unset memory. */
  if (run().hash != first.hash) return fputs("a second run gave another hash\n", stderr), 1;
  if (first.paths_found < 1000) return fputs("too few paths were found to prove anything\n", stderr), 1;
  if (first.plugins_played != first.plugins_due) return fputs("every world refused some plugin\n", stderr), 1;
  return 0;
}
