/* Builds a square of roads and crosses it. */
#include <cairn.h>
#include <stdio.h>

int main(void) {
  const cairn_vec3 corners[] = {{0, 0, 0}, {40, 0, 0}, {40, 30, 0}, {0, 60, 0}};
  cairn_context* context = cairn_context_create(NULL);
  cairn_world* world = NULL;
  cairn_graph_create(context, NULL, &world);
  for (cairn_node node = 0; node < 4; ++node) cairn_graph_add_node(world, corners[node], NULL);
  for (cairn_node node = 0; node < 4; ++node)
    cairn_graph_add_edge(world, cairn_edge_defaults(node, (node + 1) % 4));

  const cairn_request request =
      cairn_request_defaults(cairn_end_near((cairn_vec3){10, -5, 0}), cairn_end_node(2));
  cairn_path path;
  const bool found = cairn_has_path(cairn_find(world, &request, &path));
  if (found)
    printf("cost %g, %zu points\n", path.cost, path.point_count);
  else
    printf("%s\n", cairn_last_error(context));

  cairn_world_destroy(world);
  cairn_context_destroy(context);
  return found ? 0 : 1;
}
