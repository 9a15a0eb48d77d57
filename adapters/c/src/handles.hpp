// What the C interface's opaque handles hold, and the conversions that its files share. Include it last.
#pragma once

#include <cairn.h>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

import cairn;

namespace cairn::c {

class CallbackHost final : public Heap, public Log {
public:
  explicit CallbackHost(const cairn_context_options& options) : options_(options) {}

  Host host() {
    return {options_.allocate != nullptr ? Memory(*this) : Memory(),
            options_.log != nullptr ? this : nullptr};
  }

  void* allocate(std::size_t bytes) override { return options_.allocate(options_.user, bytes); }
  void release(void* block, std::size_t bytes) override { options_.release(options_.user, block, bytes); }
  void write(std::string_view line) override { options_.log(options_.user, std::string(line).c_str()); }

private:
  cairn_context_options options_;
};

} // namespace cairn::c

struct cairn_context {
  explicit cairn_context(const cairn::c::CallbackHost& given)
      : callbacks(given), host(callbacks.host()), registry(cairn::builtin_registry(host.memory)) {}

  cairn_status fail(const cairn::Error& error) {
    last_message = error.message;
    last_error = last_message.c_str();
    return static_cast<cairn_status>(error.status);
  }

  cairn_status refuse(std::string cause) { return fail(cairn::invalid_argument(std::move(cause))); }

  template <class Value>
  cairn_status report(const cairn::Result<Value>& result) {
    return result ? CAIRN_SUCCESS : fail(result.error());
  }

  cairn::c::CallbackHost callbacks;
  cairn::Host host;
  cairn::Registry registry;
  std::string last_message;
  const char* last_error = "";
};

struct cairn_smoother {
  cairn_context& context;
  cairn::Owned<cairn::Smoother> smoother;
  cairn::Vector<cairn::Vec3> curve{context.host.memory};
  cairn::Vector<cairn::Vec3> waypoints{context.host.memory};
};

struct cairn_world {
  cairn_context& context;
  cairn::Owned<cairn::Graph> host_graph;
  cairn::Owned<cairn::Navigator> navigator;
  /// A graph's navigator again, as those classes that it is.
  cairn::GraphNavigator* graph = nullptr;
  cairn::WaypointNavigator* waypoints = nullptr;
  cairn::BorrowedNavigator* borrowed = nullptr;
  cairn::Path path{context.host.memory};
  cairn::Vector<std::uint8_t> baked{context.host.memory};
  cairn::Vector<cairn::Edge> edges{context.host.memory};
  cairn::Vector<cairn_edge> listed_edges{context.host.memory};
};

struct cairn_finder {
  cairn_context& context;
  cairn::Owned<cairn::Finder> finder;
  cairn::Path path{context.host.memory};
};

namespace cairn::c {

static_assert(sizeof(cairn_vec3) == sizeof(Vec3) && std::is_standard_layout_v<Vec3>);

inline Vec3 from_c(cairn_vec3 v) { return {v.x, v.y, v.z}; }
inline cairn_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
inline const cairn_vec3* to_c(const Vector<Vec3>& points) {
  return reinterpret_cast<const cairn_vec3*>(points.data());
}
inline std::string_view from_c(const char* text) { return text != nullptr ? text : ""; }
/// Built-in names are string literals, so they end in a zero.
inline const char* to_c(std::string_view literal) {
  return literal.empty() ? nullptr : literal.data();
} // NOLINT

Vector<Option> from_c(const cairn_option* options, std::size_t count, Memory memory);
Request from_c(const cairn_request& request);
cairn_path to_c(const Path& path);

template <class Handle, class... Parts>
Handle* new_handle(cairn_context& context, Parts&&... parts) {
  return new (context.host.memory.allocate(sizeof(Handle))) Handle{context, std::forward<Parts>(parts)...};
}

template <class Handle>
void delete_handle(Handle* handle) {
  if (handle != nullptr) Release{handle->context.host.memory, handle, sizeof(Handle)}(handle);
}

/// Refuses a null argument, with a message wherever there is a context to hold it.
inline cairn_status refuse_null(cairn_context* context) {
  return context != nullptr ? context->refuse("a required pointer is NULL") : CAIRN_ERROR_INVALID_ARGUMENT;
}

template <class Handle>
cairn_status refuse_null(Handle* handle) {
  return refuse_null(handle != nullptr ? &handle->context : nullptr);
}

/// Gives a navigator that owns its world a handle.
template <class Kind>
cairn_status hand_over(cairn_context& context, Result<Owned<Kind>> created, cairn_world** world) {
  if (!created) return context.report(created);
  Navigator* navigator = created->get();
  auto* waypoints =
      navigator->world().kind() == WorldKind::graph ? static_cast<WaypointNavigator*>(navigator) : nullptr;
  *world = new_handle<cairn_world>(context, nullptr, std::move(*created), waypoints, waypoints);
  return CAIRN_SUCCESS;
}

/// Runs `call` on a grid's or a mesh's navigator, and refuses any other world.
template <class Kind, class Call>
cairn_status on_kind(cairn_world* world, WorldKind kind, Call call) {
  if (world == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  if (world->navigator->world().kind() != kind)
    return world->context.refuse("this call needs a " + std::string(kind_name(kind)));
  return world->context.report(call(static_cast<Kind&>(*world->navigator)));
}

/// Runs `call` on one class of graph, and refuses any other world.
template <class Kind, class Call>
cairn_status on_world(cairn_world* world, Kind* cairn_world::* kind, const char* kind_name, Call call) {
  if (world == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  if (world->*kind == nullptr) return world->context.refuse(std::string("this call needs ") + kind_name);
  return world->context.report(call(*(world->*kind)));
}

} // namespace cairn::c
