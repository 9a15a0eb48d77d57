// What the module remembers for one Lua state.
#pragma once

#include <cstring>

#include "host.h"
#include "tracker.h"

namespace cairn_lua {

struct Session;

/// Whatever Lua holds a handle in. A session's items of one type form a ring.
template <class Item>
struct RingMember {
  Item* next = static_cast<Item*>(this);
  Item* previous = next;
  Session* session = nullptr;

  void join(Session& owner, Item& ring) {
    session = &owner;
    next = ring.next;
    previous = &ring;
    next->previous = ring.next = static_cast<Item*>(this);
  }

  void retire() {
    static_cast<Item*>(this)->close();
    next->previous = previous;
    previous->next = next;
    next = previous = static_cast<Item*>(this);
  }

private:
  friend Item;
  RingMember() = default;
};

inline bool is_of_kind(const cairn_world* world, const char* kind) {
  return world != nullptr && std::strcmp(cairn_world_kind(world), kind) == 0;
}

/// Which keys of a place's table a world heeds. A game may well use the others for its own ends.
struct PlaceForm {
  bool with_z;
  /// A goal's `width` and `height`.
  bool with_sides;
};

/// A world as Lua holds it. Any Lua allocation can run a finaliser that queries or closes the world,
/// so code reads `handle` and `path` afresh after one, and keeps no copy.
struct World : RingMember<World> {
  cairn_world* handle = nullptr;
  cairn_path path = cairn_path();
  cairn_file_info file = cairn_file_info();
  bool told_of_sight_filter = false;
  bool told_of_goal_sides = false;
  bool told_of_stats_table = false;

  PlaceForm places() const { return PlaceForm{file.three_dimensional, is_of_kind(handle, "grid")}; }

  void close() {
    cairn_world_destroy(handle);
    handle = nullptr;
    path = cairn_path();
  }
};

/// Any other handle of the C interface. The same care applies.
struct Object : RingMember<Object> {
  void* handle = nullptr;
  void (*destroy)(void*) = nullptr;
  /// As its world is, if it has one.
  PlaceForm places = PlaceForm();

  inline void close();
};

/// Work, in expanded nodes, or else time.
struct FrameBudget {
  /// About a millisecond.
  static constexpr uint64_t usual_work = 10000;

  uint64_t work;
  /// Negative if it goes by work.
  double milliseconds;

  bool is_timed() const { return milliseconds >= 0; }
};

struct Session {
  static constexpr int max_smoothers = 64;

  explicit Session(Host& given) : host(given), tracker(given) {}

  Host& host;
  cairn_context* context = nullptr;
  /// The graph of `init` and `shutdown`.
  World graph;
  /// For the calls of other objects.
  World no_world;
  /// Only the head of their ring.
  Object objects;
  Tracker tracker;
  cairn_smoother* smoothers[max_smoothers] = {};
  int smoother_count = 0;
  /// For preprocessing in each frame.
  FrameBudget frame_budget = {FrameBudget::usual_work, -1};
  uint64_t unswept_kilobytes = 0;
  /// The engine's notices wait here until the call ends, since it must not be re-entered from a log.
  char notice[512] = {};
  /// The thread on which the engine's callbacks run; null outside `with_callbacks`.
  lua_State* caller = nullptr;
  /// The first error that one of them raised.
  char callback_error[512] = {};
};

void Object::close() {
  if (handle == nullptr) return;
  session->no_world.path = cairn_path(); // It may view what this object holds.
  destroy(handle);
  handle = nullptr;
}

/// Ends all tracking and frees the graph.
void close_graph(lua_State* lua, Session& session);
void log_notice(lua_State* lua, Session& session);
void step_frame(lua_State* lua, Session& session, double seconds);

} // namespace cairn_lua
