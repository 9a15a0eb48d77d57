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
  require(cairn_update_for(s.world(), -1) == 0, "an update gains no time");
  if (s.flag())
    s.ok(cairn_warm_up(s.world(), s.flag() ? 100 : SIZE_MAX));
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

/// A map with an origin takes the place of the world that the input is about, so that every call meets one.
void open_map(Session& s) {
  static constexpr std::string_view map =
      R"({"format":"cairn-grid","version":1,"width":6,"height":3,"origin":[-2,1],"rows":["001000","001000","000000"]})";
  static constexpr std::array kinds{"graph", "graph", "grid", "mesh", "mesh", "cube"};
  const cairn_file file{"map.json", map.data(), s.one_in(8) ? s.below(map.size()) : map.size()};
  const std::array<cairn_option, 2> options{
      {{"as", 0, kinds[static_cast<std::size_t>(s.subject)]}, {"diagonal_cost", s.number(), nullptr}}};
  const Role role = s.subject == Role::graph || s.subject == Role::grid || s.subject == Role::mesh
                        ? s.subject
                        : Role::spare;
  if (s.one_in(8))
    require(!s.ok(cairn_open(s.context, s.or_null(""), options.data(), 1, s.slot(Role::spare).renewed())),
            "an empty path names no file");
  else
    s.ok(cairn_open_bytes(s.context, s.or_null(&file), 1, options.data(), s.one_in(4) ? 2 : 1,
                          s.slot(role).renewed()));
  if (cairn_file_info info; s.ok(cairn_get_file_info(s.world(), s.or_null(&info))))
    require(info.origin_x == 0 || info.origin_x == -2, "an origin is the file's");
}

void set_options_by_name(Session& s) {
  cairn_option_info option;
  cairn_request request = s.request();
  cairn_waypoint_options waypoints = cairn_waypoint_defaults();
  cairn_agent_options agent = cairn_agent_defaults();
  if (cairn_agent_option_at(s.below(11), &option))
    cairn_agent_options_set(s.or_null(&agent), option.name, s.number());
  if (!cairn_request_option_at(s.below(12), &option)) return;
  cairn_request_set(s.or_null(&request), s.or_null(&waypoints), option.name, s.number());
  cairn_path path;
  const cairn_status status = cairn_find(s.world(), &request, &path);
  check_path(status, path);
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
    set_options_by_name,
    [](Session& s) {
      if (s.one_in(2)) open_map(s);
    },
    [](Session& s) {
      if (s.one_in(4)) s.destroy_something();
    },
};

} // namespace

std::span<const Call> world_calls() { return on_worlds; }

} // namespace cairn::fuzz
