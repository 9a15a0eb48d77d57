// The four searches of the original extension.
#include <cstdint>

#include "queries.h"

namespace cairn_lua {
namespace {

/// Each end is a node id, or else two coordinates that are projected onto the nearest edge.
struct Ends {
  bool start_projected;
  bool goal_projected;
};

cairn_end end_argument(const Call& call, bool projected, int& argument) {
  const cairn_end end =
      projected ? cairn_end_near(call.point(argument)) : cairn_end_node(call.node(argument));
  argument += projected ? 2 : 1;
  return end;
}

cairn_status search(Call& call, Ends ends, const cairn_request& request) {
  call.world.path = cairn_path();
  if (!ends.start_projected && !ends.goal_projected && call.number(1) == call.number(2))
    return CAIRN_ERROR_START_GOAL_NODE_SAME;
  if (call.world.handle != nullptr) return cairn_find(call.world.handle, &request, &call.world.path);
  if (!ends.start_projected) return CAIRN_ERROR_START_NODE_INVALID;
  return ends.goal_projected ? CAIRN_ERROR_NO_PROJECTION : CAIRN_ERROR_GOAL_NODE_INVALID;
}

int find(Call& call, Ends ends) {
  static const char* const own[] = {"filter", "flat", "into", nullptr};
  int argument = 1;
  const cairn_end start = end_argument(call, ends.start_projected, argument);
  const cairn_end goal = end_argument(call, ends.goal_projected, argument);
  QueryArguments rest(call);
  rest.skip_to(argument + 2);
  cairn_request request = rest.take_request(start, goal, CAIRN_CALL_NODE_PATH, own);
  if (!(call.number(argument) < 0)) request.max_path_length = call.count(argument);
  if (call.given(argument + 1)) request.smoother = smoother_with_id(call, call.number(argument + 1));
  request.approach = request.smoother != nullptr;
  const cairn_status status = search(call, ends, request);

  // A raw path lists the nodes. One that stays on a single edge has none, and lists its exit instead.
  const cairn_path path = call.world.path;
  const bool with_ids = request.smoother == nullptr && path.node_count > 0;
  std::size_t first = with_ids ? path.first_node_point : 0;
  if (request.smoother == nullptr && !with_ids && path.point_count > 0) first = path.point_count - 1;
  const std::size_t count = with_ids ? path.node_count : path.point_count - first;

  push_whole(call.lua, count);
  push_status(call, status);
  if (ends.start_projected) call.session.host.push_vector3(call.lua, path.entry);
  if (ends.goal_projected) call.session.host.push_vector3(call.lua, path.exit);
  push_path(call, Listing{first, count, with_ids}, rest.options());
  return 4 + (ends.start_projected ? 1 : 0) + (ends.goal_projected ? 1 : 0);
}

template <bool start_projected, bool goal_projected>
int find_between(Call& call) {
  return find(call, Ends{start_projected, goal_projected});
}

} // namespace

const Function* path_functions() {
  static const Function functions[] = {{"find_node_to_node", find_between<false, false>},
                                       {"find_projected_to_node", find_between<true, false>},
                                       {"find_node_to_projected", find_between<false, true>},
                                       {"find_projected_to_projected", find_between<true, true>},
                                       {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
