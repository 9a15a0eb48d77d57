/* A scripted run whose every result goes into one hash, which must be the same on every platform.
 * C leaves the order of a call's arguments open, so no expression here draws more than one random number. */
#ifndef CAIRN_DETERMINISM_SCRIPT_H
#define CAIRN_DETERMINISM_SCRIPT_H

#include <cairn.h>

typedef struct Script {
  cairn_context* context;
  uint64_t random;
  uint64_t hash;
  unsigned paths_found;
  /* Bits by the plugins' indices: those of an interface that some world has, and those that were played. */
  uint64_t plugins_due;
  uint64_t plugins_played;
} Script;

uint32_t random_below(Script* script, uint32_t limit);
double random_between(Script* script, double low, double high);
/* In the square from the origin to (size, size). */
cairn_vec3 random_point(Script* script, double size);

/* Ends the program unless the call succeeded. */
void must(const Script* script, cairn_status status);
void record_status(Script* script, cairn_status status);
void record_point(Script* script, cairn_vec3 point);
void record_bytes(Script* script, const uint8_t* bytes, size_t size);
/* Records the path, and its curve under a smoothing plugin picked at random. */
void record_query(Script* script, cairn_world* world, cairn_end start, cairn_end goal);
/* Runs `play` once under each plugin that the world accepts. */
void for_each_plugin(Script* script, cairn_world* world, void (*play)(Script*, cairn_world*));

void play_graph(Script* script);
void play_grid(Script* script);
void play_mesh(Script* script);
void play_agents(Script* script);
void play_crowds(Script* script);
void play_zones(Script* script);
void play_levels(Script* script);

#endif
