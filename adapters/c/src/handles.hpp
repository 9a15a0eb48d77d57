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
  Handle& operator*() const { return *handle_; }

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
  /// What the plugins that C has registered refer to.
  cairn::Vector<cairn::Shared<const void>> plugin_data{host.memory};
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

namespace cairn::c {

/// A scanner's callbacks are given only the scene, and speak in the file's coordinates.
struct FramedScene : Scene {
  explicit FramedScene(const OpenedWorld& world) : Scene(*world.mesh_navigator()), frame(world.frame()) {}

  FileFrame frame;
};

/// A mesh as the truth that beliefs are of, or as one of those.
struct Knowledge {
  /// Made when a mesh is first used as one.
  Owned<FramedScene> scene = nullptr;
  Hold<cairn_world> truth = nullptr;
  /// It owns the world's navigator.
  Owned<Belief> belief = nullptr;
  CallbackListener listener = {};
  /// A belief that was loaded is held only by its agents, until the caller adopts it.
  bool adoptable = false;
};

/// For queries about many nodes, and for many queries. Each part is made when it is first needed.
struct BulkQueries {
  explicit BulkQueries(Memory memory) : goals(memory), requests(memory), moved_paths(memory) {}

  Owned<FloodFinder> flood_finder;
  Owned<Batch> batch;
  Owned<Threads> pool;
  Vector<End> goals;
  Vector<Request> requests;
  /// The batch's paths in the file's coordinates, where those differ.
  Vector<Path> moved_paths;
};

/// What the views that a world's calls return look at.
struct ViewedResults {
  explicit ViewedResults(Memory memory)
      : path(memory), reached(memory), points(memory), shape_ids(memory), baked(memory), edges(memory),
        listed_edges(memory) {}

  Path path;
  Vector<cairn_reached> reached;
  Vector<Vec3> points;
  Vector<cairn_shape_id> shape_ids;
  Vector<std::uint8_t> baked;
  Vector<Edge> edges;
  Vector<cairn_edge> listed_edges;
};

} // namespace cairn::c

struct cairn_world {
  cairn_context& context;
  /// For a graph that is borrowed.
  cairn::Owned<cairn::Graph> host_graph;
  cairn::OpenedWorld opened;
  cairn::c::Knowledge knowledge = {};
  cairn::c::BulkQueries bulk{context.host.memory};
  cairn::c::ViewedResults results{context.host.memory};
  std::size_t holders = 1;
  bool destroyed = false;
  /// The handles that make this graph a zone.
  std::size_t zones = 0;
  cairn::Vector<cairn::ShapeId> ledge_links{context.host.memory};

  [[nodiscard]] cairn::Navigator& navigator() const { return opened.navigator(); }
  [[nodiscard]] cairn::Belief* belief() const { return knowledge.belief.get(); }
};

namespace cairn::c {

static_assert(sizeof(cairn_vec3) == sizeof(Vec3) && std::is_standard_layout_v<Vec3>);

inline Vec3 from_c(cairn_vec3 v) { return {v.x, v.y, v.z}; }
inline cairn_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
inline const cairn_vec3* to_c(const Vector<Vec3>& points) {
  return reinterpret_cast<const cairn_vec3*>(points.data());
}
inline std::string_view from_c(const char* text) { return text != nullptr ? text : ""; }
/// Names are string literals or whole strings, so they end in a zero.
inline const char* to_c(std::string_view literal) {
  return literal.empty() ? nullptr : literal.data();
} // NOLINT

inline std::optional<double> within_from_c(double within) {
  return within != CAIRN_NO_WITHIN ? std::optional(within) : std::nullopt;
}

/// A number that is no crossing stays one, for the world to refuse.
inline Crossing crossing_from_c(std::int32_t crossing) {
  return static_cast<Crossing>(crossing >= 0 && crossing <= CAIRN_CROSSING_MANUAL ? crossing : 0xff);
}

Vector<Option> from_c(const cairn_option* options, std::size_t count, Memory memory);
/// These two keep the file's coordinates.
Result<End> from_c(const cairn_end& end);
Result<Request> from_c(const cairn_request& request);
Result<Filter> from_c(const cairn_filter& filter);
Result<AgentOptions> from_c(const cairn_agent_options& options);
/// But for the handles.
cairn_agent_options to_c(const AgentOptions& options);

// The caller speaks in the file's coordinates, and the navigator in the world's.

inline Vec3 to_world(const cairn_world& world, cairn_vec3 point) {
  return world.opened.frame().to_world(from_c(point));
}
inline cairn_vec3 to_file(const cairn_world& world, Vec3 point) {
  world.opened.to_file({&point, 1});
  return to_c(point);
}
Result<End> to_world(const cairn_world& world, const cairn_end& end);
Result<Request> to_world(const cairn_world& world, const cairn_request& request);
cairn_path view_of(const cairn_world& world, const Path& path);
/// Moves the path, and views it.
cairn_path to_file(const cairn_world& world, Path& path);

/// For a mesh that is no belief.
Scene& scene_of(cairn_world& mesh);
cairn_world* new_belief_handle(cairn_world& scene, Owned<Belief> belief);

/// The writer's query, whose path the world keeps.
cairn_status find_in(cairn_world& world, const cairn_request& request,
                     const std::optional<WaypointStyle>& waypoints, cairn_path& path);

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
  return world.belief() != nullptr ? check_alive(*world.knowledge.truth) : Result<>();
}

inline Result<Deadline> deadline_in(double milliseconds) {
  if (milliseconds >= 0 && in_range(milliseconds)) return Deadline({milliseconds});
  return invalid_argument("a time must be a finite number of milliseconds that is not negative");
}

/// Sets the last error for a query that failed.
inline cairn_status report_query(cairn_context& context, Status status) {
  if (!has_path(status) && status != Status::in_progress) context.last_error = describe(status).text;
  return static_cast<cairn_status>(status);
}

/// Gives a navigator that owns its world a handle.
template <class Kind>
cairn_status hand_over(cairn_context& context, Result<Owned<Kind>> created, cairn_world** world,
                       const std::optional<FileTraits>& traits = std::nullopt) {
  if (created) *world = new_handle<cairn_world>(context, nullptr, OpenedWorld(std::move(*created), traits));
  return context.report(created);
}

/// Runs `call` on what `part` gives, and refuses a world of another kind.
template <class Part, class Call>
cairn_status on_part(cairn_world* world, Part* (OpenedWorld::*part)() const, const char* needed, Call call) {
  if (world == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  Part* const found = (world->opened.*part)();
  if (found == nullptr) return world->context.refuse(std::string("this call needs ") + needed);
  return world->context.report(call(*found));
}

} // namespace cairn::c
