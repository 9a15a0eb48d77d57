// The `pathfinder` Lua module, and what it needs from the program that embeds it.
// The binding is C++11 over the C interface, so that Defold's build server can compile it.
#pragma once

#include <cairn.h>

#include "lua_versions.h"

namespace cairn_lua {

/// Names a game object in whatever way the host likes.
struct GameObject {
  void* scene;
  uint64_t id;
  uint64_t generation;
};

class Host {
public:
  virtual void log(lua_State* lua, const char* line) = 0;
  virtual void push_vector3(lua_State* lua, cairn_vec3 vector) = 0;
  /// The points of a vertex buffer, in a value that is left on the stack. Of three components, x and z count.
  /// Raises a Lua error unless the value at `index` is such a buffer. By default that is a list of numbers,
  /// whose field `components` is 2 unless it says 3.
  virtual const cairn_vec3* read_positions(lua_State* lua, int index, size_t& count);
  /// The same with all three components, for a buffer that is no list. By default the host has none.
  virtual cairn_vec3* read_vertex_buffer(lua_State* lua, int index, size_t& count);

  /// Raises a Lua error unless the value at `index` names a game object.
  virtual GameObject acquire_object(lua_State* lua, int index) = 0;
  virtual void release_object(lua_State* lua, GameObject object) = 0;
  /// False once the object has been deleted. It raises no error.
  virtual bool locate_object(lua_State* lua, GameObject object, bool in_world, cairn_vec3& position) = 0;
  /// How often game objects are followed, in hertz, until a script says otherwise. 0 means every frame.
  virtual double update_frequency() = 0;

protected:
  ~Host() = default;
};

/// Pushes the module's table. `host` must outlive the Lua state.
void open(lua_State* lua, Host& host);
/// The frame step, as `pathfinder.update`.
void update(lua_State* lua, double seconds);
/// As `pathfinder.shutdown`.
void shutdown(lua_State* lua);

} // namespace cairn_lua
