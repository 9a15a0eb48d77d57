// The few calls of Defold's SDK that the extension makes, as the stand-in engine provides them.
// With DEFOLD_SDK set, the extension is also compiled against the real headers.
// STAND_IN_REGISTRY brings the context registry, and STAND_IN_HANDLES the numeric handles of Defold's pull
// 13083.
#pragma once

#include <stdint.h>

extern "C" {
#include <lauxlib.h>
#include <lua.h>
}

// Windows.h and Xlib.h come with the real header, and take these words.
#define near 0
#define far 0
#define small 0
#define interface 0
#define None 0
#define Status 0
#define Bool 0

using dmhash_t = uint64_t;

namespace stand_in {
struct Buffer;
struct Collection;
struct Object;
struct Settings;
struct World;

void log(const char* format, ...) __attribute__((format(printf, 1, 2)));

/// Ends the program if the stack's height is not as promised when the scope ends.
struct StackCheck {
  lua_State* lua;
  int expected;
  ~StackCheck();
};
} // namespace stand_in

#define dmLogError(...) stand_in::log(__VA_ARGS__)
#define DM_LUA_STACK_CHECK(lua, growth)                                                                      \
  const stand_in::StackCheck stack_check { lua, lua_gettop(lua) + (growth) }

namespace dmVMath {
class Vector3 {
public:
  Vector3(float x, float y, float z) : x_(x), y_(y), z_(z) {}
  float getX() const { return x_; }
  float getY() const { return y_; }
  float getZ() const { return z_; }

private:
  float x_, y_, z_;
};
using Point3 = Vector3;
} // namespace dmVMath

dmhash_t dmHashString64(const char* text);

namespace dmBuffer {
using HBuffer = stand_in::Buffer*;
enum Result { RESULT_OK, RESULT_STREAM_MISSING };
enum ValueType { VALUE_TYPE_FLOAT32 };

Result GetStreamType(HBuffer buffer, dmhash_t name, ValueType* type, uint32_t* components);
Result GetStream(HBuffer buffer, dmhash_t name, void** values, uint32_t* count, uint32_t* components,
                 uint32_t* stride);
} // namespace dmBuffer

namespace dmTime {
uint64_t GetTime();
}

namespace dmConfigFile {
using HConfig = stand_in::Settings*;
int32_t GetInt(HConfig settings, const char* key, int32_t preset);
} // namespace dmConfigFile

namespace dmGameObject {
#ifdef STAND_IN_HANDLES
using HCollection = uint32_t;
using HInstance = uint64_t;

dmhash_t GetIdentifier(HCollection collection, HInstance object);
dmVMath::Point3 GetPosition(HCollection collection, HInstance object);
dmVMath::Point3 GetWorldPosition(HCollection collection, HInstance object);
#else
using HCollection = stand_in::Collection*;
using HInstance = stand_in::Object*;

dmhash_t GetIdentifier(HInstance object);
dmVMath::Point3 GetPosition(HInstance object);
dmVMath::Point3 GetWorldPosition(HInstance object);
#endif

HInstance GetInstanceFromIdentifier(HCollection collection, dmhash_t id);

enum SceneNodeType { SCENE_NODE_TYPE_COLLECTION, SCENE_NODE_TYPE_COMPONENT, SCENE_NODE_TYPE_SUBCOMPONENT };

struct SceneNode {
  SceneNodeType m_Type;
  HCollection m_Collection;
};

struct SceneNodeIterator {
  SceneNode m_Node;
  SceneNode parent;
  unsigned visited;
};

bool TraverseGetRoot(stand_in::World* world, SceneNode* root);
SceneNodeIterator TraverseIterateChildren(SceneNode* node);
bool TraverseIterateNext(SceneNodeIterator* children);
} // namespace dmGameObject

namespace dmScript {
void PushVector3(lua_State* lua, const dmVMath::Vector3& vector);
dmGameObject::HCollection CheckCollection(lua_State* lua);
dmGameObject::HInstance CheckGOInstance(lua_State* lua);
dmGameObject::HInstance CheckGOInstance(lua_State* lua, int index);
dmBuffer::HBuffer CheckBufferUnpack(lua_State* lua, int index);
void GetInstance(lua_State* lua);
void SetInstance(lua_State* lua);
bool IsInstanceValid(lua_State* lua);
int Ref(lua_State* lua, int table);
void Unref(lua_State* lua, int table, int reference);
} // namespace dmScript

namespace dmExtension {
enum Result { RESULT_OK };

struct AppParams {
  stand_in::Settings* m_ConfigFile;
};

struct Params {
  lua_State* m_L;
};

struct Callbacks {
  Result (*start_app)(AppParams*);
  Result (*end_app)(AppParams*);
  Result (*initialize)(Params*);
  Result (*update)(Params*);
  Result (*finalize)(Params*);
};
} // namespace dmExtension

#ifdef STAND_IN_REGISTRY
#define GAMEOBJECT_CONTEXT_NAME "objects"
#define CONFIGFILE_CONTEXT_NAME "settings"
dmExtension::AppParams* ExtensionAppParamsGetContextRegistry(dmExtension::AppParams* app);
void* ContextRegistryGet(dmExtension::AppParams* registry, const char* name);
#else
namespace dmEngine {
stand_in::World* GetGameObjectRegister(dmExtension::AppParams* app);
}
#endif

#define DM_DECLARE_EXTENSION(symbol, name, start_app, end_app, initialize, update, on_event, finalize)       \
  extern const dmExtension::Callbacks symbol = {start_app, end_app, initialize, update, finalize};
