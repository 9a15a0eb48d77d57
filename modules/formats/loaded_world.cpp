module cairn.formats;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.mesh;
import cairn.navigation;
import cairn.opened;
import cairn.registry;
import cairn.std.hosted;
import cairn.zones;

namespace cairn {
namespace {

MeshData polygons_of(const Mesh& mesh, const FileFrame& frame) {
  if (mesh.has_storeys()) throw ReadError{no_json_for_storeys};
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
  grid.links().for_each([&](LinkId id, const GridLink& link) { data.links.emplace(id, link); });
  return data;
}

/// On a graph that is not of cells, `End::at` snaps already, and prefers a node that stands there.
bool takes_snap(const OpenedWorld& world) { return world.graph() == nullptr || world.frame().of_cells; }

/// The document holds a world that is not baked.
FileTraits traits_of(const Document& document, WorldKind made) {
  if (const auto* graph = std::get_if<GraphData>(&document))
    return {graph->frame, graph->positioned, graph->three_dimensional, graph->zone};
  if (const auto* mesh = std::get_if<MeshData>(&document)) return {mesh->frame};
  if (std::holds_alternative<LevelData>(document)) return {MeshData{}.frame};
  FileFrame frame = std::get<GridData>(document).frame;
  frame.of_cells = frame.of_cells || made == WorldKind::mesh;
  return {frame};
}

Result<LoadedWorld> open_baked(const Registry& registry, const BakedData& data, const WorldOptions& options) {
  const Result<BakedWorld> baked = BakedWorld::open(data.bytes);
  if (!baked) return baked.error();
  Result<Owned<Navigator>> built = build_baked(registry, *baked, options);
  if (!built) return built.error();
  FileTraits traits{FileFrame::read(baked->notes(), baked->kind())};
  // A baked graph does not say what its file gave, but its nodes do.
  if (const WaypointGraph* graph = OpenedWorld(**built).graph()) {
    traits.positioned = graph->node_count() <= 1;
    for_each_node(graph->graph(), [&](NodeId node) {
      traits.positioned = traits.positioned || graph->position(node) != Vec3{};
      traits.three_dimensional = traits.three_dimensional || graph->position(node).z != 0;
    });
  }
  return LoadedWorld(std::move(*built), traits);
}

} // namespace

Result<LoadedWorld> LoadedWorld::open(const Registry& registry, const Document& document,
                                      const WorldOptions& options) {
  if (const auto* baked = std::get_if<BakedData>(&document)) return open_baked(registry, *baked, options);
  std::vector<ShapeId> links;
  WorldOptions noting = options;
  noting.link_ids = &links;
  Result<Owned<Navigator>> built = build_world(registry, document, noting);
  if (!built) return built.error();
  const FileTraits traits = traits_of(document, (*built)->world().kind());
  LoadedWorld world(std::move(*built), traits);
  if (const auto* scene = std::get_if<MeshData>(&document))
    for (auto link = links.begin(); const auto& entry : scene->links) world.name_link(*link++, entry.first);
  if (options.link_ids != nullptr)
    options.link_ids->insert(options.link_ids->end(), links.begin(), links.end());
  if (traits.zone)
    if (const Result<> priced = world.price_walls(options.wall_avoidance); !priced) return priced.error();
  return world;
}

LinkId LoadedWorld::link_in_file(LinkId link) const {
  const auto named = links_in_file_.find(link);
  return named != links_in_file_.end() ? named->second : link;
}

void LoadedWorld::name_link(LinkId link, std::optional<LinkId> in_file) {
  if (in_file)
    links_in_file_[link] = *in_file;
  else
    links_in_file_.erase(link);
}

LoadedWorld::Facts LoadedWorld::measure() const {
  if (WaypointGraph* world = graph())
    return {{"nodes", world->node_count()},
            {"arcs", world->arc_count()},
            {"components", world->label_components()}};
  if (Grid* world = grid()) {
    Facts facts{{"width", world->width()},
                {"height", world->height()},
                {"free_cells", world->free_count()},
                {"components", world->label_components()}};
    if (!world->links().empty()) facts.emplace_back("links", world->links().size());
    if (frame().origin != Cell{})
      facts.insert(facts.end(), {{"origin_x", frame().origin.x}, {"origin_y", frame().origin.y}});
    return facts;
  }
  mesh()->label_components();
  return {{"polygons", mesh()->polygon_count()},
          {"area", mesh()->area()},
          {"chunks", mesh()->chunk_count()},
          {"components", mesh()->component_count()}};
}

End LoadedWorld::end_at(Vec3 point, bool snap, std::optional<double> reach) const {
  End end = snap && takes_snap(*this) ? End::near(point) : End::at(point);
  end.reach = reach.value_or(infinity);
  if (positioned() && !traits().zone) return *to_world(end);
  // A zone's own ends are nodes, but this one may lie on an edge.
  end.point = frame().to_world(point);
  return end;
}

Result<Status> LoadedWorld::answer(Question question, Path& path, Finder* finder) const {
  for (End* end : {&question.request.start, &question.request.goal}) {
    if (end->kind == End::Kind::node &&
        (grid() != nullptr ? end->id >= grid()->cell_count()
                           : graph() == nullptr || !graph()->contains(end->id)))
      return invalid_argument(formatted("there is no node {}", end->id));
    if (end->kind == End::Kind::near && !takes_snap(*this)) end->kind = End::Kind::at;
  }
  return OpenedWorld::find(question, path, finder);
}

Result<Status> LoadedWorld::find(const PathQuestion& given, Path& path, Finder* finder) const {
  const auto end_for = [](const PathEnd& end) {
    return end.node ? End::node(*end.node) : End::at(end.point);
  };
  Question asked = question(end_for(given.from), end_for(given.to));
  const std::array<std::pair<std::string_view, std::optional<double>>, 8> values{
      {{"snap", given.snap},
       {"partial", given.partial},
       {"any_angle", given.any_angle},
       {"from_blocked", given.from_blocked},
       {"reach", given.reach},
       {"time_limit", given.time_limit},
       {"simplify", given.simplify},
       {"waypoint_spacing", given.waypoint_spacing}}};
  for (const auto& [name, value] : values)
    if (value) {
      const CallOption<Question>& option = *option_named(request_options(), name);
      if (const Result<> fits = option.check(*value); !fits) return fits.error();
      option.store(asked, *value);
    }
  Request& request = asked.request;
  request.smoother = given.smoother;
  request.filter = given.filter;
  request.trace = given.trace;
  request.max_path_length = given.max_path_length.value_or(request.max_path_length);
  if (given.budget) request.budget = Budget(*given.budget);
  return answer(asked, path, finder);
}

void LoadedWorld::write_path(JsonWriter& json, Status status, const Path& path,
                             std::span<const std::string> notices) const {
  json.open('{')
      .member("status", describe(status).name)
      .member("cost", has_path(status) ? path.cost : infinity);
  json.open("points", '[');
  for (const Vec3 point : path.points) json.point(point, three_dimensional());
  json.close(']').member("expanded", path.expanded).member("length", length_along(path.points));
  json.member("approximate", path.approximate);
  if (graph() != nullptr) {
    json.open("nodes", '[');
    for (const NodeId node : path.nodes) json.value(node);
    json.close(']');
  } else {
    json.open("links", '[');
    for (const PathLink& link : path.links)
      json.open('{').member("index", link.index).member("id", link_in_file(link.id)).close('}');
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
