// Agents with a radius, on a grid or a mesh, which a page adds, selects and gives orders to.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

constexpr std::size_t max_troopers = 1000;
constexpr std::size_t max_radii = 8;
/// In radii for each second. The steps of an update, and so its time, grow with this.
constexpr double max_troop_speed = 100;
/// How long a `stuck` event stays on show.
constexpr double stuck_seconds = 1;

/// A crowd on a copy of the store's world.
struct Field {
  Field(const WorldStore& store, const Snapshot& snapshot)
      : revision(snapshot.revision()), world(open(store, snapshot)), crowd(world.navigator()) {}

  static LoadedWorld open(const WorldStore& store, const Snapshot& snapshot) {
    if (snapshot.world().grid() == nullptr && snapshot.world().mesh() == nullptr)
      throw Refusal{400, "bad_request", "troops need a grid or a mesh"};
    const Document& document = snapshot.document();
    return accepted(LoadedWorld::open(store.registry(), document, store.options_for(document)));
  }

  std::uint64_t revision;
  LoadedWorld world;
  Crowd crowd;
};

/// Its agents are numbered in the order that they came, and keep their numbers when the world is edited.
class Troop {
public:
  Troop(const WorldStore& store, const Snapshot& snapshot)
      : store_(store), field_(std::make_unique<Field>(store, snapshot)) {}

  Response step(const Snapshot& snapshot, const JsonValue& request) {
    request.check_keys("a step", {"seconds", "add", "order", "remove"});
    const double seconds = request.at({"seconds"}).number("seconds", 0, max_step_seconds);
    follow(snapshot);
    if (const std::optional<JsonValue> numbers = request.find({"remove"})) remove(*numbers);
    if (const std::optional<JsonValue> recruits = request.find({"add"})) add(*recruits);
    if (const std::optional<JsonValue> order = request.find({"order"})) obey(*order);
    pass(seconds);
    JsonWriter json;
    json.open('{').open("agents", '[');
    for (const auto& [number, trooper] : troopers_) write_trooper(json, number, trooper);
    return json_response(json.close(']').close('}'));
  }

private:
  struct Trooper {
    AgentId id = 0;
    /// Counting the orders from 1; 0 before its first.
    std::size_t order = 0;
    Goal goal = {};
    double stuck_for = 0;
  };

  Crowd& crowd() { return field_->crowd; }

  /// After an edit all stand where they stood, in a new copy. An order that is under way is given again.
  void follow(const Snapshot& snapshot) {
    if (snapshot.revision() == field_->revision) return;
    auto next = std::make_unique<Field>(store_, snapshot);
    std::map<std::size_t, Trooper> moved = troopers_;
    std::map<std::size_t, std::vector<AgentId>> groups;
    std::map<std::size_t, Goal> unfinished;
    for (auto& [number, trooper] : moved) {
      const AgentInfo info = accepted(crowd().info(trooper.id));
      trooper.id = accepted(next->crowd.add(info.position, accepted(crowd().options(trooper.id))));
      insist(next->crowd.face(trooper.id, info.heading));
      groups[trooper.order].push_back(trooper.id);
      if (info.state != AgentState::idle && info.state != AgentState::arrived)
        unfinished[trooper.order] = trooper.goal;
    }
    for (const auto& [order, goal] : unfinished) insist(next->crowd.set_group_goal(groups[order], goal));
    troopers_ = std::move(moved);
    field_ = std::move(next);
  }

  std::set<std::size_t> known_numbers(const JsonValue& list) const {
    std::set<std::size_t> numbers;
    for (const JsonValue& item : list.items("agents")) {
      const std::size_t number = item.count("an agent", 0, no_node);
      if (!troopers_.contains(number)) item.fail("there is no agent " + std::to_string(number));
      numbers.insert(number);
    }
    return numbers;
  }

  void remove(const JsonValue& list) {
    for (const std::size_t number : known_numbers(list)) {
      insist(crowd().remove(troopers_[number].id));
      troopers_.erase(number);
    }
  }

  /// As many as there is room for, ring by ring round the point.
  void add(const JsonValue& recruits) {
    recruits.check_keys("an addition", {"at", "count", "radii", "speed"});
    const Vec3 centre = field_->world.frame().to_world(recruits.at({"at"}).point("at"));
    const std::size_t count = recruits.at({"count"}).count("count", 1, max_troopers);
    std::vector<double> radii;
    for (const JsonValue& radius : recruits.at({"radii"}).items("radii"))
      radii.push_back(radius.number("a radius"));
    std::vector<double> sorted = radii;
    std::ranges::sort(sorted);
    if (radii.empty() || radii.size() > max_radii || !(sorted.front() > 0))
      recruits.fail("radii must be from 1 to " + std::to_string(max_radii) + " numbers above 0");
    const double speed = recruits.at({"speed"}).number("speed", 0, max_troop_speed * sorted.front());

    constexpr double pitch_in_radii = 2.3;
    constexpr int most_rings = 64;
    const double pitch = pitch_in_radii * sorted.back();
    const std::size_t wanted = std::min(troopers_.size() + count, max_troopers);
    for (int ring = 0; ring < most_rings && troopers_.size() < wanted; ++ring) {
      for (const Vec3 offset : square_ring(ring)) {
        const std::optional<Vec3> place = place_beside(centre, offset * pitch);
        const double radius = radii[recruited_ % radii.size()];
        if (troopers_.size() == wanted || !place || !has_room(*place, radius)) continue;
        const AgentId id = accepted(crowd().add(*place, {.speed = speed, .radius = radius}));
        troopers_[recruited_++] = {id};
        largest_radius_ = std::max(largest_radius_, radius);
      }
    }
  }

  static std::vector<Vec3> square_ring(int ring) {
    std::vector<Vec3> points;
    for (int y = -ring; y <= ring; ++y)
      for (int x = -ring; x <= ring; x += y == -ring || y == ring ? 1 : 2 * ring)
        points.push_back({static_cast<double>(x), static_cast<double>(y)});
    return points;
  }

  /// Among storeys, on the centre's own floor as that rises and falls, and not inside a hollow solid.
  [[nodiscard]] std::optional<Vec3> place_beside(Vec3 centre, Vec3 offset) const {
    const Mesh* mesh = field_->world.mesh();
    if (mesh == nullptr || !mesh->has_storeys()) return centre + offset;
    const std::optional<Vec3> start = mesh->nearest_point(centre, mesh->headroom());
    const std::optional<RayHit> way = start ? mesh->raycast(*start, centre + offset) : std::nullopt;
    if (!way) return std::nullopt;
    if (!way->blocked) return way->point;
    const Vec3 beyond = mesh->on_floor({centre.x + offset.x, centre.y + offset.y, way->point.z});
    return mesh->is_reachable(*start, beyond) ? std::optional(beyond) : std::nullopt;
  }

  bool has_room(Vec3 place, double radius) {
    for (const Vec3 corner : square_ring(1))
      if (!field_->world.navigator().line_of_sight(place, place + corner * radius)) return false;
    insist(crowd().find_near(place, radius + largest_radius_, neighbours_));
    return std::all_of(neighbours_.begin(), neighbours_.end(), [&](AgentId other) {
      return distance(place, accepted(crowd().info(other)).position) >=
             radius + accepted(crowd().options(other)).radius;
    });
  }

  void obey(const JsonValue& order) {
    order.check_keys("an order", {"agents", "to"});
    Goal goal = Goal::at(field_->world.frame().to_world(order.at({"to"}).point("to")));
    goal.snap = true;
    ++orders_;
    std::vector<AgentId> ids;
    for (const std::size_t number : known_numbers(order.at({"agents"}))) {
      Trooper& trooper = troopers_[number];
      trooper = {trooper.id, orders_, goal};
      ids.push_back(trooper.id);
    }
    insist(crowd().set_group_goal(ids, goal));
  }

  void pass(double seconds) {
    insist(crowd().update(seconds));
    std::set<AgentId> stuck;
    while (const std::optional<AgentEvent> event = crowd().poll())
      if (event->kind == AgentEvent::Kind::stuck) stuck.insert(event->agent);
    for (auto& [number, trooper] : troopers_) {
      trooper.stuck_for = stuck.contains(trooper.id) ? stuck_seconds : trooper.stuck_for - seconds;
      if (accepted(crowd().info(trooper.id)).link != 0) insist(crowd().finish_link(trooper.id));
    }
  }

  void write_trooper(JsonWriter& json, std::size_t number, const Trooper& trooper) {
    const AgentInfo info = accepted(crowd().info(trooper.id));
    json.open('{').member("id", number).member("radius", accepted(crowd().options(trooper.id)).radius);
    json.member("state", agent_state_names[static_cast<std::size_t>(info.state)]);
    json.key("position")
        .point(field_->world.frame().to_file(info.position), field_->world.three_dimensional());
    json.key("heading").point(info.heading, false).member("stuck", trooper.stuck_for > 0).close('}');
  }

  const WorldStore& store_;
  std::unique_ptr<Field> field_;
  std::map<std::size_t, Trooper> troopers_;
  std::size_t recruited_ = 0;
  std::size_t orders_ = 0;
  double largest_radius_ = 0;
  Vector<AgentId> neighbours_;
};

} // namespace

void add_troop_routes(Router& router, WorldStore& store) {
  const auto troops = std::make_shared<server::Sessions<std::unique_ptr<Troop>>>("troop");
  router.add({"POST", "/v1/worlds/{name}/troops", Access::read, [troops, &store](Call& call) {
                call.json().root().check_keys("a troop", {});
                return opened_session(
                    troops->open(call, std::make_unique<Troop>(store, *store.get(call.parameter("name")))));
              }});
  router.add({"POST", "/v1/worlds/{name}/troops/{id}/step", Access::read, [troops, &store](Call& call) {
                return troops->use(call, [&](const std::unique_ptr<Troop>& troop) {
                  return troop->step(*store.get(call.parameter("name")), call.json().root());
                });
              }});
  router.add({"DELETE", "/v1/worlds/{name}/troops/{id}", Access::read,
              [troops](Call& call) { return troops->cancel(call); }});
}

} // namespace cairn::viewer
