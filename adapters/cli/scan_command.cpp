// `cairn scan`.

import cairn;
import cairn.formats;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.progress;

namespace cairn::tool {
namespace {

ScanSettings settings_for(const ScanArguments& given, const LevelData& level) {
  ScanSettings settings = settings_for_level(level.corners, given.settings);
  if (!given.origin.empty()) {
    // A size that is not given still reaches the far side of the level.
    const Vec3 origin = parse_point(given.origin, "origin");
    settings.width += 2 * std::abs(origin.x - settings.origin.x);
    settings.length += 2 * std::abs(origin.y - settings.origin.y);
    settings.height += 2 * std::abs(origin.z - settings.origin.z);
    settings.origin = origin;
  }
  settings.width = given.width.value_or(settings.width);
  settings.length = given.length.value_or(settings.length);
  settings.height = given.height.value_or(settings.height);
  return settings;
}

/// Drops the edges that have no room for the radius, and the nodes that are left without any.
void keep_clear_of_walls(GraphData& zone, const Registry& registry, const ZoneScan& scan, double radius) {
  const Owned<WaypointNavigator> navigator = value_of(WaypointNavigator::create(registry));
  require(scan.add_to(navigator->graph()));
  ZoneSurface surface;
  require(surface.price_walls(navigator->graph(), {.penalty = 1, .distance = 0}));
  const ZoneClearance room(surface, radius);
  std::erase_if(zone.edges, [&](const Edge& edge) { return !room.has_room_between(edge.from, edge.to); });

  std::vector<NodeId> new_ids(zone.nodes.size(), no_node);
  for (const Edge& edge : zone.edges) new_ids[edge.from] = new_ids[edge.to] = 0;
  NodeId kept = 0;
  for (std::size_t node = 0; node < new_ids.size(); ++node) {
    if (new_ids[node] == no_node) continue;
    zone.nodes[kept] = zone.nodes[node];
    zone.grid_positions[kept] = zone.grid_positions[node];
    new_ids[node] = kept++;
  }
  zone.nodes.resize(kept);
  zone.grid_positions.resize(kept);
  for (Edge& edge : zone.edges) edge = {new_ids[edge.from], new_ids[edge.to]};
}

} // namespace

ExitStatus scan_level(const Registry& registry, const Arguments& arguments) {
  const auto refusal = [&](const std::string& cause) {
    return BadInput{arguments.world.string() + ": " + cause};
  };
  if (lower_case(arguments.output.extension().string()) != ".json")
    throw BadInput{arguments.output.string() + ": a zone's name must end in .json"};
  require(ZoneClearance::check(arguments.scan.radius));
  Document document = read_file(registry, arguments.world, arguments);
  auto* level = std::get_if<LevelData>(&document);
  if (level == nullptr) throw refusal("it holds no level to scan; that is an .obj file");
  const bool z_up = lower_case(arguments.scan.up) == "z";
  if (!z_up) level->turn_z_up();

  const Stopwatch watch;
  const Result<Owned<Raycaster>> raycaster = make_level_raycaster(level->corners);
  if (!raycaster) throw refusal(raycaster.error().message);
  ScanSettings settings = settings_for(arguments.scan, *level);
  settings.max_nodes = scanned_nodes_within(
      SourceFile(arguments.world).for_reader({}, arguments.opening.world.max_world_memory).memory_limit());
  const Owned<ZoneScan> scan = value_of(ZoneScan::create(settings));
  for (Progress progress("Scanning"); !scan->finished(); progress.show(scan->progress())) {
    const Result<bool> step = scan->step(**raycaster, Budget(50'000));
    if (!step && step.error().status == Status::nodes_full)
      throw refusal(step.error().message + "; widen --spacing, or raise --max-world-memory");
    value_of(step);
  }
  const double seconds = watch.seconds();
  if (scan->nodes().empty())
    throw refusal("the scan found no ground to walk on; check --up, --spacing and the box that is scanned");

  GraphData zone = zone_of_scan(*scan);
  if (arguments.scan.radius > 0) keep_clear_of_walls(zone, registry, *scan, arguments.scan.radius);
  const std::size_t nodes = zone.nodes.size();
  const std::size_t links = zone.edges.size();
  if (nodes == 0) throw refusal("no ground has room for that --radius; try a finer --spacing");
  zone.level = {arguments.world.filename().string(), z_up};
  const std::string text = write_json_world(std::move(zone));
  std::filesystem::path file = arguments.output;
  if (arguments.scan.timestamp)
    file = value_of(save_with_timestamp(file, bytes_of(text)));
  else
    require(save_atomically(file, bytes_of(text)));

  JsonWriter json;
  json.open('{').member("file", file.string()).member("nodes", nodes);
  json.member("links", links).member("rays", scan->rays_cast()).member("scan_seconds", seconds);
  std::cout << (arguments.json
                    ? json.close('}').take()
                    : printable(formatted("{}: {} nodes and {} links, from {} rays in {:.3f} s",
                                          file.string(), nodes, links, scan->rays_cast(), seconds)))
            << '\n';
  return exit_success;
}

} // namespace cairn::tool
