// Calls from the engine back into Lua.
#pragma once

#include "call.h"

namespace cairn_lua {

/// Lets `call_back` find the object or world at a stack index by its address.
void expect_callbacks(const Call& call, int owner);

/// A callback's work. On the stack lies the value that the owner keeps under the key.
typedef void (*CallbackBody)(Call& call, void* state);
/// For the engine's callbacks. An error does not unwind the engine, but waits for `with_callbacks`.
void call_back(Session& session, void* owner, const char* key, CallbackBody body, void* state);
void raise_callback_error(const Call& call);

/// Runs a call of the C interface that may call back.
template <class Run>
cairn_status with_callbacks(const Call& call, Run run) {
  lua_State* const outer = call.session.caller;
  call.session.caller = call.lua;
  const cairn_status status = run();
  call.session.caller = outer;
  raise_callback_error(call);
  return status;
}

} // namespace cairn_lua
