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

#ifdef STAND_IN_HANDLES
/// Counted from 1.
template <class Thing>
uint32_t number_of(const Thing* thing, const std::deque<Thing>& all) {
  for (uint32_t at = 0; at < all.size(); ++at)
    if (&all[at] == thing) return at + 1;
  return 0;
}

dmGameObject::HCollection handle_of(Collection* collection) {
  return number_of(collection, world.collections);
}
dmGameObject::HInstance handle_of(Object* object) { return number_of(object, world.objects); }
Collection* collection_at(dmGameObject::HCollection handle) { return &world.collections.at(handle - 1); }

Object& object_at(dmGameObject::HCollection collection, dmGameObject::HInstance handle) {
  Object& object = living(&world.objects.at(handle - 1));
  if (object.collection != collection_at(collection)) fault("used an object with another collection");
  return object;
}
#else
template <class Thing>
Thing* handle_of(Thing* thing) {
  return thing;
}
Collection* collection_at(dmGameObject::HCollection handle) { return handle; }
#endif

} // namespace stand_in

using namespace stand_in;

uint64_t dmTime::GetTime() { return world.microseconds; }

#ifdef STAND_IN_REGISTRY
dmExtension::AppParams* ExtensionAppParamsGetContextRegistry(dmExtension::AppParams* app) { return app; }

void* ContextRegistryGet(dmExtension::AppParams* registry, const char* name) {
  if (name == std::string(CONFIGFILE_CONTEXT_NAME)) return registry->m_ConfigFile;
  return name == std::string(GAMEOBJECT_CONTEXT_NAME) ? &world : nullptr;
}
#else
World* dmEngine::GetGameObjectRegister(dmExtension::AppParams* /*app*/) { return &world; }
#endif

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

#ifdef STAND_IN_HANDLES
dmhash_t GetIdentifier(HCollection collection, HInstance object) { return object_at(collection, object).id; }
dmVMath::Point3 GetPosition(HCollection collection, HInstance object) {
  return object_at(collection, object).position;
}
dmVMath::Point3 GetWorldPosition(HCollection collection, HInstance object) {
  return object_at(collection, object).world_position;
}
#else
dmhash_t GetIdentifier(HInstance object) { return living(object).id; }
dmVMath::Point3 GetPosition(HInstance object) { return living(object).position; }
dmVMath::Point3 GetWorldPosition(HInstance object) { return living(object).world_position; }
#endif

HInstance GetInstanceFromIdentifier(HCollection collection, dmhash_t id) {
  Object* const object = living(collection_at(collection)).objects[id];
  return object != nullptr && object->alive ? handle_of(object) : HInstance();
}

bool TraverseGetRoot(World* owner, SceneNode* root) {
  *root = SceneNode{SCENE_NODE_TYPE_COLLECTION, handle_of(&owner->collections.front())};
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
    return next == 1 && collection_at(parent.m_Collection)->alive;
  }
  if (collection_at(parent.m_Collection) != &world.collections.front() || next >= world.collections.size())
    return false;
  children->m_Node = SceneNode{SCENE_NODE_TYPE_COMPONENT, handle_of(&world.collections[next])};
  return true;
}

} // namespace dmGameObject

namespace dmScript {

void PushVector3(lua_State* lua, const dmVMath::Vector3& vector) {
  *static_cast<dmVMath::Vector3*>(lua_newuserdata(lua, sizeof vector)) = vector;
  luaL_getmetatable(lua, vector_type);
  lua_setmetatable(lua, -2);
}

dmGameObject::HCollection CheckCollection(lua_State* /*lua*/) {
  return handle_of(living(world.running).collection);
}

dmGameObject::HInstance CheckGOInstance(lua_State* lua) {
  if (world.running == nullptr) luaL_error(lua, "this script has no game object");
  return handle_of(world.running);
}

dmGameObject::HInstance CheckGOInstance(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return handle_of(world.running);
  const char* const name = luaL_checkstring(lua, index);
  const auto object = dmGameObject::GetInstanceFromIdentifier(CheckCollection(lua), hash(name));
  if (object == dmGameObject::HInstance()) luaL_error(lua, "there is no game object %s", name);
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
