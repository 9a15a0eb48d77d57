#include "session.hpp"

#include <cmath>
#include <cstdlib>
#include <cstring>

namespace cairn::fuzz {
namespace {

using Counter = std::atomic<std::size_t>;

/// What an input is about: a world, and the lists of calls that suit it.
struct Theme {
  Role subject;
  std::vector<std::span<const Call>> lists;
};

bool run_calls(std::string_view input) {
  static const std::array<Theme, 7> themes{{
      {Role::graph, {plugin_calls(), graph_calls(), graph_calls()}},
      {Role::graph, {graph_calls(), zone_calls()}},
      {Role::borrowed, {plugin_calls(), borrowed_calls()}},
      {Role::grid, {plugin_calls(), grid_calls(), grid_calls()}},
      {Role::mesh, {mesh_calls(), mesh_calls()}},
      {Role::mesh, {mesh_calls(), belief_calls()}},
      {Role::belief, {mesh_calls(), belief_calls(), graph_calls(), grid_calls()}},
  }};
  Session session(input);
  Theme theme = session.among(themes);
  session.subject = theme.subject;
  theme.lists.push_back(world_calls());
  theme.lists.push_back(session.flag() ? crowd_calls() : query_calls());
  for (const std::span<const Call> list : theme.lists) list[0](session);
  theme.lists.push_back(query_calls());
  while (!session.spent()) session.among(session.among(theme.lists))(session);
  return true;
}

} // namespace

std::vector<Target> list_targets() { return {{"c", run_calls, random_inputs}, saved_crowd_target()}; }

CountedContext::CountedContext() {
  cairn_context_options options = cairn_context_defaults();
  options.user = &in_use_;
  options.allocate = [](void* in_use, std::size_t bytes) {
    *static_cast<Counter*>(in_use) += bytes;
    return std::malloc(bytes);
  };
  options.release = [](void* in_use, void* block, std::size_t bytes) {
    *static_cast<Counter*>(in_use) -= bytes;
    std::free(block);
  };
  options.log = [](void* /*user*/, const char* line) {
    require(std::strlen(line) > 0, "a notice has a text");
  };
  context_ = cairn_context_create(&options);
}

CountedContext::~CountedContext() {
  cairn_context_destroy(context_);
  require(in_use_ == 0, "the host gets back all that it lent");
}

bool Session::ok(cairn_status status) {
  require(cairn_status_name(status) != nullptr && std::strlen(cairn_status_text(status)) > 0,
          "a call returns a status");
  require(std::strlen(cairn_last_error(context)) < 4096, "the last error is a short text");
  return status >= 0;
}

std::uint64_t Session::id_from(const std::vector<std::uint64_t>& ids) {
  return ids.empty() || one_in(16) ? whole<std::uint64_t>() : among(ids);
}

const char* Session::plugin(std::string_view interface_name) {
  std::vector<const char*> names{nullptr};
  cairn_plugin_info info;
  for (std::size_t index = 0; cairn_plugin_at(context, index, &info); ++index)
    if (info.interface_name == interface_name) names.push_back(info.name);
  return one_in(64) ? "unknown" : among(names);
}

std::vector<cairn_option> Session::options() {
  static constexpr std::array names{"radius",        "tightness",     "roundness",     "max_corner_distance",
                                    "samples",       "offset",        "capacity",      "max_path_length",
                                    "distances",     "max_corners",   "max_work",      "heuristic",
                                    "ties",          "max_grid_size", "min_cell_size", "max_cell_size",
                                    "search_radius", "range",         "angle",         "step"};
  static constexpr std::array words{"octile", "euclidean", "none", ""};
  return list(one_in(4) ? 1 : 0, [this] {
    return cairn_option{or_null(among(names)), number(), one_in(8) ? among(words) : nullptr};
  });
}

cairn_end Session::end() {
  static constexpr std::array at_point{cairn_end_at, cairn_end_near, cairn_end_near_node};
  const bool has_nodes = subject < Role::mesh;
  cairn_end made = one_in(has_nodes ? 2 : 16)
                       ? cairn_end_node(whole<cairn_node>(subject == Role::grid ? span * span : span))
                       : among(at_point)(point());
  if (one_in(subject == Role::grid ? 12 : 128))
    made = cairn_end_rectangle(point(), whole<std::int32_t>(5), whole<std::int32_t>(5));
  if (one_in(16)) made.reach = number();
  if (one_in(128)) made.kind = whole<std::int32_t>();
  return made;
}

cairn_filter Session::filter() {
  cairn_filter made = cairn_filter_defaults();
  if (!one_in(4)) return made;
  made.exclude = tags();
  vary(made.weigh[0]);
  vary(made.weigh[1]);
  return made;
}

cairn_request Session::request() {
  const cairn_end start = end();
  cairn_request made = cairn_request_defaults(start, end());
  made.filter = filter();
  if (flag()) return made;
  const std::size_t bits = below(256);
  unsigned bit = 0;
  for (bool* option : {&made.approach, &made.partial, &made.any_angle, &made.from_blocked, &made.cost_only,
                       &made.cached, &made.restart})
    *option = (bits >> bit++ & 1U) != 0;
  if (flag()) made.smoother = smoother;
  if (one_in(8)) made.max_path_length = whole<std::size_t>();
  if (one_in(8)) made.budget = budget();
  if (one_in(16)) made.time_limit = number();
  if (one_in(subject == Role::grid ? 3 : 64)) made.size = whole<std::int32_t>(4);
  if (one_in(4)) made.within = number() / 4;
  made.has_radius = one_in(subject == Role::mesh ? 4 : 64);
  if (made.has_radius) made.radius = number() / 16;
  return made;
}

cairn_shape Session::shape() {
  const std::size_t kind = below(5);
  corners = points(kind < 3 ? 2 : below(9));
  if (kind == 0) return cairn_shape_box(corners[0], corners[1]);
  if (kind == 1) return cairn_shape_circle(corners[0], corners[1].x / 4);
  if (kind == 2) return cairn_shape_wall(corners[0], corners[1], flag() ? 0 : number() / 4);
  cairn_shape made = cairn_shape_polygon(or_null(corners.data()), corners.size());
  if (one_in(4)) {
    ring_sizes[0] = whole<std::uint32_t>(6);
    ring_sizes[1] = static_cast<std::uint32_t>(corners.size()) - ring_sizes[0];
    made.ring_sizes = ring_sizes.data();
    made.ring_count = ring_sizes.size();
  }
  if (one_in(64)) made.kind = whole<std::int32_t>();
  return made;
}

void Session::destroy_something() {
  switch (below(8)) {
  case 0: return scanner.clear();
  case 1: return queue.clear();
  case 2: return field.clear();
  case 3: return crowd.clear();
  case 4: return scan.clear();
  case 5: return zone.clear();
  default: among(worlds).renewed();
  }
}

void Session::meddle() {
  cairn_world* const mesh = slot(Role::mesh).world;
  switch (below(32)) {
  case 28: ok(cairn_mesh_add_obstacle(mesh, shape(), &shapes.emplace_back())); break;
  case 29: ok(cairn_mesh_remove(mesh, id_from(shapes))); break;
  case 30: ok(cairn_crowd_remove(crowd, id_from(agents))); break;
  case 31: destroy_something(); break;
  default: break;
  }
}

void check_points(const cairn_vec3* points, std::size_t count) {
  for (const cairn_vec3 point : std::span(points, count))
    require(std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z), "a point is finite");
}

void check_path(cairn_status status, const cairn_path& path) {
  if (status < 0) require(path.point_count == 0, "a failed query has no points");
  if (!cairn_has_path(status)) return;
  require(path.cost >= 0, "a cost is a number, and not negative");
  check_points(path.points, path.point_count);
  for (const cairn_node node : std::span(path.nodes, path.node_count))
    require(node != CAIRN_NO_NODE, "a path passes nodes");
}

} // namespace cairn::fuzz
