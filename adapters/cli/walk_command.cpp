// `cairn walk`.

import cairn;
import cairn.formats;
import cairn.formats.opening;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;

namespace cairn::tool {
namespace {

/// One agent in a world that stands still.
class Walk {
public:
  Walk(const Registry& registry, const ToolWorld& world, const Arguments& arguments)
      : world_(world), crowd_(world.navigator()) {
    AgentOptions options = arguments.agent.over({});
    speed = options.speed;
    if (!(speed > 0 && in_range(speed))) throw BadInput{"--speed must be a positive number"};
    const PluginArgument smoothing(arguments.smoothing);
    if (!smoothing.name.empty())
      smoother_ = value_of(world.navigator().make_smoother(smoothing.name, smoothing.options()));
    if (arguments.sight) limit_sight(registry, *arguments.sight, arguments.cone);
    require(crowd_.set_budget({}));
    Vec3 from = parse_point(arguments.from.point, "from");
    Vec3 to = parse_point(arguments.to.point, "to");
    const Status ends = settle_on_cells(from, to, arguments);
    trail.push_back(world.frame().to_world(from));
    options.speed = 1;
    options.filter = filter_for(arguments);
    options.smoother = smoother_.get();
    options.belief = belief_.get();
    options.scanner = scanner_.get();
    agent_ = value_of(crowd_.add(trail.front(), options));
    Goal goal = Goal::at(world.frame().to_world(to));
    goal.snap = arguments.snap;
    goal.within = arguments.within;
    goal.width = arguments.width;
    goal.height = arguments.height;
    const Filter unit = options.filter.with_size(options.size);
    start_is_blocked =
        ends == Status::start_outside ||
        !(goal.snap || world.navigator().line_of_sight(trail.front(), trail.front(),
                                                       world.navigator().world().applying(unit)));
    if (!start_is_blocked && ends != Status::goal_outside) require(crowd_.set_goal(agent_, goal));
  }

  /// It turns to each leg and looks before it steps, so it meets nothing that it has not seen.
  void run() {
    for (std::size_t steps = 0; info().state == AgentState::planning || info().state == AgentState::walking;
         ++steps) {
      if (steps == max_steps) throw BadInput{"--sight is too short for so long a walk"};
      require(crowd_.path_of(agent_, points_));
      const Vec3 leg = points_.size() > 1 ? points_[1] - points_[0] : Vec3{};
      (void)crowd_.face(agent_, leg);
      if (advance(0) || points_.empty()) continue;
      // A leg that is too short to measure must still be passed.
      advance(belief_ ? std::clamp(length(leg), stride_ / 1024, stride_) : info().distance_left + 1);
    }
  }

  [[nodiscard]] AgentInfo info() const { return value_of(crowd_.info(agent_)); }

  void draw(Picture& picture) {
    if (belief_)
      for (const Contour& contour : scene_->obstacles_within({}, infinity)) {
        contour.write_outline(points_);
        picture.draw_obstacle(points_, belief_->knows(contour.id()));
      }
    picture.draw_path(trail);
  }

  std::vector<Vec3> trail;
  double speed = 1;
  std::size_t replans = 0;
  bool start_is_blocked = false;

private:
  static constexpr std::size_t max_steps = 10'000'000;
  static constexpr double steps_per_sight = 32;

  /// On a graph of cells, an agent would take a wall for the nearest edge.
  Status settle_on_cells(Vec3& from, Vec3& to, const Arguments& arguments) const {
    if (world_.graph() == nullptr || !world_.frame().of_cells) return Status::success;
    const Request request{world_.end_at(from, arguments.snap), world_.end_at(to, arguments.snap)};
    Vector<Arc> scratch;
    Anchor start;
    Anchor goal;
    const World& world = world_.navigator().world();
    if (!has_path(world.locate_end(request, End::Role::start, start, scratch))) return Status::start_outside;
    from = world_.frame().to_file(start.point);
    if (arguments.within) return Status::success;
    if (!has_path(world.locate_end(request, End::Role::goal, goal, scratch))) return Status::goal_outside;
    to = world_.frame().to_file(goal.point);
    return Status::success;
  }

  void limit_sight(const Registry& registry, double range, std::optional<double> cone) {
    if (world_.mesh() == nullptr) world_.fail("--sight applies only to meshes");
    const double clearance = range - world_.mesh()->settings().radius;
    if (!(clearance > 0 && in_range(clearance)))
      throw BadInput{"--sight must be finite, and greater than the radius"};
    stride_ = clearance / steps_per_sight;
    scanner_ = value_of(cone ? registry.create<Scanner>("cone", {}, {{"range", range}, {"angle", *cone}})
                             : registry.create<Scanner>("radius", {}, {{"range", range}}));
    belief_ = value_of(Belief::create(scene_.emplace(*world_.mesh_navigator())));
  }

  /// The agent's speed is 1, and a manual link takes no time. Returns whether it replanned.
  bool advance(double length) {
    require(crowd_.update(length));
    Vector<Vec3> stride;
    require(crowd_.stride_of(agent_, stride));
    for (const Vec3 point : stride) extend_trail(point);
    if (info().link != 0) {
      require(crowd_.finish_link(agent_));
      extend_trail(info().position);
    }
    const std::size_t before = replans;
    while (const std::optional<AgentEvent> event = crowd_.poll())
      replans += event->kind == AgentEvent::Kind::replanned;
    return replans > before;
  }

  /// A point at which it went straight on is no corner.
  void extend_trail(Vec3 point) {
    if (point == trail.back()) return;
    if (trail.size() > 1) {
      const Vec3 before = trail[trail.size() - 2];
      const Vec3 foot = mix(before, point, nearest_fraction(before, point, trail.back()));
      if (distance(foot, trail.back()) <= 1e-12 * (length(before) + length(point))) trail.pop_back();
    }
    trail.push_back(point);
  }

  const ToolWorld& world_;
  Owned<Smoother> smoother_;
  Owned<Scanner> scanner_;
  std::optional<Scene> scene_;
  Owned<Belief> belief_;
  Crowd crowd_;
  AgentId agent_ = 0;
  double stride_ = 0;
  Vector<Vec3> points_;
};

} // namespace

ExitStatus walk_scene(const Registry& registry, const Arguments& arguments) {
  const Document document = read_world(registry, arguments);
  const ToolWorld world(registry, document, arguments);
  world.require_positions("a walk");
  Walk walk(registry, world, arguments);
  walk.run();
  if (!arguments.svg.empty()) {
    Picture picture(world, walk.trail);
    walk.draw(picture);
    picture.save(arguments.svg);
  }

  for (Vec3& point : walk.trail) point = world.frame().to_file(point);
  const AgentInfo agent = walk.info();
  const bool arrived = agent.state == AgentState::arrived;
  const double seconds = agent.travelled / walk.speed;
  if (arguments.json) {
    JsonWriter json;
    json.open('{')
        .member("arrived", arrived)
        .member("travelled", agent.travelled)
        .member("replans", walk.replans);
    json.open("trail", '[');
    for (const Vec3 point : walk.trail) json.point(point, world.three_dimensional());
    std::cout << json.close(']').member("seconds", seconds).close('}').take() << '\n';
  } else {
    const char* outcome = walk.start_is_blocked ? "The start is blocked" : "The goal cannot be reached";
    std::cout << formatted("{}: travelled {} in {} seconds, with {} replans\n", arrived ? "Arrived" : outcome,
                           number_text(agent.travelled), number_text(seconds), walk.replans);
    for (const Vec3 point : walk.trail) std::cout << world.point_text(point) << '\n';
  }
  return arrived ? exit_success : exit_no_path;
}

} // namespace cairn::tool
