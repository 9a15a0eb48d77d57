#include "tracker.h"

#include <cmath>

namespace cairn_lua {

cairn_status move_node_in_plane(cairn_world* graph, cairn_node node, cairn_vec3 to) {
  cairn_vec3 from = {0, 0, 0};
  cairn_graph_get_node_position(graph, node, &from);
  return cairn_graph_move_node(graph, node, cairn_vec3{to.x, to.y, from.z});
}

void Tracker::reset(lua_State* lua, std::size_t capacity) {
  while (!tracked_.empty()) forget(lua, tracked_.begin()->first);
  capacity_ = capacity;
  waited_ = 0;
}

bool Tracker::track(lua_State* lua, cairn_node node, GameObject object, bool in_world) {
  forget(lua, node);
  if (tracked_.size() >= capacity_) {
    host_.release_object(lua, object);
    return false;
  }
  tracked_[node] = Tracked{object, in_world, false};
  return true;
}

bool Tracker::forget(lua_State* lua, cairn_node node) {
  if (tracked_.count(node) == 0) return false;
  const GameObject object = tracked_[node].object;
  tracked_.erase(node);
  host_.release_object(lua, object);
  return true;
}

bool Tracker::set_paused(cairn_node node, bool paused) {
  if (tracked_.count(node) == 0) return false;
  tracked_[node].paused = paused;
  return true;
}

void Tracker::set_frequency(double hertz) {
  frequency_ = hertz;
  waited_ = 0;
}

void Tracker::update(lua_State* lua, cairn_world* const& graph, double seconds) {
  if (!enabled_ || !due(seconds)) return;
  // The host may run Lua code that changes the tracking, so no iterator is kept across its calls.
  for (auto next = tracked_.begin(); next != tracked_.end();) {
    const cairn_node node = next->first;
    const Tracked tracked = next->second;
    cairn_vec3 position = {0, 0, 0};
    if (!tracked.paused) {
      if (host_.locate_object(lua, tracked.object, tracked.in_world, position))
        move_node_in_plane(graph, node, position);
      else
        forget(lua, node);
    }
    next = tracked_.upper_bound(node);
  }
}

bool Tracker::due(double seconds) {
  if (frequency_ <= 0) return true;
  // Frames that add up to exactly one period must not miss it by rounding.
  const double slack = 1e-9;
  waited_ += seconds * frequency_;
  if (waited_ + slack < 1) return false;
  waited_ -= std::floor(waited_ + slack);
  return true;
}

} // namespace cairn_lua
