// Agents that walk on a mesh while a page edits its obstacles.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

constexpr std::size_t max_walkers = 64;
/// An agent looks once in an update, so a long step is cut into these.
constexpr double update_seconds = 1.0 / 30;
/// How long an agent takes over a manual link, as a game's animation would.
constexpr double manual_link_seconds = 1;

/// A mesh of its own, which follows the edits of the store's world, and a crowd on it. Each agent starts out
/// knowing none of the obstacles, but a mesh with storeys takes no beliefs, so there it knows them all.
class Simulation {
public:
  Simulation(const WorldStore& store, const Snapshot& snapshot, const JsonValue& request)
      : truth_(bare_ground(store, snapshot)), scene_(*truth_), crowd_(*truth_) {
    server::check_keys(request, "a crowd", {"agents", "scanner", "from", "to", "filter"}, agent_options(),
                       Calls::mesh_agent);
    if (!has_storeys()) {
      const PluginRequest scanner(request.at({"scanner"}));
      scanner_ = accepted(store.registry().create<Scanner>(scanner.name, {}, scanner.options()));
    } else if (request.find({"scanner"})) {
      request.fail("on a mesh with storeys agents know everything, and take no scanner");
    }
    follow(snapshot);
    (void)request.at({"speed"}); // No default suits every world's units.
    AgentOptions options{.scanner = scanner_.get()};
    server::read_options(request, agent_options(), options);
    if (const std::optional<JsonValue> filter = request.find({"filter"}))
      options.filter = server::read_filter(*filter);
    const std::size_t count = request.at({"agents"}).count("agents", 1, max_walkers);
    if (request.find({"from"}) || request.find({"to"}))
      add_walker(options, request.at({"from"}).point("from"), request.at({"to"}).point("to"));
    while (walkers_.size() < count) add_walker(options, random_ground(), std::nullopt);
  }

  Response step(const Snapshot& snapshot, const JsonValue& request) {
    request.check_keys("a step", {"seconds", "watch", "polygons"});
    double left = request.at({"seconds"}).number("seconds", 0, max_step_seconds);
    const std::optional<JsonValue> watch = request.find({"watch"});
    if (watch && has_storeys()) watch->fail("on a mesh with storeys agents have no belief to watch");
    const Belief* belief =
        watch ? walkers_[watch->count("watch", 0, walkers_.size() - 1)].belief.get() : nullptr;
    const bool with_polygons = request.find_flag("polygons").value_or(false);
    follow(snapshot);
    do {
      insist(crowd_.update(std::min(left, update_seconds)));
      for (Walker& walker : walkers_) wait_at_link(walker, std::min(left, update_seconds));
      while (const std::optional<AgentEvent> event = crowd_.poll()) react(*event);
      left -= update_seconds;
    } while (left > 0);

    JsonWriter json;
    json.open('{').open("agents", '[');
    for (const Walker& walker : walkers_) write_walker(json, walker);
    json.close(']');
    if (belief != nullptr) write_belief(json, *belief, with_polygons);
    return json_response(json.close('}'));
  }

private:
  struct Walker {
    Owned<Belief> belief;
    AgentId id = 0;
    Vec3 goal;
    /// One that was given its ends goes to and fro; the others roam.
    std::optional<Vec3> home;
    std::size_t replans = 0;
    double seconds_at_link = 0;
  };

  struct Obstacle {
    SceneShape shape;
    /// A line is a wall for each stretch.
    std::vector<ShapeId> parts;
  };

  [[nodiscard]] bool has_storeys() const { return truth_->world().has_storeys(); }

  static Owned<MeshNavigator> bare_ground(const WorldStore& store, const Snapshot& snapshot) {
    if (snapshot.world().mesh() == nullptr) throw Refusal{400, "bad_request", "agents need a mesh here"};
    const Document& source = snapshot.document();
    const bool is_scene = std::holds_alternative<MeshData>(source);
    Document ground =
        snapshot.has_storeys() || is_scene ? snapshot.unbaked_document() : document_of(snapshot.world());
    auto& data = std::get<MeshData>(ground);
    data.obstacles.clear();
    data.areas.clear();
    data.links.clear();
    WorldOptions options = store.options_for(source);
    if (!is_scene) options.mesh = {}; // Finished polygons have had the radius taken off already.
    return accepted(build_mesh(store.registry(), ground, options));
  }

  /// An obstacle that has moved keeps its id, so that an agent takes it for the one that it remembers.
  void follow(const Snapshot& snapshot) {
    if (std::exchange(revision_, snapshot.revision()) == snapshot.revision()) return;
    const std::optional<Document> unbaked = snapshot.is_baked() && snapshot.has_storeys()
                                                ? std::optional(snapshot.unbaked_document())
                                                : std::nullopt;
    const auto* data = std::get_if<MeshData>(unbaked ? &*unbaked : &snapshot.document());
    if (data == nullptr) return;
    std::map<std::size_t, const SceneShape*> present;
    for (const SceneShape& shape : data->obstacles) present[shape.id] = &shape;
    for (auto& [id, obstacle] : obstacles_)
      if (!present.contains(id)) reshape(obstacle, {});
    for (const auto& [id, shape] : present) reshape(obstacles_[id], *shape);
    follow_areas_and_links(*data);
    truth_->mesh().rebuild();
  }

  /// Every belief starts over after a change of these, so they are replaced only if one of them differs.
  void follow_areas_and_links(const MeshData& data) {
    MeshData own;
    own.areas = data.areas;
    own.links = data.links;
    JsonWriter json;
    write_scene_features(json, own, has_storeys());
    std::string spelling = json.take();
    if (spelling == areas_and_links_) return;
    areas_and_links_ = std::move(spelling);
    Mesh& mesh = truth_->mesh();
    for (const ShapeId id : std::exchange(area_and_link_ids_, {})) insist(mesh.remove(id));
    for (const SceneArea& area : data.areas)
      for (const Shape& shape : area.shape.shapes())
        area_and_link_ids_.push_back(accepted(mesh.add_area(shape, area.cost, area.tags)));
    for (const auto& entry : data.links) area_and_link_ids_.push_back(accepted(mesh.add_link(entry.second)));
  }

  void reshape(Obstacle& obstacle, const SceneShape& shape) {
    if (obstacle.shape.points == shape.points && obstacle.shape.ring_sizes == shape.ring_sizes &&
        obstacle.shape.height == shape.height)
      return;
    Mesh& mesh = truth_->mesh();
    const std::vector<Shape> parts = shape.shapes();
    for (; obstacle.parts.size() > parts.size(); obstacle.parts.pop_back())
      insist(mesh.remove(obstacle.parts.back()));
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (index < obstacle.parts.size()) {
        insist(mesh.reshape(obstacle.parts[index], parts[index]));
      } else {
        obstacle.parts.push_back(accepted(mesh.add_obstacle(parts[index])));
        owners_[obstacle.parts.back()] = shape.id;
      }
    }
    obstacle.shape = shape;
  }

  Vec3 random_ground() {
    const std::optional<Vec3> point = truth_->world().random_point(++draws_);
    if (!point) throw Refusal{400, "bad_request", "there is no ground to walk on"};
    return *point;
  }

  void add_walker(AgentOptions options, Vec3 from, std::optional<Vec3> to) {
    Walker& walker = walkers_.emplace_back();
    if (!has_storeys()) walker.belief = accepted(Belief::create(scene_));
    options.belief = walker.belief.get();
    walker.id = accepted(crowd_.add(from, options));
    if (to) walker.home = from;
    send(walker, to ? *to : random_ground());
  }

  void send(Walker& walker, Vec3 place) {
    Goal goal = Goal::at(place);
    goal.snap = true;
    insist(crowd_.set_goal(walker.id, goal));
    walker.goal = place;
  }

  void wait_at_link(Walker& walker, double seconds) {
    const bool waits = accepted(crowd_.info(walker.id)).link != 0;
    walker.seconds_at_link = waits ? walker.seconds_at_link + seconds : 0;
    if (walker.seconds_at_link < manual_link_seconds) return;
    walker.seconds_at_link = 0;
    insist(crowd_.finish_link(walker.id));
  }

  void react(AgentEvent event) {
    Walker& walker = *std::ranges::find(walkers_, event.agent, &Walker::id);
    if (event.kind == AgentEvent::Kind::replanned) ++walker.replans;
    if (event.kind == AgentEvent::Kind::arrived)
      send(walker, walker.home ? std::exchange(*walker.home, walker.goal) : random_ground());
  }

  void write_walker(JsonWriter& json, const Walker& walker) {
    const AgentInfo info = accepted(crowd_.info(walker.id));
    json.open('{').member("state", agent_state_names[static_cast<std::size_t>(info.state)]);
    json.key("position").point(info.position, has_storeys()).key("heading").point(info.heading, false);
    json.key("goal").point(walker.goal, has_storeys());
    json.member("travelled", info.travelled).member("replans", walker.replans);
    insist(crowd_.path_of(walker.id, points_));
    write_points(json.key("path"), points_, has_storeys());
    json.close('}');
  }

  void write_belief(JsonWriter& json, const Belief& belief, bool with_polygons) {
    json.open("remembered", '[');
    for (const auto& [part, owner] : owners_) {
      const std::optional<Contour> contour = belief.remembered(part);
      if (!contour) continue;
      contour->write_outline(points_);
      json.open('{').member("obstacle", owner).member("current", belief.knows(part));
      write_points(json.key("outline"), points_);
      json.close('}');
    }
    json.close(']').open("polygons", '[');
    if (with_polygons)
      belief.mesh().for_each_polygon([&](std::span<const Vec3> corners) { write_points(json, corners); });
    json.close(']');
  }

  Owned<MeshNavigator> truth_;
  Scene scene_;
  Owned<Scanner> scanner_;
  std::vector<Walker> walkers_;
  Crowd crowd_;
  std::uint64_t revision_ = 0;
  /// By their ids in the document.
  std::map<std::size_t, Obstacle> obstacles_;
  /// Of every part that there has been, since an agent may remember one that is gone.
  std::map<ShapeId, std::size_t> owners_;
  std::string areas_and_links_;
  std::vector<ShapeId> area_and_link_ids_;
  std::uint64_t draws_ = 0;
  Vector<Vec3> points_;
};

using Simulations = server::Sessions<std::unique_ptr<Simulation>>;

Response start_crowd(Simulations& simulations, WorldStore& store, const Call& call) {
  return opened_session(simulations.open(
      call, std::make_unique<Simulation>(store, *store.get(call.parameter("name")), call.json().root())));
}

Response step_crowd(Simulations& simulations, WorldStore& store, const Call& call) {
  return simulations.use(call, [&](const std::unique_ptr<Simulation>& simulation) {
    return simulation->step(*store.get(call.parameter("name")), call.json().root());
  });
}

} // namespace

void add_crowd_routes(Router& router, WorldStore& store) {
  const auto crowds = std::make_shared<Simulations>("crowd");
  router.add({"POST", "/v1/worlds/{name}/crowds", Access::read,
              [crowds, &store](Call& call) { return start_crowd(*crowds, store, call); }});
  router.add({"POST", "/v1/worlds/{name}/crowds/{id}/step", Access::read,
              [crowds, &store](Call& call) { return step_crowd(*crowds, store, call); }});
  router.add({"DELETE", "/v1/worlds/{name}/crowds/{id}", Access::read,
              [crowds](Call& call) { return crowds->cancel(call); }});
}

} // namespace cairn::viewer
