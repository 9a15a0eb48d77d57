// Defold tells an extension of no deletion, so no handle is used here before it is shown to be alive.
#include "defold_host.h"

#include <algorithm>

namespace cairn_lua {
namespace {

struct Followed {
  ObjectHandle handle;
  /// A reference to the script that named the object. It is in the same collection, and never outlives that.
  int script;
};

bool script_lives(lua_State* lua, int script) {
  dmScript::GetInstance(lua);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script);
  dmScript::SetInstance(lua);
  const bool lives = dmScript::IsInstanceValid(lua);
  dmScript::SetInstance(lua);
  return lives;
}

cairn_vec3* copy_positions(lua_State* lua, int index, bool flat, size_t& count) {
  const dmBuffer::HBuffer buffer = dmScript::CheckBufferUnpack(lua, index);
  const dmhash_t name = dmHashString64("position");
  dmBuffer::ValueType type = dmBuffer::VALUE_TYPE_FLOAT32;
  void* stream = nullptr;
  uint32_t vertices = 0, components = 0, stride = 0;
  const bool found =
      dmBuffer::GetStreamType(buffer, name, &type, &components) == dmBuffer::RESULT_OK &&
      dmBuffer::GetStream(buffer, name, &stream, &vertices, &components, &stride) == dmBuffer::RESULT_OK;
  luaL_argcheck(
      lua, found && type == dmBuffer::VALUE_TYPE_FLOAT32 && (components == 3 || (components == 2 && flat)),
      index,
      flat ? "must have a float32 stream 'position' of 2 or 3 components"
           : "must have a float32 stream 'position' of 3 components");

  count = vertices;
  auto* points = static_cast<cairn_vec3*>(lua_newuserdata(lua, count * sizeof(cairn_vec3)));
  // The stride counts values, not bytes.
  const auto* values = static_cast<const float*>(stream);
  for (size_t at = 0; at < count; ++at, values += stride)
    points[at] =
        flat ? cairn_vec3{values[0], values[components - 1], 0} : cairn_vec3{values[0], values[1], values[2]};
  return points;
}

} // namespace

void DefoldHost::start(dmExtension::AppParams* app) {
  scene_graph_ = scene_graph_of(app);
  frequency_ = dmConfigFile::GetInt(settings_of(app), "display.update_frequency", 0);
}

void DefoldHost::step_frame(lua_State* lua, double seconds) {
  loaded_.clear();
  stepping_ = true;
  update(lua, seconds);
  stepping_ = false;
}

void DefoldHost::log(lua_State* /*lua*/, const char* line) { dmLogError("%s", line); }

void DefoldHost::push_vector3(lua_State* lua, cairn_vec3 vector) {
  dmScript::PushVector3(lua, dmVMath::Vector3(static_cast<float>(vector.x), static_cast<float>(vector.y),
                                              static_cast<float>(vector.z)));
}

const cairn_vec3* DefoldHost::read_positions(lua_State* lua, int index, size_t& count) {
  if (lua_istable(lua, index)) return Host::read_positions(lua, index, count);
  return copy_positions(lua, index, true, count);
}

cairn_vec3* DefoldHost::read_vertex_buffer(lua_State* lua, int index, size_t& count) {
  return copy_positions(lua, index, false, count);
}

GameObject DefoldHost::acquire_object(lua_State* lua, int index) {
  // In a script that has no game object, this form raises an error and the other one crashes.
  dmScript::CheckGOInstance(lua);
  const ObjectHandle handle = {dmScript::CheckCollection(lua), dmScript::CheckGOInstance(lua, index)};
  dmScript::GetInstance(lua);
  const int script = dmScript::Ref(lua, LUA_REGISTRYINDEX);
  return GameObject{new Followed{handle, script}, handle.ask(dmGameObject::GetIdentifier), 0};
}

void DefoldHost::release_object(lua_State* lua, GameObject object) {
  const auto* followed = static_cast<Followed*>(object.scene);
  dmScript::Unref(lua, LUA_REGISTRYINDEX, followed->script);
  delete followed;
}

bool DefoldHost::locate_object(lua_State* lua, GameObject object, bool in_world, cairn_vec3& position) {
  const Followed& followed = *static_cast<Followed*>(object.scene);
  const ObjectHandle handle = followed.handle;
  if (!script_lives(lua, followed.script) && !is_loaded(handle.collection)) return false;
  // A newer object may have taken the id.
  if (dmGameObject::GetInstanceFromIdentifier(handle.collection, object.id) != handle.instance) return false;
  const dmVMath::Point3 point =
      in_world ? handle.ask(dmGameObject::GetWorldPosition) : handle.ask(dmGameObject::GetPosition);
  position = cairn_vec3{point.getX(), point.getY(), point.getZ()};
  return true;
}

bool DefoldHost::is_loaded(dmGameObject::HCollection collection) {
  if (!stepping_) loaded_.clear();
  dmGameObject::SceneNode root = dmGameObject::SceneNode();
  if (loaded_.empty() && dmGameObject::TraverseGetRoot(scene_graph_, &root)) list_collections(root);
  return std::find(loaded_.begin(), loaded_.end(), collection) != loaded_.end();
}

void DefoldHost::list_collections(dmGameObject::SceneNode& node) {
  if (node.m_Type == dmGameObject::SCENE_NODE_TYPE_SUBCOMPONENT) return;
  if (node.m_Type == dmGameObject::SCENE_NODE_TYPE_COLLECTION) loaded_.push_back(node.m_Collection);
  dmGameObject::SceneNodeIterator children = dmGameObject::TraverseIterateChildren(&node);
  while (dmGameObject::TraverseIterateNext(&children)) list_collections(children.m_Node);
}

} // namespace cairn_lua
