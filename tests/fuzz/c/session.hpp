// The handles that one input's calls work on.
#pragma once

#include <array>
#include <atomic>
#include <cairn.h>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "../target.hpp"
#include "choices.hpp"

namespace cairn::fuzz {

/// A handle that is destroyed when another takes its place. It may be null, which every call must refuse.
template <class Handle, void (*destroy)(Handle*)>
class Slot {
public:
  Slot() = default;
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  ~Slot() { clear(); }

  operator Handle*() const { return handle_; }
  void clear() { destroy(std::exchange(handle_, nullptr)); }
  /// For a function that creates one.
  Handle** renewed() {
    clear();
    return &handle_;
  }

private:
  Handle* handle_ = nullptr;
};

struct WorldSlot {
  Slot<cairn_world, cairn_world_destroy> world;
  /// It must go before its world, unlike all else.
  Slot<cairn_finder, cairn_finder_destroy> finder;

  cairn_world** renewed() {
    finder.clear();
    return world.renewed();
  }
};

struct HostNode {
  bool present = true;
  cairn_vec3 position{};
  std::vector<cairn_arc> arcs;
  cairn_tags tags = 0;
};

/// Its allocator checks that every byte comes back.
class CountedContext {
public:
  CountedContext();
  ~CountedContext();

  operator cairn_context*() const { return context_; }

private:
  std::atomic<std::size_t> in_use_ = 0;
  cairn_context* context_;
};

/// Each has a slot. `spare` is for a copy, or a loaded world.
enum class Role : std::uint8_t { graph, borrowed, grid, mesh, belief, spare };

struct Session : Choices {
  using Choices::Choices;

  WorldSlot& slot(Role role) { return worlds[static_cast<std::size_t>(role)]; }
  /// Usually the one in that role.
  cairn_world* world(Role role) { return (one_in(16) ? among(worlds) : slot(role)).world; }
  /// Usually the one that the input is about.
  WorldSlot& any_slot() { return one_in(4) ? among(worlds) : slot(subject); }
  cairn_world* world() { return any_slot().world; }

  /// Usually one that an earlier call gave, and which may be stale.
  std::uint64_t id_from(const std::vector<std::uint64_t>& ids);
  const char* plugin(std::string_view interface_name);
  std::vector<cairn_option> options();
  cairn_end end();
  cairn_filter filter();
  cairn_request request();
  /// It views `corners`.
  cairn_shape shape();
  void destroy_something();
  /// What the headers allow a callback to do.
  void meddle();

  /// Checks that it is a status, and returns whether it is no failure.
  bool ok(cairn_status status);

  CountedContext context;
  Role subject = Role::graph;
  std::vector<HostNode> host_graph;
  std::vector<cairn_vec3> corners;
  std::array<std::uint32_t, 2> ring_sizes{};
  std::vector<cairn_shape_id> shapes;
  std::vector<cairn_shape_id> seen;
  std::vector<cairn_agent> agents;
  std::vector<cairn_ticket> tickets;
  std::vector<cairn_link_id> links;

  Slot<cairn_smoother, cairn_smoother_destroy> smoother;
  Slot<cairn_scanner, cairn_scanner_destroy> scanner;
  Slot<cairn_queue, cairn_queue_destroy> queue;
  Slot<cairn_flow_field, cairn_flow_field_destroy> field;
  Slot<cairn_crowd, cairn_crowd_destroy> crowd;
  Slot<cairn_scan, cairn_scan_destroy> scan;
  Slot<cairn_zone, cairn_zone_destroy> zone;
  std::array<WorldSlot, 6> worlds;
};

inline Session& session_of(void* user) { return *static_cast<Session*>(user); }

/// Reads them all, so that the sanitizer sees a view that is stale or too long.
void check_points(const cairn_vec3* points, std::size_t count);
void check_path(cairn_status status, const cairn_path& path);

/// Reads all of them, likewise.
void check_positions(cairn_crowd* crowd);

/// The first of each list makes what the others need.
using Call = void (*)(Session&);
std::span<const Call> graph_calls();
std::span<const Call> borrowed_calls();
std::span<const Call> grid_calls();
std::span<const Call> mesh_calls();
std::span<const Call> belief_calls();
std::span<const Call> zone_calls();
std::span<const Call> crowd_calls();
std::span<const Call> world_calls();
std::span<const Call> query_calls();
std::span<const Call> plugin_calls();

Target saved_crowd_target();

} // namespace cairn::fuzz
