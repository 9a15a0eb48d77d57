module cairn.formats;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.mesh;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;
import cairn.zones;

namespace cairn {
namespace {

MeshData polygons_of(const Mesh& mesh, const FileFrame& frame) {
  using Corner = std::pair<double, double>;
  std::set<std::pair<Corner, Corner>> walls;
  mesh.for_each_edge([&](Vec3 from, Vec3 to, bool is_wall) {
    if (is_wall) walls.insert({{from.x, from.y}, {to.x, to.y}});
  });
  MeshData data;
  data.frame = frame;
  std::map<Corner, std::uint32_t> indexes;
  mesh.for_each_polygon([&](std::span<const Vec3> corners) {
    for (std::size_t at = 0; at < corners.size(); ++at) {
      const Corner corner{corners[at].x, corners[at].y};
      const Vec3 next = corners[(at + 1) % corners.size()];
      const auto [entry, is_new] = indexes.emplace(corner, static_cast<std::uint32_t>(data.vertices.size()));
      if (is_new) data.vertices.push_back(corners[at]);
      data.corners.push_back(entry->second);
      data.walls.push_back(walls.contains({corner, {next.x, next.y}}) ? 1 : 0);
    }
    data.sizes.push_back(static_cast<std::uint32_t>(corners.size()));
  });
  return data;
}

GridData cells_of(const Grid& grid, const FileFrame& frame) {
  GridData data{static_cast<std::size_t>(grid.width()), static_cast<std::size_t>(grid.height())};
  data.frame = frame;
  data.rules = grid.rules();
  for (NodeId node = 0; node < grid.cell_count(); ++node) {
    data.blocked.push_back(grid.is_free(grid.cell_of(node)) ? 0 : 1);
    if (grid.has_costs()) data.costs.push_back(grid.cost_of(node));
    if (grid.tags_in_use() != 0) data.tags.push_back(grid.tags_of(node));
  }
  return data;
}

/// The document holds a world.
FileFrame frame_of(const Document& document) {
  if (const auto* graph = std::get_if<GraphData>(&document)) return graph->frame;
  if (const auto* grid = std::get_if<GridData>(&document)) return grid->frame;
  if (const auto* mesh = std::get_if<MeshData>(&document)) return mesh->frame;
  const BakedWorld baked = *BakedWorld::open(std::get<BakedData>(document).bytes);
  return FileFrame::read(baked.notes(), baked.kind());
}

} // namespace

Result<LoadedWorld> LoadedWorld::open(const Registry& registry, const Document& document,
                                      const WorldOptions& options) {
  Result<Owned<Navigator>> built = build_world(registry, document, options);
  if (!built) return built.error();
  LoadedWorld world;
  world.navigator_ = std::move(*built);
  world.frame_ = frame_of(document);
  if (world.mesh() != nullptr && std::holds_alternative<GridData>(document)) world.frame_.of_cells = true;
  if (const auto* data = std::get_if<GraphData>(&document)) {
    world.positioned_ = data->positioned;
    world.three_dimensional_ = data->three_dimensional;
    if (data->zone)
      if (const Result<> surveyed =
              world.zone_.emplace(options.plugins.host.memory).survey(*world.graph(), options.wall_avoidance);
          !surveyed)
        return surveyed.error();
  } else if (world.graph() != nullptr && std::holds_alternative<BakedData>(document)) {
    world.survey_positions();
  }
  return world;
}

/// A baked graph does not say what its file gave, but its nodes do.
void LoadedWorld::survey_positions() {
  positioned_ = graph()->node_count() <= 1;
  for_each_node(graph()->graph(), [&](NodeId node) {
    positioned_ = positioned_ || graph()->position(node) != Vec3{};
    three_dimensional_ = three_dimensional_ || graph()->position(node).z != 0;
  });
}

WaypointGraph* LoadedWorld::graph() const {
  return navigator_->world().kind() == WorldKind::graph
             ? &static_cast<WaypointNavigator&>(*navigator_).graph()
             : nullptr;
}

Grid* LoadedWorld::grid() const {
  return navigator_->world().kind() == WorldKind::grid ? &static_cast<GridNavigator&>(*navigator_).grid()
                                                       : nullptr;
}

Mesh* LoadedWorld::mesh() const {
  return navigator_->world().kind() == WorldKind::mesh ? &static_cast<MeshNavigator&>(*navigator_).mesh()
                                                       : nullptr;
}

LoadedWorld::Facts LoadedWorld::survey() const {
  if (WaypointGraph* world = graph())
    return {{"nodes", world->node_count()},
            {"arcs", world->arc_count()},
            {"components", world->label_components()}};
  if (Grid* world = grid()) {
    Facts facts{{"width", world->width()},
                {"height", world->height()},
                {"free_cells", world->free_count()},
                {"components", world->label_components()}};
    if (frame_.origin != Cell{})
      facts.insert(facts.end(), {{"origin_x", frame_.origin.x}, {"origin_y", frame_.origin.y}});
    return facts;
  }
  mesh()->label_components();
  return {{"polygons", mesh()->polygon_count()},
          {"area", mesh()->area()},
          {"chunks", mesh()->chunk_count()},
          {"components", mesh()->component_count()}};
}

End LoadedWorld::end_at(Vec3 point, bool snap, std::optional<double> reach) const {
  point = frame_.to_world(point);
  if (frame_.of_cells && graph() != nullptr)
    return snap ? End::near_node(point, reach.value_or(infinity))
                : End::near_node({std::round(point.x), std::round(point.y)}, 0);
  End end = snap && graph() == nullptr ? End::near(point) : End::at(point);
  end.reach = reach.value_or(infinity);
  return end;
}

Result<Request> LoadedWorld::request_for(const PathQuestion& question) const {
  for (const std::optional<double> limit : {question.reach, question.time_limit, question.waypoint_spacing})
    if (limit && !(*limit >= 0))
      return invalid_argument("a distance, a time or a spacing cannot be " + number_text(*limit));
  if (!zone_ && (question.waypoint_spacing || !question.simplify))
    return invalid_argument("only a zone's waypoints are spaced and simplified");
  Request request =
      zone_ ? zone_->request(question.from.point, question.to.point, question.reach) : Request{};
  for (const auto& [given, end] :
       {std::pair(question.from, &request.start), std::pair(question.to, &request.goal)}) {
    if (given.node) {
      if (grid() != nullptr ? *given.node >= grid()->cell_count()
                            : graph() == nullptr || !graph()->contains(*given.node))
        return invalid_argument(formatted("there is no node {}", *given.node));
      *end = End::node(*given.node);
    } else if (!positioned_) {
      return invalid_argument("it has no coordinates; name nodes, or put a .co file beside it");
    } else if (!zone_) {
      *end = end_at(given.point, question.snap, question.reach);
    }
  }
  request.smoother = zone_ ? nullptr : question.smoother;
  request.partial = question.partial;
  request.any_angle = question.any_angle;
  request.from_blocked = question.from_blocked;
  request.filter = question.filter;
  request.max_path_length = question.max_path_length.value_or(request.max_path_length);
  request.trace = question.trace;
  if (question.budget) request.budget = Budget(*question.budget);
  request.time_limit = question.time_limit.value_or(request.time_limit);
  return request;
}

Result<Status> LoadedWorld::find(const PathQuestion& question, Path& path, Finder* finder) const {
  const Result<Request> request = request_for(question);
  if (!request) return request.error();
  const auto run = [&](const Request& asked) {
    return finder != nullptr ? finder->find(asked, path) : navigator_->find(asked, path);
  };
  const Status status = run(*request);
  // Cells answer as a grid's do, by naming the end that is blocked.
  if (status == Status::no_projection && frame_.of_cells) {
    const bool start_is_free = has_path(run({request->start, request->start}));
    path.clear();
    return start_is_free ? Status::goal_outside : Status::start_outside;
  }
  if (frame_.origin != Cell{})
    for (Vec3& point : path.points) point = frame_.to_file(point);
  if (!zone_ || !has_path(status)) return status;
  Vector<Vec3> scratch;
  const Status written = zone_->write_waypoints(
      path,
      {question.waypoint_spacing.value_or(WaypointStyle{}.spacing), question.simplify, question.smoother},
      scratch);
  if (written != Status::success) path.nodes.clear();
  return written == Status::success ? status : written;
}

void LoadedWorld::bake(Vector<std::uint8_t>& bytes) const {
  Vector<std::uint8_t> notes;
  ByteWriter writer(notes);
  if (frame_ != FileFrame::usual_for(navigator_->world().kind())) frame_.write(writer);
  navigator_->bake(bytes, notes);
}

void LoadedWorld::write_path(JsonWriter& json, Status status, const Path& path,
                             std::span<const std::string> notices) const {
  json.open('{')
      .member("status", describe(status).name)
      .member("cost", has_path(status) ? path.cost : infinity);
  json.open("points", '[');
  for (const Vec3 point : path.points) json.point(point, three_dimensional_);
  json.close(']').member("expanded", path.expanded).member("length", length_along(path.points));
  json.member("approximate", path.approximate);
  if (graph() != nullptr) {
    json.open("nodes", '[');
    for (const NodeId node : path.nodes) json.value(node);
    json.close(']');
  }
  if (!notices.empty()) {
    json.open("notices", '[');
    for (const std::string& notice : notices) json.value(notice);
    json.close(']');
  }
  json.close('}');
}

Document document_of(const LoadedWorld& world) {
  if (world.mesh() != nullptr) return polygons_of(*world.mesh(), world.frame());
  if (world.grid() != nullptr) return cells_of(*world.grid(), world.frame());
  const WaypointGraph& graph = *world.graph();
  GraphData data;
  data.frame = world.frame();
  data.positioned = world.positioned();
  data.three_dimensional = world.three_dimensional();
  data.nodes.resize(graph.graph().id_limit());
  for_each_node(graph.graph(), [&](NodeId node) {
    data.nodes[node] = graph.position(node);
    for (const Arc& arc : graph.arcs_from(node))
      data.edges.push_back(
          {node, arc.target, false, arc.follows_distance ? std::nullopt : std::optional(arc.cost), arc.tags});
  });
  return data;
}

} // namespace cairn
