// init, shutdown and the frame step.
#include <algorithm>
#include <cmath>

#include "call.h"

namespace cairn_lua {
namespace {

const std::size_t least_node_capacity = 32;

int init(Call& call) {
  cairn_graph_options options = cairn_graph_defaults();
  options.spatial = "scan";
  options.max_nodes = std::max(call.count(1), least_node_capacity);
  const std::size_t objects = call.given(2) ? call.count(2) : 0;
  options.max_edges_per_node = call.count(3);
  call.count(4); // The open list's starting size. It grows as needed, and keeps what it has grown to.
  const cairn_option cache[] = {
      {"capacity", std::min(static_cast<double>(options.max_nodes), 1e9), nullptr},
      {"max_path_length", std::min(static_cast<double>(call.count(5)), 4e9), nullptr}};

  close_graph(call.lua, call.session);
  call.session.tracker.reset(call.lua, objects);
  call.require(cairn_graph_create(call.session.context, &options, &call.world.handle));
  call.require(cairn_use(call.world.handle, "cache", "lru", cache, 2));
  return 0;
}

int shut_down(Call& call) {
  close_graph(call.lua, call.session);
  return 0;
}

int set_frame_budget(Call& call) {
  call.session.frame_budget = call.budget(1);
  return 0;
}

int step(Call& call) {
  const double seconds = call.number(1);
  if (!std::isfinite(seconds) || seconds < 0) call.raise("dt must be a finite number that is not negative");
  step_frame(call.lua, call.session, seconds);
  return 0;
}

} // namespace

void close_graph(lua_State* lua, Session& session) {
  session.tracker.reset(lua, 0);
  session.graph.close();
}

void log_notice(lua_State* lua, Session& session) {
  if (session.notice[0] == '\0') return;
  const char* line = lua_pushfstring(lua, "pathfinder: %s", session.notice);
  session.notice[0] = '\0';
  session.host.log(lua, line);
  lua_pop(lua, 1);
}

void step_frame(lua_State* lua, Session& session, double seconds) {
  session.tracker.update(lua, session.graph.handle, seconds);
  FrameBudget spare = session.frame_budget;
  World* world = &session.graph;
  do {
    if (spare.is_timed())
      spare.milliseconds = cairn_update_for(world->handle, spare.milliseconds);
    else
      spare.work = cairn_update(world->handle, spare.work);
    world = world->next;
  } while (world != &session.graph);
  log_notice(lua, session);
}

const Function* lifecycle_functions() {
  static const Function functions[] = {{"init", init},
                                       {"shutdown", shut_down},
                                       {"update", step},
                                       {"set_frame_budget", set_frame_budget},
                                       {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
