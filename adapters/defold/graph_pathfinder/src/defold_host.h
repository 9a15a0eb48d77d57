#pragma once

#include <vector>

#include "binding/host.h"
#include "sdk_versions.h"

namespace cairn_lua {

class DefoldHost final : public Host {
public:
  void start(dmExtension::AppParams* app);
  /// The frame step, during which no collection is unloaded.
  void step_frame(lua_State* lua, double seconds);

  void log(lua_State* lua, const char* line) override;
  void push_vector3(lua_State* lua, cairn_vec3 vector) override;
  const cairn_vec3* read_positions(lua_State* lua, int index, size_t& count) override;
  cairn_vec3* read_vertex_buffer(lua_State* lua, int index, size_t& count) override;
  GameObject acquire_object(lua_State* lua, int index) override;
  void release_object(lua_State* lua, GameObject object) override;
  bool locate_object(lua_State* lua, GameObject object, bool in_world, cairn_vec3& position) override;
  double update_frequency() override { return frequency_; }

private:
  bool is_loaded(dmGameObject::HCollection collection);
  void list_collections(dmGameObject::SceneNode& node);

  SceneGraph scene_graph_{};
  /// Filled when needed, and trusted only until the end of that frame step.
  std::vector<dmGameObject::HCollection> loaded_;
  bool stepping_ = false;
  double frequency_ = 0;
};

} // namespace cairn_lua
