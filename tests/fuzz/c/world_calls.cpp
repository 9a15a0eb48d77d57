// Calls that every kind of world takes: plugins, preprocessing, baking and destruction.
#include <cstring>

#include "session.hpp"

namespace cairn::fuzz {
namespace {

void create_smoother(Session& s) {
  // A finder only borrows its request's smoother.
  for (WorldSlot& slot : s.worlds) slot.finder.clear();
  const std::vector<cairn_option> options = s.options();
  s.ok(cairn_smoother_create(s.context, s.plugin("smoothing"), options.data(), options.size(),
                             s.smoother.renewed()));
}

void smooth(Session& s) {
  const std::vector<cairn_vec3> waypoints = s.points(s.below(6));
  const cairn_vec3* curve = nullptr;
  std::size_t count = 0;
  if (s.ok(
          cairn_smooth(s.smoother, s.or_null(waypoints.data()), waypoints.size(), s.or_null(&curve), &count)))
    check_points(curve, count);
}

void swap_plugin(Session& s) {
  static constexpr std::array interfaces{"search", "search", "search", "cache", "graph", "spatial", "flood"};
  cairn_world* const world = s.world();
  const char* const interface_name = s.among(interfaces);
  const char* const name = s.plugin(interface_name);
  const std::vector<cairn_option> options = s.options();
  const cairn_status foreseen = cairn_can_use(world, interface_name, name, options.data(), options.size());
  require(cairn_use(world, interface_name, name, options.data(), options.size()) == foreseen,
          "cairn_can_use fails as cairn_use does");
  if (s.ok(foreseen) && name != nullptr)
    require(std::strcmp(cairn_plugin_in_use(world, interface_name), name) == 0, "the plugin is in use");
}

void prepare(Session& s) {
  // Unlimited work on a large grid takes seconds.
  const std::uint64_t budget = s.flag() ? s.below(64) : 20'000;
  if (s.one_in(16))
    cairn_prepare_on_threads(s.world(), budget, 2);
  else if (s.one_in(4))
    require(cairn_update(s.world(), budget) <= budget, "an update gains no budget");
  else
    cairn_prepare(s.world(), budget);
}

void describe_world(Session& s) {
  cairn_world* const world = s.world();
  if (cairn_search_state state; s.ok(cairn_get_search_state(world, s.or_null(&state))))
    require(std::strlen(state.active) > 0 && cairn_world_kind(world) != nullptr, "some search answers");
  if (cairn_stats stats; s.ok(cairn_get_stats(world, s.or_null(&stats))))
    require(stats.paths.entries <= stats.path_capacity, "the cache keeps to its capacity");
  std::size_t components = 0;
  if (s.flag()) s.ok(cairn_label_components(world, s.or_null(&components)));
}

void bake_and_load(Session& s) {
  cairn_world* const world = s.world();
  const std::uint8_t* bytes = nullptr;
  std::size_t size = 0;
  if (!s.ok(cairn_bake(world, s.or_null(&bytes), &size))) return;
  const std::vector<std::uint8_t> baked(bytes, bytes + size);
  const char* const search = s.flag() ? s.plugin("search") : nullptr;
  const bool loaded = s.ok(cairn_load(s.context, baked.data(), size, search, s.slot(Role::spare).renewed()));
  require(loaded || search != nullptr, std::string("a baked world loads: ") + cairn_last_error(s.context));
}

constexpr Call on_worlds[] = {
    create_smoother,
    smooth,
    swap_plugin,
    swap_plugin,
    swap_plugin,
    prepare,
    prepare,
    prepare,
    describe_world,
    bake_and_load,
    [](Session& s) {
      if (s.one_in(4)) s.destroy_something();
    },
};

} // namespace

std::span<const Call> world_calls() { return on_worlds; }

} // namespace cairn::fuzz
