// Nodes and edges. A batch is read whole before any of it is added, so a malformed one adds nothing.
#include "call.h"

namespace cairn_lua {
namespace {

/// Scripts move and remove nodes that may be gone already, and rely on that passing in silence.
bool is_absent(const Call& call, cairn_node node) {
  return call.world.handle != nullptr && !cairn_graph_contains(call.world.handle, node);
}

cairn_edge edge_arguments(const Call& call) {
  cairn_edge edge = cairn_edge_defaults(call.node(1), call.node(2));
  edge.two_way = call.flag(3, true);
  edge.has_cost = call.given(4);
  if (edge.has_cost) edge.cost = call.number(4);
  return edge;
}

int add_node(Call& call) {
  const cairn_vec3 position = call.point(1);
  cairn_node node = CAIRN_NO_NODE;
  call.succeeded(cairn_graph_add_node(call.world.handle, position, &node));
  push_whole(call.lua, node);
  return 1;
}

int add_nodes(Call& call) {
  std::size_t count = 0;
  const cairn_vec3* positions = call.point_list(1, count);
  // Skipping one would shift every later id in the list that comes back.
  for (std::size_t at = 0; at < count; ++at)
    if (!cairn_in_range(positions[at]))
      call.raise(lua_pushfstring(call.lua, "node %d is not at a finite position", static_cast<int>(at + 1)));
  lua_createtable(call.lua, static_cast<int>(count), 0);
  cairn_node node = CAIRN_NO_NODE;
  for (std::size_t at = 0;
       at < count && call.succeeded(cairn_graph_add_node(call.world.handle, positions[at], &node)); ++at) {
    push_whole(call.lua, node);
    lua_rawseti(call.lua, -2, static_cast<int>(at + 1));
  }
  return 1;
}

int remove_node(Call& call) {
  const cairn_node node = call.node(1);
  if (&call.world == &call.session.graph) call.session.tracker.forget(call.lua, node);
  if (!is_absent(call, node)) call.succeeded(cairn_graph_remove_node(call.world.handle, node));
  return 0;
}

int move_node(Call& call) {
  const cairn_node node = call.node(1);
  const cairn_vec3 position = call.point(2);
  if (!is_absent(call, node)) call.succeeded(move_node_in_plane(call.world.handle, node, position));
  return 0;
}

int get_node_position(Call& call) {
  cairn_vec3 position = {0, 0, 0};
  call.require(cairn_graph_get_node_position(call.world.handle, call.node(1), &position));
  call.push_point(position);
  return 1;
}

int get_node_edges(Call& call) {
  const cairn_node node = call.node(1);
  const bool two_way_too = call.flag(2, true);
  const bool incoming = call.flag(3, false);
  const cairn_edge* view = nullptr;
  std::size_t count = 0;
  if (!is_absent(call, node))
    call.succeeded(cairn_graph_get_node_edges(call.world.handle, node, incoming, &view, &count));
  const cairn_edge* const edges = call.copy_of(view, count);
  const cairn_edge* const end = edges + count;

  lua_newtable(call.lua);
  int listed = 0;
  for (const cairn_edge* edge = edges; edge != end; ++edge) {
    if (edge->two_way && !two_way_too) continue;
    lua_createtable(call.lua, 0, 4);
    call.set_count("from_node_id", edge->from);
    call.set_count("to_node_id", edge->to);
    call.set_flag("bidirectional", edge->two_way);
    call.set_number("cost", edge->cost);
    if (edge->tags != 0) {
      push_tags(call, edge->tags);
      lua_setfield(call.lua, -2, "tags");
    }
    lua_rawseti(call.lua, -2, ++listed);
  }
  return 1;
}

int add_edge(Call& call) {
  call.succeeded(cairn_graph_add_edge(call.world.handle, edge_arguments(call)));
  return 0;
}

int add_edges(Call& call) {
  std::size_t count = 0;
  const cairn_edge* edges = call.list<cairn_edge>(1, count, [&call](int table) {
    return cairn_edge{Call::to_node(call.number_field(table, "from_node_id")),
                      Call::to_node(call.number_field(table, "to_node_id")),
                      call.flag_field(table, "bidirectional", true),
                      call.has_field(table, "cost"),
                      call.number_field(table, "cost", 0),
                      tags_field(call, table, "tags")};
  });
  for (std::size_t at = 0; at < count; ++at)
    if (!call.succeeded(cairn_graph_add_edge(call.world.handle, edges[at])) && call.world.handle == nullptr)
      break;
  return 0;
}

int remove_edge(Call& call) {
  call.succeeded(cairn_graph_remove_edge(call.world.handle, call.node(1), call.node(2), call.flag(3, false)));
  return 0;
}

int set_edge_cost(Call& call) {
  call.succeeded(cairn_graph_set_edge_cost(call.world.handle, edge_arguments(call)));
  return 0;
}

int set_edge_tags(Call& call) {
  cairn_edge edge = cairn_edge_defaults(call.node(1), call.node(2));
  edge.two_way = call.flag(3, true);
  edge.tags = read_tags(call, call.index(4));
  call.succeeded(cairn_graph_set_edge_tags(call.world.handle, edge));
  return 0;
}

int get_graph_info(Call& call) {
  cairn_graph_info info = cairn_graph_info();
  call.require(cairn_graph_get_info(call.world.handle, &info));
  push_world_info(call);
  call.set_count("nodes", info.nodes);
  call.set_count("arcs", info.arcs);
  return 1;
}

} // namespace

const Function* graph_methods() {
  static const Function methods[] = {{"get_info", get_graph_info}, {nullptr, nullptr}};
  return methods;
}

const Function* graph_functions() {
  static const Function functions[] = {{"add_node", add_node},
                                       {"add_nodes", add_nodes},
                                       {"remove_node", remove_node},
                                       {"move_node", move_node},
                                       {"get_node_position", get_node_position},
                                       {"get_node_edges", get_node_edges},
                                       {"add_edge", add_edge},
                                       {"add_edges", add_edges},
                                       {"remove_edge", remove_edge},
                                       {"set_edge_cost", set_edge_cost},
                                       {"set_edge_tags", set_edge_tags},
                                       {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
