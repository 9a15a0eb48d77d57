// What differs between versions of Defold's SDK. An extension is told no version, so the declarations decide.
#pragma once

#include <dmsdk/gameobject/gameobject.h>
#include <dmsdk/sdk.h>

namespace cairn_lua {

template <class Context>
Context context_taken_by(bool (*traverse)(Context, dmGameObject::SceneNode*));
/// `HRegister`, or later `HContext`.
using SceneGraph = decltype(context_taken_by(dmGameObject::TraverseGetRoot));

#if defined(GAMEOBJECT_CONTEXT_NAME) && defined(CONFIGFILE_CONTEXT_NAME)
inline SceneGraph scene_graph_of(dmExtension::AppParams* app) {
  return static_cast<SceneGraph>(
      ContextRegistryGet(ExtensionAppParamsGetContextRegistry(app), GAMEOBJECT_CONTEXT_NAME));
}

inline dmConfigFile::HConfig settings_of(dmExtension::AppParams* app) {
  return static_cast<dmConfigFile::HConfig>(
      ContextRegistryGet(ExtensionAppParamsGetContextRegistry(app), CONFIGFILE_CONTEXT_NAME));
}
#else
inline SceneGraph scene_graph_of(dmExtension::AppParams* app) { return dmEngine::GetGameObjectRegister(app); }
inline dmConfigFile::HConfig settings_of(dmExtension::AppParams* app) { return app->m_ConfigFile; }
#endif

/// A game object. With Defold's numeric handles, a function that asks about one takes its collection too.
struct ObjectHandle {
  dmGameObject::HCollection collection;
  dmGameObject::HInstance instance;

  template <class Answer>
  Answer ask(Answer (*function)(dmGameObject::HCollection, dmGameObject::HInstance)) const {
    return function(collection, instance);
  }

  template <class Answer>
  Answer ask(Answer (*function)(dmGameObject::HInstance)) const {
    return function(instance);
  }
};

} // namespace cairn_lua
