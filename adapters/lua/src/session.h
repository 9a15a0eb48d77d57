// What the module remembers for one Lua state.
#pragma once

#include "host.h"
#include "tracker.h"

namespace cairn_lua {

/// A world as Lua holds it. Any Lua allocation can run a finaliser that queries or closes the world,
/// so code reads `handle` and `path` afresh after one, and keeps no copy.
struct World {
  cairn_world* handle = nullptr;
  cairn_path path = cairn_path();

  void close() {
    cairn_world_destroy(handle);
    handle = nullptr;
    path = cairn_path();
  }
};

struct Session {
  static constexpr int max_smoothers = 64;

  explicit Session(Host& given) : host(given), tracker(given) {}

  Host& host;
  cairn_context* context = nullptr;
  /// The graph of `init` and `shutdown`.
  World graph;
  Tracker tracker;
  cairn_smoother* smoothers[max_smoothers] = {}; // NOLINT(modernize-avoid-c-arrays)
  int smoother_count = 0;
};

/// Ends all tracking and frees the graph.
void close_graph(lua_State* lua, Session& session);
void step_frame(lua_State* lua, Session& session, double seconds);

} // namespace cairn_lua
