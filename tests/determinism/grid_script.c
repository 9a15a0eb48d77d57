#include "script.h"

enum { side = 24 };

static cairn_cell_rect random_area(Script* script) {
  cairn_cell_rect area;
  area.width = 1 + (int32_t)random_below(script, 3);
  area.height = 1 + (int32_t)random_below(script, 3);
  area.x = (int32_t)random_below(script, side - 2);
  area.y = (int32_t)random_below(script, side - 2);
  return area;
}

static void play(Script* script, cairn_world* world) {
  for (int round = 0; round < 2; ++round) {
    /* Every wall that goes up is matched by a clearing, so the grid stays passable. */
    must(script, cairn_grid_set_blocked(world, random_area(script), round == 0));
    record_status(script, cairn_prepare(world, round == 0 ? 100 : CAIRN_UNLIMITED));
    for (int query = 0; query < 10; ++query) {
      const cairn_end start = cairn_end_near(random_point(script, side));
      record_query(script, world, start, cairn_end_near(random_point(script, side)));
    }
  }
}

void play_grid(Script* script) {
  const cairn_grid_options options = cairn_grid_defaults(side, side);
  cairn_world* world = NULL;
  must(script, cairn_grid_create(script->context, &options, &world));
  for (int wall = 0; wall < 30; ++wall)
    must(script, cairn_grid_set_blocked(world, random_area(script), true));
  for_each_plugin(script, world, play);

  for (int marsh = 0; marsh < 20; ++marsh) {
    const cairn_cell_rect area = random_area(script);
    must(script, cairn_grid_set_cost(world, area, random_between(script, 0.5, 4)));
  }
  for_each_plugin(script, world, play);
  cairn_world_destroy(world);
}
