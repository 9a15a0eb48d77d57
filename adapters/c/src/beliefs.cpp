#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

class CallbackScanner final : public Scanner {
public:
  CallbackScanner(const cairn_scanner_callbacks& host, Memory memory) : host_(host), memory_(memory) {}

  [[nodiscard]] Box region(Scene& scene, const Eye& eye) const override {
    cairn_vec3 low = to_c(Box().low);
    cairn_vec3 high = to_c(Box().high);
    host_.region(host_.user, eye_to_c(scene, eye), &low, &high);
    return {frame_of(scene).to_world(from_c(low)), frame_of(scene).to_world(from_c(high))};
  }

  [[nodiscard]] bool is_visible(Scene& scene, const Eye& eye, const Contour& contour) const override {
    Vector<Vec3> points(memory_); // Its own, since the callback may use this scanner again.
    contour.write_outline(points);
    for (Vec3& point : points) point = frame_of(scene).to_file(point);
    return host_.is_visible(host_.user, eye_to_c(scene, eye), {contour.id(), to_c(points), points.size()});
  }

  void find_seen(Scene& scene, const Eye& eye, std::span<const Contour> news,
                 Vector<ShapeId>& seen) const override {
    if (host_.find_seen == nullptr) return Scanner::find_seen(scene, eye, news, seen);
    const cairn_shape_id* ids = nullptr;
    const std::size_t count = host_.find_seen(host_.user, eye_to_c(scene, eye), &ids);
    if (ids != nullptr) seen.insert(seen.end(), ids, ids + count);
  }

private:
  static const FileFrame& frame_of(const Scene& scene) {
    return static_cast<const FramedScene&>(scene).frame;
  }
  static cairn_eye eye_to_c(const Scene& scene, const Eye& eye) {
    return {to_c(frame_of(scene).to_file(eye.position)), to_c(eye.heading)};
  }

  cairn_scanner_callbacks host_;
  Memory memory_;
};

template <class Call>
cairn_status on_scene(cairn_world* world, Call call) {
  const Hold<cairn_world> held(world);
  return on_part(world, &OpenedWorld::mesh_navigator, "a mesh",
                 [&](MeshNavigator& /*navigator*/) -> Result<> {
                   if (world->belief() != nullptr)
                     return invalid_argument("this call needs the scene's mesh, not a belief");
                   return call(scene_of(*world));
                 });
}

template <class Call>
cairn_status on_belief(cairn_world* world, Call call) {
  if (world == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  if (world->belief() == nullptr) return world->context.refuse("this call needs a belief");
  const Hold<cairn_world> held(world);
  const Result<> alive = check_alive(*world);
  return world->context.report(alive ? call(*world->belief()) : alive);
}

bool is_belief(const cairn_world* world) { return world != nullptr && world->belief() != nullptr; }

} // namespace

Scene& cairn::c::scene_of(cairn_world& mesh) {
  if (!mesh.knowledge.scene) mesh.knowledge.scene = make<FramedScene>(mesh.context.host.memory, mesh.opened);
  return *mesh.knowledge.scene;
}

cairn_world* cairn::c::new_belief_handle(cairn_world& scene, Owned<Belief> belief) {
  auto* handle = new_handle<cairn_world>(scene.context, nullptr,
                                         OpenedWorld(belief->navigator(), scene.opened.traits()));
  handle->knowledge.truth = &scene;
  handle->knowledge.belief = std::move(belief);
  return handle;
}

cairn_status cairn_mesh_find_obstacles(cairn_world* world, cairn_vec3 point, double radius,
                                       const cairn_shape_id** ids, size_t* count) {
  if (ids == nullptr || count == nullptr) return refuse_null(world);
  *count = 0;
  const auto list = [&](std::span<const Contour> contours) -> Result<> {
    if (!(radius >= 0)) return invalid_argument("the radius must not be negative");
    world->results.shape_ids.clear();
    for (const Contour& contour : contours) world->results.shape_ids.push_back(contour.id());
    *ids = world->results.shape_ids.data();
    *count = world->results.shape_ids.size();
    return check_position(from_c(point));
  };
  if (is_belief(world))
    return on_belief(world, [&](Belief& belief) {
      return list(belief.remembered_within(to_world(*world, point), radius));
    });
  return on_scene(
      world, [&](Scene& scene) { return list(scene.obstacles_within(to_world(*world, point), radius)); });
}

cairn_status cairn_mesh_get_contour(cairn_world* world, cairn_shape_id id, const cairn_vec3** points,
                                    size_t* count) {
  if (points == nullptr || count == nullptr) return refuse_null(world);
  *count = 0;
  return on_part(world, &OpenedWorld::mesh_navigator, "a mesh", [&](const MeshNavigator& navigator) {
    std::optional<Contour> contour;
    if (world->belief() != nullptr)
      contour = world->belief()->remembered(id);
    else if (const Mesh::Obstacle& obstacle = navigator.world().obstacle(id))
      contour.emplace(*obstacle, navigator.world().lattice());
    world->results.points.clear();
    if (contour) contour->write_outline(world->results.points);
    world->opened.to_file(world->results.points);
    *points = to_c(world->results.points);
    *count = world->results.points.size();
    return Result<>();
  });
}

cairn_holder_options cairn_holder_defaults() { return {}; }

cairn_status cairn_mesh_hold(cairn_world* world, const cairn_holder_options* options) {
  if (options == nullptr) return refuse_null(world);
  const auto hold = [&](auto& owner) {
    Result<> verdict = owner.holder().set_period(options->period);
    if (verdict) world->knowledge.listener.options = *options;
    owner.holder().listen(&world->knowledge.listener);
    return verdict;
  };
  return is_belief(world) ? on_belief(world, hold) : on_scene(world, hold);
}

cairn_status cairn_mesh_update(cairn_world* world, double seconds) {
  if (is_belief(world)) return on_belief(world, [&](Belief& belief) { return belief.update(seconds); });
  return on_scene(world, [&](Scene& scene) { return scene.holder().update(seconds); });
}

cairn_status cairn_scanner_create(cairn_context* context, const char* name, const cairn_option* options,
                                  size_t option_count, cairn_scanner** scanner) {
  return create_plugin<Scanner>(context, name, options, option_count, scanner);
}

cairn_status cairn_scanner_from_callbacks(cairn_context* context, const cairn_scanner_callbacks* callbacks,
                                          cairn_scanner** scanner) {
  if (context == nullptr || scanner == nullptr || callbacks == nullptr || callbacks->region == nullptr ||
      callbacks->is_visible == nullptr)
    return refuse_null(context);
  const Memory memory = context->host.memory;
  *scanner = new_handle<cairn_scanner>(*context, make<CallbackScanner>(memory, *callbacks, memory));
  return CAIRN_SUCCESS;
}

void cairn_scanner_destroy(cairn_scanner* scanner) { delete_handle(scanner); }

cairn_belief_options cairn_belief_defaults() { return {}; }

cairn_status cairn_belief_create(cairn_world* scene, const cairn_belief_options* options,
                                 cairn_world** belief) {
  if (belief == nullptr) return refuse_null(scene);
  *belief = nullptr;
  const cairn_belief_options given = options != nullptr ? *options : cairn_belief_defaults();
  return on_scene(scene, [&](Scene& truth) -> Result<> {
    Result<Owned<Belief>> created =
        Belief::create(truth, {given.informed, given.unseen_closed,
                               given.has_radius ? std::optional(given.radius) : std::nullopt});
    if (!created) return created.error();
    *belief = new_belief_handle(*scene, std::move(*created));
    return {};
  });
}

cairn_status cairn_belief_adopt(cairn_world* belief) {
  return on_belief(belief, [&](Belief& /*own*/) -> Result<> {
    if (!std::exchange(belief->knowledge.adoptable, false))
      return invalid_argument("this belief is yours already");
    ++belief->holders;
    return {};
  });
}

cairn_status cairn_belief_learn(cairn_world* belief, cairn_shape_id id) {
  return on_belief(belief, [&](Belief& own) { return own.learn(id); });
}

cairn_status cairn_belief_forget(cairn_world* belief, cairn_shape_id id) {
  return on_belief(belief, [&](Belief& own) { return own.forget(id); });
}

cairn_status cairn_belief_look(cairn_world* belief, cairn_scanner* scanner, cairn_eye eye) {
  if (scanner == nullptr) return refuse_null(belief);
  const Hold<cairn_scanner> held(scanner);
  return on_belief(belief, [&](Belief& own) {
    return own.look(*scanner->scanner, {to_world(*belief, eye.position), from_c(eye.heading)});
  });
}

bool cairn_belief_knows(const cairn_world* belief, cairn_shape_id id) {
  return is_belief(belief) && belief->belief()->knows(id);
}
