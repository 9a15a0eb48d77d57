// `cairn serve`.

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.runner;
import cairn.viewer;

namespace cairn::tool {
namespace {

/// It is never an argument, since any user can list those.
std::string token_for(const ServeArguments& arguments) {
  constexpr std::size_t shortest = 16;
  const char* variable = std::getenv("CAIRN_TOKEN");
  std::string token = variable != nullptr ? variable : "";
  if (arguments.token_file.empty() && token.empty()) return token;
  if (!arguments.token_file.empty()) token = SourceFile(arguments.token_file).text();
  token = std::string(trimmed(token));
  if (token.size() < shortest ||
      std::ranges::any_of(token, [](char letter) { return letter <= ' ' || letter > '~'; }))
    throw BadInput{"a token must have at least 16 printable ASCII characters, and no spaces"};
  return token;
}

server::ServerSettings settings_for_server(const Arguments& arguments) {
  const ServeArguments& given = arguments.serve;
  server::ServerSettings settings{given.host, given.port, token_for(given), given.read_only};
  // More than there are cores, so that a slow load or save does not hold up the searches.
  settings.workers = arguments.threads > 0
                         ? arguments.threads
                         : std::max<std::size_t>(settings.workers, std::thread::hardware_concurrency() + 4);
  settings.max_connections = given.max_connections.value_or(settings.max_connections);
  settings.timeout = given.timeout.value_or(settings.timeout);
  return settings;
}

viewer::Comparer comparer_for(const Registry& registry, const Arguments& served) {
  return [&](const Document& world, const Scenario& queries, const std::string& vary, double seconds) {
    Workload workload(served, queries, world);
    Arguments& arguments = workload.arguments;
    arguments.world = "this world";
    arguments.vary = vary;
    arguments.time_limit = seconds;
    arguments.opening.cache = "none";
    arguments.threads = 1;
    // The server's options are for all of its worlds, and `compare` refuses those that do not apply.
    const auto* graph = std::get_if<GraphData>(&world);
    if (graph == nullptr || !graph->zone) arguments.opening.world.wall_avoidance = {};
    if (!std::holds_alternative<MeshData>(world) && arguments.opening.world.kind != WorldKind::mesh)
      arguments.opening.world.mesh = {};
    arguments.opening.world.level = {};
    try {
      return comparison_as_json(registry, workload);
    } catch (const BadInput& problem) {
      throw server::Refusal{400, "bad_request", problem.message};
    }
  };
}

} // namespace

ExitStatus serve_folder(const Registry& registry, const Arguments& arguments) {
  if (std::error_code problem; !std::filesystem::is_directory(arguments.world, problem))
    throw BadInput{arguments.world.string() + ": it is not a folder"};
  require(Mesh::check(arguments.opening.world.mesh));
  require(check_walls(arguments.opening.world.wall_avoidance));
  const server::ServerSettings settings = settings_for_server(arguments);
  WorldOptions options = arguments.opening.world;
  options.plugins.cache = arguments.opening.cache;
  if (options.level != LevelOptions{}) require(Mesh::check({.level = options.level.over({})}));
  if (options.level.max_drop.value_or(0) < 0 || options.level.max_jump.value_or(0) < 0)
    throw BadInput{"--max-drop and --max-jump must be 0 or more"};

  server::WorldStore store(registry, arguments.world, options, settings.workers,
                           arguments.serve.max_memory_mib * mebibyte, !arguments.serve.levels_as.empty());
  server::Metrics metrics;
  server::Router router;
  server::add_path_routes(router, store);
  server::add_service_routes(router, metrics, store);
  server::add_world_routes(router, store);
  server::add_upload_routes(router, store);
  server::add_scan_routes(router, store);
  viewer::add_routes(router, store, comparer_for(registry, arguments), settings.read_only);
  server::listen(settings, router, metrics, [&](const std::string& url) {
    JsonWriter json;
    std::cout << (arguments.json ? json.open('{').member("url", url).close('}').take()
                                 : "Serving " + printable(arguments.world.string()) + " at " + url)
              << '\n'
              << std::flush;
  });
  for (const server::Listing& world : store.list())
    if (world.unsaved) server::report(world.name + ": its unsaved changes are dropped");
  return exit_success;
}

} // namespace cairn::tool
