// What the plugins and the world hold inside, for drawing over it.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

void write_key_nodes(JsonWriter& json, const LoadedWorld& world, const JsonValue& /*request*/) {
  Vector<NodeId> nodes;
  world.navigator().search().list_key_nodes(nodes);
  json.open("nodes", '[');
  for (const NodeId node : nodes) json.value(node);
  json.close(']');
}

void write_goal_boxes(JsonWriter& json, const LoadedWorld& world, const JsonValue& request) {
  Vector<GoalBox> boxes;
  const auto node = static_cast<NodeId>(request.at({"node"}).count("node", 0, no_node - 1));
  world.navigator().search().list_goal_boxes(node, boxes);
  json.open("boxes", '[');
  for (const GoalBox& box : boxes) {
    write_flat_box(json.open('{').member("toward", box.toward).key("goals"),
                   {world.frame().to_file(box.goals.low), world.frame().to_file(box.goals.high)});
    json.close('}');
  }
  json.close(']');
}

void write_spatial_grid(JsonWriter& json, const LoadedWorld& world, const JsonValue& request) {
  if (world.graph() == nullptr) request.fail("only a graph has a spatial index");
  GraphNavigator& navigator = *world.graph_navigator();
  navigator.prepare_for(End::Kind::near);
  const SpatialIndex* index = navigator.spatial_index(Subject::edges);
  const SpatialStats stats = index != nullptr ? index->stats() : SpatialStats{};
  json.key("origin").point(stats.origin, false).member("cell_size", stats.cell_size);
  json.member("columns", stats.columns).member("rows", stats.rows).member("fullest_cell", stats.fullest_cell);
}

void write_flow(JsonWriter& json, const LoadedWorld& world, const JsonValue& request) {
  if (world.graph() == nullptr && world.grid() == nullptr)
    request.fail("a picture of a flow field needs a graph or a grid");
  constexpr std::size_t max_cells = std::size_t{2048} * 2048;
  if (world.grid() != nullptr && world.grid()->cell_count() > max_cells)
    throw Refusal{413, "too_large", "a flow field is sent for up to " + std::to_string(max_cells) + " cells"};
  const Vec3 place = world.frame().to_world(request.at({"to"}).point("to"));
  const End goal = world.graph() != nullptr ? End::near_node(place) : End::at(place);
  Question question;
  server::read_options(request, request_options(), question);
  if (const std::optional<JsonValue> filter = request.find({"filter"}))
    question.request.filter = server::read_filter(*filter);
  if (const Result<> fits = world.navigator().world().check_extents(question.request); !fits)
    request.fail(fits.error().message);
  FlowField field;
  const Status status = accepted(FloodFinder::create(world.navigator()))
                            ->find_flow(question.request, {&goal, 1}, infinity, field);
  if (!has_path(status)) throw Refusal{400, "bad_request", std::string(describe(status).text)};
  json.open("next", '[');
  for (const NodeId next : field.next) json.spelt(next == no_node ? "-1" : std::to_string(next));
  json.close(']').open("costs", '[');
  // Three decimals are enough for a picture, and halve the answer.
  for (const double cost : field.costs) json.value(cost == infinity ? -1 : std::round(cost * 1000) / 1000);
  json.close(']');
}

Response list_chunks(WorldStore& store, const Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  const Mesh* mesh = snapshot->world().mesh();
  if (mesh == nullptr) throw Refusal{400, "bad_request", "only a mesh has chunks"};
  JsonWriter json;
  json.open('{').open("chunks", '[');
  if (mesh->chunk_size() > 0)
    for (const Rect& square : mesh->revealed())
      write_flat_box(json, {mesh->lattice().to_world(square.low), mesh->lattice().to_world(square.high)});
  return json_response(json.close(']').close('}'));
}

/// A baked mesh's content is only its polygons, so nothing else would show these.
Response list_features(WorldStore& store, const Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  const Mesh* mesh = snapshot->world().mesh();
  if (mesh == nullptr) throw Refusal{400, "bad_request", "only a mesh has areas and links"};
  JsonWriter json;
  json.open('{').open("links", '[');
  for (const auto& passage : mesh->passages()) {
    json.open('{').key("from").point(mesh->point_of(passage.from), mesh->has_storeys());
    json.key("to").point(mesh->point_of(passage.to), mesh->has_storeys());
    if (passage.tags != 0) write_tags(json.key("tags"), passage.tags);
    if (passage.crossing != Crossing::walk) json.member("crossing", name_of(passage.crossing));
    json.close('}');
  }
  json.close(']').open("areas", '[');
  if (!mesh->is_uniform())
    mesh->for_each_polygon([&](std::span<const Vec3> corners) {
      Vec3 sum;
      for (const Vec3 corner : corners) sum = sum + corner;
      const std::optional<MeshPolygon> polygon = mesh->polygon_at(sum / static_cast<double>(corners.size()));
      if (!polygon || (polygon->cost == 1 && polygon->tags == 0)) return;
      json.open('{').member("cost", polygon->cost);
      if (polygon->tags != 0) write_tags(json.key("tags"), polygon->tags);
      write_points(json.open("polygon", '['), corners, mesh->has_storeys());
      json.close(']').close('}');
    });
  return json_response(json.close(']').close('}'));
}

} // namespace

void add_overlay_routes(Router& router, WorldStore& store, const std::shared_ptr<Benches>& benches) {
  const auto add = [&](const std::string& name,
                       void (*write)(JsonWriter&, const LoadedWorld&, const JsonValue&),
                       const std::vector<std::string_view>& options = {}) {
    router.add(
        {"POST", "/v1/worlds/{name}/overlays/" + name, Access::read, [benches, write, options](Call& call) {
           const JsonDocument body = call.json();
           body.root().check_keys("a request for an overlay", {"plugins", "node", "to"}, options);
           return benches->use(call, body.root(), [&](Bench& bench) {
             JsonWriter json;
             write(json.open('{'), *bench.world, body.root());
             return json_response(json.close('}'));
           });
         }});
  };
  add("key-nodes", write_key_nodes);
  add("goal-boxes", write_goal_boxes);
  add("spatial-grid", write_spatial_grid);
  add("flow", write_flow, {"size", "within", "filter"});
  router.add({"GET", "/v1/worlds/{name}/overlays/chunks", Access::read,
              [&store](Call& call) { return list_chunks(store, call); }});
  router.add({"GET", "/v1/worlds/{name}/overlays/features", Access::read,
              [&store](Call& call) { return list_features(store, call); }});
}

} // namespace cairn::viewer
