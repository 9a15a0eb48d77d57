#pragma once

#include <cstddef>
#include <map>

#include "host.h"

namespace cairn_lua {

/// Scripts give only x and y, so a node of a 3D graph keeps its height.
cairn_status move_node_in_plane(cairn_world* graph, cairn_node node, cairn_vec3 to);

/// Keeps nodes at the positions of their game objects.
class Tracker {
public:
  explicit Tracker(Host& host) : host_(host), frequency_(host.update_frequency()) {}

  /// Ends all tracking.
  void reset(lua_State* lua, std::size_t capacity);
  /// Takes over the object. False, with the object released, if there is no room.
  bool track(lua_State* lua, cairn_node node, GameObject object, bool in_world);
  /// These return whether the node was tracked.
  bool forget(lua_State* lua, cairn_node node);
  bool set_paused(cairn_node node, bool paused);

  void set_enabled(bool enabled) { enabled_ = enabled; }
  void set_frequency(double hertz);
  /// Moves the nodes, if that is due.
  void update(lua_State* lua, cairn_world* const& graph, double seconds);

private:
  struct Tracked {
    GameObject object;
    bool in_world;
    bool paused;
  };

  bool due(double seconds);

  Host& host_;
  std::map<cairn_node, Tracked> tracked_;
  std::size_t capacity_ = 0;
  bool enabled_ = true;
  double frequency_;
  double waited_ = 0;
};

} // namespace cairn_lua
