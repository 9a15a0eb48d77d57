#include <string.h>

#include "script.h"

enum { side = 30, group_size = 12, crowd_size = 2 * group_size };

static void record_frames(Script* script, cairn_crowd* crowd, int frames) {
  for (; frames > 0; --frames) {
    must(script, cairn_crowd_update(crowd, random_between(script, 0.05, 0.2)));
    cairn_agent_event event;
    while (cairn_crowd_poll(crowd, &event)) record_status(script, event.kind);
    const cairn_agent_position* all = NULL;
    size_t count = 0;
    must(script, cairn_crowd_get_positions(crowd, &all, &count));
    for (size_t at = 0; at < count; ++at) record_point(script, all[at].position);
  }
}

/* Two groups of mixed sizes swap sides through a gap, and are saved and loaded on the way. */
static void swap_sides(Script* script, cairn_world* world, const char* avoidance) {
  cairn_crowd* crowd = NULL;
  cairn_agent agents[crowd_size];
  must(script, cairn_crowd_create(world, &crowd));
  must(script, cairn_crowd_use_avoidance(crowd, avoidance, NULL, 0));
  for (int at = 0; at < crowd_size; ++at) {
    cairn_agent_options options = cairn_agent_defaults();
    options.radius = at % 4 == 0 ? 0.8 : 0.4;
    options.speed = random_between(script, 2, 4);
    options.priority = at % 3;
    if (at % 5 == 0) options.acceleration = 6;
    const cairn_vec3 place = {at < group_size ? 4 : 26, 3 + 2 * (at % group_size), 0};
    must(script, cairn_crowd_add(crowd, place, &options, &agents[at]));
  }
  must(script, cairn_crowd_set_group_goal(crowd, agents, group_size, cairn_goal_at((cairn_vec3){24, 20, 0})));
  must(script, cairn_crowd_set_group_goal(crowd, agents + group_size, group_size,
                                          cairn_goal_at((cairn_vec3){6, 8, 0})));
  must(script, cairn_crowd_set_velocity(crowd, agents[1], (cairn_vec3){2, 1, 0}));
  record_frames(script, crowd, 35);

  const uint8_t* bytes = NULL;
  size_t size = 0;
  cairn_crowd* loaded = NULL;
  must(script, cairn_crowd_save(crowd, &bytes, &size));
  record_bytes(script, bytes, size);
  must(script, cairn_crowd_load(world, bytes, size, &loaded));
  cairn_crowd_destroy(crowd);
  record_frames(script, loaded, 80);
  cairn_crowd_destroy(loaded);
}

void play_crowds(Script* script) {
  cairn_world* grid = NULL;
  const cairn_grid_options cells = cairn_grid_defaults(side, side);
  must(script, cairn_grid_create(script->context, &cells, &grid));
  must(script, cairn_grid_set_blocked(grid, (cairn_cell_rect){15, 0, 1, 13}, true));
  must(script, cairn_grid_set_blocked(grid, (cairn_cell_rect){15, 17, 1, 13}, true));

  cairn_world* mesh = NULL;
  cairn_shape_id pillar = 0;
  const cairn_mesh_options ground = cairn_mesh_defaults();
  must(script, cairn_mesh_create(script->context, &ground, &mesh));
  must(script,
       cairn_mesh_add_outline(mesh, cairn_shape_box((cairn_vec3){0, 0, 0}, (cairn_vec3){side, side, 0})));
  must(script, cairn_mesh_add_obstacle(mesh, cairn_shape_circle((cairn_vec3){15, 11, 0}, 9.5), &pillar));
  must(script, cairn_mesh_update(mesh, 0));

  cairn_plugin_info plugin;
  for (size_t index = 0; cairn_plugin_at(script->context, index, &plugin); ++index) {
    if (strcmp(plugin.interface_name, "avoidance") != 0) continue;
    swap_sides(script, grid, plugin.name);
    swap_sides(script, mesh, plugin.name);
  }
  cairn_world_destroy(grid);
  cairn_world_destroy(mesh);
}
