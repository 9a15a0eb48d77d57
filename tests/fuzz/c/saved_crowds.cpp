// The target whose input is a saved crowd, with its length and its checksum repaired.
#include <string>

#include "../frame.hpp"
#include "session.hpp"

namespace cairn::fuzz {
namespace {

using WorldHandle = Slot<cairn_world, cairn_world_destroy>;
using CrowdHandle = Slot<cairn_crowd, cairn_crowd_destroy>;

void must(cairn_status status) { require(status >= 0, "a call that is sound succeeds"); }

void make_graph(cairn_context* context, WorldHandle& world) {
  must(cairn_graph_create(context, nullptr, world.renewed()));
  for (const cairn_vec3 corner : {cairn_vec3{1, 1, 0}, {1, 11, 0}, {11, 11, 1}, {11, 1, 0}}) {
    cairn_node node = 0;
    must(cairn_graph_add_node(world, corner, &node));
    if (node > 0) must(cairn_graph_add_edge(world, cairn_edge_defaults(node - 1, node)));
  }
}

void make_grid(cairn_context* context, WorldHandle& world) {
  const cairn_grid_options options = cairn_grid_defaults(13, 13);
  must(cairn_grid_create(context, &options, world.renewed()));
  must(cairn_grid_set_blocked(world, {6, 0, 1, 9}, true));
}

void make_mesh(cairn_context* context, WorldHandle& world) {
  const cairn_mesh_options options = cairn_mesh_defaults();
  cairn_shape_id wall = 0;
  must(cairn_mesh_create(context, &options, world.renewed()));
  must(cairn_mesh_add_outline(world, cairn_shape_box({0, 0, 0}, {12, 12, 0})));
  must(cairn_mesh_add_obstacle(world, cairn_shape_box({5, 0, 0}, {6, 9, 0}), &wall));
  must(cairn_mesh_update(world, 0));
}

constexpr std::array world_makers{make_graph, make_grid, make_mesh};

std::string saved(cairn_crowd* crowd) {
  const std::uint8_t* bytes = nullptr;
  std::size_t size = 0;
  must(cairn_crowd_save(crowd, &bytes, &size));
  return {bytes, bytes + size};
}

bool load(cairn_world* world, const std::string& bytes, CrowdHandle& crowd) {
  return cairn_crowd_load(world, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(),
                          crowd.renewed()) >= 0;
}

/// A group, and an agent without a radius that chases one of it. On a mesh that one has a belief.
void populate(cairn_context* context, cairn_world* world, cairn_crowd* crowd) {
  std::array<cairn_agent, 3> group{};
  cairn_agent_options options = cairn_agent_defaults();
  options.speed = 4;
  for (std::size_t at = 0; at < group.size(); ++at) {
    options.radius = 0.3 + 0.2 * static_cast<double>(at);
    must(cairn_crowd_add(crowd, {1, 1 + 2 * static_cast<double>(at), 0}, &options, &group[at]));
  }
  must(cairn_crowd_set_group_goal(crowd, group.data(), group.size(), cairn_goal_at({10, 2, 0})));
  options.radius = 0;
  must(cairn_smoother_create(context, "bezier-quadratic", nullptr, 0, &options.smoother));
  if (cairn_belief_create(world, nullptr, &options.belief) >= 0)
    must(cairn_scanner_create(context, "cone", nullptr, 0, &options.scanner));
  cairn_agent chaser = 0;
  must(cairn_crowd_add(crowd, {11, 1, 0}, &options, &chaser));
  must(cairn_crowd_set_goal(crowd, chaser, cairn_goal_agent(group[0])));
  cairn_smoother_destroy(options.smoother);
  cairn_scanner_destroy(options.scanner);
  cairn_world_destroy(options.belief);
}

/// On each kind of world: before the first update, under way, and at rest.
std::vector<std::string> saved_crowd_seeds() {
  std::vector<std::string> seeds;
  const CountedContext context;
  for (const auto make_world : world_makers) {
    WorldHandle world;
    CrowdHandle crowd;
    make_world(context, world);
    must(cairn_crowd_create(world, crowd.renewed()));
    populate(context, world, crowd);
    for (const int frames : {0, 5, 60}) {
      for (int frame = 0; frame < frames; ++frame) must(cairn_crowd_update(crowd, 0.2));
      seeds.push_back(saved(crowd));
      CrowdHandle loaded;
      require(load(world, seeds.back(), loaded), "a seed loads");
    }
  }
  return seeds;
}

bool run_saved_crowd(std::string_view input) {
  std::string bytes(input);
  mend_frame(bytes);
  const CountedContext context;
  for (const auto make_world : world_makers) {
    WorldHandle world;
    CrowdHandle crowd;
    make_world(context, world);
    if (!load(world, bytes, crowd)) continue;
    for (int frame = 0; frame < 8; ++frame) {
      must(cairn_crowd_update(crowd, 0.25));
      check_positions(crowd);
    }
    const bool loaded = load(world, saved(crowd), crowd);
    require(loaded,
            std::string("a crowd that was loaded is saved and loads again: ") + cairn_last_error(context));
  }
  return true;
}

} // namespace

Target saved_crowd_target() { return {"crowd", run_saved_crowd, saved_crowd_seeds}; }

} // namespace cairn::fuzz
