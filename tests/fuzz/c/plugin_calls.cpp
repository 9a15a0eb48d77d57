// Plugins made of callbacks, which wander as the input says and so give routes both sound and false.
#include <cmath>

#include "session.hpp"

namespace cairn::fuzz {
namespace {

/// It has choices of its own, since a batch searches on several threads.
struct Wanderer {
  std::uint32_t seed = 0;
  cairn_node goal = 0;
  std::vector<cairn_node> route;

  std::uint32_t below(std::size_t limit) {
    seed = seed * 1664525 + 1013904223;
    return static_cast<std::uint32_t>((seed >> 8U) % limit);
  }
};

void start_wandering(void* state, cairn_space* /*space*/, cairn_node start, cairn_node goal,
                     cairn_node id_limit) {
  require(start < id_limit && goal < id_limit, "the ends are below the limit");
  *static_cast<Wanderer*>(state) = {start * 31 + goal, goal, {start}};
}

cairn_status wander(void* state, cairn_space* space) {
  Wanderer& wanderer = *static_cast<Wanderer*>(state);
  const cairn_node here = wanderer.route.back();
  if (here == wanderer.goal) return CAIRN_SUCCESS;
  if (wanderer.route.size() > 64) return CAIRN_ERROR_BUDGET_SPENT;
  const cairn_vec3 position = cairn_space_position(space, here);
  check_points(&position, 1);
  require(cairn_space_estimate(space, here) >= 0, "an estimate is a number, and not negative");
  const cairn_arc* arcs = nullptr;
  const std::size_t count = cairn_space_arcs_from(space, here, &arcs);
  if (count > 0 && wanderer.below(16) > 0)
    wanderer.route.push_back(arcs[wanderer.below(count)].target);
  else
    wanderer.route.push_back(wanderer.below(2) == 0 ? wanderer.goal : wanderer.below(2 * Choices::span) - 1);
  return CAIRN_IN_PROGRESS;
}

/// Each call's curve depends only on its waypoints.
std::size_t scribble(void* /*user*/, const cairn_vec3* waypoints, std::size_t count, cairn_vec3* curve,
                     std::size_t capacity) {
  const std::size_t total = count % 3 == 0 ? 20 * count : count;
  for (std::size_t at = 0; at < total && at < capacity; ++at) curve[at] = waypoints[at * count / total];
  if (count % 4 == 0) curve[1].y = std::sqrt(curve[1].x - 5);
  return count % 5 == 0 ? total - 1 : total;
}

void register_plugins(Session& s) {
  const cairn_search_callbacks search{nullptr,
                                      [](void*) -> void* { return new Wanderer; },
                                      [](void* state) { delete static_cast<Wanderer*>(state); },
                                      start_wandering,
                                      wander,
                                      [](void* state, const cairn_node** nodes) {
                                        *nodes = static_cast<Wanderer*>(state)->route.data();
                                        return static_cast<Wanderer*>(state)->route.size();
                                      },
                                      true};
  const cairn_smoother_callbacks smoother{nullptr, scribble};
  s.ok(cairn_register_search(s.context, s.or_null("wander"), s.or_null(""), s.or_null(&search)));
  s.ok(cairn_register_smoother(s.context, s.or_null("scribble"), s.or_null(""), s.or_null(&smoother)));
}

void find_by_wandering(Session& s) {
  cairn_world* const world = s.world();
  if (!s.ok(cairn_use(world, "search", "wander", nullptr, 0))) return;
  const cairn_request request = s.request();
  cairn_path path;
  const cairn_status status = cairn_find(world, &request, &path);
  s.ok(status);
  check_path(status, path);
}

constexpr Call on_plugins[] = {register_plugins, find_by_wandering, find_by_wandering, find_by_wandering};

} // namespace

std::span<const Call> plugin_calls() { return on_plugins; }

} // namespace cairn::fuzz
