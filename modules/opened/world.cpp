module cairn.opened;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.mesh;
import cairn.navigation;
import cairn.std;
import cairn.zones;

namespace cairn {

OpenedWorld::OpenedWorld(Navigator& navigator, const std::optional<FileTraits>& traits)
    : navigator_(&navigator),
      traits_(traits.value_or(FileTraits{FileFrame::usual_for(navigator.world().kind())})) {
  const WorldKind kind = navigator.world().kind();
  if (kind == WorldKind::grid) grid_ = &static_cast<GridNavigator&>(navigator).grid();
  if (kind == WorldKind::mesh) mesh_navigator_ = &static_cast<MeshNavigator&>(navigator);
  if (mesh() != nullptr && mesh()->has_storeys()) traits_.three_dimensional = true;
  if (kind == WorldKind::graph) {
    auto& waypoints = static_cast<WaypointNavigator&>(navigator);
    graph_navigator_ = &waypoints;
    graph_ = &waypoints.graph();
  }
}

OpenedWorld::OpenedWorld(Owned<Navigator> navigator, const std::optional<FileTraits>& traits)
    : OpenedWorld(*navigator, traits) {
  own_navigator_ = std::move(navigator);
}

OpenedWorld::OpenedWorld(Owned<BorrowedNavigator> navigator)
    : navigator_(navigator.get()), graph_navigator_(navigator.get()), borrowed_graph_(&navigator->graph()) {
  own_navigator_ = std::move(navigator);
}

Result<> OpenedWorld::price_walls(const WallAvoidance& walls) {
  if (graph_ == nullptr) return invalid_argument("only a waypoint graph can be a zone");
  if (Result<> verdict = check_walls(walls); !verdict) return verdict;
  const Memory memory = navigator_->host().memory;
  if (zone_ && zone_->walls == walls) {
    zone_->surface.follow_edits(*graph_);
    return {};
  }
  if (!zone_) zone_ = make<Zone>(memory, memory);
  zone_->walls = walls;
  return zone_->surface.price_walls(*graph_, walls);
}

Question OpenedWorld::question(const End& from, const End& to) const {
  if (!traits_.zone) return {{from, to}};
  Request request = zone_->surface.request(from.point, to.point);
  if (!from.is_position()) request.start = from;
  if (!to.is_position() || to.is_rectangle()) request.goal = to;
  return {request, WaypointStyle{}};
}

Result<End> OpenedWorld::to_world(End end) const {
  if (end.is_rectangle())
    if (const Result<> verdict = navigator_->world().check_extents({.start = {}, .goal = end}); !verdict)
      return verdict.error();
  if (!end.is_position()) return end;
  if (!traits_.positioned)
    return invalid_argument("it has no coordinates; name nodes, or put a .co file beside it");
  end.point = frame().to_world(end.point);
  if (end.kind == End::Kind::near_node) return end;
  if (traits_.zone)
    return End::near_node(end.point, end.reach < infinity ? end.reach : zone_->surface.usual_reach());
  if (graph_ == nullptr || !frame().of_cells) return end;
  if (end.kind == End::Kind::near) return End::near_node(end.point, end.reach);
  const auto cell = [](double place) { return place < 0 ? std::ceil(place - 0.5) : std::floor(place + 0.5); };
  return End::near_node({cell(end.point.x), cell(end.point.y)}, 0);
}

Result<> OpenedWorld::to_world(Request& request) const {
  if (request.radius && traits_.zone)
    return invalid_argument("on a zone, radius applies only to a single path or a line of sight");
  if (Result<> verdict = navigator_->world().check_extents(request); !verdict) return verdict;
  if (request.radius && navigator_->other_radii() != nullptr)
    if (Result<> verdict = navigator_->other_radii()->check(*request.radius); !verdict) return verdict;
  for (End* end : {&request.start, &request.goal}) {
    const Result<End> placed = to_world(*end);
    if (!placed) return placed.error();
    *end = *placed;
  }
  return {};
}

void OpenedWorld::to_file(std::span<Vec3> points) const {
  if (frame().origin == Cell{}) return;
  for (Vec3& point : points) point = frame().to_file(point);
}

void OpenedWorld::to_file(Path& path) const {
  to_file(path.points);
  to_file({&path.entry, 1});
  to_file({&path.exit, 1});
}

Result<Status> OpenedWorld::find(const Question& question, Path& path, Finder* finder) const {
  Request request = question.request;
  std::optional<WaypointStyle> style = question.waypoints;
  if (style && zone_) {
    if (request.radius) style->radius = *std::exchange(request.radius, std::nullopt);
    if (const Result<> verdict = ZoneClearance::check(style->radius); !verdict) return verdict.error();
  }
  if (const Result<> placed = to_world(request); !placed) return placed.error();
  if (question.waypoints && !zone_)
    return invalid_argument("only a zone's waypoints are spaced and simplified");
  if (question.waypoints && !(question.waypoints->spacing >= 0))
    return invalid_argument("the spacing of waypoints cannot be negative");
  const Status status = style ? find_waypoints(request, *style, path, finder) : run(request, path, finder);
  // Cells answer as a grid's do, by naming the end that is blocked.
  if (status == Status::no_projection && frame().of_cells) {
    Anchor start;
    Vector<Arc> scratch(navigator_->host().memory);
    const bool start_is_free =
        has_path(navigator_->world().locate_end(request, End::Role::start, start, scratch));
    path.clear();
    return start_is_free ? Status::goal_outside : Status::start_outside;
  }
  to_file(path);
  return status;
}

Status OpenedWorld::run(const Request& request, Path& path, Finder* finder) const {
  return finder != nullptr ? finder->find(request, path) : navigator_->find(request, path);
}

Status OpenedWorld::run_with_room(const Request& request, double radius, Path& path, Finder* finder) const {
  if (radius == 0) return run(request, path, finder);
  if (finder == nullptr) navigator_->admit(request);
  return ZoneClearance(zone_->surface, radius).find(*navigator_, request, path);
}

Result<bool> OpenedWorld::line_of_sight(Vec3 from, Vec3 to, const Filter* filter, double radius) const {
  if (!zone_) return navigator_->line_of_sight(from, to, filter, radius);
  if (const Result<> verdict = ZoneClearance::check(radius); !verdict) return verdict.error();
  zone_->surface.follow_edits(*graph_);
  navigator_->prepare_for(End::Kind::near_node);
  return ZoneClearance(zone_->surface, radius).line_of_sight(*graph_, from, to);
}

Status OpenedWorld::find_waypoints(Request& request, WaypointStyle style, Path& path, Finder* finder) const {
  ZoneSurface& surface = zone_->surface;
  if (finder == nullptr) surface.follow_edits(*graph_);
  style.smoother = std::exchange(request.smoother, nullptr);
  // A short cut knows nothing of what the filter forbids.
  style.simplify = style.simplify && graph_->applying(request.filter) == nullptr;
  const Deadline deadline({request.time_limit * 1e3});
  const Status status = run_with_room(request, style.radius, path, finder);
  if (!has_path(status) || request.cost_only) return status;
  Vector<Vec3> readers_scratch(navigator_->host().memory);
  const Status written = surface.write_waypoints(
      path, style, finder == nullptr ? zone_->scratch : readers_scratch, Limits(request).aside(), deadline);
  if (written != Status::success) path.nodes.clear();
  return written == Status::success ? status : written;
}

void OpenedWorld::bake(Vector<std::uint8_t>& bytes) const {
  Vector<std::uint8_t> notes(navigator_->host().memory);
  ByteWriter writer(notes);
  if (frame() != FileFrame::usual_for(navigator_->world().kind())) frame().write(writer);
  navigator_->bake(bytes, notes);
}

} // namespace cairn
