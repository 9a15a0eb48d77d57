// `cairn path`.

import cairn;
import cairn.formats;
import cairn.formats.opening;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
import cairn.tool.runner;

namespace cairn::tool {
namespace {

End end_for(const EndArgument& given, std::string_view option) {
  if (!given.given()) throw BadInput{formatted("give --{0} X,Y or --{0}-node ID", option)};
  return given.node ? End::node(*given.node) : End::at(parse_point(given.point, option));
}

void print_path(Status status, const Path& path, const ToolWorld& world) {
  std::cout << formatted("{}: {}\n", describe(status).name, describe(status).text);
  if (!has_path(status)) return;
  std::cout << formatted("cost {}, length {}, {} points, {} nodes expanded\n", number_text(path.cost),
                         number_text(length_along(path.points)), path.points.size(), path.expanded);
  if (!world.positioned()) {
    for (const NodeId node : path.nodes) std::cout << "node " << node << '\n';
    return;
  }
  for (std::size_t index = 0; index < path.points.size(); ++index) {
    const Leg leg = path.leg(index);
    std::cout << world.point_text(path.points[index])
              << (leg.kind == Leg::Kind::link ? formatted(" link {}\n", world.link_in_file(leg.link)) : "\n");
  }
}

} // namespace

ExitStatus find_path(const Registry& registry, const Arguments& arguments) {
  const Document document = read_world(registry, arguments);
  // A baked mesh keeps its own radius and a zone has none, so this one is the query's.
  const auto* graph = std::get_if<GraphData>(&document);
  const bool radius_of_query = arguments.has_radius && (std::holds_alternative<BakedData>(document) ||
                                                        (graph != nullptr && graph->zone));
  Arguments for_world = arguments;
  if (radius_of_query) for_world.opening.world.mesh.radius = 0;
  const ToolWorld world(registry, document, for_world);
  Navigator& navigator = world.navigator();
  const PluginArgument smoothing(arguments.smoothing);
  const Owned<Smoother> smoother = value_of(navigator.make_smoother(smoothing.name, smoothing.options()));
  const End from = end_for(arguments.from, "from");
  End to = end_for(arguments.to, "to");
  to.width = arguments.width;
  to.height = arguments.height;
  Question question = arguments.request.over(world.question(from, to));
  question.request.smoother = smoothing.name.empty() ? nullptr : smoother.get();
  question.request.filter = filter_for(arguments);
  if (radius_of_query && (world.mesh() != nullptr || arguments.opening.world.mesh.radius != 0))
    question.request.radius = arguments.opening.world.mesh.radius;

  // One query does not repay preprocessing, unless a plugin that lives by it was asked for.
  if (navigator.plugin_in_use(Search::interface_name) != "auto") prepare_world(world);
  Path path;
  const Result<Status> found = world.answer(question, path);
  if (!found) world.fail(found.error().message);
  const Status status = *found;
  if (!arguments.svg.empty()) {
    Vector<Vec3> points = path.points;
    for (Vec3& point : points) point = world.frame().to_world(point);
    Picture picture(world, points);
    picture.draw_path(points, path.links);
    picture.save(arguments.svg);
  }
  if (arguments.json) {
    JsonWriter json;
    world.write_path(json, status, path);
    std::cout << json.take() << '\n';
  } else {
    print_path(status, path, world);
  }
  return has_path(status) && status != Status::partial ? exit_success : exit_no_path;
}

} // namespace cairn::tool
