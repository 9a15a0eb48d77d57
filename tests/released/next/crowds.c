/* The functions of crowds that the Lua module does not call. */
#include <cairn.h>
#include <string.h>

int main(void) {
  cairn_context* context = cairn_context_create(NULL);
  const cairn_grid_options options = cairn_grid_defaults(3, 1);
  cairn_world* world = NULL;
  cairn_crowd* crowd = NULL;
  const bool right = cairn_grid_create(context, &options, &world) >= 0 &&
                     cairn_crowd_create(world, &crowd) >= 0 && cairn_crowd_avoidance_in_use(crowd) == NULL &&
                     cairn_crowd_use_avoidance(crowd, "none", NULL, 0) >= 0 &&
                     strcmp(cairn_crowd_avoidance_in_use(crowd), "none") == 0;
  cairn_crowd_destroy(crowd);
  cairn_world_destroy(world);
  cairn_context_destroy(context);
  return !right;
}
