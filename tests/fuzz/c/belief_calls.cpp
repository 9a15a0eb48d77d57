// Calls on scenes, scanners and beliefs.
#include <algorithm>

#include "session.hpp"

namespace cairn::fuzz {
namespace {

cairn_world* belief(Session& s) { return s.world(Role::belief); }
cairn_world* scene_or_belief(Session& s) { return s.world(s.flag() ? Role::mesh : Role::belief); }

void create_scanner(Session& s) {
  if (!s.one_in(3)) {
    const std::vector<cairn_option> options = s.options();
    s.ok(cairn_scanner_create(s.context, s.plugin("scanner"), options.data(), options.size(),
                              s.scanner.renewed()));
    return;
  }
  cairn_scanner_callbacks callbacks{&s,
                                    [](void* user, cairn_eye /*eye*/, cairn_vec3* low, cairn_vec3* high) {
                                      session_of(user).meddle();
                                      *low =
                                          session_of(user).flag() ? session_of(user).point() : cairn_vec3{};
                                      *high = session_of(user).point();
                                    },
                                    [](void* user, cairn_eye /*eye*/, cairn_contour contour) {
                                      session_of(user).meddle();
                                      check_points(contour.points, contour.point_count);
                                      return session_of(user).flag();
                                    },
                                    nullptr};
  if (s.flag())
    callbacks.find_seen = [](void* user, cairn_eye /*eye*/, const cairn_shape_id** ids) {
      Session& session = session_of(user);
      session.meddle();
      session.seen = session.list(session.below(4), [&] { return session.id_from(session.shapes); });
      *ids = session.seen.data();
      return session.seen.size();
    };
  s.ok(cairn_scanner_from_callbacks(s.context, s.or_null(&callbacks), s.scanner.renewed()));
}

void create_belief(Session& s) {
  cairn_belief_options options = cairn_belief_defaults();
  options.informed = s.flag();
  options.unseen_closed = s.flag();
  options.has_radius = s.one_in(4);
  options.radius = s.number() / 16;
  cairn_world** const made = s.slot(Role::belief).renewed();
  s.ok(cairn_belief_create(s.world(Role::mesh), s.or_null(&options), made));
  if (s.scanner == nullptr) create_scanner(s);
}

void hold(Session& s) {
  cairn_holder_options options = cairn_holder_defaults();
  s.vary(options.period);
  options.user = &s;
  for (auto* callback : {&options.before_rebuild, &options.rebuilt})
    if (s.flag()) *callback = [](void* user) { session_of(user).meddle(); };
  s.ok(cairn_mesh_hold(scene_or_belief(s), s.or_null(&options)));
}

void list_obstacles(Session& s) {
  cairn_world* const world = scene_or_belief(s);
  const cairn_shape_id* ids = nullptr;
  std::size_t count = 0;
  if (s.ok(cairn_mesh_find_obstacles(world, s.point(), s.number(), s.or_null(&ids), &count)))
    require(std::is_sorted(ids, ids + count), "obstacles are listed in order");
  const cairn_vec3* points = nullptr;
  if (s.ok(cairn_mesh_get_contour(world, s.id_from(s.shapes), s.or_null(&points), &count)))
    check_points(points, count);
}

void forget(Session& s) {
  cairn_world* const world = belief(s);
  const cairn_shape_id id = s.id_from(s.shapes);
  const bool forgotten = s.ok(cairn_belief_forget(world, id));
  require(!cairn_belief_knows(world, id) || !forgotten, "what is forgotten is not known");
}

void look(Session& s) { s.ok(cairn_belief_look(belief(s), s.scanner, {s.point(), s.point()})); }
void let_time_pass(Session& s) { s.ok(cairn_mesh_update(scene_or_belief(s), s.number())); }

constexpr Call on_beliefs[] = {
    create_belief, create_scanner,
    hold,          list_obstacles,
    forget,        look,
    look,          let_time_pass,
    let_time_pass, [](Session& s) { s.ok(cairn_belief_learn(belief(s), s.id_from(s.shapes))); },
};

} // namespace

std::span<const Call> belief_calls() { return on_beliefs; }

} // namespace cairn::fuzz
