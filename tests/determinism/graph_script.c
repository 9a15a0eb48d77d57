#include "script.h"

enum { side = 14, node_count = side * side, spacing = 10, extent = side * spacing };

/* The lower half is a regular lattice, full of ties. The upper half is uneven, and has height. */
static void add_lattice(Script* script, cairn_world* world) {
  for (cairn_node node = 0; node < node_count; ++node) {
    const cairn_node column = node % side;
    const cairn_node row = node / side;
    cairn_vec3 position = {0, 0, 0};
    if (row >= side / 2) {
      position = random_point(script, spacing);
      position.z = random_between(script, 0, 3);
    }
    position.x += column * spacing;
    position.y += row * spacing;
    must(script, cairn_graph_add_node(world, position, NULL));
    if (column > 0) must(script, cairn_graph_add_edge(world, cairn_edge_defaults(node, node - 1)));
    if (row > 0) must(script, cairn_graph_add_edge(world, cairn_edge_defaults(node, node - side)));
  }
}

/* An edit may name a node that has been removed, so refusals are part of the record. */
static cairn_status edit(Script* script, cairn_world* world) {
  const cairn_node node = random_below(script, node_count);
  cairn_edge edge = cairn_edge_defaults(node, (node + 1) % node_count);
  switch (random_below(script, 6)) {
  case 0: return cairn_graph_move_node(world, node, random_point(script, extent));
  case 1: return cairn_graph_remove_node(world, node);
  case 2: return cairn_graph_add_node(world, random_point(script, extent), NULL);
  case 3: return cairn_graph_remove_edge(world, edge.from, edge.to, false);
  case 4:
    edge.has_cost = true;
    edge.cost = random_between(script, 5, 50);
    return cairn_graph_set_edge_cost(world, edge);
  default: edge.to = random_below(script, node_count); return cairn_graph_add_edge(world, edge);
  }
}

static cairn_end random_end(Script* script) {
  switch (random_below(script, 3)) {
  case 0: return cairn_end_node(random_below(script, node_count));
  case 1: return cairn_end_near(random_point(script, extent));
  default: return cairn_end_near_node(random_point(script, extent));
  }
}

static void play(Script* script, cairn_world* world) {
  for (int round = 0; round < 8; ++round) {
    record_status(script, edit(script, world));
    record_status(script, cairn_prepare(world, round % 4 == 0 ? CAIRN_UNLIMITED : 100));
    for (int query = 0; query < 10; ++query) {
      const cairn_end start = random_end(script);
      record_query(script, world, start, random_end(script));
    }
  }
}

void play_graph(Script* script) {
  cairn_world* world = NULL;
  must(script, cairn_graph_create(script->context, NULL, &world));
  add_lattice(script, world);
  for_each_plugin(script, world, play);
  cairn_world_destroy(world);
}
