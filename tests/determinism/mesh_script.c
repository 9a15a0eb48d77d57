#include "script.h"

enum { extent = 100, obstacle_count = 24 };

static cairn_shape random_shape(Script* script) {
  const cairn_vec3 first = random_point(script, extent);
  cairn_vec3 second = random_point(script, 12);
  second.x += first.x + 1;
  second.y += first.y + 1;
  switch (random_below(script, 3)) {
  case 0: return cairn_shape_box(first, second);
  case 1: return cairn_shape_circle(first, random_between(script, 1, 5));
  default: return cairn_shape_wall(first, second, random_between(script, 0, 2));
  }
}

static void play(Script* script, cairn_world* world) {
  for (int round = 0; round < 2; ++round) {
    cairn_shape_id obstacle = 0;
    must(script, cairn_mesh_add_obstacle(world, random_shape(script), &obstacle));
    must(script, cairn_mesh_rebuild(world, CAIRN_UNLIMITED));
    record_status(script, cairn_prepare(world, round == 0 ? 100 : CAIRN_UNLIMITED));
    for (int query = 0; query < 10; ++query) {
      const cairn_end start = cairn_end_near(random_point(script, extent));
      record_query(script, world, start, cairn_end_near(random_point(script, extent)));
    }
    must(script, cairn_mesh_remove(world, obstacle));
  }
}

void play_mesh(Script* script) {
  cairn_mesh_options options = cairn_mesh_defaults();
  options.radius = 0.7;
  cairn_world* world = NULL;
  must(script, cairn_mesh_create(script->context, &options, &world));
  must(script, cairn_mesh_add_outline(
                   world, cairn_shape_box((cairn_vec3){0, 0, 0}, (cairn_vec3){extent, extent, 0})));
  for (int obstacle = 0; obstacle < obstacle_count; ++obstacle)
    must(script, cairn_mesh_add_obstacle(world, random_shape(script), NULL));
  for_each_plugin(script, world, play);

  const cairn_shape marsh = cairn_shape_circle(random_point(script, extent), 20);
  must(script, cairn_mesh_add_area(world, marsh, 2.5, NULL));
  must(script, cairn_mesh_rebuild(world, CAIRN_UNLIMITED));
  for_each_plugin(script, world, play);
  cairn_world_destroy(world);
}
