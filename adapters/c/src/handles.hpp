// What the C interface's opaque handles hold, and the conversions that its files share. Include it last.
#pragma once

#include <cairn.h>

import cairn;
import cairn.std;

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

/// A handle with a count of `holders` lasts until the caller and all of these have let go.
template <class Handle>
void delete_handle(Handle* handle) {
  if (handle == nullptr) return;
  if constexpr (requires { handle->holders; })
    if (--handle->holders > 0) return;
  Release{handle->context.host.memory, handle, sizeof(Handle)}(handle);
}

template <class Handle>
class Hold {
public:
  Hold(Handle* handle = nullptr) : handle_(handle) {
    if (handle != nullptr) ++handle->holders;
  }
  Hold(const Hold& other) : Hold(other.handle_) {}
  Hold& operator=(Hold other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Hold() { delete_handle(handle_); }

  [[nodiscard]] Handle* get() const { return handle_; }
  Handle* operator->() const { return handle_; }

private:
  Handle* handle_;
};

class CallbackListener final : public RebuildListener {
public:
  void before_rebuild() override {
    if (options.before_rebuild != nullptr) options.before_rebuild(options.user);
  }
  void rebuilt() override {
    if (options.rebuilt != nullptr) options.rebuilt(options.user);
  }

  cairn_holder_options options{};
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
  std::uint32_t crowds_made = 0;
  std::uint32_t queues_made = 0;
};

struct cairn_smoother {
  cairn_context& context;
  cairn::Owned<cairn::Smoother> smoother;
  cairn::Vector<cairn::Vec3> curve{context.host.memory};
  cairn::Vector<cairn::Vec3> waypoints{context.host.memory};
  std::size_t holders = 1;
};

struct cairn_scanner {
  cairn_context& context;
  cairn::Owned<cairn::Scanner> scanner;
  std::size_t holders = 1;
};

struct cairn_world {
  cairn_context& context;
  cairn::Owned<cairn::Graph> host_graph;
  /// Null for a belief, which owns its navigator.
  cairn::Owned<cairn::Navigator> own_navigator;
  /// A graph's navigator again, as those classes that it is.
  cairn::GraphNavigator* graph = nullptr;
  cairn::WaypointNavigator* waypoints = nullptr;
  cairn::BorrowedNavigator* borrowed = nullptr;
  cairn::Navigator* navigator = own_navigator.get();
  /// Made when a mesh is first used as one.
  cairn::Owned<cairn::Scene> scene = nullptr;
  cairn::c::Hold<cairn_world> believed_world = nullptr;
  cairn::Owned<cairn::Belief> belief = nullptr;
  cairn::c::CallbackListener listener = {};
  /// Each is made when it is first needed.
  cairn::Owned<cairn::Surveyor> surveyor = nullptr;
  cairn::Owned<cairn::Batch> batch = nullptr;
  cairn::Owned<cairn::Threads> pool = nullptr;
  cairn::Vector<cairn::End> goals{context.host.memory};
  cairn::Vector<cairn_reached> reached{context.host.memory};
  cairn::Vector<cairn::Request> requests{context.host.memory};
  std::size_t holders = 1;
  bool destroyed = false;
  cairn::Vector<cairn::Vec3> points{context.host.memory};
  cairn::Vector<cairn_shape_id> shape_ids{context.host.memory};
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
Result<End> from_c(const cairn_end& end);
Result<Filter> from_c(const cairn_filter& filter);
Result<Request> from_c(const cairn_request& request);
cairn_path to_c(const Path& path);

template <class Handle, class... Parts>
Handle* new_handle(cairn_context& context, Parts&&... parts) {
  return new (context.host.memory.allocate(sizeof(Handle))) Handle{context, std::forward<Parts>(parts)...};
}

/// Refuses a null argument, with a message wherever there is a context to hold it.
inline cairn_status refuse_null(cairn_context* context) {
  return context != nullptr ? context->refuse("a required pointer is NULL") : CAIRN_ERROR_INVALID_ARGUMENT;
}

template <class Handle>
cairn_status refuse_null(Handle* handle) {
  return refuse_null(handle != nullptr ? &handle->context : nullptr);
}

/// For a plugin that needs no world.
template <class Interface, class Handle>
cairn_status create_plugin(cairn_context* context, const char* name, const cairn_option* options,
                           std::size_t option_count, Handle** handle) {
  if (context == nullptr || handle == nullptr || (options == nullptr && option_count > 0))
    return refuse_null(context);
  const Memory memory = context->host.memory;
  const Vector<Option> given = from_c(options, option_count, memory);
  Result<Owned<Interface>> created =
      context->registry.create<Interface>(from_c(name), {memory}, {given.data(), given.size()});
  *handle = created ? new_handle<Handle>(*context, std::move(*created)) : nullptr;
  return context->report(created);
}

/// For what outlives its world.
inline Result<> check_alive(const cairn_world& world) {
  if (world.destroyed) return invalid_argument("its world has been destroyed");
  return world.belief ? check_alive(*world.believed_world.get()) : Result<>();
}

/// Sets the last error for a query that failed.
inline cairn_status report_query(cairn_context& context, Status status) {
  if (!has_path(status) && status != Status::in_progress) context.last_error = describe(status).text;
  return static_cast<cairn_status>(status);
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
