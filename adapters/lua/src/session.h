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
  /// A session's worlds form a ring through its own graph.
  World* next = this;
  World* previous = this;

  void join(World& ring) {
    next = ring.next;
    previous = &ring;
    next->previous = ring.next = this;
  }

  void retire() {
    close();
    next->previous = previous;
    previous->next = next;
    next = previous = this;
  }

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
  cairn_smoother* smoothers[max_smoothers] = {};
  int smoother_count = 0;
  /// The engine's latest notice. It waits here, since the engine must not be re-entered from a log.
  char notice[256] = {};
};

/// Ends all tracking and frees the graph.
void close_graph(lua_State* lua, Session& session);
void log_notice(lua_State* lua, Session& session);
void step_frame(lua_State* lua, Session& session, double seconds);

} // namespace cairn_lua
