#include "crowd_handle.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

static_assert(sizeof(cairn_agent_position) == sizeof(AgentPosition) &&
              std::is_standard_layout_v<AgentPosition>);
static_assert(CAIRN_EVENT_STUCK == static_cast<int>(AgentEvent::Kind::stuck));

bool is_zone(const cairn_world& world) { return world.opened.traits().zone || world.zones > 0; }

/// A graph may become a zone, cease to be one, or be edited between any two updates.
Result<> follow_zone(cairn_world& world, Crowd& crowd) {
  if (!is_zone(world)) return crowd.set_zone(nullptr);
  const Result<> priced = world.opened.price_walls(world.opened.walls());
  return priced ? crowd.set_zone(world.opened.zone()) : priced;
}

Result<Goal> goal_in(const cairn_world& world, cairn_goal goal) {
  if (goal.kind < 0 || goal.kind > static_cast<std::int32_t>(Goal::Kind::agent))
    return invalid_argument("the goal is of an unknown kind");
  // An initialiser that was written before these three existed leaves them all 0.
  if (goal.within == 0 && goal.width == 0 && goal.height == 0) {
    goal.within = CAIRN_NO_WITHIN;
    goal.width = goal.height = 1;
  }
  return Goal{static_cast<Goal::Kind>(goal.kind),
              to_world(world, goal.point),
              goal.id,
              goal.snap,
              goal.keep,
              within_from_c(goal.within),
              goal.width,
              goal.height};
}

cairn_goal goal_to_c(const Goal& goal) {
  return {static_cast<std::int32_t>(goal.kind),  to_c(goal.point), goal.id,    goal.snap, goal.keep,
          goal.within.value_or(CAIRN_NO_WITHIN), goal.width,       goal.height};
}

cairn_status give_line(cairn_crowd* crowd, Result<> (Crowd::*write)(AgentId, Vector<Vec3>&) const,
                       cairn_agent agent, const cairn_vec3** points, size_t* count) {
  if (points == nullptr || count == nullptr) return refuse_null(crowd);
  *count = 0;
  return on_crowd(crowd, [&](const Crowd& own) {
    Result<> written = (own.*write)(agent, crowd->points);
    crowd->world->opened.to_file(crowd->points);
    *points = to_c(crowd->points);
    *count = crowd->points.size();
    return written;
  });
}

} // namespace

cairn_status cairn_crowd_create(cairn_world* world, cairn_crowd** crowd) {
  if (world == nullptr || crowd == nullptr) return refuse_null(world);
  *crowd = new_crowd_handle(*world, Crowd(world->navigator(), world->context.crowds_made++));
  return CAIRN_SUCCESS;
}

void cairn_crowd_destroy(cairn_crowd* crowd) { delete_handle(crowd); }

cairn_status cairn_crowd_set_budget(cairn_crowd* crowd, uint64_t budget) {
  return on_crowd(crowd, [&](Crowd& own) { return own.set_budget(Budget(budget)); });
}

cairn_status cairn_crowd_set_time_budget(cairn_crowd* crowd, double milliseconds) {
  return on_crowd(crowd, [&](Crowd& own) { return own.set_time_budget({milliseconds}); });
}

cairn_status cairn_crowd_use_avoidance(cairn_crowd* crowd, const char* name, const cairn_option* options,
                                       size_t option_count) {
  if (options == nullptr && option_count > 0) return refuse_null(crowd);
  return on_crowd(crowd, [&](Crowd& own) {
    const Vector<Option> given = from_c(options, option_count, crowd->context.host.memory);
    return own.use_avoidance(from_c(name), {given.data(), given.size()});
  });
}

const char* cairn_crowd_avoidance_in_use(const cairn_crowd* crowd) {
  return crowd != nullptr ? to_c(crowd->crowd.avoidance_in_use()) : nullptr;
}

bool cairn_crowd_has_heights(const cairn_crowd* crowd) {
  return crowd != nullptr && (crowd->world->opened.three_dimensional() || is_zone(*crowd->world));
}

cairn_status cairn_crowd_add(cairn_crowd* crowd, cairn_vec3 position, const cairn_agent_options* options,
                             cairn_agent* agent) {
  if (agent == nullptr) return refuse_null(crowd);
  *agent = 0;
  const cairn_agent_options given = options != nullptr ? *options : cairn_agent_defaults();
  return on_crowd(crowd, [&](Crowd& own) -> Result<> {
    const Result<AgentOptions> converted = from_c(given);
    const Result<AgentId> added =
        converted ? own.add(to_world(*crowd->world, position), *converted) : converted.error();
    if (!added) return added.error();
    keep_options(*crowd, *agent = *added, given);
    return {};
  });
}

cairn_status cairn_crowd_remove(cairn_crowd* crowd, cairn_agent agent) {
  return on_crowd(crowd, [&](Crowd& own) {
    Result<> removed = own.remove(agent);
    if (removed) keep_options(*crowd, agent, {});
    return removed;
  });
}

cairn_status cairn_crowd_get_options(cairn_crowd* crowd, cairn_agent agent, cairn_agent_options* options) {
  if (options == nullptr) return refuse_null(crowd);
  return on_crowd(crowd, [&](const Crowd& own) -> Result<> {
    if (const Result<AgentOptions> known = own.options(agent); !known) return known.error();
    *options = crowd->members[static_cast<std::uint32_t>(agent)].options;
    return {};
  });
}

cairn_status cairn_crowd_configure(cairn_crowd* crowd, cairn_agent agent,
                                   const cairn_agent_options* options) {
  if (options == nullptr) return refuse_null(crowd);
  return on_crowd(crowd, [&](Crowd& own) {
    const Result<AgentOptions> converted = from_c(*options);
    Result<> configured = converted ? own.configure(agent, *converted) : converted.error();
    if (configured) keep_options(*crowd, agent, *options);
    return configured;
  });
}

cairn_status cairn_crowd_place(cairn_crowd* crowd, cairn_agent agent, cairn_vec3 position) {
  return on_crowd(crowd, [&](Crowd& own) { return own.place(agent, to_world(*crowd->world, position)); });
}

cairn_status cairn_crowd_face(cairn_crowd* crowd, cairn_agent agent, cairn_vec3 heading) {
  return on_crowd(crowd, [&](Crowd& own) { return own.face(agent, from_c(heading)); });
}

cairn_goal cairn_goal_at(cairn_vec3 point) { return goal_to_c(Goal::at(from_c(point))); }
cairn_goal cairn_goal_node(cairn_node node) { return goal_to_c(Goal::node(node)); }
cairn_goal cairn_goal_agent(cairn_agent agent) { return goal_to_c(Goal::agent(agent)); }

cairn_status cairn_crowd_set_goal(cairn_crowd* crowd, cairn_agent agent, cairn_goal goal) {
  return on_crowd(crowd, [&](Crowd& own) -> Result<> {
    const Result<Goal> converted = goal_in(*crowd->world, goal);
    return converted ? own.set_goal(agent, *converted) : converted.error();
  });
}

cairn_status cairn_crowd_set_group_goal(cairn_crowd* crowd, const cairn_agent* agents, size_t count,
                                        cairn_goal goal) {
  if (agents == nullptr && count > 0) return refuse_null(crowd);
  return on_crowd(crowd, [&](Crowd& own) -> Result<> {
    const Result<Goal> converted = goal_in(*crowd->world, goal);
    return converted ? own.set_group_goal({agents, count}, *converted) : converted.error();
  });
}

cairn_status cairn_crowd_set_velocity(cairn_crowd* crowd, cairn_agent agent, cairn_vec3 velocity) {
  return on_crowd(crowd, [&](Crowd& own) { return own.set_velocity(agent, from_c(velocity)); });
}

cairn_status cairn_crowd_stop(cairn_crowd* crowd, cairn_agent agent) {
  return on_crowd(crowd, [&](Crowd& own) { return own.stop(agent); });
}

cairn_status cairn_crowd_finish_link(cairn_crowd* crowd, cairn_agent agent) {
  return on_crowd(crowd, [&](Crowd& own) { return own.finish_link(agent); });
}

cairn_status cairn_crowd_update(cairn_crowd* crowd, double seconds) {
  return on_crowd(crowd, [&](Crowd& own) {
    const Result<> followed = follow_zone(*crowd->world, own);
    return followed ? own.update(seconds) : followed;
  });
}

bool cairn_crowd_poll(cairn_crowd* crowd, cairn_agent_event* event) {
  const std::optional<AgentEvent> polled =
      crowd != nullptr && event != nullptr ? crowd->crowd.poll() : std::nullopt;
  if (polled)
    *event = {polled->agent, static_cast<std::int32_t>(polled->kind),
              to_c(agent_event_names[static_cast<std::size_t>(polled->kind)]), polled->link};
  return polled.has_value();
}

cairn_status cairn_crowd_get_info(cairn_crowd* crowd, cairn_agent agent, cairn_agent_info* info) {
  if (info == nullptr) return refuse_null(crowd);
  return on_crowd(crowd, [&](const Crowd& own) -> Result<> {
    const Result<AgentInfo> found = own.info(agent);
    if (!found) return found.error();
    *info = {static_cast<std::int32_t>(found->state),
             to_c(agent_state_names[static_cast<std::size_t>(found->state)]),
             to_file(*crowd->world, found->position),
             to_c(found->heading),
             found->distance_left,
             found->travelled,
             found->link,
             found->link != 0 ? to_file(*crowd->world, found->link_exit) : cairn_vec3{},
             to_c(found->velocity)};
    return {};
  });
}

cairn_status cairn_crowd_get_path(cairn_crowd* crowd, cairn_agent agent, const cairn_vec3** points,
                                  size_t* count) {
  return give_line(crowd, &Crowd::path_of, agent, points, count);
}

cairn_status cairn_crowd_get_path_links(cairn_crowd* crowd, cairn_agent agent, const cairn_path_link** links,
                                        size_t* count) {
  if (links == nullptr || count == nullptr) return refuse_null(crowd);
  *count = 0;
  return on_crowd(crowd, [&](const Crowd& own) {
    Result<> written = own.path_links_of(agent, crowd->links);
    *links = reinterpret_cast<const cairn_path_link*>(crowd->links.data());
    *count = crowd->links.size();
    return written;
  });
}

cairn_status cairn_crowd_get_stride(cairn_crowd* crowd, cairn_agent agent, const cairn_vec3** points,
                                    size_t* count) {
  return give_line(crowd, &Crowd::stride_of, agent, points, count);
}

cairn_status cairn_crowd_get_node(cairn_crowd* crowd, cairn_agent agent, cairn_node* node) {
  if (node == nullptr) return refuse_null(crowd);
  *node = CAIRN_NO_NODE;
  return on_crowd(crowd, [&](Crowd& own) -> Result<> {
    const Result<NodeId> found = own.node_of(agent);
    if (!found) return found.error();
    *node = *found;
    return {};
  });
}

cairn_status cairn_crowd_get_positions(cairn_crowd* crowd, const cairn_agent_position** positions,
                                       size_t* count) {
  if (positions == nullptr || count == nullptr) return refuse_null(crowd);
  *count = 0;
  return on_crowd(crowd, [&](const Crowd& own) {
    own.write_positions(crowd->positions);
    for (AgentPosition& entry : crowd->positions) crowd->world->opened.to_file({&entry.position, 1});
    *positions = reinterpret_cast<const cairn_agent_position*>(crowd->positions.data());
    *count = crowd->positions.size();
    return Result<>();
  });
}

cairn_status cairn_crowd_find_near(cairn_crowd* crowd, cairn_vec3 point, double distance,
                                   const cairn_agent** agents, size_t* count) {
  if (agents == nullptr || count == nullptr) return refuse_null(crowd);
  *count = 0;
  return on_crowd(crowd, [&](Crowd& own) {
    Result<> searched = own.find_near(to_world(*crowd->world, point), distance, crowd->found);
    *agents = crowd->found.data();
    *count = crowd->found.size();
    return searched;
  });
}

cairn_status cairn_crowd_get_stats(cairn_crowd* crowd, cairn_crowd_stats* stats) {
  if (stats == nullptr) return refuse_null(crowd);
  return on_crowd(crowd, [&](const Crowd& own) {
    const CrowdStats found = own.stats();
    *stats = {found.agents, found.waiting, found.work};
    return Result<>();
  });
}
