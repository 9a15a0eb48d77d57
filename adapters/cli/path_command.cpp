// `cairn path`.
#include <format>
#include <iostream>
#include <string>
#include <string_view>

import cairn;
import cairn.formats;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
import cairn.tool.runner;

namespace cairn::tool {
namespace {

PathEnd end_for(const EndArgument& given, std::string_view option) {
  if (!given.given()) throw BadInput{std::format("give --{0} X,Y or --{0}-node ID", option)};
  return {given.node ? Vec3{} : parse_point(given.point, option), given.node};
}

void print_path(Status status, const Path& path, const OpenedWorld& world) {
  std::cout << std::format("{}: {}\n", describe(status).name, describe(status).text);
  if (!has_path(status)) return;
  std::cout << std::format("cost {}, length {}, {} points, {} nodes expanded\n", number_text(path.cost),
                           number_text(length_along(path.points)), path.points.size(), path.expanded);
  if (!world.positioned()) {
    for (const NodeId node : path.nodes) std::cout << "node " << node << '\n';
    return;
  }
  for (const Vec3 point : path.points) std::cout << world.point_text(point) << '\n';
}

} // namespace

ExitStatus find_path(const Registry& registry, const Arguments& arguments) {
  const Document document = read_world(registry, arguments);
  const OpenedWorld world(registry, document, arguments);
  Navigator& navigator = world.navigator();
  const PluginArgument smoothing(arguments.smoothing);
  const Owned<Smoother> smoother = value_of(navigator.make_smoother(smoothing.name, smoothing.options()));
  const PathQuestion question{.from = end_for(arguments.from, "from"),
                              .to = end_for(arguments.to, "to"),
                              .smoother = smoothing.name.empty() ? nullptr : smoother.get(),
                              .snap = arguments.snap,
                              .partial = arguments.partial,
                              .any_angle = arguments.any_angle,
                              .reach = arguments.limits.reach,
                              .budget = arguments.limits.budget,
                              .time_limit = arguments.limits.seconds,
                              .waypoint_spacing = arguments.waypoint_spacing,
                              .simplify = arguments.simplify};

  // One query does not repay preprocessing, unless a plugin that lives by it was asked for.
  if (navigator.plugin_in_use(Search::interface_name) != "auto") prepare_world(world);
  Path path;
  const Result<Status> found = world.find(question, path);
  if (!found) world.fail(found.error().message);
  const Status status = *found;
  if (!arguments.svg.empty()) {
    Vector<Vec3> points = path.points;
    for (Vec3& point : points) point = world.frame().to_world(point);
    Picture picture(world, points);
    picture.draw_path(points);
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
