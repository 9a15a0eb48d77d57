// Calls on crowds.
#include <cstring>

#include "session.hpp"

namespace cairn::fuzz {
namespace {

cairn_agent agent(Session& s) { return s.id_from(s.agents); }

void vary_body(Session& s, cairn_agent_options& options) {
  options.radius = s.number() / 8;
  s.vary(options.acceleration);
  s.vary(options.priority);
  options.hold = s.one_in(4);
  if (s.one_in(4)) options.groups = s.tags();
  if (s.one_in(4)) options.avoids = s.tags();
}

void vary_agent(Session& s, cairn_agent_options& options) {
  s.vary(options.speed);
  s.vary(options.stop_distance);
  options.smoother = s.one_in(3) ? s.smoother : static_cast<cairn_smoother*>(nullptr);
  options.any_angle = s.flag();
  options.filter = s.filter();
  if (s.one_in(s.subject == Role::grid ? 3 : 64)) options.size = s.whole<std::int32_t>(4);
  if (s.flag()) vary_body(s, options);
  if (s.flag()) return;
  options.belief = s.world(Role::belief);
  if (options.belief != nullptr || s.one_in(16)) options.scanner = s.scanner;
}

cairn_goal goal(Session& s) {
  cairn_goal made = cairn_goal_at(s.point());
  if (s.one_in(3)) made = s.flag() ? cairn_goal_node(s.node()) : cairn_goal_agent(agent(s));
  made.snap = !s.one_in(3);
  made.keep = s.flag();
  if (s.one_in(4)) made.within = s.number() / 4;
  for (std::int32_t* side : {&made.width, &made.height})
    if (s.one_in(s.subject == Role::grid ? 6 : 128)) *side = s.whole<std::int32_t>(5);
  if (s.one_in(64)) made.kind = s.whole<std::int32_t>();
  return made;
}

void add_agent(Session& s) {
  cairn_agent_options options = cairn_agent_defaults();
  vary_agent(s, options);
  cairn_agent added = 0;
  if (!s.ok(cairn_crowd_add(s.crowd, s.point(), s.or_null(&options), s.or_null(&added)))) return;
  s.agents.push_back(added);
  s.ok(cairn_crowd_set_goal(s.crowd, added, goal(s)));
}

void create_crowd(Session& s) {
  s.ok(cairn_crowd_create(s.world(), s.crowd.renewed()));
  s.agents.resize(s.agents.empty() ? 0 : 1);
  add_agent(s);
}

void configure_agent(Session& s) {
  const cairn_agent chosen = agent(s);
  cairn_agent_options options = cairn_agent_defaults();
  s.ok(cairn_crowd_get_options(s.crowd, chosen, s.or_null(&options)));
  vary_agent(s, options);
  s.ok(cairn_crowd_configure(s.crowd, chosen, s.or_null(&options)));
}

void describe_agent(Session& s) {
  const cairn_agent chosen = agent(s);
  if (cairn_agent_info info; s.ok(cairn_crowd_get_info(s.crowd, chosen, s.or_null(&info))))
    require(cairn_in_range(info.position) && cairn_in_range(info.heading) &&
                !std::isnan(info.velocity.x + info.velocity.y) && info.distance_left >= 0 &&
                info.travelled >= 0,
            "an agent's figures are numbers");
  for (const auto get_line : {cairn_crowd_get_path, cairn_crowd_get_stride}) {
    const cairn_vec3* points = nullptr;
    std::size_t count = 0;
    if (s.ok(get_line(s.crowd, chosen, s.or_null(&points), &count))) check_points(points, count);
  }
  require(!cairn_crowd_has_heights(s.crowd) || s.crowd != nullptr, "only a crowd has heights");
  const cairn_path_link* links = nullptr;
  const cairn_vec3* way = nullptr;
  std::size_t link_count = 0;
  std::size_t way_count = 0;
  if (s.ok(cairn_crowd_get_path_links(s.crowd, chosen, s.or_null(&links), &link_count)) && link_count > 0 &&
      s.ok(cairn_crowd_get_path(s.crowd, chosen, &way, &way_count)))
    require(links[link_count - 1].index + 1 < way_count, "a link leads to a point of the agent's way");
}

void update_crowd(Session& s) {
  for (std::size_t frames = 1 + s.below(3); frames > 0; --frames)
    s.ok(cairn_crowd_update(s.crowd, s.number() / 4));
  describe_agent(s);
  check_positions(s.crowd);
}

void order_group(Session& s) {
  for (std::size_t more = s.below(4); more > 0; --more) add_agent(s);
  const std::vector<cairn_agent> group = s.flag() ? s.agents : s.list(s.below(4), [&] { return agent(s); });
  s.ok(cairn_crowd_set_group_goal(s.crowd, s.or_null(group.data()), group.size(), goal(s)));
}

void use_avoidance(Session& s) {
  const std::vector<cairn_option> options = s.options();
  if (s.ok(cairn_crowd_use_avoidance(s.crowd, s.plugin("avoidance"), s.or_null(options.data()),
                                     options.size())))
    require(cairn_crowd_avoidance_in_use(s.crowd) != nullptr, "the avoidance that was chosen has a name");
}

void look_round(Session& s) {
  const cairn_agent* found = nullptr;
  std::size_t count = 0;
  if (!s.ok(cairn_crowd_find_near(s.crowd, s.point(), s.number(), s.or_null(&found), &count))) return;
  for (const cairn_agent each : std::span(found, count)) {
    cairn_node node = 0;
    require(s.ok(cairn_crowd_get_node(s.crowd, each, &node)), "the agents near a point exist");
  }
}

/// The loaded crowd takes the place of the saved one, and so meets all other calls.
void save_and_load(Session& s) {
  const std::uint8_t* view = nullptr;
  std::size_t size = 0;
  if (!s.ok(cairn_crowd_save(s.crowd, s.or_null(&view), &size)) || s.crowd == nullptr) return;
  const std::vector<std::uint8_t> bytes(view, view + size);
  cairn_crowd* loaded = nullptr;
  if (!s.ok(cairn_crowd_load(s.world(), s.or_null(bytes.data()), size, s.or_null(&loaded)))) return;
  *s.crowd.renewed() = loaded;
  cairn_agent_options options = cairn_agent_defaults();
  s.ok(cairn_crowd_get_options(s.crowd, agent(s), &options));
  if (s.flag() && s.ok(cairn_belief_adopt(options.belief))) *s.slot(Role::belief).renewed() = options.belief;
}

void poll_crowd(Session& s) {
  for (cairn_agent_event event; cairn_crowd_poll(s.crowd, s.or_null(&event));)
    require(event.agent != 0 && std::strlen(event.name) > 0, "an event has an agent and a name");
  if (cairn_crowd_stats stats; s.ok(cairn_crowd_get_stats(s.crowd, s.or_null(&stats))))
    require(stats.waiting <= stats.agents, "only agents wait");
}

constexpr Call on_crowds[] = {
    create_crowd,
    add_agent,
    configure_agent,
    update_crowd,
    update_crowd,
    update_crowd,
    update_crowd,
    poll_crowd,
    order_group,
    use_avoidance,
    look_round,
    save_and_load,
    [](Session& s) { s.ok(cairn_crowd_set_velocity(s.crowd, agent(s), s.point())); },
    [](Session& s) { s.ok(cairn_crowd_set_budget(s.crowd, s.budget())); },
    [](Session& s) { s.ok(cairn_crowd_set_time_budget(s.crowd, s.flag() ? 1e6 : -1)); },
    [](Session& s) { s.ok(cairn_crowd_remove(s.crowd, agent(s))); },
    [](Session& s) { s.ok(cairn_crowd_place(s.crowd, agent(s), s.point())); },
    [](Session& s) { s.ok(cairn_crowd_face(s.crowd, agent(s), s.point())); },
    [](Session& s) { s.ok(cairn_crowd_set_goal(s.crowd, agent(s), goal(s))); },
    [](Session& s) { s.ok(cairn_crowd_finish_link(s.crowd, agent(s))); },
    [](Session& s) { s.ok(cairn_crowd_stop(s.crowd, agent(s))); },
};

} // namespace

void check_positions(cairn_crowd* crowd) {
  const cairn_agent_position* all = nullptr;
  std::size_t count = 0;
  if (cairn_crowd_get_positions(crowd, &all, &count) < 0) return;
  for (const cairn_agent_position& each : std::span(all, count)) {
    check_points(&each.position, 1);
    check_points(&each.heading, 1);
  }
}

std::span<const Call> crowd_calls() { return on_crowds; }

} // namespace cairn::fuzz
