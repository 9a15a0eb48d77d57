// The SDK's calls, on the stand-in's world.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "world.h"

namespace stand_in {

World world;
const char* const vector_type = "vector3";

dmhash_t hash(const char* name) { return std::hash<std::string>()(name); }

void fault(const char* cause) {
  std::fprintf(stderr, "the extension %s\n", cause);
  std::abort();
}

void log(const char* format, ...) {
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  world.log.append(line).append("\n");
}

StackCheck::~StackCheck() {
  if (lua_gettop(lua) != expected) fault("left the Lua stack unbalanced");
}

template <class Thing>
Thing& living(Thing* handle) {
  if (handle == nullptr || !handle->alive) fault("used a dead handle");
  return *handle;
}

} // namespace stand_in

using namespace stand_in;

uint64_t dmTime::GetTime() { return world.microseconds; }
World* dmEngine::GetGameObjectRegister(dmExtension::AppParams* /*app*/) { return &world; }

int32_t dmConfigFile::GetInt(Settings* settings, const char* key, int32_t preset) {
  return settings->numbers.count(key) > 0 ? settings->numbers[key] : preset;
}

dmhash_t dmHashString64(const char* text) { return hash(text); }

namespace dmBuffer {

Result GetStreamType(HBuffer buffer, dmhash_t name, ValueType* type, uint32_t* components) {
  *type = VALUE_TYPE_FLOAT32;
  *components = buffer->components;
  return name == buffer->stream ? RESULT_OK : RESULT_STREAM_MISSING;
}

Result GetStream(HBuffer buffer, dmhash_t name, void** values, uint32_t* count, uint32_t* components,
                 uint32_t* stride) {
  *values = buffer->values.data();
  *count = static_cast<uint32_t>(buffer->values.size() / buffer->stride);
  *components = buffer->components;
  *stride = buffer->stride;
  return name == buffer->stream ? RESULT_OK : RESULT_STREAM_MISSING;
}

} // namespace dmBuffer

namespace dmGameObject {

HCollection GetCollection(HInstance object) { return living(object).collection; }
dmhash_t GetIdentifier(HInstance object) { return living(object).id; }
dmVMath::Point3 GetPosition(HInstance object) { return living(object).position; }
dmVMath::Point3 GetWorldPosition(HInstance object) { return living(object).world_position; }

HInstance GetInstanceFromIdentifier(HCollection collection, dmhash_t id) {
  Object* const object = living(collection).objects[id];
  return object != nullptr && object->alive ? object : nullptr;
}

bool TraverseGetRoot(World* owner, SceneNode* root) {
  *root = SceneNode{SCENE_NODE_TYPE_COLLECTION, &owner->collections.front()};
  return true;
}

SceneNodeIterator TraverseIterateChildren(SceneNode* node) {
  return SceneNodeIterator{SceneNode(), *node, 0};
}

/// The main collection's children are proxies, and a proxy's child is its collection while that is loaded.
bool TraverseIterateNext(SceneNodeIterator* children) {
  const SceneNode& parent = children->parent;
  const unsigned next = ++children->visited;
  if (parent.m_Type == SCENE_NODE_TYPE_COMPONENT) {
    children->m_Node = SceneNode{SCENE_NODE_TYPE_COLLECTION, parent.m_Collection};
    return next == 1 && parent.m_Collection->alive;
  }
  if (parent.m_Collection != &world.collections.front() || next >= world.collections.size()) return false;
  children->m_Node = SceneNode{SCENE_NODE_TYPE_COMPONENT, &world.collections[next]};
  return true;
}

} // namespace dmGameObject

namespace dmScript {

void PushVector3(lua_State* lua, const dmVMath::Vector3& vector) {
  *static_cast<dmVMath::Vector3*>(lua_newuserdata(lua, sizeof vector)) = vector;
  luaL_getmetatable(lua, vector_type);
  lua_setmetatable(lua, -2);
}

Object* CheckGOInstance(lua_State* lua) {
  if (world.running == nullptr) luaL_error(lua, "this script has no game object");
  return world.running;
}

Object* CheckGOInstance(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return world.running;
  const char* const name = luaL_checkstring(lua, index);
  Object* const object =
      dmGameObject::GetInstanceFromIdentifier(living(world.running).collection, hash(name));
  if (object == nullptr) luaL_error(lua, "there is no game object %s", name);
  return object;
}

Buffer* CheckBufferUnpack(lua_State* lua, int index) {
  luaL_argcheck(lua, lua_islightuserdata(lua, index), index, "must be a buffer");
  return static_cast<Buffer*>(lua_touserdata(lua, index));
}

void GetInstance(lua_State* lua) { lua_pushlightuserdata(lua, world.running); }
bool IsInstanceValid(lua_State* /*lua*/) { return world.running != nullptr && world.running->alive; }

void SetInstance(lua_State* lua) {
  world.running = static_cast<Object*>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
}

int Ref(lua_State* lua, int table) {
  ++world.references;
  return luaL_ref(lua, table);
}

void Unref(lua_State* lua, int table, int reference) {
  --world.references;
  luaL_unref(lua, table, reference);
}

} // namespace dmScript
